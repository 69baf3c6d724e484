"""Dr.Jit, the compiler under the Mitsuba renderer, against NumPy."""

import drjit as dr
import numpy as np
from drjit.cuda.ad import Float, TensorXf, Texture2f, UInt32

numbers = np.random.default_rng(0).random(3000, dtype=np.float32)
x = Float(numbers)
dr.enable_grad(x)
total = dr.sum(dr.sin(x) * x)
dr.backward(total)
np.testing.assert_allclose(total.numpy(), np.sum(np.sin(numbers) * numbers), rtol=1e-5)
np.testing.assert_allclose(dr.grad(x).numpy(), np.cos(numbers) * numbers + np.sin(numbers), rtol=1e-4)
np.testing.assert_allclose(dr.cumsum(Float(numbers)).numpy(), np.cumsum(numbers), rtol=1e-4)
assert np.array_equal(dr.compress(Float(numbers) > 0.5).numpy(), np.flatnonzero(numbers > 0.5))
counts = dr.zeros(UInt32, 8)
dr.scatter_add(counts, 1, UInt32(Float(numbers) * 8))
assert np.array_equal(counts.numpy(), np.bincount((numbers * 8).astype(int)))
texture = Texture2f(TensorXf(numbers[:16].reshape(4, 4, 1)))
np.testing.assert_allclose(texture.eval([Float(0.25), Float(0.25)])[0].numpy(), numbers[[0, 1, 4, 5]].mean(), rtol=1e-3)
print("ok")
