"""cuda-bindings with NVRTC: as PTX, as a cubin, and through the driver's linker."""

import ctypes

import numpy as np
from cuda.bindings import driver, nvrtc
from driver_calls import must, run, start
from numpy.testing import assert_array_equal

COMBINE = "__device__ float combine(float a, float x, float y) { return a * x + y; }"
KERNEL = """
__device__ float combine(float, float, float);
extern "C" __global__ void saxpy(float a, const float *x, float *y, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) y[i] = combine(a, x[i], y[i]);
}"""


def build(source, kind, *options):
    program = must(nvrtc.nvrtcCreateProgram(source.encode(), b"saxpy.cu", 0, [], []))
    must(nvrtc.nvrtcCompileProgram(program, len(options), list(options)))
    image = bytes(must(getattr(nvrtc, f"nvrtcGet{kind}Size")(program)))
    must(getattr(nvrtc, f"nvrtcGet{kind}")(program, image))
    return image


def check(name, image):
    x, y = np.arange(1000, dtype=np.float32), np.ones(1000, np.float32)
    run(image, "saxpy", 8, 128, [ctypes.c_float(2), x, y, ctypes.c_int(999)])
    assert_array_equal(y, [*(2 * x[:999] + 1), 1])
    print(f"{name}: right")


start()
check("ptx", build(COMBINE + KERNEL, "PTX", b"--gpu-architecture=compute_86"))
check("cubin", build(COMBINE + KERNEL, "CUBIN", b"--gpu-architecture=sm_86"))

linker = must(driver.cuLinkCreate(0, [], []))
for source in (KERNEL, COMBINE):
    ptx = build(source, "PTX", b"-rdc=true")
    kind = driver.CUjitInputType.CU_JIT_INPUT_PTX
    must(driver.cuLinkAddData(linker, kind, ptx, len(ptx), b"part", 0, [], []))
code, address, size = driver.cuLinkComplete(linker)
assert code == 0, code
linked = ctypes.string_at(int(address), size)
must(driver.cuLinkDestroy(linker))
check("linker", linked)
