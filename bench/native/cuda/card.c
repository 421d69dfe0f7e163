/* Opens the first CUDA card through its driver, and moves a trial's arrays to it and back. */
#include "cuda/card.h"
#include "process.h"

void bench_check_card(const bench_card *card, CUresult result, const char *call) {
    if (result == CUDA_SUCCESS)
        return;
    const char *words = NULL;
    card->GetErrorString(result, &words);
    bench_fail("%s failed: %s (%u)", call, words ? words : "unknown error", result);
}

const bench_card *bench_open_card(void) {
    bench_card *card = bench_allocate(sizeof *card);
#define FIND(name, suffix, parameters) card->name = bench_find_symbol("libcuda.so.1", "cu" #name #suffix);
    BENCH_CUDA_FUNCTIONS(FIND)
#undef FIND
    CUdevice device = 0;
    CUcontext context = NULL;
    BENCH_CALL(card, Init, 0);
    BENCH_CALL(card, DeviceGet, &device, 0);
    BENCH_CALL(card, DeviceGetName, card->name, sizeof card->name - 1, device);
    BENCH_CALL(card, DeviceGetAttribute, &card->multiprocessor_count,
               CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
    BENCH_CALL(card, DevicePrimaryCtxRetain, &context, device);
    BENCH_CALL(card, CtxPushCurrent, context);
    /* Without CU_STREAM_NON_BLOCKING, the stream and the synchronous copies wait for each other. */
    BENCH_CALL(card, StreamCreate, &card->stream, 0);
    return card;
}

CUdeviceptr bench_card_allocate(const bench_card *card, size_t bytes) {
    CUdeviceptr address = 0;
    BENCH_CALL(card, MemAlloc, &address, bytes);
    return address;
}

static void upload_arguments(const bench_card_trial *t) {
    const bench_job *job = t->trial->job;
    for (size_t i = 0; i < job->argument_count; i++)
        if (t->arrays[i])
            BENCH_CALL(t->card, MemcpyHtoD, t->arrays[i], t->trial->call.arrays[i],
                       bench_argument_bytes(job, i));
}

static void download_result(const bench_card_trial *t) {
    BENCH_CALL(t->card, MemcpyDtoH, t->trial->call.result, t->result, t->trial->result_bytes);
}

bench_card_trial bench_open_card_trial(const bench_trial *trial, void (*launch)(void *state)) {
    bench_card_trial t = {.card = bench_open_card(), .trial = trial, .launch = launch};
    for (size_t i = 0; i < trial->job->argument_count; i++)
        if (trial->call.arrays[i])
            t.arrays[i] = bench_card_allocate(t.card, bench_argument_bytes(trial->job, i));
    if (trial->is_resident)
        upload_arguments(&t);
    t.result = bench_card_allocate(t.card, trial->result_bytes);
    /* The result on the card starts as NaNs, as the host's does. */
    BENCH_CALL(t.card, MemcpyHtoD, t.result, trial->call.result, trial->result_bytes);
    return t;
}

bool bench_card_takes(const bench_job *job) {
    return !job->ends_in_buffer;
}

void bench_card_run(void *state) {
    const bench_card_trial *t = state;
    if (!t->trial->is_resident)
        upload_arguments(t);
    t->launch(state);
    if (t->trial->is_resident)
        BENCH_CALL(t->card, StreamSynchronize, t->card->stream);
    else
        download_result(t);
}

void bench_card_finish(void *state) {
    const bench_card_trial *t = state;
    if (t->trial->is_resident)
        download_result(t);
}
