"""The options that say how recipes are predicted and found."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from colourmatch_gui.cli import options
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.sheets.cells import number
from colourmatch_gui.library.records import Bound, Fastness, Library, Steering, Target, spelt_as
from colourmatch_gui.models.forward import ModelKind

if TYPE_CHECKING:
    from colourmatch_gui.matching.matcher import Matcher

SOLVE, AS_STANDARD = "solve", "standard"


def add_models(parser: ArgumentParser) -> None:
    options.add_library(parser)
    parser.add_argument(
        "--model", type=str.lower, choices=["best", *map(str, ModelKind)], default="best"
    )
    parser.add_argument("--backing", choices=("white", "black"), default="white", help="for a film")
    parser.add_argument(
        "--substrate",
        metavar="NAME",
        help='for rows that name none; default: the one in use; "" for the unnamed one',
    )
    parser.add_argument(
        "--film",
        type=_number_or(SOLVE),
        metavar="PERCENT",
        help=f"film weight against the usual; `match` also takes “{SOLVE}”",
    )


def add_steering(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("what a recipe may hold")
    group.add_argument("--max-colorants", type=int, metavar="N", help="1 to 6; default 3")
    group.add_argument("--require", action="append", default=[], metavar="COLORANT")
    group.add_argument("--ban", action="append", default=[], metavar="COLORANT")
    group.add_argument(
        "--max-total", type=options.positive, metavar="AMOUNT", help="of the colours together"
    )
    for name in ("--fix", "--least", "--most"):
        group.add_argument(name, type=_pair, action="append", default=[], metavar="NAME=AMOUNT")
    group.add_argument("--smallest-dose", type=options.positive, metavar="AMOUNT")
    group.add_argument("--group", default="", metavar="NAME", help="take colours only from it")
    group.add_argument(
        "--fastness", action="append", default=[], metavar="light=5", help="also wash and rub"
    )
    group.add_argument(
        "--cheapest", action="store_true", help="of those that pass comes first; it may be weaker"
    )
    group.add_argument(
        "--opacity",
        type=_number_or(AS_STANDARD),
        metavar="PERCENT",
        help=f"the lowest contrast ratio, or “{AS_STANDARD}” for one read over both backings",
    )


def _number_or(word: str) -> Callable[[str], float | str]:
    return lambda text: word if text.lower() == word else options.positive(text)


def _pair(text: str) -> tuple[str, float]:
    name, _, amount = text.rpartition("=")
    if not (name.strip() and number(amount) >= 0):
        raise ArgumentTypeError(f"“{text}” is not a name and an amount, such as White=2")
    return name.strip(), number(amount)


def _steering(given: Namespace, library: Library) -> Steering:
    """A script's answer must not depend on how the window was last steered."""
    from colourmatch_gui.workflows.importing.recipe_tables import colorant_named
    from colourmatch_gui.workflows.libraries.properties import typed_grade

    if given.film == SOLVE and "leftover" not in given:
        raise UserError("Only `match` can solve for the film weight")
    film = given.film if isinstance(given.film, float) else Steering.film
    if "ban" not in given:
        return Steering(film=film)
    required, banned = (
        frozenset(colorant_named(library, name).id for name in names)
        for names in (given.require, given.ban)
    )
    bounds: dict[str, dict[str, float]] = defaultdict(dict)
    for end, pairs in {"least": given.fix + given.least, "most": given.fix + given.most}.items():
        for name, amount in pairs:
            if bounds[colorant_named(library, name).id].setdefault(end, amount) != amount:
                raise UserError(f"{name} is given two amounts as its {end}")
    grades = []
    for text in ",".join(given.fastness).lower().split(",") if given.fastness else ():
        test, _, grade = map(str.strip, text.partition("="))
        if test not in tuple(Fastness):
            raise UserError(f"“{text}” is not a test and a grade; use light=5, wash=4 or rub=4")
        grades.append(typed_grade(Fastness(test), grade))
    return Steering(
        Steering.most_colorants if given.max_colorants is None else given.max_colorants,
        required,
        banned,
        given.max_total,
        tuple(Bound(key, **ends) for key, ends in bounds.items()),
        given.smallest_dose,
        given.group,
        tuple(grades),
        given.cheapest,
        given.opacity if isinstance(given.opacity, float) else None,
        film,
    )


def for_job(
    given: Namespace, matcher: "Matcher", target: Target, targets: list[Target]
) -> "Matcher":
    """With the options that are worked out for each target."""
    from colourmatch_gui.matching.film import at_solved_film
    from colourmatch_gui.workflows.shades.steering import opacity_of

    matcher = matcher.for_target(target)
    if given.opacity == AS_STANDARD:
        if (opacity := opacity_of(target, targets)) is None:
            raise UserError(f"“{target.name}” was not read over both white and black")
        matcher = matcher.steered(replace(matcher.steering, opacity=opacity))
    return at_solved_film(matcher, matcher.standard(target)) if given.film == SOLVE else matcher


def chosen_matcher(given: Namespace) -> "Matcher":
    from colourmatch_gui.matching.steering import check_figures
    from colourmatch_gui.workflows.shades.predictions import over_backing

    modelled = options.open_library(given)
    library = modelled.library
    settings = library.settings
    settings = replace(settings, steering=_steering(given, library))
    if given.substrate is not None:
        name = spelt_as(library.substrates, given.substrate)
        if name not in ("", *library.substrates):
            raise UserError(f"{settings.name} has no substrate called “{given.substrate}”")
        settings = replace(settings, substrate=name)
    matcher = modelled.matcher(
        None if given.model == "best" else ModelKind(given.model),
        replace(library, settings=settings),
    )
    check_figures(matcher.steering, matcher.is_film)
    if given.film == SOLVE and not matcher.is_film:
        raise UserError(f"{settings.name} is not a library of films, so it has no film weight")
    return over_backing(matcher, given.backing)
