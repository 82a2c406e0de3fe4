"""The recipe in hand: how it will look, how likely it is to pass, and its amounts."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QScrollArea, QWidget

from colourmatch_gui.reports.figures import localised_recipe
from colourmatch_gui.ui.match.amounts import AmountsEditor
from colourmatch_gui.ui.widgets.controls import (
    Card,
    action_button,
    button,
    column,
    icon_button,
    row,
)
from colourmatch_gui.ui.widgets.lights import UnderLights
from colourmatch_gui.ui.widgets.message import show_message
from colourmatch_gui.ui.widgets.swatch import swatch_icon
from colourmatch_gui.ui.widgets.text import label, menu_text, number, sentence, set_tone, tooltip
from colourmatch_gui.units import UNKNOWN_UNIT
from colourmatch_gui.workflows.shades.answers import Answer
from colourmatch_gui.workflows.shades.offers import Offer

_MARKS = {"good": "✓ ", "text": "", "warning": "≈ ", "bad": "✕ "}


def chance_text(chance: float | None) -> str:
    """To the nearest 5%, and never certain: it comes from a hundred or so prints."""
    if chance is None:
        return "–"
    return "<5%" if chance <= 0.025 else ">95%" if chance >= 0.975 else f"{5 * round(20 * chance)}%"


def headed(answer: Answer, title: str) -> str:
    unit = answer.matcher.library.settings.unit
    return title if unit == UNKNOWN_UNIT else f"{title}, {unit}"


class RecipeCard(Card):
    grew = Signal()  # `needed` has changed

    def __init__(self, choose: QAction, weigh: QAction, correct: QAction, approve: QAction) -> None:
        add = icon_button("add", "Add a colorant", self._offer_colorants)
        super().__init__("Recipe", tools=[add])
        self._shown: tuple[Answer, Offer] | None = None
        self.needed = 0  # the height that shows all of the recipe
        self.lights, self.amounts = UnderLights(), AmountsEditor(after=add)
        self.lights.setFixedHeight(98)
        self.lights.setToolTip(tooltip("The target on the left, the prediction on the right"))
        self.verdict, self.chance = label(kind="heading", wrap=True), label(tone="muted", wrap=True)
        self.cautions = label(tone="warning", wrap=True)
        self.checks = button("Check mixtures to make…", self._show_checks)
        self._content, self._scroller = QWidget(), QScrollArea(widgetResizable=True)
        outlook = column(self.verdict, self.chance, gap=1)
        self._inner = column(self.lights, outlook, self.amounts, row(self.checks, None), None)
        self._content.setLayout(self._inner)
        self._scroller.setWidget(self._content)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.choose = action_button(choose)
        self.passed, self.approve = label(tone="good", wrap=True), action_button(approve)
        self.body.addLayout(news := row(self.passed, self.approve, gap=6))
        news.setStretch(0, 1)
        self.body.addWidget(self._scroller, 1)
        # These stay in view, however many amounts there are to scroll through.
        self.body.addWidget(self.cautions)
        self.body.addWidget(self.amounts.problem)
        self.weigh = action_button(weigh, "primary")
        self.body.addLayout(row(self.choose, self.weigh, action_button(correct), gap=6))

    def show_offer(self, answer: Answer, offer: Offer, same_colorants: bool = False) -> None:
        """With `same_colorants`, one dragged down to nothing keeps its line."""
        if not self._shown or self._shown[0] is not answer:
            self.needed = 0
        self._shown, recipe = (answer, offer), offer.recipe
        if not same_colorants:
            space = answer.matcher.measured_space
            listed = np.flatnonzero(
                (recipe.amounts > 0) | (np.arange(len(space.roles)) == space.filler)
            )
            self.amounts.list_colorants(
                answer, sorted(listed.tolist(), key=lambda at: not space.is_colour[at])
            )
        self.amounts.show_amounts(recipe.amounts)
        self.amounts.show_changes(offer.changes)
        self.title.setText(headed(answer, f"{offer.origin} recipe".strip().capitalize()))
        self.lights.show_colours(
            recipe.standard.profile,
            recipe.standard.labs,
            recipe.labs,
            list(recipe.delta_e.values()),
        )
        if trial := answer.passed:
            self.passed.setText(f"✓ Trial {trial.number} passed, and needs no correction.")
        for each in (self.passed, self.approve):
            each.setVisible(trial is not None)
        words, tone = offer.verdict
        self.verdict.setText(f"{_MARKS[tone]}{words}")
        set_tone(self.verdict, tone)
        self.chance.setText(sentence("\n".join(_outlook(offer)), answer.matcher.library))
        self.chance.setToolTip(
            tooltip(
                ""
                if recipe.chance is None
                else (
                    "From how far held-out samples like this one missed. Nine in ten would be "
                    f"within ΔE {number(recipe.likely_worst, 1)} under the main light."
                )
            )
        )
        cautions = offer.cautions
        self.cautions.setText(sentence(" ".join(cautions), answer.matcher.library))
        self.cautions.setVisible(bool(cautions))
        self.checks.setVisible(bool(offer.check_mixtures))
        self._make_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.needed = 0
            self._make_room()

    def _make_room(self) -> None:
        """Within one answer it only grows, so that the pairs beneath do not jump about."""
        self._inner.activate()
        self.body.activate()
        margins = self.contentsMargins() + self.body.contentsMargins()
        width = self.width() - margins.left() - margins.right()
        wraps = self.body.hasHeightForWidth()
        height = self.heightForWidth(self.width()) if wraps else self.sizeHint().height()
        around = height - self._scroller.sizeHint().height()
        if (needed := around + self._content.heightForWidth(width)) > self.needed:
            self.needed = needed
            self.grew.emit()

    def _offer_colorants(self) -> None:
        if self._shown is None:
            return
        answer, menu = self._shown[0], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for at, colorant in enumerate(answer.matcher.library.colorants):
            if (
                at not in self.amounts.listed
                and colorant.available
                and answer.matcher.measured_space.most[at]
            ):
                menu.addAction(
                    swatch_icon(answer.colorant_swatches[at]),
                    menu_text(colorant.name),
                    partial(self._add, at),
                )
        menu.popup(self.mapToGlobal(self.header.geometry().bottomRight()))

    def _add(self, colorant: int) -> None:
        if self._shown:
            self.amounts.list_colorants(self._shown[0], [*self.amounts.listed, colorant])
            self.amounts.show_amounts(self._shown[1].recipe.amounts)
            self._make_room()
            self.amounts.lines[len(self.amounts.listed) - 1].slider.setFocus()

    def _show_checks(self) -> None:
        if self._shown:
            listed = self._shown[1].check_mixtures
            text = (
                "Make and measure these, then add them on the Library page. "
                "They show how these colorants mix."
            )
            show_message(self, "Check mixtures", text, "\n".join(map(localised_recipe, listed)))


def _outlook(offer: Offer) -> list[str]:
    recipe = offer.recipe
    slight = [f"{recipe.miss.capitalize()}."] * bool(recipe.in_reach and recipe.miss)
    if offer.trial:
        return [*slight, *offer.history]
    if offer.is_correction:
        return [*slight, "Allows for how the trials came out."]
    chance = offer.why_no_chance or f"Chance of passing first time: {chance_text(recipe.chance)}"
    return [*slight, chance, *offer.history]
