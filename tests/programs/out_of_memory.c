/* With the device full, every call that needs its memory says so and leaves nothing behind. Once
 * there is room, the same call works. Run it on a small device. */
#include "expect.h"

static const CUmemAllocationProp on_device = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
static CUdeviceptr ballast[256], kept;
static size_t ballast_count;
static CUstream stream;

static size_t free_bytes(void) {
    size_t available, total;
    OK(cuCtxSynchronize() ?: cuMemGetInfo(&available, &total));
    return available;
}

static void fill_device(void) {
    for (size_t bytes = 1024 * MIB; bytes >= 256; bytes /= 2)
        while (cuMemAlloc(&ballast[ballast_count], bytes) == CUDA_SUCCESS) ASSERT(++ballast_count < COUNT(ballast));
}

static void empty_device(void) {
    while (ballast_count) OK(cuMemFree(ballast[--ballast_count]));
}

static CUresult linear(void) { CUdeviceptr d; return cuMemAlloc(&d, MIB) ?: cuMemFree(d); }
static CUresult pitched(void) { CUdeviceptr d; size_t pitch; return cuMemAllocPitch(&d, &pitch, 1000, 1000, 4) ?: cuMemFree(d); }
static CUresult pooled(void) { CUdeviceptr d; return cuMemAllocAsync(&d, MIB, stream) ?: cuMemFreeAsync(d, stream); }
static CUresult physical(void) { CUmemGenericAllocationHandle h; return cuMemCreate(&h, 2 * MIB, &on_device, 0) ?: cuMemRelease(h); }

static CUresult variables(void) {
    CUmodule module;
    return cuModuleLoadData(&module, PTX(".global .b8 large[1000000];\n")) ?: cuModuleUnload(module);
}

static CUresult graph_node(void) {
    CUDA_MEM_ALLOC_NODE_PARAMS wanted = {.poolProps = {CU_MEM_ALLOCATION_TYPE_PINNED, 0, on_device.location}, .bytesize = MIB};
    CUgraph graph;
    CUgraphNode node;
    size_t nodes;
    OK(cuGraphCreate(&graph, 0));
    CUresult result = cuGraphAddMemAllocNode(&node, graph, NULL, 0, &wanted);
    OK(cuGraphGetNodes(graph, NULL, &nodes) ?: cuGraphDestroy(graph));
    ASSERT(nodes == (result == CUDA_SUCCESS));
    return result;
}

static void exhaust(const char *name, CUresult (*call)(void)) {
    size_t before = free_bytes();
    fill_device();
    size_t full = free_bytes();
    for (int i = 0; i < 3; i++)
        if (call() != CUDA_ERROR_OUT_OF_MEMORY) FAIL("%s does not run out of memory", name);
    OK(cuMemsetD32(kept, ballast_count, 1));
    ASSERT(device_word(kept) == ballast_count && free_bytes() == full);
    empty_device();
    OK(call());
    if (free_bytes() != before) FAIL("%s leaves %zu bytes", name, before - free_bytes());
}

int main(void) {
    CUmemoryPool pool;
    CUdeviceptr d;
    start();
    OK(cuStreamCreate(&stream, 0) ?: cuMemAlloc(&kept, 4) ?: cuMemsetD32Async(kept, 0, 1, stream));
    OK(variables());
    device_word(kept);
#define EXHAUST(call) exhaust(#call, call)
    EXHAUST(linear), EXHAUST(pitched), EXHAUST(pooled), EXHAUST(physical);
    EXHAUST(variables), EXHAUST(graph_node);

    /* What a pool only keeps is there for any other call. */
    size_t most = free_bytes() / (32 * MIB) * 32 * MIB;
    OK(cuDeviceGetDefaultMemPool(&pool, 0) ?: cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){UINT64_MAX}));
    OK(cuMemAllocAsync(&d, most, stream) ?: cuMemFreeAsync(d, stream));
    ASSERT(free_bytes() < most);
    OK(cuMemAlloc(&d, most) ?: cuMemFree(d));

    /* Host memory, to which HIP also moves arrays, cannot be used up safely. These ask for more than there is. */
    const CUDA_ARRAY3D_DESCRIPTOR volume = {8192, 8192, 8192, CU_AD_FORMAT_FLOAT, 4};
    EXPECT(CUDA_ERROR_OUT_OF_MEMORY, cuArray3DCreate(&(CUarray){0}, &volume));
    EXPECT(CUDA_ERROR_OUT_OF_MEMORY, cuMipmappedArrayCreate(&(CUmipmappedArray){0}, &volume, 2));
    const size_t vast = (size_t)1 << 46;
    OK(cuMemPoolCreate(&pool, &(CUmemPoolProps){CU_MEM_ALLOCATION_TYPE_PINNED, 0, {CU_MEM_LOCATION_TYPE_HOST_NUMA, 0}}));
    EXPECT(CUDA_ERROR_OUT_OF_MEMORY, cuMemAllocHost(&(void *){0}, vast));
    EXPECT(CUDA_ERROR_OUT_OF_MEMORY, cuMemAllocFromPoolAsync(&d, vast, pool, stream));
    EXPECT(CUDA_ERROR_OUT_OF_MEMORY, cuMemAllocFromPoolAsync(&d, SIZE_MAX, pool, stream));
    OK(cuMemAllocFromPoolAsync(&d, 4, pool, stream) ?: cuMemsetD32Async(d, 7, 1, stream));
    ASSERT(device_word(d) == 7);
    return 0;
}
