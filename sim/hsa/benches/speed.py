"""The simulator's speed, as a program sees it through HIP. Each figure comes from a fresh process."""

import os
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SUITE = Path(__file__).resolve().parents[3] / "tests/ptx"
sys.path.append(str(SUITE))

from ptxcheck.hip import Compiler, Hip

SIDE = 512
EMPTY = 'extern "C" __global__ void empty() {}\n'


def load(folder: Path) -> tuple[Hip, int]:
    hip = Hip(os.environ["HSA_LIBRARY"], os.environ["HIP_LIBRARY"])
    return hip, hip.load((folder / "code").read_bytes())


def median_seconds(hip: Hip, launch: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        launch()
        hip.DeviceSynchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def sgemm(folder: Path) -> None:
    hip, module = load(folder)
    a, b, c = (hip.upload(struct.pack("<f", 0.5) * SIDE**2) for _ in range(3))
    arguments = [a, b, c, SIDE, SIDE, SIDE, struct.pack("<f", 1), struct.pack("<f", 0)]
    seconds = median_seconds(hip, lambda: hip.launch(module, "sgemm", [SIDE // 64] * 2, [16, 16], arguments), 21)
    if hip.download(c, 4 * SIDE**2) != struct.pack("<f", SIDE / 4) * SIDE**2:
        sys.exit("sgemm gave a wrong result")
    counts = next(line for line in (folder / "counts").read_text().splitlines() if line.startswith("sgemm"))
    instructions, hints = map(int, counts.split()[1:])
    print(
        f"sgemm, {os.environ['REDSHIM_SIM_THREADS']} thread(s): {instructions / seconds / 1e6:.0f} million "
        f"wave-instructions a second ({(instructions - hints) / seconds / 1e6:.0f} million without waits and hints)"
    )


def latency(folder: Path) -> None:
    hip, module = load(folder)
    function = hip.create("ModuleGetFunction", module, b"empty")
    seconds = median_seconds(hip, lambda: hip.ModuleLaunchKernel(function, *[1] * 6, 0, None, None, None), 5000)
    print(f"launch and synchronise: {seconds * 1e6:.0f} us")


def one_kernel(folder: Path) -> None:
    hip, module = load(folder)
    hip.launch(module, "empty", [1], [1], [])
    hip.DeviceSynchronize()
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    print(f"a program that launches one kernel: {int(peak.split()[1]) * 1024 / 1e6:.0f} MB at most", end=", ")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def measure(part: Callable[[Path], None], **settings: str) -> None:
            subprocess.run([sys.executable, "-B", __file__, part.__name__, folder], env=os.environ | settings, check=True)

        source = EMPTY + (SUITE / "kernels/sgemm.cu").read_text()
        Path(folder, "code").write_bytes(Compiler(os.environ["HIPRTC_LIBRARY"]).build(source, f"-I{SUITE}/kernels"))
        for threads in sorted({1, len(os.sched_getaffinity(0))}):
            measure(sgemm, REDSHIM_SIM_THREADS=str(threads), REDSHIM_SIM_STATS=f"{folder}/counts")
        measure(latency)
        start = time.perf_counter()
        measure(one_kernel)
        print(f"{time.perf_counter() - start:.2f} s from start to exit")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        {part.__name__: part for part in (sgemm, latency, one_kernel)}[sys.argv[1]](Path(sys.argv[2]))
    else:
        main()
