/* Launches a kernel on a CUDA device: uploads the arrays, chooses the thread blocks that cover the grid,
 * submits them, and downloads the results. */
#include <math.h>

#include "backend/cuda/code.h"

/* CUDA allows this many blocks along y or z, and this many threads along a block's z. */
enum { MAX_BLOCKS = 65535, MAX_BLOCK_DEPTH = 64 };

/* With fewer blocks, some multiprocessors would be idle while others still work. */
enum { MIN_BLOCKS_A_MULTIPROCESSOR = 4 };

enum { BRIEF_SLICE_NANOSECONDS = 10000000 };
static const double WORK_WORTH_WATCHING = 1e11; /* a few milliseconds on a large GPU */

typedef struct run {
    weft_cuda_code *code;
    const weft_launch *launch;
    weft_scalar arguments[WEFT_PTX_MAX_SLOTS];
    weft_cuda_block *blocks[WEFT_PTX_MAX_SLOTS]; /* for each slot, the memory that this launch took */
    uint32_t filled_count;                       /* the number of slots filled so far */
} run;

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t divide_up(uint32_t count, uint32_t unit) {
    return (count - 1) / unit + 1;
}

/* Returns the smallest power of two that is at least `count`, or the largest that is at most `most` if that
 * is less. */
static uint32_t covering_power_of_two(uint32_t count, uint32_t most) {
    uint32_t side = 1;
    while (side < count && 2 * side <= most)
        side *= 2;
    return side;
}

/* Chooses the size and the number of thread blocks. A block is a warp wide, so that its reads coalesce, and
 * then as high as it can be, so that its rows share the cache. Where the grid is narrow or low, the other
 * axes make up for it. */
static weft_cuda_call choose_blocks(const weft_cuda_code *code, const double *sizes) {
    uint32_t wanted[] = {(uint32_t)sizes[0], divide_up((uint32_t)sizes[1], code->rows), (uint32_t)sizes[2]};
    if (code->columns > 1)
        wanted[0] = divide_up(wanted[0], code->columns * WEFT_PTX_WARP) * WEFT_PTX_WARP;
    double share = (double)wanted[0] * wanted[1] * wanted[2] / code->cuda->target.multiprocessor_count;
    uint32_t size = code->block_threads;
    while (size >= 2 * WEFT_PTX_WARP && share < (double)size * MIN_BLOCKS_A_MULTIPROCESSOR)
        size /= 2;
    weft_cuda_call call = {.function = code->function, .argument_count = code->slot_count};
    uint32_t *threads = call.threads;
    threads[1] = covering_power_of_two(wanted[1], size / covering_power_of_two(wanted[0], WEFT_PTX_WARP));
    threads[0] = covering_power_of_two(wanted[0], size / threads[1]);
    threads[2] = covering_power_of_two(wanted[2], least(size / (threads[0] * threads[1]), MAX_BLOCK_DEPTH));
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        call.blocks[axis] = divide_up(wanted[axis], threads[axis]);
    return call;
}

static weft_array report_of(const run *r) {
    return (weft_array){r->launch->report, WEFT_UINT32, 1, {1, 1, 1}, .components = 1};
}

static weft_status take_memory(run *r, weft_slot slot, weft_cuda_block **block, weft_error *error) {
    const weft_interface *interface = &r->code->interface;
    weft_cuda *cuda = r->code->cuda;
    if (slot.kind == WEFT_SLOT_RESULT) {
        weft_array result = weft_result_of_launch(interface, r->launch, slot.index);
        weft_array dense = weft_dense_layout(&result);
        return weft_cuda_take(cuda, weft_array_extent_bytes(&dense), block, error);
    }
    weft_array array =
        slot.kind == WEFT_SLOT_ARRAY ? weft_array_of_launch(interface, r->launch, slot.index) : report_of(r);
    return weft_cuda_upload(cuda, &array, block, error);
}

