"""The pass-or-fail report: a page for each standard, with its batches."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF, Qt

from colourmatch_gui.colorimetry.profile import light_label
from colourmatch_gui.library.lists import find
from colourmatch_gui.library.records import Library, Target, Trial
from colourmatch_gui.reports import charts, parts
from colourmatch_gui.reports.document import (
    BAD,
    GOOD,
    INK,
    INNER,
    MUTED,
    RIGHT,
    Document,
    Text,
    height_of,
)
from colourmatch_gui.reports.figures import localised, localised_recipe, number
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.workflows.quality.comparison import (
    Comparison,
    Judged,
    terms_of,
    tolerance_ellipse,
)
from colourmatch_gui.workflows.shades.exports import note_for
from colourmatch_gui.workflows.shades.trials import recipe_of

# Batches this many tolerances away are left off the plane, or the ellipse would be a speck.
_FAR = 4
_FEATURED, _OTHERS = "#35629e", "#a9a9a9"


def quality_report(
    library: Library | None,
    judged: Sequence[Judged],
    featured: Judged | None = None,
    with_recipes: bool = False,
) -> Document:
    """Each standard's last batch gets the swatches, unless `featured` is one of its batches.

    A batch that has the id of one of the library's trials is reported as that trial. Its recipe
    and the lab's comment are left out unless asked for.
    """
    groups: dict[Target, list[Judged]] = {}
    for row in judged:
        groups.setdefault(row.standard, []).append(row)
    title = "Pass or fail" + f": {judged[0].standard.name}" * (len(groups) == 1)
    document = Document(title, note_for(library) if library else "")
    for rows in groups.values():
        document.new_page()
        main = featured if featured and featured in rows else rows[-1]
        _draw(document, library, rows, main, with_recipes)
    return document


def _draw(
    document: Document,
    library: Library | None,
    rows: list[Judged],
    main: Judged,
    with_recipes: bool,
) -> None:
    standard, batch, comparison = main
    profile, light = comparison.profile, light_label(comparison.profile.main_light)
    trials = {
        row: trial for row in rows if library and (trial := find(library.trials, row.batch.id))
    }
    numbers = {row: trials[row].number if row in trials else at for at, row in enumerate(rows, 1)}
    passed = sum(row.comparison.passed for row in rows)
    tally = f"{passed} of {len(rows)} pass" if len(rows) > 1 else "Pass" if passed else "Fail"
    ink = GOOD if passed == len(rows) else INK if passed else BAD
    parts.title(
        document, "Pass or fail against the standard", standard.name, Text(tally, 28, True, ink)
    )
    lab = zip(("L*", "a*", "b*"), comparison.standard_labs[0].tolist(), strict=True)
    stated = ", ".join(f"{name} {number(value)}" for name, value in lab)
    facts = {
        "Standard": f"{stated} under {light}/{profile.observer}°; {_conditions(standard)}",
        "Terms": f"{profile.name}: {localised(terms_of(profile))}",
    }
    substrate = trials[main].substrate if main in trials else ""
    document.facts(facts | (parts.library_facts(library, substrate) if library else {}))

    document.heading(batch.name)
    words = f"Under {light}: {comparison.words or 'no visible difference'}."
    document.paragraph(Text(f"{comparison.verdict}. {words}", 16, False, _ink(comparison)), 10)
    parts.swatch_pairs(
        document, comparison, "On the left, the standard; on the right, the batch.", 70
    )
    document.y += 8
    _plots(document, numbers, main)

    lights = list(dict.fromkeys(each for row in rows for each in row.comparison.profile.lights))
    titles = [*(f"ΔE {light_label(each)}" for each in lights), "ΔL*", "Δa*", "Δb*", "ΔC*", "ΔH*"]
    heads = [Text(words, 13, False, MUTED, RIGHT) for words in (*titles, "Strength %")]
    heads = [Text("No.", 13, colour=MUTED), Text("Batch", 13, colour=MUTED), *heads]
    widths = [40, 230, *[76] * len(lights), *[64] * 5, 86]
    document.row(widths, heads, 28)
    for row in rows:
        details = Text(
            _details(library if with_recipes else None, row, trials.get(row)), 13, colour=MUTED
        )
        indent = INNER * widths[0] / sum(widths)
        height = height_of(details, INNER - indent) + 4
        if document.room < height + 50:
            document.new_page()
            document.row(widths, heads, 28)
        document.row(widths, _cells(row, numbers[row], lights), 28, ruled=False)
        document.write(document.take(height, 3).adjusted(indent, -4, 0, 0), details, wrap=True)
        document.rule(document.y)


def _ink(comparison: Comparison) -> str:
    return GOOD if comparison.passed else BAD


def _conditions(target: Target) -> str:
    if not (reading := target.reading):
        return "a stated colour, with no curve"
    when = f"measured {reading.measured_at:%Y-%m-%d}" if reading.measured_at else ""
    ways = (
        str(reading.conditions) or "conditions not stated",
        reading.backing and f"over {reading.backing}",
    )
    return ", ".join(filter(None, (*ways, when)))


def _cells(row: Judged, place: int, lights: Sequence[str]) -> list[Text]:
    found = row.comparison
    cells = [Text(str(place), 15, True), Text(row.batch.name[:120], 15, True)]
    for light in lights:
        fails = light in found.failing_lights
        cells.append(
            Text(number(found.delta_e_under(light)), 15, fails, BAD if fails else INK, RIGHT)
        )
    figures = (*(number(part, signed=True) for part in found.shift), number(found.strength, 1))
    return [*cells, *(Text(each, 15, align=RIGHT) for each in figures)]


def _details(library: Library | None, row: Judged, trial: Trial | None) -> str:
    found = row.comparison
    indices = zip(found.profile.lights[1:], found.metamerism, strict=True)
    metamerism = ", ".join(f"{light_label(light)} {number(index)}" for light, index in indices)
    sentences = [
        found.verdict,
        found.words,
        metamerism and f"Metamerism {metamerism}",
        found.caution,
    ]
    if _conditions(row.batch) != _conditions(row.standard):
        sentences.append(_conditions(row.batch))
    if trial and trial.status_at:
        sentences.append(f"{trial.status} {trial.status_at:%Y-%m-%d}")
    if library and trial:
        sentences.append(f"Recipe: {localised_recipe(recipe_of(library, trial))}")
        sentences.append(trial.comment[:600] and f"Comment: {trial.comment[:600]}")
    return " ".join(f"{each[0].upper()}{each[1:].rstrip('.')}." for each in sentences if each)


def _plots(document: Document, numbers: Mapping[Judged, int], main: Judged) -> None:
    strip, profile = document.take(310, 2), main.comparison.profile
    others = [row.batch.reading for row in numbers if row is not main and row.batch.reading]
    lines = [
        charts.Line(curve, _OTHERS, 1.2, name="" if at else "Others")
        for at, curve in enumerate(on_bands(others))
    ]
    if main.standard.reading:
        lines.append(charts.Line(on_bands([main.standard.reading])[0], name="Standard"))
    if main.batch.reading:
        curve, name = on_bands([main.batch.reading])[0], f"No. {numbers[main]}"
        lines.append(charts.Line(curve, _FEATURED, 2.4, Qt.PenStyle.DashLine, name))
    if lines:
        charts.curves(document, strip.adjusted(0, 0, -330, 0), lines)

    limit = profile.tolerances[0]
    points = [
        charts.Point(found.shift.a, found.shift.b, str(place), found.passed)
        for (_, batch, found), place in numbers.items()
        if found.profile == profile and (batch is main.batch or found.delta_e[0] < _FAR * limit)
    ]
    ellipse = tolerance_ellipse(main.comparison.standard_labs[0], profile.formula, limit)
    charts.tolerance(document, QRectF(strip.right() - 294, strip.top(), 294, 310), ellipse, points)
    note = (
        f"The ellipse is the tolerance under {light_label(profile.main_light)} at ΔL* 0. "
        "A dot passes under every light, and a cross does not."
    )
    if off := len(numbers) - len(points):
        note += f" Too far off to plot: {off}."
    document.paragraph(Text(note, 13, colour=MUTED), 10)
