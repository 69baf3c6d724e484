/* Texture and surface objects, mipmapped and block-compressed arrays: what the calls accept and report. */
#include "image.h"
#include "kernels.h"

#define FLOAT CU_AD_FORMAT_FLOAT
#define LAYERED CUDA_ARRAY3D_LAYERED
#define CUBEMAP CUDA_ARRAY3D_CUBEMAP
#define LINEAR CU_TR_FILTER_MODE_LINEAR

static const CUDA_TEXTURE_DESC plain;

static CUresult try_texture(CUDA_RESOURCE_DESC resource, CUDA_TEXTURE_DESC description, const CUDA_RESOURCE_VIEW_DESC *view) {
    CUtexObject texture;
    return cuTexObjectCreate(&texture, &resource, &description, view) ?: cuTexObjectDestroy(texture);
}

static CUresult try_surface(CUDA_RESOURCE_DESC resource) {
    CUsurfObject surface;
    return cuSurfObjectCreate(&surface, &resource) ?: cuSurfObjectDestroy(surface);
}

static CUDA_RESOURCE_DESC array_of(CUarray_format format, unsigned channels, size_t width, size_t height, size_t depth, unsigned flags) {
    return array_resource(new_array(format, channels, 0, width, height, depth, flags).array);
}

static CUDA_RESOURCE_DESC mipmap_of(CUDA_ARRAY3D_DESCRIPTOR descriptor, unsigned levels) {
    CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_MIPMAPPED_ARRAY};
    MUST(cuMipmappedArrayCreate(&resource.res.mipmap.hMipmappedArray, &descriptor, levels));
    return resource;
}

static CUDA_RESOURCE_DESC linear_of(size_t bytes) {
    return (CUDA_RESOURCE_DESC){CU_RESOURCE_TYPE_LINEAR, .res.linear = {new_device(bytes), FLOAT, 2, bytes}};
}

static CUDA_RESOURCE_DESC pitched_of(size_t bytes) {
    return (CUDA_RESOURCE_DESC){CU_RESOURCE_TYPE_PITCH2D, .res.pitch2D = {new_device(bytes), FLOAT, 2, 8, 4, 512}};
}

static void levels(const char *key, CUDA_ARRAY3D_DESCRIPTOR d, unsigned count) {
    char text[200] = "";
    CUmipmappedArray mipmap;
    CUarray level;
    CUresult result = cuMipmappedArrayCreate(&mipmap, &d, count);
    for (unsigned i = 0; !result && !cuMipmappedArrayGetLevel(&level, mipmap, i); i++) {
        MUST(cuArray3DGetDescriptor(&d, level));
        strcat(text, fmt("%zux%zux%zu ", d.Width, d.Height, d.Depth));
    }
    QUERY(key, result ?: cuMipmappedArrayDestroy(mipmap), fmt("%sflags %u", text, d.Flags));
}

CASE(mipmap_shapes) {
#define LEVELS(key, count, ...) levels(key, (CUDA_ARRAY3D_DESCRIPTOR){__VA_ARGS__}, count)
    LEVELS("1D", 99, 21, 0, 0, FLOAT, 1);
    LEVELS("2D", 99, 5, 16, 0, FLOAT, 1);
    LEVELS("3D", 99, 5, 3, 17, FLOAT, 1);
    LEVELS("no levels", 0, 8, 8, 0, FLOAT, 1);
    LEVELS("1D layered", 99, 4, 0, 20, FLOAT, 1, LAYERED);
    LEVELS("2D layered", 99, 4, 2, 20, FLOAT, 1, LAYERED);
    LEVELS("cubemap", 99, 2, 2, 6, FLOAT, 1, CUBEMAP);
    LEVELS("layered cubemap", 99, 4, 4, 12, FLOAT, 1, CUBEMAP | LAYERED);
    LEVELS("surface", 2, 8, 8, 0, FLOAT, 1, CUDA_ARRAY3D_SURFACE_LDST);
    LEVELS("gather", 2, 8, 8, 0, FLOAT, 1, CUDA_ARRAY3D_TEXTURE_GATHER);
    LEVELS("compressed", 99, 24, 16, 0, CU_AD_FORMAT_BC1_UNORM, 4);
    LEVELS("width 0", 2, 0, 8, 0, FLOAT, 1);
    LEVELS("3 channels", 2, 8, 8, 0, FLOAT, 3);
}

