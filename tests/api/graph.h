/* Shorthands for graphs. Graphs and executables that a case leaves go with the process. */
#ifndef GRAPH_H
#define GRAPH_H

#include "image.h"
#include "kernels.h"

static inline const char *capture_status(CUstream stream) {
    static const char *const names[] = {"none", "active", "invalidated"};
    CUstreamCaptureStatus status;
    CUresult result = cuStreamIsCapturing(stream, &status);
    return result ? result_name(result) : status < COUNT(names) ? names[status] : "unknown";
}

static inline const char *graph_shape(CUgraph graph) {
    size_t nodes, edges;
    MUST(cuGraphGetNodes(graph, NULL, &nodes));
    MUST(cuGraphGetEdges(graph, NULL, NULL, &edges));
    return fmt("%zu nodes, %zu edges", nodes, edges);
}

/* Makes `call` during a capture of `s`, then prints how the capture ends. */
#define DURING_CAPTURE(key, mode, call)                                                   \
    do {                                                                                  \
        CUgraph captured = NULL;                                                          \
        MUST(cuStreamBeginCapture(s, CU_STREAM_CAPTURE_MODE_##mode));                     \
        CHECK(key, call);                                                                 \
        if (CHECK(key ", then end", cuStreamEndCapture(s, &captured))) cuGraphDestroy(captured); \
    } while (0)

static inline void count_call(void *calls) { ++*(atomic_int *)calls; }

/* The place of each of `some` among the graph's nodes. */
static inline const char *positions(CUgraph graph, const CUgraphNode *some, size_t count) {
    CUgraphNode nodes[64];
    size_t total = COUNT(nodes);
    const char *text = "[";
    MUST(cuGraphGetNodes(graph, nodes, &total));
    for (size_t i = 0; i < count; i++) {
        size_t at = 0;
        while (at < total && nodes[at] != some[i]) at++;
        text = fmt("%s%s%s", text, i ? " " : "", !some[i] ? "null" : at < total ? num(at) : "foreign");
    }
    return fmt("%s]", text);
}

/* Each node's type, with the places of its dependencies. */
static inline const char *outline(CUgraph graph) {
    static char text[256];
    CUgraphNode nodes[16], before[16];
    size_t total = COUNT(nodes);
    MUST(cuGraphGetNodes(graph, nodes, &total));
    strcpy(text, total ? "" : "empty");
    for (size_t i = 0; i < total; i++) {
        CUgraphNodeType type;
        size_t count = COUNT(before);
        MUST(cuGraphNodeGetType(nodes[i], &type));
        MUST(cuGraphNodeGetDependencies(nodes[i], before, NULL, &count));
        strcat(text, fmt("%s%d%s", i ? ", " : "", type, positions(graph, before, count)));
    }
    return text;
}

static inline CUgraph new_graph(void) {
    CUgraph graph;
    MUST(cuGraphCreate(&graph, 0));
    return graph;
}

static inline CUgraphNode node_at(CUgraph graph, size_t index) {
    CUgraphNode nodes[16];
    size_t total = COUNT(nodes);
    MUST(cuGraphGetNodes(graph, nodes, &total));
    MUST(index < total ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND);
    return nodes[index];
}

static inline CUgraphNode add_empty(CUgraph graph, CUgraphNode after) {
    CUgraphNode node;
    MUST(cuGraphAddEmptyNode(&node, graph, &after, !!after));
    return node;
}

static inline CUDA_MEMSET_NODE_PARAMS word_fill(CUdeviceptr address, unsigned value) {
    return (CUDA_MEMSET_NODE_PARAMS){.dst = address, .value = value, .elementSize = 4, .width = 1, .height = 1};
}

static inline CUgraphNode add_fill(CUgraph graph, CUgraphNode after, CUdeviceptr address, unsigned value) {
    CUDA_MEMSET_NODE_PARAMS fill = word_fill(address, value);
    CUgraphNode node;
    MUST(cuGraphAddMemsetNode(&node, graph, &after, !!after, &fill, primary));
    return node;
}

/* scale_add on one word: *address = *address * 3 + k. Good until the next call. */
static inline CUDA_KERNEL_NODE_PARAMS word_kernel(CUfunction scale_add, CUdeviceptr address, unsigned k) {
    static CUdeviceptr data;
    static unsigned count = 1, addend;
    static void *arguments[] = {&data, &count, &addend};
    data = address, addend = k;
    return (CUDA_KERNEL_NODE_PARAMS){scale_add, 1, 1, 1, 32, 1, 1, 0, arguments};
}

static inline CUgraphNode add_kernel(CUgraph graph, CUgraphNode after, CUfunction scale_add, CUdeviceptr address, unsigned k) {
    CUDA_KERNEL_NODE_PARAMS kernel = word_kernel(scale_add, address, k);
    CUgraphNode node;
    MUST(cuGraphAddKernelNode(&node, graph, &after, !!after, &kernel));
    return node;
}

static inline CUDA_MEMCPY3D line_copy(CUdeviceptr dst, CUdeviceptr src, size_t bytes) {
    return (CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcDevice = src, .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                           .dstDevice = dst, .WidthInBytes = bytes, .Height = 1, .Depth = 1};
}

static inline CUgraphExec new_executable(CUgraph graph) {
    CUgraphExec exec;
    MUST(cuGraphInstantiate(&exec, graph, 0));
    return exec;
}

static inline CUresult run_executable(CUgraphExec exec) { return cuGraphLaunch(exec, NULL) ?: cuCtxSynchronize(); }

static inline CUresult run_graph(CUgraph graph) {
    CUgraphExec exec;
    return cuGraphInstantiate(&exec, graph, 0) ?: run_executable(exec) ?: cuGraphExecDestroy(exec);
}

static inline void begin_capture(CUstream stream) { MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL)); }

static inline CUgraph end_capture(CUstream stream) {
    CUgraph graph;
    MUST(cuStreamEndCapture(stream, &graph));
    return graph;
}

#endif
