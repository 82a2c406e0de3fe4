from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.demo.print_house import DYES, MAXIMA, print_recipes
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.read import read_spectra
from colourmatch_gui.library.records import StatedColour, Steering, Target
from colourmatch_gui.matching import advice, search
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.ranking import best_of_each_set, penalty
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.models import screening
from colourmatch_gui.models.forward import ModelKind
from colourmatch_gui.spectra.bands import BANDS, on_bands
from colourmatch_gui.workflows.libraries.trained_library import trained_afresh
from tests import small_libraries as small
from tests.printing import cmc, random_recipes
from tests.small_libraries import target_of

TURQUOISE = 0.04 + 0.6 * np.exp(-0.5 * ((BANDS - 482) / 46) ** 2)


def matcher_of(name="demo", kind=None, colorants=None, **settings):
    modelled = small.modelled(name)
    library = replace(modelled.library, settings=replace(modelled.library.settings, **settings))
    return modelled.matcher(kind, replace(library, colorants=colorants or library.colorants))


def printed(**amounts):
    return print_recipes(
        np.array([[amounts.get(dye.replace("-", "").replace(" ", ""), 0.0) for dye in DYES]])
    )[0]


def ids(*names, library="demo"):
    return frozenset(
        each.id for each in small.modelled(library).library.colorants if each.name in names
    )


def first_recipes(matcher, curves):
    return [
        matcher.recipes(Standard.at_curve(curve, matcher.library.settings.profile))[0]
        for curve in curves
    ]


def test_first_recipes_print_on_shade_and_pass_about_as_often_as_stated():
    targets, rng = print_recipes(random_recipes(40, 3, seed=7)), np.random.default_rng(7)
    found = first_recipes(matcher_of(), targets)
    amounts = np.array([recipe.amounts for recipe in found])
    assert (amounts <= MAXIMA).all() and (np.count_nonzero(amounts, axis=1) <= 3).all()
    assert cmc(targets, print_recipes(amounts)).mean() < 0.35
    passes = [
        (each.standard.delta_e(print_recipes(np.tile(each.amounts, (50, 1)), rng)) <= 1).all(axis=1)
        for each in found
    ]
    assert np.mean(passes) > 0.8
    assert np.mean([recipe.chance for recipe in found]) == pytest.approx(np.mean(passes), abs=0.08)


def test_nine_in_ten_cotton_swatches_in_reach_print_within_tolerance(reference_data):
    swatches = on_bands(read_spectra(reference_data / "targets/cotton-swatches.csv"))
    found = first_recipes(matcher_of(), swatches)
    errors = cmc(swatches, print_recipes(np.array([recipe.amounts for recipe in found])))
    assert np.mean(errors[[recipe.in_reach for recipe in found]] < 1) >= 0.9


def test_a_two_dye_print_gets_its_own_pair_first_and_no_needless_third_dye():
    match = matcher_of().match(target_of(printed(Orange=12, Green=5)))
    assert match.pairs[0].colorants == (1, 7) and match.pairs[0].probability > 0.9
    assert match.dye_sets[0].colorants == (1, 7)
    assert set(np.argsort(match.votes)[-2:]) == {1, 7}
    for recipe in (match.recipes[0], match.pairs[0].recipe):
        assert recipe.amounts == pytest.approx([0, 12, 0, 0, 0, 0, 0, 5, 0, 0], rel=0.08)


def test_ladders_alone_rank_pairs_but_give_check_mixtures_instead_of_a_chance():
    matcher = matcher_of("ladders")
    match = matcher.match(target_of(small.dyed(np.array([0.3, 0, 0.1]))))
    best = match.recipes[0]
    assert match.pairs[0].colorants == (0, 2)
    assert best.amounts == pytest.approx([0.3, 0, 0.1], abs=0.03)
    assert (best.chance, best.band) == (None, None)
    assert "no measured mixtures" in advice.why_no_chance(matcher, best)
    assert len(advice.check_mixtures(matcher, best)) >= 2


def test_a_shade_out_of_reach_gets_the_nearest_recipe_and_the_way_it_misses():
    matcher = matcher_of()
    match = matcher.match(target_of(TURQUOISE))
    assert not match.in_reach and match.recipes[0].chance in (0, None)
    assert "duller" in advice.out_of_reach(matcher, match)
    assert "other colorants" in advice.dye_notes(matcher, match)[0]


def test_a_shade_of_one_dye_does_not_set_two_others_against_each_other():
    match = matcher_of().match(target_of(printed(Red=8)))
    assert match.dye_sets[0].colorants == (2,) and match.pairs[0].probability < 0.2
    assert not advice.dye_notes(matcher_of(), match)


