"""Cloths, lots and trials: what is learnt from them, and what is promised meanwhile."""

from dataclasses import replace

import numpy as np
import pytest

from colourmatch_gui.demo.print_house import print_recipes
from colourmatch_gui.library.records import Status
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.models.forward import ModelKind
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import MeasuringConditions, Reading
from colourmatch_gui.workflows.libraries.lots_and_substrates import (
    add_substrate,
    assess_lot,
    use_lot,
)
from colourmatch_gui.workflows.libraries.trained_library import trained_afresh
from colourmatch_gui.workflows.shades.offers import offers_for
from colourmatch_gui.workflows.shades.trials import new_trial, save_trial
from tests import small_libraries as small
from tests.models.mills import TRIOS, UPTAKES, caught_up, dipped, mill, recipe_of, sample_of
from tests.printing import cmc, random_recipes


def first_recipes(matcher, curves):
    profile = matcher.library.settings.profile
    return [matcher.recipes(Standard.at_curve(curve, profile))[0] for curve in curves]


def with_trial(library, amounts, curve, **details):
    """Of a new target, which the trial matches exactly."""
    target = small.target_of(curve * 1.0001, f"Shade {len(library.targets)}a")
    library = replace(library, targets=(*library.targets, replace(target, substrate="Poplin")))
    trial = new_trial(library, library.targets[-1], amounts, curve)
    return save_trial(library, replace(trial, reading=Reading("Dip", BANDS, curve), **details))


def predicted(modelled, amounts, cloth="Poplin", kind=None):
    matcher = modelled.matcher(kind).under(substrate=cloth)
    return matcher.model(matcher.kind).predict(amounts)


@pytest.mark.parametrize("cloth", UPTAKES)
def test_each_cloth_is_learnt_from_its_dips_with_or_without_a_blank(cloth):
    rng = np.random.default_rng(1)
    unseen = np.array([recipe_of(TRIOS[at % 3], rng) for at in range(30)])
    assert cmc(dipped(unseen, cloth), predicted(mill(), unseen, cloth)).mean() < 0.6


def test_an_untried_cloth_lowers_the_chance_and_dyeings_on_it_bring_that_back():
    demo, rng = small.modelled("demo"), np.random.default_rng(2)
    shades = print_recipes(random_recipes(12, 3, seed=2) * 0.7)

    def outlook(dyed):
        amounts = np.vstack([np.zeros(10), random_recipes(dyed, 3, seed=3)])
        pairs = zip(amounts, print_recipes(0.7 * amounts, rng), strict=True)
        samples = tuple(sample_of(demo.library, *pair) for pair in pairs)
        matcher = caught_up(demo, add_substrate(demo.library, "Cotton", samples)).matcher()
        recipes = first_recipes(matcher, shades)
        made = print_recipes(0.7 * np.array([each.amounts for each in recipes]))
        return np.mean([each.chance for each in recipes]), cmc(shades, made).mean()

    (blank_chance, blank_miss), (chance, miss) = outlook(0), outlook(12)
    assert blank_chance < 0.45 < 0.7 < chance
    assert miss < 0.6 < 1.2 < blank_miss


def test_a_new_lot_is_learnt_with_its_hue():
    demo, red = small.modelled("demo"), np.eye(10)[2]

    def with_bluer_red(amounts):
        return print_recipes(amounts + amounts[:, 2:3] * (0.12 * np.eye(10)[3] - 0.15 * red))

    table = small.table_of(
        demo.library.colorant_names, 10 * red[None], with_bluer_red(10 * red[None])
    )
    lot = assess_lot(demo.matcher(), table)
    assert "bluer" in lot.hue
    library = use_lot(demo.library, lot)
    unseen = 0.3 * random_recipes(20, 2, seed=4) + 8 * red
    strength_alone, with_hue = (
        cmc(with_bluer_red(unseen), it.model(it.kind).predict(unseen)).mean()
        for it in (demo.matcher(library=library), caught_up(demo, library).matcher())
    )
    assert with_hue < 0.7 * strength_alone


