/* Graphs built by hand: their structure, and each kind of node. */
#include "graph.h"

CUresult cuGraphInstantiate_v2(CUgraphExec *, CUgraph, CUgraphNode *, char *, size_t);

CASE(structure) {
    CUgraph graph = new_graph(), other = new_graph();
    CUgraphNode a = add_empty(graph, NULL), b = add_empty(graph, a), c = add_empty(graph, NULL), d = add_empty(graph, b);
    CUgraphNode foreign = add_empty(other, NULL), spare, from[8], to[8];
    CUgraphEdgeData data[8] = {{0}};
    size_t count = 8;
#define EDGE(call, a, b) cuGraph##call##Dependencies(graph, &a, &b, NULL, 1)
    CHECK("add an edge", EDGE(Add, c, d));
    CHECK("add it again", EDGE(Add, c, d));
    CHECK("an edge to itself", EDGE(Add, c, c));
    CHECK("an edge from another graph", EDGE(Add, foreign, c));
    CHECK("no edges", cuGraphAddDependencies(graph, NULL, NULL, NULL, 0));
    CHECK("null edges", cuGraphAddDependencies(graph, NULL, NULL, NULL, 1));
    CHECK("an edge to an earlier node", EDGE(Add, c, b));
    show("outline", outline(graph));
    CHECK("a dependency twice", cuGraphAddEmptyNode(&spare, graph, (CUgraphNode[]){a, a}, 2));
    CHECK("a dependency in another graph", cuGraphAddEmptyNode(&spare, graph, &foreign, 1));
    CHECK("a null dependency", cuGraphAddEmptyNode(&spare, graph, (CUgraphNode[]){NULL}, 1));
    CHECK("add into null", cuGraphAddEmptyNode(NULL, graph, NULL, 0));
    QUERY("edges", cuGraphGetEdges(graph, from, to, &count), fmt("%s", positions(graph, from, count)));
    show("edges lead to", positions(graph, to, 5));
    CHECK("edges, half null", cuGraphGetEdges(graph, from, NULL, &count));
    CHECK("edge data alone", cuGraphGetEdges_v2(graph, NULL, NULL, data, &count));
    QUERY("roots", cuGraphGetRootNodes(graph, from, (count = 3, &count)), fmt("%zu %s", count, positions(graph, from, 3)));
    QUERY("fewer nodes", cuGraphGetNodes(graph, from, (count = 2, &count)), fmt("%zu %s", count, positions(graph, from, 2)));
    QUERY("room for no nodes", cuGraphGetNodes(graph, from, (count = 0, &count)), num(count));
    QUERY("room for no roots", cuGraphGetRootNodes(graph, from, (count = 0, &count)), num(count));
    QUERY("room for no edges", cuGraphGetEdges(graph, from, to, (count = 0, &count)), num(count));
    QUERY("room for no dependents", cuGraphNodeGetDependentNodes(c, to, NULL, (count = 0, &count)), num(count));
    CHECK("null count", cuGraphGetNodes(graph, from, NULL));
    QUERY("dependents", cuGraphNodeGetDependentNodes(c, to, data, (count = 3, &count)), fmt("%zu %s", count, positions(graph, to, 3)));
    CHECK("remove an edge", EDGE(Remove, c, d));
    CHECK("remove it again", EDGE(Remove, c, d));
    CHECK("a good edge and a bad one", cuGraphAddDependencies(graph, (CUgraphNode[]){c, a}, (CUgraphNode[]){d, b}, NULL, 2));
    show("after the bad one", graph_shape(graph));
    data[0].type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
    CHECK("a programmatic edge between empty nodes", cuGraphAddDependencies(graph, &a, &c, data, 1));
    CHECK("destroy a node", cuGraphDestroyNode(b));
    CHECK("destroy null", cuGraphDestroyNode(NULL));
    add_empty(graph, a);
    show("outline at last", outline(graph));
}

