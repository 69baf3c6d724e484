/* Graphs that are long, wide or deep, and graphs that outlive what they refer to. */
#include "expect.h"

enum { NODES = 100000, DEEPEST = 128 };
static CUcontext context;

static CUresult run(CUgraph graph) {
    CUgraphExec exec;
    OK(cuGraphInstantiate(&exec, graph, 0));
    CUresult result = cuGraphLaunch(exec, NULL);
    OK(cuGraphExecDestroy(exec) ?: cuCtxSynchronize());
    return result;
}

static CUgraphNode add_fill(CUgraph graph, const CUgraphNode *after, size_t count, CUdeviceptr address, unsigned value) {
    CUgraphNode node;
    OK(cuGraphAddMemsetNode(&node, graph, after, count, &(CUDA_MEMSET_NODE_PARAMS){address, 0, value, 4, 1, 1}, context));
    return node;
}

static void long_and_wide(CUdeviceptr d) {
    static CUgraphNode nodes[NODES];
    CUgraph graph, clone;
    size_t edges;
    OK(cuGraphCreate(&graph, 0));
    nodes[0] = add_fill(graph, NULL, 0, d, 1);
    for (int i = 1; i < NODES; i++) OK(cuGraphAddEmptyNode(&nodes[i], graph, &nodes[i - 1], 1));
    add_fill(graph, nodes, NODES, d, 2);
    OK(cuGraphClone(&clone, graph) ?: cuGraphDestroy(graph) ?: cuGraphGetEdges(clone, NULL, NULL, NULL, &edges) ?: run(clone));
    ASSERT(edges == 2 * NODES - 1 && device_word(d) == 2);
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuGraphDestroyNode(nodes[7]));
}

static void deep(CUdeviceptr d) {
    CUgraph graph, outer;
    CUgraphNode node;
    OK(cuGraphCreate(&graph, 0));
    add_fill(graph, NULL, 0, d, 3);
    for (int i = 0; i < DEEPEST; i++, graph = outer)
        OK(cuGraphCreate(&outer, 0) ?: cuGraphAddChildGraphNode(&node, outer, NULL, 0, graph) ?: cuGraphDestroy(graph));
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuGraphAddChildGraphNode(&node, graph, NULL, 0, graph));
    OK(run(graph));
    ASSERT(device_word(d) == 3);
}

static void stale(CUdeviceptr d) {
    CUgraph graph;
    CUgraphNode first;
    CUdeviceptr gone;
    CUmodule module;
    CUfunction store = load_kernel(STORE_PTX, "store");
    OK(cuGraphCreate(&graph, 0) ?: cuMemAlloc(&gone, 4));
    first = add_fill(graph, NULL, 0, d, 4);
    CUgraphNode second = add_fill(graph, &first, 1, gone, 4);
    OK(cuMemFree(gone));
    EXPECT(CUDA_ERROR_INVALID_VALUE, run(graph));
    CUDA_KERNEL_NODE_PARAMS launch = {store, 1, 1, 1, 1, 1, 1, 0, (void *[]){&d, &(int){5}}};
    OK(cuGraphDestroyNode(second) ?: cuGraphAddKernelNode(&second, graph, &first, 1, &launch));
    OK(cuFuncGetModule(&module, store) ?: cuModuleUnload(module));
    EXPECT(CUDA_ERROR_INVALID_HANDLE, run(graph));
    ASSERT(device_word(d) == 3);
}

/* A loop of temporaries needs the memory of one round, not of all. */
static void temporaries(CUdeviceptr d) {
    CUstream s;
    CUgraph graph;
    CUdeviceptr temporary;
    cuuint64_t reserved;
    OK(cuStreamCreate(&s, 0) ?: cuStreamBeginCapture(s, CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (int i = 1; i <= 50; i++)
        OK(cuMemAllocAsync(&temporary, MIB, s) ?: cuMemsetD32Async(temporary, i, 1, s) ?: cuMemcpyDtoDAsync(d, temporary, 4, s) ?: cuMemFreeAsync(temporary, s));
    OK(cuStreamEndCapture(s, &graph) ?: run(graph) ?: cuDeviceGetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH, &reserved));
    ASSERT(device_word(d) == 50 && reserved == MIB);
}

int main(void) {
    CUdeviceptr d;
    context = start();
    OK(cuMemAlloc(&d, 4));
    long_and_wide(d);
    deep(d);
    stale(d);
    temporaries(d);
    return 0;
}
