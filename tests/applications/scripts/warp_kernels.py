"""Warp with its default settings: a kernel, and a graph that loops and branches by itself."""

import tempfile

import numpy as np
import warp as wp

wp.config.kernel_cache_dir = tempfile.mkdtemp()


@wp.kernel
def lengths(points: wp.array(dtype=wp.vec3), out: wp.array(dtype=float)):
    out[wp.tid()] = wp.length(points[wp.tid()])


@wp.kernel
def halve(number: wp.array(dtype=int)):
    number[0] = number[0] // 2


@wp.kernel
def triple(number: wp.array(dtype=int)):
    number[0] = 3 * number[0] + 1


@wp.kernel
def judge(number: wp.array(dtype=int), steps: wp.array(dtype=int), is_odd: wp.array(dtype=int), goes_on: wp.array(dtype=int)):
    steps[0] += 1
    is_odd[0] = number[0] % 2
    goes_on[0] = number[0] - 1


wp.set_device("cuda:0")
points = np.random.default_rng(0).random((256, 3), dtype=np.float32)
out = wp.zeros(len(points))
wp.launch(lengths, len(points), [wp.array(points, dtype=wp.vec3), out])
np.testing.assert_allclose(out.numpy(), np.linalg.norm(points, axis=1), rtol=1e-5)

state = number, steps, is_odd, goes_on = [wp.zeros(1, dtype=int) for _ in range(4)]


def collatz_step():
    wp.capture_if(is_odd, lambda: wp.launch(triple, 1, [number]), lambda: wp.launch(halve, 1, [number]))
    wp.launch(judge, 1, state)


with wp.ScopedCapture() as capture:
    steps.fill_(-1)
    wp.launch(judge, 1, state)
    wp.capture_while(goes_on, collatz_step)
for start, wanted in [(27, 111), (1, 0), (6, 8)]:
    number.fill_(start)
    wp.capture_launch(capture.graph)
    assert steps.numpy()[0] == wanted, steps
print("ok")
