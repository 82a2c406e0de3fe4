"""An ink's recipe, made again after its film weight or its lots have changed."""

from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Bulk, Status, Steering
from colourmatch_gui.workflows.libraries.editing import change_colorant
from colourmatch_gui.workflows.quality.comparison import compare
from colourmatch_gui.workflows.shades import trials
from colourmatch_gui.workflows.shades.answers import answer
from colourmatch_gui.workflows.shades.production import repeat_order
from colourmatch_gui.workflows.shades.sheets import (
    keep_sheet,
    reprint,
    top_up,
    weigh_again,
    weigh_sheet,
)
from colourmatch_gui.workflows.shades.standing import standing_offer
from colourmatch_gui.workflows.shades.steering import steer
from tests import small_libraries as small
from tests.trials.inks import GREEN, STANDARD, THINNED, drawdown, ink_of, inks

DEEP, LOT = np.array([20.0, 50, 0, 30]), Bulk("1", "")


def job(library):
    (target,) = library.targets
    return replace(inks().matcher(), library=library).for_target(target), library, target


def tried(amounts, film=100, status=Status.APPROVED):
    """A library with one trial, which came out as its standard."""
    reading = drawdown(amounts * film / 100)
    target = replace(small.target_of(reading.reflectance), steering=Steering(film=film))
    library = replace(inks().library, targets=(target,))
    trial = replace(trials.new_trial(library, target, amounts, None), reading=reading)
    return trials.mark(trials.save_trial(library, trial), [trial.id], status, datetime.now(), None)


def with_blue_at(library, strength):
    return change_colorant(library, library.colorants[3].id, strength=strength)


def true_miss(library, sheet):
    made = ink_of(sheet.weighing.doses) * [each.strength for each in library.colorants]
    made[0] += 100 - made.sum()
    return compare(library.targets[0].reading, drawdown(made), library.settings.profile).delta_e[0]


def test_an_approved_recipe_keeps_its_film_weight_whatever_the_steering():
    library = tried(GREEN, film=65)
    before = standing_offer(*job(library))
    library = steer(library, Steering(most_colorants=2), library.targets[0].id)
    offer, sheet = standing_offer(*job(library)), repeat_order(*job(library), Bench(1000), LOT)
    assert offer.cautions == [
        "This recipe is for a film weight of 65%, not the 100% now steered for."
    ]
    assert offer.recipe.opacity == before.recipe.opacity and not before.cautions
    assert offer.recommended_for(library.targets[0]).made_with.film == sheet.made_with.film == 65
    assert keep_sheet(library, library.targets[0], sheet).trials[-1].film == 65


def test_a_weak_lot_that_fits_still_makes_the_approved_recipe():
    sheet = repeat_order(*job(with_blue_at(tried(DEEP), 0.7)), Bench(1000), LOT)
    assert sheet.is_measured and not sheet.weighing.cautions


def test_an_order_that_is_a_little_weak_is_predicted_and_cautioned():
    library = with_blue_at(tried(DEEP), 0.76)
    sheet = repeat_order(*job(library), THINNED, LOT)
    assert not sheet.is_measured and "do not make the approved" in sheet.weighing.cautions[0]
    assert sheet.predicted.delta_e[0] == pytest.approx(true_miss(library, sheet), rel=0.2)
    library = keep_sheet(library, library.targets[0], sheet)
    again = reprint(*job(library), library.trials[-1])
    assert again.weighing.cautions[0] == sheet.weighing.cautions[0]


def test_an_order_that_would_fail_is_refused_and_the_card_says_so():
    library = with_blue_at(tried(DEEP), 0.35)
    with pytest.raises(UserError, match="That would fail"):
        repeat_order(*job(library), Bench(1000), LOT)
    offer = standing_offer(*job(library))
    assert offer.verdict.tone == "warning" and "cannot repeat it" in offer.cautions[0]


def test_a_trial_that_no_longer_fits_is_weighed_again_with_its_true_colour():
    matcher, library, target = job(with_blue_at(tried(DEEP, status=Status.OPEN), 0.35))
    corrector = trials.corrector_for(matcher, library, target)
    sheet = weigh_again(corrector, library, target, library.trials[0], Bench(1000))
    assert "do not repeat trial 1" in sheet.weighing.cautions[0] and not sheet.predicted.passed
    assert sheet.predicted.delta_e[0] == pytest.approx(true_miss(library, sheet), rel=0.2)


@pytest.fixture
def heavy():
    """The right recipe, drawn down too heavily with nothing said, and not learnt from."""
    library = inks().library
    trial = trials.new_trial(library, STANDARD, GREEN, None)
    return job(trials.save_trial(library, replace(trial, reading=drawdown(1.4 * GREEN))))


def test_the_caution_on_a_heavy_film_is_on_both_sheets(heavy):
    offer = standing_offer(*heavy)
    (caution,) = (each for each in offer.cautions if "heavy in film weight" in each)
    corrected = weigh_sheet(offer.advisor, STANDARD, offer.recipe.amounts, Bench(1000))
    additions = top_up(offer.advisor, STANDARD, offer.recipe).sheet(1000, Bench())
    assert caution in corrected.weighing.cautions and caution in additions.weighing.cautions


def test_a_recipe_that_has_just_failed_is_not_offered_as_a_pass(heavy):
    _, library, target = heavy
    found, measured = answer(*heavy), trials.verdict_on(library, target, library.trials[0])
    listed = [it.recipe for it in (*found.offers, *found.match.dye_sets) if it.recipe]
    same = [each for each in listed if np.allclose(each.amounts, GREEN, atol=0.5)]
    assert len(same) > 1 and not measured.passed
    for recipe in same:
        assert recipe.chance is None
        assert recipe.differences[0] == pytest.approx(measured.delta_e[0], rel=0.1)


def test_a_recipe_with_no_base_left_can_be_corrected_to_a_weaker_one():
    library = tried(np.array([0.0, 60, 0, 40]), status=Status.OPEN)
    wanted = drawdown(np.array([0.0, 36, 0, 24])).reflectance
    target = replace(library.targets[0], reading=small.target_of(wanted).reading)
    assert standing_offer(*job(replace(library, targets=(target,)))).recipe.differences[0] < 0.5
