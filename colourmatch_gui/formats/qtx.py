"""Datacolor QTX: standards and their batches, in percent."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.curves import Curve
from colourmatch_gui.formats.labels import Label, Quantity, backing_in, conditions_in, label_in
from colourmatch_gui.formats.limits import check_curves
from colourmatch_gui.formats.sections import has_section, numbers_in, sections, stepped
from colourmatch_gui.formats.sheets.cells import is_cut_short, number, quoted
from colourmatch_gui.formats.tables.colours import Colour, xyz_colour
from colourmatch_gui.spectra.reading import Reading

EPOCH = datetime(1970, 1, 1)
# A heading that was typed at the end of the line before it. In a name, it is part of the name.
_RUN_ON = re.compile(r"(?im)^(?!\w*_NAME=)(.*[^\s])[ \t]*(\[(?:STANDARD|BATCH)_DATA[ \d]*\])$")


def is_qtx(text: str) -> bool:
    short = has_section(text, "STANDARD|BATCH") and re.search("(?i)(STD|BAT)_R=", text[:20_000])
    return bool(short) or has_section(text, "STANDARD_DATA|BATCH_DATA")


def qtx_entries(text: str, account: Account) -> Iterator[Curve | Colour]:
    check_curves(text.count("_R="))
    cut = text[-1] not in ",\n" and is_cut_short(text[-1000:].rpartition("=")[2].split(","))
    found = list(sections(_RUN_ON.sub("\\1\r\\2", text)))
    standard = ""
    for section in found:
        if not section.title.startswith(("STANDARD", "BATCH")):
            if any(each.key.endswith("_R") for each in section.settings):
                account.fault(f"line {section.line}: a curve has no [heading] that is known")
            continue
        is_batch = section.title.startswith("BATCH")
        stated = {each.key: each.value.removesuffix(",") for each in reversed(section.settings)}
        standard = stated.get("STD_NAME", standard if is_batch else "")
        lines = [each.line for each in section.settings if each.key in ("STD_R", "BAT_R")]
        place = f"line {lines[0] if lines else section.line}"
        # Some programs write a standard's fields as they write a batch's.
        prefix = "BAT_" if is_batch or ("BAT_R" in stated and "STD_R" not in stated) else "STD_"
        own = {key[4:]: value for key, value in stated.items() if key.startswith(prefix)}
        if not is_batch:
            own["NAME"] = standard = standard or own.get("NAME", "")
        with account.record():
            if cut and section is found[-1]:
                raise UserError(f"{place}: is cut short in the middle of a number")
            if own.get("X") and not own.get("R") and not is_batch:
                xyz = np.array([number(own.get(part, "")) for part in "XYZ"])
                terms = own.get("ILLUMINANT", ""), own.get("OBSERVER", "")
                yield xyz_colour(standard, xyz, *terms, place)
            else:
                curve = _entry(own, standard if is_batch else "", place)
                yield replace(curve, is_standard=not is_batch)
        for line in lines[1:]:
            account.fault(f"line {line}: a second curve has no [heading] of its own")


def _entry(settings: dict[str, str], standard: str, place: str) -> Curve:
    name = settings.get("NAME", "")

    def figure(*keys: str) -> float:
        stated = next((settings[key] for key in keys if key in settings), "")
        return number(stated.partition("#")[0].rstrip(", "))

    values = numbers_in(settings.get("R", "").partition("#")[0].replace(",", " ").split(), place)
    low, count = figure("REFLLOW", "REFLOW", "REFLFLOW"), figure("REFLPOINTS")
    wavelengths = stepped(low, figure("REFLINTERVAL"), len(values), f"{place}: {quoted(name)}")
    if count > 0 and count != len(values):
        raise UserError(f"{place}: {quoted(name)} has {len(values)} values, but promises {count:g}")
    viewing, seconds = settings.get("VIEWING", ""), figure("DATETIME")
    instrument = settings.get("MEASDLL_PARAMS", "") + settings.get("INSTRUMENT_PARAMS", "")
    dated = 0 < seconds < 1e10 and "UNDATED" not in settings
    reading = Reading(
        name,
        wavelengths,
        values,
        conditions_in(f"{viewing}; {instrument}"),
        backing_in(settings.get("BACKING", "")),
        standard,
        EPOCH + timedelta(seconds=seconds) if dated else None,
        settings.get("SUBSTRATE", ""),
        settings.get("STATUS", "").lower() == "approved",
    )
    return Curve(
        reading, Label(label_in(viewing).quantity or Quantity.REFLECTANCE, "percent"), place
    )