CASE(mipmap_handles) {
    CUDA_ARRAY3D_DESCRIPTOR d = {8, 8, 0, FLOAT, 1};
    CUmipmappedArray mipmap = mipmap_of(d, 3).res.mipmap.hMipmappedArray, other;
    CUarray level, again;
    CHECK("create into null", cuMipmappedArrayCreate(NULL, &d, 1));
    CHECK("null descriptor", cuMipmappedArrayCreate(&other, NULL, 1));
    CHECK("level into null", cuMipmappedArrayGetLevel(NULL, mipmap, 0));
    CHECK("level of null", cuMipmappedArrayGetLevel(&level, NULL, 0));
    CHECK("destroy null", cuMipmappedArrayDestroy(NULL));
    MUST(cuMipmappedArrayGetLevel(&level, mipmap, 1));
    QUERY("a level has one handle", cuMipmappedArrayGetLevel(&again, mipmap, 1), yes_no(level == again));
    CHECK("texture over a level", try_texture(array_resource(level), plain, NULL));
    CHECK("surface over a level", try_surface(array_resource(level)));
    CHECK("destroy", cuMipmappedArrayDestroy(mipmap));
}

/* Prints the most bytes in a row, and the most rows, that a copy takes. */
static void copy_limits(const char *key, CUDA_ARRAY3D_DESCRIPTOR d) {
    static char zeros[64 * KIB];
    CUarray array;
    CUresult result = cuArray3DCreate(&array, &d);
    if (result) return (void)CHECK(key, result);
    MUST(cuArray3DGetDescriptor(&d, own(OWN_ARRAY, array)));
    CUDA_MEMCPY2D c = copy_2d((Image){CU_MEMORYTYPE_ARRAY, .array = array}, host_image(zeros, 16, 32, 1));
    while (c.Height && cuMemcpy2D(&c)) c.Height--;
    show(key, fmt("%zu x %zu, format 0x%x, %u channels, %zu rows of %zu bytes", d.Width, d.Height, d.Format,
                  d.NumChannels, c.Height, array_row_bytes(array)));
}

CASE(compressed_arrays) {
#define LIMITS(key, ...) copy_limits(key, (CUDA_ARRAY3D_DESCRIPTOR){__VA_ARGS__})
    static const unsigned channels[] = {4, 4, 4, 4, 4, 4, 1, 1, 2, 2, 3, 3, 4, 4};
    for (unsigned i = 0; i < COUNT(channels); i++)
        LIMITS(fmt("format 0x%x", CU_AD_FORMAT_BC1_UNORM + i), 16, 8, 0, CU_AD_FORMAT_BC1_UNORM + i, channels[i]);
    LIMITS("width of part of a block", 18, 8, 0, CU_AD_FORMAT_BC1_UNORM, 4);
    LIMITS("height of part of a block", 16, 9, 0, CU_AD_FORMAT_BC1_UNORM, 4);
    LIMITS("1D", 16, 0, 0, CU_AD_FORMAT_BC1_UNORM, 4);
    LIMITS("3D", 16, 8, 3, CU_AD_FORMAT_BC1_UNORM, 4);
    LIMITS("layered", 16, 8, 3, CU_AD_FORMAT_BC1_UNORM, 4, LAYERED);
    LIMITS("cubemap", 16, 16, 6, CU_AD_FORMAT_BC1_UNORM, 4, CUBEMAP);
    LIMITS("for surfaces", 16, 8, 0, CU_AD_FORMAT_BC1_UNORM, 4, CUDA_ARRAY3D_SURFACE_LDST);
    CHECK("surface", try_surface(array_of(CU_AD_FORMAT_BC1_UNORM, 4, 16, 8, 0, 0)));
}

CASE(video_arrays) {
    for (unsigned channels = 1; channels <= 4; channels++) {
        LIMITS(fmt("NV12 with %u channels", channels), 16, 8, 0, CU_AD_FORMAT_NV12, channels, CUDA_ARRAY3D_SURFACE_LDST);
        LIMITS(fmt("AYUV with %u channels", channels), 16, 8, 0, CU_AD_FORMAT_AYUV, channels);
    }
}

