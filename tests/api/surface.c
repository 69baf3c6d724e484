/* suld, sust, sured and suq. A line is the checksum of what 512 threads read, or of the array. */
#include "lookup.h"

#include <sys/wait.h>

static const Format elements[] = {
    {"uchar", FORMAT(UNSIGNED_INT8), 1}, {"half", FORMAT(HALF), 1}, {"uchar4", FORMAT(UNSIGNED_INT8), 4},
    {"format 80", FORMAT_80, 4}, {"int2", FORMAT(SIGNED_INT32), 2}, {"float4", FORMAT(FLOAT), 4}};
static const char *const bounds[] = {"clamp", "zero"};
static const struct { int bytes; const char *type, *data; } sizes[] = {
    {1, "b8", "{d0}"}, {2, "v2.b8", "{d0, d1}"}, {4, "b32", "{d0}"}, {8, "v4.b16", RESULTS}, {16, "v4.b32", RESULTS}};
#define FROM_INPUTS "mov.b32 d0, c4; mov.b32 d1, c5; mov.b32 d2, c6; mov.b32 d3, c7; "

static CUresult run_on(CUfunction kernel, Image image, unsigned threads) {
    CUDA_RESOURCE_DESC resource = array_resource(image.array);
    CUsurfObject surface;
    return cuSurfObjectCreate(&surface, &resource) ?: run(kernel, surface, threads) ?: cuSurfObjectDestroy(surface);
}

static Image canvas(Format format, size_t width, size_t height, size_t depth, unsigned flags) {
    return random_array(format, width, height, depth, flags | CUDA_ARRAY3D_SURFACE_LDST);
}

static void random_data(void) {
    for (int i = 0; i < THREADS; i++)
        for (int input = 4; input < 8; input++) inputs[i][input].i = random_word();
}

#define READS(key, kernel, image) QUERY(key, run_on(kernel, image, THREADS), checksum(results, sizeof results))
#define WRITES(key, kernel, image, threads)                                \
    do {                                                                   \
        Image written = image;                                             \
        QUERY(key, run_on(kernel, written, threads), image_checksum(written)); \
    } while (0)

/* A fault spoils its process, so each has a child of its own. This case comes before any cuInit. */
static void fault(const char *key, const char *bounds, int x) {
    if (fork()) return (void)wait(NULL);
    if (!setjmp(abandon_case)) {
        MUST(cuInit(0) ?: cuDevicePrimaryCtxRetain(&primary, 0) ?: cuCtxSetCurrent(primary));
        inputs[0][0].i = x;
        CHECK(key, run_on(new_kernel(fmt("suld.b.2d.b32.%s {d0}, [h, {c0, c1}]", bounds)), canvas(uchar4, 4, 4, 0, 0), 1));
    }
    _exit(0);
}

BARE_CASE(faults) {
    fault("the last element", "trap", 12);
    fault("past the end", "trap", 16);
    fault("misaligned", "zero", 2);
}

CASE(loads) {
    seed(), integers(1, -2, 6, 1);
    for (size_t s = 0; s < COUNT(sizes); s++)
        for (size_t b = 0; b < COUNT(bounds); b++) {
            CUfunction kernel = new_kernel(fmt("suld.b.2d.%s.%s %s, [h, {c0, c1}]", sizes[s].type, bounds[b], sizes[s].data));
            integers(0, -32, 400, sizes[s].bytes);
            for (size_t e = 0; e < COUNT(elements); e++)
                READS(fmt("%s of %s, %s", sizes[s].type, elements[e].name, bounds[b]), kernel, canvas(elements[e], 23, 5, 0, 0));
        }
}

/* Neighbouring threads write neighbouring bytes, so several may share an element. */
CASE(stores) {
    seed(), random_data();
    for (size_t s = 0; s < COUNT(sizes); s++) {
        CUfunction kernel = new_kernel(fmt(FROM_INPUTS "sust.b.2d.%s.zero [h, {c0, c1}], %s", sizes[s].type, sizes[s].data));
        for (int i = 0; i < THREADS; i++) inputs[i][0].i = (i % 73 - 2) * sizes[s].bytes, inputs[i][1].i = i / 73 - 1;
        for (size_t e = 0; e < COUNT(elements); e++)
            WRITES(fmt("%s to %s", sizes[s].type, elements[e].name), kernel, canvas(elements[e], 23, 5, 0, 0), THREADS);
    }
    inputs[0][0].i = -8, inputs[0][1].i = 2, inputs[1][0].i = 800, inputs[1][1].i = 9;
    WRITES("b64, clamped", new_kernel("mov.b64 q0, {c4, c5}; sust.b.2d.cg.b64.clamp [h, {c0, c1}], {q0}"), canvas(uchar4, 23, 5, 0, 0), 2);
}

