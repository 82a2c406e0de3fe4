"""Weighing a batch of which leftovers make a part."""

from dataclasses import replace

import numpy as np

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Library
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.weighing.batches import Basis, BatchKind
from colourmatch_gui.weighing.doses import Dose, Weighing, plain, to_step
from colourmatch_gui.weighing.quantities import check_sizes, colorant_doses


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
    rest = to_step(size - sum(each.quantity for each in doses), step)
    if kind.rest and rest > 0:
        doses.append(Dose(kind.rest, rest, "g", step))
    total = Dose("Total", to_step(sum(each.quantity for each in doses), step), "g", step)
    notes = ("The recipe column is what the batch holds, with what the leftover brings.",)
    cautions = tuple(f"{it.name} is too little for this balance." for it in fresh if it.too_small)
    return Weighing(f"{kind.name}, {plain(size)} g", tuple(doses), total, made, notes, cautions)
