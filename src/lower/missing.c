/* Lowers the tests and checks on missing values: `null`, `undefined`, and what a read outside an array
 * gives. */
#include <math.h>

#include "lower/lowerer.h"

enum {
    ABSENT = 1 << WEFT_TAG_UNDEFINED | 1 << WEFT_TAG_NULL,
    NULLISH = ABSENT | 1 << WEFT_TAG_OUTSIDE,
    MAX_CHOICES = 4
};

/* Returns a bit for each value that a tag may have, with one for all objects. */
static unsigned possible_tags(const weft_inst *tag, int depth) {
    if (tag->op == WEFT_OP_CONST)
        return 1U << (int)fmin(weft_constant_number(tag), WEFT_TAG_OBJECT);
    if (tag->op != WEFT_OP_SELECT || depth == MAX_CHOICES)
        return ~0U;
    return possible_tags(tag->operands[1], depth + 1) | possible_tags(tag->operands[2], depth + 1);
}

bool weft_may_be_absent(const weft_inst *tag) {
    return possible_tags(tag, 0) & ABSENT;
}

bool weft_is_surely_nullish(const weft_inst *tag) {
    return !(possible_tags(tag, 0) & ~(unsigned)NULLISH);
}

void weft_note_kind_test(weft_lowerer *l, weft_js value) {
    l->request->interface->tests_kinds |= value.tag->op != WEFT_OP_CONST;
}

weft_inst *weft_is_nullish(weft_lowerer *l, weft_js value) {
    return weft_is_surely_nullish(value.tag)
               ? weft_bool(l, true)
               : weft_build_with(&l->build, WEFT_OP_LE, value.tag, WEFT_TAG_NULL);
}

weft_inst *weft_is_undefined(weft_lowerer *l, weft_js value) {
    return weft_build_with(&l->build, WEFT_OP_LE, value.tag, WEFT_TAG_UNDEFINED);
}

weft_inst *weft_is_absent(weft_lowerer *l, weft_js value) {
    weft_builder *b = &l->build;
    if (!weft_may_be_absent(value.tag))
        return weft_bool(l, false);
    weft_inst *is_undefined = weft_build_with(b, WEFT_OP_EQ, value.tag, WEFT_TAG_UNDEFINED);
    return weft_build_binary(b, WEFT_OP_OR, is_undefined,
                             weft_build_with(b, WEFT_OP_EQ, value.tag, WEFT_TAG_NULL));
}

weft_js weft_as_missing(weft_lowerer *l, weft_js value) {
    weft_builder *b = &l->build;
    weft_inst *is_undefined = weft_build_with(b, WEFT_OP_EQ, value.tag, WEFT_TAG_UNDEFINED);
    weft_inst *otherwise = weft_build_select(b, weft_build_with(b, WEFT_OP_EQ, value.tag, WEFT_TAG_NULL),
                                             weft_i32(l, WEFT_TAG_NULL), weft_i32(l, WEFT_TAG_OUTSIDE));
    return (weft_js){.tag = weft_build_select(b, is_undefined, weft_i32(l, WEFT_TAG_UNDEFINED), otherwise),
                     .number = weft_build_select(b, is_undefined, weft_f64(l, NAN), weft_f64(l, 0))};
}

weft_js weft_or_outside(weft_lowerer *l, weft_inst *exists, weft_js value) {
    value.tag = weft_build_select(&l->build, exists, value.tag, weft_i32(l, WEFT_TAG_OUTSIDE));
    return value;
}

weft_js weft_defer_error(weft_lowerer *l, weft_js missing, weft_deferred_error deferred_error) {
    missing.deferred_error = WEFT_COPY(l->job, &deferred_error, 1);
    return missing;
}

void weft_check_base(weft_lowerer *l, weft_js base, bool is_written, weft_span span) {
    weft_assertion assertion = {.span = span, .forbidden = is_written ? NULLISH : ABSENT};
    assertion.failure =
        is_written
            ? "This writes to an array or an object that is missing in some cell; test it first"
            : "This reads from an array or an object that is `null` or `undefined` in some cell; test it "
              "first, or use `?.`";
    if (base.object && possible_tags(base.tag, 0) & assertion.forbidden)
        weft_build(&l->build, WEFT_OP_EXPECT, WEFT_VOID,
                   (weft_detail){.assertion = WEFT_COPY(l->job, &assertion, 1)}, &base.tag);
}
