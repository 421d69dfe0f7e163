/* Takes a kernel from the IR through LIR to PTX, for one kind of card. */
#include "backend/cuda/ptx.h"

#include <stdio.h>

#include "backend/cuda/generator.h"
#include "backend/cuda/tiling.h"
#include "backend/cuda/unrolling.h"
#include "backend/llvm/nvptx.h"
#include "base/memory.h"
#include "lir/print.h"

/* A kernel with more instructions than this gets less of LLVM's time. */
enum { MAX_FULLY_OPTIMIZED_SIZE = 3000 };

/* The driver compiles PTX for any later card too. */
weft_status weft_choose_ptx_target(int capability, int driver_version, uint32_t multiprocessor_count,
                                   weft_ptx_target *target, weft_error *error) {
    static const int known[] = {90, 89, 87, 86, 80, 75, 72, 70, 62, 61, 60, 53, 52, 50};
    enum { PTX_OF_CUDA_12 = 80, NEWEST_MINOR = 5 };
    size_t at = 0;
    while (at < WEFT_COUNT_OF(known) && known[at] > capability)
        at++;
    if (at == WEFT_COUNT_OF(known))
        return weft_fail(error, WEFT_ERROR_DEVICE,
                         "The card's compute capability is %d.%d, and Weft needs 5.0", capability / 10,
                         capability % 10);
    int minor = (driver_version - 12000) / 10;
    *target = (weft_ptx_target){.multiprocessor_count = multiprocessor_count,
                                .has_float_extremes = capability >= 80};
    (void)snprintf(target->architecture, sizeof target->architecture, "sm_%d", known[at]);
    (void)snprintf(target->version, sizeof target->version, "+ptx%u",
                   (uint8_t)(PTX_OF_CUDA_12 + (minor < NEWEST_MINOR ? minor : NEWEST_MINOR)));
    weft_nvptx_open();
    return WEFT_OK;
}

typedef struct building {
    const weft_func *fn;
    const weft_ptx_target *target;
    weft_ptx *ptx;
    weft_lir_module *module;
} building;

static void build_lir(weft_job *job, void *context) {
    building *b = context;
    b->module = weft_lir_new_module(
        job, (weft_lir_target){.index = WEFT_LIR_I64,
                               .library = weft_nvptx_math_library(),
                               .has_fma = true,
                               .has_64_bits = true,
                               .prefers_less_code = b->fn->insts.count > MAX_FULLY_OPTIMIZED_SIZE});
    const weft_ranges *ranges = weft_find_ranges(job, b->fn);
    *b->ptx = (weft_ptx){.work = weft_find_work_formula(job, b->fn, ranges), .ranges = ranges};
    weft_plan_tile(job, b->fn, b->target, b->ptx);
    weft_plan_unrolling(job, b->fn, b->target, b->ptx);
    b->ptx->is_metered =
        b->ptx->work.needs_metering && b->target->has_watchdog && b->fn->interface->has_fallback;
    weft_generate_ptx_entry(b->module, b->fn, b->ptx);
}

weft_status weft_write_ptx(weft_job *job, const weft_func *fn, const weft_ptx_target *target,
                           weft_ptx_stage stage, weft_ptx *ptx) {
    building b = {.fn = fn, .target = target, .ptx = ptx};
    WEFT_TRY(weft_job_run(job, build_lir, &b));
    if (stage == WEFT_STOP_AT_LIR)
        return weft_lir_print(b.module, &ptx->text);
    /* As on the CPU, float32 arithmetic flushes subnormals. */
    weft_nvptx_options options = {target->architecture,
                                  target->version,
                                  WEFT_PTX_MAX_THREADS,
                                  .takes_all_registers = ptx->reads_ahead,
                                  .has_float_extremes = target->has_float_extremes,
                                  .flushes_subnormals = fn->is_single,
                                  .stops_at_llvm = stage == WEFT_STOP_AT_LLVM};
    return weft_nvptx_compile(b.module, &options, &ptx->text);
}
