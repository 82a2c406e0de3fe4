"""Libraries that were saved by earlier releases. Never write these files again."""

import shutil
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from colourmatch_gui.colorimetry.profile import Formula, Profile
from colourmatch_gui.library import store
from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.library.map_settings import InputForm, MapSettings, Rule
from colourmatch_gui.library.records import (
    Colorant,
    Optics,
    Role,
    Settings,
    StatedColour,
    Status,
    Steering,
    Work,
)
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.workflows.libraries.trained_library import open_trained

BENCH = Bench(250, 0.001, 0.05, 20, (("c2", 5),), (Auxiliary("Urea", 80, "g/kg"),), dilute=False)


@pytest.fixture
def path(tmp_path):
    """A copy, because opening a library saves its models. Its curves are simulated."""
    return Path(shutil.copy(Path(__file__).with_name("format-1.cmlib"), tmp_path))


@pytest.fixture
def library(path):
    return store.load(path)[0]


def test_format_1_keeps_its_settings_and_colorants(library):
    acme = Profile("Acme", ("D50", "F2"), 2, Formula.CIEDE2000, (1.5, 2), metamerism_limit=0.8)
    assert library.settings == Settings(
        name="Format 1 (simulated)",
        work=Work.DYEING,
        unit="% owf",
        optics=Optics.DYE,
        cpann=MapSettings(InputForm.KS, Rule.PUBLISHED, 4, 3, 0.4, 0.02, seed=7),
        simulated=True,
        profile=acme,
        customers=(acme,),
        steering=Steering(4, frozenset({"c1"}), frozenset({"c4"}), most_in_total=60),
        substrate="Poplin",
        bench=BENCH,
    )
    assert library.colorants == (
        Colorant("Yellow", 50, price=38.5, id="c1"),
        Colorant("Rouge é 红", 40, strength=0.9, id="c2", lot=1),
        Colorant("Blue-C", 50, id="c3"),
        Colorant("White", 100, Role.WHITE, available=False, id="c4"),
        Colorant("Clear", 1000, Role.BASE, available=False, id="c5"),
    )


def test_format_1_keeps_its_samples_and_grounds(library):
    check, *ladders, odd, poplin = library.samples
    assert [(each.name, each.excluded) for each in ladders] == [(f"P{n}", False) for n in range(13)]
    depths = [{dye: depth} for dye in ("c1", "c2", "c3") for depth in (1, 5, 25, 50)]
    assert [each.amounts for each in ladders] == [{}, *depths]
    assert (odd.id, odd.name, odd.excluded) == ("s13", "Odd", True)
    assert odd.amounts == {"c1": 0.125, "c4": 2}
    black, white = odd.readings
    assert (black.name, black.standard) == ("Odd", "Moss")
    assert (black.backing, white.backing) == ("black", "white")
    assert black.wavelengths.tolist() == list(range(380, 741, 20))
    assert black.reflectance == pytest.approx(np.linspace(0.1, 1, 19))
    assert black.conditions._asdict() == {
        "specular": "SCE",
        "uv": "UV 0%",
        "aperture": "MAV",
        "geometry": "d/8",
        "illumination": "M2",
    }
    assert black.measured_at == datetime(2024, 2, 29, 13, 5, 9)
    grounds = [(each.backing, *set(each.reflectance)) for each in library.backings]
    assert grounds == [("white", 0.9), ("black", 0.02)]
    assert library.substrates == ("Poplin",) and not any(each.substrate for each in ladders)
    assert (poplin.id, poplin.substrate, poplin.amounts) == ("u1", "Poplin", {})
    blank = ladders[0].readings[0].reflectance
    assert poplin.readings[0].reflectance == pytest.approx(0.98 * blank, abs=1e-4)
    assert (check.id, check.name, check.amounts) == ("k1", "Check", {"c1": 5})
    assert check.substrate == "Poplin"


def test_format_1_keeps_its_targets_and_trials(library):
    moss, sky = library.targets
    assert (moss.id, moss.name, moss.reading.name, moss.stated) == ("t1", "Moss", "STD 12", None)
    assert (moss.last_deleted_trial, sky.last_deleted_trial) == (3, 0)
    assert (sky.name, sky.reading, sky.chosen) == ("Sky", None, None)
    assert sky.stated == StatedColour((60, -5.5, -20), "A", 2)
    (trial,) = library.trials
    for recipe in (moss.chosen, trial.recipe):
        assert recipe.amounts == {"c1": 8, "c3": 3}
        assert recipe.predicted.tolist() == [0.25] * len(BANDS)
        assert recipe.saved_at == datetime(2024, 3, 1, 9, 30)
    assert (trial.id, trial.target_id, trial.number) == ("r1", "t1", 2)
    assert (trial.reading.name, *set(trial.reading.reflectance)) == ("Dip", 0.3)
    assert (trial.status, trial.status_at) == (Status.APPROVED, datetime(2024, 3, 4, 16))
    assert (trial.comment, trial.bench, trial.lots) == ("A touch red", BENCH, {"c2": 0.9})
    assert (trial.substrate, trial.lot_numbers) == ("Poplin", {"c2": 1})


def test_format_1_trains_in_place_of_its_stale_models_and_matches(path):
    stale = store.load_models(path)
    modelled = open_trained(path)
    match = modelled.matcher().match(modelled.library.targets[0])
    assert match.in_reach and store.load_models(path) != stale
    # What the target was simulated from, with the red at its lot's strength.
    assert match.recipes[0].amounts == pytest.approx([8, 1 / 0.9, 3, 0, 0], rel=0.25)
