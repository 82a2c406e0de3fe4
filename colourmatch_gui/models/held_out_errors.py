"""How far a model missed the samples that it had not seen.

Errors depend on the shade, so those to expect near a curve have the covariance

    t · (that of its n nearest samples) + (1 − t) · (that of all),    t = 0.99 (n / neighbours)²

Errors over twice the median are first cut down to that. The constants were chosen by judgement.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from colourmatch_gui.arrays import Flags, Floats, Indices, Points
from colourmatch_gui.spectra.views import perceptual

# With fewer measured mixtures than this, a library cannot tell how well it predicts them.
FEWEST_MIXTURES = 20
_NEIGHBOURS = 120  # about four for each band
# No instrument repeats better than this, on the perceptual scale.
_LEAST_ERROR = 5e-4


@dataclass(frozen=True, eq=False)
class HeldOutErrors:
    """Both on the perceptual scale, one row per reading."""

    curves: Floats
    errors: Floats  # measured minus predicted

    def __len__(self) -> int:
        return len(self.curves)

    def take(self, rows: Flags | Indices) -> "HeldOutErrors":
        return HeldOutErrors(self.curves[rows], self.errors[rows])

    def nearest(self, curves: Floats, count: int = _NEIGHBOURS) -> tuple[Indices, Floats]:
        """For each reflectance curve, the rows most like it, and their RMS distance from it."""
        distances = self._points.squared_distances(perceptual(curves))
        count = min(count, len(self))
        rows = np.argpartition(distances, count - 1, axis=1)[:, :count]
        return rows, np.sqrt(np.take_along_axis(distances, rows, axis=1) / curves.shape[1])

    def whitening(self, curves: Floats) -> Floats:
        """For each curve, a matrix (bands, bands) that gives the errors near it unit scatter."""
        bands = curves.shape[1]
        tamed, overall = self._scatter
        scatter = np.broadcast_to(overall, (len(curves), bands, bands))
        if len(self):
            rows = self.nearest(curves)[0]
            near = tamed[rows]
            # Few neighbours cannot fill out the scatter in every direction.
            trust = 0.99 * (near.shape[1] / _NEIGHBOURS) ** 2
            scatter = trust * np.swapaxes(near, 1, 2) @ near / near.shape[1] + (1 - trust) * overall
        lower = np.linalg.cholesky(scatter + _LEAST_ERROR**2 * np.eye(bands))
        return np.swapaxes(np.linalg.inv(lower), 1, 2)

    @cached_property
    def _points(self) -> Points:
        return Points(self.curves)

    @cached_property
    def _scatter(self) -> tuple[Floats, Floats]:
        """The errors with the wild ones cut down to size, and their covariance."""
        # With few samples to go by, errors are taken to be smooth and of a middling size.
        bands = np.arange(self.curves.shape[1])
        apart = np.subtract.outer(bands, bands)
        assumed = 0.01**2 * (np.exp(-((apart / 6) ** 2)) + 0.02 * np.eye(len(bands)))
        if not len(self):
            return self.errors, assumed
        size = np.linalg.norm(self.errors, axis=1, keepdims=True) + 1e-9
        tamed = self.errors * np.minimum(2 * np.median(size) / size, 1)
        return tamed, (tamed.T @ tamed + assumed * 100 / len(self)) / len(self)
