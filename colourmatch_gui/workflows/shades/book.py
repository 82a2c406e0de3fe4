"""The shade book: listing its jobs, and finding one."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.difference import delta_e
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.colorimetry.profile import Profile
from colourmatch_gui.library.jobs import Job, Stage
from colourmatch_gui.library.lists import (
    ids_in,
    in_passing,
    keys_in,
    with_ids,
    with_records,
)
from colourmatch_gui.library.lookups import BY_CUSTOMER, named
from colourmatch_gui.library.records import Colorant, Library, Target, spelt_as
from colourmatch_gui.spectra.bands import on_bands

# Nearer than this, two curves are one measurement that has been through a file.
SAME_CURVE = 2e-6


def shades_in(jobs: Sequence[Job]) -> list[Job]:
    """Without the batches."""
    return [each for each in jobs if not each.is_batch]


def shades_among(jobs: Sequence[Job]) -> int:
    """One standard on two substrates, or with two ranges, is one shade."""
    return len(jobs) - len(repeated_shades(jobs))


def repeated_shades(jobs: Sequence[Job]) -> list[int]:
    """The number of a shade, once for each job that it has besides its first."""
    shades = np.sort(np.fromiter(map(attrgetter("shade"), jobs), np.int64, len(jobs)))
    return list(shades[1:][np.diff(shades) == 0].tolist())


def searched(
    jobs: Sequence[Job],
    text: str = "",
    stage: Stage | None = None,
    substrate: str = "",
    dyes: Sequence[Colorant] = (),
) -> Sequence[Job]:
    """Those that hold every word, in their names, comments or lot numbers.

    `substrate` is the one in use. The whole name of one of `dyes` finds its recipes too.
    """
    typed = f" {' '.join(text.casefold().split())} "
    for dye in sorted(dyes, key=lambda it: -len(it.name)):
        name = " ".join(dye.name.casefold().split())
        if f" {name} " in typed:
            by_words = {each.id for each in searched(jobs, name, None, substrate)}
            jobs = [each for each in jobs if dye.id in each.dyes or each.id in by_words]
            typed = typed.replace(f" {name} ", " ")
    for word in typed.split():
        if word in substrate.casefold():
            jobs = [each for each in jobs if each.substrate is None or word in each.words]
        else:
            jobs = [each for each in jobs if word in each.words]
    return [each for each in jobs if stage in each.stages] if stage else jobs


def substrate_of(library: Library, job: Job) -> str:
    return library.settings.substrate if job.substrate is None else job.substrate


def labs_of(targets: Sequence[Target], profile: Profile) -> Floats:
    """Under the main light, or for a stated colour under its own."""
    labs = np.array([each.stated.lab if each.stated else (0, 0, 0) for each in targets], float)
    curves = on_bands([each.reading for each in targets if each.reading])
    labs = labs.reshape(-1, 3)
    labs[[bool(it.reading) for it in targets]] = to_lab(
        curves, profile.main_light, profile.observer
    )
    return labs


def distances_from(wanted: Target, library: Library, profile: Profile) -> dict[str, float]:
    """By the id of each target."""
    distances: dict[str, float] = {}
    for targets in in_passing(library.targets):
        labs = labs_of([wanted, *targets], profile)
        found = delta_e(labs[0], labs[1:], profile.formula).tolist()
        distances.update(zip(ids_in(targets), found, strict=True))
    return distances


def jobs_called(library: Library, name: str, substrate: str | None = None) -> list[Target]:
    """By their name or colour number, and on that substrate if one is given."""
    wanted = name.strip().casefold()
    return [
        each
        for each in named(library, wanted)
        if wanted in (each.name.casefold(), each.number.casefold())
        and (substrate is None or library.substrate_of(each).casefold() == substrate.casefold())
    ]


def same_shades(library: Library, wanted: Target) -> list[Target]:
    """The jobs of this standard, on any substrate."""
    return [
        each
        for each in named(library, wanted.name)
        if wanted.name in (each.name, each.reading and each.reading.name)
        and _same_colour(each, wanted)
    ]


def job_for(library: Library, wanted: Target) -> Target | None:
    """The book's own record of a standard that has been read from a file again."""
    on, alike = library.substrate_of(wanted), same_shades(library, wanted)
    same = [each for each in alike if library.substrate_of(each) == on]
    return next(iter(same or (alike if wanted.substrate is None else ())), None)


def _same_colour(one: Target, other: Target) -> bool:
    if one.reading and other.reading:
        return bool(np.ptp(on_bands([one.reading, other.reading]), axis=0).max() < SAME_CURVE)
    return one.stated == other.stated


def set_details(library: Library, ids: Collection[str], details: dict[str, Any]) -> Library:
    """Their customer or number. A known customer is spelt as before."""
    if "customer" in details:
        known = [each.name for each in library.settings.customers]
        known += sorted(keys_in(library.targets, BY_CUSTOMER))
        details = details | {"customer": spelt_as(known, details["customer"])}
    changed = [replace(each, **details) for each in with_ids(library.targets, ids)]
    return replace(library, targets=with_records(library.targets, changed))
