"""A library's trained models, which keep up with new samples and are retrained when they must."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from colourmatch_gui.errors import UserError
from colourmatch_gui.library import store
from colourmatch_gui.library.encoding import decode, encode
from colourmatch_gui.library.jobs import jobs_touched
from colourmatch_gui.library.lists import with_ids
from colourmatch_gui.library.records import Library, Settings
from colourmatch_gui.library.teaching import teaching_trials
from colourmatch_gui.matching.experience import Experience
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.models.forward import ModelKind
from colourmatch_gui.models.training_set import TrainingSet, training_set
from colourmatch_gui.training.cache import StoredModels
from colourmatch_gui.training.cross_validation import learn_new_rows, train
from colourmatch_gui.training.result import TrainingResult
from colourmatch_gui.training.suspects import suspects
from colourmatch_gui.workflows.libraries.demo import demo_library, demo_models
from colourmatch_gui.workflows.libraries.workspace import Workspace


class TrainedLibrary(NamedTuple):
    """Models, with the library as it stood when they last learnt from it."""

    library: Library
    samples: TrainingSet
    trained: TrainingResult

    def experience(self) -> Experience:
        """Slow for a large library, so the window has a worker find it."""
        return Experience.of(*self)

    def matcher(
        self,
        kind: ModelKind | None = None,
        library: Library | None = None,
        experience: Experience | None = None,
    ) -> Matcher:
        """With the best model unless told, under the settings of `library` if that has moved on."""
        known = experience or self.experience()
        return Matcher.of(library or self.library, known, kind or self.trained.best)

    def can_serve(self, library: Library) -> bool:
        """Out-of-date models still answer, so long as the colorants and unit are the same."""
        return _ingredients(self.library) == _ingredients(library)

    def encoded(self) -> bytes:
        """For models that were just trained in full, to keep in the library's file."""
        return encode(StoredModels.of(*self))

    def following(self, library: Library, samples: TrainingSet) -> "TrainedLibrary | None":
        """The same models, for a library that has moved on but has just the same rows."""
        if len(samples) != len(self.samples):
            return None
        order = StoredModels.of(*self).order_of(library, samples)
        return None if order is None else TrainedLibrary(library, samples.take(order), self.trained)

    def held_aside(self) -> dict[str, str]:
        """Why each trial that is too doubtful to learn from is so, by its id."""
        if not len(self.trained.doubts.held_aside):
            return {}
        trials = {each.id for each in teaching_trials(self.library)}
        return {it.sample_id: it.reason for it in suspects(*self) if it.sample_id in trials}


def _ingredients(library: Library) -> list[tuple[str, str, str]]:
    return [(each.id, each.role, library.settings.unit) for each in library.colorants]


def may_change_models(before: Library, after: Library) -> bool:
    """A quick test that errs toward True."""
    return (
        before.samples is not after.samples
        or before.backings is not after.backings
        or _ingredients(before) != _ingredients(after)
        or (before.settings.optics, before.settings.cpann)
        != (after.settings.optics, after.settings.cpann)
        or _lessons_differ(before, after)
    )


def _lessons_differ(before: Library, after: Library) -> bool:
    jobs = jobs_touched(before, after)
    return _lessons(before, jobs) != _lessons(after, jobs)


def _lessons(library: Library, jobs: set[str]) -> list[bytes]:
    """All that is learnt from the measured lab trials of these targets."""
    targets = with_ids(library.targets, jobs)
    histories = library.histories_of([each.id for each in targets])
    return [
        encode((it.id, it.reading, it.recipe.amounts, it.status, target.name, target.reading))
        for target, history in zip(targets, histories, strict=True)
        for it in history
        if it.reading and not it.bulk
    ]


def from_stored(library: Library, samples: TrainingSet, stored: bytes) -> TrainedLibrary | None:
    """With any new samples and trials learnt. None if the library must be trained in full."""
    try:
        models = decode(stored, StoredModels)
    except ValueError:  # missing, damaged, or another release's
        return None
    if (order := models.order_of(library, samples)) is None:
        return None
    samples, trained = samples.take(order), models.trained
    if len(samples) > len(models.rows):
        trained = learn_new_rows(trained, samples, len(models.rows))
    return TrainedLibrary(library, samples, trained)


def trained_afresh(
    library: Library, progress: Callable[[float], None] = lambda _: None, folds: int = 5
) -> TrainedLibrary:
    samples = training_set(library)
    return TrainedLibrary(
        library,
        samples,
        train(samples, library.settings.optics, library.settings.cpann, progress, folds),
    )


def encoded_training(
    samples: TrainingSet, settings: Settings, progress: Callable[[float], None]
) -> bytes:
    """Arrays in and bytes out, which is all that need pass to and from another process."""
    return encode(train(samples, settings.optics, settings.cpann, progress))


def decoded_training(library: Library, samples: TrainingSet, encoded: bytes) -> TrainedLibrary:
    return TrainedLibrary(library, samples, decode(encoded, TrainingResult))


def keep_models(workspace: Workspace, models: bytes) -> None:
    # A library that cannot be written to still matches; it is only trained again next time.
    with suppress(UserError):
        store.save_models(workspace.path, models, workspace.range_id)


def open_trained(path: Path, progress: Callable[[float], None] = lambda _: None) -> TrainedLibrary:
    return models_for(Workspace(path), progress)


def models_for(
    workspace: Workspace, progress: Callable[[float], None] = lambda _: None
) -> TrainedLibrary:
    library, stored = workspace.library, store.load_models(workspace.path, workspace.range_id)
    modelled = from_stored(library, training_set(library), stored)
    if modelled is None:
        modelled = trained_afresh(library, progress)
        keep_models(workspace, modelled.encoded())
    return modelled


def open_demo() -> TrainedLibrary:
    """The demo as it ships, whatever has been done to the user's copy."""
    library = demo_library()
    return from_stored(library, training_set(library), demo_models()) or trained_afresh(library)