CASE(cycle) {
    CUgraph graph = new_graph();
    CUgraphNode a = add_empty(graph, NULL), b = add_empty(graph, a), culprit = NULL;
    CUDA_GRAPH_INSTANTIATE_PARAMS parameters = {0};
    CUgraphExec exec;
    char log[200];
    CHECK("close it", EDGE(Add, b, a));
    CHECK("instantiate", cuGraphInstantiate(&exec, graph, 0));
    CHECK("with parameters", cuGraphInstantiateWithParams(&exec, graph, &parameters));
    VALUE("result", parameters.result_out);
    CHECK("with a log", cuGraphInstantiate_v2(&exec, graph, &culprit, log, sizeof log));
    MUST(EDGE(Remove, b, a));
    CHECK("once open", cuGraphInstantiate_v2(&exec, graph, &culprit, log, sizeof log));
}

CASE(instantiate) {
    CUgraph graph = new_graph();
    CUDA_GRAPH_INSTANTIATE_PARAMS parameters = {CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD, new_stream(0), .result_out = 9};
    CUgraphExec exec;
    cuuint64_t flags;
    add_fill(graph, NULL, new_device(4), 1);
    for (int flag = 1; flag <= 16; flag *= 2)
        if (flag != CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
            QUERY(fmt("flag %d", flag), cuGraphInstantiateWithFlags(&exec, graph, flag) ?: cuGraphExecGetFlags(exec, &flags), num(flags));
    QUERY("upload at once", cuGraphInstantiateWithParams(&exec, graph, &parameters) ?: cuGraphExecGetFlags(exec, &flags),
          fmt("flags %d, result %d", (int)flags, parameters.result_out));
    CHECK("null parameters", cuGraphInstantiateWithParams(&exec, graph, NULL));
    CHECK("into null", cuGraphInstantiate(NULL, graph, 0));
    CHECK("upload", cuGraphUpload(exec, NULL));
    CHECK("upload null", cuGraphUpload(NULL, NULL));
    CHECK("destroy null", cuGraphExecDestroy(NULL));
}

CASE(kernel) {
    CUfunction f = new_function(basic_ptx, "scale_add");
    CUdeviceptr d = new_device(4);
    CUgraph graph = new_graph();
    CUgraphNode node = add_kernel(graph, NULL, f, d, 5), empty = add_empty(graph, node), spare;
    CUDA_KERNEL_NODE_PARAMS got, base = word_kernel(f, d, 7);
    CUkernelNodeAttrValue value = {0};
    QUERY("parameters", cuGraphKernelNodeGetParams(node, &got),
          fmt("function %s, block %u, k %u, extra %s, context %s", yes_no(got.func == f), got.blockDimX,
              *(unsigned *)got.kernelParams[2], yes_no(!!got.extra), yes_no(got.ctx == primary)));
    CHECK("of an empty node", cuGraphKernelNodeGetParams(empty, &got));
    CHECK("into null", cuGraphKernelNodeGetParams(node, NULL));
    CHECK("set on an empty node", cuGraphKernelNodeSetParams(empty, &base));
    QUERY("set", cuGraphKernelNodeSetParams(node, &base) ?: run_graph(graph), num(device_word(d)));
    MUST(cuGraphKernelNodeGetParams(node, &got));
    got.kernelParams[2] = &(unsigned){100};
    QUERY("set what was got", cuGraphKernelNodeSetParams(node, &got) ?: run_graph(graph), num(device_word(d)));
#define TRY(key, ...) CHECK_EDITED(key, base, cuGraphAddKernelNode(&spare, new_graph(), NULL, 0, &c), __VA_ARGS__)
    TRY("null function", c.func = NULL);
    TRY("empty grid", c.gridDimX = 0);
    TRY("block too large", c.blockDimX = 2048);
    TRY("too much shared memory", c.sharedMemBytes = MIB);
    TRY("no arguments", c.kernelParams = NULL);
    for (int id = 0; id <= 17; id++) CHECK(fmt("get attribute %d", id), cuGraphKernelNodeGetAttribute(node, id, &value));
    CHECK("attribute of an empty node", cuGraphKernelNodeGetAttribute(empty, CU_LAUNCH_ATTRIBUTE_PRIORITY, &value));
    CHECK("set a priority", cuGraphKernelNodeSetAttribute(node, CU_LAUNCH_ATTRIBUTE_PRIORITY, &(CUkernelNodeAttrValue){.priority = -1}));
    CHECK("set cooperative", cuGraphKernelNodeSetAttribute(node, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &(CUkernelNodeAttrValue){.cooperative = 1}));
    CHECK("set a stream's attribute", cuGraphKernelNodeSetAttribute(node, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &(CUkernelNodeAttrValue){.syncPolicy = 1}));
    spare = add_kernel(graph, empty, f, d, 1);
    CHECK("copy attributes", cuGraphKernelNodeCopyAttributes(spare, node));
    CHECK("copy attributes to an empty node", cuGraphKernelNodeCopyAttributes(empty, node));
    QUERY("copied priority", cuGraphKernelNodeGetAttribute(spare, CU_LAUNCH_ATTRIBUTE_PRIORITY, &value), num(value.priority));
    QUERY("copied cooperative", cuGraphKernelNodeGetAttribute(spare, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &value), num(value.cooperative));
    QUERY("run", run_graph(graph), num(device_word(d)));
}

CASE(library_kernel) {
    CUdeviceptr d = new_device(4);
    CUDA_KERNEL_NODE_PARAMS parameters = word_kernel(NULL, d, 9);
    CUgraph graph = new_graph();
    CUgraphNode node;
    CUlibrary library;
    MUST(cuLibraryLoadData(&library, basic_ptx, NULL, NULL, 0, NULL, NULL, 0));
    MUST(cuLibraryGetKernel(&parameters.kern, library, "scale_add"));
    QUERY("as a kernel", cuGraphAddKernelNode(&node, graph, NULL, 0, &parameters) ?: run_graph(graph), num(device_word(d)));
    parameters.func = (CUfunction)parameters.kern, parameters.kern = NULL;
    CHECK("added as a function", cuGraphAddKernelNode(&(CUgraphNode){0}, new_graph(), NULL, 0, &parameters));
    QUERY("as a function", cuGraphKernelNodeSetParams(node, &parameters) ?: run_graph(graph), num(device_word(d)));
}

static void refill(void *image) {
    usleep(50000);
    fill_pattern(((Image *)image)->host, image_size(*(Image *)image), 5);
}

CASE(copy) {
    Image src = new_image(PAGEABLE, 64, 4, 2, 1), middle = new_image(ARRAY, 64, 4, 2, 2), dst = new_image(PAGEABLE, 64, 4, 2, 3);
    Image last = new_image(PINNED, 64, 4, 2, 4);
    CUDA_MEMCPY3D up = copy_3d(middle, src), down = copy_3d(dst, middle), across = copy_3d(last, dst), got;
    CUgraph graph = new_graph();
    CUgraphNode nodes[3], spare;
    CUgraphExec exec;
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING);
    CHECK("from pageable memory", cuGraphAddMemcpyNode(&nodes[0], graph, NULL, 0, &up, primary));
    CHECK("to pageable memory", cuGraphAddMemcpyNode(&nodes[1], graph, &nodes[0], 1, &down, primary));
    CHECK("host to host", cuGraphAddMemcpyNode(&nodes[2], graph, &nodes[1], 1, &across, primary));
    exec = new_executable(graph);
    MUST(cuLaunchHostFunc(s, refill, &src) ?: cuGraphLaunch(exec, s) ?: cuStreamSynchronize(s));
    FACT("the source is read in stream order", !memcmp(dst.host, src.host, image_size(src)));
    FACT("so is that of the copy within the host", !memcmp(last.host, dst.host, image_size(src)));
    QUERY("parameters", cuGraphMemcpyNodeGetParams(nodes[0], &got),
          fmt("types %d %d, %zu x %zu x %zu, pitch %zu, same %s", got.srcMemoryType, got.dstMemoryType, got.WidthInBytes, got.Height,
              got.Depth, got.srcPitch, yes_no(got.srcHost == src.host && got.dstArray == middle.array)));
    MUST(run_graph(graph));
    up.Height = 2;
    QUERY("set", cuGraphMemcpyNodeSetParams(nodes[0], &up) ?: (image_seeded(src, 6), run_graph(graph)), image_checksum(dst));
#undef TRY
#define TRY(key, context, ...) CHECK_EDITED(key, up, cuGraphAddMemcpyNode(&spare, new_graph(), NULL, 0, &c, context), __VA_ARGS__)
    TRY("null context", NULL, (void)0);
    TRY("no bytes", primary, c.WidthInBytes = 0);
    TRY("depth 0", primary, c.Depth = 0);
    TRY("out of range", primary, c.dstY = 3);
    TRY("null source", primary, c.srcHost = NULL);
}

