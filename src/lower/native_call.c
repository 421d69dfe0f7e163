/* Lowers a call of a GLSL function: it chooses among the overloads, and converts the values to and from
 * GLSL's types. A matrix is a list of its columns, so that `m[i][j]` means the same in both languages. */
#include "lower/native.h"

typedef struct call {
    weft_lowerer *l;
    const weft_glsl_text *text;
    const char *name;
    const weft_js_values *arguments;
    weft_span span;
    weft_insts numbers; /* the scalars to pass */
} call;

static const weft_glsl_shape *shape_of(const call *c, const weft_glsl_signature_type *declared) {
    return declared->unsupported ? NULL : weft_resolve_native_type(c->l, c->text, declared->type);
}

static const weft_glsl_shape *require_shape(const call *c, const weft_glsl_signature_type *declared,
                                            const char *verb) {
    const weft_glsl_shape *shape = shape_of(c, declared);
    if (!shape)
        WEFT_REFUSE(
            c->l->job, declared->span,
            "A kernel cannot call the native function `%s`, which %s %s; only numbers, booleans, vectors and "
            "square matrices can be passed and returned, so call it from another native function",
            c->name, verb,
            declared->unsupported ? declared->unsupported
                                  : weft_job_format(c->l->job, "a `%s`", declared->type));
    return shape;
}

/* Returns the length of an array, or 0 if the value is not an array or its length is not known. */
static uint32_t length_of(const call *c, weft_js value) {
    double length = 0;
    if (weft_has_shape(value, WEFT_SHAPE_LIST) || weft_has_shape(value, WEFT_SHAPE_VIEW))
        weft_specialize_number(c->l, weft_length_of(c->l, value, c->span), &length);
    return (uint32_t)length;
}

static weft_js element_of(const call *c, weft_js array, uint32_t index) {
    return weft_read_index(c->l, array, weft_f64(c->l, index), c->span);
}

static bool fits(const call *c, weft_js value, const weft_glsl_shape *shape) {
    if (!value.object || shape->rows * shape->columns == 1)
        return !value.object && shape->rows * shape->columns == 1;
    uint32_t length = length_of(c, value);
    if (length == 0)
        return false;
    weft_js first = element_of(c, value, 0);
    if (!first.object)
        return length == shape->rows * shape->columns;
    return shape->columns > 1 && length == shape->columns && length_of(c, first) == shape->rows;
}

/* Returns how far an overload is from what the arguments suggest. A boolean suggests bool, and all else
 * floats. */
static uint32_t distance_to(const call *c, const weft_glsl_function *function) {
    enum { OTHER_SHAPE = 1, OTHER_SCALAR = 2, MISFIT = 1 << 10, OTHER_COUNT = 1 << 30 };
    if (function->parameters.count != c->arguments->count)
        return OTHER_COUNT;
    uint32_t distance = 0;
    for (uint32_t i = 0; i < c->arguments->count; i++) {
        const weft_glsl_shape *shape = shape_of(c, &function->parameters.items[i]);
        weft_js value = c->arguments->items[i];
        bool is_boolean = weft_is_constant(value.tag, WEFT_TAG_BOOLEAN);
        if (!shape || !fits(c, value, shape))
            distance += MISFIT;
        else if (!is_boolean || shape->scalar != WEFT_GLSL_BOOL)
            distance += OTHER_SCALAR * (shape->scalar + is_boolean) +
                        OTHER_SHAPE * (shape->columns > 1 && length_of(c, value) != shape->columns);
    }
    return distance;
}

static const weft_glsl_function *choose_overload(const call *c) {
    const weft_glsl_function *best = NULL;
    for (uint32_t i = 0; i < c->text->functions.count; i++) {
        const weft_glsl_function *function = &c->text->functions.items[i];
        if (strcmp(function->name, c->name) == 0 &&
            (!best || distance_to(c, function) < distance_to(c, best)))
            best = function;
    }
    assert(best);
    return best;
}

static weft_native_type native_type(const weft_glsl_shape *shape) {
    return (weft_native_type){shape->name, shape->rows, shape->columns, shape->scalar == WEFT_GLSL_FLOAT};
}

/* Returns the function's index among the IR function's natives, and adds it if it is new. */
static uint32_t register_native(const call *c, const weft_glsl_function *function) {
    weft_lowerer *l = c->l;
    for (uint32_t i = 0; i < l->native_uses.count; i++)
        if (l->native_uses.items[i].function == function)
            return i;
    weft_native native = {.result = native_type(require_shape(c, &function->result, "returns"))};
    for (uint32_t i = 0; i < function->parameters.count; i++)
        WEFT_PUSH(l->job, native.parameters,
                  native_type(require_shape(c, &function->parameters.items[i], "takes")));
    WEFT_PUSH(l->job, l->build.fn->natives, native);
    WEFT_PUSH(l->job, l->native_uses, (weft_native_use){c->text, function});
    return l->native_uses.count - 1;
}

