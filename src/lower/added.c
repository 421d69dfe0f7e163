/* The functions that were added to the kernel from outside its text. */
#include <string.h>

#include "front/front.h"
#include "lower/native.h"

typedef struct added_function {
    const weft_source *source;
    const weft_function *function; /* read at its first use: one that is never called is not checked */
} added_function;

static void add(weft_job *job, weft_memory_of_attempts *memory, const weft_source *source) {
    added_function *added = WEFT_NEW(job, added_function);
    added->source = source;
    *weft_map_slot(job, &memory->functions, source->name, strlen(source->name)) = added;
}

void weft_index_added_functions(weft_job *job, const weft_request *request, weft_memory_of_attempts *memory) {
    for (uint32_t i = 0; i < request->function_count; i++)
        if (!weft_is_injected(&request->functions[i]))
            add(job, memory, &request->functions[i]);
}

static added_function *find(const weft_lowerer *l, const char *name) {
    return name ? weft_map_get(&l->memory->functions, name, strlen(name)) : NULL;
}

/* A function with no body, which lets a native one be a value like any other. */
static const weft_function *stand_in_for_native(weft_lowerer *l, const weft_source *source) {
    if (!l->request->runs_glsl)
        weft_job_fail(l->job, WEFT_ERROR_DEVICE, WEFT_NO_SPAN,
                      "The kernel calls the native function `%s`, which is GLSL and needs a GL device",
                      source->name);
    weft_function *function = WEFT_NEW(l->job, weft_function);
    *function = (weft_function){.name = source->name, .span.source = source};
    return function;
}

static weft_js as_value(weft_lowerer *l, const weft_function *function) {
    return weft_static_value(l, (weft_shape){.kind = WEFT_SHAPE_FUNCTION, .function = function});
}

bool weft_read_added_function(weft_lowerer *l, const char *name, weft_js *function) {
    added_function *added = find(l, name);
    if (!added)
        return false;
    if (!added->function)
        added->function = added->source->flags & WEFT_FUNCTION_GLSL
                              ? stand_in_for_native(l, added->source)
                              : weft_read_function(l->job, added->source);
    *function = as_value(l, added->function);
    return true;
}

bool weft_read_unlisted_native(weft_lowerer *l, const char *name, weft_js *function) {
    const weft_glsl_text *text = weft_find_native_text(l, name);
    if (!text)
        return false;
    weft_source *source = WEFT_NEW(l->job, weft_source);
    *source = (weft_source){.text = text->source->text, .name = name, .flags = WEFT_FUNCTION_GLSL};
    *function = as_value(l, stand_in_for_native(l, source));
    return true;
}

static weft_js call_plainly(weft_lowerer *l, const weft_shape *callee, weft_js_values arguments,
                            weft_span span) {
    const weft_source *source = callee->function->span.source;
    return source && source->flags & WEFT_FUNCTION_GLSL ? weft_call_native(l, source, &arguments, span)
                                                        : weft_inline(l, callee, arguments, span);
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
        return call_plainly(l, callee, arguments, span);

    uint64_t integers = source->integer_parameters;
    for (uint32_t i = 0; i < arguments.count && integers; i++, integers >>= 1)
        if (integers & 1)
            arguments.items[i] = truncated(l, arguments.items[i]);
    weft_js result = call_plainly(l, callee, arguments, span);
    if (source->flags & WEFT_FUNCTION_RETURNS_INTEGER)
        result = truncated(l, result);
    weft_record_return(l, source->name, result, span);
    return result;
}
