"""Which parts of a table are dyes and their amounts."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from colourmatch_gui.formats.options import FieldRole
from colourmatch_gui.formats.sheets.cells import folded, is_none
from colourmatch_gui.formats.tables import headings as known
from colourmatch_gui.formats.tables.amounts import is_unknown, resembles_amount, split_heading
from colourmatch_gui.formats.tables.records import Records
from colourmatch_gui.units import unit_named

RECIPE_ROLES = {FieldRole.RECIPE, FieldRole.INGREDIENT, FieldRole.DYE, FieldRole.AMOUNT}
# An instrument's export has more colour values than this, and indices that no list could name.
_MOST_COLOUR_VALUES = 12
_COLOUR_LETTERS = re.compile("lab|l?ch|xyz(?:xy)?|yxy|rgb")
# Headings that stand for a property of the sample on one sheet, and for a dye on another.
_DYE_OR_PROPERTY = re.compile("N|UV|PH|LR|MI|GU|WI|YI|DE|Gloss")


def ingredient_roles(
    records: Records, names: Sequence[int], colorants: Sequence[str]
) -> dict[int, FieldRole]:
    """`names` are the fields that may name the samples, best first."""
    pairs, columns = _pairs(records), _dye_columns(records, names, colorants)
    paired = {dye: FieldRole.DYE for dye, _ in pairs} | {at: FieldRole.AMOUNT for _, at in pairs}
    # Beside pairs or text, a white may have a column to itself; other figures are not amounts.
    others = [
        at
        for at in columns
        if at not in paired
        and (known.HUE.search(text := records.headings[at]) or _names_one_of(colorants, text))
    ]
    sure = any(known.SURELY_DYE.match(known.plain(records.headings[at])) for at in paired)
    if records.having(FieldRole.RECIPE) or records.having(FieldRole.DYE):
        return dict.fromkeys(others, FieldRole.INGREDIENT)
    if not pairs or (others and len(pairs) == 1 and not sure):
        return dict.fromkeys(columns, FieldRole.INGREDIENT)
    return paired | dict.fromkeys(others, FieldRole.INGREDIENT)


def looks_like_recipes(records: Records) -> bool:
    if records.having(FieldRole.RECIPE):
        return True
    amounts = [*records.having(FieldRole.INGREDIENT), *records.having(FieldRole.AMOUNT)]
    return any(any(map(resembles_amount, records.cells(at))) for at in amounts)


def unit_in(heading: str) -> str:
    """The unit in a heading such as "Conc (g/L)" or "% 2"."""
    return split_heading(heading)[1] or split_heading(heading.rstrip("0123456789. "))[1]


def _is_amount(heading: str) -> bool:
    name, unit = split_heading(heading.rstrip("0123456789. "))
    return bool(known.AMOUNT.match(known.plain(name)) or (unit and not name))


def _pairs(records: Records) -> list[tuple[int, int]]:
    """Each field of dyes' names, with the field of their amounts."""
    headings = records.headings
    amounts = [
        at
        for at, heading in headings.items()
        if _is_amount(heading)
        or (unit_in(heading) and split_heading(heading)[0] == headings.get(at - 1))
    ]
    # Mills head the dyes of a trichromy by their hues: "Yellow, %, Red, %, Blue, %".
    hues = [at for at in headings if at + 1 in amounts and known.HUE.fullmatch(headings[at])]
    dyes = sorted({*records.find(known.DYE), *filter(records.is_words, hues)} - set(amounts))
    if len(dyes) == len(amounts):
        return list(zip(dyes, amounts, strict=True))
    pairs = []
    for dye, following in pairwise([*dyes, max(headings, default=0) + 1]):
        found = [at for at in amounts if dye < at < following or len(dyes) == 1]
        # Under "Dye 1" are names, so what stands next to it is an amount however it is headed.
        numbered = headings[dye][-1].isdigit() and not any(
            map(resembles_amount, records.cells(dye))
        )
        if dye + 1 in headings and dye + 1 < following and (numbered or not headings[dye + 1]):
            found += [dye + 1] * any(map(resembles_amount, records.cells(dye + 1)))
        pairs += [(dye, at) for at in found[:1]]
    return pairs