static void gather_number(call *c, weft_js value, weft_glsl_scalar scalar) {
    weft_lowerer *l = c->l;
    weft_inst *number = weft_to_number(l, value, c->span);
    if (scalar == WEFT_GLSL_BOOL)
        number = weft_build_convert(&l->build, WEFT_I32, weft_build_unary(&l->build, WEFT_OP_TRUTHY, number));
    else if (scalar != WEFT_GLSL_FLOAT)
        number = weft_build_cast(&l->build, WEFT_OP_TO_INT32, WEFT_I32, number);
    WEFT_PUSH(l->job, c->numbers, number);
}

static void gather_argument(call *c, uint32_t which, const weft_glsl_shape *shape) {
    weft_js value = c->arguments->items[which];
    uint32_t count = shape->rows * shape->columns;
    if (count == 1) {
        gather_number(c, value, shape->scalar);
        return;
    }
    bool is_nested = shape->columns > 1 && length_of(c, value) == shape->columns;
    bool is_fit = fits(c, value, shape);
    for (uint32_t i = 0; is_fit && is_nested && i < shape->columns; i++)
        is_fit = length_of(c, element_of(c, value, i)) == shape->rows;
    if (!is_fit)
        WEFT_REFUSE(
            c->l->job, c->span,
            "Argument %u of the native function `%s` is a `%s`, but it is given %s; pass an array of %u %s",
            which + 1, c->name, shape->name, weft_describe_value(c->l, value), shape->rows,
            shape->columns > 1 ? "columns of that length" : "numbers");
    for (uint32_t i = 0; i < count; i++)
        gather_number(c,
                      is_nested ? element_of(c, element_of(c, value, i / shape->rows), i % shape->rows)
                                : element_of(c, value, i),
                      shape->scalar);
}

static weft_js receive_number(weft_lowerer *l, weft_glsl_scalar scalar, uint32_t index) {
    weft_builder *b = &l->build;
    weft_inst *number = weft_build(b, WEFT_OP_RECEIVE, scalar == WEFT_GLSL_FLOAT ? WEFT_F64 : WEFT_I32,
                                   (weft_detail){.index = index}, NULL);
    if (scalar == WEFT_GLSL_BOOL)
        return weft_js_boolean(l, weft_build_with(b, WEFT_OP_NE, number, 0));
    return weft_js_number(l, weft_build_cast(b, scalar == WEFT_GLSL_UINT ? WEFT_OP_UNSIGNED : WEFT_OP_CONVERT,
                                             WEFT_F64, number));
}

static weft_js receive(const call *c, const weft_glsl_shape *shape) {
    weft_lowerer *l = c->l;
    if (shape->rows <= 1)
        return shape->rows ? receive_number(l, shape->scalar, 0) : weft_js_undefined(l);
    weft_js_values columns = {0};
    for (uint32_t column = 0; column < shape->columns; column++) {
        weft_js_values numbers = {0};
        for (uint32_t row = 0; row < shape->rows; row++)
            WEFT_PUSH(l->job, numbers, receive_number(l, shape->scalar, column * shape->rows + row));
        WEFT_PUSH(l->job, columns, weft_make_list(l, &numbers, NULL, c->span));
    }
    return columns.count == 1 ? columns.items[0] : weft_make_list(l, &columns, NULL, c->span);
}

/* Builds the START op if there is any GLSL, since it is not yet known whether the kernel will call it. */
void weft_start_natives(weft_lowerer *l) {
    bool has_glsl = false;
    for (uint32_t i = 0; i < l->request->function_count; i++)
        has_glsl |= (l->request->functions[i].flags & WEFT_FUNCTION_GLSL) != 0;
    if (has_glsl && l->request->runs_glsl)
        weft_build(&l->build, WEFT_OP_START, WEFT_VOID, (weft_detail){0}, NULL);
}

weft_js weft_call_native(weft_lowerer *l, const weft_source *entry, const weft_js_values *arguments,
                         weft_span span) {
    call c = {l, weft_find_native_text(l, entry->name), entry->name, arguments, span, {0}};
    if (!c.text)
        WEFT_REFUSE(l->job, (weft_span){.source = entry},
                    "The GLSL that was added as `%s` defines no function of that name; check the name and "
                    "the brackets",
                    c.name);
    const weft_glsl_function *function = choose_overload(&c);
    uint32_t index = register_native(&c, function);
    uint32_t count = function->parameters.count;
    if (count != arguments->count)
        WEFT_REFUSE(l->job, span, "The native function `%s` takes %u argument%s, but is given %u", c.name,
                    count, count == 1 ? "" : "s", arguments->count);
    for (uint32_t i = 0; i < count; i++)
        gather_argument(&c, i, shape_of(&c, &function->parameters.items[i]));
    for (uint32_t i = 0; i < c.numbers.count; i++)
        weft_build(&l->build, WEFT_OP_PASS, WEFT_VOID, (weft_detail){.index = i}, &c.numbers.items[i]);
    weft_build(&l->build, WEFT_OP_NATIVE, WEFT_VOID, (weft_detail){.index = index}, NULL);
    return receive(&c, shape_of(&c, &function->result));
}
