/* Stream capture: what each call becomes, and what a capture forbids. */
#include "graph.h"
#include "pool.h"

static void ignore_status(CUstream stream, CUresult status, void *data) {}

/* Prints the graph that `call` makes on `s`. */
#define BECOMES(key, call)                                                                           \
    do {                                                                                             \
        CUgraph graph_ = NULL;                                                                       \
        begin_capture(s);                                                                            \
        CUresult made_ = (call), ended_ = cuStreamEndCapture(s, &graph_);                            \
        show(key, fmt("%s; %s", result_name(made_), ended_ ? result_name(ended_) : outline(graph_))); \
    } while (0)

CASE(calls) {
    static atomic_int calls;
    CUstream s = new_stream(0);
    CUevent e = new_event(0);
    CUdeviceptr d = new_device(256), managed = DPTR(new_managed(4096));
    CUfunction empty = new_function(basic_ptx, "empty");
    void *pageable = new_pageable(256);
    CUgraph inner = new_graph();
    CUstreamBatchMemOpParams write = {.writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, d}};
    CUmemcpyAttributes order = {CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
    add_fill(inner, NULL, d, 1);
    CUgraphExec exec = new_executable(inner);
    BECOMES("nothing", CUDA_SUCCESS);
    BECOMES("an empty copy", cuMemcpyDtoDAsync(d, d + 8, 0, s));
    BECOMES("an empty memset", cuMemsetD8Async(d, 0, 0, s));
    BECOMES("a bad copy", cuMemcpyDtoDAsync(d, d + 8, 999, s));
    BECOMES("a bad launch", cuLaunchKernel(empty, 0, 1, 1, 1, 1, 1, 0, s, NULL, NULL));
    BECOMES("from pageable memory", cuMemcpyHtoDAsync(d, pageable, 8, s));
    BECOMES("to pageable memory", cuMemcpyDtoHAsync(pageable, d, 8, s));
    BECOMES("a 2D memset", cuMemsetD2D16Async(d, 32, 1, 4, 4, s));
    BECOMES("a cooperative launch", cuLaunchCooperativeKernel(empty, 1, 1, 1, 1, 1, 1, 0, s, NULL));
    BECOMES("a host function", cuLaunchHostFunc(s, count_call, &calls));
    BECOMES("a callback", cuStreamAddCallback(s, ignore_status, NULL, 0));
    BECOMES("a value written and awaited", cuStreamWriteValue32(s, d, 1, 0) ?: cuStreamWaitValue32(s, d, 1, 0));
    BECOMES("memory operations", cuStreamBatchMemOp(s, 1, &write, 0));
    BECOMES("a batch of copies", cuMemcpyBatchAsync(&d, &(CUdeviceptr){d + 64}, &(size_t){8}, 1, &order, &(size_t){0}, 1, NULL, s));
    BECOMES("a graph", cuGraphLaunch(exec, s));
    BECOMES("an upload", cuGraphUpload(exec, s));
    BECOMES("a prefetch", cuMemPrefetchAsync(managed, 4096, (CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE}, 0, s));
    BECOMES("an attachment", cuStreamAttachMemAsync(s, managed, 0, CU_MEM_ATTACH_GLOBAL));
    BECOMES("a wait for an unrecorded event", cuStreamWaitEvent(s, e, 0));
    MUST(cuEventRecord(e, NULL));
    BECOMES("a wait for an outside event", cuStreamWaitEvent(s, e, 0));
    BECOMES("external events", cuStreamWaitEvent(s, e, CU_EVENT_WAIT_EXTERNAL) ?: cuEventRecordWithFlags(e, s, CU_EVENT_RECORD_EXTERNAL));
    CHECK("which stay usable", cuEventSynchronize(e));
    VALUE("nothing ran", calls + device_word(d));
}

