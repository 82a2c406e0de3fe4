"""Times the command line, the window and the peers, for docs/developers/speed.md.

python -m tests.benchmarks.speed [commands] [window] [library] [peers] [reading]
"""

import json
import os
import shutil
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import numpy as np

from colourmatch_gui.colorimetry.science import colour_science
from colourmatch_gui.demo.print_house import DYES, print_library, print_recipes
from colourmatch_gui.workflows.libraries.trained_library import open_demo, open_trained
from tests import small_libraries as small
from tests.benchmarks import peers
from tests.benchmarks.invented_dyes import forty_dyes
from tests.printing import random_recipes

SIZES = ("usual", "large")


def run(*arguments, **environment):
    """What a Python program printed, its seconds, and its peak memory in MB."""
    began = time.perf_counter()
    with TemporaryFile() as output:
        child = subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)],
            stdout=output,
            env=os.environ | environment,
        )
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, arguments
        output.seek(0)
        return output.read(), time.perf_counter() - began, usage.ru_maxrss / 1024


def print_table(header, rows):
    print()
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(cells), "|", flush=True)


def prepare(folder):
    """Writes each size's files, and returns what training on them took."""
    rng, trained = np.random.default_rng(8), []
    usual, large = random_recipes(200, 3, seed=8), forty_dyes.recipes(200, rng)
    for size, table, amounts, curves in (
        ("usual", small.table_of(DYES, *print_library()), usual, print_recipes(usual, rng)),
        ("large", forty_dyes.table(rng), large, forty_dyes.printed(large, rng)),
    ):
        small.write_table_csv(folder / f"{size}.csv", table)
        shades = small.table_of(table.ingredients, amounts, curves)
        small.write_table_csv(folder / f"{size}-trials.csv", shades)
        small.write_curves(folder / f"{size}-200.csv", dict(zip(shades.names, curves, strict=True)))
        small.write_curves(folder / f"{size}-1.csv", {"Shade": curves[-1]})
        trained.append(
            run(
                "colourmatch_gui.cli",
                "train",
                folder / f"{size}.csv",
                "--unit",
                "g/kg",
                "--out",
                folder / f"{size}.cmlib",
            )
        )
    return trained


def commands(folder, trained):
    library = ["--library", "{}.cmlib"]
    lines = {
        "`read` the samples": ["read", "{}.csv", "--json"],
        "`predict` the samples": ["predict", "{}.csv", "--json", *library],
        "`match` 1 target": ["match", "{}-1.csv", *library],
        "`match` 200 targets": ["match", "{}-200.csv", *library],
        "`correct` 200 trials": ["correct", "{}-200.csv", "{}-trials.csv", *library],
        "`weigh` 200 recipes": ["weigh", "{}-trials.csv", "--batch", "1000", *library],
        "`evaluate`": ["evaluate", *library],
    }
    results = {"`train`, with validation": trained} | {
        name: [
            run("colourmatch_gui.cli", *(word.format(folder / size) for word in words))
            for size in SIZES
        ]
        for name, words in lines.items()
    }
    print_table(
        ["Command", "Usual", "Large"],
        [
            [name, *(f"{seconds:.1f} s, {peak:.0f} MB" for _, seconds, peak in runs)]
            for name, runs in results.items()
        ],
    )


def window(folder):
    def probe(*arguments):
        with TemporaryDirectory() as home:  # so that each is a first start
            output, _, peak = run(
                "tests.benchmarks.window_probe", time.time(), *arguments, COLOURMATCH_HOME=home
            )
        return json.loads(output), peak

    edited = shutil.copy(folder / "large.cmlib", folder / "edited.cmlib")  # it loses a sample
    (usual, usual_peak), (large, large_peak) = (
        probe(folder / "usual-200.csv"),
        probe(folder / "large-200.csv", edited, folder / "large-1.csv"),
    )
    rows = [
        [
            name,
            *(f"{each[name][0]:.2f} s ({1000 * each[name][1]:.0f} ms)" for each in (usual, large)),
        ]
        for name in usual
    ]
    rows.append(["Peak memory, training included", f"{usual_peak:.0f} MB", f"{large_peak:.0f} MB"])
    print_table(["Window (longest standstill)", "Usual, first start", "Large"], rows)
    start = next(iter(usual))
    in_turn = [(probe()[0][start][0], probe("-")[0][start][0]) for _ in range(7)]
    empty, ours = np.median(in_turn, axis=0)
    print(
        f"\nAn empty PySide6 + pyqtgraph window starts in {empty:.2f} s; "
        f"our first start takes {ours:.2f} s, or {ours / empty:.2f}× that."
    )


def install_peers(folder):
    # Kept apart, because colour-science starts more slowly wherever it finds matplotlib.
    colour_science()
    run("pip", "install", "--target", folder / "peers", *peers.PACKAGES)
    sys.path.append(str(folder / "peers"))


def beside_peers(folder):
    targets = forty_dyes.printed(
        forty_dyes.recipes(30, np.random.default_rng(9)), np.random.default_rng(9)
    )
    rows = list(peers.maps(open_demo().samples))
    (ours, our_error), (theirs, their_error) = peers.recipes(
        open_trained(folder / "large.cmlib"),
        targets,
        forty_dyes.printed,
    )
    rows.append(
        (
            "Recipes of up to 3 of 40 dyes, per target",
            "SciPy `least_squares`, plain KM",
            ours,
            theirs,
        )
    )
    print_table(
        ["Work", "Beside", "Ours", "Theirs", "Ratio"],
        [[work, peer, f"{a:.3g} s", f"{b:.3g} s", f"{b / a:.1f}×"] for work, peer, a, b in rows],
    )
    print(
        f"\nPrinted, the best recipes miss by {our_error:.2f} (ours) and {their_error:.2f} "
        "(SciPy) under the worst light."
    )


if __name__ == "__main__":
    parts = sys.argv[1:] or ["commands", "window", "library", "book", "peers", "reading"]
    with TemporaryDirectory() as scratch:
        if {"commands", "window", "peers"} & set(parts):
            trained = prepare(Path(scratch))
        if "commands" in parts:
            commands(Path(scratch), trained)
        if "window" in parts:
            window(Path(scratch))
        if "library" in parts:
            print(f"\n{run('tests.benchmarks.large_library')[0].decode()}")
        if "book" in parts:
            print(f"\n{run('tests.benchmarks.shade_book')[0].decode()}")
        if "peers" in parts:
            install_peers(Path(scratch))
            beside_peers(Path(scratch))
        if "reading" in parts:
            import_module("tests.benchmarks.reading").main(Path(scratch))
