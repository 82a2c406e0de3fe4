"""The ids of records, and their keys in the file.

A key starts with its range's id and a slash. The first range has no id, so its keys are bare.
"""

import time
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count

_serial = count()


def new_id(ago: timedelta = timedelta()) -> str:
    """Ids sort by age, which is the order in which records are listed."""
    return f"{time.time_ns() - int(1e9 * ago.total_seconds()):016x}{next(_serial):08x}"


def made_at(record_id: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromtimestamp(int(record_id[:-8], 16) / 1e9)
    return None


def key_in(range_id: str, name: str) -> str:
    return f"{range_id}/{name}" if range_id else name
