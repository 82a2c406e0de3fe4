"""Carries a dip's miss over to the next.

What the models leave of a dip's miss is mostly its bolt of cloth and its day, which the next dip
will share. Twin units carry that over, but only to recipes much like it on the same substrate.

They are a Gaussian process as in `radial_basis`, of height 1, so a lone dip passes on 1 / (1 +
noise) of its miss. For a miss of mean square s,

    noise = (1 / carried over − 1) + usual / s + (s / slip²)³

The second term discounts a miss that is mere scatter, and the third one that is likelier a slip.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from colourmatch_gui.arrays import Floats, Points
from colourmatch_gui.models.networks.features import SLIP, Seen, matern, solved
from colourmatch_gui.models.training_set import TrainingSet

_MOST_CENTRES = 2000  # on one substrate; the latest are kept
# A dip's next misses by about this share of what it did, on the real dyehouse.
_CARRIED_OVER = 0.85


@dataclass(frozen=True, eq=False)
class Twins:
    """The attempts at shades on one substrate."""

    centres: Floats
    weights: Floats

    def missed(self, features: Floats) -> Floats:
        return matern(self._points, features, 1) @ self.weights

    @cached_property
    def _points(self) -> Points:
        return Points(self.centres, np.float32)


def fit_twins(samples: TrainingSet, seen: Seen, left: Floats, usual: float) -> dict[str, Twins]:
    """`left` is each sample's miss, and `usual` the mean square of a typical one."""
    size = np.mean(left**2, axis=1) + 1e-12
    noise = 1 / _CARRIED_OVER - 1 + usual / size + (size / SLIP**2) ** 3
    twins = {}
    for substrate in np.unique(seen.substrates[samples.is_attempt]).tolist():
        rows = np.flatnonzero(samples.is_attempt & (seen.substrates == substrate))[-_MOST_CENTRES:]
        centres = seen.twin[rows]
        weights = solved(matern(Points(centres), centres, 1), noise[rows], left[rows])
        twins[substrate] = Twins(centres.astype(np.float32), weights.astype(np.float32))
    return twins
