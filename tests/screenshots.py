"""Takes the manual's pictures in the real window, on the demo: python -m tests.screenshots"""

from pathlib import Path

import numpy as np

from colourmatch_gui.demo.print_house import DYES, print_recipes
from colourmatch_gui.formats.options import NO_OPTIONS
from colourmatch_gui.ui.preview.dialog import PreviewDialog
from tests.formats.samples import NM
from tests.printing import random_recipes
from tests.small_libraries import write_csv, write_curves
from tests.ui import library_flows as flows
from tests.ui.driver import first_start
from tests.ui.gestures import click, click_row, drop, drop_and_wait
from tests.ui.matching import answered, dialog, drop_on_current_target, tick, type_into

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def by_dye(others, **named):
    return np.array([[named.get(dye.replace(" ", "_"), others) for dye in DYES]], dtype=float)


RECIPE = by_dye(0, Yellow=22, Red=9, Brown=4)
STANDARD = print_recipes(RECIPE)[0]
# The simulated print house's Yellow is weak today, and the rest strong.
TODAY = by_dye(1.12, Yellow=0.75)


def save(driver, widget, name):
    driver.wait(400)
    driver.window.notices.toast.hide()
    assert widget.grab().save(str(IMAGES / f"{name}.png"), quality=0)  # the tightest packing


def settled(driver):
    results = answered(driver, driver.window)
    driver.waitUntil(lambda: not driver.window.pages["Match"].all_targets.runner.busy)
    return results


def print_a_trial(driver, number):
    """Weighs the recipe on show, has the simulator print it, and drops the measurement."""
    driver.chosen = [driver.folder / f"Sheet {number}.pdf"]
    click(settled(driver), "Weigh sheet…")
    sheet = dialog(driver)
    type_into(sheet.form.batch.quantity, "500")
    if number == 1:
        save(driver, sheet, "weigh")
    curve = print_recipes(sheet.plan.weighing.amounts * TODAY)[0]
    click(sheet, "Save as PDF…")
    path = write_curves(driver.folder / "Print.csv", {f"Simulated strike-off {number}": curve})
    drop_on_current_target(driver.window, path)
    return dialog(driver)


def a_days_work(driver):
    window = driver.window
    save(driver, settled(driver).window(), "match")

    drop(window, write_curves(driver.folder / "Standard.csv", {"Paprika": STANDARD}))
    click(settled(driver), "Steer")
    tick(steering := dialog(driver), "Orange", "Ban")
    save(driver, steering, "steer")
    click(steering, "OK")
    click_row(settled(driver).recipes, 0)
    click(settled(driver), "Choose")
    save(driver, settled(driver).window(), "choose")

    recording = print_a_trial(driver, 1)
    assert recording.verdict.text().startswith("Fail")
    save(driver, recording, "trial")
    click(recording, "Save trial 1")
    recording = print_a_trial(driver, 2)
    assert recording.verdict.text().startswith("Pass")
    click(recording, "Save trial 2")
    click(results := settled(driver), "Trials")
    results.trials.marks[1].trigger()
    click(dialog(driver), "Save")
    save(driver, settled(driver).window(), "passed")
    page = window.show_page("Shades")
    driver.waitUntil(lambda: page.job.offer)
    save(driver, window, "shades")


def three_batches(driver):
    strengths = by_dye(1.03), by_dye(1, Red=0.95), by_dye(1, Yellow=0.75)
    curves = print_recipes(RECIPE * np.vstack(strengths))
    rows = [["Rust", "", *print_recipes(RECIPE)[0]]]
    rows += [[f"Lot {at}", "Rust", *curve] for at, curve in enumerate(curves, 41)]
    page = driver.window.show_page("Spectra")
    path = write_csv(driver.folder / "Lots.csv", ["name", "standard", *NM], rows)
    drop_and_wait(driver, driver.window, path)
    click(page, "Pass or fail")
    driver.wait(1000)
    save(driver, driver.window, "pass-or-fail")


def simulated_dips(folder):
    amounts = random_recipes(40, 3, seed=1).round(1)
    amounts = np.vstack([by_dye(0), amounts])
    rows = []
    for at, (recipe, curve) in enumerate(zip(amounts, print_recipes(amounts), strict=True)):
        parts = (f"{dye} {it:g}" for dye, it in zip(DYES, recipe, strict=True) if it)
        rows.append(
            [f"P{at + 100}", "Table 2", " + ".join(parts) or "blank", *(100 * curve).round(2)]
        )
    return write_csv(folder / "Simulated prints.csv", ["Name", "Machine", "Recipe", *NM], rows)


def a_preview(driver, path):
    preview = PreviewDialog(driver.window, path, NO_OPTIONS, as_samples=True, others=0)
    preview.open()
    driver.waitUntil(lambda: not preview.runner.busy)
    save(driver, preview, "preview")
    preview.reject()


def a_new_library(driver, path):
    steps = flows.start(driver.window, "Textile print")
    flows.bring(driver, steps, path)
    flows.check(driver, steps).simulated.click()
    driver.waitUntil(lambda: not steps.check.runner.busy)
    save(driver, steps, "new-library")
    steps.reject()


if __name__ == "__main__":
    with first_start() as driver:
        a_days_work(driver)
    with first_start() as driver:
        three_batches(driver)
        a_preview(driver, dips := simulated_dips(driver.folder))
        a_new_library(driver, dips)
