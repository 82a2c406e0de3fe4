"""Replacing a dye across the book, in one review."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from colourmatch_gui.arrays import Floats
from colourmatch_gui.library.amounts import recipe_in_words
from colourmatch_gui.library.lists import with_ids
from colourmatch_gui.library.records import Library
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.reports.figures import localised_recipe
from colourmatch_gui.ui.match.recipe_card import chance_text
from colourmatch_gui.ui.match.tables import RecipeList, listed_whole
from colourmatch_gui.ui.services.exporter import Exporter
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.services.session_dialog import SessionDialog
from colourmatch_gui.ui.widgets.controls import button, column, open_at, row
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.tasks import Job, TaskProgress, TaskRunner
from colourmatch_gui.ui.widgets.text import counted, label, sentence
from colourmatch_gui.workflows.libraries.editing import change_colorant
from colourmatch_gui.workflows.shades.replacing import (
    Replacement,
    accept,
    approved_by_colorant,
    replacements,
)
from colourmatch_gui.workflows.shades.standing import for_another_process
from colourmatch_gui.workflows.subprocess_work import run_in_subprocess

_MOST_IN_THREAD = 15
_MOST_NAMED = 12


class ReplaceDialog(SessionDialog):
    def __init__(self, parent: QWidget, session: Session, matcher: Matcher) -> None:
        super().__init__(parent, session, "Replace a dye")
        open_at(self, 1180, 640)
        self._matcher, self._library = matcher, session.library
        self.runner, self._exporter = TaskRunner(self), Exporter(session, parent)
        self.found: list[Replacement] = []
        self._ticked: set[str] = set()
        self._users: dict[str, list[str]] = {}  # targets' ids, by each colorant's
        self.dye = QComboBox(maxVisibleItems=20, placeholderText="Choose the dye to do without")
        self.dye.setMinimumWidth(320)
        self.dye.activated.connect(self._search)
        self.table: Table[Replacement] = RecipeList("")
        self.table.selection_changed.connect(self._show_notes)
        self.summary, self.notes = label(wrap=True), label(tone="muted", wrap=True)
        self.withdraw = QCheckBox("Also mark the dye as not available")
        self.export = button(
            "Export…", lambda: self._exporter.save_table("Replacements", self.table)
        )
        self.save = button("", self._save, "primary")
        footer = row(self.withdraw, None, self.export, button("Close", self.reject), self.save)
        top = row(self.dye, TaskProgress(self.runner), None)
        layout = column(top, self.summary, self.table, self.notes, footer, margin=16, gap=10)
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)
        self.runner.busy_changed.connect(self._show)
        self.runner.failed.connect(session.notify)
        self.runner.run(lambda _: approved_by_colorant(self._library), self._offer_dyes)

    def _offer_dyes(self, users: dict[str, list[str]]) -> None:
        self._users = users
        for each in self._library.colorants:
            if count := len(users.get(each.id, ())):
                self.dye.addItem(f"{each.name}, in {counted(count, 'approved recipe')}", each.id)
        advice = "Each approved recipe that uses it will be listed, old beside new."
        self.table.empty_text = advice if users else "No recipe is approved yet."
        self._show()

    def dispose(self) -> None:
        self.runner.close()
        super().dispose()

    def _search(self) -> None:
        self.found, self._ticked, dye = [], set(), self.dye.currentData()
        ids = self._users[dye]
        count = len(ids)

        def work(job: Job) -> None:
            job_parts = self._matcher, self._library, with_ids(self._library.targets, ids)
            heard = iter(range(1, count + 1))

            def hear(replacement: Replacement) -> None:
                job.post(partial(self._add, replacement))
                job.report((done := next(heard)) / count, f"{done} of {count}")

            if count <= _MOST_IN_THREAD:
                replacements(*job_parts, hear, dye)
            else:
                search = partial(replacements, *for_another_process(*job_parts), colorant_id=dye)
                run_in_subprocess(search, hear, job.check)

        self.runner.run(work, lambda _: None)
        self._show()

    def _add(self, replacement: Replacement) -> None:
        self.found = [*self.found, replacement]
        if replacement.new and replacement.new.passes:
            self._ticked.add(replacement.target_id)
        self._show()

    def _tick(self, replacement: Replacement, ticked: bool) -> None:
        if replacement.new:
            (self._ticked.add if ticked else self._ticked.discard)(replacement.target_id)
        self.table.viewport().update()
        self._show_counts()

    def _show(self) -> None:
        self.table.set_rows(self.found, self._columns())
        self._show_counts()

    def _show_counts(self) -> None:
        cannot = [each.name for each in self.found if not each.new]
        passing = sum(bool(each.new and each.new.passes) for each in self.found)
        named = ", ".join(cannot[:_MOST_NAMED]) + "…" * (len(cannot) > _MOST_NAMED)
        metameric = len(self.found) - passing - len(cannot)
        self.summary.setText(
            f"{passing} of {counted(len(self.found), 'shade')} can be matched under every light."
            + f" {metameric} can be under the main light alone." * bool(metameric)
            + f" {len(cannot)} cannot be made without it: {named}." * bool(cannot)
        )
        self.summary.setVisible(bool(self.found))
        self.save.setText(f"Propose {counted(len(self._ticked), 'recipe')}")
        self.save.setEnabled(bool(self._ticked) and not self.runner.busy)
        self.export.setEnabled(bool(self.found) and not self.runner.busy)

    def _show_notes(self) -> None:
        replacement = self.table.current_row()
        self.notes.setText(
            sentence(" ".join(replacement.notes if replacement else ()), self._library)
        )

    def _columns(self) -> list[Column[Replacement]]:
        def words(amounts: Floats) -> str:
            return localised_recipe(recipe_in_words(self._library, amounts))

        def recipe(title: str, of: Callable[[Replacement], Floats | None]) -> Column[Replacement]:
            def value(each: Replacement) -> str:
                return "Cannot be made without it" if (it := of(each)) is None else words(it)

            return Column(
                title,
                value,
                text=lambda it: listed_whole(value(it).split(" + ")),
                tone=lambda it: "bad" if of(it) is None else "text",
                stretch=True,
                width=220,
            )

        columns: list[Column[Replacement]] = [
            Column("Use", lambda it: it.target_id in self._ticked, edit=self._tick),
            Column("Shade", lambda it: it.name),
            recipe("Approved recipe", lambda it: it.old),
            recipe("New recipe", lambda it: it.new.amounts if it.new else None),
            Column(
                "ΔE",
                lambda it: it.new and float(it.new.differences.max()),
                2,
                tone=lambda it: "text" if it.new and it.new.passes else "bad",
                help="From the approved dyeing, under the worst of the lights",
            ),
            Column("MI", lambda it: it.new and it.new.metamerism, 2, help="Metamerism index"),
            Column(
                "Pass",
                lambda it: it.new and it.new.chance,
                2,
                text=lambda it: chance_text(it.new.chance if it.new else None),
                help="The chance that the first trial is within tolerance of the approved dyeing",
            ),
        ]
        if any(each.cost_change is not None for each in self.found):
            change: Column[Replacement] = Column(
                "Cost, %", lambda it: it.cost_change and 100 * it.cost_change, 0, signed=True
            )
            columns.append(change)
        return columns

    def _save(self) -> None:
        chosen = [each for each in self.found if each.target_id in self._ticked]

        def change(library: Library) -> Library:
            library = accept(self._library, chosen, library)
            if self.withdraw.isChecked():
                return change_colorant(library, self.dye.currentData(), available=False)
            return library

        what = counted(len(chosen), "recipe")
        if self.session.edit(f"proposal of {what}", change):
            advice = "The approved ones stand until you approve a trial of each."
            self.session.notify(f"Proposed {what}. {advice}", "info")
            self.accept()
