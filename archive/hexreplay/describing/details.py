"""What a user has changed of a game's description. It outlasts whatever later logs say."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from hexreplay_engine.game import Header


class Details(Struct, frozen=True, omit_defaults=True):
    """None leaves a field as the log gives it."""

    name: str | None = None
    players: tuple[tuple[str, str], ...] | None = None
    date: str | None = None
    tags: tuple[str, ...] | None = None
    result: str | None = None
    pack: str | None = None

    def applied_to(self, header: Header) -> Header:
        return replace(header, **{k: v for k, v in asdict(self).items() if v is not None})
