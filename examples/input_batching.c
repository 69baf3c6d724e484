/* Input batching: frames go from files, through a few pinned buffers, into CUDA arrays.
 *
 *   input_batching FOLDER     writes its sample frames there, and removes them afterwards
 */
#define _GNU_SOURCE
#include "frame_file.h"
#include <stdint.h>

enum { WIDTH = 322, HEIGHT = 180, FRAMES = 24, BUFFERS = 4, STREAMS = 3 };
enum { ROW_BYTES = WIDTH * 4 * sizeof(float), FRAME_BYTES = ROW_BYTES * HEIGHT };

typedef struct {
    void *allocation;
    char *data;     /* aligned for direct reads */
    CUevent copied; /* completes when the GPU has finished reading `data` */
} Buffer;

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) FAIL("out of memory");
    return memory;
}

/* No two values of any two frames are equal, so a buffer that was reused too early would show. */
static void paint(float *pixels, int frame) {
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++) pixels[i] = (float)(i * FRAMES + frame);
}

static const char *frame_path(const char *folder, int frame) {
    static char path[4096];
    if (snprintf(path, sizeof path, "%s/frame-%02d.rgba", folder, frame) >= (int)sizeof path) FAIL("the path is too long");
    return path;
}

static void write_frames(const char *folder) {
    float *pixels = allocate(FRAME_BYTES);
    for (int frame = 0; frame < FRAMES; frame++) {
        const char *path = frame_path(folder, frame);
        FILE *file = fopen(path, "wb");
        paint(pixels, frame);
        if (!file || fwrite(pixels, FRAME_BYTES, 1, file) != 1 || fclose(file)) FAIL("cannot write %s: %s", path, strerror(errno));
    }
    free(pixels);
}

/* CUDA does not promise page-aligned pinned memory, so allocate more and align within it. */
static Buffer new_buffer(void) {
    Buffer buffer;
    CUDA(cuMemHostAlloc(&buffer.allocation, io_round_up(FRAME_BYTES) + IO_ALIGNMENT, 0));
    buffer.data = (char *)io_round_up((uintptr_t)buffer.allocation);
    CUDA(cuEventCreate(&buffer.copied, CU_EVENT_DISABLE_TIMING));
    return buffer;
}

static CUarray new_array(CUarray_format format) {
    CUarray array;
    CUDA(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){WIDTH, HEIGHT, format, 4}));
    return array;
}

static CUDA_MEMCPY2D upload(CUarray array, const void *host, size_t row_bytes) {
    return (CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = host, .srcPitch = row_bytes,
                           .dstMemoryType = CU_MEMORYTYPE_ARRAY, .dstArray = array,
                           .WidthInBytes = row_bytes, .Height = HEIGHT};
}

static int array_holds(CUarray array, const void *expected, size_t row_bytes) {
    void *actual = allocate(row_bytes * HEIGHT);
    CUDA(cuMemcpy2D(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_ARRAY, .srcArray = array,
                                     .dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = actual, .dstPitch = row_bytes,
                                     .WidthInBytes = row_bytes, .Height = HEIGHT}));
    int equal = !memcmp(actual, expected, row_bytes * HEIGHT);
    free(actual);
    return equal;
}

static void batch_frames(const char *folder, Buffer *buffers, CUstream *streams) {
    CUarray arrays[FRAMES];
    int direct = 0, waits = 0;
    for (int frame = 0; frame < FRAMES; frame++) arrays[frame] = new_array(CU_AD_FORMAT_FLOAT);

    for (int frame = 0; frame < FRAMES; frame++) {
        Buffer *buffer = &buffers[frame % BUFFERS];
        CUstream stream = streams[frame % STREAMS];
        waits += cuEventQuery(buffer->copied) == CUDA_ERROR_NOT_READY;
        CUDA(cuEventSynchronize(buffer->copied));
        direct += read_frame_file(frame_path(folder, frame), buffer->data, FRAME_BYTES);
        CUDA_MEMCPY2D copy = upload(arrays[frame], buffer->data, ROW_BYTES);
        CUDA(cuMemcpy2DAsync(&copy, stream));
        CUDA(cuEventRecord(buffer->copied, stream));
    }
    for (int i = 0; i < STREAMS; i++) CUDA(cuStreamSynchronize(streams[i]));
    printf("%d frames of %d x %d float4 went through %d pinned buffers on %d streams\n", FRAMES, WIDTH, HEIGHT, BUFFERS, STREAMS);
    printf("  read with " DIRECT_FLAG ": %d; waits for a buffer's event: %d\n", direct, waits);

    float *expected = allocate(FRAME_BYTES);
    for (int frame = 0; frame < FRAMES; frame++) {
        paint(expected, frame);
        if (!array_holds(arrays[frame], expected, ROW_BYTES)) FAIL("array %d differs from its file", frame);
        CUDA(cuArrayDestroy(arrays[frame]));
    }
    free(expected);
    printf("  every array equals its file\n");
}

/* Format 80 has 10 bits for each colour and 2 for alpha. NVIDIA's driver copies it like any other.
 * redshim by default converts it on the CPU, which only a synchronous copy can do. */
static void packed_frame(Buffer *first, Buffer *second, CUstream stream) {
    enum { PACKED_ROW = WIDTH * sizeof(uint32_t) };
    CUarray array = new_array(CU_AD_FORMAT_UNORM_INT_101010_2);
    uint32_t *before = (uint32_t *)first->data, *after = (uint32_t *)second->data;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) before[i] = i * 2654435761u, after[i] = ~before[i];

    CUDA_MEMCPY2D copy = upload(array, before, PACKED_ROW);
    CUDA(cuMemcpy2D(&copy));
    if (!array_holds(array, before, PACKED_ROW)) FAIL("format 80 did not come back as it was sent");
    printf("format 80, synchronous copy: %d words came back bit for bit\n", WIDTH * HEIGHT);

    copy = upload(array, after, PACKED_ROW);
    CUresult result = cuMemcpy2DAsync(&copy, stream);
    int refused = result == CUDA_ERROR_NOT_SUPPORTED;
    if (!refused) CUDA(result);
    CUDA(cuStreamSynchronize(stream));
    if (!array_holds(array, refused ? before : after, PACKED_ROW)) FAIL("the array is wrong after %s", result_name(result));
    printf("format 80, asynchronous copy: %s; %s\n", result_name(result),
           refused ? "the array is unchanged and the stream still works" : "the array holds the new frame");
    CUDA(cuArrayDestroy(array));
}

int main(int argc, char **argv) {
    Buffer buffers[BUFFERS];
    CUstream streams[STREAMS];
    if (argc != 2) FAIL("usage: input_batching FOLDER");
    start_cuda();
    write_frames(argv[1]);
    for (int i = 0; i < BUFFERS; i++) buffers[i] = new_buffer();
    for (int i = 0; i < STREAMS; i++) CUDA(cuStreamCreate(&streams[i], CU_STREAM_NON_BLOCKING));

    batch_frames(argv[1], buffers, streams);
    packed_frame(&buffers[0], &buffers[1], streams[0]);

    for (int i = 0; i < STREAMS; i++) CUDA(cuStreamDestroy(streams[i]));
    for (int i = 0; i < BUFFERS; i++) {
        CUDA(cuEventDestroy(buffers[i].copied));
        CUDA(cuMemFreeHost(buffers[i].allocation));
    }
    for (int frame = 0; frame < FRAMES; frame++) remove(frame_path(argv[1], frame));
    CUDA(cuDevicePrimaryCtxRelease(0));
    puts("PASSED");
    return 0;
}
