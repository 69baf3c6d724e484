/* Call overhead, copy bandwidth and an input-batching workload, on the driver API alone.
 *
 *   bench [--quick] [--beside-nvidia] [PART...]
 */
#include "drivers.h"

enum { MAX_FRAMES = 32, STREAMS = 4, THREADS = 8 };

static struct { int calls, allocations, frames; size_t copy_bytes, width, height; }
    full = {500, 10, MAX_FRAMES, 64 * MIB, 1920, 1080}, quick = {20, 2, 4, MIB, 256, 144}, plan;

#define PER_CALL(name, repeats, call) \
    do {                              \
        MEASURE(repeats, MUST(call)); \
        report_time(name, 1, "ns");   \
    } while (0)

#define PER_CALL_WHILE_HELD(name, stream, repeats, call)                                                               \
    do {                                                                                                               \
        MEASURE_BETWEEN(repeats, HOLD(cu.cuLaunchHostFunc, stream), MUST(call), RELEASE(); MUST(cu.cuCtxSynchronize())); \
        report_time(name, 1, "ns");                                                                                    \
    } while (0)

static CUfunction empty_kernel(void) {
    static const char ptx[] = ".version 7.0\n.target sm_70\n.address_size 64\n.visible .entry empty() { ret; }\n";
    CUmodule module;
    CUfunction empty;
    MUST(cu.cuModuleLoadData(&module, ptx) ?: cu.cuModuleGetFunction(&empty, module, "empty"));
    return empty;
}

static CUstream new_stream(void) {
    CUstream stream;
    MUST(cu.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    return stream;
}

static CUmemoryPool pinned_pool(void) {
    CUmemoryPool pool;
    MUST(cu.cuMemPoolCreate(&pool, &(CUmemPoolProps){CU_MEM_ALLOCATION_TYPE_PINNED, 0, {CU_MEM_LOCATION_TYPE_HOST_NUMA, 0}}));
    MUST(cu.cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){UINT64_MAX}));
    return pool;
}

static CUresult launch(CUfunction empty, CUstream stream) { return cu.cuLaunchKernel(empty, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL); }

static void call_overhead(void) {
    CUcontext context;
    CUstream stream[2];
    CUevent event[2];
    CUfunction empty[2];
    CUdeviceptr device[2];
    void *pinned[2];
    EACH_SIDE {
        stream[side] = new_stream(), empty[side] = empty_kernel();
        MUST(cu.cuEventCreate(&event[side], CU_EVENT_DISABLE_TIMING));
        MUST(cu.cuMemAlloc(&device[side], 256) ?: cu.cuMemHostAlloc(&pinned[side], 256, 0));
    }
    PER_CALL("cuCtxGetCurrent", plan.calls * 100, cu.cuCtxGetCurrent(&context));
    PER_CALL("cuStreamQuery, idle", plan.calls, cu.cuStreamQuery(stream[side]));
    PER_CALL("cuEventRecord, idle", plan.calls, cu.cuEventRecord(event[side], stream[side]));
    PER_CALL_WHILE_HELD("cuStreamQuery, busy", stream[side], plan.calls, cu.cuStreamQuery(stream[side]) != CUDA_ERROR_NOT_READY);
    PER_CALL_WHILE_HELD("cuEventRecord, busy", stream[side], plan.calls / 2, cu.cuEventRecord(event[side], stream[side]));
    PER_CALL("cuLaunchKernel, empty", plan.calls, launch(empty[side], stream[side]));
    PER_CALL("cuMemcpyHtoDAsync, 256 B pinned", plan.calls, cu.cuMemcpyHtoDAsync(device[side], pinned[side], 256, stream[side]));
}

static void graphs(void) {
    CUgraphExec exec[2];
    CUstream stream[2];
    CUgraph graph;
    EACH_SIDE {
        CUfunction empty = empty_kernel();
        MUST(cu.cuStreamBeginCapture(stream[side] = new_stream(), CU_STREAM_CAPTURE_MODE_RELAXED));
        for (int i = 0; i < 1000; i++) MUST(launch(empty, stream[side]));
        MUST(cu.cuStreamEndCapture(stream[side], &graph) ?: cu.cuGraphInstantiateWithFlags(&exec[side], graph, 0));
        MUST(cu.cuGraphLaunch(exec[side], stream[side]));
    }
    PER_CALL("cuGraphLaunch, 1,000 kernels", 1, cu.cuGraphLaunch(exec[side], stream[side]));
}

