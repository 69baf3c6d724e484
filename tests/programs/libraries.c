/* Libraries' managed variables, the linker, and images that lie about their length. */
#include "expect.h"
#include <sys/mman.h>

static CUresult launch(CUkernel kernel) {
    return cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL) ?: cuCtxSynchronize();
}

static void managed_variables_are_shared(void) {
    static const char ptx[] = PTX(
        ".visible .global .u32 step = 1;\n"
        ".visible .global .attribute(.managed) .u32 total = 5;\n"
        ".visible .global .attribute(.managed) .u64 step_address = generic(step);\n"
        ".visible .entry add() {\n"
        "  .reg .b32 %s; ld.global.u32 %s, [step]; red.global.add.u32 [total], %s; ret;\n"
        "}\n");
    CUlibrary library;
    CUkernel add;
    CUcontext first, second;
    CUdeviceptr total, again, step, step_address;
    size_t size;
    OK(cuInit(0));
    OK(cuLibraryLoadData(&library, ptx, NULL, NULL, 0, NULL, NULL, 0));
    OK(cuLibraryGetKernel(&add, library, "add"));
    EXPECT(CUDA_ERROR_NOT_FOUND, cuLibraryGetManaged(&total, &size, library, "step"));
    OK(cuLibraryGetManaged(&total, &size, library, "total"));
    uint32_t *value = HPTR(total);
    ASSERT(size == 4 && *value == 5);
    *value = 100;

    OK(cuCtxCreate_v2(&first, 0, 0));
    OK(cuLibraryGetGlobal(&step, NULL, library, "step"));
    OK(cuLibraryGetManaged(&step_address, NULL, library, "step_address"));
    ASSERT(*(CUdeviceptr *)HPTR(step_address) == step);
    OK(cuMemsetD32(step, 20, 1));
    OK(launch(add));
    OK(cuCtxCreate_v2(&second, 0, 0));
    OK(cuCtxDestroy(first));
    OK(launch(add));
    OK(cuLibraryGetManaged(&again, NULL, library, "total"));
    ASSERT(again == total && *value == 121);

    OK(cuLibraryUnload(library));
    EXPECT(CUDA_ERROR_NOT_FOUND, cuMemGetAddressRange(&again, &size, total));
    OK(cuCtxDestroy(second));
}

static char caller[] = PTX(
    ".extern .func (.param .u32 r) answer();\n"
    ".visible .entry store(.param .u64 out, .param .u32 add) {\n"
    "  .reg .b32 %r, %s; .reg .b64 %a; .param .u32 result;\n"
    "  call (result), answer, (); ld.param.u32 %r, [result]; ld.param.u32 %s, [add];\n"
    "  add.u32 %r, %r, %s; ld.param.u64 %a, [out]; st.u32 [%a], %r; ret;\n"
    "}\n");
static char callee[] = PTX(".visible .func (.param .u32 r) answer() { st.param.u32 [r], 42; ret; }\n");

static CUresult add_ptx(CUlinkState linker, char *ptx, const char *name) {
    return cuLinkAddData(linker, CU_JIT_INPUT_PTX, ptx, strlen(ptx), name, 0, NULL, NULL);
}

