"""JCAMP-DX: labelled records, then pairs of wavelength and value, each with a factor."""

import re
from collections.abc import Iterator

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.curves import Curve
from colourmatch_gui.formats.labels import label_in
from colourmatch_gui.formats.limits import check_curves
from colourmatch_gui.formats.sections import numbers_in
from colourmatch_gui.formats.sheets.cells import number, quoted
from colourmatch_gui.spectra.reading import Reading

_NANOMETRES = {"NANOMETERS": 1, "NANOMETRES": 1, "NM": 1, "MICROMETERS": 1000, "MICRONS": 1000}


def is_jcamp(text: str) -> bool:
    return bool(re.search(r"(?im)^ *##(XY ?POINTS|XY ?DATA) *=", text[:20_000]))


def jcamp_entries(text: str, account: Account) -> Iterator[Curve]:
    blocks = re.split(r"(?i)(?=##TITLE *=)", re.sub(r"\$\$.*", "", text))
    check_curves(len(blocks))
    for count, block in enumerate(filter(str.strip, blocks), 1):
        records = (record.partition("=") for record in block.split("##"))
        stated = {key.upper().replace(" ", ""): value.strip() for key, _, value in records}
        if data := stated.get("XYPOINTS") or stated.get("XYDATA"):
            with account.record():
                yield _entry(stated, data, f"block {count}")


def _entry(stated: dict[str, str], data: str, place: str) -> Curve:
    form, _, pairs = data.partition("\n")
    if "++" in form:
        raise UserError(f"{place}: is packed JCAMP-DX; export it as CSV or as text in two columns")
    if (unit := stated.get("XUNITS", "NM").upper()) not in _NANOMETRES:
        raise UserError(f"{place}: is JCAMP-DX in {quoted(unit)}, not in nanometres")
    # A comma with no space after it is a decimal mark, unless it is all that parts a pair.
    lines = [re.sub(r",\s|;", " ", line).split() for line in pairs.splitlines()]
    words = [
        word for line in lines for word in (line if len(line) > 1 else "".join(line).split(","))
    ]
    values = numbers_in(list(filter(None, words)), place)
    x_factor, y_factor = (number(stated.get(key) or "1") for key in ("XFACTOR", "YFACTOR"))
    if len(values) % 2 or not len(values) or not x_factor * y_factor > 0:
        raise UserError(f"{place}: is JCAMP-DX whose pairs or factors are damaged")
    axis = values[::2] * x_factor * _NANOMETRES[unit]
    reading = Reading(stated.get("TITLE", ""), axis, values[1::2] * y_factor)
    return Curve(reading, label_in(stated.get("YUNITS", "")), place)
