/* What the driver adds to AMD's HIP, and how look-ups and graphs scale.
 *
 *   over_hip HIP_LIBRARY EMPTY_PTX EMPTY_CODE_OBJECT */
#include "measure.h"
#include <dlfcn.h>

enum { CALLS = 20000, FEW = 1000, MANY = 100000 };

static void *hip;

#define BOTH(name, ours, theirs) __typeof__(ours) *name[] = {ours, dlsym(hip, theirs)}

static void stream_query(void) {
    /* The two APIs agree on these signatures, and on the code for "not ready". */
    BOTH(create, cuStreamCreate, "hipStreamCreateWithFlags");
    BOTH(query, cuStreamQuery, "hipStreamQuery");
    BOTH(wait, cuStreamSynchronize, "hipStreamSynchronize");
    BOTH(launch, cuLaunchHostFunc, "hipLaunchHostFunc");
    CUstream stream[2];
    EACH_SIDE MUST(create[side](&stream[side], CU_STREAM_NON_BLOCKING));
    MEASURE_BETWEEN(CALLS, HOLD(launch[side], stream[side]), MUST(query[side](stream[side]) != CUDA_ERROR_NOT_READY),
                    RELEASE(); MUST(wait[side](stream[side])));
    report_time("cuStreamQuery against hipStreamQuery, busy", 1, "ns");
    MEASURE_BETWEEN(CALLS, , MUST(query[side](stream[side])), );
    report_time("cuStreamQuery against hipStreamQuery, idle", 1, "ns");
}

/* The stream is held, so that the simulator does not take the processor meanwhile. */
static void graph_launch(char **files) {
    BOTH(load, cuModuleLoad, "hipModuleLoad");
    BOTH(find, cuModuleGetFunction, "hipModuleGetFunction");
    BOTH(create, cuStreamCreate, "hipStreamCreateWithFlags");
    BOTH(begin, cuStreamBeginCapture, "hipStreamBeginCapture");
    BOTH(launch_kernel, cuLaunchKernel, "hipModuleLaunchKernel");
    BOTH(end, cuStreamEndCapture, "hipStreamEndCapture");
    BOTH(instantiate, cuGraphInstantiateWithFlags, "hipGraphInstantiateWithFlags");
    BOTH(launch, cuGraphLaunch, "hipGraphLaunch");
    BOTH(call, cuLaunchHostFunc, "hipLaunchHostFunc");
    BOTH(wait, cuStreamSynchronize, "hipStreamSynchronize");
    CUstream stream[2];
    CUgraphExec exec[2];
    EACH_SIDE {
        CUmodule module;
        CUfunction empty;
        CUgraph graph;
        MUST(load[side](&module, files[side]) ?: find[side](&empty, module, "empty") ?: create[side](&stream[side], CU_STREAM_NON_BLOCKING));
        MUST(begin[side](stream[side], CU_STREAM_CAPTURE_MODE_RELAXED));
        for (int i = 0; i < 1000; i++) MUST(launch_kernel[side](empty, 1, 1, 1, 1, 1, 1, 0, stream[side], (void *[]){(char[64]){0}}, NULL));
        MUST(end[side](stream[side], &graph) ?: instantiate[side](&exec[side], graph, 0) ?: launch[side](exec[side], stream[side]));
        MUST(wait[side](stream[side]));
    }
    MEASURE_BETWEEN(1, HOLD(call[side], stream[side]), MUST(launch[side](exec[side], stream[side])), RELEASE(); MUST(wait[side](stream[side])));
    report_time("cuGraphLaunch against hipGraphLaunch, 1,000 kernels", 1e3, "us");
}

static CUdeviceptr addresses[MANY];
static size_t live;

static void keep_alive(size_t count) {
    for (; live < count; live++) MUST(cuMemAllocAsync(&addresses[live], 1024, NULL));
    for (; live > count; live--) MUST(cuMemFreeAsync(addresses[live - 1], NULL));
}

/* Each side looks 1,000 addresses up. Spread out, they also miss the processor's caches more. */
static void look_ups(const char *name, size_t stride) {
    size_t bytes, next = 0;
    MEASURE_BETWEEN(CALLS, keep_alive(side == OURS ? MANY : FEW),
                    MUST(cuMemGetAddressRange(NULL, &bytes, addresses[next++ * 617 % FEW * (side == OURS ? stride : 1)])), );
    report_time(name, 1, "ns");
}

static CUgraph graph;
static CUgraphNode leaves[MANY];

/* One root, on which all the others depend. */
static void fan_out(size_t count) {
    CUgraphNode root;
    MUST(cuGraphCreate(&graph, 0) ?: cuGraphAddEmptyNode(&root, graph, NULL, 0));
    for (size_t i = 0; i < count; i++) MUST(cuGraphAddEmptyNode(&leaves[i], graph, &root, 1));
}

static void delete_leaves(size_t count) {
    for (size_t i = 0; i < count; i++) MUST(cuGraphDestroyNode(leaves[i]));
}

static void node_deletion(void) {
    const size_t counts[] = {50000, 5000};
    samples = 7;
    MEASURE_BETWEEN(1, fan_out(counts[side]), delete_leaves(counts[side]), MUST(cuGraphDestroy(graph)));
    report_time("deleting 50,000 nodes of a fanned-out graph against 5,000", 1e6, "ms");
}

int main(int argc, char **argv) {
    CUcontext context;
    MUST(argc != 4);
    MUST(cuInit(0) ?: cuDevicePrimaryCtxRetain(&context, 0) ?: cuCtxSetCurrent(context));
    MUST(!(hip = dlopen(argv[1], RTLD_NOW)));
    stream_query();
    graph_launch(argv + 2);
    look_ups("look-up among 100,000 allocations against 1,000, the same addresses", 1);
    look_ups("look-up among 100,000 allocations against 1,000, spread over all", MANY / FEW);
    node_deletion();
    return 0;
}