def test_paints_that_make_up_the_whole_with_no_base_are_not_on_a_plateau():
    amounts = np.random.default_rng(0).dirichlet(np.ones(3), 24) * 100
    table = small.table_of("ABC", amounts, small.painted(np.insert(amounts, 0, 0, axis=1)))
    matcher = trained_afresh(small.library_of(table)).matcher()
    (recipe,) = matcher.assess(
        Standard.at_curve(TURQUOISE, matcher.library.settings.profile), amounts[:1]
    )
    assert advice.recipe_cautions(matcher, recipe.amounts[None]) == [[]]


def test_two_blues_that_look_alike_are_said_to():
    matcher = matcher_of()
    shades = print_recipes(
        np.array([[0, 0, 0, 0, 0.4, 0, 0, 0, 0, brown] for brown in (12, 20, 30)]),
        np.random.default_rng(0),
    )
    notes = [
        note
        for shade in shades
        for note in advice.dye_notes(matcher, matcher.match(target_of(shade)))
    ]
    assert any("cannot be told apart" in note and "Blue-I" in note for note in notes)


@pytest.mark.parametrize("name", ["demo", "ladders", "paint", "ink"])
@pytest.mark.parametrize(
    "curve", [np.zeros(31), np.full(31, 0.5), np.linspace(-0.02, 1.4, 31), np.ones(31)]
)
def test_awkward_curves_get_a_finite_answer(name, curve):
    match = matcher_of(name).match(target_of(curve))
    assert np.isfinite([*match.votes, *(pair.probability for pair in match.pairs)]).all()
    assert all(
        np.isfinite([*each.amounts, *each.differences]).all() and each.amounts.min() >= 0
        for each in match.recipes
    )


@pytest.mark.parametrize(
    ("name", "make"), [("paint", small.painted), ("ink", lambda each: small.inked(each, 0.93))]
)
def test_paint_and_ink_recipes_add_up_and_the_base_counts_toward_no_limit(name, make):
    wanted = small.made_up(small.mixtures(6, 14, seed=5))
    found = first_recipes(matcher_of(name), [*make(wanted), np.zeros(31)])
    amounts = np.array([recipe.amounts for recipe in found])
    assert amounts.sum(axis=1) == pytest.approx(100, abs=1e-9)
    assert cmc(make(wanted), make(amounts[:-1])).max() < 0.8


def test_screening_finds_as_good_a_recipe_as_solving_every_combination(monkeypatch):
    monkeypatch.setattr(search, "_SOLVED_BY_KM", 15)
    matcher = matcher_of(kind=ModelKind.KM)
    every = matcher.solver.space.choose(np.array(list(combinations(range(10), 3))))
    targets = print_recipes(random_recipes(6, 4, seed=1))
    worse = []
    for recipe in first_recipes(matcher, targets):
        exhaustive = search.refine(recipe.standard, matcher.solver, every, every * MAXIMA / 30)
        best = best_of_each_set(matcher.assess(recipe.standard, exhaustive), np.ones(10, bool))[0]
        worse.append(penalty(recipe) - penalty(best))
    assert max(worse) < 0.05


def test_combinations_too_many_to_list_are_grown_from_the_best_smaller_ones():
    matcher = matcher_of(kind=ModelKind.KM)
    profile, solver = matcher.library.settings.profile, matcher.solver
    misfit = Standard.at_curve(printed(Yellow=15, Green=6, Red=1), profile).misfit(np.ones(1))
    anchor = screening.fit_all_colorants(solver, misfit, MAXIMA[None] / 1000)
    (screen,) = screening.Screen.about(solver, misfit, anchor)
    assert screen.best(3, 1, effort=110)[0].tolist() == screen.best(3, 1)[0].tolist()


def test_steering_holds_in_every_recipe_and_pair():
    steering = Steering(5, ids("Red"), ids("Yellow", "Green"), most_in_total=14)
    match = matcher_of(steering=steering).match(target_of(printed(Yellow=15, Green=6, Brown=2)))
    for recipe in [*match.recipes, *(pair.recipe for pair in match.pairs if pair.recipe)]:
        assert recipe.amounts[2] > 0 and not recipe.amounts[[0, 7]].any()
        assert recipe.amounts.sum() <= 14 + 1e-9 and recipe.colours <= 5
    single = matcher_of(steering=Steering(1)).match(target_of(printed(Yellow=15, Green=6)))
    assert {recipe.colours for recipe in single.recipes} == {1}


