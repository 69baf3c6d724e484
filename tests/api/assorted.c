/* Calls that no larger area reaches. */
#include "image.h"
#include "kernels.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
CUresult cuProfilerStart(void), cuProfilerStop(void);

CASE(stream_attributes) {
    CUstream s = new_stream(0), t = new_stream(0);
    CUstreamAttrValue value;
    CUdevice device = 9;
    for (int id = 0; id <= 17; id++) CHECK(fmt("get %d", id), cuStreamGetAttribute(s, id, &value));
    QUERY("policy at first", cuStreamGetAttribute(s, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value), num(value.syncPolicy));
    CHECK("set the policy", cuStreamSetAttribute(s, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &(CUstreamAttrValue){.syncPolicy = CU_SYNC_POLICY_YIELD}));
    CHECK("an unknown policy", cuStreamSetAttribute(s, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &(CUstreamAttrValue){.syncPolicy = 9}));
    CHECK("set the priority", cuStreamSetAttribute(s, CU_LAUNCH_ATTRIBUTE_PRIORITY, &(CUstreamAttrValue){.priority = -1}));
    QUERY("which then reads", cuStreamGetPriority(s, &value.priority), num(value.priority));
    CHECK("an empty window", cuStreamSetAttribute(s, CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, &(CUstreamAttrValue){{0}}));
    CHECK("set a kernel's attribute", cuStreamSetAttribute(s, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &(CUstreamAttrValue){{0}}));
    QUERY("copy", cuStreamCopyAttributes(t, s) ?: cuStreamGetAttribute(t, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value), num(value.syncPolicy));
    QUERY("copied priority", cuStreamGetAttribute(t, CU_LAUNCH_ATTRIBUTE_PRIORITY, &value), num(value.priority));
    QUERY("device", cuStreamGetDevice(s, &device), num(device));
}

CASE(memory_operations) {
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING);
    volatile uint32_t *words = new_pinned(32);
    CUdeviceptr d = DPTR(words);
    CUstreamBatchMemOpParams all[257] = {{.waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, d, {.value = 1}, CU_STREAM_WAIT_VALUE_EQ}},
                                         {.writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_64, d + 8, {.value64 = 0x500000004}}},
                                         {.memoryBarrier = {CU_STREAM_MEM_OP_BARRIER}},
                                         {.waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_64, d + 8, {.value64 = 5}}}};
    for (int i = 4; i < 257; i++) all[i].writeValue = (typeof(all->writeValue)){CU_STREAM_MEM_OP_WRITE_VALUE_32, d + 16, {.value = i}};
    MUST(cuStreamBatchMemOp(s, 5, all, 0));
    usleep(50000);
    VALUE("held", words[2]);
    words[0] = 1;
    QUERY("released", cuStreamSynchronize(s), fmt("%u %u %u", words[2], words[3], words[4]));
    CHECK("none", cuStreamBatchMemOp(s, 0, all, 0));
    CHECK("256", cuStreamBatchMemOp(s, 256, all, 0));
    CHECK("257", cuStreamBatchMemOp(s, 257, all, 0));
    CHECK("flags", cuStreamBatchMemOp(s, 1, all, 1));
    MUST(cuStreamSynchronize(s));
    words[4] = 0, all[5].operation = 99;
    CHECK("an unknown operation", cuStreamBatchMemOp(s, 2, all + 4, 0));
    QUERY("leaves nothing done", cuStreamSynchronize(s), num(words[4]));
    CHECK("a wide wait", cuStreamWaitValue64(s, d + 8, 0x500000004, CU_STREAM_WAIT_VALUE_EQ) ?: cuStreamSynchronize(s));
}

static const char *passes(CUstream s, volatile uint32_t *word, uint32_t now, uint32_t wanted) {
    *word = now;
    MUST(cuStreamWaitValue32(s, DPTR(word), wanted, CU_STREAM_WAIT_VALUE_GEQ));
    for (int ms = 0; ms < 1500 && cuStreamQuery(s); ms++) usleep(1000);
    int passed = !cuStreamQuery(s);
    *word = wanted;
    MUST(cuStreamSynchronize(s));
    return yes_no(passed);
}

CASE(counters_wrap) {
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING);
    uint32_t *word = new_pinned(4);
    show("3 has reached 2", passes(s, word, 3, 2));
    show("1 has reached -2", passes(s, word, 1, -2));
    show("-2 has reached 1", passes(s, word, -2, 1));
}

