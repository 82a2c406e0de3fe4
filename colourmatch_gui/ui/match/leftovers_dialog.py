"""The buckets that are waiting to be used up, and what can be made of the selected ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from colourmatch_gui.colorimetry.screen import Swatch, swatches
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.read import SUFFIXES
from colourmatch_gui.library.amounts import recipe_in_words
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Leftover, Library, Target
from colourmatch_gui.matching import advice
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.leftovers import Bucket
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.reports.figures import localised, localised_recipe
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.services.session_dialog import SessionDialog
from colourmatch_gui.ui.trials.bench_form import BenchForm
from colourmatch_gui.ui.trials.sheet_dialog import SheetDialog
from colourmatch_gui.ui.widgets.controls import Segments, button, column, open_at, row
from colourmatch_gui.ui.widgets.files import ask_files
from colourmatch_gui.ui.widgets.number_field import NumberField
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.tasks import TaskRunner
from colourmatch_gui.ui.widgets.text import label, number, sentence, set_tone
from colourmatch_gui.ui.widgets.theme import Tone
from colourmatch_gui.weighing.doses import Dose
from colourmatch_gui.workflows.libraries.editing import typed_amounts
from colourmatch_gui.workflows.shades import leftovers
from colourmatch_gui.workflows.shades.leftovers import Taker
from colourmatch_gui.workflows.shades.sheets import (
    WEIGH_SHEET,
    Sheet,
    kind_of_batch,
    leftover_sheet,
)
from colourmatch_gui.workflows.shades.trials import as_finished

USE_IT, TAKERS = "Use it in this shade", "Which shades can take it?"
_USUAL_BATCH = 20  # kg
_TAKEN_OFF = (
    "Saving or printing takes what it uses off each bucket’s weight, and deletes an empty one."
)


class _LeftoverSheet(SheetDialog):
    """Keeping the sheet also takes what it uses out of the buckets."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        target: Target,
        form: BenchForm,
        sheet_on: Callable[[Bench], Sheet],
        use_up: Callable[[Library], Library],
    ) -> None:
        side, self.bench = QWidget(), form
        side.setLayout(column(label(_TAKEN_OFF, wrap=True), form))
        form.batch.setEnabled(False)  # the buckets' shares were worked out for this size
        form.dilute.hide()
        super().__init__(parent, session, target, WEIGH_SHEET, side, lambda: sheet_on(form.bench))
        form.changed.connect(self.refresh)
        self._use_up = use_up

    def keep(self, library: Library) -> Library:
        return self._use_up(super().keep(library))


