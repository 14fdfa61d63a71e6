"""What a user has changed of a game's description. It outlasts whatever later logs say."""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from hexreplay_engine.model.game import Header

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
