/* Creates and destroys one of everything, over and over. After a warm-up, neither the heap, the
 * address space, the open files nor the device's memory may grow.
 *
 *   no_growth [ROUNDS] */
#include "expect.h"
#include <dirent.h>
#include <malloc.h>

static CUcontext primary;
static CUfunction store;

static void nothing(void *unused) {}

static void memory(CUstream s) {
    static char page[4096] __attribute__((aligned(4096)));
    CUmemAllocationProp on_device = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr d;
    CUarray array;
    void *host;
    OK(cuMemAlloc(&d, 4096) ?: cuMemcpyHtoDAsync(d, page, 64, s) ?: cuMemFree(d));
    OK(cuMemAllocManaged(&d, 4096, CU_MEM_ATTACH_GLOBAL) ?: cuMemFree(d));
    OK(cuMemAllocHost(&host, 4096) ?: cuMemFreeHost(host));
    OK(cuMemHostRegister(page, sizeof page, 0) ?: cuMemHostUnregister(page));
    OK(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){8, 8, FORMAT_80, 4}) ?: cuArrayDestroy(array));
    OK(cuMemAddressReserve(&d, 2 * MIB, 0, 0, 0) ?: cuMemCreate(&handle, 2 * MIB, &on_device, 0) ?: cuMemMap(d, 2 * MIB, 0, handle, 0));
    OK(cuMemRelease(handle) ?: cuMemUnmap(d, 2 * MIB) ?: cuMemAddressFree(d, 2 * MIB));
    for (int location = CU_MEM_LOCATION_TYPE_DEVICE; location <= CU_MEM_LOCATION_TYPE_HOST_NUMA; location++) {
        CUmemoryPool pool;
        OK(cuMemPoolCreate(&pool, &(CUmemPoolProps){CU_MEM_ALLOCATION_TYPE_PINNED, 0, {location, 0}}));
        OK(cuMemAllocFromPoolAsync(&d, 100, pool, s) ?: cuMemPoolDestroy(pool) ?: cuMemFreeAsync(d, s));
    }
}

static void graph(CUstream s, CUevent e) {
    CUgraph captured, outer;
    CUgraphNode node;
    CUgraphExec exec;
    CUuserObject object;
    CUdeviceptr d;
    OK(cuStreamBeginCapture(s, CU_STREAM_CAPTURE_MODE_GLOBAL) ?: cuMemAllocAsync(&d, 4, s) ?: launch_store(store, d, 1, s));
    OK(cuEventRecord(e, s) ?: cuMemFreeAsync(d, s) ?: cuStreamEndCapture(s, &captured));
    OK(cuUserObjectCreate(&object, NULL, nothing, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    OK(cuGraphRetainUserObject(captured, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    OK(cuGraphInstantiate(&exec, captured, 0) ?: cuGraphDestroy(captured) ?: cuGraphLaunch(exec, s) ?: cuGraphExecDestroy(exec));
    OK(cuGraphCreate(&captured, 0) ?: cuGraphCreate(&outer, 0) ?: cuGraphAddEmptyNode(&node, captured, NULL, 0));
    OK(cuGraphAddChildGraphNode(&node, outer, NULL, 0, captured) ?: cuGraphDestroy(captured) ?: cuGraphDestroy(outer));
}

static void old_callback(CUstream s, CUresult status, void *unused) {}

/* Nothing else is ever put on this stream. */
static void host_functions(void) {
    static CUstream own;
    if (!own) OK(cuStreamCreate(&own, CU_STREAM_NON_BLOCKING));
    OK(cuLaunchHostFunc(own, nothing, NULL) ?: cuStreamSynchronize(own) ?: cuStreamAddCallback(own, old_callback, NULL, 0));
}

static void round_of_everything(void) {
    CUcontext context;
    CUmodule module;
    CUfunction function;
    CUstream s;
    CUevent e;
    CUdeviceptr d;
    OK(cuStreamCreate(&s, 0) ?: cuEventCreate(&e, 0));
    memory(s);
    graph(s, e);
    host_functions();
    OK(cuEventRecord(e, s) ?: cuEventDestroy(e) ?: cuStreamDestroy(s) ?: cuCtxSynchronize());
    /* What a context still owns goes with it. */
    OK(cuCtxCreate_v2(&context, 0, 0) ?: cuStreamCreate(&s, 0) ?: cuEventCreate(&e, 0) ?: cuEventRecord(e, s) ?: cuMemAlloc(&d, 64));
    OK(cuModuleLoadData(&module, STORE_PTX ".global .u32 variable = 1;\n") ?: cuModuleGetFunction(&function, module, "store"));
    OK(cuCtxDestroy(context));
}

typedef struct { long heap, pages, files, device; } Usage;

static Usage usage(void) {
    struct mallinfo2 heap = mallinfo2();
    Usage now = {heap.uordblks + heap.hblkhd};
    size_t available, total;
    FILE *sizes = fopen("/proc/self/statm", "r");
    DIR *files = opendir("/proc/self/fd");
    ASSERT(sizes && files && fscanf(sizes, "%*d %ld", &now.pages) == 1);
    while (readdir(files)) now.files++;
    fclose(sizes), closedir(files);
    OK(cuMemGetInfo(&available, &total));
    now.device = total - available;
    return now;
}

int main(int argc, char **argv) {
    long rounds = argc > 1 ? atol(argv[1]) : 10000;
    primary = start();
    store = load_kernel(STORE_PTX, "store");
    for (int i = 0; i < 1000; i++) round_of_everything();
    Usage before = usage();
    for (long i = 0; i < rounds; i++) round_of_everything();
    Usage after = usage();
    printf("%ld rounds: heap %+ld bytes, resident %+ld pages, files %+ld, device %+ld bytes\n", rounds, after.heap - before.heap,
           after.pages - before.pages, after.files - before.files, after.device - before.device);
    /* The smallest leak, one block of malloc's in each round, would be 32 bytes a round. */
    ASSERT(after.heap - before.heap < 16 * rounds && after.pages - before.pages < rounds / 8);
    ASSERT(after.files == before.files && after.device <= before.device);
    return 0;
}
