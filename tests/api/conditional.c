/* Conditional nodes: if, while and switch. */
#include "graph.h"

/* steer(handle, word, step): *word += step, and the condition becomes *word. */
static const char steer_ptx[] = ".version 8.3\n.target sm_75\n.address_size 64\n"
    ".extern .func cudaGraphSetConditional(.param .b64 handle, .param .b32 value);\n"
    ".visible .entry steer(.param .u64 handle, .param .u64 word, .param .u32 step) {\n"
    "  .reg .b32 %r<2>; .reg .b64 %a<2>;\n"
    "  ld.param.u64 %a0, [handle]; ld.param.u64 %a1, [word]; ld.param.u32 %r0, [step];\n"
    "  ld.u32 %r1, [%a1]; add.u32 %r1, %r1, %r0; st.u32 [%a1], %r1;\n"
    "  { .param .b64 h; .param .b32 v; st.param.b64 [h], %a0; st.param.b32 [v], %r1;\n"
    "    call.uni cudaGraphSetConditional, (h, v); }\n"
    "  ret;\n"
    "}\n";

enum { IF = CU_GRAPH_COND_TYPE_IF, WHILE = CU_GRAPH_COND_TYPE_WHILE, SWITCH = CU_GRAPH_COND_TYPE_SWITCH };
typedef CUgraphConditionalHandle Condition;

static CUfunction steer, scale_add;
static CUgraphNode last_node;

static void load(void) { steer = new_function(steer_ptx, "steer"), scale_add = new_function(basic_ptx, "scale_add"); }

static void set_word(CUdeviceptr word, unsigned value) { MUST(cuMemsetD32(word, value, 1) ?: cuCtxSynchronize()); }

static Condition new_condition(CUgraph graph, unsigned value, unsigned flags) {
    Condition condition;
    MUST(cuGraphConditionalHandleCreate(&condition, graph, primary, value, flags));
    return condition;
}

static CUgraphNodeParams conditional(Condition condition, int type, unsigned size) {
    return (CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_CONDITIONAL, .conditional = {condition, type, size, NULL, primary}};
}

static CUresult try_add(CUgraph graph, CUgraphNodeParams parameters) { return cuGraphAddNode(&last_node, graph, NULL, NULL, 0, &parameters); }

static CUgraph *add_conditional(CUgraph graph, CUgraphNode after, Condition condition, int type, unsigned size) {
    CUgraphNodeParams parameters = conditional(condition, type, size);
    MUST(cuGraphAddNode(&last_node, graph, &after, NULL, !!after, &parameters));
    return parameters.conditional.phGraph_out;
}

static CUgraphNode add_steer(CUgraph graph, CUgraphNode after, Condition condition, CUdeviceptr word, int step) {
    CUDA_KERNEL_NODE_PARAMS kernel = {steer, 1, 1, 1, 1, 1, 1, 0, (void *[]){&condition, &word, &step}};
    CUgraphNode node;
    MUST(cuGraphAddKernelNode(&node, graph, &after, !!after, &kernel));
    return node;
}

/* A graph with one conditional node, whose condition is 1. */
static CUgraph with_if(CUgraph *body) {
    CUgraph graph = new_graph();
    *body = *add_conditional(graph, NULL, new_condition(graph, 1, CU_GRAPH_COND_ASSIGN_DEFAULT), IF, 1);
    return graph;
}

static const char *instantiation(CUgraph graph) {
    CUDA_GRAPH_INSTANTIATE_PARAMS parameters = {0};
    CUgraphExec exec;
    CUresult result = cuGraphInstantiateWithParams(&exec, graph, &parameters);
    if (!result) MUST(cuGraphExecDestroy(exec));
    return fmt("%s, result %d", result_name(result), parameters.result_out);
}

