"""Plays VASSAL's piece commands the way VASSAL does, noting what each step changed."""

import re
from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct, field

from hexreplay.vassal.faces import own_face
from hexreplay.vassal.maps import Map
from hexreplay.vassal.passwords import scrub_trait_definition
from hexreplay.vassal.sequence_encoding import (
    parse_piece_command,
    split,
    split_fields,
    split_traits,
)
from hexreplay_engine import limits
from hexreplay_engine.model.events import Deck
from hexreplay_engine.model.pieces import Point
from hexreplay_engine.problems import UnreadableError

_LAYER = re.compile(r";@@([0-9]+)$")


class Container(Struct, eq=False, gc=False):
    """A stack or a deck."""

    id: str
    at: Point | None = None
    members: list[str] = field(default_factory=list)
    deck: Deck = ""
    layer: str = ""
    """The number of its drawing layer, where the log gives one."""


class TablePiece(Struct, gc=False):
    """A piece. Inside a container, its own location is stale and the container's is right."""

    types: tuple[str, ...]
    states: tuple[str, ...]
    own: Point | None
    container: Container | None = None

    @property
    def at(self) -> Point | None:
        return self.container.at if self.container else self.own

    @property
    def hidden_by(self) -> str:
        pairs = zip(self.types, self.states, strict=True)
        owner = next((state for trait, state in pairs if trait.startswith("hide;")), "")
        return "" if owner == "null" else owner


@lru_cache(maxsize=limits.PIECES.most)
def _point(map_name: str, x: str, y: str) -> Point | None:
    if map_name in ("", "null"):
        return None
    try:
        point = Point(map_name, int(x), int(y))
    except ValueError as error:
        raise UnreadableError("A piece's position is not a pair of numbers.") from error
    if max(abs(point.x), abs(point.y)) >= 2**31:
        raise UnreadableError("A piece's position is beyond any map.")
    return point


@lru_cache(maxsize=limits.PIECES.most)
def _traits(types: str) -> tuple[str, ...]:
    """Every log of a game defines the same pieces again. They share one copy."""
    return tuple(map(scrub_trait_definition, split_traits(types)))


@lru_cache(maxsize=limits.PIECES.most)
def _piece(types: str, state: str) -> tuple[tuple[str, ...], tuple[str, ...], Point | None]:
    """A piece's traits, their states and its place."""
    traits = _traits(types)
    states = (split_traits(state) + [""] * len(traits))[: len(traits)]
    return traits, tuple(states), _point(*split_fields(states[-1], ";", 3))


@lru_cache(maxsize=limits.PIECES.most)
def _contents(state: str, is_deck: bool) -> tuple[Point | None, Deck, str, list[str]]:
    """A container's place, which way up a deck is, a stack's layer, and the pieces in it."""
    parts = split(state, ";")
    *where, face_down, cards = (parts + [""] * 5)[:5]
    names = list(dict.fromkeys(split(cards, ",") if is_deck else parts[3:]))
    if is_deck:
        return _point(*where), "face-down" if face_down == "true" else "face-up", "", names
    layer = _LAYER.search(state[-12:])
    return _point(*where), "", layer[1] if layer else "", names


