/* Calls from several threads and processes at once, and then a crash. */
#include "expect.h"
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

static void *ask_often(void *unused) {
    int version;
    for (int i = 0; i < 100; i++) OK(cuDriverGetVersion(&version));
    return unused;
}

int main(void) {
    pthread_t threads[2];
    CUdeviceptr word;
    CUmodule module;
    int warp;
    start();
    OK(cuDeviceGetAttribute(&warp, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0));
    OK(cuMemAlloc(&word, 4));
    printf("%#llx", word), fflush(stdout);
    OK(launch_store(load_kernel(STORE_PTX, "store"), word, 1, NULL));
    OK(cuMemcpy2D(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcDevice = word,
        .dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = &warp, .WidthInBytes = 4, .Height = 1}));
    EXPECT(CUDA_ERROR_FILE_NOT_FOUND, cuModuleLoad(&module, "a \"b\"\\\n\xff"));

    ASSERT(!chdir("/"));
    for (int i = 0; i < 2; i++) ASSERT(!pthread_create(&threads[i], NULL, ask_often, NULL));
    pid_t child = fork();
    ask_often(NULL);
    if (!child) _exit(0);
    for (int i = 0; i < 2; i++) ASSERT(!pthread_join(threads[i], NULL));
    ASSERT(waitpid(child, NULL, 0) == child);
    raise(SIGKILL);
}
