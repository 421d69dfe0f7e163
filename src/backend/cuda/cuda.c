/* The CUDA backend: a kernel is PTX, which NVIDIA's driver compiles for the card. */
#include <string.h>

#include "backend/cuda/code.h"
#include "base/memory.h"

enum {
    MAX_QUICK_SIZE = 20000, /* The driver's compile time grows faster than the count of instructions. */
    MAX_QUICK_LOCAL_BYTES = 8 << 10, /* The card sets this aside for each of up to 270,000 threads. */
    MAX_LOCAL_BYTES = 500 << 10
};

static const char *soft_refusal(const weft_func *fn) {
    if (fn->insts.count > MAX_QUICK_SIZE)
        return "The kernel has over 20,000 operations once its functions are inlined, and a CUDA driver may "
               "take "
               "minutes to compile it";
    if (weft_ptx_local_bytes(fn) > MAX_QUICK_LOCAL_BYTES)
        return "The kernel's local arrays take over 8 KB a cell. A CUDA device keeps those for all its "
               "threads, which "
               "is slow and may take gigabytes";
    return NULL;
}

static bool updates_narrow_element(const weft_func *fn) {
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op == WEFT_OP_UPDATE &&
            weft_element_bytes(fn->interface->arrays[inst->detail.index].element) < sizeof(int32_t))
            return true;
    }
    return false;
}

static weft_status write_ptx(const weft_cuda *cuda, weft_job *job, const weft_func *fn, weft_ptx_stage stage,
                             weft_ptx *ptx) {
    if (weft_ptx_local_bytes(fn) > MAX_LOCAL_BYTES)
        return weft_fail(
            job->error, WEFT_ERROR_DEVICE,
            "The kernel's local arrays take %zu bytes a cell, and CUDA allows %d; run it on the CPU",
            weft_ptx_local_bytes(fn), MAX_LOCAL_BYTES);
    if (updates_narrow_element(fn))
        return weft_fail(
            job->error, WEFT_ERROR_DEVICE,
            "Several cells may update one element of an array of 8 or 16 bits, and CUDA's atomics "
            "take 32; use an Int32Array, or run it on the CPU");
    return weft_write_ptx(job, fn, &cuda->target, stage, ptx);
}

static weft_status load(weft_cuda_code *code, const char *text, weft_error *error) {
    char log[400] = {0};
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): The API passes a number as a pointer. */
    void *values[] = {log, (void *)(sizeof log - 1)};
    CUmodule module = NULL;
    weft_error refusal;
    weft_status status = weft_cuda_check(weft_cu.ModuleLoadDataEx(&module, text, 2, options, values),
                                         "compile the kernel", &refusal);
    if (status != WEFT_OK)
        return weft_fail(error, status, "%.500s%s%s", refusal.message, *log ? "\n" : "", log);
    code->module = module;
    int blocks = 0, threads = 0;
    WEFT_TRY(weft_cuda_check(weft_cu.ModuleGetFunction(&code->function, module, "kernel"), "load the kernel",
                             error));
    WEFT_TRY(weft_cuda_check(weft_cu.OccupancyMaxPotentialBlockSize(&blocks, &threads, code->function, NULL,
                                                                    0, WEFT_PTX_MAX_THREADS),
                             "size the kernel's blocks", error));
    code->block_threads = threads > WEFT_PTX_WARP ? (uint32_t)threads : WEFT_PTX_WARP;
    return WEFT_OK;
}

static void release(weft_code *code) {
    weft_cuda_code *own = (weft_cuda_code *)code;
    if (own->module && weft_cuda_enter(own->cuda, NULL) == WEFT_OK) {
        weft_status status = own->has_run ? weft_cuda_finish(own->cuda, NULL) : WEFT_OK;
        if (own->has_run)
            weft_cuda_drop_replays(own->cuda, own->function);
        if (status == WEFT_OK)
            status = weft_cuda_require(own->cuda, weft_cu.ModuleUnload(own->module), "unload a kernel", NULL);
        (void)weft_cuda_leave(own->cuda, status, NULL);
    }
    weft_job_release(&own->storage);
    weft_free(own);
}

static void keep_tables(weft_job *storage, void *context) {
    weft_cuda_code *code = context;
    code->interface.params = NULL;
    code->interface.arrays = WEFT_COPY(storage, code->interface.arrays, code->interface.array_count);
    code->work = weft_copy_work_formula(storage, code->work);
    code->slots = WEFT_COPY(storage, code->slots, code->slot_count);
}

