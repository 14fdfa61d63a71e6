"""The stored records that are not events of play. Add fields with defaults, and rename none.

A game's own stream describes it. Its steps are in one further stream for each line, and its notes,
sources and grants have streams of their own, as do each article, the packs and the accounts.
"""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from hexreplay.vassal.joins import Join, JoinChoices
from hexreplay.vassal.settings import VassalSettings
from hexreplay_engine.model.game import GameId, Header, LineId, StepId
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import PieceId, Point
from hexreplay_engine.notation.log_text import LogText

Outcome: TypeAlias = Literal["won", "draw", "unfinished", "unclear"]
_OF_THE_HEADER = ("name", "players", "date", "tags", "result", "pack")


class Details(Struct, frozen=True, omit_defaults=True):
    """A user's overrides of a game's description. None leaves a field as the log gives it."""

    name: str | None = None
    players: tuple[tuple[str, str], ...] | None = None
    date: str | None = None
    tags: tuple[str, ...] | None = None
    result: str | None = None
    """Its wording."""
    pack: str | None = None
    outcome: Outcome | None = None
    """As chosen from the list, where ``unclear`` is an ending with no winner. None goes by the
    wording."""
    winner: str | None = None
    """The side, if the outcome that was chosen is ``won``."""
    kept_winner: tuple[str, str] | None = None
    """A wording that uses a name which has since been changed, and the side that it meant."""
    revealed: bool = False
    """The owner shows the hidden pieces to every reader, though the game may not be over."""
    ended_by_editor: bool = False
    """Someone other than the owner recorded the ending, so it reveals nothing."""

    def applied_to(self, header: Header) -> Header:
        edited = {field: getattr(self, field) for field in _OF_THE_HEADER}
        return replace(header, **{k: v for k, v in edited.items() if v is not None})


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
    chosen: JoinChoices
    at: str
    line: LineId
    head: str
    """The hash of the line's last event, so that events cut from its end would be missed."""
    carried: tuple[LineId, ...] = ()
    """The variations that now have a copy on a new main line."""


class LineBegun(Record, frozen=True):
    """Heads the line's own stream, so that a link need name nothing but the line."""

    game: GameId


class VariationPlayed(Record, frozen=True):
    """Closes every addition to a variation."""

    line: LineId
    head: str
    """The hash of the line's last event, so that events cut from its end would be missed."""
    at: str
    author: str = ""
    repeats: int = 0


class StepCorrected(Record, frozen=True):
    """A correction, in enough detail to repeat it on a later log that has the same mistake."""

    line: LineId
    replaces: LineId
    step: int
    inserted: int
    """How many steps of the new line, from the same number on, stand in its place."""
    at: str
    dropped: tuple[int, ...] = ()
    """Later steps that could no longer be read, and were left out."""
    carried: tuple[LineId, ...] = ()
    """The variations that now have a copy on the new line."""


class LineLabelled(Record, frozen=True):
    """Names a variation, and hides or shows it."""

    line: LineId
    at: str
    name: str = ""
    hidden: bool = False


Glyph: TypeAlias = Literal["", "!", "?", "!!", "??", "!?", "?!"]
Acceptance: TypeAlias = Literal["", "agreed", "house rule"]


class Shape(Struct, frozen=True, omit_defaults=True):
    """A drawing. An arrow or a front runs through its places. A circle has its centre and then,
    unless it just rings one hex, a place on its rim. A label has one place."""

    kind: Literal["arrow", "circle", "hexes", "front", "label"]
    places: tuple[Hex | Point, ...]
    colour: Literal["red", "blue", "green", "gold", "black"] = "red"
    text: str = ""


