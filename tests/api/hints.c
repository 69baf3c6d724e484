/* Which flags and hints each call takes, and the calls that answer for a feature that is not in use. */
#include "graph.h"
#include "pool.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/* Makes `call` for each `n` below `count`, and prints the results as runs of their numbers. */
#define EACH(key, count, call)                                                        \
    do {                                                                              \
        char runs[1024] = "";                                                         \
        for (int n = 0, last = -1; n < (count); n++) {                                \
            __attribute__((unused)) unsigned bit = 1u << n % 32;                      \
            int result = (call);                                                      \
            if (result != last) strcat(runs, fmt("%s%d=%d", n ? " " : "", n, result)); \
            last = result;                                                            \
        }                                                                             \
        show(key, runs);                                                              \
    } while (0)

enum { GRANULE = 2 << 20 };
static const CUmemLocation on_device = {CU_MEM_LOCATION_TYPE_DEVICE, 0};

static CUresult try_physical(CUmemAllocationProp properties) {
    CUmemGenericAllocationHandle handle;
    return cuMemCreate(&handle, GRANULE, &properties, 0) ?: cuMemRelease(handle);
}

static CUresult try_pool(CUmemPoolProps properties) {
    CUmemoryPool pool;
    return cuMemPoolCreate(&pool, &properties) ?: cuMemPoolDestroy(pool);
}

CASE(memory) {
    void *host, *pages = new_pageable(8192);
    CUdeviceptr address;
    CUgraphNode node;
    CUarray array;
    EACH("cuMemHostAlloc", 8, cuMemHostAlloc(&host, 64, bit) ?: cuMemFreeHost(host));
    EACH("cuMemHostRegister", 8, cuMemHostRegister(pages, 8192, bit) ?: cuMemHostUnregister(pages));
    EACH("cuMemAllocManaged", 8, cuMemAllocManaged(&address, 64, n) ?: cuMemFree(address));
    for (int location = 1; location < 4; location += 2) {
        EACH(fmt("cuMemCreate at %d, usage", location), 16, try_physical((CUmemAllocationProp){1, 0, {location}, .allocFlags.usage = bit}));
        EACH(fmt("cuMemCreate at %d, compression", location), 4, try_physical((CUmemAllocationProp){1, 0, {location}, .allocFlags.compressionType = n}));
        EACH(fmt("cuMemCreate at %d, RDMA", location), 3, try_physical((CUmemAllocationProp){1, 0, {location}, .allocFlags.gpuDirectRDMACapable = n}));
        EACH(fmt("cuMemPoolCreate at %d, usage", location), 16, try_pool((CUmemPoolProps){1, 0, {location}, .usage = bit}));
    }
    EACH("a graph's memory, location", 5, cuGraphAddMemAllocNode(&node, new_graph(), NULL, 0, &(CUDA_MEM_ALLOC_NODE_PARAMS){{1, 0, {n}}, .bytesize = 4}));
    CHECK("a graph's managed memory", cuGraphAddMemAllocNode(&node, new_graph(), NULL, 0, &(CUDA_MEM_ALLOC_NODE_PARAMS){{2, 0, on_device}, .bytesize = 4}));
    EACH("cuArray3DCreate", 12, cuArray3DCreate(&array, &(CUDA_ARRAY3D_DESCRIPTOR){64, 64, 0, CU_AD_FORMAT_FLOAT, 1, bit}) ?: cuArrayDestroy(array));
    address = DPTR(new_managed(4096));
    EACH("cuMemAdvise", 9, cuMemAdvise(address, 4096, n, on_device));
    EACH("cuMemPrefetchAsync", 4, cuMemPrefetchAsync(address, 4096, on_device, bit, NULL));
    EACH("cuPointerSetAttribute", 22, cuPointerSetAttribute(&(uint64_t){1}, n, address));
}

CASE(streams_and_contexts) {
    CUstream stream;
    CUevent event;
    CUcontext context;
    CUdeviceptr word = new_device(8);
    size_t value;
    EACH("cuStreamCreate", 8, cuStreamCreate(&stream, bit) ?: cuStreamDestroy(stream));
    EACH("cuEventCreate", 8, cuEventCreate(&event, bit | CU_EVENT_DISABLE_TIMING) ?: cuEventDestroy(event));
    EACH("cuCtxCreate", 10, cuCtxCreate_v2(&context, bit, 0) ?: cuCtxDestroy(context));
    EACH("cuStreamWriteValue32", 4, cuStreamWriteValue32(NULL, word, 0, bit));
    CHECK("a flushing wait", cuStreamWaitValue32(NULL, word, 0, CU_STREAM_WAIT_VALUE_FLUSH));
    MUST(cuCtxCreate_v2(&context, 0, 0));
    EACH("cuCtxGetLimit", 10, cuCtxGetLimit(&value, n));
    EACH("cuCtxSetLimit to 0", 10, cuCtxSetLimit(n, 0));
    EACH("cuCtxSetLimit to 16", 10, cuCtxSetLimit(n, 16));
    MUST(cuCtxDestroy(context));
}

