"""What a draft's ingredients are, and the library or the samples that it then makes.

New Library and `train` both come here. They differ only in how they get the user's answers.
"""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import compress, zip_longest

import numpy as np

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.recipe_table import RecipeTable
from colourmatch_gui.formats.sheets.cells import folded
from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.library.records import Library, Optics, Role, Settings, Work
from colourmatch_gui.models.training_set import constant_total, training_set
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.reading import MeasuringConditions, Reading
from colourmatch_gui.training.optical_form import choose_optics, forms_for
from colourmatch_gui.units import UNKNOWN_UNIT, factor_between, is_plain_quantity
from colourmatch_gui.workflows.importing.colouring import colouring
from colourmatch_gui.workflows.importing.draft import Draft, Entry
from colourmatch_gui.workflows.importing.reading_modes import is_read_in, modes_among
from colourmatch_gui.workflows.libraries.auxiliaries import (
    sounds_auxiliary,
    steady_amount,
)
from colourmatch_gui.workflows.libraries.building import library_from_table, roles_in


class Use(StrEnum):
    DYE = "Dye or pigment"
    WHITE = "White"
    BASE = "Base"
    AUXILIARY = "Auxiliary"
    IGNORED = "Ignored"


ROLES = {Use.DYE: Role.COLOUR, Use.WHITE: Role.WHITE, Use.BASE: Role.BASE}
USES = {role: use for use, role in ROLES.items()}


@dataclass(frozen=True, eq=False)
class Ingredient:
    name: str
    amounts: Floats  # one for each measurement, in `unit`
    unit: str
    unit_stated: bool
    use: Use = Use.DYE

    @property
    def is_steady(self) -> bool:
        return steady_amount(self.amounts) is not None


@dataclass(frozen=True)
class Answers:
    """What the user has said. Whatever is left out is worked out from the samples."""

    work: Work | None = None
    unit: str = ""  # of amounts that state none, and of the library if the others convert to it
    units: dict[str, str] = field(default_factory=dict)  # of single ingredients that state none
    uses: dict[str, Use] = field(default_factory=dict)
    colorants: tuple[str, ...] = ()  # that are no auxiliaries, whatever their names
    mode: str = ""  # readings in any other mode are left out
    whole_batches: bool = False  # each recipe lists all that was in it, so it converts to %
    optics: Optics = Optics.AUTO
    simulated: bool | None = None


