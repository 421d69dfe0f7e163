/* The common path of every call into the test double of the CUDA driver: its lock, call counts, injected
 * failures and handle checks. Also implements the calls on devices and contexts. */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver.h"

double_settings pretended = {.driver_version = 13000, .card_count = 1, .most_block_threads = 1024};
double_counts counted;
int live_objects[OBJECT_KIND_COUNT];
object *newest_object;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t initialised_process; /* the child of a fork has no CUDA */
static struct CUctx_st contexts[MOST_CARDS];
static _Thread_local CUcontext pushed[8];
static _Thread_local size_t pushed_count;

__attribute__((constructor)) static void set_up_cards(void) {
    const char *capability = getenv("CUDA_DOUBLE_CAPABILITY");
    for (int i = 0; i < MOST_CARDS; i++) {
        contexts[i].card = i;
        pretended.cards[i] =
            (card_settings){.capability = capability ? (int)strtol(capability, NULL, 10) : 75,
                            .multiprocessors = 1,
                            .memory_bytes = (size_t)4 << 30};
    }
}

CUresult misuse(CUresult status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(counted.misuse, sizeof counted.misuse, format, arguments);
    va_end(arguments);
    if (pretended.survives_misuse)
        return status;
    fprintf(stderr, "The test double of the CUDA driver was misused: %s\n", counted.misuse);
    abort();
}

void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory)
        abort();
    return memory;
}

void *grow(void *items, size_t count, size_t item_bytes) {
    bool is_full = (count & (count - 1)) == 0;
    void *grown = is_full ? realloc(items, (count ? 2 * count : 1) * item_bytes) : items;
    if (!grown)
        abort();
    return grown;
}

CUcontext current_context(void) {
    return pushed_count ? pushed[pushed_count - 1] : NULL;
}

static bool is_due_to_fail(driver_call call) {
    bool matches =
        pretended.failure.of == ANY_CALL ? call != CALL_GetErrorString : pretended.failure.of == call;
    if (!matches || pretended.failure.countdown == 0)
        return false;
    return --pretended.failure.countdown == 0;
}

CUresult begin_call(driver_call call, call_needs needs) {
#define AS_NAME(name, suffix, parameters) "cu" #name,
    static const char *const names[] = {WEFT_CUDA_FUNCTIONS(AS_NAME)};
    pthread_mutex_lock(&lock);
    counted.calls[call]++;
    CUcontext context = current_context();
    if (needs != NOTHING) {
        REQUIRE(initialised_process, CUDA_ERROR_NOT_INITIALIZED, "%s before cuInit", names[call]);
        if (initialised_process != getpid())
            return CUDA_ERROR_NOT_INITIALIZED;
    }
    REQUIRE(needs != CONTEXT || (context && context->references), CUDA_ERROR_INVALID_CONTEXT,
            "%s with no current context", names[call]);
    if (!is_due_to_fail(call))
        return needs == CONTEXT ? context->loss : CUDA_SUCCESS;
    counted.failed_call = names[call];
    if (context && pretended.failure.status == CUDA_ERROR_LAUNCH_FAILED)
        context->loss = CUDA_ERROR_LAUNCH_FAILED;
    return pretended.failure.status;
}

void end_call(const CUresult *status) {
    (void)status;
    pthread_mutex_unlock(&lock);
}

void revive_contexts(void) {
    for (int i = 0; i < MOST_CARDS; i++) {
        drain_context(&contexts[i]);
        contexts[i].loss = CUDA_SUCCESS;
    }
}

/* ---- Handles ---- */

void *create_object(object_kind kind, size_t bytes) {
    object *created = allocate(bytes);
    *created = (object){kind, current_context(), newest_object};
    live_objects[kind]++;
    return newest_object = created;
}

static object **link_to(const void *handle) {
    object **link = &newest_object;
    while (*link && *link != handle)
        link = &(*link)->next;
    return link;
}