class LeftoversDialog(SessionDialog):
    def __init__(
        self, parent: QWidget, session: Session, matcher: Matcher, in_hand: Recipe | None
    ) -> None:
        super().__init__(parent, session, "Leftovers")
        self._matcher, self.runner = matcher, TaskRunner(self)
        self.sheet: Sheet | None = None
        self._use: tuple[Recipe, list[Leftover], float] | None = None
        self.buckets: Table[Leftover] = Table(
            self._bucket_columns(),
            lambda each: each.id,
            empty_text="Add a bucket, from its recipe or from a reading of it.",
        )
        self.lines: Table[Dose] = Table(_LINES, multiple=False)
        self.takers: Table[Taker] = Table(_TAKERS, multiple=False)
        self.question, self._answers = Segments([USE_IT, TAKERS]), QStackedWidget()
        for each in (self.lines, self.takers):
            self._answers.addWidget(each)
        self.batch = NumberField("Batch", _USUAL_BATCH, self._ask)
        self._making = QWidget()
        self._making.setLayout(row(label("Make"), self.batch, label("kg", "muted")))
        self.message = label(wrap=True)
        self.weigh = button("Weigh sheet…", self._weigh, "primary")

        adding = QMenu(self)
        adding.addAction("From a file of recipes or readings…", self._import)
        if in_hand and (target := session.current_target):
            adding.addAction(
                "The recipe in hand", lambda: self._add([Bucket(target.name, in_hand.amounts)])
            )
        tools = row(button("Add", adding), button("Delete", self._delete), None)
        tools.addWidget(label("Double-click to edit. Ctrl+click to use several at once", "muted"))
        self.setLayout(
            column(
                tools,
                self.buckets,
                row(self.question, None, self._making),
                self.message,
                self._answers,
                row(None, button("Close", self.reject), self.weigh),
                margin=18,
                gap=10,
            )
        )
        open_at(self, 720, 620)
        self.buckets.selection_changed.connect(self._ask)
        self.buckets.refused.connect(partial(self._say, tone="bad"))
        self.question.changed.connect(self._ask)
        self.takers.doubleClicked.connect(self._go_to_taker)
        self.runner.failed.connect(partial(self._say, tone="bad"))
        self._list()

    def dispose(self) -> None:
        self.runner.close()
        super().dispose()

    def _bucket_columns(self) -> list[Column[Leftover]]:
        matcher = self._matcher

        def patch(bucket: Leftover) -> Swatch:
            return swatches(matcher.theory.predict(leftovers.made_up(matcher, bucket)[None]))[0]

        def recipe(bucket: Leftover) -> str:
            amounts = leftovers.made_up(matcher, bucket)
            return localised_recipe(recipe_in_words(matcher.library, amounts))

        return [
            Column(
                "Bucket",
                lambda each: each.name,
                swatch=patch,
                edit=lambda each, name: self._change(each, name=name),
                width=170,
            ),
            Column(
                "kg",
                lambda each: each.kilograms or None,
                2,
                edit=lambda each, weight: self._change(each, kilograms=weight or 0.0),
                help="What is in it. With none given, there is taken to be enough",
                width=70,
            ),
            Column(
                "Recipe",
                recipe,
                edit=lambda each, text: self._change(
                    each, amounts=typed_amounts(matcher.library, text)
                ),
                stretch=True,
            ),
        ]

    def _list(self, selected: str | None = None) -> None:
        kept = self.session.library.settings.leftovers
        self.buckets.set_rows(kept)
        self.buckets.select([selected or each.id for each in kept[:1]], quietly=True)
        self._ask()

    def _keep(self, buckets: Sequence[Leftover]) -> None:
        change = partial(leftovers.keep_leftovers, leftovers=buckets)
        if buckets and self.session.edit("change of leftovers", change):
            self._list(buckets[0].id)

    def _change(self, bucket: Leftover, **changes: Any) -> None:
        self._keep([replace(bucket, **changes)])

    def _add(self, found: Sequence[Bucket]) -> None:
        self._keep(
            [
                leftovers.as_leftover(self.session.library, it.name, it.amounts, it.kilograms)
                for it in found
            ]
        )

    def _import(self) -> None:
        if paths := ask_files(self, "Open leftovers", "Recipes or readings", SUFFIXES):
            self._say("Reading…")
            self.runner.run(
                lambda _: [
                    it for path in paths for it in leftovers.buckets_in(self._matcher, path)
                ],
                self._add,
            )

    def _delete(self) -> None:
        if buckets := self.buckets.selected_rows():
            self.session.edit(
                "deletion of leftovers", partial(leftovers.delete_leftovers, leftovers=buckets)
            )
            self._list()

    def _ask(self) -> None:
        buckets, target = self.buckets.selected_rows(), self.session.current_target
        matcher = self._matcher
        making = self.question.current == USE_IT
        self._answers.setCurrentWidget(self.lines if making else self.takers)
        self._making.setVisible(making)
        self.runner.cancel()
        self.sheet = None
        self.weigh.setEnabled(False)
        self.lines.set_rows([])
        self.takers.set_rows([])
        self._say("Matching…" * bool(buckets and target))
        if not (buckets and target):
            return
        if not making:
            targets = self.session.library.targets
            self.runner.run(
                lambda job: leftovers.takers(matcher, targets, buckets, job.report),
                self._show_takers,
            )
            return
        try:
            batch = self.batch.within(0.001, 100_000)
        except UserError as error:
            self._say(str(error), "bad")
            return

        bench = self._bench(batch)

        def work(_: object) -> tuple[Recipe, Sheet]:
            recipe = leftovers.using(matcher, target, buckets, batch)
            if not recipe.leftovers:
                names = " or ".join(each.name for each in buckets)
                raise UserError(f"{target.name} can take none of {names}.")
            return recipe, leftover_sheet(matcher.for_target(target), target, recipe, bench)

        self.runner.run(work, lambda found: self._show_use(*found, buckets, batch))

    def _bench(self, kilograms: float) -> Bench:
        """As last used. The recipe is that of the finished batch, so it allows for any reducer."""
        return as_finished(replace(self.session.library.settings.bench, batch=1000 * kilograms))

    def _show_use(
        self, recipe: Recipe, sheet: Sheet, buckets: list[Leftover], batch: float
    ) -> None:
        self.sheet = sheet
        self._use = recipe, buckets, batch
        self.lines.set_rows(sheet.weighing.doses)
        self.weigh.setEnabled(True)
        own = self._matcher.for_target(self.session.current_target)
        (made,) = own.assess(recipe.standard, sheet.weighing.amounts[None])
        outlook = f"ΔE {number(made.differences[0])}. {advice.verdict(made).words}."
        shares = " and ".join(f"“{it.name}” makes {it.share:.0%}" for it in recipe.leftovers)
        self._say(f"{shares} of this batch of {sheet.name}, at {outlook}", "text")

    def _show_takers(self, takers: list[Taker]) -> None:
        self.takers.set_rows(takers)
        self._say("Double-click a shade to use it there." if takers else "No shade can take it.")

    def _go_to_taker(self) -> None:
        if taker := self.takers.current_row():
            self.session.set_current_target(taker.target.id)
            self.question.set_current(USE_IT)
            self._ask()

    def _weigh(self) -> None:
        if self.sheet and self._use and (target := self.session.current_target):
            (recipe, buckets, batch), own = self._use, self._matcher.for_target(target)
            form = BenchForm(self.session, kind_of_batch(own), self._bench(batch), [recipe.amounts])
            sheet_on = partial(leftover_sheet, own, target, recipe)
            use_up = partial(leftovers.use_up, leftovers=buckets, recipe=recipe, batch=batch)
            dialog = _LeftoverSheet(self, self.session, target, form, sheet_on, use_up)
            dialog.accepted.connect(self._list)
            dialog.open()

    def _say(self, message: str, tone: Tone = "muted") -> None:
        self.message.setText(sentence(message, self.session.library))
        set_tone(self.message, tone)


_LINES: list[Column[Dose]] = [
    Column("Weigh", lambda each: each.name + f" ({each.form})" * bool(each.form), stretch=True),
    Column(
        "Quantity",
        lambda each: each.quantity,
        2,
        text=lambda each: f"{localised(each.figure)} {each.unit}",
        width=130,
    ),
]
_TAKERS: list[Column[Taker]] = [
    Column(
        "Shade",
        lambda each: each.target.name,
        swatch=lambda each: swatches(each.recipe.curve[None]),
        stretch=True,
    ),
    Column("Leftover, %", lambda each: 100 * each.recipe.leftover, 0, help="Its share of a batch"),
    Column("ΔE", lambda each: float(each.recipe.differences[0]), 2, width=70),
]
