from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from colourmatch_gui.library.records import Optics, Role
from colourmatch_gui.models.adjusted import fit_strengths
from colourmatch_gui.models.conditions import USUAL, Conditions
from colourmatch_gui.models.kubelka_munk.fitting import fit_kubelka_munk
from colourmatch_gui.models.kubelka_munk.optics import Surface, layer_reflectance
from colourmatch_gui.models.kubelka_munk.slopes import slopes_at
from colourmatch_gui.models.training_set import constant_total, training_set
from colourmatch_gui.spectra.views import perceptual
from colourmatch_gui.training.optical_form import choose_optics
from tests import small_libraries as small
from tests.benchmarks.few_samples import one_tint_each
from tests.models.mills import mill
from tests.printing import cmc


def test_an_opaque_layer_has_its_textbook_reflectance_with_and_without_saunderson():
    assert layer_reflectance(0.5, 2, None) == pytest.approx(0.5)
    glossy = Surface(0.04, 0.6)
    assert glossy.measured(0.5) == pytest.approx(0.04 + 0.96 * 0.4 * 0.5 / 0.7)
    assert glossy.inside(glossy.measured(0.5)) == pytest.approx(0.5)


def test_a_film_runs_from_its_ground_to_the_opaque_layer_and_obeys_beer_when_clear():
    weights = np.array([1e-7, 100])
    assert layer_reflectance(0.5 * weights, 2 * weights, 0.8) == pytest.approx([0.8, 0.5], abs=1e-5)
    assert layer_reflectance(0.3, 1e-8, 0.8) == pytest.approx(0.8 * np.exp(-0.6))
    assert layer_reflectance(1e-9, 1, 0) == pytest.approx(0.5, abs=2e-3)


def test_a_thinner_film_is_as_one_with_that_much_less_of_everything():
    km, amounts = small.modelled("ink").trained.models.km, small.made_up(small.mixtures(9, 15))
    thin = km.predict(amounts, Conditions(film_weight=0.6))
    assert cmc(small.inked(0.6 * amounts, 0.93), thin).mean() < 0.5


@pytest.mark.parametrize("name", ["mill", "paint", "ink"])
def test_the_slopes_by_every_kind_of_unknown_are_those_of_the_model(name):
    _, samples, trained = mill() if name == "mill" else small.modelled(name)
    fitted, rng = trained.models.posterior, np.random.default_rng(0)
    priors, lots = fitted.priors, rng.integers(2, size=samples.amounts.shape)
    conditions = replace(samples.conditions, lots=lots)
    unknowns = priors.unknowns(fitted.km.constants) + rng.normal(0, 0.2, priors.size)

    def model(change):
        return replace(fitted.km, constants=priors.constants(unknowns + change))

    slopes = slopes_at(model(0), priors, samples.amounts, conditions)
    for constant, prior in priors.by_name.items():
        change = np.zeros(priors.size)
        if prior.size:
            own = priors.columns(constant, np.arange(len(prior.centre)))
            change[own] = rng.normal(size=own.shape)
        up, down = (model(it * change).predict(samples.amounts, conditions) for it in (1e-5, -1e-5))
        nudged = (perceptual(up) - perceptual(down)) / 2e-5
        found = (change[slopes.columns][:, None] @ slopes.by_unknown)[:, 0]
        assert np.abs(found - nudged).max() <= 0.01 * np.abs(nudged).max() + 1e-9, constant


def test_more_of_a_dye_darkens_every_band_and_gains_less_and_less():
    km = small.modelled("ladders").trained.models.km
    for alone in np.eye(3):
        amounts = np.linspace(0, 4, 30)[:, None] * alone
        assert (np.diff(km.predict(amounts), axis=0) <= 0).all()
        assert (np.diff(km.build_up(amounts, USUAL).effective[3:] @ alone, n=2) < 0).all()


