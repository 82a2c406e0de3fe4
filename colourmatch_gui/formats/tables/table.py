"""A table whose layout is known, and the one way in which its curves are read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats, Indices
from colourmatch_gui.formats.account import Remark
from colourmatch_gui.formats.curves import Curve
from colourmatch_gui.formats.labels import (
    UNLABELLED,
    Label,
    Quantity,
    backing_in,
    combined,
    conditions_in,
    first_label,
    label_in,
)
from colourmatch_gui.formats.options import FieldRole, Scale
from colourmatch_gui.formats.sheets.cells import dates, is_missing, number, quoted
from colourmatch_gui.formats.sheets.grid import Grid
from colourmatch_gui.formats.tables import headings as known
from colourmatch_gui.formats.tables.records import Records
from colourmatch_gui.spectra.reading import FILM_WEIGHTS, MeasuringConditions, Reading

_SPECULAR_SUFFIX = re.compile(r"[ _(\[/-](SC[IE])[)\]]?$")
_UNNAMED_SHEET = re.compile(r"(?i)sheet|tabelle|feuil|hoja|foglio|工作表|data|spectr|result")
_NO_BACKING = re.compile(r"(?i)(self|substrate|opaque|folded|unknown|no\b).*|")
_TICK = re.compile(r"(?i)y(es)?|true|ok|1|[x*✓✔]")


class Spectra(NamedTuple):
    """Which cell holds each sample's value at each wavelength. Every layout comes down to this."""

    grid: Grid
    rows: Indices  # which broadcast with `columns` to (samples, wavelengths); -1 for no cell
    columns: Indices
    wavelengths: Floats
    labels: Sequence[Label]  # for each sample, as the headings and titles give it
    words: str = ""  # that head the values
    names: Sequence[str] = ()  # where they are not those of the records
    faults: Mapping[int, str] = {}  # of samples that do not fit the layout


@dataclass(frozen=True)
class Table:
    records: Records
    rows: Sequence[int]  # of the grid, that hold its values
    spectra: Spectra | None = None
    columns: Mapping[int, FieldRole] = field(default_factory=dict)  # of wavelengths and curves
    remarks: Sequence[Remark] = ()

    @cached_property
    def curves(self) -> list[Curve]:
        """One for each sample, with all that is said of it. Without spectra they are empty."""
        records, spectra, count = self.records, self.spectra, len(self.records.samples)
        names, words = _names(records, spectra), spectra.words if spectra else ""
        backings, odd_backings = backings_of(records)
        films, odd_films = _films(records)
        faults = odd_backings | odd_films
        wavelengths = spectra.wavelengths if spectra else np.empty(0)
        values: Floats = np.empty((count, 0))
        labels = [UNLABELLED] * count
        if spectra:
            rows, columns = np.broadcast_arrays(spectra.rows, spectra.columns)
            values, bad_cells = spectra.grid.curves(rows, columns)
            middle = len(wavelengths) // 2
            shown = spectra.grid.cells(rows[:, middle], columns[:, middle])
            labels = _labels(records, spectra.labels, shown, names)
            if scale := _scale_by_lightness(records, wavelengths, values):
                labels = [label._replace(scale=scale) for label in labels]
            faults |= bad_cells | dict(spectra.faults)
        readings = map(
            Reading,
            names,
            [wavelengths] * count,
            values,
            _conditions(records, words, names),
            backings,
            records.stated(FieldRole.STANDARD) or [""] * count,
            _dates(records) or dates([_in_titles(records, "created|date")]) * count,
            records.stated(FieldRole.SUBSTRATE) or [""] * count,
            _approvals(records) or [False] * count,
            films,
        )
        place = records.grid.column_place if records.sideways else records.grid.place
        table, filled = (records.grid, records.header, words), np.isfinite(values).sum(axis=1) > 0
        return [
            Curve(reading, labels[at], place(sample), table, bool(filled[at]), faults.get(at, ""))
            for at, (sample, reading) in enumerate(zip(records.samples, readings, strict=True))
        ]


def _dates(records: Records) -> list[datetime | None]:
    days, times = records.stated(FieldRole.DATE), records.condition(known.TIME)
    if days and times:
        days = [day and f"{day} {time}".strip() for day, time in zip(days, times, strict=True)]
    return dates(days)


def backings_of(records: Records) -> tuple[list[str], dict[int, str]]:
    """Each sample's, and the faults of the samples whose backing is not understood."""
    if not (cells := records.stated(FieldRole.BACKING)):
        return [backing_in(_in_titles(records, "(?:sample.)?backing"))] * len(records.samples), {}
    meant, at = {cell: backing_in(cell) for cell in cells}, records.having(FieldRole.BACKING)[0]
    faults = {
        sample: f"{records.place(sample, at)}: the backing {quoted(cell)} is not white or black; "
        "leave it empty if the sample hides its backing"
        for sample, cell in enumerate(cells)
        if not (meant[cell] or _NO_BACKING.fullmatch(cell))
    }
    return [meant[cell] for cell in cells], faults


