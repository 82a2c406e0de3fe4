"""The commands that need no library: `read`, `compare` and `layouts`."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from colourmatch_gui.cli import options
from colourmatch_gui.cli.output import about, complain, print_json, print_table, say
from colourmatch_gui.cli.reading import add_reading, read_options, tell
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.colorimetry.profile import TEXTILE, Profile, light_key, light_label
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.tables.colours import Colour
from colourmatch_gui.formats.write import (
    SPECTRA_SUFFIXES,
    TABLE_SUFFIXES,
    write_spectra,
    write_table,
)
from colourmatch_gui.library.records import Target
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.workflows.importing.files import average_repeats, import_files
from colourmatch_gui.workflows.importing.remembered import keep_layouts, remembered_layouts
from colourmatch_gui.workflows.quality.comparison import Judged, judge, terms_of
from colourmatch_gui.workflows.quality.pairing import orphans, pair_up


def add_commands(commands: options.Commands) -> None:
    reader = options.command(commands, "read", read)
    reader.add_argument("--average", action="store_true", help="average repeat readings")
    options.add_output(reader, "the curves", SPECTRA_SUFFIXES)
    comparer = options.command(commands, "compare", compare)
    comparer.add_argument(
        "--standard",
        metavar="NAME",
        help="default: the one that each batch names, else the first curve",
    )
    options.add_output(comparer, "the table or a report", (*TABLE_SUFFIXES, ".pdf"))
    lister = options.command(commands, "layouts", layouts)
    lister.add_argument("--forget", type=int, metavar="N", help="the layout of that number")
    for parser in (reader, comparer):
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="or a folder")
        add_reading(parser)
        options.add_profile(parser)


def read(given: Namespace) -> int:
    """List the curves and colours in instrument files and tables."""
    profile = options.chosen_profile(given, TEXTILE)
    imported = import_files(given.files, read_options(given))
    for _, problem in imported.problems:
        complain(problem)
    tell(imported.remarks)
    readings = imported.readings
    extras: dict[str, Sequence[object]] = {}
    if readings and given.average:
        means = average_repeats(readings, profile)
        readings = [mean.reading for mean in means]
        extras = {
            "repeats": [mean.count for mean in means],
            "spread": [mean.spread for mean in means],
        }
    for assumption in imported.assumptions(profile):
        complain(assumption)
    colours = [_on_stated_terms(colour, profile) for colour in imported.colours]
    if imported.shades:
        if given.out:
            _save(given.out, readings, colours)
        show_curves(given, readings, profile, columns=extras, colours=colours)
    return 2 if imported.problems or imported.remarks.faults else 0


def _on_stated_terms(colour: Colour, profile: Profile) -> Colour:
    light, observer = colour.light or profile.main_light, colour.observer or profile.observer
    return Colour(colour.name, colour.lab_under(light, observer), light, observer)


def _save(path: Path, readings: Sequence[Reading], colours: Sequence[Colour]) -> None:
    if not readings:
        rows = ([it.name, *it.lab, light_key(it.light), it.observer] for it in colours)
        write_table(path, ["name", "L*", "a*", "b*", "light", "observer"], rows)
        return
    write_spectra(path, readings)
    if colours:
        names = ", ".join(colour.name for colour in colours)
        complain(f"Not saved among the curves, because they have none: {names}")


def layouts(given: Namespace) -> None:
    """List the layouts of tables that have been remembered."""
    kept = remembered_layouts()
    if given.forget is not None:
        if not 1 <= given.forget <= len(kept):
            raise UserError(f"There is no layout {given.forget}")
        del kept[given.forget - 1]
        keep_layouts(kept)
    rows = [[count, each.file, each.sheet, each.choices] for count, each in enumerate(kept, 1)]
    if rows:
        print_table(["", "From", "Sheet", "Choices"], rows)
    else:
        print("No layout is remembered.")


def show_curves(
    given: Namespace,
    readings: Sequence[Reading],
    profile: Profile,
    note: str = "",
    columns: Mapping[str, Sequence[object]] | None = None,
    keys: Sequence[Mapping[str, object]] = (),
    colours: Sequence[Colour] = (),
) -> None:
    """`columns` are further columns, by name. `keys` are further keys of each curve's JSON."""
    extras = columns or {}
    labs = to_lab(on_bands(readings), profile.main_light, profile.observer).tolist()
    if given.json:
        print_json(
            [
                _curve(reading, lab)
                | {key: column[at] for key, column in extras.items()}
                | dict(keys[at] if keys else {})
                for at, (reading, lab) in enumerate(zip(readings, labs, strict=True))
            ]
            + [_colour(colour) for colour in colours]
        )
        return
    rows = [
        [
            each.name,
            *lab,
            f"{each.wavelengths[0]:.0f}–{each.wavelengths[-1]:.0f}",
            *more,
            str(each.conditions),
            each.standard,
        ]
        for each, lab, *more in zip(readings, labs, *extras.values(), strict=True)
    ]
    for each in colours:
        terms = f"Colour only, for {light_label(each.light)}/{each.observer}°"
        rows.append([each.name, *each.lab.tolist(), "", *[""] * len(extras), terms, ""])
    print_table(
        ["Name", "L*", "a*", "b*", "nm", *map(str.capitalize, extras), "Conditions", "Standard"],
        rows,
    )
    if readings:
        say(f"\nCIELAB for {light_label(profile.main_light)}/{profile.observer}°. {note}".strip())


