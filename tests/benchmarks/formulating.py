"""Steered recipes, judged by making them in the simulators, and white on the measured plastics."""

from dataclasses import replace
from time import process_time

import numpy as np

from colourmatch_gui.colorimetry.difference import delta_e
from colourmatch_gui.colorimetry.lab import contrast_ratio, to_lab
from colourmatch_gui.colorimetry.profile import INK, Formula
from colourmatch_gui.demo.ink_works import INKS, draw_down, ink_library
from colourmatch_gui.demo.print_house import print_recipes
from colourmatch_gui.formats.read import read_recipes
from colourmatch_gui.library.records import Bound, Settings, Steering
from colourmatch_gui.matching.leftovers import Bucket
from colourmatch_gui.workflows.libraries.building import library_from_table
from colourmatch_gui.workflows.libraries.trained_library import open_demo, trained_afresh
from tests.benchmarks.figures import POINTS, SHARE, Figure
from tests.benchmarks.held_out import LIBRARIES, outer_folds
from tests.printing import random_recipes
from tests.small_libraries import target_of


def first(matcher, curve):
    return matcher.recipes(matcher.standard(target_of(curve)))[0]


def ink_recipes(rng, count, white=(0, 0)):
    amounts = np.zeros((count, len(INKS)))
    amounts[:, 1] = rng.uniform(*white, count)
    for recipe in amounts:
        inks = 2 + rng.permutation(4)[: rng.integers(2, 4)]
        recipe[inks] = rng.uniform(5, 40) * rng.dirichlet(np.ones(len(inks)))
    amounts[:, 0] = 100 - amounts.sum(axis=1)
    return amounts


def inks(seed):
    rng, count = np.random.default_rng(seed), 40
    matcher = trained_afresh(
        library_from_table(ink_library(), Settings("Inks", profile=INK))
    ).matcher()
    shades = draw_down(ink_recipes(rng, count), "white")

    def missed(recipes):
        made = draw_down(np.array([each.amounts for each in recipes]), "white", rng, film=0.65)
        return np.median(delta_e(to_lab(shades), to_lab(made), Formula.CIEDE2000))

    plain, thin = ([first(it, each) for each in shades] for it in (matcher, matcher.at_film(65)))
    measure = "Median ΔE00 at 65% film weight, simulated inks"
    yield Figure(measure, count, missed(thin), usual=f"{missed(plain):.2f} (ignored)", most=1)
    with_white = np.mean([each.amounts[1] > 0 for each in plain])
    yield Figure("Transparent simulated inks that are given white", count, with_white, SHARE)

    tints = ink_recipes(rng, count, white=(15, 55))
    over_white, over_black = (draw_down(tints, backing) for backing in ("white", "black"))
    wanted = np.floor(contrast_ratio(over_white, over_black))
    recipes = np.array(
        [
            first(matcher.steered(Steering(opacity=opacity)), curve).amounts
            for curve, opacity in zip(over_white, wanted.tolist(), strict=True)
        ]
    )
    got = contrast_ratio(*(draw_down(recipes, backing) for backing in ("white", "black")))
    measure = "Furthest from a required opacity, simulated inks"
    yield Figure(measure, count, np.abs(got - wanted).max(), POINTS, most=3)


def cheapest(seed):
    demo, rng, count = open_demo(), np.random.default_rng(seed), 40
    priced = tuple(replace(it, price=rng.uniform(8, 60)) for it in demo.library.colorants)
    matcher = demo.matcher(library=replace(demo.library, colorants=priced))
    shades, thrifty = print_recipes(random_recipes(count, 3, seed)), Steering(cheapest=True)
    held, savings, passed = [], [], []
    for curve in shades:
        best, plain = first(matcher.steered(thrifty), curve), first(matcher, curve)
        bans = (replace(thrifty, banned=frozenset({each.id})) for each in priced)
        rivals = [first(matcher.steered(each), curve) for each in bans]
        if costs := [each.cost for each in (plain, *rivals) if each.passes]:
            held.append(best.passes and best.cost <= min(costs) * 1.001)
            savings.append(1 - best.cost / plain.cost)
            made = best.standard.delta_e(print_recipes(np.array([best.amounts, plain.amounts])))
            passed.append((made <= best.standard.tolerances).all(axis=1))
    measure = "Cheapest is no dearer than any found by banning a dye, simulated prints"
    yield Figure(measure, len(held), np.mean(held), SHARE, least=0.95)
    yield Figure("Its mean saving on the first recipe", len(held), np.mean(savings), SHARE)
    cheap, usual = np.mean(passed, axis=0)
    yield Figure("It passes when printed", len(held), cheap, SHARE, f"{usual:.1%} (first recipe)")

    def seconds(steering):
        steered, started = matcher.steered(steering), process_time()
        for curve in shades:
            steered.match(target_of(curve))
        return process_time() - started

    bounded = replace(thrifty, bounds=(Bound(priced[0].id, most=2),), smallest_dose=0.05)
    ratio = min(seconds(bounded), seconds(bounded)) / min(seconds(Steering()), seconds(Steering()))
    yield Figure("Time of a steered match, against a plain one", count, ratio, most=2)


def leftovers(seed):
    matcher, count = open_demo().matcher(), 40
    shades = print_recipes(random_recipes(count, 3, seed))
    buckets = [(Bucket("Bucket", each),) for each in random_recipes(count, 2, seed + 1)]

    def matched(matchers):
        started = process_time()
        found = [it.match(target_of(curve)) for it, curve in zip(matchers, shades, strict=True)]
        return [each.recipes[0] for each in found], process_time() - started

    using = [replace(matcher, buckets=each) for each in buckets]
    (_, (recipes, slower)), (_, (_, plain)) = (
        [matched(each), matched(each)] for each in (using, [matcher] * count)
    )
    share = np.mean([each.leftover for each in recipes])
    yield Figure(
        "Mean share of a batch from a random leftover, simulated prints", count, share, SHARE
    )
    made = (it.standard.delta_e(print_recipes(it.amounts[None]))[0] for it in recipes)
    passed = [
        (each <= it.standard.tolerances).all() for each, it in zip(made, recipes, strict=True)
    ]
    yield Figure("It passes when printed", count, np.mean(passed), SHARE)
    yield Figure("Time of a leftover's match, against a plain one", count, slower / plain, most=2)


def white(seed):
    table = read_recipes(LIBRARIES / "plastics.csv")
    at, found, own = table.ingredients.index("TIO2-R350"), [], []
    for rows, modelled in outer_folds(table, seed):
        matcher = modelled.matcher()
        found += [first(matcher, table.readings[row].reflectance).amounts[at] for row in rows]
        own += table.amounts[rows, at].tolist()
    ours, theirs = (np.mean(np.clip(each, 0.5, 6) == each) for each in (found, own))
    measure = "First recipes with 0.5 to 6% of white, measured plastics"
    yield Figure(measure, len(found), ours, SHARE, f"{theirs:.1%} (the plant)", least=0.92)
