"""Bounds, fastness, cost, white, opacity, film weight and leftovers, on simulated libraries."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from colourmatch_gui.colorimetry.lab import contrast_ratio
from colourmatch_gui.colorimetry.profile import INK, TEXTILE
from colourmatch_gui.demo.ink_works import draw_down, ink_library
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.records import Bound, Fastness, Grade, Role, Settings, Status, Steering
from colourmatch_gui.library.roles import infer_roles
from colourmatch_gui.matching import advice
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.film import at_solved_film
from colourmatch_gui.matching.leftovers import Bucket
from colourmatch_gui.matching.opacity import over_both
from colourmatch_gui.matching.ranking import penalty
from colourmatch_gui.models.forward import ModelKind
from colourmatch_gui.workflows.libraries.building import library_from_table
from colourmatch_gui.workflows.libraries.trained_library import trained_afresh
from colourmatch_gui.workflows.shades.leftovers import buckets_in
from colourmatch_gui.workflows.shades.replacing import replacements
from colourmatch_gui.workflows.shades.trials import new_trial
from tests import small_libraries as small
from tests.models.test_matching import matcher_of, printed
from tests.printing import cmc
from tests.small_libraries import target_of

MOSS = target_of(printed(Yellow=12, Red=1.5, BlueC=4))
GREEN = np.array([[74.0, 0, 2, 10, 0, 14]])
TINT = np.array([[52.0, 40, 0, 5, 3, 0]])


@cache
def inks():
    library = library_from_table(ink_library(), Settings("Inks", unit="%", profile=INK))
    return trained_afresh(library, folds=2).matcher()


def ink_target(amounts, film=1.0):
    return target_of(draw_down(amounts, "white", film=film)[0])


def bound(matcher, name, least=None, most=None):
    colorants = matcher.library.colorants
    return Bound(next(each.id for each in colorants if each.name == name), least, most)


def recipes(matcher, target, *bounds, **steering):
    steered = matcher.steered(Steering(bounds=bounds, **steering))
    return steered.recipes(steered.standard(target))


def dyes(**changes):
    """The demo, with each field set from a function of the colorant's place."""
    colorants = small.modelled("demo").library.colorants
    changed = [
        replace(each, **{field: value(at) for field, value in changes.items()})
        for at, each in enumerate(colorants)
    ]
    return matcher_of(colorants=tuple(changed))


def test_a_fixed_amount_is_kept_to_its_last_digit_even_under_a_cap():
    matcher = matcher_of()
    found = recipes(matcher, MOSS, bound(matcher, "Yellow", 8.1234, 8.1234), most_in_total=15)
    assert {each.amounts[0] for each in found} == {8.1234}
    assert max(each.amounts.sum() for each in found) <= 15 + 1e-9
    assert found[0].in_reach


@pytest.mark.parametrize(("least", "most"), [(40, 40), (None, 35), (60, None)])
def test_the_base_can_be_bounded(least, most):
    found = recipes(inks(), ink_target(TINT), bound(inks(), "Resin", least, most))
    for each in found:
        assert (least or 0) - 1e-9 <= each.amounts[0] <= (most or 100) + 1e-9
        assert each.amounts.sum() == pytest.approx(100)
    assert found[0].in_reach


def test_no_amount_is_under_the_smallest_dose_or_has_more_than_three_figures():
    amounts = np.array([each.amounts for each in recipes(matcher_of(), MOSS, smallest_dose=2)])
    assert amounts[amounts > 0].min() >= 2
    assert [float(f"{each:.3g}") for each in amounts.ravel()] == amounts.ravel().tolist()


def test_groups_are_not_mixed_and_one_can_be_asked_for():
    matcher = dyes(group=lambda at: "AB"[at % 2])
    assert all(len(set(np.flatnonzero(it.amounts) % 2)) == 1 for it in recipes(matcher, MOSS))
    assert not any(each.amounts[::2].any() for each in recipes(matcher, MOSS, group="b"))


def test_groups_are_named_when_they_put_a_shade_out_of_reach():
    matcher = dyes(group=lambda at: f"Group {at}")
    assert matcher.match(MOSS).blocked_by == ("keeping to one group",)


def test_light_fastness_goes_by_a_dyes_amount_and_washing_by_the_whole_depth():
    light = (Grade(Fastness.LIGHT, 4, 1), Grade(Fastness.LIGHT, 6, 3))
    wash = (Grade(Fastness.WASH, 5, 10), Grade(Fastness.WASH, 3, 30))
    matcher = dyes(grades=lambda at: light + wash if at else ())
    for each in recipes(matcher, MOSS, fastness=(Grade(Fastness.LIGHT, 5),)):
        assert each.amounts[0] == 0 and each.amounts[each.amounts > 0].min() >= 3
    depths = [
        it.amounts.sum() for it in recipes(matcher, MOSS, fastness=(Grade(Fastness.WASH, 4),))
    ]
    assert max(depths) == pytest.approx(10, abs=0.1) and max(depths) <= 10 + 1e-9