@pytest.mark.parametrize(
    ("steering", "cause"),
    [
        (lambda: Steering(3, ids("Red"), ids("Red")), "Red is required, but it is also banned"),
        (lambda: Steering(1, ids("Red", "Green")), "2 colorants are required"),
        (lambda: Steering(banned=ids(*DYES)), "Every colorant is banned"),
        (lambda: Steering(required=ids("Red"), most_in_total=0.01), "cap on the total"),
        (lambda: Steering(7), "from 1 to 6"),
    ],
)
def test_limits_that_cannot_be_met_together_are_explained(steering, cause):
    with pytest.raises(UserError, match=cause):
        matcher_of(steering=steering()).match(target_of(TURQUOISE))


def test_a_colour_with_no_curve_gets_nothing_made_up_for_it():
    lab = to_lab(printed(Olive=6, Red=1), "A", 2)
    match = matcher_of().match(Target("Lab", stated=StatedColour(tuple(lab), "A", 2)))
    best = match.recipes[0]
    assert (match.votes, match.pairs, best.metamerism, best.curve_fit) == (None, (), None, None)
    assert list(best.delta_e) == ["A"]
    assert to_lab(print_recipes(best.amounts[None])[0], "A", 2) == pytest.approx(lab, abs=1)
    assert best.drift < np.median([recipe.drift for recipe in match.recipes])


def test_recipes_allow_for_a_weak_lot_and_are_priced():
    colorants = small.modelled("ladders").library.colorants
    target = target_of(small.dyed(np.array([0, 0.2, 0])))
    weak = matcher_of(
        "ladders", colorants=tuple(replace(each, strength=0.8, price=50.0) for each in colorants)
    )
    best = weak.match(target).recipes[0]
    assert best.amounts == pytest.approx([0, 0.25, 0], abs=0.005)
    assert best.cost == pytest.approx(50 * best.amounts.sum() / 1000)


def test_amounts_beyond_the_samples_or_on_the_plateau_are_flagged():
    matcher = matcher_of("ladders")
    usual, heavy = matcher.assess(
        Standard.at_curve(TURQUOISE, matcher.library.settings.profile),
        np.array([[0, 1, 0], [0, 12.0, 0]]),
    )
    none, (beyond, plateau) = advice.recipe_cautions(
        matcher, np.array([usual.amounts, heavy.amounts])
    )
    assert not none
    assert beyond == "More Red than in any sample. Red was measured up to 2 g/kg."
    assert "plateau" in plateau


def test_one_correction_undoes_a_drift_in_every_dye():
    matcher, rng = matcher_of(), np.random.default_rng(9)
    targets, errors = print_recipes(random_recipes(20, 3, seed=9)), []
    for target, recipe in zip(targets, first_recipes(matcher, targets), strict=True):
        drift = np.exp(rng.normal(0, 0.15, 10))
        corrector = Corrector(
            matcher, recipe.amounts[None], print_recipes(recipe.amounts[None] * drift)
        )
        corrected = corrector.correct(target_of(target)).recipes[0]
        errors.append(cmc(target, print_recipes(corrected.amounts[None] * drift)[0]))
        assert not corrector.doubt
    assert np.mean(errors) < 0.15


def test_a_trial_that_cannot_have_come_from_its_recipe_is_questioned():
    amounts = np.array([[10.0, 0, 4, 0, 0, 0, 0, 0, 0, 0]])
    assert (
        "right sample" in Corrector(matcher_of(), amounts, printed(Yellow=10, Green=4)[None]).doubt
    )
    assert (
        "Red behaves like 0.3"
        in Corrector(matcher_of(), amounts, printed(Yellow=10, Red=1.3)[None]).doubt
    )


def test_recipes_with_a_total_and_no_base_stay_within_their_maxima():
    shares = np.random.default_rng(0).dirichlet([3, 3, 3], 15)
    table = small.table_of(small.HUES, 100 * shares, small.dyed(shares))
    modelled = trained_afresh(small.library_of(table))
    red = target_of(small.dyed(np.array([0.02, 0.96, 0.02])))

    def steered(most):
        settings = replace(modelled.library.settings, steering=Steering(most))
        return modelled.matcher(library=replace(modelled.library, settings=settings)).match(red)

    for recipe in (*steered(2).recipes, *steered(3).recipes):
        assert recipe.amounts.sum() == pytest.approx(100)
        assert (recipe.amounts <= table.amounts.max(axis=0) + 1e-9).all()
    with pytest.raises(UserError, match="must total 100"):
        steered(1)


def test_a_film_read_over_black_is_matched_over_black_with_no_pairs():
    curve = small.inked(np.array([[40.0, 60, 0, 0]]), 0.01)[0]
    target = Target("Over black", target_of(curve).reading._replace(backing="black"))
    match = matcher_of("ink").for_target(target).match(target)
    assert cmc(curve, small.inked(match.recipes[0].amounts[None], 0.01)[0]) < 0.6
    assert (match.votes, match.pairs) == (None, ())
    assert not matcher_of("ladders").for_target(target).over_black
