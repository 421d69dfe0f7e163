/* Lowers the methods of arrays. Most are written here in JavaScript and inlined like any function, so they
 * work alike on local arrays, growing lists and the rows of arguments.
 *
 * These texts have two loops of their own, which loop.c lowers: `for (const i of range(first, end, step))`,
 * which is unrolled if it is short and its bounds are constants, and `unrolled(...)`, which always is. */
#include <string.h>

#include "base/memory.h"
#include "front/front.h"
#include "lower/lowerer.h"

/* Up to this length a sorting network keeps the elements in registers, and has no branches. Its code grows
 * with the square of the length, and a GPU's driver can take half a minute to compile that of 20. */
enum { MAX_NETWORK_LENGTH = 32, MAX_NETWORK_LENGTH_ON_GPU = 9 };

enum {
    CALLS_BACK = 1,   /* Its first argument is a function. */
    SKIPS_HOLES = 2,  /* It passes over elements that were never set. */
    COPIES_FIRST = 4, /* It works on a copy. */
    GATHERS = 8       /* It fills a list of the array's own class, for which it is given an empty one. */
};

#define EACH "for (const i of range(0, list.length)) "
#define EACH_BACKWARDS "const last = list.length - 1; for (const k of range(0, list.length)) "
#define FROM(name, fallback)                                                     \
    "const " name "At = " name " === undefined ? " fallback " : " name " < 0 ? " \
    "Math.max(Math.trunc(" name ") && Math.trunc(" name ") + list.length, 0) : Math.trunc(" name ") || 0; "
#define REVERSE                                                  \
    "(list) => { for (const i of range(0, list.length >> 1)) { " \
    "const j = list.length - 1 - i, a = list[i], b = list[j]; list[i] = b; list[j] = a; } return list; }"

static const struct {
    const char *name;
    unsigned flags;
    const char *text;
} methods[] = {
    {"forEach", CALLS_BACK | SKIPS_HOLES, "(list, f) => {" EACH "f(list[i], i, list); }"},
    {"some", CALLS_BACK | SKIPS_HOLES,
     "(list, f) => {" EACH "if (f(list[i], i, list)) return true; return false; }"},
    {"every", CALLS_BACK | SKIPS_HOLES,
     "(list, f) => {" EACH "if (!f(list[i], i, list)) return false; return true; }"},
    {"find", CALLS_BACK,
     "(list, f) => {" EACH "{ const item = list[i]; if (f(item, i, list)) return item; } }"},
    {"findIndex", CALLS_BACK, "(list, f) => {" EACH "if (f(list[i], i, list)) return i; return -1; }"},
    {"findLast", CALLS_BACK,
     "(list, f) => {" EACH_BACKWARDS
     "{ const item = list[last - k]; if (f(item, last - k, list)) return item; } }"},
    {"findLastIndex", CALLS_BACK,
     "(list, f) => {" EACH_BACKWARDS "if (f(list[last - k], last - k, list)) return last - k; return -1; }"},
    {"filter", CALLS_BACK | SKIPS_HOLES | GATHERS,
     "(list, f, empty) => { const kept = empty.slice(); " EACH
     "{ const item = list[i]; if (f(item, i, list)) kept.push(item); } "
     "return kept; }"},
    {"map", CALLS_BACK | SKIPS_HOLES | GATHERS,
     "(list, f, empty) => { const made = empty.slice(); " EACH
     "made.push(f(list[i], i, list)); return made; }"},
    {"reduce", CALLS_BACK | SKIPS_HOLES,
     "(list, f, total) => {" EACH "total = f(total, list[i], i, list); return total; }"},
    {"indexOf", SKIPS_HOLES,
     "(list, value, start) => {" FROM("start", "0") "for (const i of range(startAt, list.length)) "
                                                    "if (list[i] === value) return i; return -1; }"},
    {"includes", 0,
     "(list, value, start) => {" FROM("start",
                                      "0") "for (const i of range(startAt, list.length)) { "
                                           "const item = list[i]; if (item === value || item !== item && "
                                           "value !== value) return true; } return false; }"},
    {"at", 0,
     "(list, place) => { const i = Math.trunc(place) || 0; return list[i < 0 ? i + list.length : i]; }"},
    {"fill", 0,
     "(list, value, start, end) => {" FROM("start", "0")
         FROM("end", "list.length") "for (const i of range(startAt, Math.min(endAt, list.length))) list[i] = "
                                    "value; return list; }"},
    {"reverse", 0, REVERSE},
    {"toReversed", COPIES_FIRST, REVERSE},
    {"shift", 0,
     "(list) => { const first = list[0]; for (const i of range(1, list.length)) list[i - 1] = list[i]; "
     "list.pop(); return first; }"},
    {"keys", 0, "(list) => Array.from({ length: list.length }, (_, i) => i)"},
    {"sort", 0, NULL},
    {"toSorted", COPIES_FIRST, NULL},
};