CASE(fill) {
    CUdeviceptr d = new_device(256);
    CUDA_MEMSET_NODE_PARAMS base = {d, 32, 0x1234, 2, 5, 3}, got;
    CUgraph graph = new_graph();
    CUgraphNode node, spare;
    QUERY("two dimensions", cuGraphAddMemsetNode(&node, graph, NULL, 0, &base, primary) ?: run_graph(graph), device_checksum(d, 256));
    QUERY("parameters", cuGraphMemsetNodeGetParams(node, &got), fmt("%zu %x %u %zu %zu", got.pitch, got.value, got.elementSize, got.width, got.height));
    got.elementSize = 1, got.value = 0x77, got.dst += 101;
    QUERY("set", cuGraphMemsetNodeSetParams(node, &got) ?: run_graph(graph), device_checksum(d, 256));
#undef TRY
#define TRY(key, context, ...) CHECK_EDITED(key, base, cuGraphAddMemsetNode(&spare, new_graph(), NULL, 0, &c, context), __VA_ARGS__)
    TRY("null context", NULL, (void)0);
    TRY("width 0", primary, c.width = 0);
    TRY("height 0", primary, c.height = 0);
    TRY("value too wide", primary, c.value = 0x12345);
    TRY("out of range", primary, c.height = 9);
    TRY("misaligned", primary, c.dst++);
    TRY("pinned memory", primary, c.dst = DPTR(new_pinned(256)));
    TRY("pageable memory", primary, c.dst = DPTR(new_pageable(256)));
}

