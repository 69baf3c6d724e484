"""Triton's kernels, compiled ahead of time for sm_86 and loaded as the cubins that it writes."""

import ctypes

import numpy as np
import triton
import triton.language as tl
from driver_calls import run, start
from numpy.testing import assert_array_equal
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def add(x, y, out, count, BLOCK: tl.constexpr):
    places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = places < count
    tl.store(out + places, tl.load(x + places, inside) + tl.load(y + places, inside), inside)


@triton.jit
def multiply(a, b, out, SIZE: tl.constexpr):
    places = tl.arange(0, SIZE)[:, None] * SIZE + tl.arange(0, SIZE)[None, :]
    tl.store(out + places, tl.dot(tl.load(a + places), tl.load(b + places)))


def launch(function, types, constants, blocks, arguments):
    signature = dict(zip(function.arg_names, [*types, "constexpr"], strict=True))
    source = ASTSource(function, signature, constants)
    kernel = triton.compile(source, target=GPUTarget("cuda", 86, 32))
    # Triton adds pointers to two scratch buffers, which these kernels do not use.
    arguments = [*arguments, ctypes.c_void_p(), ctypes.c_void_p()]
    facts = kernel.metadata
    run(kernel.asm["cubin"], facts.name, blocks, 32 * facts.num_warps, arguments, facts.shared)


start()
random = np.random.default_rng(1)
x, y = random.random((2, 1000), np.float32)
out = np.zeros(1024, np.float32)
launch(add, ["*fp32"] * 3 + ["i32"], {"BLOCK": 256}, 4, [x, y, out, ctypes.c_int(1000)])
assert_array_equal(out, [*(x + y), *[0] * 24])
print("add: right")

for name, element in (("fp16", np.float16), ("fp32", np.float32)):
    a, b = random.integers(-9, 9, (2, 32, 32)).astype(element)
    out = np.zeros((32, 32), np.float32)
    launch(multiply, [f"*{name}"] * 2 + ["*fp32"], {"SIZE": 32}, 1, [a, b, out])
    assert_array_equal(out, a.astype(np.float32) @ b.astype(np.float32))
    print(f"dot_{name}: right")
