"""A new shade near one that has been made on shade starts from that recipe.

The recipe is corrected as a trial would be. Both constants were set by judgement.
"""

import numpy as np

from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.matching.standard import Standard

# In tolerances under the main light. Further off, the step is as unsure as a first recipe.
_NEAR = 3
# An approved recipe comes before a merely measured one that is up to this much nearer.
_APPROVAL = 1


def proven_near(matcher: Matcher, standard: Standard) -> Corrector | None:
    """What predicts from the nearest proven recipe on this substrate that the steering allows."""
    experience, conditions = matcher.experience, matcher.conditions
    samples = experience.samples
    alike = samples.over_black == conditions.over_black
    alike &= samples.conditions.substrate == conditions.substrate
    rows = np.flatnonzero(experience.proven & alike & (samples.colour_count > 0))
    rows = rows[matcher.allows(samples.present[rows])]
    if not len(rows):
        return None
    apart = standard.delta_e(samples.curves[rows]) / standard.tolerances
    near = apart[:, 0] <= _NEAR
    if not near.any():
        return None
    rows, worst = rows[near], apart[near, : len(standard.lights)].max(axis=1)
    row = rows[np.argmin(worst - _APPROVAL * experience.approved[rows])]
    amounts = experience.measured_space.complete(samples.amounts[row, None] / matcher.strengths)
    curves = matcher.as_if_made_today(
        amounts, samples.curves[row, None], samples.conditions.take(row)
    )
    name = experience.names[row] + ", which was approved" * bool(experience.approved[row])
    return Corrector(matcher, amounts, curves, experience.mode, name)