CASE(host) {
    static atomic_int first, second;
    CUDA_HOST_NODE_PARAMS parameters = {count_call, &first}, got;
    CUgraph graph = new_graph();
    CUgraphNode node;
    CHECK("null function", cuGraphAddHostNode(&node, graph, NULL, 0, &(CUDA_HOST_NODE_PARAMS){0}));
    MUST(cuGraphAddHostNode(&node, graph, NULL, 0, &parameters));
    QUERY("parameters", cuGraphHostNodeGetParams(node, &got), yes_no(got.fn == count_call && got.userData == &first));
    CUgraphExec before = new_executable(graph);
    got.userData = &second;
    QUERY("set leaves an executable alone", cuGraphHostNodeSetParams(node, &got) ?: run_executable(before), fmt("%d %d", first, second));
    QUERY("and changes the next", run_graph(graph), fmt("%d %d", first, second));
}

CASE(events) {
    CUevent inner = new_event(0), outer = new_event(0), got;
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING), side = new_stream(CU_STREAM_NON_BLOCKING);
    CUgraph graph = new_graph();
    CUgraphNode wait, record, spare;
    MUST(cuGraphAddEventWaitNode(&wait, graph, NULL, 0, inner));
    MUST(cuGraphAddEventRecordNode(&record, graph, &wait, 1, outer));
    CHECK("wait for null", cuGraphAddEventWaitNode(&spare, graph, NULL, 0, NULL));
    CHECK("record null", cuGraphAddEventRecordNode(&spare, graph, NULL, 0, NULL));
    QUERY("set the wait", cuGraphEventWaitNodeSetEvent(wait, outer) ?: cuGraphEventWaitNodeGetEvent(wait, &got), yes_no(got == outer));
    QUERY("set the record", cuGraphEventRecordNodeSetEvent(record, inner) ?: cuGraphEventRecordNodeGetEvent(record, &got), yes_no(got == inner));
    CHECK("the wrong kind", cuGraphEventRecordNodeGetEvent(wait, &got));
    CUgraphExec exec = new_executable(graph);
    gate_close(side);
    MUST(cuEventRecord(outer, side) ?: cuGraphLaunch(exec, s));
    CHECK("while the outer event is held", cuEventQuery(inner));
    gate_open();
    CHECK("afterwards", cuEventQuery(inner));
}