static const char map_of_known_length[] = "(list, f, made) => { for (const i of range(0, made.length)) "
                                          "made[i] = f(list[i], i, list); return made; }";
static const char reduce_from_first[] =
    "(list, f) => { let total = list[0]; for (const i of range(1, list.length)) "
    "total = f(total, list[i], i, list); return total; }";

/* Each sort is stable, and puts `undefined` last. Its default order is that of a typed array. */
#define SORT(body)                                                                                          \
    "(list, f = (a, b) => a > b || a !== a && b === b || a === b && 1 / a > 1 / b, spare) => {"             \
    "const n = list.length, follows = (a, b) => b !== undefined && (a === undefined || f(a, b) > 0); " body \
    " return list; }"

static const char transposition_sort[] =
    SORT("for (const pass of unrolled(0, spare)) for (const i of unrolled(pass & 1, spare - 1, 2)) { "
         "const a = list[i], b = list[i + 1], swaps = follows(a, b); "
         "list[i] = swaps ? b : a; list[i + 1] = swaps ? a : b; }");
static const char merge_sort[] =
    SORT("for (const level of range(0, 32 - Math.clz32(n - 1))) { let i = 0, j = 0, middle = 0, end = 0; "
         "for (const k of range(0, n)) { if (k === end) { i = k; j = middle = Math.min(k + (1 << level), n); "
         "end = Math.min(middle + (1 << level), n); } "
         "spare[k] = list[i < middle && !(j < end && follows(list[i], list[j])) ? i++ : j++]; } "
         "for (const k of range(0, n)) list[k] = spare[k]; }");
static const char insertion_sort[] = SORT(
    "for (const i of range(1, n)) { const item = list[i]; let place = i; for (const k of range(0, i)) { "
    "const before = list[i - 1 - k]; if (!follows(before, item)) break; list[i - k] = before; place--; } "
    "list[place] = item; }");

/* A text is read once for each call, and kept, so that what one attempt infers about it serves the next. */
weft_js weft_call_library(weft_lowerer *l, const char *text, weft_js_values arguments, weft_span span) {
    uintptr_t key[] = {(uintptr_t)text, (uintptr_t)span.source, span.start, span.end};
    const weft_function *function = weft_map_get(&l->inference->library, key, sizeof key);
    if (!function) {
        function = weft_read_library_function(l->job, text, span);
        *weft_map_slot(l->job, &l->inference->library, key, sizeof key) = (void *)function;
    }
    return weft_inline(l, &(weft_shape){.kind = WEFT_SHAPE_FUNCTION, .function = function}, arguments, span);
}

static weft_js call_with(weft_lowerer *l, const char *text, weft_js list, weft_js callback, weft_js last,
                         weft_span span) {
    weft_js given[] = {list, callback, last};
    return weft_call_library(l, text, (weft_js_values){WEFT_COPY(l->job, &given[0], 3), 3, 3}, span);
}

static void require_callback(weft_lowerer *l, weft_js callback, const char *method, weft_span span) {
    if (!weft_is_callable(callback))
        WEFT_REFUSE(l->job, span, "`%s` takes a function, but this is %s", method,
                    weft_describe_value(l, callback));
}

