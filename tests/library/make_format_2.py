"""Writes `format-2.cmlib`, which holds every kind of record. Its curves are simulated.

Run as `python -m tests.library.make_format_2`, and only until format 2 has been released.
"""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np

from colourmatch_gui.colorimetry.profile import Formula, Profile
from colourmatch_gui.library import store
from colourmatch_gui.library.bench import Added, AddedLine, Auxiliary, Bench, Process, StepTable
from colourmatch_gui.library.records import (
    Bound,
    Bulk,
    Colorant,
    Deleted,
    Fastness,
    Grade,
    Lab,
    Leftover,
    Library,
    Optics,
    Role,
    Sample,
    SavedRecipe,
    Settings,
    StatedColour,
    Status,
    Steering,
    Target,
    Trial,
    Work,
)
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import MeasuringConditions, Reading
from tests import mill

PATH = Path(__file__).with_name("format-2.cmlib")
DYES = ("c1", "c2", "c3")
ACME = Profile("Acme", ("D50", "F2"), 2, Formula.CIEDE2000, (1.5, 2.0), metamerism_limit=0.8)
SALT = StepTable("Salt", "g/L", (20.0, 40.0, 60.0), 200.0)
PROCESS = Process("Jet", 8.0, 60.0, 45.0, (0.5, 2.0), (SALT,))
BENCH = Bench(10.0, 0.001, 0.05, 8.0, (("c2", 5.0),), (Auxiliary("Salt", 40.0, "g/L", 200.0),))
BENCH = replace(BENCH, dilute=False, allow_for_auxiliaries=True, process=PROCESS)
STEERING = Steering(
    4,
    frozenset({"c1"}),
    frozenset({"c4"}),
    6.0,
    (Bound("c1", 0.1, 2.0),),
    smallest_dose=0.001,
    group="Reactive",
    fastness=(Grade(Fastness.WASH, 4.0),),
    cheapest=True,
)
LAB, LEFTOVER = Lab("Mill lab", b"\x89PNG"), Leftover("Bucket 3", 12.5, {"c1": 0.5}, "l1")
YELLOW = Colorant(
    "Yellow", 2.0, price=38.5, id="c1", group="Reactive", code="Y-1", supplier="Maker"
)
COLORANTS = (
    replace(YELLOW, grades=(Grade(Fastness.WASH, 4.5, 1.0),)),
    Colorant("Rouge é 红", 2.0, strength=0.9, id="c2", lot=1),
    Colorant("Blue", 2.0, id="c3"),
    Colorant("White", 100.0, Role.WHITE, available=False, id="c4"),
)
SETTINGS = Settings(
    "Format 2 (simulated)",
    Work.DYEING,
    "% owf",
    Optics.DYE,
    simulated=True,
    profile=ACME,
    customers=(ACME,),
    substrate="Poplin",
    bench=BENCH,
    leftovers=(LEFTOVER,),
    processes=(PROCESS,),
    lab=LAB,
)
ADDED = Added((AddedLine("Blue", 2.5, "mL", "c3", 0.01, "stock, 10 g/L"),), 102.5, 4.0)
BULK = Bulk("4711", "Jet 2", 1.05, 2, "250 kg")


def day(number):
    return datetime(2025, 3, number, 9, 30)


def by_id(amounts):
    return {key: float(it) for key, it in zip(DYES, amounts, strict=True) if it}


def recipe(amounts, number):
    return SavedRecipe(by_id(amounts), mill.dyed(amounts), day(number))


def trial(key, number, amounts, **details):
    reading = mill.dip(amounts, name=f"Dip {key}")
    made = Trial("t1", number, recipe(amounts, 2 * number), reading, bench=BENCH, id=key)
    return replace(made, substrate="Poplin", terms=ACME, **details)


def dye_range():
    ladders = [np.zeros(3), *(depth * dye for dye in np.eye(3) for depth in (0.1, 0.5, 2))]
    samples = [
        Sample(f"P{at}", by_id(it), (mill.dip(it),), id=f"s{at}", substrate="Poplin")
        for at, it in enumerate(ladders)
    ]
    conditions = MeasuringConditions("SCE", "UV 0%", "MAV", "d/8", "M2")
    odd = Reading("Odd", BANDS, np.full(31, 0.3), conditions, "black", "Moss", day(1), "Jersey")
    readings = (odd._replace(approved=True, film=80.0),)
    samples.append(Sample("Odd", {"c2": 1.0}, readings, True, "sa", "Jersey", {"c2": 1}))
    moss = replace(mill.standard("Moss", [1, 0.2, 0.6]), id="t1", customer="Acme", number="C-204")
    moss = replace(moss, chosen=recipe([1, 0.2, 0.6], 1), last_deleted_trial=5, steering=STEERING)
    sky = Target("Sky", stated=StatedColour((60.0, -5.5, -20.0), "A", 2), id="t2")
    approved = {"status": Status.APPROVED, "status_at": day(7)}
    trials = (
        trial("r1", 1, [0.8, 0.2, 0.5], status=Status.REJECTED, status_at=day(3), comment="Thin"),
        trial("r2", 2, [1, 0.2, 0.55], **approved, version=1, added=ADDED, film=90.0),
        trial(
            "r3", 3, [1, 0.2, 0.6], **approved, version=2, lots={"c2": 0.9}, lot_numbers={"c2": 1}
        ),
        replace(trial("r4", 1, [1.05, 0.21, 0.63], bulk=BULK), reading=None),
    )
    gone = (Colorant("Old", 1.0, id="c9"),), (replace(samples[1], id="sz"),)
    lost = (replace(sky, name="Gone", id="t9"),), (trial("r5", 5, [1, 1, 1]),)
    deleted = Deleted("% owf", *gone, *lost, day(12), "d1")
    backings = (Reading("White", BANDS, np.full(31, 0.9), backing="white"),)
    return Library(SETTINGS, COLORANTS, tuple(samples), backings, (moss, sky), trials, (deleted,))


def ink_range():
    limits = Steering(opacity=95.0, film=120.0)
    settings = Settings("Inks (simulated)", Work.INK, "%", simulated=True, steering=limits)
    clear = Colorant("Clear", 100.0, Role.BASE, id="c1")
    blank = Sample("Clear", {"c1": 100.0}, (mill.dip([0, 0, 0]),), id="s1")
    moss = replace(mill.standard("Moss", [1, 0.2, 0.6]), id="t1", substrate=None)
    return Library(settings, (clear,), (blank,), targets=(moss,))


if __name__ == "__main__":
    PATH.unlink(missing_ok=True)
    store.create(PATH, dye_range())
    store.add_range(PATH, ink_range())
