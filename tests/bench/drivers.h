/* The two sides' drivers, as tables. `cu` is the one whose turn it is. */
#ifndef DRIVERS_H
#define DRIVERS_H

#include "measure.h"

#define FUNCTIONS(X)                                                                                                    \
    X(cuArrayCreate) X(cuArrayDestroy) X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuCtxSynchronize)                        \
    X(cuDevicePrimaryCtxRetain) X(cuEventCreate) X(cuEventRecord) X(cuLaunchHostFunc) X(cuLaunchKernel) X(cuMemAlloc)   \
    X(cuMemAllocFromPoolAsync) X(cuMemFree) X(cuMemFreeAsync) X(cuMemFreeHost) X(cuMemHostAlloc) X(cuMemPoolCreate)     \
    X(cuMemPoolSetAttribute) X(cuMemcpy2D) X(cuMemcpy2DAsync) X(cuMemcpyDtoH) X(cuMemcpyHtoD) X(cuMemcpyHtoDAsync)      \
    X(cuModuleGetFunction) X(cuModuleLoadData) X(cuStreamCreate) X(cuStreamQuery) X(cuStreamSynchronize)                \
    X(cuStreamWaitEvent) X(cuStreamBeginCapture) X(cuStreamEndCapture) X(cuGraphInstantiateWithFlags) X(cuGraphLaunch)  \
    X(cuTexObjectCreate) X(cuMemcpyDtoHAsync)

#define MEMBER(name) __typeof__(name) *name;
static struct { FUNCTIONS(MEMBER) CUcontext context; } drivers[2];
#define cu drivers[side]

#ifdef _WIN32
static void find_nvidias(void) { MUST(CUDA_ERROR_NOT_SUPPORTED); }
#else
#include <dlfcn.h>
#include <link.h>

/* Under `--device nvidia` it is in the process already, by a name that ends in its release. */
static int note_if_nvidias(struct dl_phdr_info *library, size_t size, void *found) {
    const char *name = strstr(library->dlpi_name, "libcuda.so.");
    if (name && strcmp(name, "libcuda.so.1")) *(const char **)found = library->dlpi_name;
    return 0;
}

static void find_nvidias(void) {
    const char *path = NULL;
    dl_iterate_phdr(note_if_nvidias, &path);
    void *library = path ? dlopen(path, RTLD_NOW | RTLD_NOLOAD) : NULL;
#define QUOTED(name) #name
#define FOUND(name) MUST(!library || !(drivers[REFERENCE].name = dlsym(library, QUOTED(name))));
    FUNCTIONS(FOUND)
}
#endif

static void start_drivers(void) {
#define LINKED(name) drivers[OURS].name = name;
    FUNCTIONS(LINKED)
    MUST(cuInit(0));
    if (sides > 1) find_nvidias();
    EACH_SIDE MUST(cu.cuDevicePrimaryCtxRetain(&cu.context, 0) ?: cu.cuCtxSetCurrent(cu.context));
}

/* A wait for the device follows each sample. */
#define MEASURE(repeats, statement) MEASURE_BETWEEN(repeats, , statement, MUST(cu.cuCtxSynchronize()))

#endif