static weft_status fill_slots(run *r, weft_error *error) {
    for (; r->filled_count < r->code->slot_count; r->filled_count++) {
        weft_slot slot = r->code->slots[r->filled_count];
        weft_cuda_block **taken = &r->blocks[r->filled_count];
        const weft_resident *resident = slot.kind == WEFT_SLOT_ARRAY    ? r->launch->residents[slot.index]
                                        : slot.kind == WEFT_SLOT_RESULT ? r->launch->bins
                                                                        : NULL;
        weft_scalar *argument = &r->arguments[r->filled_count];
        *taken = NULL;
        *argument = (weft_scalar){0};
        if (slot.kind == WEFT_SLOT_PARAM) {
            *argument = weft_scalar_from(r->launch->params[slot.index], slot.type);
        } else if (resident) {
            argument->integer = (int64_t)((const weft_cuda_block *)resident)->address;
        } else if (slot.type == WEFT_VOID) {
            WEFT_TRY(take_memory(r, slot, taken, error));
            argument->integer = (int64_t)(*taken)->address;
        }
    }
    return WEFT_OK;
}

/* Launches at once, after the calls that are held. A kernel's first launch allocates the local arrays of all
 * the threads that the GPU can hold, so it may run out of memory, and that leaves the device usable. */
static weft_status launch_now(weft_cuda *cuda, weft_cuda_call call, weft_scalar *arguments,
                              weft_error *error) {
    WEFT_TRY(weft_cuda_flush(cuda, error));
    CUresult result = weft_cuda_launch_call(cuda, &call, arguments);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        WEFT_TRY(weft_cuda_free_spares(cuda, 0, error));
        result = weft_cuda_launch_call(cuda, &call, arguments);
    }
    return result == CUDA_ERROR_OUT_OF_MEMORY ? weft_cuda_check(result, "launch a kernel", error)
                                              : weft_cuda_require(cuda, result, "launch a kernel", error);
}

static weft_status submit(run *r, weft_cuda_call call, const uint32_t *first_blocks, weft_error *error) {
    weft_cuda_code *code = r->code;
    for (uint32_t i = 0; i < code->slot_count; i++)
        if (code->slots[i].kind == WEFT_SLOT_FIRST_BLOCK)
            r->arguments[i].integer = first_blocks[code->slots[i].index];
    if (code->has_run && (r->launch->has_successor || code->cuda->queue->held.call_count > 0))
        return weft_cuda_hold(code->cuda, call, r->arguments, error);
    WEFT_TRY(launch_now(code->cuda, call, r->arguments, error));
    code->has_run = true;
    return WEFT_OK;
}

/* Submits the box of thread blocks that starts at `first`, in launches of at most `most` blocks that keep
 * within CUDA's limits. */
static weft_status submit_box(run *r, weft_cuda_call box, const uint32_t *first, double most,
                              weft_error *error) {
    uint32_t sides[WEFT_AXIS_COUNT];
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        sides[axis] =
            (uint32_t)fmax(fmin(most, axis ? least(box.blocks[axis], MAX_BLOCKS) : box.blocks[0]), 1);
        most /= sides[axis];
    }
    weft_cuda_call part = box;
    for (uint32_t z = 0; z < box.blocks[2]; z += sides[2]) {
        for (uint32_t y = 0; y < box.blocks[1]; y += sides[1]) {
            for (uint32_t x = 0; x < box.blocks[0]; x += sides[0]) {
                part.blocks[0] = least(box.blocks[0] - x, sides[0]);
                part.blocks[1] = least(box.blocks[1] - y, sides[1]);
                part.blocks[2] = least(box.blocks[2] - z, sides[2]);
                WEFT_TRY(submit(r, part, (uint32_t[]){first[0] + x, first[1] + y, first[2] + z}, error));
            }
        }
    }
    return WEFT_OK;
}

/* Returns the most work that the threads of one block may do. */
static double most_block_work(const run *r, const weft_cuda_call *call) {
    const weft_cuda_code *code = r->code;
    double work = weft_evaluate_work(&code->work, r->launch->params).most * code->rows * code->columns;
    return (code->is_metered ? fmin(work, WEFT_MOST_GPU_CELL_WORK) : work) * call->threads[0] *
           call->threads[1] * call->threads[2] *
           (code->is_float64 ? code->cuda->device->speeds.float64_penalty : 1);
}

/* Returns the most blocks that one launch may have. Fewer than fill the card would take no less time. */
static double most_blocks_at_once(const run *r, double block_work) {
    const weft_cuda *cuda = r->code->cuda;
    return cuda->device->has_watchdog
               ? fmax(cuda->device->speeds.work_rate * WEFT_SUBMISSION_NANOSECONDS / block_work,
                      cuda->target.multiprocessor_count * MIN_BLOCKS_A_MULTIPROCESSOR)
               : INFINITY;
}