CASE(whole_context) {
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING), t = new_stream(CU_STREAM_NON_BLOCKING);
    CUevent e = new_event(0);
    volatile uint32_t *words = new_pinned(8);
    CUcontext attached = NULL, made;
    CUsharedconfig banks;
    gate_close(s);
    CHECK("an event for all streams", cuCtxRecordEvent(primary, e) ?: cuEventQuery(e));
    gate_open();
    CHECK("completes", cuEventQuery(e));
    gate_close(s);
    MUST(cuEventRecord(e, s) ?: cuCtxWaitEvent(primary, e));
    MUST(cuStreamWriteValue32(t, DPTR(words), 1, 0) ?: cuStreamWriteValue32(new_stream(CU_STREAM_NON_BLOCKING), DPTR(words + 1), 1, 0));
    usleep(SHORT_WAIT_MS * 1000);
    show("old and new streams wait", fmt("%u %u", words[0], words[1]));
    gate_open();
    show("and go on", fmt("%u %u", words[0], words[1]));
    CHECK("record a null context", cuCtxRecordEvent(NULL, e));
    CHECK("record a null event", cuCtxRecordEvent(primary, NULL));
    CHECK("wait for a null event", cuCtxWaitEvent(primary, NULL));
    CHECK("reset persisting lines", cuCtxResetPersistingL2Cache());
    QUERY("banks", cuCtxSetSharedMemConfig(CU_SHARED_MEM_CONFIG_DEFAULT_BANK_SIZE) ?: cuCtxGetSharedMemConfig(&banks), num(banks));
    CHECK("disable a peer that is none", cuCtxDisablePeerAccess(primary));
    CHECK("profiler", cuProfilerStart() ?: cuProfilerStop());
    MUST(cuCtxCreate_v2(&made, 0, 0));
    CHECK("record another context", cuCtxRecordEvent(made, e));
    CHECK("attach with flags", cuCtxAttach(&attached, 1));
    QUERY("attach", cuCtxAttach(&attached, 0), yes_no(attached == made));
    CHECK("detach", cuCtxDetach(made) ?: cuCtxSynchronize());
    QUERY("detach the last", cuCtxDetach(made) ?: cuCtxGetCurrent(&attached), yes_no(attached == primary));
}

static void never(CUasyncNotificationInfo *info, void *data, CUasyncCallbackHandle handle) { abort(); }

CASE(device) {
    CUatomicOperation operations[] = {CU_ATOMIC_OPERATION_INTEGER_ADD, 99};
    CUasyncCallbackHandle handle;
    unsigned capabilities[2];
    CUdevprop properties;
    int major, minor;
    QUERY("capability", cuDeviceComputeCapability(&major, &minor, 0), yes_no(major == device_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)));
    QUERY("properties", cuDeviceGetProperties(&properties, 0), fmt("%d %d %d", properties.maxThreadsPerBlock, properties.SIMDWidth, properties.sharedMemPerBlock));
    CHECK("its own peer", cuDeviceGetP2PAttribute(&major, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, 0, 0));
    CHECK("host atomics", cuDeviceGetHostAtomicCapabilities(capabilities, operations, 1, 0));
    CHECK("an unknown atomic", cuDeviceGetHostAtomicCapabilities(capabilities, operations, 2, 0));
    CHECK("no atomics", cuDeviceGetHostAtomicCapabilities(capabilities, operations, 0, 0));
    CHECK("atomics with itself", cuDeviceGetP2PAtomicCapabilities(capabilities, operations, 1, 0, 0));
    CHECK("a null notification", cuDeviceRegisterAsyncNotification(0, NULL, NULL, &handle));
    CHECK("a notification", cuDeviceRegisterAsyncNotification(0, never, NULL, &handle) ?: cuDeviceUnregisterAsyncNotification(0, handle));
}

CASE(old_launches) {
    CUfunction f = new_function(basic_ptx, "scale_add");
    CUdeviceptr d = new_device(256);
    CUstream s = new_stream(0);
    CHECK("block 0", cuFuncSetBlockShape(f, 0, 1, 1));
    CHECK("block 2048", cuFuncSetBlockShape(f, 2048, 1, 1));
    CHECK("a huge size", cuParamSetSize(f, MIB));
    CHECK("a huge offset", cuParamSeti(f, MIB, 0));
    MUST(cuFuncSetBlockShape(f, 16, 1, 1) ?: cuFuncSetSharedSize(f, 64) ?: cuParamSetv(f, 0, &d, 8));
    MUST(cuParamSeti(f, 8, 64) ?: cuParamSetf(f, 12, 1.5f) ?: cuParamSetSize(f, 16));
    QUERY("one block", cuLaunch(f), device_checksum(d, 256));
    QUERY("a grid", cuLaunchGrid(f, 2, 1), device_checksum(d, 256));
    QUERY("on a stream", cuLaunchGridAsync(f, 4, 1, s), device_checksum(d, 256));
    CHECK("an empty grid", cuLaunchGrid(f, 0, 1));
}

