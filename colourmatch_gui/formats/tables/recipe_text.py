"""Recipes as people write them in a line: "2 g/kg Blue + 10 g/kg Yellow", "122 1.4,142 0.48"."""

import re
from typing import NamedTuple, TypeAlias

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.sheets.cells import folded, quoted
from colourmatch_gui.formats.tables.amounts import amount_in
from colourmatch_gui.units import UNIT_PATTERN as UNIT
from colourmatch_gui.units import unit_named


class Part(NamedTuple):
    name: str
    amount: float
    unit: str = ""  # empty where none was written


Written: TypeAlias = tuple[Part, ...]  # with no parts, the blank

# "Red 2G" is a dye, not two grams.
_AMOUNT = rf"(?P<amount>\d*[.,]?\d+) ?(?P<unit>(?!(?-i:G)\b(?!/))(?:{UNIT}))?"
_FORMS = [
    re.compile(rf"(?P<name>.*[^\s:=])(?:[\s:=]+|(?<=[^\W\d])-?(?=[\d.,]+ ?%)){_AMOUNT}", re.I),
    re.compile(rf"{_AMOUNT} (?P<name>.+)", re.I),
    re.compile(rf"(?P<name>.*\S) ?\( ?{_AMOUNT} ?\)", re.I),
]
# A name with a letter in it, or a mill's number. "9o" and "o.5" are mistyped amounts.
_DYE = re.compile(r"(?!(?=.*\d)[\d.,oOl]+$).*[^\W\d].*|\d[\d/-]*")
# A comma between digits is a decimal mark, unless a dye's number and its amount follow it.
_BETWEEN = re.compile(r"[+;&|\n]|\s/\s|(?<!\d),(?!\d+\b(?![ :=]+\d|-))|,(?!\d)|,(?=[\w-]+[ :=]+\d)")
# In "Black B 133% gran 0.5%", the first figure is the brand's strength, and part of its name.
_STRENGTH = re.compile(r"\d{3} ?%")
_NO_STRENGTH = r"(?<! \d{3}%)(?<! \d{3} %)"
# "Yellow 1% Blue 2%", "122 1.4 142 0.5" and "1% Yellow 2% Blue" have nothing between their parts.
_RUN_ON = re.compile(
    rf"(\d ?(?:{UNIT}){_NO_STRENGTH}|[ :=]\d*[.,]\d+) (?=(?!(?:{UNIT})(?: |$))\w.*[ :=][.,]?\d)",
    re.I,
)
_AMOUNT_FIRST = re.compile(rf"([^\W\d]) (?=[\d.,]+ ?(?:{UNIT}){_NO_STRENGTH} [^\W\d])", re.I)
_STARTS_WITH_AMOUNT = re.compile(rf"\d*[.,]\d|\d+ ?(?:{UNIT})(?!\w)", re.I)
_REPEAT = re.compile(r"\s*(#\d+|\(\d+\))$")
_BLANK = re.compile(
    r"(?i)(blank|substrate|undyed|unprinted|mock[ -]?dyed)( (fabric|cloth|paper|dyeing|print))?"
)


def is_blank(name: str) -> bool:
    return bool(_BLANK.fullmatch(_REPEAT.sub("", " ".join(name.replace("_", " ").split()))))


def parse_recipe(text: str) -> Written:
    if len(text) > 2000:
        raise UserError(f"{quoted(text)} is too long for a recipe")
    if is_blank(text):
        return ()
    plain = text.replace("_", " ").translate(str.maketrans("，；：＋％", ",;:+%"))
    pieces = [" ".join(piece.split()) for piece in _BETWEEN.split(plain) if piece.strip()]
    parts: dict[str, Part] = {}
    for piece in pieces or [""]:
        run_on = _AMOUNT_FIRST if _STARTS_WITH_AMOUNT.match(piece) else _RUN_ON
        for part in map(_part, run_on.sub(r"\1+", piece).split("+")):
            if parts.setdefault(folded(part.name), part) is not part:
                raise UserError(f"{quoted(part.name)} is in the recipe twice")
    return tuple(parts.values())


def recipe_in(text: str) -> Written | None:
    """None where the text is no recipe."""
    try:
        return parse_recipe(text)
    except UserError:
        return None


def recipe_in_name(name: str, needs_unit: bool = True) -> Written | None:
    """Without a unit, "Sample 12" and "Red 46" would pass for recipes."""
    parts = recipe_in(_REPEAT.sub("", name[:2001]))
    return None if needs_unit and not all(part.unit for part in parts or ()) else parts


def _part(text: str) -> Part:
    found = (form.fullmatch(text) for form in _FORMS)
    named = [match for match in found if match and _DYE.fullmatch(match["name"])]
    # In "0.5% Red 46", the number with the unit is the amount.
    best = max(named, key=_is_surely_the_amount, default=None)
    if best is None or (unit_named(best["name"]) and len(best["name"]) > 2):
        raise UserError(f"{quoted(text)} is not a name and an amount, such as Red 0.5")
    amount = amount_in(best["amount"], ".")[0]
    return Part(best["name"].strip(" -–"), amount, unit_named(best["unit"] or ""))


def _is_surely_the_amount(match: re.Match[str]) -> tuple[bool, bool, bool]:
    amount, unit = match["amount"], match["unit"] or ""
    return bool(unit), not _STRENGTH.fullmatch(amount + unit), not amount.isdigit()
