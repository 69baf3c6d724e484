"""The time that llama.cpp spends in the driver for each token, with its graph and without, on the simulator.

tokens.py LAUNCHER MODEL CUDA_PROGRAMS
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

TOKENS, STEADY = 10, 5


def tokens(launcher: str, command: list[str], settings: dict[str, str]) -> list[Counter[str]]:
    """For each of the last tokens, the microseconds in each call that does not wait for the GPU."""
    with TemporaryDirectory() as folder:
        trace = Path(folder, "trace")
        run = [launcher, "run", "--device", "sim", "--trace", str(trace), "--", *command]
        # One core is left for the program, as it would be beside a GPU.
        subprocess.run(run, env=os.environ | settings | {"REDSHIM_SIM_THREADS": "1"}, check=True, capture_output=True)
        calls = [call for call in json.loads(trace.read_text())["traceEvents"] if "dur" in call]
    spent: list[Counter[str]] = [Counter()]
    for call in calls:
        if "Synchronize" not in call["name"]:
            spent[-1][call["name"]] += call["dur"]
        # A token ends when its scores are read.
        if call["name"].startswith("cuMemcpyDtoH"):
            spent.append(Counter())
    return spent[-STEADY - 1 : -1]


def main(launcher: str, model: str, programs: str) -> None:
    command = [f"{programs}/llama-simple", "-m", model, "-n", str(TOKENS), "-ngl", "99", "The capital of France is"]
    print("| llama.cpp | Driver time for a token | Ratio | Most of it in |\n| --- | ---: | ---: | --- |")
    times = []
    for name, settings in [("Without its graph", {"GGML_CUDA_DISABLE_GRAPHS": "1"}), ("With it", {})]:
        spent = tokens(launcher, command, settings)
        times.append(median(token.total() for token in spent))
        print(f"| {name} | {times[-1]:,.0f} us | {times[-1] / times[0]:.2f} | {spent[-1].most_common(1)[0][0]} |")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
