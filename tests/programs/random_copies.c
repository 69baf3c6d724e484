/* Seeded copies and memsets of any shape between every kind of memory, checked against a model.
 * Work goes to the default streams and blocking ones in turn with no wait in between, so CUDA's
 * ordering of those is checked too. */
#include "expect.h"

typedef enum { PAGEABLE, PINNED, REGISTERED, MANAGED, DEVICE, ARRAY } Kind;
typedef struct {
    Kind kind;
    CUarray_format format;
    unsigned channels, element, flags;
    size_t size[3]; /* bytes, rows, slices */
    CUdeviceptr address;
    CUarray array;
    uint8_t *model;
} Buffer;

static uint64_t state = 20261225;
static atomic_int released = 1;
static size_t below(size_t limit) { return next_random(&state) % limit; }
static size_t bytes_of(const Buffer *b) { return b->size[0] * b->size[1] * b->size[2]; }

#define DESCRIBE(c, side, b, at)                                                               \
    (c.side##MemoryType = b->kind == ARRAY ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED,      \
     c.side##Device = b->address, c.side##Array = b->array, c.side##Pitch = b->size[0],        \
     c.side##Height = b->size[1], c.side##XInBytes = at[0], c.side##Y = at[1], c.side##Z = at[2])

static CUDA_MEMCPY3D describe(const Buffer *dst, const size_t *to, const Buffer *src, const size_t *from, const size_t *size) {
    CUDA_MEMCPY3D c = {.WidthInBytes = size[0], .Height = size[1], .Depth = size[2]};
    DESCRIBE(c, dst, dst, to), DESCRIBE(c, src, src, from);
    return c;
}

static void whole_copy(Buffer *b, uint8_t *host, int upload) {
    static const size_t origin[3];
    Buffer plain = *b;
    plain.kind = PAGEABLE, plain.address = DPTR(host);
    CUDA_MEMCPY3D c = describe(upload ? b : &plain, origin, upload ? &plain : b, origin, b->size);
    OK(cuMemcpy3D(&c));
}

static void create(Buffer *b) {
    size_t bytes = bytes_of(b);
    void *host = NULL;
    CUDA_ARRAY3D_DESCRIPTOR d = {b->size[0] / (b->element ?: 1), b->size[1] > 1 ? b->size[1] : 0,
                                 b->size[2] > 1 ? b->size[2] : 0, b->format, b->channels, b->flags};
    if (b->kind == PAGEABLE || b->kind == REGISTERED) host = malloc(bytes);
    if (b->kind == REGISTERED) OK(cuMemHostRegister(host, bytes, 0));
    if (b->kind == PINNED) OK(cuMemAllocHost(&host, bytes));
    b->address = DPTR(host);
    if (b->kind == MANAGED) OK(cuMemAllocManaged(&b->address, bytes, CU_MEM_ATTACH_GLOBAL));
    if (b->kind == DEVICE) OK(cuMemAlloc(&b->address, bytes));
    if (b->kind == ARRAY) OK(cuArray3DCreate(&b->array, &d));
    fill_randomly(b->model = malloc(bytes), bytes, &state);
    whole_copy(b, b->model, 1);
}

static void verify(Buffer *buffers, size_t count, int step) {
    for (size_t i = 0; i < count; i++) {
        uint8_t *actual = malloc(bytes_of(&buffers[i]));
        whole_copy(&buffers[i], actual, 0);
        if (memcmp(actual, buffers[i].model, bytes_of(&buffers[i]))) FAIL("buffer %zu is wrong after step %d", i, step);
        free(actual);
    }
}

static size_t offset_in(const Buffer *b, const size_t *at, size_t y, size_t z) {
    return ((at[2] + z) * b->size[1] + at[1] + y) * b->size[0] + at[0];
}

static void random_copy(Buffer *dst, Buffer *src, CUstream stream, int large) {
    size_t size[3], to[3], from[3], unit = below(2) ? 1 : 16;
    for (int axis = 0; axis < 3; axis++, unit = 1) {
        size_t most = (dst->size[axis] < src->size[axis] ? dst->size[axis] : src->size[axis]) / unit;
        size[axis] = unit * (large ? most - below(most / 50 + 1) : 1 + below(most));
        to[axis] = below((dst->size[axis] - size[axis]) / unit + 1) * unit;
        from[axis] = below((src->size[axis] - size[axis]) / unit + 1) * unit;
    }
    CUDA_MEMCPY3D c = describe(dst, to, src, from, size);
    CUresult result = stream ? cuMemcpy3DAsync(&c, stream) : cuMemcpy3D(&c);
    int may_refuse = stream && (dst->format == FORMAT_80 || src->format == FORMAT_80) && !getenv("REDSHIM_PACKED_FORMATS");
    if (may_refuse && result == CUDA_ERROR_NOT_SUPPORTED) return;
    OK(result);
    for (size_t z = 0; z < size[2]; z++)
        for (size_t y = 0; y < size[1]; y++)
            memcpy(dst->model + offset_in(dst, to, y, z), src->model + offset_in(src, from, y, z), size[0]);
}

static void random_fill(Buffer *b, CUstream s, int large) {
    size_t element = (size_t)1 << below(3), pitch = b->size[0] / 4 * 4, skip = (-b->address % 4);
    size_t rows = (bytes_of(b) - skip) / pitch, most = pitch / element;
    size_t height = large ? rows : 1 + below(rows), width = large ? most - 1 : 1 + below(most);
    size_t start = skip + below(rows - height + 1) * pitch + below(most - width + 1) * element;
    uint32_t value = next_random(&state) * 3;
    OK(element == 1   ? cuMemsetD2D8Async(b->address + start, pitch, value, width, height, s)
       : element == 2 ? cuMemsetD2D16Async(b->address + start, pitch, value, width, height, s)
                      : cuMemsetD2D32Async(b->address + start, pitch, value, width, height, s));
    for (size_t i = 0; i < width * height; i++) memcpy(b->model + start + i / width * pitch + i % width * element, &value, element);
}

static void exercise(Buffer *buffers, size_t count, int steps, int large) {
    CUstream others[] = {CU_STREAM_PER_THREAD, NULL, NULL};
    OK(cuStreamCreate(&others[1], 0));
    OK(cuStreamCreateWithPriority(&others[2], 0, -1));
    for (size_t i = 0; i < count; i++) create(&buffers[i]);
    for (int step = 0; step < steps; step++) {
        /* Every other step is on the legacy stream, which alone orders the rest. */
        CUstream stream = step % 2 ? others[below(COUNT(others))] : below(2) ? CU_STREAM_LEGACY : NULL;
        size_t to = below(count), from = (to + 1 + below(count - 1)) % count;
        Buffer *dst = &buffers[to], *src = &buffers[from];
        /* Gives the stream work even if the copy below is refused. */
        OK(cuLaunchHostFunc(stream, hold, &released));
        if (dst->kind != ARRAY && dst->kind != PAGEABLE && !below(4)) random_fill(dst, stream, large);
        else random_copy(dst, src, stream, large);
        if (step % 40 == 39 || step == steps - 1) verify(buffers, count, step);
    }
}

#define LINEAR(kind, ...) {kind, 0, 0, 0, 0, {__VA_ARGS__}}
#define IMAGE(format, channels, element, flags, ...) {ARRAY, format, channels, element, flags, {__VA_ARGS__}}

int main(void) {
    static Buffer small[] = {
        LINEAR(PAGEABLE, 131, 9, 4), LINEAR(PINNED, 128, 8, 3), LINEAR(PINNED, 99, 7, 2), LINEAR(REGISTERED, 102, 11, 3),
        LINEAR(MANAGED, 96, 9, 3), LINEAR(MANAGED, 77, 5, 5), LINEAR(DEVICE, 256, 12, 4), LINEAR(DEVICE, 83, 6, 3),
        IMAGE(CU_AD_FORMAT_UNSIGNED_INT8, 1, 1, 0, 91, 7, 1), IMAGE(CU_AD_FORMAT_SIGNED_INT8, 2, 2, 0, 90, 6, 3),
        IMAGE(CU_AD_FORMAT_SIGNED_INT16, 1, 2, 0, 200, 1, 1), IMAGE(CU_AD_FORMAT_HALF, 4, 8, 0, 120, 9, 1),
        IMAGE(CU_AD_FORMAT_FLOAT, 4, 16, 0, 160, 8, 4), IMAGE(CU_AD_FORMAT_FLOAT, 4, 16, CUDA_ARRAY3D_LAYERED, 144, 5, 3),
        IMAGE(CU_AD_FORMAT_FLOAT, 1, 4, CUDA_ARRAY3D_LAYERED, 100, 1, 4), IMAGE(CU_AD_FORMAT_SNORM_INT8X4, 4, 4, CUDA_ARRAY3D_CUBEMAP, 32, 8, 6),
        IMAGE(FORMAT_80, 4, 4, 0, 116, 9, 1), IMAGE(FORMAT_80, 4, 4, 0, 108, 6, 3), IMAGE(CU_AD_FORMAT_UNSIGNED_INT16, 4, 8, 0, 112, 6, 2),
    };
    /* Each is larger than one of the driver's temporary buffers. */
    static Buffer large[] = {
        LINEAR(PAGEABLE, 4099, 1300, 1), LINEAR(PINNED, 4111, 1290, 1), LINEAR(MANAGED, 4096, 1280, 1), LINEAR(DEVICE, 4352, 1270, 1),
        IMAGE(CU_AD_FORMAT_FLOAT, 4, 16, 0, 4160, 1260, 1), IMAGE(FORMAT_80, 4, 4, 0, 4100, 1250, 1),
    };
    static Buffer long_rows[] = {LINEAR(PAGEABLE, 9 * MIB + 3, 1, 1), LINEAR(PINNED, 9 * MIB + 1, 1, 1),
                                 LINEAR(MANAGED, 9 * MIB, 1, 1), LINEAR(DEVICE, 9 * MIB + 7, 1, 1)};
    start();
    exercise(small, COUNT(small), 3000, 0);
    exercise(large, COUNT(large), 36, 1);
    exercise(long_rows, COUNT(long_rows), 24, 1);
    return 0;
}
