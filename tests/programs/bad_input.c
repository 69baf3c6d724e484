/* Stale handles, wild pointers and overflowing sizes, on which NVIDIA's driver may crash. */
#include "expect.h"
#include <sys/mman.h>

#define BAD_HANDLE(call) EXPECT(CUDA_ERROR_INVALID_HANDLE, call)
#define BAD_VALUE(call) EXPECT(CUDA_ERROR_INVALID_VALUE, call)

typedef struct { CUstream stream; CUevent event; CUarray array; CUmodule module; CUfunction function; } Handles;

static Handles create(void) {
    Handles h;
    OK(cuStreamCreate(&h.stream, 0));
    OK(cuEventCreate(&h.event, 0));
    OK(cuArrayCreate(&h.array, &(CUDA_ARRAY_DESCRIPTOR){16, 16, CU_AD_FORMAT_FLOAT, 1}));
    OK(cuModuleLoadData(&h.module, STORE_PTX));
    OK(cuModuleGetFunction(&h.function, h.module, "store"));
    return h;
}

static void all_are_refused(Handles bad, Handles good, CUdeviceptr d) {
    CUDA_ARRAY_DESCRIPTOR descriptor;
    CUfunction function;
    float ms;
    int n;
    BAD_HANDLE(cuStreamQuery(bad.stream));
    BAD_HANDLE(cuStreamSynchronize(bad.stream));
    BAD_HANDLE(cuMemsetD8Async(d, 0, 4, bad.stream));
    BAD_HANDLE(cuEventRecord(good.event, bad.stream));
    BAD_HANDLE(launch_store(good.function, d, 1, bad.stream));
    BAD_HANDLE(cuStreamDestroy(bad.stream));
    BAD_HANDLE(cuEventQuery(bad.event));
    BAD_HANDLE(cuEventRecord(bad.event, good.stream));
    BAD_HANDLE(cuStreamWaitEvent(good.stream, bad.event, 0));
    BAD_HANDLE(cuEventElapsedTime(&ms, bad.event, good.event));
    BAD_HANDLE(cuEventDestroy(bad.event));
    BAD_HANDLE(cuArrayGetDescriptor(&descriptor, bad.array));
    BAD_HANDLE(cuMemcpyDtoA(bad.array, 0, d, 4));
    BAD_HANDLE(cuArrayDestroy(bad.array));
    BAD_HANDLE(cuModuleGetFunction(&function, bad.module, "store"));
    BAD_HANDLE(cuModuleUnload(bad.module));
    BAD_HANDLE(cuFuncGetAttribute(&n, CU_FUNC_ATTRIBUTE_NUM_REGS, bad.function));
    BAD_HANDLE(launch_store(bad.function, d, 1, NULL));
}

static void handles(CUdeviceptr d) {
    CUcontext other;
    Handles destroyed = create();
    OK(cuStreamDestroy(destroyed.stream) ?: cuEventDestroy(destroyed.event) ?: cuArrayDestroy(destroyed.array) ?: cuModuleUnload(destroyed.module));
    OK(cuCtxCreate_v2(&other, 0, 0));
    Handles orphaned = create();
    OK(cuCtxDestroy(other));
    /* These take the freed slots. */
    Handles good = create();
    void *wild = HPTR(0xdeadbeef000), *local = &other;
    all_are_refused(destroyed, good, d);
    all_are_refused(orphaned, good, d);
    all_are_refused((Handles){wild, wild, wild, wild, wild}, good, d);
    all_are_refused((Handles){local, local, local, local, local}, good, d);
    all_are_refused((Handles){(void *)good.event, (void *)good.array, (void *)good.module, (void *)good.function, (void *)good.stream}, good, d);
    EXPECT(CUDA_ERROR_INVALID_CONTEXT, cuCtxSetCurrent(other));
    EXPECT(CUDA_ERROR_INVALID_CONTEXT, cuCtxPushCurrent(wild));
    EXPECT(CUDA_ERROR_INVALID_CONTEXT, cuCtxDestroy(other));
    BAD_VALUE(cuLaunchKernel(good.function, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&d, NULL}, NULL));
    OK(launch_store(good.function, d, 5, good.stream));
    ASSERT(device_word(d) == 5);
}

