"""Taichi's dense and sparse fields, against NumPy."""

import numpy as np
import taichi as ti

ti.init(arch=ti.cuda, enable_fallback=False, offline_cache=False, device_memory_GB=0.25)
heat, sparse = ti.field(float, (32, 32)), ti.field(int)
ti.root.pointer(ti.i, 16).dense(ti.i, 8).place(sparse)


@ti.kernel
def fill() -> float:
    total = 0.0
    for i, j in heat:
        heat[i, j] = ti.sin(i * 0.1) * j
        total += heat[i, j]
    for i in range(3):
        sparse[i * 40] = i + 1
    return total


@ti.kernel
def count_active() -> int:
    count = 0
    for _ in sparse:
        count += 1
    return count


wanted = np.outer(np.sin(np.arange(32) * 0.1), np.arange(32))
np.testing.assert_allclose(fill(), wanted.sum(), rtol=1e-4)
np.testing.assert_allclose(heat.to_numpy(), wanted, atol=1e-3)
assert count_active() == 24
print("ok")
