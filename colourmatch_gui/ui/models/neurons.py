"""The CP-ANN's neurons, each with the samples that fall on it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats, Indices, group_means
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.colorimetry.profile import Profile
from colourmatch_gui.colorimetry.screen import Swatch, swatches_of_lab
from colourmatch_gui.library.amounts import recipe_in_words
from colourmatch_gui.library.records import Sample
from colourmatch_gui.library.teaching import teaching_samples
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.reports.figures import localised_recipe
from colourmatch_gui.ui.widgets.text import number
from colourmatch_gui.workflows.libraries.trained_library import TrainedLibrary

_NEAREST_LISTED = 5
_FAINTEST_VOTE = 0.1
# The share of its maximum at which a colorant shows its hue.
_TELLING_DEPTH = 0.15


class Print(NamedTuple):
    row: int
    name: str
    recipe: str
    swatch: Swatch


def painted_recipes(modelled: TrainedLibrary, shares: Floats, profile: Profile) -> list[Swatch]:
    """KM's colour for each row of colorants, in those shares, at a medium depth."""
    space = RecipeSpace.measured(modelled.samples)
    curves = modelled.trained.models.km.predict(
        space.with_usual_ground(_TELLING_DEPTH * shares * space.most)
    )
    seen = profile.main_light, profile.observer
    return swatches_of_lab(to_lab(curves, *seen), *seen)


class Neurons:
    def __init__(self, modelled: TrainedLibrary, profile: Profile) -> None:
        self._library, self.cpann = modelled.library, modelled.trained.models.cpann
        self._samples = modelled.samples.take(~modelled.samples.over_black)
        self._seen = profile.main_light, profile.observer
        self._labs = to_lab(self._samples.curves, *self._seen)
        self._winners = self.cpann.neuron(self._samples.curves)
        self.counts = np.bincount(self._winners, minlength=len(self.cpann.kohonen))
        # A neuron with no sample still gives an answer, and takes the colour of that.
        self.swatches = painted_recipes(modelled, np.clip(self.cpann.outputs, 0, 1), profile)
        taken, group = np.unique(self._winners, return_inverse=True)
        means = swatches_of_lab(group_means(self._labs, group), *self._seen)
        for neuron, swatch in zip(taken.tolist(), means, strict=True):
            self.swatches[neuron] = swatch

    def answer(self, neuron: int) -> str:
        """The colorants that a neuron names, the likeliest first."""
        votes = np.clip(self.cpann.outputs[neuron], 0, 1)
        named = [at for at in np.argsort(-votes)[:4].tolist() if votes[at] >= _FAINTEST_VOTE]
        words = (f"{self._library.colorants[at].name} ({number(votes[at])})" for at in named)
        return ", ".join(words) or "no colorant"

    @cached_property
    def _taught(self) -> tuple[Sample, ...]:
        return teaching_samples(self._library)

    def prints(self, neuron: int) -> list[Print]:
        """Those that fall on a neuron or, if none does, those that come nearest."""
        rows: Indices = np.flatnonzero(self._winners == neuron)
        rows = rows if len(rows) else self._nearest(neuron)
        samples, library = self._samples, self._library
        return [
            Print(
                row,
                self._taught[samples.sample[row]].name,
                localised_recipe(recipe_in_words(library, samples.amounts[row])),
                swatch,
            )
            for row, swatch in zip(
                rows.tolist(), swatches_of_lab(self._labs[rows], *self._seen), strict=True
            )
        ]

    def _nearest(self, neuron: int) -> Indices:
        inputs = self.cpann.inputs.of(self._samples.curves)
        distances = np.linalg.norm(inputs - self.cpann.kohonen[neuron], axis=1)
        return np.argsort(distances)[:_NEAREST_LISTED]
