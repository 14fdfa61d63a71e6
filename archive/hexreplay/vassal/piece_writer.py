"""Writes the commands that bring VASSAL's pieces, stacks and decks to a position."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

from hexreplay.vassal.decks import deck_type, starts_face_down
from hexreplay.vassal.faces import own_face
from hexreplay.vassal.maps import Map
from hexreplay.vassal.passwords import NOBODY, is_owned_by_a_side
from hexreplay.vassal.sequence_encoding import join, join_traits, split, split_fields
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.pieces import WAITING, Piece, PieceId, Place, Point

_NULL = "null"
_ANYONE_MAY_UNMASK = f"{NOBODY};true|0"


class _Stack(NamedTuple):
    id: str
    key: tuple[int, str]
    """Its drawing layer, and the log's own stack that it stands for."""
    members: tuple[PieceId, ...]


def _where(place: Place) -> list[str]:
    return [*map(str, (place.map, place.x, place.y) if isinstance(place, Point) else (_NULL, 0, 0))]


def _unowned(trait: str, state: str, sides: Mapping[str, str]) -> str:
    """Free a trait of its owner, since only a password that is not kept could unlock it."""
    if trait.startswith("obs;"):
        return f"{_NULL};" if state in ("", _NULL) else _ANYONE_MAY_UNMASK
    if trait.startswith("hide;"):
        return sides.get(state, _NULL)
    return "" if trait.startswith("restrict;") else state


def _hidden_by_side(trait: str) -> str:
    """Make an Invisible trait answer to a side, which anyone may take, and not to a password."""
    if not trait.startswith("hide;") or is_owned_by_a_side(trait):
        return trait
    return join([*split_fields(trait, ";", 4), "side:", *split(trait, ";")[5:]], ";")


def sides_by_player(header: Header) -> dict[str, str]:
    """Return the side of each player who has only ever had one."""
    names = [name for _, name in header.players]
    return {name: side for side, name in header.players if names.count(name) == 1}


def add_command(name: str, types: str, state: str) -> str:
    return "+/" + join([name, types, state], "/")


def change_command(name: str, *states: str) -> str:
    """Return the command that gives a piece a new state. The old one may follow it."""
    return "D/" + join([name, *states], "/")


def _move_command(name: PieceId, start: Place, end: Place, under: str) -> str:
    # The last field would be the mover's password.
    return "M/" + join([name, *_where(end), under, *_where(start), _NULL, _NULL], "/")


