/* Proves that a division is exact, by matching its form or by trying every residue of a polynomial's
 * unknowns. */
#include "passes/analysis/divisibility.h"

#include <math.h>

/* These bound the work of trying every combination of residues. */
enum { MAX_DIVISOR = 24, MAX_UNKNOWNS = 2, MAX_DEPTH = 6 };

/* A value modulo the divisor for each unknown of a polynomial. */
typedef struct assignment {
    int divisor;
    const weft_inst *unknowns[MAX_UNKNOWNS];
    int residues[MAX_UNKNOWNS];
    bool has_too_many;
} assignment;

static int residue_of_unknown(assignment *a, const weft_inst *value) {
    for (int i = 0; i < MAX_UNKNOWNS; i++)
        if (!a->unknowns[i] || a->unknowns[i] == value) {
            a->unknowns[i] = value;
            return a->residues[i];
        }
    a->has_too_many = true;
    return 0;
}

static int residue(assignment *a, const weft_inst *value, int depth) {
    weft_op op = value->op;
    if (op == WEFT_OP_CONST && weft_is_whole(weft_constant_number(value)))
        return (int)fmod(weft_constant_number(value), a->divisor);
    if (depth == MAX_DEPTH || (op != WEFT_OP_ADD && op != WEFT_OP_SUB && op != WEFT_OP_MUL))
        return residue_of_unknown(a, value);
    int left = residue(a, value->operands[0], depth + 1);
    int right = residue(a, value->operands[1], depth + 1);
    return (op == WEFT_OP_MUL ? left * right : op == WEFT_OP_ADD ? left + right : left - right) % a->divisor;
}

static bool is_always_multiple(const weft_inst *polynomial, int divisor) {
    for (int i = 0; i < divisor * divisor; i++) {
        assignment a = {divisor, .residues = {i % divisor, i / divisor}};
        if (residue(&a, polynomial, 0) != 0 || a.has_too_many)
            return false;
    }
    return true;
}

bool weft_divides_without_remainder(const weft_inst *inst) {
    if (inst->op != WEFT_OP_DIV || inst->operands[0]->op != WEFT_OP_SUB)
        return false;
    const weft_inst *dividend = inst->operands[0]->operands[0], *rest = inst->operands[0]->operands[1];
    return rest->op == WEFT_OP_REM && rest->operands[0] == dividend && rest->operands[1] == inst->operands[1];
}

bool weft_divides_evenly(const weft_inst *inst) {
    if (inst->op != WEFT_OP_DIV || inst->operands[1]->op != WEFT_OP_CONST)
        return weft_divides_without_remainder(inst);
    double divisor = weft_constant_number(inst->operands[1]);
    return weft_divides_without_remainder(inst) ||
           (weft_is_whole(divisor) && divisor >= 2 && divisor <= MAX_DIVISOR &&
            is_always_multiple(inst->operands[0], (int)divisor));
}
