/* Chooses the range of each param for a new variant, from the values that the param has had. */
#include "runtime/compile/specialization.h"

#include <math.h>

#include "base/memory.h"

/* This tells how many different values of a param are each compiled in. Sizes get the most, because they gain
 * the most from being known, and programs run one kernel on a few shapes, such as a network's layers. */
static const uint32_t values_compiled_in[] = {
    [WEFT_ROLE_ARGUMENT] = 1, [WEFT_ROLE_CONSTANT] = 3, [WEFT_ROLE_SIZE] = 4, [WEFT_ROLE_DYNAMIC_SIZE] = 0};

/* Rounds a bound up to the next step. A product of two numbers within the first step fits an int32, and one
 * within the second leaves room in an int64. */
static double round_up(double magnitude) {
    static const double steps[] = {0x1p15, 0x1p22, INT32_MAX, WEFT_EXACT_IN_F64 - 1};
    for (size_t i = 0; i < WEFT_COUNT_OF(steps); i++)
        if (magnitude <= steps[i])
            return steps[i];
    return INFINITY;
}

/* Rounds a lower bound down to one that is still useful: a size of 64 holds the widest tile, and a number of
 * at least 1 is a safe divisor. */
static double round_down(double least, weft_role role) {
    bool is_size = role == WEFT_ROLE_SIZE || role == WEFT_ROLE_DYNAMIC_SIZE;
    return is_size && least >= 64 ? 64 : least >= 1 ? 1 : least >= 0 ? 0 : -round_up(-least);
}

weft_range weft_choose_range(weft_param_history *history, weft_role role, double value) {
    if (role == WEFT_ROLE_RANDOM_KEY)
        return weft_range_whole(INT32_MIN, INT32_MAX);
    weft_range exact = weft_range_of(value);
    if (history->value_count == 0)
        history->served = history->wholes = weft_range_empty();
    bool is_whole = weft_is_whole(value);
    if (is_whole)
        history->wholes = weft_range_join(history->wholes, exact);
    history->value_count += !weft_range_covers(history->served, exact);

    weft_range seen = history->wholes;
    if (history->value_count <= values_compiled_in[role])
        history->served = exact;
    else if (is_whole && weft_range_has_numbers(seen))
        history->served =
            weft_range_make(round_down(seen.low, role), round_up(seen.high), seen.flags | WEFT_MAY_NEED_F64);
    else
        history->served = weft_range_full();
    return history->served;
}