CASE(choices) {
    CUdeviceptr input = new_device(8), output = input + 4;
    load();
    static const struct { const char *name; int type, size; } kinds[] = {{"if", IF, 1}, {"if else", IF, 2}, {"switch 1", SWITCH, 1}, {"switch 3", SWITCH, 3}};
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        CUgraph graph = new_graph();
        Condition condition = new_condition(graph, 0, 0);
        CUgraph *bodies = add_conditional(graph, add_steer(graph, NULL, condition, input, 0), condition, kinds[kind].type, kinds[kind].size);
        add_kernel(graph, last_node, scale_add, output, 1);
        for (int i = 0; i < kinds[kind].size; i++) add_kernel(bodies[i], NULL, scale_add, output, 100 * (i + 1));
        CUgraphExec exec = new_executable(graph);
        for (int value = -1; value < 4; value++) {
            set_word(input, value), set_word(output, 0);
            QUERY(fmt("%s at %d", kinds[kind].name, value), run_executable(exec), num(device_word(output)));
        }
    }
}

CASE(loops) {
    CUdeviceptr outer = new_device(12), inner = outer + 4, output = outer + 8;
    load();
    CUgraph graph = new_graph();
    Condition first = new_condition(graph, 0, 0), second = new_condition(graph, 0, 0);
    CUgraph body = *add_conditional(graph, add_steer(graph, NULL, first, outer, 0), first, WHILE, 1);
    add_kernel(graph, last_node, scale_add, output, 7);
    CUgraph nested = *add_conditional(body, add_steer(body, add_fill(body, NULL, inner, 3), second, inner, 0), second, WHILE, 1);
    add_steer(body, NULL, first, outer, -1);
    add_kernel(nested, NULL, scale_add, output, 1);
    add_steer(nested, NULL, second, inner, -1);
    CUgraphExec exec = new_executable(graph);
    MUST(cuGraphDestroy(graph));
    for (int rounds = 0; rounds < 200; rounds = rounds * 7 + 1) {
        set_word(outer, rounds), set_word(output, 0);
        QUERY(fmt("%d rounds", rounds), run_executable(exec), num(device_word(output)));
    }
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING), t = new_stream(CU_STREAM_NON_BLOCKING);
    set_word(outer, 2), set_word(output, 0);
    RETURNS("a launch", s, cuGraphLaunch(exec, s));
    VALUE("its result", device_word(output));
    set_word(outer, 2), set_word(output, 0);
    gate_close(s);
    MUST(cuGraphLaunch(exec, s) ?: cuGraphLaunch(exec, t) ?: cuMemsetD32Async(outer, 1, 1, t) ?: cuGraphLaunch(exec, t));
    CHECK("pending", cuStreamQuery(t));
    CHECK("destroyed while pending", cuGraphExecDestroy(exec));
    gate_open();
    VALUE("launches follow one another", device_word(output));
}

CASE(defaults) {
    CUdeviceptr word = new_device(8), output = word + 4;
    load();
    for (unsigned flags = 0; flags < 2; flags++) {
        CUgraph graph = new_graph();
        Condition condition = new_condition(graph, 1, flags);
        CUgraph *bodies = add_conditional(graph, NULL, condition, SWITCH, 3);
        add_steer(graph, last_node, condition, word, 0);
        for (int i = 0; i < 3; i++) add_fill(bodies[i], NULL, output, 10 + i);
        CUgraphExec exec = new_executable(graph);
        set_word(word, 2), set_word(output, 0);
        QUERY(fmt("flags %u, first", flags), run_executable(exec), num(device_word(output)));
        QUERY(fmt("flags %u, second", flags), run_executable(exec), num(device_word(output)));
    }
    CUgraph graph = new_graph();
    Condition outer = new_condition(graph, 1, 1);
    CUgraph body = *add_conditional(graph, NULL, outer, WHILE, 1);
    Condition inner = new_condition(body, 1, 1);
    CUgraph once = *add_conditional(body, add_steer(body, NULL, outer, word, -1), inner, IF, 1);
    add_steer(once, add_kernel(once, NULL, scale_add, output, 1), inner, new_device(4), 0);
    set_word(word, 3), set_word(output, 0);
    QUERY("a body's own condition", run_graph(graph), num(device_word(output)));
}

