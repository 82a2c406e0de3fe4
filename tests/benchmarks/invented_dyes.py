"""Large simulated libraries, of invented dyes."""

import numpy as np

from colourmatch_gui.models.sample_designs import ladders
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.views import from_k_over_s
from tests.small_libraries import table_of


class InventedDyes:
    def __init__(self, count):
        self.names = [f"Dye {number + 1}" for number in range(count)]
        rng = np.random.default_rng(count)
        centres, widths = rng.uniform(400, 660, (2, count, 1)), rng.uniform(25, 60, (2, count, 1))
        main, second = np.exp(-0.5 * ((BANDS - centres) / widths) ** 2)
        self._absorption = 0.1 + 20 * main + rng.uniform(0, 8, (count, 1)) * second
        self._rivalry = rng.uniform(0.1, 0.9, (count, count))

    def printed(self, amounts, scatter=None):
        def noise(spread, shape):
            return scatter.normal(0, spread, shape) if scatter else 0

        load = amounts / 80 * np.exp(noise(0.04, amounts.shape))
        curves = from_k_over_s(0.03 + load / (1 + load @ self._rivalry) @ self._absorption)
        return np.round(0.01 + 0.99 * curves + noise(0.0005, curves.shape), 4)

    def recipes(self, count, rng):
        amounts = np.zeros((count, len(self.names)))
        for recipe in amounts:
            size = rng.choice([2, 2, 3])
            recipe[rng.choice(len(recipe), size, replace=False)] = (
                80 * rng.dirichlet([2] * size) * np.exp(rng.uniform(-3.2, 0))
            )
        return np.round(amounts, 3)

    def table(self, rng, prints=15_000):
        maxima = np.full(len(self.names), 80.0)
        amounts = np.vstack([0 * maxima, ladders(maxima)])
        amounts = np.vstack([amounts, self.recipes(prints - len(amounts), rng)])
        return table_of(self.names, amounts, self.printed(amounts, rng))


forty_dyes = InventedDyes(40)
