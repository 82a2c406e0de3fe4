"""Targets without a curve: tables of Lab, LCh, XYZ or hex."""

import re
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.lab import relative_xyz, white_point
from colourmatch_gui.colorimetry.profile import OBSERVERS, light_named
from colourmatch_gui.colorimetry.science import colour_science
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.labels import Quantity
from colourmatch_gui.formats.options import FieldRole, Scale
from colourmatch_gui.formats.sections import numbers_in
from colourmatch_gui.formats.sheets.cells import is_missing, quoted
from colourmatch_gui.formats.tables import headings as known
from colourmatch_gui.formats.tables.records import Records

_LIGHT = re.compile(
    r"(?i:\b(D[5-7][05]|FL?\d\d?|TL8[34]|CWF|UL?3[05]|LED-\w+)\b)"
    r"|(?:(?i:illuminant|light)\W+|\(|°/)([AC])\b|\b([AC]) ?/ ?(?:2|10)\b"
)
_OBSERVER = re.compile(
    r"(?i)(?<![\d.])(2|10)[ _]?(?:°|º|deg)|(?:observer\w*\W+|[a-z]\d* ?/ ?)(2|10)\b"
)
_HEX = re.compile(r"#?([0-9a-fA-F]{6})|#([0-9a-fA-F]{3})")
_LAMP = re.compile(r"(?i)\W*(measurement.source|lamp)\b(?!.*observer).*")
_WHITEST = 1.2  # Y, where that runs from 0 to 1
_SAME_WHITE = 0.004  # D50's whites for the two observers differ by 0.011


class Colour(NamedTuple):
    name: str
    lab: Floats
    light: str = ""  # empty where the file does not state it
    observer: int | None = None
    xyz: Floats | None = None  # where the file gives that, with Y from 0 to 100

    def lab_under(self, light: str, observer: int) -> Floats:
        """For a colour that does not state its terms: the Lab of an XYZ rests on their white."""
        if self.xyz is None:
            return self.lab
        colour = colour_science()
        white = colour.XYZ_to_xy(white_point(light, observer))
        return np.asarray(colour.XYZ_to_Lab(self.xyz / 100, white))


def checked_colour(name: str, lab: Floats, light: str, observer: str, place: str) -> Colour:
    if not (0 <= lab[0] <= 130 and np.abs(lab[1:]).max() <= 200):
        raise UserError(f"{place}: {quoted(name)} is not a possible L*a*b* colour")
    degrees = re.match(r"\s*(2|10)(?!\d)", observer)
    try:
        light = light_named(" ".join(light.split())) if light.strip() else ""
    except UserError as error:
        raise UserError(f"{place}: {error}") from error
    return Colour(name, lab, light, int(degrees[1]) if degrees else None)


def xyz_colour(name: str, xyz: Floats, light: str, observer: str, place: str) -> Colour:
    if not (xyz.min() >= 0 and xyz.max() <= 250):
        raise UserError(f"{place}: {quoted(name)} is not a possible XYZ colour")
    colour = checked_colour(name, np.zeros(3), light, observer, place)._replace(xyz=xyz)
    return colour._replace(lab=colour.lab_under(colour.light or "D65", colour.observer or 10))


def lch_colour(name: str, lch: Floats, light: str, observer: str, place: str) -> Colour:
    if not lch[1] >= 0:
        raise UserError(f"{place}: chroma cannot be negative")
    return checked_colour(name, colour_science().LCHab_to_Lab(lch), light, observer, place)


COLOUR_KINDS = {"lab": checked_colour, "lch": lch_colour, "xyz": xyz_colour}


def colour_fields(records: Records) -> tuple[str, list[int]]:
    """The kind of colour values that a table has (lab, lch, xyz, hex or none), and their fields."""
    letters = _letters(records)
    for kind in COLOUR_KINDS:
        if set(kind) <= set(letters):
            return kind, [letters[letter] for letter in kind]
    picked = [at for at in records.having(FieldRole.COLOUR) if at in records.chosen]
    if len(picked) == 3:
        return "lab", sorted(picked)
    fields = _may_hold_colours(records)
    hashed = [at for at in fields if re.fullmatch(r"#\w{6}", records.cells(at)[0])]
    headed = [at for at in records.find(known.HEX) if at in fields]
    return next((("hex", [at]) for at in headed + hashed), ("", []))


