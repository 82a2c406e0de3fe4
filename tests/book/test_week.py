"""Processes, the tray, readings that come back, past dips and the watched folder."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.read import read_spectra
from colourmatch_gui.formats.write import write_spectra
from colourmatch_gui.library.approval import approved_among, approved_trial
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.jobs import Stage
from colourmatch_gui.library.records import Target, Work
from colourmatch_gui.library.teaching import teaching_samples
from colourmatch_gui.spectra.reading import MeasuringConditions
from colourmatch_gui.weighing import processes
from colourmatch_gui.weighing.quantities import weigh
from colourmatch_gui.workflows.importing.files import import_files
from colourmatch_gui.workflows.libraries.listing import Jobs
from colourmatch_gui.workflows.shades import filing
from colourmatch_gui.workflows.shades.book import searched, shades_among
from colourmatch_gui.workflows.shades.past_dips import NO_STANDARD, fill_book
from colourmatch_gui.workflows.shades.tray import tray_of
from colourmatch_gui.workflows.shades.trials import as_weighed
from colourmatch_gui.workflows.shades.watched_folder import WatchedFolder
from tests import mill
from tests import small_libraries as small
from tests.book.lab import OLIVE, RUST
from tests.trials.shop import library_in

LAB_PROCESS = processes.USUAL[0]


@pytest.mark.parametrize(
    ("depth", "salt", "soda"), [(0.5, 38, 6), (0.51, 53, 6), (2, 68, 6), (4, 91, 8), (4.1, 98, 8)]
)
def test_salt_and_alkali_go_by_depth(depth, salt, soda):
    bench = processes.run_as(Bench(), LAB_PROCESS, depth)
    assert [each.amount for each in bench.auxiliaries] == [salt, soda]


def test_dye_and_salt_are_pipetted_from_their_stocks():
    salt = replace(LAB_PROCESS.tables[0], amounts=(40,) * 5)
    bench = processes.run_as(
        Bench(5, stocks=(("Red", 10),)), replace(LAB_PROCESS, tables=(salt,)), 1.5
    )
    doses = weigh(library_in("% owf", Work.DYEING), None, np.array([1.5, 0, 0]), bench).doses
    assert [(it.quantity, it.unit) for it in doses] == [(7.5, "mL"), (10, "mL"), (32.5, "mL")]


def test_depths_that_do_not_rise_are_refused():
    with pytest.raises(UserError, match="must rise"):
        processes.save_processes(library_in("% owf"), (replace(LAB_PROCESS, depths=(1, 1, 2, 3)),))


@pytest.fixture
def waiting(lab):
    """The two trials of a tray."""
    matcher, library, _ = lab.job()
    tray = tray_of(matcher, library, library.targets)
    sheets = tray.sheets(library, Bench(10, 0.0001, process=LAB_PROCESS))
    lab.edit(partial(tray.keep, sheets=sheets))
    return lab.library.trials


def test_each_pot_has_the_salt_for_its_depth_and_keeps_its_process(lab, waiting):
    changed = replace(LAB_PROCESS, temperature=60, tables=())
    lab.edit(partial(processes.save_processes, processes=(changed,)))
    benches = [each.bench for each in lab.library.trials]
    assert [(it.auxiliaries[0].amount, it.process.temperature) for it in benches] == [
        (91, 80),
        (68, 80),
    ]
    assert len(searched(Jobs().of(lab.library), stage=Stage.AWAITING_READING)) == 2


def test_readings_find_their_trials_by_standard_name_or_colour(lab, waiting):
    def filed(*readings):
        return [(it.target.name, it.clue) for it in filing.filings_for(lab.library, readings)]

    olive, rust = (0.9 * as_weighed(lab.library, each) for each in waiting)
    by_colour = filed(mill.dip(rust, name="2"), mill.dip([0, 0, 2], name="Sky"), mill.dip(olive))
    assert by_colour == [("Rust", "its colour"), ("Olive", "its colour")]
    assert filed(mill.dip(olive, standard="rust")) == [("Rust", "its standard")]
    assert filed(mill.dip(olive, name="RUST_trial_1")) == [("Rust", "its name")]
    assert filed(mill.dip(olive, name="Rust dip A")) == [("Rust", "the shade’s name")]
    assert not filed(mill.dip(olive, standard="Another shade"), mill.dip(OLIVE, name="Olive"))


def test_filed_readings_and_their_standards_become_no_new_shades(lab, waiting):
    dip, sky = mill.dip(0.9 * RUST, standard="Rust"), mill.dip([0, 0, 2], name="Sky")
    twins = [dip._replace(conditions=MeasuringConditions(mode)) for mode in ("SCI", "SCE")]
    twins[1] = twins[1]._replace(reflectance=dip.reflectance - 0.02)
    readings = [
        mill.dip(RUST, name="RUST")._replace(reflectance=mill.dyed(RUST).round(7)),
        *twins,
        sky,
    ]
    filings = filing.filings_for(lab.library, readings)
    lab.edit(partial(filing.file_readings, filings=filings))
    batch, shade = filing.left_unfiled(lab.library, readings, filings)
    assert (batch.conditions.specular, batch.standard, shade.name) == ("SCE", "Rust", "Sky")
    assert [bool(it.reading and it.terms) for it in lab.library.trials] == [False, True]
    with pytest.raises(UserError, match="nothing was saved"):
        lab.edit(partial(filing.file_readings, filings=filings))


def test_a_dip_that_was_read_in_two_ways_is_one_trial_and_loses_no_reading(lab, waiting):
    rust, olive = (mill.dip(as_weighed(lab.library, it), name="#1") for it in waiting[::-1])
    twins = [
        rust._replace(conditions=MeasuringConditions("SCI")),
        olive._replace(conditions=MeasuringConditions("SCE")),
    ]
    (found,) = filing.filings_for(lab.library, twins)
    lab.edit(partial(filing.file_readings, filings=[found]))
    assert not filing.filings_for(lab.library, twins)
    (other,) = filing.left_unfiled(lab.library, twins, [])
    assert other.standard == found.target.name and other.conditions != found.reading.conditions


def test_colour_alone_convinces_only_as_near_as_the_trial_should_come(lab, waiting):
    def convinces(share, name):
        dip = mill.dip(share * as_weighed(library, waiting[0]), name=name)
        (found,) = filing.filings_for(library, [dip])
        return [filing.is_convincing(found, library, each) for each in (matcher, None)]

    matcher, library, _ = lab.job()
    assert convinces(1, "#1") == convinces(0.7, "Olive dip") == [True, True]
    assert convinces(0.7, "#1") == [False, False]
    ripple = 1 + 0.3 * np.cos(np.pi * np.arange(31))  # the same colour, from another curve
    metamer = mill.dip(OLIVE, name="#1")._replace(reflectance=waiting[0].recipe.predicted * ripple)
    (found,) = filing.filings_for(library, [metamer])
    assert found.miss < 0.3 and not filing.is_convincing(found, library, matcher)


@pytest.mark.parametrize("suffix", [".qtx", ".cxf", ".csv"])
def test_what_its_file_marks_as_a_standard_is_never_a_trial(tmp_path, suffix):
    readings = [mill.dip(OLIVE, name="Moss"), mill.dip(RUST, name="Dip", standard="Moss")]
    write_spectra(path := tmp_path / f"new{suffix}", readings)
    imported = import_files([path])
    assert len(imported.shades) == 2 and [it.name for it in imported.possible_trials] == ["Dip"]


def test_a_doubt_on_a_tray_names_the_trial_that_was_measured(lab):
    lab.dye(lab.weigh(), np.array([0.1, 4, 0.1]))
    matcher, library, olive = lab.job()
    (sheet,) = tray_of(matcher, library, [olive]).sheets(library, Bench(10, 0.0001))
    assert any("trial 1" in each for each in sheet.weighing.cautions)


def test_past_dips_fill_the_book_once_and_teach_once(mill_models, tmp_path):
    _, *given = read_spectra(mill.write_standards(tmp_path / "standards.csv"))
    targets = tuple(Target(each.name, each, substrate=each.substrate) for each in given)
    library = fill_book(replace(mill_models.library, targets=targets))
    jobs = Jobs().of(library)
    assert (shades_among(jobs), len(library.trials)) == (60, 120)
    assert sum(each.is_approved for each in jobs) == 54
    assert teaching_samples(library) == library.samples and fill_book(library) is library
    _, cloth, amounts, day = list(mill.shades())[1]
    trial = approved_trial(library, library.targets[0])
    assert as_weighed(library, trial) == pytest.approx(amounts)
    assert (trial.number, trial.version, trial.substrate, trial.status_at) == (2, 1, cloth, day)
    (stand_in,) = searched(jobs, NO_STANDARD)
    assert stand_in.name == "Shade 1" and stand_in.is_approved


def test_a_shade_approved_on_two_cloths_has_a_job_on_each(mill_models):
    *_, last = (each for each in mill_models.library.samples if each.name == "Shade 2-2")
    reading = last.readings[0]._replace(reflectance=0.9 * last.readings[0].reflectance)
    twin = replace(last, readings=(reading,), substrate="Jersey", id="z")
    library = fill_book(replace(mill_models.library, samples=(*mill_models.library.samples, twin)))
    jobs = [each for each in Jobs().of(library) if each.name == "Shade 2"]
    assert [(it.substrate, approved_among(library.history_of(it.id)).substrate) for it in jobs] == [
        ("Poplin",) * 2,
        ("Jersey",) * 2,
    ]
    assert shades_among(jobs) == 1


def test_a_watched_folder_gives_only_new_readings_of_files_that_have_settled(tmp_path):
    def names(watched):
        news = watched.look()
        return news and [each.name for each in news.shades]

    (folder := tmp_path / "exports").mkdir()
    curves = {"Old": mill.dyed(OLIVE)}
    small.write_curves(folder / "log.csv", curves)
    watched = WatchedFolder.from_now(folder)
    assert names(watched) is None
    for name in ("First", "Second"):
        curves[name] = mill.dyed(RUST * len(curves))
        small.write_curves(folder / "log.csv", curves)
        assert names(watched) is None
    assert names(watched) == ["First", "Second"]
    watched.remember()
    write_spectra(folder / "overnight.qtx", [mill.dip(OLIVE / 2, name="Late")])
    again = WatchedFolder.remembered()
    assert [names(again) for _ in range(3)] == [None, ["Late"], None]


def test_a_dip_that_is_saved_as_a_standard_is_still_known_by_its_trials_name(tmp_path):
    write_spectra(path := tmp_path / "dip.qtx", [mill.dip(OLIVE, name="Olive trial 1")])
    assert len(import_files([path]).possible_trials) == 1


def test_a_shade_that_has_passed_gets_no_pot(lab):
    lab.dye(lab.weigh())
    matcher, library, olive = lab.job()
    tray = tray_of(matcher, library, library.targets)
    assert tray.left_out == [olive] and len(tray.pots) == 1
