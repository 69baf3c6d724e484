/* The driver at the ends of threads and of the process. Built with AS_DLL, it is a library that
 * frees its memory as it detaches, as NVIDIA's runtime does. That is after HIP has detached. */
#include "../../examples/check.h"
#include <windows.h>

#ifdef AS_DLL
__declspec(dllexport) CUdeviceptr kept;

BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, void *unused) {
    if (reason == DLL_PROCESS_DETACH) printf("at detach: %s\n", result_name(cuMemFree(kept)));
    return TRUE;
}

#else
__declspec(dllimport) CUdeviceptr kept;
static CUcontext context;
static CUdeviceptr buffer;

static void CUDA_CB nothing(void *unused) {}

static DWORD WINAPI use_own_stream(void *for_ever) {
    cuCtxSetCurrent(context);
    do {
        cuMemsetD8Async(buffer, 7, 64, CU_STREAM_PER_THREAD);
        cuLaunchHostFunc(CU_STREAM_PER_THREAD, nothing, NULL);
    } while (for_ever && (cuStreamSynchronize(CU_STREAM_PER_THREAD), 1));
    return 0;
}

static void at_exit(void) {
    unsigned char byte = 0;
    CUresult result = cuMemcpyDtoH(&byte, buffer, 1);
    printf("at exit: %s, %d\n", result_name(result), byte);
}

int main(void) {
    atexit(at_exit);
    start_cuda();
    CUDA(cuCtxGetCurrent(&context));
    CUDA(cuMemAlloc(&kept, 64));
    CUDA(cuMemAlloc(&buffer, 64));
    WaitForSingleObject(CreateThread(NULL, 0, use_own_stream, NULL, 0, NULL), INFINITE);
    CUDA(cuCtxSynchronize());
    /* Windows will end these wherever they are. */
    for (int i = 0; i < 3; i++) CreateThread(NULL, 0, use_own_stream, "for ever", 0, NULL);
    Sleep(100);
    return 5;
}
#endif