CASE(child) {
    CUfunction f = new_function(basic_ptx, "scale_add");
    CUdeviceptr d = new_device(4);
    CUgraph inner = new_graph(), outer = new_graph(), embedded, clone;
    CUgraphNode first = add_fill(outer, NULL, d, 1), original = add_kernel(inner, NULL, f, d, 1), node, found;
    MUST(cuGraphAddChildGraphNode(&node, outer, &first, 1, inner));
    add_kernel(outer, node, f, d, 2);
    add_kernel(inner, original, f, d, 100);
    QUERY("it is a copy", run_graph(outer), num(device_word(d)));
    QUERY("get it", cuGraphChildGraphNodeGetGraph(node, &embedded), fmt("%s, same %s", outline(embedded), yes_no(embedded == inner)));
    CHECK("find in it", cuGraphNodeFindInClone(&found, original, embedded));
    add_kernel(embedded, node_at(embedded, 0), f, d, 3);
    QUERY("a change to it counts", run_graph(outer), num(device_word(d)));
    CHECK("destroy it", cuGraphDestroy(embedded));
    CHECK("of another node", cuGraphChildGraphNodeGetGraph(first, &embedded));
    CHECK("null child", cuGraphAddChildGraphNode(&found, outer, NULL, 0, NULL));
    QUERY("clone", cuGraphClone(&clone, outer), outline(clone));
    QUERY("find in the clone", cuGraphNodeFindInClone(&found, node, clone), positions(clone, &found, 1));
    CHECK("find a later node", cuGraphNodeFindInClone(&found, add_empty(outer, NULL), clone));
    CHECK("find in the original", cuGraphNodeFindInClone(&found, node, outer));
    QUERY("the clone outlives it", cuGraphDestroy(outer) ?: cuMemsetD32(d, 0, 1) ?: run_graph(clone), num(device_word(d)));
}

CASE(memory_operations) {
    CUdeviceptr d = new_device(16);
    CUstreamBatchMemOpParams operations[2] = {{.writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, d, {.value = 6}}},
                                              {.waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, d, {.value = 6}}}};
    CUDA_BATCH_MEM_OP_NODE_PARAMS parameters = {primary, 2, operations}, got;
    CUgraph graph = new_graph();
    CUgraphNode node;
    QUERY("run", cuGraphAddBatchMemOpNode(&node, graph, NULL, 0, &parameters) ?: run_graph(graph), num(device_word(d)));
    operations[0].writeValue.value = 8;
    QUERY("parameters", cuGraphBatchMemOpNodeGetParams(node, &got), fmt("%u, value %u", got.count, got.paramArray[0].writeValue.value));
    QUERY("set", cuGraphBatchMemOpNodeSetParams(node, &parameters) ?: run_graph(graph), num(device_word(d)));
    CUgraphExec exec = new_executable(graph);
    operations[0].writeValue.value = 9;
    QUERY("set in an executable", cuGraphExecBatchMemOpNodeSetParams(exec, node, &parameters) ?: run_executable(exec), num(device_word(d)));
    parameters.count = 0;
    CHECK("none", cuGraphAddBatchMemOpNode(&node, graph, NULL, 0, &parameters));
}