@pytest.mark.parametrize("kind", [ModelKind.KM, ModelKind.HYBRID])
def test_a_measured_trial_improves_its_neighbours_with_no_full_training(kind):
    amounts = recipe_of(TRIOS[0], np.random.default_rng(3))
    bolt, near = (
        np.array([1.15, 1, 0.9, 1, 1, 1, 1, 1, 1, 1]),
        amounts * np.linspace(1.05, 0.95, 10),
    )
    taught = caught_up(mill(), with_trial(mill().library, amounts, dipped(amounts * bolt)[0]))
    before, after = (
        cmc(dipped(near * bolt)[0], predicted(it, near, kind=kind)) for it in (mill(), taught)
    )
    assert after < before / 2
    assert not taught.held_aside()
    far = recipe_of(TRIOS[1], np.random.default_rng(3))
    assert cmc(predicted(mill(), far), predicted(taught, far)) < 0.1


def test_a_trial_with_a_slipped_decimal_point_is_held_aside_and_moves_nothing():
    amounts = recipe_of(TRIOS[0], np.random.default_rng(3))
    slipped = amounts * np.where(np.arange(10) == 2, 0.1, 1)
    library = with_trial(mill().library, amounts, dipped(slipped)[0])
    taught = caught_up(mill(), library)
    assert list(taught.held_aside()) == [library.trials[0].id]
    assert cmc(predicted(mill(), amounts), predicted(taught, amounts)) < 0.05


def test_a_few_rows_with_another_shades_curve_move_no_prediction_far():
    samples = list(mill().library.samples)
    wrong = range(30, 270, 40)
    for at in wrong:
        reading = (
            samples[at].readings[0]._replace(reflectance=samples[at + 4].readings[0].reflectance)
        )
        samples[at] = replace(samples[at], readings=(reading,))
    spoilt = trained_afresh(replace(mill().library, samples=tuple(samples)))
    own = mill().samples
    sound, harmed = (
        each.trained.models.forward(ModelKind.HYBRID).predict(own.amounts, own.conditions)
        for each in (mill(), spoilt)
    )
    assert cmc(sound, harmed).max() < 1
    assert set(wrong) <= set(spoilt.trained.doubts.rows.tolist())


def test_near_a_proven_recipe_the_first_offer_is_that_recipe_adjusted():
    amounts = recipe_of((0, 2, 4), np.random.default_rng(6))  # which the mill has never mixed
    library = with_trial(mill().library, amounts, dipped(amounts)[0], status=Status.APPROVED)
    target = replace(small.target_of(dipped(1.1 * amounts)[0]), substrate="Poplin")
    offer = offers_for(caught_up(mill(), library).matcher().for_target(target), target)[1][0]
    assert offer.history[0] == "Adjusted from Shade 0a trial 1, which was approved."
    assert offer.recipe.amounts == pytest.approx(1.1 * amounts, rel=0.03)
    afresh = offers_for(mill().matcher().for_target(target), target)[1][0]
    assert offer.recipe.expected < afresh.with_amounts(offer.recipe.amounts, "").recipe.expected
    elsewhere = replace(target, substrate="Twill")
    matcher = caught_up(mill(), library).matcher().for_target(elsewhere)
    assert not offers_for(matcher, elsewhere)[1][0].proven


@pytest.mark.parametrize("lacking", [0, 0.03])
def test_a_library_that_states_no_mode_finds_what_gloss_an_sce_standard_lacks(lacking):
    demo = small.modelled("demo")
    stated, curve = demo.matcher(), print_recipes(random_recipes(1, 3, seed=4))[0]
    assert stated.experience.mode.specular == "SCI"
    matcher = replace(stated, experience=replace(stated.experience, mode=MeasuringConditions()))
    reading = Reading("Brick", BANDS, curve - lacking, MeasuringConditions("SCE"))
    offer = offers_for(matcher, replace(small.target_of(None), reading=reading))[1][0]
    assert cmc(curve, print_recipes(offer.recipe.amounts[None])) < 0.5
    assert "does not say how it was read" in offer.cautions[0]


def test_a_standard_read_without_its_gloss_is_brought_to_the_librarys_mode():
    table = small.paint_table()
    included = tuple(it._replace(conditions=MeasuringConditions("SCI")) for it in table.readings)
    matcher = trained_afresh(small.library_of(replace(table, readings=included))).matcher()
    amounts = small.made_up(np.array([[6.0, 9, 0]]))
    reading = Reading("Brick", BANDS, small.painted(amounts)[0] - 0.035, MeasuringConditions("SCE"))
    offer = offers_for(matcher, replace(small.target_of(None), reading=reading))[1][0]
    assert cmc(small.painted(amounts), small.painted(offer.recipe.amounts[None])) < 0.7
    assert "brought to SCI" in offer.cautions[0]
