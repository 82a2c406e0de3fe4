"""Uses the window at random for a long time: no error, no stale result, no growth in memory.

python -m tests.benchmarks.soak [SECONDS] [SEED]

The seed fixes the choices. What is in mid-task when each is made depends on the machine.
"""

import ctypes
import gc
import random
import sys
import threading
import time
import traceback
from collections import Counter, deque
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from colourmatch_gui.demo.print_house import MAXIMA, print_recipes
from colourmatch_gui.library import store
from colourmatch_gui.library.encoding import encode
from colourmatch_gui.library.records import Library, Settings, Steering
from colourmatch_gui.ui.match.steer_dialog import steer
from colourmatch_gui.ui.shell.pages import PAGES
from colourmatch_gui.ui.widgets.table import Table
from colourmatch_gui.ui.widgets.tasks import TaskRunner
from colourmatch_gui.workflows.libraries.trained_library import may_change_models
from colourmatch_gui.workflows.quality.profiles import profiles_on_offer, use_profile
from colourmatch_gui.workflows.shades.answers import answer
from tests import small_libraries as small
from tests.ui.driver import first_start
from tests.ui.gestures import CONTROL, NO_KEYS, click_row, drop
from tests.ui.matching import enter, type_into

TYPED = ("0", "0.5", "2,5", "12", "-1", "1e9", "lots", "", "<b>Red</b> & co", "long " * 40)
BAD_FILES = {
    "empty.csv": b"",
    "notes.txt": b"Dear Sir,\nno curves",
    "cut.qtx": b"[STANDARD_DATA 0]",
}
# These would end the run, or leave the product.
LEFT_ALONE = ("Quit", "log folder", "Print…")
STEPS_BETWEEN_CHECKS = 12