def test_each_form_is_chosen_for_its_kind_and_predicts_unseen_mixtures():
    paint, ink = (small.modelled(name) for name in ("paint", "ink"))
    assert small.modelled("ladders").trained.models.km.optics is Optics.DYE
    assert (paint.trained.models.km.optics, ink.trained.models.km.optics) == (
        Optics.OPAQUE,
        Optics.FILM,
    )
    assert (paint.samples.roles[0], ink.samples.roles[0]) == (Role.WHITE, Role.BASE)
    unseen = small.made_up(small.mixtures(30, 15, seed=1))
    assert cmc(small.painted(unseen), paint.trained.models.km.predict(unseen)).mean() < 0.3
    for black, ground in enumerate((0.93, 0.01)):
        assert (
            cmc(
                small.inked(unseen, ground),
                ink.trained.models.km.predict(unseen, Conditions(bool(black))),
            ).mean()
            < 0.5
        )


def test_one_tint_of_each_paint_is_enough_for_a_sensible_model():
    km = fit_kubelka_munk(
        training_set(small.library_of(small.paint_table([5], 0))), Optics.OPAQUE
    ).km
    unseen = small.made_up(small.mixtures(30, 8, seed=1))
    assert cmc(small.painted(unseen), km.predict(unseen)).mean() < 2


def test_production_recipes_need_no_blank_or_ladders_and_survive_wrong_samples():
    samples = training_set(small.library_of(small.dye_table(mixed=50)))
    samples = samples.take(samples.colour_count > 1)
    samples.curves[:3] = samples.curves[3:6]
    unseen = small.mixtures(30, 1, seed=1)
    assert (
        cmc(small.dyed(unseen), fit_kubelka_munk(samples, Optics.DYE).km.predict(unseen)).mean()
        < 0.2
    )


def test_brightened_cloth_is_predicted_above_100_percent():
    samples = training_set(small.library_of(small.dye_table(mixed=20)))
    glow = 1 + 0.55 * np.exp(-0.5 * ((np.arange(31) - 4) / 2.5) ** 2)
    km = fit_kubelka_munk(replace(samples, curves=samples.curves * glow), Optics.DYE).km
    assert km.predict(np.zeros(3)).max() > 1.15
    unseen = small.mixtures(30, 1, seed=1)
    assert cmc(small.dyed(unseen) * glow, km.predict(unseen)).mean() < 0.6


def test_only_mixtures_that_share_a_total_make_it_a_rule():
    assert constant_total(small.made_up(small.mixtures(9, 15))) == 100
    assert constant_total(small.mixtures(9, 15)) is None
    assert constant_total(np.eye(4)) is None


def test_the_optical_forms_compete_and_the_one_that_made_the_samples_wins():
    amounts = np.vstack([np.zeros(3), small.ladders([1, 5, 20]), small.mixtures(24, 15)])
    made = {
        Optics.DYE: small.dyed(amounts / 10),
        Optics.FILM: small.inked(np.insert(5 * amounts, 0, 100, axis=1), 0.93),
    }
    with ThreadPoolExecutor(1) as pool:
        for optics, curves in made.items():
            samples = training_set(small.library_of(small.table_of(small.HUES, amounts, curves)))
            assert choose_optics(samples, pool) is optics


def test_a_weak_dye_lot_is_found_from_one_print():
    km, amounts = small.modelled("ladders").trained.models.km, np.array([[0, 0.3, 0.0]])
    found = fit_strengths(
        km, amounts, small.dyed(0.8 * amounts), 300 * np.eye(31)[None], amounts[0] > 0, 0.3
    )
    assert found == pytest.approx([1, 0.8, 1], abs=0.02)


@pytest.mark.parametrize("seed", [6, 14])
def test_a_white_base_is_not_taken_for_a_wrong_sample_among_its_tints(seed):
    """A start that gives the white some of the pastes’ K leaves these at ΔE 2 to 3."""
    (figure,) = one_tint_each(seed)
    assert figure.value < 0.7
