/* Fails each call of HIP in turn, under a driver with the feature `self-check`. The CUDA call that it
 * breaks must work when it is made again, the results must be right, and no object of HIP's may be left.
 * It needs two GPUs, and prints the functions that it has failed.
 *
 *   failing_hip             every job
 *   failing_hip start N     cuInit alone, failing its Nth call */
#include "expect.h"
#include <dlfcn.h>
#include <poll.h>

enum { HIP_OUT_OF_MEMORY = 2, HIP_UNKNOWN = 999, WORDS = 1024, BYTES = 4 * WORDS };

static void (*plan_failure)(const char *function, size_t calls_to_spare, int status);
static const char *(*failed_function)(void);
static int64_t (*successes)(const char *function);

static const char *job_name;
static int has_retried;
static CUcontext context;
static CUstream stream, other;
static CUdeviceptr device;
static uint32_t *pinned, pageable[WORDS];

#define TRY(call)                                                                                        \
    do {                                                                                                 \
        CUresult got_ = (call);                                                                          \
        if (got_ && failed_function() && !has_retried++) got_ = (call);                                  \
        if (got_) FAIL("%s: %s gave %d after %s failed", job_name, #call, got_, failed_function() ?: "nothing"); \
    } while (0)

static void expect_words(const uint32_t *words, size_t count, uint32_t value) {
    for (size_t i = 0; i < count; i++)
        if (words[i] != value) FAIL("%s: word %zu is %u, not %u, after %s failed", job_name, i, words[i], value, failed_function());
}

static void expect_on_device(CUdeviceptr address, size_t count, uint32_t value) {
    memset(pageable, 0, BYTES);
    TRY(cuMemcpyDtoH(pageable, address, 4 * count));
    expect_words(pageable, count, value);
}

static void count_call(void *calls) { ++*(atomic_int *)calls; }

static CUdeviceptr allocate(void) {
    CUdeviceptr d;
    TRY(cuMemAlloc(&d, BYTES));
    return d;
}

static void linear_memory(void) {
    static uint32_t own[WORDS] __attribute__((aligned(4096)));
    CUdeviceptr managed, spare = allocate();
    size_t available;
    TRY(cuMemAllocManaged(&managed, BYTES, CU_MEM_ATTACH_GLOBAL));
    TRY(cuMemHostRegister(own, BYTES, 0));
    TRY(cuMemAdvise(managed, BYTES, CU_MEM_ADVISE_SET_READ_MOSTLY, (CUmemLocation){CU_MEM_LOCATION_TYPE_HOST}));
    TRY(cuMemPrefetchAsync(managed, BYTES, (CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE}, 0, stream));
    TRY(cuMemsetD16Async(managed, 0x101, 2 * WORDS, stream));
    TRY(cuMemcpyAsync(spare, managed, BYTES, stream));
    memset(own, 0, BYTES);
    TRY(cuMemcpyDtoH(own, spare, BYTES));
    expect_words(own, WORDS, 0x1010101);
    TRY(cuMemHostUnregister(own));
    TRY(cuMemFree(managed));
    TRY(cuMemFreeAsync(spare, stream));
    TRY(cuMemGetInfo(&available, NULL));
    TRY(cuMemFreeHost(pinned));
}

static void fills_and_arrays(void) {
    CUarray array;
    CUmipmappedArray mipmap;
    CUtexObject texture;
    TRY(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){32, 32, CU_AD_FORMAT_UNSIGNED_INT8, 4}));
    TRY(cuMipmappedArrayCreate(&mipmap, &(CUDA_ARRAY3D_DESCRIPTOR){4, 4, 0, FORMAT_80, 4}, 2));
    TRY(cuTexObjectCreate(&texture, &(CUDA_RESOURCE_DESC){CU_RESOURCE_TYPE_ARRAY, {{array}}}, &(CUDA_TEXTURE_DESC){0}, NULL));
    TRY(cuMemsetD8Async(device, 7, BYTES, stream));
    TRY(cuMemsetD2D32Async(device, 256, 0x7070707, 32, 4, stream));
    TRY(cuMemsetD2D8Async(DPTR(pinned), 128, 7, 128, 32, stream));
    CUDA_MEMCPY2D in = {.srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcDevice = device, .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                        .dstArray = array, .WidthInBytes = 128, .Height = 32};
    TRY(cuMemcpy2DAsync(&in, stream));
    /* A part of each row's first texel. */
    in.srcMemoryType = CU_MEMORYTYPE_HOST, in.srcHost = pinned, in.dstXInBytes = 1, in.WidthInBytes = 2;
    TRY(cuMemcpy2DAsync(&in, stream));
    CUDA_MEMCPY2D out = {.srcMemoryType = CU_MEMORYTYPE_ARRAY, .srcArray = array, .dstMemoryType = CU_MEMORYTYPE_HOST,
                         .dstHost = memset(pageable, 0, BYTES), .WidthInBytes = 128, .Height = 32};
    TRY(cuMemcpy2D(&out));
    expect_words(pageable, WORDS, 0x7070707);
    expect_words(pinned, WORDS, 0x7070707);
    TRY(cuTexObjectDestroy(texture));
    TRY(cuArrayDestroy(array));
}

