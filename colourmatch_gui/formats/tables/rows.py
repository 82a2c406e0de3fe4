"""Tables with a sample in each row, under a heading for each wavelength."""

import re
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.labels import LETTERS, first_label, label_in, title_label
from colourmatch_gui.formats.options import FieldRole
from colourmatch_gui.formats.sheets.cells import is_missing, number, quoted
from colourmatch_gui.formats.sheets.grid import Grid
from colourmatch_gui.formats.tables.axes import FEWEST, SHORTEST, in_nanometres, is_axis, is_steady
from colourmatch_gui.formats.tables.headings import WAVELENGTH, band_in, plain
from colourmatch_gui.formats.tables.records import Records, SourceSheet
from colourmatch_gui.formats.tables.roles import with_roles
from colourmatch_gui.formats.tables.table import Spectra, Table

_BAND_WORDS = re.compile(r"nm|spec|refl|w(ave)?l|lambda|λ|^\W*[rtx]?\W*$", re.IGNORECASE)
_GARBLED = re.compile(r"\d[\dOoIl]{1,3}\D{0,4}|#.+[!?]")


class Bands(NamedTuple):
    """Neighbouring headings that are wavelengths."""

    columns: list[int]
    wavelengths: Floats
    words: str


def bands_among(headings: Sequence[str], micrometres: bool = False) -> list[Bands]:
    parsed = [band_in(heading) for heading in headings]
    by_words: dict[str, list[list[int]]] = {}
    for at, (wavelength, words) in enumerate(parsed):
        if wavelength > 0:
            runs = by_words.setdefault(words.lower().replace(" ", ""), [[]])
            if len(runs[-1]) >= FEWEST and wavelength == parsed[runs[-1][0]][0]:
                runs.append([])  # the same axis again, beside the first
            runs[-1].append(at)
    found = []
    for columns in (run for runs in by_words.values() for run in runs if len(run) >= FEWEST):
        columns = _without_strays(columns, [parsed[at][0] for at in columns])
        axis, words = np.array([parsed[at][0] for at in columns]), parsed[columns[0]][1]
        if micrometres and not is_steady(axis := in_nanometres(axis)):
            continue
        # Samples called S401, S402, S403 are not wavelengths, nor are Red 101, Red 254, Red 424.
        named = _BAND_WORDS.search(words) or (
            np.ptp(axis) >= 4 * len(axis) and is_steady(np.unique(axis))
        )
        if named and is_axis(
            axis, labelled="nm" in words.lower(), shuffled=len(set(axis)) == len(axis)
        ):
            found.append(Bands(columns, axis, words))
    return sorted(found, key=lambda bands: bands.columns[0])


def _without_strays(columns: list[int], numbers: list[float]) -> list[int]:
    """Leaves out dyes that are known by a number alone, before or after the wavelengths."""
    steps = np.diff(numbers)
    usual = np.median(steps)
    regular = np.flatnonzero((steps * usual > 0) & (np.abs(steps) <= 4 * abs(usual) + 10))
    if len(regular) < 0.7 * len(steps):
        return columns
    return columns[regular[0] : regular[-1] + 2]


def _bands_in(sheet: SourceSheet, row: int, micrometres: bool) -> list[Bands]:
    """With the user's own choice of columns, and without the copies that pad a range's ends."""
    headings, chosen = sheet.grid.row(row), sheet.layout.columns
    picked = {at for at, role in chosen.items() if role is FieldRole.WAVELENGTH}
    spared = {*_copies(headings), *(chosen.keys() - picked)}
    found = bands_among(["" if at in spared else it for at, it in enumerate(headings)], micrometres)
    numbers = {
        at: number(digits[-1])
        for at in picked.difference(*(bands.columns for bands in found))
        if at < len(headings) and (digits := re.findall(r"\d{3,4}(?:[.,]\d+)?", headings[at]))
    }
    if not numbers or micrometres:
        return found
    first = found[0] if found else Bands([], np.empty(0), "")
    numbers |= zip(first.columns, first.wavelengths.tolist(), strict=True)
    columns = sorted(numbers)
    axis = np.array([numbers[at] for at in columns])
    return [Bands(columns, axis, first.words), *found[1:]] if is_axis(axis, True) else found


