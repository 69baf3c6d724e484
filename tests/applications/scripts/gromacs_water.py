"""GROMACS gives a box of water the same energy with the GPU as without."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def gmx(arguments, answer=""):
    return subprocess.run([Path(sys.executable).with_name("gmx"), *arguments.split()], input=answer, text=True, check=True,
                          stdout=subprocess.PIPE).stdout


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    Path("topol.top").write_text('#include "oplsaa.ff/forcefield.itp"\n#include "oplsaa.ff/spce.itp"\n[system]\nwater\n[molecules]\n')
    Path("grompp.mdp").write_text("nsteps=4\ncoulombtype=PME\nrcoulomb=0.8\nrvdw=0.8\nnstcalcenergy=1\nnstenergy=1\n")
    gmx("solvate -cs spc216 -box 2.2 -o conf.gro -p topol.top")
    gmx("grompp -maxwarn 2")
    energies = []
    for place in ["cpu", "gpu"]:
        gmx(f"mdrun -ntmpi 1 -ntomp 1 -nb {place} -pme {place} -update {place} -notunepme -e {place}.edr")
        gmx(f"energy -f {place}.edr -o {place}.xvg -xvg none", "Potential\n")
        energies.append([float(line.split()[1]) for line in Path(f"{place}.xvg").read_text().splitlines()])
    assert len(energies[0]) == 5 and all(abs(a - b) < 2e-4 * abs(a) for a, b in zip(*energies, strict=True)), energies
print("ok")
