"""Recipes in the layouts that mills use: a column for each dye, a row for each, pairs, or text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.curves import Curve
from colourmatch_gui.formats.limits import MOST_CELLS, check_limit
from colourmatch_gui.formats.options import FieldRole
from colourmatch_gui.formats.recipe_table import RecipeTable
from colourmatch_gui.formats.sheets.cells import folded, is_missing, is_none, quoted
from colourmatch_gui.formats.tables import headings as known
from colourmatch_gui.formats.tables.amounts import (
    amount_in,
    decimal_marks,
    resembles_amount,
    split_heading,
    unit_in_titles,
)
from colourmatch_gui.formats.tables.ingredients import unit_in
from colourmatch_gui.formats.tables.recipe_text import Part, is_blank, parse_recipe
from colourmatch_gui.formats.tables.records import Records
from colourmatch_gui.formats.tables.table import Table
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.units import unit_named

_SUMS = {"total", "totals", "sum", "subtotal", "grand total"}
_SIMULATED_NOTE = re.compile(r"# (Exported from a library of s|S)imulated data\b")


class Slot(NamedTuple):
    """The fields that give one ingredient of a recipe, or all of them as text."""

    amount: int
    dye: int | None = None  # None where the amount's heading, or the text, names the dye


@dataclass
class ReadRecipe:
    name: str
    about: Curve  # its first row, for the place, backing, substrate and film weight
    reading: Reading | None
    figures: dict[str, float]  # in the fields that were passed over
    amounts: dict[str, float] = field(default_factory=dict)
    spoilt: bool = False  # by a fault that has been reported


class RecipeBook:
    """Gathers the recipes of a file's tables, with one spelling and one unit for each dye."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._recipes: list[ReadRecipe] = []
        self._spellings: dict[str, str] = {}
        self._units: dict[str, str] = {}
        self._title_unit = ""
        self._says_simulated = False

    def add(self, table: Table, readings: Mapping[Curve, Reading]) -> None:
        """`readings` are those that came of the file's curves, if it has any."""
        records = table.records
        slots = _slots(records)
        listed = len(slots) == 1 and slots[0].dye is not None  # a row for each ingredient
        self._title_unit = self._title_unit or unit_in_titles(records.titles)
        self._says_simulated |= any(map(_SIMULATED_NOTE.match, records.titles))
        marks = decimal_marks(records.grid)
        units = {slot: _stated_units(records, slot) for slot in slots}
        unheaded, figures = _unheaded(records, slots), _passed_over(records)
        for slot in slots:  # so that a dye is known, and in its place, though no recipe holds it
            if records.roles[slot.amount] is FieldRole.INGREDIENT:
                self._make_known(*split_heading(records.headings[slot.amount]))
        open_recipes: dict[tuple[str, str], ReadRecipe] = {}
        last = "", ""
        for sample in self._recipe_rows(table, slots, readings):
            curve, name = table.curves[sample], records.names[sample]
            reading, key = readings.get(curve), (folded(name), curve.reading.backing)
            if listed and not key[0] and reading is None:
                key = last
            recipe = open_recipes.get(key) if listed else None
            if recipe is None or not _same_sample(recipe, reading):
                others = {heading: column[sample] for heading, column in figures.items()}
                self._recipes.append(recipe := ReadRecipe(name, curve, reading, others))
            recipe.reading = recipe.reading or reading
            open_recipes[key], last = recipe, key
            if table.spectra and reading is None and (curve.filled or curve.fault):
                recipe.spoilt = True  # and its curve is in the account already
            elif fault := unheaded.get(sample, curve.fault):
                self._spoil(recipe, fault)
            for slot in () if recipe.spoilt else slots:
                try:
                    for part in _parts(records, sample, slot, marks):
                        self._weigh(recipe, part, units[slot][sample])
                except UserError as error:
                    self._spoil(recipe, f"{records.place(sample, slot.amount)}: {error}")
                    break

    def _spoil(self, recipe: ReadRecipe, fault: str) -> None:
        recipe.spoilt = True
        self._account.fault(fault)

    def _weigh(self, recipe: ReadRecipe, part: Part, unit_of_field: str) -> None:
        name, unit_in_name = split_heading(part.name)
        dye = self._make_known(name, unit_in_name, unit_of_field, part.unit if part.amount else "")
        if dye in recipe.amounts:
            raise UserError(f"{quoted(dye)} is in one recipe twice")
        recipe.amounts[dye] = part.amount

    def _make_known(self, name: str, *stated_units: str) -> str:
        dye = self._spellings.setdefault(folded(name), name)
        unit = self._units.setdefault(dye, "")
        for stated in filter(None, stated_units):
            # A bare percent sign agrees with "% owf".
            bare = "%" in (stated, unit) and stated[:1] == unit[:1]
            if unit not in ("", stated) and not bare:
                raise UserError(f"{quoted(dye)} is in {stated} here, but in {unit} elsewhere")
            self._units[dye] = unit = max(unit, stated, key=len)
        return dye

    def _recipe_rows(
        self, table: Table, slots: Sequence[Slot], readings: Mapping[Curve, Reading]
    ) -> Iterator[int]:
        """The samples that are recipes: no units, totals or footnotes."""
        records = table.records
        columns = [records.cells(at) for slot in slots for at in slot if at is not None]
        dyes = records.names if slots[0].dye is None or slots[1:] else records.cells(slots[0].dye)
        for sample, (name, *cells) in enumerate(zip(records.names, *columns, strict=True)):
            # A rule of dashes is no blank.
            filled = any(cells) if name else not all(map(is_missing, cells))
            is_sum = not _SUMS.isdisjoint((known.plain(name), known.plain(dyes[sample])))
            # A short name with no amounts is the blank; a longer one is a remark.
            is_short = not table.spectra and re.fullmatch(r"\w[^\s:]*( [^\s:]+){0,2}", name)
            if sample == 0 and _is_unit_row(records, slots):
                continue
            curve = table.curves[sample]
            if curve in readings or (not is_sum and (filled or is_short)):
                yield sample
            elif not (curve.filled or (table.spectra and curve.fault)):
                item = f"{curve.place} {quoted(name) * bool(name)}".strip()
                self._account.unused(item, "a total" if is_sum else "no recipe")

    def table(self, stem: str) -> RecipeTable:
        if not self._recipes:
            raise UserError("has no recipes: no column of dye amounts was found")
        measured = any(each.reading for each in self._recipes)
        if 2 * sum(each.spoilt for each in self._recipes) > len(self._recipes):
            self._account.refuse_faults()  # for then it is a column that has been misunderstood
        for each in self._recipes:
            if measured and not (each.reading or each.spoilt):
                self._spoil(each, f"{each.about.blame} has amounts but no spectrum")
        recipes, dyes = [each for each in self._recipes if not each.spoilt], tuple(self._units)
        if not (recipes and dyes):
            self._account.refuse_faults()
            raise UserError("has no recipes: no amounts were found")
        check_limit(len(recipes) * len(dyes), MOST_CELLS, "cells")
        names = (
            recipe.name or (recipe.reading.name if recipe.reading else f"{stem} {count}")
            for count, recipe in enumerate(recipes, 1)
        )
        substrates = tuple(recipe.about.reading.substrate for recipe in recipes)
        films = tuple(recipe.about.reading.film for recipe in recipes)
        others = dict.fromkeys(heading for recipe in recipes for heading in recipe.figures)
        return RecipeTable(
            dyes,
            tuple(unit or self._title_unit for unit in self._units.values()),
            tuple(names),
            np.array([[recipe.amounts.get(dye, 0.0) for dye in dyes] for recipe in recipes]),
            tuple(recipe.about.reading.backing for recipe in recipes),
            tuple(recipe.reading for recipe in recipes if recipe.reading),
            {it: np.array([each.figures.get(it, 0.0) for each in recipes]) for it in others},
            substrates if any(substrates) else (),
            self._says_simulated,
            films if any(films) else (),
        )