static weft_js fill_new_list(weft_lowerer *l, const char *text, weft_js source, weft_js callback,
                             weft_js made, weft_span span) {
    made.object->is_being_filled = true;
    call_with(l, text, source, callback, made, span);
    made.object->is_being_filled = false;
    return made;
}

weft_js weft_fill_from(weft_lowerer *l, weft_js list, weft_js source, weft_js callback, weft_span span) {
    static const char text[] = "(list, f, made) => { for (const i of range(0, made.length)) "
                               "made[i] = f(list?.[i], i); return made; }";
    require_callback(l, callback, "from", span);
    return fill_new_list(l, text, source, callback, list, span);
}

static weft_js sort(weft_lowerer *l, weft_js array, weft_js order, weft_span span) {
    bool has_order = !weft_is_constant(order.tag, WEFT_TAG_UNDEFINED);
    if (has_order)
        require_callback(l, order, "sort", span);
    else if (!weft_typed_kind_of(l, array))
        WEFT_REFUSE(l->job, span,
                    "With no function, `sort` orders a plain array as text, which puts 10 before 9, and an "
                    "argument of floats counts as plain; write `sort((a, b) => a - b)`");
    double length = 0;
    if (!weft_specialize_length(l, array, &length, span))
        return call_with(l, insertion_sort, array, order, weft_js_undefined(l), span);
    bool is_gpu = l->request->interface->trip_limit;
    return length <= (is_gpu ? MAX_NETWORK_LENGTH_ON_GPU : MAX_NETWORK_LENGTH)
               ? call_with(l, transposition_sort, array, order, weft_js_number(l, weft_f64(l, length)), span)
               : call_with(l, merge_sort, array, order, weft_blank_list(l, length, NULL, span), span);
}

/* Weft keeps a hole as `undefined`, so a method that would skip one fails instead. */
static void fail_at_holes(weft_lowerer *l, weft_js array, weft_span span) {
    weft_js has_holes = call_with(l, "(list) => list.includes(undefined)", array, array, array, span);
    weft_build_failure(
        &l->build, weft_to_boolean(l, has_holes),
        (weft_notice){"This array has elements that were never set, which JavaScript would skip; "
                      "make it with `Array.from({ length: n }, ...)`, or fill it first",
                      span});
}

static weft_js call_in_library(weft_lowerer *l, const char *name, const char *text, unsigned flags,
                               weft_js array, const weft_js_values *given, weft_span span) {
    weft_js first = given->count ? given->items[0] : weft_js_undefined(l);
    double length = 0;
    if (!text)
        return sort(l, array, first, span);
    if (strcmp(name, "map") == 0 && weft_specialize_length(l, array, &length, span)) {
        weft_js made = weft_blank_list(l, length, weft_typed_kind_of(l, array), span);
        return fill_new_list(l, map_of_known_length, array, first, made, span);
    }
    if (flags & GATHERS)
        return call_with(l, text, array, first, weft_blank_list(l, 0, weft_typed_kind_of(l, array), span),
                         span);
    if (strcmp(name, "reduce") == 0 && given->count < 2) {
        weft_build_failure(
            &l->build, weft_build_with(&l->build, WEFT_OP_EQ, weft_length_of(l, array, span), 0),
            (weft_notice){"This reduces an empty array; give `reduce` an initial value", span});
        text = reduce_from_first;
    }
    weft_js_values arguments = {0};
    for (uint32_t i = 0; i <= given->count; i++)
        WEFT_PUSH(l->job, arguments, i ? given->items[i - 1] : array);
    return weft_call_library(l, text, arguments, span);
}

