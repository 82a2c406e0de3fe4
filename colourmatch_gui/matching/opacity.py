"""The contrast ratio of a film: KM's, corrected by the samples that were read over both backings.

The models are fitted to each curve on its own, so a dark film's two curves can each be near and
their ratio several points off. But one drawdown gives both readings, so the ratio is measured well.
What KM misses of it is learnt by a Gaussian process on the roots u of the amounts:

    angle = arcsin √(ratio)        missed(u) = k(u)ᵀ (K + SCATTER · I)⁻¹ (measured − KM's angles)

with the Matérn units of the hybrid. On the angle, a correction fades toward 0 and 100%.
"""

from dataclasses import dataclass, replace

import numpy as np

from colourmatch_gui.arrays import Floats, Points
from colourmatch_gui.colorimetry.lab import contrast_ratio
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.forward import ForwardModel
from colourmatch_gui.models.networks.features import matern, solved
from colourmatch_gui.models.training_set import TrainingSet

# Round figures near the least leave-one-out error on two simulators' inks.
_WIDTH, _SCATTER = 1.0, 0.03
_TRACE = 0.01  # keeps the slope of a root finite at zero, for the solver
_MOST_SAMPLES = 500  # the latest, to bound the time


def over_both(model: ForwardModel, amounts: Floats, conditions: Conditions) -> Floats:
    """The curves over white and over black: (2, ..., bands)."""
    backings = (replace(conditions, over_black=black) for black in (False, True))
    return np.array([model.predict(amounts, each) for each in backings])


def _places(shares: Floats) -> Floats:
    return np.asarray(np.sqrt(shares + _TRACE) / _WIDTH)


def _angle(over_white: Floats, over_black: Floats) -> Floats:
    return np.asarray(np.arcsin(np.sqrt(contrast_ratio(over_white, over_black).clip(0) / 100)))


@dataclass(frozen=True, eq=False)
class Opacity:
    km: ForwardModel
    largest: Floats
    centres: Points
    weights: Floats

    @classmethod
    def of(cls, km: ForwardModel, samples: TrainingSet) -> "Opacity":
        white, black = samples.take(~samples.over_black), samples.take(samples.over_black)
        _, one, other = np.intersect1d(white.sample, black.sample, return_indices=True)
        white, black = white.take(one[-_MOST_SAMPLES:]), black.take(other[-_MOST_SAMPLES:])
        if not len(white):
            return cls(km, samples.largest, Points(samples.amounts[:1]), np.zeros(1))
        predicted = over_both(km, white.amounts, white.conditions)
        missed = _angle(white.curves, black.curves) - _angle(*predicted)
        places = _places(white.amounts / samples.largest)
        centres = Points(places)
        weights = solved(matern(centres, places, 1), np.full(len(white), _SCATTER), missed)
        return cls(km, samples.largest, centres, weights)

    def predict(self, amounts: Floats, conditions: Conditions) -> Floats:
        """In percent, for amounts (..., colorants) of the samples' own strength."""
        places = _places(amounts.reshape(-1, len(self.largest)) / self.largest)
        missed = (matern(self.centres, places, 1) @ self.weights).reshape(amounts.shape[:-1])
        angle = _angle(*over_both(self.km, amounts, conditions)) + missed
        return np.asarray(100 * np.sin(angle.clip(0, np.pi / 2)) ** 2)