def _films(records: Records) -> tuple[list[float | None], dict[int, str]]:
    """Each sample's film weight, and the faults of those that cannot be a percentage."""
    films: list[float | None] = [None] * len(records.samples)
    faults, (least, most) = {}, FILM_WEIGHTS
    for sample, cell in enumerate(records.stated(FieldRole.FILM)):
        if least <= number(cell) <= most:
            films[sample] = number(cell)
        elif not is_missing(cell):
            faults[sample] = (
                f"{records.place(sample, records.having(FieldRole.FILM)[0])}: the film weight "
                f"{quoted(cell)} is not from {least} to {most}; give it in percent of the usual"
            )
    return films, faults


def _names(records: Records, spectra: Spectra | None) -> list[str]:
    """A sample with no name of its own goes by its standard, recipe or dye, or else by a title."""
    names = records.names
    for role in (FieldRole.STANDARD, FieldRole.RECIPE, FieldRole.DYE):
        if others := records.stated(role):
            names = [name or other for name, other in zip(names, others, strict=True)]
    names = list(spectra.names) if spectra and spectra.names else names
    if names != [""]:
        return names
    sheet = records.grid.sheet
    unnamed = _UNNAMED_SHEET.match(sheet) or label_in(sheet).quantity
    return [_in_titles(records, "name|title|sample(?: name| id)?") or ("" if unnamed else sheet)]


def _labels(
    records: Records, labels: Sequence[Label], shown: Sequence[str], names: Sequence[str]
) -> list[Label]:
    unheaded = [at for at in records.having(FieldRole.CONDITION) if not records.headings[at]]
    kinds = records.condition(known.SCALE)
    if unheaded and not (kinds or records.sideways):
        kinds = records.cells(unheaded[0])
    if kinds:
        labels = [first_label([kind], label) for kind, label in zip(kinds, labels, strict=True)]
    labels = [
        label._replace(scale="percent") if cell.endswith("%") else label
        for cell, label in zip(shown, labels, strict=True)
    ]
    for at in range(len(names))[-9:]:  # statistics come at the end of a list
        if at and known.STATISTIC.fullmatch(names[at]):
            labels[at] = Label(Quantity.AUXILIARY)
    return labels


def _approvals(records: Records) -> list[bool]:
    """Under "Status", an instrument's "OK" is no approval. Under "Approved", any tick is."""
    cells = records.stated(FieldRole.STATUS)
    ticked = not set(records.having(FieldRole.STATUS)) <= set(records.find(known.STATUS))
    return [
        bool(known.APPROVED.match(known.plain(cell)) or (ticked and _TICK.fullmatch(cell)))
        for cell in cells
    ]


def _in_titles(records: Records, key: str) -> str:
    """What follows the key in a line such as "Date: 3 May 2024"."""
    mark = r"\s*[:=]|(?<=created|backing)\b|(?<=date)\b|(?<=title) "  # CGATS and JASCO use none
    pattern = re.compile(rf"(?i)[#\s]*(?:{key})(?:{mark})\s*(.+)")
    return next((found[1] for found in map(pattern.match, records.titles) if found), "")


def _conditions(records: Records, words: str, names: Sequence[str]) -> list[MeasuringConditions]:
    general = combined(conditions_in(words), conditions_in("; ".join(records.titles)))
    fields = [("specular", at) for at in records.headings if records.is_specular_flag(at)]
    fields += [(name, at) for name, kind in known.CONDITIONS.items() for at in records.find(kind)]
    fields = [(name, at) for name, at in fields if records.is_condition(at)]
    settings = [*(name for name, _ in fields), "specular"]
    columns = [records.cells(at) for _, at in fields]
    columns.append(["".join(_SPECULAR_SUFFIX.findall(name)) for name in names])
    rows = list(zip(*columns, strict=True))
    stated = {row: combined(*map(_setting, settings, row), general) for row in set(rows)}
    return [stated[row] for row in rows]


def _setting(name: str, cell: str) -> MeasuringConditions:
    """One cell under the heading of a condition. A setting that is not known is kept as written."""
    if is_missing(cell):
        return MeasuringConditions()
    understood = conditions_in(f"{name} {cell}")
    if any(understood) or name in ("specular", "illumination"):
        return understood
    return MeasuringConditions(**{name: cell})


def _scale_by_lightness(records: Records, wavelengths: Floats, values: Floats) -> Scale | None:
    """Where the table gives L* too, it shows the scale of even the darkest curve."""
    letters = {known.colour_letter(records.headings[at]): at for at in reversed(records.headings)}
    green = values[:50, (wavelengths >= 500) & (wavelengths <= 620)]
    if not (letters.keys() >= {"l", "a"} and green.size):
        return None
    lightness = np.array(list(map(number, records.cells(letters["l"])[:50]))).clip(0.01, 200)
    luminance = np.where(lightness > 8, ((lightness + 16) / 116) ** 3, lightness / 903.3)
    ratios = green.clip(0, 1e6).mean(axis=1) / luminance
    ratios = ratios[np.isfinite(ratios)]
    if len(ratios) and 0.5 < np.median(ratios) < 2:
        return "fraction"
    return "percent" if len(ratios) and 50 < np.median(ratios) < 200 else None
