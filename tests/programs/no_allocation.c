/* Once warm, the calls that programs make most take nothing from the heap in the driver's own code. */
#include "expect.h"
#include <dlfcn.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
static _Thread_local int watching;
static int allocations;

static void note(void *caller) {
    Dl_info library;
    if (!watching) return;
    watching = 0;
    allocations += dladdr(caller, &library) && strstr(library.dli_fname, "libcuda.so");
    watching = 1;
}

void *malloc(size_t bytes) { return note(__builtin_return_address(0)), __libc_malloc(bytes); }
void *calloc(size_t count, size_t bytes) { return note(__builtin_return_address(0)), __libc_calloc(count, bytes); }
void *realloc(void *old, size_t bytes) { return note(__builtin_return_address(0)), __libc_realloc(old, bytes); }

int main(void) {
    CUcontext context = start();
    CUfunction store = load_kernel(STORE_PTX, "store");
    CUstream streams[3] = {CU_STREAM_PER_THREAD};
    CUevent events[2];
    CUdeviceptr d;
    CUarray array;
    void *pinned;
    OK(cuStreamCreate(&streams[1], 0) ?: cuStreamCreate(&streams[2], CU_STREAM_NON_BLOCKING));
    OK(cuEventCreate(&events[0], 0) ?: cuEventCreate(&events[1], CU_EVENT_DISABLE_TIMING));
    OK(cuMemAlloc(&d, 256) ?: cuMemAllocHost(&pinned, 256) ?: cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){8, 8, CU_AD_FORMAT_FLOAT, 1}));
    CUDA_MEMCPY2D frame = {.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = pinned, .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                           .dstArray = array, .WidthInBytes = 32, .Height = 8};
    for (int i = 0; i < 60; i++) {
        CUstream s = streams[i % 3];
        CUevent e = events[i % 2];
        watching = i >= 6;
        OK(cuCtxGetCurrent(&context) ?: cuMemcpyHtoDAsync(d, pinned, 256, s) ?: cuMemcpy2DAsync(&frame, s) ?: cuMemsetD8Async(d, 0, 4, s));
        OK(launch_store(store, d, i, s) ?: cuEventRecord(e, s) ?: cuStreamWaitEvent(streams[(i + 1) % 3], e, 0));
        OK(cuEventSynchronize(e) ?: cuEventQuery(e) ?: cuStreamSynchronize(s) ?: cuStreamQuery(s) ?: cuEventRecord(e, s));
    }
    if (allocations) FAIL("%d allocations", allocations);
    /* The count does see the driver's. */
    OK(cuEventCreate(&events[0], 0));
    ASSERT(allocations > 0);
    return 0;
}
