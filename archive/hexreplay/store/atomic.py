"""Writes a file so that a failure, or a full disk, leaves the one that was there."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

_T = TypeVar("_T")
_RETRY_SECONDS = (0.001, 0.003, 0.01, 0.03, *[0.1] * 10)


def retrying(action: Callable[[], _T]) -> _T:
    """Do something to a file, and try again for a second if that is not permitted.

    Windows lets no file be replaced or deleted while a reader or a virus scanner has it open, nor
    opened while it is being replaced.
    """
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            return action()
        time.sleep(seconds)
    return action()


@contextmanager
def open_for_writing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """Open a new file beside ``path``, and rename it to ``path`` once it is whole.

    A link is followed, and a pipe or a device is simply written to. The new file has the old
    one's permissions, unless it is ``private`` to its owner.
    """
    if path.exists() and (not path.is_file() or _is_descriptor(path)):
        with path.open("wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    if replaces := os.path.lexists(target):
        retrying(lambda: target.open("ab")).close()  # A rename would ignore that it is read-only.
    draft = target.with_name(f".hexreplay-{secrets.token_hex(8)}")
    try:
        draft.touch(0o600 if private or replaces else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if replaces and not private:
            shutil.copymode(target, draft)
        replace(draft, target)
    finally:
        delete(draft)


def write_bytes(path: Path, data: bytes) -> None:
    with open_for_writing(path) as file:
        file.write(data)


def replace(source: Path, target: Path) -> None:
    retrying(lambda: source.replace(target))


def delete(path: Path) -> None:
    retrying(lambda: path.unlink(missing_ok=True))


def _is_descriptor(path: Path) -> bool:
    """Whether it is such as /dev/stdout: whoever holds that open would not see a new file."""
    if path.parent.resolve() == Path("/dev/fd").resolve():
        return True
    return path.is_symlink() and _is_descriptor(path.parent / path.readlink())
