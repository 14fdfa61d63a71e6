"""Failures that a user can understand and act on. Each message is a whole sentence."""


class ArchiveError(Exception):
    """The archive cannot do what was asked."""


class NotFoundError(ArchiveError):
    """There is no such game, unit, line or step."""


class ConflictError(ArchiveError):
    """Someone else wrote to the same thing first."""


class RefusedError(ArchiveError):
    """What was asked for makes no sense, or is past a limit. Nothing was stored."""