static CUresult launch_with(CUfunction kernel, CUstream stream, CUlaunchAttribute attribute) {
    return cuLaunchKernelEx(&(CUlaunchConfig){1, 1, 1, 1, 1, 1, 0, stream, &attribute, 1}, kernel, NULL, NULL);
}

CASE(kernels) {
    CUfunction kernel = new_function(basic_ptx, "empty");
    CUstream s = new_stream(0);
    CUgraphNode node;
    CUmodule module;
    CUlibrary library;
    int value;
    for (value = 0; value < 2; value++) {
        EACH(fmt("cuFuncSetAttribute to %d", value), 16, cuFuncSetAttribute(new_function(basic_ptx, "empty"), n, value));
        EACH(fmt("launch attributes of %d", value), 17, n == 7 || n == 12 ? 0 : launch_with(kernel, s, (CUlaunchAttribute){n, .value.pad = {value}}));
        MUST(cuGraphAddKernelNode(&node, new_graph(), NULL, 0, &(CUDA_KERNEL_NODE_PARAMS){kernel, 1, 1, 1, 1, 1, 1}));
        EACH(fmt("a node's attributes of %d", value), 17, cuGraphKernelNodeSetAttribute(node, n, &(CUlaunchAttributeValue){.pad = {value}}));
    }
    QUERY("clusters of any size", cuFuncSetAttribute(kernel, 14, 1) ?: cuFuncGetAttribute(&value, 14, kernel), num(value));
    QUERY("their policy", cuFuncSetAttribute(kernel, 15, 2) ?: cuFuncGetAttribute(&value, 15, kernel), num(value));
    CHECK("an unknown policy", cuFuncSetAttribute(kernel, 15, 7));
    static const int tuning[] = {0, 7, 8, 10, 11, 12, 13, 14, 15, 16, 20, 21, 22, 23, 24, 29, 30, 33, 34};
    EACH("cuModuleLoadDataEx", (int)COUNT(tuning), cuModuleLoadDataEx(&module, basic_ptx, 1, &(CUjit_option){tuning[n]}, (void *[]){0}) ?: cuModuleUnload(module));
    EACH("cuLibraryLoadData", 3, n ? cuLibraryLoadData(&library, basic_ptx, NULL, NULL, 0, &(CUlibraryOption){n}, (void *[]){0}, 1) ?: cuLibraryUnload(library) : 0);
}

CASE(launch_events) {
    CUfunction kernel = new_function(basic_ptx, "empty");
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING), t = new_stream(CU_STREAM_NON_BLOCKING);
    for (int id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT; id <= CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT; id += 5) {
        CUevent event = new_event(CU_EVENT_DISABLE_TIMING);
#define WITH_EVENT(event, flags) launch_with(kernel, s, (CUlaunchAttribute){id, .value.launchCompletionEvent = {event, flags}})
        CHECK(fmt("%d, no event", id), WITH_EVENT(NULL, 0));
        CHECK(fmt("%d, a timed event", id), WITH_EVENT(new_event(0), 0));
        CHECK(fmt("%d, a shared event", id), WITH_EVENT(new_event(CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS), 0));
        CHECK(fmt("%d, an external record", id), WITH_EVENT(event, CU_EVENT_RECORD_EXTERNAL));
        gate_close(s);
        CHECK(fmt("%d, pending", id), WITH_EVENT(event, 0) ?: cuEventQuery(event));
        gate_open();
        CHECK(fmt("%d, complete", id), cuEventQuery(event));
        begin_capture(s);
        CHECK(fmt("%d, captured", id), WITH_EVENT(event, 0) ?: cuStreamWaitEvent(t, event, 0) ?: launch_with(kernel, t, (CUlaunchAttribute){0}));
        MUST(cuEventRecord(event, t) ?: cuStreamWaitEvent(s, event, 0));
        CHECK(fmt("%d, launched", id), run_graph(end_capture(s)));
    }
}

CASE(instantiation) {
    CUgraph graph = new_graph(), with_host = new_graph();
    CUdeviceptr word = new_device(4);
    CUgraphExec exec;
    CUgraphNode node;
    cuuint64_t flags;
    add_fill(graph, NULL, word, 5);
    MUST(cuGraphAddHostNode(&node, with_host, NULL, 0, &(CUDA_HOST_NODE_PARAMS){count_call, &flags}));
    EACH("flags", 6, cuGraphInstantiate(&exec, graph, bit) ?: cuGraphExecDestroy(exec));
    QUERY("for kernels to launch", cuGraphInstantiate(&exec, graph, 4) ?: run_executable(exec), num(device_word(word)));
    QUERY("its flags", cuGraphExecGetFlags(exec, &flags), num(flags));
    CHECK("and to free on launch", cuGraphInstantiate(&exec, graph, 5));
    CHECK("with a host node", cuGraphInstantiate(&exec, with_host, 4));
    CHECK("with no node", cuGraphInstantiate(&exec, new_graph(), 4));
}