static weft_status compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **out) {
    weft_cuda *cuda = device->state;
    weft_ptx ptx = {0};
    WEFT_TRY(write_ptx(cuda, job, fn, WEFT_STOP_AT_PTX, &ptx));
    weft_cuda_code *code = weft_allocate(sizeof *code);
    if (!code)
        return weft_fail_memory(job->error);
    *code = (weft_cuda_code){.cuda = cuda,
                             .rows = ptx.tile.rows,
                             .columns = ptx.tile.columns,
                             .is_float64 = !fn->is_single,
                             .is_metered = ptx.is_metered,
                             .storage.error = job->error,
                             .interface = *fn->interface,
                             .work = ptx.work,
                             .slots = ptx.slots.items,
                             .slot_count = ptx.slots.count};
    weft_status status = weft_job_run(&code->storage, keep_tables, code);
    if (status == WEFT_OK)
        status = weft_cuda_enter(cuda, job->error);
    if (status == WEFT_OK)
        status = weft_cuda_leave(cuda, load(code, ptx.text, job->error), job->error);
    if (status == WEFT_OK)
        *out = (weft_code *)code;
    else
        release((weft_code *)code);
    return status;
}

static weft_status emit(const weft_device *device, weft_job *job, const weft_func *fn, const char *format,
                        const char **text) {
    static const char *const formats[] = {
        [WEFT_STOP_AT_LIR] = "lir", [WEFT_STOP_AT_LLVM] = "llvm", [WEFT_STOP_AT_PTX] = "ptx"};
    weft_ptx ptx = {0};
    for (weft_ptx_stage stage = WEFT_STOP_AT_LIR; stage <= WEFT_STOP_AT_PTX; stage++)
        if (strcmp(format, formats[stage]) == 0)
            WEFT_TRY(write_ptx(device->state, job, fn, stage, &ptx));
    *text = ptx.text;
    return WEFT_OK;
}

/* This describes the oldest card that is common in servers, whose PTX the later ones run too. */
static weft_status open_offline(weft_device *device, weft_error *error) {
    static weft_cuda typical;
    WEFT_TRY(weft_choose_ptx_target(75, 12000, 40, &typical.target, error));
    typical.target.has_tiles = device->has_fma = true;
    device->state = &typical;
    device->trip_limit = WEFT_GPU_TRIP_LIMIT;
    return WEFT_OK;
}

static void explain(const weft_code *code, weft_text *text) {
    const weft_cuda_code *own = (const weft_cuda_code *)code;
    weft_text_append(text, "Tile: %u row%s by %u column%s a thread, in blocks of up to %u threads\n",
                     own->rows, own->rows == 1 ? "" : "s", own->columns, own->columns == 1 ? "" : "s",
                     own->block_threads);
}

static double thread_weight(const weft_code *code) {
    const weft_cuda_code *own = (const weft_cuda_code *)code;
    return own->rows * own->columns * (own->is_float64 ? own->cuda->device->speeds.float64_penalty : 1);
}

static weft_status upload(const weft_device *device, const weft_array *from, weft_resident **resident,
                          weft_error *error) {
    weft_cuda *cuda = device->state;
    weft_cuda_block *block = NULL;
    WEFT_TRY(weft_cuda_enter(cuda, error));
    weft_status status = weft_cuda_leave(cuda, weft_cuda_upload(cuda, from, &block, error), error);
    if (status == WEFT_OK)
        *resident = (weft_resident *)block;
    else
        weft_cuda_release_block(block);
    return status;
}

static weft_status download(const weft_resident *resident, const weft_array *to, weft_error *error) {
    weft_cuda *cuda = resident->device->state;
    WEFT_TRY(weft_cuda_enter(cuda, error));
    return weft_cuda_leave(cuda, weft_cuda_download(cuda, (const weft_cuda_block *)resident, to, error),
                           error);
}

static void release_resident(weft_resident *resident) {
    weft_cuda_release_block((weft_cuda_block *)resident);
}

static weft_status wait(const weft_device *device, weft_cancellation *cancellation, weft_error *error) {
    (void)cancellation;
    weft_cuda *cuda = device->state;
    WEFT_TRY(weft_cuda_enter(cuda, error));
    return weft_cuda_leave(cuda, weft_cuda_finish(cuda, error), error);
}

static void release_caches(const weft_device *device) {
    weft_cuda *cuda = device->state;
    if (weft_cuda_enter(cuda, NULL) != WEFT_OK)
        return;
    weft_status status = weft_cuda_free_spares(cuda, 0, NULL); /* which may flush, and so add a replay */
    weft_cuda_drop_replays(cuda, NULL);
    (void)weft_cuda_leave(cuda, status, NULL);
}

static const weft_memory memory = {upload, download, release_resident, wait, release_caches, NULL};

const weft_backend weft_cuda_backend = {.name = "cuda",
                                        .format = "ptx",
                                        .wants_optimized_ir = true,
                                        .writes_in_place = true,
                                        .has_float64 = true,
                                        .accumulator = WEFT_FLOAT64_ACCUMULATOR,
                                        .memory = &memory,
                                        .count = weft_cuda_count_devices,
                                        .open = weft_cuda_open,
                                        .open_offline = open_offline,
                                        .soft_refusal = soft_refusal,
                                        .compile = compile,
                                        .emit = emit,
                                        .explain = explain,
                                        .thread_weight = thread_weight,
                                        .launch = weft_cuda_launch,
                                        .release = release};
