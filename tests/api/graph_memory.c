/* Memory that graphs allocate and free. */
#include "graph.h"
#include "pool.h"

static CUDA_MEM_ALLOC_NODE_PARAMS request(size_t bytes) {
    return (CUDA_MEM_ALLOC_NODE_PARAMS){.poolProps = pool_properties(CU_MEM_LOCATION_TYPE_DEVICE, 0, 0), .bytesize = bytes};
}

static cuuint64_t graph_bytes(CUgraphMem_attribute attribute) {
    cuuint64_t value;
    MUST(cuDeviceGetGraphMemAttribute(0, attribute, &value));
    return value;
}

CASE(inside_one_graph) {
    CUDA_MEM_ALLOC_NODE_PARAMS wanted = request(1000), got;
    CUdeviceptr result = new_device(4), address;
    CUgraph graph = new_graph(), clone;
    CUgraphNode alloc, copy, release, spare;
    CUgraphExec second;
    VALUE("reserved at first", graph_bytes(CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT));
    QUERY("aligned to 256", cuGraphAddMemAllocNode(&alloc, graph, NULL, 0, &wanted), yes_no(wanted.dptr && wanted.dptr % 256 == 0));
    CUDA_MEMCPY3D line = line_copy(result, wanted.dptr, 4);
    CUgraphNode fill = add_fill(graph, alloc, wanted.dptr, 77);
    MUST(cuGraphAddMemcpyNode(&copy, graph, &fill, 1, &line, primary));
    CHECK("free an interior pointer", cuGraphAddMemFreeNode(&spare, graph, &copy, 1, wanted.dptr + 256));
    CHECK("free other memory", cuGraphAddMemFreeNode(&spare, graph, &copy, 1, result));
    MUST(cuGraphAddMemFreeNode(&release, graph, &copy, 1, wanted.dptr));
    CHECK("free twice", cuGraphAddMemFreeNode(&spare, graph, &release, 1, wanted.dptr));
    CHECK("free in another graph too", cuGraphAddMemFreeNode(&spare, new_graph(), NULL, 0, wanted.dptr));
    QUERY("parameters", cuGraphMemAllocNodeGetParams(alloc, &got), fmt("%zu, same %s", got.bytesize, yes_no(got.dptr == wanted.dptr)));
    QUERY("freed address", cuGraphMemFreeNodeGetParams(release, &address), yes_no(address == wanted.dptr));
    CHECK("clone", cuGraphClone(&clone, graph));
    CHECK("as a child", cuGraphAddChildGraphNode(&spare, new_graph(), NULL, 0, graph));
    CHECK("destroy a node", cuGraphDestroyNode(copy));
    CHECK("remove an edge", cuGraphRemoveDependencies(graph, &alloc, &fill, NULL, 1));
    CUgraphExec exec = new_executable(graph);
    CHECK("a second executable", cuGraphInstantiate(&second, graph, 0));
    QUERY("launch twice", run_executable(exec) ?: run_executable(exec), num(device_word(result)));
    CHECK("free afterwards", cuMemFree(wanted.dptr));
    FACT("reserved", graph_bytes(CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT) >= 1000);
    FACT("used high-water mark", graph_bytes(CU_GRAPH_MEM_ATTR_USED_MEM_HIGH) >= 1000);
    QUERY("launch after a trim", cuDeviceGraphMemTrim(0) ?: cuMemsetD32(result, 0, 1) ?: run_executable(exec), num(device_word(result)));
    MUST(cuGraphExecDestroy(exec) ?: cuGraphDestroy(graph));
    QUERY("reserved after the end and a trim", cuDeviceGraphMemTrim(0), num(graph_bytes(CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT)));
    QUERY("reset the mark", cuDeviceSetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, &(cuuint64_t){0}), num(graph_bytes(CU_GRAPH_MEM_ATTR_USED_MEM_HIGH)));
    CHECK("set the mark to 1", cuDeviceSetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, &(cuuint64_t){1}));
    CHECK("set a read-only figure", cuDeviceSetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT, &(cuuint64_t){0}));
    CHECK("an unknown figure", cuDeviceGetGraphMemAttribute(0, 9, &address));
    CHECK("trim a bad device", cuDeviceGraphMemTrim(99));
}

