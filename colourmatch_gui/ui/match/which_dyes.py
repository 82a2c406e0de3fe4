"""Which dyes the target was made from: the ranked sets and pairs, and the CP-ANN's own answer."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from colourmatch_gui.library.amounts import recipe_in_words
from colourmatch_gui.matching import advice
from colourmatch_gui.matching.matcher import DyeSet
from colourmatch_gui.reports.figures import localised_recipe
from colourmatch_gui.ui.match.tables import RecipeList, listed_whole
from colourmatch_gui.ui.widgets.controls import Card, Segments, column
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.text import ElidedLabel, label, number, tooltip
from colourmatch_gui.ui.widgets.theme import theme
from colourmatch_gui.words import in_order
from colourmatch_gui.workflows.shades.answers import Answer

ANY, PAIRS = "Any", "Pairs"
_OTHERS = "Other dyes"


class Votes(QWidget):
    """A bar for each colorant, in its own colour."""

    def __init__(self) -> None:
        super().__init__()
        self.bars: Sequence[tuple[str, str, float]] = ()  # name, colour, output
        self.setFixedHeight(20)
        self.setAccessibleName("The CP-ANN's output for each colorant")

    def paintEvent(self, event: QPaintEvent) -> None:
        step = self.width() / max(len(self.bars), 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for at, (_, colour, output) in enumerate(self.bars):
                track = QRectF(at * step, 0, step - min(4, step / 4), self.height())
                for box, fill in (
                    (track, theme().colours.grid),
                    (track.adjusted(0, (1 - output) * (self.height() - 4), 0, 0), colour),
                ):
                    painter.setBrush(QColor(fill))
                    painter.drawRoundedRect(box, 2, 2)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.bars:
            name, _, output = self.bars[
                min(event.pos().x() * len(self.bars) // self.width(), len(self.bars) - 1)
            ]
            QToolTip.showText(event.globalPos(), tooltip(f"{name}: {number(output)}"), self)
            return True
        return super().event(event)


class WhichDyes(Card):
    def __init__(self, fold: QWidget) -> None:
        view = Segments([ANY, PAIRS])
        super().__init__("Which dyes?", tools=[view, fold])
        self.view = view
        self.view.setToolTip(tooltip("Rank sets of one to four dyes, or pairs alone"))
        self.view.changed.connect(self._list)
        self._answer: Answer | None = None
        self.table: Table[DyeSet] = RecipeList()
        self.table.setMinimumHeight(76)  # the heading, and a set that takes two lines
        self.notes, self.named, self.votes = (
            label(tone="muted", wrap=True),
            ElidedLabel(tone="muted"),
            Votes(),
        )
        self.body.addWidget(self.table, 1)
        self._cp_ann = QWidget()
        self._cp_ann.setLayout(column(self.named, self.votes, gap=6))
        self.body.addWidget(self.notes)
        self.body.addWidget(self._cp_ann)

    def fit_into(self, height: int) -> None:
        """The CP-ANN's bars give way, rather than hide an amount in the recipe above."""
        self._cp_ann.show()
        self._cp_ann.setVisible(height >= self.minimumSizeHint().height())

    def show_answer(self, answer: Answer) -> None:
        self._answer, match, matcher, names = (
            answer,
            answer.match,
            answer.matcher,
            answer.short_names,
        )
        self.table.empty_text = (
            "Dyes are named over white only."
            if matcher.over_black
            else "A colour with no curve says nothing about its dyes."
            if match.votes is None
            else "This library has only one colour."
        )
        self._list()
        notes = advice.dye_notes(matcher, match)
        if match.pairs and match.pairs[0].colorants != match.dye_sets[0].colorants:
            pair = match.pairs[0]
            notes.append(f"If it is a pair, it is most likely {_named(answer, pair)}.")
        # The line over the bars says who taught the CP-ANN.
        self.notes.setText(next((note for note in notes if note != advice.TAUGHT_BY_KM), ""))
        self.notes.setToolTip(tooltip(in_order("\n".join(notes))))
        self.notes.setVisible(bool(self.notes.text()))
        for part in (self.named, self.votes):
            part.setVisible(match.votes is not None)
        if match.votes is not None:
            colours = np.flatnonzero(matcher.measured_space.is_colour)
            self.votes.bars = [
                (names[at], answer.colorant_swatches[at].hex, float(match.votes[at]))
                for at in colours.tolist()
            ]
            self.votes.update()
            strongest = sorted(self.votes.bars, key=lambda bar: -bar[2])[:3]
            source = "CP-ANN, taught by KM" if matcher.trained.models.predicted_pairs else "CP-ANN"
            named = (f"{name} {number(output)}" for name, _, output in strongest if output >= 0.05)
            self.named.setText(in_order(f"{source}: {', '.join(named)}"))

    def _list(self) -> None:
        if answer := self._answer:
            match, rows = answer.match, list(answer.match.pairs)
            if self.view.current == ANY and match.dye_sets:
                rows = [*match.dye_sets, DyeSet((), match.other_dyes, None)]
                rows.sort(key=lambda each: -each.probability)
            self.table.set_rows(rows, _columns(answer, self.view.current == PAIRS))


def _named(answer: Answer, dyes: DyeSet) -> str:
    return " + ".join(answer.short_names[at] for at in dyes.colorants) or _OTHERS


def _columns(answer: Answer, with_swatches: bool) -> list[Column[DyeSet]]:
    """Three or four swatches would leave no room for the names."""

    def tip(dyes: DyeSet) -> str:
        if dyes.recipe:
            return localised_recipe(recipe_in_words(answer.matcher.library, dyes.recipe.amounts))
        if dyes.colorants:
            return f"{_named(answer, dyes)}: ruled out by your limits, or holds a brightener"
        return "Any set that is not listed, or dyes that this library does not have"

    return [
        Column(
            "Dyes",
            lambda dyes: listed_whole(answer.short_names[at] for at in dyes.colorants) or _OTHERS,
            swatch=lambda dyes: (
                [answer.colorant_swatches[at] for at in dyes.colorants] * with_swatches
            ),
            tone=lambda dyes: "text" if dyes.colorants else "muted",
            tip=tip,
            stretch=True,
            cut_at_end=True,
        ),
        Column(
            "Likely",
            lambda dyes: dyes.probability,
            2,
            text=lambda dyes: _percent(dyes.probability),
            help="The probability that the target was made from just these",
        ),
        Column(
            "ΔE",
            lambda dyes: float(dyes.recipe.differences[0]) if dyes.recipe else None,
            1,
            help="Of their best recipe, under the main light. "
            "A dash means that no recipe of these is offered.",
        ),
    ]


def _percent(share: float) -> str:
    return "<1%" if share < 0.005 else ">99%" if share > 0.995 else f"{share:.0%}"
