"""What the stream of a game's source texts holds."""

from datetime import datetime

from hexreplay.store.records import Record
from hexreplay_engine.model.game import GameId, Header
from hexreplay_engine.notation.log_text import LogText


class SourceKept(Record, frozen=True):
    """One message, file or sheet, as it was when an import read it."""

    passages: LogText
    kinds: tuple[str, ...]
    """What each line was taken for."""
    steps: tuple[int, int]
    """The first and last step that the import added to. They tell files of one name apart."""
    cut_short: bool = False
    """Only its beginning was imported, and only that is kept."""


class LogKept(Record, frozen=True):
    """A VASSAL log as it was read, so that a game's logs can be joined again in another order."""

    digest: str
    file: str
    header: Header
    steps: bytes
    """Its events, without passwords, as packed JSON."""
    saved: datetime | None = None
    zipped: datetime | None = None
    recovered: bool = False
    replaces: str = ""
    """The digest of an earlier reading of the same log."""


class ThreadBound(Record, frozen=True):
    """Ties a mail thread to a game. Its stream is named for the thread's first message."""

    game: GameId