def test_the_cheapest_passes_and_undercuts_every_plain_recipe():
    matcher = dyes(price=lambda at: 90.0 if at == 0 else 10.0 + at)
    cheapest = recipes(matcher, MOSS, cheapest=True)[0]
    assert cheapest.passes
    assert cheapest.cost < min(each.cost for each in recipes(matcher, MOSS) if each.passes)


def test_limits_that_clash_are_explained():
    ink, unpriced = inks(), dyes(price=lambda at: None if at == 2 else 5.0)
    for matcher, bounds, steering, words in [
        (ink, [("Cyan", 9, 3)], {}, "Cyan is required, but it may be no more than 3"),
        (ink, [("Cyan", 60, None), ("Resin", 50, None)], {}, "come to 110, but recipes must"),
        (ink, [("Cyan", 1, 1)], {"smallest_dose": 2}, "its smallest dose is 2"),
        (ink, [], {"group": "Vat"}, "No colorant is in the group “Vat”"),
        (unpriced, [], {"cheapest": True}, "price or ban Red$"),
        (unpriced, [], {"opacity": 90}, "Only a library of films"),
    ]:
        with pytest.raises(UserError, match=words):
            recipes(matcher, MOSS, *(bound(matcher, *each) for each in bounds), **steering)


def test_the_limit_that_puts_a_shade_out_of_reach_is_named():
    bounds = bound(inks(), "Yellow", most=3), bound(inks(), "Magenta", most=50)
    matcher = inks().steered(Steering(bounds=bounds))
    words = advice.out_of_reach(matcher, matcher.match(ink_target(GREEN)))
    assert words.endswith("It is in reach without Yellow at most 3%.")


def test_an_ink_has_white_only_for_the_opacity_that_is_asked_for():
    assert recipes(inks(), ink_target(GREEN))[0].amounts[1] == 0
    wanted = float(contrast_ratio(*(draw_down(TINT, it)[0] for it in ("white", "black"))))
    found = recipes(inks(), ink_target(TINT), opacity=wanted)[0]
    made = [draw_down(found.amounts[None], it)[0] for it in ("white", "black")]
    assert found.passes and found.opacity >= wanted
    assert contrast_ratio(*made) == pytest.approx(wanted, abs=3)


def test_one_sample_with_a_wrong_recipe_does_not_make_the_white_a_colour():
    amounts = np.array([[2, 0.1], [2, 0.5], [3, 1], [2, 0]])
    curves = np.full((4, 31), 0.2)
    roles = infer_roles(amounts, curves, np.zeros(4, bool), False, ["TiO2", "Carbon"])
    assert roles == (Role.WHITE, Role.COLOUR)


def test_a_recipe_for_a_thin_film_is_on_shade_at_that_weight():
    target = ink_target(GREEN)
    found = recipes(inks(), target, film=65)[0].amounts[None]
    assert cmc(target.reading.reflectance, draw_down(found, "white", film=0.65)[0]) < 1.2
    assert cmc(target.reading.reflectance, draw_down(found, "white")[0]) > 3


def test_the_plain_network_follows_the_film_weight_too():
    usual, thin = (it.model(ModelKind.ANN).predict(GREEN) for it in (inks(), inks().at_film(65)))
    assert thin.mean() > usual.mean() + 0.03


def test_the_film_weight_of_a_fixed_ink_is_solved_for():
    names = inks().library.colorant_names
    fixed = (bound(inks(), name, it, it) for name, it in zip(names[1:], GREEN[0, 1:], strict=True))
    matcher = inks().steered(Steering(bounds=tuple(fixed)))
    solved = at_solved_film(matcher, matcher.standard(ink_target(GREEN, 0.7)))
    assert solved.steering.film == pytest.approx(70, abs=4)


def test_a_correction_blames_a_heavy_film_and_not_a_wrong_ink():
    def note(curves):
        return Corrector(inks(), GREEN, curves).film_note(inks().standard(ink_target(GREEN)))

    assert "heavy in film weight, and at the right" in note(draw_down(GREEN, "white", film=1.2))
    assert note(draw_down(GREEN + np.array([-4, 0, 0, 4, 0, 0]), "white")) == ""


def test_one_library_learns_from_several_film_weights():
    table = small.ink_table()

    def thin(reading, amounts):
        ground = 0.01 if reading.backing == "black" else 0.93
        return reading._replace(reflectance=small.inked(amounts[None] / 2, ground)[0], film=50)

    rows = enumerate(zip(table.readings, table.amounts, strict=True))
    readings = tuple(thin(*it) if it[1].any() and at % 2 else it[0] for at, it in rows)
    km = trained_afresh(
        small.library_of(replace(table, readings=readings)), folds=2
    ).trained.models.km
    green = np.array([[74.0, 16, 0, 10]])
    assert cmc(small.inked(green, 0.93), km.predict(green))[0] < 1