CASE(linear_memory) {
    CUDA_RESOURCE_DESC base = linear_of(4 * KIB);
    size_t width;
#define RESOURCE(key, ...) CHECK_EDITED(key, base, try_texture(c, plain, NULL), __VA_ARGS__)
    VALUE("alignment", device_attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT));
    for (int offset = 8; offset <= 512; offset *= 4)
        RESOURCE(fmt("offset %d", offset), c.res.linear.devPtr += offset, c.res.linear.sizeInBytes = 64);
    RESOURCE("offset 256", c.res.linear.devPtr += 256, c.res.linear.sizeInBytes = 64);
    RESOURCE("null", c.res.linear.devPtr = 0);
    RESOURCE("pinned", c.res.linear.devPtr = DPTR(new_pinned(2 * MIB)));
    RESOURCE("managed", c.res.linear.devPtr = DPTR(new_managed(4 * KIB)));
    RESOURCE("pageable", c.res.linear.devPtr = DPTR(new_pageable(4 * KIB)));
    RESOURCE("empty", c.res.linear.sizeInBytes = 0);
    RESOURCE("less than an element", c.res.linear.sizeInBytes = 4);
    RESOURCE("part of an element", c.res.linear.sizeInBytes = 12);
    RESOURCE("past the allocation", c.res.linear.sizeInBytes = 64 * MIB);
    RESOURCE("too long", c.res.linear.sizeInBytes = PETABYTE);
    RESOURCE("3 channels", c.res.linear.numChannels = 3);
    RESOURCE("format 0", c.res.linear.format = 0);
    RESOURCE("format 80", c.res.linear.format = FORMAT_80, c.res.linear.numChannels = 4);
    RESOURCE("normalised format", c.res.linear.format = CU_AD_FORMAT_UNORM_INT8X2);
    RESOURCE("compressed", c.res.linear.format = CU_AD_FORMAT_BC5_UNORM);
    RESOURCE("flags", c.flags = 1);
    RESOURCE("unknown type", c.resType = 4);
    CHECK("with a view", try_texture(base, plain, &(CUDA_RESOURCE_VIEW_DESC){CU_RES_VIEW_FORMAT_FLOAT_2X32, 512}));
    CHECK("surface", try_surface(base));
    QUERY("widest of bytes", cuDeviceGetTexture1DLinearMaxWidth(&width, CU_AD_FORMAT_UNSIGNED_INT8, 1, 0), num(width));
    QUERY("widest of shorts", cuDeviceGetTexture1DLinearMaxWidth(&width, CU_AD_FORMAT_SIGNED_INT16, 1, 0), num(width));
    QUERY("widest of floats", cuDeviceGetTexture1DLinearMaxWidth(&width, FLOAT, 1, 0), num(width));
    QUERY("widest of float2", cuDeviceGetTexture1DLinearMaxWidth(&width, FLOAT, 2, 0), num(width));
    QUERY("widest of float4", cuDeviceGetTexture1DLinearMaxWidth(&width, FLOAT, 4, 0), num(width));
    CHECK("widest of 3 channels", cuDeviceGetTexture1DLinearMaxWidth(&width, FLOAT, 3, 0));
    CHECK("widest of format 0", cuDeviceGetTexture1DLinearMaxWidth(&width, 0, 1, 0));
    CHECK("widest into null", cuDeviceGetTexture1DLinearMaxWidth(NULL, FLOAT, 1, 0));
    CHECK("widest on no device", cuDeviceGetTexture1DLinearMaxWidth(&width, FLOAT, 1, 99));
    VALUE("widest, as an attribute", device_attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH));
}

