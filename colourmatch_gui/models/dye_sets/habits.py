"""Which dyes a mill puts together, and for what shades.

Colourists keep to families of dyes for reasons that no curve shows, such as fastness and level
dyeing. So a library's history is the best guide to what may be mixed. Each past use of a set of
dyes counts toward a curve by exp(−distance / bandwidth) · ½^(age / half-life), where the distance
is between the log K/S of the two and between its slopes. Constants were set by judgement, except
where a comment says otherwise.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colourmatch_gui.arrays import Flags, Floats, Indices, Points, labels
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.views import k_over_s

# Pairs mixed by design or by chance have counts whose variance is no more than their mean. A mill's
# favourites make it many times that.
_FAVOURITISM, _FEWEST_SHADES = 3, 20
# These three are round figures that were tried on the real dyehouse's history.
_SLOPE_WEIGHT, _BANDWIDTH, _HALF_LIFE_IN_QUARTERS = 10, 0.12, 2
# What stands in for the share of uses that a set has, where it has none: a set whose colours have
# all met is a small step, and a pair that never has is a large one.
_NEW_SET, _NEW_PAIR = 0.003, 0.00003
_WHITE = 0.65  # the least that a white cloth reflects, above the bands that a brightener absorbs


class Usage(NamedTuple):
    """How a recipe's colours have been used before."""

    shades: int  # that were tried with just these
    at_this_depth: int  # of those, with from half to twice as much dye
    is_new: bool  # two of them have never been mixed
    is_shunned: bool  # it puts a brightener in a mixture, as the mill never has
    favour: float  # the log of their share of the uses for shades like this

    @property
    def in_brief(self) -> str:
        return "New pair" if self.is_new else str(self.shades or "New set")


def _looks(curves: Floats) -> Floats:
    logs = np.log(k_over_s(curves) + 0.05)
    looks = np.hstack([logs, _SLOPE_WEIGHT * np.diff(logs, axis=1)])
    return np.asarray(looks / np.sqrt(curves.shape[1]))


