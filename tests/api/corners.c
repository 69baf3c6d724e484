/* Corners of copies, memsets, streams, events and contexts that the main areas leave out. */
#include "image.h"
#include "kernels.h"
#include <sys/mman.h>
#include <sys/wait.h>

CASE(who_waits) {
    CUstream s = new_stream(0), apart = new_stream(CU_STREAM_NON_BLOCKING), made;
    CUdeviceptr d = new_device(4 * KIB), managed = DPTR(new_managed(4 * KIB)), other = DPTR(new_managed(4 * KIB)), spare;
    void *pinned = new_pinned(4 * KIB), *pageable = new_pageable(4 * KIB), *host;
    Image flat = new_image(DEVICE, 64, 8, 1, 1), array = new_image(ARRAY, 64, 8, 1, 2), twin = new_image(ARRAY, 64, 8, 1, 3);
    Image odd = new_image(PINNED, 67, 8, 1, 4), unified = new_image(UNIFIED_MANAGED, 64, 8, 1, 5);
    CUDA_MEMCPY2D c;
    CUarray fresh;
    RETURNS("async managed to device", s, cuMemcpyAsync(d, managed, 4 * KIB, s));
    RETURNS("async device to managed", s, cuMemcpyAsync(managed, d, 4 * KIB, s));
    RETURNS("async managed to managed", s, cuMemcpyAsync(other, managed, 4 * KIB, s));
    RETURNS("async pinned to managed", s, cuMemcpyAsync(managed, DPTR(pinned), 4 * KIB, s));
    RETURNS("async managed to pinned", s, cuMemcpyAsync(DPTR(pinned), managed, 4 * KIB, s));
    RETURNS("async pageable to managed", s, cuMemcpyAsync(managed, DPTR(pageable), 4 * KIB, s));
    BLOCKS("async managed to pageable", s, cuMemcpyAsync(DPTR(pageable), managed, 4 * KIB, s));
    BLOCKS("async pageable to pinned", s, cuMemcpyAsync(DPTR(pinned), DPTR(pageable), 4 * KIB, s));
    BLOCKS("DtoDAsync pinned to pinned", s, cuMemcpyDtoDAsync(DPTR(pinned), DPTR(pinned) + KIB, KIB, s));
    BLOCKS("HtoDAsync pinned to pinned", s, cuMemcpyHtoDAsync(DPTR(pinned), (char *)pinned + KIB, KIB, s));
    BLOCKS("sync managed to device", s, cuMemcpy(d, managed, 4 * KIB));
    BLOCKS("sync device to managed", s, cuMemcpy(managed, d, 4 * KIB));
    BLOCKS("sync managed to managed", s, cuMemcpy(other, managed, 4 * KIB));
    BLOCKS("DtoD from pinned", s, cuMemcpyDtoD(d, DPTR(pinned), 4 * KIB));
    BLOCKS("DtoD into pinned", s, cuMemcpyDtoD(DPTR(pinned), d, 4 * KIB));
    RETURNS("HtoD from device", s, cuMemcpyHtoD(d, HPTR(d + KIB), KIB));
    BLOCKS("memset managed", s, cuMemsetD8(managed, 0, 4 * KIB));
    RETURNS("memset inside a block", s, cuMemsetD8(d + 8, 0, KIB));
    RETURNS("async memset managed", s, cuMemsetD8Async(managed, 0, 4 * KIB, s));
    RETURNS("async memset pinned", s, cuMemsetD8Async(DPTR(pinned), 0, 4 * KIB, s));
    RETURNS("async 2D memset", s, cuMemsetD2D32Async(d, 64, 0x01020304, 5, 8, s));
    RETURNS("async 2D memset pinned", s, cuMemsetD2D8Async(DPTR(pinned), 64, 1, 5, 8, s));
    RETURNS("async array to array", s, (c = copy_2d(twin, array), cuMemcpy2DAsync(&c, s)));
    RETURNS("sync array to array", s, (c = copy_2d(twin, array), cuMemcpy2D(&c)));
    RETURNS("sync array to device", s, (c = copy_2d(flat, array), cuMemcpy2D(&c)));
    RETURNS("async managed to array", s, (c = copy_2d(array, unified), cuMemcpy2DAsync(&c, s)));
    RETURNS("async odd pitch to array", s, (c = copy_2d(array, odd), c.WidthInBytes = 61, cuMemcpy2DAsync(&c, s)));
    RETURNS("async odd pitch to device", s, (c = copy_2d(flat, odd), c.WidthInBytes = 61, cuMemcpy2DAsync(&c, s)));
    RETURNS("async array to odd pitch", s, (c = copy_2d(odd, array), cuMemcpy2DAsync(&c, s)));
    BLOCKS("async 2D pinned to pinned", s, (c = copy_2d(host_image(pinned, 128, 8, 1), odd), cuMemcpy2DAsync(&c, s)));
    RETURNS("0 bytes", s, cuMemcpyHtoD(d, pinned, 0));
    RETURNS("synchronize an idle blocking stream", NULL, cuStreamSynchronize(s));
    BLOCKS("synchronize the legacy stream", s, cuStreamSynchronize(NULL));
    RETURNS("cuStreamCreate", s, cuStreamCreate(&made, 0));
    MUST(cuStreamDestroy(made));
    RETURNS("cuMemAllocHost", apart, cuMemAllocHost(&host, 4 * KIB));
    MUST(cuMemFreeHost(host));
    RETURNS("cuMemAllocManaged", apart, cuMemAllocManaged(&spare, 4 * KIB, CU_MEM_ATTACH_GLOBAL));
    BLOCKS("cuMemFree of managed memory", apart, cuMemFree(spare));
    RETURNS("cuMemHostRegister", apart, cuMemHostRegister(pageable, 4 * KIB, 0));
    BLOCKS("cuMemHostUnregister", apart, cuMemHostUnregister(pageable));
    RETURNS("cuArrayCreate", apart, cuArrayCreate(&fresh, &(CUDA_ARRAY_DESCRIPTOR){8, 8, CU_AD_FORMAT_FLOAT, 1}));
    BLOCKS("cuArrayDestroy", apart, cuArrayDestroy(fresh));
}

