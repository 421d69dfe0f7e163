/* Restores the meaning of a default in an array pattern. Its ES5 form needs a read past the end to be
 * `undefined`, where a kernel would give 0.
 *
 *   [a = 7] = list   is transpiled to   t = list[0], a = t === void 0 ? 7 : t
 *
 * The read becomes `0 < list.length ? list[0] : void 0`. */
#include "front/transpiled/tracker.h"

static bool is_void(const weft_node *node) {
    return node->kind == WEFT_NODE_UNARY && node->unary.op == WEFT_OPERATOR_VOID;
}

/* Returns the `t` of `t === void 0` or `void 0 === t`, or NULL. */
static const weft_node *compared_with_void(const weft_node *test) {
    if (test->kind != WEFT_NODE_BINARY || test->binary.op != WEFT_OPERATOR_STRICT_EQUAL)
        return NULL;
    if (is_void(test->binary.left))
        return test->binary.right;
    return is_void(test->binary.right) ? test->binary.left : NULL;
}

static void guard_read(weft_tracker *tracker, weft_node *read) {
    weft_node *index = read->binary.right;
    weft_node length = {.kind = WEFT_NODE_MEMBER, .member = {read->binary.left, "length", read->span}};
    weft_node exists = {.kind = WEFT_NODE_BINARY,
                        .binary = {WEFT_OPERATOR_LESS, index, weft_derive_node(tracker, read, length)}};
    weft_node missing = {.kind = WEFT_NODE_UNARY, .unary = {WEFT_OPERATOR_VOID, index, true}};
    *read = (weft_node){.kind = WEFT_NODE_CONDITIONAL,
                        .span = read->span,
                        .branch = {weft_derive_node(tracker, read, exists),
                                   weft_derive_node(tracker, read, *read),
                                   weft_derive_node(tracker, read, missing)}};
}

void weft_restore_default(weft_tracker *tracker, weft_node *node) {
    const weft_node *tested =
        node->kind == WEFT_NODE_CONDITIONAL ? compared_with_void(node->branch.test) : NULL;
    weft_node *read = tested ? weft_latest_value(tracker, tested) : NULL;
    if (read && read == weft_latest_value(tracker, node->branch.otherwise) && read->kind == WEFT_NODE_INDEX &&
        read->binary.left->kind == WEFT_NODE_NAME && read->binary.right->kind == WEFT_NODE_NUMBER)
        guard_read(tracker, read);
}
