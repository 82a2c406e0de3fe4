"""Starting the application: `colourmatch [FILE ...]`."""

import argparse
import gc
import sys
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from colourmatch_gui import __version__
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.database import DAMAGED
from colourmatch_gui.library.store import SUFFIX
from colourmatch_gui.threads import use_one_blas_thread
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.shell import faults
from colourmatch_gui.ui.shell.window import MainWindow
from colourmatch_gui.ui.widgets.message import show_message
from colourmatch_gui.ui.widgets.preferences import preferences, recent_libraries
from colourmatch_gui.ui.widgets.theme import icon, theme
from colourmatch_gui.workflows.libraries.opening import open_first


def main() -> int:
    parser = argparse.ArgumentParser("colourmatch", description="Opens the ColourMatch window.")
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="measurements, a folder or a library"
    )
    parser.add_argument("--version", action="version", version=f"ColourMatch {__version__}")
    files = parser.parse_args().files
    set_up_process()
    app = QApplication(sys.argv[:1])
    app.setApplicationName("ColourMatch")
    app.setDesktopFileName("colourmatch")
    app.setWindowIcon(icon("app"))
    try:
        faults.install()
    except UserError as error:
        theme().apply("System")
        show_message(None, "ColourMatch cannot start", str(error))
        return 1
    _apply_theme()
    app.styleHints().colorSchemeChanged.connect(lambda: QTimer.singleShot(0, _apply_theme))
    gc.disable()
    window = start(files)
    window.loaded.connect(_collect_garbage_here)
    window.loaded.connect(lambda: QTimer.singleShot(500, window, partial(_settle_in, window)))
    return app.exec()


def _settle_in(window: MainWindow) -> None:
    """Once the first match, which comes before all else, is on show."""
    if window.session.trainer.runner.busy:
        QTimer.singleShot(500, window, partial(_settle_in, window))
    else:
        gc.freeze()  # or each collection would go through the records that the models have read
        window.prepare_pages()


def set_up_process() -> None:
    use_one_blas_thread()
    # One paint calls into Python hundreds of times, and each call waits this long for a worker.
    sys.setswitchinterval(0.001)


def _apply_theme() -> None:
    theme().apply(str(preferences().value("theme", "System")))


@cache
def _collect_garbage_here() -> object:
    """Python would also collect in worker threads, and Qt crashes if a plot item is freed there."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    gc.freeze()
    return GarbageCollector()


def start(files: list[Path]) -> MainWindow:
    """Shows the window on the library given, or the last one, or the demo."""
    libraries = [path for path in files if path.suffix.lower() == SUFFIX]
    last_range = str(preferences().value("range", ""))
    workspace, problems, stands_in_for = open_first(
        [*libraries[:1], *recent_libraries()[:1]], last_range
    )
    window = MainWindow(Session(workspace, stands_in_for))
    for problem in problems:
        if stands_in_for and problem == f"{stands_in_for.name}: {DAMAGED}":
            window.session.notify(problem, actions=window.session.ways_out_for(stands_in_for))
        else:
            window.session.notify(problem)
    window.show()
    window.load_pages([path for path in files if path not in libraries])
    return window
