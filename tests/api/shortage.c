/* What works on a full GPU, and what gives way to an allocation. */
#include "pool.h"

static CUdeviceptr ballast[256];
static size_t ballast_count;

static void fill_device(void) {
    for (size_t bytes = (size_t)1 << 40; bytes >= 256; bytes /= 2)
        while (ballast_count < COUNT(ballast) && !cuMemAlloc(&ballast[ballast_count], bytes)) ballast_count++;
}

static void empty_device(void) {
    while (ballast_count) MUST(cuMemFree(ballast[--ballast_count]));
}

/* The call is made on a held stream, and then the first bytes of its target are summed. */
#define ON_FULL_GPU(key, call, target)                       \
    do {                                                     \
        RETURNS(key, stream, call);                          \
        show(key ", result", device_checksum(target, BYTES)); \
    } while (0)

CASE(fills_and_copies) {
    enum { BYTES = 6 << 20, PITCH = 4096 };
    CUstream stream = new_stream(CU_STREAM_NON_BLOCKING);
    CUdeviceptr device = new_device(BYTES), other = new_device(BYTES), pinned = DPTR(new_pinned(BYTES));
    void *pageable = fill_pattern(new_pageable(BYTES), BYTES, 1);
    CUarray array;
    MUST(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){1024, 1024, CU_AD_FORMAT_UNSIGNED_INT8, 4}));
    own(OWN_ARRAY, array);
    CUDA_MEMCPY2D whole = {.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = pageable, .dstMemoryType = CU_MEMORYTYPE_ARRAY, .dstArray = array,
                           .WidthInBytes = 4096, .Height = 1024};
    MUST(cuMemcpy2D(&whole));
    fill_device();
    ON_FULL_GPU("pitched 32-bit fill", cuMemsetD2D32Async(device, PITCH, 0x01020304, 1000, 1500, stream), device);
    ON_FULL_GPU("pitched 16-bit fill", cuMemsetD2D16Async(device + 2, PITCH, 0x0506, 999, 1001, stream), device);
    ON_FULL_GPU("pitched 8-bit fill", cuMemsetD2D8Async(device + 1, PITCH + 1, 7, 333, 7, stream), device);
    ON_FULL_GPU("fill of pinned memory", cuMemsetD32Async(pinned, 0x08090a0b, BYTES / 4 - 1, stream), pinned);
    ON_FULL_GPU("pitched fill of pinned memory", cuMemsetD2D16Async(pinned + 2, PITCH, 0x0c0d, 1000, 1500, stream), pinned);
    ON_FULL_GPU("device to device", cuMemcpyAsync(other, device, BYTES, stream), other);
    ON_FULL_GPU("pageable to device", cuMemcpyHtoDAsync(other + 3, pageable, 1000, stream), other);

    CUDA_MEMCPY2D in = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED, .srcPitch = PITCH, .dstMemoryType = CU_MEMORYTYPE_ARRAY, .dstArray = array,
                        .dstXInBytes = 1, .WidthInBytes = 3001, .Height = 1000};
    CUDA_MEMCPY2D out = {.srcMemoryType = CU_MEMORYTYPE_ARRAY, .srcArray = array, .srcXInBytes = 2, .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                         .dstPitch = PITCH + 1, .WidthInBytes = 4001, .Height = 1024};
    in.srcDevice = device, out.dstDevice = other;
    ON_FULL_GPU("parts of elements, from and to the device", cuMemcpy2DAsync(&in, stream) ?: cuMemcpy2DAsync(&out, stream), other);
    in.srcDevice = out.dstDevice = pinned;
    ON_FULL_GPU("parts of elements, from and to pinned memory", cuMemcpy2DAsync(&in, stream) ?: cuMemcpy2DAsync(&out, stream), pinned);
    in.srcDevice = out.dstDevice = DPTR(pageable);
    QUERY("parts of elements, from and to pageable memory", cuMemcpy2D(&in) ?: cuMemcpy2D(&out), checksum(pageable, BYTES));
    empty_device();
}

CASE(pools_give_way) {
    CUmemoryPool pool = new_pool(CU_MEM_LOCATION_TYPE_DEVICE, 0), other = new_pool(CU_MEM_LOCATION_TYPE_DEVICE, 0);
    CUstream stream = new_stream(CU_STREAM_NON_BLOCKING), second = new_stream(CU_STREAM_NON_BLOCKING);
    CUdeviceptr block;
    size_t available, total;
    MUST(POOL_SET(pool, RELEASE_THRESHOLD, UINT64_MAX) ?: cuMemGetInfo(&available, &total));
    size_t most = available / 10 * 6;
    MUST(cuMemAllocFromPoolAsync(&block, most, pool, stream) ?: cuMemFreeAsync(block, stream) ?: cuCtxSynchronize());
    if (CHECK("idle memory, to cuMemAlloc", cuMemAlloc(&block, most))) MUST(cuMemFree(block));

    MUST(cuMemAllocFromPoolAsync(&block, most, pool, stream));
    gate_close_for(stream, 3000);
    MUST(cuMemFreeAsync(block, stream));
    if (CHECK("a pending free, to cuMemAlloc", cuMemAlloc(&block, most))) MUST(cuMemFree(block));
    gate_open();

    MUST(cuMemAllocFromPoolAsync(&block, most, pool, stream));
    gate_close_for(stream, 3000);
    MUST(cuMemFreeAsync(block, stream));
    if (CHECK("a pending free, to another pool", cuMemAllocFromPoolAsync(&block, most, other, second))) MUST(cuMemFreeAsync(block, second));
    gate_open();
}