CASE(geometries) {
    static const struct { const char *name, *geometry, *place; size_t height, depth; unsigned flags; } all[] = {
        {"1d", "1d", "c0"}, {"3d", "3d", "c0, c1, c2, c2", 4, 3}, {"a1d", "a1d", "c2, c0", 0, 3, LAYERED},
        {"a2d", "a2d", "c2, c0, c1, c1", 4, 3, LAYERED}, {"cube", "a2d", "c2, c0, c1, c1", 4, 6, CUBEMAP}};
    seed(), random_data();
    for (size_t g = 0; g < COUNT(all); g++) {
        Image image = canvas(uchar4, 4, all[g].height, all[g].depth, all[g].flags);
        integers(0, -4, 20, 4), integers(1, -1, 5, 1), integers(2, -1, 7, 1);
        for (size_t b = 0; b < COUNT(bounds); b++)
            READS(fmt("%s, %s", all[g].name, bounds[b]), new_kernel(fmt("suld.b.%s.b32.%s {d0}, [h, {%s}]", all[g].geometry, bounds[b], all[g].place)), image);
        inputs[0][0].i = 8, inputs[0][1].i = 3, inputs[0][2].i = 2;
        WRITES(fmt("%s, store", all[g].name), new_kernel(fmt("sust.b.%s.b32.trap [h, {%s}], {c4}", all[g].geometry, all[g].place)), image, 1);
    }
}

CASE(formatted_stores) {
    static const Format all[] = {
        {"uchar2", FORMAT(UNSIGNED_INT8), 2}, {"char4", FORMAT(SIGNED_INT8), 4}, {"short", FORMAT(SIGNED_INT16), 1},
        {"uint2", FORMAT(UNSIGNED_INT32), 2}, {"half4", FORMAT(HALF), 4}, {"float", FORMAT(FLOAT), 1}, {"format 80", FORMAT_80, 4},
        {"unorm8x4", FORMAT(UNORM_INT8X4), 4}, {"snorm8", FORMAT(SNORM_INT8X1), 1}, {"unorm16x2", FORMAT(UNORM_INT16X2), 2},
        {"snorm16x4", FORMAT(SNORM_INT16X4), 4}};
    CUfunction kernel = new_kernel("sust.p.2d.v4.b32.zero [h, {c0, c1}], {c4, c5, c6, c7}");
    seed();
    for (int i = 0; i < THREADS; i++) inputs[i][0].i = i % 32 - 1, inputs[i][1].i = i / 32;
    for (size_t f = 0; f < COUNT(all); f++) {
        for (int input = 4; input < 8; input++) f < 2 ? integers(input, -300, 300, 1) : f < 4 ? integers(input, -70000, 70000, 1) : reals(input, -1.2, 1.2);
        WRITES(all[f].name, kernel, canvas(all[f], 30, 15, 0, 0), THREADS);
    }
}

/* Many threads meet at each place. */
CASE(reductions) {
    static const char *const forms[] = {"b.add.2d.u32.clamp", "b.min.2d.s32.zero", "b.max.2d.u32.zero", "b.and.2d.b32.zero",
                                        "b.or.2d.b32.zero", "b.add.2d.u64.zero", "b.max.2d.s64.zero"};
    CUfunction formatted = new_kernel("sured.p.min.2d.b32.zero [h, {c0, c1}], c4");
    seed(), random_data(), integers(1, -1, 5, 1);
    for (size_t f = 0; f < COUNT(forms); f++) {
        int is_long = strstr(forms[f], "64") != NULL;
        CUfunction kernel = new_kernel(fmt("mov.b64 q0, {c4, c5}; sured.%s [h, {c0, c1}], %s", forms[f], is_long ? "q0" : "c4"));
        integers(0, -8, 100, is_long ? 8 : 4);
        for (size_t e = 0; e < COUNT(elements); e++) WRITES(fmt("%s on %s", forms[f], elements[e].name), kernel, canvas(elements[e], 24, 5, 0, 0), THREADS);
    }
    integers(0, -1, 24, 1);
    WRITES("p.min on uint", formatted, canvas((Format){"", FORMAT(UNSIGNED_INT32), 1}, 24, 5, 0, 0), THREADS);
    WRITES("p.min on int", formatted, canvas((Format){"", FORMAT(SIGNED_INT32), 1}, 24, 5, 0, 0), THREADS);
}

CASE(queries) {
    CUfunction size = new_kernel("suq.width.b32 d0, [h]; suq.height.b32 d1, [h]; suq.depth.b32 d2, [h]");
    seed();
#define SIZE(key, ...) QUERY(key, run_on(size, canvas(uchar4, __VA_ARGS__), 1), fmt("%u x %u x %u", results[0][0], results[0][1], results[0][2]))
    SIZE("1d", 7, 0, 0, 0);
    SIZE("2d", 7, 5, 0, 0);
    SIZE("3d", 7, 5, 3, 0);
    SIZE("a1d", 7, 0, 3, LAYERED);
    SIZE("a2d", 7, 5, 3, LAYERED);
    SIZE("cube", 7, 7, 6, CUBEMAP);
}
