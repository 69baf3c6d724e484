// One kernel, through calls that every runtime from 11.8 on has.
#include "check.cuh"

__device__ int base = 40;

__global__ void add_to_base(int *value) { *value += base; }

int main() {
    int *value = managed<int>(1), version;
    *value = 2;
    add_to_base<<<1, 1>>>(value);
    MUST(cudaGetLastError());
    MUST(cudaDeviceSynchronize());
    MUST(cudaRuntimeGetVersion(&version));
    std::printf("%d from runtime %d\n", *value, version);
}
