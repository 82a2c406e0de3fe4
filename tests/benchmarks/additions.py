"""How well additions rescue a batch in the simulated print house.

Run it with `python -m tests.benchmarks.additions`.
"""

import numpy as np

from colourmatch_gui.demo.print_house import MAXIMA
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Target
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.weighing.additions import addition_kind, best_reachable, weigh_additions
from colourmatch_gui.workflows.quality.comparison import compare
from tests.trials.shop import demo_matcher, printed

SHADES, BUCKET = 200, 1000


def rescue(matcher, random):
    shade, dyes = np.zeros(len(MAXIMA)), random.choice(len(MAXIMA), 3, replace=False)
    shade[dyes] = MAXIMA[dyes] * 10 ** random.uniform(-2, -0.6, 3)
    target, strengths = Target("Shade", printed(shade)), random.lognormal(0, 0.15, len(MAXIMA))
    library, held = matcher.library, matcher.match(target).recipes[0].amounts
    corrector = Corrector(matcher, held[None], printed(held * strengths).reflectance[None])
    wanted = best_reachable(corrector, corrector.correct(target).recipes[0]).amounts
    try:
        sheet = weigh_additions(
            library, addition_kind(library, None), held, wanted, BUCKET, Bench()
        )
        made, mass = sheet.amounts, sheet.total.quantity
    except UserError:  # there is nothing worth adding
        made, mass = held, BUCKET
    before, after = (
        compare(target.reading, printed(amounts * strengths), library.settings.profile)
        for amounts in (held, made)
    )
    return before.delta_e[0], after.delta_e[0], before.passed, after.passed, mass / BUCKET - 1


if __name__ == "__main__":
    matcher, random = demo_matcher(), np.random.default_rng(2024)
    means = np.mean([rescue(matcher, random) for _ in range(SHADES)], axis=0)
    print("Mean ΔE {:.2f} to {:.2f}; passes {:.1%} to {:.1%}; growth {:.0%}".format(*means))
