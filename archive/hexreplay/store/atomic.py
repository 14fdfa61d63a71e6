"""Writes a file so that a failure, or a full disk, leaves the one that was there."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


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
        target.open("ab").close()  # A rename would take no notice of a read-only file.
    draft = target.with_name(f".hexreplay-{secrets.token_hex(8)}")
    try:
        draft.touch(0o600 if private or replaces else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if replaces and not private:
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with open_for_writing(path) as file:
        file.write(data)


def _is_descriptor(path: Path) -> bool:
    """Whether it is such as /dev/stdout: whoever holds that open would not see a new file."""
    if path.parent.resolve() == Path("/dev/fd").resolve():
        return True
    return path.is_symlink() and _is_descriptor(path.parent / path.readlink())
