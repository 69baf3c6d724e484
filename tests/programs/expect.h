/* For programs that check redshim where NVIDIA's driver has no answer to record: it crashes, or
 * redshim differs on purpose. They exit with 0 only if every expectation held. */
#ifndef EXPECT_H
#define EXPECT_H

#define _GNU_SOURCE
#include <cuda.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* CUDA 13 hides this form, and 12 lacks its own. */
CUresult cuCtxCreate_v2(CUcontext *, unsigned, CUdevice);

#define FAIL(...) (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), _exit(1))
#define ASSERT(condition) ((condition) ? (void)0 : FAIL("%s is false", #condition))
#define EXPECT(code, call)                                                            \
    do {                                                                              \
        CUresult got_ = (call);                                                       \
        if (got_ != (code)) FAIL("%s gave %d, not %s", #call, (int)got_, #code);      \
    } while (0)
#define OK(call) EXPECT(CUDA_SUCCESS, call)

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define DPTR(pointer) ((CUdeviceptr)(uintptr_t)(pointer))
#define HPTR(address) ((void *)(uintptr_t)(address))
#define MIB ((size_t)1 << 20)
#define FORMAT_80 CU_AD_FORMAT_UNORM_INT_101010_2
#define PTX(body) ".version 7.0\n.target sm_70\n.address_size 64\n" body

/* store(address, value): *address = value. */
#define STORE_PTX PTX(".visible .entry store(.param .u64 address, .param .u32 value) {\n"        \
                      "  .reg .b64 %a; .reg .b32 %v; ld.param.u64 %a, [address];\n"              \
                      "  ld.param.u32 %v, [value]; st.global.u32 [%a], %v; ret;\n}\n")

static inline CUcontext start(void) {
    CUcontext context;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    return context;
}

static inline CUfunction load_kernel(const char *ptx, const char *name) {
    CUmodule module;
    CUfunction function;
    OK(cuModuleLoadData(&module, ptx));
    OK(cuModuleGetFunction(&function, module, name));
    return function;
}

static inline CUresult launch_store(CUfunction store, CUdeviceptr address, uint32_t value, CUstream stream) {
    return cuLaunchKernel(store, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&address, &value}, NULL);
}

static inline uint32_t device_word(CUdeviceptr address) {
    uint32_t word;
    OK(cuMemcpyDtoH(&word, address, sizeof word));
    return word;
}

/* A host function that holds its stream until the flag is set. */
static inline void hold(void *flag) {
    while (!*(atomic_int *)flag) usleep(500);
}

static inline uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 33;
}

static inline void fill_randomly(void *data, size_t size, uint64_t *state) {
    for (size_t i = 0; i < size; i++) ((uint8_t *)data)[i] = next_random(state) >> 7;
}

#endif
