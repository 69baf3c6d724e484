/* Memory and events between two processes, as CUDA's manual describes them. It needs two GPUs. */
#include "expect.h"
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define SEND(value) ASSERT(write(channel, &(value), sizeof(value)) == sizeof(value))
#define RECEIVE(value) ASSERT(recv(channel, &(value), sizeof(value), MSG_WAITALL) == sizeof(value))

enum { LAZY = CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS, SHARED = CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING, BYTES = 5000 };

static int channel;
static CUcontext context;
static CUstream stream;
static atomic_int may_go;

static void meet(void) {
    char mark = 0;
    SEND(mark), RECEIVE(mark);
}

static CUdeviceptr offer_memory(uint32_t value) {
    CUdeviceptr memory;
    CUipcMemHandle handle, again;
    OK(cuMemAlloc(&memory, BYTES));
    OK(cuMemsetD32(memory, value, BYTES / 4) ?: cuCtxSynchronize());
    OK(cuIpcGetMemHandle(&handle, memory + 400));
    OK(cuIpcGetMemHandle(&again, memory));
    ASSERT(!memcmp(&handle, &again, sizeof handle));
    SEND(handle);
    return memory;
}

static CUdeviceptr take_memory(CUipcMemHandle *handle) {
    CUdeviceptr memory;
    RECEIVE(*handle);
    OK(cuIpcOpenMemHandle(&memory, *handle, LAZY));
    return memory;
}

/* It is recorded before it is exported, as PyTorch's are, behind a write that waits for `may_go`. */
static CUevent offer_pending_event(CUdeviceptr memory, uint32_t value) {
    CUevent event;
    CUipcEventHandle handle;
    OK(cuEventCreate(&event, SHARED));
    OK(cuLaunchHostFunc(stream, hold, &may_go));
    OK(cuMemsetD32Async(memory, value, 1, stream));
    OK(cuEventRecord(event, stream));
    OK(cuIpcGetEventHandle(&handle, event));
    SEND(handle);
    return event;
}

static CUevent take_event(CUipcEventHandle *handle) {
    CUevent event;
    RECEIVE(*handle);
    OK(cuIpcOpenEventHandle(&event, *handle));
    return event;
}

static void memory_owner(void) {
    CUdeviceptr memory = offer_memory(7), other;
    CUipcMemHandle handle;
    int is_capable = 0;
    OK(cuPointerGetAttribute(&is_capable, CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE, memory));
    ASSERT(is_capable);
    OK(cuIpcGetMemHandle(&handle, memory));
    EXPECT(CUDA_ERROR_INVALID_CONTEXT, cuIpcOpenMemHandle(&other, handle, LAZY));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuIpcCloseMemHandle(memory));
    OK(cuMemAllocManaged(&other, BYTES, CU_MEM_ATTACH_GLOBAL));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuIpcGetMemHandle(&handle, other));
    OK(cuMemAllocAsync(&other, BYTES, stream));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuIpcGetMemHandle(&handle, other));
    meet();
    ASSERT(device_word(memory) == 7 && device_word(memory + BYTES - 4) == 8 && device_word(memory + 4) == 9);
    OK(cuMemFree(memory));
    /* More than can be shared at one time. */
    for (int i = 0; i < 4200; i++) OK(cuMemAlloc(&other, 4) ?: cuIpcGetMemHandle(&handle, other) ?: cuMemFree(other));
    meet(), meet();
}

static void memory_user(void) {
    CUipcMemHandle handle;
    CUdeviceptr memory = take_memory(&handle), again;
    CUcontext second;
    size_t bytes;
    OK(cuMemGetAddressRange(&again, &bytes, memory + 40));
    ASSERT(again == memory && bytes == BYTES && device_word(memory) == 7);
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuMemFree(memory));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuIpcOpenMemHandle(&again, handle, 2));
    OK(cuIpcOpenMemHandle(&again, handle, LAZY));
    ASSERT(again == memory);
    OK(cuIpcCloseMemHandle(memory));
    OK(launch_store(load_kernel(STORE_PTX, "store"), memory + BYTES - 4, 8, stream));
    OK(cuIpcCloseMemHandle(memory));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuIpcCloseMemHandle(memory));
    for (size_t at = 0; at < sizeof handle; at++) {
        CUipcMemHandle damaged = handle;
        damaged.reserved[at] ^= 0x40;
        ASSERT(cuIpcOpenMemHandle(&again, damaged, LAZY) != CUDA_SUCCESS);
    }

    /* From the other GPU, in a context whose end closes it. */
    OK(cuCtxCreate_v2(&second, 0, 1));
    OK(cuIpcOpenMemHandle(&memory, handle, LAZY));
    OK(launch_store(load_kernel(STORE_PTX, "store"), memory + 4, 9, 0) ?: cuCtxSynchronize() ?: cuCtxDestroy(second));
    OK(cuIpcOpenMemHandle(&memory, handle, LAZY) ?: cuIpcCloseMemHandle(memory));
    meet(), meet();
    EXPECT(CUDA_ERROR_INVALID_HANDLE, cuIpcOpenMemHandle(&again, handle, LAZY));
    meet();
}