CASE(captured_parameters) {
    CUstream s = new_stream(0);
    CUdeviceptr d = new_device(256);
    void *host = new_pinned(256);
    CUDA_MEMCPY3D copy;
    CUDA_MEMSET_NODE_PARAMS fill;
    begin_capture(s);
    MUST(cuMemcpyHtoDAsync(d, host, 40, s) ?: cuMemcpyAsync(DPTR(host), d + 4, 40, s) ?: cuMemsetD16Async(d, 7, 9, s));
    CUgraph graph = end_capture(s);
    for (int i = 0; i < 2; i++)
        QUERY(fmt("copy %d", i), cuGraphMemcpyNodeGetParams(node_at(graph, i), &copy),
              fmt("types %d %d, %zu x %zu x %zu, pitches %zu %zu", copy.srcMemoryType, copy.dstMemoryType, copy.WidthInBytes, copy.Height, copy.Depth, copy.srcPitch, copy.dstPitch));
    QUERY("memset", cuGraphMemsetNodeGetParams(node_at(graph, 2), &fill), fmt("%zu %u %u %zu %zu", fill.pitch, fill.value, fill.elementSize, fill.width, fill.height));
}

CASE(forbidden) {
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING), side = new_stream(CU_STREAM_NON_BLOCKING), made;
    CUevent e = new_event(0), event;
    CUdeviceptr d = new_device(256), more;
    CUmemoryPool pool = new_pool(CU_MEM_LOCATION_TYPE_DEVICE, 0);
    CUmodule module;
    CUarray array;
    void *pinned, *pageable = new_pageable(4096);
    size_t bytes;
    MUST(cuEventRecord(e, side));
    DURING_CAPTURE("the legacy stream", GLOBAL, cuMemsetD8Async(d, 0, 4, NULL));
    DURING_CAPTURE("a synchronous copy", GLOBAL, cuMemcpyDtoH(pageable, d, 4));
    DURING_CAPTURE("synchronize another stream", GLOBAL, cuStreamSynchronize(side));
    DURING_CAPTURE("query another stream", GLOBAL, cuStreamQuery(side));
    DURING_CAPTURE("synchronize an event", GLOBAL, cuEventSynchronize(e));
    DURING_CAPTURE("query an event", GLOBAL, cuEventQuery(e));
    DURING_CAPTURE("synchronize another stream, relaxed", RELAXED, cuStreamSynchronize(side));
    DURING_CAPTURE("synchronize the context, relaxed", RELAXED, cuCtxSynchronize());
    DURING_CAPTURE("allocate, thread-local", THREAD_LOCAL, cuMemAlloc(&more, 16));
    DURING_CAPTURE("allocate pinned memory", GLOBAL, cuMemAllocHost(&pinned, 16));
    DURING_CAPTURE("allocate managed memory", GLOBAL, cuMemAllocManaged(&more, 16, CU_MEM_ATTACH_GLOBAL));
    DURING_CAPTURE("allocate pitched memory", GLOBAL, cuMemAllocPitch(&more, &bytes, 16, 16, 4));
    DURING_CAPTURE("allocate on another stream", GLOBAL, cuMemAllocAsync(&more, 16, side));
    DURING_CAPTURE("trim a pool", GLOBAL, cuMemPoolTrimTo(pool, 0));
    DURING_CAPTURE("register", GLOBAL, cuMemHostRegister(pageable, 4096, 0));
    DURING_CAPTURE("make an array", GLOBAL, cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){4, 4, CU_AD_FORMAT_FLOAT, 1}));
    MUST(cuMemAlloc(&more, 16) ?: cuMemAllocHost(&pinned, 16));
    DURING_CAPTURE("free", GLOBAL, cuMemFree(more));
    DURING_CAPTURE("free pinned memory", GLOBAL, cuMemFreeHost(pinned));
    DURING_CAPTURE("free null", GLOBAL, cuMemFree(0));
    MUST(cuMemAlloc(&more, 16));
    DURING_CAPTURE("free, relaxed", RELAXED, cuMemFree(more));
    DURING_CAPTURE("ask for free memory", GLOBAL, cuMemGetInfo(&bytes, &bytes));
    DURING_CAPTURE("load a module", GLOBAL, cuModuleLoadData(&module, basic_ptx));
    DURING_CAPTURE("make a stream and an event", GLOBAL, cuStreamCreate(&made, 0) ?: cuEventCreate(&event, 0));
    DURING_CAPTURE("record the context", RELAXED, cuCtxRecordEvent(primary, e));
    DURING_CAPTURE("have the context wait", RELAXED, cuCtxWaitEvent(primary, event));
}

