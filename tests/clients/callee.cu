// See caller.cu.
__device__ int calls;
static __device__ int offset;

__device__ int triple_plus_offset(int x) {
    atomicAdd(&calls, 1);
    return 3 * x + offset;
}

static __global__ void set(int value) { offset = value; }

void set_callee_offset(int value) { set<<<1, 1>>>(value); }
