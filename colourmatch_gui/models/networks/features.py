"""Recipes as the hybrid's units see them, and what KM missed of each."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve

from colourmatch_gui.arrays import Flags, Floats, Indices, Points
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.kubelka_munk.model import KubelkaMunk
from colourmatch_gui.models.near_copies import NEAR, recipe_positions
from colourmatch_gui.models.robust import robust_means, robust_weights
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.views import perceptual

# How far each feature must change to cross a broad unit, and a narrow one. These are round figures
# near the least leave-one-out error on the libraries of the accuracy benchmark.
_WIDTHS = {
    "root amounts": (2, 2.7),
    "KM's curve": (0.3, 0.6),
    "root proportions": (2, 0.065),
    "the curve's shape": (0.2, 0.6),
    "log depth": (2.7, 1.3),
}
_BROAD, _NARROW = np.array(list(_WIDTHS.values())).T
# The widths of a twin unit, chosen by judgement to span a few corrections of one shade: in the
# position of the recipe, and in KM's curve.
_TWIN = (3 * NEAR, 0.05)
# A tenth more colour moves a band that it fills by about this, which doubles its expected error.
_FULL_BAND = 0.008
# A miss past this RMS, as from twice the amount of a dye, is likelier a slip.
SLIP = 0.015


@dataclass(frozen=True, eq=False)
class Seen:
    """Recipes as the network sees them."""

    curves: Floats  # KM's, on the perceptual scale
    error_scale: Floats  # larger in the bands that a change of depth moves most
    # The features, scaled so that each kind of unit has a width of 1.
    broad: Floats
    narrow: Floats
    twin: Floats
    substrates: NDArray[np.str_]

    @classmethod
    def of(cls, km: KubelkaMunk, amounts: Floats, conditions: Conditions) -> "Seen":
        both = perceptual(km.predict(np.array([amounts, 1.1 * amounts]), conditions))
        curves, deeper = both.reshape(2, -1, both.shape[-1])
        shares = amounts.reshape(-1, amounts.shape[-1]) / km.largest
        load, positions = shares.sum(axis=1, keepdims=True), recipe_positions(shares)
        level = curves[:, ::2] / 4  # every other band will do, scaled to give RMS distances
        shape = level - level.mean(axis=1, keepdims=True)
        features = [np.sqrt(shares), level, positions[:, :-1], shape, np.log(load + 0.02)]

        def scaled(features: list[Floats], widths: Iterable[float]) -> Floats:
            return np.hstack([f * (3**0.5 / w) for f, w in zip(features, widths, strict=True)])

        return cls(
            curves,
            1 + np.abs(deeper - curves) / _FULL_BAND,
            scaled(features, _BROAD),
            scaled(features, _NARROW),
            scaled([positions, level], _TWIN),
            np.broadcast_to(conditions.substrate, amounts.shape[:-1]).ravel(),
        )

    def take(self, rows: Indices | Flags | slice) -> "Seen":
        return Seen(*(getattr(self, field.name)[rows] for field in fields(self)))


def matern(centres: Points, features: Floats, height: float) -> Floats:
    """(recipes, centres): Matérn's 3/2 function, height · (1 + d) · exp(−d), worked in place."""
    apart = centres.squared_distances(features)
    # The floor keeps far units from going subnormal, where arithmetic is very slow.
    decay = np.maximum(math.log(height) - np.sqrt(apart, out=apart), -40)
    apart += 1
    apart *= np.exp(decay, out=decay)
    return apart


def solved(activations: Floats, noise: Floats, wanted: Floats) -> Floats:
    """The weights of a Gaussian process."""
    factor = cho_factor((activations + np.diag(noise)).T, overwrite_a=True, check_finite=False)
    return np.asarray(cho_solve(factor, wanted, check_finite=False))


class Misses(NamedTuple):
    """One row for each set of near copies."""

    witnesses: TrainingSet
    seen: Seen
    missed: Floats  # by KM, on average, over `Seen.error_scale`
    copies: Indices  # how many

    @classmethod
    def of(cls, km: KubelkaMunk, samples: TrainingSet) -> "Misses":
        rows, witness = samples.witnesses()
        seen = Seen.of(km, samples.amounts, samples.conditions)
        missed = (perceptual(samples.curves) - seen.curves) / seen.error_scale
        means = robust_means(missed, witness, robust_weights(missed) ** 2)
        return cls(samples.take(rows), seen.take(rows), means, np.bincount(witness))
