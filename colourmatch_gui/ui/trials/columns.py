"""The rows and columns of the table of trials."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import NamedTuple

import numpy as np

from colourmatch_gui.colorimetry.profile import DIFFERENCES, light_label
from colourmatch_gui.colorimetry.screen import Swatch, swatches_of_lab
from colourmatch_gui.library.amounts import named_amounts
from colourmatch_gui.library.records import Library, Status, Steering, Target, Trial
from colourmatch_gui.library.teaching import film_of, is_whole
from colourmatch_gui.reports.figures import localised, localised_recipe
from colourmatch_gui.ui.widgets.table import Column
from colourmatch_gui.ui.widgets.text import number
from colourmatch_gui.ui.widgets.theme import Tone
from colourmatch_gui.units import UNKNOWN_UNIT, with_unit
from colourmatch_gui.words import in_order
from colourmatch_gui.workflows.quality.comparison import Comparison, terms_of
from colourmatch_gui.workflows.shades.trials import as_weighed, recipe_of, terms_given, verdict_on


class TrialRow(NamedTuple):
    trial: Trial
    recipe: str
    brief: str  # the same, without the unit
    comparison: Comparison | None  # None until it is measured
    swatches: tuple[Swatch, ...]  # the standard's and its own
    doubt: str  # why the models hold it aside; empty if they learn from it
    other_terms: str  # that it was judged on; empty if they are today's

    @property
    def doubt_in_words(self) -> str:
        return self.doubt and f"Held aside, and not learnt from: {localised_recipe(self.doubt)}"

    @property
    def date(self) -> datetime:
        return self.trial.status_at or self.trial.recipe.saved_at


def trial_rows(
    library: Library, target: Target, trials: list[Trial], held_aside: dict[str, str]
) -> list[TrialRow]:
    rows = []
    for trial in trials:
        swatches, terms = [], ""
        if (given := terms_given(library, target, trial)) != library.terms_for(target):
            terms = f"Judged on {given.name}: {localised(terms_of(given))}"
        if found := verdict_on(library, target, trial):
            labs = np.array([found.standard_labs[0], found.batch_labs[0]])
            swatches = swatches_of_lab(labs, found.profile.main_light, found.profile.observer)
        recipe = localised_recipe(recipe_of(library, trial))
        brief = in_order(_without_unit(library, trial)) if is_whole(library, trial) else recipe
        rows.append(
            TrialRow(
                trial, recipe, brief, found, tuple(swatches), held_aside.get(trial.id, ""), terms
            )
        )
    return rows


def trial_columns(
    rows: Sequence[TrialRow],
    lights: tuple[str, ...],
    comment: Callable[[Trial, str], object],
    production: bool,
) -> list[Column[TrialRow]]:
    """Each trial keeps the lights that it was judged under. `lights` are for those yet to be."""
    judged = [row.comparison.profile.lights for row in reversed(rows) if row.comparison]
    lights = tuple(dict.fromkeys(chain(*judged))) or lights

    def difference(light: str) -> Column[TrialRow]:
        return Column(
            light_label(light),
            lambda row: row.comparison and row.comparison.delta_e_under(light),
            2,
            tone=lambda row: (
                "bad" if row.comparison and light in row.comparison.failing_lights else "text"
            ),
            tip=lambda row: row.other_terms,
            help=f"ΔE from the standard under {light_label(light)}",
            spare=int(light != lights[0]),
        )

    def part(title: str, name: str) -> Column[TrialRow]:
        return Column(
            title,
            lambda row: row.comparison and getattr(row.comparison.shift, name),
            1,
            signed=True,
            tone=lambda row: (
                "bad" if row.comparison and title in row.comparison.over_limits else "text"
            ),
            tip=_lab,
            help="Trial minus standard, under the main light",
            spare=2,
        )

    first: Column[TrialRow] = Column(
        "Trial", lambda row: row.trial.number, swatch=lambda row: row.swatches
    )
    made: Column[TrialRow] = Column(
        "Recipe", lambda row: row.brief, tip=lambda row: row.recipe, stretch=True, width=130
    )
    if production:
        first = replace(first, title="Lot", text=lambda row: _lot(row.trial))
        made = replace(made, title="Made", value=lambda row: _made(row.trial), tip=None, width=160)
    film: Column[TrialRow] = Column(
        "Film", lambda row: film_of(row.trial), 0, help="Its weight, in percent of the usual"
    )
    return [
        first,
        *map(difference, lights),
        Column("Verdict", _verdict, tone=_verdict_tone, tip=_verdict_in_full),
        Column("Status", _status, tone=_status_tone, tip=lambda row: row.doubt_in_words),
        *[film] * any(film_of(row.trial) != Steering.film for row in rows),
        *map(part, DIFFERENCES, ("lightness", "chroma", "hue")),
        Column(
            "Str.",
            lambda row: row.comparison and row.comparison.strength,
            0,
            help="Strength, in percent of the standard’s",
            spare=3,
        ),
        Column(
            "Date",
            lambda row: row.date,
            text=_day,
            tip=lambda row: f"{row.date:%Y-%m-%d %H:%M}",
            spare=3,
        ),
        made,
        Column(
            "Comment",
            lambda row: row.trial.comment,
            edit=lambda row, text: comment(row.trial, text),
            stretch=True,
            width=84,
        ),
    ]


def _without_unit(library: Library, trial: Trial) -> str:
    amounts = named_amounts(library, as_weighed(library, trial)).items()
    return (
        " + ".join(f"{localised(with_unit(it, UNKNOWN_UNIT, 3))} {name}" for name, it in amounts)
        or "no colorant"
    )


def _lot(trial: Trial) -> str:
    return (trial.bulk.name if trial.bulk else "") + ", added to" * bool(trial.added)


def _made(trial: Trial) -> str:
    assert trial.bulk
    parts = localised(trial.bulk.size), trial.bulk.machine, f"version {trial.bulk.version}"
    return ", ".join(filter(None, parts))


def _lab(row: TrialRow) -> str:
    if row.comparison is None:
        return ""
    return "L* {}  a* {}  b* {}".format(*map(number, row.comparison.batch_labs[0]))


def _day(row: TrialRow) -> str:
    date = row.date
    return f"{date.day} {date:%b}" + f" {date.year}" * (date.year != datetime.now().year)


def _verdict(row: TrialRow) -> str:
    """With its cause, unless that is the main light, whose column is never hidden."""
    if (found := row.comparison) is None:
        return "No reading"
    terms = f" ({found.profile.name})" * bool(row.other_terms)
    if found.passed:
        return f"✓ Pass{terms}"
    return (
        f"✕ {'Fail' if found.profile.main_light in found.failing_lights else found.verdict}{terms}"
    )


def _verdict_in_full(row: TrialRow) -> str:
    if not (found := row.comparison):
        return "Drop its measurement on the target"
    lines = found.verdict, found.words.capitalize(), found.caution, row.other_terms
    return "\n".join(filter(None, lines))


def _verdict_tone(row: TrialRow) -> Tone:
    return "muted" if row.comparison is None else "good" if row.comparison.passed else "bad"


def _status(row: TrialRow) -> str:
    trial = row.trial
    status = trial.status.capitalize()
    if trial.version:
        status = f"{status if trial.status is Status.APPROVED else 'Withdrawn'}, v{trial.version}"
    return status + ", held aside" * bool(row.doubt)


def _status_tone(row: TrialRow) -> Tone:
    tones: dict[Status, Tone] = {
        Status.OPEN: "muted",
        Status.APPROVED: "good",
        Status.REJECTED: "bad",
    }
    return "warning" if row.doubt else tones.get(row.trial.status, "text")
