"""The counter-propagation network, which names the dyes in a curve, after the dye-pair paper.

A square map of neurons holds typical inputs, and under each lies a number for each dye. A curve
gets the numbers of the nearest neuron. The paper's inputs are 16 bands, raw or scaled. Ours are

    inputs = (log(K/S − substrate + floor) − its mean over the bands) · whitening

which hardly change with depth. The whitening is Fisher's: it shrinks whatever varies among the
samples of one set of dyes.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from colourmatch_gui.arrays import Flags, Floats, Indices, group_means, labels
from colourmatch_gui.library.map_settings import LARGEST_SIDE, InputForm, MapSettings, Rule
from colourmatch_gui.models.networks.kohonen import train_by_sample, train_in_batch, winners
from colourmatch_gui.spectra.views import View, k_over_s

# Halving or doubling any of these moves the score by about 3 points or less, on held-out vat prints
# and watercolours.
_AXES_KEPT = 12
_NEURONS_FOR_A_SAMPLE = 1.5
_SUPERVISION = 4.0  # how far apart a difference of one dye puts two samples, in whitened units
_PAPER_VIEWS = {
    InputForm.RAW: View.REFLECTANCE,
    InputForm.MIN_MAX: View.MIN_MAX,
    InputForm.KS: View.KS_MIN_MAX,
}


@dataclass(frozen=True)
class Inputs:
    form: InputForm
    substrate: Floats  # its K/S
    whitening: Floats

    def of(self, curves: Floats) -> Floats:
        if self.form is not InputForm.WHITENED:
            return _PAPER_VIEWS[self.form].of(curves[..., ::2])  # the paper's 16 bands
        dyed = np.maximum(k_over_s(curves) - self.substrate, 0)
        # The floor keeps the bands where no dye absorbs from turning noise into signal.
        logs = np.log(dyed + 0.03 * dyed.mean(axis=-1, keepdims=True) + 0.01)
        return np.asarray((logs - logs.mean(axis=-1, keepdims=True)) @ self.whitening)


@dataclass(frozen=True, eq=False)
class CpAnn:
    inputs: Inputs
    kohonen: Floats  # (neurons, inputs), row by row across a square map
    outputs: Floats  # (neurons, colorants)

    @property
    def side(self) -> int:
        return isqrt(len(self.kohonen))

    def neuron(self, curves: Floats) -> Indices:
        return winners(self.kohonen, self.inputs.of(curves))

    def predict(self, curves: Floats) -> Floats:
        """For each colorant, from 0 to 1, how likely it is to be in each curve."""
        return np.clip(self.outputs[self.neuron(curves)], 0, 1).astype(float)


def fit_cpann(
    curves: Floats,
    present: Flags,
    substrate: Floats,
    settings: MapSettings,
    progress: Callable[[float], None] = lambda _: None,
) -> CpAnn:
    inputs = Inputs(settings.form, k_over_s(substrate), np.eye(curves.shape[1]))
    features = inputs.of(curves)
    if settings.form is InputForm.WHITENED:
        inputs = replace(inputs, whitening=_whitening(features, present))
        features = features @ inputs.whitening
    neuron_count = _NEURONS_FOR_A_SAMPLE * len(curves)
    side = settings.side or int(np.clip(round(neuron_count**0.5), 3, LARGEST_SIDE))
    layout = (
        np.hstack([features, present]),
        features.shape[1],
        side,
        settings.epochs or settings.rule.usual_epochs,
        settings.seed,
    )
    if settings.rule is Rule.BATCH:
        # Whitened inputs have a known scale, against which the dyes can be given a say.
        neurons = train_in_batch(*layout, _SUPERVISION * (settings.form is InputForm.WHITENED))
    else:
        neurons = train_by_sample(*layout, (settings.first_rate, settings.last_rate), progress)
    kohonen, outputs = np.hsplit(neurons, [features.shape[1]])
    return CpAnn(inputs, kohonen, outputs)


def _whitening(features: Floats, present: Flags) -> Floats:
    """Axes that tell one set of dyes from another, scaled by the scatter within each set."""
    group = labels(present)
    within = features - group_means(features, group)[group]
    scatter = within.T @ within / len(features)
    variances, axes = np.linalg.eigh(scatter)
    whitening = axes / np.sqrt(np.maximum(variances, 0) + 1e-3 * variances.sum() + 1e-8)
    whitened = (features - features.mean(axis=0)) @ whitening
    # The axes that hold no more than scatter would only blur the distances.
    telling = np.linalg.eigh(whitened.T @ whitened)[1][:, -_AXES_KEPT:]
    return np.asarray(whitening @ telling)