/* Each launch adds one, so a call that fails and still launches shows. */
static void kernels(void) {
    CUmodule module;
    CUfunction add;
    CUdeviceptr total;
    int number;
    /* HIP hears only of a stack that is larger than any before. */
    static size_t stack_bytes = 1024;
    stack_bytes += 16;
    TRY(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, stack_bytes));
    TRY(cuModuleLoadData(&module, PTX(".global .u32 total = 40;\n.visible .entry add() { red.global.add.u32 [total], 1; ret; }\n")));
    TRY(cuModuleGetFunction(&add, module, "add"));
    TRY(cuFuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_NUM_REGS, add));
    TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor(&number, add, 32, 0));
    TRY(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    TRY(cuLaunchCooperativeKernel(add, 1, 1, 1, 1, 1, 1, 0, stream, NULL));
    TRY(cuModuleGetGlobal(&total, NULL, module, "total"));
    expect_on_device(total, 1, 42);
    TRY(cuModuleUnload(module));
}

static void events_and_words(void) {
    atomic_int calls = 0;
    CUevent first, second;
    float milliseconds;
    TRY(cuEventCreate(&first, 0));
    TRY(cuEventCreate(&second, 0));
    TRY(cuStreamWriteValue32(stream, device, 5, 0));
    TRY(cuEventRecord(first, stream));
    TRY(cuStreamWaitEvent(other, first, 0));
    TRY(cuStreamWaitValue32(other, device, 5, CU_STREAM_WAIT_VALUE_EQ));
    TRY(cuStreamWriteValue64(other, device, 0x600000006, 0));
    TRY(cuStreamWaitValue64(other, device, 6, CU_STREAM_WAIT_VALUE_AND));
    TRY(cuLaunchHostFunc(other, count_call, &calls));
    TRY(cuCtxRecordEvent(context, second));
    TRY(cuCtxWaitEvent(context, second));
    TRY(cuEventSynchronize(second));
    ASSERT(calls == 1);
    TRY(cuEventElapsedTime(&milliseconds, first, second));
    expect_on_device(device, 2, 6);
}

