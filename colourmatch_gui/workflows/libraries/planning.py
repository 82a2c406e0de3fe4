"""A plan of samples to make and measure, as a sheet that imports again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import combinations
from pathlib import Path

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.sheets.cells import folded
from colourmatch_gui.formats.tables.recipe_text import Part
from colourmatch_gui.formats.write import write_table
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Colorant, Library, Role, Settings, Work
from colourmatch_gui.models import sample_designs as designs
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.units import factor_between, whole_of, with_unit
from colourmatch_gui.weighing.batches import batch_kind
from colourmatch_gui.weighing.doses import Weighing
from colourmatch_gui.weighing.processes import for_recipe
from colourmatch_gui.weighing.quantities import weigh
from colourmatch_gui.workflows.libraries.building import MOST_COLORANTS

# What makes each recipe up to the whole, where that has a colour or hiding power of its own.
_FILLERS = {Work.INK: Role.BASE, Work.PAINT: Role.WHITE, Work.PLASTIC: Role.WHITE}
FOR_EACH_COLORANT, MOST_SAMPLES = 4, 2000
# As shares of the maxima: of a paint in its tint, and of the black that a paint is reduced with.
TINT, _BLACK = 0.1, 0.05


class Design(StrEnum):
    BUDGET = "budget"
    LADDERS = "ladders"
    CHECKED = "checked"
    FULL = "full"

    @property
    def label(self) -> str:
        return {
            "budget": "Mostly mixtures, which teach the most",
            "ladders": "Short ladders: each colorant alone at six depths",
            "checked": "Short ladders, and each pair half and half at two depths",
            "full": "The full design: eight depths, and each pair in five ratios at six depths",
        }[self.value]


@dataclass(frozen=True, eq=False)
class Plan:
    library: Library  # for its colorants, its settings and the names that its samples have taken
    amounts: Floats  # (samples, colorants)
    total: float | None  # what each recipe adds up to, if they do
    backings: tuple[str, ...]  # what each sample is read over
    substrate: str = ""
    outlook: str = ""  # what they should gain

    @property
    def names(self) -> list[str]:
        """Numbered on from any samples of an earlier plan."""
        earlier = (each.name[1:] for each in self.library.samples if each.name.startswith("S"))
        last = max((int(each) for each in earlier if each.isdecimal()), default=0)
        numbers = range(last + 1, last + 1 + len(self.amounts))
        return [f"S{number:0{len(str(numbers[-1]))}}" for number in numbers]

    def save(self, path: Path) -> None:
        """With empty columns for the curves."""
        unit, on = self.library.settings.unit, list(filter(None, [self.substrate]))
        header = ["name", *(f"{name} ({unit})" for name in self.library.colorant_names)]
        header += ["substrate"] * len(on) + ["backing"] * bool(self.backings)
        rows = (
            [name, *amounts, *on, *backing]
            for name, amounts in zip(self.names, self.amounts.tolist(), strict=True)
            for backing in [[each] for each in self.backings] or [[]]
        )
        write_table(path, [*header, *(f"{band:g}" for band in BANDS)], rows)

    def weighings(self, bench: Bench) -> list[Weighing | None]:
        """None for a sample with nothing in it."""
        library = self.library
        if batch_kind(library, self.total).has_auxiliaries_on_top:
            bench = replace(bench, auxiliaries=())  # which would dilute the amounts in the plan
        return [
            weigh(library, self.total, each, for_recipe(library, bench, each))
            if each.any()
            else None
            for each in self.amounts
        ]


def plan_samples(
    maxima: Sequence[Part],
    work: Work,
    design: Design = Design.BUDGET,
    unit: str = "",
    count: int | None = None,
    groups: Mapping[str, str] | None = None,
) -> Plan:
    """`maxima` gives each colorant with the most of it that a recipe may hold.

    `count` includes the blank. Colorants are mixed only with others of their own group, or of none.
    """
    unit = unit or work.usual_unit
    whole = whole_of(unit)
    filler = _FILLERS.get(work) if whole else None
    colorants = colorants_from(maxima, unit, groups or {})
    if filler and folded(filler) in (folded(each.name) for each in colorants):
        raise UserError(f"Leave out the {filler}, which the plan adds by itself")
    if count is not None and design is not Design.BUDGET:
        raise UserError("Ladders have their own number of samples, so give no other")
    has_card = work is Work.INK
    if design is Design.BUDGET:
        amounts = _for_a_budget(colorants, count, 1 + has_card, filler is Role.WHITE)
    else:
        amounts = _with_ladders(colorants, design)
    amounts = np.vstack([np.zeros(len(colorants)), amounts]).round(6)
    if filler and whole:
        colorants.append(Colorant(filler.capitalize(), whole, filler))
        amounts[:] = amounts / np.maximum(amounts.sum(axis=1, keepdims=True) / whole, 1)
        amounts = np.column_stack([amounts, np.abs(whole - amounts.sum(axis=1))]).round(6)
    if has_card:
        amounts = np.vstack([np.zeros(len(colorants)), amounts])
    library = Library(Settings("", work, unit), tuple(colorants), ())
    return Plan(library, amounts, whole if filler else None, ("white", "black") * has_card)


def colorants_from(maxima: Sequence[Part], unit: str, groups: Mapping[str, str]) -> list[Colorant]:
    names = [folded(part.name) for part in maxima]
    if not 1 <= len(names) <= MOST_COLORANTS:
        raise UserError(f"Name from 1 to {MOST_COLORANTS} colorants, each with its maximum")
    if len(set(names)) < len(names):
        raise UserError("Name each colorant only once")
    if stray := [name for name in groups if folded(name) not in names]:
        raise UserError(f"{stray[0]} is in a group, but not among the colorants")
    group_of = {folded(name): group for name, group in groups.items()}
    return [
        Colorant(part.name, _maximum(part, unit), group=group_of.get(name, ""))
        for name, part in zip(names, maxima, strict=True)
    ]


def check_count(count: int, fewest: int, most: int = MOST_SAMPLES) -> None:
    if not fewest <= count <= most:
        raise UserError(f"This plan takes from {fewest} to {most:,} samples")


def _for_a_budget(
    colorants: list[Colorant], count: int | None, blanks: int, in_white: bool
) -> Floats:
    """Each at its maximum, which bounds the recipes; a paint's reductions; then mixtures."""
    most, alone = np.array([each.maximum for each in colorants]), np.eye(len(colorants))
    may_mix = designs.may_mix([each.group for each in colorants])
    shares = np.vstack([alone, TINT * alone]) if in_white else alone
    count = FOR_EACH_COLORANT * len(colorants) + blanks if count is None else count
    check_count(count, len(shares) + blanks)
    blacks = [at for at, each in enumerate(colorants) if "black" in each.name.casefold()]
    for black in blacks[:1] if in_white else ():
        others = alone[may_mix[black] & (alone[black] == 0)]
        shares = np.vstack([shares, 0.8 * others + _BLACK * alone[black]])[: count - blanks]
    mixtures = designs.balanced_mixtures(may_mix, count - blanks - len(shares), most > 0)
    return designs.rounded(np.vstack([shares, mixtures]) * most, most)


def _with_ladders(colorants: list[Colorant], design: Design) -> Floats:
    most = np.array([each.maximum for each in colorants])
    may_mix = designs.may_mix([each.group for each in colorants])
    pairs = [pair for pair in combinations(range(len(most)), 2) if may_mix[pair]]
    if design is Design.FULL:
        return np.vstack([designs.ladders(most), designs.pair_mixtures(most, pairs)])
    checks = designs.pair_mixtures(most, pairs * (design is Design.CHECKED), (0.5, 0.1), (0.5,))
    return np.vstack([designs.ladders(most, designs.SHORT_LADDER), checks])


def _maximum(part: Part, unit: str) -> float:
    if (factor := factor_between(part.unit or unit, unit)) is None:
        raise UserError(f"{part.name} is in {part.unit}, but the plan is in {unit}")
    whole = whole_of(unit)
    if not 0 < part.amount * factor <= (whole or np.inf):
        limit = f" and at most {with_unit(whole, unit)}" if whole else ""
        raise UserError(
            f"The maximum of {part.name} must be above zero{limit}, not {part.amount:g}; "
            "after a name that ends in a number, give the maximum as another"
        )
    return part.amount * factor