static weft_js push(weft_lowerer *l, weft_js array, const weft_js_values *items, weft_span span) {
    struct weft_growing_list *list = weft_require_growing(l, array, span);
    for (uint32_t i = 0; i < items->count; i++)
        weft_set_listed(l, list, NULL, items->items[i], span);
    return weft_js_number(l, weft_list_length(l, list));
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

/* A copy of a view takes the class of the likely array, so a cell fails if it has chosen one of another. */
static void fail_at_other_classes(weft_lowerer *l, weft_js view, weft_span span) {
    const weft_shape *shape = view.object->shape;
    weft_inst *const *parts = view.object->parts;
    if (parts[WEFT_VIEW_ARRAY]->op == WEFT_OP_CONST || shape->columns)
        return;
    for (uint32_t i = 0; i < l->request->interface->array_count; i++) {
        weft_input_array *other = &l->arrays[i];
        if (other->elements && other->rank == shape->rank &&
            weft_typed_kind_of(l, weft_make_view(l, *shape, other, parts + WEFT_VIEW_FIRST_INDEX)) !=
                weft_typed_kind_of(l, view))
            weft_build_failure(
                &l->build, weft_build_with(&l->build, WEFT_OP_EQ, parts[WEFT_VIEW_ARRAY], i + 1),
                (weft_notice){
                    "This copies one of several arrays whose element types differ; give them one type, "
                    "or make a plain copy first, as in `[...a]`",
                    span});
    }
}

static void check_class(weft_lowerer *l, weft_js array, const char *method, weft_span span) {
    static const char *const keep_class[] = {"slice", "map", "filter", "toSorted", "toReversed", NULL};
    static const char *const change_length[] = {"push", "pop", "shift", NULL};
    if (weft_has_shape(array, WEFT_SHAPE_VIEW) && is_among(method, keep_class))
        fail_at_other_classes(l, array, span);
    if (array.object->shape->typed && !l->frame->function->is_library && is_among(method, change_length))
        WEFT_REFUSE(l->job, span, "A typed array cannot change length, so it has no `%s`; use a plain array",
                    method);
}

weft_js weft_call_array_method(weft_lowerer *l, weft_js array, const weft_node *call) {
    const char *name = call->call.callee->member.name;
    weft_span span = call->call.callee->member.name_span;
    weft_check_base(l, array, false, span);
    /* A minifier writes `new Array(2).fill()` as `[,,].fill()`, which leaves no hole either. */
    if (call->call.callee->member.operand->kind == WEFT_NODE_ARRAY && strcmp(name, "fill") == 0 &&
        call->call.arguments.count <= 1)
        array.object->may_have_holes = false;
    weft_js result = array = weft_retain(l, array, span);
    weft_js_values arguments = weft_lower_elements(l, &call->call.arguments);
    check_class(l, array, name, span);
    if (weft_call_copying_method(l, array, name, &arguments, call->span, &result))
        return result;
    if (strcmp(name, "push") == 0)
        return push(l, array, &arguments, span);
    if (strcmp(name, "pop") == 0)
        return weft_pop(l, weft_require_growing(l, array, span), span);

    size_t at = 0;
    while (at < WEFT_COUNT_OF(methods) && strcmp(methods[at].name, name) != 0)
        at++;
    if (strcmp(name, "entries") == 0)
        WEFT_REFUSE(
            l->job, span,
            "`entries` works only in the head of a `for...of`; elsewhere write `map((e, i) => [i, e])`");
    if (at == WEFT_COUNT_OF(methods))
        WEFT_REFUSE(l->job, span, "A kernel's arrays have no method `%s`; write it as a loop", name);
    unsigned flags = methods[at].flags;
    if (flags & CALLS_BACK)
        require_callback(l, arguments.count ? arguments.items[0] : weft_js_undefined(l), name, span);
    if (flags & SKIPS_HOLES && array.object->may_have_holes)
        fail_at_holes(l, array, span);
    if (flags & COPIES_FIRST)
        weft_call_copying_method(l, array, "slice", &(weft_js_values){0}, span, &array);
    bool is_visitor = flags & CALLS_BACK || !methods[at].text;
    weft_count_visitors(array, is_visitor);
    result = call_in_library(l, name, methods[at].text, flags, array, &arguments, span);
    weft_count_visitors(array, -is_visitor);
    return result;
}
