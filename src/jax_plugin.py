"""Lets JAX use the GPU. JAX runs every module of the package `jax_plugins` before it looks for one."""

import os
import sys

# Have XLA keep the PTX in its cubins, and not time every way to do a job. TensorFlow reads the same
# variable and ends at a flag that it does not know, so only JAX gets these.
FLAGS = "--xla_gpu_generate_line_info=true --xla_gpu_autotune_level=0"


def initialize() -> None:
    # The user's own flags come later, and so win.
    os.environ["XLA_FLAGS"] = f"{FLAGS} {os.environ.get('XLA_FLAGS', '')}"
    if hardware := sys.modules.get("jax._src.hardware_utils"):
        vars(hardware)["has_visible_nvidia_gpu"] = lambda: True
