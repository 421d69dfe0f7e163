/* A cache of CUDA graphs, keyed by sequences of launches. A graph is built when a sequence comes a second
 * time, since building it costs more than launching the sequence once. After that, only the launches whose
 * arguments differ are updated. */
#include "backend/cuda/replay.h"

#include <string.h>

#include "base/memory.h"

typedef struct weft_cuda_replay {
    weft_cuda_sequence sequence; /* the launches, with the arguments that the graph last had */
    CUgraph graph;               /* NULL until the sequence comes a second time */
    CUgraphExec executable;
    CUgraphNode nodes[];
} replay;

/* The driver defers freeing a running graph until it ends. Errors are ignored, since nothing could be done
 * about them. */
static void destroy(replay *r) {
    if (r && r->executable)
        (void)weft_cu.GraphExecDestroy(r->executable);
    if (r && r->graph)
        (void)weft_cu.GraphDestroy(r->graph);
    weft_free(r);
}

static replay *remember(const weft_cuda_sequence *seen) {
    size_t call_bytes = seen->call_count * sizeof(weft_cuda_call);
    size_t argument_bytes = seen->argument_count * sizeof(weft_scalar);
    replay *r =
        weft_allocate(sizeof *r + seen->call_count * sizeof(CUgraphNode) + call_bytes + argument_bytes);
    if (!r)
        return NULL;
    r->sequence = *seen;
    r->sequence.calls = memcpy((void *)(r->nodes + seen->call_count), seen->calls, call_bytes);
    r->sequence.arguments = memcpy(r->sequence.calls + seen->call_count, seen->arguments, argument_bytes);
    return r;
}

static bool has_same_calls(const weft_cuda_sequence *a, const weft_cuda_sequence *b) {
    return a->ordinal == b->ordinal && a->call_count == b->call_count &&
           memcmp(a->calls, b->calls, a->call_count * sizeof *a->calls) == 0;
}

static replay *unlink_at(replay **replays, size_t at) {
    replay *taken = replays[at];
    memmove((void *)(replays + at), (void *)(replays + at + 1),
            (WEFT_CUDA_MAX_REPLAYS - 1 - at) * sizeof(replay *));
    replays[WEFT_CUDA_MAX_REPLAYS - 1] = NULL;
    return taken;
}

static void put_first(replay **replays, replay *r) {
    destroy(replays[WEFT_CUDA_MAX_REPLAYS - 1]);
    memmove((void *)(replays + 1), (void *)replays, (WEFT_CUDA_MAX_REPLAYS - 1) * sizeof(replay *));
    replays[0] = r;
}

static bool build(replay *r, const weft_cuda_sequence *now) {
    void *pointers[WEFT_PTX_MAX_SLOTS];
    memcpy(r->sequence.arguments, now->arguments, now->argument_count * sizeof(weft_scalar));
    if (weft_cu.GraphCreate(&r->graph, 0) != CUDA_SUCCESS)
        return false;
    for (uint32_t i = 0; i < now->call_count; i++) {
        CUDA_KERNEL_NODE_PARAMS call = weft_cuda_node_params(&now->calls[i], now->arguments, pointers);
        if (weft_cu.GraphAddKernelNode(&r->nodes[i], r->graph, i ? &r->nodes[i - 1] : NULL, i > 0, &call) !=
            CUDA_SUCCESS)
            return false;
    }
    return weft_cu.GraphInstantiateWithFlags(&r->executable, r->graph, 0) == CUDA_SUCCESS;
}

static bool update(replay *r, const weft_cuda_sequence *now) {
    void *pointers[WEFT_PTX_MAX_SLOTS];
    for (uint32_t i = 0; i < now->call_count; i++) {
        uint32_t first = now->calls[i].first_argument;
        size_t bytes = now->calls[i].argument_count * sizeof(weft_scalar);
        /* The arguments are compared as bytes, which is how the GPU gets them.
         * NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c) */
        if (memcmp(r->sequence.arguments + first, now->arguments + first, bytes) == 0)
            continue;
        memcpy(r->sequence.arguments + first, now->arguments + first, bytes);
        CUDA_KERNEL_NODE_PARAMS call = weft_cuda_node_params(&now->calls[i], now->arguments, pointers);
        if (weft_cu.GraphExecKernelNodeSetParams(r->executable, r->nodes[i], &call) != CUDA_SUCCESS)
            return false;
    }
    return true;
}

/* If a graph cannot be built, the caller launches the calls one by one, which also reports any lasting
 * fault. */
weft_status weft_cuda_try_replay(weft_cuda *cuda, const weft_cuda_sequence *sequence, bool *has_launched,
                                 weft_error *error) {
    replay **replays = cuda->replays;
    size_t at = 0;
    while (at < WEFT_CUDA_MAX_REPLAYS && replays[at] && !has_same_calls(&replays[at]->sequence, sequence))
        at++;
    bool is_known = at < WEFT_CUDA_MAX_REPLAYS && replays[at];
    replay *r = is_known ? unlink_at(replays, at) : remember(sequence);
    if (is_known && !(r->graph ? update : build)(r, sequence)) {
        destroy(r);
        return WEFT_OK;
    }
    if (r)
        put_first(replays, r);
    *has_launched = is_known;
    return is_known ? weft_cuda_require(cuda, weft_cu.GraphLaunch(r->executable, cuda->stream),
                                        "launch a plan", error)
                    : WEFT_OK;
}

static bool calls(const replay *r, CUfunction function) {
    for (uint32_t i = 0; i < r->sequence.call_count; i++)
        if (r->sequence.calls[i].function == function)
            return true;
    return false;
}

void weft_cuda_drop_replays(weft_cuda *cuda, CUfunction function) {
    replay **replays = cuda->replays;
    for (size_t at = WEFT_CUDA_MAX_REPLAYS; at-- > 0;)
        if (replays[at] && (!function || calls(replays[at], function)))
            destroy(unlink_at(replays, at));
}