static void event_owner(void) {
    CUdeviceptr memory = offer_memory(0);
    CUevent event = offer_pending_event(memory, 1), plain;
    CUipcEventHandle handle;
    OK(cuEventCreate(&plain, CU_EVENT_DISABLE_TIMING));
    EXPECT(CUDA_ERROR_INVALID_HANDLE, cuIpcGetEventHandle(&handle, plain));
    meet();
    may_go = 1;
    /* Either process may record it, more often than its ring has places. */
    for (uint32_t round = 2; round < 40; round++) {
        meet();
        OK(round % 2 ? cuStreamWaitEvent(0, event, 0) : cuCtxWaitEvent(context, event));
        ASSERT(device_word(memory + 8) == round);
        meet();
    }
    OK(cuEventDestroy(event));
    meet(), meet();
}

static void event_user(void) {
    CUipcMemHandle memory_handle;
    CUipcEventHandle handle;
    CUdeviceptr memory = take_memory(&memory_handle);
    CUevent event = take_event(&handle), stale;
    EXPECT(CUDA_ERROR_NOT_READY, cuEventQuery(event));
    OK(cuStreamWaitEvent(stream, event, 0));
    OK(cuMemcpyDtoDAsync(memory + 4, memory, 4, stream));
    usleep(300000);
    EXPECT(CUDA_ERROR_NOT_READY, cuStreamQuery(stream));
    meet();
    OK(cuEventSynchronize(event) ?: cuEventQuery(event) ?: cuStreamSynchronize(stream));
    ASSERT(device_word(memory + 4) == 1);
    for (uint32_t round = 2; round < 40; round++) {
        may_go = 0;
        OK(cuLaunchHostFunc(stream, hold, &may_go));
        OK(cuMemsetD32Async(memory + 8, round, 1, stream));
        OK(cuEventRecord(event, stream));
        meet();
        usleep(10000), may_go = 1;
        meet();
    }
    meet();
    EXPECT(CUDA_ERROR_INVALID_HANDLE, cuIpcOpenEventHandle(&stale, handle));
    EXPECT(CUDA_ERROR_MAP_FAILED, cuIpcOpenEventHandle(&stale, *(CUipcEventHandle *)&memory_handle));
    meet();
}

static void dying_owner(void) {
    offer_pending_event(offer_memory(5), 6);
    meet();
    raise(SIGKILL);
}

static void surviving_user(void) {
    CUipcMemHandle memory_handle;
    CUipcEventHandle handle;
    CUdeviceptr memory = take_memory(&memory_handle);
    OK(cuStreamWaitEvent(stream, take_event(&handle), 0));
    meet();
    OK(cuStreamSynchronize(stream));
    ASSERT(device_word(memory) == 5);
    OK(cuIpcCloseMemHandle(memory));
    EXPECT(CUDA_ERROR_INVALID_HANDLE, cuIpcOpenMemHandle(&memory, memory_handle, LAZY));
}

static void surviving_owner(void) {
    CUdeviceptr memory = offer_memory(3);
    char nothing;
    ASSERT(read(channel, &nothing, 1) == 0 && device_word(memory) == 3);
    OK(cuMemFree(memory));
}

static void dying_user(void) {
    take_memory(&(CUipcMemHandle){0});
    raise(SIGKILL);
}

static pid_t begin(void (*part)(void), const int ends[2], int own) {
    pid_t process = fork();
    if (process) return process;
    alarm(120), close(ends[!own]), channel = ends[own], context = start();
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    part();
    exit(0);
}

static void pair(void (*first)(void), void (*second)(void), int first_status, int second_status) {
    int ends[2], status;
    ASSERT(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    pid_t one = begin(first, ends, 0), other = begin(second, ends, 1);
    close(ends[0]), close(ends[1]);
    ASSERT(waitpid(other, &status, 0) == other && status == second_status);
    ASSERT(waitpid(one, &status, 0) == one && status == first_status);
}

int main(void) {
    pair(dying_owner, surviving_user, SIGKILL, 0);
    pair(surviving_owner, dying_user, 0, SIGKILL);
    pair(memory_owner, memory_user, 0, 0);
    pair(event_owner, event_user, 0, 0);
    return 0;
}
