"""The tables of recipes and of similar shades."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QApplication, QHeaderView

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.profile import light_label
from colourmatch_gui.colorimetry.screen import Swatch
from colourmatch_gui.library.amounts import recipe_in_words
from colourmatch_gui.reports.figures import localised_recipe
from colourmatch_gui.ui.match.amounts import amount_text
from colourmatch_gui.ui.match.recipe_card import chance_text, headed
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.text import number
from colourmatch_gui.ui.widgets.theme import Tone
from colourmatch_gui.words import in_order
from colourmatch_gui.workflows.shades.answers import Answer, Similar
from colourmatch_gui.workflows.shades.offers import Offer

Row = TypeVar("Row")
_CELL_PADDING = 24
_UNBROKEN = {ord(" "): "\N{NO-BREAK SPACE}", ord("-"): "-\N{WORD JOINER}"}
_AS_TYPED = str.maketrans("\N{NO-BREAK SPACE}", " ", "\N{WORD JOINER}")


class RecipeList(Table[Row]):
    """A recipe too long for its column runs on to more lines, since any part of it may matter."""

    def __init__(self, empty_text: str = "") -> None:
        super().__init__([Column("Recipe", str)], multiple=False, empty_text=empty_text)
        self.setWordWrap(True)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        rows = self.verticalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().sectionResized.connect(lambda: rows.resizeSections())

    def paintEvent(self, event: QPaintEvent) -> None:
        """A row that the lower edge would cut is left for the scroll bar to bring."""
        box = event.rect()
        cut = self.rowAt(self.viewport().height())
        if cut >= 0 and (top := self.rowViewportPosition(cut)) > 0:
            box.setBottom(min(box.bottom(), top - 1))
        if box.isValid():
            super().paintEvent(QPaintEvent(box))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()

    def copy(self) -> None:
        """Without the unseen marks that lay a recipe out, which would spoil a look-up by name."""
        super().copy()
        clipboard = QApplication.clipboard()
        clipboard.setText(clipboard.text().translate(_AS_TYPED))

    def sizeHintForRow(self, place: int) -> int:
        """Qt's own forgets the style sheet's padding, and so loses a recipe's last word."""
        metrics, tallest = self.fontMetrics(), 0
        for at, column in enumerate(self.columns):
            if column.stretch:
                cell = self.model().index(place, at)
                icon = cell.data(Qt.ItemDataRole.DecorationRole)
                patches = icon.actualSize(self.iconSize()).width() if icon else 0
                room = self.columnWidth(at) - patches - _CELL_PADDING
                box = metrics.boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, cell.data())
                tallest = max(tallest, box.height())
        return tallest + self.verticalHeader().defaultSectionSize() - metrics.height()


def _listed(answer: Answer, amounts: Floats) -> list[int]:
    """Its colours and then its white, but not what only makes up the total."""
    space = answer.matcher.measured_space
    used = [at for at in np.flatnonzero(amounts).tolist() if at != space.filler]
    return sorted(used, key=lambda at: not space.is_colour[at])


def short_recipe(answer: Answer, amounts: Floats) -> str:
    parts = (
        f"{amount_text(amounts[at], 3)} {answer.short_names[at]}" for at in _listed(answer, amounts)
    )
    return listed_whole(parts) or "No colorant"


def listed_whole(parts: Iterable[str]) -> str:
    """A line breaks between colorants, unless one is too long to keep in one piece."""
    whole = (part.translate(_UNBROKEN) if len(part) < 24 else part for part in parts)
    return in_order(" + ".join(whole))


def _light_columns(answer: Answer, differences: Callable[[Row], Floats]) -> list[Column[Row]]:
    standard = answer.standard

    def under(at: int, light: str) -> Column[Row]:
        def fails(row: Row) -> bool:
            return bool(differences(row)[at] > standard.tolerances[at])

        def tone(row: Row) -> Tone:
            return "bad" if fails(row) else "text"

        return Column(
            light_label(light),
            lambda row: float(differences(row)[at]),
            2,
            text=lambda row: "✕ " * fails(row) + number(differences(row)[at]),
            tone=tone,
            help=f"{standard.profile.formula.label} from the target under {light_label(light)}",
        )

    return [under(at, light) for at, light in enumerate(standard.lights)]


def recipe_columns(answer: Answer) -> list[Column[Offer]]:
    library = answer.matcher.library

    def patches(offer: Offer) -> list[Swatch]:
        return [answer.colorant_swatches[at] for at in _listed(answer, offer.recipe.amounts)]

    columns: list[Column[Offer]] = [
        Column(
            headed(answer, "Recipe"),
            lambda offer: (
                (offer.origin and f"{offer.origin}: ")
                + short_recipe(answer, offer.recipe.amounts)
                + " (not available)" * bool(offer.unavailable)
            ),
            swatch=patches,
            tone=lambda offer: "warning" if offer.unavailable else "text",
            tip=lambda offer: localised_recipe(recipe_in_words(library, offer.recipe.amounts)),
            cut_at_end=True,
            stretch=True,
            width=200,
        ),
        *_light_columns(answer, lambda offer: offer.recipe.differences),
    ]
    figures: list[Column[Offer]] = [
        Column(
            "Pass",
            lambda offer: offer.recipe.chance,
            2,
            text=lambda offer: chance_text(offer.recipe.chance),
            help="The chance of passing first time",
        ),
        Column(
            "Used",
            lambda offer: offer.recipe.usage and offer.recipe.usage.shades,
            0,
            text=_times_used,
            tone=lambda offer: "warning" if _times_used(offer) == "New pair" else "text",
            tip=lambda offer: "\n".join(offer.history),
            help="For how many shades just these colours have been used. "
            "A new set has never been used whole; in a new pair, two have never been mixed.",
        ),
        Column(
            "MI",
            lambda offer: offer.recipe.metamerism,
            2,
            help=f"Metamerism index ({answer.standard.profile.index_in_words}), "
            "under the worst of the other lights",
        ),
        Column(
            "Fit",
            lambda offer: offer.recipe.curve_fit and 100 * offer.recipe.curve_fit,
            1,
            help="RMS distance from the target curve, in % reflectance",
        ),
        Column(
            "Drift",
            lambda offer: offer.recipe.drift,
            1,
            help="How far the shade itself shifts under the other lights, as ΔE",
        ),
        Column(
            "Opacity",
            lambda offer: offer.recipe.opacity,
            0,
            tone=lambda offer: "bad" if offer.recipe.too_sheer else "text",
            help="The contrast ratio: Y over black, in percent of Y over white",
        ),
        Column(
            "Cost",
            lambda offer: offer.recipe.cost,
            2,
            help="Of the colorants, for each kilogram made or dyed",
        ),
    ]
    return columns + [
        each for each in figures if any(each.value(offer) is not None for offer in answer.offers)
    ]


def _times_used(offer: Offer) -> str:
    usage = offer.recipe.usage
    return "–" if usage is None else usage.in_brief


def similar_columns(answer: Answer) -> list[Column[Similar]]:
    substrate: Column[Similar] = Column("On", lambda shade: shade.substrate)
    return [
        Column(
            "Measured shade",
            lambda shade: shade.name + " (approved)" * shade.approved,
            swatch=lambda shade: shade.swatch,
        ),
        *[substrate] * bool(answer.matcher.library.substrates),
        Column(
            headed(answer, "Recipe"),
            lambda shade: short_recipe(answer, shade.amounts),
            stretch=True,
            width=160,
        ),
        *_light_columns(answer, lambda shade: shade.differences),
    ]