void destroy_object(void *handle) {
    object *destroyed = handle;
    *link_to(handle) = destroyed->next;
    live_objects[destroyed->kind]--;
    free(destroyed);
}

bool is_usable(const void *handle, object_kind kind) {
    const object *found = *link_to(handle);
    return found && found->kind == kind && found->context == current_context();
}

/* ---- Cards and contexts ---- */

#define REQUIRE_CARD(card) \
    REQUIRE((card) >= 0 && (card) < pretended.card_count, CUDA_ERROR_INVALID_DEVICE, "no card %d", card)

CUresult cuInit(unsigned flags) {
    ENTER(Init, NOTHING);
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE, "cuInit takes no flags");
    if (pretended.card_count == 0)
        return CUDA_ERROR_NO_DEVICE;
    if (!initialised_process)
        initialised_process = getpid();
    return initialised_process == getpid() ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

CUresult cuDriverGetVersion(int *version) {
    ENTER(DriverGetVersion, NOTHING);
    *version = pretended.driver_version;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
    *text = NULL;
    ENTER(GetErrorString, NOTHING);
#define AS_CASE(name, value) \
    case name: *text = #name; break;
    switch (error) {
        DOUBLE_CONSTANTS(AS_CASE)
        AS_CASE(CUDA_ERROR_OUT_OF_MEMORY, 2)
    }
    return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetCount(int *count) {
    ENTER(DeviceGetCount, INITIALISATION);
    *count = pretended.card_count;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *card, int ordinal) {
    ENTER(DeviceGet, INITIALISATION);
    REQUIRE_CARD(ordinal);
    *card = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int capacity, CUdevice card) {
    ENTER(DeviceGetName, INITIALISATION);
    REQUIRE_CARD(card);
    snprintf(name, (size_t)capacity, "Test double %d (not a GPU)", card);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice card) {
    ENTER(DeviceGetAttribute, INITIALISATION);
    REQUIRE_CARD(card);
    const card_settings *settings = &pretended.cards[card];
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = settings->multiprocessors; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = settings->capability / 10; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = settings->capability % 10; break;
    case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT: *value = settings->timeout > 0; break;
    case CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO: *value = 32; break;
    default: return misuse(CUDA_ERROR_INVALID_VALUE, "unknown attribute %u", attribute);
    }
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice card) {
    ENTER(DeviceTotalMem, INITIALISATION);
    REQUIRE_CARD(card);
    *bytes = pretended.cards[card].memory_bytes;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice card) {
    ENTER(DevicePrimaryCtxRetain, INITIALISATION);
    REQUIRE_CARD(card);
    *context = &contexts[card];
    contexts[card].references++;
    live_objects[RETAINED_CONTEXT]++;
    return CUDA_SUCCESS;
}

/* The context's objects stay counted as live, since another user of the card would keep them alive. */
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice card) {
    ENTER_TO_FREE(DevicePrimaryCtxRelease, INITIALISATION);
    REQUIRE_CARD(card);
    REQUIRE(contexts[card].references, CUDA_ERROR_INVALID_CONTEXT, "the context was not retained");
    contexts[card].references--;
    live_objects[RETAINED_CONTEXT]--;
    return status;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    ENTER(CtxPushCurrent, INITIALISATION);
    REQUIRE(context && context->references, CUDA_ERROR_INVALID_CONTEXT, "the context was not retained");
    REQUIRE(pushed_count < COUNT_OF(pushed), CUDA_ERROR_INVALID_VALUE, "contexts are pushed and not popped");
    pushed[pushed_count++] = context;
    live_objects[PUSHED_CONTEXT]++;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
    ENTER_TO_FREE(CtxPopCurrent, INITIALISATION);
    REQUIRE(pushed_count, CUDA_ERROR_INVALID_CONTEXT, "there is no context to pop");
    if (context)
        *context = current_context();
    pushed_count--;
    live_objects[PUSHED_CONTEXT]--;
    return status;
}
