/* Finds and calls the functions that were added to the kernel from outside its text, as by `addFunction`. */
#include <string.h>

#include "lower/native.h"
#include "lower/outer_names.h"

typedef struct added_function {
    const weft_source *source;
    /* its syntax, read at its first use, so that one that is never called is not checked */
    const weft_function *function;
    bool has_name_clash; /* whether it replaced a different function of the same name */
    weft_map callees;    /* the first node that called it in each caller, by the caller's source */
} added_function;

static void add(weft_job *job, weft_inference *inference, const weft_source *source) {
    added_function *added = WEFT_NEW(job, added_function);
    void **slot = weft_map_slot(job, &inference->functions, source->name, strlen(source->name));
    const added_function *earlier = *slot;
    added->source = source;
    added->has_name_clash = earlier && !(source->flags & WEFT_FUNCTION_GLSL) &&
                            (earlier->has_name_clash || strcmp(earlier->source->text, source->text) != 0);
    *slot = added;
}

void weft_index_added_functions(weft_job *job, const weft_request *request, weft_inference *inference) {
    for (uint32_t i = 0; i < request->function_count; i++)
        if (!weft_is_injected(&request->functions[i]) && !weft_is_outer_source(&request->functions[i]))
            add(job, inference, &request->functions[i]);
}

static added_function *find(const weft_lowerer *l, const char *name) {
    return name ? weft_map_get(&l->inference->functions, name, strlen(name)) : NULL;
}

/* Returns a function with no body, which lets a native one be a value like any other. */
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
                              : weft_read_linked_function(l->job, l->inference->outer, added->source);
    *function = as_value(l, added->function);
    return true;
}

static bool is_same_path(const weft_node *a, const weft_node *b) {
    for (; a->kind == WEFT_NODE_MEMBER; a = a->member.operand, b = b->member.operand)
        if (b->kind != WEFT_NODE_MEMBER || strcmp(a->member.name, b->member.name) != 0)
            return false;
    return b->kind == WEFT_NODE_NAME && strcmp(a->name.text, b->name.text) == 0;
}

/* Refuses a call that may mean another function of the same name. Build tools write a call of an imported
 * function as `module.f(x)`, whatever name the import gave it, and nothing says which module an added
 * function came from. */
static void check_callee(weft_lowerer *l, added_function *added, const weft_node *callee) {
    const char *name = added->source->name;
    if (callee->kind == WEFT_NODE_MEMBER &&
        (added->has_name_clash || added->source->flags & WEFT_FUNCTION_UNQUALIFIED))
        WEFT_REFUSE(l->job, callee->span,
                    "More than one function may be named `%s`, so this call through a module is ambiguous; "
                    "give each function a longer name of its own where it is declared",
                    name);
    void **first =
        weft_map_slot(l->job, &added->callees, (const void *)&callee->span.source, sizeof(weft_source *));
    if (!*first)
        *first = (void *)callee;
    if (!is_same_path(*first, callee))
        WEFT_REFUSE(
            l->job, callee->span,
            "Functions named `%s` are called from two modules, but a kernel has one function for each "
            "name, so this call is ambiguous; give each a name of its own where it is declared",
            name);
}

bool weft_read_added_callee(weft_lowerer *l, const weft_node *callee, weft_js *function) {
    bool is_member = callee->kind == WEFT_NODE_MEMBER;
    const char *name = is_member ? callee->member.name : callee->name.text;
    added_function *added = find(l, name);
    if (!added)
        return false;
    /* A minifier gives a local variable any letter that the function does not otherwise use. */
    bool may_be_minified = added->source->flags & WEFT_FUNCTION_UNQUALIFIED && !added->has_name_clash;
    if (!is_member && callee->name.binding && may_be_minified)
        return false;
    check_callee(l, added, callee);
    return weft_read_added_function(l, name, function);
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
    if (source && source->flags & WEFT_FUNCTION_GLSL)
        return weft_call_native(l, source, &arguments, span);
    weft_shape opened = *callee;
    opened.function = weft_open_function(l, callee->function);
    return weft_inline(l, &opened, arguments, span);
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
    if (source->flags & WEFT_FUNCTION_AMBIGUOUS)
        WEFT_REFUSE(l->job, span,
                    "A build tool has given the name `%s` to two different functions, so this call is "
                    "ambiguous; list only the functions that this kernel needs in its `functions` setting, "
                    "or have the tool keep the names of functions",
                    source->name);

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
