"""The demo library: simulated prints that ship with the product, already trained."""

import csv
import gzip
import os
import re
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.folders import user_folder
from colourmatch_gui.formats.atomic import replacing
from colourmatch_gui.library import store
from colourmatch_gui.library.records import Colorant, Library, Optics, Sample, Settings, Target
from colourmatch_gui.resources import resource
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import MeasuringConditions, Reading

PRINTS = resource("demo", "simulated-prints.csv")
TARGETS = resource("demo", "simulated-targets.csv")
MODELS = resource("demo", "models.json.gz")
_SETTINGS = Settings("Vat dyes on viscose (simulated)", optics=Optics.DYE, simulated=True)
_MODE = MeasuringConditions("SCI")  # the simulator adds a surface reflection to every print
# Invented, like the dyes, so that the cost of a recipe has something to show.
_PRICES = (38.0, 46.0, 64.0, 58.0, 31.0, 44.0, 27.0, 52.0, 24.0, 22.0)


def demo_library() -> Library:
    try:
        return _read_demo()
    except (OSError, ValueError) as error:
        raise UserError(f"The demo is damaged; install ColourMatch again ({error})") from error


def _read_demo() -> Library:
    names, amounts, readings = _rows_of(PRINTS)
    dyes = zip(names, amounts.max(axis=0).tolist(), _PRICES, strict=True)
    colorants = tuple(Colorant(name, maximum, price=price) for name, maximum, price in dyes)
    ids = [each.id for each in colorants]
    samples = tuple(
        Sample(
            reading.name,
            {dye: it for dye, it in zip(ids, row, strict=True) if it},
            (reading._replace(conditions=_MODE),),
        )
        for row, reading in zip(amounts.tolist(), readings, strict=True)
    )
    targets = tuple(Target(reading.name, reading) for reading in _rows_of(TARGETS)[2])
    return Library(_SETTINGS, colorants, samples, targets=targets)


def _rows_of(path: Path) -> tuple[list[str], Floats, list[Reading]]:
    """The dyes, amounts and readings. The first window waits for this, so nothing is guessed."""
    _note, header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    amounts, curves = np.hsplit(np.array([row[1:] for row in rows], float), [-len(BANDS)])
    readings = [Reading(row[0], BANDS, curve) for row, curve in zip(rows, curves, strict=True)]
    return header[1 : -len(BANDS)], amounts, readings


def demo_models() -> bytes:
    """Empty if they are damaged, since they can be trained again."""
    try:
        return gzip.decompress(MODELS.read_bytes())
    except (OSError, EOFError, zlib.error):
        return b""


def demo_path(copy: int = 1) -> Path:
    """The user's own copy, made on first use. Later ones stand in for one that will not open."""
    path = user_folder() / f"Demo{f' {copy}' * (copy > 1)}{store.SUFFIX}"
    if not os.path.lexists(path):
        with replacing(path) as draft:
            store.create(draft, demo_library(), demo_models())
    return path


def is_demo(path: Path) -> bool:
    return path.parent == user_folder() and bool(re.fullmatch(r"Demo( \d+)?", path.stem))


def own_standards(demo: Library) -> list[Target]:
    """Those that the user brought into their copy of the demo."""
    shipped = {each.reflectance.tobytes() for each in _rows_of(TARGETS)[2]}
    return [
        replace(each, substrate=each.reading.substrate or None if each.reading else None)
        for each in demo.targets
        if not (each.reading and each.reading.reflectance.tobytes() in shipped)
    ]
