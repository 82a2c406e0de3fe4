"""A radial-basis network that learns what Kubelka-Munk misses.

The network is the mean of a Gaussian process on KM's misses m (Rasmussen and Williams, Gaussian
Processes for Machine Learning, 2006, chapter 2):

    missed(x) = k(x, X) · (k(X, X) + diag(scatter / trust))⁻¹ · m
    k = broad height · matern(broad features) + narrow height · matern(narrow features)

Broad units see the amounts and KM's own curve, and learn the physics that KM lacks. Narrow units
see the proportions, and learn the quirks of one mixture. A mill's history gets none, since its
quirks are those of a bolt of cloth or a day, and `twins` carries those over.

X has one witness for each set of near copies. A witness that lies far from KM has little trust, so
the network strays far only where many shades agree.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from colourmatch_gui.arrays import Floats, Points
from colourmatch_gui.models.networks.features import SLIP, Misses, Seen, matern, solved
from colourmatch_gui.models.robust import robust_weights

# Bounds the time of a fit and of a prediction.
_MOST_CENTRES = 2000
# Recipes that are worked together. Blocks that fit the processor's cache are several times quicker.
_BLOCK = 32
# Variances, of which only the ratios matter: of the two kinds of unit, and of one sample. They are
# round figures near the least held-out error on the libraries of the accuracy benchmark. Tuning the
# scatter for each library did no better overall.
_BROAD_HEIGHT, _NARROW_HEIGHT, _SCATTER = 1.6, 0.4, 0.25


@dataclass(frozen=True, eq=False)
class _Units:
    """The features of their centres."""

    broad: Floats
    narrow: Floats | None

    def activations(self, seen: Seen) -> Floats:
        blocks = []
        for start in range(0, max(len(seen.curves), 1), _BLOCK):
            rows = slice(start, start + _BLOCK)
            blocks.append(matern(self._broad_points, seen.broad[rows], _BROAD_HEIGHT))
            if self._narrow_points:
                blocks[-1] += matern(self._narrow_points, seen.narrow[rows], _NARROW_HEIGHT)
        return np.vstack(blocks)

    @cached_property
    def _broad_points(self) -> Points:
        return Points(self.broad, np.float32)

    @cached_property
    def _narrow_points(self) -> Points | None:
        return None if self.narrow is None else Points(self.narrow, np.float32)


@dataclass(frozen=True, eq=False)
class Network:
    units: _Units
    weights: Floats  # (centres, bands)

    def missed(self, seen: Seen) -> Floats:
        return np.asarray(self.units.activations(seen) @ self.weights, dtype=float)


def fit_network(misses: Misses, is_history: bool) -> Network:
    samples, seen, missed, copies = misses
    trust = robust_weights(missed) * np.sqrt(copies)
    # Cauchy's weight falls too slowly to shut out a wrong recipe, so it falls again past a slip.
    size = np.mean(missed**2, axis=1)
    trust /= 1 + (size / max(SLIP**2, 9 * np.median(size))) ** 2

    chosen = samples.spread_of(_MOST_CENTRES)
    broad, narrow = (each[chosen].astype(np.float32) for each in (seen.broad, seen.narrow))
    units = _Units(broad, None if is_history else narrow)
    activations = units.activations(seen).astype(float)
    if len(chosen) == len(samples):
        weights = solved(activations, _SCATTER / trust, missed)
    else:
        # Every sample still has its say, through a bounded number of centres.
        weighted = activations.T * (trust / _SCATTER)
        smoothness = activations[chosen] + 1e-3 * np.eye(len(chosen))
        weights = np.linalg.solve(weighted @ activations + smoothness, weighted @ missed)
    return Network(units, weights.astype(np.float32))
