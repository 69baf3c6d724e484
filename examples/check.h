/* How the examples stop when something is wrong. */
#ifndef CHECK_H
#define CHECK_H

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

#define FAIL(...) (fprintf(stderr, "FAILED: " __VA_ARGS__), fputc('\n', stderr), exit(1))

static inline const char *result_name(CUresult result) {
    const char *name = NULL;
    return cuGetErrorName(result, &name) == CUDA_SUCCESS ? name : "an unknown error";
}

#define CUDA(call)                                                                  \
    do {                                                                            \
        CUresult result_ = (call);                                                  \
        if (result_ != CUDA_SUCCESS) FAIL("%s: %s", #call, result_name(result_));   \
    } while (0)

/* Makes device 0's primary context current, and says what the device is. */
static inline void start_cuda(void) {
    CUcontext context;
    char name[128];
#ifdef _WIN32
    setvbuf(stdout, NULL, _IONBF, 0); /* Windows has no line buffering */
#else
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
#endif
    CUDA(cuInit(0));
    CUDA(cuDeviceGetName(name, sizeof name, 0));
    CUDA(cuDevicePrimaryCtxRetain(&context, 0));
    CUDA(cuCtxSetCurrent(context));
    printf("device: %s\n", name);
}

#endif
