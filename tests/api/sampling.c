/* tex, tld4 and txq. A line is the checksum of every bit of 512 lookups at random places. */
#include "lookup.h"

#include <math.h>

#define TEX(form, coordinates, more) "tex." form " " RESULTS ", [h, {" coordinates "}]" more
#define TEX_2D TEX("2d.v4.f32.f32", "c0, c1", "")
#define SAMPLER(...) ((CUDA_TEXTURE_DESC){__VA_ARGS__})

static const Format formats[] = {
    {"uchar", FORMAT(UNSIGNED_INT8), 1}, {"uchar2", FORMAT(UNSIGNED_INT8), 2}, {"uchar4", FORMAT(UNSIGNED_INT8), 4},
    {"char4", FORMAT(SIGNED_INT8), 4}, {"ushort", FORMAT(UNSIGNED_INT16), 1}, {"short4", FORMAT(SIGNED_INT16), 4},
    {"uint2", FORMAT(UNSIGNED_INT32), 2}, {"int", FORMAT(SIGNED_INT32), 1}, {"half2", FORMAT(HALF), 2},
    {"half4", FORMAT(HALF), 4}, {"float", FORMAT(FLOAT), 1}, {"float4", FORMAT(FLOAT), 4}, {"format 80", FORMAT_80, 4},
    {"unorm16x2", FORMAT(UNORM_INT16X2), 2}, {"snorm8", FORMAT(SNORM_INT8X1), 1},
};
enum { FORMATS_IN_MEMORY = 13 };

static void look_through(const char *key, CUfunction kernel, CUDA_RESOURCE_DESC resource, CUDA_TEXTURE_DESC sampler,
                         const CUDA_RESOURCE_VIEW_DESC *view) {
    CUtexObject texture = 0;
    QUERY(key, cuTexObjectCreate(&texture, &resource, &sampler, view) ?: run(kernel, texture, THREADS), checksum(results, sizeof results));
    MUST(cuTexObjectDestroy(texture));
}

static void look(const char *key, CUfunction kernel, CUDA_RESOURCE_DESC resource, CUDA_TEXTURE_DESC sampler) {
    look_through(key, kernel, resource, sampler, NULL);
}

static CUDA_RESOURCE_DESC array_of(Format format, size_t width, size_t height, size_t depth, unsigned flags) {
    return array_resource(random_array(format, width, height, depth, flags).array);
}

static CUDA_RESOURCE_DESC mipmap_of(Format f, size_t width, size_t height, size_t depth, unsigned flags) {
    CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_MIPMAPPED_ARRAY};
    CUmipmappedArray *mipmap = &resource.res.mipmap.hMipmappedArray;
    CUarray level;
    MUST(cuMipmappedArrayCreate(mipmap, &(CUDA_ARRAY3D_DESCRIPTOR){width, height, depth, f.format, f.channels, flags}, 5));
    for (unsigned i = 0; !cuMipmappedArrayGetLevel(&level, *mipmap, i); i++) fill(level);
    return resource;
}

static CUdeviceptr random_memory(size_t bytes) {
    return new_image(DEVICE, bytes, 1, 1, random_word()).device;
}

/* With each filter, and each address mode on each axis. Inputs from `first` are the coordinates. */
static void every_mode(const char *key, CUfunction kernel, CUDA_RESOURCE_DESC resource, int first, int axes) {
    for (unsigned flags = 0; flags <= NORMALISED; flags += NORMALISED) {
        for (int axis = 0; axis < axes; axis++) reals(first + axis, flags ? -2.5 : -3, flags ? 3.5 : 10);
        for (int filter = 0; filter <= 1; filter++)
            for (int mode = 0; mode < 4; mode++)
                look(fmt("%s, flags %u, filter %d, modes from %d", key, flags, filter, mode), kernel, resource,
                     SAMPLER({mode, (mode + 1) % 4, (mode + 2) % 4}, filter, flags, .borderColor = {1, -2, 0.3f, 4}));
    }
}