class PieceTable:
    """Every piece, stack and deck of a game, as VASSAL holds them."""

    def __init__(self, maps: Mapping[str, Map]) -> None:
        """``maps`` are the module's, if it is known."""
        self._maps = maps
        self.tokens: dict[str, TablePiece] = {}
        self.visited: dict[str, list[Point | None]] = {}
        """For each piece touched since the last report, the places that it has been."""
        self.shuffled: dict[str, Container] = {}
        self.unknown = 0
        self.mover = ""
        """The id of the player who last dragged something, since the last report."""
        self._containers: dict[str, Container] = {}
        self._piles: dict[Point | None, list[Container]] = {}

    def run(self, command: str) -> None:
        """Apply a command that adds, removes, changes or moves a piece."""
        match command[0]:
            case "+":
                self._add(*parse_piece_command(command))
            case "-":
                self._remove(command[2:])
            case "D":
                self._change(*parse_piece_command(command))
            case _:
                name, map_name, x, y, under, *_, self.mover = parse_piece_command(command)
                self._move(name, _point(map_name, x, y), under, self.mover)

    def _touch(self, *pieces: str) -> None:
        for piece in pieces:
            token = self.tokens.get(piece)
            self.visited.setdefault(piece, []).append(token.at if token else None)

    def _take_out(self, piece: str) -> None:
        token = self.tokens[piece]
        if container := token.container:
            token.own, token.container = container.at, None
            container.members.remove(piece)

    def _put_in(self, pieces: list[str], container: Container, above: str | None = None) -> None:
        """At the top; or above a member, which is the bottom if it is none of them."""
        for piece in pieces:
            if (token := self.tokens[piece]).container:
                self._take_out(piece)
            token.container = container
            self.visited.setdefault(piece, []).append(container.at)
        members = container.members
        at = len(members) if above is None else members.index(above) + 1 if above in members else 0
        members[at:at] = pieces
        self.shuffled[container.id] = container

    def _place(self, container: Container, at: Point | None) -> None:
        if container.at and container in (pile := self._piles.get(container.at, [])):
            pile.remove(container)
        container.at = at
        if at:
            self._piles.setdefault(at, []).append(container)
        if container.members:
            self._touch(*container.members)

    def _add(self, name: str, types: str, state: str) -> None:
        if name in self.tokens or name in self._containers:
            self._remove(name)
        if types == "stack" or types.startswith("deck;"):
            self._containers[name] = Container(name, deck="" if types == "stack" else "face-up")
            self._fill(self._containers[name], state, "")
            return
        token = self.tokens[name] = TablePiece(*_piece(types, state))
        limits.PIECES.check(len(self.tokens))
        self.visited.setdefault(name, []).append(token.own)

    def _fill(self, container: Container, state: str, old: str) -> None:
        at, container.deck, layer, listed = _contents(state, bool(container.deck))
        container.layer = layer or container.layer
        if container.members:
            before = container.members if container.deck else _contents(old, False)[3]
            for piece in [p for p in container.members if p in before and p not in listed]:
                self._take_out(piece)
        self._place(container, at)
        self._put_in([*filter(self.tokens.__contains__, listed)], container, above="")

    def _remove(self, name: str) -> None:
        if name in self.tokens:
            self._take_out(name)
            del self.tokens[name]
            self._touch(name)
        elif container := self._containers.pop(name, None):
            self._place(container, None)
            for piece in list(container.members):
                self._take_out(piece)
        else:
            self.unknown += 1

    def _change(self, name: str, new: str, old: str) -> None:
        if container := self._containers.get(name):
            self._fill(container, new, old)
            return
        if not (token := self.tokens.get(name)):
            self.unknown += 1
            return
        before, states = split_traits(old) if old else [], list(token.states)
        for at, state in enumerate(split_traits(new)[: len(token.states)]):
            # Both sides often carry the same stale position, which must not be applied.
            if before[at : at + 1] == [state]:
                continue
            states[at] = state
            if at == len(token.states) - 1:
                point = _point(*split_fields(state, ";", 3))
                if (point and point.map) != (token.at and token.at.map):
                    self._take_out(name)
                token.own = point
        token.states = tuple(states)
        self._touch(name)

    def _move(self, name: str, to: Point | None, under: str, player: str) -> None:
        container = self._containers.get(name)
        if not container and name not in self.tokens:
            self.unknown += 1
            return
        pieces = list(container.members) if container else [name]
        beneath = self.tokens.get(under)
        host = beneath.container if to and beneath and beneath.at == to else None
        if not host or host is container:
            others = (each for each in self._piles.get(to, ()) if each is not container)
            host = next((each for each in others if self._takes(each, name, player)), None)
        if host and not (container and container.deck):
            known = under == "null" or under in host.members
            self._put_in(pieces, host, under if known else None)
        elif container:
            self._place(container, to)
        else:
            self._take_out(name)
            self.tokens[name].own = to
            self._touch(name)

    def _takes(self, host: Container, name: str, player: str) -> bool:
        """Whether a piece or a stack that is dropped on a container joins it."""
        if host.deck:
            return True
        stack = self._containers.get(name)
        arriving = [self.tokens[each] for each in (stack.members if stack else [name])]
        seen = [
            each
            for each in map(self.tokens.__getitem__, host.members)
            if each.hidden_by in ("", player)
        ]
        if not (arriving and seen and host.at):
            return False
        game_map = self._maps.get(host.at.map)
        ours, theirs = (
            own_face(top.types, top.states[:-1], game_map.layer_property if game_map else "")
            for top in (arriving[-1], seen[-1])
        )
        if not (ours.stacks and theirs.stacks):
            return False
        if game_map:
            return game_map.stacks and game_map.layer(ours.layer) == game_map.layer(theirs.layer)
        return not (stack and stack.layer and host.layer) or stack.layer == host.layer
