"""A colourist's work, done through an installed ColourMatch's command line and window."""

import json
import math
import runpy
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from screen import Screen, wait_until
from tools import CHECKOUT, expect, require, run, step

SAMPLES = "échelles de teinture.csv"
TARGETS = "teintes d'été.csv"
RECIPES = "recettes.csv"
LIBRARY = "Färberei Süd.cmlib"
SHEET = "fiche de pesée.pdf"

_WAVELENGTHS = range(400, 701, 10)
_ABSORPTION_PEAKS = {"Turmeric": 430, "Madder": 520, "Indigo": 620}
_LADDER = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0)
_SHADES = {
    "Lichen": {"Turmeric": 0.8, "Indigo": 0.3},
    "Crème brûlée Δ": {"Turmeric": 0.3, "Madder": 0.1},
}
# Another system's linear algebra rounds differently. No balance would notice this much.
_SAME_AMOUNT = 1e-3


@dataclass(frozen=True)
class Installed:
    """The two commands run in `folder`, and keep their settings and log in `user_folder`."""

    folder: Path
    user_folder: Path
    cli: list[str]
    window: list[str]


def working_in(folder: Path, user_folder: Path) -> list[str]:
    """What to put before a command on this machine to keep it away from the real user's files."""
    return ["env", "-C", str(folder), f"COLOURMATCH_HOME={user_folder}"]


def _simulated_reflectance(amounts: dict[str, float]) -> list[float]:
    def at(nm: int) -> float:
        ks = 0.02 + sum(
            6 * amount * math.exp(-(((nm - _ABSORPTION_PEAKS[dye]) / 55) ** 2))
            for dye, amount in amounts.items()
        )
        return round(1 + ks - math.sqrt(ks * ks + 2 * ks), 5)

    return [at(nm) for nm in _WAVELENGTHS]


def write_inputs(folder: Path) -> None:
    recipes = {f"{dye} {amount}": {dye: amount} for dye in _ABSORPTION_PEAKS for amount in _LADDER}
    samples: list[list[object]] = [["name", *_ABSORPTION_PEAKS, *_WAVELENGTHS]]
    for name, recipe in {"blank": {}, **recipes}.items():
        amounts = [recipe.get(dye, 0) for dye in _ABSORPTION_PEAKS]
        samples.append([name, *amounts, *_simulated_reflectance(recipe)])
    targets: list[list[object]] = [["name", *_WAVELENGTHS]]
    targets += [[name, *_simulated_reflectance(recipe)] for name, recipe in _SHADES.items()]
    to_weigh: list[list[object]] = [
        ["name", *_SHADES["Lichen"]],
        ["Lichen", *_SHADES["Lichen"].values()],
    ]
    for name, rows in ((SAMPLES, samples), (TARGETS, targets), (RECIPES, to_weigh)):
        (folder / name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows), "utf-8")


def _best_recipes(cli: list[str], *options: str) -> dict[str, dict[str, float]]:
    matches: list[Any] = json.loads(run(*cli, "match", TARGETS, "--json", *options))
    return {match["name"]: match["recipes"][0]["amounts"] for match in matches}


def _largest_gap(ours: dict[str, dict[str, float]], theirs: dict[str, dict[str, float]]) -> float:
    """Between two sets of recipes, as a share of the recipe's total."""
    return max(
        abs(ours[shade].get(dye, 0) - recipe.get(dye, 0)) / sum(recipe.values())
        for shade, recipe in theirs.items()
        for dye in {*recipe, *ours[shade]}
    )


def _train_and_match(cli: list[str]) -> dict[str, dict[str, dict[str, float]]]:
    run(*cli, "train", SAMPLES, "--out", LIBRARY, "--unit", "% owf")
    return {"demo": _best_recipes(cli), "trained": _best_recipes(cli, "--library", LIBRARY)}