/* Returns whether to wait for each slice. A GPU cannot be stopped or asked how far it is, so that is needed
 * if progress is reported, or if the work can be cancelled and may be long. */
static bool is_watched(const run *r, double work) {
    return weft_has_listener(r->launch->cancellation) ||
           (r->launch->cancellation && !r->launch->has_successor && work > WORK_WORTH_WATCHING);
}

/* Submits the grid in slices across its longest axis, which are short enough for the card's watchdog. If they
 * are waited for, the first has a block for each multiprocessor, and they grow until the waits cost next to
 * nothing. */
static weft_status submit_slices(run *r, weft_cuda_call whole, weft_error *error) {
    uint32_t axis = 0, first[WEFT_AXIS_COUNT] = {0};
    for (uint32_t other = 1; other < WEFT_AXIS_COUNT; other++)
        axis = whole.blocks[other] >= whole.blocks[axis] ? other : axis;
    uint32_t length = whole.blocks[axis];
    uint32_t across = whole.blocks[(axis + 1) % WEFT_AXIS_COUNT] * whole.blocks[(axis + 2) % WEFT_AXIS_COUNT];
    double block_work = most_block_work(r, &whole);
    bool waits = is_watched(r, block_work * across * length);
    double most_blocks = most_blocks_at_once(r, block_work), most_step = fmax(most_blocks / across, 1);
    double step = waits ? divide_up(r->code->cuda->target.multiprocessor_count, across) : length;
    while (first[axis] < length && !(waits && weft_is_stopped(r->launch))) {
        int64_t start = waits ? weft_nanoseconds() : 0;
        whole.blocks[axis] = (uint32_t)fmin(fmin(step, most_step), length - first[axis]);
        WEFT_TRY(submit_box(r, whole, first, most_blocks, error));
        first[axis] += whole.blocks[axis];
        if (!waits)
            continue;
        WEFT_TRY(weft_cuda_finish(r->code->cuda, error));
        step *= weft_nanoseconds() - start < BRIEF_SLICE_NANOSECONDS ? 4 : 1;
        weft_tell_progress(r->launch->cancellation, (double)first[axis] / length);
    }
    return WEFT_OK;
}

/* Returns where in the host's memory the contents of a slot belong after the launch, or no data. */
static weft_array destination_of(const run *r, weft_slot slot) {
    const weft_interface *interface = &r->code->interface;
    if (slot.kind == WEFT_SLOT_ARRAY && interface->arrays[slot.index].is_written)
        return weft_array_of_launch(interface, r->launch, slot.index);
    return slot.kind == WEFT_SLOT_REPORT   ? report_of(r)
           : slot.kind == WEFT_SLOT_RESULT ? weft_result_of_launch(interface, r->launch, slot.index)
                                           : (weft_array){0};
}

static weft_status perform(run *r, weft_error *error) {
    weft_cuda *cuda = r->code->cuda;
    WEFT_TRY(fill_slots(r, error));
    WEFT_TRY(submit_slices(r, choose_blocks(r->code, &r->launch->params[WEFT_PARAM_GRID_SIZE]), error));
    for (uint32_t i = 0; i < r->filled_count; i++) {
        weft_array to = destination_of(r, r->code->slots[i]);
        if (to.data && r->blocks[i] && !weft_is_empty(&to))
            WEFT_TRY(weft_cuda_download(cuda, r->blocks[i], &to, error));
    }
    return r->launch->has_successor ? WEFT_OK : weft_cuda_flush(cuda, error);
}

weft_status weft_cuda_launch(const weft_code *code, const weft_launch *launch, weft_error *error) {
    run r; /* not zeroed, since its large tables are filled only as far as they are used */
    r.code = (weft_cuda_code *)code;
    r.launch = launch;
    r.filled_count = 0;
    WEFT_TRY(weft_cuda_enter(r.code->cuda, error));
    weft_status status = weft_cuda_leave(r.code->cuda, perform(&r, error), error);
    for (uint32_t i = 0; i < r.filled_count; i++) {
        weft_slot slot = r.code->slots[i];
        if (status == WEFT_OK && slot.kind == WEFT_SLOT_RESULT && !launch->results[slot.index])
            launch->kept[slot.index] = &r.blocks[i]->resident;
        else
            weft_cuda_release_block(r.blocks[i]);
    }
    return status;
}
