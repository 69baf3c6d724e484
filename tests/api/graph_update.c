/* Changing an executable graph, node by node or from a whole new graph. */
#include "graph.h"

CASE(single_nodes) {
    static atomic_int first, second;
    CUfunction f = new_function(basic_ptx, "scale_add");
    CUdeviceptr d = new_device(64), e = new_device(64);
    CUgraph graph = new_graph();
    CUgraphNode fill = add_fill(graph, NULL, d, 1), kernel = add_kernel(graph, fill, f, d, 1), copy, host;
    CUDA_MEMCPY3D line = line_copy(e, d, 4);
    CUDA_MEMSET_NODE_PARAMS value = word_fill(d, 2);
    CUDA_KERNEL_NODE_PARAMS launch = word_kernel(f, d, 10);
    CUstream s = new_stream(0);
    MUST(cuGraphAddMemcpyNode(&copy, graph, &kernel, 1, &line, primary));
    MUST(cuGraphAddHostNode(&host, graph, &copy, 1, &(CUDA_HOST_NODE_PARAMS){count_call, &first}));
    CUgraphExec exec = new_executable(graph);
    gate_close(s);
    MUST(cuGraphLaunch(exec, s));
    CHECK("memset", cuGraphExecMemsetNodeSetParams(exec, fill, &value, primary));
    CHECK("kernel", cuGraphExecKernelNodeSetParams(exec, kernel, &launch));
    line.dstDevice += 4;
    CHECK("copy", cuGraphExecMemcpyNodeSetParams(exec, copy, &line, primary));
    CHECK("host", cuGraphExecHostNodeSetParams(exec, host, &(CUDA_HOST_NODE_PARAMS){count_call, &second}));
    gate_open();
    show("a queued launch is unchanged", fmt("%u %u %d %d", device_word(e), device_word(e + 4), first, second));
    QUERY("the next is changed", run_executable(exec), fmt("%u %d %d", device_word(e + 4), first, second));
    QUERY("the graph is not", run_graph(graph), num(device_word(d)));
    CHECK("the wrong kind", cuGraphExecKernelNodeSetParams(exec, fill, &launch));
    CHECK("a later node", cuGraphExecMemsetNodeSetParams(exec, add_fill(graph, NULL, d, 1), &value, primary));
    CHECK_EDITED("another function", launch, cuGraphExecKernelNodeSetParams(exec, kernel, &c), c.func = new_function(basic_ptx, "empty"));
    CHECK_EDITED("an empty grid", launch, cuGraphExecKernelNodeSetParams(exec, kernel, &c), c.gridDimX = 0);
    CHECK_EDITED("a longer memset", value, cuGraphExecMemsetNodeSetParams(exec, fill, &c, primary), c.width = 4);
    CHECK_EDITED("a memset with rows", value, cuGraphExecMemsetNodeSetParams(exec, fill, &c, primary), c.height = 2, c.pitch = 16);
    CHECK_EDITED("a longer copy", line, cuGraphExecMemcpyNodeSetParams(exec, copy, &c, primary), c.WidthInBytes = 16);
    CHECK_EDITED("a copy with rows", line, cuGraphExecMemcpyNodeSetParams(exec, copy, &c, primary), c.Height = 2, c.srcPitch = c.dstPitch = 16);
    CHECK_EDITED("an empty copy", line, cuGraphExecMemcpyNodeSetParams(exec, copy, &c, primary), c.WidthInBytes = 0);
}

CASE(events_and_children) {
    CUevent a = new_event(0), b = new_event(0);
    CUdeviceptr d = new_device(4);
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING), side = new_stream(CU_STREAM_NON_BLOCKING);
    CUgraph graph = new_graph(), inner = new_graph(), newer = new_graph();
    CUgraphNode wait, record, child;
    add_fill(inner, NULL, d, 1), add_fill(newer, NULL, d, 2);
    MUST(cuGraphAddEventWaitNode(&wait, graph, NULL, 0, a));
    MUST(cuGraphAddChildGraphNode(&child, graph, &wait, 1, inner));
    MUST(cuGraphAddEventRecordNode(&record, graph, &child, 1, b));
    CUgraphExec exec = new_executable(graph);
    CHECK("wait", cuGraphExecEventWaitNodeSetEvent(exec, wait, b));
    CHECK("record", cuGraphExecEventRecordNodeSetEvent(exec, record, a));
    CHECK("child", cuGraphExecChildGraphNodeSetParams(exec, child, newer));
    gate_close(side);
    MUST(cuEventRecord(b, side) ?: cuGraphLaunch(exec, s));
    CHECK("the new events are used", cuEventQuery(a));
    gate_open();
    VALUE("and the new child", device_word(d));
    add_empty(newer, NULL);
    CHECK("a child of another shape", cuGraphExecChildGraphNodeSetParams(exec, child, newer));
    CUDA_MEMSET_NODE_PARAMS value = word_fill(d, 3);
    MUST(cuGraphChildGraphNodeGetGraph(child, &inner));
    QUERY("a node of the child", cuGraphExecMemsetNodeSetParams(exec, node_at(inner, 0), &value, primary) ?: run_executable(exec), num(device_word(d)));
}

static const char *updated(CUgraphExec exec, CUgraph graph) {
    CUgraphExecUpdateResultInfo info = {99, (CUgraphNode)1, (CUgraphNode)1};
    CUresult result = cuGraphExecUpdate(exec, graph, &info);
    return fmt("%s, result %d, nodes %s", result_name(result), info.result, positions(graph, (CUgraphNode[]){info.errorNode, info.errorFromNode}, 2));
}

