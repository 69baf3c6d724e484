/* Runs one texture or surface instruction over many inputs, for the areas that sample. */
#ifndef LOOKUP_H
#define LOOKUP_H

#include "image.h"
#include "kernels.h"

enum { THREADS = 512, INPUTS = 12 };
enum { WRAP, CLAMP, MIRROR, BORDER };
#define FORMAT(name) CU_AD_FORMAT_##name
#define LAYERED CUDA_ARRAY3D_LAYERED
#define CUBEMAP CUDA_ARRAY3D_CUBEMAP
#define LINEAR CU_TR_FILTER_MODE_LINEAR
#define NORMALISED CU_TRSF_NORMALIZED_COORDINATES

/* An instruction sees the handle as h and its thread's inputs as c0 to c11, and leaves d0 to d3. */
#define RESULTS "{d0, d1, d2, d3}"
static union { float f; int32_t i; } inputs[THREADS][INPUTS];
static uint32_t results[THREADS][4];

static inline CUfunction new_kernel(const char *instruction) {
    char ptx[2048];
    snprintf(ptx, sizeof ptx,
             ".version 8.1\n.target sm_80\n.address_size 64\n"
             ".visible .entry run(.param .u64 handle, .param .u64 in, .param .u64 out) {\n"
             "  .reg .b32 i, c<12>, d<4>; .reg .b16 s<4>; .reg .b64 h, a, b, q<2>; .reg .pred p;\n"
             "  ld.param.u64 h, [handle]; ld.param.u64 a, [in]; ld.param.u64 b, [out]; mov.u32 i, %%tid.x;\n"
             "  mad.wide.u32 a, i, 48, a; mad.wide.u32 b, i, 16, b; ld.global.v4.b32 {c0, c1, c2, c3}, [a];\n"
             "  ld.global.v4.b32 {c4, c5, c6, c7}, [a+16]; ld.global.v4.b32 {c8, c9, c10, c11}, [a+32];\n"
             "  mov.b32 d0, 0; mov.b32 d1, 0; mov.b32 d2, 0; mov.b32 d3, 0;\n"
             "  %s;\n  st.global.v4.b32 [b], " RESULTS "; ret;\n}\n", instruction);
    return new_function(ptx, "run");
}

static inline CUresult run(CUfunction kernel, uint64_t handle, unsigned threads) {
    CUdeviceptr in = new_device(sizeof inputs + sizeof results), out = in + sizeof inputs;
    MUST(cuMemcpyHtoD(in, inputs, sizeof inputs));
    return cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, NULL, (void *[]){&handle, &in, &out}, NULL)
        ?: cuMemcpyDtoH(results, out, sizeof results);
}

/* A case calls `seed` first, so that it prints the same when it runs alone. */
static uint32_t random_state;
static inline void seed(void) { random_state = 1, memset(inputs, 0, sizeof inputs); }
static inline uint32_t random_word(void) {
    random_state = random_state * 1664525u + 1013904223u;
    return (random_state ^ random_state >> 15) * 2246822519u;
}
static inline int random_below(int limit) { return (random_word() >> 8) % limit; }
static inline float random_real(double low, double high) { return low + (high - low) * random_word() / 0x1p32; }

static inline void reals(int input, double low, double high) {
    for (int i = 0; i < THREADS; i++) inputs[i][input].f = random_real(low, high);
}

/* Multiples of `step` from `low` to `high`. */
static inline void integers(int input, int low, int high, int step) {
    for (int i = 0; i < THREADS; i++) inputs[i][input].i = low + step * random_below((high - low) / step + 1);
}

typedef struct { const char *name; CUarray_format format; unsigned channels; } Format;

/* Fills an array with random bits; floats are of either sign, and within a factor of 2^8. */
static inline Image fill(CUarray array) {
    CUDA_ARRAY3D_DESCRIPTOR d;
    MUST(cuArray3DGetDescriptor(&d, array));
    int is_compressed = d.Format >= FORMAT(BC1_UNORM) && d.Format <= FORMAT(BC7_UNORM_SRGB);
    size_t rows = is_compressed ? (d.Height + 3) / 4 : d.Height ?: 1, bytes = 16 * d.Width + 16;
    Image image = {CU_MEMORYTYPE_ARRAY, .array = array, 0, rows, d.Depth ?: 1};
    uint32_t *words = new_pageable(bytes * rows * image.slices);
    for (size_t i = 0; i < bytes * rows * image.slices / 4; i++) {
        words[i] = random_word();
        if (d.Format == FORMAT(FLOAT)) words[i] = (words[i] & 0x83ffffff) | 0x3c000000;
        if (d.Format == FORMAT(HALF)) words[i] = (words[i] & 0x9fff9fff) | 0x20002000;
    }
    /* The row's size is the most that a copy takes. */
    for (size_t step = 1 << 20; step; step /= 2) {
        CUDA_MEMCPY2D row = copy_2d(image, host_image(words, image.pitch + step, 1, 1));
        if (image.pitch + step <= bytes && !cuMemcpy2D(&row)) image.pitch += step;
    }
    image_write(image, words);
    return image;
}

static inline Image random_array(Format f, size_t width, size_t height, size_t depth, unsigned flags) {
    return fill(new_array(f.format, f.channels, 0, width, height, depth, flags).array);
}

static const Format float4 = {"float4", FORMAT(FLOAT), 4}, uchar4 = {"uchar4", FORMAT(UNSIGNED_INT8), 4};

#endif