CASE(pitched_memory) {
    CUDA_RESOURCE_DESC base = pitched_of(8 * MIB);
    VALUE("alignment", device_attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT));
    VALUE("largest width", device_attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH));
    VALUE("largest height", device_attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT));
    VALUE("largest pitch", device_attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH));
    for (int offset = 16; offset <= 512; offset *= 2) RESOURCE(fmt("offset %d", offset), c.res.pitch2D.devPtr += offset);
    for (int pitch = 0; pitch <= 96; pitch += 16) RESOURCE(fmt("pitch %d", pitch), c.res.pitch2D.pitchInBytes = pitch);
    RESOURCE("pitch too large", c.res.pitch2D.pitchInBytes = 2 * MIB);
    RESOURCE("null", c.res.pitch2D.devPtr = 0);
    RESOURCE("pageable", c.res.pitch2D.devPtr = DPTR(new_pageable(4 * KIB)));
    RESOURCE("width 0", c.res.pitch2D.width = 0);
    RESOURCE("height 0", c.res.pitch2D.height = 0);
    RESOURCE("too high", c.res.pitch2D.height = 65537, c.res.pitch2D.pitchInBytes = 64);
    RESOURCE("too wide", c.res.pitch2D.width = 131073, c.res.pitch2D.pitchInBytes = MIB + 32);
    RESOURCE("past the allocation", c.res.pitch2D.height = 60000);
    RESOURCE("3 channels", c.res.pitch2D.numChannels = 3);
    RESOURCE("compressed", c.res.pitch2D.format = CU_AD_FORMAT_BC5_UNORM);
    CHECK("surface", try_surface(base));
}

CASE(samplers) {
    CUDA_RESOURCE_DESC floats = array_of(FLOAT, 1, 8, 8, 0, 0), bytes = array_of(CU_AD_FORMAT_UNSIGNED_INT8, 4, 8, 8, 0, 0);
    CUDA_RESOURCE_DESC words = array_of(CU_AD_FORMAT_SIGNED_INT32, 1, 8, 8, 0, 0), line = linear_of(64);
    CUDA_RESOURCE_DESC mipmap = mipmap_of((CUDA_ARRAY3D_DESCRIPTOR){8, 8, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1}, 2);
    line.res.linear.format = CU_AD_FORMAT_SIGNED_INT32;
#define SAMPLER(key, resource, ...) CHECK(key, try_texture(resource, (CUDA_TEXTURE_DESC){__VA_ARGS__}, NULL))
    SAMPLER("unknown address mode", floats, .addressMode = {4});
    SAMPLER("unknown address mode of an unused axis", floats, .addressMode = {0, 0, 4});
    SAMPLER("unknown filter", floats, .filterMode = 2);
    SAMPLER("unknown mipmap filter", floats, .mipmapFilterMode = 2);
    SAMPLER("unknown mipmap filter of a mipmap", mipmap, .mipmapFilterMode = 2, .flags = CU_TRSF_NORMALIZED_COORDINATES);
    for (unsigned flag = 1; flag <= 0x100; flag *= 2) SAMPLER(fmt("flag 0x%x", flag), floats, .flags = flag);
    SAMPLER("anisotropy 99", floats, .maxAnisotropy = 99);
    SAMPLER("reserved word", floats, .reserved = {1});
    SAMPLER("filtered integers", bytes, .filterMode = LINEAR, .flags = CU_TRSF_READ_AS_INTEGER);
    SAMPLER("filtered words", words, .filterMode = LINEAR);
    SAMPLER("filtered floats read as integers", floats, .filterMode = LINEAR, .flags = CU_TRSF_READ_AS_INTEGER);
    SAMPLER("filtered words in linear memory", line, .filterMode = LINEAR);
    SAMPLER("integers filtered between levels", mipmap, .mipmapFilterMode = LINEAR, .flags = 3);
    SAMPLER("mipmap without normalised coordinates", mipmap, .flags = 0);
    SAMPLER("clamps out of order", mipmap, .flags = 2, .minMipmapLevelClamp = 2, .maxMipmapLevelClamp = 1);
    CHECK("surface over a mipmap", try_surface(mipmap));
    MUST(cuMipmappedArrayDestroy(mipmap.res.mipmap.hMipmappedArray));
}