@dataclass(frozen=True, eq=False)
class Assembly:
    """With `into`, the samples are for that library, whose unit and roles hold."""

    draft: Draft
    answers: Answers
    into: Library | None = None

    @cached_property
    def modes(self) -> list[MeasuringConditions]:
        """Of the readings, if they differ: with and without the gloss, say. The library's first."""
        readings = [each.reading for each in self.draft.entries]
        if self.into and self.into.samples:
            return modes_among(readings, self.into.samples[0].readings[0].conditions)
        return modes_among(readings)

    @cached_property
    def mode(self) -> MeasuringConditions:
        chosen = [each for each in self.modes if str(each) == self.answers.mode]
        return next(iter(chosen or self.modes), MeasuringConditions())

    @cached_property
    def _in_mode(self) -> list[Entry]:
        return [each for each in self.draft.entries if is_read_in(each.reading, self.mode)]

    @cached_property
    def measured(self) -> list[Entry]:
        return [each for each in self._in_mode if each.recipe is not None]

    @cached_property
    def backings(self) -> list[Reading]:
        return [each.reading for each in self._in_mode if each.is_backing]

    @property
    def is_simulated(self) -> bool:
        """Unless the user says otherwise, an export of a simulated library makes another."""
        if self.answers.simulated is None:
            return self.draft.says_simulated and not self.into
        return self.answers.simulated

    @cached_property
    def assumed_unit(self) -> str:
        """Of amounts that state none. Someone who wrote "Red 0.5%" means % by "Blue 1" too."""
        if self.answers.unit or self.into:
            return self.answers.unit or self.unit
        recipes = [each.recipe or () for each in self.measured]
        stated = {(name, unit) for each in recipes for name, _, unit in each if unit}
        units = {unit for name, unit in stated if not sounds_auxiliary(name)}
        if len(units) == 1:
            return units.pop()
        amounts = zip_longest(*([part.amount for part in each] for each in recipes), fillvalue=0)
        return _unstated_unit(np.array(list(amounts), ndmin=2).T, self.answers.work)

    @cached_property
    def ingredients(self) -> list[Ingredient]:
        found = [replace(each, use=self._use_of(each)) for each in self._as_written]
        # A white or a base shows in the samples; only then are the user's own answers put in.
        dyes = [each for each in found if each.use in ROLES]
        inferred = {}
        alike = all(factor_between(each.unit, dyes[0].unit) for each in dyes)
        if dyes and alike and self.whole_recipes.any() and not self.into:
            roles = roles_in(self._table(dyes, dyes[0].unit))
            inferred = {each.name: USES[role] for each, role in zip(dyes, roles, strict=True)}
        uses = inferred | self.answers.uses
        return [replace(each, use=uses.get(each.name, each.use)) for each in found]

    @cached_property
    def missed_colorants(self) -> list[Ingredient]:
        """Those that change the colour, but that the user has set aside.

        A figure that every dyed sample has is rather a measure of the colour, such as strength.
        """
        dyed = np.any([e.amounts for e in self._as_written if self._use_of(e) in ROLES], axis=0)
        aside = (each for each in self._as_written if self._use_of(each) not in ROLES)
        return [e for e in aside if e.name in self._colouring and not e.amounts[dyed].all()]

    @cached_property
    def whole_recipes(self) -> Flags:
        """Of the measurements. A sample that lacked part of its recipe would mislead training."""
        whole = np.ones(len(self.measured), dtype=bool)
        for each in self.missed_colorants:
            whole &= each.amounts == 0
        return whole

    @property
    def colorants(self) -> list[Ingredient]:
        used = (each for each in self.ingredients if each.amounts[self.whole_recipes].any())
        return [each for each in used if each.use in ROLES]

    @property
    def roles(self) -> list[Role]:
        return [ROLES[each.use] for each in self.colorants]

    @property
    def is_weighed(self) -> bool:
        return bool(self.colorants) and all(is_plain_quantity(each.unit) for each in self.colorants)

    @property
    def unit(self) -> str:
        """The library's: the one that was asked for, or else the one that the amounts suggest."""
        if self.into:
            return self.into.settings.unit
        if self.is_weighed and self.answers.whole_batches:
            return "%"
        units, asked = [each.unit for each in self.colorants], self.answers.unit
        if asked and all(factor_between(each, asked) for each in units):
            return asked
        usual = (self._evident_work or Work.PRINT).usual_unit
        if not units or usual in units or (usual == "% owf" and set(units) == {"%"}):
            return usual
        return units[0]

    @cached_property
    def table(self) -> RecipeTable:
        """The colorants' amounts in the library's unit. Raises UserError if there can be none."""
        if not self.measured:
            raise UserError("No measurement has a recipe yet")
        if not self.whole_recipes.any():
            names = " or ".join(each.name for each in self.missed_colorants)
            raise UserError(f"Every sample holds {names}, and would lack part of its recipe")
        if self.is_weighed and self.answers.whole_batches:
            table = self._table(self.colorants, self.colorants[0].unit)
            totals = table.amounts.sum(axis=1, keepdims=True)
            shares = 100 * table.amounts / np.where(totals > 0, totals, 1)
            return replace(table, units=(self.unit,) * len(table.units), amounts=shares)
        return self._table(self.colorants, self.unit)

    @cached_property
    def work(self) -> Work:
        """Where nobody has said, the optical form that fits the samples best suggests it."""
        if self._evident_work:
            return self._evident_work
        optics = self.answers.optics
        if optics is Optics.AUTO:
            with ThreadPoolExecutor(2) as pool:
                optics = choose_optics(training_set(self._contents), pool)
        return {Optics.DYE: Work.PRINT, Optics.FILM: Work.INK}.get(optics, Work.PAINT)

    def library(self, name: str) -> Library:
        auxiliaries = tuple(
            Auxiliary(each.name, float(each.amounts.max()), each.unit)
            for each in self.ingredients
            if each.use is Use.AUXILIARY and self.is_listed(each)
        )
        optics, forms = self.answers.optics, forms_for(training_set(self._contents), self.work)
        settings = Settings(
            name,
            self.work,
            self.unit,
            forms[0] if optics is Optics.AUTO and len(forms) == 1 else optics,
            simulated=self.is_simulated,
            profile=self.work.usual_profile,
            substrate=self._contents.settings.substrate,
            bench=Bench(auxiliaries=auxiliaries),
        )
        return replace(self._contents, settings=settings)

    def is_listed(self, auxiliary: Ingredient) -> bool:
        """On weigh sheets. Its unit is never assumed: salt in g/L beside % owf is usual."""
        unit_known = auxiliary.unit_stated or auxiliary.name in self.answers.units
        return unit_known and auxiliary.is_steady

    @cached_property
    def _contents(self) -> Library:
        return library_from_table(self.table, Settings(""), self.backings, self.roles)

    @property
    def _evident_work(self) -> Work | None:
        """Nothing but a dyeing is weighed on the weight of fibre."""
        units = {self.answers.unit, *(each.unit for each in self._as_written)}
        return self.answers.work or (Work.DYEING if Work.DYEING.usual_unit in units else None)

    @cached_property
    def _named_as_auxiliaries(self) -> set[str]:
        """In an ink, a paint or a plastic, a binder or water is part of the mix."""
        known = {*self.answers.colorants, *(self.into.colorant_names if self.into else ())}
        named = [
            each
            for each in self._as_written
            if sounds_auxiliary(each.name) and folded(each.name) not in map(folded, known)
        ]
        if self._evident_work:
            is_textile = self._evident_work in (Work.PRINT, Work.DYEING)
        else:  # a binder that only makes up the total is a base
            total = named and constant_total(np.column_stack([e.amounts for e in self._as_written]))
            is_textile = not total or any(each.is_steady for each in named)
        return {each.name for each in named if is_textile}

    @cached_property
    def _colouring(self) -> set[str]:
        """Of the ingredients that their names or the user set aside, those that are colorants."""
        aside = {name for name, use in self.answers.uses.items() if use not in ROLES}
        aside |= self._named_as_auxiliaries
        doubted = {each.name: each.amounts for each in self._as_written if each.name in aside}
        if not doubted:
            return set()
        dyes = [each.amounts for each in self._as_written if each.name not in aside]
        return colouring(on_bands([each.reading for each in self.measured]), dyes, doubted)

    @cached_property
    def _as_written(self) -> list[Ingredient]:
        """One spelling and one unit for each ingredient."""
        cells = defaultdict(list)
        for row, entry in enumerate(self.measured):
            for name, amount, unit in entry.recipe or ():
                cells[name, unit].append((row, amount))
        known = [each.name for each in self.into.colorants] if self.into else []
        spellings: dict[str, str] = {}
        for name in (*known, *self.draft.ingredients, *(name for name, _ in cells)):
            spellings.setdefault(folded(name), name)
        ingredients = []
        for key, name in spellings.items():
            own = [(unit, rows) for (each, unit), rows in cells.items() if folded(each) == key]
            if not own:
                continue
            assumed = self.answers.units.get(name, self.assumed_unit)
            unit = max((unit or assumed for unit, _ in own), key=len)
            amounts, stated = np.zeros(len(self.measured)), all(unit for unit, _ in own)
            for written_in, listed in own:
                rows, values = zip(*listed, strict=True)
                amounts[list(rows)] = _converted(
                    name, np.array(values), written_in or assumed, unit
                )
            ingredients.append(Ingredient(name, amounts, unit, stated))
        return ingredients

    def _use_of(self, ingredient: Ingredient) -> Use:
        if ingredient.name in self.answers.uses:
            return self.answers.uses[ingredient.name]
        for colorant in self.into.colorants if self.into else ():
            if colorant.name == ingredient.name:
                return USES[colorant.role]
        colourless = self._named_as_auxiliaries - self._colouring
        return Use.AUXILIARY if ingredient.name in colourless else Use.DYE

    def _table(self, ingredients: list[Ingredient], unit: str) -> RecipeTable:
        columns = [_converted(each.name, each.amounts, each.unit, unit) for each in ingredients]
        readings = tuple(entry.reading for entry in compress(self.measured, self.whole_recipes))
        return RecipeTable(
            tuple(each.name for each in ingredients),
            (unit,) * len(ingredients),
            tuple(reading.name for reading in readings),
            np.reshape(columns, (len(columns), len(self.measured))).T[self.whole_recipes],
            tuple(reading.backing for reading in readings),
            readings,
        )


def assembly_for(library: Library, draft: Draft) -> Assembly:
    """On the library's own terms, with nothing asked."""
    return Assembly(draft, Answers(library.settings.work), library)


def _unstated_unit(amounts: Floats, work: Work | None) -> str:
    """Recipes that all add up to 1 or to 100 are shares of the whole, whatever is usual."""
    if work is Work.DYEING:  # where they are one depth of shade
        return work.usual_unit
    by_total: dict[float | None, str] = {1: "parts", 100: "%"}
    return by_total.get(constant_total(amounts), work.usual_unit if work else UNKNOWN_UNIT)


def _converted(name: str, amounts: Floats, unit: str, other: str) -> Floats:
    if other == UNKNOWN_UNIT != unit:
        raise UserError(f"{name} is in {unit}, but the library’s unit has not been named yet")
    if (factor := factor_between(unit, other)) is None:
        raise UserError(f"{name} is in {unit}, which cannot be converted to {other}")
    return amounts if factor == 1 else np.round(amounts * factor, 12)
