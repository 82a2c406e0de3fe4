"""Which samples to make. Each function gives amounts (samples, colorants)."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from colourmatch_gui.arrays import Flags, Floats

# The design of the dye-pair paper, as shares of each dye's maximum.
LADDER = (1, 0.5, 0.25, 0.1, 0.08, 0.04, 0.02, 0.01)
RATIOS = (0.1, 0.3, 0.5, 0.7, 0.9)
DEPTHS = LADDER[:6]
SHORT_LADDER = (1, 0.5, 0.25, 0.1, 0.04, 0.01)
# The palest planned mixture, as a share of full depth.
PALEST = 0.03
_ROUND = np.array([1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10])


def ladders(maxima: Floats, steps: Sequence[float] = LADDER) -> Floats:
    return np.array([step * alone for alone in np.diag(maxima) for step in steps])


def pair_mixtures(
    maxima: Floats,
    pairs: Sequence[Sequence[int]],
    depths: Sequence[float] = DEPTHS,
    ratios: Sequence[float] = RATIOS,
) -> Floats:
    """Two full-strength pastes mixed in each ratio, then cut to each depth."""
    first, second = np.diag(maxima)[np.array(pairs, dtype=int).reshape(-1, 2).T, None]
    shares = np.array(ratios)[:, None]
    pastes = shares * first + (1 - shares) * second
    return np.reshape(pastes[:, :, None] * np.array(depths)[:, None], (-1, len(maxima)))


def full_design(maxima: Floats) -> Floats:
    return np.vstack(
        [ladders(maxima), pair_mixtures(maxima, list(combinations(range(len(maxima)), 2)))]
    )


def balanced_mixtures(may_mix: Flags, count: int, wanted: Flags) -> Floats:
    """Shares of the maxima: three colours in like amounts, from full depth down to the palest.

    Each holds a `wanted` colour. Colours, and pairs of them, turn up as evenly as `may_mix` allows.
    """
    rng, met = np.random.default_rng(0), np.zeros(may_mix.shape)
    shares = np.zeros((count, len(may_mix)))
    for mixture, depth in zip(shares, np.geomspace(1, PALEST, count + 1)[1:], strict=True):
        chosen: list[int] = []
        free = wanted
        while free.any() and len(chosen) < 3:
            used = np.diagonal(met) + 1.5 * met[chosen].sum(axis=0) + rng.random(len(met)) / 2
            chosen.append(int(np.argmin(np.where(free, used, np.inf))))
            free = np.asarray(may_mix[chosen].all(axis=0)) & ~np.isin(np.arange(len(met)), chosen)
        met[np.ix_(chosen, chosen)] += 1
        # With few colours to choose from, only the proportions tell one mixture from the next.
        mixture[chosen] = depth * rng.dirichlet([min(len(met), 8)] * len(chosen))
    return shares


def rounded(amounts: Floats, maxima: Floats) -> Floats:
    """To figures such as 1.2, 25 and 0.08, or to the maximum itself."""
    some = np.where(amounts > 0, amounts, 1)
    scale = 10 ** np.floor(np.log10(some))
    nearest = _ROUND[np.abs(np.log(some / scale)[..., None] - np.log(_ROUND)).argmin(axis=-1)]
    capped = np.minimum(np.where(amounts < maxima, nearest * scale, maxima), maxima)
    return np.asarray(np.where(amounts > 0, capped, 0).round(9))


def may_mix(groups: Sequence[str]) -> Flags:
    """(colours, colours). One with no group goes with any."""
    names = np.array([each.casefold() for each in groups])
    return np.asarray((names[:, None] == names) | (names == "") | (names == "")[:, None])