def _copies(headings: Sequence[str]) -> list[int]:
    pairs = enumerate(pairwise(headings), 1)
    return [at for at, (before, it) in pairs if it == before and band_in(it)[0] >= SHORTEST]


def row_tables(sheet: SourceSheet, micrometres: bool = False) -> list[Table]:
    grid, chosen = sheet.grid, sheet.header
    if grid.width < FEWEST or chosen == -1:
        return []
    values = grid.values
    # A header has either few numbers, or numbers too large for reflectance.
    large = np.count_nonzero(values >= 300, axis=1)
    maybe = (large >= FEWEST) | (np.isfinite(values).sum(axis=1) - large < FEWEST)
    candidates = range(min(len(grid), 20)) if micrometres else np.flatnonzero(maybe).tolist()
    if chosen is not None:
        candidates = [chosen, *(row for row in candidates if row > chosen and not micrometres)]
    headers = {}
    for row in candidates:
        if micrometres or len(re.findall(r"\d{3}", grid.lines[row][:20_000])) >= FEWEST:
            if bands := _bands_in(sheet, row, micrometres):
                headers[row] = bands
            if headers and micrometres:
                break
    if chosen is not None and chosen not in headers:
        return []
    tables: list[Table] = []
    start = 0
    for header, stop in zip(headers, [*list(headers)[1:], len(grid)], strict=False):
        top, columns = header, headers[header][0].columns
        # Sorting a sheet by name can leave its header among the samples.
        while not (start or sheet.label) and top and _is_curve(values[top - 1, columns]):
            top -= 1
        rows = [*range(top, header), *range(header + 1, stop)]
        _check_headings(sheet, header, headers[header], rows)
        tables += tables_under(sheet, header, rows, headers[header], sheet.titles_above(top, start))
        numeric = np.flatnonzero(np.isfinite(values[header:stop, columns[-1]]))
        start = header + 1 + int(numeric.max(initial=0))
    return tables


def _is_curve(numbers: Floats) -> bool:
    """Rather than the bands' numbers, or their wavelengths in another unit."""
    return bool(np.isfinite(numbers).all() and numbers.max() < 300 and not is_steady(numbers))


def tables_under(
    sheet: SourceSheet,
    header: int,
    rows: Sequence[int],
    all_bands: Sequence[Bands],
    titles: Sequence[str],
) -> list[Table]:
    grid, headings = sheet.grid, sheet.grid.row(header)
    above = grid.row(header - 1 if rows and rows[0] > header else -1)
    copies = [at for at in _copies(headings) if at not in sheet.layout.columns]
    taken = {*copies, *(at for bands in all_bands for at in bands.columns)}
    fields = {at: heading for at, heading in enumerate(headings) if at not in taken}
    over_bands = above[all_bands[0].columns[0]]
    grouped = label_in(over_bands).quantity or WAVELENGTH.match(plain(over_bands))
    if sum(map(bool, above)) > 1 and (grouped or not any(fields.values())):
        fields = {at: text or above[at] for at, text in fields.items()}  # merged over two rows
    tables, left, account = [], 0, Account()
    for at in copies:
        account.unused(grid.column_place(at), "a copy of the wavelength beside it")
    for bands in all_bands:
        samples = _sample_rows(grid, header, rows, bands.columns)
        if not samples:
            continue
        own = {at: text for at, text in fields.items() if left <= at < bands.columns[0]}
        earlier = {text for at, text in fields.items() if at < left and text}
        side_by_side = earlier.intersection(own.values())
        left = bands.columns[-1]
        records = Records(grid, samples, own if side_by_side else fields, titles, header=header)
        records, first = with_roles(records, sheet), bands.columns[0]
        bare = re.sub(r"(?i)nm|[_\s]", "", bands.words)
        words = [bands.words, LETTERS.get(bare, bare), above[first]]
        words += [grid.row(header + 1)[first] if samples[0] > header + 1 else "", headings[0]]
        labels = [first_label(words, sheet.label or title_label(titles))] * len(samples)
        cells, heading = np.ix_(samples, bands.columns), f"{bands.words} {above[first]}"
        faults = _misshapen(grid, header, samples, bands.columns)
        spectra = Spectra(grid, cells[0], cells[1], bands.wavelengths, labels, heading, (), faults)
        roles = dict.fromkeys(copies, FieldRole.IGNORE)
        roles |= dict.fromkeys(bands.columns, FieldRole.WAVELENGTH)
        tables.append(Table(records, samples, spectra, roles, account))
    return tables


