/* Lists the functions that the addon exports. js/engine/types.js says what each does, and
 * js/engine/node.js what it takes. */
#ifndef WEFT_ADDON_EXPORTS_H
#define WEFT_ADDON_EXPORTS_H

#include <node_api.h>

#define WEFT_ADDON_EXPORTS(X) /* in C, in JavaScript */ \
    X(prepare_pages, "preparePages")                    \
    X(remove_fence, "removeFence")                      \
    X(trim_heap, "trimHeap")                            \
    X(claim, "claim")                                   \
    X(empty, "empty")                                   \
    X(refer_weakly, "referWeakly")                      \
    X(dereference, "dereference")                       \
    X(open_device, "openDevice")                        \
    X(describe_device, "describeDevice")                \
    X(listed_device, "listedDevice")                    \
    X(wait_for_device, "waitForDevice")                 \
    X(create_kernel, "createKernel")                    \
    X(create_primitive, "createPrimitive")              \
    X(kernel_device, "kernelDevice")                    \
    X(fallback_reason, "fallbackReason")                \
    X(writes, "writes")                                 \
    X(field_name, "fieldName")                          \
    X(take_log, "takeLog")                              \
    X(define, "define")                                 \
    X(add_functions, "addFunctions")                    \
    X(clear_functions, "clearFunctions")                \
    X(set_constants, "setConstants")                    \
    X(set_options, "setOptions")                        \
    X(set_collective, "setCollective")                  \
    X(reduction_layout, "reductionLayout")              \
    X(set_seed, "setSeed")                              \
    X(create_buffer, "createBuffer")                    \
    X(read_buffer, "readBuffer")                        \
    X(is_shared, "isShared")                            \
    X(create_plan, "createPlan")                        \
    X(add_step, "addStep")                              \
    X(add_result, "addResult")                          \
    X(create_gradient, "createGradient")                \
    X(prepare, "prepare")                               \
    X(prepare_task, "prepareTask")                      \
    X(emit, "emit")                                     \
    X(explain, "explain")                               \
    X(run, "run")                                       \
    X(open_queue, "openQueue")                          \
    X(submit, "submit")                                 \
    X(has_done_task, "hasDoneTask")                     \
    X(task_progress, "taskProgress")                    \
    X(stop_task, "stopTask")                            \
    X(finish_task, "finishTask")                        \
    X(record, "record")                                 \
    X(open_webgpu, "openWebGpu")                        \
    X(note_adapter, "noteAdapter")                      \
    X(note_loss, "noteLoss")                            \
    X(import_buffer, "importBuffer")                    \
    X(is_on_webgpu, "isOnWebGpu")                       \
    X(request, "request")                               \
    X(read_part, "readPart")                            \
    X(fill_part, "fillPart")                            \
    X(end_recorded, "endRecorded")                      \
    X(finish_recorded, "finishRecorded")                \
    X(compile_count, "compileCount")

#define AS_DECLARATION(function, name) \
    napi_value weft_addon_##function(napi_env env, napi_callback_info call);
WEFT_ADDON_EXPORTS(AS_DECLARATION)
#undef AS_DECLARATION

#endif
