/* Texture and surface references, which modules declare and the host binds. */
#include "image.h"
#include "kernels.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/* fetch(x, y, out) and fetch_linear(x, y, out) read `image`; load(x, y, out) reads `canvas`. */
#define KERNEL(name, instruction)                                                  \
    ".visible .entry " name "(.param .b32 x, .param .b32 y, .param .u64 out) {\n"  \
    "  .reg .b32 %x, %y, %v<4>; .reg .b64 %a, %h;\n"                               \
    "  ld.param.b32 %x, [x]; ld.param.b32 %y, [y]; ld.param.u64 %a, [out];\n"      \
    "  " instruction "; st.v4.b32 [%a], {%v0, %v1, %v2, %v3}; ret;\n}\n"
static const char reference_ptx[] = PTX_HEADER ".global .texref image;\n.global .surfref canvas;\n"
    KERNEL("fetch", "tex.2d.v4.f32.f32 {%v0, %v1, %v2, %v3}, [image, {%x, %y}]")
    KERNEL("fetch_indirect", "mov.u64 %h, image; tex.2d.v4.f32.f32 {%v0, %v1, %v2, %v3}, [%h, {%x, %y}]")
    KERNEL("fetch_linear", "tex.1d.v4.f32.s32 {%v0, %v1, %v2, %v3}, [image, {%x}]")
    KERNEL("load", "suld.b.2d.v4.b32.zero {%v0, %v1, %v2, %v3}, [canvas, {%x, %y}]");

static CUmodule module;
static CUtexref image;

static void load_module(void) {
    module = new_module(reference_ptx);
    MUST(cuModuleGetTexRef(&image, module, "image"));
}

static void run(const char *key, const char *kernel, void *x, void *y) {
    CUdeviceptr out = new_device(sizeof(Texel));
    CUfunction function;
    Texel texel;
    MUST(cuModuleGetFunction(&function, module, kernel));
    QUERY(key, cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){x, y, &out}, NULL) ?: cuMemcpyDtoH(&texel, out, sizeof texel),
          texel_text(texel));
}

static void fetch(const char *key, float x, float y) { run(key, "fetch", &x, &y); }

static float *ramp(void) {
    float *values = new_pageable(4 * KIB);
    for (int i = 0; i < 1024; i++) values[i] = i;
    return values;
}

static CUarray new_ramp(unsigned flags) {
    Image array = new_array(CU_AD_FORMAT_FLOAT, 4, 16, 4, 4, 0, flags);
    image_write(array, ramp());
    return array.array;
}

static void describe(const char *key) {
    CUaddress_mode mode;
    CUfilter_mode filter;
    CUarray_format format;
    CUarray array;
    CUmipmappedArray mipmap;
    CUdeviceptr address;
    float f[4];
    unsigned flags;
    int n;
    QUERY(fmt("%s address mode", key), cuTexRefGetAddressMode(&mode, image, 1), num(mode));
    QUERY(fmt("%s filter", key), cuTexRefGetFilterMode(&filter, image), num(filter));
    QUERY(fmt("%s mipmap filter", key), cuTexRefGetMipmapFilterMode(&filter, image), num(filter));
    QUERY(fmt("%s format", key), cuTexRefGetFormat(&format, &n, image), fmt("0x%x, %d channels", format, n));
    QUERY(fmt("%s flags", key), cuTexRefGetFlags(&flags, image), num(flags));
    QUERY(fmt("%s anisotropy", key), cuTexRefGetMaxAnisotropy(&n, image), num(n));
    QUERY(fmt("%s bias", key), cuTexRefGetMipmapLevelBias(f, image), fmt("%g", f[0]));
    QUERY(fmt("%s clamps", key), cuTexRefGetMipmapLevelClamp(f, f + 1, image), fmt("%g %g", f[0], f[1]));
    QUERY(fmt("%s border", key), cuTexRefGetBorderColor(f, image), fmt("%g %g %g %g", f[0], f[1], f[2], f[3]));
    QUERY(fmt("%s array", key), cuTexRefGetArray(&array, image), yes_no(array != NULL));
    QUERY(fmt("%s mipmap", key), cuTexRefGetMipmappedArray(&mipmap, image), yes_no(mipmap != NULL));
    QUERY(fmt("%s address", key), cuTexRefGetAddress(&address, image), yes_no(address != 0));
}

