/* A kernel faults on one of two GPUs. That one is lost, and the other goes on to a clean exit.
 *
 *   faulty_gpu DEVICE */
#include "expect.h"

static CUcontext contexts[2];
static CUdeviceptr memory[2];
static CUfunction store[2];
static CUstream streams[2];

static void use(int device) { OK(cuCtxSetCurrent(contexts[device])); }
static void set_flag(void *flag) { *(atomic_int *)flag = 1; }

static void work_on(int device, uint32_t value) {
    atomic_int called = 0;
    uint32_t *pinned;
    CUstream stream;
    CUevent event;
    CUdeviceptr d;
    use(device);
    OK(cuMemAlloc(&d, MIB) ?: cuMemAllocHost((void **)&pinned, 300 * MIB) ?: cuStreamCreate(&stream, 0) ?: cuEventCreate(&event, 0));
    OK(launch_store(load_kernel(STORE_PTX, "store"), d, value, stream) ?: cuMemcpyDtoHAsync(pinned, d, 4, stream));
    OK(cuLaunchHostFunc(stream, set_flag, &called) ?: cuEventRecord(event, stream) ?: cuEventSynchronize(event));
    ASSERT(*pinned == value && called);
    OK(cuMemFreeHost(pinned) ?: cuMemFree(d) ?: cuStreamDestroy(stream) ?: cuCtxSynchronize());
}

int main(int argc, char **argv) {
    const int lost = atoi(argv[1]), sound = !lost;
    atomic_int called = 0;
    CUevent after;
    alarm(120);
    OK(cuInit(0));
    for (int device = 0; device < 2; device++) {
        OK(cuDevicePrimaryCtxRetain(&contexts[device], device));
        use(device);
        OK(cuMemAlloc(&memory[device], 4) ?: cuStreamCreate(&streams[device], 0));
        store[device] = load_kernel(STORE_PTX, "store");
        OK(launch_store(store[device], memory[device], 7, streams[device]) ?: cuCtxSynchronize());
    }
    use(lost);
    /* The gate lets work queue up behind the faulty kernel. */
    volatile uint32_t *gate;
    OK(cuMemAllocHost((void **)&gate, 4) ?: cuEventCreate(&after, 0));
    *gate = 0;
    OK(cuStreamWaitValue32(streams[lost], DPTR(gate), 1, CU_STREAM_WAIT_VALUE_EQ) ?: launch_store(store[lost], 16, 1, streams[lost]));
    OK(launch_store(store[lost], DPTR(gate), 2, streams[lost]) ?: cuLaunchHostFunc(streams[lost], set_flag, &called));
    OK(cuEventRecord(after, streams[lost]));
    *gate = 1;
    EXPECT(CUDA_ERROR_ILLEGAL_ADDRESS, cuEventSynchronize(after));
    EXPECT(CUDA_ERROR_ILLEGAL_ADDRESS, cuCtxSynchronize());
    EXPECT(CUDA_ERROR_ILLEGAL_ADDRESS, cuMemAlloc(&(CUdeviceptr){0}, 4));

    use(sound);
    ASSERT(device_word(memory[sound]) == 7);
    work_on(sound, 8);
    ASSERT(*gate == 1 && !called);
    OK(cuDevicePrimaryCtxReset(lost));
    work_on(sound, 9);
    OK(cuDevicePrimaryCtxReset(sound) ?: cuDevicePrimaryCtxRetain(&contexts[sound], sound));
    work_on(sound, 10);
    return 0;
}
