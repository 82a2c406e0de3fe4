"""Bringing in many files at once, and averaging repeat readings."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.difference import delta_e
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.colorimetry.profile import TEXTILE, Profile
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account, Remark, RemarkKind
from colourmatch_gui.formats.contents import Contents
from colourmatch_gui.formats.options import NO_OPTIONS, ReadOptions
from colourmatch_gui.formats.read import SUFFIXES
from colourmatch_gui.formats.source_file import name_of
from colourmatch_gui.formats.tables.colours import Colour
from colourmatch_gui.spectra.bands import BANDS, on_bands
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.workflows.importing.remembered import opened

# Readings of one name that are further apart than this ΔE*ab are different shades.
FURTHEST_REPEAT = 3.0

Source: TypeAlias = Path | str  # a file or folder, or pasted text
Chosen: TypeAlias = Mapping[Source, ReadOptions | None]  # for single files; None skips one


@dataclass
class Imported:
    shades: list[Reading | Colour] = field(default_factory=list)
    problems: list[tuple[Source, UserError]] = field(default_factory=list)
    remarks: Account = field(default_factory=Account)  # on the files that were read
    recipe_tables: list[Path] = field(default_factory=list)  # files that could become a library
    tables: list[Source] = field(default_factory=list)  # read or refused, that have a grid to show
    standards: list[Reading] = field(default_factory=list)  # shades that their files mark as such

    @property
    def readings(self) -> list[Reading]:
        return [each for each in self.shades if isinstance(each, Reading)]

    @property
    def possible_trials(self) -> list[Reading]:
        """Some programs save every reading as a standard, so a trial's own name outweighs that."""
        standards = {id(it) for it in self.standards if not re.search(r"(?i)\btrial \d+$", it.name)}
        return [each for each in self.readings if id(each) not in standards]

    @property
    def colours(self) -> list[Colour]:
        """The shades that have no curve."""
        return [each for each in self.shades if isinstance(each, Colour)]

    @property
    def to_review(self) -> list[Source]:
        """The tables that were refused, and then those of which something was left out."""
        refused, named = dict(self.problems), {each.file for each in self.remarks}
        remarked = (each for each in self.tables if name_of(each) in named)
        return list(dict.fromkeys([*filter(refused.get, self.tables), *remarked]))

    def assumptions(self, profile: Profile) -> list[str]:
        """What is assumed when these become targets."""
        if all(each.light and each.observer for each in self.colours):
            return []
        terms = profile.summary.partition(",")[0]
        return [f"Colour values that name no light or observer were taken as {terms}."]


def import_files(
    sources: Iterable[Source],
    options: ReadOptions = NO_OPTIONS,
    colours: bool = True,
    progress: Callable[[float, str], object] | None = None,
    chosen: Chosen | None = None,
) -> Imported:
    """Reads files, and folders with all that is under them, each as its layout was remembered.

    A bad file does not stop the rest, nor a bad record the rest of its file.
    """
    imported = Imported()

    def take(source: Source, contents: Contents) -> None:
        imported.shades += contents.shades() if colours else contents.spectra()
        imported.standards += contents.standards
        if isinstance(source, Path) and contents.has_recipes_with_spectra():
            imported.recipe_tables.append(source)

    read_each(sources, options, chosen or {}, progress, take, imported)
    return imported


def read_each(
    sources: Iterable[Source],
    options: ReadOptions,
    chosen: Chosen,
    progress: Callable[[float, str], object] | None,
    take: Callable[[Source, Contents], object],
    into: Imported,
) -> None:
    """Gives each file to `take`. `progress` hears of it first, and may raise to stop the work."""
    files = [file for source in sources for file in _files_of(source, into.remarks)]
    for done, file in enumerate(files):
        if progress:
            progress(done / len(files), f"Reading {name_of(file)}")
        if (own := chosen.get(file, options)) is None:
            continue
        contents = None
        try:
            if isinstance(file, Path) and file.is_dir():
                raise UserError(f"{file.name}: has no measurement files")
            with opened(file, own) as contents:
                take(file, contents)
            into.remarks += contents.account
        except UserError as error:
            into.problems.append((file, error))
        if contents and contents.sheets:
            into.tables.append(file)


def _files_of(source: Source, account: Account) -> Sequence[Source]:
    if isinstance(source, str) or not (files := list(files_under(source))):
        return [source]
    for other in sorted(set(files_under(source, ("",))) - set(files)):
        account.append(Remark(RemarkKind.UNUSED, "no usual suffix", other.name, source.name))
    return files


def files_under(folder: Path, suffixes: tuple[str, ...] = SUFFIXES) -> Iterator[Path]:
    """In the order that people count in, less hidden files and the locks of open workbooks."""

    def shown(names: list[str]) -> list[str]:
        kept = (name for name in names if not name.startswith((".", "~$")))
        return sorted(kept, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name.lower()))

    for parent, folders, files in os.walk(folder):
        folders[:] = shown(folders)
        yield from (Path(parent, name) for name in shown(files) if name.lower().endswith(suffixes))


@dataclass(frozen=True)
class Averaged:
    reading: Reading
    count: int
    spread: float  # the mean ΔE of the repeats from their mean


def average_repeats(readings: Sequence[Reading], profile: Profile = TEXTILE) -> list[Averaged]:
    """Averages readings of one name, standard, backing, conditions and shade, keeping the order."""
    curves = on_bands(readings)
    labs = to_lab(curves, profile.main_light, profile.observer)
    alike = defaultdict(list)
    for at, each in enumerate(readings):
        alike[each.name, each.standard, each.backing, each.conditions].append(at)
    averaged = []
    for group in sorted(shade for named in alike.values() for shade in _shades(named, labs)):
        first, spread = readings[group[0]], 0.0
        if len(group) > 1:
            mean = curves[group].mean(axis=0)
            centre = to_lab(mean, profile.main_light, profile.observer)
            spread = float(delta_e(centre, labs[group], profile.formula).mean())
            if all(np.array_equal(readings[at].wavelengths, first.wavelengths) for at in group):
                measured = [readings[at].reflectance for at in group]
                first = first._replace(reflectance=np.mean(measured, axis=0))
            else:
                first = first._replace(wavelengths=BANDS, reflectance=mean)
        averaged.append(Averaged(first, len(group), spread))
    return averaged


def _shades(group: list[int], labs: Floats) -> Iterator[list[int]]:
    """Splits readings so that each is near the first of its shade; a ladder cannot chain up."""
    left = np.array(group)
    while len(left):
        near = np.linalg.norm(labs[left] - labs[left[0]], axis=1) <= FURTHEST_REPEAT
        yield left[near].tolist()
        left = left[~near]
