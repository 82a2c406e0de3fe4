"""Rounds amounts to what can be weighed, within every limit and to the same total."""

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.models.recipe_space import RecipeSpace

# A balance, a pipette or a dilution is good to about one part in a few hundred.
_DIGITS = 3
_NOTHING = 1e-5  # of a colorant's most: less than this is only what the solver left behind


def tidy(amounts: Floats, space: RecipeSpace) -> Floats:
    """Rounded to what can be weighed, so that what is predicted is what is read."""
    amounts = np.where((amounts > _NOTHING * space.most) | (space.floor > 0), amounts, 0)
    scale = 10.0 ** (_DIGITS - 1 - np.floor(np.log10(np.where(amounts > 0, amounts, 1))))

    def rounded(steps: Floats) -> Floats:
        figures = np.where(amounts > 0, np.clip(steps / scale, space.floor, space.most), 0)
        if not space.total:
            return figures
        # The filler takes up the difference. At the end of its range, the largest free amount does.
        free = (amounts > space.floor) & (amounts < space.most)
        takers = np.argmax(amounts + space.total * free, axis=1)
        if (filler := space.filler) is not None:
            at_end = np.isclose(amounts[:, filler, None], space.fill or [0]).any(axis=1)
            figures[:, filler], free[:, filler] = amounts[:, filler], False
            takers = np.where(at_end, np.argmax(amounts + space.total * free, axis=1), filler)
        figures[np.arange(len(figures)), takers] += (amounts - figures).sum(axis=1)
        return np.maximum(figures, 0)

    nearest, down = rounded(np.round(amounts * scale)), rounded(np.floor(amounts * scale + 1e-6))
    # Rounding down keeps within a cap.
    kept = np.where(space.admits(nearest)[:, None], nearest, down)
    return np.round(space.complete(kept), 12)
