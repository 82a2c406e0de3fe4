"""An approved recipe comes first everywhere, and never changes."""

import csv
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from colourmatch_gui.colorimetry.profile import PAINT, Profile
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.approval import approved_trial
from colourmatch_gui.library.records import Bulk, Status
from colourmatch_gui.library.teaching import teaching_samples
from colourmatch_gui.reports.quality_report import quality_report
from colourmatch_gui.reports.weigh_sheet import weigh_sheets
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.workflows.libraries import editing
from colourmatch_gui.workflows.libraries.lots_and_substrates import assess_lot, use_lot
from colourmatch_gui.workflows.quality.comparison import compare
from colourmatch_gui.workflows.quality.profiles import use_profile
from colourmatch_gui.workflows.shades import production, steering, trials
from colourmatch_gui.workflows.shades.answers import answer, choose
from colourmatch_gui.workflows.shades.book import set_details
from colourmatch_gui.workflows.shades.exports import write_recipes
from colourmatch_gui.workflows.shades.sheets import reprint
from colourmatch_gui.workflows.shades.standing import standing_recipe
from colourmatch_gui.workflows.shades.targets import add_targets, set_substrate
from tests import mill
from tests import small_libraries as small
from tests.book.lab import OLIVE, OTHER_BENCH, RUST
from tests.printing import cmc
from tests.trials.test_printouts import pages_of

STRICT = Profile("Strict", tolerances=(0.001, 0.001, 0.001))


@pytest.fixture
def approved(lab):
    return lab.approve_olive()


def doses(sheet):
    return {each.name: each.quantity for each in sheet.weighing.doses}


def test_the_rule_goes_from_best_to_chosen_to_corrected_to_approved(lab):
    origins = [lab.standing().origin]
    lab.edit(partial(choose, target_id=lab.job()[2].id, recipe=lab.standing().recipe))
    origins.append(lab.standing().origin)
    trial = lab.dye(lab.weigh(), 0.8)
    origins.append(lab.standing().origin)
    lab.mark(trial)
    assert origins[0] in ("", "Adjusted")
    assert [*origins[1:], lab.standing().origin] == ["Chosen", "Corrected", "Approved"]


def test_what_was_measured_is_shown_as_measured(lab, approved):
    first, chosen, *_ = lab.offers()
    assert first.verdict == ("Approved, version 1", "good") and first.recipe.chance is None
    assert np.array_equal(first.recipe.curve, approved.reading.reflectance)
    failed = cmc(mill.dyed(OLIVE), lab.library.trials[0].reading.reflectance)
    assert (chosen.origin, chosen.verdict.tone) == ("Chosen", "bad")
    assert chosen.recipe.differences[0] == pytest.approx(failed)


def test_a_weak_lot_changes_no_recipe_and_teaches_no_model(lab, approved, tmp_path):
    lab.order(250, "A1")
    taught = len(teaching_samples(lab.library))
    lab.dye(lab.library.trials[-1], 0.6)
    assert len(teaching_samples(lab.library)) == taught
    assert "Corrected" not in [each.origin for each in lab.offers()]
    matcher, library, target = lab.job()
    assert [each.number for each in library.trials_of(target)] == [1, 2]
    found = [standing_recipe(matcher, library, each) for each in library.targets]
    write_recipes(tmp_path / "all.csv", library, found)
    olive, rust = csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()[1:])
    exported = [float(olive[f"{dye} (% owf)"]) for dye in library.colorant_names]
    assert exported == pytest.approx(trials.as_weighed(library, approved))
    assert (olive["status"], olive["result"]) == ("approved", "approved")
    assert rust["status"] in ("predicted", "adjusted")


def test_its_sheet_is_its_own_whatever_has_been_weighed_or_changed_since(lab, approved):
    before = reprint(*lab.job(), approved)
    lab.weigh("Rust", OTHER_BENCH)
    red = lab.library.colorants[1].id
    lab.edit(partial(editing.change_colorant, colorant_id=red, strength=0.8))
    after = reprint(*lab.job(), approved)
    assert doses(after) == doses(before) and doses(after)["Salt"] == 2
    assert after.weighing.batch == "Goods: 10 g, liquor ratio 1:10"
    assert "dye lots have changed" in after.weighing.cautions[0]
    order = lab.order(100, "A1")
    assert doses(order)["Red"] == pytest.approx(doses(before)["Red"] * 10_000 / 0.8, abs=0.06)
    assert doses(order)["Salt"] == 20_000


def test_a_measured_trial_is_weighed_again_with_its_own_salt(lab):
    trial = lab.dye(lab.weigh())
    lab.weigh("Rust", OTHER_BENCH)
    bench = trials.bench_to_weigh_again(lab.library, trial)
    assert (bench.liquor_ratio, bench.auxiliaries[0].amount) == (10, 20)