def _curve(reading: Reading, lab: list[float]) -> dict[str, Any]:
    return {
        "name": reading.name,
        "wavelengths": reading.wavelengths,
        "reflectance": reading.reflectance,
        "lab": lab,
        "conditions": {key: value or None for key, value in reading.conditions._asdict().items()},
        "backing": reading.backing or None,
        "standard": reading.standard or None,
        "measured_at": reading.measured_at,
        "substrate": reading.substrate or None,
    }


def _colour(colour: Colour) -> dict[str, Any]:
    return {
        "name": colour.name,
        "wavelengths": None,
        "reflectance": None,
        "lab": colour.lab,
        "light": light_key(colour.light),
        "observer": colour.observer,
    }


def compare(given: Namespace) -> int:
    """Pass or fail batches against their standard."""
    profile = options.chosen_profile(given, TEXTILE)
    targets, status = options.read_targets(given.files, given, profile)
    with about(given.files[0]):
        pairs = pair_up(targets, given.standard)
        judged = judge(pairs, profile)
        unjudged = _unjudged(targets, pairs, judged)
        if not judged:
            raise UserError(next(iter(unjudged), "there is no batch to compare with the standard"))
    for problem in unjudged:
        complain(problem)
    paired = {each.id for pair in pairs for each in pair} | orphans(targets).keys()
    if idle := [each.name for each in targets if each.id not in paired]:
        complain(f"Neither a batch nor the standard of one, so not compared: {', '.join(idle)}")
    header = [
        "Batch",
        "Standard",
        "Verdict",
        *(f"ΔE {light_label(light)}" for light in profile.lights),
    ]
    header += ["ΔL*", "Δa*", "Δb*", "ΔC*", "ΔH*", "Strength %", "Notes"]
    rows = [
        [
            batch.name,
            standard.name,
            found.verdict,
            *map(found.delta_e_under, profile.lights),
            *found.shift,
            found.strength,
            ". ".join(filter(None, (found.words, found.caution))),
        ]
        for standard, batch, found in judged
    ]
    # A colour with no curve is judged on its own terms.
    terms = " ".join(dict.fromkeys(terms_of(found.profile) for *_, found in judged))
    if given.out and given.out.suffix.lower() == ".pdf":
        from colourmatch_gui.reports.quality_report import quality_report  # loads Qt

        quality_report(None, judged).save(given.out)
    elif given.out:
        write_table(given.out, header, rows, terms)
    if given.json:
        print_json(
            [
                {
                    "name": batch.name,
                    "standard": standard.name,
                    "passed": found.passed,
                    "verdict": found.verdict,
                    "delta_e": dict(
                        zip(map(light_key, found.profile.lights), found.delta_e, strict=True)
                    ),
                    "shift": found.shift._asdict(),
                    "strength": found.strength,
                    "caution": found.caution or None,
                }
                for standard, batch, found in judged
            ]
        )
    else:
        print_table(header, rows)
        print(f"\n{terms}")
    return 2 if unjudged else status


def _unjudged(
    targets: Sequence[Target], pairs: Sequence[tuple[Target, Target]], judged: Sequence[Judged]
) -> list[str]:
    """Why each batch that has no verdict has none."""
    reasons = {key: f"its standard, “{name}”, is missing" for key, name in orphans(targets).items()}
    for standard, batch in pairs:
        reasons[batch.id] = f"it is stated for another light or observer than “{standard.name}”"
    for each in judged:
        reasons.pop(each.batch.id)
        reasons.pop(each.standard.id, None)
    return [f"“{it.name}” is not judged: {reasons[it.id]}" for it in targets if it.id in reasons]