CASE(captured) {
    CUdeviceptr word = new_device(12), output = word + 4;
    CUstream s = new_stream(0), t = new_stream(0);
    CUgraph graph, ended;
    CUstreamCaptureStatus status;
    const CUgraphNode *ends;
    size_t count;
    int step = 0;
    load();
    begin_capture(s);
    MUST(cuStreamGetCaptureInfo(s, &status, NULL, &graph, NULL, NULL, NULL));
    Condition condition = new_condition(graph, 0, 0);
    void *arguments[] = {&condition, &word, &step};
    MUST(cuLaunchKernel(steer, 1, 1, 1, 1, 1, 1, 0, s, arguments, NULL));
    MUST(cuStreamGetCaptureInfo(s, &status, NULL, NULL, &ends, NULL, &count));
    CUgraph body = *add_conditional(graph, *ends, condition, WHILE, 1);
    MUST(cuStreamUpdateCaptureDependencies(s, &last_node, NULL, 1, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
    MUST(cuStreamBeginCaptureToGraph(t, body, NULL, NULL, 0, CU_STREAM_CAPTURE_MODE_GLOBAL));
    step = -1;
    MUST(cuLaunchKernel(steer, 1, 1, 1, 1, 1, 1, 0, t, arguments, NULL));
    MUST(cuLaunchKernel(scale_add, 1, 1, 1, 1, 1, 1, 0, t, word_kernel(scale_add, output, 1).kernelParams, NULL));
    QUERY("the body ends", cuStreamEndCapture(t, &ended), yes_no(ended == body));
    MUST(cuMemcpyDtoDAsync(word + 8, output, 4, s));
    show("outline", outline(end_capture(s)));
    show("the body's", outline(body));
    set_word(word, 4);
    QUERY("result", run_graph(graph), num(device_word(word + 8)));
}

CASE(arguments) {
    CUgraph graph = new_graph(), other = new_graph(), body, clone;
    CUgraphNodeParams parameters;
    Condition condition;
    CUcontext second;
    CHECK("into null", cuGraphConditionalHandleCreate(NULL, graph, primary, 0, 0));
    CHECK("no graph", cuGraphConditionalHandleCreate(&condition, NULL, primary, 0, 0));
    CHECK("no context", cuGraphConditionalHandleCreate(&condition, graph, NULL, 0, 0));
    CHECK("flags", cuGraphConditionalHandleCreate(&condition, graph, primary, 0, 2));
    for (int type = 0; type < 4; type++)
        for (unsigned size = 0; size < 4; size++)
            CHECK(fmt("type %d size %u", type, size), try_add(graph, conditional(new_condition(graph, 0, 0), type, size)));
    CHECK("1000 cases", try_add(graph, conditional(new_condition(graph, 0, 0), SWITCH, 1000)));
    CHECK("no condition", try_add(graph, conditional(0, IF, 1)));
    CHECK("a made-up condition", try_add(graph, conditional(0x1234, IF, 1)));
    CHECK("another graph's condition", try_add(graph, conditional(new_condition(other, 0, 0), IF, 1)));
    condition = new_condition(graph, 0, 0);
    MUST(try_add(graph, conditional(condition, IF, 1)));
    CHECK("a condition twice", try_add(graph, conditional(condition, IF, 1)));
    parameters = conditional(new_condition(graph, 0, 0), IF, 1), parameters.conditional.ctx = NULL;
    CHECK("a node with no context", try_add(graph, parameters));
    MUST(cuCtxCreate_v2(&second, 0, 0) ?: cuCtxSetCurrent(primary));
    parameters = conditional(new_condition(graph, 0, 0), IF, 1), parameters.conditional.ctx = second;
    CHECK("a node in another context", try_add(graph, parameters));
    MUST(cuCtxDestroy(second));

    graph = with_if(&body);
    CUgraphNode node = last_node;
    show("an empty body", instantiation(graph));
    CHECK("destroy a body", cuGraphDestroy(body));
    CHECK("clone", cuGraphClone(&clone, graph));
    CHECK("clone a body", cuGraphClone(&clone, body));
    CHECK("as a child", cuGraphAddChildGraphNode(&last_node, new_graph(), NULL, 0, graph));
    show("instantiate a body", instantiation(body));
    CHECK("as a child node", cuGraphChildGraphNodeGetGraph(node, &clone));
    parameters = conditional(new_condition(graph, 0, 0), IF, 1);
    CHECK("set its parameters", cuGraphNodeSetParams(node, &parameters));

    graph = with_if(&body), node = last_node;
    CUgraphExec exec = new_executable(graph);
    show("a second executable", instantiation(graph));
    CHECK("disable it", cuGraphNodeSetEnabled(exec, node, 0));
    MUST(cuGraphExecDestroy(exec));
    show("one after the other", instantiation(graph));
    CHECK("destroy the node", cuGraphDestroyNode(node));
    show("its condition is left", instantiation(graph));
    graph = new_graph(), new_condition(graph, 0, 0);
    show("a condition with no node", instantiation(graph));
    CHECK("which is cloned", cuGraphClone(&clone, graph));
    graph = with_if(&body);
    CHECK("a body's condition outside it", try_add(graph, conditional(new_condition(body, 0, 0), IF, 1)));
}

CASE(bodies) {
    CUdeviceptr word = new_device(8);
    CUevent event = new_event(0);
    atomic_int calls = 0;
    CUgraph child = new_graph(), with_host = new_graph(), body;
    CUstreamBatchMemOpParams write = {.writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, word, {.value = 1}}};
    CUDA_MEMCPY3D pageable = line_copy(word, 0, 4);
    pageable.srcMemoryType = CU_MEMORYTYPE_HOST, pageable.srcHost = new_pageable(4);
    CUDA_MEMCPY3D pinned = pageable;
    pinned.srcHost = new_pinned(4);
    add_fill(child, NULL, word, 1);
    MUST(try_add(with_host, (CUgraphNodeParams){CU_GRAPH_NODE_TYPE_HOST, .host = {count_call, &calls}}));
    struct { const char *name; CUgraphNodeParams node; } kinds[] = {
        {"empty", {CU_GRAPH_NODE_TYPE_EMPTY}},
        {"copy", {CU_GRAPH_NODE_TYPE_MEMCPY, .memcpy = {.copyCtx = primary, .copyParams = line_copy(word, word + 4, 4)}}},
        {"pinned copy", {CU_GRAPH_NODE_TYPE_MEMCPY, .memcpy = {.copyCtx = primary, .copyParams = pinned}}},
        {"pageable copy", {CU_GRAPH_NODE_TYPE_MEMCPY, .memcpy = {.copyCtx = primary, .copyParams = pageable}}},
        {"host", {CU_GRAPH_NODE_TYPE_HOST, .host = {count_call, &calls}}},
        {"child", {CU_GRAPH_NODE_TYPE_GRAPH, .graph = {child}}},
        {"child with a host node", {CU_GRAPH_NODE_TYPE_GRAPH, .graph = {with_host}}},
        {"record", {CU_GRAPH_NODE_TYPE_EVENT_RECORD, .eventRecord = {event}}},
        {"wait", {CU_GRAPH_NODE_TYPE_WAIT_EVENT, .eventWait = {event}}},
        {"words", {CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, .memOp = {primary, 1, &write}}},
        {"allocation", {CU_GRAPH_NODE_TYPE_MEM_ALLOC, .alloc = {{CU_MEM_ALLOCATION_TYPE_PINNED, 0, {CU_MEM_LOCATION_TYPE_DEVICE}}, .bytesize = 4}}},
    };
    for (size_t i = 0; i < COUNT(kinds); i++) {
        CUgraph graph = with_if(&body);
        if (CHECK(kinds[i].name, try_add(body, kinds[i].node))) show(fmt("%s, instantiated", kinds[i].name), instantiation(graph));
    }
    CUgraph graph = with_if(&body);
    MUST(cuGraphAddHostNode(&last_node, graph, &(CUgraphNode){last_node}, 1, &(CUDA_HOST_NODE_PARAMS){count_call, &calls}));
    QUERY("a host node outside", run_graph(graph), num(calls));
}

static CUgraph counting(CUdeviceptr word, int type, unsigned start, unsigned addend, int nodes, CUgraphNode *kernel) {
    CUgraph graph = new_graph();
    Condition condition = new_condition(graph, start, 1);
    CUgraph body = *add_conditional(graph, NULL, condition, type, 1);
    *kernel = add_steer(body, NULL, condition, word, -1);
    while (nodes--) *kernel = add_kernel(body, *kernel, scale_add, word + 4, addend);
    return graph;
}

CASE(updates) {
    CUdeviceptr word = new_device(8);
    CUgraphExecUpdateResultInfo info;
    CUgraphNode kernel, other;
    load();
    CUgraph graph = counting(word, WHILE, 1, 1, 1, &kernel);
    CUgraphExec exec = new_executable(graph);
#define RUN(key) (set_word(word, 2), set_word(word + 4, 0), QUERY(key, run_executable(exec), num(device_word(word + 4))))
#define UPDATE(key, graph) (last_result = cuGraphExecUpdate(exec, graph, &info), show(key, fmt("%s, result %d", result_name(last_result), info.result)))
    RUN("at first");
    CUDA_KERNEL_NODE_PARAMS changed = word_kernel(scale_add, word + 4, 5);
    CHECK("set a node of the body", cuGraphExecKernelNodeSetParams(exec, kernel, &changed));
    RUN("after setting");
    CHECK("disable a node of the body", cuGraphNodeSetEnabled(exec, kernel, 0));
    RUN("after disabling");
    cuGraphNodeSetEnabled(exec, kernel, 1);
    UPDATE("from its own graph", graph);
    RUN("after that");
    UPDATE("from a twin", counting(word, WHILE, 1, 9, 1, &other));
    RUN("after the twin");
    UPDATE("another default", counting(word, WHILE, 0, 9, 1, &other));
    RUN("after the default");
    UPDATE("another type", counting(word, IF, 1, 9, 1, &other));
    UPDATE("a longer body", counting(word, WHILE, 1, 9, 2, &other));
}

static CUresult move_into(CUgraph graph, CUgraph child) {
    return try_add(graph, (CUgraphNodeParams){CU_GRAPH_NODE_TYPE_GRAPH, .graph = {child, CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE}});
}

CASE(moved_children) {
    CUdeviceptr word = new_device(4);
    CUgraph graph = new_graph(), child = new_graph(), found, body;
    CUgraphNode fill = add_fill(child, NULL, word, 1);
    CHECK("move", move_into(graph, child));
    QUERY("it keeps its handle", cuGraphChildGraphNodeGetGraph(last_node, &found), yes_no(found == child));
    add_fill(child, fill, word, 2);
    QUERY("and can grow", run_graph(graph), num(device_word(word)));
    CHECK("destroy it", cuGraphDestroy(child));
    CHECK("move it again", move_into(new_graph(), child));
    CHECK("clone it into a node", cuGraphAddChildGraphNode(&fill, new_graph(), NULL, 0, child));
    CHECK("clone it", cuGraphClone(&found, child));
    show("instantiate it", instantiation(child));
    CHECK("clone its parent", cuGraphClone(&found, graph));

    graph = new_graph(), child = with_if(&body);
    add_fill(body, NULL, word, 3);
    QUERY("with a conditional node", move_into(graph, child) ?: run_graph(graph), num(device_word(word)));

    graph = new_graph(), child = new_graph();
    CUgraphNodeParams block = {CU_GRAPH_NODE_TYPE_MEM_ALLOC, .alloc = {{CU_MEM_ALLOCATION_TYPE_PINNED, 0, {CU_MEM_LOCATION_TYPE_DEVICE}}, .bytesize = 4}};
    MUST(cuGraphAddNode(&fill, child, NULL, NULL, 0, &block));
    add_fill(child, fill, block.alloc.dptr, 4);
    QUERY("with an allocation", move_into(graph, child) ?: run_graph(graph), num(device_word(block.alloc.dptr)));
    CHECK("which is freed outside", cuMemFree(block.alloc.dptr));
    CHECK("another allocation in it", try_add(child, block));
    CHECK("clone that parent", cuGraphClone(&found, graph));
}
