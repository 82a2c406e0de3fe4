"""The [SECTION] and KEY=value lines that QTX and MIF files are made of."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.sheets.cells import is_number, numbers, quoted

_TITLE = re.compile(r"\[([A-Za-z_ ]+)\d*\s*\]")


class Setting(NamedTuple):
    key: str
    value: str
    line: int


class Section(NamedTuple):
    title: str
    line: int
    settings: list[Setting]


def has_section(text: str, titles: str) -> bool:
    return bool(re.search(rf"(?i)\n[ \t]*\[({titles})[ \d]*\][\s,;]*\n", f"\n{text[:20_000]}"))


def sections(text: str) -> Iterator[Section]:
    """A carriage return parts two entries that share a line."""
    section = Section("", 1, [])
    lines = enumerate(text.split("\n"), 1)
    for at, padded in ((at, part) for at, line in lines for part in line.split("\r")):
        line = padded.strip()
        key, equals, value = line.partition("=")
        if line.startswith("[") and (title := _TITLE.match(line)):
            yield section
            section = Section(title[1].strip().upper(), at, [])
        elif equals:
            section.settings.append(Setting(key.strip().upper(), value.strip(), at))
        elif section.settings and re.match(r"[-.,\d]", line):  # a curve that a mail program wrapped
            last = section.settings.pop()
            section.settings.append(last._replace(value=f"{last.value} {line}"))
    yield section


def stepped(start: float, step: float, count: int, whose: str) -> Floats:
    """The wavelengths of a curve that states only the first of them, and its step."""
    if not count:
        raise UserError(f"{whose} has no reflectance values")
    if not (0 < start < 1000 and 0 < step < 100):
        raise UserError(f"{whose} does not state its first wavelength and step")
    return start + step * np.arange(count, dtype=float)


def numbers_in(words: list[str], place: str) -> Floats:
    values = numbers(words)
    if np.isnan(values).any():
        odd = next(word for word in words if not is_number(word))
        raise UserError(f"{place}: {quoted(odd)} is not a number")
    return values
