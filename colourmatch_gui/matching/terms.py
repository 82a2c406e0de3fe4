"""What the solver weighs besides the colour. A residual of 1 counts as one tolerance of ΔE.

    white:    UNUSUAL · log(w / usual)  +  BEYOND · (the part of that log outside practice)
    opacity:  EACH_POINT · (points short of what is asked, plus a margin)

The weights were set by judgement, and checked by the `white` and `inks` accuracy benchmarks.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from colourmatch_gui.arrays import Floats, Indices
from colourmatch_gui.library.records import Role
from colourmatch_gui.models.recipe_space import RecipeSpace

# For each factor of e between a recipe's white and the usual, and beyond what most samples hold.
_UNUSUAL_WHITE, _BEYOND_PRACTICE = 0.35, 0.5
# Where none is usual, white is counted from this share of its maximum.
_TRACE_OF_WHITE = 0.03
# Opacity is aimed so many points high, since a term is never met exactly. Each point short counts.
_OPACITY_MARGIN, _EACH_POINT = 0.4, 1.0


@dataclass(frozen=True, eq=False)
class UsualWhite:
    """More white with more of each colour looks much the same, so practice must settle it."""

    whites: Indices
    usual: Floats
    span: Floats  # (2, whites): the least and most that are not unusual enough to be queried
    trace: Floats

    @classmethod
    def of(cls, space: RecipeSpace) -> "UsualWhite":
        whites = np.array([at for at in space.extras if space.roles[at] is Role.WHITE], dtype=int)
        usual = np.clip(space.usual, space.least, space.most)[whites]
        span = np.array([space.least, space.most]) if space.practice is None else space.practice
        span = np.array([np.minimum(span[0, whites], usual), np.maximum(span[1, whites], usual)])
        trace = np.where(usual, usual / 10, _TRACE_OF_WHITE * space.most[whites])
        return cls(whites, usual, span, trace)

    def __call__(self, amounts: Floats) -> Floats:
        logs = np.log(amounts[..., self.whites] + self.trace)
        beyond = logs - logs.clip(*np.log(self.span + self.trace))
        unusual = logs - np.log(self.usual + self.trace)
        return np.asarray(_UNUSUAL_WHITE * unusual + _BEYOND_PRACTICE * beyond)


@dataclass(frozen=True, eq=False)
class Hiding:
    least: float  # contrast ratio, in percent
    opacity: Callable[[Floats], Floats]

    def __call__(self, amounts: Floats) -> Floats:
        short = np.maximum(min(self.least + _OPACITY_MARGIN, 100) - self.opacity(amounts), 0)
        return np.asarray(_EACH_POINT * short[..., None])
