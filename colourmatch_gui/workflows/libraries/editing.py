"""Edits to a library's colorants, samples and unit. Each keeps the rest consistent."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.sheets.cells import folded
from colourmatch_gui.formats.tables.recipe_text import parse_recipe
from colourmatch_gui.library.lists import find, with_records, without_records
from colourmatch_gui.library.lookups import dye_lots_in_trials
from colourmatch_gui.library.records import (
    Amounts,
    Colorant,
    Library,
    Sample,
    SavedRecipe,
    Steering,
    Work,
)
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.models.training_set import amounts_array, amounts_by_id, training_set
from colourmatch_gui.units import (
    UNITS,
    UNKNOWN_UNIT,
    factor_between,
    is_overfull,
    whole_of,
    with_unit,
)
from colourmatch_gui.workflows.importing.draft import identity
from colourmatch_gui.workflows.importing.recipe_tables import colorant_named
from colourmatch_gui.workflows.libraries.assembly import Assembly
from colourmatch_gui.workflows.libraries.building import MOST_COLORANTS, samples_in

_STRENGTHS = (0.1, 10.0)


def change_settings(library: Library, **changes: Any) -> Library:
    if changes.get("name") == "":
        raise UserError("A library needs a name")
    return replace(library, settings=replace(library.settings, **changes))


def change_colorant(library: Library, colorant_id: str, **changes: Any) -> Library:
    if (old := find(library.colorants, colorant_id)) is None:
        raise UserError("That colorant is no longer in the library")
    new = replace(old, **changes)
    _check_colorant(library, new)
    if new.strength != old.strength and new.lot == old.lot:
        # Another strength is another lot, of which nothing else is known yet; 100% is the first.
        new = replace(new, lot=0 if new.strength == 1 else _next_lot(library, old))
    return replace(library, colorants=with_records(library.colorants, [new]))


def start_lot(library: Library, colorant_id: str, strength: float) -> Library:
    """Puts a new lot in use, even one as strong as the last."""
    old = find(library.colorants, colorant_id)
    lot = _next_lot(library, old) if old else 0
    return change_colorant(library, colorant_id, strength=strength, lot=lot)


def _next_lot(library: Library, colorant: Colorant) -> int:
    used = [each.lots.get(colorant.id, 0) for each in library.samples]
    return max([0, *used, *dye_lots_in_trials(library, colorant.id)]) + 1


def _check_colorant(library: Library, colorant: Colorant) -> None:
    if not colorant.name:
        raise UserError("A colorant needs a name")
    others = without_records(library.colorants, [colorant.id])
    if folded(colorant.name) in (folded(each.name) for each in others):
        raise UserError(f"There is already a colorant called “{colorant.name}”")
    if colorant.maximum is None or colorant.maximum < 0:
        raise UserError("The maximum must be a number, and not negative")
    if colorant.price is not None and colorant.price < 0:
        raise UserError("A price cannot be negative")
    if not _STRENGTHS[0] <= colorant.strength <= _STRENGTHS[1]:
        raise UserError("A lot’s strength must be from 10 to 1000%")


def delete_colorants(library: Library, ids: Collection[str]) -> Library:
    """Their samples, leftovers and chosen recipes go too. Trials stay, as a record."""
    gone, bench = set(ids), library.settings.bench
    if not without_records(library.colorants, gone):
        raise UserError("A library needs at least one colorant")

    kept = tuple(sample for sample in library.samples if gone.isdisjoint(sample.amounts))

    def without(steering: Steering) -> Steering:
        bounds = tuple(each for each in steering.bounds if each.colorant_id not in gone)
        required, banned = steering.required - gone, steering.banned - gone
        return replace(steering, required=required, banned=banned, bounds=bounds)

    library = change_settings(
        _with_each_steering(with_samples(library, kept), without),
        leftovers=tuple(it for it in library.settings.leftovers if gone.isdisjoint(it.amounts)),
        bench=replace(bench, stocks=tuple(each for each in bench.stocks if each[0] not in gone)),
    )
    return replace(
        library,
        colorants=without_records(library.colorants, gone),
        targets=tuple(
            replace(each, chosen=None)
            if each.chosen and gone & each.chosen.amounts.keys()
            else each
            for each in library.targets
        ),
    )


def _with_each_steering(library: Library, change: Callable[[Steering], Steering]) -> Library:
    """The library's own, and that of each job that has one."""
    jobs = [replace(it, steering=change(it.steering)) for it in library.targets if it.steering]
    library = replace(library, targets=with_records(library.targets, jobs))
    return change_settings(library, steering=change(library.settings.steering))