def _slots(records: Records) -> list[Slot]:
    dyes, amounts = (sorted(records.having(role)) for role in (FieldRole.DYE, FieldRole.AMOUNT))
    if len(dyes) != len(amounts):
        raise UserError("needs one column of amounts for each column of dyes’ names")
    alone = sorted([*records.having(FieldRole.RECIPE), *records.having(FieldRole.INGREDIENT)])
    return [*map(Slot, amounts, dyes), *map(Slot, alone)]


def _parts(records: Records, sample: int, slot: Slot, marks: str) -> Sequence[Part]:
    cell = records.cells(slot.amount)[sample]
    if records.roles[slot.amount] is FieldRole.RECIPE:
        if cell or not is_blank(records.names[sample]):
            if is_missing(cell):
                raise UserError("has no recipe; if it is undyed, write “blank”")
            return parse_recipe(cell)
        return ()
    if slot.dye is None and not cell:
        return ()
    name = records.headings[slot.amount] if slot.dye is None else records.cells(slot.dye)[sample]
    if slot.dye is not None and is_missing(name) and is_missing(cell) and "#" not in cell:
        return ()  # a pair that this recipe does not use
    try:
        amount, unit = amount_in(cell, marks)
    except UserError as error:
        raise UserError(f"for {quoted(split_heading(name)[0])}, {error}") from error
    if slot.dye is not None:
        if is_missing(name):
            if amount:
                raise UserError(f"the amount {quoted(cell)} has no dye")
            return ()
        if is_none(cell):
            raise UserError(f"{quoted(name)} has no amount")
    return (Part(name, amount, unit),)


