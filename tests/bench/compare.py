"""Repeats a benchmark, and prints each ratio with its spread.

compare.py nvidia LAUNCHER BENCH CHART.svg    redshim over NVIDIA's driver, beside that driver
compare.py sim LAUNCHER OVER_HIP HIP_LIBRARY  redshim over AMD's HIP, beside that HIP
compare.py wine LAUNCHER BENCH COMMAND...     the batch under Wine, by that command, beside Linux
compare.py files-DEVICE LAUNCHER FILES FILE   cuFile on that device, beside pread and a copy
"""

import math
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROUNDS = int(os.environ.get("ROUNDS", "5"))
SYNCHRONOUS = "packed-synchronous"
OTHER_PARTS = ["calls", "allocation", "threads", "bandwidth", "floats", "packed", "graphs", "pipeline"]

# A measurement's name, with its figures and their unit.
Line = tuple[str, list[str]]


@dataclass
class Figures:
    unit: str = "ns"
    reference: list[float] = field(default_factory=list)
    ours: list[float] = field(default_factory=list)

    def ratios(self) -> list[float]:
        return [ours / reference for ours, reference in zip(self.ours, self.reference, strict=True)]

    def time_ratio(self) -> float:
        ratio = median(self.ratios())
        return 1 / ratio if self.unit.endswith("/s") else ratio


def measure(command: list[str], packed_formats: str = "gpu") -> list[Line]:
    settings = os.environ | {"REDSHIM_PACKED_FORMATS": packed_formats}
    output = subprocess.run(command, env=settings, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [(name, rest.split()) for name, rest in (line.split(": ") for line in output.splitlines())]


def beside_nvidia(bench: list[str]) -> list[Line]:
    bench = [*bench, "--beside-nvidia"]
    return measure([*bench, *OTHER_PARTS]) + measure([*bench, SYNCHRONOUS], "cpu")


def beside_linux(under_wine: list[str], on_linux: list[str]) -> list[Line]:
    wine, linux = (measure([*bench, "--quick", "floats", "packed"]) for bench in (under_wine, on_linux))
    return [(name, [ours, *rest]) for (name, (ours, _unit)), (_name, rest) in zip(wine, linux, strict=True)]


def beside_hip(launcher: str, command: list[str]) -> list[Line]:
    """HIP gets the same kernel as a code object."""
    with TemporaryDirectory() as folder:
        ptx, code = Path(folder, "empty.ptx"), Path(folder, "empty.hsaco")
        ptx.write_text(".version 7.0\n.target sm_70\n.address_size 64\n.visible .entry empty() { ret; }\n")
        subprocess.run([launcher, "compile", ptx, "--arch", "gfx1100", "-o", code], check=True)
        return measure([*command, str(ptx), str(code)])


def with_our_cufile(launcher: str, command: list[str]) -> list[Line]:
    """On an NVIDIA GPU the launcher would leave NVIDIA's library in place."""
    with TemporaryDirectory() as folder:
        subprocess.run([launcher, "unpack", folder], check=True, stdout=subprocess.DEVNULL)
        return measure(["env", f"LD_PRELOAD={next(Path(folder).rglob('libcufile.so.0'))}", *command])


def repeat(one_round: Callable[[], list[Line]]) -> dict[str, Figures]:
    table: dict[str, Figures] = defaultdict(Figures)
    for _ in range(ROUNDS):
        for name, (ours, reference, unit) in one_round():
            table[name].unit = unit
            table[name].ours.append(float(ours))
            table[name].reference.append(float(reference))
    return table


def short(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def print_table(table: dict[str, Figures], reference: str, ours: str) -> None:
    print(f"| Measurement | {reference} | {ours} | Ratio | Range of {ROUNDS} rounds |\n| --- | ---: | ---: | ---: | ---: |")
    for name, row in table.items():
        values = [f"{short(median(side))} {row.unit}" for side in (row.reference, row.ours)]
        spread = f"{short(min(row.ratios()))} to {short(max(row.ratios()))}"
        print("|", " | ".join([name, *values, short(median(row.ratios())), spread]), "|")


def chart(table: dict[str, Figures]) -> str:
    """Bars from a line at 1, on a logarithmic scale that is cut off at 1/8 and 8."""
    centre, per_doubling, row_height = 500, 60, 22
    height = row_height * len(table) + 50
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{height}" font-family="sans-serif" font-size="13">',
        f'<rect width="760" height="{height}" fill="white"/>',
        f'<text x="{centre}" y="20" text-anchor="middle">Time with redshim, over time with NVIDIA\'s driver alone</text>',
    ]
    for index, (name, row) in enumerate(table.items()):
        y, length = 36 + index * row_height, per_doubling * max(-3, min(3, math.log2(row.time_ratio())))
        colour = "#b3541e" if length > 0 else "#1e6bb3"
        parts += [
            f'<text x="10" y="{y + 12}">{escape(name)}</text>',
            f'<rect x="{centre + min(length, 0):.1f}" y="{y}" width="{abs(length):.1f}" height="15" fill="{colour}"/>',
            f'<text x="{centre + max(length, 0) + 6:.1f}" y="{y + 12}">{short(row.time_ratio())}</text>',
        ]
    return "\n".join([*parts, f'<path d="M{centre} 30V{height - 10}" stroke="black"/>', "</svg>\n"])


def main(kind: str, launcher: str, program: str, *rest: str) -> None:
    run = [launcher, "run", "--device", "nvidia" if kind.endswith("nvidia") else "sim", "--", program]
    if kind == "nvidia":
        table = repeat(lambda: beside_nvidia(run))
        print_table(table, "NVIDIA", "redshim")
        Path(rest[0]).write_text(chart(table))
    elif kind == "sim":
        print_table(repeat(lambda: beside_hip(launcher, [*run, *rest])), "Reference", "redshim")
    elif kind == "wine":
        print_table(repeat(lambda: beside_linux(list(rest), run)), "Linux", "Wine")
    elif kind == "files-nvidia":
        print_table(repeat(lambda: with_our_cufile(launcher, [*run, *rest])), "Reference", "redshim")
    else:
        print_table(repeat(lambda: measure([*run, *rest])), "Reference", "redshim")


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
