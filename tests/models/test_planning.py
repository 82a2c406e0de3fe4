from dataclasses import replace

import numpy as np
import pytest

from colourmatch_gui.demo.print_house import DYES, MAXIMA, print_recipes
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.tables.recipe_text import Part, parse_recipe
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Work
from colourmatch_gui.matching import advice
from colourmatch_gui.workflows.libraries.editing import start_lot
from colourmatch_gui.workflows.libraries.next_samples import plan_next
from colourmatch_gui.workflows.libraries.planning import Design, plan_samples
from colourmatch_gui.workflows.libraries.proof import proof_of
from colourmatch_gui.workflows.libraries.trained_library import trained_afresh
from colourmatch_gui.workflows.libraries.trust import trust_in
from colourmatch_gui.workflows.shades.offers import offers_for
from tests import small_libraries as small
from tests.models.mills import TRIOS, mill
from tests.printing import cmc, random_recipes

TEN = list(map(Part, DYES, MAXIMA.tolist()))


def made(amounts):
    curves = print_recipes(amounts, np.random.default_rng(0))
    return trained_afresh(small.library_of(small.table_of(DYES, amounts, curves)))


def error_of(modelled, recipes):
    matcher = modelled.matcher()
    return cmc(print_recipes(recipes), matcher.model(matcher.kind).predict(recipes)).mean()


@pytest.fixture(scope="module")
def forty():
    return made(plan_samples(TEN, Work.PRINT).amounts)


def test_the_usual_plan_is_four_samples_a_colorant_mostly_mixed_and_in_round_amounts():
    amounts = plan_samples(TEN, Work.PRINT).amounts
    assert np.bincount(np.count_nonzero(amounts, axis=1)).tolist() == [1, 10, 0, 30]
    assert amounts.max(axis=0).tolist() == MAXIMA.tolist()
    assert np.ptp(np.count_nonzero(amounts, axis=0)) <= 2
    assert all(float(f"{each:.2g}") == each for each in amounts.ravel())


@pytest.mark.parametrize("work", Work)
@pytest.mark.parametrize("dyes", [1, 2, 5])
def test_any_plan_has_the_samples_asked_for_within_the_maxima_and_can_be_weighed(work, dyes):
    most = {"g/kg": 80, "% owf": 4, "%": 100}[work.usual_unit]
    plan = plan_samples([Part(name, most) for name in DYES[:dyes]], work, count=19)
    assert len(plan.amounts) == 19 and 0 <= plan.amounts.min() <= plan.amounts.max() <= most
    assert not plan.total or set(plan.amounts.sum(axis=1).round(4)) <= {0, plan.total}
    for amounts, weighing in zip(plan.amounts, plan.weighings(Bench(500)), strict=True):
        assert not amounts.any() or weighing.amounts == pytest.approx(amounts, rel=0.03)


def test_too_few_samples_are_refused_with_the_least():
    with pytest.raises(UserError, match="from 11 to"):
        plan_samples(TEN, Work.PRINT, count=10)


@pytest.mark.parametrize("design", Design)
def test_groups_are_never_mixed(design):
    groups = dict.fromkeys(DYES[:4], "Warm") | dict.fromkeys(DYES[4:9], "Hot")
    used = plan_samples(TEN, Work.PRINT, design, groups=groups).amounts > 0
    assert not (used[:, :4].any(axis=1) & used[:, 4:9].any(axis=1)).any()


def test_a_paint_gets_its_masstone_a_tint_and_a_reduction_with_black():
    plan = plan_samples(parse_recipe("Red 100 + Blue 100 + Lamp black 100"), Work.PAINT)
    recipes = plan.amounts.tolist()
    assert all(each in recipes for each in ([100, 0, 0, 0], [10, 0, 0, 90], [80, 0, 5, 15]))


def test_forty_planned_samples_halve_the_error_of_sixty_in_ladders_and_give_a_chance(forty):
    unseen = random_recipes(200, 3, seed=1)
    ladders = made(plan_samples(TEN, Work.PRINT, Design.LADDERS).amounts)
    assert error_of(forty, unseen) < 0.55 * error_of(ladders, unseen)
    assert forty.matcher().match(small.target_of(print_recipes(unseen[:1])[0])).recipes[0].chance


def test_the_next_samples_go_to_the_librarys_own_shades_and_lessen_their_error(forty):
    greens = np.random.default_rng(2).uniform(0.05, 0.2, (8, 10)) * MAXIMA
    greens *= np.isin(np.arange(10), (0, 7, 8))
    targets = tuple(map(small.target_of, print_recipes(greens)))
    plan = plan_next(forty.matcher(library=replace(forty.library, targets=targets)), 8)
    assert plan.outlook.startswith("8 more samples should lift first-time passes from ")
    assert plan.outlook.endswith("for the library’s 8 shades.") and plan.names[0] == "S41"
    assert np.mean(plan.amounts[:, [0, 7, 8]] > 0) > 2 * np.mean(plan.amounts[:, 1:7] > 0)
    grown = made(np.vstack([forty.samples.amounts, plan.amounts]))
    assert error_of(grown, greens) < error_of(forty, greens)


def test_a_new_cloth_lot_or_dye_gets_samples_of_its_own(forty):
    on_silk = plan_next(forty.matcher().under(substrate="Silk"), 6)
    assert on_silk.substrate == "Silk" and on_silk.amounts.any(axis=1).tolist() == [0, *[1] * 5]
    new_lot = start_lot(forty.library, forty.library.colorants[2].id, 0.9)
    assert plan_next(forty.matcher(library=new_lot), 4, ["red"]).amounts[:, 2].all()
    with_pink = plan_next(forty.matcher(), None, ["Pink 30"])
    assert with_pink.library.colorant_names[-1] == "Pink"
    assert with_pink.amounts[:, -1].all() and with_pink.amounts[0].tolist() == [0] * 10 + [30]


def test_a_mills_next_samples_keep_to_the_dyes_that_it_mixes():
    plan = plan_next(mill().matcher().under(substrate="Twill"), 10)
    assert all(any({*np.flatnonzero(it)} <= {*trio} for trio in TRIOS) for it in plan.amounts)


def test_masstones_alone_are_not_trusted_and_their_tints_are_planned():
    modelled = trained_afresh(small.library_of(small.paint_table([100], 0)))
    target = small.target_of(small.painted(small.made_up(np.array([[2.0, 0, 3]])))[0])
    offer = offers_for(modelled.matcher(), target)[1][0]
    assert advice.verdict(offer.recipe).tone in ("warning", "bad")
    assert any("tint with white" in each for each in offer.cautions)
    plan = plan_next(modelled.matcher(), 3)
    assert plan.amounts.tolist() == small.made_up(10 * np.eye(3)).tolist()


def test_a_masstone_and_its_one_tint_are_shown_as_fitted_and_not_as_misses():
    modelled = trained_afresh(small.library_of(small.paint_table([100, 10], 0)))
    proof = proof_of(modelled, modelled.library)
    assert not len(proof.differences) and len(proof.unseen) == 7
    assert max(each.difference for each in proof.unseen.values()) < 0.5
    assert "fitted to a mean" in trust_in(modelled, modelled.library.settings.profile).evidence
