"""The target's curve with the predictions beside it, and their difference beneath."""

from collections.abc import Sequence
from itertools import cycle

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox

from colourmatch_gui.colorimetry.screen import swatches
from colourmatch_gui.library.records import Trial
from colourmatch_gui.models.forward import ModelKind
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.views import View, is_flat
from colourmatch_gui.ui.widgets.controls import Card, Segments
from colourmatch_gui.ui.widgets.spectrum_plot import (
    DASHED,
    DOTTED,
    Curve,
    SpectrumPlot,
    link_cursors,
)
from colourmatch_gui.ui.widgets.text import label, set_tone, tooltip
from colourmatch_gui.ui.widgets.theme import Tone, theme
from colourmatch_gui.workflows.shades.answers import Answer, Similar
from colourmatch_gui.workflows.shades.offers import CHOSEN, Offer

_TRIALS_DRAWN = 3
# Trials are all much the same colour.
_MEASURED_STYLES = (Qt.PenStyle.DashDotLine, Qt.PenStyle.SolidLine, Qt.PenStyle.DashDotDotLine)


class Chart(Card):
    def __init__(self) -> None:
        self.view = Segments([view.value for view in View])
        self.model = Segments([kind.label for kind in ModelKind])
        self.view_list = QComboBox()
        self.view_list.setAccessibleName("View")
        self.view_list.addItems(list(self.view.buttons))
        super().__init__("Target", tools=[self.view, self.view_list, self.model])
        self.setMinimumWidth(400)
        self.banner = label(wrap=True)
        self.plot = SpectrumPlot()
        self.plot.put_key_above()
        self.difference = SpectrumPlot(None, "Δ (%)")
        self.difference.setToolTip(tooltip("Predicted minus target reflectance"))
        self.difference.setMaximumHeight(116)
        link_cursors(self.plot, self.difference)
        self.body.addWidget(self.banner)
        self.body.addWidget(self.plot, 2)
        self.body.addWidget(self.difference, 1)
        self.view.changed.connect(self.view_list.setCurrentText)
        self.view_list.currentTextChanged.connect(self._view_chosen)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The views fold into a list where they would crowd out the target's name."""
        roomy = self.width() > self.view.sizeHint().width() + self.model.sizeHint().width() + 170
        self.view.setVisible(roomy)
        self.view_list.setVisible(not roomy)

    def _view_chosen(self, name: str) -> None:
        self.view.set_current(name)
        self.plot.set_view(View(name))
        self.plot.show_wavelengths(self.difference.isHidden())

    def show_banner(self, text: str, tone: Tone) -> None:
        self.banner.setText(text)
        self.banner.setVisible(bool(text))
        set_tone(self.banner, tone)

    def show_models(self, chosen: ModelKind, best: ModelKind) -> None:
        """The perceptron is offered only where it has earned a place."""
        self.model.set_current(chosen.label)
        for kind in ModelKind:
            choice = self.model.buttons[kind.label]
            choice.setVisible(kind is not ModelKind.ANN or kind in (chosen, best))
            choice.setToolTip(
                tooltip("The default for this library; see Models" if kind is best else "")
            )

    def show_offer(
        self, answer: Answer, offer: Offer, trials: Sequence[Trial], similar: Similar | None
    ) -> None:
        standard, recipe, matcher = answer.standard, offer.recipe, answer.matcher
        own, moved = offer.advisor is matcher, "Adjusted" if offer.proven else "Corrected"
        if offer.trial:
            own, moved = False, f"{offer.origin}, trial {offer.trial.number}"
        band = None if recipe.band is None else (recipe.band[0], recipe.band[1])
        predictions = [
            Curve(matcher.kind.label if own else moved, recipe.curve, None, DASHED, 1.6, band)
        ]
        if own:
            other = ModelKind.HYBRID if matcher.kind is ModelKind.KM else ModelKind.KM
            predictions.append(
                Curve(
                    other.label,
                    matcher.model(other).predict(recipe.amounts),
                    theme().colours.accent,
                    DOTTED,
                    1.6,
                )
            )
        saved = answer.target.chosen.predicted if answer.target.chosen else None
        if saved is not None and offer.origin == CHOSEN and abs(saved - recipe.curve).max() > 0.001:
            predictions.append(
                Curve("As predicted when chosen", saved, theme().colours.muted, DOTTED, 1.2)
            )

        measured = [
            (f"Trial {trial.number}", on_bands([trial.reading])[0])
            for trial in trials
            if trial.reading and trial is not offer.trial
        ][-_TRIALS_DRAWN:]
        measured += [(similar.name, similar.curve)] if similar else []
        others = [
            Curve(name, curve, swatches(curve)[0].hex, style, 1.2)
            for (name, curve), style in zip(measured, cycle(_MEASURED_STYLES))
        ]
        target = (
            []
            if standard.curve is None
            else [Curve("Target", standard.curve, swatches(standard.curve)[0].hex, width=3.2)]
        )
        if target and is_flat(target[0].reflectance):
            target[0] = target[0]._replace(name="Target (flat)")
        self.title.setText(answer.target.name)
        self.plot.set_curves([*target, *predictions, *others])
        self.difference.setVisible(standard.curve is not None)
        self.plot.show_wavelengths(standard.curve is None)
        if standard.curve is not None:
            self.difference.set_curves(
                [
                    each._replace(reflectance=100 * (each.reflectance - standard.curve), band=None)
                    for each in (*predictions, *others)
                ]
            )