CASE(formats) {
    static const unsigned flags[] = {0, CU_TRSF_READ_AS_INTEGER, CU_TRSF_SRGB};
    CUfunction kernel = new_kernel(TEX_2D);
    seed(), reals(0, -1, 24), reals(1, -1, 18);
    for (size_t i = 0; i < COUNT(formats); i++) {
        CUDA_RESOURCE_DESC array = array_of(formats[i], 23, 17, 0, 0);
        for (size_t j = 0; j < COUNT(flags); j++) {
            look(fmt("%s, flags %u, point", formats[i].name, flags[j]), kernel, array, SAMPLER(.flags = flags[j]));
            for (int filter = 0; filter <= 1; filter++)
                look(fmt("%s, flags %u, filter %d with a border", formats[i].name, flags[j], filter), kernel, array,
                     SAMPLER({BORDER, BORDER}, filter, flags[j], .borderColor = {0.3f, -0.7f, 1.7f, 0.123456f}));
        }
    }
}

/* Each of the 2^16 codes, and so every infinity and NaN among halves. */
CASE(every_code) {
    static const Format all[] = {{"ushort", FORMAT(UNSIGNED_INT16), 4}, {"short", FORMAT(SIGNED_INT16), 4}, {"half", FORMAT(HALF), 4}};
    CUfunction kernel = new_kernel("mov.b32 c1, 0f00000000; NEXT: tex.2d.v4.f32.f32 {c4, c5, c6, c7}, [h, {c0, c1}];"
        "mad.lo.u32 d0, d0, 31, c4; mad.lo.u32 d1, d1, 31, c5; mad.lo.u32 d2, d2, 31, c6; mad.lo.u32 d3, d3, 31, c7;"
        "add.f32 c1, c1, 0f3f800000; setp.lt.f32 p, c1, 0f42000000; @p bra NEXT");
    uint16_t *codes = new_pageable(2 << 16);
    seed();
    for (int i = 0; i < 1 << 16; i++) codes[i] = i, inputs[i % THREADS][0].f = i % THREADS;
    for (size_t i = 0; i < COUNT(all); i++) {
        Image image = new_array(all[i].format, 4, 8, THREADS, 32, 0, 0);
        image_write(image, codes);
        look(all[i].name, kernel, array_resource(image.array), SAMPLER());
        look(fmt("%s, filtered", all[i].name), kernel, array_resource(image.array), SAMPLER(.filterMode = LINEAR));
    }
}

CASE(special_values) {
    static const float special[] = {0, -0.0f, NAN, INFINITY, -INFINITY, 3e38f, -1e30f, 1e-40f, -1e-40f, 2e-38f, -1e-10f,
                                    1, -1, 0x1.fffffep-1f, 65536.3f, -1000.25f};
    CUfunction kernel = new_kernel(TEX_2D);
    Image image = new_array(FORMAT(FLOAT), 4, 16, 16, 16, 0, 0);
    CUDA_RESOURCE_DESC ordinary;
    float values[1024];
    seed(), reals(0, 0, 16), reals(1, 0, 16), ordinary = array_of(float4, 7, 5, 0, 0);
    for (size_t i = 0; i < COUNT(values); i++) values[i] = random_below(3) ? random_real(-2e-37, 2e-37) : special[random_below(COUNT(special))];
    image_write(image, values);
    for (int filter = 0; filter <= 1; filter++) look(fmt("texels, filter %d", filter), kernel, array_resource(image.array), SAMPLER(.filterMode = filter));
    for (int i = 0; i < THREADS; i++) inputs[i][0].f = special[i % 16], inputs[i][1].f = special[i / 16 % 16];
    for (int i = 0; i < 16; i++)
        look(fmt("coordinates, mode %d, filter %d, flags %d", i % 4, i / 4 % 2, i / 8 * 2), kernel, ordinary, SAMPLER({i % 4, i % 4}, i / 4 % 2, i / 8 * 2));
}

CASE(geometries) {
    seed();
    every_mode("1d", new_kernel(TEX("1d.v4.f32.f32", "c0", "")), array_of(float4, 7, 0, 0, 0), 0, 1);
    every_mode("2d", new_kernel(TEX_2D), array_of(float4, 7, 5, 0, 0), 0, 2);
    every_mode("3d", new_kernel(TEX("3d.v4.f32.f32", "c0, c1, c2, c2", "")), array_of(float4, 7, 5, 6, 0), 0, 3);
    integers(0, -1, 4, 1);
    every_mode("a1d", new_kernel(TEX("a1d.v4.f32.f32", "c0, c1", "")), array_of(uchar4, 7, 0, 3, LAYERED), 1, 1);
    every_mode("a2d", new_kernel(TEX("a2d.v4.f32.f32", "c0, c1, c2, c2", "")), array_of(uchar4, 7, 5, 3, LAYERED), 1, 2);
    look("2d of a volume", new_kernel(TEX_2D), array_of(float4, 7, 5, 6, 0), SAMPLER());
}