def _check_headings(
    sheet: SourceSheet, header: int, all_bands: Sequence[Bands], rows: Sequence[int]
) -> None:
    """A mistyped or repeated wavelength would otherwise lose its column, or pass for a dye."""
    grid, chosen = sheet.grid, sheet.layout.columns
    copies = _copies(grid.row(header))
    for at in (at for at in copies if at not in chosen and at - 1 not in chosen):
        if not np.array_equal(grid.values[rows, at - 1], grid.values[rows, at], equal_nan=True):
            twice = band_in(grid.row(header)[at])[0]
            raise UserError(f"{grid.place(header)}: {twice:g} nm is there twice")
    taken = {*chosen, *copies, *(at for bands in all_bands for at in bands.columns)}
    for bands in all_bands:
        _check_run(grid, header, bands, taken)


def _check_run(grid: Grid, header: int, bands: Bands, taken: set[int]) -> None:
    headings = grid.row(header)
    between = set(range(bands.columns[0], bands.columns[-1])) - taken
    if len(between) <= 2:
        for at in between:
            if re.search(r"\d", headings[at]):
                raise UserError(f"{grid.place(header)}: {quoted(headings[at])} is not a wavelength")
    for edge, inner, outer in ((0, 1, bands.columns[0] - 1), (-1, -2, bands.columns[-1] + 1)):
        heading = headings[outer] if 0 <= outer < grid.width and outer not in taken else ""
        expected = f"{2 * bands.wavelengths[edge] - bands.wavelengths[inner]:g}"
        if heading and (expected in heading or is_missing(heading) or _GARBLED.fullmatch(heading)):
            beside, own = grid.values[header + 1 : header + 9, [outer, bands.columns[edge]]].T
            if len(own) and (np.abs(beside - own) < 0.4 * own).all():
                raise UserError(f"{grid.place(header)}: {quoted(heading)} is not a wavelength")
    wavelengths, counts = np.unique(bands.wavelengths, return_counts=True)
    if counts.max() > 1 and len(wavelengths) < 100:
        raise UserError(f"{grid.place(header)}: {wavelengths[counts.argmax()]:g} nm is there twice")


def _sample_rows(grid: Grid, header: int, rows: Sequence[int], columns: list[int]) -> list[int]:
    """The rows that are samples, measured or not: no units, footnotes or tables of other things."""
    if not rows:
        return []
    counts = np.isfinite(grid.values[np.ix_(rows, columns)]).sum(axis=1)
    kept = np.ones(len(counts), bool)
    under_other_headings = False
    for at in np.flatnonzero(counts < FEWEST).tolist():
        cells = grid.row(rows[at])
        worded = not counts[at] and not all(is_missing(cells[column]) for column in columns)
        under_other_headings |= worded and rows[at] > header + 1
        kept[at] = not worded and not under_other_headings
    return list(compress(rows, kept))


def _misshapen(grid: Grid, header: int, rows: list[int], columns: list[int]) -> dict[int, str]:
    """The faults of rows with a value too few or too many, whose others may all be shifted."""
    measured = np.isfinite(grid.values[np.ix_(rows, columns)]).any(axis=1)
    faults = {
        at: f"{grid.place(rows[at])}: has fewer values than the header has wavelengths"
        for at in np.flatnonzero((grid.widths[rows] <= columns[-1]) & measured).tolist()
    }
    if header >= 0 and (expected := grid.widths[header]) < grid.width:
        for at in np.flatnonzero(np.isfinite(grid.values[rows, expected])).tolist():
            faults[at] = (
                f"{grid.place(rows[at])}: has more values than the header has columns; "
                "is a separator used in a name, or as the decimal mark?"
            )
    return faults
