"""ffmpeg's CUDA filters, against their CPU twins and against the frames that an NVIDIA H200 gave.

ffmpeg_filters.py FFMPEG [--record]
"""

import hashlib
import math
import os
import subprocess
import sys
from pathlib import Path

# chromakey_cuda and thumbnail_cuda are far from their twins on NVIDIA's GPU too.
RECORDING = Path(__file__).with_suffix(".txt")
# The CUDA filter, its twin if it has one, and the pixel formats going in and coming out.
FILTERS = [
    ("scale_cuda=80:44:interp_algo=nearest", "scale=80:44:flags=neighbor", "yuv420p", "yuv420p"),
    ("scale_cuda=200:120:interp_algo=bilinear", "scale=200:120:flags=bilinear", "nv12", "nv12"),
    ("scale_cuda=200:120:interp_algo=bicubic", "scale=200:120:flags=bicubic", "yuv420p", "yuv420p"),
    ("scale_cuda=200:120:interp_algo=lanczos", "scale=200:120:flags=lanczos", "yuv444p", "yuv444p"),
    ("yadif_cuda", "yadif", "yuv420p", "yuv420p"),
    ("bwdif_cuda=mode=0", "bwdif=mode=0", "yuv420p", "yuv420p"),
    ("transpose_cuda=clock", "transpose=clock", "yuv420p", "yuv420p"),
    ("pad_cuda=192:128:16:16", "pad=192:128:16:16", "yuv420p", "yuv420p"),
    ("bilateral_cuda=window_size=3", None, "yuv420p", "yuv420p"),
    ("colorspace_cuda=range=pc", None, "yuv420p", "yuv420p"),
    ("chromakey_cuda=0x00ff00:0.3:0.1", "chromakey=0x00ff00:0.3:0.1", "yuv420p", "yuva420p"),
    ("thumbnail_cuda=8", "thumbnail=8", "yuv420p", "yuv420p"),
]
# These have the texture unit blend texels, which it rounds in its own way.
BLENDING = ["bilinear", "bilateral", "chromakey"]


def frames(chain: str, given: str, textures: str = "exact") -> bytes:
    source = ["-f", "lavfi", "-i", f"testsrc2=160x96:rate=8:duration=2,format={given},setrange=tv"]
    # With `hwupload_cuda`, ffmpeg frees the device before some filters, and crashes on NVIDIA's driver too.
    source += ["-init_hw_device", "cuda=gpu", "-filter_hw_device", "gpu"]
    output = ["-vf", chain, "-fps_mode", "passthrough", "-f", "rawvideo", "-"]
    command = [sys.argv[1], "-v", "error", *source, *output]
    return subprocess.check_output(command, env=os.environ | {"REDSHIM_TEXTURES": textures})


def decibels(one: bytes, other: bytes) -> float:
    error = sum((a - b) ** 2 for a, b in zip(one, other, strict=True)) / len(one)
    return 10 * math.log10(255**2 / error) if error else math.inf


lines = []
for name, twin, given, made in FILTERS:
    result, usual = (frames(f"hwupload,{name},hwdownload,format={made}", given, it) for it in ("exact", "auto"))
    allowed = 1 if any(word in name for word in BLENDING) else 0
    assert max(abs(a - b) for a, b in zip(result, usual, strict=True)) <= allowed, name
    likeness = f"{decibels(result, frames(f'{twin},format={made}', given)):.0f} dB from its twin" if twin else "no twin"
    lines.append(f"{name}: {hashlib.sha256(result).hexdigest()[:16]}, {likeness}\n")
    print(lines[-1], end="", flush=True)
if "--record" in sys.argv:
    RECORDING.write_text("".join(lines))
for ours, theirs in zip(lines, RECORDING.read_text().splitlines(keepends=True), strict=True):
    # That filter uses the GPU's approximate sine, whose last bits change a few pixels by one.
    assert ours == theirs or ("lanczos" in ours and ours.split(",")[1] == theirs.split(",")[1]), theirs
print("ok")
