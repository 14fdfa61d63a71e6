"""Seekable files that cost no file handle of their own, so that thousands can be held at once."""

import io
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, BinaryIO

from hexreplay_engine import limits

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_BUFFER = 64 * 1024
Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class _FileSlice(io.RawIOBase):
    """Part of a file, which is opened only for the length of each read."""

    def __init__(self, opener: Opener, start: int, size: int) -> None:
        self._opener, self._start, self._size = opener, start, size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("A file has nothing before its start.")
        self._position = position
        return position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = self._take(len(view))
        view[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return self._take(self._size)

    def _take(self, most: int) -> bytes:
        if self._position >= self._size:
            return b""
        with self._opener() as file:
            file.seek(self._start + self._position)
            data = file.read(min(most, self._size - self._position))
        self._position += len(data)
        return data


def path_opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def open_lazily(path: Path) -> BinaryIO:
    """Open a file without holding a handle. If it cannot be opened, raise OSError at once."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
    return io.BufferedReader(_FileSlice(path_opener(path), 0, size), min(size + 1, _BUFFER))


def read_chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, limits.MEGABYTE), b"")


class Spool:
    """Many files, end to end in one nameless temporary file that lasts as long as the stack."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack

    @cached_property
    def _file(self) -> IO[bytes]:
        return self._stack.enter_context(tempfile.TemporaryFile())

    def add(self, parts: Iterator[bytes], limit: limits.Limit) -> BinaryIO:
        """Copy chunks to the spool, within a limit, and return them as a seekable file."""
        start, size = self._file.seek(0, os.SEEK_END), 0
        for part in parts:
            limit.check(size + len(part))
            # The parts may be coming from an earlier stretch of this same file.
            self._file.seek(start + size)
            size += self._file.write(part)
        return io.BufferedReader(_FileSlice(lambda: nullcontext(self._file), start, size))