@dataclass(frozen=True, eq=False)
class Habits:
    """A row for each time that a shade was tried with a set of dyes."""

    uses: TrainingSet

    @classmethod
    def of(cls, samples: TrainingSet) -> "Habits":
        """The last attempt speaks for the shade, since it came nearest."""
        samples = samples.take(~samples.over_black & (samples.colour_count > 0))
        uses = labels(np.column_stack([samples.shade, samples.family]))
        return cls(samples.take(len(uses) - 1 - np.unique(uses[::-1], return_index=True)[1]))

    @cached_property
    def together(self) -> Floats:
        """(colorants, colorants): in how many uses each two colours met."""
        present = self.uses.present.astype(float)
        return np.asarray(present.T @ present)

    @cached_property
    def has_mixtures(self) -> bool:
        return bool((self.sizes > 1).any())

    @cached_property
    def is_history(self) -> bool:
        """False for a designed library, which favours no mixture over another."""
        used = np.flatnonzero(np.diagonal(self.together))
        counts = self.together[np.ix_(used, used)][np.triu_indices(len(used), 1)]
        enough = np.sum(self.uses.colour_count > 1) >= _FEWEST_SHADES
        return bool(enough and counts.var() > _FAVOURITISM * counts.mean())

    def likeness(self, curves: Floats) -> Floats:
        """(curves, uses): how much each past use says about each curve. Each row adds up to 1."""
        apart = np.sqrt(self._points.squared_distances(_looks(curves)))
        apart -= apart.min(axis=1, keepdims=True)
        weights = np.exp(-apart / _BANDWIDTH) * self.recency
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def likeliest(self, likeness: Floats, count: int, allowed: Flags | bool = True) -> Indices:
        """For one curve's `likeness`, the nearest use of each of the sets most in favour."""
        likeness = likeness * allowed
        favour, order = np.bincount(self._family, likeness), np.argsort(-likeness)
        nearest = order[np.unique(self._family[order], return_index=True)[1]]
        chosen = np.argsort(-favour)[:count]
        return np.asarray(nearest[chosen[favour[chosen] > 0]])

    def uses_of(self, sets: Flags) -> Flags:
        """(sets, uses): which past uses had just these colours."""
        shared, sizes = sets.astype(np.float32) @ self._present.T, sets.sum(axis=1, keepdims=True)
        return np.asarray((shared == sizes) & (self.sizes == sizes))

    def least_met(self, sets: Flags) -> Floats:
        """For each set, how often the two colours that have met least were used together."""
        owner, colour = np.nonzero(sets)
        least = np.full(len(sets), float(len(self.uses)))
        np.minimum.at(
            least, owner, np.where(sets[owner], self.together[colour], np.inf).min(axis=1)
        )
        return least

    def how_unusual(self, amounts: Floats, sets: Flags) -> Floats:
        """The sum over each set of a long-tailed distance of its log amounts from their usual."""
        middles, spreads = self._usual_amounts
        away = (np.log(amounts / self.uses.largest + 1e-5) - middles) / spreads
        return np.asarray(np.sum(np.log1p(away**2 / 3) * sets, axis=1))

    @cached_property
    def _usual_amounts(self) -> tuple[Floats, Floats]:
        """Each colour's mean and spread of log share, drawn toward those of them all."""
        logs, used = np.log(self.uses.amounts / self.uses.largest + 1e-5), self.uses.present
        counts, middle, variance = used.sum(axis=0) + 5, logs[used].mean(), logs[used].var() + 0.1
        middles = (np.sum(logs * used, axis=0) + 5 * middle) / counts
        return middles, np.sqrt(
            (np.sum((logs - middles) ** 2 * used, axis=0) + 5 * variance) / counts
        )

    def usage(self, likeness: Floats, amounts: Floats) -> list[Usage]:
        """Of each recipe's colours, for the curve that has this `likeness`."""
        sets = (amounts > 0) & self.uses.is_colour
        used, met = self.uses_of(sets), self.least_met(sets)
        depths = np.log((amounts * sets).sum(axis=1, keepdims=True) + 1e-12)
        as_deep = np.abs(depths - self._log_depths) < np.log(2)
        favour = np.log(used @ likeness + np.where(met > 0, _NEW_SET, _NEW_PAIR))
        shunned = sets[:, self._kept_alone].any(axis=1) & (sets.sum(axis=1) > 1)
        figures = used.sum(axis=1), (used & as_deep).sum(axis=1), met == 0, shunned, favour
        return list(map(Usage, *(each.tolist() for each in figures)))

    @cached_property
    def _kept_alone(self) -> Flags:
        """Brighteners: they were never mixed, and left most of their samples white."""
        uses = self.uses
        coloured = uses.curves[:, BANDS >= 440].min(axis=1) < _WHITE
        whitens = uses.present[~coloured].sum(axis=0) > uses.present[coloured].sum(axis=0)
        return np.asarray(whitens & ~uses.present[uses.colour_count > 1].any(axis=0))

    def clues(self, likeness: Floats, substrate: NDArray[np.str_] | str, sets: Flags) -> Floats:
        """(sets, clues), for one curve: logs of how much in favour each set is."""
        used = self.uses_of(sets).astype(float)
        here = self.uses.conditions.substrate == substrate
        dyes = np.log(likeness @ self._present + 0.01)
        return np.column_stack(
            [
                np.log(used @ likeness + 0.003),
                np.log(used @ self.recency + 0.3),
                np.log(used @ (self.recency * here) + 0.3),
                np.log(self.least_met(sets) + 0.3) * (sets.sum(axis=1) > 1),
                sets @ dyes / np.maximum(sets.sum(axis=1), 1),
            ]
        )

    @cached_property
    def recency(self) -> Floats:
        return np.asarray(0.5 ** (np.asarray(self.uses.conditions.age) / _HALF_LIFE_IN_QUARTERS))

    @cached_property
    def _log_depths(self) -> Floats:
        return np.asarray(np.log((self.uses.amounts * self._present).sum(axis=1)))

    @cached_property
    def _points(self) -> Points:
        return Points(_looks(self.uses.curves))

    @cached_property
    def _present(self) -> Floats:
        return self.uses.present.astype(np.float32)

    @cached_property
    def sizes(self) -> Indices:
        return self.uses.colour_count

    @cached_property
    def _family(self) -> Indices:
        return self.uses.family