def colour_values(records: Records) -> set[int]:
    """Dyes may be called L, A and B, so letters count only in a run that holds colour values."""
    fields, words = list(records.headings), map(known.plain, records.headings.values())
    letters = "".join(word if len(word) == 1 else "-" for word in words)
    runs = [fields[run.start() : run.end()] for run in _COLOUR_LETTERS.finditer(letters)]

    def is_colour(run: list[int]) -> bool:
        values = np.array([records.figures(at) for at in run])
        unlit = values[:, values[0] <= 0]  # with no lightness, there is no colour at all
        return not unlit.any() and not (0 < values[0].max() <= 10 and values.min() >= 0)

    found = {at for at, heading in records.headings.items() if known.is_measured(heading)}
    lit = (run for run in runs if letters[fields.index(run[0])] in "lxy")
    if records.find(known.HEX) or any(run[0] in found or is_colour(run) for run in lit):
        found.update(*runs, records.find(known.HEX))
    return found


def _names_one_of(colorants: Sequence[str], heading: str) -> bool:
    """Letter case is all that tells a dye called A from the a of Lab."""
    name = split_heading(heading)[0]
    return name in colorants or (len(name) > 1 and folded(name) in map(folded, colorants))


def _dye_columns(records: Records, names: Sequence[int], colorants: Sequence[str]) -> list[int]:
    measured = colour_values(records)
    found, doubtful = [], []
    for at, heading in records.headings.items():
        (name, unit), hue = split_heading(heading), known.HUE.search(heading)
        if at in names[:1] or _is_amount(heading):
            continue
        if _names_one_of(colorants, heading):
            found.append(at)
        elif len(measured) > _MOST_COLOUR_VALUES and not (_is_a_dose(unit) or (hue and unit)):
            continue
        elif (known.is_name(name) and at not in names) or (
            hue and known.TOTAL.match(known.plain(name))
        ):  # it was seen to hold amounts
            found.append(at)
        elif at in measured or known.describes_sample(name) or _is_wavelength(name):
            if at in measured or hue or _DYE_OR_PROPERTY.fullmatch(name):
                doubtful.append(at)
        else:
            cells = [it for it in set(records.cells(at)) if not (is_none(it) or is_unknown(it))]
            found += [at] * bool(hue or not cells or any(map(resembles_amount, cells)))
    return sorted({*found, *_needed(records, found, doubtful)})


def _is_a_dose(unit: str) -> bool:
    """Unlike % or g, which properties are measured in too."""
    return "/" in unit or "owf" in unit


def _is_wavelength(name: str) -> bool:
    return bool(known.WAVELENGTH.match(known.plain(name)))


def _needed(records: Records, dyes: list[int], doubtful: list[int]) -> Iterator[int]:
    """Of columns headed like measurements, those that the recipes show to be ingredients."""
    units = {unit_in(records.headings[dye]) for dye in dyes}
    # Where every dye has such a name, each is judged beside the others.
    dyes = dyes or [at for at in doubtful if _DYE_OR_PROPERTY.fullmatch(records.headings[at])]
    for at in doubtful if dyes else ():
        others = (records.figures(dye) for dye in dyes if dye != at)
        totals = sum(others, np.zeros(len(records.samples)))
        figures, unit = records.figures(at), unit_in(records.headings[at])
        if figures.min() < 0 or not figures.any():
            continue
        # Else samples of its own ladder would be blanks, though it is absent from most others.
        alone = len(set(figures[totals == 0].tolist())) > 1
        absent = np.count_nonzero(figures[totals > 0] == 0) > np.count_nonzero(totals) / 2
        wholes = (totals + figures)[totals > 0]
        makes_up = len(wholes) > 2 and np.ptp(wholes) < np.ptp(totals[totals > 0]) / 50
        if (alone and absent) or makes_up or (unit in units and _is_a_dose(unit)):
            yield at


def upright(records: Records, in_columns: bool | None) -> Records:
    """Turns a table that has its dyes down the side and a recipe in each column."""
    first, corner = next(((at, text) for at, text in records.headings.items() if text), (0, ""))
    words = known.plain(split_heading(corner)[0])
    if in_columns is None:
        in_columns = bool(known.DYE.match(words) and known.SURELY_DYE.match(words)) and not (
            _pairs(records) or any(map(resembles_amount, records.cells(first)))
        )
    if not in_columns:
        return records
    columns = [
        at
        for at, text in records.headings.items()
        if at > first
        and text
        and not (known.UNIT.match(known.plain(text)) or known.TOTAL.match(known.plain(text)))
    ]
    units = next(map(records.cells, records.find(known.UNIT)), None)
    units = units or [split_heading(corner)[1]] * len(records.samples)
    dyes = [
        f"{dye} ({unit})" if unit_named(unit) else dye
        for dye, unit in zip(records.cells(first), units, strict=True)
    ]
    headings = {records.header: "name"} | dict(zip(records.samples, dyes, strict=True))
    turned = Records(records.grid, columns, headings, records.titles, True, records.header)
    return turned if columns else records
