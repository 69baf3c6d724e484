// With callee.cu, a program of separately compiled objects (-rdc).
#include "check.cuh"

extern __device__ int calls;
__device__ int triple_plus_offset(int x);
void set_callee_offset(int value);

// callee.cu has one of the same name.
static __device__ int offset = 1000;

__global__ void apply(int *values) { values[threadIdx.x] = triple_plus_offset(threadIdx.x) + offset; }

void separate_objects() {
    int *values = managed<int>(32), count, own = 2000;
    MUST(cudaMemcpyToSymbol(offset, &own, sizeof own));
    set_callee_offset(50);
    apply<<<1, 32>>>(values);
    MUST(cudaMemcpyFromSymbol(&count, calls, sizeof count));
    EXPECT(count == 32);
    for (int i = 0; i < 32; i++) EXPECT(values[i] == 3 * i + 2050);
}

int main(int argc, char **argv) { PART(separate_objects); }
