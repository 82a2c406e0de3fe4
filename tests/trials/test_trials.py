from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

from colourmatch_gui.errors import UserError
from colourmatch_gui.library import store
from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.library.records import Role, SavedRecipe, Status
from colourmatch_gui.library.teaching import teaching_samples
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.models.training_set import training_set
from colourmatch_gui.spectra.reading import MeasuringConditions
from colourmatch_gui.workflows.libraries.trained_library import from_stored
from colourmatch_gui.workflows.shades import trials
from colourmatch_gui.workflows.shades.answers import answer
from colourmatch_gui.workflows.shades.recording import doubts_about, likeliest_pair, really_weighed
from tests.trials.shop import MOSS, TARGET, demo, demo_matcher, library_in, printed, recipe

CURVE = TARGET.reading.reflectance


@pytest.fixture
def library():
    return replace(demo().library, targets=(TARGET,))


def with_trial(library, amounts, reading=None):
    trial = trials.new_trial(library, TARGET, amounts, CURVE)
    return trials.save_trial(library, replace(trial, reading=reading or printed(amounts)))


def with_yellow_at(library, strength):
    yellow, *others = library.colorants
    return replace(library, colorants=(replace(yellow, strength=strength), *others))


def test_an_approved_trial_is_a_similar_shade_only_while_whole_and_over_the_same_backing(library):
    def offered(library, **changes):
        trial = replace(with_trial(library, MOSS).trials[0], status=Status.APPROVED)
        library = replace(library, trials=(replace(trial, **changes),))
        matcher = from_stored(library, training_set(library), demo().encoded()).matcher()
        return any(each.approved for each in answer(matcher, library, TARGET).similar)

    assert offered(library)
    assert not offered(library, reading=printed(MOSS, backing="black"))
    assert not offered(library, recipe=SavedRecipe({"deleted": 1.0}, CURVE))


def test_a_sheet_is_a_new_trial_only_if_its_amounts_or_lots_are_new(library):
    for amounts, batch in ((MOSS, 100), (MOSS, 100), (MOSS, 500), (1.1 * MOSS, 100), (MOSS, 100)):
        library = trials.freeze(library, TARGET, amounts, CURVE, Bench(batch))
    assert [each.number for each in library.trials_of(TARGET)] == [1, 2]
    library = trials.freeze(with_yellow_at(library, 0.9), TARGET, MOSS, CURVE, Bench(100))
    assert len(library.trials) == 3


def test_the_bench_and_the_trials_outlive_a_restart(library, tmp_path):
    bench = Bench(250, 0.1, stocks=(("a", 5.0),), auxiliaries=(Auxiliary("Urea", 80, "g/kg"),))
    library = trials.freeze(
        with_yellow_at(replace(library, samples=()), 0.9), TARGET, MOSS, CURVE, bench
    )
    store.create(tmp_path / "a.cmlib", library)
    again, _ = store.load(tmp_path / "a.cmlib")
    assert again.settings.bench == bench
    assert again.trials[0].bench == replace(bench, allow_for_auxiliaries=True)
    assert list(again.trials[0].lots.values()) == [0.9]


def test_corrections_come_from_measured_trials_in_terms_of_todays_lots(library):
    library = trials.freeze(library, TARGET, 2 * MOSS, CURVE, None)
    assert trials.corrector_for(demo_matcher(library), library, TARGET) is None
    library = with_yellow_at(with_trial(library, MOSS), 0.8)
    corrector = trials.corrector_for(demo_matcher(library), library, TARGET)
    assert corrector.amounts.tolist() == [recipe(Yellow=17.5, Red=1.5, Blue_C=6).tolist()]
    assert corrector.correct(TARGET).recipes[0].amounts[0] == pytest.approx(17.5, rel=0.02)


def test_a_trial_of_a_target_over_black_is_learnt_as_over_black(library):
    over_black = replace(TARGET, reading=TARGET.reading._replace(backing="black"))
    library = with_trial(replace(library, targets=(over_black,)), MOSS)
    sample = teaching_samples(library)[-1]
    assert sample.readings[0].backing == "black"


def test_the_number_of_a_deleted_trial_is_not_given_out_again(library):
    library = with_trial(with_trial(library, MOSS), 2 * MOSS)
    for trial in library.trials[::-1]:
        library = trials.delete_trials(library, [trial.id])
    assert [trial.number for trial in with_trial(library, MOSS).trials] == [3]


