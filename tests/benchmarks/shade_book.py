"""A book of 50 simulated shades beside one of 50,000, each shade with a measured trial.

Run as `python -m tests.benchmarks.shade_book [FOLDER]`. The books are kept in a folder that is
named, since making and training the large one takes a minute or two.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

SIZES = (50, 50_000)
REPEATS = 7
HUES = ("Navy", "Olive", "Rust", "Sand", "Plum", "Teal", "Moss", "Coral", "Slate", "Wine")


def make_book(path, size):
    """Two in three are approved, and there are a hundred customers."""
    import numpy as np

    from colourmatch_gui.library import store
    from colourmatch_gui.library.records import SavedRecipe, Status, Trial
    from colourmatch_gui.models.training_set import amounts_by_id
    from colourmatch_gui.workflows.libraries.trained_library import trained_afresh
    from tests import mill

    library = mill.trained(mill.write_history(path.with_suffix(".csv"))).library
    random, targets, trials = np.random.default_rng(0), [], []
    for at in range(size):
        amounts = random.uniform(0.05, 1.5, 3)
        target = mill.standard(f"{HUES[at % 10]} {at}", amounts)
        targets.append(replace(target, customer=f"Buyer {at % 100}", number=f"C-{at:05}"))
        weighed = amounts * random.normal(1, 0.02, 3)
        dip = mill.dip(weighed)
        recipe = SavedRecipe(amounts_by_id(library.colorants, weighed), dip.reflectance)
        trial = Trial(target.id, 1, recipe, dip, terms=library.settings.profile)
        trial = replace(trial, bench=library.settings.bench, substrate=library.settings.substrate)
        approved = replace(trial, status=Status.APPROVED, status_at=datetime.now(), version=1)
        trials.append(approved if at % 3 else trial)
    library = replace(library, targets=tuple(targets), trials=tuple(trials))
    store.create(path, library, trained_afresh(library).encoded())


def use_window(window, launched, figures):
    """Yields the test that each wait is over. An action is timed until it has been painted."""
    from PySide6.QtWidgets import QApplication

    from colourmatch_gui.ui.widgets.tasks import TaskRunner
    from colourmatch_gui.workflows.libraries.workspace import Workspace
    from colourmatch_gui.workflows.shades.book import set_details

    session, numbers = window.session, count()

    def idle():
        return session.trainer.current and not any(r.busy for r in window.findChildren(TaskRunner))

    def timed(name, action, before=lambda: None):
        times = []
        for _ in range(REPEATS):
            yield idle
            before()
            began = time.perf_counter()
            action()
            for _ in range(3):  # a table is laid out in one round, and painted in the next
                QApplication.processEvents()
            times.append(time.perf_counter() - began)
        figures[f"{name}, ms"] = 1000 * median(times)

    def renumber(editor):
        details = {"number": f"N-{next(numbers)}"}
        editor.edit("", partial(set_details, ids=[session.current_target_id], details=details))

    yield window.windowHandle().isExposed
    figures["Start to a painted window, ms"] = 1000 * (time.time() - launched)
    yield lambda: "Match" in window.pages and window.pages["Match"].results.offer
    figures["Start to the first match, ms"] = 1000 * (time.time() - launched)
    yield lambda: len(window.pages) == 5 and idle()
    figures["Longest standstill of the start, ms"] = 1000 * figures.pop("standstill")
    other = Workspace(session.path)
    for title in ("Match", "Shades"):
        page, words = window.show_page(title), iter(["a", "o"] * REPEATS)
        search = (page.targets if title == "Match" else page.list).search
        yield from timed(f"{title} page: search", lambda s=search, w=words: s.setText(next(w)))
        search.clear()
        yield from timed(f"{title} page: one edit", partial(renumber, session))
        other.catch_up()
        yield from timed(
            f"{title} page: another’s edit", session.catch_up, partial(renumber, other)
        )
    figures["Most memory, MB"] = peak_memory()
    for title in ("Shades", "Match"):
        window.show_page(title)
        yield from timed(f"{title} page: open again", partial(session.open, session.path))
    yield idle
    began = time.perf_counter()
    session.open(session.path)
    yield lambda: len(window.pages["Match"].targets.table.rows) == len(session.library.targets)
    figures["…until its list is whole, ms"] = 1000 * (time.perf_counter() - began)
    figures["Most memory after 15 openings, MB"] = peak_memory()


def peak_memory():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def probe_window(launched, path):
    from PySide6.QtCore import QTimer

    from colourmatch_gui.ui import app

    start, figures = app.start, {}

    def probed(files):
        window = start(files)
        window.resize(1366, 740)
        script, timer = use_window(window, launched, figures), QTimer(window, singleShot=True)
        over, last = next(script), time.perf_counter()

        def tick():
            nonlocal over, last
            figures["standstill"] = max(figures.get("standstill", 0), time.perf_counter() - last)
            if over() and (over := next(script, None)) is None:
                window.close()
                return
            last = time.perf_counter()
            timer.start(2)

        timer.timeout.connect(tick)
        timer.start(0)
        return window

    app.start, sys.argv[1:] = probed, [path]
    app.main()
    figures.pop("standstill", None)
    print(json.dumps(figures))


def python(*arguments):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(book, scratch):
    os.environ["COLOURMATCH_HOME"] = str(scratch)
    path = shutil.copy(book, scratch)
    figures = json.loads(python(__spec__.name, "window", time.time(), path))
    for command in ("shades --search c-00041", "repeat C-00041 --batch 250kg", "ranges", "bin"):
        times = []
        for _ in range(3):
            began = time.perf_counter()
            python("colourmatch_gui.cli", *command.split(), "--library", path)
            times.append(time.perf_counter() - began)
        figures[f"`{command}`, ms"] = 1000 * median(times)
    return figures


def main(folder):
    results = []
    for size in SIZES:
        if not (book := folder / f"{size}.cmlib").exists():
            python(__spec__.name, "make", size, book)
        with tempfile.TemporaryDirectory() as scratch:
            results.append(measure(book, scratch))
    small, large = results
    print(f"| Simulated book | {SIZES[0]} shades | {SIZES[1]:,} | Ratio |\n|---|---|---|---|")
    for name in small:
        ratio = large[name] / small[name]
        print(f"| {name} | {small[name]:,.0f} | {large[name]:,.0f} | {ratio:.1f} |")


if __name__ == "__main__":
    match sys.argv[1:]:
        case "make", size, path:
            make_book(Path(path), int(size))
        case "window", launched, path:
            probe_window(float(launched), path)
        case [folder]:
            main(Path(folder))
        case _:
            with tempfile.TemporaryDirectory() as folder:
                main(Path(folder))
