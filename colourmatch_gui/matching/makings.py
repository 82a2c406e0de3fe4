"""The curves that a recipe may give when it is made, which its chance and its error band come from.

KM's posterior gives the covariance of a recipe's error, which grows with whatever is untried: a
cloth, a lot, a dye, a pair of dyes. A held-out sample's surprise is the ΔE by which it was missed,
over the ΔE that the posterior expected. A recipe's errors are drawn from its own covariance, and
then stretched until they are as surprising as those of the mixtures most like it. So the posterior
says how one recipe compares with another, and the samples say how large errors really are.
Both constants were set by judgement; the accuracy benchmarks check that the chances come true.
"""

from dataclasses import dataclass

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.held_out_errors import HeldOutErrors
from colourmatch_gui.models.kubelka_munk.fitting import Posterior
from colourmatch_gui.models.kubelka_munk.scatter import likely_errors
from colourmatch_gui.spectra.views import from_perceptual, perceptual

_DRAWS = 80  # each in both signs, which gives a chance to within about five points
_WORTH = 4  # the posterior's word on the size of errors counts as that of so many samples


@dataclass(frozen=True, eq=False)
class Makings:
    posterior: Posterior
    surprises: HeldOutErrors  # with one number for each sample
    strengths: Floats
    conditions: Conditions
    proven: Floats | None = None  # (1, colorants): a recipe that these are adjusted from

    def likely_curves(self, amounts: Floats, curves: Floats, gloss_doubt: float = 0) -> Floats:
        """(recipes, makings, bands), about each recipe's predicted curve."""
        slopes = self.posterior.slopes(amounts * self.strengths, self.conditions)
        proven = None
        if self.proven is not None:
            proven = self.posterior.slopes(self.proven * self.strengths, self.conditions)
        errors, sizes = likely_errors(self.posterior.covariance(slopes, proven), curves, _DRAWS)
        if len(self.surprises):
            near = self.surprises.errors[self.surprises.nearest(curves, _DRAWS)[0], 0]
            # Where samples are few, the posterior's own draws make up the number, at their size.
            known = near.shape[1]
            usual = (near.sum(axis=1, keepdims=True) + _WORTH) / (known + _WORTH)
            wanted = np.hstack([near * sizes.mean(axis=1, keepdims=True), usual * sizes[:, known:]])
            # The smallest draw becomes the smallest surprise, and so on, so none is stretched far.
            ranks = sizes.argsort(axis=1).argsort(axis=1)
            errors *= (np.take_along_axis(np.sort(wanted), ranks, 1) / (sizes + 1e-9))[..., None]
        made = from_perceptual(perceptual(curves)[:, None] + np.hstack([errors, -errors]))
        # A standard whose gloss is in doubt is as far from a making as one with that gloss is.
        return np.asarray(made + np.random.default_rng(1).normal(0, gloss_doubt, (2 * _DRAWS, 1)))
