"""The layouts that the user has taught, each with what other files of that layout are known by."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from colourmatch_gui.errors import UserError
from colourmatch_gui.folders import user_folder
from colourmatch_gui.formats.atomic import replacing
from colourmatch_gui.formats.contents import Contents
from colourmatch_gui.formats.labels import label_in
from colourmatch_gui.formats.options import FieldRole, Layout, ReadOptions, Scale
from colourmatch_gui.formats.sheets.cells import folded, is_number
from colourmatch_gui.formats.sheets.grid import Grid, column_letters
from colourmatch_gui.formats.source_file import SourceFile
from colourmatch_gui.formats.tables.records import MOST_TITLES
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.workflows.importing.sheet_views import SheetView, sheet_views


@dataclass(frozen=True)
class Likeness:
    """What sheets of one layout share. Their titles and their samples may differ."""

    headings: dict[int, str]  # by column
    whole: bool  # the header has no other headings
    figures: str  # with no headings to go by: which cells of the last row are numbers
    length: int  # of the sheet, where the samples are in columns; otherwise 0

    def header_in(self, grid: Grid) -> int | None:
        """The row that has the headings, -1 if none are needed, or None for an unlike sheet."""
        if self.length not in (0, len(grid)):
            return None
        if not self.headings:
            return -1 if _figures(grid) == self.figures else None
        for row in range(min(len(grid), MOST_TITLES)):
            found = _headings(grid, row)
            if found == self.headings if self.whole else found.items() >= self.headings.items():
                return row
        return None


@dataclass(frozen=True)
class RememberedLayout:
    file: str  # that it was taught on
    sheet: str
    only_sheet: bool
    likeness: Likeness
    header: int  # the row of that sheet which had the headings
    layout: Layout
    scale: Scale | None
    as_reflectance: bool

    @property
    def choices(self) -> str:
        """In a line, for a list."""
        layout = self.layout
        roles = (
            f"{self.likeness.headings.get(at) or column_letters(at)}={role}"
            for at, role in layout.columns.items()
        )
        said = [
            "only this sheet" * self.only_sheet,
            "" if layout.header is None else f"header row {layout.header}",
            {None: "", True: "samples in columns", False: "samples in rows"}[layout.in_columns],
            "{:g}–{:g} nm".format(*layout.wavelengths) if layout.wavelengths else "",
            self.scale,
            "as reflectance" * self.as_reflectance,
            *roles,
        ]
        return ", ".join(filter(None, said))

    def layout_for(self, grid: Grid) -> Layout | None:
        """Moved up or down to where this sheet has the headings."""
        if (header := self.likeness.header_in(grid)) is None:
            return None
        if header < 0:
            return self.layout
        rows = {row + header - self.header: role for row, role in self.layout.rows.items()}
        return replace(self.layout, header=self.layout.header and grid.line(header), rows=rows)


def remembered_layouts() -> list[RememberedLayout]:
    """The newest first."""
    try:
        return msgspec.json.decode(_path().read_bytes(), type=list[RememberedLayout])
    except FileNotFoundError:
        return []
    except (OSError, msgspec.DecodeError) as error:
        raise UserError(f"the remembered layouts cannot be read; delete {_path()}") from error


def keep_layouts(layouts: Sequence[RememberedLayout]) -> None:
    with replacing(_path()) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(layouts)))


@contextmanager
def opened(source: Path | str, options: ReadOptions) -> Iterator[Contents]:
    """The way in for every import. If the reading succeeds, its layout is remembered on request."""
    file = SourceFile(source)
    with file.named_in_errors():
        recalled, taught_on = with_remembered(file, options)
    contents = Contents(file, recalled)
    if taught_on:
        contents.standing.note(f"read with the layout that was remembered from {taught_on}")
    yield contents
    if options.remember:
        _remember(contents, recalled)


def whole_spectra(path: Path, options: ReadOptions) -> list[Reading]:
    """Every curve in a small file, or a refusal if any of them is bad."""
    with opened(path, options) as contents:
        readings = contents.spectra()
        contents.account.refuse_faults()
    return readings


def with_remembered(file: SourceFile, options: ReadOptions) -> tuple[ReadOptions, str]:
    """Unless they lay the file out themselves. Also says which layout was recalled."""
    if not (options.recall and file.sheets) or options.layouts or options.sheets:
        return options, ""
    fitting: dict[str, tuple[RememberedLayout, Layout]] = {}
    for each in remembered_layouts():
        for sheet in file.sheets:
            if layout := each.layout_for(sheet.grid):
                fitting.setdefault(sheet.grid.sheet, (each, layout))
    if not fitting:
        return options, ""
    alone = [name for name, (each, _) in fitting.items() if each.only_sheet]
    namesakes = [name for name in alone if fitting[name][0].sheet == name]
    first = fitting[next(iter([*namesakes, *alone, *fitting]))][0]
    recalled = replace(
        options,
        sheets=tuple(namesakes or alone),
        layouts={name: layout for name, (_, layout) in fitting.items()},
        usual_scale=first.scale,
        as_reflectance=options.as_reflectance or first.as_reflectance,
    )
    return recalled, f"{first.file} ({first.choices})"


def _remember(contents: Contents, options: ReadOptions) -> None:
    """In place of any that fit the file. With nothing chosen, those are only forgotten."""
    views, scale = sheet_views(contents), options.scale or options.usual_scale
    chosen = scale or options.as_reflectance or options.sheets
    taught = [
        RememberedLayout(
            contents.file.name,
            view.grid.sheet,
            bool(options.sheets),
            _likeness(view, options.as_reflectance),
            view.header,
            view.layout,
            scale,
            options.as_reflectance,
        )
        for view in views
        if view.read and (chosen or view.layout != Layout())
    ]
    before = remembered_layouts()
    others = [each for each in before if not any(each.layout_for(view.grid) for view in views)]
    if taught or len(others) < len(before):
        keep_layouts([*taught, *others])


def _likeness(view: SheetView, by_every_heading: bool) -> Likeness:
    headings, whole = _headings(view.grid, view.header), by_every_heading or not view.in_columns
    if not whole:  # the next file's samples have other names
        headings = {
            at: text
            for at, text in headings.items()
            if view.columns.get(at) is not FieldRole.CURVE
            or at in view.layout.columns
            or any(label_in(text))
        }
    figures = "" if headings else _figures(view.grid)
    return Likeness(headings, whole, figures, len(view.grid) * view.in_columns)


def _headings(grid: Grid, row: int) -> dict[int, str]:
    return {at: folded(cell) for at, cell in enumerate(grid.row(row)) if cell}


def _figures(grid: Grid) -> str:
    return "".join("9" if is_number(cell) else "a" for cell in grid.row(len(grid) - 1))


def _path() -> Path:
    return user_folder() / "layouts.json"
