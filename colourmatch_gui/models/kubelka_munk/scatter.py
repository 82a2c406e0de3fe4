"""How a sample strays from the model: its bands err together.

The error of a curve, on the perceptual scale, is taken as normal with covariance

    scatter² · (a² Σᵢ uᵢuᵢᵀ  +  b² u uᵀ  +  D C D  +  c² I)

Here uᵢ is the curve's slope by the log of amount i (weighing), and u its slope by all the colours
together (pick-up, or film weight). C is smooth across the bands and stands for what the model
lacks, and the diagonal D is larger where depth moves a band most.

Only `scatter` is learnt from a library, and from its errors of colour alone. Learning a to c as
well spends the fit on ripples that nobody sees, and misses the real dyehouse's colours by a fifth
more.
"""

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.difference import delta_e
from colourmatch_gui.colorimetry.lab import to_labs
from colourmatch_gui.colorimetry.lab import weights as colour_weights
from colourmatch_gui.colorimetry.profile import TEXTILE, Formula
from colourmatch_gui.models.kubelka_munk.slopes import Slopes
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.views import from_perceptual, perceptual

# a, b and c for careful lab work, whose scatter is 1. They and C are round figures, chosen by
# judgement: 3% in each amount, and 3% in pick-up.
_WEIGHING, _PICK_UP, _RIPPLE = 0.03, 0.03, 0.005
_SMOOTH = 0.01**2 * np.exp(-((np.subtract.outer(BANDS, BANDS) / 80) ** 2) / 2)
# Even a band that no colour touches errs this much, beside about 0.1 for one that it fills.
_UNTOUCHED = 0.03
# A scatter of 1 counts as this many samples beside a library's own.
_CAREFUL_COUNTS_AS = 1


def scatter_covariance(slopes: Slopes) -> Floats:
    """(recipes, bands, bands), for a scatter of 1."""
    own, common = slopes.by_amount, slopes.by_depth
    sizes = np.abs(common) + _UNTOUCHED
    return np.asarray(
        _WEIGHING**2 * own.swapaxes(1, 2) @ own
        + _PICK_UP**2 * common[:, :, None] * common[:, None]
        + _SMOOTH * sizes[:, :, None] * sizes[:, None]
        + _RIPPLE**2 * np.eye(len(BANDS))
    )


def in_colour(covariance: Floats, errors: Floats) -> Floats:
    """The squared size of errors (recipes, n, bands) in X, Y and Z, which should average 3."""
    seen = colour_weights("D65", 10)
    errors = errors @ seen
    return np.asarray(np.sum(errors @ np.linalg.inv(seen.T @ covariance @ seen) * errors, axis=2))


def learn_scatter(
    covariance: Floats, scatter: float, errors: Floats, weights: Floats, refits: Floats
) -> float:
    """One step of restricted maximum likelihood (Patterson and Thompson, 1971).

    A fit takes up part of each error. `refits` (recipes, draws, bands) are changes of the fitted
    curves that the samples would allow just as well, and show how much that is.
    """
    seen = weights @ in_colour(covariance, errors[:, None])[:, 0]
    left = weights @ np.maximum(3 - in_colour(covariance, refits).mean(axis=1) / scatter**2, 0)
    return float(np.sqrt((seen + 3 * _CAREFUL_COUNTS_AS) / (left + 3 * _CAREFUL_COUNTS_AS)))


def likely_errors(covariance: Floats, curves: Floats, count: int) -> tuple[Floats, Floats]:
    """Seeded draws of the error in each curve, (recipes, count, bands), and each one's ΔE."""
    normal = np.random.default_rng(0).normal(size=(count, len(BANDS)))
    errors = normal @ np.linalg.cholesky(covariance).swapaxes(1, 2)
    return errors, error_in_colour(curves[:, None], errors)


def error_in_colour(curves: Floats, errors: Floats) -> Floats:
    """The worst ΔE under three lights, whatever the user's terms: it is only set beside others."""
    made = from_perceptual(perceptual(curves) + errors)
    labs = to_labs(curves, TEXTILE), to_labs(made, TEXTILE)
    return np.asarray(delta_e(*labs, Formula.CMC).max(axis=-1))