static CUresult answer;
static CUstream shared;

static void *allocate(void *mode) {
    CUstreamCaptureMode exchanged = (uintptr_t)mode;
    CUdeviceptr d;
    answer = cuCtxSetCurrent(primary) ?: cuThreadExchangeStreamCaptureMode(&exchanged) ?: cuMemAlloc(&d, 16);
    return NULL;
}

static void *finish(void *unused) {
    CUgraph graph;
    answer = cuCtxSetCurrent(primary) ?: cuStreamEndCapture(shared, &graph);
    return NULL;
}

CASE(threads) {
    CUstream s = shared = new_stream(0);
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    CUdeviceptr d;
#define ELSEWHERE(body, mode) (on_new_thread(body, (void *)CU_STREAM_CAPTURE_MODE_##mode), answer)
    DURING_CAPTURE("global capture, global thread", GLOBAL, ELSEWHERE(allocate, GLOBAL));
    DURING_CAPTURE("global capture, thread-local thread", GLOBAL, ELSEWHERE(allocate, THREAD_LOCAL));
    DURING_CAPTURE("thread-local capture, global thread", THREAD_LOCAL, ELSEWHERE(allocate, GLOBAL));
    DURING_CAPTURE("end a relaxed capture elsewhere", RELAXED, ELSEWHERE(finish, GLOBAL));
    QUERY("the first mode", cuThreadExchangeStreamCaptureMode(&mode), num(mode));
    DURING_CAPTURE("global capture, own thread relaxed", GLOBAL, cuMemAlloc(&d, 16));
    QUERY("the mode given", cuThreadExchangeStreamCaptureMode(&mode), num(mode));
    DURING_CAPTURE("end a global capture elsewhere", GLOBAL, ELSEWHERE(finish, GLOBAL));
}

CASE(joining) {
    CUstream s = new_stream(0), side = new_stream(0);
    CUevent e = new_event(0), f = new_event(0);
    CUdeviceptr d = new_device(4);
    CUgraph graph;
    float ms;
    BECOMES("an idle fork", cuEventRecord(e, s) ?: cuStreamWaitEvent(side, e, 0));
    show("the fork afterwards", capture_status(side));
    CHECK("query the event afterwards", cuEventQuery(e));
    CHECK("synchronize it afterwards", cuEventSynchronize(e));
    CHECK("time it afterwards", cuEventRecord(f, side) ?: cuStreamSynchronize(side) ?: cuEventElapsedTime(&ms, e, f));
    CHECK("wait for it afterwards", cuStreamWaitEvent(side, e, 0));
    BECOMES("wait for it in the next capture", cuStreamWaitEvent(s, e, 0));
    CHECK("record it anew", cuEventRecord(e, side) ?: cuEventSynchronize(e));
    BECOMES("a wait for its own event", cuMemsetD8Async(d, 0, 4, s) ?: cuEventRecord(e, s) ?: cuStreamWaitEvent(s, e, 0) ?: cuMemsetD8Async(d, 0, 4, s));
    BECOMES("the legacy stream joins", cuEventRecord(e, s) ?: cuStreamWaitEvent(NULL, e, 0));
    BECOMES("end the fork", cuEventRecord(e, s) ?: cuStreamWaitEvent(side, e, 0) ?: cuStreamEndCapture(side, &graph));
    show("the fork after that", capture_status(side));
    begin_capture(side);
    BECOMES("merge two captures", cuEventRecord(e, side) ?: cuStreamWaitEvent(s, e, 0));
    CHECK("the other of the two", cuStreamEndCapture(side, &graph));
    begin_capture(s);
    show("the legacy stream's status", capture_status(NULL));
    show("leaves it", capture_status(s));
    CHECK("invalidate", cuStreamSynchronize(s));
    show("status once invalid", capture_status(s));
    CHECK("work once invalid", cuMemsetD8Async(d, 0, 4, s));
    CHECK("record once invalid", cuEventRecord(e, s));
    CHECK("synchronize once invalid", cuStreamSynchronize(s));
    graph = (CUgraph)1;
    CHECK("end", cuStreamEndCapture(s, &graph));
    FACT("gives null", !graph);
    begin_capture(s);
    CHECK("end into null", cuStreamEndCapture(s, NULL));
    show("status after that", capture_status(s));
    cuStreamEndCapture(s, &graph);
    s = CU_STREAM_PER_THREAD;
    BECOMES("the per-thread stream", cuMemsetD8Async(d, 0, 4, s));
    MUST(cuStreamCreate(&s, 0));
    begin_capture(s);
    CHECK("destroy while capturing", cuStreamDestroy(s));
    CHECK("the context afterwards", cuMemsetD8Async(d, 0, 4, NULL) ?: cuCtxSynchronize());
}

