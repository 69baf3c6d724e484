// What programs do through NVIDIA's runtime library, each part with its results checked.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <thread>
#include <vector>

#include "check.cuh"

namespace cg = cooperative_groups;

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int total = 100;
__managed__ int tally = 7;

__global__ void scale_add(int *values, int count, int factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] = values[i] * factor + i;
}

void launches() {
    const int count = 1000;
    std::vector<int> host(count, 5);
    int *values;
    MUST(cudaMalloc(&values, count * sizeof(int)));
    MUST(cudaMemcpy(values, host.data(), count * sizeof(int), cudaMemcpyHostToDevice));
    scale_add<<<8, 128>>>(values, count, 3);
    MUST(cudaMemcpy(host.data(), values, count * sizeof(int), cudaMemcpyDeviceToHost));
    for (int i = 0; i < count; i++) EXPECT(host[i] == 15 + i);
    scale_add<<<1, 2048>>>(values, count, 3);
    EXPECT(cudaGetLastError() != cudaSuccess);
    MUST(cudaFree(values));

    cudaDeviceProp device;
    cudaFuncAttributes kernel;
    MUST(cudaGetDeviceProperties(&device, 0));
    MUST(cudaFuncGetAttributes(&kernel, scale_add));
    EXPECT(kernel.maxThreadsPerBlock == 1024);
    printf("compute capability %d.%d\n", device.major, device.minor);
}

__global__ void weigh() { atomicAdd(&total, weights[threadIdx.x]); }

void symbols() {
    int replacement = 40, result;
    MUST(cudaMemcpyToSymbol(weights, &replacement, sizeof(int), 3 * sizeof(int)));
    weigh<<<1, 4>>>();
    MUST(cudaMemcpyFromSymbol(&result, total, sizeof(int)));
    EXPECT(result == 146);
}

__global__ void count_into(int *values) { values[threadIdx.x] += atomicAdd(&tally, 1) >= 10; }

void managed_memory() {
    EXPECT(tally == 7);
    tally = 10;
    int *values = managed<int>(64);
    count_into<<<1, 64>>>(values);
    MUST(cudaDeviceSynchronize());
    EXPECT(tally == 74);
    for (int i = 0; i < 64; i++) EXPECT(values[i] == 1);
    MUST(cudaFree(values));
}

__global__ void greet(double x) { printf("thread %d says %s %.2f\n", threadIdx.x, "hello", x); }

void printing() { greet<<<1, 1>>>(2.5); }

__global__ void group_sums(int *sums) {
    auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<16>(block);
    int sum = cg::reduce(tile, int(block.thread_rank()), cg::plus<int>());
    if (tile.thread_rank() == 0) sums[tile.meta_group_rank()] = sum;
#if __CUDA_ARCH__ >= 800
    auto warps = cg::tiled_partition<64>(block);
#else
    __shared__ cg::block_tile_memory<64> scratch;
    auto warps = cg::tiled_partition<64>(cg::this_thread_block(scratch));
#endif
    sums[5] = cg::reduce(warps, int(block.thread_rank()), cg::plus<int>());
    block.sync();
    if (block.thread_rank() % 3 == 0) {
        auto active = cg::coalesced_threads();
        if (active.thread_rank() == 0) atomicAdd(&sums[4], active.size());
    }
}

__global__ void exchange_across_grid(int *values) {
    auto grid = cg::this_grid();
    values[grid.thread_rank()] = grid.thread_rank();
    grid.sync();
    int opposite = values[grid.size() - 1 - grid.thread_rank()];
    grid.sync();
    values[grid.thread_rank()] = opposite;
}

void groups() {
    int *values = managed<int>(128);
    group_sums<<<1, 64>>>(values);
    MUST(cudaDeviceSynchronize());
    for (int tile = 0; tile < 4; tile++) EXPECT(values[tile] == 120 + 256 * tile);
    EXPECT(values[4] == 22 && values[5] == 2016);
}

void grid_groups() {
    int *values = managed<int>(128);
    void *arguments[] = {&values};
    MUST(cudaLaunchCooperativeKernel((void *)exchange_across_grid, 2, 64, arguments));
    MUST(cudaDeviceSynchronize());
    for (int i = 0; i < 128; i++) EXPECT(values[i] == 127 - i);
}

void thread_streams() {
    std::vector<std::thread> threads;
    for (int factor = 1; factor <= 4; factor++)
        threads.emplace_back([factor] {
            int *pinned, *values;
            MUST(cudaMallocHost(&pinned, 64 * sizeof(int)));
            MUST(cudaMallocAsync(&values, 64 * sizeof(int), cudaStreamPerThread));
            MUST(cudaMemsetAsync(values, 0, 64 * sizeof(int), cudaStreamPerThread));
            for (int round = 0; round < 2; round++)
                scale_add<<<1, 64, 0, cudaStreamPerThread>>>(values, 64, factor);
            MUST(cudaMemcpyAsync(pinned, values, 64 * sizeof(int), cudaMemcpyDefault, cudaStreamPerThread));
            MUST(cudaFreeAsync(values, cudaStreamPerThread));
            MUST(cudaStreamSynchronize(cudaStreamPerThread));
            for (int i = 0; i < 64; i++) EXPECT(pinned[i] == i * factor + i);
            MUST(cudaFreeHost(pinned));
        });
    for (auto &thread : threads) thread.join();
}

void graphs() {
    int *values = managed<int>(32);
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    MUST(cudaStreamCreate(&stream));
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    scale_add<<<1, 32, 0, stream>>>(values, 32, 2);
    scale_add<<<1, 32, 0, stream>>>(values, 32, 3);
    MUST(cudaStreamEndCapture(stream, &graph));
    MUST(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    MUST(cudaStreamSynchronize(stream));
    EXPECT(values[1] == 0);
    for (int round = 0; round < 2; round++) MUST(cudaGraphLaunch(runnable, stream));
    MUST(cudaStreamSynchronize(stream));
    for (int i = 0; i < 32; i++) EXPECT(values[i] == 28 * i);
    MUST(cudaGraphExecDestroy(runnable));
    MUST(cudaGraphDestroy(graph));
    MUST(cudaStreamDestroy(stream));
}

__global__ void fail() { __trap(); }

// A fault stays until a reset, after which variables have their first values again.
void reset() {
    fail<<<1, 1>>>();
    EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
    void *refused;
    EXPECT(cudaMalloc(&refused, 4) == cudaErrorLaunchFailure);
    MUST(cudaDeviceReset());
    cudaGetLastError();
    symbols();
    launches();
}

int main(int argc, char **argv) {
    PART(launches);
    PART(symbols);
    PART(managed_memory);
    PART(printing);
    PART(groups);
    PART(grid_groups);
    PART(thread_streams);
    PART(graphs);
    PART(reset);
}