class User:
    def __init__(self, driver, seed):
        self.driver, self.window, self.session = driver, driver.window, driver.session
        self.random, folder = random.Random(seed), driver.folder
        library, _, trained = small.modelled("ladders")
        library = replace(library, targets=(small.target_of(small.dyed(np.full(3, 0.1))),))
        store.create(folder / "Dyes.cmlib", library, encode(trained))
        store.create(folder / "Bare.cmlib", Library(Settings("Bare"), (), ()))
        self.libraries = [self.session.path, folder / "Dyes.cmlib", folder / "Bare.cmlib"]
        draw, self.files = np.random.default_rng(seed), []
        for count in (1, 1, 1, 3, 20):
            amounts = MAXIMA * draw.random((count, 10)) ** 3 * (draw.random((count, 10)) < 0.3)
            name = f"藍 {len(self.files)}"
            curves = {f"{name}-{at}": curve for at, curve in enumerate(print_recipes(amounts))}
            self.files.append(small.write_curves(folder / f"{name}.csv", curves))
        for name, content in BAD_FILES.items():
            (folder / name).write_bytes(content)
        self.compared = 0  # checks that found a current answer to compare
        self.bad_files = [folder / name for name in (*BAD_FILES, "missing.csv")]
        self.habits = {
            **{self.turn_page: 5, self.drop_files: 3, self.drop_bad_file: 1, self.paste: 1},
            **{self.press_button: 8, self.use_menu: 6, self.pick_row: 8, self.sort: 1},
            **{self.edit_cell: 3, self.drag: 3, self.type_amount: 2, self.steer: 2},
            **{self.session.undo: 4, self.session.redo: 1, self.change_profile: 1},
            **{self.delete_sample: 0.5, self.cancel_work: 1, self.switch_library: 1.5},
            self.record_trial: 2,
        }

    def act(self):
        (habit,) = self.random.choices(list(self.habits), list(self.habits.values()))
        return habit.__name__, habit

    def pick(self, things):
        return self.random.choice(things) if things else None

    def in_view(self, kind, parent=None):
        found = (parent or self.window).findChildren(kind)
        return self.pick([each for each in found if each.isVisible() and each.isEnabled()])

    def turn_page(self):
        self.window.show_page(self.pick(["Match", "Match", *(each.title for each in PAGES)]))

    def drop_files(self):
        drop(self.window, *self.random.sample(self.files, self.pick([1, 1, 2])))

    def drop_bad_file(self):
        drop(self.window, self.pick(self.bad_files), *self.files[: self.pick([0, 1])])

    def paste(self):
        text = self.pick([self.files[0].read_text("utf-8-sig"), *TYPED])
        QApplication.clipboard().setText(text)
        self.window.paste()

    def _use(self, text, command):
        """A file dialog gets a measurement if it asks for one, and is otherwise cancelled."""
        if not any(each in text.replace("&", "") for each in LEFT_ALONE):
            self.driver.chosen = []
            if any(each in text for each in ("Correct", "easurement")):
                self.driver.chosen = [self.pick(self.files[:3] + self.bad_files[:1])]
            elif "PDF" in text:
                self.driver.chosen = [self.driver.folder / "Printout.pdf"]
            command()

    def press_button(self, parent=None):
        found = self.in_view(QPushButton, parent or self.window.pages[self.window.page_title])
        if found and not found.menu():
            self._use(found.text(), found.click)
        elif found and (item := self.pick(found.menu().actions())):
            self._use(item.text(), item.trigger)

    def use_menu(self):
        menus = [*self.window.menus.named.values(), self.window.menus.export]
        holders = [*menus, *filter(None, [self.in_view(Table)])]
        items = [each for holder in holders for each in holder.actions() if each.isEnabled()]
        item = self.pick([each for each in items if each.text()])
        if "theme" in item.text() and self.random.random() < 0.8:
            return  # it restyles every widget, and would take most of the run
        self._use(item.text(), item.trigger)

    def pick_row(self):
        if (table := self.in_view(Table)) and table.rows:
            row = self.random.randrange(len(table.rows))
            table.scrollTo(table.model().index(row, 0))
            click_row(table, row, self.pick([NO_KEYS, NO_KEYS, CONTROL]))

    def sort(self):
        if table := self.in_view(Table):
            column = self.random.randrange(len(table.columns))
            table.horizontalHeader().setSortIndicator(column, self.pick(list(Qt.SortOrder)))

    def edit_cell(self):
        if not ((table := self.in_view(Table)) and table.rows):
            return
        if editable := [at for at, each in enumerate(table.columns) if each.edit]:
            index = table.model().index(self.random.randrange(len(table.rows)), self.pick(editable))
            table.setCurrentIndex(index)
            QTest.keyClick(table, Qt.Key.Key_F2)
            if editor := table.indexWidget(index):
                type_into(editor, self.pick(TYPED))
                enter(editor)
            else:
                QTest.keyClick(table, Qt.Key.Key_Space)

    def _amount_line(self):
        lines = self.window.pages["Match"].results.card.amounts.lines
        return self.pick([each for each in lines if each.slider.isVisible()])

    def drag(self):
        if (line := self._amount_line()) and line.slider.isEnabled():
            line.slider.setSliderDown(True)
            for _ in range(5):
                line.slider.setValue(self.random.randint(0, line.slider.maximum()))
                self.driver.wait(1)
            line.slider.setSliderDown(False)

    def type_amount(self):
        if line := self._amount_line():
            type_into(line.field, self.pick(TYPED))
            enter(line.field)

    def record_trial(self):
        page = self.window.show_page("Match")
        if page.results.offer:
            page.targets.trial_dropped.emit(self.session.current_target, [self.pick(self.files)])

    def steer(self):
        ids = [each.id for each in self.session.library.colorants]
        banned = frozenset(each for each in ids if self.random.random() < 0.3)
        steer(self.session, Steering(self.pick([1, 2, 3, 3]), banned=banned))

    def change_profile(self):
        profile = self.pick(profiles_on_offer(self.session.library.settings))
        self.session.edit("change of profile", lambda library: use_profile(library, profile))

    def delete_sample(self):
        self.session.edit("deletion", lambda old: replace(old, samples=old.samples[:-1]))

    def cancel_work(self):
        """As the Cancel buttons do."""
        season = self.window.pages["Match"].all_targets
        for each in (self.window.importer, self.session.trainer, season):
            each.runner.cancel()

    def switch_library(self):
        self.window.open_paths([self.pick([*self.libraries, *self.libraries[:2]])])

    def leave_dialogs(self):
        """Half the time a button is tried first."""
        for dialog in reversed(self.window.findChildren(QDialog)):
            if dialog.isVisible():
                if self.random.random() < 0.5:
                    self.press_button(dialog)
                else:
                    dialog.reject()
                return True
        return False

    def check(self):
        """Once idle, what Match shows must be what a fresh match gives."""
        page, session, trainer = self.window.show_page("Match"), self.session, self.session.trainer
        if "cancelled" in trainer.problem:
            trainer.train()
        self.driver.waitUntil(
            lambda: (
                not self.leave_dialogs()
                and not any(each.busy for each in self.window.findChildren(TaskRunner))
            )
        )
        library, shown = session.library, page.results.answer
        assert store.load(session.path)[0].settings == library.settings, "settings not saved"
        assert {each.id for each in page.targets.table.rows} == {t.id for t in library.targets}
        assert page.results.isVisible() == (shown is not None), "withdrawn answer on show"
        if shown is None:
            assert page.notice.title.text() not in ("Matching…", "Getting the models ready…")
            return
        assert shown.target == session.current_target, "another target's answer"
        if not trainer.current:
            assert "Out of date" in page.results.chart.banner.text()
            return
        assert not may_change_models(trainer.modelled.library, library), "stale models"
        self.compared += 1
        fresh = trainer.modelled.matcher(shown.matcher.kind, library)
        expected = answer(fresh, library, session.current_target)
        for one, other in zip(shown.offers, expected.offers, strict=True):
            np.testing.assert_allclose(one.recipe.amounts, other.recipe.amounts, 1e-3, 1e-6)
            np.testing.assert_allclose(one.recipe.differences, other.recipe.differences, atol=0.01)


