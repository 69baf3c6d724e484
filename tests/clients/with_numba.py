"""numba-cuda's kernels, checked against NumPy."""

import math

import numpy as np
from numba import cuda, float32
from numpy.testing import assert_allclose, assert_array_equal

TILE = 8


@cuda.jit(device=True)
def length(x, y):
    return math.sqrt(x * x + y * y)


@cuda.jit
def measure(xs, ys, lengths, bins):
    i = cuda.grid(1)
    if i < xs.size:
        lengths[i] = length(xs[i], ys[i])
        cuda.atomic.add(bins, int(xs[i] * 4), 1)


@cuda.jit
def multiply(a, b, product):
    tiles = cuda.shared.array((2, TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, a.shape[1], TILE):
        tiles[0, y, x] = a[row, start + x]
        tiles[1, y, x] = b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += tiles[0, y, k] * tiles[1, k, x]
        cuda.syncthreads()
    product[row, column] = total


@cuda.jit
def mirror(values):
    i = cuda.grid(1)
    opposite = values[values.size - 1 - i]
    cuda.cg.this_grid().sync()
    values[i] = opposite


random = np.random.default_rng(1)
xs, ys = random.random((2, 1000))
stream = cuda.stream()
inputs = [cuda.to_device(array, stream) for array in (xs, ys, np.zeros(1000), np.zeros(4, np.int32))]
measure[8, 128, stream](*inputs)
stream.synchronize()
assert_allclose(inputs[2].copy_to_host(), np.hypot(xs, ys), rtol=1e-14)
assert_array_equal(inputs[3].copy_to_host(), np.bincount((xs * 4).astype(int)))
print("functions_atomics: right")

a, b = random.integers(-9, 9, (2, 16, 16)).astype(np.float32)
product = np.empty_like(a)
multiply[(2, 2), (TILE, TILE)](a, b, product)
assert_array_equal(product, a @ b)
print("shared_memory: right")

values = np.arange(5000)
assert cuda.reduce(lambda x, y: x + y)(values) == values.sum()
print("reduce: right")

values = np.arange(128)
mirror[2, 64](values)
assert_array_equal(values, np.arange(128)[::-1])
print("grid_sync: right")
