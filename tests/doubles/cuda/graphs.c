/* CUDA graphs in the double of the driver. A node's parameters are copied when they are set, and only edges
 * order the nodes. */
#include <stdlib.h>
#include <string.h>

#include "driver.h"

struct CUgraphNode_st {
    launch kernel;
    size_t depth; /* the length of the longest path that leads to it */
};

struct CUgraph_st {
    object base;
    CUgraphNode *nodes;
    size_t node_count;
};

struct CUgraphExec_st {
    object base;
    CUgraph graph;
    struct CUgraphNode_st *nodes;
    size_t node_count;
};

static size_t index_of(CUgraph graph, CUgraphNode node) {
    size_t index = 0;
    while (index < graph->node_count && graph->nodes[index] != node)
        index++;
    return index;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
    ENTER(GraphCreate, CONTEXT);
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE, "cuGraphCreate takes no flags");
    *graph = create_object(GRAPH, sizeof **graph);
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
    ENTER_TO_FREE(GraphDestroy, CONTEXT);
    REQUIRE_USABLE(graph, GRAPH);
    for (size_t i = 0; i < graph->node_count; i++)
        free(graph->nodes[i]);
    free(graph->nodes);
    destroy_object(graph);
    return status;
}

CUresult cuGraphAddKernelNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *before, size_t count,
                                 const CUDA_KERNEL_NODE_PARAMS *given) {
    ENTER(GraphAddKernelNode, CONTEXT);
    REQUIRE_USABLE(graph, GRAPH);
    struct CUgraphNode_st added = {0};
    for (size_t i = 0; i < count; i++) {
        REQUIRE(index_of(graph, before[i]) < graph->node_count, CUDA_ERROR_INVALID_VALUE,
                "a dependency is not in the graph");
        for (size_t j = 0; j < i; j++)
            REQUIRE(before[j] != before[i], CUDA_ERROR_INVALID_VALUE, "a dependency is given twice");
        if (added.depth <= before[i]->depth)
            added.depth = before[i]->depth + 1;
    }
    CUresult described = describe_launch(given, &added.kernel);
    if (described == CUDA_SUCCESS)
        *node = APPEND(graph->nodes, graph->node_count) =
            memcpy(allocate(sizeof added), &added, sizeof added);
    return described;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
    ENTER(GraphInstantiateWithFlags, CONTEXT);
    REQUIRE_USABLE(graph, GRAPH);
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE, "unknown flags for a graph");
    CUgraphExec made = *executable = create_object(EXECUTABLE_GRAPH, sizeof *made);
    made->graph = graph;
    for (size_t i = 0; i < graph->node_count; i++)
        APPEND(made->nodes, made->node_count) = *graph->nodes[i];
    return CUDA_SUCCESS;
}

CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec executable, CUgraphNode node,
                                           const CUDA_KERNEL_NODE_PARAMS *given) {
    ENTER(GraphExecKernelNodeSetParams, CONTEXT);
    REQUIRE_USABLE(executable, EXECUTABLE_GRAPH);
    REQUIRE_USABLE(executable->graph, GRAPH);
    size_t index = index_of(executable->graph, node);
    REQUIRE(index < executable->node_count, CUDA_ERROR_INVALID_VALUE, "the node is not in the graph");
    return describe_launch(given, &executable->nodes[index].kernel);
}

/* Nodes of one depth go in reverse, so that a missing edge shows. */
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    ENTER(GraphLaunch, CONTEXT);
    REQUIRE_USABLE(executable, EXECUTABLE_GRAPH);
    REQUIRE_USABLE(stream, STREAM);
    for (size_t depth = 0; depth < executable->node_count; depth++) {
        for (size_t i = executable->node_count; i-- > 0;) {
            if (executable->nodes[i].depth != depth)
                continue;
            REQUIRE_USABLE(executable->nodes[i].kernel.function, MODULE);
            queue_launch(stream, &executable->nodes[i].kernel);
        }
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    ENTER_TO_FREE(GraphExecDestroy, CONTEXT);
    REQUIRE_USABLE(executable, EXECUTABLE_GRAPH);
    free(executable->nodes);
    destroy_object(executable);
    return status;
}
