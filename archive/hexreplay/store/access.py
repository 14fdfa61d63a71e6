"""The questions that an archive asks about whoever is using it."""

from typing import Literal, TypeAlias

from hexreplay.store import grants
from hexreplay_engine.model.game import Header, LineId

Right: TypeAlias = Literal["list", "read", "edit", "share"]


class Access:
    """The keeper's access, which allows everything. ``auth.visitor_access`` has a visitor's."""

    account = ""

    def may(self, thing: grants.Resource, right: Right) -> bool:
        return True

    def require(self, thing: grants.Resource, right: Right) -> None:
        """Raise, unless it is allowed, an error that tells no more than the visitor may know."""

    def seat(self, game_id: str) -> str | None:
        """Return whose view of a game with hidden pieces is allowed: empty for a spectator's,
        and None for the whole truth."""
        return None

    def hidden_lines(self, game_id: str) -> frozenset[LineId]:
        """Return the variations that must not be known of."""
        return frozenset()

    def note_opened(self, header: Header) -> None:
        """Note that a game has been opened, since it is shown with its unlisted pack."""

    def lacks_pack(self, header: Header) -> bool:
        """Return whether a game's pack is kept back, so that it must be shown without."""
        return False

    def own_seed(self, seed: str) -> str:
        """Return what a new game's id is made from."""
        return seed