def test_a_verdict_keeps_the_terms_that_it_was_given_on(lab, approved):
    lab.edit(partial(use_profile, profile=STRICT))
    _, library, target = lab.job()
    assert trials.verdict_on(library, target, approved).passed
    offer = lab.standing()
    assert offer.verdict == ("Approved, version 1", "good")
    assert offer.recipe.standard.profile == STRICT and not offer.recipe.passes
    assert "approved on other terms, those of Textile (D65/10°, CMC(2:1))" in offer.history[1]
    assert not trials.verdict_on(
        library, lab.job("Rust")[2], lab.dye(lab.weigh("Rust"), 0.99)
    ).passed


def test_an_export_puts_each_figure_under_its_own_light_and_formula(lab, approved, tmp_path):
    lab.edit(partial(use_profile, profile=PAINT))
    lab.edit(partial(set_details, ids=[lab.job("Rust")[2].id], details={"customer": "Strict"}))
    lab.edit(partial(editing.change_settings, customers=(STRICT,)))
    matcher, library, target = lab.job()
    found = [standing_recipe(matcher, library, each) for each in library.targets]
    write_recipes(tmp_path / "all.csv", library, found)
    olive, rust = csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()[1:])
    today = compare(target.reading, approved.reading, PAINT).delta_e[0]
    assert float(olive["ΔE ΔE00 D65"]) == round(today, 2) and not olive["ΔE CMC(2:1) D65"]
    assert rust["ΔE CMC(2:1) D65"] and not rust["ΔE ΔE00 D65"]


def test_an_approval_from_format_1_is_taken_to_be_on_terms_that_it_meets(lab, approved):
    lab.edit(partial(use_profile, profile=STRICT))
    _, library, target = lab.job()
    assert trials.verdict_on(library, target, replace(approved, terms=None)).passed


def test_a_shade_is_judged_on_its_own_customers_terms(lab):
    usual = lab.library.settings.profile
    for profile in (STRICT, usual):
        lab.edit(partial(use_profile, profile=profile))
    lab.edit(partial(set_details, ids=[lab.job()[2].id], details={"customer": " strict"}))
    assert lab.job()[2].customer == "Strict"
    assert lab.standing().recipe.standard.profile == STRICT == lab.dye(lab.weigh()).terms
    assert lab.standing("Rust").recipe.standard.profile == usual


def test_a_shade_beside_the_approved_dyeing_starts_from_it(lab, approved):
    near = replace(mill.standard("Near", OLIVE * 1.01))
    lab.edit(partial(add_targets, incoming=[near]))
    offer = lab.standing("Near")
    assert offer.history[0] == "Adjusted from Olive trial 2, which was approved."
    assert cmc(on_bands([near.reading])[0], mill.dyed(0.8 * offer.recipe.amounts)) < 0.3


def test_an_unavailable_dye_is_flagged_wherever_the_recipe_shows(lab, approved):
    red = lab.library.colorants[1].id
    lab.edit(partial(editing.change_colorant, colorant_id=red, available=False))
    for offer in lab.offers()[:2]:
        assert offer.verdict.tone != "good" and offer.outcome == "unavailable"
        assert "Red is not available." in offer.recommended_for(lab.job()[2]).notes
    assert "Red is not available." in lab.order(50, "A1").weighing.cautions


def test_no_edit_alters_it(lab, approved):
    library, amounts = lab.library, trials.as_weighed(lab.library, approved)
    for change in (
        partial(
            trials.save_trial, trial=trials.measured(library, approved, mill.dip(RUST), amounts)
        ),
        partial(
            trials.save_trial, trial=trials.measured(library, approved, approved.reading, RUST)
        ),
        partial(trials.save_trial, trial=replace(approved, bench=OTHER_BENCH)),
        partial(trials.save_trial, trial=replace(approved, status=Status.SUBMITTED)),
        partial(trials.delete_trials, ids=[approved.id]),
        partial(editing.delete_colorants, ids=[library.colorants[0].id]),
    ):
        with pytest.raises(UserError, match="Olive trial 2 was approved"):
            lab.edit(change)
    assert lab.library is library
    lab.edit(partial(trials.set_comment, trial_id=approved.id, comment="Shown on Monday"))
    assert lab.library.trials[1].comment == "Shown on Monday"


def test_a_later_approval_is_a_new_version_and_can_be_withdrawn(lab, approved):
    second = lab.mark(lab.library.trials[0])
    assert (second.version, lab.standing().trial.number) == (2, 1)
    lab.mark(second, Status.REJECTED)
    assert lab.standing().trial.version == 1


def test_on_another_substrate_it_is_another_job(lab, approved):
    target = lab.job()[2]
    for _ in range(2):
        lab.edit(partial(set_substrate, target_ids=[target.id], name="Jersey"))
    jobs = [each for each in lab.library.targets if each.name == "Olive"]
    assert [(it.substrate, approved_trial(lab.library, it)) for it in jobs] == [
        ("Poplin", approved),
        ("Jersey", None),
    ]


