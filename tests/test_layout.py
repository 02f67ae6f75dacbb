"""What docs/architecture.md says of the source tree. import-linter checks its layers."""

import re
from collections import Counter

from support.helpers import ROOT

KERNEL = ROOT / "sim/fracas_sim/kernel"
MAX_LOOSE_FILES = 20


def test_no_folder_has_over_20_source_files():
    roots = "sim", "server", "clients/python", "tools", "benchmarks", "tests"
    sizes = Counter(file.parent for root in roots for file in (ROOT / root).rglob("*.py"))
    assert KERNEL in sizes
    assert {folder: size for folder, size in sizes.items() if size > MAX_LOOSE_FILES} == {}


def test_only_geometry_reads_positions_or_measures_distance():
    users = [file for file in KERNEL.rglob("*.py") if re.search(r"positions\.[xyv]|metres_between", file.read_text())]
    in_model = KERNEL / "model/snapshot.py", KERNEL / "model/distance.py"  # They copy positions, and define distance.
    assert {file.relative_to(KERNEL).parts[0] for file in users if file not in in_model} == {"geometry"}