/* A normalised coordinate keeps more bits on a longer axis. */
CASE(long_axes) {
    static const int sizes[][2] = {{8191, 3}, {8193, 3}, {3, 16383}, {3000, 7}};
    CUfunction kernel = new_kernel(TEX_2D);
    CUDA_RESOURCE_DESC pitched = {CU_RESOURCE_TYPE_PITCH2D};
    seed(), reals(0, -1, 2), reals(1, -1, 2);
    for (size_t i = 0; i < COUNT(sizes); i++)
        look(fmt("%d x %d", sizes[i][0], sizes[i][1]), kernel, array_of(formats[0], sizes[i][0], sizes[i][1], 0, 0), SAMPLER({WRAP, MIRROR}, LINEAR, NORMALISED));
    pitched.res.pitch2D = (__typeof__(pitched.res.pitch2D)){random_memory(3 * 100000), FORMAT(UNSIGNED_INT8), 1, 99999, 3, 100000};
    look("99999 x 3, pitched", kernel, pitched, SAMPLER({CLAMP, CLAMP}, LINEAR, NORMALISED));
}

CASE(linear_memory) {
    CUfunction fetch = new_kernel(TEX("1d.v4.u32.s32", "c2", "")), sample = new_kernel(TEX_2D);
    CUDA_RESOURCE_DESC line = {CU_RESOURCE_TYPE_LINEAR}, pitched = {CU_RESOURCE_TYPE_PITCH2D};
    CUdeviceptr memory = (seed(), random_memory(4 * KIB));
    reals(0, -1, 7), reals(1, -1, 10), integers(2, -5, 300, 1);
    for (size_t i = 0; i < FORMATS_IN_MEMORY; i++) {
        Format f = formats[i];
        line.res.linear = (__typeof__(line.res.linear)){memory + 512, f.format, f.channels, 250};
        pitched.res.pitch2D = (__typeof__(pitched.res.pitch2D)){memory + 512, f.format, f.channels, 6, 9, 96};
        look(f.name, fetch, line, SAMPLER());
        look(fmt("%s, as integers", f.name), fetch, line, SAMPLER({BORDER}, LINEAR, CU_TRSF_READ_AS_INTEGER, .borderColor = {1}));
        look(fmt("%s, pitched", f.name), sample, pitched, SAMPLER());
        look(fmt("%s, pitched and filtered", f.name), sample, pitched, SAMPLER({CLAMP, BORDER}, LINEAR));
    }
    look("float coordinates", sample, line, SAMPLER());
    look("integer coordinate of an array", fetch, array_of(float4, 300, 0, 0, 0), SAMPLER());
}

CASE(integer_coordinates) {
    CUfunction flat = new_kernel(TEX("2d.v4.f32.s32", "c1, c2", ""));
    CUDA_RESOURCE_DESC array = (seed(), array_of(float4, 7, 5, 0, 0));
    integers(0, -1, 5, 1), integers(1, -9, 16, 1), integers(2, -2, 7, 1), integers(3, -2, 7, 1);
    for (int i = 0; i < 8; i++)
        look(fmt("2d, mode %d, flags %d", i % 4, i / 4 * 2), flat, array, SAMPLER({i % 4, i % 4}, LINEAR, i / 4 * 2, .borderColor = {1, 2}));
    look("3d", new_kernel(TEX("3d.v4.f32.s32", "c1, c2, c3, c3", "")), array_of(float4, 7, 5, 4, 0), SAMPLER());
    look("a2d", new_kernel(TEX("a2d.v4.f32.s32", "c0, c1, c2, c2", "")), array_of(float4, 7, 5, 4, LAYERED), SAMPLER());
    look("level", new_kernel(TEX("level.2d.v4.f32.s32", "c1, c2", ", c0")), mipmap_of(float4, 13, 6, 0, 0), SAMPLER({CLAMP, CLAMP}));
}

