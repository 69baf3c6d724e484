/* Launches a kernel through NVIDIA's runtime DLL, with the calls that nvcc would generate.
 *
 *   runtime PATH\TO\cudart64_NN.dll
 */
#include <stdint.h>
#include <stdio.h>
#include <windows.h>

enum { THREADS = 64, DEVICE_TO_HOST = 2, PTX_BYTES = 512 };
typedef struct { unsigned x, y, z; } Dimensions;

static const struct {
    uint32_t magic; uint16_t version, header_bytes; uint64_t bytes;
    uint16_t kind, entry_version; uint32_t entry_header_bytes; uint64_t payload_bytes;
    uint32_t compressed_bytes, options; uint16_t minor, major; uint32_t target;
    uint64_t name, flags, unused[2];
    char ptx[PTX_BYTES];
} fatbin = {
    0xBA55ED50, 1, 16, 64 + PTX_BYTES, 1, 0x0101, 64, PTX_BYTES, .major = 7, .target = 70, .flags = 0x41,
    .ptx = ".version 7.0\n.target sm_70\n.address_size 64\n"
           ".visible .entry cubes(.param .u64 out) { .reg .b32 %t, %c; .reg .b64 %a;\n"
           "ld.param.u64 %a, [out]; mov.u32 %t, %tid.x; mul.lo.u32 %c, %t, %t; mul.lo.u32 %c, %c, %t;\n"
           "mad.wide.u32 %a, %t, 4, %a; st.u32 [%a], %c; ret; }",
};
static const struct { uint32_t magic, version; const void *fatbin, *unused; } wrapper = {0x466243B1, 1, &fatbin};

static HMODULE runtime;
static char cubes; /* its address stands for the kernel */

#define CALL(name, ...) ((intptr_t(*)())(void *)GetProcAddress(runtime, #name))(__VA_ARGS__)
#define MUST(name, ...)                                                      \
    do {                                                                     \
        int error = (int)CALL(name, __VA_ARGS__);                            \
        if (error) return printf("%s: error %d\n", #name, error), 1;         \
    } while (0)

int main(int argc, char **argv) {
    unsigned *buffer, results[THREADS], sum = 0;
    if (!(runtime = LoadLibraryA(argv[1]))) return printf("not loaded: error %lu\n", GetLastError()), 1;
    intptr_t module = CALL(__cudaRegisterFatBinary, &wrapper);
    CALL(__cudaRegisterFunction, module, &cubes, "cubes", "cubes", -1, NULL, NULL, NULL, NULL, NULL);
    CALL(__cudaRegisterFatBinaryEnd, module);

    MUST(cudaMalloc, &buffer, sizeof results);
    void *arguments[] = {&buffer};
    MUST(cudaLaunchKernel, &cubes, (Dimensions){1, 1, 1}, (Dimensions){THREADS, 1, 1}, arguments, (size_t)0, NULL);
    MUST(cudaMemcpy, results, buffer, sizeof results, DEVICE_TO_HOST);
    for (int i = 0; i < THREADS; i++) sum += results[i];
    printf("the cubes add up to %u\n", sum);
    return 0;
}
