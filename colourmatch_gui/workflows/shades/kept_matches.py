"""A season's recipes, kept in the library so that opening it does not mean matching again."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from colourmatch_gui import __version__
from colourmatch_gui.errors import UserError
from colourmatch_gui.library import store
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.encoding import decode, encode
from colourmatch_gui.library.lists import with_ids
from colourmatch_gui.library.records import Lab, Library, Target
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.training.cache import METHOD_VERSION
from colourmatch_gui.workflows.libraries.workspace import Workspace
from colourmatch_gui.workflows.shades.offers import Recommendation

_CACHE = "matches"


def packed(matcher: Matcher, library: Library, found: Mapping[Target, Recommendation]) -> bytes:
    return encode(dict(zip(_keys(matcher, library, list(found)), found.values(), strict=True)))


def keep_matches(workspace: Workspace, matches: bytes) -> None:
    with suppress(UserError):  # in a library that cannot be written to, they are found again
        store.save_cache(workspace.path, workspace.range_id, _CACHE, matches)


def kept_matches(
    workspace: Workspace, matcher: Matcher, library: Library
) -> dict[Target, Recommendation]:
    """Those that matching again would give."""
    try:
        stored = store.load_cache(workspace.path, workspace.range_id, _CACHE)
        kept = decode(stored, dict[str, Recommendation])
    except (UserError, ValueError):
        return {}
    targets = with_ids(library.targets, (key.partition(" ")[0] for key in kept))
    keys = zip(targets, _keys(matcher, library, targets), strict=True)
    return {target: kept[key] for target, key in keys if key in kept}


def _keys(matcher: Matcher, library: Library, targets: Sequence[Target]) -> list[str]:
    """For each, its id and a digest of all that its recipe rests on."""
    known, samples = matcher.experience, matcher.samples
    settings = replace(
        matcher.library.settings, bench=Bench(), lab=Lab(), processes=None, leftovers=()
    )
    steering = settings.steering  # whose sets have no order of their own
    limits = sorted(steering.required), sorted(steering.banned)
    settings = replace(
        settings, steering=replace(steering, required=frozenset(), banned=frozenset())
    )
    models = __version__, METHOD_VERSION, matcher.kind, matcher.trained.held_out.rows
    taught = samples.amounts, samples.curves, samples.conditions.substrate, known.names
    marks = known.proven, known.approved, limits, samples.conditions.film_weight
    basis = hashlib.sha256(encode((models, taught, marks, settings, matcher.library.colorants)))
    keys = []
    library.histories_of([each.id for each in targets])
    for target in targets:
        digest = basis.copy()
        digest.update(encode((target, library.trials_of(target))))
        keys.append(f"{target.id} {digest.hexdigest()[:32]}")
    return keys