CASE(operands) {
    CUDA_RESOURCE_DESC array = (seed(), array_of(float4, 7, 5, 0, 0));
    CUfunction offset = new_kernel(TEX("2d.v4.f32.f32", "c0, c1", ", {c4, c5}"));
    integers(4, -8, 7, 1), integers(5, -8, 7, 1), integers(6, -8, 7, 1), reals(7, 0, 1);
    every_mode("offsets", offset, array, 0, 2);
    reals(0, -3, 10), reals(1, -3, 10), reals(2, -3, 10);
    look("offsets, clamped", offset, array, SAMPLER());
    look("offsets in 3d", new_kernel(TEX("3d.v4.f32.f32", "c0, c1, c2, c2", ", {c4, c5, c6, c6}")), array_of(float4, 7, 5, 6, 0), SAMPLER(.filterMode = LINEAR));
    look("a depth to compare", new_kernel(TEX("2d.v4.f32.f32", "c0, c1", ", c7")), array, SAMPLER());
    look("f16", new_kernel("tex.2d.v4.f16.f32 {s0, s1, s2, s3}, [h, {c0, c1}]; mov.b32 d0, {s0, s1}; mov.b32 d1, {s2, s3}"), array, SAMPLER(.filterMode = LINEAR));
    look("f16x2, and whether it is resident", new_kernel("tex.2d.v2.f16x2.f32 {d0, d1}|p, [h, {c0, c1}]; selp.b32 d2, 1, 0, p"), array_of(uchar4, 7, 5, 0, 0), SAMPLER());
}

/* Neighbouring threads use different textures, from two places in one kernel. */
CASE(handles_in_memory) {
    CUfunction kernel = new_kernel("mov.b64 h, {c2, c3}; " TEX_2D "; tex.2d.v4.f32.f32 {d3, c5, c6, c7}, [h, {c1, c0}]");
    CUtexObject textures[COUNT(formats)];
    seed(), reals(0, -1, 9), reals(1, -1, 9);
    for (size_t i = 0; i < COUNT(formats); i++) {
        CUDA_RESOURCE_DESC array = array_of(formats[i], 3 + i, 8, 0, 0);
        MUST(cuTexObjectCreate(&textures[i], &array, &SAMPLER({i % 4, i % 3}, i % 2), NULL));
    }
    for (int i = 0; i < THREADS; i++) memcpy(&inputs[i][2], &textures[random_below(COUNT(formats))], 8);
    QUERY("lookups", run(kernel, 0, THREADS), checksum(results, sizeof results));
    for (size_t i = 0; i < COUNT(formats); i++) MUST(cuTexObjectDestroy(textures[i]));
}

#define LEVELS(filter, ...) SAMPLER({CLAMP, WRAP, MIRROR}, filter, NORMALISED | CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION, 0, __VA_ARGS__)

CASE(levels) {
    CUfunction level = new_kernel(TEX("level.2d.v4.f32.f32", "c0, c1", ", c3")), base = new_kernel(TEX_2D);
    CUDA_RESOURCE_DESC mipmap = (seed(), mipmap_of(float4, 37, 20, 0, 0));
    reals(0, -0.2, 1.2), reals(1, -0.2, 1.2), reals(2, -0.2, 1.2), reals(3, -1, 6), integers(4, 0, 3, 1);
    for (int i = 0; i < 4; i++) {
        look(fmt("filters %d and %d", i % 2, i / 2), level, mipmap, LEVELS(i % 2, i / 2, 0, 0, 99));
        look(fmt("filters %d and %d, biased and limited", i % 2, i / 2), level, mipmap, LEVELS(i % 2, i / 2, -0.33f, 0.7f, 3.21f));
        look(fmt("filters %d and %d, no level given", i % 2, i / 2), base, mipmap, LEVELS(i % 2, i / 2, 2, 1.6f, 3));
    }
    for (size_t i = 0; i < COUNT(formats); i++) look(formats[i].name, level, mipmap_of(formats[i], 16, 9, 0, 0), LEVELS(LINEAR, LINEAR, 0, 0, 99));
    look("coordinates are always normalised", level, mipmap, SAMPLER({WRAP, MIRROR}, .maxMipmapLevelClamp = 9));
    look("a plain array", level, array_of(float4, 9, 9, 0, 0), LEVELS(LINEAR, LINEAR, 0, 0, 99));
    look("3d", new_kernel(TEX("level.3d.v4.f32.f32", "c0, c1, c2, c2", ", c3")), mipmap_of(uchar4, 9, 17, 6, 0), LEVELS(LINEAR, LINEAR, 0, 0, 99));
    look_through("a view of some levels and layers", new_kernel(TEX("level.a2d.v4.f32.f32", "c4, c0, c1, c1", ", c3")), mipmap_of(uchar4, 37, 20, 5, LAYERED),
                 LEVELS(LINEAR, LINEAR, 0, 0.3f, 99), &(CUDA_RESOURCE_VIEW_DESC){CU_RES_VIEW_FORMAT_SINT_2X16, 37, 20, 5, 1, 3, 2, 4});
}

