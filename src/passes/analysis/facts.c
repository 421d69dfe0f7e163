/* Takes a condition apart through NOT, AND, OR and short-circuit branches, to find what else it decides. */
#include "passes/analysis/facts.h"

enum { MAX_FACTS = 32 };

typedef struct walk {
    weft_fact_visitor *visit;
    void *context;
    int count;
} walk;

static void visit_fact(walk *w, const weft_inst *condition, bool truth);

/* If one of an IF's two exits gives the opposite constant, control took the other. */
static void visit_through_branch(walk *w, const weft_inst *result, bool truth) {
    const weft_inst *branch = result->detail.target;
    const weft_construct *parts = branch->detail.construct;
    if (branch->op != WEFT_OP_IF || parts->exits.count != 2)
        return;
    for (uint32_t i = 0; i < 2; i++) {
        if (parts->exits.items[i] == parts->regions[i].last &&
            weft_is_constant(weft_incoming(result, 1 - i), !truth)) {
            visit_fact(w, branch->operands[0], i == 0);
            visit_fact(w, weft_incoming(result, i), truth);
        }
    }
}

static void visit_fact(walk *w, const weft_inst *condition, bool truth) {
    if (w->count++ >= MAX_FACTS)
        return;
    w->visit(w->context, condition, truth);
    if (condition->op == WEFT_OP_NOT) {
        visit_fact(w, condition->operands[0], !truth);
    } else if (condition->op == (truth ? WEFT_OP_AND : WEFT_OP_OR)) {
        visit_fact(w, condition->operands[0], truth);
        visit_fact(w, condition->operands[1], truth);
    } else if (condition->op == WEFT_OP_RESULT) {
        visit_through_branch(w, condition, truth);
    }
}

void weft_visit_facts(const weft_inst *condition, bool truth, weft_fact_visitor *visit, void *context) {
    visit_fact(&(walk){visit, context, 0}, condition, truth);
}
