/* What the driver adds to AMD's HIP, and how look-ups and graphs scale. The argument is HIP's library. */
#include "measure.h"
#include <dlfcn.h>

enum { CALLS = 20000, FEW = 1000, MANY = 100000 };

static void stream_query(const char *library) {
    void *hip = dlopen(library, RTLD_NOW);
    MUST(!hip);
    /* The two APIs agree on these signatures, and on the code for "not ready". */
    __typeof__(cuStreamCreate) *create[] = {cuStreamCreate, dlsym(hip, "hipStreamCreateWithFlags")};
    __typeof__(cuStreamQuery) *query[] = {cuStreamQuery, dlsym(hip, "hipStreamQuery")};
    __typeof__(cuStreamSynchronize) *wait[] = {cuStreamSynchronize, dlsym(hip, "hipStreamSynchronize")};
    __typeof__(cuLaunchHostFunc) *launch[] = {cuLaunchHostFunc, dlsym(hip, "hipLaunchHostFunc")};
    CUstream stream[2];
    EACH_SIDE MUST(create[side](&stream[side], CU_STREAM_NON_BLOCKING));
    MEASURE_BETWEEN(CALLS, HOLD(launch[side], stream[side]), MUST(query[side](stream[side]) != CUDA_ERROR_NOT_READY),
                    RELEASE(); MUST(wait[side](stream[side])));
    report_time("cuStreamQuery against hipStreamQuery, busy", 1, "ns");
    MEASURE_BETWEEN(CALLS, , MUST(query[side](stream[side])), );
    report_time("cuStreamQuery against hipStreamQuery, idle", 1, "ns");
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
    MUST(argc != 2);
    MUST(cuInit(0) ?: cuDevicePrimaryCtxRetain(&context, 0) ?: cuCtxSetCurrent(context));
    stream_query(argv[1]);
    look_ups("look-up among 100,000 allocations against 1,000, the same addresses", 1);
    look_ups("look-up among 100,000 allocations against 1,000, spread over all", MANY / FEW);
    node_deletion();
    return 0;
}