def with_samples(library: Library, samples: tuple[Sample, ...]) -> Library:
    """A maximum that was simply the largest amount in the samples goes on being that."""
    most = {each.id: each.maximum for each in library.colorants}
    changed = set(library.samples).symmetric_difference(samples)
    if all(amount < most.get(key, 0) for each in changed for key, amount in each.amounts.items()):
        return replace(library, samples=samples)
    before, after = _largest(library.samples), _largest(samples)
    colorants = tuple(
        replace(each, maximum=after.get(each.id, 0.0))
        if each.maximum == before.get(each.id, 0.0) != after.get(each.id, 0.0)
        else each
        for each in library.colorants
    )
    return replace(library, samples=samples, colorants=colorants)


def _largest(samples: Sequence[Sample]) -> Amounts:
    largest: Amounts = {}
    for sample in samples:
        if not sample.excluded:
            for key, amount in sample.amounts.items():
                if amount > largest.get(key, 0.0):
                    largest[key] = amount
    return largest


def change_samples(library: Library, ids: Collection[str], **changes: Any) -> Library:
    if changes.get("name") == "":
        raise UserError("A sample needs a name")
    wanted = set(ids)
    samples = tuple(
        replace(each, **changes) if each.id in wanted else each for each in library.samples
    )
    if changes.keys() == {"name"}:
        return replace(library, samples=samples)
    return with_samples(library, samples)


def delete_samples(library: Library, ids: Collection[str]) -> Library:
    return with_samples(library, without_records(library.samples, ids))


def typed_amounts(library: Library, text: str) -> Amounts:
    """From a line such as "Red 0.5 + Blue 1", in the library's unit unless it names another."""
    unit, amounts = library.settings.unit, {}
    for part in parse_recipe(text):
        if (factor := factor_between(part.unit or unit, unit)) is None:
            raise UserError(f"{part.name} is in {part.unit}, but the library is in {unit}")
        if part.amount:
            amounts[colorant_named(library, part.name).id] = _tidy(part.amount * factor)
    if is_overfull(sum(amounts.values()), unit):
        raise UserError(f"That comes to more than {with_unit(whole_of(unit) or 0, unit)}")
    return amounts


def add_samples(library: Library, assembly: Assembly, todays_lots: bool = True) -> Library:
    """Readings that the library holds already are skipped."""
    table, roles, backings = assembly.table, assembly.roles, assembly.backings
    if assembly.unit != library.settings.unit:
        raise UserError("The library’s unit has just been changed; bring the samples in again")
    known = {each.name: each for each in library.colorants}
    columns = tuple(
        known.get(name) or Colorant(name, 0.0, role)
        for name, role in zip(table.ingredients, roles, strict=True)
    )
    held = {identity(reading)[1:] for each in library.samples for reading in each.readings}
    usual = substrate_of_added(library)
    added = [
        replace(sample, readings=new, substrate=sample.substrate or usual)
        for sample in samples_in(table, columns, library.substrates)
        if (new := tuple(each for each in sample.readings if identity(each)[1:] not in held))
    ]
    if not added:
        raise UserError("The library already holds every one of these readings")
    grown = replace(library, colorants=with_records(library.colorants, columns))
    if len(grown.colorants) > MOST_COLORANTS:
        raise UserError(f"A library holds up to {MOST_COLORANTS} colorants")
    if library.samples:
        added = in_library_terms(grown, added, todays_lots)
    if assembly.is_simulated:
        grown = change_settings(grown, simulated=True)
    if backings:
        grown = replace(grown, backings=(*library.backings, *backings))
    return with_samples(grown, (*library.samples, *added))


