/* Short programs whose output, log or exit status the tests look at: scenario NAME. */
#include "expect.h"
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>

static void one_kernel(void) {
    CUdeviceptr d;
    start();
    OK(cuMemAlloc(&d, 4));
    OK(launch_store(load_kernel(STORE_PTX, "store"), d, 42, NULL));
    printf("%u\n", device_word(d));
}

/* As in a C++ program, or Python with an extension: the C++ runtime is there before HIP. */
static void after_cxx_runtime(void) {
    ASSERT(dlopen("libstdc++.so.6", RTLD_NOW | RTLD_GLOBAL));
    one_kernel();
}

/* Things that daemons do, and that could break the compile child. */
static void unusual_host(void) {
    signal(SIGCHLD, SIG_IGN);
    ASSERT(!chdir("/") && !close(0));
    one_kernel();
}

static void *start_on_thread(void *unused) { return start(), NULL; }

/* As Dr.Jit does. The thread that exits is then not the one that loaded HIP. */
static void started_by_another_thread(void) {
    pthread_t starter;
    ASSERT(!pthread_create(&starter, NULL, start_on_thread, NULL) && !pthread_join(starter, NULL));
    one_kernel();
}

static void init_only(void) {
    int count, version;
    CUresult first = cuInit(0), second = cuInit(0);
    OK(cuDriverGetVersion(&version));
    printf("%d %d %d %d\n", first, second, cuDeviceGetCount(&count), version);
}

static void repeated_refusals(void) {
    CUresult (*gl_init)(void) = dlsym(RTLD_DEFAULT, "cuGLInit");
    start();
    for (int i = 0; i < 3; i++) {
        EXPECT(CUDA_ERROR_NOT_SUPPORTED, gl_init());
        EXPECT(CUDA_ERROR_INVALID_VALUE, cuMemFree(0x1000 + i));
    }
}

static void stray_store(void) {
    static uint32_t host_word;
    start();
    printf("%p\n", (void *)&host_word), fflush(stdout);
    OK(launch_store(load_kernel(STORE_PTX, "store"), DPTR(&host_word), 1, NULL));
    OK(cuCtxSynchronize());
}

static void stray_store_survived(void) {
    static uint32_t host_word;
    CUdeviceptr word;
    start();
    /* The kernel may fault before its launch returns. */
    CUresult launch = launch_store(load_kernel(STORE_PTX, "store"), DPTR(&host_word), 1, NULL);
    ASSERT(launch == CUDA_SUCCESS || launch == CUDA_ERROR_ILLEGAL_ADDRESS);
    EXPECT(CUDA_ERROR_ILLEGAL_ADDRESS, cuCtxSynchronize());
    EXPECT(CUDA_ERROR_ILLEGAL_ADDRESS, cuMemAlloc(&word, 4));
    ASSERT(host_word == 0);
}

static CUstream late_stream;
static void after_the_driver(void) { printf("%d %d\n", cuStreamDestroy(late_stream), cuCtxSynchronize()); }

static void exit_with_work_queued(void) {
    CUdeviceptr d;
    atexit(after_the_driver);
    start();
    OK(cuStreamCreate(&late_stream, 0));
    OK(cuMemAlloc(&d, 64 * MIB));
    for (int i = 0; i < 8; i++) OK(cuMemsetD8Async(d, i, 64 * MIB, late_stream));
}

static void wait_in_callback(void *stream) { printf("%d\n", cuStreamSynchronize(stream)); }

static void callback_that_waits(void) {
    CUstream stream;
    start();
    OK(cuStreamCreate(&stream, 0));
    OK(cuLaunchHostFunc(stream, wait_in_callback, stream));
    OK(cuStreamSynchronize(stream));
}

static void *synchronize(void *event) { return HPTR(cuEventSynchronize(event)); }

/* While one thread waits for an event, another must be able to use it. */
static void shared_event(void) {
    atomic_int released = 0;
    CUstream held, other;
    CUevent event;
    pthread_t waiter;
    void *result;
    start();
    OK(cuStreamCreate(&held, CU_STREAM_NON_BLOCKING) ?: cuStreamCreate(&other, CU_STREAM_NON_BLOCKING) ?: cuEventCreate(&event, 0));
    OK(cuLaunchHostFunc(held, hold, &released) ?: cuEventRecord(event, held) ?: cuStreamDestroy(held));
    ASSERT(!pthread_create(&waiter, NULL, synchronize, event));
    usleep(50000);
    EXPECT(CUDA_ERROR_NOT_READY, cuEventQuery(event));
    OK(cuStreamWaitEvent(other, event, 0) ?: cuEventDestroy(event));
    EXPECT(CUDA_ERROR_NOT_READY, cuStreamQuery(other));
    released = 1;
    ASSERT(!pthread_join(waiter, &result) && !result);
    OK(cuStreamSynchronize(other));
}

static CUstream copying;
static CUdeviceptr source;

static void *copy_to_pageable(void *unused) { return HPTR(cuMemcpyDtoHAsync(malloc(8 * MIB), source, 8 * MIB, copying)); }

/* The same for a stream, while a large copy into pageable memory waits for it. */
static void shared_stream(void) {
    atomic_int released = 0;
    pthread_t copier;
    void *result;
    start();
    OK(cuStreamCreate(&copying, CU_STREAM_NON_BLOCKING) ?: cuMemAlloc(&source, 8 * MIB) ?: cuLaunchHostFunc(copying, hold, &released));
    ASSERT(!pthread_create(&copier, NULL, copy_to_pageable, NULL));
    usleep(50000);
    EXPECT(CUDA_ERROR_NOT_READY, cuStreamQuery(copying));
    released = 1;
    ASSERT(!pthread_join(copier, &result) && !result);
}

int main(int argc, char **argv) {
#define SCENARIO(name) if (argc == 2 && !strcmp(argv[1], #name)) return name(), 0
    alarm(120);
    SCENARIO(one_kernel);
    SCENARIO(after_cxx_runtime);
    SCENARIO(unusual_host);
    SCENARIO(started_by_another_thread);
    SCENARIO(init_only);
    SCENARIO(repeated_refusals);
    SCENARIO(stray_store);
    SCENARIO(stray_store_survived);
    SCENARIO(exit_with_work_queued);
    SCENARIO(callback_that_waits);
    SCENARIO(shared_event);
    SCENARIO(shared_stream);
    FAIL("no such scenario");
}
