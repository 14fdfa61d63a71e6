"""Hands slow drawing to other processes, so that it holds up no other request."""

import atexit
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import BoundedSemaphore, Timer
from typing import ParamSpec, TypeVar

from hexreplay.errors import RefusedError
from hexreplay.render import worker_process

MAX_WORKERS = min(max(os.cpu_count() or 2, 2), 4)
TIMEOUT_SECONDS = 60

_P = ParamSpec("_P")
_T = TypeVar("_T")
_places = BoundedSemaphore(MAX_WORKERS)
_idle: list["subprocess.Popen[bytes]"] = []


class DrawingError(RefusedError):
    """The process that was drawing took too long, or died."""


def _start_worker() -> "subprocess.Popen[bytes]":
    """Start a worker. It ends when its input is closed, as it is when this process ends."""
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", worker_process.__file__]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


def _end(worker: "subprocess.Popen[bytes]") -> None:
    worker.kill()
    with suppress(OSError):
        worker.communicate()


@atexit.register
def _end_all() -> None:
    while _idle:
        _end(_idle.pop())


def run(work: Callable[_P, _T], *arguments: _P.args, **_: _P.kwargs) -> _T:
    """Call one of the renderer's functions in a worker, and wait for its answer."""
    with _places:
        try:
            worker = _idle.pop()
        except IndexError:
            worker = _start_worker()
        assert worker.stdin
        assert worker.stdout
        (alarm := Timer(TIMEOUT_SECONDS, worker.kill)).daemon = True
        alarm.start()
        try:
            pickle.dump((work.__name__, arguments), worker.stdin, pickle.HIGHEST_PROTOCOL)
            worker.stdin.flush()
            answer: _T = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            _end(worker)
            raise DrawingError("This picture takes too much time or memory to draw.") from error
        finally:
            alarm.cancel()
        _idle.append(worker)
        return answer