def substrate_of_added(library: Library) -> str:
    """Of added samples that name none: that of the first samples, or else the one in use."""
    unnamed = any(not each.substrate for each in library.samples)
    return "" if unnamed else library.settings.substrate


def in_library_terms(
    library: Library, added: Sequence[Sample], todays_lots: bool = True
) -> list[Sample]:
    """A gram of a lot of strength s does the work of s grams of the library's own lot.

    The white or base that makes up the total is put right, or put in if it was left out.
    """
    amounts = amounts_array(library.colorants, [each.amounts for each in added])
    scaled = amounts * [each.strength if todays_lots else 1 for each in library.colorants]
    if (space := RecipeSpace.measured(training_set(library))).filler is not None:
        unfilled = amounts.any(axis=1) & (amounts[:, space.filler] == 0)
        redo = unfilled | (scaled != amounts).any(axis=1)
        scaled[redo] = space.complete(scaled[redo])
    lots = {each.id: each.lot for each in library.colorants if each.lot and todays_lots}
    return [
        replace(
            sample,
            amounts=amounts_by_id(library.colorants, row.round(12)),
            lots={key: lot for key, lot in lots.items() if key in sample.amounts},
        )
        for sample, row in zip(added, scaled, strict=True)
    ]


def units_on_offer(library: Library) -> list[str]:
    """Those that the amounts convert to, or any if their unit has never been named."""
    unit = library.settings.unit
    others = [each for each in UNITS if unit == UNKNOWN_UNIT or factor_between(unit, each)]
    if unit == "%" and library.settings.work is not Work.DYEING:
        others.remove("% owf")  # a share of the paste is no share of the goods
    return list(dict.fromkeys([unit, *others]))


def change_unit(library: Library, unit: str) -> Library:
    """Converts every amount in the library. Only a unit that was never named is simply named."""
    old = library.settings.unit
    if unit not in units_on_offer(library):
        raise UserError(f"Amounts in {old} cannot be converted to {unit}")
    if (factor := factor_between(old, unit) or 1) == 1:
        return change_settings(library, unit=unit)

    def scaled(amounts: Amounts) -> Amounts:
        return {key: _tidy(amount * factor) for key, amount in amounts.items()}

    def saved(recipe: SavedRecipe) -> SavedRecipe:
        return replace(recipe, amounts=scaled(recipe.amounts))

    def figure(amount: float | None) -> float | None:
        return amount and _tidy(amount * factor)

    def limits(steering: Steering) -> Steering:
        return replace(
            steering,
            most_in_total=figure(steering.most_in_total),
            smallest_dose=figure(steering.smallest_dose),
            bounds=tuple(
                replace(it, least=figure(it.least), most=figure(it.most)) for it in steering.bounds
            ),
        )

    def colorant(each: Colorant) -> Colorant:
        grades = tuple(replace(grade, depth=figure(grade.depth)) for grade in each.grades)
        return replace(each, maximum=_tidy(each.maximum * factor), grades=grades)

    leftovers = tuple(replace(it, amounts=scaled(it.amounts)) for it in library.settings.leftovers)
    library = change_settings(_with_each_steering(library, limits), unit=unit, leftovers=leftovers)
    return replace(
        library,
        colorants=tuple(map(colorant, library.colorants)),
        samples=tuple(replace(each, amounts=scaled(each.amounts)) for each in library.samples),
        targets=tuple(
            replace(each, chosen=saved(each.chosen)) if each.chosen else each
            for each in library.targets
        ),
        trials=tuple(replace(each, recipe=saved(each.recipe)) for each in library.trials),
    )


def _tidy(amount: float) -> float:
    """Drops the noise of binary arithmetic, so that 0.07% becomes 0.7 g/kg exactly."""
    return float(f"{amount:.12g}")
