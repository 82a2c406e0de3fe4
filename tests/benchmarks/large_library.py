"""How long the window stands still over 15,000 simulated samples of 40 colorants.

Run as `python -m tests.benchmarks.large_library`.
"""

import gc
import os
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.shell.window import MainWindow
from colourmatch_gui.ui.widgets.theme import theme
from colourmatch_gui.workflows.libraries.demo import demo_path
from colourmatch_gui.workflows.libraries.workspace import Workspace
from tests.benchmarks.invented_dyes import forty_dyes
from tests.small_libraries import write_curves, write_table_csv
from tests.ui import library_flows as flows
from tests.ui.gestures import click, drop


def report(what, step, done=lambda: True):
    """The processor time is the window's own, which other work on the machine leaves alone."""

    def clocks():
        return np.array([time.perf_counter(), time.thread_time()])

    start = last = clocks()
    step()
    longest = np.zeros(2)
    while True:
        QApplication.processEvents()
        longest, last = np.maximum(longest, clocks() - last), clocks()
        if done():
            break
        time.sleep(0.002)
    pause, own = 1000 * longest
    took = (last - start)[0]
    print(f"{what:<22}{took:7.2f} s; longest pause {pause:4.0f} ms, processor {own:4.0f} ms")


def main(folder):
    os.environ["COLOURMATCH_HOME"] = str(folder)
    theme().apply("Light")
    gc.disable()  # as in the application
    table = write_table_csv(folder / "simulated.csv", forty_dyes.table(np.random.default_rng(0)))
    window = MainWindow(session := Session(Workspace(demo_path())), flows.OWN_PAGES)
    window.resize(1366, 740)
    window.show()
    page = window.show_page("Library")
    window.install_pages()
    report("Open the demo", lambda: None, lambda: page.colorants.gamut.gamut)
    dialog, view = flows.start(window, "Textile print"), page.samples
    report("Read", lambda: drop(dialog, table), dialog.next.isEnabled)
    report("Check", lambda: click(dialog, "Next"), lambda: len(dialog.check.ingredients.uses) == 40)
    report("Create and open", lambda: click(dialog, "Create library"), view.isVisible)
    report("Train", lambda: None, lambda: view.proof is not None)
    bar = view.table.verticalScrollBar()
    report("Scroll", lambda: bar.setValue(bar.maximum() // 2))
    report("Sort", lambda: view.table.sortByColumn(2, Qt.SortOrder.DescendingOrder))
    report("Search", lambda: view.search.setText("dye 12"))
    view.search.clear()
    view.table.selectRow(0)
    report("Exclude a sample", view.exclude.trigger)
    report("Undo", session.undo, lambda: session.trainer.current and not view.runner.busy)
    report(
        "Colorants and gamut", lambda: click(page, "Colorants"), lambda: page.colorants.gamut.gamut
    )
    report("Select a colorant", lambda: page.colorants.table.selectRow(7))
    report("Move the lightness", lambda: page.colorants.gamut.lightness.setValue(45))
    report("Change a price", lambda: flows.type_into(page.colorants.table, 1, "Price per kg", "9"))
    recipe = 10 * np.eye(len(forty_dyes.names))[:1]
    curves = forty_dyes.printed(np.vstack([0 * recipe, 0.8 * recipe]))
    prints = write_curves(
        folder / "prints.csv", dict(zip(("blank", "Dye 1 10 g/kg"), curves, strict=True))
    )
    for command in ("New dye lot…", "New substrate…", "Add samples…"):
        flows.choose(window.menus, command)
        dialog = flows.open_dialog(window)
        report(command, partial(drop, dialog, prints), dialog.next.isEnabled)
        if command != "Add samples…":
            dialog.reject()
    report("Check them", lambda: click(dialog, "Next"), dialog.next.isEnabled)
    report(
        "Add them",
        lambda: click(dialog, "Add samples"),
        lambda: session.workspace.undo_steps[-1].label == "adding samples",
    )
    window.close()


if __name__ == "__main__":
    app = QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