static void pools(void) {
    CUmemoryPool pool, own;
    CUdeviceptr d, host;
    cuuint64_t used;
    TRY(cuMemPoolCreate(&own, &(CUmemPoolProps){CU_MEM_ALLOCATION_TYPE_PINNED, 0, {CU_MEM_LOCATION_TYPE_HOST_NUMA, 0}}));
    TRY(cuMemAllocFromPoolAsync(&host, BYTES, own, other));
    TRY(cuMemAllocAsync(&d, BYTES, stream));
    TRY(cuMemsetD32Async(d, 1, WORDS, stream));
    TRY(cuMemFreeAsync(d, stream));
    TRY(cuMemAllocAsync(&d, BYTES, other));
    TRY(cuMemsetD32Async(d, 2, WORDS, other));
    TRY(cuMemcpyDtoHAsync(HPTR(host), d, BYTES, other));
    TRY(cuMemFreeAsync(d, other));
    TRY(cuStreamSynchronize(other));
    expect_words(HPTR(host), WORDS, 2);
    TRY(cuMemFree(host));
    TRY(cuMemPoolDestroy(own));
    OK(cuDeviceGetDefaultMemPool(&pool, 0) ?: cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used));
    ASSERT(used == 0);
}

static void virtual_memory(void) {
    CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr d;
    TRY(cuDeviceGetAttribute(&(int){0}, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0));
    TRY(cuMemAddressReserve(&d, 4 * MIB, 0, 0, 0));
    for (int half = 0; half < 2; half++) {
        TRY(cuMemCreate(&handle, 2 * MIB, &(CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = access.location}, 0));
        TRY(cuMemMap(d + half * 2 * MIB, 2 * MIB, 0, handle, 0));
        TRY(cuMemRelease(handle));
    }
    TRY(cuMemSetAccess(d, 4 * MIB, &access, 1));
    TRY(cuMemsetD32(d + 2 * MIB - 8, 3, 4));
    expect_on_device(d + 2 * MIB - 8, 4, 3);
    TRY(cuMemUnmap(d, 4 * MIB));
    TRY(cuMemAddressFree(d, 4 * MIB));
}

static void shareable_handles(void) {
    const CUmemAllocationHandleType type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    CUmemGenericAllocationHandle handle, imported;
    int descriptor;
    TRY(cuMemCreate(&handle, 2 * MIB, &(CUmemAllocationProp){CU_MEM_ALLOCATION_TYPE_PINNED, type, {CU_MEM_LOCATION_TYPE_DEVICE}}, 0));
    TRY(cuMemExportToShareableHandle(&descriptor, handle, type, 0));
    TRY(cuMemRelease(handle));
    TRY(cuMemImportFromShareableHandle(&imported, (void *)(intptr_t)descriptor, type));
    TRY(cuMemRelease(imported));
    close(descriptor);
}

static void green_contexts(void) {
    CUdevResource all, part;
    CUdevResourceDesc description;
    CUgreenCtx green;
    CUstream within;
    OK(cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM) ?: cuDevSmResourceSplitByCount(&part, &(unsigned){1}, &all, NULL, 0, 8));
    OK(cuDevResourceGenerateDesc(&description, &part, 1));
    TRY(cuGreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
    TRY(cuGreenCtxStreamCreate(&within, green, CU_STREAM_NON_BLOCKING, 0));
    TRY(cuMemsetD32Async(device, 3, WORDS, within));
    TRY(cuStreamSynchronize(within));
    TRY(cuStreamDestroy(within));
    TRY(cuGreenCtxDestroy(green));
    expect_on_device(device, WORDS, 3);
}

