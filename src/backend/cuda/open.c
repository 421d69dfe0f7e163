/* Opens a CUDA device: queries the GPU, retains its primary context, and creates the stream, the staging
 * buffer and the launch queue. */
#include <stdio.h>

#include "backend/cuda/code.h"
#include "base/memory.h"

static _Atomic(weft_cuda *) last_opened;

/* Marks every device as lost in the child of a fork, because a CUDA context does not survive one. */
static void lose_devices(void) {
    for (weft_cuda *cuda = atomic_load(&last_opened); cuda; cuda = cuda->opened_before) {
        pthread_mutex_init(&cuda->spares_lock, NULL);
        atomic_store(&cuda->device->is_lost, true);
    }
}

/* A multiprocessor has 64 or 128 lanes at over a gigahertz, and cards have memory to match their number. */
static weft_speeds estimate_speeds(int multiprocessor_count, int float64_penalty) {
    return (weft_speeds){.launch = 4e3,
                         .round_trip = 12e3,
                         .compiling = 100e6,
                         .work_rate = 150.0 * multiprocessor_count,
                         .cell_rate = 0.4,
                         .float64_penalty = float64_penalty / 2.0 + 1,
                         .memory_rate = 8.0 * multiprocessor_count,
                         .transfer_rate = 8};
}

static weft_status describe(weft_cuda *cuda, CUdevice handle, weft_error *error) {
    static const CUdevice_attribute asked[] = {
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
        CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT,
        CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO};
    const char *doing = "describe the card";
    int answers[WEFT_COUNT_OF(asked)] = {0};
    char name[96] = {0};
    for (size_t i = 0; i < WEFT_COUNT_OF(asked); i++)
        WEFT_TRY(weft_cuda_check(weft_cu.DeviceGetAttribute(&answers[i], asked[i], handle), doing, error));
    WEFT_TRY(weft_cuda_check(weft_cu.DeviceGetName(name, sizeof name - 1, handle), doing, error));
    WEFT_TRY(weft_cuda_check(weft_cu.DeviceTotalMem(&cuda->memory_bytes, handle), doing, error));
    (void)snprintf(cuda->device->description, sizeof cuda->device->description,
                   "%s, compute capability %d.%d, %d multiprocessors, %zu MiB, CUDA %d.%d", name, answers[0],
                   answers[1], answers[2], cuda->memory_bytes >> 20, weft_cu.version / 1000,
                   weft_cu.version % 1000 / 10);
    cuda->device->has_watchdog = answers[3];
    cuda->device->speeds = estimate_speeds(answers[2], answers[4]);
    return weft_choose_ptx_target(10 * answers[0] + answers[1], weft_cu.version, (uint32_t)answers[2],
                                  &cuda->target, error);
}

static weft_status create_resources(weft_cuda *cuda, weft_error *error) {
    weft_cuda_staging *staging = &cuda->staging;
    WEFT_TRY(
        weft_cuda_check(weft_cu.StreamCreate(&cuda->stream, CU_STREAM_NON_BLOCKING), "make a stream", error));
    CUevent *events[] = {&staging->is_free[0], &staging->is_free[1], &cuda->is_idle};
    for (size_t i = 0; i < WEFT_COUNT_OF(events); i++)
        WEFT_TRY(
            weft_cuda_check(weft_cu.EventCreate(events[i], CU_EVENT_DISABLE_TIMING | CU_EVENT_BLOCKING_SYNC),
                            "make an event", error));
    return weft_cuda_check(
        weft_cu.MemHostAlloc((void **)&staging->memory, (size_t)2 * WEFT_CUDA_HALF_BYTES, 0), "pin memory",
        error);
}

/* Undoes a partial set-up. Errors are ignored, since the failure that led here is the one to report. */
static void destroy_resources(weft_cuda *cuda) {
    if (cuda->staging.memory)
        (void)weft_cu.MemFreeHost(cuda->staging.memory);
    CUevent events[] = {cuda->staging.is_free[0], cuda->staging.is_free[1], cuda->is_idle};
    for (size_t i = 0; i < WEFT_COUNT_OF(events); i++)
        if (events[i])
            (void)weft_cu.EventDestroy(events[i]);
    if (cuda->stream)
        (void)weft_cu.StreamDestroy(cuda->stream);
}

static weft_status start(weft_cuda *cuda, weft_error *error) {
    CUdevice handle = 0;
    WEFT_TRY(weft_cuda_check(weft_cu.DeviceGet(&handle, (int)cuda->device->index), "find the card", error));
    WEFT_TRY(describe(cuda, handle, error));
    WEFT_TRY(
        weft_cuda_check(weft_cu.DevicePrimaryCtxRetain(&cuda->context, handle), "make a context", error));
    weft_status status = weft_cuda_enter(cuda, error);
    if (status == WEFT_OK) {
        status = create_resources(cuda, error);
        if (status != WEFT_OK)
            destroy_resources(cuda);
        status = weft_cuda_leave(cuda, status, error);
    }
    if (status != WEFT_OK)
        (void)weft_cu.DevicePrimaryCtxRelease(handle);
    return status;
}

weft_status weft_cuda_open(weft_device *device, const weft_host *host, weft_error *error) {
    weft_cuda *cuda = weft_allocate(sizeof *cuda);
    if (!cuda)
        return weft_fail_memory(error);
    *cuda = (weft_cuda){
        .device = device, .lock = PTHREAD_MUTEX_INITIALIZER, .spares_lock = PTHREAD_MUTEX_INITIALIZER};
    cuda->queue = weft_cuda_create_queue();
    weft_status status = cuda->queue ? start(cuda, error) : weft_fail_memory(error);
    if (status != WEFT_OK) {
        weft_free(cuda->queue);
        weft_free(cuda);
        return status;
    }
    cuda->host_thread_count = host->thread_count;
    cuda->target.has_tiles = !(host->disabled & WEFT_WITHOUT_TILES);
    cuda->target.has_watchdog = device->has_watchdog;
    cuda->opened_before = atomic_load(&last_opened);
    atomic_store(&last_opened, cuda);
    if (!cuda->opened_before)
        (void)pthread_atfork(NULL, NULL, lose_devices);
    device->state = cuda;
    device->has_fma = true;
    device->trip_limit = WEFT_GPU_TRIP_LIMIT;
    device->fuses = !(host->disabled & WEFT_WITHOUT_FUSION);
    return WEFT_OK;
}
