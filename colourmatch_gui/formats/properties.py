"""A table of what is known about colorants: a name, and a column for each property."""

import re
from pathlib import Path
from typing import NamedTuple

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.source_file import SourceFile
from colourmatch_gui.formats.tables import headings as known

_HEADINGS = {
    "price": r"(price|cost)( (per )?kg)?",
    "group": r"(dye )?group",
    "code": r"(product |item )?code",
    "supplier": r"supplier|maker",
    "light": r"light( ?fastness)?",
    "wash": r"wash(ing)?( ?fastness)?",
    "rub": r"rub(bing)?( ?fastness)?",
}


class Properties(NamedTuple):
    place: str
    name: str
    cells: dict[str, str]  # by property, less the empty ones


def read_properties(path: Path) -> tuple[list[Properties], list[str]]:
    """Each row, and the headings of the columns that were not understood."""
    for sheet in SourceFile(path).sheets:
        grid = sheet.grid
        for header in range(len(grid))[:20]:
            headings = [known.plain(cell) for cell in grid.row(header)]
            kinds = list(map(_property, headings))
            names = [at for at, it in enumerate(headings) if not kinds[at] and _is_name(it)]
            if not (names and any(kinds)):
                continue
            if twice := [kind for kind in _HEADINGS if kinds.count(kind) > 1]:
                raise UserError(f"{path.name}: has two columns for {twice[0]}")
            rows = []
            for at in range(header + 1, len(grid)):
                cells = grid.row(at)
                stated = {kind: it for kind, it in zip(kinds, cells, strict=True) if kind and it}
                rows.append(Properties(grid.place(at), cells[names[0]], stated))
            others = (
                it for at, it in enumerate(grid.row(header)) if not kinds[at] and at != names[0]
            )
            return rows, list(filter(None, others))
    raise UserError(f"{path.name}: needs a column called name, and any of {', '.join(_HEADINGS)}")


def _is_name(heading: str) -> bool:
    return bool(known.NAMES[0].match(heading) or known.DYE.match(heading))


def _property(heading: str) -> str:
    return next((kind for kind, words in _HEADINGS.items() if re.fullmatch(words, heading)), "")