def test_a_leftover_is_used_as_far_as_the_colour_allows():
    blue, red = np.array([70.0, 0, 0, 30, 0, 0]), np.array([50.0, 0, 0, 0, 50, 0])

    def best(*buckets):
        return recipes(replace(inks(), buckets=buckets), ink_target(GREEN))[0]

    found = best(Bucket("Blue", blue))
    assert found.leftover > 1 / 3  # which is all that the standard's own cyan would allow
    made = draw_down(found.amounts[None], "white")
    assert found.standard.delta_e(made).max() < 2.2
    assert found.fresh + found.leftover * blue == pytest.approx(found.amounts)
    assert found.amounts.sum() == pytest.approx(100) and found.amounts[1] == 0
    assert best(Bucket("Blue", blue, most=0.1)).leftover == pytest.approx(0.1)
    assert best(Bucket("Red", red)).leftover < 0.06
    assert (
        best(Bucket("Blue", blue), Bucket("Yellow", np.array([70.0, 0, 0, 0, 0, 30]))).leftover
        > 0.75
    )


def test_a_customers_limit_on_one_difference_steers_and_judges():
    strict = matcher_of(profile=replace(TEXTILE, limits=(None, None, 0.1)))
    best = recipes(strict, MOSS)[0]
    assert abs(best.shift.hue) < 0.1 and best.chance < recipes(matcher_of(), MOSS)[0].chance
    weaker = best.amounts * np.where(np.arange(10) == best.amounts.argmax(), 0.93, 1)
    (off,) = strict.assess(best.standard, weaker[None])
    assert (off.in_reach, off.over_limits, off.passes) == (True, ["ΔH*"], False)


def test_a_dye_is_replaced_even_in_a_job_that_has_it_padlocked():
    matcher, amounts = matcher_of(), np.array([12, 0, 1.5, 0, 4, 0, 0, 0, 0, 0])
    blue = bound(matcher, "Blue-C", 4, 4)
    job = replace(MOSS, steering=Steering(bounds=(blue,)))
    library = replace(matcher.library, targets=(job,))
    trial = new_trial(library, job, amounts, job.reading.reflectance)
    library = replace(library, trials=(replace(trial, status=Status.APPROVED, version=1),))
    found = []
    replacements(matcher, library, [job], found.append, blue.colorant_id)
    assert found[0].new.amounts[4] == 0 and found[0].new.in_reach


def test_the_cheapest_is_the_same_whichever_unused_dye_is_banned():
    matcher = dyes(price=lambda at: 10.0 + 5 * at)
    best = recipes(matcher, MOSS, cheapest=True)[0]
    assert 0.5 < best.spent < 0.95
    for at in np.flatnonzero(best.amounts == 0)[:3]:
        banned = frozenset({matcher.library.colorants[at].id})
        rival = recipes(matcher, MOSS, cheapest=True, banned=banned)[0]
        assert rival.cost == pytest.approx(best.cost, rel=0.002)


def test_the_opacity_of_a_dark_tint_is_learnt_from_samples_over_both_backings():
    dark = np.array([[12.0, 52, 25, 6, 5, 0], [26, 36, 32, 6, 0, 0]])
    made = contrast_ratio(*(draw_down(dark, backing) for backing in ("white", "black")))
    by_km = contrast_ratio(*over_both(inks().theory, dark, inks().conditions))
    assert np.abs(inks().opacity(dark) - made).max() < 2 < np.abs(by_km - made).min()


def test_a_grey_from_black_is_steadier_than_one_from_three_colours_and_ranks_for_it():
    grey = ink_target(np.array([[90.0, 0, 10, 0, 0, 0]]))
    black = recipes(inks(), grey)[0]
    mixed = recipes(inks(), grey, banned=frozenset({inks().library.colorants[2].id}))[0]
    assert black.amounts[2] > 9 and mixed.colours == 3
    assert mixed.touchiness > 1.5 * black.touchiness
    assert penalty(replace(black, touchiness=mixed.touchiness)) > penalty(black) + 0.05


def test_a_table_of_leftovers_gives_their_weights(tmp_path):
    matcher, table = dyes(), tmp_path / "buckets.csv"
    first = matcher.library.colorant_names[0]
    table.write_text(f"name,{first},Weight\nA,5,6 kg\nB,2,500 g\nC,1,\nTotal,8,6.5\n")
    assert [each.kilograms for each in buckets_in(matcher, table)] == [6, 0.5, 0]
