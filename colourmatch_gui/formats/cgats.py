"""CGATS.17 and its relatives, Argyll's among them: keywords, then a table."""

import re
from collections.abc import Iterator, Sequence

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.labels import Label, Quantity, label_in
from colourmatch_gui.formats.limits import check_curves
from colourmatch_gui.formats.options import Scale
from colourmatch_gui.formats.sheets.cells import number
from colourmatch_gui.formats.sheets.grid import Grid
from colourmatch_gui.formats.tables.records import SourceSheet

_MARKER = re.compile(r'[\s"]*((?:BEGIN|END)_DATA(?:_FORMAT)?)\b(.*)')
_MARKERS = ("BEGIN_DATA_FORMAT", "END_DATA_FORMAT", "BEGIN_DATA", "END_DATA")
_KIND = re.compile("MEAS(UREMENT)?_(TYPE|MODE)|DEVICE_CLASS|QUANTITY|SPECTRUM_TYPE")
_LIGHT = re.compile("EMIS|AMBIENT|DISPLAY|ENERGY|RADIAN|MONITOR|LIGHT")
_PAIRED_SCALES: dict[str, Scale] = {"SPECTRAL_DEC": "fraction", "SPECTRAL_PCT": "percent"}


def is_cgats(text: str) -> bool:
    marker = rf'\n[ \t"]*{_MARKERS[0]}\b(?![,;]+[^\s,;])'
    return bool(re.search(marker, f"\n{text[:200_000]}"))


def cgats_sheets(text: str, account: Account) -> list[SourceSheet]:
    lines = text.split("\n")
    marks = [
        (at, marker[1])
        for at, line in enumerate(lines)
        if "_DATA" in line and (marker := _MARKER.match(line))
    ]
    if not marks or [word for _, word in marks] != list(_MARKERS) * (len(marks) // 4):
        raise UserError("is CGATS, but is damaged or cut short: a BEGIN or END line is missing")
    sheets, top = [], 0
    for first in range(0, len(marks), 4):
        fields_at, fields_end, data_at, end = (at for at, _ in marks[first : first + 4])
        fields = re.findall(r'[^\s",;]+', " ".join(lines[fields_at:fields_end]))[1:]
        titles = [
            " ".join(line.replace('"', " ").split()).rstrip(",;")[:300]
            for line in lines[top:fields_at] + lines[fields_end + 1 : data_at]
            if not line.startswith("KEYWORD")
        ]
        rows = {at: lines[at] for at in range(data_at + 1, end) if lines[at].strip(" \t,;")}
        check_curves(len(rows))
        sheets += _sheets(fields, rows, titles, data_at, account)
        top = end + 1
    return sheets


def _sheets(
    fields: list[str], rows: dict[int, str], titles: list[str], header: int, account: Account
) -> list[SourceSheet]:
    keywords = {key.upper(): value for key, _, value in (t.partition(" ") for t in titles)}
    promised, faults = number(keywords.get("NUMBER_OF_SETS", "")), Account()
    # A sample may be called "#12". Only the count tells it from one that was commented out.
    counted = len(rows) == promised
    comments = {at for at, line in rows.items() if line.lstrip().startswith("#") and not counted}
    for at in sorted(comments):
        account.unused(f"line {at + 1}", "a comment")
    cells = dict(_sets({at: rows[at] for at in rows if at not in comments}, len(fields), faults))
    account.extend(faults)
    if not faults and len(cells) < promised:
        account.fault(f"what is missing: it promises {promised:g} samples, but holds {len(cells)}")
    if not cells:
        return []
    grid = Grid([(header, _unpaired(fields, cells)), *cells.items()])
    return [SourceSheet(grid, titles, _label(fields, keywords, titles))]


def _sets(rows: dict[int, str], width: int, account: Account) -> Iterator[tuple[int, list[str]]]:
    """The cells of each sample, by line. A sample may run on over several lines."""
    held: list[str] = []
    for at, line in rows.items():
        cells = _cells(line, width)
        if held and len(held) + len(cells) > width:
            account.fault(f"line {at}: has {len(held)} values, but there are {width} fields")
            held = []
        held += cells
        if len(held) == width:
            yield at, held
        elif len(held) < width and at + 1 in rows:
            continue
        else:
            account.fault(f"line {at + 1}: has {len(held)} values, but there are {width} fields")
        held = []


def _cells(line: str, width: int) -> list[str]:
    for separator in "\t;,":  # names with spaces may be unquoted, and lines may be padded
        cells = line.split(separator)
        if (
            len(cells) >= width > 1
            and cells[width - 1].strip()
            and not "".join(cells[width:]).strip()
        ):
            return [_unquoted(cell.strip()) for cell in cells[:width]]
    words = re.findall(r'("(?:[^"]|"")*"(?!\S)|^\S+|[^\s#]\S*)|#.*', line.strip())
    return [_unquoted(word) for word in words if word]


def _unquoted(cell: str) -> str:
    """A quotation mark inside a string is written twice."""
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _unpaired(fields: Sequence[str], cells: dict[int, list[str]]) -> list[str]:
    """Where each value follows its wavelength, makes that wavelength the value's heading."""
    headings = list(fields)
    first = next(iter(cells.values()))
    paired = [at for at, field in enumerate(fields[:-1]) if field == "SPECTRAL_NM"]
    for at in paired if len(paired) > 1 else ():
        headings[at : at + 2] = "wavelength id", f"nm{first[at]}"
        for line, row in cells.items():
            if row[at] != first[at]:
                raise UserError(f"line {line + 1}: has other wavelengths than the first sample")
    return headings


def _label(fields: Sequence[str], keywords: dict[str, str], titles: Sequence[str]) -> Label:
    kind = " ".join(value for key, value in keywords.items() if _KIND.fullmatch(key)).upper()
    quantity = label_in(kind).quantity or Quantity.REFLECTANCE
    if _LIGHT.search(kind) or keywords.keys() & {"CCSS", "CMF"}:
        quantity = Quantity.LIGHT
    elif "SPECT" in keywords and not kind.strip():  # Argyll's .sp is a lamp unless it says not
        said = re.search("(power/)?reflect(?!or)", " ".join(titles).lower())
        quantity = (
            Quantity.LIGHT if not said else Quantity.LIGHT_OR_REFLECTANCE if said[1] else quantity
        )
    scale = next((_PAIRED_SCALES[field] for field in fields if field in _PAIRED_SCALES), None)
    if "SPECTRAL_NORM" in keywords or any(field.startswith("SPEC_") for field in fields):
        scale = "fraction" if number(keywords.get("SPECTRAL_NORM", "")) == 1 else "percent"
    return Label(quantity, scale)