CASE(settings) {
    CUtexref other;
    CUsurfref surface;
    load_module();
    describe("first");
    QUERY("one handle", cuModuleGetTexRef(&other, module, "image"), yes_no(other == image));
    CHECK("unknown name", cuModuleGetTexRef(&other, module, "nothing"));
    CHECK("a surface's name", cuModuleGetTexRef(&other, module, "canvas"));
    CHECK("a texture's name", cuModuleGetSurfRef(&surface, module, "image"));
    CHECK("as a global", cuModuleGetGlobal(NULL, &(size_t){0}, module, "image"));
    CHECK("null reference", cuTexRefSetFlags(NULL, 0));
    CHECK("axis 3", cuTexRefSetAddressMode(image, 3, CU_TR_ADDRESS_MODE_CLAMP));
    CHECK("unknown address mode", cuTexRefSetAddressMode(image, 0, 4));
    CHECK("unknown filter", cuTexRefSetFilterMode(image, 2));
    CHECK("unknown flags", cuTexRefSetFlags(image, 0x1000));
    CHECK("3 channels", cuTexRefSetFormat(image, CU_AD_FORMAT_FLOAT, 3));
    CHECK("null array", cuTexRefSetArray(image, NULL, CU_TRSA_OVERRIDE_FORMAT));
    CHECK("unknown array flags", cuTexRefSetArray(image, new_ramp(0), 2));
    MUST(cuTexRefSetAddressMode(image, 1, CU_TR_ADDRESS_MODE_MIRROR));
    MUST(cuTexRefSetFilterMode(image, CU_TR_FILTER_MODE_LINEAR));
    MUST(cuTexRefSetMipmapFilterMode(image, CU_TR_FILTER_MODE_LINEAR));
    MUST(cuTexRefSetFormat(image, CU_AD_FORMAT_HALF, 2));
    MUST(cuTexRefSetFlags(image, CU_TRSF_NORMALIZED_COORDINATES));
    MUST(cuTexRefSetMaxAnisotropy(image, 4));
    MUST(cuTexRefSetMipmapLevelBias(image, 0.5f));
    MUST(cuTexRefSetMipmapLevelClamp(image, 1, 2.5f));
    MUST(cuTexRefSetBorderColor(image, (float[]){1, 2, 3, 4}));
    describe("changed");
    if (CHECK("create", cuTexRefCreate(&other))) CHECK("destroy", cuTexRefDestroy(other));
}

CASE(arrays) {
    CUmipmappedArray mipmap;
    CUarray level;
    load_module();
    CHECK("bind", cuTexRefSetArray(image, new_ramp(0), CU_TRSA_OVERRIDE_FORMAT));
    describe("bound");
    fetch("point", 1.75f, 2.5f);
    run("through a register", "fetch_indirect", &(float){1.75f}, &(float){2.5f});
    MUST(cuTexRefSetFilterMode(image, CU_TR_FILTER_MODE_LINEAR));
    fetch("filter set after binding", 1.75f, 2.5f);
    MUST(cuTexRefSetFlags(image, CU_TRSF_NORMALIZED_COORDINATES));
    MUST(cuTexRefSetAddressMode(image, 0, CU_TR_ADDRESS_MODE_WRAP));
    MUST(cuTexRefSetAddressMode(image, 1, CU_TR_ADDRESS_MODE_CLAMP));
    fetch("wrapped and clamped", 1.25f, 1.25f);
    MUST(cuMipmappedArrayCreate(&mipmap, &(CUDA_ARRAY3D_DESCRIPTOR){4, 4, 0, CU_AD_FORMAT_FLOAT, 2}, 2));
    MUST(cuMipmappedArrayGetLevel(&level, mipmap, 0));
    image_write((Image){CU_MEMORYTYPE_ARRAY, .array = level, 32, 4, 1}, ramp());
    CHECK("bind a mipmap", cuTexRefSetMipmappedArray(image, mipmap, CU_TRSA_OVERRIDE_FORMAT));
    fetch("mipmap", 0.5f, 0.5f);
    MUST(cuMipmappedArrayDestroy(mipmap));
}

CASE(memory) {
    CUdeviceptr data = new_device(4 * KIB), address;
    CUDA_ARRAY_DESCRIPTOR shape = {4, 4, CU_AD_FORMAT_FLOAT, 4};
    size_t offset;
    load_module();
    MUST(cuMemcpyHtoD(data, ramp(), 4 * KIB));
    MUST(cuTexRefSetFormat(image, CU_AD_FORMAT_FLOAT, 2));
    QUERY("bind", cuTexRefSetAddress(&offset, image, data, 64), num(offset));
    run("element 3", "fetch_linear", &(int){3}, &(int){0});
    run("past the end", "fetch_linear", &(int){8}, &(int){0});
    QUERY("bind unaligned", cuTexRefSetAddress(&offset, image, data + 528, 64), num(offset));
    QUERY("address", cuTexRefGetAddress(&address, image), num(address - data));
    run("last element after the offset", "fetch_linear", &(int){9}, &(int){0});
    CHECK("unaligned with nowhere for the offset", cuTexRefSetAddress(NULL, image, data + 528, 64));
    CHECK("unbind", cuTexRefSetAddress(&offset, image, 0, 0));
    CHECK("odd pitch", cuTexRefSetAddress2D(image, &shape, data, 80));
    CHECK("bind pitched", cuTexRefSetAddress2D(image, &shape, data, 96));
    describe("pitched");
    fetch("pitched", 1.5f, 2.5f);
}

CASE(surfaces) {
    CUarray array = new_ramp(CUDA_ARRAY3D_SURFACE_LDST), bound;
    CUsurfref canvas;
    load_module();
    MUST(cuModuleGetSurfRef(&canvas, module, "canvas"));
    CHECK("array before binding", cuSurfRefGetArray(&bound, canvas));
    CHECK("array without the flag", cuSurfRefSetArray(canvas, new_ramp(0), 0));
    CHECK("unknown flags", cuSurfRefSetArray(canvas, array, 1));
    CHECK("bind", cuSurfRefSetArray(canvas, array, 0));
    QUERY("names the array", cuSurfRefGetArray(&bound, canvas), yes_no(bound == array));
    run("load", "load", &(int){16}, &(int){2});
}
