/* What must go on working when the GPU is full, and what the driver must then give back. Run it on a
 * small device. */
#include "expect.h"
#include <pthread.h>

enum { PITCH = 2048, ROWS = 1024, BYTES = PITCH * ROWS };

static CUcontext context;
static CUstream stream;
static CUdeviceptr ballast[256];
static size_t ballast_count;
static volatile uint32_t *gate;
static uint8_t pageable[BYTES];

/* Gives the bytes that it got. */
static size_t fill_device(void) {
    size_t got = 0;
    for (size_t bytes = 1024 * MIB; bytes >= 256; bytes /= 2)
        for (; cuMemAlloc(&ballast[ballast_count], bytes) == CUDA_SUCCESS; got += bytes) ASSERT(++ballast_count < COUNT(ballast));
    return got;
}

static void empty_device(void) {
    while (ballast_count) OK(cuMemFree(ballast[--ballast_count]));
}

static size_t obtainable(void) {
    size_t got = fill_device();
    return empty_device(), got;
}

static void close_gate(CUstream held) {
    *gate = 0;
    OK(cuStreamWaitValue32(held, DPTR(gate), 1, CU_STREAM_WAIT_VALUE_EQ));
}

static void expect_rows(CUdeviceptr address, size_t width, uint8_t inside, uint8_t outside) {
    OK(cuMemcpy(DPTR(memset(pageable, 0, BYTES)), address, BYTES));
    for (size_t i = 0; i < BYTES; i++)
        if (pageable[i] != (i % PITCH < width ? inside : outside)) FAIL("byte %zu is %d", i, pageable[i]);
}

static void fills_and_copies(void) {
    CUdeviceptr places[3];
    CUarray array;
    OK(cuMemAlloc(&places[0], BYTES) ?: cuMemAllocHost((void **)&places[1], BYTES));
    OK(cuMemAllocManaged(&places[2], BYTES, CU_MEM_ATTACH_GLOBAL));
    OK(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){PITCH / 4, ROWS, CU_AD_FORMAT_UNSIGNED_INT8, 4}));
    fill_device();
    for (size_t i = 0; i < COUNT(places); i++) {
        CUdeviceptr to = places[i], next = places[(i + 1) % COUNT(places)];
        OK(cuMemsetD16(to, 0x101, BYTES / 2) ?: cuMemsetD2D32Async(to, PITCH, 0x2020202, 300, ROWS, stream));
        expect_rows(to, 1200, 2, 1);
        OK(cuMemsetD2D16(to, PITCH, 0x303, 601, ROWS));
        expect_rows(to, 1202, 3, 1);
        /* Into the array and out of it, splitting texels, and on to the next kind of memory. */
        CUDA_MEMCPY2D in = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED, .srcDevice = to, .srcPitch = PITCH, .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                            .dstArray = array, .dstXInBytes = 1, .WidthInBytes = 1001, .Height = ROWS};
        CUDA_MEMCPY2D out = {.srcMemoryType = CU_MEMORYTYPE_ARRAY, .srcArray = array, .srcXInBytes = 1, .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                             .dstDevice = next, .dstPitch = PITCH, .WidthInBytes = 1001, .Height = ROWS};
        OK(cuMemsetD8(next, 4, BYTES) ?: cuMemcpy2DAsync(&in, stream) ?: cuMemcpy2DAsync(&out, stream));
        expect_rows(next, 1001, 3, 4);
    }
    empty_device();
    OK(cuMemFree(places[0]) ?: cuMemFreeHost(HPTR(places[1])) ?: cuMemFree(places[2]) ?: cuArrayDestroy(array));
}

static void graph_with_allocation(void) {
    CUgraph graph;
    CUgraphExec exec;
    CUdeviceptr left, host;
    OK(cuMemAllocHost((void **)&host, BYTES) ?: cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuMemsetD8Async(host, 5, BYTES, stream) ?: cuMemAllocAsync(&left, 4, stream) ?: cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiate(&exec, graph, 0));
    fill_device();
    OK(cuGraphLaunch(exec, stream));
    expect_rows(host, PITCH, 5, 0);
    empty_device();
    OK(cuMemFree(left) ?: cuGraphExecDestroy(exec) ?: cuGraphDestroy(graph) ?: cuMemFreeHost(HPTR(host)));
}