class Note(Struct, frozen=True, omit_defaults=True):
    """What one author has to say at a step: any of a comment, a glyph, a bookmark and drawings."""

    id: str
    step: StepId
    author: str = ""
    text: str = ""
    """Markdown."""
    unit: PieceId = ""
    hex: Hex = ""
    """With ``unit``, what the comment is about, if not the step as a whole."""
    glyph: Glyph = ""
    bookmark: bool = False
    shapes: tuple[Shape, ...] = ()

    @property
    def slot(self) -> tuple[str, ...]:
        """An author has one note on each thing at a step."""
        return self.step, self.author, self.unit, self.hex

    @property
    def is_blank(self) -> bool:
        return not (self.text or self.glyph or self.bookmark or self.shapes)


class NoteWritten(Record, frozen=True):
    """The whole of a new note, or of a new revision."""

    note: Note
    at: str
    line: LineId | None = None
    """The line along which its ``#127`` links count. None if that was not recorded."""
    carried: bool = False
    """Its step had been replaced already, so this edit was made on the new step too."""


class NoteRemoved(Record, frozen=True):
    id: str
    at: str


class FindingAccepted(Record, frozen=True):
    """Marks the referee's findings under a rule as agreed, or as a house rule."""

    rule: str
    step: StepId | None
    """None for every finding under the rule, in the whole game."""
    acceptance: Acceptance
    """Empty takes an earlier acceptance back."""
    at: str
    author: str = ""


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


ArticleChange: TypeAlias = Literal[
    "edited", "appended", "restored", "withdrawn", "reinstated", "set aside"
]


class StepLink(Struct, frozen=True):
    """The step that a ``#127`` means, in the passage that begins on a line of the text."""

    line: int
    number: int
    game: str
    at: StepId


class ArticleRevised(Record, frozen=True):
    """The whole of an article as it then stood, so that its last record alone describes it."""

    title: str
    text: str
    """Markdown, with its blocks."""
    at: str
    author: str = ""
    withdrawn: bool = False
    change: ArticleChange = "edited"
    links: tuple[StepLink, ...] | None = None
    """None if they were not recorded, and have to be worked out."""


class ArticleListed(Record, frozen=True):
    """Adds an article to the stream that lists them all."""

    slug: str


class PackEdited(Record, frozen=True):
    """One new version of a pack. The first creates it."""

    title: str
    pack: str
    """Empty for a title of one's own."""
    version: int
    part: str
    """What two people cannot edit at once, such as ``map``. Empty for the whole pack."""
    summary: str
    files: dict[str, str]
    """The whole new text of each file that changed, in the shapes of ``titledata/packs.py``.
    An empty one is removed."""
    at: str


class PackRemoved(Record, frozen=True):
    title: str
    pack: str
    at: str


Visibility: TypeAlias = Literal["private", "unlisted", "public"]


class Grant(Struct, frozen=True, omit_defaults=True):
    """Who owns a game, an article or a pack, who edits it, and who may see it."""

    owner: str = ""
    """Empty for what was made with no account, which is the administrators'."""
    editors: tuple[str, ...] = ()
    visibility: Visibility = "private"
    seats: tuple[tuple[str, str], ...] = ()
    """For a game, each account with the side or player whose hidden pieces it may see."""


class Granted(Record, frozen=True):
    grant: Grant
    by: str
    at: str


class AccountOpened(Record, frozen=True):
    name: str
    password: str
    """Its salted hash."""
    at: str
    admin: bool = False
    invitation: str = ""


class AccountChanged(Record, frozen=True):
    name: str
    at: str
    password: str | None = None
    admin: bool | None = None
    disabled: bool | None = None
    invitation: str = ""
    quota: int | None = None
    """Its share of the disk, in megabytes."""


class InvitationMade(Record, frozen=True):
    digest: str
    expires: str
    by: str
    account: str = ""
    """Set if it is for choosing a new password, and not for joining."""


class TokenIssued(Record, frozen=True):
    digest: str
    account: str
    label: str
    at: str


class TokenRevoked(Record, frozen=True):
    digest: str
    at: str


class SignedOut(Record, frozen=True):
    digest: str
    """The hash of the secret in the cookie, which a copy of the cookie has too."""
    at: str