CASE(views) {
    CUDA_RESOURCE_DESC resource = array_of(CU_AD_FORMAT_UNSIGNED_INT32, 2, 8, 4, 0, 0), mipmap;
    CUDA_RESOURCE_VIEW_DESC base = {CU_RES_VIEW_FORMAT_UINT_2X32, 8, 4};
    char taken[200] = "formats";
    for (CUDA_RESOURCE_VIEW_DESC view = base; view.width <= 32; view.width *= 4, view.height *= 4)
        for (view.format = 0; view.format <= CU_RES_VIEW_FORMAT_UNSIGNED_BC7 + 1; view.format++)
            if (!try_texture(resource, plain, &view)) strcat(taken, fmt(" %x/%zu", view.format, view.width));
    show("over two words", taken);
#define VIEW(key, ...) CHECK_EDITED(key, base, try_texture(resource, sampler(0, 0, 2), &c), __VA_ARGS__)
    VIEW("unknown format", c.format = 99);
    VIEW("smaller elements", c.format = CU_RES_VIEW_FORMAT_UINT_1X32);
    VIEW("more and smaller elements", c.format = CU_RES_VIEW_FORMAT_UINT_1X32, c.width = 16);
    VIEW("narrower", c.width = 4);
    VIEW("lower", c.height = 2);
    VIEW("depth 1", c.depth = 1);
    VIEW("levels of a plain array", c.lastMipmapLevel = 1);
    VIEW("layers of a plain array", c.lastLayer = 1);
    VIEW("reserved word", c.reserved[0] = 1);
    resource = array_of(CU_AD_FORMAT_UNSIGNED_INT16, 4, 8, 4, 0, 0);
    VIEW("blocks over shorts", c.format = CU_RES_VIEW_FORMAT_UNSIGNED_BC1, c.width = 32, c.height = 16);
    resource = array_of(CU_AD_FORMAT_BC1_UNORM, 4, 8, 4, 0, 0);
    VIEW("of a compressed array", c.format = CU_RES_VIEW_FORMAT_UNSIGNED_BC1);
    resource = array_of(FORMAT_80, 4, 8, 4, 0, 0);
    VIEW("of format 80", c.format = CU_RES_VIEW_FORMAT_UINT_1X32);
    resource = mipmap = mipmap_of((CUDA_ARRAY3D_DESCRIPTOR){8, 4, 5, CU_AD_FORMAT_UNSIGNED_INT32, 2, LAYERED}, 3);
    base.depth = 5;
    VIEW("some levels and layers", c.firstMipmapLevel = c.firstLayer = 1, c.lastMipmapLevel = c.lastLayer = 2);
    VIEW("layers without a depth", c.depth = 0, c.lastLayer = 4);
    VIEW("too many levels", c.lastMipmapLevel = 3);
    VIEW("too many layers", c.lastLayer = 5);
    VIEW("levels out of order", c.firstMipmapLevel = 1);
    VIEW("layers out of order", c.firstLayer = 1);
    MUST(cuMipmappedArrayDestroy(mipmap.res.mipmap.hMipmappedArray));
}

static void read_back(const char *key, CUDA_RESOURCE_DESC resource, CUDA_TEXTURE_DESC d, const CUDA_RESOURCE_VIEW_DESC *view) {
    CUDA_RESOURCE_DESC r;
    CUDA_RESOURCE_VIEW_DESC v;
    CUtexObject texture;
    MUST(cuTexObjectCreate(&texture, &resource, &d, view));
    memset(&r, 0, sizeof r), memset(&d, 0xff, sizeof d), memset(&v, 0xff, sizeof v);
    QUERY(fmt("%s, same resource", key), cuTexObjectGetResourceDesc(&r, texture),
          yes_no(r.resType == resource.resType && !memcmp(&r.res, &resource.res, sizeof r.res.pitch2D)));
    QUERY(fmt("%s, sampler", key), cuTexObjectGetTextureDesc(&d, texture),
          fmt("modes %d %d %d, filters %d %d, flags 0x%x, anisotropy %u, levels %g %g %g, border %g %g %g %g", d.addressMode[0],
              d.addressMode[1], d.addressMode[2], d.filterMode, d.mipmapFilterMode, d.flags, d.maxAnisotropy, d.mipmapLevelBias,
              d.minMipmapLevelClamp, d.maxMipmapLevelClamp, d.borderColor[0], d.borderColor[1], d.borderColor[2], d.borderColor[3]));
    QUERY(fmt("%s, view", key), cuTexObjectGetResourceViewDesc(&v, texture),
          fmt("format %d, %zu x %zu x %zu, levels %u to %u, layers %u to %u", v.format, v.width, v.height, v.depth,
              v.firstMipmapLevel, v.lastMipmapLevel, v.firstLayer, v.lastLayer));
    MUST(cuTexObjectDestroy(texture));
}