/* Many streams need temporaries at once, and textures need headers. */
static void caches_give_way(void) {
    CUstream streams[24];
    CUdeviceptr d, host;
    CUevent go;
    CUtexObject texture;
    for (size_t i = 0; i < COUNT(streams); i++) OK(cuStreamCreate(&streams[i], CU_STREAM_NON_BLOCKING));
    size_t before = obtainable();
    OK(cuMemAlloc(&d, BYTES) ?: cuMemAllocHost((void **)&host, BYTES) ?: cuEventCreate(&go, 0));
    close_gate(streams[0]);
    OK(cuEventRecord(go, streams[0]));
    for (size_t i = 0; i < COUNT(streams); i++) {
        OK(cuStreamWaitEvent(streams[i], go, 0) ?: cuMemsetD2D32Async(d, PITCH, 1, 256, ROWS, streams[i]));
        OK(cuMemsetD32Async(host, 1, BYTES / 4, streams[i]));
    }
    *gate = 1;
    CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_LINEAR, {.linear = {d, CU_AD_FORMAT_FLOAT, 1, 64}}};
    OK(cuTexObjectCreate(&texture, &resource, &(CUDA_TEXTURE_DESC){0}, NULL) ?: cuTexObjectDestroy(texture));
    /* With the fills still running. */
    size_t after = obtainable() + BYTES;
    OK(cuMemFree(d) ?: cuMemFreeHost(HPTR(host)));
    if (after < before) FAIL("%zu bytes could be allocated before, and %zu after", before, after);
}

static void *allocate_in_capture(void *bytes) {
    CUstream captured;
    CUgraph graph;
    CUdeviceptr d;
    OK(cuCtxSetCurrent(context) ?: cuStreamCreate(&captured, CU_STREAM_NON_BLOCKING));
    OK(cuStreamBeginCapture(captured, CU_STREAM_CAPTURE_MODE_RELAXED) ?: cuMemAllocAsync(&d, (size_t)bytes, captured));
    OK(cuMemFreeAsync(d, captured) ?: cuStreamEndCapture(captured, &graph) ?: cuGraphDestroy(graph));
    return NULL;
}

/* The capture must take a pool's memory, which waits for the gate. That opens only after the launches,
 * so if they waited for the capture, this would never end. */
static void reclaiming_stops_nobody(void) {
    CUfunction store = load_kernel(STORE_PTX, "store");
    CUstream held;
    CUmemoryPool pool;
    CUdeviceptr word, d;
    CUgraph graph;
    pthread_t thread;
    OK(cuStreamCreate(&held, CU_STREAM_NON_BLOCKING) ?: cuMemAlloc(&word, 4) ?: launch_store(store, word, 0, stream));
    size_t most = obtainable() / 10 * 6;
    OK(cuDeviceGetDefaultMemPool(&pool, 0) ?: cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){UINT64_MAX}));
    OK(cuMemAllocAsync(&d, most, stream) ?: cuMemFreeAsync(d, stream) ?: cuStreamSynchronize(stream));
    close_gate(held);
    ASSERT(!pthread_create(&thread, NULL, allocate_in_capture, (void *)most));
    for (int i = 1; i <= 50; i++) {
        usleep(5000);
        OK(launch_store(store, word, i, stream) ?: cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
        OK(launch_store(store, word, 0, stream) ?: cuStreamEndCapture(stream, &graph) ?: cuGraphDestroy(graph));
    }
    *gate = 1;
    ASSERT(!pthread_join(thread, NULL) && device_word(word) == 50);
}

int main(void) {
    alarm(300);
    context = start();
    OK(cuStreamCreate(&stream, 0) ?: cuMemAllocHost((void **)&gate, 4));
    fills_and_copies();
    graph_with_allocation();
    caches_give_way();
    reclaiming_stops_nobody();
    return 0;
}