static void allocation(void) {
    CUmemoryPool pool[2];
    CUstream stream[2];
    CUdeviceptr address;
    void *host;
    EACH_SIDE {
        stream[side] = new_stream(), pool[side] = pinned_pool();
    }
    PER_CALL("cuMemAlloc+Free, 16 MiB", plan.allocations, cu.cuMemAlloc(&address, 16 * MIB) ?: cu.cuMemFree(address));
    PER_CALL("cuMemHostAlloc+Free, 16 MiB", 1, cu.cuMemHostAlloc(&host, 16 * MIB, 0) ?: cu.cuMemFreeHost(host));
    PER_CALL("pinned pool, allocate+free 1 MiB", plan.calls,
             cu.cuMemAllocFromPoolAsync(&address, MIB, pool[side], stream[side]) ?: cu.cuMemFreeAsync(address, stream[side]));
}

static struct { CUfunction empty[2]; CUstream streams[THREADS][2]; atomic_int round, done; } crew;

static void *launcher(void *own_streams) {
    for (int which = 0; which < sides; which++) MUST(drivers[which].cuCtxSetCurrent(drivers[which].context));
    for (int round = 1; round <= (samples + 1) * sides; round++, crew.done++) {
        while (crew.round < round) sched_yield();
        for (int i = 0; i < plan.calls; i++) MUST(launch(crew.empty[side], ((CUstream *)own_streams)[side]));
    }
    return NULL;
}

static void run_crew(void) {
    for (int wanted = ++crew.round * THREADS; crew.done < wanted;) sched_yield();
}

static void threads(void) {
    pthread_t all[THREADS];
    EACH_SIDE {
        crew.empty[side] = empty_kernel();
        for (int i = 0; i < THREADS; i++) crew.streams[i][side] = new_stream();
    }
    for (int i = 0; i < THREADS; i++) MUST(pthread_create(&all[i], NULL, launcher, crew.streams[i]));
    MEASURE(1, run_crew());
    for (int i = 0; i < THREADS; i++) pthread_join(all[i], NULL);
    report_rate("8 threads launching", THREADS * plan.calls * 1e3, "M/s");
}

static void bandwidth(void) {
    static const char *const names[2][2] = {{"pinned H2D", "pinned D2H"}, {"pageable H2D", "pageable D2H"}};
    size_t size = plan.copy_bytes;
    void *pageable = malloc(size), *hosts[2][2] = {{NULL, NULL}, {pageable, pageable}};
    CUdeviceptr device[2];
    MUST(!pageable);
    EACH_SIDE MUST(cu.cuMemHostAlloc(&hosts[0][side], size, 0) ?: cu.cuMemAlloc(&device[side], size));
    for (int kind = 0; kind < 2; kind++) {
        EACH_SIDE memset(hosts[kind][side], 1, size);
        MEASURE(1, MUST(cu.cuMemcpyHtoD(device[side], hosts[kind][side], size) ?: cu.cuCtxSynchronize()));
        report_rate(names[kind][0], size, "GB/s");
        MEASURE(1, MUST(cu.cuMemcpyDtoH(hosts[kind][side], device[side], size)));
        report_rate(names[kind][1], size, "GB/s");
    }
    EACH_SIDE MUST(cu.cuMemFree(device[side]) ?: cu.cuMemFreeHost(hosts[0][side]));
    free(pageable);
}

typedef struct {
    uint32_t *pixels;
    CUDA_MEMCPY2D uploads[MAX_FRAMES];
    CUevent uploaded[MAX_FRAMES];
    CUstream streams[STREAMS], consumer;
} Batch;

static void prepare(Batch *b, CUarray_format format, size_t row_bytes) {
    size_t frame_bytes = row_bytes * plan.height, total = frame_bytes * plan.frames;
    MUST(cu.cuMemHostAlloc((void **)&b->pixels, total, 0));
    for (size_t i = 0; i < total / 4; i++) b->pixels[i] = i * 2654435761u;
    for (int i = 0; i < plan.frames; i++) {
        b->uploads[i] = (CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = (char *)b->pixels + i * frame_bytes,
                                        .srcPitch = row_bytes, .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                                        .WidthInBytes = row_bytes, .Height = plan.height};
        MUST(cu.cuArrayCreate(&b->uploads[i].dstArray, &(CUDA_ARRAY_DESCRIPTOR){plan.width, plan.height, format, 4}));
        MUST(cu.cuEventCreate(&b->uploaded[i], CU_EVENT_DISABLE_TIMING));
    }
    for (int i = 0; i < STREAMS; i++) b->streams[i] = new_stream();
    b->consumer = new_stream();
}

