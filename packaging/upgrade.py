"""Work that was done with the last release, and is taken up again with this one."""

import json

from main_job import SAMPLES, TARGETS, Installed, on_library, window_open, write_inputs
from screen import Screen
from tools import expect, run, step

_LIBRARY, _KEPT = "Vorjahr.cmlib", "Vorjahr (format 1).cmlib"


def work_before(installed: Installed, screen: Screen) -> None:
    step("Making a library with the last release, and putting shades in it")
    write_inputs(installed.folder)
    run(*installed.cli, "train", SAMPLES, "--out", _LIBRARY, "--unit", "% owf")
    with window_open(installed.window, screen):
        screen.wait_for("before-upgrade-demo", "Mulberry", "Recipes")
    with window_open([*installed.window, _LIBRARY, TARGETS], screen):
        screen.wait_for("before-upgrade", "Lichen", "Turmeric", "Indigo")


def work_after(installed: Installed, screen: Screen) -> None:
    step("Taking up the last release's library")
    with window_open(installed.window, screen):
        screen.wait_for("after-upgrade", "Vorjahr", "Lichen", "Turmeric", "Indigo")
    run(*installed.cli, "mark", "simulated", "--library", _LIBRARY)
    formats = [on_library(installed.folder / it, "PRAGMA user_version") for it in (_KEPT, _LIBRARY)]
    expect(formats == [[(1,)], [(2,)]], "an edit upgrades the library, and keeps a copy as it was")
    for library in (_LIBRARY, _KEPT):
        shades = json.loads(run(*installed.cli, "shades", "--library", library, "--json"))
        expect(len(shades) == 2, f"both shades are in {library}")
    # So that the next start is on the demo, which is the last release's copy of it.
    (installed.user_folder / "settings.ini").unlink()