CASE(extents) {
    Image src = new_image(PINNED, 64, 8, 1, 1), dst = new_image(DEVICE, 64, 8, 1, 2), array = new_image(ARRAY, 64, 8, 1, 3);
    CUDA_MEMCPY2D base = copy_2d(dst, src);
#define EDGE(key, ...) CHECK_EDITED(key, base, cuMemcpy2D(&c), __VA_ARGS__)
    EDGE("pitch 0 with x", c.srcPitch = 0, c.srcXInBytes = 4, c.WidthInBytes = 16, c.Height = 2);
    show("pitch 0 with x reads", image_checksum(dst));
    EDGE("pitch 0 with y", c.srcPitch = 0, c.srcY = 3, c.WidthInBytes = 16, c.Height = 2);
    show("pitch 0 with y reads", image_checksum(dst));
    EDGE("pitch 0 with x, one row", c.srcPitch = 0, c.srcXInBytes = 4, c.WidthInBytes = 16, c.Height = 1);
    EDGE("x beyond pitch, one row", c.dstXInBytes = 72, c.WidthInBytes = 8, c.Height = 1);
    EDGE("x plus width beyond pitch, one row", c.dstXInBytes = 8, c.Height = 1);
    EDGE("source x plus width beyond pitch", c.srcXInBytes = 8, c.Height = 2);
    EDGE("pitch of 4 GiB, one row", c.dstPitch = (size_t)1 << 32, c.Height = 1);
    EDGE("width 0, bad type", c.WidthInBytes = 0, c.srcMemoryType = 9);
    show("contents", image_checksum(dst));
    CHECK("DtoD of SIZE_MAX", cuMemcpyDtoD(dst.device, dst.device + 8, SIZE_MAX));
    CHECK("cuMemcpy null source", cuMemcpy(dst.device, 0, 8));
    CHECK("cuMemcpy null destination", cuMemcpy(0, dst.device, 8));
    CHECK("onto itself", cuMemcpyDtoD(dst.device, dst.device, 64));
    CHECK("0 elements misaligned", cuMemsetD32(dst.device + 1, 0, 0));
    CHECK("2D memset, pitch 0", cuMemsetD2D8(dst.device, 0, 0, 4, 2));
    CHECK("2D memset, odd pitch, one row", cuMemsetD2D32(dst.device, 18, 0, 2, 1));
    CHECK("null array, width 0", (base = copy_2d(array, src), base.dstArray = NULL, base.WidthInBytes = 0, cuMemcpy2D(&base)));
    CHECK("null array, 0 bytes", cuMemcpyHtoA(NULL, 0, src.host, 0));
    CHECK("HtoA at the second row", cuMemcpyHtoA(array.array, 64, src.host, 8));
    CHECK("DtoA from pageable", cuMemcpyDtoA(array.array, 0, DPTR(new_pageable(64)), 8));
    CUDA_MEMCPY3D deep = copy_3d(new_image(DEVICE, 16, 2, 2, 4), src);
    deep.WidthInBytes = 16, deep.Height = 2, deep.Depth = 2, deep.srcHeight = 0, deep.srcY = 1;
    QUERY("slice height 0 with y", cuMemcpy3D(&deep), device_checksum(deep.dstDevice, 64));
    deep.srcHeight = 1, deep.Depth = 1, deep.srcY = 0;
    CHECK("slice height below height, one slice", cuMemcpy3D(&deep));
    CHECK("nothing is sticky", cuCtxSynchronize());
}

