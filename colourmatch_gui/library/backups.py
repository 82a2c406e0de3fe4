"""Copies of a library file: the daily ones that are made unasked, and going back to one."""

import itertools
import re
import sqlite3
from contextlib import closing, suppress
from datetime import date, datetime
from pathlib import Path

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.atomic import replacing
from colourmatch_gui.library import store
from colourmatch_gui.library.database import is_library, opened


def free_path(folder: Path, name: str, suffix: str = store.SUFFIX) -> Path:
    """A path for that name that every system allows, and that nothing has yet."""
    stem = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name)[:60].strip(" .") or "Library"
    numbered = (folder / f"{stem}{f' {n}' * (n > 1)}{suffix}" for n in itertools.count(1))
    return next(path for path in numbered if not path.exists())


def backups_folder(path: Path) -> Path:
    return path.with_name(f"{path.stem} backups")


def daily_backups(path: Path) -> dict[date, Path]:
    """Newest first."""
    found = {}
    for each in backups_folder(path).glob(f"*{store.SUFFIX}"):
        with suppress(ValueError):
            found[date.fromisoformat(each.stem.removeprefix(f"{path.stem} "))] = each
    return dict(sorted(found.items(), reverse=True))


def back_up_daily(path: Path, today: date) -> None:
    """Unless today's is there already. Raises Damaged rather than keep a damaged copy."""
    copy = backups_folder(path) / f"{path.stem} {today}{store.SUFFIX}"
    try:
        if copy.exists():
            return
        copy.parent.mkdir(exist_ok=True)
        with replacing(copy) as draft:
            _copy(path, draft)
            store.check(draft, path.name)
        backups = daily_backups(path)
        # The last of each period to be listed is its oldest, which thus outlives the others.
        kept = {_period(day, today): each for day, each in backups.items()}
        for each in set(backups.values()) - set(kept.values()):
            each.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"{copy.parent}: cannot be written to ({error.strerror})") from error


def _period(day: date, today: date) -> object:
    """One backup is kept of each day for a week, then of each week, month and year."""
    age = (today - day).days
    if age <= 7:
        return day
    if age <= 35:
        return "week", day.isocalendar()[:2]
    return (day.year, day.month) if age <= 365 else day.year


def copy_library(source: Path, path: Path) -> Path | None:
    """To back up or to restore. Returns the new name of a library that was in the way."""
    if path.exists() and source.exists() and path.samefile(source):
        raise UserError(f"{path.name}: a library cannot be its own backup; choose another name")
    _check(source)
    with replacing(path) as draft:
        _copy(source, draft)
        return set_aside(path)


def restore(backup: Path, path: Path) -> Path | None:
    """Whatever is at `path` is kept, since a ruined library may not look like one."""
    _check(backup)
    with replacing(path) as draft:
        _copy(backup, draft)
        return _renamed(path) if path.exists() else None


def set_aside(path: Path) -> Path | None:
    """Makes way for a new file. Only a library, sound or not, is moved."""
    if not (path.exists() and path.stat().st_size):
        return None
    if not is_library(path):
        raise UserError(f"{path.name}: this is not a ColourMatch library")
    return _renamed(path)


def _renamed(path: Path) -> Path:
    kept = path.with_stem(f"{path.stem} (until {datetime.now():%Y-%m-%d %H.%M.%S.%f})")
    path.rename(kept)
    # Left behind by a kill, it would be played into the file that takes this one's place.
    if (journal := Path(f"{path}-journal")).exists():
        journal.rename(f"{kept}-journal")
    return kept


def _check(path: Path) -> None:
    store.RangeFile(path).read()
    store.check(path, path.name)


def _copy(source: Path, copy: Path) -> None:
    # Reading holds off writers meanwhile.
    with opened(source) as database, closing(sqlite3.connect(copy)) as other:
        database.backup(other)
