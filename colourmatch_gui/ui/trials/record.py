"""Recording a measurement as a trial: which trial, which reading, and what was really weighed."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.profile import light_label
from colourmatch_gui.colorimetry.screen import swatches_of_lab
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.records import Target, Trial
from colourmatch_gui.library.teaching import trial_title
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.reports.figures import localised_recipe
from colourmatch_gui.spectra.reading import FILM_WEIGHTS, Reading
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.services.session_dialog import SessionDialog
from colourmatch_gui.ui.trials.weighed_form import WeighedForm
from colourmatch_gui.ui.widgets.controls import button, column, row
from colourmatch_gui.ui.widgets.number_field import NumberField, as_typed
from colourmatch_gui.ui.widgets.swatch import SwatchPair
from colourmatch_gui.ui.widgets.text import label, menu_text, number, sentence, set_tone
from colourmatch_gui.workflows.quality.comparison import compare, shade_of
from colourmatch_gui.workflows.shades import trials
from colourmatch_gui.workflows.shades.recording import (
    as_made,
    doubts_about,
    likeliest_pair,
    trials_to_record,
)

_AS_PLANNED = "As planned"
NO_MODELS = "Trials need the library’s models. Try again once they are trained."


def record_trial(
    parent: QWidget,
    session: Session,
    target: Target,
    readings: list[Reading],
    fallback_amounts: Floats | None,
    trial: Trial | None = None,
) -> "RecordDialog | None":
    """Opens without blocking, on `trial` or else on the one that the readings most look like."""
    matcher = session.trainer.matcher(target=target)
    if not readings or matcher is None:
        session.notify(NO_MODELS if readings else "A trial needs a measured curve; this has none.")
        return None
    dialog = RecordDialog(parent, session, matcher, target, readings, fallback_amounts, trial)
    dialog.open()
    return dialog


def _choice(items: list[str]) -> QComboBox:
    box = QComboBox(minimumContentsLength=30, maxVisibleItems=16)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.addItems(items)
    return box


class RecordDialog(SessionDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        matcher: Matcher,
        target: Target,
        readings: list[Reading],
        fallback: Floats | None,
        trial: Trial | None,
    ) -> None:
        super().__init__(parent, session, f"Record a trial of {target.name}")
        self.setMinimumWidth(580)
        self._matcher, self._target = matcher, target
        library, self._readings = session.library, readings
        self._trials = trials_to_record(matcher, library, target, fallback)
        *known, new = self._trials
        self._recorded: Trial | None = None

        self.trial = _choice([*map(self._title, known), f"A new trial, {new.number}"])
        self.reading = _choice([_describe(at, each) for at, each in enumerate(readings, 1)])
        self.reading.setEnabled(len(readings) > 1)
        waiting = [it for it in known if (it.id == trial.id if trial else not it.reading)] or [new]
        expected = np.array([trials.curve_of(each) for each in waiting])
        which, reading = likeliest_pair(target, expected, readings)
        self.trial.setCurrentIndex(self._trials.index(waiting[which]))
        self.reading.setCurrentIndex(reading)
        self.weighed = WeighedForm(matcher)
        self.pair = SwatchPair("Standard", "Trial")
        self.pair.setFixedSize(190, 72)
        self.verdict, self.figures = label(kind="title", wrap=True), label(wrap=True)
        self.doubts = label(tone="warning", wrap=True)
        self.save = button("Save", self._save, "primary")

        form = QFormLayout(verticalSpacing=8, horizontalSpacing=14)
        form.addRow("Trial", self.trial)
        form.addRow("Reading", self.reading)
        self.film = NumberField("Film weight", None, self._check)
        self.film.setFixedWidth(self.fontMetrics().horizontalAdvance(_AS_PLANNED) + 32)
        if matcher.is_film:
            form.addRow("Film weight", row(self.film, label("% of the usual", "muted"), None))
        result = row(self.pair, column(None, self.verdict, self.figures, None, gap=2), gap=14)
        result.setStretch(1, 1)
        footer = row(None, button("Cancel", self.reject), self.save)
        self.setLayout(
            column(form, result, self.weighed, self.doubts, None, footer, margin=18, gap=12)
        )
        self.trial.currentIndexChanged.connect(self._show_trial)
        self.reading.currentIndexChanged.connect(self._check)
        self.weighed.changed.connect(self._check)
        self._show_trial()

    def _title(self, trial: Trial) -> str:
        state = " (measured)" if trial.reading else ""
        recipe = localised_recipe(trials.recipe_of(self.session.library, trial))
        return f"{trial_title(trial).capitalize()}{state}: {recipe}"

    def _show_trial(self) -> None:
        self.weighed.show_trial(self._trials[self.trial.currentIndex()])
        self._check()

    def _check(self) -> None:
        library, target = self.session.library, self._target
        trial, reading = (
            self._trials[self.trial.currentIndex()],
            self._readings[self.reading.currentIndex()],
        )
        self._show_result(reading)
        self.film.setPlaceholderText(as_typed(reading.film) if reading.film else _AS_PLANNED)
        try:
            if not self.film.is_empty:
                reading = reading._replace(film=self.film.within(*FILM_WEIGHTS))
            amounts, trial = self.weighed.amounts, self.weighed.amend(trial)
            self._recorded = as_made(self._matcher, library, trial, reading, amounts)
            doubts = doubts_about(self._matcher, library, target, self._recorded)
        except UserError as error:
            self._recorded, doubts = None, [str(error)]
        self.doubts.setText(sentence("\n\n".join(doubts), library))
        self.doubts.setVisible(bool(doubts))
        set_tone(self.doubts, "warning" if self._recorded else "bad")
        self.save.setEnabled(self._recorded is not None)
        self.save.setText(
            f"Save {menu_text(trial_title(trial))}" + " anyway" * bool(doubts and self._recorded)
        )
        # Enter must not wave a doubtful trial through.
        self.save.setDefault(not doubts)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def _show_result(self, reading: Reading) -> None:
        found = compare(
            shade_of(self._target), reading, self.session.library.terms_for(self._target)
        )
        profile, labs = found.profile, np.array([found.standard_labs[0], found.batch_labs[0]])
        self.pair.set_swatches(*swatches_of_lab(labs, profile.main_light, profile.observer))
        self.verdict.setText(found.verdict)
        set_tone(self.verdict, "good" if found.passed else "bad")
        lights = zip(profile.lights, found.delta_e, strict=True)
        figures = "   ".join(f"{light_label(light)} {number(value)}" for light, value in lights)
        self.figures.setText(f"ΔE {figures}\n{found.words.capitalize()}")

    def _save(self) -> None:
        if trial := self._recorded:
            change = partial(trials.save_trial, trial=trial)
            if self.session.edit(f"measurement of {trial_title(trial)}", change):
                self.accept()
            else:
                self.doubts.setText("The library did not take the trial; the main window says why.")
                self.doubts.show()


def _describe(place: int, reading: Reading) -> str:
    when = f"{reading.measured_at:%Y-%m-%d %H:%M}" if reading.measured_at else ""
    details = (str(reading.conditions), reading.backing and f"over {reading.backing}", when)
    return ", ".join(filter(None, (reading.name or f"Curve {place}", *details)))
