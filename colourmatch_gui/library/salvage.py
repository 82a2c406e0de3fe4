"""Every sound record of a damaged library, and the names of the rest."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.atomic import replacing
from colourmatch_gui.library import store
from colourmatch_gui.library.database import ROW, is_sound, version_of
from colourmatch_gui.library.encoding import decode, encode
from colourmatch_gui.library.ids import key_in
from colourmatch_gui.library.migrations import FORMAT_1_TABLES, FORMAT_VERSION, Contents, upgrade
from colourmatch_gui.library.records import LISTS, Colorant, Library, Settings, StatedColour, Target
from colourmatch_gui.units import UNKNOWN_UNIT
from colourmatch_gui.words import plural

# After this many rows in a row that cannot be reached, a table is taken to have no more.
_MOST_PROBES = 20_000
_KINDS = {"bin": "deletion in the bin", "targets": "shade"}


class Salvaged(NamedTuple):
    kept: int  # records
    lost: list[str]  # a line for each of the others, with what stands in for it

    @property
    def in_words(self) -> str:
        lost = "what follows was lost" if self.lost else "nothing was lost"
        return f"{self.kept:,} {plural(self.kept, 'record')} could be read, and {lost}."


def salvage(path: Path, out: Path) -> Salvaged:
    """Writes a new library at `out`. The damaged file is not touched."""
    if out.exists():
        raise UserError(f"{out.name}: is there already; give the new library another name")
    version, sound, damaged = _rows_in(path)
    lost = [_named(table, data, sound) for table, data in damaged]
    ranges = {key.rpartition("/")[0] for rows in sound.values() for key in rows}
    libraries = [_library(path, version, sound, each, lost) for each in sorted(ranges | {""})]
    with replacing(out) as draft:
        store.create(draft, libraries[0], sound["entries"].get("models"))
        for library in libraries[1:]:
            store.add_range(draft, library)
    kept = sum(len(rows) for table, rows in sound.items() if table != "entries")
    return Salvaged(kept, list(filter(None, lost)))


def _rows_in(path: Path) -> tuple[int, dict[str, dict[str, bytes]], list[tuple[str, bytes]]]:
    """The format, each table's sound rows by key, and what is left of the others."""
    sound: dict[str, dict[str, bytes]] = defaultdict(dict)
    damaged: list[tuple[str, bytes]] = []
    if not path.is_file():
        raise UserError(f"{path}: there is no such library")
    try:
        with closing(sqlite3.connect(path, timeout=10)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            database.execute("PRAGMA writable_schema = ON")  # which lets a cut-off file be read
            if not 1 <= (version := version_of(database)) <= FORMAT_VERSION:
                raise UserError(f"{path.name}: is not a library that this ColourMatch can read")
            database.execute("SELECT * FROM sqlite_schema").fetchall()
            for table in ("entries", *(FORMAT_1_TABLES if version == 1 else LISTS)):
                seen = 0
                for key, data, checksum in _reachable(database, table):
                    seen += 1
                    if is_sound(key, data, checksum):
                        sound[table][key] = data
                    elif table != "entries":
                        damaged.append((table, data or b""))
                if table != "entries":
                    damaged += _unreachable(database, table, seen)
    except sqlite3.Error as error:
        raise UserError(f"{path.name}: nothing in it can be read; restore a backup") from error
    return version, sound, damaged


def _reachable(database: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """Goes on past a ruined page by asking for each later row in turn."""
    start, probes = 0, 0
    query = f"SELECT rowid, {ROW} FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
    while probes < _MOST_PROBES:
        try:
            if (row := database.execute(query, (start,)).fetchone()) is None:
                return
            start, probes = max(start, row[0]) + 1, 0
            yield row[1:]
        except sqlite3.Error:
            start, probes = start + 1, probes + 1


def _unreachable(database: sqlite3.Connection, table: str, seen: int) -> list[tuple[str, bytes]]:
    """The index still lists the rows of a ruined page. If it is ruined too, some may be missing."""
    for source in (f"{table} INDEXED BY sqlite_autoindex_{table}_1", f"{table} NOT INDEXED"):
        with suppress(sqlite3.Error):
            listed = len(database.execute(f"SELECT id FROM {source}").fetchall())
            return [(table, b"")] * (listed - seen)
    return [(f"unknown number of {table}", b"")]


def _named(table: str, data: bytes, sound: dict[str, dict[str, bytes]]) -> str:
    def field(name: str, record: bytes = data) -> str:
        found = re.search(rb'"%b": ?"?([^"]*?)["},]' % name.encode(), record)
        return found[1].decode(errors="replace") if found else ""

    if table not in (*LISTS, *FORMAT_1_TABLES):
        return f"An {table}"
    kind = _KINDS.get(table, table.removesuffix("s"))
    if table == "trials" and (target_id := field("target_id")):
        target = next((it for key, it in sound["targets"].items() if key.endswith(target_id)), b"")
        return f"Trial {field('number')} of “{field('name', target)}”"
    return f"The {kind} “{field('name')}”" if field("name") else f"A {kind} of unknown name"


def _library(
    path: Path, version: int, sound: dict[str, dict[str, bytes]], range_id: str, lost: list[str]
) -> Library:
    def entry(key: str, instead: object, what: str) -> Any:
        if key not in sound["entries"]:
            lost.append(what)
        return decode(sound["entries"].get(key) or encode(instead), Any)

    plain = Settings(path.stem, unit=UNKNOWN_UNIT)
    settings = entry(key_in(range_id, "settings"), plain, "The settings: name the unit again")
    contents: Contents = {
        "settings": {"substrate_id": None} | settings,
        "backings": entry(key_in(range_id, "backings"), (), "Any bare backings"),
    }
    if version > 1:
        customers, lab = entry("shared", ((), {}), "The customers’ profiles and the lab’s name")
        contents["settings"] |= {"customers": customers, "lab": lab}
    for table in {*LISTS, *FORMAT_1_TABLES}:
        rows = sorted(sound[table].items())
        contents[table] = [
            decode(it, dict) for key, it in rows if key.rpartition("/")[0] == range_id
        ]
    upgrade(contents, version)
    lost += _stand_ins(contents)
    return store.library_from(contents)


def _stand_ins(contents: Contents) -> Iterator[str]:
    """So that a lost colorant or shade does not take its samples and trials with it."""
    recipes = [each["amounts"] for each in contents["samples"]]
    used = set().union(*recipes) - {each["id"] for each in contents["colorants"]}
    for number, key in enumerate(sorted(used), 1):
        name, most = f"Recovered colorant {number}", max(each.get(key, 0) for each in recipes)
        contents["colorants"].append(decode(encode(Colorant(name, most, id=key)), dict))
        yield f"“{name}” stands in for a lost colorant; rename it"
    tried = [each["target_id"] for each in contents["trials"]]
    for number, key in enumerate(sorted(set(tried) - {it["id"] for it in contents["targets"]}), 1):
        name, grey = f"Recovered shade {number}", StatedColour((50, 0, 0), "D65", 10)
        contents["targets"].append(decode(encode(Target(name, stated=grey, id=key)), dict))
        trials = f"{tried.count(key)} {plural(tried.count(key), 'trial')}"
        yield f"“{name}” holds the {trials} of a lost shade; its grey is not that standard"
