"""All that a colour depends on besides its recipe."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from colourmatch_gui.arrays import Flags, Floats, Indices


@dataclass(frozen=True, eq=False)
class Conditions:
    """Each field is one value for all recipes, or an array with a value for each."""

    over_black: Flags | bool = False  # only a film shows its backing
    substrate: NDArray[np.str_] | str = ""  # its name; empty where the samples name none
    film_weight: Floats | float = 1.0  # as a share of the usual; only a film has one
    lots: Indices | int = 0  # each colorant's lot, along the last axis; 0 is the first
    age: Indices | int = 0  # in quarters of a year before the library's latest sample

    @cached_property
    def _are_all_alike(self) -> bool:
        single = (self.over_black, self.substrate, self.film_weight, self.age)
        return np.ndim(self.lots) <= 1 and not any(map(np.ndim, single))

    def take(self, rows: Indices | Flags | int) -> "Conditions":
        if self._are_all_alike:
            return self

        def of_rows(value: object, dimensions: int = 0) -> NDArray[np.generic]:
            array = np.asarray(value)
            return array[rows] if array.ndim > dimensions else array

        return Conditions(
            of_rows(self.over_black).astype(bool, copy=False),
            of_rows(self.substrate).astype(str, copy=False),
            of_rows(self.film_weight).astype(float, copy=False),
            of_rows(self.lots, dimensions=1).astype(int, copy=False),
            of_rows(self.age).astype(int, copy=False),
        )


USUAL = Conditions()
