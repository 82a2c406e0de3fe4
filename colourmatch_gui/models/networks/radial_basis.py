"""A radial-basis network that learns what Kubelka-Munk misses.

The network is a Gaussian process on KM's errors, with Matérn 3/2 units centred on samples. Broad
units see the amounts and KM's own curve, and learn the physics that KM lacks. Narrow units see the
proportions, and learn the quirks of one mixture. Each set of near copies is one witness, and one
that lies far from KM counts for little, so the network strays far only where many shades agree.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from colourmatch_gui.arrays import Floats, Points
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.models.networks.features import SLIP, Misses, Seen, matern, solved
from colourmatch_gui.models.robust import robust_weights
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.views import from_perceptual

_MOST_CENTRES = 2000
_BLOCK = 32
_TUNING_ROWS = 500
_NOISES = np.geomspace(0.01, 10, 10)
# The variance of the broad and the narrow units, beside which a sample's scatter is learnt. These
# and the widths are round figures near the least leave-one-out error on the libraries of
# docs/developers/accuracy.md.
_HEIGHTS = (1.6, 0.4)
# KM has already fitted each sample that the tuning leaves out, which makes a small library seem all
# scatter. So the tuning has only half the say at this many samples.
_USUAL_SCATTER, _SAMPLES_TO_TUNE = 0.15, 200


@dataclass(frozen=True, eq=False)
class _Units:
    broad: Floats
    narrow: Floats

    @classmethod
    def on(cls, centres: Seen) -> "_Units":
        return cls(centres.broad.astype(np.float32), centres.narrow.astype(np.float32))

    def activations(self, seen: Seen) -> Floats:
        (broad, narrow), blocks = self._points, []
        # Blocks that fit the cache are several times quicker.
        for start in range(0, max(len(seen.curves), 1), _BLOCK):
            rows = slice(start, start + _BLOCK)
            blocks.append(matern(broad, seen.broad[rows], _HEIGHTS[0]))
            blocks[-1] += matern(narrow, seen.narrow[rows], _HEIGHTS[1])
        return np.vstack(blocks)

    @cached_property
    def _points(self) -> tuple[Points, Points]:
        return Points(self.broad, np.float32), Points(self.narrow, np.float32)


@dataclass(frozen=True, eq=False)
class Network:
    units: _Units
    weights: Floats  # (centres, bands)
    scatter: float  # the variance of one sample, beside the heights of the units
    centre_curves: Floats
    reach: float  # beyond this distance from every centre's curve, the network fades out

    def missed(self, seen: Seen) -> Floats:
        nearest = np.sqrt(self._curves.squared_distances(seen.curves).min(axis=1, keepdims=True))
        fading = np.exp(-(np.maximum(nearest / self.reach - 1, 0) ** 2))
        return np.asarray(self.units.activations(seen) @ self.weights * fading)

    @cached_property
    def _curves(self) -> Points:
        return Points(self.centre_curves, np.float32)


def fit_network(misses: Misses, scatter: float | None = None) -> Network:
    samples, seen, missed, copies = misses
    trust = robust_weights(missed) * np.sqrt(copies)
    size = np.mean(missed**2, axis=1)
    trust /= 1 + (size / max(SLIP**2, 9 * np.median(size))) ** 2
    if scatter is None:
        say = 1 / (1 + (_SAMPLES_TO_TUNE / len(samples)) ** 2)
        tuned = _least_error_scatter(samples, seen, missed, trust)
        scatter = tuned**say * _USUAL_SCATTER ** (1 - say)

    chosen = samples.spread_of(_MOST_CENTRES)
    units = _Units.on(seen.take(chosen))
    activations = units.activations(seen).astype(float)
    if len(chosen) == len(samples):
        weights = solved(activations, scatter / trust, missed)
    else:
        # Every sample still has its say, through a bounded number of centres.
        weighted = activations.T * (trust / scatter)
        smoothness = activations[chosen] + 1e-3 * np.eye(len(chosen))
        weights = np.linalg.solve(weighted @ activations + smoothness, weighted @ missed)

    curves = seen.curves[chosen].astype(np.float32)
    apart = Points(curves, np.float32).squared_distances(curves)
    np.fill_diagonal(apart, 1)
    reach = float(np.clip(2 * np.sqrt(np.quantile(apart.min(axis=1), 0.9)), 0.2, 0.5))
    return Network(units, weights.astype(np.float32), scatter, curves, reach)


def _least_error_scatter(samples: TrainingSet, seen: Seen, missed: Floats, trust: Floats) -> float:
    """The variance of a sample's scatter at which the leave-one-out error of colour is least."""
    # Whole families of one set of colorants, so that each sample keeps its close neighbours.
    family = np.random.default_rng(0).permutation(len(samples))[samples.family]
    rows = np.argsort(family, kind="stable")[:_TUNING_ROWS]
    seen, root = seen.take(rows), np.sqrt(trust[rows])[:, None]
    units = _Units.on(seen).activations(seen)
    sizes, axes = np.linalg.eigh(root * units * root.T)
    wanted = axes.T @ (root * missed[rows])

    def error(noise: float) -> float:
        inverse = 1 / (sizes + noise)
        left_out = axes * inverse @ wanted / (axes**2 @ inverse)[:, None] / root
        both = np.array([missed[rows], missed[rows] - left_out])
        curves = from_perceptual(seen.curves + seen.error_scale * both)
        return float(root[:, 0] @ np.linalg.norm(np.subtract(*to_lab(curves)), axis=1))

    return float(min(_NOISES, key=error))
