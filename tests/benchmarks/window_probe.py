"""Uses the real window as a user would, and prints how long each step took, as JSON.

python -m tests.benchmarks.window_probe LAUNCH_TIME TARGETS [LIBRARY FILE]

With "-" for the targets it only starts, and with no targets it starts an empty window.
"""

import json
import os
import sys
import time
import traceback
from dataclasses import replace
from pathlib import Path


def empty_window(launched):
    import pyqtgraph as pg

    app, plot = pg.mkQApp(), pg.PlotWidget()
    plot.resize(1366, 700)
    plot.show()
    while not plot.windowHandle().isExposed():
        app.processEvents()
    app.processEvents()
    print(json.dumps({"Start to a painted window": [time.time() - launched, 0]}))


def steps(window, targets):
    """Each step does its action, then yields its name and the test that it is over."""
    from colourmatch_gui.ui.widgets.tasks import TaskRunner
    from colourmatch_gui.ui.widgets.theme import theme

    session = window.session

    def answered():
        page = window.pages.get("Match")
        return page and page.results.offer and session.trainer.current and not window.importer.busy

    yield "Start to a painted window", window.windowHandle().isExposed
    if targets.name == "-":
        return
    yield "…then the first match", answered
    page = window.pages["Match"]
    yield (
        "…then the other targets and pages",
        lambda: len(window.pages) == 5 and not page.all_targets.runner.busy,
    )
    window.open_paths([targets])
    yield "Drop 200 targets, to the first answer", answered
    yield "…then all 200", lambda: not page.all_targets.runner.busy
    page.targets.table.selectRow(20)
    yield "Answer another target", answered
    # Imported only now, or it would count in the start.
    from colourmatch_gui.workflows.shades.trials import new_trial, save_trial

    target, recipe = session.current_target, page.results.offer.recipe
    dip = target.reading._replace(name="Dip", reflectance=0.97 * target.reading.reflectance)
    trial = replace(new_trial(session.library, target, recipe.amounts, recipe.curve), reading=dip)
    session.edit("trial", lambda library: save_trial(library, trial))
    yield (
        "Add a measured trial, to its correction",
        lambda: answered() and page.results.offer.is_correction,
    )
    slider = page.results.card.amounts.lines[0].slider
    slider.setSliderDown(True)
    frames = iter(range(100))
    yield (
        "Drag an amount through 100 frames",
        lambda: slider.setValue(slider.value() + 1) or next(frames, None) is None,
    )
    slider.setSliderDown(False)
    page.results.weigh.trigger()
    yield "Open the weigh sheet", lambda: True
    for dialog in window.findChildren(QDialog):  # none, if the library states no unit
        dialog.reject()
    for title in ("Spectra", "Library", "Models", "Match"):
        runners = window.show_page(title).findChildren(TaskRunner)
        yield f"Open {title}", lambda runners=runners: not any(each.busy for each in runners)
    theme().apply("Dark")
    yield "Change the theme", lambda: True
    session.edit("deletion", lambda library: replace(library, samples=library.samples[:-1]))
    yield "Delete a sample, to the retrained match", answered


def our_window(launched, targets, library):
    from colourmatch_gui.ui import app

    start, figures = app.start, {}

    def probed(files):
        # The product's own handler would wait for a click.
        sys.excepthook = lambda *fault: (traceback.print_exception(*fault), os._exit(1))
        window = start(files)
        script, timer = steps(window, targets), QTimer(window, interval=1)
        (name, over), began, last, stillest = next(script), launched, time.time(), 0

        def tick():
            nonlocal name, over, began, last, stillest
            now = time.time()
            stillest, last = max(stillest, now - last), now
            if over():
                figures[name] = [now - began, stillest]
                began, stillest = now, 0
                name, over = next(script, (None, None))
                if name is None:
                    timer.stop()
                    window.close()

        timer.timeout.connect(tick)
        timer.start()
        return window

    app.start, sys.argv[1:] = probed, library
    app.main()
    print(json.dumps(figures))


if __name__ == "__main__":
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QDialog

    if len(sys.argv) == 2:
        empty_window(float(sys.argv[1]))
    else:
        our_window(float(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
