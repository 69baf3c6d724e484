/* Peer access, and work that crosses between two devices. */
#include "expect.h"

enum { BYTES = 4096 };
static CUcontext contexts[2];
static CUdeviceptr memory[2];
static CUfunction store[2];
static CUstream streams[2];

static void use(int device) { OK(cuCtxSetCurrent(contexts[device])); }

static int ordinal_of(CUdeviceptr address) {
    int ordinal;
    OK(cuPointerGetAttribute(&ordinal, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address));
    return ordinal;
}

static void copies(void) {
    static uint8_t sent[BYTES], got[BYTES];
    uint64_t seed = 2;
    atomic_int released = 0;
    CUevent copied;
    fill_randomly(sent, BYTES, &seed);
    use(0);
    OK(cuMemcpyHtoD(memory[0], sent, BYTES) ?: cuMemcpyPeer(memory[1], contexts[1], memory[0], contexts[0], BYTES));
    OK(cuMemcpyDtoH(got, memory[1], BYTES));
    ASSERT(!memcmp(sent, got, BYTES));

    CUDA_MEMCPY3D_PEER rows = {.srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcDevice = memory[1], .srcContext = contexts[1], .srcPitch = 64,
                               .dstMemoryType = CU_MEMORYTYPE_DEVICE, .dstDevice = memory[0], .dstContext = contexts[0], .dstPitch = 10,
                               .WidthInBytes = 10, .Height = 8, .Depth = 1};
    OK(cuEventCreate(&copied, 0) ?: cuLaunchHostFunc(streams[0], hold, &released));
    OK(cuMemcpy3DPeerAsync(&rows, streams[0]) ?: cuEventRecord(copied, streams[0]));
    use(1);
    OK(cuStreamWaitEvent(streams[1], copied, 0) ?: cuMemcpyPeerAsync(memory[1], contexts[1], memory[0], contexts[0], 80, streams[1]));
    EXPECT(CUDA_ERROR_NOT_READY, cuStreamQuery(streams[1]));
    released = 1;
    OK(cuStreamSynchronize(streams[1]) ?: cuMemcpyDtoH(got, memory[1], 80));
    for (int row = 0; row < 8; row++) ASSERT(!memcmp(got + 10 * row, sent + 64 * row, 10));
}

static void access_from_kernels(void) {
    int answer;
    OK(cuDeviceCanAccessPeer(&answer, 0, 1));
    ASSERT(answer);
    OK(cuDeviceGetP2PAttribute(&answer, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, 1, 0));
    ASSERT(answer);
    use(0);
    EXPECT(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, cuCtxDisablePeerAccess(contexts[1]));
    OK(cuCtxEnablePeerAccess(contexts[1], 0));
    EXPECT(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, cuCtxEnablePeerAccess(contexts[1], 0));
    OK(launch_store(store[0], memory[1], 11, NULL));
    ASSERT(device_word(memory[1]) == 11);
    OK(cuCtxDisablePeerAccess(contexts[1]));
    EXPECT(CUDA_ERROR_INVALID_HANDLE, launch_store(store[1], memory[1], 0, NULL));
}

