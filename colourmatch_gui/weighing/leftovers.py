"""Weighing a batch of which leftovers make a part."""

from dataclasses import replace

import numpy as np

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Library
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.weighing.batches import Basis, BatchKind
from colourmatch_gui.weighing.dilution import Dilution
from colourmatch_gui.weighing.doses import Dose, Weighing, plain, to_step
from colourmatch_gui.weighing.quantities import ON_TOP, auxiliary_doses, check_sizes, colorant_doses


def allowing_for(dilution: Dilution, recipe: Recipe) -> Recipe:
    """With more fresh colour for less fresh base, as far as that goes. The leftovers stay."""
    brought = recipe.amounts - recipe.fresh
    fresh = np.maximum(dilution.mix_for(recipe.amounts) - brought, 0)
    if not (dilution.growth and fresh.any()):
        return recipe
    return replace(recipe, amounts=brought + fresh * recipe.fresh.sum() / fresh.sum())


def weigh_with_leftovers(
    library: Library, kind: BatchKind, recipe: Recipe, size: float, bench: Bench
) -> Weighing:
    """`size` is in g. Nothing is diluted: a trace in so large a batch is cautioned instead."""
    if kind.basis is not Basis.MIX or kind.measure != "g":
        raise UserError(f"A batch by weight cannot be worked out in {library.settings.unit}")
    check_sizes(size, bench)
    whole, step = kind.whole or float(recipe.amounts.sum()), bench.balance
    buckets = [
        Dose(it.name, to_step(size * it.share, step), "g", step, form="leftover")
        for it in recipe.leftovers
    ]
    fresh = colorant_doses(library, kind, size * recipe.fresh / whole, replace(bench, dilute=False))
    added = np.zeros(len(recipe.amounts))
    for dose in fresh:
        added[dose.colorant] = dose.quantity * dose.strength * whole / size
    made = np.round(recipe.amounts - recipe.fresh + added, 12)
    doses = [*buckets, *(replace(it, amount=float(made[it.colorant])) for it in fresh)]
    auxiliaries = auxiliary_doses(library, kind, recipe.amounts, size, bench)
    doses += auxiliaries
    rest = to_step(size - sum(each.quantity for each in doses), step)
    if kind.rest and auxiliaries and rest < 0:
        raise UserError(f"The leftovers leave no room for the auxiliaries in {plain(size)} g")
    if kind.rest and rest > 0:
        doses.append(Dose(kind.rest, rest, "g", step))
    total = Dose("Total", to_step(sum(each.quantity for each in doses), step), "g", step)
    notes = ["The recipe column is what the batch holds, with what the leftover brings."]
    notes += [ON_TOP] * bool(auxiliaries and not kind.rest)
    too_small = (each for each in (*fresh, *auxiliaries) if each.too_small)
    cautions = tuple(f"{each.name} is too little for this balance." for each in too_small)
    return Weighing(
        f"{kind.name}, {plain(size)} g", tuple(doses), total, made, tuple(notes), cautions
    )
