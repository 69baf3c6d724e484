"""tinygrad's CUDA back end, against NumPy."""

import numpy as np
from tinygrad import Tensor, TinyJit

random = np.random.default_rng(0)
left, right = (random.standard_normal((48, 48), dtype=np.float32) for _ in range(2))
weights = Tensor(right, device="CUDA")
(gradient,) = (Tensor(left, device="CUDA") @ weights).relu().sum().gradient(weights)
np.testing.assert_allclose(gradient.numpy(), left.T @ (left @ right > 0), atol=1e-4)


@TinyJit
def step(x):
    return ((x @ weights).softmax() @ weights).realize()


# From the third call on, it updates a graph.
for scale in range(1, 6):
    powers = np.exp((left / scale) @ right)
    wanted = powers / powers.sum(axis=1, keepdims=True) @ right
    np.testing.assert_allclose(step(Tensor(left / scale, device="CUDA").realize()).numpy(), wanted, atol=1e-4)
print("ok")
