/* Chooses the format of a scatter's bins from the range of the values that it is given. */
#include "backend/simd/bins.h"

#include "passes/analysis/ranges.h"

/* More bins than this wait for memory rather than for each other, and take long to convert. */
enum { MOST_INTEGER_BINS = 1 << 14 };

static bool are_int32s(weft_range values) {
    return weft_range_is_whole_within(values, INT32_MIN, INT32_MAX);
}

/* An integer result wraps, which gives the same sum whether it is done early or late. */
static bool result_holds(weft_collective collective, weft_range values) {
    switch (collective.final_element) {
    case WEFT_FLOAT64: return true;
    case WEFT_FLOAT32: return !(values.flags & WEFT_MAY_NEED_F64);
    case WEFT_INT32:
    case WEFT_UINT32: return collective.fold == WEFT_FOLD_SUM && are_int32s(values);
    default: return false;
    }
}

weft_bin_format weft_choose_bin_format(weft_job *job, const weft_func *fn) {
    const weft_interface *interface = fn->interface;
    if (interface->collective.kind != WEFT_SCATTERING)
        return WEFT_FLOAT_BINS;
    const weft_ranges *ranges = weft_find_ranges(job, fn);
    weft_range values = weft_range_of(0);
    double most_updates = 0;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op != WEFT_OP_SCATTER)
            continue;
        values = weft_range_join(values, weft_range_of_value(ranges, inst->operands[2]));
        most_updates += weft_most_runs(ranges, inst);
    }
    if (interface->collective.is_sparse)
        return result_holds(interface->collective, values) ? WEFT_OVERFLOW_BINS : WEFT_FLOAT_BINS;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        most_updates *= weft_grid_of(interface)[axis].range.high;
    weft_range bin_count = interface->params[interface->collective_param + WEFT_COLLECTIVE_PARAM_BINS].range;
    return interface->collective.fold == WEFT_FOLD_SUM && bin_count.high <= MOST_INTEGER_BINS &&
                   are_int32s(values) && fmax(-values.low, values.high) * most_updates < 0x1p63
               ? WEFT_INTEGER_BINS
               : WEFT_FLOAT_BINS;
}
