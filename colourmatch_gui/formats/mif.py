"""X-Rite MIF: standards and samples, each with a curve for every geometry, in percent."""

from collections.abc import Iterator
from dataclasses import replace

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.curves import Curve
from colourmatch_gui.formats.labels import Label, Quantity
from colourmatch_gui.formats.limits import check_curves
from colourmatch_gui.formats.sections import Setting, has_section, numbers_in, sections
from colourmatch_gui.formats.sheets.cells import quoted
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import MeasuringConditions, Reading

_GEOMETRIES = {
    "in": MeasuringConditions(specular="SCI", geometry="d/8"),
    "ex": MeasuringConditions(specular="SCE", geometry="d/8"),
    "45": MeasuringConditions(geometry="45/0"),
}


def is_mif(text: str) -> bool:
    return has_section(text, "FILE INFO|MEASUREMENT") and "ANGL" in text


def mif_entries(text: str, account: Account) -> Iterator[Curve]:
    check_curves(text.count("ANGL="))
    name = standard = latest = ""
    standards = set()
    predicted = is_standard = False
    for title, line, settings in sections(text):
        stated = {each.key: each.value for each in settings}
        if title == "STANDARD":
            name, standard, predicted = stated.get("NAME", ""), "", False
            standards.add(latest := name)
            is_standard = True
        elif title in ("SAMPLE", "TRIAL", "BATCH"):
            is_standard = False
            # In a sample, NAME is its standard's and LOT its own.
            named, lot = stated.get("NAME", ""), stated.get("LOT", "")
            standard = named if named and (lot or named in standards) else latest
            name = lot or (named != standard and named) or stated.get("DESC") or standard
            if predicted := stated.get("CTYPE") == "M":
                account.unused(f"line {line} {quoted(name)}", "a prediction, not a batch")
        for setting in settings:
            if setting.key == "ANGL" and not predicted:
                with account.record():
                    yield replace(_entry(setting, name, standard), is_standard=is_standard)


def _entry(setting: Setting, name: str, standard: str) -> Curve:
    angle, *words = setting.value.split() or [""]
    place = f"line {setting.line}"
    if len(words) != len(BANDS):
        raise UserError(f"{place}: {quoted(name)} has {len(words)} values, not 31")
    conditions = _GEOMETRIES.get(angle.lower(), MeasuringConditions(geometry=f"{angle}°"))
    reading = Reading(name, BANDS, numbers_in(words, place), conditions, "", standard)
    return Curve(reading, Label(Quantity.REFLECTANCE, "percent"), place)
