"""One target's answer: the chart, the recipe in hand, and the lists that it is picked from."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QWidget

from colourmatch_gui.arrays import Floats
from colourmatch_gui.library.records import Status, Work
from colourmatch_gui.matching import advice
from colourmatch_gui.ui.match.chart import Chart
from colourmatch_gui.ui.match.conditions import ConditionsBar
from colourmatch_gui.ui.match.numbers import Numbers
from colourmatch_gui.ui.match.recipe_card import RecipeCard
from colourmatch_gui.ui.match.steer_dialog import steering_in_words
from colourmatch_gui.ui.match.tables import RecipeList, recipe_columns, similar_columns
from colourmatch_gui.ui.match.which_dyes import WhichDyes
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.services.training import OUT_OF_DATE
from colourmatch_gui.ui.trials.panel import TrialsPanel
from colourmatch_gui.ui.trials.repeat_order import open_repeat_order
from colourmatch_gui.ui.trials.status_dialog import StatusDialog
from colourmatch_gui.ui.trials.weigh import open_weigh_sheet
from colourmatch_gui.ui.widgets.controls import (
    GAP,
    Card,
    Segments,
    action,
    button,
    column,
    icon_button,
    splitter,
)
from colourmatch_gui.ui.widgets.preferences import preferences
from colourmatch_gui.ui.widgets.table import Table
from colourmatch_gui.ui.widgets.theme import theme
from colourmatch_gui.workflows.shades.answers import Answer, Similar, choose
from colourmatch_gui.workflows.shades.offers import CHOSEN, PROPOSED, Offer
from colourmatch_gui.workflows.shades.steering import ban, padlock

RECIPES, SIMILAR, TRIALS = "Recipes", "Similar shades", "Trials"


class Results(QWidget):
    def __init__(self, session: Session, steering: QAction, correct: QAction) -> None:
        super().__init__()
        self._session = session
        self.answer: Answer | None = None
        self.offer: Offer | None = None
        self._similar: Similar | None = None
        self.choose = action(self, "&Choose", self._choose, "Ctrl+Return")
        self.weigh = action(self, "&Weigh sheet…", self._weigh, "Ctrl+P")
        self.show_dyes = action(self, "&Which dyes?", self._fold_dyes)
        self.show_dyes.setCheckable(True)

        approve = action(self, "Approve…", self._approve)
        self.chart, self.card = Chart(), RecipeCard(self.choose, self.weigh, correct, approve)
        self.conditions = ConditionsBar(session)
        self.chart.body.insertWidget(1, self.conditions)
        self.numbers = Numbers()
        self.chart.body.addWidget(self.numbers)
        self.dyes = WhichDyes(
            icon_button(
                "close", "Fold away; View › Which dyes? brings it back", self.show_dyes.trigger
            )
        )
        self.recipes: Table[Offer] = RecipeList()
        self.similar: Table[Similar] = RecipeList("Shades are compared over white only.")
        self.trials = TrialsPanel(session)
        self._lists: dict[str, QWidget] = {
            RECIPES: self.recipes,
            SIMILAR: self.similar,
            TRIALS: self.trials,
        }
        self.tabs, stack = Segments(list(self._lists)), QStackedWidget()
        for each in self._lists.values():
            stack.addWidget(each)
        self.steer = button(
            "",
            steering.trigger,
            "quiet",
            "steer",
            "Require, ban or bound colorants, and set what else a recipe must meet",
        )
        lists = Card()
        lists.header.insertWidget(0, self.tabs)
        lists.header.addWidget(self.steer)
        lists.body.addWidget(stack)
        middle = splitter("match-middle", {self.chart: 385, lists: 285}, vertical=True)
        self._side = splitter("match-side", {self.card: 385, self.dyes: 285}, vertical=True)
        self._side.handle(1).setEnabled(False)
        self.chart.installEventFilter(self)
        self.card.grew.connect(self._share_the_side, Qt.ConnectionType.QueuedConnection)
        self.setLayout(column(splitter("match-results", {middle: 725, self._side: 320})))

        self.tabs.changed.connect(lambda name: stack.setCurrentWidget(self._lists[name]))
        self.recipes.selection_changed.connect(self._recipe_picked)
        self.recipes.addActions([self.choose, self.weigh])
        self.similar.selection_changed.connect(self._similar_picked)
        self.dyes.table.selection_changed.connect(self._dyes_picked)
        self.card.amounts.edited.connect(self._edited)
        self.card.amounts.banned.connect(self._ban)
        self.card.amounts.fixed.connect(self._padlock)
        theme().changed.connect(self._draw)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._share_the_side()
        return False

    def _share_the_side(self) -> None:
        """The recipe stands level with the chart, unless it needs some of the dyes' room."""
        height = max(self.chart.height(), self.card.needed)
        self.dyes.fit_into(rest := max(self.height() - GAP - height, 1))
        self._side.setSizes([height, rest])

    def withdraw(self) -> None:
        """Nothing more can be done with the answer on show, since a newer one is on its way."""
        self.answer, self.offer = None, None

    def show_answer(self, answer: Answer) -> None:
        self.answer = answer
        self.steer.setText(f" {steering_in_words(answer.matcher.steering)}")
        self.chart.show_models(answer.matcher.kind, answer.matcher.trained.best)
        self.recipes.set_rows(answer.offers, recipe_columns(answer))
        self.conditions.show_answer(answer)
        self.similar.set_rows(answer.similar, similar_columns(answer))
        self.dyes.show_answer(answer)
        # In ink, paint and plastic, nobody asks which pigments a rival used.
        usual = "shown" if self._work in (Work.PRINT, Work.DYEING) else "folded"
        self.show_dyes.setChecked(preferences().value(f"dyes/{self._work.name}", usual) == "shown")
        self.dyes.setVisible(self.show_dyes.isChecked())
        self.recipes.select([id(answer.offers[0])])
        self.show_standing()

    def show_standing(self) -> None:
        """What must be known before any recipe is read."""
        if self.answer and not self._session.trainer.current:
            self.chart.show_banner(OUT_OF_DATE, "warning")
        elif answer := self.answer:
            # What the search cannot reach, the job's own trials may have.
            reached = answer.offers[0].is_approved or answer.offers[0].recipe.in_reach
            missed = "" if reached else advice.out_of_reach(answer.matcher, answer.match)
            self.chart.show_banner(missed, "bad")

    def _show(self, offer: Offer, source: Table[Any] | None) -> None:
        """`source` is the table that it was picked from, or None if it was edited."""
        assert self.answer
        self.offer = offer
        self._similar = self.similar.current_row() if source is self.similar else None
        for table in (self.recipes, self.similar, self.dyes.table):
            if table is not source and table.selected_rows():
                table.select([], quietly=True)
        self.card.show_offer(self.answer, offer, same_colorants=source is None)
        self.numbers.show_recipe(offer.recipe)
        self.choose.setText("Un&choose" if offer.origin in (CHOSEN, PROPOSED) else "&Choose")
        self.weigh.setText("Repeat &order…" if offer.is_approved else "&Weigh sheet…")
        self.card.choose.setHidden(offer.is_approved)
        self.card.weigh.setText(self.weigh.text().replace("&", ""))
        self.card.choose.setText(self.choose.text().replace("&", ""))
        self._draw()

    def _draw(self) -> None:
        if self.answer and self.offer:
            self.chart.show_offer(
                self.answer,
                self.offer,
                self._session.library.trials_of(self.answer.target),
                self._similar,
            )

    def _recipe_picked(self) -> None:
        if self.answer and (offer := self.recipes.current_row()):
            self._show(offer, self.recipes)

    def _dyes_picked(self) -> None:
        if self.answer and (dyes := self.dyes.table.current_row()) and dyes.recipe:
            offer = Offer(dyes.recipe, self.answer.matcher, "Same-dye")
            self._show(self.answer.hindsight.on_offer(offer), self.dyes.table)

    def _similar_picked(self) -> None:
        if self.answer and (shade := self.similar.current_row()):
            start = Offer(self.answer.match.recipes[0], self.answer.matcher)
            offer = start.with_amounts(shade.amounts, "Borrowed")
            self._show(self.answer.hindsight.on_offer(offer), self.similar)

    def _edited(self, amounts: Floats) -> None:
        if self.answer and self.offer:
            whole = self.answer.matcher.measured_space.complete(amounts).round(12)
            self._show(self.offer.with_amounts(whole, "Edited"), None)

    def _ban(self, colorant: int) -> None:
        colorant_id = self._session.library.colorants[colorant].id
        target_id = self._session.current_target_id
        self._session.edit("steering", partial(ban, colorant_id=colorant_id, target_id=target_id))

    def _padlock(self, colorant: int, amount: float | None) -> None:
        if self.answer:
            ids = self.answer.target.id, self._session.library.colorants[colorant].id
            self._session.edit("padlock", lambda library: padlock(library, *ids, amount))

    def _choose(self) -> None:
        if self.answer and self.offer and not self.offer.is_approved:
            recipe = None if self.offer.origin in (CHOSEN, PROPOSED) else self.offer.recipe
            self._session.edit(
                "choice of recipe", partial(choose, target_id=self.answer.target.id, recipe=recipe)
            )

    def _approve(self) -> None:
        if self.answer and self.answer.passed:
            StatusDialog(self, self._session, [self.answer.passed], Status.APPROVED).open()

    def _weigh(self) -> None:
        if self.answer and self.offer and self.offer.is_approved:
            open_repeat_order(self, self._session, self.answer.target)
        elif self.answer and self.offer:
            open_weigh_sheet(
                self,
                self._session,
                self.answer.target,
                self.offer.recipe.amounts,
                self.offer.advisor,
                source=self.offer.origin,
            )

    @property
    def _work(self) -> Work:
        return self._session.library.settings.work

    def _fold_dyes(self) -> None:
        self.dyes.setVisible(self.show_dyes.isChecked())
        self._share_the_side()
        state = "shown" if self.show_dyes.isChecked() else "folded"
        preferences().setValue(f"dyes/{self._work.name}", state)
