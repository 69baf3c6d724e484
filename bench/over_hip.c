/* What the driver adds to AMD's HIP, in one process, and how look-ups scale. Prints
 * `name: ours, reference` in nanoseconds. The argument is HIP's library. */
#include "measure.h"
#include <dlfcn.h>

enum { CALLS = 20000, FEW = 1000, MANY = 100000 };

static void report(const char *name, double ours, double reference) { printf("%s: %.1f, %.1f\n", name, ours, reference); }

static void stream_query(const char *library) {
    void *hip = dlopen(library, RTLD_NOW), *theirs;
    int (*create)(void **, unsigned) = dlsym(hip, "hipStreamCreateWithFlags"), (*query)(void *) = dlsym(hip, "hipStreamQuery");
    int (*launch)(void *, CUhostFn, void *) = dlsym(hip, "hipLaunchHostFunc"), (*wait)(void *) = dlsym(hip, "hipStreamSynchronize");
    CUstream ours;
    double ns[2];
    MUST(!hip ?: create(&theirs, CU_STREAM_NON_BLOCKING) ?: cuStreamCreate(&ours, CU_STREAM_NON_BLOCKING));
    MEASURE_BETWEEN(ns[0], CALLS, HOLD(cuLaunchHostFunc, ours), MUST(cuStreamQuery(ours) != CUDA_ERROR_NOT_READY), RELEASE());
    MEASURE_BETWEEN(ns[1], CALLS, HOLD(launch, theirs), MUST(query(theirs) != CUDA_ERROR_NOT_READY), RELEASE());
    report("cuStreamQuery against hipStreamQuery, busy", ns[0], ns[1]);
    MUST(wait(theirs));
    MEASURE(ns[0], CALLS, MUST(cuStreamQuery(ours)));
    MEASURE(ns[1], CALLS, MUST(query(theirs)));
    report("cuStreamQuery against hipStreamQuery, idle", ns[0], ns[1]);
}

/* The same number of addresses is looked up each time, spread over all that are live. */
static void look_ups(void) {
    static CUdeviceptr addresses[MANY];
    double ns[2];
    size_t live = 0, bytes, next = 0;
    for (int many = 0; many < 2; many++) {
        for (; live < (many ? MANY : FEW); live++) MUST(cuMemAllocAsync(&addresses[live], 1024, NULL));
        MEASURE(ns[many], CALLS, MUST(cuMemGetAddressRange(NULL, &bytes, addresses[next++ * 617 % FEW * (live / FEW)])));
    }
    report("look-up among 100,000 allocations against 1,000", ns[1], ns[0]);
}

int main(int argc, char **argv) {
    CUcontext context;
    MUST(argc != 2 ?: cuInit(0) ?: cuDevicePrimaryCtxRetain(&context, 0) ?: cuCtxSetCurrent(context));
    stream_query(argv[1]);
    look_ups();
    return 0;
}
