"""The table in which measurements meet their recipes."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QStackedWidget, QWidget

from colourmatch_gui.colorimetry.screen import Swatch, swatches
from colourmatch_gui.formats.account import in_lines
from colourmatch_gui.formats.options import Ambiguous, ReadOptions, without_options
from colourmatch_gui.formats.read import SUFFIXES
from colourmatch_gui.formats.source_file import name_of
from colourmatch_gui.formats.tables.recipe_text import Written, recipe_in_name
from colourmatch_gui.library.records import Work
from colourmatch_gui.reports.figures import localised_recipe
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.ui.preview.questions import Answered, preview, settle
from colourmatch_gui.ui.widgets.controls import Card, action, action_button, button, column, row
from colourmatch_gui.ui.widgets.empty import EmptyState
from colourmatch_gui.ui.widgets.files import ask_files, ask_folder, dropped_paths
from colourmatch_gui.ui.widgets.message import show_message
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.tasks import TaskProgress, TaskRunner
from colourmatch_gui.ui.widgets.text import ElidedLabel, counted, label, menu_text
from colourmatch_gui.workflows.importing.draft import Draft, Entry, read_sources
from colourmatch_gui.workflows.importing.files import Imported, Source
from colourmatch_gui.workflows.importing.recipe_text import written_out
from colourmatch_gui.workflows.libraries.assembly_summary import listed

_HOW_TO_TYPE = (
    "Double-click a recipe to type it, as in “Red 0.5 + Blue 1”, “blank” or “bare backing”. "
    "Ctrl+V pastes a table, or a column of recipes from the selected row down."
)


class Intake(QWidget):
    changed = Signal()
    files_brought = Signal(object)  # the Path of the first

    def __init__(self, advice: str) -> None:
        super().__init__()
        self.colorants: tuple[str, ...] = ()  # headings that are amounts, whatever they look like
        self.draft, self.runner = Draft(), TaskRunner(self)
        self._waiting: list[Sequence[Source]] = []
        self._chosen: Answered = {}
        self._tables: list[Source] = []  # that can be previewed, the likeliest to need it first
        self._swatch = lru_cache(maxsize=512)(_swatch_of)
        self.table: Table[Entry] = Table(
            [
                Column("Measurement", _name, swatch=self._swatch, width=230),
                Column(
                    "Over",
                    lambda entry: entry.reading.backing,
                    edit=self._lay_over,
                    help="For a film that does not hide its ground: type white or black",
                    width=64,
                ),
                Column(
                    "Recipe",
                    lambda entry: entry.text,
                    text=lambda entry: (
                        localised_recipe(entry.text) or ("Which?" if entry.question else "None yet")
                    ),
                    tone=lambda entry: "text" if entry.text else "warning",
                    edit=self._type_in,
                    stretch=True,
                ),
                Column("From", lambda entry: entry.origin, tone=lambda _: "muted", width=120),
            ]
        )
        self._all_columns, self._takes_backings = self.table.columns, True
        self.table.setEditTriggers(self.table.editTriggers() | Table.EditTrigger.AnyKeyPressed)
        self.table.refused.connect(lambda problem: self._complain([problem]))
        self._from_names = action(self, "Read recipes from names", self._read_names)
        remove = action(self, "Remove", self._remove, QKeySequence.StandardKey.Delete)
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.table.addActions([self._from_names, remove])
        paste = action(self, "Paste", self.paste, QKeySequence.StandardKey.Paste)
        self.addAction(paste)

        self.summary, self.problem = label(tone="muted", wrap=True), label(tone="bad", wrap=True)
        self.question, self._choices = label(wrap=True), QMenu(self)
        self._only_choice = button("Yes", self._take_only_choice, "primary")
        self._many_choices = button("Choose", self._choices, "primary")
        self._yes_to_all = button("Yes to all like it", partial(self._take_only_choice, True))
        leave = button("Leave it out", lambda: self._answer(None))
        asking = row(self.question, self._only_choice, self._yes_to_all, self._many_choices, leave)
        asking.setStretchFactor(self.question, 1)
        self._asking = Card("", asking)
        self._asking.setProperty("tone", "warning")
        self._views = QStackedWidget()
        self._views.addWidget(EmptyState("Drop files or a folder here", advice, icon_name="import"))
        self._views.addWidget(self.table)
        self._forget = button("Forget the table of recipes", self._forget_listed, "quiet")
        self.previews = QMenu(self)
        self._preview = button(
            "Preview", self.previews, tip="See how a table was understood, and put it right"
        )
        self.left_out = ElidedLabel(tone="warning")
        self._all_left_out = button("Show all", self._show_left_out, "quiet")
        tools = row(
            button("Add files…", self._ask_for_files, icon_name="import"),
            button("Add a folder…", self._ask_for_folder, icon_name="folder"),
            action_button(paste),
            self._preview,
            TaskProgress(self.runner, "Reading…"),
            None,
            self._forget,
            action_button(self._from_names, "quiet"),
        )
        card = Card("", self._views)
        layout = column(
            tools,
            self.problem,
            row(self.left_out, self._all_left_out, None),
            self._asking,
            card,
            self.summary,
        )
        layout.setStretchFactor(card, 1)
        self.setLayout(layout)
        self.runner.cancelled.connect(self._waiting.clear)
        self.runner.busy_changed.connect(self.changed)
        self.problem.hide()
        self._show()

    @property
    def ready(self) -> bool:
        has_recipes = any(entry.recipe is not None for entry in self.draft.entries)
        return has_recipes and not (self.runner.busy or self.draft.questions)

    def suit(self, work: Work) -> None:
        """A dyeing is not read over a backing, so it has no column for one unless a file does."""
        self._takes_backings = work is not Work.DYEING
        self._list()

    def read(self, sources: Sequence[Source]) -> None:
        """Requests wait their turn, so that a second drop does not cost the first."""
        if not (self.runner.busy or self._waiting):
            self._complain([])
        if sources and isinstance(sources[0], Path):
            self.files_brought.emit(sources[0])
        # A file that was skipped is asked about again when it is brought again.
        self._chosen = {source: each for source, each in self._chosen.items() if each}
        self._waiting.append(sources)
        self._read_next()

    def paste(self) -> None:
        clipboard = QApplication.clipboard()
        lines = clipboard.text().strip().splitlines()
        if paths := dropped_paths(clipboard.mimeData()):
            self.read(paths)
        elif self.draft.entries and _are_recipes(lines):
            self._fill_down(lines)
        else:
            self.read([clipboard.text()])

    def _read_next(self) -> None:
        if self.runner.busy or not self._waiting:
            return
        sources, options, chosen = self._waiting.pop(0), self._options, dict(self._chosen)
        self.runner.run(
            lambda job: read_sources(sources, options, job.report, chosen),
            lambda result: self._take_in(*result),
        )

    @property
    def _options(self) -> ReadOptions:
        return ReadOptions(colorants=self.colorants)

    def _take_in(self, found: Draft, told: Imported) -> None:
        self.draft.take_in(found)
        self._tables = list(dict.fromkeys([*told.to_review, *told.tables, *self._tables]))
        refusals = (error for _, error in told.problems if not isinstance(error, Ambiguous))
        if faults := [without_options(str(error)) for error in refusals]:
            self._complain(faults)
        self._show()
        self._read_again(settle(self, told.problems, self._chosen, self._options, as_samples=True))

    def _review(self, table: Source) -> None:
        answer = preview(self, [table], self._chosen.get(table) or self._options, as_samples=True)
        if answer[table]:
            self._complain([])
            self._read_again(answer)

    def _read_again(self, answers: Answered) -> None:
        self._chosen |= answers
        if sources := [source for source, options in answers.items() if options]:
            for source in sources:
                self.draft.forget(source)
            self._waiting.append(sources)
        self._read_next()

    @property
    def _left_out(self) -> list[str]:
        return list(map(without_options, in_lines(self.draft.remarks)))

    def _show_left_out(self) -> None:
        show_message(self, "What the import left out or assumed", "", "\n".join(self._left_out))

    def _complain(self, faults: list[str]) -> None:
        others = f"\n…and {counted(len(faults) - 2, 'more file')}" if len(faults) > 2 else ""
        self.problem.setText("\n".join(faults[:2]) + others)
        self.problem.setVisible(bool(faults))

    def _list(self) -> None:
        entries = list(self.draft.entries)
        backed = self._takes_backings or any(each.reading.backing for each in entries)
        columns = [each for each in self._all_columns if backed or each.title != "Over"]
        self.table.set_rows(entries, columns)

    def _show(self) -> None:
        draft, questions = self.draft, self.draft.questions
        self._views.setCurrentIndex(bool(draft.entries))
        self._list()
        without = sum(each.recipe is None and not each.is_backing for each in draft.entries)
        self._from_names.setEnabled(without > 0)
        self._forget.setVisible(bool(draft.listed))
        facts = [f"{counted(len(draft.entries), 'measurement')}."] * bool(draft.entries)
        if without:
            facts.append(f"With no recipe yet, and so left out: {without}. {_HOW_TO_TYPE}")
        if draft.unmeasured:
            facts.append(f"Recipes with no measurement: {listed(draft.unmeasured)}.")
        self.summary.setText(" ".join(facts))
        lines = self._left_out
        self.left_out.setText("; ".join(lines[:3]))
        for each in (self.left_out, self._all_left_out):
            each.setVisible(bool(lines))
        self.previews.clear()
        for table in self._tables[:30]:
            self.previews.addAction(menu_text(name_of(table)), partial(self._review, table))
        self._preview.setEnabled(bool(self._tables))
        self._asking.setVisible(bool(questions))
        if questions:
            self._ask(questions[0], len(questions))
        self.changed.emit()

    def _ask(self, entry: Entry, count: int) -> None:
        only = len(entry.choices) == 1
        recipe = f" {written_out(entry.choices[0])}" if only else ""
        more = f" ({count} to answer)" if count > 1 else ""
        self.question.setText(f"“{entry.reading.name}”: {entry.question}{recipe}{more}")
        self._only_choice.setVisible(only)
        self._yes_to_all.setVisible(only and count > 1)
        self._many_choices.setVisible(not only)
        for old in self._choices.actions():
            self._choices.removeAction(old)
            old.deleteLater()
        for choice in entry.choices[:30]:
            text = menu_text(written_out(choice), 90)
            self._choices.addAction(action(self, text, partial(self._answer, choice)))
        self.table.select([id(entry)])

    def _answer(self, recipe: Written | None) -> None:
        self.draft.questions[0].settle(recipe, "your choice")
        self._show()

    def _take_only_choice(self, for_all: bool = False) -> None:
        first, *others = self.draft.questions
        alike = [each for each in others if for_all and each.question == first.question]
        for entry in (first, *alike):
            entry.settle(entry.choices[0], "your choice")
        self._show()

    def _type_in(self, entry: Entry, text: str) -> None:
        entry.type_in(text)
        self._complain([])
        self._show()
        # On to the next row's recipe, so that a list can be typed straight down.
        recipes = [each.title for each in self.table.columns].index("Recipe")
        below = self.table.model().index(self.table.rows.index(entry) + 1, recipes)
        if below.isValid() and not self.draft.questions:
            self.table.setCurrentIndex(below)

    def _lay_over(self, entry: Entry, backing: str) -> None:
        entry.lay_over(backing)
        self._show()

    def _fill_down(self, lines: list[str]) -> None:
        rows = self.table.rows[max(self.table.currentIndex().row(), 0) :]
        if len(lines) > len(rows):
            self._complain([f"{len(lines)} recipes do not fit the {len(rows)} rows from here down"])
            return
        for entry, line in zip(rows, lines, strict=False):
            entry.type_in(line)
        self._complain([])
        self._show()

    def _read_names(self) -> None:
        entries = [each for each in self.draft.entries if each.recipe is None]
        found = self.draft.read_names(entries)
        self._complain([] if found else ["No name reads as a recipe, such as “Red 0.5”"])
        self._show()

    def _remove(self) -> None:
        gone = set(self.table.selected_rows())
        self.draft.entries = [entry for entry in self.draft.entries if entry not in gone]
        self._show()

    def _forget_listed(self) -> None:
        """Or the wrong table, once brought, would dispute every name with the right one."""
        self.draft.listed, self.draft.unmeasured = [], []
        self.draft.take_in(Draft())
        self._show()

    def _ask_for_files(self) -> None:
        if paths := ask_files(self, "Add measurements or recipes", "Measurements", SUFFIXES):
            self.read(paths)

    def _ask_for_folder(self) -> None:
        if folder := ask_folder(self, "Add every file in a folder"):
            self.read([folder])


def _name(entry: Entry) -> str:
    return entry.reading.name


def _swatch_of(entry: Entry) -> Swatch:
    return swatches(on_bands([entry.reading]))[0]


def _are_recipes(lines: list[str]) -> bool:
    """Lines such as "400 0.05" would pass for recipes of dyes that are known by numbers."""
    is_curve = len(lines) > 13 and all(re.fullmatch(r"\d{3}[ ,;]+[\d.,]+", it) for it in lines)
    read = ("\t" not in it and recipe_in_name(it, needs_unit=False) is not None for it in lines)
    return bool(lines) and not is_curve and all(read)
