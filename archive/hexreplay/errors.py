"""Failures that a user can understand and act on. Each message is a whole sentence."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class ArchiveError(Exception):
    """The archive cannot do what was asked."""


class NotFoundError(ArchiveError):
    """There is no such game, unit, line or step."""


class ConflictError(ArchiveError):
    """Someone else wrote to the same thing first."""


class EditConflictError(ConflictError):
    """Two people have changed the same text, so trying again would fail again."""


class RefusedError(ArchiveError):
    """What was asked for makes no sense, or is past a limit. Nothing was stored."""


class ForbiddenError(ArchiveError):
    """Whoever asks may know of the thing, but may not do this with it."""


class BusyError(ArchiveError):
    """Too much has been asked for at once. It may be asked for again shortly."""


class DiskFullError(ArchiveError):
    """There is no room to write. What is stored can still be read."""


def disk_full_error(where: object) -> DiskFullError:
    return DiskFullError(
        f"The disk that holds {where} is full, or cannot be written. Nothing of this was stored, "
        "and what was there is unharmed. Make room, and try again."
    )


@contextmanager
def writing_to(where: object) -> Iterator[None]:
    """Report a failure of the block's files as a full disk."""
    try:
        yield
    except OSError as error:
        raise disk_full_error(where) from error