CASE(features_not_in_use) {
    CUarray array, plane;
    CUmipmappedArray levels;
    CUDA_ARRAY3D_DESCRIPTOR shape = {64, 64, 0, CU_AD_FORMAT_FLOAT, 1};
    CUDA_ARRAY_MEMORY_REQUIREMENTS needs;
    CUDA_ARRAY_SPARSE_PROPERTIES sparse;
    CUexecAffinityParam affinity;
    CUfunction kernel = new_function(basic_ptx, "scale_add");
    char luid[8];
    unsigned mask;
    int value;
    MUST(cuArray3DCreate(&array, &shape) ?: cuMipmappedArrayCreate(&levels, &shape, 2));
    CHECK("cuArrayGetMemoryRequirements", cuArrayGetMemoryRequirements(&needs, array, 0));
    CHECK("cuArrayGetSparseProperties", cuArrayGetSparseProperties(&sparse, array));
    CHECK("cuMipmappedArrayGetMemoryRequirements", cuMipmappedArrayGetMemoryRequirements(&needs, levels, 0));
    CHECK("cuMipmappedArrayGetSparseProperties", cuMipmappedArrayGetSparseProperties(&sparse, levels));
    CHECK("cuArrayGetPlane", cuArrayGetPlane(&plane, array, 0));
    CHECK("cuDeviceGetLuid", cuDeviceGetLuid(luid, &mask, 0));
    QUERY("cuDeviceGetExecAffinitySupport", cuDeviceGetExecAffinitySupport(&value, 0, 0), num(value));
    CHECK("of an unknown type", cuDeviceGetExecAffinitySupport(&value, 1, 0));
    CHECK("of an unknown device", cuDeviceGetExecAffinitySupport(&value, 0, 99));
    QUERY("cuCtxGetExecAffinity", cuCtxGetExecAffinity(&affinity, 0), yes_no(affinity.param.smCount.val == device_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)));
    CHECK("of an unknown kind", cuCtxGetExecAffinity(&affinity, 1));
    CUdeviceptr word = new_device(4);
    CUstream s = new_stream(0);
    CUDA_LAUNCH_PARAMS launch = {kernel, 1, 1, 1, 1, 1, 1, 0, s, word_kernel(kernel, word, 5).kernelParams}, twice[] = {launch, launch};
    QUERY("cuLaunchCooperativeKernelMultiDevice", cuLaunchCooperativeKernelMultiDevice(&launch, 1, 0), num(device_word(word)));
    EACH("its flags", 3, cuLaunchCooperativeKernelMultiDevice(&launch, 1, bit));
    CHECK("on no device", cuLaunchCooperativeKernelMultiDevice(&launch, 0, 0));
    CHECK("twice on one", cuLaunchCooperativeKernelMultiDevice(twice, 2, 0));
    launch.hStream = NULL;
    CHECK("on the legacy stream", cuLaunchCooperativeKernelMultiDevice(&launch, 1, 0));
}

static void hear(void *calls, CUlogLevel level, char *message, size_t length) { *(int *)calls = 10 * level + 1; }

CASE(logs) {
    static char text[25600];
    CUlogIterator position, later;
    CUlogsCallbackHandle callback;
    size_t size = sizeof text;
    int heard = 0;
    MUST(cuLogsCurrent(&position, 0));
    QUERY("nothing new", cuLogsDumpToMemory(&position, text, &size, 0), num(size));
    MUST(cuLogsRegisterCallback(hear, &heard, &callback));
    cuCtxSetLimit(99, 0), cuMemFree(64), cuMemAlloc(NULL, 4);
    VALUE("a callback hears an error", heard);
    size = sizeof text;
    QUERY("a failure", cuLogsDumpToMemory(&position, text, &size, 0), fmt("%s, %s", yes_no(size > 0), size == strlen(text) ? "its length" : "another size"));
    QUERY("moves the position", cuLogsCurrent(&later, 0), yes_no(later == position));
    CHECK("unregister", cuLogsUnregisterCallback(callback));
    CHECK("no callback", cuLogsRegisterCallback(NULL, NULL, &callback));
    CHECK("unregister null", cuLogsUnregisterCallback(NULL));
    CHECK("no position", cuLogsCurrent(NULL, 0));
    CHECK("flags", cuLogsCurrent(&position, 1));
    CHECK("no buffer", cuLogsDumpToMemory(&position, NULL, &size, 0));
    CHECK("no size", cuLogsDumpToMemory(&position, text, NULL, 0));
    CHECK("no room", cuLogsDumpToMemory(&position, text, &(size_t){0}, 0));
    CHECK("no path", cuLogsDumpToFile(NULL, NULL, 0));
    CHECK("a folder", cuLogsDumpToFile(NULL, "/", 0));
}