static void graphs(void) {
    CUevent fork, join;
    CUgraph graph;
    CUgraphExec exec;
    CUdeviceptr left;
    TRY(cuEventCreate(&fork, 0));
    TRY(cuEventCreate(&join, 0));
    TRY(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    TRY(cuMemAllocAsync(&left, BYTES, stream));
    OK(cuEventRecord(fork, stream) ?: cuStreamWaitEvent(other, fork, 0));
    TRY(cuMemsetD32Async(DPTR(pinned), 8, WORDS, other));
    TRY(cuMemsetD32Async(device, 9, WORDS, stream));
    OK(cuEventRecord(join, other) ?: cuStreamWaitEvent(stream, join, 0));
    TRY(cuMemcpyDtoDAsync(left, device, BYTES, stream));
    TRY(cuMemcpyDtoHAsync(pageable, left, 4, stream));
    TRY(cuStreamEndCapture(stream, &graph));
    TRY(cuGraphInstantiate(&exec, graph, 0));
    for (int round = 0; round < 2; round++) {
        memset(pinned, 0, BYTES), pageable[0] = 0;
        TRY(cuGraphLaunch(exec, round ? other : stream));
        TRY(cuStreamSynchronize(round ? other : stream));
        expect_words(pinned, WORDS, 8);
        expect_words(pageable, 1, 9);
        TRY(cuMemFree(left));
    }
    TRY(cuGraphExecDestroy(exec));
    TRY(cuGraphDestroy(graph));
}

/* The second launch makes one of HIP's graphs, and the third updates it. */
static void runs_of_kernels(void) {
    enum { KERNELS = 8 };
    CUmodule module;
    CUfunction store;
    CUgraph graph;
    CUgraphExec exec;
    CUgraphNode nodes[KERNELS];
    CUdeviceptr address;
    uint32_t value = 1;
    TRY(cuModuleLoadData(&module, STORE_PTX));
    TRY(cuModuleGetFunction(&store, module, "store"));
    CUDA_KERNEL_NODE_PARAMS kernel = {store, 1, 1, 1, 1, 1, 1, 0, (void *[]){&address, &value}};
    TRY(cuGraphCreate(&graph, 0));
    for (int i = 0; i < KERNELS; i++) {
        address = device + 4 * i;
        TRY(cuGraphAddKernelNode(&nodes[i], graph, nodes + i - (i > 0), i > 0, &kernel));
    }
    TRY(cuGraphInstantiate(&exec, graph, 0));
    for (; value < 4; value++) {
        for (int i = 0; i < KERNELS; i++) {
            address = device + 4 * i;
            TRY(cuGraphExecKernelNodeSetParams(exec, nodes[i], &kernel));
        }
        TRY(cuGraphLaunch(exec, stream));
        expect_on_device(device, KERNELS, value);
    }
    TRY(cuGraphExecDestroy(exec));
    TRY(cuGraphDestroy(graph));
}

static void peers(void) {
    CUcontext peer;
    TRY(cuCtxCreate_v2(&peer, 0, 1));
    CUdeviceptr there = allocate();
    TRY(cuCtxEnablePeerAccess(context, 0));
    TRY(cuMemsetD32(there, 4, WORDS));
    TRY(cuMemcpyPeer(device, context, there, peer, BYTES));
    TRY(cuCtxDestroy(peer));
    expect_on_device(device, WORDS, 4);
}

/* The offering process ends when this one closes the pipe. */
static int offer_memory(void) {
    CUipcMemHandle handle;
    start();
    OK(cuMemsetD32(device = allocate(), 9, WORDS) ?: cuCtxSynchronize() ?: cuIpcGetMemHandle(&handle, device));
    ASSERT(write(1, &handle, sizeof handle) == sizeof handle);
    return poll(&(struct pollfd){1}, 1, -1) != 1;
}

static void other_processes(void) {
    static CUipcMemHandle theirs, ours;
    static FILE *other_process;
    CUdeviceptr opened;
    if (!other_process) {
        other_process = popen("exec /proc/$PPID/exe offer", "r");
        ASSERT(fread(&theirs, sizeof theirs, 1, other_process) == 1);
    }
    TRY(cuIpcGetMemHandle(&ours, device));
    TRY(cuIpcOpenMemHandle(&opened, theirs, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    expect_on_device(opened, WORDS, 9);
    TRY(cuIpcCloseMemHandle(opened));
}

static void run(void (*job)(void)) {
    has_retried = 0;
    TRY(cuCtxCreate_v2(&context, 0, 0));
    TRY(cuStreamCreate(&stream, 0));
    TRY(cuStreamCreate(&other, CU_STREAM_NON_BLOCKING));
    TRY(cuMemAllocHost((void **)&pinned, BYTES));
    memset(pinned, 0, BYTES);
    device = allocate();
    job();
    TRY(cuCtxDestroy(context));
}

/* HIP's objects, by what makes and what ends them. Streams are never ended, but used again. */
static const char *const objects[][3] = {
    {"hipMalloc", "hipMallocManaged", "hipFree"}, {"hipHostMalloc", "", "hipHostFree"},
    {"hipHostRegister", "", "hipHostUnregister"}, {"hipArray3DCreate", "", "hipArrayDestroy"},
    {"hipModuleLoadData", "", "hipModuleUnload"}, {"hipMemAddressReserve", "", "hipMemAddressFree"},
    {"hipMemCreate", "hipMemImportFromShareableHandle", "hipMemRelease"}, {"hipMemMap", "", "hipMemUnmap"},
    {"hipTexObjectCreate", "", "hipTexObjectDestroy"}, {"hipIpcOpenMemHandle", "", "hipIpcCloseMemHandle"},
    {"hipGraphCreate", "", "hipGraphDestroy"}, {"hipGraphInstantiateWithFlags", "", "hipGraphExecDestroy"}};

static int64_t alive(const char *const kind[3]) { return successes(kind[0]) + successes(kind[1]) - successes(kind[2]); }

static void check_nothing_is_left(const char *failed) {
    /* A release that HIP has refused is tried again when the next context ends. */
    OK(cuCtxCreate_v2(&context, 0, 0) ?: cuCtxDestroy(context));
    for (size_t i = 0; i < COUNT(objects); i++)
        if (alive(objects[i])) FAIL("%s: %ld from %s are left after %s failed", job_name, (long)alive(objects[i]), objects[i][0], failed);
    /* The most that any job has at once, on both GPUs together. Each stream keeps one event. */
    int64_t streams = successes("hipStreamCreateWithPriority") + successes("hipExtStreamCreateWithCUMask");
    ASSERT(streams <= 14 && successes("hipEventCreateWithFlags") - successes("hipEventDestroy") <= streams);
}

/* Gives whether the job had that call. */
static int run_failing(void (*job)(void), const char *function, size_t spared, int status) {
    char failed[99];
    plan_failure(function, spared, status);
    run(job);
    snprintf(failed, sizeof failed, "%s", failed_function() ?: "");
    plan_failure(NULL, 0, 0);
    check_nothing_is_left(failed);
    return *failed && puts(failed);
}

static void fail_each_call(const char *name, void (*job)(void)) {
    job_name = name;
    /* Only a job's first run makes streams. */
    run_failing(job, job == green_contexts ? "hipExtStreamCreateWithCUMask" : "hipStreamCreateWithPriority", 0, HIP_UNKNOWN);
    for (size_t spared = 0; run_failing(job, NULL, spared, HIP_OUT_OF_MEMORY);) spared++;
    for (size_t spared = 0; run_failing(job, NULL, spared, HIP_UNKNOWN);) spared++;
}

int main(int argc, char **argv) {
    plan_failure = dlsym(RTLD_DEFAULT, "redshim_fail_hip");
    failed_function = dlsym(RTLD_DEFAULT, "redshim_failed_hip");
    successes = dlsym(RTLD_DEFAULT, "redshim_hip_successes");
    ASSERT(plan_failure && failed_function && successes);
    alarm(600);
    if (argc == 2) return offer_memory();
    if (argc == 3) {
        plan_failure(NULL, atoi(argv[2]), HIP_UNKNOWN);
        CUresult result = cuInit(0);
        ASSERT(!result == !failed_function() && cuInit(0) == result);
        if (result) puts(failed_function());
        return 0;
    }
    OK(cuInit(0));
#define JOB(job) fail_each_call(#job, job)
    JOB(linear_memory), JOB(fills_and_arrays), JOB(kernels), JOB(events_and_words);
    JOB(pools), JOB(virtual_memory), JOB(graphs), JOB(peers), JOB(other_processes);
    JOB(shareable_handles), JOB(green_contexts), JOB(runs_of_kernels);
    return 0;
}