static size_t shared_for(int threads) { return threads * 16; }

CASE(functions) {
    CUfunction f = new_function(basic_ptx, "scale_add"), all[3];
    CUdeviceptr d = new_device(256);
    CUfunctionLoadingState state;
    CUmoduleLoadingMode mode;
    CUmodule module;
    int grid, threads, blocks;
    unsigned count = 64, k = 1;
    void *arguments[] = {&d, &count, &k};
    size_t bytes;
    QUERY("loading mode", cuModuleGetLoadingMode(&mode), num(mode));
    QUERY("load", cuFuncLoad(f) ?: cuFuncIsLoaded(&state, f), num(state));
    CHECK("preferences", cuFuncSetCacheConfig(f, CU_FUNC_CACHE_PREFER_L1) ?: cuFuncSetSharedMemConfig(f, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE));
    CHECK("an unknown preference", cuFuncSetCacheConfig(f, 9));
    MUST(cuFuncSetCacheConfig(f, CU_FUNC_CACHE_PREFER_NONE) ?: cuFuncGetModule(&module, f));
    QUERY("enumerate", cuModuleEnumerateFunctions(all, 3, module), yes_no(all[0] == f || all[1] == f || all[2] == f));
    QUERY("best block under a limit", cuOccupancyMaxPotentialBlockSize(&grid, &threads, f, NULL, 0, 256), num(threads));
    QUERY("which fills the device", cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, f, threads, 0, 0),
          yes_no(grid == blocks * device_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)));
    QUERY("best block with shared memory", cuOccupancyMaxPotentialBlockSizeWithFlags(&grid, &threads, f, shared_for, 0, 0, 0), yes_no(threads > 0 && threads % 32 == 0));
    QUERY("shared memory for two blocks", cuOccupancyAvailableDynamicSMemPerBlock(&bytes, f, 2, 64) ?: cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, f, 64, bytes),
          yes_no(bytes > 0 && blocks >= 2));
    QUERY("a cooperative launch", cuLaunchCooperativeKernel(f, 2, 1, 1, 32, 1, 1, 0, NULL, arguments), device_checksum(d, 256));
    CHECK("one that is too large", cuLaunchCooperativeKernel(f, 1 << 20, 1, 1, 32, 1, 1, 0, NULL, arguments));
}

CASE(kernels) {
    char path[] = "/tmp/library-XXXXXX";
    int file = mkstemp(path), value;
    CUlibrary library, owner;
    CUkernel kernel, all[3];
    CUmodule module;
    unsigned count;
    size_t offset, bytes;
    MUST(write(file, basic_ptx, strlen(basic_ptx)) < 0 ? CUDA_ERROR_OPERATING_SYSTEM : cuLibraryLoadFromFile(&library, path, NULL, NULL, 0, NULL, NULL, 0));
    close(file), unlink(path);
    MUST(cuLibraryGetKernel(&kernel, library, "scale_add"));
    QUERY("count", cuLibraryGetKernelCount(&count, library), num(count));
    QUERY("enumerate", cuLibraryEnumerateKernels(all, 3, library), yes_no(all[0] == kernel || all[1] == kernel || all[2] == kernel));
    QUERY("library", cuKernelGetLibrary(&owner, kernel), yes_no(owner == library));
    QUERY("parameter", cuKernelGetParamInfo(kernel, 2, &offset, &bytes), fmt("%zu %zu", offset, bytes));
    CHECK("preference", cuKernelSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_SHARED, 0));
    CHECK("set an attribute", cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 50000, kernel, 0));
    QUERY("get it", cuKernelGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel, 0), num(value));
    CHECK("a variable that is not managed", cuLibraryGetManaged(&(CUdeviceptr){0}, &bytes, library, "counter"));
    CHECK("text as a fat binary", cuModuleLoadFatBinary(&module, basic_ptx));
    CHECK("unload", cuLibraryUnload(library));
}

CASE(peer_copies) {
    Image a = new_image(DEVICE, 32, 4, 2, 1), b = new_image(DEVICE, 32, 4, 2, 2), c = new_image(DEVICE, 32, 4, 2, 3);
    CUDA_MEMCPY3D_PEER there = {COPY_FIELDS(b, a), .srcHeight = 4, .dstHeight = 4, .Depth = 2, .srcContext = primary, .dstContext = primary};
    CUstream s = new_stream(0);
    there.WidthInBytes = 20;
    QUERY("3D", cuMemcpy3DPeer(&there), image_checksum(b));
    there.dstDevice = c.device;
    QUERY("3D on a stream", cuMemcpy3DPeerAsync(&there, s), image_checksum(c));
    QUERY("1D on a stream", cuMemcpyPeerAsync(a.device, primary, c.device, primary, 100, s), image_checksum(a));
}
