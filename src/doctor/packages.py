"""Prints where the packages are that a script imports, with those that they need. It runs none of them."""

import ast
import re
import sys
from importlib import metadata
from pathlib import Path

owners = metadata.packages_distributions()
imported: list[str] = []
for node in ast.walk(ast.parse(Path(sys.argv[1]).read_bytes())):
    if isinstance(node, ast.Import):
        imported += [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        imported.append(node.module)

waiting = [owner for name in imported for owner in owners.get(name.split(".")[0], [])]
seen: set[str] = set()
for name in waiting:
    package = next(iter(metadata.distributions(name=name)), None)
    if package and package.name not in seen:
        seen.add(package.name)
        waiting += [re.split(r"[^\w.-]", need)[0] for need in package.requires or [] if "extra" not in need.partition(";")[2]]
        # NVIDIA's own libraries are judged only as what the others need.
        for top in sorted({file.parts[0] for file in package.files or []} - {"..", "__pycache__", "nvidia"}):
            print(package.locate_file(top))
