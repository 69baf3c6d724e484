// Streams and events as Apache Arrow's CUDA device uses them: through the driver, with its context
// pushed around each call, on handles that it owns or that the runtime's user lends it.
#include <cuda.h>

#include <atomic>
#include <thread>

#include "check.cuh"

CUcontext library_context;

// Each call finds the thread's context stack as the application left it, and leaves it so.
template <class Call> CUresult in_context(Call call) {
    CUcontext before, popped, after;
    MUST(cuCtxGetCurrent(&before));
    MUST(cuCtxPushCurrent(library_context));
    CUresult result = call();
    MUST(cuCtxPopCurrent(&popped));
    MUST(cuCtxGetCurrent(&after));
    EXPECT(popped == library_context && after == before);
    return result;
}
#define LIBRARY(call) in_context([&] { return call; })

__global__ void add_one(int *value) { ++*value; }

void CUDART_CB hold(void *open) {
    while (!*static_cast<std::atomic<bool> *>(open)) std::this_thread::yield();
}

// The application computes on `producer`. The library must not read the result before that is done.
void hand_over(cudaStream_t producer, CUstream consumer, CUevent event) {
    int *device, *pinned;
    std::atomic<bool> open(false);
    MUST(cudaMalloc(&device, sizeof(int)));
    MUST(cudaMallocHost(&pinned, sizeof(int)));
    *pinned = 41;
    MUST(cudaMemcpy(device, pinned, sizeof(int), cudaMemcpyHostToDevice));
    add_one<<<1, 1>>>(device);
    MUST(cudaDeviceSynchronize());

    MUST(cudaLaunchHostFunc(producer, hold, &open));
    add_one<<<1, 1, 0, producer>>>(device);
    MUST(LIBRARY(cuEventRecord(event, producer)));
    MUST(LIBRARY(cuStreamWaitEvent(consumer, event, CU_EVENT_WAIT_DEFAULT)));
    MUST(LIBRARY(cuMemcpyDtoHAsync(pinned, CUdeviceptr(device), sizeof(int), consumer)));
    EXPECT(LIBRARY(cuEventQuery(event)) == CUDA_ERROR_NOT_READY);
    EXPECT(LIBRARY(cuStreamQuery(consumer)) == CUDA_ERROR_NOT_READY && *pinned == 41);
    open = true;
    MUST(LIBRARY(cuStreamSynchronize(consumer)));
    EXPECT(*pinned == 43);
    // A thread that has never had a context waits too.
    std::thread([&] { MUST(LIBRARY(cuEventSynchronize(event))); }).join();
    MUST(cudaFreeHost(pinned));
    MUST(cudaFree(device));
}

void wrapped_handles() {
    CUstream own;
    CUevent own_event;
    cudaStream_t lent;
    cudaEvent_t lent_event;
    MUST(LIBRARY(cuStreamCreate(&own, CU_STREAM_NON_BLOCKING)));
    MUST(LIBRARY(cuEventCreate(&own_event, CU_EVENT_DEFAULT)));
    MUST(cudaStreamCreateWithFlags(&lent, cudaStreamNonBlocking));
    MUST(cudaEventCreateWithFlags(&lent_event, cudaEventDisableTiming));
    hand_over(lent, own, own_event);
    hand_over(own, lent, lent_event);
    for (CUstream special : {CUstream(nullptr), CU_STREAM_LEGACY, CU_STREAM_PER_THREAD}) {
        hand_over(special, own, lent_event);
        hand_over(lent, special, own_event);
    }
    // The last reference to a wrapper may be dropped anywhere, with no context current.
    std::thread([&] {
        MUST(cuStreamDestroy(own));
        MUST(cuEventDestroy(own_event));
    }).join();
    MUST(cudaStreamDestroy(lent));
    MUST(cudaEventDestroy(lent_event));
}

int main(int argc, char **argv) {
    MUST(cuInit(0));
    MUST(cuDevicePrimaryCtxRetain(&library_context, 0));
    PART(wrapped_handles);
    MUST(cuDevicePrimaryCtxRelease(0));
}