class PieceWriter:
    """Remembers what VASSAL has been given, and writes only how a later position differs."""

    def __init__(self, maps: Mapping[str, Map], events: Sequence[ev.Event], header: Header) -> None:
        """``maps`` are the module's, if it is known. ``events`` are all those of the game."""
        self._maps = maps
        self._sides = sides_by_player(header)
        self._invisible = {
            each.piece
            for each in events
            if isinstance(each, ev.Concealed) and each.concealment == "invisible"
            if each.owner in self._sides
        }
        self._pieces: dict[PieceId, Piece] = {}
        self._stacks: dict[Place, list[_Stack]] = {}
        self._decks: dict[Place, tuple[str, str]] = {}
        """The id and the state of each."""
        taken = {each.counter.id for each in events if isinstance(each, ev.Placed)}
        # Short, since the joining of logs takes a long id to be unique to one game.
        self._ids = (name for number in count(1) if (name := f"s{number}") not in taken)
        self._piles: dict[Place, Element] = {}
        self._arrivals: dict[PieceId, Place | None] = {}
        """Where each piece of this update comes from. None for one that has yet to be added."""
        self._restated: list[str] = []
        """What must wait until all who leave a stack have gone, or they would be on no map."""

    def start(self, board: Board) -> list[str]:
        """Return the commands that add a whole position, with the module's empty decks."""
        for name, each in self._maps.items():
            piles = each.draw_piles(board.maps.get(name)).items()
            self._piles |= {Point(name, x, y): pile for (x, y), pile in piles}
        return self.update(board, board.pieces, [*self._piles, *board.stacks])

    def update(
        self, board: Board, touched: Iterable[PieceId], places: Iterable[Place] = ()
    ) -> list[str]:
        """Return the commands for what has become of some pieces, and of their stacks."""
        commands: list[str] = []
        sites, self._arrivals, self._restated = dict.fromkeys(places), {}, []
        for name in touched:
            was, now = self._pieces.pop(name, None), board.pieces[name]
            sites.update((each.place, None) for each in (was, now) if each)
            on_map = isinstance(now.place, Point)
            # VASSAL cannot move a stacked piece to no map, nor change what a piece is.
            leaves = was and not on_map and was.place != now.place
            if was and (leaves or was.counter.traits != now.counter.traits):
                commands.append(f"-/{name}")
                was = None
            if not on_map and now.place != WAITING:
                continue
            self._pieces[name] = now
            if not was and not on_map:
                commands.append(self._add(name))
            elif not was or was.place != now.place:
                self._arrivals[name] = was.place if was else None
            if was and was.states != now.states:
                new, old = self._state(now, was.place), self._state(was, was.place)
                commands += [change_command(name, new, old)] * (new != old)
        for site in (each for each in sites if isinstance(each, Point)):
            is_deck = site in self._piles or site in board.decks
            commands += (self._settle_deck if is_deck else self._settle_stacks)(board, site)
        return commands + self._restated

    def _add(self, name: PieceId) -> str:
        piece = self._pieces[name]
        traits = [*map(_hidden_by_side if name in self._invisible else str, piece.counter.traits)]
        return add_command(name, join_traits(traits), self._state(piece, piece.place))

    def _state(self, piece: Piece, place: Place) -> str:
        slot, *pairs = split(piece.states[-1], ";")
        basic = join([*_where(place), slot, str(len(pairs) // 2), *pairs], ";")
        outer = zip(piece.counter.traits, piece.states[:-1], strict=False)
        return join_traits([*(_unowned(*each, self._sides) for each in outer), basic])

    def _arrive(self, members: Sequence[PieceId], site: Point) -> Iterator[str]:
        for under, name in zip((_NULL, *members), members, strict=False):
            if name in self._arrivals:
                start = self._arrivals[name]
                yield _move_command(name, start, site, under) if start else self._add(name)

    def _settle_deck(self, board: Board, site: Point) -> Iterator[str]:
        cards, pile = board.stacks.get(site, ()), self._piles.get(site, Element("DrawPile"))
        down = board.decks[site] == "face-down" if site in board.decks else starts_face_down(pile)
        state = join([*_where(site), str(down).lower(), join(cards, ",")], ";")
        yield from self._arrive(cards, site)
        name, old = self._decks.get(site) or (next(self._ids), "")
        self._decks[site] = name, state
        if not old:
            yield add_command(name, deck_type(pile), state)
        elif old != state or not self._arrivals.keys().isdisjoint(cards):
            self._restated.append(change_command(name, state))

    def _layer(self, piece: Piece, game_map: Map | None) -> int | None:
        """Return the drawing layer on which a piece stacks. None if it does not stack."""
        layers = game_map.layer_property if game_map else ""
        face = own_face(piece.counter.traits, piece.states[:-1], layers)
        if not face.stacks or (game_map and not game_map.stacks):
            return None
        return game_map.layer(face.layer) if game_map else 0

    def _settle_stacks(self, board: Board, site: Point) -> Iterator[str]:
        before, arrivals, restated = self._stacks.pop(site, []), self._arrivals, self._restated
        layers = {each.id: self._layer(each, self._maps.get(site.map)) for each in board.at(site)}
        stacked = {name for stack in before for name in stack.members}
        for name in (each for each, layer in layers.items() if layer is None):
            if name in stacked:
                arrivals.setdefault(name, site)
            yield from self._arrive([name], site)
        keys = {n: (at, board.stack_ids[n]) for n, at in layers.items() if at is not None}
        stirred = False
        """Whether a lower stack changes, as it does when any piece that is moved here joins it."""
        for key, group in groupby(keys, keys.__getitem__):
            members = tuple(group)
            yield from self._arrive(members, site)
            # Only a new stack comes to the top, so those above a changed one are made anew.
            old = before.pop(0) if not stirred and before and before[0].key == key else None
            stack = _Stack(old.id if old else next(self._ids), key, members)
            self._stacks.setdefault(site, []).append(stack)
            state = join([*_where(site), *members], ";")
            stayed = old and tuple(n for n in old.members if n in layers and n not in arrivals)
            if stirred:
                restated.append(add_command(stack.id, "stack", state))
            elif not old:
                yield add_command(stack.id, "stack", state)
            elif stayed != members:
                restated.append(change_command(stack.id, state))
            stirred |= bool(stacked and stayed != members) or any(map(arrivals.get, keys))
        restated += (f"-/{stack.id}" for stack in before)