static void pools_and_mappings(void) {
    CUmemAllocationProp on_first = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemAccessDesc second = {{CU_MEM_LOCATION_TYPE_DEVICE, 1}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle handle;
    CUmemAccess_flags flags;
    CUmemoryPool pool;
    CUdeviceptr d;
    use(1);
    OK(cuMemAllocAsync(&d, 4, streams[1]));
    ASSERT(ordinal_of(d) == 1);
    OK(cuDeviceGetDefaultMemPool(&pool, 0) ?: cuMemPoolGetAccess(&flags, pool, &second.location));
    ASSERT(flags == CU_MEM_ACCESS_FLAGS_PROT_NONE);
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuDeviceSetMemPool(1, pool));
    OK(cuMemPoolSetAccess(pool, &second, 1) ?: cuMemAllocFromPoolAsync(&d, 4, pool, streams[1]) ?: launch_store(store[1], d, 12, streams[1]));
    ASSERT(ordinal_of(d) == 0 && device_word(d) == 12);

    OK(cuMemPoolCreate(&pool, &(CUmemPoolProps){CU_MEM_ALLOCATION_TYPE_PINNED, 0, {CU_MEM_LOCATION_TYPE_HOST_NUMA, 0}}));
    OK(cuMemPoolSetAccess(pool, &second, 1));
    use(0);
    OK(cuMemAllocFromPoolAsync(&d, 4, pool, NULL) ?: cuCtxSynchronize());
    use(1);
    OK(launch_store(store[1], d, 13, NULL) ?: cuCtxSynchronize());
    ASSERT(*(uint32_t *)HPTR(d) == 13);

    OK(cuMemAddressReserve(&d, 2 * MIB, 0, 0, 0) ?: cuMemCreate(&handle, 2 * MIB, &on_first, 0) ?: cuMemMap(d, 2 * MIB, 0, handle, 0));
    OK(cuMemSetAccess(d, 2 * MIB, &second, 1) ?: launch_store(store[1], d, 14, NULL));
    ASSERT(ordinal_of(d) == 0 && device_word(d) == 14);

    /* Whichever one device has access, either's stream can copy. */
    for (int round = 0; round < 4; round++) {
        int allowed = round / 2, copier = round % 2;
        CUmemAccessDesc access[] = {{{CU_MEM_LOCATION_TYPE_DEVICE, allowed}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE},
                                    {{CU_MEM_LOCATION_TYPE_DEVICE, !allowed}, CU_MEM_ACCESS_FLAGS_PROT_NONE}};
        use(copier);
        OK(cuMemSetAccess(d, 2 * MIB, access, 2) ?: cuMemsetD32(memory[copier], 20 + round, 1));
        OK(cuMemcpyDtoDAsync(d, memory[copier], 4, streams[copier]) ?: cuCtxSynchronize());
        ASSERT(device_word(d) == 20 + round);
    }
}

static void one_graph_on_both(void) {
    CUevent there, back;
    CUgraph graph;
    CUgraphExec exec;
    use(1);
    OK(cuEventCreate(&back, 0));
    use(0);
    OK(cuEventCreate(&there, 0) ?: cuStreamBeginCapture(streams[0], CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(launch_store(store[0], memory[0], 15, streams[0]) ?: cuEventRecord(there, streams[0]) ?: cuStreamWaitEvent(streams[1], there, 0));
    OK(cuMemcpyDtoDAsync(memory[1], memory[0], 4, streams[1]) ?: launch_store(store[1], memory[1] + 4, 16, streams[1]));
    OK(cuEventRecord(back, streams[1]) ?: cuStreamWaitEvent(streams[0], back, 0) ?: cuMemcpyDtoDAsync(memory[0] + 8, memory[1], 8, streams[0]));
    OK(cuStreamEndCapture(streams[0], &graph) ?: cuGraphInstantiate(&exec, graph, 0));
    for (int device = 0; device < 2; device++) {
        OK(cuMemsetD8(memory[0], 0, 16) ?: cuMemsetD8(memory[1], 0, 16) ?: cuCtxSynchronize());
        OK(cuGraphLaunch(exec, streams[device]) ?: cuStreamSynchronize(streams[device]));
        ASSERT(device_word(memory[0] + 8) == 15 && device_word(memory[0] + 12) == 16);
    }
}

int main(void) {
    int count;
    OK(cuInit(0) ?: cuDeviceGetCount(&count));
    ASSERT(count >= 2);
    for (int device = 0; device < 2; device++) {
        OK(cuDevicePrimaryCtxRetain(&contexts[device], device));
        use(device);
        OK(cuMemAlloc(&memory[device], BYTES) ?: cuStreamCreate(&streams[device], 0));
        ASSERT(ordinal_of(memory[device]) == device);
        store[device] = load_kernel(STORE_PTX, "store");
    }
    copies();
    access_from_kernels();
    pools_and_mappings();
    one_graph_on_both();
    return 0;
}
