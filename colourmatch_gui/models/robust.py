"""Weights that let a few wrong samples go: Cauchy's, 1 / (1 + s / (width · the median s)).

Here s is the mean square of a sample's errors.
"""

import numpy as np
from scipy.sparse import csc_array

from colourmatch_gui.arrays import Floats, Indices

# No sample repeats better than this, on the perceptual scale.
_LEAST_ERROR = 0.002


def robust_weights(errors: Floats, least: float = _LEAST_ERROR, width: float = 9) -> Floats:
    """One for each row of errors. A `width` of 9 gives a half at three times the usual error."""
    size = np.mean(errors**2, axis=1)
    return np.asarray(1 / (1 + size / (width * max(np.median(size), least**2))))


def robust_means(rows: Floats, group: Indices, weights: Floats) -> Floats:
    sums = csc_array((weights, group, np.arange(len(rows) + 1))) @ rows
    return np.asarray(sums / np.bincount(group, weights)[:, None])
