/* Uses the library of tests/stand_in, whose path is the argument, as a program uses cuBLAS. Run it on a
 * small device. */
#include "expect.h"
#include <dlfcn.h>

static const CUresult DEMO_BAD_ARGUMENT = 1, DEMO_ABSENT = 2, DEMO_BUG = 3, DEMO_DRIVER_FAILED = 4;

static CUresult (*demoFill)(CUstream, CUdeviceptr, const uint32_t *value, size_t count);
static CUresult (*demoLast)(const uint32_t *, int count, uint32_t *last);
static CUresult (*demoWatchContext)(void), (*demoEndedContexts)(uint32_t *), (*demoSort)(void);
static CUstream stream, other;
static CUdeviceptr words;

static void edge(void) {
    uint32_t last;
    OK(demoLast((uint32_t[]){1, 2, 3}, 3, &last));
    ASSERT(last == 3);
    EXPECT(DEMO_BAD_ARGUMENT, demoLast(NULL, 3, &last));
    EXPECT(DEMO_BUG, demoLast(&last, 0, &last));
    EXPECT(DEMO_ABSENT, demoSort());
    EXPECT(DEMO_DRIVER_FAILED, demoWatchContext());
}

/* The library's work counts as the stream's, and no two streams share a workspace. */
static void order(void) {
    atomic_int released = 0;
    OK(cuLaunchHostFunc(stream, hold, &released) ?: demoFill(stream, words, &(uint32_t){1}, 1));
    OK(demoFill(other, words + 4, &(uint32_t){2}, 1) ?: demoFill(NULL, words + 8, &(uint32_t){3}, 1));
    EXPECT(CUDA_ERROR_NOT_READY, cuStreamQuery(NULL));
    released = 1;
    OK(cuStreamSynchronize(other));
    ASSERT(device_word(words) == 1 && device_word(words + 4) == 2 && device_word(words + 8) == 3);
    uint32_t *last;
    OK(cuMemAllocHost((void **)&last, 8 * MIB) ?: demoFill(other, DPTR(last), &(uint32_t){4}, 2 * MIB) ?: cuStreamSynchronize(other));
    ASSERT(last[2 * MIB - 1] == 4);
}

static void capture(void) {
    uint32_t value = 5;
    CUgraph graph, clone;
    CUgraphExec exec;
    size_t nodes;
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL) ?: demoFill(stream, words, &value, 1));
    OK(cuMemcpyDtoDAsync(words + 4, words, 4, stream) ?: cuStreamEndCapture(stream, &graph) ?: cuGraphGetNodes(graph, NULL, &nodes));
    ASSERT(nodes == 2 && device_word(words) == 1);
    value = 6;
    OK(cuGraphClone(&clone, graph) ?: cuGraphDestroy(graph) ?: cuGraphInstantiate(&exec, clone, 0) ?: cuGraphDestroy(clone));
    for (int round = 0; round < 2; round++) {
        OK(cuMemsetD32(words, 0, 2) ?: cuGraphLaunch(exec, stream));
        ASSERT(device_word(words + 4) == 5);
    }
    OK(cuGraphExecDestroy(exec));
}

/* A workspace that does not fit is refused, and one that did is there for the program afterwards. */
static void workspace(void) {
    size_t available;
    CUdeviceptr half, most;
    OK(cuCtxSynchronize() ?: cuMemGetInfo(&available, NULL) ?: cuMemAlloc(&half, available / 3));
    EXPECT(DEMO_DRIVER_FAILED, demoFill(stream, half, &(uint32_t){7}, available));
    OK(demoFill(stream, half, &(uint32_t){7}, available / 12));
    ASSERT(device_word(half) == 7);
    OK(cuMemFree(half) ?: cuMemAlloc(&most, available / 10 * 7) ?: cuMemFree(most));
}

static void contexts(void) {
    CUcontext second;
    uint32_t ended;
    OK(demoWatchContext() ?: cuCtxCreate_v2(&second, 0, 0) ?: demoWatchContext());
    EXPECT(DEMO_DRIVER_FAILED, demoFill(stream, words, &ended, 1));
    OK(cuCtxDestroy(second) ?: demoEndedContexts(&ended));
    ASSERT(ended == 1);
    OK(cuDevicePrimaryCtxReset(0) ?: cuDevicePrimaryCtxReset(0) ?: demoEndedContexts(&ended));
    ASSERT(ended == 2);
}

int main(int argc, char **argv) {
    void *library = dlopen(argv[1], RTLD_NOW);
    ASSERT(library);
#define FIND(name) ASSERT(name = dlsym(library, #name))
    FIND(demoFill), FIND(demoLast), FIND(demoWatchContext), FIND(demoEndedContexts), FIND(demoSort);
    alarm(120);
    edge();
    start();
    OK(cuStreamCreate(&stream, 0) ?: cuStreamCreate(&other, CU_STREAM_NON_BLOCKING) ?: cuMemAlloc(&words, 12));
    order(), capture(), workspace(), contexts();
    return 0;
}
