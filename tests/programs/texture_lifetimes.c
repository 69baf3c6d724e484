/* Textures, surfaces, mipmaps and references that outlive what they depend on. */
#include "expect.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static const char ptx[] = PTX(".global .texref image;\n"
    ".visible .entry fetch(.param .u64 out) {\n"
    "  .reg .b64 %a; .reg .b32 %v<4>; ld.param.u64 %a, [out];\n"
    "  tex.1d.v4.u32.s32 {%v0, %v1, %v2, %v3}, [image, {0}]; st.u32 [%a], %v0; ret;\n}\n");
static const CUDA_TEXTURE_DESC sampler;
static const CUDA_ARRAY3D_DESCRIPTOR shape = {256, 256, 0, CU_AD_FORMAT_FLOAT, 4};

typedef struct {
    CUmipmappedArray mipmap;
    CUDA_RESOURCE_DESC level;
    CUtexObject texture;
    CUsurfObject surface;
    CUmodule module;
    CUtexref reference;
} Objects;

static Objects create(void) {
    Objects it = {0};
    OK(cuMipmappedArrayCreate(&it.mipmap, &shape, 3));
    OK(cuMipmappedArrayGetLevel(&it.level.res.array.hArray, it.mipmap, 0));
    OK(cuTexObjectCreate(&it.texture, &it.level, &sampler, NULL));
    OK(cuSurfObjectCreate(&it.surface, &it.level));
    OK(cuModuleLoadData(&it.module, ptx));
    OK(cuModuleGetTexRef(&it.reference, it.module, "image"));
    return it;
}

static size_t free_bytes(void) {
    size_t free, total;
    OK(cuMemGetInfo(&free, &total));
    return free;
}

static void with_their_context(void) {
    CUDA_RESOURCE_DESC resource;
    CUcontext context;
    size_t before = 0;
    for (int round = 0; round < 8; round++) {
        OK(cuCtxCreate_v2(&context, 0, 0));
        Objects it = create();
        OK(cuCtxDestroy(context));
        EXPECT(CUDA_ERROR_INVALID_VALUE, cuTexObjectGetResourceDesc(&resource, it.texture));
        EXPECT(CUDA_ERROR_INVALID_VALUE, cuSurfObjectGetResourceDesc(&resource, it.surface));
        EXPECT(CUDA_ERROR_INVALID_HANDLE, cuMipmappedArrayDestroy(it.mipmap));
        EXPECT(CUDA_ERROR_INVALID_HANDLE, cuTexRefSetFlags(it.reference, 0));
        if (round == 1) before = free_bytes();
    }
    ASSERT(free_bytes() >= before);
}

static void before_their_context(void) {
    CUDA_RESOURCE_DESC resource;
    CUtexObject texture;
    Objects it = create();
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuTexObjectGetResourceDesc(&resource, it.surface));
    size_t before = free_bytes();
    for (int round = 0; round < 10000; round++) {
        OK(cuTexObjectCreate(&texture, &it.level, &sampler, NULL));
        ASSERT(texture != it.texture && texture != it.surface);
        OK(cuTexObjectDestroy(texture));
    }
    ASSERT(free_bytes() >= before);
    OK(cuArrayDestroy(it.level.res.array.hArray));
    OK(cuSurfObjectCreate(&it.surface, &it.level));
    /* The objects over it do not hold on to its memory. */
    OK(cuMipmappedArrayDestroy(it.mipmap));
    ASSERT(free_bytes() >= before + MIB);
    EXPECT(CUDA_ERROR_INVALID_HANDLE, cuTexObjectCreate(&texture, &it.level, &sampler, NULL));
    OK(cuTexObjectDestroy(it.texture));
    OK(cuModuleUnload(it.module));
    EXPECT(CUDA_ERROR_INVALID_HANDLE, cuTexRefSetFlags(it.reference, 0));
}

/* Making and destroying an object does not wait for streams, and a launch keeps its binding. */
static void while_work_is_queued(void) {
    CUdeviceptr data, out;
    CUfunction fetch;
    CUtexObject texture;
    atomic_int open = 0;
    Objects it = create();
    OK(cuMemAlloc(&data, 1024));
    OK(cuMemAlloc(&out, 8));
    OK(cuMemsetD32(data, 11, 128));
    OK(cuMemsetD32(data + 512, 22, 128));
    OK(cuModuleGetFunction(&fetch, it.module, "fetch"));
    OK(cuTexRefSetAddress(NULL, it.reference, data, 4));
    OK(cuLaunchHostFunc(NULL, hold, &open));
    OK(cuLaunchKernel(fetch, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&out}, NULL));
    OK(cuTexObjectCreate(&texture, &it.level, &sampler, NULL));
    OK(cuTexObjectDestroy(texture));
    open = 1;
    OK(cuTexRefSetAddress(NULL, it.reference, data + 512, 4));
    OK(cuLaunchKernel(fetch, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&(CUdeviceptr){out + 4}}, NULL));
    ASSERT(device_word(out) == 11 && device_word(out + 4) == 22);
}

int main(void) {
    start();
    with_their_context();
    before_their_context();
    while_work_is_queued();
}
