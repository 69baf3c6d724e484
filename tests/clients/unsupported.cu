// For `redshim doctor`: one kernel and two calls that cannot work, beside some that can.
#include <cuda.h>

#include <cstdio>

__global__ void fine(int *value) { *value = 1; }

__global__ void needs_clusters() { asm("barrier.cluster.arrive;"); }

int main() {
    cudaIpcMemHandle_t handle;
    std::puts("it ran");
    fine<<<1, 1>>>(nullptr);
    needs_clusters<<<1, 1>>>();
    return cuInit(0) + cuGraphicsUnregisterResource(nullptr) + cudaIpcGetMemHandle(&handle, nullptr);
}
