"""What a game's own stream holds. Its steps are in one further stream for each line."""

from msgspec import Struct

from hexreplay.store.details import Details
from hexreplay.vassal.joins import Arrangement, Join
from hexreplay.vassal.settings import VassalSettings
from hexreplay_engine.model.game import Header, LineId


class Record(Struct, frozen=True, omit_defaults=True):
    """A stored event that is not part of play."""


class GameDescribed(Record, frozen=True):
    """Begins a game. A later one replaces the header."""

    header: Header


class LineOpened(Record, frozen=True):
    """Adds a line, which forks from its parent at ``first_step``."""

    line: LineId
    parent: LineId | None = None
    first_step: int = 0
    reason: str = ""
    author: str = ""
    """Who made a variation or a correction."""


class MainLineChosen(Record, frozen=True):
    line: LineId


class ModuleAttached(Record, frozen=True):
    module: str
    name: str = ""


class SettingsChanged(Record, frozen=True):
    settings: VassalSettings


class DetailsEdited(Record, frozen=True):
    details: Details
    at: str = ""


class WithdrawalSet(Record, frozen=True):
    withdrawn: bool
    at: str = ""


class LogImported(Record, frozen=True):
    """Closes every import."""

    file: str
    at: str
    digest: str
    """The hash of the file's contents, once scrubbed."""
    fingerprint: str
    """What a repeat is known by: a typed game's stated orders as they then stood, or the digest."""
    line: LineId
    head: str
    """The hash of the line's last event, so that events cut from its end would be missed."""


class LogsJoined(Record, frozen=True):
    """Closes every joining of a VASSAL game's logs, and says how each was joined."""

    joins: tuple[Join, ...]
    chosen: Arrangement
    at: str
    line: LineId
    head: str
    """The hash of the line's last event, so that events cut from its end would be missed."""
    carried: tuple[LineId, ...] = ()
    """The variations that now have a copy on a new main line."""
