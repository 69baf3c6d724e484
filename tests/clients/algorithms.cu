// Thrust and CUB, checked against the standard library.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cub/block/block_radix_sort.cuh>
#include <cub/device/device_histogram.cuh>
#include <numeric>
#include <random>
#include <vector>

#include "check.cuh"

std::vector<int> random_values(size_t count) {
    std::minstd_rand random(1);
    std::vector<int> values(count);
    for (int &value : values) value = int(random() % 20000) - 10000;
    return values;
}

std::vector<int> on_host(const thrust::device_vector<int> &values) {
    std::vector<int> copy(values.size());
    thrust::copy(values.begin(), values.end(), copy.begin());
    return copy;
}

// Long enough for several blocks, which then pass results to each other.
void thrust_algorithms() {
    std::vector<int> host = random_values(20000);
    thrust::device_vector<int> device(host.begin(), host.end());
    EXPECT(thrust::reduce(device.begin(), device.end()) == std::accumulate(host.begin(), host.end(), 0));

    thrust::sort(device.begin(), device.end());
    std::sort(host.begin(), host.end());
    EXPECT(on_host(device) == host);

    thrust::inclusive_scan(device.begin(), device.end(), device.begin());
    std::partial_sum(host.begin(), host.end(), host.begin());
    EXPECT(on_host(device) == host);
}

__global__ void sort_in_block(int *values) {
    using Sort = cub::BlockRadixSort<int, 64, 2>;
    __shared__ Sort::TempStorage storage;
    int own[2] = {values[2 * threadIdx.x], values[2 * threadIdx.x + 1]};
    Sort(storage).Sort(own);
    values[2 * threadIdx.x] = own[0];
    values[2 * threadIdx.x + 1] = own[1];
}

void cub_algorithms() {
    std::vector<int> host = random_values(5000), expected(10);
    int *values = managed<int>(host.size()), *bins = managed<int>(10);
    std::copy(host.begin(), host.end(), values);
    size_t bytes = 0;
    auto count = [&](void *scratch) {
        MUST(cub::DeviceHistogram::HistogramEven(scratch, bytes, values, bins, 11, -10000, 10000, 5000));
    };
    count(nullptr);
    count(managed<char>(bytes));
    sort_in_block<<<1, 64>>>(values);
    MUST(cudaDeviceSynchronize());
    for (int value : host) expected[(value + 10000) / 2000]++;
    EXPECT(std::equal(expected.begin(), expected.end(), bins));
    std::sort(host.begin(), host.begin() + 128);
    EXPECT(std::equal(host.begin(), host.end(), values));
}

int main(int argc, char **argv) {
    PART(thrust_algorithms);
    PART(cub_algorithms);
}