static void the_linker_reports_and_recovers(const char *scratch) {
    char log[512], broken[] = PTX(".entry k() { frobnicate; }");
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, HPTR(sizeof log)}, *cubin;
    CUlinkState linker, outer;
    CUdeviceptr word;
    size_t size;
    OK(cuLinkCreate(2, options, values, &linker));
    EXPECT(CUDA_ERROR_INVALID_IMAGE, cuLinkComplete(linker, &cubin, &size));
    OK(add_ptx(linker, caller, NULL));
    EXPECT(CUDA_ERROR_INVALID_PTX, add_ptx(linker, broken, "broken.ptx"));
    ASSERT(strstr(log, "broken.ptx") && strstr(log, "frobnicate"));
    EXPECT(CUDA_ERROR_INVALID_PTX, cuLinkComplete(linker, &cubin, &size));
    ASSERT(strstr(log, "answer") && DPTR(values[1]) == strlen(log));
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuLinkAddData(linker, 99, callee, sizeof callee, "", 0, NULL, NULL));
    EXPECT(CUDA_ERROR_FILE_NOT_FOUND, cuLinkAddFile(linker, CU_JIT_INPUT_PTX, scratch, 0, NULL, NULL));
    OK(add_ptx(linker, callee, "callee"));
    OK(cuLinkComplete(linker, &cubin, &size));

    /* The output can be kept in a file, and linked again. */
    FILE *file = fopen(scratch, "wb");
    ASSERT(file && fwrite(cubin, size, 1, file) && !fclose(file));
    OK(cuLinkDestroy(linker));
    EXPECT(CUDA_ERROR_INVALID_HANDLE, add_ptx(linker, callee, "late"));
    OK(cuLinkCreate(0, NULL, NULL, &outer));
    OK(cuLinkAddFile(outer, CU_JIT_INPUT_CUBIN, scratch, 0, NULL, NULL));
    OK(cuLinkComplete(outer, &cubin, NULL));
    OK(cuMemAlloc(&word, 4));
    OK(launch_store(load_kernel(cubin, "store"), word, 8, NULL));
    ASSERT(device_word(word) == 50);
    OK(add_ptx(outer, callee, "twice"));
    EXPECT(CUDA_ERROR_INVALID_PTX, cuLinkComplete(outer, &cubin, NULL));
    OK(cuLinkDestroy(outer));
}

/* Loads a copy of the bytes that ends where a page that cannot be read begins. */
static CUresult load_at_edge(const void *bytes, size_t size) {
    static char *edge;
    if (!edge) {
        edge = (char *)mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 4096;
        ASSERT(!mprotect(edge, 4096, PROT_NONE));
    }
    CUmodule module;
    return cuModuleLoadData(&module, memcpy(edge - size, bytes, size)) ?: cuModuleUnload(module);
}

static void every_cut_is_refused(const void *image, size_t size) {
    OK(load_at_edge(image, size));
    for (size_t cut = 0; cut < size; cut++) EXPECT(CUDA_ERROR_INVALID_IMAGE, load_at_edge(image, cut));
}

static void images_that_end_too_soon(void) {
    struct { uint32_t header[4], entry[16]; char ptx[256]; } fatbin = {
        {0xba55ed50, 0x00100001, 64 + 256}, {0x01010001, 64, 256, [7] = 70}, STORE_PTX};
    struct { uint32_t magic, version; const void *fatbin, *list; } wrapper = {0x466243b1, 1, &fatbin};
    CUlinkState linker;
    void *cubin;
    size_t size;
    OK(cuLinkCreate(0, NULL, NULL, &linker));
    OK(add_ptx(linker, callee, NULL));
    OK(cuLinkComplete(linker, &cubin, &size));
    every_cut_is_refused(cubin, size);
    every_cut_is_refused(&fatbin, sizeof fatbin);
    every_cut_is_refused(&wrapper, sizeof wrapper);
    every_cut_is_refused(callee, sizeof callee);

    const uint32_t empty[4] = {0xba55ed50, 0x00100001};
    const void *nowhere[] = {NULL, HPTR(8), HPTR(-4096), &wrapper};
    for (size_t i = 0; i < COUNT(nowhere); i++) {
        wrapper.version = 1, wrapper.fatbin = nowhere[i];
        EXPECT(CUDA_ERROR_INVALID_IMAGE, load_at_edge(&wrapper, sizeof wrapper));
        wrapper.version = 2, wrapper.fatbin = empty, wrapper.list = nowhere[i];
        EXPECT(i ? CUDA_ERROR_INVALID_IMAGE : CUDA_ERROR_NO_BINARY_FOR_GPU, load_at_edge(&wrapper, sizeof wrapper));
    }
}

int main(int argc, char **argv) {
    ASSERT(argc == 2);
    managed_variables_are_shared();
    start();
    the_linker_reports_and_recovers(argv[1]);
    images_that_end_too_soon();
}
