/* The calls that came after CUDA 13.0, by their manual. The tests' headers and stubs do not have them. */
#include "expect.h"

/* The form of CUDA 13.5, called with arguments of these types. */
#define NEW(name, ...) ((CUresult(*)(__VA_ARGS__))find(#name))

static void *find(const char *name) {
    void *function;
    OK(cuGetProcAddress(name, &function, 13050, 0, NULL));
    ASSERT(function);
    return function;
}

static void count_call(void *calls) { ++*(atomic_int *)calls; }

static void graphs(CUfunction store, CUdeviceptr device) {
    CUgraph graph, other, found;
    CUgraphExec exec;
    CUgraphNode nodes[2];
    CUgraphNodeParams given = {CU_GRAPH_NODE_TYPE_KERNEL}, read;
    unsigned ids[3], value = 5;
    uint64_t tools[2];
    given.kernel = (CUDA_KERNEL_NODE_PARAMS_v3){store, 2, 1, 1, 1, 1, 1, 0, (void *[]){&device, &value}};
    OK(cuGraphCreate(&graph, 0) ?: cuGraphCreate(&other, 0));
    for (int i = 0; i < 2; i++) {
        OK(NEW(cuGraphAddNode, CUgraphNode *, CUgraph, void *, void *, size_t, void *)(nodes + i, graph, nodes, NULL, i, &given));
        OK(NEW(cuGraphNodeGetLocalId, CUgraphNode, unsigned *)(nodes[i], ids + i));
        OK(NEW(cuGraphNodeGetToolsId, CUgraphNode, uint64_t *)(nodes[i], tools + i));
    }
    ASSERT(ids[0] != ids[1] && tools[0] != tools[1]);
    value = 6;
    OK(NEW(cuGraphNodeSetParams, CUgraphNode, void *)(nodes[1], &given));
    OK(NEW(cuGraphNodeGetParams, CUgraphNode, void *)(nodes[1], &read));
    ASSERT(read.type == given.type && read.kernel.func == store && read.kernel.gridDimX == 2 && *(unsigned *)read.kernel.kernelParams[1] == 6);
    OK(NEW(cuGraphNodeGetContainingGraph, CUgraphNode, CUgraph *)(nodes[0], &found));
    OK(cuGraphInstantiate(&exec, graph, 0) ?: cuGraphLaunch(exec, NULL));
    ASSERT(found == graph && device_word(device) == 6);
    OK(NEW(cuGraphGetId, CUgraph, unsigned *)(graph, ids) ?: NEW(cuGraphGetId, CUgraph, unsigned *)(other, ids + 1));
    OK(NEW(cuGraphExecGetId, CUgraphExec, unsigned *)(exec, ids + 2));
    ASSERT(ids[0] != ids[1] && ids[1] != ids[2] && ids[0] != ids[2]);
    EXPECT(CUDA_ERROR_INVALID_VALUE, NEW(cuGraphGetId, CUgraph, unsigned *)(graph, NULL));
}

static void streams(CUdeviceptr device) {
    CUstream stream;
    CUdevResource own, all;
    atomic_int calls = 0;
    uint32_t word = 7;
    OK(cuStreamCreate(&stream, 0));
    CUmemcpyAttributes attributes = {CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL};
    OK(NEW(cuMemcpyWithAttributesAsync, CUdeviceptr, void *, size_t, void *, CUstream)(device, &word, 4, &attributes, stream));
    word = 0;
    CUDA_MEMCPY3D_BATCH_OP box = {{CU_MEMCPY_OPERAND_TYPE_POINTER, {{device}}}, {CU_MEMCPY_OPERAND_TYPE_POINTER, {{device + 4}}}, {4, 1, 1},
                                  CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
    OK(NEW(cuMemcpy3DWithAttributesAsync, void *, uint64_t, CUstream)(&box, 0, stream));
    OK(NEW(cuLaunchHostFunc, CUstream, CUhostFn, void *, unsigned)(stream, count_call, &calls, 1));
    EXPECT(CUDA_ERROR_INVALID_VALUE, NEW(cuLaunchHostFunc, CUstream, CUhostFn, void *, unsigned)(stream, count_call, &calls, 9));
    OK(cuStreamSynchronize(stream));
    ASSERT(calls == 1 && device_word(device + 4) == 7);
    OK(NEW(cuStreamGetDevResource, CUstream, CUdevResource *, unsigned)(stream, &own, CU_DEV_RESOURCE_TYPE_SM));
    OK(cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
    ASSERT(own.sm.smCount == all.sm.smCount);
}

int main(void) {
    CUdeviceptr device;
    CUlibrary library;
    CUkernel kernel;
    size_t counts[2];
    start();
    CUfunction store = load_kernel(STORE_PTX, "store");
    OK(cuLibraryLoadData(&library, STORE_PTX, NULL, NULL, 0, NULL, NULL, 0) ?: cuLibraryGetKernel(&kernel, library, "store"));
    OK(NEW(cuFuncGetParamCount, CUfunction, size_t *)(store, counts) ?: NEW(cuKernelGetParamCount, CUkernel, size_t *)(kernel, counts + 1));
    ASSERT(counts[0] == 2 && counts[1] == 2);
    OK(cuMemAlloc(&device, 8));
    graphs(store, device), streams(device);
    return 0;
}