def test_trials_on_another_substrate_or_with_a_deleted_colorant_correct_nothing(library):
    library = with_trial(library, MOSS)
    moved = replace(library, settings=replace(library.settings, substrate="Silk"))
    fewer = replace(library, colorants=library.colorants[1:])
    for each in (moved, fewer):
        assert (
            trials.corrector_for(demo_matcher(moved if each is moved else library), each, TARGET)
            is None
        )
    assert trials.recipe_of(fewer, fewer.trials[0]) == "has a deleted colorant"


def test_a_measurement_teaches_once_and_in_the_librarys_lots(library):
    library = with_yellow_at(with_trial(with_yellow_at(library, 0.5), MOSS), 1.3)
    *samples, taught = teaching_samples(library)
    assert tuple(samples) == library.samples
    assert (taught.name, list(taught.amounts.values())) == ("Test moss trial 1", [7, 1.5, 6])
    assert len(teaching_samples(with_trial(library, MOSS))) == len(samples) + 1
    held = replace(library, samples=(*library.samples, taught))
    assert teaching_samples(held) == held.samples


def test_a_trial_teaches_its_own_substrate_and_only_once_measured(library):
    library = replace(library, targets=(replace(TARGET, substrate="Silk"),))
    assert teaching_samples(trials.freeze(library, TARGET, MOSS, CURVE, None)) == library.samples
    assert teaching_samples(with_trial(library, MOSS))[-1].substrate == "Silk"


def test_amending_a_trial_amends_what_it_teaches(library):
    library = with_trial(library, MOSS)
    trial = library.trials[0]
    amended = trials.save_trial(library, trials.measured(library, trial, trial.reading, 2 * MOSS))
    (taught,) = teaching_samples(amended)[len(library.samples) :]
    assert list(taught.amounts.values()) == [28, 3, 12]


def test_a_new_reading_reopens_an_approved_trial(library):
    library = with_trial(library, MOSS)
    library = trials.mark(
        library, [library.trials[0].id], Status.APPROVED, datetime(2026, 5, 4), "ok"
    )
    trial = library.trials[0]
    assert trials.measured(library, trial, trial.reading, MOSS).status is Status.APPROVED
    assert trials.measured(library, trial, printed(2 * MOSS), MOSS).status is Status.OPEN


def doubts(library, stated, reading):
    trial = replace(trials.new_trial(library, TARGET, stated, CURVE), reading=reading)
    return " ".join(doubts_about(demo_matcher(library), library, TARGET, trial))


def test_what_is_questioned_before_a_trial_is_saved(library):
    assert doubts(library, MOSS, printed(1.1 * MOSS)) == ""
    assert "Check" in doubts(library, MOSS, printed(recipe(Red=20)))
    assert "Check" in doubts(library, MOSS, printed(recipe(Yellow=14, Red=15, Blue_C=6)))
    assert "the standard itself" in doubts(library, MOSS, TARGET.reading)
    assert "already trial 1" in doubts(with_trial(library, 1.1 * MOSS), MOSS, printed(1.1 * MOSS))
    assert "read over black" in doubts(library, MOSS, printed(1.1 * MOSS, backing="black"))


def test_the_reading_offered_is_neither_the_standard_nor_measured_unlike_it():
    target = replace(TARGET, reading=TARGET.reading._replace(conditions=MeasuringConditions("SCI")))
    readings = [
        target.reading,
        printed(1.05 * MOSS, conditions=MeasuringConditions("SCE")),
        printed(1.1 * MOSS, conditions=MeasuringConditions("SCI")),
    ]
    expected = np.array([printed(3 * MOSS).reflectance, CURVE])
    assert likeliest_pair(target, expected, readings) == (1, 2)


def test_the_base_gives_way_to_what_was_really_weighed():
    ink, none = library_in("%", Clear=Role.BASE), np.zeros(4)
    space = RecipeSpace(tuple(each.role for each in ink.colorants), none, none + 100, none, 100)
    planned = np.array([10.0, 0, 0, 90])
    assert really_weighed(ink, space, planned, np.array([12.0, 1, 0, 90])).tolist() == [
        12,
        1,
        0,
        87,
    ]
    with pytest.raises(UserError, match="more than the whole"):
        really_weighed(ink, space, planned, np.array([120.0, 0, 0, 90]))
