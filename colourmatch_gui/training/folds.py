"""Splits for testing the models on shades that they have not seen.

Dips of one shade are near copies, so a test that parts them flatters a model. The constants were
chosen by judgement.
"""

import numpy as np

from colourmatch_gui.arrays import Flags, Indices, labels
from colourmatch_gui.models.near_copies import joined
from colourmatch_gui.models.training_set import TrainingSet

NEVER_HELD_OUT = -1
# The latest months are about this share of the dated shades, and need this many to say anything.
_LATEST_SHARE, _FEWEST_LATEST = 0.2, 20
_SHORTEST_HISTORY_IN_DAYS = 60
# As a share of the library. With larger ones, the folds would be too uneven.
_LARGEST_BATCH = 0.2


def assign_folds(
    samples: TrainingSet, count: int = 5, seed: int = 0, fewest_left: int = 2
) -> Indices:
    """Each row's fold. A shade stays whole, and each set of colours is dealt evenly.

    A blank is never held out, nor is a shade that would leave a colorant in fewer than
    `fewest_left`: it takes two to tell strength from build-up, or K from S.
    """
    rng = np.random.default_rng(seed)
    _, first_rows, shade = np.unique(
        _kept_together(samples), return_index=True, return_inverse=True
    )
    family = rng.permutation(len(samples))[samples.family[first_rows]]
    dealt = np.empty(len(first_rows), dtype=int)
    dealt[np.lexsort((rng.random(len(family)), family))] = np.arange(len(family)) % count
    folds, used = dealt[shade], samples.amounts > 0
    folds[np.isin(shade, shade[samples.colour_count == 0])] = NEVER_HELD_OUT
    in_shade = np.zeros((samples.shade.max() + 1, used.shape[1]), dtype=bool)
    np.logical_or.at(in_shade, samples.shade, used)
    for fold in range(count):
        unknown = in_shade[np.unique(samples.shade[folds != fold])].sum(axis=0) < fewest_left
        needed = shade[(folds == fold) & used[:, unknown].any(axis=1)]
        folds[np.isin(shade, needed)] = NEVER_HELD_OUT
    return folds


def _kept_together(samples: TrainingSet) -> Indices:
    """Shades or, in a long history, all that was made on one substrate on one day.

    Those share a bolt of cloth and its stock solutions, as next month's dips will not.
    """
    substrates = np.unique(samples.conditions.substrate, return_inverse=True)[1]
    days = np.where(np.isnan(samples.days), -1 - np.arange(len(samples)), samples.days)
    batches = joined(samples.shade, labels(np.column_stack([substrates, days])))
    many = np.bincount(batches).max() <= _LARGEST_BATCH * len(samples)
    return batches if many else samples.shade


def latest_months(samples: TrainingSet) -> tuple[Flags, Flags] | None:
    """The rows made before some day, and the mixtures of the shades that were first tried after it.

    None where the dates do not make a history. Rows with no date count as the earlier.
    """
    days = np.nan_to_num(samples.days)
    first_tried = np.full(samples.shade.max() + 1, np.inf)
    np.minimum.at(first_tried, samples.shade, days)
    dated = first_tried[(first_tried > 0) & np.isfinite(first_tried)]
    if len(dated) < 2 * _FEWEST_LATEST or np.ptp(dated) < _SHORTEST_HISTORY_IN_DAYS:
        return None
    day = np.sort(dated)[-max(round(_LATEST_SHARE * len(dated)), _FEWEST_LATEST)]
    earlier = days < day
    known = (samples.amounts[earlier] > 0).any(axis=0)
    latest = (samples.colour_count > 1) & ~samples.over_black
    latest &= (first_tried[samples.shade] >= day) & ~samples.amounts[:, ~known].any(axis=1)
    enough = min(samples.shades_among(earlier), samples.shades_among(latest)) >= _FEWEST_LATEST // 2
    return (earlier, latest) if enough and day > dated.min() else None
