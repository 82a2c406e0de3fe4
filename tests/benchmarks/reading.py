"""How fast files are read, and how fast those past a limit are refused.

python -m tests.benchmarks.reading
"""

import gc
import tracemalloc
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import Timer

import numpy as np

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.limits import MOST_CURVES
from colourmatch_gui.formats.read import read_spectra
from colourmatch_gui.formats.write import write_spectra
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import Reading


def simulated(count):
    periods = np.random.default_rng(0).uniform(20, 90, (count, 1))
    curves = (0.45 + 0.4 * np.sin(BANDS / periods)).round(6)
    return [Reading(f"shade {at}", BANDS, curve) for at, curve in enumerate(curves)]


def milliseconds(read, path, times):
    """Of processor time, which other programs disturb least."""
    timer = Timer(lambda: read(path), "gc.enable()", process_time, {"gc": gc})
    return 1000 * min(timer.repeat(times, number=1))


def megabytes(path):
    tracemalloc.start()
    read_spectra(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def refuse(path):
    with suppress(UserError):
        read_spectra(path)
        raise AssertionError(f"{path.name} was read")


def main(folder):
    for count in (1_000, 10_000, MOST_CURVES):
        path = folder / f"{count}.csv"
        write_spectra(path, simulated(count))
        times = 3 if count == MOST_CURVES else 25
        taken = milliseconds(read_spectra, path, times)
        print(f"{count:>7,} curves, CSV: {taken:.0f} ms, {megabytes(path):.0f} MB")
    for suffix in (".xlsx", ".qtx", ".cxf"):
        path = folder / f"many{suffix}"
        write_spectra(path, simulated(10_000))
        print(f" 10,000 curves, {suffix}: {milliseconds(read_spectra, path, 2):.0f} ms")
    for suffix in (".csv", ".xlsx", ".qtx", ".cxf"):
        path = folder / f"too many{suffix}"
        write_spectra(path, simulated(MOST_CURVES + 1))
        print(
            f"One curve past the limit, {suffix}: refused in {milliseconds(refuse, path, 2):.0f} ms"
        )
    path = folder / "too long.csv"
    lines = "".join(f"shade,{nm:g},0.5\n" for nm in BANDS)
    path.write_text("name,nm,R\n" + lines * (MOST_CURVES + 1))
    print(f"One curve past the limit, long list: refused in {milliseconds(refuse, path, 2):.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