/* The gradients have few bits, because the last bits of the hardware's estimate are its own. */
CASE(gradients) {
    seed(), reals(0, 0, 1), reals(1, 0, 1), reals(2, 0, 1);
    for (int i = 0; i < THREADS; i++)
        for (int input = 4, scale = 16 << random_below(4); input < 10; input++) inputs[i][input].f = (random_below(5) - 2.0f) / scale;
    CUfunction flat = new_kernel(TEX("grad.2d.v4.f32.f32", "c0, c1", ", {c4, c5}, {c7, c8}"));
    look("2d", flat, mipmap_of(float4, 64, 32, 0, 0), LEVELS(LINEAR, 0, 0, 0, 99));
    look("2d, biased", flat, mipmap_of(float4, 64, 32, 0, 0), LEVELS(0, 0, 1, 0, 3));
    look("3d", new_kernel(TEX("grad.3d.v4.f32.f32", "c0, c1, c2, c2", ", {c4, c5, c6, c6}, {c7, c8, c9, c9}")), mipmap_of(uchar4, 32, 16, 16, 0), LEVELS(LINEAR, 0, 0, 0, 99));
    for (int i = 0; i < THREADS; i++) inputs[i][7].f = 0;
    look("1d, between levels", new_kernel(TEX("grad.1d.v4.f32.f32", "c0", ", {c4}, {c7}")), mipmap_of(float4, 64, 0, 0, 0), LEVELS(LINEAR, LINEAR, 0.3f, 0, 99));
}

/* The longest part of each direction is a power of two, so that dividing by it is exact. */
static void directions(void) {
    for (int i = 0; i < THREADS; i++) {
        for (int axis = 0; axis < 3; axis++) inputs[i][axis].f = (random_below(1025) - 512) / 256.0f;
        int face = random_below(6);
        inputs[i][face / 2].f = face % 2 ? -2 : 2;
    }
}

CASE(cubes) {
    CUfunction cube = new_kernel(TEX("cube.v4.f32.f32", "c0, c1, c2, c2", ""));
    CUDA_RESOURCE_DESC array = (seed(), array_of(float4, 3, 3, 6, CUBEMAP));
    CUDA_TEXTURE_DESC seamless = LEVELS(LINEAR, LINEAR, 0, 0, 99);
    directions(), reals(3, -1, 4), integers(4, 0, 3, 1);
    seamless.flags |= CU_TRSF_SEAMLESS_CUBEMAP;
    for (int filter = 0; filter <= 1; filter++) {
        for (int mode = 0; mode < 4; mode++) look(fmt("filter %d, mode %d", filter, mode), cube, array, SAMPLER({mode, mode}, filter));
        look(fmt("filter %d, seamless", filter), cube, array, SAMPLER({BORDER, WRAP}, filter, CU_TRSF_SEAMLESS_CUBEMAP));
    }
    look("layers and levels", new_kernel(TEX("level.acube.v4.f32.f32", "c4, c0, c1, c2", ", c3")), mipmap_of(uchar4, 8, 8, 18, CUBEMAP | LAYERED), LEVELS(LINEAR, LINEAR, 0, 0, 99));
    look("seamless levels", new_kernel(TEX("level.cube.v4.f32.f32", "c0, c1, c2, c2", ", c3")), mipmap_of(uchar4, 8, 8, 6, CUBEMAP), seamless);
    look("gather", new_kernel("tld4.b.cube.v4.f32.f32 " RESULTS ", [h, {c0, c1, c2, c2}]"), array, SAMPLER({CLAMP, CLAMP}));
}

