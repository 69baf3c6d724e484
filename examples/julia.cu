// julia.ptx is this file, compiled by nvcc 12.8: nvcc -O3 -arch=sm_80 -ptx julia.cu
#include "julia.h"

// Fills `steps`, and adds their sum to `total` with one atomic for each warp.
extern "C" __global__ void julia(int *steps, unsigned *total, int width, int height) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    int count = 0;
    if (column < width && row < height) steps[row * width + column] = count = escape_steps(column, row, width, height);
    for (int distance = 16; distance > 0; distance /= 2) count += __shfl_down_sync(~0u, count, distance);
    if (threadIdx.x == 0) atomicAdd(total, count);
}
