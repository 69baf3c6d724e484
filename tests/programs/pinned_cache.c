/* Freed pinned blocks are kept for reuse, up to the budget given in MiB, and no call shows it. */
#include "expect.h"
#include <pthread.h>
#include <sys/mman.h>

static atomic_int released;

static int is_mapped(void *page) { return !msync(page, 4096, MS_ASYNC); }

static void *release_soon(void *unused) {
    usleep(100000);
    released = 1;
    return NULL;
}

static void free_waits_for(CUcontext user, CUcontext owner) {
    CUstream stream;
    pthread_t thread;
    void *host;
    released = 0;
    OK(cuCtxSetCurrent(owner) ?: cuMemHostAlloc(&host, MIB, CU_MEMHOSTALLOC_PORTABLE));
    OK(cuCtxSetCurrent(user) ?: cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) ?: cuLaunchHostFunc(stream, hold, &released));
    OK(cuMemsetD8Async(DPTR(host), 1, 64, stream) ?: cuCtxSetCurrent(owner));
    ASSERT(!pthread_create(&thread, NULL, release_soon, NULL));
    OK(cuMemFreeHost(host));
    ASSERT(released);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
    const size_t block = 4 * MIB, budget = atol(argv[1]) * MIB;
    CUcontext primary = start(), other;
    void *blocks[8], *again;
    unsigned value;
    size_t kept = 0;
    CUdeviceptr d;
    OK(cuMemAlloc(&d, 64));
    for (size_t i = 0; i < COUNT(blocks); i++) OK(cuMemHostAlloc(&blocks[i], block, CU_MEMHOSTALLOC_WRITECOMBINED));
    for (size_t i = 0; i < COUNT(blocks); i++) OK(cuMemFreeHost(blocks[i]));
    for (size_t i = 0; i < COUNT(blocks); i++) kept += block * is_mapped(blocks[i]);
    ASSERT(kept == budget / block * block);

    void *freed = blocks[COUNT(blocks) - 1];
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuMemFreeHost(freed));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuMemHostGetFlags(&value, freed));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, DPTR(freed)));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuMemsetD8(DPTR(freed), 0, 4));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuMemcpyHtoD(d, freed, 4));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuMemHostRegister(freed, 4096, 0));

    /* A reused block has its new size and flags. */
    OK(cuMemHostAlloc(&again, block - 100, 0) ?: cuMemHostGetFlags(&value, again));
    ASSERT(value == CU_MEMHOSTALLOC_DEVICEMAP && (!kept || again == blocks[COUNT(blocks) - kept / block]));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuMemsetD8(DPTR(again), 0, block));

    OK(cuCtxCreate_v2(&other, 0, 0));
    free_waits_for(primary, primary);
    free_waits_for(other, primary);
    /* The last context takes the kept blocks along. The address of one that was not kept may have a new owner. */
    ASSERT(!kept || is_mapped(freed));
    OK(cuCtxDestroy(other) ?: cuDevicePrimaryCtxRelease(0));
    ASSERT(!kept || !is_mapped(freed));
    return 0;
}
