/* Compiles and runs a kernel that prints, between two lines of its own. */
#include "../../examples/check.h"

static const char ptx[] =
    ".version 7.0\n.target sm_70\n.address_size 64\n"
    ".extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 values);\n"
    /* "%lld %.2e\n" */
    ".global .align 1 .b8 format[11] = {37, 108, 108, 100, 32, 37, 46, 50, 101, 10, 0};\n"
    ".visible .entry speak() {\n"
    "  .local .align 8 .b8 values[16]; .reg .b64 %a, %b;\n"
    "  st.local.u64 [values], -5000000000; st.local.f64 [values+8], 1250.0;\n"
    "  cvta.global.u64 %a, format; cvta.local.u64 %b, values;\n"
    "  { .param .b64 p0; .param .b64 p1; .param .b32 r;\n"
    "    st.param.b64 [p0], %a; st.param.b64 [p1], %b; call.uni (r), vprintf, (p0, p1); }\n"
    "  ret;\n"
    "}\n";

int main(void) {
    CUmodule module;
    CUfunction kernel;
    start_cuda();
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
    CUDA(cuModuleLoadData(&module, ptx));
    CUDA(cuModuleGetFunction(&kernel, module, "speak"));
    puts("before");
    CUDA(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    CUDA(cuCtxSynchronize());
    puts("after");
    return 0;
}
