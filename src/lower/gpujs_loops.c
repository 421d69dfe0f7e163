/* Decides which loops gpu.js caps at `loopMaxIterations`. It goes by how the header is spelled, and programs
 * depend on the outcome both ways; docs/language.md has the rule. */
#include <string.h>

#include "lower/lowerer.h"

enum { MAX_STEPS = 200 };

typedef struct header_check {
    const weft_binding *counter;
    unsigned flags;
    int steps;
} header_check;

static bool is_member_of_this(const weft_node *node, const char *group) {
    if (node->kind != WEFT_NODE_MEMBER || node->member.operand->kind != WEFT_NODE_MEMBER)
        return false;
    return strcmp(node->member.operand->member.name, group) == 0;
}

/* Returns whether gpu.js takes this for a value that is fixed when it compiles. */
static bool seems_fixed(header_check *j, const weft_node *node) {
    if (++j->steps > MAX_STEPS)
        return false;
    switch (node->kind) {
    case WEFT_NODE_NAME: {
        const weft_binding *binding = node->name.binding;
        if (!binding || binding == j->counter)
            return true;
        return binding->kind != WEFT_BINDING_PARAMETER &&
               (!binding->initial || seems_fixed(j, binding->initial));
    }
    case WEFT_NODE_MEMBER:
        if (is_member_of_this(node, "output"))
            return !(j->flags & WEFT_DYNAMIC_OUTPUT);
        return seems_fixed(j, node->member.operand);
    case WEFT_NODE_INDEX: return seems_fixed(j, node->binary.left);
    case WEFT_NODE_UNARY:
    case WEFT_NODE_UPDATE: return seems_fixed(j, node->unary.operand);
    case WEFT_NODE_BINARY:
        if (node->binary.op == WEFT_OPERATOR_MULTIPLY || node->binary.op == WEFT_OPERATOR_DIVIDE)
            return is_member_of_this(node->binary.left, "constants") &&
                   is_member_of_this(node->binary.right, "constants");
        return seems_fixed(j, node->binary.left) && seems_fixed(j, node->binary.right);
    case WEFT_NODE_LOGICAL: return seems_fixed(j, node->binary.left) && seems_fixed(j, node->binary.right);
    case WEFT_NODE_CONDITIONAL:
        return seems_fixed(j, node->branch.then) && seems_fixed(j, node->branch.otherwise);
    default: return true;
    }
}

/* To escape the cap, the header of a `for` must have all three parts, and declare at most one variable. */
bool weft_gpujs_caps_loop(const weft_node *loop, unsigned flags) {
    const weft_node *start = loop->loop.start;
    if (loop->kind != WEFT_NODE_FOR || !start || !loop->loop.test || !loop->loop.step)
        return true;
    bool declares = start->kind == WEFT_NODE_DECLARATION;
    if (declares && start->list.count > 1)
        return true;
    const weft_node *setting = declares ? start->list.items[0] : start->unary.operand;
    bool sets_name =
        (declares || setting->kind == WEFT_NODE_ASSIGN) && setting->binary.left->kind == WEFT_NODE_NAME;
    if (!sets_name || !setting->binary.right || !setting->binary.left->name.binding)
        return true;

    const weft_node *first = setting->binary.right;
    header_check j = {setting->binary.left->name.binding, flags, 0};
    if (!seems_fixed(&j, loop->loop.test))
        return true;
    if (flags & WEFT_LIKE_CPU_MODE)
        return !seems_fixed(&j, first) || (first->kind == WEFT_NODE_CALL && first->call.arguments.count > 1);
    /* The declaration and the step are two writes. A `var` may have more from other loops, and gets the
     * benefit of the doubt. */
    bool body_assigns = j.counter->kind == WEFT_BINDING_LET && j.counter->write_count > 2;
    return !declares || first->kind != WEFT_NODE_NUMBER || body_assigns;
}
