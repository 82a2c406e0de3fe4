"""Times this release beside the last, in one run, on a real dyehouse's history.

python -m tests.benchmarks.last_release

Each runs as a command, with the same libraries under it. It needs Linux, a display, git and the
reference data.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.invented_dyes import InventedDyes
from tests.benchmarks.speed import print_table, run
from tests.reference import REFERENCE_DATA
from tests.small_libraries import write_table_csv

_CHECKOUT = Path(__file__).parents[2]
_COMMIT, _ALSO_NEEDS = "c0691ba", "beautifulsoup4"
_DIPS = REFERENCE_DATA / "libraries/dyehouse.csv"
_STANDARDS = REFERENCE_DATA / "targets/dyehouse-standards.csv"
_JOBS = {
    "Train and validate on the dyehouse": [["train", "history.csv", "--out", "mill.cmlib"]],
    "Match its 782 standards": [["match", _STANDARDS, "--library", "mill.cmlib"]],
    "Add one dip, then match a shade": [
        ["add", "dip.csv", "--library", "mill.cmlib"],
        ["match", "standard.csv", "--library", "mill.cmlib"],
    ],
    "Train on 100 colorants and 1,600 samples, simulated": [
        ["train", "hundred.csv", "--out", "hundred.cmlib"]
    ],
}


def _write_inputs(folder):
    with _DIPS.open(encoding="utf-8") as file:
        header, *dips = csv.reader(file)
    with _STANDARDS.open(encoding="utf-8") as file:
        standards = list(csv.reader(file))
    tables = {"history": [header, *dips[:-1]], "dip": [header, dips[-1]]}
    tables |= {"standard": standards[:2], "some": standards[:202]}
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    write_table_csv(folder / "hundred.csv", InventedDyes(100).table(np.random.default_rng(1), 1600))


def _installed(source, folder, *others):
    """Installing compiles the bytecode, as a user's copy would have it."""
    run("pip", "install", "--quiet", "--no-deps", "--target", folder / "program", source)
    if others:
        run("pip", "install", "--quiet", "--target", folder / "program", *others)
    _write_inputs(folder)
    return folder


def _timed(folder, commands):
    os.chdir(folder)
    began, environment = time.perf_counter(), {"PYTHONPATH": "program", "COLOURMATCH_HOME": "home"}
    peak = max(run("colourmatch_gui.cli", *each, **environment)[2] for each in commands)
    return time.perf_counter() - began, peak


def main(scratch):
    for name, commit in (("last", _COMMIT), ("this", "HEAD")):
        archive = ["git", "-C", _CHECKOUT, "archive", "--output", scratch / f"{name}.tar.gz"]
        subprocess.run([*archive, "--prefix=source/", commit], check=True)
    last = _installed(scratch / "last.tar.gz", scratch / "last", _ALSO_NEEDS)
    this = _installed(scratch / "this.tar.gz", scratch / "this")
    rows = []
    for job, commands in _JOBS.items():
        both = [_timed(folder, commands) for folder in (last, this)]
        cells = [f"{seconds:.1f} s, {peak:.0f} MB" for seconds, peak in both]
        rows.append([job, *cells, f"{both[0][0] / both[1][0]:.1f}×"])
    print_table(["Work", "The last release", "This one", "Times as fast"], rows)

    probe = [time.time(), "some.csv", "mill.cmlib", "standard.csv"]
    shutil.copytree(_CHECKOUT / "tests", "tests")
    said = run(
        "tests.benchmarks.window_probe", *probe, PYTHONPATH="program", COLOURMATCH_HOME="home"
    )
    steps = [
        [name, f"{s:.2f} s", f"{1000 * still:.0f} ms"]
        for name, (s, still) in json.loads(said[0]).items()
        if "weigh sheet" not in name
    ]
    print_table(["This release's window, on the dyehouse", "Time", "Longest standstill"], steps)


if __name__ == "__main__":
    if not REFERENCE_DATA.is_dir():
        sys.exit("Point COLOURMATCH_DATA at the reference data.")
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
