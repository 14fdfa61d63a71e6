"""Says in events what a step did to the pieces on the table."""

from functools import lru_cache
from itertools import groupby

from hexreplay.vassal.passwords import PasswordScrubber
from hexreplay.vassal.piece_commands import PieceTable, TablePiece
from hexreplay.vassal.sequence_encoding import split
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import WAITING, Concealment, Counter, Piece, Place

_HIDING: dict[str, Concealment] = {"hide": "invisible", "obs": "masked"}
_Outer = tuple[tuple[str, ...], tuple[str, ...], Concealment, str]
"""All a piece's traits but the last (if they held a password), their states, how they hide it,
and for whom."""
PieceCache = tuple[dict[object, Piece], dict[object, _Outer]]
"""What logs with the same players share, since each begins with most of the last one's pieces."""


class PieceEventBuilder:
    """Compares the table with what it last reported."""

    def __init__(self, table: PieceTable, passwords: PasswordScrubber, cache: PieceCache) -> None:
        self._table = table
        self._passwords = passwords
        self._pieces, self._outer = cache
        self._known: dict[str, Piece] = {}
        self._types: dict[str, tuple[str, ...]] = {}
        self._orders: dict[str, ev.Stacked] = {}

    def report(self) -> list[ev.Event]:
        """Return the net effect since the last call, since one action takes several commands."""
        table = self._table
        moves: dict[tuple[Place, tuple[Place, ...]], list[str]] = {}
        events: list[ev.Event] = []
        later: list[ev.Event] = []
        for name, visited in table.visited.items():
            token, before = table.tokens.get(name), self._known.pop(name, None)
            if not token:
                later += [ev.Eliminated(name)] if before else []
                continue
            if before and self._types[name] != token.types:
                before = None
            self._types[name] = token.types
            key = (name, token.types, token.states, token.at)
            if not (now := self._pieces.get(key)):
                now = self._pieces[key] = self._piece(name, token, before)
            self._known[name] = now
            if not before:
                events.append(ev.Placed(now.counter, now.place, now.states))
                if now.concealment:
                    later.append(ev.Concealed(name, now.concealment, now.owner))
                continue
            stops = [before.place, *filter(None, visited[:-1]), now.place]
            if path := tuple([place for place, _ in groupby(stops)][1:]):
                moves.setdefault((before.place, path), []).append(name)
            if before.states != now.states:
                pairs = enumerate(zip(before.states, now.states, strict=True))
                states = tuple([(at, new) for at, (old, new) in pairs if old != new])
                later.append(ev.TraitsChanged(name, states))
            if (now.concealment, now.owner) != (before.concealment, before.owner):
                later.append(ev.Concealed(name, now.concealment, now.owner))
        by, table.mover = self._passwords.name_of(table.mover), ""
        events += [ev.Moved(tuple(pieces), path, by=by) for (_, path), pieces in moves.items()]
        events += later
        for container in table.shuffled.values():
            order = ev.Stacked(tuple(container.members), container.id, container.deck)
            if order.pieces and (len(order.pieces) > 1 or order != self._orders.get(container.id)):
                self._orders[container.id] = order
                events.append(order)
        table.visited.clear()
        table.shuffled.clear()
        return events

    def _piece(self, name: str, token: TablePiece, before: Piece | None) -> Piece:
        passwords = self._passwords
        # Most pieces differ from some other only in the basic piece, which is the last trait.
        key = (token.types[:-1], token.states[:-1])
        if key not in self._outer:
            self._outer[key] = self._scrubbed(*key)
        traits, outer, concealment, owner = self._outer[key]
        types = traits + token.types[-1:] if traits else token.types
        counter = before.counter if before else Counter(name, traits=types)
        states = (*outer, passwords.scrub(_lasting(token.states[-1])))
        return Piece(
            counter, token.at or WAITING, concealment=concealment, owner=owner, states=states
        )

    def _scrubbed(self, traits: tuple[str, ...], given: tuple[str, ...]) -> _Outer:
        states = tuple(map(self._passwords.scrub_state, traits, given))
        hidden = {
            trait.partition(";")[0]: state
            for trait, state in zip(traits, states, strict=True)
            if trait.startswith(("hide;", "obs;")) and state not in ("", "null")
        }
        kind = next((kind for kind in _HIDING if kind in hidden), "")
        clean = tuple(map(self._passwords.scrub_trait, traits))
        return () if clean == traits else clean, states, _HIDING.get(kind, ""), hidden.get(kind, "")


@lru_cache(maxsize=4096)
def _lasting(basic_state: str) -> str:
    """The basic piece's slot id and properties, without its stale notes of where it has been."""
    slot, *pairs = split(basic_state, ";")[3:] or [""]
    kept = [
        text.replace(";", "\\;")
        for pair in zip(pairs[1::2], pairs[2::2], strict=False)
        if not pair[0].startswith(("Old", "Clicked"))
        for text in pair
    ]
    return ";".join([slot, *kept])
