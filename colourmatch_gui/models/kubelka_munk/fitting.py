"""Fits Kubelka-Munk to any mix of ladders, mixtures and production recipes, and keeps its doubt.

The unknowns z of `priors` minimise |z|² + Σ wₙ rₙᵀ Σₙ⁻¹ rₙ, by damped Gauss-Newton. Here rₙ is the
mean error of one set of near copies, Σₙ is from `scatter`, and the weight wₙ lets a wrong sample
go. About that minimum the posterior is taken as normal, with precision I + Σ wₙ Jₙᵀ Σₙ⁻¹ Jₙ
(Laplace's method).
"""

from dataclasses import dataclass, replace

import numpy as np

from colourmatch_gui.arrays import Floats, Indices
from colourmatch_gui.library.records import Optics
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.kubelka_munk.least_squares import (
    SETTLED,
    Fit,
    Linear,
    changes_in_curves,
)
from colourmatch_gui.models.kubelka_munk.model import KubelkaMunk
from colourmatch_gui.models.kubelka_munk.priors import Priors, priors_for, rough_absorption, rows_in
from colourmatch_gui.models.kubelka_munk.scatter import scatter_covariance
from colourmatch_gui.models.kubelka_munk.slopes import Slopes, slopes_at
from colourmatch_gui.models.training_set import TrainingSet

# These two bound the time. Dyes settle in five to seven steps, and films take more.
_MOST_WITNESSES, _MOST_STEPS = 2500, 25
# So many draws give a standard deviation to within about 7%.
_DRAWS = 96
# Levenberg's damping, in units of the prior's precision, and what each step divides it by. A cold
# start is far from the answer, where a full step would overshoot.
_FIRST_DAMPING, _EASING = 30.0, 6


@dataclass(frozen=True, eq=False)
class Posterior:
    """The best fit, and how far off it may be."""

    km: KubelkaMunk
    priors: Priors
    scatter: float
    draws: Floats  # (unknowns, draws): changes to the best fit that the samples would allow
    evidence: float  # the log probability of the samples, given this optical form

    def slopes(self, amounts: Floats, conditions: Conditions) -> Slopes:
        return slopes_at(self.km, self.priors, amounts, conditions)

    def covariance(self, slopes: Slopes, proven: Slopes | None = None) -> Floats:
        """Of each recipe's error: doubt about the constants, and scatter in making it.

        From a `proven` recipe, whose colour is known, only the step is in doubt.
        """
        changes = changes_in_curves(slopes, self.draws).astype(float)
        if proven:
            changes -= changes_in_curves(proven, self.draws)
        doubt = changes.swapaxes(1, 2) @ changes / self.draws.shape[1]
        return np.asarray(doubt + self.scatter**2 * scatter_covariance(slopes))


def fit_kubelka_munk(
    samples: TrainingSet, optics: Optics, start: Posterior | None = None, steps: int = _MOST_STEPS
) -> Posterior:
    """From a `start` that was fitted to much the same samples, a few steps are enough."""
    if start:
        samples = replace(samples, largest=start.km.largest, grounds=start.km.grounds)
    samples = _bounded(samples)
    witnesses = samples.take(samples.witnesses()[0])
    substrates = tuple(np.unique(witnesses.conditions.substrate).tolist())
    constants = {"absorption": rough_absorption(witnesses, optics)}
    priors = priors_for(witnesses, optics, len(substrates), constants["absorption"])
    if start:
        lots = len(priors.by_name["lot"].centre) // len(samples.roles)
        places = rows_in(start.km, substrates, lots)
        constants = {name: values[places[name]] for name, values in start.km.constants.items()}
    like = KubelkaMunk(optics, samples.largest, samples.is_colour, samples.grounds, substrates, {})
    fit, unknowns = Fit(samples, like, priors), priors.unknowns(constants)
    scatter, damping = (start.scatter, 0.0) if start else (1.0, _FIRST_DAMPING)
    for step in range(steps):
        linear = Linear(fit, unknowns, scatter, damping)
        unknowns, gain = linear.downhill()
        settled = gain < SETTLED and damping < 0.1
        if start is None and step:
            scatter, before = linear.likelier_scatter(unknowns), scatter
            settled &= abs(scatter / before - 1) < 0.1
        if settled:
            break
        damping /= _EASING
    draws = linear.draws(_DRAWS).astype(np.float16)
    return Posterior(fit.model(unknowns), priors, scatter, draws, linear.evidence)


def covariance_of(posterior: Posterior, samples: TrainingSet, columns: Indices) -> Floats:
    """Of these unknowns, in full. `samples` are those that it was fitted to."""
    km, priors = posterior.km, posterior.priors
    fit = Fit(_bounded(samples), km, priors)
    return Linear(fit, priors.unknowns(km.constants), posterior.scatter).covariance(columns)


def _bounded(samples: TrainingSet) -> TrainingSet:
    rows = samples.witnesses()[0]
    rows = rows[samples.take(rows).spread_of(_MOST_WITNESSES)]
    return samples.take(np.isin(samples.copies, samples.copies[rows]))
