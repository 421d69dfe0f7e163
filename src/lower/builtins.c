/* Lowers the names that a kernel can use without declaring them: `this`, `Math`, `Number` and a few more. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "lower/in_place.h"

static const struct {
    const char *path;
    double value;
} named_numbers[] = {
    {"NaN", NAN},
    {"Infinity", INFINITY},
    {"Math.E", M_E},
    {"Math.PI", M_PI},
    {"Math.SQRT2", M_SQRT2},
    {"Math.SQRT1_2", M_SQRT1_2},
    {"Math.LN2", M_LN2},
    {"Math.LN10", M_LN10},
    {"Math.LOG2E", M_LOG2E},
    {"Math.LOG10E", M_LOG10E},
    {"Number.EPSILON", DBL_EPSILON},
    {"Number.MAX_SAFE_INTEGER", WEFT_EXACT_IN_F64 - 1},
    {"Number.MIN_SAFE_INTEGER", 1 - WEFT_EXACT_IN_F64},
    {"Number.MAX_VALUE", DBL_MAX},
    {"Number.MIN_VALUE", DBL_TRUE_MIN},
    {"Number.POSITIVE_INFINITY", INFINITY},
    {"Number.NEGATIVE_INFINITY", -INFINITY},
    {"Number.NaN", NAN},
};

static const char *const named_objects[] = {
    "Math",
    "Atomics",
    "Number",
    "Boolean",
    "Array",
    "isNaN",
    "isFinite",
    "Number.isNaN",
    "Number.isFinite",
    "Number.isInteger",
    "Number.isSafeInteger",
    "Array.of",
    "Array.from",
    "this.thread",
    "this.output",
    "this.constants",
    "this.color",
    "this.scatter",
};

static bool is(const char *text, const char *other) {
    return strcmp(text, other) == 0;
}

/* Returns what follows `prefix` in `text`, or NULL. */
static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

weft_js weft_builtin_value(weft_lowerer *l, const char *path) {
    return weft_static_value(l, (weft_shape){.kind = WEFT_SHAPE_BUILTIN, .builtin = path});
}

static bool read_path(weft_lowerer *l, const char *path, weft_js *value) {
    for (size_t i = 0; i < WEFT_COUNT_OF(named_numbers); i++) {
        if (is(path, named_numbers[i].path)) {
            *value = weft_js_number(l, weft_f64(l, named_numbers[i].value));
            return true;
        }
    }
    const char *math_name = after(path, "Math.");
    const char *member = path + strcspn(path, ".");
    const char *atomic_name = after(path, "Atomics.");
    bool exists = (math_name && weft_is_math_function(math_name)) ||
                  (atomic_name && weft_is_atomic_function(atomic_name)) ||
                  (weft_find_typed_array(path) && (!*member || is(member, ".of") || is(member, ".from")));
    for (size_t i = 0; i < WEFT_COUNT_OF(named_objects); i++)
        exists = exists || is(path, named_objects[i]);
    if (exists)
        *value = weft_builtin_value(l, path);
    return exists;
}

bool weft_read_global(weft_lowerer *l, const char *name, weft_js *value) {
    /* Transpiling an arrow to ES5 leaves its `this` in an outer `_this`, `_this2` and so on. */
    const char *suffix = after(name, "_this");
    if (suffix && strspn(suffix, "_0123456789") == strlen(suffix)) {
        *value = weft_builtin_value(l, "this");
    } else if (is(name, "undefined")) {
        *value = weft_js_undefined(l);
    } else if (is(name, "arguments")) {
        weft_frame *frame = l->frame;
        while (frame->function->is_arrow && frame->outer)
            frame = frame->outer;
        *value = weft_static_value(l, (weft_shape){.kind = WEFT_SHAPE_ARGUMENTS, .frame = frame});
    } else {
        return read_path(l, name, value);
    }
    return true;
}