CASE(registration) {
    uint8_t *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    unsigned flags;
    munmap(pages + 4096, 4096);
    CHECK("unmapped", cuMemHostRegister(pages + 4096, 4096, 0));
    CHECK("partly unmapped", cuMemHostRegister(pages, 8192, 0));
    CHECK("managed memory", cuMemHostRegister(new_managed(4096), 4096, 0));
    QUERY("read only", cuMemHostRegister(pages, 4096, CU_MEMHOSTREGISTER_READ_ONLY) ?: cuMemHostGetFlags(&flags, pages), num(flags));
    CHECK("cuMemFree of it", cuMemFree(DPTR(pages)));
    cuMemHostUnregister(pages);
    CHECK("unregister device memory", cuMemHostUnregister(HPTR(new_device(64))));
    CHECK("flags into null", cuMemHostGetFlags(NULL, new_pinned(64)));
    CHECK("flags of managed memory", cuMemHostGetFlags(&flags, new_managed(64)));
    CUdeviceptr d;
    CHECK("device pointer of managed memory", cuMemHostGetDevicePointer(&d, new_managed(64), 0));
    CHECK("cuMemFreeHost of managed memory", cuMemFreeHost(new_managed(64)));
    QUERY("attach host", cuMemAllocManaged(&d, 64, CU_MEM_ATTACH_HOST), result_name(cuMemFree(d)));
    munmap(pages, 4096);
}

/* Calls that touch the GPU are left out: with them, the case hangs on NVIDIA's driver. */
static void call_the_driver(void *unused) {
    CUcontext context;
    int n;
    CHECK("cuDriverGetVersion", cuDriverGetVersion(&n));
    CHECK("cuDeviceGetCount", cuDeviceGetCount(&n));
    QUERY("has a context", cuCtxGetCurrent(&context), yes_no(context != NULL));
}

CASE(inside_a_callback) { MUST(cuLaunchHostFunc(new_stream(0), call_the_driver, NULL)); }

CASE(after_fork) {
    CUdeviceptr d;
    int n;
    pid_t child = fork();
    if (!child) {
        CHECK("cuInit", cuInit(0));
        CHECK("cuDeviceGetCount", cuDeviceGetCount(&n));
        CHECK("cuMemAlloc", cuMemAlloc(&d, 16));
        CHECK("cuDriverGetVersion", cuDriverGetVersion(&n));
        _exit(0);
    }
    waitpid(child, &n, 0);
    CHECK("the parent goes on", cuCtxSynchronize());
}

CASE(two_contexts) {
    CUevent mine = new_event(0), theirs;
    CUstream held = new_stream(0), their_stream;
    CUcontext other, context;
    unsigned flags;
    float ms;
    size_t limit;
    MUST(cuEventRecord(mine, NULL));
    MUST(cuCtxCreate_v2(&other, 0, 0));
    QUERY("flags", cuCtxGetFlags(&flags), num(flags));
    for (int i = 0; i < CU_LIMIT_PERSISTING_L2_CACHE_SIZE; i++)
        if (i != CU_LIMIT_PRINTF_FIFO_SIZE) QUERY(fmt("limit %d", i), cuCtxGetLimit(&limit, i), num(limit));
    MUST(cuEventCreate(&theirs, 0));
    MUST(cuStreamCreate(&their_stream, 0));
    MUST(cuEventRecord(theirs, NULL));
    MUST(cuEventSynchronize(theirs) ?: cuEventSynchronize(mine));
    CHECK("elapsed across contexts", cuEventElapsedTime(&ms, mine, theirs));
    CHECK("record the other's event on the null stream", cuEventRecord(mine, NULL));
    gate_close(held);
    QUERY("cuCtxSynchronize waits for the other", cuCtxSynchronize(), yes_no(gate.passed));
    QUERY("the legacy stream waits for the other", cuEventRecord(theirs, NULL) ?: cuEventSynchronize(theirs), yes_no(gate.passed));
    gate.open = 1;
    MUST(cuStreamSynchronize(held));
    QUERY("set flags", cuCtxSetFlags(CU_CTX_SCHED_BLOCKING_SYNC) ?: cuCtxGetFlags(&flags), num(flags));
    MUST(cuCtxPushCurrent(primary));
    MUST(cuCtxDestroy(other));
    QUERY("destroy leaves the stack below the top", cuCtxPopCurrent(NULL) ?: cuCtxGetCurrent(&context), yes_no(context == other));
    MUST(cuCtxPopCurrent(NULL));
}

