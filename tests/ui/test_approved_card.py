"""An approved recipe in the window, once the terms or the steering have moved on."""

from functools import partial

from colourmatch_gui.colorimetry.profile import Formula, Profile
from colourmatch_gui.workflows.quality.comparison import compare
from colourmatch_gui.workflows.quality.profiles import use_profile
from tests.ui.gestures import cells
from tests.ui.matching import answered

SHOP = Profile("Shop", ("D50", "A", "F11", "F2"), 2, Formula.CIE76, (2, 2, 2, 2))


def test_every_figure_stands_under_its_own_light_after_a_change_of_profile(qtbot, open_window, lab):
    approved = lab.approve_olive()
    lab.edit(partial(use_profile, profile=SHOP))
    results = answered(qtbot, open_window(lab.path, "Match"))
    today = compare(lab.job()[2].reading, approved.reading, SHOP).delta_e
    shown = [cells(results.recipes, each.title)[0] for each in results.recipes.columns[1:5]]
    assert shown == [f"{each:.2f}" for each in today]
    assert "approved on other terms, those of Textile" in results.card.chance.text()
    results.tabs.set_current("Trials")
    results.tabs.changed.emit("Trials")
    assert [each.title for each in results.trials.table.columns[1:4]] == ["D65", "TL84", "A"]
    assert cells(results.trials.table, "Verdict")[-1] == "✓ Pass (Textile)"