CASE(any_node) {
    static atomic_int calls;
    CUdeviceptr d = new_device(8);
    CUDA_KERNEL_NODE_PARAMS k = word_kernel(new_function(basic_ptx, "scale_add"), d, 1);
    CUgraph graph = new_graph();
    CUgraphNodeParams all[8];
    CUgraphNode nodes[8], spare;
    memset(all, 0, sizeof all);
    all[0].type = CU_GRAPH_NODE_TYPE_MEMSET, all[0].memset = (CUDA_MEMSET_NODE_PARAMS_v2){d, 0, 4, 4, 1, 1, primary};
    all[1].type = CU_GRAPH_NODE_TYPE_KERNEL, memcpy(&all[1].kernel, &k, sizeof k);
    all[2].type = CU_GRAPH_NODE_TYPE_MEMCPY, all[2].memcpy.copyCtx = primary, all[2].memcpy.copyParams = line_copy(d + 4, d, 4);
    all[3].type = CU_GRAPH_NODE_TYPE_HOST, all[3].host = (CUDA_HOST_NODE_PARAMS_v2){count_call, &calls};
    all[4].type = CU_GRAPH_NODE_TYPE_GRAPH, all[4].graph.graph = new_graph();
    all[5].type = CU_GRAPH_NODE_TYPE_EMPTY;
    all[6].type = CU_GRAPH_NODE_TYPE_EVENT_RECORD, all[6].eventRecord.event = new_event(0);
    all[7].type = CU_GRAPH_NODE_TYPE_WAIT_EVENT, all[7].eventWait.event = new_event(0);
    for (int i = 0; i < 8; i++) MUST(cuGraphAddNode(&nodes[i], graph, i ? &nodes[i - 1] : NULL, NULL, !!i, &all[i]));
    QUERY("run", run_graph(graph), fmt("%s; %u, %d call", outline(graph), device_word(d + 4), calls));
    all[0].memset.value = 5;
    for (int i = 0; i < 8; i++) CHECK(fmt("set type %d", all[i].type), cuGraphNodeSetParams(nodes[i], &all[i]));
    CUgraphExec exec = new_executable(graph);
    QUERY("after setting", run_executable(exec), num(device_word(d + 4)));
    all[0].memset.value = 6;
    for (int i = 0; i < 8; i++) CHECK(fmt("set type %d in an executable", all[i].type), cuGraphExecNodeSetParams(exec, nodes[i], &all[i]));
    QUERY("after setting in an executable", run_executable(exec), num(device_word(d + 4)));
    CHECK("set another type", cuGraphNodeSetParams(nodes[1], &all[0]));
#undef TRY
#define TRY(key, index, ...) CHECK_EDITED(key, all[index], cuGraphAddNode(&spare, graph, NULL, NULL, 0, &c), __VA_ARGS__)
    TRY("unknown type", 5, c.type = 99);
    TRY("reserved field set", 5, c.reserved2 = 1);
    TRY("unused bytes set", 0, c.reserved1[20] = 1);
    TRY("copy flags", 2, c.memcpy.flags = 1);
}

static int settles_at(atomic_int *calls, int wanted) {
    for (int ms = 0; ms < LONG_WAIT_MS && *calls < wanted; ms++) usleep(1000);
    usleep(20000);
    return *calls;
}