CASE(gather) {
    CUfunction red = new_kernel("tld4.r.2d.v4.f32.f32 " RESULTS ", [h, {c0, c1}]");
    CUfunction alpha = new_kernel("tld4.a.2d.v4.u32.f32 " RESULTS ", [h, {c0, c1}], {c4, c5}");
    seed(), integers(4, -8, 7, 1), integers(5, -8, 7, 1), integers(6, 0, 3, 1);
    every_mode("red", red, array_of(float4, 7, 5, 0, CUDA_ARRAY3D_TEXTURE_GATHER), 0, 2);
    for (size_t i = 0; i < COUNT(formats); i++) {
        CUDA_RESOURCE_DESC array = array_of(formats[i], 7, 5, 0, CUDA_ARRAY3D_TEXTURE_GATHER);
        look(fmt("%s, red", formats[i].name), red, array, SAMPLER(.flags = NORMALISED | CU_TRSF_SRGB));
        look(fmt("%s, alpha with offsets", formats[i].name), alpha, array, SAMPLER(.flags = NORMALISED));
    }
    look("green of layers", new_kernel("tld4.g.a2d.v4.f32.f32 " RESULTS ", [h, {c6, c0, c1, c1}]"), array_of(uchar4, 7, 5, 3, LAYERED), SAMPLER(.flags = NORMALISED));
    look("a mipmap", red, mipmap_of(float4, 16, 16, 0, 0), LEVELS(LINEAR, LINEAR, 0, 0, 99));
}

CASE(compressed) {
    static const unsigned channels[] = {4, 4, 4, 4, 4, 4, 1, 1, 2, 2, 3, 3, 4, 4};
    CUfunction kernel = new_kernel(TEX("level.2d.v4.f32.f32", "c0, c1", ", c2"));
    seed(), reals(0, 0, 1), reals(1, 0, 1), reals(2, -2, 4);
    for (unsigned i = 0; i < COUNT(channels); i++) {
        Format f = {"", FORMAT(BC1_UNORM) + i, channels[i]};
        unsigned flags = NORMALISED | (i == 1 || i == 3 || i == 5 || i == 13 ? CU_TRSF_SRGB : 0);
        look(fmt("format 0x%x", f.format), kernel, array_of(f, 62, 61, 0, 0), SAMPLER(.flags = flags));
        look(fmt("format 0x%x, filtered", f.format), kernel, mipmap_of(f, 40, 24, 0, 0), SAMPLER({0}, LINEAR, flags, 0, LINEAR, 0, 0, 99));
    }
    look_through("a view of words", kernel, array_of((Format){"", FORMAT(UNSIGNED_INT32), 4}, 9, 7, 0, 0), SAMPLER(.flags = NORMALISED),
                 &(CUDA_RESOURCE_VIEW_DESC){CU_RES_VIEW_FORMAT_UNSIGNED_BC5, 36, 28});
}

CASE(queries) {
    CUfunction size = new_kernel("txq.width.b32 d0, [h]; txq.height.b32 d1, [h]; txq.depth.b32 d2, [h]");
    CUfunction level = new_kernel("txq.level.width.b32 d0, [h], c0; txq.level.height.b32 d1, [h], c0; txq.level.depth.b32 d2, [h], c0");
    CUDA_RESOURCE_DESC line = {CU_RESOURCE_TYPE_LINEAR, .res.linear = {new_device(80), FORMAT(FLOAT), 2, 80}};
    seed(), integers(0, -1, 6, 1);
    struct { const char *name; CUDA_RESOURCE_DESC resource; } all[] = {
        {"linear", line}, {"1d", mipmap_of(uchar4, 21, 0, 0, 0)}, {"2d", mipmap_of(uchar4, 21, 11, 0, 0)},
        {"3d", mipmap_of(uchar4, 21, 11, 5, 0)}, {"a1d", mipmap_of(uchar4, 21, 0, 5, LAYERED)},
        {"a2d", mipmap_of(uchar4, 21, 11, 5, LAYERED)}, {"cube", mipmap_of(uchar4, 9, 9, 6, CUBEMAP)},
        {"acube", mipmap_of(uchar4, 9, 9, 18, CUBEMAP | LAYERED)}};
    for (size_t i = 0; i < COUNT(all); i++) {
        CUtexObject texture;
        MUST(cuTexObjectCreate(&texture, &all[i].resource, &SAMPLER(), NULL));
        QUERY(all[i].name, run(size, texture, 1), fmt("%u x %u x %u", results[0][0], results[0][1], results[0][2]));
        QUERY(fmt("%s, levels", all[i].name), run(level, texture, THREADS), checksum(results, sizeof results));
        MUST(cuTexObjectDestroy(texture));
    }
}