CASE(information) {
    CUstream s = new_stream(0);
    CUdeviceptr d = new_device(4);
    CUstreamCaptureStatus status;
    cuuint64_t id = 0, first;
    CUgraph graph = NULL, given = new_graph(), ended;
    const CUgraphNode *ends;
    const CUgraphEdgeData *data;
    size_t count = 9;
    QUERY("outside a capture", cuStreamGetCaptureInfo(s, &status, &id, &graph, &ends, &data, &count), num(status));
    CHECK("update outside a capture", cuStreamUpdateCaptureDependencies(s, NULL, NULL, 0, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
    CHECK("null status", cuStreamGetCaptureInfo(s, NULL, &id, NULL, NULL, NULL, NULL));
    begin_capture(s);
    MUST(cuMemsetD8Async(d, 0, 4, s));
    QUERY("inside", cuStreamGetCaptureInfo(s, &status, &first, &graph, &ends, &data, &count), fmt("%d %s, edge type %d", status, positions(graph, ends, count), data->type));
    CHECK("edge data alone", cuStreamGetCaptureInfo(s, &status, NULL, NULL, NULL, &data, &count));
    CHECK("destroy its graph", cuGraphDestroy(graph));
    CUgraphNode own = add_empty(graph, NULL), foreign = add_empty(given, NULL);
    CHECK("add a dependency", cuStreamUpdateCaptureDependencies(s, &own, NULL, 1, CU_STREAM_ADD_CAPTURE_DEPENDENCIES));
    CHECK("add it again", cuStreamUpdateCaptureDependencies(s, &own, NULL, 1, CU_STREAM_ADD_CAPTURE_DEPENDENCIES));
    CHECK("unknown flags", cuStreamUpdateCaptureDependencies(s, &own, NULL, 1, 2));
    CHECK("a foreign dependency", cuStreamUpdateCaptureDependencies(s, &foreign, NULL, 1, 0));
    MUST(cuMemsetD8Async(d, 0, 4, s));
    CHECK("set none", cuStreamUpdateCaptureDependencies(s, NULL, NULL, 0, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
    MUST(cuMemsetD8Async(d, 0, 4, s));
    QUERY("end", cuStreamEndCapture(s, &ended), fmt("same %s, %s", yes_no(ended == graph), outline(ended)));
    add_empty(given, NULL);
    CHECK("to a null graph", cuStreamBeginCaptureToGraph(s, NULL, NULL, NULL, 0, CU_STREAM_CAPTURE_MODE_GLOBAL));
    cuStreamEndCapture(s, &ended);
    CHECK("to a graph, after a foreign node", cuStreamBeginCaptureToGraph(s, given, &own, NULL, 1, CU_STREAM_CAPTURE_MODE_GLOBAL));
    cuStreamEndCapture(s, &ended);
    CHECK("to a graph", cuStreamBeginCaptureToGraph(s, given, &foreign, NULL, 1, CU_STREAM_CAPTURE_MODE_GLOBAL));
    QUERY("a new id", cuStreamGetCaptureInfo(s, &status, &id, NULL, NULL, NULL, NULL), yes_no(id != first));
    MUST(cuMemsetD8Async(d, 0, 4, s));
    QUERY("end that", cuStreamEndCapture(s, &ended), fmt("same %s, %s", yes_no(ended == given), outline(given)));
}
