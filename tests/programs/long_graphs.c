/* Graphs whose kernels go to HIP in runs. Each step depends on the order, so a lost, repeated or stale one shows. */
#include "expect.h"

#define STEP(name, factor)                                                                                       \
    ".visible .entry " name "(.param .u64 at, .param .u32 add) { .reg .b64 %a; .reg .b32 %v, %k, %n;\n"          \
    "ld.param.u64 %a, [at]; ld.param.u32 %k, [add]; mov.u32 %n, %nctaid.y; ld.global.u32 %v, [%a];\n"            \
    ".reg .pred %p; .reg .b32 %y; mov.u32 %y, %ctaid.y; setp.ne.u32 %p, %y, 0; @%p ret;\n"                       \
    "mad.lo.u32 %v, %v, " factor ", %k; add.u32 %v, %v, %n; st.global.u32 [%a], %v; ret; }\n"

enum { LONGEST = 2500, USUAL = 40 };
typedef struct { uint32_t factor, add, rows, is_off; CUgraphNode node; } Step;
typedef struct { CUdeviceptr at; uint32_t expected; size_t count; Step steps[LONGEST]; } Row;

static CUmodule module;
static CUfunction by_factor[6];
static CUstream streams[2];
static CUgraph graph;
static CUgraphExec exec;
static Row rows[2];

static const CUDA_KERNEL_NODE_PARAMS *parameters(Row *row, Step *step) {
    static CUDA_KERNEL_NODE_PARAMS node;
    static void *arguments[2];
    arguments[0] = &row->at, arguments[1] = &step->add;
    node = (CUDA_KERNEL_NODE_PARAMS){by_factor[step->factor], 1, step->rows, 1, 1, 1, 1, 0, arguments};
    return &node;
}

static CUgraphNode add_steps(Row *row, size_t count, CUgraphNode *after, size_t dependencies) {
    for (; count--; after = &row->steps[row->count++].node, dependencies = 1) {
        Step *step = &row->steps[row->count];
        *step = (Step){3, row->count * 7, 1};
        OK(cuGraphAddKernelNode(&step->node, graph, after, dependencies, parameters(row, step)));
    }
    return *after;
}

static void begin(void) {
    OK(cuGraphCreate(&graph, 0));
    for (Row *row = rows; row < rows + 2; row++) {
        row->count = row->expected = 0;
        OK(cuMemAlloc(&row->at, 4) ?: cuMemsetD32(row->at, 0, 1) ?: cuCtxSynchronize());
    }
}

static void launch(CUstream stream) {
    OK(cuGraphLaunch(exec, stream));
    for (Row *row = rows; row < rows + 2; row++)
        for (Step *step = row->steps; step < row->steps + row->count; step++)
            if (!step->is_off) row->expected = row->expected * step->factor + step->add + step->rows;
}

#define CHECK() ASSERT(!cuCtxSynchronize() && device_word(rows[0].at) == rows[0].expected && device_word(rows[1].at) == rows[1].expected)

static void launch_thrice(void) {
    for (int round = 0; round < 3; round++) launch(streams[round % 2]);
}

static void change(Step *step) { OK(cuGraphExecKernelNodeSetParams(exec, step->node, parameters(rows, step))); }

static void one_row(size_t count) {
    begin();
    add_steps(rows, count, NULL, 0);
    OK(cuGraphInstantiate(&exec, graph, 0));
    launch_thrice(), CHECK();
}

static void updates(void) {
    Step *steps = rows->steps;
    atomic_int may_go = 0;
    one_row(USUAL);
    /* Launches that have not begun keep the arguments that they had. */
    OK(cuLaunchHostFunc(streams[0], hold, &may_go));
    for (int round = 0; round < 5; round++) steps[round * 9].add += 100, steps[round * 9].rows++, change(&steps[round * 9]), launch(streams[0]);
    may_go = 1;
    CHECK();
    /* Making another of HIP's graphs waits for nothing. */
    may_go = 0;
    OK(cuLaunchHostFunc(streams[0], hold, &may_go));
    steps[5].factor = 5, change(&steps[5]), launch_thrice();
    may_go = 1;
    CHECK();
    for (int round = 0; round < 4; round++) {
        OK(cuGraphNodeSetEnabled(exec, steps[round / 2].node, round % 2));
        steps[round / 2].is_off = !(round % 2), launch_thrice(), CHECK();
    }
    /* Enough to wear HIP's graph out. */
    for (int round = 0; round < 300; round++) {
        for (Step *step = steps; step < steps + USUAL; step++) {
            step->add += round;
            OK(cuGraphKernelNodeSetParams(step->node, parameters(rows, step)));
        }
        OK(cuGraphExecUpdate(exec, graph, &(CUgraphExecUpdateResultInfo){0}));
        launch(streams[0]);
    }
    CHECK();
    may_go = 0;
    OK(cuLaunchHostFunc(streams[0], hold, &may_go));
    launch(streams[0]);
    OK(cuGraphExecDestroy(exec));
    may_go = 1;
    CHECK();
}

/* Each row goes on in the other's branch, so only the edges keep it in order. */
static void branches(void) {
    CUgraphNode ends[2];
    begin();
    for (int part = 0; part < 4; part++) {
        CUgraphNode first = add_steps(rows + part % 2, 12 + 30 * (part % 2), ends, part ? 2 : 0);
        ends[1] = add_steps(rows + !(part % 2), 20, ends, part ? 2 : 0), ends[0] = first;
    }
    OK(cuGraphInstantiate(&exec, graph, 0));
    launch_thrice(), CHECK();
}

/* Each of HIP's graphs takes a hardware queue. Streams that are made later must still not hold each other up. */
static void streams_after_many_graphs(void) {
    CUstream later[5];
    CUdeviceptr words;
    for (int i = 0; i < 12; i++) one_row(USUAL);
    OK(cuMemAlloc(&words, 8) ?: cuMemsetD32(words, 0, 2) ?: cuCtxSynchronize());
    for (size_t i = 0; i < COUNT(later); i++) OK(cuStreamCreate(&later[i], CU_STREAM_NON_BLOCKING));
    for (size_t i = 0; i < COUNT(streams); i++) OK(cuStreamWaitValue32(streams[i], words, 1, CU_STREAM_WAIT_VALUE_EQ));
    for (size_t i = 0; i < COUNT(later); i++) {
        OK(cuStreamWriteValue32(later[i], words + 4, 1, 0) ?: cuStreamSynchronize(later[i]));
        OK(i + 1 < COUNT(later) ? cuStreamWaitValue32(later[i], words, 1, CU_STREAM_WAIT_VALUE_EQ) : cuStreamWriteValue32(later[i], words, 1, 0));
    }
    CHECK();
}

static void unloading(void) {
    one_row(USUAL);
    OK(cuModuleUnload(module));
    EXPECT(CUDA_ERROR_INVALID_HANDLE, cuGraphLaunch(exec, streams[0]));
    OK(cuGraphExecDestroy(exec) ?: cuGraphDestroy(graph));
    CHECK();
}

int main(void) {
    alarm(120);
    start();
    OK(cuModuleLoadData(&module, PTX(STEP("three", "3") STEP("five", "5"))));
    OK(cuModuleGetFunction(&by_factor[3], module, "three") ?: cuModuleGetFunction(&by_factor[5], module, "five"));
    OK(cuStreamCreate(&streams[0], CU_STREAM_NON_BLOCKING) ?: cuStreamCreate(&streams[1], CU_STREAM_NON_BLOCKING));
    streams_after_many_graphs(), updates(), branches(), one_row(LONGEST), unloading();
    return 0;
}
