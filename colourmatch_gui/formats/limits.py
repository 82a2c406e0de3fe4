"""How much one file may hold. Each limit is checked before the work that it guards."""

from colourmatch_gui.errors import UserError

MOST_CURVES = 100_000
MOST_BYTES = 150_000_000
MOST_UNPACKED_BYTES = 300_000_000
MOST_LINES = 4_000_000
MOST_CELLS = 25_000_000
MOST_ELEMENTS = 2_500_000  # of XML that is read whole: CxF and ods
MOST_EMPTY_ELEMENTS = 1_200_000  # in a workbook; a formatted column has 1,048,576


def check_limit(count: int, most: int, things: str) -> None:
    if count > most:
        raise UserError(f"holds more than {most:,} {things}, which is the limit; split it up")


def check_curves(count: int) -> None:
    check_limit(count, MOST_CURVES, "curves")
