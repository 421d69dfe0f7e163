/* Describes a call to the cost model, and checks that a GPU can take it. */
#include "runtime/kernel/offload.h"

#include "ir/array.h"
#include "runtime/memory/buffer.h"

/* A primitive has no code from which to tell its work. */
enum { WORK_OF_A_PRIMITIVE = 16 };

/* The first is what the CPU does for each byte of the values, and the second is one step of a GPU's search.
 */
enum { WORK_OF_A_SORTED_BYTE = 192, WORK_OF_A_MERGE_STEP = 32 };

/* The CPU's radix sort takes linear time. A GPU has a merge pass for each level, in which a cell takes as
 * many steps as that level. Both work on integers, whatever the element type. */
static void demand_sort(weft_demand *demand, const weft_call *call) {
    double length = (double)call->result.size[0], levels = ilogb(length) + 1;
    double bytes = (double)weft_array_extent_bytes(&call->arrays.items[0]);
    double work = bytes * WORK_OF_A_SORTED_BYTE;
    demand->launch_count += 2;
    demand->work += work;
    demand->gpu_launch_count += levels;
    demand->gpu_work += fmax(length * levels * (levels + 1) / 2 * WORK_OF_A_MERGE_STEP - work, 0);
    demand->touched_bytes += bytes + (double)weft_array_extent_bytes(&call->result);
}

void weft_demand_work(weft_demand *demand, const weft_kernel *kernel) {
    const weft_variant *variant = kernel->variant;
    const weft_call *call = &kernel->call;
    if (weft_is_sorting(variant->interface.collective)) {
        demand_sort(demand, call);
        return;
    }
    const size_t *size = call->inputs.grid.size;
    double cell_work =
        variant->code ? weft_evaluate_work(&variant->work, call->params.items).likely : WORK_OF_A_PRIMITIVE;
    double work = (double)(size[0] * size[1] * size[2]) * cell_work, read_bytes = 0;
    for (uint32_t i = 0; i < call->arrays.count; i++)
        read_bytes += (double)weft_array_extent_bytes(&call->arrays.items[i]);
    demand->launch_count += variant->interface.collective.kind ? 2 : 1;
    demand->work += work;
    demand->cell_work += cell_work;
    /* A read is at least four units of work, so a job that does less cannot read all of its arrays. */
    demand->touched_bytes +=
        (read_bytes < work ? read_bytes : work) + (double)weft_array_extent_bytes(&call->result);
    demand->is_float64 |= variant->is_float64;
    demand->is_guess |= variant->work.is_guess;
    demand->is_metered |= variant->work.needs_metering;
}

bool weft_stays_small(const weft_kernel *kernel) {
    const weft_call *call = &kernel->call;
    const weft_work_formula *work = &kernel->variant->work;
    if (kernel->small_cell_work == 0 ||
        (work->terms.count && weft_evaluate_work(work, call->params.items).likely > kernel->small_cell_work))
        return false;
    for (uint32_t i = 0; i < call->origins.count; i++) {
        const weft_buffer *buffer = call->origins.items[i].buffer;
        if (buffer && atomic_load_explicit(&buffer->is_host_stale, memory_order_relaxed))
            return false;
    }
    return true;
}

weft_placement weft_place_call(weft_kernel *kernel, const weft_output *outputs, size_t count,
                               weft_purpose purpose) {
    const weft_call *call = &kernel->call;
    weft_demand demand = {.runs_later = purpose == WEFT_TO_RUN_LATER};
    weft_demand_work(&demand, kernel);
    for (uint32_t i = 0; i < call->arrays.count; i++) {
        weft_origin origin = call->origins.items[i];
        weft_demand_array(&demand, &call->arrays.items[i], origin.is_copy ? NULL : origin.buffer);
        if (kernel->variant->interface.arrays[i].is_written)
            weft_demand_result(&demand, &call->arrays.items[i], origin.buffer);
    }
    for (size_t i = 0; i < count; i++)
        if (outputs[i].array.data)
            weft_demand_result(&demand, &outputs[i].array, outputs[i].buffer);
    weft_placement placement = weft_place(weft_placer_of(kernel), kernel->variant->history, &demand);
    kernel->small_cell_work = placement.is_small ? demand.cell_work : 0;
    return placement;
}

/* A metered cell is stopped in time by its own code. */
static bool may_trip_watchdog(const weft_kernel *kernel) {
    const weft_variant *variant = kernel->variant;
    return variant->device->has_watchdog && !variant->work.needs_metering && variant->code &&
           weft_evaluate_work(&variant->work, kernel->call.params.items).most *
                   variant->device->backend->thread_weight(variant->code) >
               WEFT_MOST_GPU_CELL_WORK;
}

static bool writes_with_gaps(const weft_kernel *kernel) {
    for (uint32_t i = 0; i < kernel->call.arrays.count; i++)
        if (kernel->variant->interface.arrays[i].is_written && !weft_is_dense(&kernel->call.arrays.items[i]))
            return true;
    return false;
}

const char *weft_offload_call(weft_kernel *kernel, const weft_device *gpu, weft_purpose purpose) {
    static const char lacks_memory[] = "The GPU ran out of memory, so the CPU ran the call";
    if (writes_with_gaps(kernel))
        return "The kernel writes to an array that has gaps between its rows";
    weft_history *history = weft_history_on(kernel->variant->history, gpu);
    weft_error refusal;
    weft_status status = weft_move_call(kernel, gpu, purpose, &refusal);
    if (status == WEFT_OK)
        status = weft_placer_of(kernel)->probe(gpu, kernel->variant->operation_classes,
                                               kernel->variant->is_float64, &refusal);
    if (status == WEFT_OK && !may_trip_watchdog(kernel))
        return NULL;
    weft_return_to_cpu(kernel);
    if (status == WEFT_OK)
        return "A single cell may take so long that the GPU's driver would reset it";
    if (atomic_load(&gpu->is_lost))
        return "The GPU was lost, so the CPU ran the call";
    if (status == WEFT_ERROR_MEMORY)
        weft_note_failure(history, lacks_memory);
    else
        weft_note_refusal(history, refusal.message);
    const char *objection = weft_take_objection(history);
    return objection ? objection : lacks_memory;
}

void weft_follow_placement(weft_kernel *kernel, weft_placement *placement, weft_purpose purpose) {
    const char *objection = placement->gpu ? weft_offload_call(kernel, placement->gpu, purpose) : NULL;
    if (objection)
        *placement = (weft_placement){.reason = objection};
    kernel->fallback_reason = placement->reason;
}
