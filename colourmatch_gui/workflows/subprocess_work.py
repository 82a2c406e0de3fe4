"""Long work in a process of its own, which leaves the window its interpreter and can be stopped."""

import io
import multiprocessing
import os
import pickle
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from dataclasses import fields, is_dataclass
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from colourmatch_gui.errors import UserError
from colourmatch_gui.threads import use_one_blas_thread

Item = TypeVar("Item")
Result = TypeVar("Result")
# A process takes about as long to start as this many targets take to match.
_WORTH_A_PROCESS = 50
_NEWS, _RESULT, _ERROR = range(3)


def run_in_subprocess(
    work: Callable[[Callable[[Any], None]], Result],
    hear: Callable[[Any], None],
    check: Callable[[], None],
) -> Result:
    """Runs `work`, which must pickle. What it passes to its one argument arrives at `hear`.

    `check` is called often, and stops the work by raising.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    process.start()
    theirs.close()
    try:
        ours.send_bytes(_pickled(work))
        while True:
            check()
            if ours.poll(0.05):
                kind, message = ours.recv()
                if kind == _ERROR:
                    raise message
                if kind == _RESULT:
                    result: Result = message
                    return result
                hear(message)
    except (EOFError, ConnectionError):
        raise UserError("The work was stopped from outside, perhaps for want of memory") from None
    finally:
        process.kill()
        process.join()
        ours.close()


def share_out(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    hear: Callable[[int, Result], None],
    check: Callable[[], None] = lambda: None,
    here: bool = False,
) -> None:
    """Does `work` on each item, with a process on each core, and tells `hear` its place and result.

    With `here`, this process is one of them, and a few items start no other.
    """
    count = max(min(os.cpu_count() or 1, len(items) // _WORTH_A_PROCESS), 1)
    shares = [list(enumerate(items))[at::count] for at in range(count)]
    own = shares.pop(0) if here else []
    hearing, ended = threading.Lock(), threading.Event()

    def heard(news: tuple[int, Result]) -> None:
        with hearing:
            hear(*news)

    def go_on() -> None:
        check()
        if ended.is_set():
            raise CancelledError

    with ThreadPoolExecutor(count) as pool:
        others = [
            pool.submit(run_in_subprocess, partial(_work_through, work, share), heard, go_on)
            for share in shares
        ]
        try:
            for at, item in own:
                heard((at, work(item)))
            for each in as_completed(others):
                each.result()
        finally:
            ended.set()


def _work_through(
    work: Callable[[Item], object], share: list[tuple[int, Item]], tell: Callable[[object], None]
) -> None:
    for at, item in share:
        tell((at, work(item)))


class _WithoutCaches(pickle.Pickler):
    """Sends only a dataclass's own fields. Another thread may be adding to its caches."""

    def reducer_override(self, thing: Any) -> Any:
        kind: Callable[..., object] = type(thing)
        if not is_dataclass(thing) or isinstance(thing, type):
            return NotImplemented
        own = {each.name: getattr(thing, each.name) for each in fields(thing) if each.init}
        return partial(kind, **own), ()


def _pickled(work: object) -> bytes:
    _WithoutCaches(parcel := io.BytesIO()).dump(work)
    return parcel.getvalue()


def _serve(parent: Connection) -> None:
    use_one_blas_thread()
    sending = threading.Lock()

    def send(kind: int, message: object) -> None:
        with sending:
            parent.send((kind, message))

    try:
        send(_RESULT, parent.recv()(lambda news: send(_NEWS, news)))
    except (EOFError, ConnectionError):
        pass  # the window has gone
    except UserError as error:
        send(_ERROR, error)
    except Exception:
        send(_ERROR, RuntimeError(traceback.format_exc()))