CASE(getters) {
    CUDA_TEXTURE_DESC full = {{0, 2, 3}, LINEAR, 0x22, 40, LINEAR, 0.3f, 0.7f, 20.1f, {0.1f, 2, -3, 4}};
    CUDA_RESOURCE_DESC array = array_of(FLOAT, 2, 8, 4, 0, 0), r;
    CUDA_RESOURCE_DESC mipmap = mipmap_of((CUDA_ARRAY3D_DESCRIPTOR){8, 4, 5, FLOAT, 2, LAYERED}, 3);
    CUtexObject texture;
    CUsurfObject surface;
    read_back("array", array, full, NULL);
    read_back("plain", array, plain, NULL);
    read_back("mipmap", mipmap, full, &(CUDA_RESOURCE_VIEW_DESC){CU_RES_VIEW_FORMAT_FLOAT_4X16, 8, 4, 5, 1, 2, 3, 4});
    read_back("linear", linear_of(64), full, NULL);
    read_back("pitched", pitched_of(4 * KIB), full, NULL);
    MUST(cuMipmappedArrayDestroy(mipmap.res.mipmap.hMipmappedArray));
    CHECK("texture into null", cuTexObjectCreate(NULL, &array, &plain, NULL));
    MUST(cuTexObjectCreate(&texture, &array, &plain, NULL));
    CHECK("resource into null", cuTexObjectGetResourceDesc(NULL, texture));
    CHECK("sampler into null", cuTexObjectGetTextureDesc(NULL, texture));
    CHECK("view into null", cuTexObjectGetResourceViewDesc(NULL, texture));
    MUST(cuTexObjectDestroy(texture));
    CHECK("surface of null", cuSurfObjectCreate(&surface, NULL));
    CHECK("surface of a null array", try_surface(array_resource(NULL)));
    CHECK_EDITED("surface with flags", array, try_surface(c), c.flags = 1);
    MUST(cuSurfObjectCreate(&surface, &array));
    QUERY("surface names the array", cuSurfObjectGetResourceDesc(&r, surface), yes_no(r.res.array.hArray == array.res.array.hArray));
    CHECK("surface's resource into null", cuSurfObjectGetResourceDesc(NULL, surface));
    MUST(cuSurfObjectDestroy(surface));
}

CASE(no_context) {
    CUDA_RESOURCE_DESC array = array_of(FLOAT, 2, 8, 4, 0, 0), r;
    CUtexObject texture;
    CUmipmappedArray mipmap;
    MUST(cuTexObjectCreate(&texture, &array, &plain, NULL));
    MUST(cuCtxSetCurrent(NULL));
    CHECK("texture", try_texture(array, plain, NULL));
    CHECK("surface", try_surface(array));
    CHECK("mipmap", cuMipmappedArrayCreate(&mipmap, &(CUDA_ARRAY3D_DESCRIPTOR){8, 4, 0, FLOAT, 2}, 1));
    CHECK("resource", cuTexObjectGetResourceDesc(&r, texture));
    CHECK("destroy", cuTexObjectDestroy(texture));
}

CASE(stale_objects) {
    CUDA_RESOURCE_DESC array = array_of(FLOAT, 2, 8, 4, 0, 0), r;
    CUtexObject texture;
    CUsurfObject surface;
    CHECK("destroy texture 0", cuTexObjectDestroy(0));
    CHECK("destroy surface 0", cuSurfObjectDestroy(0));
    CHECK("resource of texture 0", cuTexObjectGetResourceDesc(&r, 0));
    CHECK("resource of surface 0", cuSurfObjectGetResourceDesc(&r, 0));
    MUST(cuTexObjectCreate(&texture, &array, &plain, NULL) ?: cuTexObjectDestroy(texture));
    CHECK("resource of a destroyed texture", cuTexObjectGetResourceDesc(&r, texture));
    CHECK("destroy a texture twice", cuTexObjectDestroy(texture));
    MUST(cuSurfObjectCreate(&surface, &array) ?: cuSurfObjectDestroy(surface));
    CHECK("destroy a surface twice", cuSurfObjectDestroy(surface));
}
