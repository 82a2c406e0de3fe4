"""How accurate the product is, with default settings, on samples that training never saw.

python -m tests.benchmarks.accuracy [--seed N] [GROUP ...]

Prints the table of docs/developers/accuracy.md. A group that lacks its reference data is skipped.
"""

import argparse
import sys
from time import perf_counter

from tests.benchmarks import dyehouse, few_samples, formulating, held_out, printed
from tests.reference import REFERENCE_DATA

# Each takes the seed and yields Figures.
GROUPS = {
    "dyehouse": dyehouse.last_quarter,
    "vat": held_out.vat_prints,
    "watercolour": held_out.watercolour,
    "published": held_out.published_test_mixtures,
    "litho": held_out.litho_inks,
    "plastics": held_out.plastics,
    "fluorescent": held_out.fluorescent_coatings,
    "planned": few_samples.planned,
    "pool": few_samples.watercolour_pool,
    "tints": few_samples.one_tint_each,
    "recipes": printed.first_recipes,
    "cotton": printed.cotton_swatches,
    "correction": printed.correction,
    "difficulty": printed.difficulty,
    "inks": formulating.inks,
    "cheapest": formulating.cheapest,
    "leftovers": formulating.leftovers,
    "white": formulating.white,
}
SELF_CONTAINED = (
    "planned",
    "tints",
    "recipes",
    "correction",
    "difficulty",
    "inks",
    "cheapest",
    "leftovers",
)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--seed", type=int, default=21, help="lower ones were used in development")
    given = parser.parse_args(arguments)
    if unknown := set(given.groups) - set(GROUPS):
        parser.error(f"no group is called {min(unknown)}; choose from {', '.join(GROUPS)}")
    print("| Group | Measure | Samples | Usual method | ColourMatch | Goal | Met |")
    print("|---|---|---|---|---|---|---|")
    for group in given.groups or GROUPS:
        if group not in SELF_CONTAINED and not REFERENCE_DATA.is_dir():
            print(f"{group}: skipped; point COLOURMATCH_DATA at the data", file=sys.stderr)
            continue
        started = perf_counter()
        for figure in GROUPS[group](given.seed):
            print("|", " | ".join([f"`{group}`", *figure.cells()]), "|", flush=True)
        print(f"{group}: {perf_counter() - started:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