def _may_hold_colours(records: Records) -> list[int]:
    roles = records.roles
    return [
        at for at in records.headings if at not in records.chosen or roles[at] is FieldRole.COLOUR
    ]


def _letters(records: Records) -> dict[str, int]:
    fields = reversed(_may_hold_colours(records))
    return {known.colour_letter(records.headings[at]): at for at in fields}


def table_colours(records: Records, scale: Scale | None, account: Account) -> list[Colour]:
    kind, fields = colour_fields(records)
    # The weighting function says what the Lab is for. The instrument's own lamp does not.
    titles = sorted(records.titles, key=lambda title: "WEIGHTING" not in title.upper())
    general = "; ".join([records.headings[fields[0]], *filterfalse(_LAMP.fullmatch, titles)])
    terms = _first_group(_LIGHT, general), _first_group(_OBSERVER, general)
    terms = terms if any(terms) else _terms_by_white(records)
    lights, observers = records.condition(known.LIGHT), records.condition(known.OBSERVER)
    factor = 1
    if kind == "xyz" and scale != "percent" and records.figures(fields[1]).max() <= _WHITEST:
        factor = 100
        account.note("Y is taken to run from 0 to 1; for deep blacks, use --scale percent")
    colours = []
    for sample, cells in enumerate(zip(*map(records.cells, fields), strict=True)):
        name, place = records.names[sample], records.place(sample, fields[0])
        if (empty := all(map(is_missing, cells))) or (sample and known.STATISTIC.fullmatch(name)):
            item = f"{place} {quoted(name) * bool(name)}".strip()
            account.unused(item, "no values" if empty else Quantity.AUXILIARY)
            continue
        own_light, own_observer = (each[sample] if each else "" for each in (lights, observers))
        light = _first_group(_LIGHT, f"light {own_light}") or own_light or terms[0]
        observer = own_observer or _first_group(_OBSERVER, own_light) or terms[1]
        with account.record():
            if kind == "hex":
                colours.append(hex_colour(name, cells[0], place))
            else:
                values = factor * numbers_in(list(cells), place)
                colours.append(COLOUR_KINDS[kind](name, values, light, observer, place))
    return colours


def _terms_by_white(records: Records) -> tuple[str, str]:
    """A table with both XYZ and Lab shows which white was used, and so the light and observer."""
    letters = _letters(records)
    if not set("labxyz") <= set(letters):
        return "", ""
    lab, xyz = (
        np.column_stack([records.figures(letters[letter]) for letter in kind])[:200]
        for kind in ("lab", "xyz")
    )
    lit = (lab[:, 0] > 20) & (abs(lab) < 200).all(axis=1)
    shares = relative_xyz(lab[lit])
    if not lit.any() or shares.min() <= 0 or xyz[lit].min() <= 0:
        return "", ""
    white = np.median(xyz[lit] / shares, axis=0)
    # Only the usual ones: LED lamps' whites lie among theirs.
    terms = [(light, observer) for light in ("D65", "D50", "A", "F11") for observer in OBSERVERS]
    misses = [np.abs(white / white[1] - white_point(*each)).max() for each in terms]
    light, observer = terms[int(np.argmin(misses))]
    return (light, str(observer)) if min(misses) < _SAME_WHITE else ("", "")


def _first_group(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return next(filter(None, found.groups())) if found else ""


def hex_colour(name: str, code: str, place: str) -> Colour:
    """A hex code is sRGB, which is defined for D65 and the 2° observer."""
    if not (digits := _HEX.fullmatch(code)):
        raise UserError(f"{place}: {quoted(code)} is not a hex colour such as #1a2b3c")
    rgb = np.array(list(bytes.fromhex(digits[1] or "".join(2 * digit for digit in digits[2]))))
    colour = colour_science()
    return Colour(name or code, colour.XYZ_to_Lab(colour.sRGB_to_XYZ(rgb / 255)), "D65", 2)


def hex_list(text: str) -> list[Colour]:
    """Lines that each end in a hex code, perhaps after a name, with no header; or else none."""
    colours = []
    for at, line in enumerate(re.finditer(".*\n?", text), 1):
        name, mark, digits = line[0].strip().rpartition("#")
        if _HEX.fullmatch(mark + digits) and mark:
            colours.append(hex_colour(name.strip(' \t,;"'), mark + digits, f"line {at}"))
        elif line[0].strip():
            return []
    return colours
