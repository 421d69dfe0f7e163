/* Evaluates the interior's assumptions over a box of cells, and grows the box from the middle of the grid for
 * as long as they hold. */
#include "passes/grid/box.h"

static const weft_interval any_i32 = {INT32_MIN, INT32_MAX};

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static weft_interval hull(int64_t a, int64_t b, int64_t c, int64_t d) {
    return (weft_interval){least(least(a, b), least(c, d)), most(most(a, b), most(c, d))};
}

static weft_interval compute(weft_op op, weft_interval a, weft_interval b) {
    switch (op) {
    case WEFT_OP_ADD: return (weft_interval){a.low + b.low, a.high + b.high};
    case WEFT_OP_SUB: return (weft_interval){a.low - b.high, a.high - b.low};
    case WEFT_OP_MUL: return hull(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
    case WEFT_OP_DIV:
        return b.low < 1 ? any_i32 : hull(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
    case WEFT_OP_REM:
        return (weft_interval){a.low < 0 ? least(1 - b.high, 0) : 0, a.high > 0 ? most(b.high - 1, 0) : 0};
    case WEFT_OP_MIN: return (weft_interval){least(a.low, b.low), least(a.high, b.high)};
    case WEFT_OP_MAX: return (weft_interval){most(a.low, b.low), most(a.high, b.high)};
    case WEFT_OP_CARRIED: return (weft_interval){a.low, most(a.low, b.high)};
    default: return any_i32;
    }
}

weft_interval weft_bound_term(const weft_term *term, const weft_interval *known, const double *params,
                              const weft_box *box) {
    if (term->op == WEFT_OP_CONST)
        return term->bounds;
    if (term->op == WEFT_OP_THREAD)
        return box->axes[term->left];
    if (term->op == WEFT_OP_PARAM) {
        double value = params[term->left];
        return value >= INT32_MIN && value <= INT32_MAX ? (weft_interval){(int64_t)value, (int64_t)value}
                                                        : any_i32;
    }
    weft_interval found = compute(term->op, known[term->left], known[term->right]);
    return found.low < INT32_MIN || found.high > INT32_MAX ? any_i32 : found; /* The i32 may have wrapped. */
}

static bool hold_in(const weft_assumptions *assumptions, const double *params, const weft_box *box) {
    weft_interval known[WEFT_MAX_TERMS];
    for (uint32_t i = 0; i < assumptions->term_count; i++)
        known[i] = weft_bound_term(&assumptions->terms[i], known, params, box);
    for (uint32_t i = 0; i < assumptions->order_count; i++) {
        const weft_order_of_terms *order = &assumptions->orders[i];
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): an order names only terms */
        if (known[order->low].high + order->gap > known[order->high].low)
            return false;
    }
    return true;
}

static weft_box box_without(const double *sizes, bool quarters) {
    weft_box box;
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        int64_t size = (int64_t)sizes[axis];
        int64_t margin = quarters ? (size + 1) / 4 : 0;
        box.axes[axis] = (weft_interval){margin, size - 1 - margin};
    }
    return box;
}

weft_box weft_middle_box(const double *sizes) {
    return box_without(sizes, true);
}

/* Moves one side of the box out, to the first of these distances from `edge` that will do: 0, 1, 2, 4 and so
 * on. */
static void extend(const weft_assumptions *assumptions, const double *params, weft_box *box, int64_t *side,
                   int64_t edge) {
    int64_t safe = *side;
    int64_t inward = safe > edge ? 1 : -1;
    for (int64_t margin = 0; margin < (safe - edge) * inward; margin = margin ? 2 * margin : 1) {
        *side = edge + inward * margin;
        if (hold_in(assumptions, params, box))
            return;
    }
    *side = safe;
}

bool weft_find_box(const weft_assumptions *assumptions, const double *params, const double *sizes,
                   weft_box *box) {
    weft_box whole = box_without(sizes, false);
    *box = whole;
    if (hold_in(assumptions, params, box))
        return true;
    *box = weft_middle_box(sizes);
    if (!hold_in(assumptions, params, box))
        return false;
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        extend(assumptions, params, box, &box->axes[axis].low, whole.axes[axis].low);
        extend(assumptions, params, box, &box->axes[axis].high, whole.axes[axis].high);
    }
    return true;
}