def _use_command_line(installed: Installed, pictures: Path) -> None:
    step("Reading, training and matching on the command line")
    write_inputs(installed.folder)
    curves = json.loads(run(*installed.cli, "read", TARGETS, "--json"))
    expect([curve["name"] for curve in curves] == list(_SHADES), "the shades' names are read")
    expect("Lichen" in run(*installed.cli, "match", TARGETS), "matches print as a table")
    recipes = _train_and_match(installed.cli)
    gap = _largest_gap(recipes["trained"], _SHADES)
    expect(gap < 0.05, f"recipes are within 5% of those that made the shades ({gap:.2%})")

    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(Path(scratch))
        source = [sys.executable, str(CHECKOUT / "run.py"), "cli"]
        from_source = _train_and_match([*working_in(Path(scratch), Path(scratch)), *source])
    for library, theirs in from_source.items():
        gap = _largest_gap(recipes[library], theirs)
        expect(gap < _SAME_AMOUNT, f"the {library} library's recipes are the source's ({gap:.0e})")

    step("Saving a weigh sheet")
    require({"pdftotext": "poppler-utils"})
    run(*installed.cli, "weigh", RECIPES, "--library", LIBRARY, "--out", SHEET)
    text = run("pdftotext", installed.folder / SHEET, "-")
    expect("Turmeric" in text, "the PDF names the recipe's dyes")
    run("pdftoppm", "-png", "-singlefile", "-r", 70, installed.folder / SHEET, pictures / "sheet")


@contextmanager
def window_open(command: list[str], screen: Screen) -> Iterator[None]:
    """Starts the window, and afterwards quits it as a user would."""
    # Python under Wine cannot start with its output in a file, so that goes through a pipe.
    piped = ["bash", "-o", "pipefail", "-c", '"$@" 2>&1 | cat', "-", *command]
    with subprocess.Popen(piped, stdin=subprocess.DEVNULL) as window:
        try:
            yield
            screen.press("ctrl+q")
            wait_until(lambda: window.poll() is not None, "the window closes")
            expect(window.returncode == 0, "the window closes cleanly")
        finally:
            window.kill()


def on_library(library: Path, statement: str) -> list[Any]:
    with closing(sqlite3.connect(library, timeout=30)) as database, database:
        return database.execute(statement).fetchall()


def _use_window(installed: Installed, screen: Screen) -> None:
    step("Importing and matching in the window, on the demo library")
    with window_open([*installed.window, TARGETS], screen):
        screen.wait_for("demo-match", "Lichen", "Recipes", "g/kg")
        # Pages load by name when first shown, and any fault in one goes to the log.
        pages = runpy.run_path(str(CHECKOUT / "colourmatch_gui/ui/shell/pages.py"))["PAGES"]
        for number, page in enumerate(pages[1:], 2):
            screen.press(f"ctrl+{number}")
            time.sleep(4)
            screen.photograph(f"demo-{page.title.lower()}")
        screen.press("ctrl+1", "F1")
        screen.wait_for("manual", "Installing")
        screen.press("Escape")

    step("Training in the window, which starts a process for it")
    library, models = installed.folder / LIBRARY, "FROM entries WHERE id = 'models'"
    expect(on_library(library, f"DELETE {models} RETURNING id"), "the models are taken away")
    with window_open([*installed.window, LIBRARY, TARGETS], screen):
        screen.wait_for("own-library", "Lichen", "Turmeric", "Indigo")
        wait_until(lambda: on_library(library, f"SELECT id {models}"), "the models are back")
    expect((installed.user_folder / "settings.ini").exists(), "settings go to the user's folder")


def do_main_job(installed: Installed, screen: Screen) -> None:
    log = installed.user_folder / "colourmatch.log"
    try:
        _use_command_line(installed, screen.pictures)
        _use_window(installed, screen)
    finally:
        if log.exists():
            print(log.read_text("utf-8"), file=sys.stderr)
    expect(not log.exists(), "nothing was logged")
