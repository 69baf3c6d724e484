"""Counts the instructions of texture lookups on the simulator, in exact code and by the texture unit.

textures.py LAUNCHER LOOKUPS FFMPEG
"""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

SETTINGS = ["exact", "auto"]
WIDTH, HEIGHT, LANES = 640, 384, 32


def count(command: list[str], textures: str) -> Counter[str]:
    """Each kernel's wave-instructions, with its waits and hints."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "counts")
        settings = {"REDSHIM_SIM_STATS": str(file), "REDSHIM_TEXTURES": textures}
        subprocess.run(command, env=os.environ | settings, check=True)
        counts: Counter[str] = Counter()
        for name, total, _ in map(str.split, file.read_text().splitlines()):
            if not name.startswith("__amd"):
                counts[name] += int(total)
        return counts


def show(name: str, exact: float, auto: float) -> None:
    print(f"| {name} | {exact:,.0f} | {auto:,.0f} | {auto / exact:.3f} |")


def main(launcher: str, lookups: str, ffmpeg: str) -> None:
    run = [launcher, "run", "--device", "sim", "--"]
    print("| Instructions | `exact` | `auto` | Ratio |\n| --- | ---: | ---: | ---: |")
    both = [count([*run, lookups], textures) for textures in SETTINGS]
    for name in list(both[0])[1:]:
        show(name.replace("_", " ").capitalize(), *(side[name] - side["no_lookup"] for side in both))
    run += [ffmpeg, "-v", "error", "-f", "lavfi", "-i", "testsrc2=320x180:rate=1:duration=1,format=nv12"]
    run += ["-init_hw_device", "cuda=gpu", "-filter_hw_device", "gpu", "-vf"]
    for method in ["nearest", "bilinear", "bicubic"]:
        scale = [f"hwupload,scale_cuda={WIDTH}:{HEIGHT}:interp_algo={method},hwdownload,format=nv12", "-f", "null", "-"]
        totals = [count([*run, *scale], textures).total() for textures in SETTINGS]
        show(f"A pixel of ffmpeg's `scale_cuda`, {method}", *(total * LANES / WIDTH / HEIGHT for total in totals))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