/* Spreads the frames over the streams; a consumer stream waits for each frame's event. */
static void submit(const Batch *b) {
    for (int i = 0; i < plan.frames; i++) {
        CUstream stream = b->streams[i % STREAMS];
        MUST(cu.cuMemcpy2DAsync(&b->uploads[i], stream));
        MUST(cu.cuEventRecord(b->uploaded[i], stream));
        MUST(cu.cuStreamWaitEvent(b->consumer, b->uploaded[i], 0));
    }
}

static void complete(const Batch *b, int synchronous) {
    for (int i = 0; synchronous && i < plan.frames; i++) MUST(cu.cuMemcpy2D(&b->uploads[i]));
    if (!synchronous) submit(b), MUST(cu.cuStreamSynchronize(b->consumer));
}

/* A fast wrong answer is no result: read every frame back. */
static void verify_and_free(const Batch *b, size_t frame_bytes) {
    void *copy = malloc(frame_bytes);
    for (int i = 0; i < plan.frames; i++) {
        const CUDA_MEMCPY2D *up = &b->uploads[i];
        CUDA_MEMCPY2D down = {.srcMemoryType = CU_MEMORYTYPE_ARRAY, .srcArray = up->dstArray,
                              .dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = copy, .dstPitch = up->srcPitch,
                              .WidthInBytes = up->WidthInBytes, .Height = up->Height};
        MUST(cu.cuMemcpy2D(&down) ?: cu.cuArrayDestroy(up->dstArray));
        if (memcmp(copy, up->srcHost, frame_bytes)) {
            fprintf(stderr, "bench: frame %d came back changed\n", i);
            exit(1);
        }
    }
    MUST(cu.cuMemFreeHost(b->pixels));
    free(copy);
}

/* With no name for the time to submit, the copies are synchronous. */
static void input_batching(const char *to_submit, const char *to_complete, CUarray_format format, size_t pixel_bytes) {
    static Batch batches[2];
    EACH_SIDE prepare(&batches[side], format, plan.width * pixel_bytes);
    if (to_submit) {
        MEASURE(1, submit(&batches[side]));
        report_time(to_submit, 1e3, "us");
    }
    MEASURE(1, complete(&batches[side], !to_submit));
    report_time(to_complete, 1e6, "ms");
    EACH_SIDE verify_and_free(&batches[side], plan.width * pixel_bytes * plan.height);
}

#define FORMAT_80 CU_AD_FORMAT_UNORM_INT_101010_2
static void floats(void) { input_batching("batch float4, submit", "batch float4, complete", CU_AD_FORMAT_FLOAT, 16); }
static void packed(void) { input_batching("batch 10-bit, submit", "batch 10-bit, complete", FORMAT_80, 4); }
static void packed_synchronously(void) { input_batching(NULL, "batch 10-bit, synchronous", FORMAT_80, 4); }

#ifndef _WIN32
#include "pipeline.h"
#endif

static int take_option(char ***arguments, const char *option) {
    return **arguments && !strcmp(**arguments, option) && ++*arguments;
}

int main(int argc, char **argv) {
    static const struct { const char *name; void (*run)(void); } parts[] = {
        {"calls", call_overhead}, {"threads", threads}, {"bandwidth", bandwidth}, {"floats", floats},
        {"packed", packed}, {"packed-synchronous", packed_synchronously}, {"allocation", allocation},
        {"graphs", graphs},
#ifndef _WIN32
        {"pipeline", frame_pipeline},
#endif
    };
    char **names = argv + 1;
    int is_quick = take_option(&names, "--quick"), found = 0;
    sides = 1 + take_option(&names, "--beside-nvidia");
    plan = is_quick ? quick : full;
    start_drivers();
    for (size_t part = 0; part < sizeof parts / sizeof *parts; part++) {
        int wanted = !*names;
        for (char **name = names; *name; name++) wanted += !strcmp(*name, parts[part].name);
        samples = is_quick ? 9 : parts[part].run == call_overhead || parts[part].run == graphs ? MAX_SAMPLES : 15;
        if (wanted) parts[part].run();
        found += wanted;
    }
    MUST(found < argv + argc - names ? CUDA_ERROR_NOT_FOUND : CUDA_SUCCESS);
    return 0;
}