def memory():
    """Resident MB (where Linux tells) and living widgets, once the dead are freed."""
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    status = Path("/proc/self/statm")
    resident = np.nan
    if status.exists():
        ctypes.CDLL("libc.so.6").malloc_trim(0)  # or freed memory would count too
        resident = int(status.read_text().split()[1]) * 4096 / 1e6
    return resident, len(QApplication.allWidgets())


def soak(driver, seconds, seed):
    user, latest, faults, readings = User(driver, seed), deque(maxlen=6), Counter(), []

    def note(kind, error, trace):
        text = "".join(traceback.format_exception(error, limit=-5))
        if not faults[text]:
            print(f"After {', '.join(latest)}:\n{text}", flush=True)
        faults[text] += 1

    sys.excepthook = note
    threading.excepthook = lambda it: note(it.exc_type, it.exc_value, it.exc_traceback)
    # A dialog that runs its own event loop holds up the step that opened it.
    closer = QTimer(interval=60, timeout=user.leave_dialogs)
    closer.start()
    for entry in PAGES:
        driver.window.show_page(entry.title)
    end, steps = time.monotonic() + seconds, 0
    while time.monotonic() < end:
        steps += 1
        name, habit = user.act() if steps % STEPS_BETWEEN_CHECKS else ("check", user.check)
        latest.append(name)
        try:
            habit()
            driver.wait(user.pick([0, 0, 0, 5, 20, 100]))
            driver.waitUntil(lambda: not QApplication.activeModalWidget())
        except Exception:
            note(*sys.exc_info())
        if name == "check":
            readings.append(memory())
    closer.stop()
    print(f"{steps} actions, {faults.total()} faults (seed {seed})")
    print(f"{len(readings)} checks, {user.compared} of them against a fresh match")
    for quarter, part in enumerate(np.array_split(readings, min(4, len(readings))), 1):
        print("Quarter {}: {:.0f} MB, {:.0f} widgets".format(quarter, *np.median(part, axis=0)))
    return faults.total()


if __name__ == "__main__":
    given = [*map(int, sys.argv[1:])]
    with first_start() as driver:
        sys.exit(bool(soak(driver, *given, *(100, 1)[len(given) :])))