static void ranges(CUdeviceptr d) {
    static const size_t huge[] = {SIZE_MAX, SIZE_MAX - 63, SIZE_MAX / 2 + 1, SIZE_MAX / 4 + 2, (size_t)1 << 48};
    static char host[4096];
    CUdeviceptr freed, address;
    CUarray array;
    size_t pitch;
    void *pinned;
    OK(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){16, 16, CU_AD_FORMAT_FLOAT, 1}));
    for (size_t i = 0; i < COUNT(huge); i++) {
        size_t n = huge[i];
        BAD_VALUE(cuMemcpyHtoD(d, host, n));
        BAD_VALUE(cuMemcpy(DPTR(host), DPTR(host + 8), n));
        BAD_VALUE(cuMemsetD8(d, 0, n));
        BAD_VALUE(cuMemsetD32(d, 0, n));
        BAD_VALUE(cuMemsetD2D16(d, 64, 0, 4, n));
        BAD_VALUE(cuMemsetD2D8(d, n, 0, 4, 3));
        BAD_VALUE(cuMemcpyHtoA(array, n, host, 8));
        BAD_VALUE(cuMemHostRegister(host, n, 0));
        BAD_VALUE(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){n, 1, CU_AD_FORMAT_FLOAT, 4}));
        EXPECT(CUDA_ERROR_OUT_OF_MEMORY, cuMemAllocManaged(&address, n, CU_MEM_ATTACH_GLOBAL));
        EXPECT(CUDA_ERROR_OUT_OF_MEMORY, cuMemAllocHost(&pinned, n));
        ASSERT(cuMemAllocPitch(&address, &pitch, n, 2, 4) != CUDA_SUCCESS);
        for (int side = 0; side < 2; side++) {
            CUDA_MEMCPY2D c = {.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = host, .srcPitch = 64, .dstDevice = d, .dstArray = array,
                               .dstMemoryType = side ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_ARRAY, .dstPitch = 64};
            size_t *fields[] = {&c.srcXInBytes, &c.srcY, &c.srcPitch, &c.dstXInBytes, &c.dstY, &c.WidthInBytes, &c.Height};
            for (size_t field = 0; field < COUNT(fields); field++) {
                c.WidthInBytes = 64, c.Height = 3;
                size_t saved = *fields[field];
                *fields[field] = n;
                BAD_VALUE(cuMemcpy2DAsync(&c, NULL));
                *fields[field] = saved;
            }
        }
    }
    char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 4096, 4096, PROT_NONE);
    BAD_VALUE(cuMemcpyHtoD(d, pages + 4090, 16));
    BAD_VALUE(cuMemcpyDtoH(pages + 4096, d, 16));
    munmap(pages + 4096, 4096);
    BAD_VALUE(cuMemcpyHtoD(d, pages + 4090, 16));
    BAD_VALUE(cuMemcpyDtoH(HPTR(16), d, 16));
    OK(cuMemAlloc(&freed, 4096) ?: cuMemFree(freed));
    BAD_VALUE(cuMemcpy(freed, d, 16));
    BAD_VALUE(cuMemcpyAsync(d, freed, 16, NULL));
    OK(cuMemAllocHost(&pinned, 4096) ?: cuMemFreeHost(pinned));
    BAD_VALUE(cuMemcpyHtoD(d, pinned, 16));
    OK(cuCtxSynchronize());
    ASSERT(device_word(d) == 5);
}

int main(void) {
    CUdeviceptr d;
    start();
    OK(cuMemAlloc(&d, 4096));
    handles(d);
    ranges(d);
    return 0;
}