def _passed_over(records: Records) -> dict[str, list[float]]:
    """Figures that could be amounts, but were not taken for any."""
    fields = [*records.having(FieldRole.IGNORE), *records.having(FieldRole.COLOUR)]
    return {
        records.headings[at]: records.figures(at).tolist()
        for at in sorted(set(fields).difference(records.find(known.TOTAL), records.chosen))
        if records.headings[at] and records.figures(at).min() >= 0 and records.figures(at).any()
    }


def _same_sample(recipe: ReadRecipe, reading: Reading | None) -> bool:
    if recipe.reading is None or reading is None:
        return True
    return np.array_equal(recipe.reading.reflectance, reading.reflectance)


def _unheaded(records: Records, slots: Sequence[Slot]) -> dict[int, str]:
    """Numbers under no heading, among or after the dyes, are a lost dye or a shifted row."""
    amounts = [slot.amount for slot in slots]
    return {
        sample: f"{records.place(sample, at)}: {quoted(cell)} has no heading"
        for at in records.having(FieldRole.IGNORE)
        if not records.headings[at] and at not in records.chosen
        if amounts[0] < at <= amounts[-1] + 1
        for sample, cell in enumerate(records.cells(at))
        if resembles_amount(cell)
    }


def _is_unit_row(records: Records, parts: Sequence[Slot]) -> bool:
    cells = [cell for part in parts if not is_missing(cell := records.cells(part.amount)[0])]
    return bool(cells) and all(map(unit_named, cells))


def _stated_units(records: Records, part: Slot) -> list[str]:
    """For each sample: from a unit column, the amount's heading, or a row of units under it."""
    general = unit_named(records.cells(part.amount)[0])
    if records.roles[part.amount] is not FieldRole.INGREDIENT:
        general = general or unit_in(records.headings[part.amount])
    fields = list(filter(records.is_condition, records.find(known.UNIT)))
    fields = [at for at in fields if at > part.amount] if len(fields) > 1 else fields
    cells = records.cells(fields[0]) if fields else [""] * len(records.samples)
    return [general if is_missing(cell) else unit_named(cell) or cell for cell in cells]
