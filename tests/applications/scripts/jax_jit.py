"""JAX with its default settings, against its own CPU back end."""

import jax
import jax.numpy as jnp
import numpy as np

assert jax.default_backend() == "gpu", jax.devices()
random = np.random.default_rng(0)
ARRAYS = [random.standard_normal(shape, dtype=np.float32) for shape in [(64, 64), (2, 3, 12, 12), (4, 3, 3, 3)]]
# By default a GPU multiplies matrices with 10 bits of precision.
JOBS = [
    ("elementwise", lambda m, *_: jnp.sum(jnp.tanh(m) * 2, axis=0), 1e-5),
    ("product", lambda m, *_: jnp.dot(m, m), 2e-3),
    ("exact product", lambda m, *_: jnp.dot(m, m, precision="highest"), 1e-5),
    ("16-bit product", lambda m, *_: jnp.dot(m.astype(jnp.bfloat16), m.astype(jnp.bfloat16)).astype(float), 2e-2),
    ("gradient", lambda m, *_: jax.grad(lambda w: jnp.sum(jax.nn.softmax(w @ w) ** 2))(m / 8), 1e-2),
    ("loop", lambda m, *_: jax.lax.fori_loop(0, 5, lambda i, x: x * 0.5 + i, m), 1e-6),
    ("sort", lambda m, *_: jnp.sort(m.ravel()), 0),
    ("random", lambda m, *_: jax.random.uniform(jax.random.key(1), (100,)), 0),
    ("convolution", lambda _, image, window: jax.lax.conv(image, window, (1, 1), "SAME"), 2e-3),
]
for name, job, tolerance in JOBS:
    wanted = np.asarray(jax.jit(job)(*jax.device_put(ARRAYS, jax.devices("cpu")[0])))
    np.testing.assert_allclose(jax.jit(job)(*ARRAYS), wanted, atol=tolerance * np.abs(wanted).max(), err_msg=name)
    print(name, flush=True)
print("ok")
