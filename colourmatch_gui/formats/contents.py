"""The spectra, recipes or colours that can be had from a file, and an account of the rest."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.curves import Curve, readings_of
from colourmatch_gui.formats.options import NO_OPTIONS, FieldRole, NoSpectra, ReadOptions
from colourmatch_gui.formats.recipe_table import RecipeTable
from colourmatch_gui.formats.sheets.cells import folded, quoted
from colourmatch_gui.formats.sheets.grid import Grid
from colourmatch_gui.formats.source_file import SourceFile
from colourmatch_gui.formats.tables.colours import Colour, colour_fields, table_colours
from colourmatch_gui.formats.tables.ingredients import RECIPE_ROLES, looks_like_recipes
from colourmatch_gui.formats.tables.layouts import account_for_the_rest, placed, tables_in
from colourmatch_gui.formats.tables.recipes import RecipeBook
from colourmatch_gui.formats.tables.records import SourceSheet, plain_records
from colourmatch_gui.formats.tables.table import Table
from colourmatch_gui.formats.tables.unmarked import values_in_a_curve
from colourmatch_gui.spectra.reading import Reading

_OF_CURVES = set(FieldRole) - RECIPE_ROLES - {FieldRole.COLOUR, FieldRole.IGNORE}
# The ranges that instruments give so many values for.
USUAL_RANGES = {16: (400, 700), 31: (400, 700), 35: (360, 700), 36: (380, 730), 39: (360, 740)}
USUAL_RANGES |= {40: (360, 750), 41: (380, 780), 43: (360, 780), 61: (400, 700), 81: (380, 780)}


class Contents:
    """`account` tells what the latest of `spectra`, `shades`, `colours` and `recipes` left out."""

    def __init__(self, source: SourceFile | Path | str, options: ReadOptions = NO_OPTIONS) -> None:
        self.file = source if isinstance(source, SourceFile) else SourceFile(source)
        self.account, self.options = Account(), options
        self.sheets: list[SourceSheet] = []
        self.tables: list[Table] = []
        self.standards: list[Reading] = []  # of the latest readings, those that it marks as such
        self.standing = Account(self.file.account)  # remarks that hold whatever is read
        with self.file.named_in_errors():
            self._choose_sheets()
            for sheet in self.sheets:
                with self.standing.record():
                    self.tables += tables_in(sheet)

    def _choose_sheets(self) -> None:
        options, found = self.options, set[str]()
        names = [sheet.grid.sheet for sheet in self.file.sheets]
        wanted = set(map(folded, options.sheets)) if any(names) else set()
        if wanted and not wanted & set(map(folded, names)):
            raise UserError(f"has no sheet {quoted(options.sheets[0])}, only {', '.join(names)}")
        for sheet, name in zip(self.file.sheets, names, strict=True):
            if wanted and folded(name) not in wanted:
                self.standing.unused(f"sheet {quoted(name)}", "not chosen")
                continue
            layout, headings = placed(options.layout_of(name), sheet.grid)
            self.sheets.append(sheet._replace(layout=layout, colorants=options.colorants))
            found |= headings
        for heading in options.layout_of("").headed.keys() - found if self.sheets else ():
            self.standing.note(f"has no column headed {quoted(heading)}")

    def take_as_ingredients(self, headings: Sequence[str]) -> None:
        again = Contents(
            self.file, replace(self.options, colorants=(*self.options.colorants, *headings))
        )
        self.options, self.sheets, self.tables = again.options, again.sheets, again.tables

    @contextmanager
    def _reading(self) -> Iterator[Account]:
        account = Account(self.standing)
        with self.file.named_in_errors():
            try:
                yield account
            except NoSpectra:
                account.refuse_faults()  # which are why there are none
                raise
        self.account = Account(each._replace(file=self.file.name) for each in account)

    def _account_for(
        self, tables: Sequence[Table], used: set[FieldRole], lack: str, account: Account
    ) -> None:
        for sheet in self.sheets:
            grid = sheet.grid
            if own := [table for table in tables if table.records.grid is grid]:
                account_for_the_rest(grid, own, used, account)
            else:
                where = f"sheet {quoted(grid.sheet)}" if grid.sheet else f"table at {grid.place(0)}"
                account.unused(where, lack)

    def spectra(self) -> list[Reading]:
        with self._reading() as account:
            readings = self._readings(account)
            for colour in self.file.colours:
                account.unused(quoted(colour.name), "a colour with no curve")
            return readings

    def shades(self) -> list[Reading | Colour]:
        """Curves, and colours that have none. A typed standard comes before its batches."""
        if not self._curves and self.has_colours():
            return list(self.colours())
        with self._reading() as account:
            readings, typed = self._readings(account), self.file.colours
            standards = {each.standard for each in readings}
            first = [each for each in typed if each.name in standards]
            return [*first, *readings, *(each for each in typed if each.name not in standards)]

    @property
    def _curves(self) -> list[Curve]:
        tabled = (curve for table in self.tables if table.spectra for curve in table.curves)
        return [*self.file.curves, *tabled]

    def _readings(self, account: Account) -> list[Reading]:
        if not (curves := self._curves):
            raise NoSpectra(self._why_no_spectra())
        measured = [table for table in self.tables if table.spectra]
        self._account_for(measured, _OF_CURVES, "no curves", account)
        for curve in curves:
            if not (curve.filled or curve.fault):
                account.unused(curve.item, "no values")
        readings = readings_of(curves, self.options, self.file.stem, account)
        if len(self.sheets) > 1:
            _keep_once_each(measured, readings, account)
        named = {each.standard for each in readings.values()}
        self.standards = [
            each
            for curve, each in readings.items()
            if curve.is_standard or (each.name in named and not each.standard)
        ]
        return list(readings.values())

    def _why_no_spectra(self) -> str:
        if self.has_colours():
            return "has only Lab or other colour values, and no spectra"
        cause = "has no spectra: no values were found under or beside wavelengths"
        if count := self.unmarked_values():
            ends = "{}-{}".format(*USUAL_RANGES.get(count, ("FIRST", "LAST")))
            return f"{cause}; if a curve is {count} of its numbers, use --wavelengths {ends}"
        return cause

    def unmarked_values(self) -> int:
        """How many values a curve would have, if the user gave the wavelengths that are missing."""
        counts = (values_in_a_curve(sheet, plain_records(sheet)) for sheet in self.sheets)
        return next(filter(None, counts), 0)

    def has_colours(self) -> bool:
        tabled = any(colour_fields(table.records)[0] for table in self.tables)
        return tabled or bool(self.file.colours)

    def colours(self) -> list[Colour]:
        with self._reading() as account:
            tables = [table for table in self.tables if colour_fields(table.records)[0]]
            used = {FieldRole.NAME, FieldRole.CONDITION, FieldRole.COLOUR}
            self._account_for(tables, used, "no colours", account)
            colours = list(self.file.colours)
            for table in tables:
                colours += table_colours(table.records, self.options.scale, account)
            if not colours:
                raise NoSpectra("has no colours: no columns headed L a b, L C h, X Y Z or hex")
            return [
                colour._replace(name=colour.name or f"{self.file.stem} {count}")
                for count, colour in enumerate(colours, 1)
            ]

    def has_recipes_with_spectra(self) -> bool:
        return any(table.spectra and looks_like_recipes(table.records) for table in self.tables)

    def recipes(self) -> RecipeTable:
        with self._reading() as account:
            tables = [each for each in self.tables if RECIPE_ROLES & {*each.records.roles.values()}]
            # Beside recipes with spectra, other sheets are prices, plans and the like.
            measured = [it for it in tables if any(curve.filled for curve in it.curves)]
            curves = [curve for table in measured for curve in table.curves]
            readings = readings_of(curves, self.options, self.file.stem, account) if curves else {}
            book = RecipeBook(account)
            for table in measured or tables:
                if not measured or any(curve in readings for curve in table.curves):
                    book.add(table, readings)
            if not tables:
                account.refuse_faults()
            lack = "no recipes with spectra" if measured else "no recipes"
            self._account_for(measured or tables, _OF_CURVES | RECIPE_ROLES, lack, account)
            return book.table(self.file.stem)


def _keep_once_each(tables: list[Table], readings: dict[Curve, Reading], account: Account) -> None:
    """A workbook often has its readings on one sheet, and again with more details on another."""
    kept_on: dict[tuple[str, bytes], Grid] = {}
    for table in sorted(tables, key=lambda it: -len(it.records.roles)):
        for curve in filter(readings.get, table.curves):
            key = readings[curve].name, readings[curve].reflectance.round(6).tobytes()
            if (first := kept_on.setdefault(key, table.records.grid)) is not table.records.grid:
                account.unused(curve.item, f"also on sheet {quoted(first.sheet)}")
                del readings[curve]