/* Reads a member of `this.thread` or `this.output`. Both give 0 for an axis that the grid does not have. */
static weft_js read_axis(weft_lowerer *l, const char *path, const char *name, weft_span span) {
    if (!is(name, "x") && !is(name, "y") && !is(name, "z"))
        WEFT_REFUSE(l->job, span, "`%s` has no `%s`; it has `x`, `y` and `z`", path, name);
    uint32_t axis = (uint32_t)(name[0] - 'x');
    if (axis >= (uint32_t)l->request->grid_rank)
        return (weft_js){weft_i32(l, WEFT_TAG_NUMBER), weft_f64(l, 0), .is_absent_axis = true};
    if (is(path, "this.output"))
        return weft_js_number(l, weft_param_value(l, l->request->grid_param + axis));
    weft_inst *thread = weft_build_leaf(&l->build, WEFT_OP_THREAD, WEFT_I32, axis);
    thread = weft_build_convert(&l->build, WEFT_F64, thread);
    if (axis == 1 && l->request->is_graphical)
        thread = weft_count_from_end(l, thread, weft_param_value(l, l->request->grid_param + axis));
    return weft_js_number(l, thread);
}

weft_js weft_read_builtin_member(weft_lowerer *l, const char *path, const char *name, weft_span span) {
    if (is(path, "this.constants"))
        return weft_read_constant(l, name, span);
    if (is(path, "this.thread") || is(path, "this.output"))
        return read_axis(l, path, name, span);
    weft_js value;
    if (read_path(l, weft_job_format(l->job, "%s.%s", path, name), &value))
        return value;
    if (is(path, "this"))
        WEFT_REFUSE(
            l->job, span,
            "A kernel's `this` has no `%s`; it has `thread`, `output`, `constants`, `color` and `scatter`",
            name);
    WEFT_REFUSE(l->job, span, "A kernel has no `%s.%s`; check its spelling, or write it as a function", path,
                name);
}

static weft_inst *test_number(weft_lowerer *l, const char *test, weft_inst *number) {
    weft_builder *b = &l->build;
    if (is(test, "isNaN"))
        return weft_build_binary(b, WEFT_OP_NE, number, number);
    double limit = is(test, "isSafeInteger") ? WEFT_EXACT_IN_F64 : INFINITY;
    weft_inst *is_within = weft_build_with(b, WEFT_OP_LT, weft_build_unary(b, WEFT_OP_ABS, number), limit);
    if (is(test, "isFinite"))
        return is_within;
    weft_inst *is_whole =
        weft_build_binary(b, WEFT_OP_EQ, weft_build_unary(b, WEFT_OP_TRUNC, number), number);
    return weft_build_binary(b, WEFT_OP_AND, is_within, is_whole);
}

weft_js weft_call_builtin(weft_lowerer *l, const char *path, const weft_js_values *arguments,
                          weft_span span) {
    weft_builder *b = &l->build;
    weft_js first = arguments->count ? arguments->items[0] : weft_js_undefined(l);
    if (after(path, "Math."))
        return weft_js_number(l, weft_call_math(l, after(path, "Math."), arguments, span));
    if (after(path, "Atomics."))
        return weft_js_number(l, weft_call_atomic(l, after(path, "Atomics."), arguments, span));
    if (is(path, "this.color")) {
        weft_set_color(l, arguments, span);
        return weft_js_undefined(l);
    }
    if (is(path, "this.scatter")) {
        weft_scatter(l, arguments, span);
        return weft_defer_error(
            l, weft_js_undefined(l),
            (weft_deferred_error){"`this.scatter` gives no value, since cells run in no order; to give "
                                  "each cell a place of its own, use a scan",
                                  span, true});
    }
    if (is(path, "Boolean"))
        return weft_js_boolean(l, weft_to_boolean(l, first));
    if (is(path, "Number"))
        return weft_js_number(l, arguments->count ? weft_to_number(l, first, span) : weft_f64(l, 0));
    if (after(path, "is"))
        return weft_js_boolean(l, test_number(l, path, weft_to_number(l, first, span)));
    if (after(path, "Number.")) {
        weft_inst *passes = test_number(l, after(path, "Number."), weft_to_number(l, first, span));
        weft_inst *is_number = weft_build_with(b, WEFT_OP_EQ, first.tag, WEFT_TAG_NUMBER);
        return weft_js_boolean(l, weft_build_binary(b, WEFT_OP_AND, is_number, passes));
    }
    weft_js made;
    if (!weft_call_array_builtin(l, path, arguments, span, &made))
        WEFT_REFUSE(l->job, span, "`%s` cannot be called like this in a kernel", path);
    return made;
}
