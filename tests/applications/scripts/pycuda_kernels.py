"""PyCUDA, which runs nvcc for each kernel, against NumPy."""

import numpy as np
import pycuda.autoinit  # noqa: F401
from pycuda import driver, gpuarray
from pycuda.compiler import SourceModule

numbers = np.random.default_rng(0).random(1000, dtype=np.float32)
doubled = numbers.copy()
module = SourceModule("__global__ void twice(float *x) { x[threadIdx.x] *= 2; }")
module.get_function("twice")(driver.InOut(doubled), block=(1000, 1, 1))
assert np.array_equal(doubled, 2 * numbers)
np.testing.assert_allclose(gpuarray.sum(gpuarray.to_gpu(numbers) * 3).get(), 3 * numbers.sum(), rtol=1e-5)
print("ok")
