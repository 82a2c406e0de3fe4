"""A trained model as it is used today: under one set of conditions, or moved onto a trial."""

from dataclasses import dataclass, replace

import numpy as np

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.forward import ForwardModel
from colourmatch_gui.spectra.views import from_perceptual, perceptual

# As logs of a strength. The nudge is wide, because a network is good to only about five figures.
_NUDGE, _SETTLED, _FURTHEST = 0.005, 0.01, 2
_STEPS = 20


@dataclass(frozen=True, eq=False)
class Adjusted:
    model: ForwardModel
    strengths: Floats
    conditions: Conditions | None = None  # unless a prediction asks for others
    offset: Floats | None = None  # on the perceptual scale

    def predict(self, amounts: Floats, conditions: Conditions | None = None) -> Floats:
        curves = self.model.predict(amounts * self.strengths, conditions or self.conditions)
        return curves if self.offset is None else from_perceptual(perceptual(curves) + self.offset)


@dataclass(frozen=True, eq=False)
class AtAnyFilm:
    """A model that knows nothing of film weight, moved by as much as KM says that it matters."""

    model: ForwardModel
    km: ForwardModel

    def predict(self, amounts: Floats, conditions: Conditions | None = None) -> Floats:
        curves = self.model.predict(amounts, conditions)
        if conditions is None or np.all(conditions.film_weight == 1):
            return curves
        usual = self.km.predict(amounts, replace(conditions, film_weight=1.0))
        change = perceptual(self.km.predict(amounts, conditions)) - perceptual(usual)
        return from_perceptual(perceptual(curves) + change)


def fit_strengths(
    model: ForwardModel,
    amounts: Floats,
    curves: Floats,
    whitening: Floats,
    free: Flags,
    spread: float,
) -> Floats:
    """The strengths of the `free` colorants at which `model` best gives these prints.

    Strength i is exp(spread · (z₀ + zᵢ)), and the z minimise |whitened errors|² + |z|². So `spread`
    is how far log strengths are expected to be off, together and one by one.
    """

    wanted = perceptual(curves)

    def strengths(logs: Floats) -> Floats:
        every = np.ones((*logs.shape[:-1], len(free)))
        every[..., free] = np.exp(spread * (logs[..., :1] + logs[..., 1:]))
        return every

    def errors(logs: Floats) -> Floats:
        """(..., prints, bands)."""
        missed = perceptual(model.predict(amounts * strengths(logs)[..., None, :])) - wanted
        return np.asarray((missed[..., None, :] @ whitening)[..., 0, :])

    def fitted(logs: Floats, scatter: Floats | float) -> Floats:
        nudge, bound = _NUDGE / spread, _FURTHEST / spread

        def linearised(logs: Floats) -> tuple[Floats, Floats]:
            """The residuals and their slopes, from one call of the model."""
            nudged = np.vstack([logs, logs + nudge * np.eye(len(logs))])
            rows = np.hstack([(errors(nudged) / scatter).reshape(len(nudged), -1), nudged])
            return rows[0], (rows[1:] - rows[0]) / nudge

        (residuals, slopes), length = linearised(logs), 1.0
        for _ in range(_STEPS):  # of Gauss-Newton, each halved until it gains
            step = length * np.linalg.solve(slopes @ slopes.T, -slopes @ residuals)
            step /= max(spread * np.abs(step).max(), 1)  # a strength changes e-fold at most
            tried = np.clip(logs + step, -bound, bound)
            if spread * np.abs(tried - logs).max() < _SETTLED:
                return tried
            there = linearised(tried)
            if there[0] @ there[0] < residuals @ residuals:
                logs, (residuals, slopes), length = tried, there, 1.0
            else:
                length /= 2
        return logs

    logs = fitted(np.zeros(1 + free.sum()), 1)
    # Where no strengths explain a print, the model is at fault too, and the print says that much
    # less. Taken at its word, it would blame a shading dye for everything.
    left = np.mean(errors(logs) ** 2, axis=1, keepdims=True)
    return strengths(fitted(logs, np.sqrt(np.maximum(left, 1))) if left.max() > 1 else logs)
