/* Launches one wave for each kind of texture lookup, and one with no lookup, for the simulator to count. */
#include "expect.h"

static void launch(const char *name, const char *lookup, CUDA_RESOURCE_DESC resource, CUfilter_mode filter, unsigned flags) {
    char ptx[1000];
    CUtexObject texture;
    CUdeviceptr words;
    snprintf(ptx, sizeof ptx, PTX(".visible .entry %s(.param .u64 texture, .param .u64 words) { .reg .b64 h, at; .reg .b32 t, d<4>;\n"
             "ld.param.u64 h, [texture]; ld.param.u64 at, [words]; mov.u32 t, %%tid.x; mad.wide.u32 at, t, 32, at;\n"
             "ld.global.v4.b32 {d0, d1, d2, d3}, [at]; %s; st.global.v4.b32 [at+16], {d0, d1, d2, d3}; }"), name, lookup);
    OK(cuTexObjectCreate(&texture, &resource, &(CUDA_TEXTURE_DESC){.filterMode = filter, .flags = flags}, NULL));
    OK(cuMemAlloc(&words, 1024) ?: cuMemsetD32(words, resource.resType == CU_RESOURCE_TYPE_LINEAR ? 3 : 0x40266666, 256));
    OK(cuLaunchKernel(load_kernel(ptx, name), 1, 1, 1, 32, 1, 1, 0, NULL, (void *[]){&texture, &words}, NULL) ?: cuCtxSynchronize());
}

static CUDA_RESOURCE_DESC array(CUarray_format format, unsigned channels) {
    CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
    OK(cuArrayCreate(&resource.res.array.hArray, &(CUDA_ARRAY_DESCRIPTOR){16, 16, format, channels}));
    return resource;
}

#define FLAT(type) "tex.2d.v4." type ".f32 {d0, d1, d2, d3}, [h, {d0, d1}]"

int main(void) {
    const CUfilter_mode point = CU_TR_FILTER_MODE_POINT, linear = CU_TR_FILTER_MODE_LINEAR;
    CUdeviceptr memory;
    start();
    OK(cuMemAlloc(&memory, 8192));
    const CUDA_RESOURCE_DESC bytes = array(CU_AD_FORMAT_UNSIGNED_INT8, 4), floats = array(CU_AD_FORMAT_FLOAT, 4),
        line = {CU_RESOURCE_TYPE_LINEAR, {.linear = {memory, CU_AD_FORMAT_FLOAT, 1, 64}}},
        frame = {CU_RESOURCE_TYPE_PITCH2D, {.pitch2D = {memory, CU_AD_FORMAT_UNSIGNED_INT8, 1, 100, 16, 512}}};
    launch("no_lookup", "mov.b32 t, t", bytes, point, 0);
    launch("point_in_a_line_of_floats", "tex.1d.v4.f32.s32 {d0, d1, d2, d3}, [h, {d0}]", line, point, 0);
    launch("point_in_an_array_of_bytes", FLAT("f32"), bytes, point, 0);
    launch("point_in_a_pitched_frame_as_integers", FLAT("u32"), frame, point, CU_TRSF_READ_AS_INTEGER);
    launch("bilinear_in_an_array_of_bytes", FLAT("f32"), bytes, linear, 0);
    launch("bilinear_in_an_array_of_floats", FLAT("f32"), floats, linear, 0);
    launch("bilinear_in_a_pitched_frame", FLAT("f32"), frame, linear, 0);
    launch("bilinear_in_a_pitched_frame_as_integers", FLAT("u32"), frame, linear, CU_TRSF_READ_AS_INTEGER);
    return 0;
}
