/* Copies that several threads share. It needs two processors. */
#include "expect.h"
#include <glob.h>

enum { BYTES = (40 << 20) + 12345, WIDTH = 1921, HEIGHT = 2500, PITCH = 4 * WIDTH + 12 };
static uint8_t source[BYTES], kept[BYTES], back[BYTES];

static int helpers(void) {
    glob_t names;
    int count = 0;
    ASSERT(!glob("/proc/self/task/*/comm", 0, NULL, &names));
    for (size_t i = 0; i < names.gl_pathc; i++) {
        char name[32] = "";
        FILE *file = fopen(names.gl_pathv[i], "r");
        if (file) count += fgets(name, sizeof name, file) && !strcmp(name, "redshim-copy\n"), fclose(file);
    }
    return count;
}

static void restore_slowly(void *unused) { usleep(100000), memcpy(source, kept, BYTES); }

/* The source is wiped as soon as the call returns. */
static void round_trip(CUDA_MEMCPY2D up, CUstream stream) {
    memcpy(source, kept, BYTES), memset(back, 0, BYTES);
    up.srcMemoryType = CU_MEMORYTYPE_HOST, up.srcHost = source + 4, up.srcPitch = PITCH;
    OK(stream ? cuMemcpy2DAsync(&up, stream) : cuMemcpy2D(&up));
    memset(source, 0, BYTES);
    OK(cuCtxSynchronize());
    OK(cuMemcpy2D(&(CUDA_MEMCPY2D){.srcMemoryType = up.dstMemoryType, .srcDevice = up.dstDevice, .srcArray = up.dstArray, .srcPitch = up.dstPitch,
                                   .srcXInBytes = up.dstXInBytes, .dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = back, .dstPitch = PITCH,
                                   .WidthInBytes = up.WidthInBytes, .Height = up.Height}));
    for (size_t row = 0; row < up.Height; row++)
        ASSERT(!memcmp(back + row * PITCH, kept + 4 + row * PITCH, up.WidthInBytes) && !back[row * PITCH + up.WidthInBytes]);
}

int main(void) {
    CUdeviceptr device;
    CUstream stream;
    start();
    fill_randomly(kept, BYTES, &(uint64_t){1});
    OK(cuMemAlloc(&device, BYTES + 1) ?: cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cuMemcpyHtoD(device, kept, 8 * MIB));
    ASSERT(!helpers());
    OK(cuLaunchHostFunc(stream, restore_slowly, NULL) ?: cuMemcpyHtoDAsync(device + 1, source, BYTES, stream));
    memset(source, 0, BYTES);
    OK(cuStreamSynchronize(stream) ?: cuMemcpyDtoH(back, device + 1, BYTES));
    ASSERT(!memcmp(back, kept, BYTES) && helpers());
    round_trip((CUDA_MEMCPY2D){.dstMemoryType = CU_MEMORYTYPE_DEVICE, .dstDevice = device, .dstPitch = 8192, .WidthInBytes = 4 * WIDTH - 1, .Height = HEIGHT}, stream);
    for (int is_packed = 0; is_packed < 2; is_packed++) {
        CUDA_MEMCPY2D up = {.dstMemoryType = CU_MEMORYTYPE_ARRAY, .dstXInBytes = 8, .WidthInBytes = 4 * WIDTH, .Height = HEIGHT};
        OK(cuArrayCreate(&up.dstArray, &(CUDA_ARRAY_DESCRIPTOR){WIDTH + 2, HEIGHT, is_packed ? FORMAT_80 : CU_AD_FORMAT_UNSIGNED_INT8, 4}));
        round_trip(up, is_packed ? NULL : stream);
    }
    return 0;
}