CASE(user_objects) {
    static atomic_int ended;
    const unsigned flags = CU_USER_OBJECT_NO_DESTRUCTOR_SYNC;
    CUgraph graph = new_graph(), clone;
    CUstream s = new_stream(0);
    CUuserObject object;
    CHECK("without the flag", cuUserObjectCreate(&object, &ended, count_call, 1, 0));
    CHECK("no references", cuUserObjectCreate(&object, &ended, count_call, 0, flags));
    CHECK("no destructor", cuUserObjectCreate(&object, &ended, NULL, 1, flags));
    MUST(cuUserObjectCreate(&object, &ended, count_call, 2, flags));
    CHECK("retain 0", cuUserObjectRetain(object, 0));
    QUERY("retain and release", cuUserObjectRetain(object, 3) ?: cuUserObjectRelease(object, 4), num(settles_at(&ended, 0)));
    QUERY("the last release", cuUserObjectRelease(object, 1), num(settles_at(&ended, 1)));
    MUST(cuUserObjectCreate(&object, &ended, count_call, 1, flags));
    CHECK("unknown flags", cuGraphRetainUserObject(graph, object, 1, 2));
    MUST(cuGraphRetainUserObject(graph, object, 2, 0) ?: cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    QUERY("release from the graph", cuGraphReleaseUserObject(graph, object, 2), num(settles_at(&ended, 1)));
    add_fill(graph, NULL, new_device(4), 1);
    QUERY("a clone keeps it", cuGraphClone(&clone, graph) ?: cuGraphDestroy(graph), num(settles_at(&ended, 1)));
    CUgraphExec exec = new_executable(clone);
    QUERY("an executable keeps it", cuGraphDestroy(clone), num(settles_at(&ended, 1)));
    gate_close(s);
    QUERY("a launch keeps it", cuGraphLaunch(exec, s) ?: cuGraphExecDestroy(exec), num(settles_at(&ended, 1)));
    gate_open();
    VALUE("until it is done", settles_at(&ended, 2));
}

CASE(dot_file) {
    CUgraph graph = new_graph();
    char path[] = "/tmp/graph-XXXXXX", text[4096] = "";
    int file = mkstemp(path);
    add_kernel(graph, add_empty(graph, NULL), new_function(basic_ptx, "scale_add"), new_device(4), 1);
    CHECK("write", cuGraphDebugDotPrint(graph, path, CU_GRAPH_DEBUG_DOT_FLAGS_VERBOSE));
    FACT("it shows the kernel and the edge", read(file, text, sizeof text - 1) > 0 && !strncmp(text, "digraph", 7) && strstr(text, "scale_add") && strstr(text, "->"));
    CHECK("under a file", cuGraphDebugDotPrint(graph, fmt("%s/inside", path), 0));
    CHECK("null path", cuGraphDebugDotPrint(graph, NULL, 0));
    close(file), unlink(path);
}

CASE(ordering) {
    CUfunction f = new_function(basic_ptx, "scale_add");
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING), other = new_stream(CU_STREAM_NON_BLOCKING);
    uint32_t *word = new_pinned(8);
    CUgraph graph = new_graph(), branches = new_graph();
    CUgraphNode node;
    add_kernel(graph, NULL, f, DPTR(word), 1);
    CUgraphExec exec = new_executable(graph);
    gate_close(s);
    MUST(cuGraphLaunch(exec, s) ?: cuGraphLaunch(exec, other));
    usleep(SHORT_WAIT_MS * 1000);
    CHECK("a launch follows the last one, on any stream", cuStreamQuery(other));
    gate_open();
    VALUE("both ran", *word);
    CUstreamBatchMemOpParams wait = {.waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, DPTR(word + 1), {.value = 1}}};
    MUST(cuGraphAddBatchMemOpNode(&node, branches, NULL, 0, &(CUDA_BATCH_MEM_OP_NODE_PARAMS){primary, 1, &wait}));
    add_kernel(branches, node, f, DPTR(word), 0);
    add_fill(branches, NULL, DPTR(word), 50);
    MUST(cuGraphLaunch(new_executable(branches), s));
    for (int ms = 0; ms < LONG_WAIT_MS / 5 && *(volatile uint32_t *)word != 50; ms++) usleep(1000);
    VALUE("a branch runs while another waits", *word);
    word[1] = 1;
    QUERY("the stream waits for both", cuStreamSynchronize(s), num(*word));
}