CASE(enabling) {
    CUfunction f = new_function(basic_ptx, "scale_add");
    CUdeviceptr d = new_device(4);
    CUgraph graph = new_graph();
    CUgraphNode fill = add_fill(graph, NULL, d, 1), kernel = add_kernel(graph, fill, f, d, 1), empty = add_empty(graph, kernel);
    unsigned enabled;
    add_kernel(graph, empty, f, d, 2);
    CUgraphExec exec = new_executable(graph);
    QUERY("at first", cuGraphNodeGetEnabled(exec, kernel, &enabled), num(enabled));
    QUERY("disabled", cuGraphNodeSetEnabled(exec, kernel, 0) ?: run_executable(exec), num(device_word(d)));
    show("update", updated(exec, graph));
    QUERY("after an update", cuGraphNodeGetEnabled(exec, kernel, &enabled), num(enabled));
    QUERY("enabled by 7", cuGraphNodeSetEnabled(exec, kernel, 7) ?: cuGraphNodeGetEnabled(exec, kernel, &enabled), num(enabled));
    QUERY("no memset", cuGraphNodeSetEnabled(exec, fill, 0) ?: run_executable(exec), num(device_word(d)));
    CHECK("disable an empty node", cuGraphNodeSetEnabled(exec, empty, 0));
    CHECK("ask of an empty node", cuGraphNodeGetEnabled(exec, empty, &enabled));
}

static CUgraph chain(CUfunction f, CUdeviceptr d, unsigned value) {
    CUgraph graph = new_graph();
    add_kernel(graph, add_kernel(graph, add_fill(graph, NULL, d, value), f, d, value), f, d, 0);
    return graph;
}

CASE(whole_graph) {
    CUresult (*update_v1)(CUgraphExec, CUgraph, CUgraphNode *, CUgraphExecUpdateResult *);
    CUfunction f = new_function(basic_ptx, "scale_add");
    CUdeviceptr d = new_device(64);
    CUgraph original = chain(f, d, 1), graph = chain(f, d, 2);
    CUgraphExec exec = new_executable(original);
    CUDA_MEMSET_NODE_PARAMS value = word_fill(d, 5);
    CUgraphExecUpdateResult result;
    CUgraphNode a, b;
    show("alike", updated(exec, graph));
    QUERY("runs the new values", run_executable(exec), num(device_word(d)));
    CHECK("a node of the original", cuGraphExecMemsetNodeSetParams(exec, node_at(original, 0), &value, primary));
    CHECK("a node of the new graph", cuGraphExecMemsetNodeSetParams(exec, node_at(graph, 0), &value, primary));
    add_empty(graph, NULL);
    show("one more node", updated(exec, graph));
    graph = chain(f, d, 3), a = node_at(graph, 0), b = node_at(graph, 2);
    MUST(cuGraphAddDependencies(graph, &a, &b, NULL, 1));
    show("one more edge", updated(exec, graph));
    a = node_at(graph, 1);
    MUST(cuGraphRemoveDependencies(graph, &a, &b, NULL, 1));
    show("another edge", updated(exec, graph));
    graph = new_graph();
    add_kernel(graph, add_fill(graph, add_fill(graph, NULL, d, 7), d, 7), f, d, 0);
    show("another type", updated(exec, graph));
    QUERY("failures changed nothing", run_executable(exec), num(device_word(d)));
    graph = chain(f, d, 4), value.height = 2, value.pitch = 16;
    MUST(cuGraphMemsetNodeSetParams(node_at(graph, 0), &value));
    show("a memset with rows", updated(exec, graph));
    graph = chain(f, d, 4);
    MUST(cuGraphKernelNodeSetAttribute(node_at(graph, 1), CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &(CUkernelNodeAttrValue){.cooperative = 1}));
    show("now cooperative", updated(exec, graph));
    show("another function", updated(exec, chain(new_function(basic_ptx, "empty"), d, 4)));
    graph = new_graph(), b = add_kernel(graph, NULL, f, d, 0), a = add_kernel(graph, add_fill(graph, NULL, d, 6), f, d, 6);
    MUST(cuGraphAddDependencies(graph, &a, &b, NULL, 1));
    show("made in another order", updated(exec, graph));
    QUERY("which then runs", run_executable(exec), num(device_word(d)));
    CHECK("null information", cuGraphExecUpdate(exec, original, NULL));
    MUST(cuGetProcAddress("cuGraphExecUpdate", (void **)&update_v1, 11000, 0, NULL));
    QUERY("the form of CUDA 11", update_v1(exec, original, &a, &result), num(result));
}

CASE(captured_again) {
    CUfunction f = new_function(basic_ptx, "scale_add");
    CUdeviceptr d = new_device(256);
    uint32_t *host = new_pinned(256);
    CUstream s = new_stream(0);
    CUgraphExec exec = NULL;
    for (unsigned round = 1; round <= 3; round++) {
        begin_capture(s);
        MUST(cuMemsetD32Async(d, round, 16 * round, s) ?: launch_scale_add(f, d, 16 * round, round, s));
        MUST(cuMemcpyDtoHAsync(host, d, 64 * round, s));
        CUgraph graph = end_capture(s);
        if (exec) show(fmt("update %u", round), updated(exec, graph));
        else exec = new_executable(graph);
        QUERY(fmt("round %u", round), cuGraphDestroy(graph) ?: run_executable(exec), checksum(host, 256));
    }
}
