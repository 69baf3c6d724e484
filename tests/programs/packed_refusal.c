/* By default an asynchronous copy that would convert format 80 is refused, and leaves no trace. */
#include "expect.h"

enum { WIDTH = 64, HEIGHT = 16, ROW = WIDTH * 4, BYTES = ROW * HEIGHT };

static CUarray new_array(CUarray_format format, unsigned channels) {
    CUarray array;
    OK(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){WIDTH, HEIGHT, format, channels}));
    return array;
}

typedef struct { CUdeviceptr address; CUarray array; } End;

static CUDA_MEMCPY2D describe(End dst, End src) {
    return (CUDA_MEMCPY2D){
        .srcMemoryType = src.array ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED, .srcDevice = src.address, .srcArray = src.array,
        .dstMemoryType = dst.array ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED, .dstDevice = dst.address, .dstArray = dst.array,
        .WidthInBytes = ROW, .Height = HEIGHT};
}

static void copy(End dst, End src) {
    CUDA_MEMCPY2D c = describe(dst, src);
    OK(cuMemcpy2D(&c));
}

static int holds(End end, const void *expected) {
    static char actual[BYTES];
    copy((End){DPTR(actual)}, end);
    return !memcmp(actual, expected, BYTES);
}

int main(void) {
    static char ours[BYTES], theirs[BYTES];
    uint64_t seed = 80;
    atomic_int released = 0;
    CUstream stream;
    void *pinned;
    start();
    End packed = {0, new_array(FORMAT_80, 4)}, twin = {0, new_array(FORMAT_80, 4)}, floats = {0, new_array(CU_AD_FORMAT_FLOAT, 1)};
    End others[5] = {{DPTR(malloc(BYTES))}, floats};
    OK(cuMemAllocHost(&pinned, BYTES));
    others[2].address = DPTR(pinned);
    OK(cuMemAlloc(&others[3].address, BYTES));
    OK(cuMemAllocManaged(&others[4].address, BYTES, CU_MEM_ATTACH_GLOBAL));
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    fill_randomly(ours, BYTES, &seed), fill_randomly(theirs, BYTES, &seed);
    copy(packed, (End){DPTR(ours)});

    for (size_t i = 0; i < COUNT(others); i++) {
        CUDA_MEMCPY2D up = describe(packed, others[i]), down = describe(others[i], packed);
        copy(others[i], (End){DPTR(theirs)});
        EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuMemcpy2DAsync(&up, stream));
        EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuMemcpy2DAsync(&down, stream));
        EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuMemcpy2DAsync(&up, NULL));
        OK(cuStreamQuery(stream));
        ASSERT(holds(packed, ours) && holds(others[i], theirs));
    }
    CUDA_MEMCPY3D deep = {.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = pinned, .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                          .dstArray = packed.array, .WidthInBytes = ROW, .Height = HEIGHT, .Depth = 1};
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuMemcpy3DAsync(&deep, stream));
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuMemcpyHtoAAsync(packed.array, 0, pinned, ROW, stream));
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuMemcpyAtoHAsync(pinned, packed.array, 0, ROW, stream));

    /* So is one in a batch, and with it the whole batch. */
    CUDA_MEMCPY3D_BATCH_OP batch[2] = {{.src = {CU_MEMCPY_OPERAND_TYPE_POINTER, {.ptr = {DPTR(ours)}}},
                                        .dst = {CU_MEMCPY_OPERAND_TYPE_ARRAY, {.array = {floats.array}}},
                                        .extent = {WIDTH, HEIGHT, 1}, .srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM}};
    batch[1] = batch[0], batch[1].dst.op.array.array = packed.array;
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuMemcpy3DBatchAsync(2, batch, 0, stream));
    OK(cuStreamQuery(stream));
    ASSERT(holds(floats, theirs));

    /* And one in a graph, however it would get there. The capture goes on. */
    CUDA_MEMCPY3D plain = deep;
    CUgraph graph;
    CUgraphNode node;
    CUgraphExec exec;
    size_t nodes;
    plain.dstArray = floats.array;
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuMemcpy3DAsync(&deep, stream));
    OK(cuStreamEndCapture(stream, &graph));
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuGraphAddMemcpyNode(&node, graph, NULL, 0, &deep, NULL));
    OK(cuGraphGetNodes(graph, NULL, &nodes));
    ASSERT(nodes == 0);
    OK(cuGraphAddMemcpyNode(&node, graph, NULL, 0, &plain, NULL) ?: cuGraphInstantiate(&exec, graph, 0));
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuGraphMemcpyNodeSetParams(node, &deep));
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuGraphExecMemcpyNodeSetParams(exec, node, &deep, NULL));
    OK(cuGraphLaunch(exec, stream) ?: cuStreamSynchronize(stream));
    ASSERT(holds(packed, ours));

    /* A copy that is empty or wrong gets the answer that any format would. */
    CUDA_MEMCPY2D c = describe(packed, others[2]);
    c.Height = 0;
    OK(cuMemcpy2DAsync(&c, stream));
    c.Height = HEIGHT + 1;
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuMemcpy2DAsync(&c, stream));

    /* With the stream held: a refusal does not wait, and copies that convert nothing are queued. */
    OK(cuLaunchHostFunc(stream, hold, &released));
    c = describe(packed, others[2]);
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuMemcpy2DAsync(&c, stream));
    c = describe(twin, packed);
    OK(cuMemcpy2DAsync(&c, stream));
    c.WidthInBytes = 6;
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, cuMemcpy2DAsync(&c, stream));
    c = describe(floats, others[2]);
    OK(cuMemcpy2DAsync(&c, stream));
    memcpy(pinned, ours, BYTES);
    released = 1;
    OK(cuStreamSynchronize(stream));
    ASSERT(holds(packed, ours) && holds(twin, ours) && holds(floats, ours));
    return 0;
}
