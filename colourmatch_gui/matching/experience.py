"""What a trained library knows, whatever is asked of it. Every matcher of it shares one."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.colorimetry.difference import delta_e
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.library.lists import under
from colourmatch_gui.library.lookups import BY_STATE, WITHDRAWN
from colourmatch_gui.library.records import Library, Status
from colourmatch_gui.library.teaching import targets_of, teaching_samples, teaching_trials
from colourmatch_gui.matching.opacity import Opacity
from colourmatch_gui.models.dye_sets.evidence import SetFinder
from colourmatch_gui.models.dye_sets.habits import Habits
from colourmatch_gui.models.forward import ModelKind
from colourmatch_gui.models.held_out_errors import HeldOutErrors
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.reading import MeasuringConditions
from colourmatch_gui.training.naming import set_finder
from colourmatch_gui.training.result import TrainingResult


@dataclass(frozen=True, eq=False)
class Experience:
    samples: TrainingSet
    trained: TrainingResult
    mode: MeasuringConditions  # that the samples were read in
    # For each row of the samples:
    names: list[str]
    approved: Flags
    proven: Flags  # approved, or a trial that came out on shade
    _errors: dict[object, HeldOutErrors] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, library: Library, samples: TrainingSet, trained: TrainingResult) -> "Experience":
        """`library` is the one that the samples came from."""
        taught, on_shade = teaching_samples(library), _trials_on_shade(library)
        rows = [taught[at] for at in samples.sample.tolist()]
        # A past dip is both a sample and a trial, which share a curve. The trial has the last word.
        curves = [each.readings[0].reflectance.tobytes() for each in rows]
        marks = {it: row.readings[0].approved for it, row in zip(curves, rows, strict=True)}
        judged = [*teaching_trials(library), *under(library.trials, BY_STATE, WITHDRAWN)]
        for trial in sorted(judged, key=lambda it: it.status is Status.APPROVED):
            if trial.reading and trial.version:
                marks[trial.reading.reflectance.tobytes()] = trial.status is Status.APPROVED
        approved = np.array([marks[each] for each in curves], dtype=bool)
        proven = approved | np.array([each.id in on_shade for each in rows], dtype=bool)
        mode = rows[0].readings[0].conditions
        return cls(samples, trained, mode, [each.name for each in rows], approved, proven)

    @cached_property
    def measured_space(self) -> RecipeSpace:
        return RecipeSpace.measured(self._vouched_for)

    @cached_property
    def darkest(self) -> float:
        """The least that a sample reflects, bar one in fifty that may be misread."""
        return float(np.quantile(self.samples.curves.min(axis=1), 0.02))

    @cached_property
    def untinted(self) -> Flags:
        return self.samples.untinted

    @cached_property
    def set_finder(self) -> SetFinder:
        best = self.trained.best
        return set_finder(self._vouched_for, self.trained.models, best, self.errors(best))

    @cached_property
    def opacity(self) -> Opacity:
        """Only for a library of films."""
        return Opacity.of(self.trained.models.km, self._vouched_for)

    @property
    def habits(self) -> Habits:
        return self.set_finder.habits

    def errors(self, kind: ModelKind, over_black: bool = False) -> HeldOutErrors:
        key = "errors", kind, over_black
        if key not in self._errors:
            self._errors[key] = self.trained.held_out.errors_of(self.samples, kind, over_black)
        return self._errors[key]

    def surprises(self, kind: ModelKind, over_black: bool) -> HeldOutErrors:
        key = "surprises", kind, over_black
        if key not in self._errors:
            self._errors[key] = self.trained.held_out.surprises_of(self.samples, kind, over_black)
        return self._errors[key]

    def overload(self, amounts: Floats) -> float:
        """How far, as a share, the colours together go past the most that a sample holds."""
        return max(float(amounts @ self._load_per_unit) / self._heaviest - 1, 0)

    @cached_property
    def _vouched_for(self) -> TrainingSet:
        return self.samples.without(self.trained.doubts.held_aside)

    @cached_property
    def _load_per_unit(self) -> Floats:
        return self.samples.is_colour / self.samples.largest

    @cached_property
    def _heaviest(self) -> float:
        return float(np.max(self._vouched_for.amounts @ self._load_per_unit))


def _trials_on_shade(library: Library) -> set[str]:
    trials, profile = teaching_trials(library), library.settings.profile
    standards = {key: it.reading for key, it in targets_of(library, trials).items()}
    judged = [
        (trial.id, standard, trial.reading)
        for trial in trials
        if trial.reading and trial.status is not Status.REJECTED
        if (standard := standards.get(trial.target_id))
    ]
    if not judged:
        return set()
    ids, *readings = zip(*judged, strict=True)
    one, other = (to_lab(on_bands(it), profile.main_light, profile.observer) for it in readings)
    passed = delta_e(one, other, profile.formula) <= profile.tolerances[0]
    return {each for each, on_shade in zip(ids, passed, strict=True) if on_shade}