def test_a_report_holds_the_recipe_and_the_comment_only_if_asked(qapp, lab, approved, tmp_path):
    _, library, target = lab.job()
    judged = trials.judged_trials(library, target, library.trials)
    for asked in (False, True):
        quality_report(library, judged, with_recipes=asked).save(tmp_path / "r.pdf")
        (page,) = pages_of(tmp_path / "r.pdf")
        assert ("Yellow" in page, "Secret" in page, "Approved" in page) == (asked, asked, True)


def test_a_repeat_order_is_in_the_floors_units(qapp, lab, approved, tmp_path):
    sheet = lab.order(250, Bulk("4711", "Jet 2"), liquor_ratio=8)
    weigh_sheets(lab.library, [sheet]).save(tmp_path / "order.pdf")
    (page,) = pages_of(tmp_path / "order.pdf")
    for words in ("Goods: 250 kg", "2000 L", "40 kg", "Lot 4711", "Jet 2", "Approved, version 1"):
        assert words in page
    grams = 2500 * trials.as_weighed(lab.library, approved)
    assert list(doses(sheet).values())[:3] == pytest.approx(grams, abs=0.05)
    lab.order(250, Bulk("4711", "Jet 2"))
    assert len(lab.library.production_of(lab.job()[2])) == 1
    with pytest.raises(UserError, match="has a lot 4711 already"):
        lab.order(300, Bulk("4711", "Jet 2"))


def test_lots_teach_the_step_from_lab_to_bulk(lab, approved):
    assert production.step_to_bulk(*lab.job(), "Jet 2") is None
    lab.order(250, Bulk("1", "Jet 2"))
    lab.dye(lab.library.trials[-1], 0.8 * 0.9)
    factor, lots = production.step_to_bulk(*lab.job(), "jet 2")
    assert (factor, lots) == (pytest.approx(1 / 0.9, abs=0.02), 1)
    assert production.step_to_bulk(*lab.job(), "Winch") is None
    lab.order(250, Bulk("2", "Jet 2", factor))
    lot = lab.dye(lab.library.trials[-1], 0.8 * 0.9)
    assert cmc(approved.reading.reflectance, lot.reading.reflectance) < 0.2
    assert production.step_to_bulk(*lab.job(), "Jet 2") == (pytest.approx(factor, abs=0.02), 2)


def test_the_approved_recipe_is_carried_over_to_another_substrate(lab):
    lab.mark(lab.dye(lab.weigh(amounts=OLIVE)))
    lab.edit(partial(set_substrate, target_ids=[lab.job()[2].id], name="Jersey"))
    matcher, library, _ = lab.job()
    job = library.targets[-1]
    offers = answer(matcher.for_target(job), library, job).offers
    (carried,) = (each for each in offers if np.array_equal(each.recipe.amounts > 0, OLIVE > 0))
    assert carried.origin == "Carried over" and "approved on Poplin" in carried.history[0]
    predicted = matcher.for_target(job).model(matcher.kind).predict(carried.recipe.amounts)
    assert carried.recipe.curve == pytest.approx(predicted, abs=1e-5)
    assert carried.recipe.amounts == pytest.approx(OLIVE / mill.UPTAKE["Jersey"], rel=0.08)


def test_a_correction_says_when_none_is_needed_and_when_it_will_not_do(lab):
    trial = lab.dye(lab.weigh(amounts=OLIVE))
    assert "Trial 1 passed, so it needs no correction." in lab.standing().notes
    lab.mark(trial, Status.REJECTED)
    assert answer(*lab.job()).passed is None and not lab.standing().remark
    lab.edit(
        partial(steering.ban, colorant_id=lab.library.colorants[2].id, target_id=trial.target_id)
    )
    assert "not predicted to pass" in lab.standing().cautions[0]


def test_a_repeat_order_makes_up_for_a_lot_of_another_hue(lab):
    approved = lab.mark(lab.dye(lab.weigh(amounts=OLIVE)))
    old_lot = lab.order(250, "1") and lab.library.trials[-1]

    def with_redder_blue(amounts):
        return mill.dyed(amounts + amounts[..., 2:] * [0, 0.12, 0])

    blues = np.array([[0, 0, 0.3], [0, 0, 1.0]])
    table = small.table_of(small.HUES, blues, with_redder_blue(blues))
    lab.edit(partial(use_lot, lot=assess_lot(lab.job()[0], table, "Poplin")))
    by_strength = trials.in_todays_lots(*lab.job()[:2], approved)
    ordered = lab.order(250, "2").weighing.amounts
    before, after = (
        cmc(approved.reading.reflectance, with_redder_blue(it)) for it in (by_strength, ordered)
    )
    assert before > 3 and after < before / 4
    assert "dye lots have changed" in lab.standing().cautions[0]
    assert not any("do not make" in it for it in reprint(*lab.job(), old_lot).weighing.cautions)
