/* Streams and events in the double of the CUDA driver. Work runs as late as it may, which is when something
 * waits for it. */
#include <stdlib.h>
#include <string.h>

#include "../clock.h"
#include "driver.h"

typedef enum work_kind { UPLOAD, DOWNLOAD, LAUNCH } work_kind;

typedef struct work {
    work_kind kind;
    void *host;
    CUdeviceptr address;
    size_t bytes;
    launch *kernel;
    struct work *next;
} work;

struct CUstream_st {
    object base;
    work *first, *last;
    uint64_t queued_count, done_count;
};

struct CUevent_st {
    object base;
    CUstream stream;
    uint64_t queued_count;
    bool blocks;
};

static CUresult check_copy(CUcontext context, const work *copy, unsigned char **data) {
    size_t offset;
    const allocation *found = find_allocation(context, copy->address, copy->bytes, &offset);
    REQUIRE(found, CUDA_ERROR_INVALID_VALUE, "%zu bytes at %#llx are not in an allocation of this context",
            copy->bytes, copy->address);
    REQUIRE(is_pinned(copy->host, copy->bytes), CUDA_ERROR_INVALID_VALUE,
            "an asynchronous copy of %zu bytes uses pageable memory", copy->bytes);
    *data = found->data + offset;
    return CUDA_SUCCESS;
}

static CUresult perform(CUcontext context, const work *item) {
    if (item->kind == LAUNCH)
        return run_launch(item->kernel);
    unsigned char *data = NULL;
    CUresult status = check_copy(context, item, &data);
    if (!data)
        return status;
    const card_settings *card = &pretended.cards[context->card];
    if (card->instruction_rate > 0)
        advance_clock((double)item->bytes / card->transfer_rate);
    if (item->kind == UPLOAD) {
        memcpy(data, item->host, item->bytes);
        counted.bytes_uploaded += item->bytes;
    } else {
        memcpy(item->host, data, item->bytes);
        counted.bytes_downloaded += item->bytes;
    }
    return CUDA_SUCCESS;
}

/* A lost context drops its work. */
static CUresult run_until(CUstream stream, uint64_t count) {
    CUcontext context = stream->base.context;
    for (; stream->first && stream->done_count < count; stream->done_count++) {
        work *item = stream->first;
        stream->first = item->next;
        if (context->loss == CUDA_SUCCESS)
            context->loss = perform(context, item);
        free(item->kernel);
        free(item);
    }
    return context->loss;
}

void drain_context(CUcontext context) {
    for (object *item = newest_object; item; item = item->next)
        if (item->kind == STREAM && item->context == context)
            run_until((CUstream)item, UINT64_MAX);
}

bool is_queued(CUfunction function) {
    for (object *item = newest_object; item; item = item->next)
        for (work *next = item->kind == STREAM ? ((CUstream)item)->first : NULL; next; next = next->next)
            if (next->kernel && next->kernel->function == function)
                return true;
    return false;
}

static CUresult queue(CUstream stream, work item) {
    work *copy = memcpy(allocate(sizeof item), &item, sizeof item);
    *(stream->first ? &stream->last->next : &stream->first) = copy;
    stream->last = copy;
    stream->queued_count++;
    if (pretended.is_eager)
        run_until(stream, UINT64_MAX);
    return CUDA_SUCCESS;
}

CUresult queue_launch(CUstream stream, const launch *described) {
    REQUIRE_USABLE(stream, STREAM);
    launch *copy = memcpy(allocate(sizeof *copy), described, sizeof *copy);
    return queue(stream, (work){.kind = LAUNCH, .kernel = copy});
}

static CUresult queue_copy(CUstream stream, work copy) {
    REQUIRE_USABLE(stream, STREAM);
    unsigned char *data;
    CUresult status = check_copy(current_context(), &copy, &data);
    return status == CUDA_SUCCESS ? queue(stream, copy) : status;
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    ENTER(MemcpyHtoDAsync, CONTEXT);
    return queue_copy(stream, (work){.kind = UPLOAD, .host = (void *)from, .address = to, .bytes = bytes});
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    ENTER(MemcpyDtoHAsync, CONTEXT);
    return queue_copy(stream, (work){.kind = DOWNLOAD, .host = to, .address = from, .bytes = bytes});
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    ENTER(StreamCreate, CONTEXT);
    REQUIRE(flags <= CU_STREAM_NON_BLOCKING, CUDA_ERROR_INVALID_VALUE, "unknown flags for a stream");
    *stream = create_object(STREAM, sizeof **stream);
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy_v2(CUstream stream) {
    ENTER_TO_FREE(StreamDestroy, CONTEXT);
    REQUIRE_USABLE(stream, STREAM);
    run_until(stream, UINT64_MAX);
    destroy_object(stream);
    return status;
}

CUresult cuStreamQuery(CUstream stream) {
    ENTER(StreamQuery, CONTEXT);
    REQUIRE_USABLE(stream, STREAM);
    return pretended.is_slow ? CUDA_ERROR_NOT_READY : run_until(stream, UINT64_MAX);
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    ENTER(EventCreate, CONTEXT);
    REQUIRE(flags <= (CU_EVENT_DISABLE_TIMING | CU_EVENT_BLOCKING_SYNC), CUDA_ERROR_INVALID_VALUE,
            "unknown flags for an event");
    *event = create_object(EVENT, sizeof **event);
    (*event)->blocks = flags & CU_EVENT_BLOCKING_SYNC;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event) {
    ENTER_TO_FREE(EventDestroy, CONTEXT);
    REQUIRE_USABLE(event, EVENT);
    destroy_object(event);
    return status;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    ENTER(EventRecord, CONTEXT);
    REQUIRE_USABLE(event, EVENT);
    REQUIRE_USABLE(stream, STREAM);
    event->stream = stream;
    event->queued_count = stream->queued_count;
    return CUDA_SUCCESS;
}

static CUresult run_until_event(CUevent event) {
    return is_usable(event->stream, STREAM) ? run_until(event->stream, event->queued_count) : CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
    ENTER(EventQuery, CONTEXT);
    REQUIRE_USABLE(event, EVENT);
    return pretended.is_slow ? CUDA_ERROR_NOT_READY : run_until_event(event);
}

CUresult cuEventSynchronize(CUevent event) {
    ENTER(EventSynchronize, CONTEXT);
    REQUIRE_USABLE(event, EVENT);
    counted.spinning_waits += !event->blocks;
    return run_until_event(event);
}
