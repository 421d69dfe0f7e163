/* The functions that were added to the kernel from outside its text. */
#include <string.h>

#include "front/front.h"
#include "lower/lowerer.h"

typedef struct added_function {
    const weft_source *source;
    const weft_function *function; /* read at its first use: one that is never called is not checked */
} added_function;

void weft_index_added_functions(weft_job *job, const weft_request *request, weft_memory_of_attempts *memory) {
    for (uint32_t i = 0; i < request->function_count; i++) {
        added_function *added = WEFT_NEW(job, added_function);
        added->source = &request->functions[i];
        *weft_map_slot(job, &memory->functions, added->source->name, strlen(added->source->name)) = added;
    }
}

static added_function *find(const weft_lowerer *l, const char *name) {
    return name ? weft_map_get(&l->memory->functions, name, strlen(name)) : NULL;
}

bool weft_read_added_function(weft_lowerer *l, const char *name, weft_js *function) {
    added_function *added = find(l, name);
    if (!added)
        return false;
    if (added->source->flags & WEFT_FUNCTION_GLSL)
        weft_job_fail(l->job, WEFT_ERROR_DEVICE, WEFT_NO_SPAN,
                      "The kernel calls the native function `%s`, which is GLSL, and this device cannot run "
                      "GLSL; write it in JavaScript, and add it with `addFunction`",
                      name);
    if (!added->function)
        added->function = weft_read_function(l->job, added->source);
    *function = weft_static_value(l, (weft_shape){.kind = WEFT_SHAPE_FUNCTION, .function = added->function});
    return true;
}

static weft_js truncated(weft_lowerer *l, weft_js value) {
    if (!value.object)
        value.number = weft_build_unary(&l->build, WEFT_OP_TRUNC, value.number);
    return value;
}

weft_js weft_call_function(weft_lowerer *l, const weft_shape *callee, weft_js_values arguments,
                           weft_span span) {
    const weft_source *source = callee->function->span.source;
    const added_function *added = source ? find(l, source->name) : NULL;
    if (!added || added->function != callee->function)
        return weft_inline(l, callee, arguments, span);

    uint64_t integers = source->integer_parameters;
    for (uint32_t i = 0; i < arguments.count && integers; i++, integers >>= 1)
        if (integers & 1)
            arguments.items[i] = truncated(l, arguments.items[i]);
    weft_js result = weft_inline(l, callee, arguments, span);
    if (source->flags & WEFT_FUNCTION_RETURNS_INTEGER)
        result = truncated(l, result);
    weft_record_return(l, source->name, result, span);
    return result;
}