CASE(launches) {
    CUfunction f = new_function(basic_ptx, "scale_add"), empty = new_function(basic_ptx, "empty");
    CUfunction exact = new_function(PTX_HEADER ".visible .entry k() .reqntid 32, 2, 1 { ret; }", "k");
    CUfunction bounded = new_function(PTX_HEADER ".visible .entry k() .maxntid 16, 4, 1 { ret; }", "k");
    struct { CUdeviceptr data; unsigned count, k, spare[60]; } packed = {new_device(400), 100, 5};
    size_t size;
    int n;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
#define WITH(key, ...) CHECK(key, cuLaunchKernel(f, 4, 1, 1, 32, 1, 1, 0, NULL, NULL, __VA_ARGS__))
    size = 12;
    WITH("buffer too short", extra);
    size = 24;
    WITH("buffer too long", extra);
    size = 0;
    WITH("buffer of 0 bytes", extra);
    size = 16;
    WITH("size before pointer", (void *[]){extra[2], extra[3], extra[0], extra[1], extra[4]});
    WITH("no size", (void *[]){extra[0], extra[1], extra[4]});
    WITH("unknown key", (void *[]){HPTR(9), extra[1], extra[4]});
    WITH("empty list", (void *[]){extra[4]});
    CHECK("both ways, no parameters", cuLaunchKernel(empty, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){NULL}, extra));
#define SHAPE(key, function, ...) CHECK(key, cuLaunchKernel(function, __VA_ARGS__, NULL, NULL, NULL))
    SHAPE("at reqntid", exact, 1, 1, 1, 32, 2, 1, 0);
    SHAPE("reqntid reshaped", exact, 1, 1, 1, 64, 1, 1, 0);
    SHAPE("below reqntid", exact, 1, 1, 1, 32, 1, 1, 0);
    SHAPE("maxntid reshaped", bounded, 1, 1, 1, 64, 1, 1, 0);
    SHAPE("grid x of 2^31", empty, 1u << 31, 1, 1, 1, 1, 1, 0);
    SHAPE("just over 48 KiB", empty, 1, 1, 1, 1, 1, 1, 48 * KIB + 1);
    QUERY("dynamic shared limit", cuFuncGetAttribute(&n, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, empty), num(n));
    QUERY("carve-out", cuFuncGetAttribute(&n, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, empty), num(n));
    QUERY("constant bytes", cuFuncGetAttribute(&n, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, empty), num(n));
    CHECK("raise the limit", cuFuncSetAttribute(empty, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 64 * KIB));
    SHAPE("64 KiB once raised", empty, 1, 1, 1, 1, 1, 1, 64 * KIB);
    CHECK("raise it to 1 MiB", cuFuncSetAttribute(empty, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, MIB));
    QUERY("max threads under maxntid", cuFuncGetAttribute(&n, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, bounded), num(n));
    CHECK("nothing is sticky", cuCtxSynchronize());
}

CASE(stream_values) {
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING), writer = new_stream(CU_STREAM_NON_BLOCKING);
    CUdeviceptr d = new_device(16);
    uint32_t *pinned = new_pinned(16);
    CHECK("write to pageable memory", cuStreamWriteValue32(s, DPTR(new_pageable(16)), 1, 0));
    CHECK("write with unknown flags", cuStreamWriteValue32(s, d, 1, 8));
    CHECK("wait with unknown flags", cuStreamWaitValue32(s, d, 0, 4));
    CHECK("write 64 misaligned", cuStreamWriteValue64(s, d + 4, 1, 0));
    QUERY("write to pinned memory", cuStreamWriteValue32(s, DPTR(pinned), 9, 0) ?: cuStreamSynchronize(s), num(*pinned));
    MUST(cuStreamWaitValue32(s, d, 5, CU_STREAM_WAIT_VALUE_GEQ));
    CHECK("still waiting", cuStreamQuery(s));
    CHECK("released by another stream", cuStreamWriteValue32(writer, d, 6, 0) ?: cuStreamSynchronize(s));
}

static void late_calls(void) {
    CUdeviceptr d;
    CUcontext context;
    uint32_t word = 0;
    current_case = "at_exit";
    QUERY("the context is still current", cuCtxGetCurrent(&context), yes_no(context == primary));
    if (!CHECK("cuMemAlloc", cuMemAlloc(&d, 4))) return;
    QUERY("per-thread work", cuMemsetD32Async(d, 3, 1, CU_STREAM_PER_THREAD) ?: cuMemcpyDtoH(&word, d, 4), num(word));
    CHECK("cuMemFree", cuMemFree(d));
}

CASE(at_exit) { atexit(late_calls); }