CASE(bad_requests) {
    CUDA_MEM_ALLOC_NODE_PARAMS base = request(64);
    CUgraphNode node;
#define TRY(key, ...) CHECK_EDITED(key, base, cuGraphAddMemAllocNode(&node, new_graph(), NULL, 0, &c), __VA_ARGS__)
    TRY("0 bytes", c.bytesize = 0);
    TRY("a petabyte", c.bytesize = PETABYTE);
    TRY("bad device", c.poolProps.location.id = 99);
    TRY("host memory", c.poolProps.location.type = CU_MEM_LOCATION_TYPE_HOST_NUMA);
    TRY("allocation type 0", c.poolProps.allocType = 0);
    TRY("shareable", c.poolProps.handleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
}

CASE(outliving_the_graph) {
    CUDA_MEM_ALLOC_NODE_PARAMS wanted = request(64);
    CUgraph graph = new_graph(), freeing = new_graph();
    CUgraphNode alloc, release;
    CUgraphExec exec;
    MUST(cuGraphAddMemAllocNode(&alloc, graph, NULL, 0, &wanted));
    add_fill(graph, alloc, wanted.dptr, 5);
    exec = new_executable(graph);
    CHECK("free before the launch", cuMemFreeAsync(wanted.dptr, NULL));
    QUERY("launch", run_executable(exec), num(device_word(wanted.dptr)));
    CHECK("launch again", run_executable(exec));
    CHECK("free on a stream", cuMemFreeAsync(wanted.dptr, NULL) ?: run_executable(exec));
    CHECK("free at once", cuMemFree(wanted.dptr) ?: run_executable(exec));
    MUST(cuGraphAddMemFreeNode(&release, freeing, NULL, 0, wanted.dptr));
    CUgraphExec freer = new_executable(freeing);
    CHECK("free by another graph", run_executable(freer));
    CHECK("and once more", run_executable(freer));
    MUST(cuGraphExecDestroy(exec) ?: cuGraphInstantiate(&exec, graph, CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH));
    CHECK("freed by each launch", run_executable(exec) ?: run_executable(exec));
    QUERY("after the graph is gone", cuGraphExecDestroy(exec) ?: cuGraphDestroy(graph), num(device_word(wanted.dptr)));
    CHECK("the last free", cuMemFree(wanted.dptr));
}

CASE(captured) {
    CUstream s = new_stream(0);
    CUmemoryPool pool = new_pool(CU_MEM_LOCATION_TYPE_DEVICE, 0), host = new_pool(CU_MEM_LOCATION_TYPE_HOST_NUMA, 0);
    CUdeviceptr result = new_device(4), a, b, earlier;
    begin_capture(s);
    MUST(cuMemAllocAsync(&a, 4096, s) ?: cuMemAllocFromPoolAsync(&b, 4096, pool, s));
    MUST(cuMemsetD32Async(a, 8, 1, s) ?: cuMemcpyDtoDAsync(b, a, 4, s) ?: cuMemFreeAsync(a, s));
    MUST(cuMemcpyDtoDAsync(result, b, 4, s) ?: cuMemFreeAsync(b, s));
    CUgraph graph = end_capture(s);
    show("outline", outline(graph));
    VALUE("the pool is not used", POOL_GET(pool, USED_MEM_HIGH));
    QUERY("run", run_graph(graph), num(device_word(result)));
    MUST(cuMemAllocAsync(&earlier, 64, s));
    DURING_CAPTURE("free earlier memory", GLOBAL, cuMemFreeAsync(earlier, s));
    DURING_CAPTURE("allocate from a host pool", GLOBAL, cuMemAllocFromPoolAsync(&a, 64, host, s));
    DURING_CAPTURE("allocate nothing", GLOBAL, cuMemAllocAsync(&a, 0, s));
    MUST(cuMemFreeAsync(earlier, s));
}
