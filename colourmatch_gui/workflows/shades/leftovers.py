"""The list of leftovers, and the shades that can use them up."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.contents import Contents
from colourmatch_gui.formats.options import NO_OPTIONS, ReadOptions
from colourmatch_gui.formats.tables.amounts import amount_in, decimal_marks, split_heading
from colourmatch_gui.formats.tables.records import Records
from colourmatch_gui.library.lists import with_records
from colourmatch_gui.library.records import Leftover, Library, Steering, Target, Work
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.leftovers import Bucket
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.models.training_set import amounts_array, amounts_by_id
from colourmatch_gui.units import unit_named
from colourmatch_gui.workflows.importing.recipe_tables import amounts_in
from colourmatch_gui.workflows.importing.remembered import opened, whole_spectra
from colourmatch_gui.workflows.libraries.editing import change_settings

_WEIGHT = re.compile(r"(weight|mass|kg)\b")
_KILOGRAMS = {"kg": 1, "g": 0.001}


class Taker(NamedTuple):
    target: Target
    recipe: Recipe


def has_leftovers(library: Library) -> bool:
    """A dyebath is not kept."""
    return library.settings.work is not Work.DYEING


def buckets_in(matcher: Matcher, path: Path, options: ReadOptions = NO_OPTIONS) -> list[Bucket]:
    """From a table of recipes, or from readings alone, which are matched first."""
    options = replace(options, colorants=matcher.library.colorant_names)
    with opened(path, options) as contents:
        try:
            table = contents.recipes()
        except UserError as no_recipes:
            return _from_readings(matcher, path, options, no_recipes)
        contents.account.refuse_faults()
        weights = _kilograms(contents, table.names)
    rows = zip(table.names, amounts_in(matcher, table), weights, strict=True)
    return [Bucket(name, amounts, kilograms=kg) for name, amounts, kg in rows if amounts.any()]


def _kilograms(contents: Contents, names: Sequence[str]) -> list[float]:
    """For each of these recipes, from a column of weights; 0 where there is none."""
    found: dict[str, list[float]] = defaultdict(list)
    for records in (each.records for each in contents.tables):
        for at in records.find(_WEIGHT)[:1]:
            for row, name in enumerate(records.names):
                if name in names:
                    found[name].append(_weight_in(records, row, at))
                elif not any(records.names) and records.cells(at)[row]:
                    raise UserError("Give each bucket a name, so that its weight can be kept")
    return [found[name].pop(0) if found[name] else 0 for name in names]


def _weight_in(records: Records, row: int, at: int) -> float:
    """In kg, unless the cell, its heading or a row of units says g."""
    usual = split_heading(records.headings[at])[1] or unit_named(records.cells(at)[0]) or "kg"
    with suppress(UserError):
        amount, unit = amount_in(records.cells(at)[row], decimal_marks(records.grid))
        if (unit or usual) in _KILOGRAMS:
            return amount * _KILOGRAMS[unit or usual]
    raise UserError(f"{records.place(row, at)}: give the weight as a number of kg or g")


def _from_readings(
    matcher: Matcher, path: Path, options: ReadOptions, no_recipes: UserError
) -> list[Bucket]:
    try:
        readings = whole_spectra(path, options)
    except UserError:
        raise no_recipes from None
    return [_matched(matcher, Target(each.name, each)) for each in readings]


def _matched(matcher: Matcher, bucket: Target) -> Bucket:
    """The job's limits say nothing of what is in a bucket."""
    assert bucket.reading
    free = (
        replace(matcher, buckets=())
        .steered(Steering())
        .at_film(bucket.reading.film)
        .for_target(bucket)
    )
    recipe = free.recipes(free.standard(bucket))[0]
    if not recipe.in_reach:
        raise UserError(f"“{bucket.name}” cannot be matched, so give its recipe")
    return Bucket(bucket.name, recipe.amounts)


def as_leftover(library: Library, name: str, amounts: Floats, kilograms: float = 0) -> Leftover:
    return Leftover(name, kilograms, amounts_by_id(library.colorants, amounts))


def keep_leftovers(library: Library, leftovers: Sequence[Leftover]) -> Library:
    for each in leftovers:
        if not (each.name and each.amounts):
            raise UserError("A leftover needs a name and a recipe")
        if each.kilograms < 0:
            raise UserError("A weight cannot be negative")
    return change_settings(library, leftovers=with_records(library.settings.leftovers, leftovers))


def delete_leftovers(library: Library, leftovers: Sequence[Leftover]) -> Library:
    gone = {each.id for each in leftovers}
    kept = tuple(each for each in library.settings.leftovers if each.id not in gone)
    return change_settings(library, leftovers=kept)


def use_up(
    library: Library, leftovers: Sequence[Leftover], recipe: Recipe, batch: float
) -> Library:
    """Takes a batch's share, in kg, off each bucket that has a weight. An empty one is deleted.

    The weights are taken from `leftovers`, so doing it again for one batch takes no more.
    """
    used = {each.id: each.share * batch for each in recipe.leftovers}
    left = [
        replace(each, kilograms=round(each.kilograms - used[each.id], 3))
        for each in leftovers
        if each.kilograms and each.id in used
    ]
    library = keep_leftovers(library, [each for each in left if each.kilograms > 0])
    return delete_leftovers(library, [each for each in left if each.kilograms <= 0])


def made_up(matcher: Matcher, leftover: Leftover) -> Floats:
    """Its whole recipe."""
    amounts = amounts_array(matcher.library.colorants, [leftover.amounts])[0]
    return np.round(matcher.measured_space.complete(amounts), 12)


def using(
    matcher: Matcher, target: Target, leftovers: Sequence[Leftover], batch: float | None
) -> Recipe:
    """With as much of them as will pass, which may be none. `batch` is in kg."""

    def bucket(leftover: Leftover) -> Bucket:
        most = min(leftover.kilograms / batch, 1) if batch and leftover.kilograms else 1
        return Bucket(leftover.name, made_up(matcher, leftover), most, leftover.id)

    own = replace(matcher.for_target(target), buckets=tuple(map(bucket, leftovers)))
    return own.recipes(own.standard(target))[0]


def takers(
    matcher: Matcher,
    targets: Sequence[Target],
    leftovers: Sequence[Leftover],
    progress: Callable[[float], None] = lambda _: None,
) -> list[Taker]:
    """The shades that can take some, from the largest share down."""
    found = []
    for at, target in enumerate(targets):
        progress(at / len(targets))
        with suppress(UserError):  # a job whose limits clash has no recipe at all
            found.append(Taker(target, using(matcher, target, leftovers, None)))
    return sorted((it for it in found if it.recipe.leftovers), key=lambda it: -it.recipe.leftover)
