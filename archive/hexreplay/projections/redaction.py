"""A line of play as one player or a spectator saw it, with nothing left in it of what was hidden.

A face-down piece is replaced by a stand-in with an id of its own, and by a new one each time that
it is turned down, since a piece's id would tell which it is.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as copy_with
from typing import Any, NamedTuple

from msgspec.structs import replace

from hexreplay.vassal.faces import face_of
from hexreplay.vassal.module import Module
from hexreplay.vassal.passwords import NOBODY
from hexreplay.vassal.undo_history import UndoHistory
from hexreplay_engine.analysis.review import Review
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Game, Header, Line, LineId
from hexreplay_engine.model.pieces import Concealment, Counter, OffMap, Piece, PieceId, Place, Point
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.titles import GameSetup

SPECTATOR = "a spectator"
BOOKKEEPING = ev.Source("what was hidden")
"""The source of events that only keep a redacted board true, and are no part of the story."""
UNSEEN = OffMap("waiting", "unseen")
_PRIVATE_NAME = re.compile(r"\b(?:hand|private|secret|hidden)\b", re.IGNORECASE)
_LISTS = ("pieces", "attackers", "defenders")


@dataclass(frozen=True)
class Secrets:
    """What a game keeps from whom, besides the pieces that its events conceal."""

    viewers: tuple[str, ...] = ()
    """The sides or players who each see it differently."""
    exist: bool = False
    actions: Mapping[str, str] = field(default_factory=dict)
    """Each action that is done in secret, with the side that does it."""
    covered_stacks: bool = False
    private_maps: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each hand or private window, with the players who may look at it."""


class CommonKnowledge(NamedTuple):
    """What a redacted line takes from the whole one, since it cannot be worked out from less."""

    setup: GameSetup | None
    undo_history: UndoHistory
    review: Review


def secrets_by_rule(steps: Sequence[ev.Step], sides: Sequence[str], words: Vocabulary) -> Secrets:
    """Return what a title's rules keep from each side in a game."""
    exist = words.covered_stacks or any(
        isinstance(event, ev.Concealed)
        or (isinstance(event, ev.Acted) and event.action in words.secrets)
        for step in steps
        for event in step
    )
    return Secrets(tuple(sides) if exist else (), exist, words.secrets, words.covered_stacks)


def secrets_in_vassal(steps: Sequence[ev.Step], header: Header, module: Module | None) -> Secrets:
    """Return what a VASSAL game's masks, decks and private windows keep from each player."""
    owners, talkers, maps, decks = dict[str, None](), dict[str, None](), set[str](), False
    for event in (event for step in steps for event in step):
        if isinstance(event, ev.Placed | ev.Moved):
            place = event.place if isinstance(event, ev.Placed) else event.path[-1]
            if isinstance(place, Point):
                maps.add(place.map)
        elif isinstance(event, ev.Stacked):
            decks = decks or event.deck == "face-down"
        elif isinstance(event, ev.Concealed) and event.concealment:
            owners[event.owner] = None
        elif isinstance(event, ev.Said):
            talkers[event.author] = None
    private = {}
    for name in maps:
        known = module.maps.get(name) if module else None
        # Without the module, only its name says that a map is someone's own.
        sides = known.private_to if known else () if _PRIVATE_NAME.search(name) else None
        if sides is not None:
            private[name] = tuple(player for side, player in header.players if side in sides)
    exist = bool(owners or decks or private)
    players = dict.fromkeys([*owners, *([name for _, name in header.players] or talkers)])
    viewers = tuple(name for name in players if name not in ("", NOBODY)) if exist else ()
    return Secrets(viewers, exist, private_maps=private)


class _Redactor:
    def __init__(self, secrets: Secrets, viewer: str) -> None:
        self._secrets, self._viewer = secrets, viewer
        self._truth = Board()
        self._hidden: dict[PieceId, Concealment] = {}
        self._stand_ins: dict[PieceId, PieceId] = {}
        self._made = 0

    def _concealment(self, unit: PieceId) -> Concealment:
        truth, viewer, secrets = self._truth, self._viewer, self._secrets
        piece, place = truth.pieces[unit], truth.pieces[unit].place
        own = piece.concealment if piece.owner != viewer else ""
        if isinstance(place, Point):
            if viewer not in secrets.private_maps.get(place.map, (viewer,)):
                return "invisible"
            if own != "invisible" and truth.decks.get(place) == "face-down":
                return "masked"
        if secrets.covered_stacks and piece.hex and piece.side != viewer and not piece.concealment:
            return "" if truth.stacks[piece.hex][-1] == unit else "masked"
        return own

    def step(self, step: ev.Step) -> ev.Step:
        truth = self._truth
        named = dict.fromkeys(unit for event in step for unit in ev.pieces_in(event))
        earlier = {unit: truth.pieces[unit] for unit in named if unit in truth.pieces}
        for event in step:
            truth.apply(event)
        places = [each.place for each in (*earlier.values(), *map(truth.pieces.__getitem__, named))]
        places = [place for place in dict.fromkeys(places) if place in truth.stacks]
        if self._secrets.covered_stacks:
            for place in places:
                truth.apply(ev.Stacked((max(reversed(truth.at(place)), key=_strength).id,)))
        # One piece's move can cover or uncover another.
        around = (unit for place in places for unit in truth.stacks[place])
        now = {unit: self._concealment(unit) for unit in dict.fromkeys([*around, *named])}
        # A piece that is hidden from the moment that it is placed has never been seen.
        before = {unit: self._hidden.get(unit, "invisible" if now[unit] else "") for unit in now}
        events: list[ev.Event] = []
        for unit in (each for each in now if before[each] == "masked" and not now[each]):
            events += self._shown(earlier.get(unit) or truth.pieces[unit])
            before[unit] = ""
        events += (each for event in step for each in self._as_seen(event, before, now))
        changed = [unit for unit in now if before[unit] != now[unit]]
        for unit in changed:
            events += self._swapped(truth.pieces[unit], before[unit], now[unit])
        self._hidden |= now
        decks = [truth.at(place) for place in places if truth.decks.get(place) == "face-down"]
        events += (event for cards in decks for event in self._dealt_anew(cards))
        swapped = changed or any(event.source is BOOKKEEPING for event in events)
        if swapped or decks or self._secrets.covered_stacks:
            events += (event for place in places for event in self._restacked(place))
        return tuple(events or (ev.Acted("nothing", source=event.source) for event in step[:1]))

    def _restacked(self, place: Place) -> Iterator[ev.Event]:
        """Put what can be seen at a place in its true order. A deck stays a deck."""
        order = self._seen(self._truth.stacks[place], self._hidden)
        deck = self._truth.decks.get(place, "")
        if len(order) > 1 or (order and deck):
            yield ev.Stacked(order, deck=deck, source=BOOKKEEPING)

    def _dealt_anew(self, cards: list[Piece]) -> Iterator[ev.Event]:
        """Give a shuffled deck new stand-ins, or a seen card could be followed through it."""
        masked = [card for card in cards if card.id in self._stand_ins]
        made = [int(self._stand_ins[card.id].rpartition("-")[2]) for card in masked]
        for card in masked if made != sorted(made) else ():
            yield from self._swapped(card, "masked", "masked")

    def _seen(self, units: Sequence[PieceId], hidden: Mapping[PieceId, str]) -> tuple[PieceId, ...]:
        return tuple(
            self._stand_ins[unit] if hidden.get(unit) else unit
            for unit in units
            if hidden.get(unit) != "invisible"
        )

    def _as_seen(
        self, event: ev.Event, before: Mapping[PieceId, str], now: Mapping[PieceId, str]
    ) -> Iterator[ev.Event]:
        """Yield as much of an event as could be seen."""
        units = ev.pieces_in(event)
        hidden = {unit: "invisible" if now[unit] == "invisible" else before[unit] for unit in units}
        if isinstance(event, ev.Said) and event.report:
            return  # VASSAL's own reports may name a piece that its player was hiding.
        if isinstance(event, ev.Stacked) and event.deck == "face-down":
            return
        doer = self._secrets.actions.get(event.action) if isinstance(event, ev.Acted) else None
        if isinstance(event, ev.Acted) and doer not in (None, self._viewer):
            yield replace(event, pieces=(), where=(), detail="in secret")
        elif not any(hidden[unit] or now[unit] for unit in units):
            yield event
        elif isinstance(event, ev.Moved | ev.Stacked | ev.CombatDeclared | ev.SupportGiven):
            names = (name for name in _LISTS if hasattr(event, name))
            seen: dict[str, Any] = {n: self._seen(getattr(event, n), hidden) for n in names}
            if isinstance(event, ev.Stacked):
                seen["stack"] = ""
            if seen.get("pieces") or seen.get("defenders") or getattr(event, "ground", ()):
                yield replace(event, **seen)
        elif isinstance(event, ev.Placed) and hidden[units[0]] == "masked":
            yield ev.Moved(self._seen(units, hidden), (event.place,), source=event.source)
        elif isinstance(event, ev.Eliminated) and hidden[event.piece] != "invisible":
            yield replace(event, piece=self._seen(units, hidden)[0])
        elif isinstance(event, ev.Concealed) and not hidden[event.piece]:
            yield event

    def _withdrawn(self, unit: PieceId) -> Iterator[ev.Event]:
        if stand_in := self._stand_ins.pop(unit, None):
            yield ev.Moved((stand_in,), (UNSEEN,), source=BOOKKEEPING)

    def _shown(self, piece: Piece) -> Iterator[ev.Event]:
        yield from self._withdrawn(piece.id)
        yield ev.Placed(piece.counter, piece.place, piece.states, source=BOOKKEEPING)
        yield ev.Flipped(piece.id, piece.face, source=BOOKKEEPING)
        yield from (ev.Marked(piece.id, marker, source=BOOKKEEPING) for marker in piece.markers)

    def _swapped(self, piece: Piece, before: str, now: str) -> Iterator[ev.Event]:
        if not now:
            yield from self._shown(piece)
            return
        yield from self._withdrawn(piece.id)
        if not before:
            yield ev.Moved((piece.id,), (UNSEEN,), source=BOOKKEEPING)
        if now == "masked":
            self._made += 1
            name = self._stand_ins[piece.id] = f"hidden-unit-{self._made}"
            yield ev.Placed(_back(piece, name), piece.place, ("",), source=BOOKKEEPING)


def _strength(piece: Piece) -> int:
    """Return a unit's first factor. A log gives a stack no order, so the strongest is on top."""
    figure = re.match(r"\d+", piece.factors or piece.counter.factors)
    return int(figure[0]) if figure else -1


def _back(piece: Piece, name: PieceId) -> Counter:
    if not piece.counter.traits:
        return Counter(name, piece.side, designation="Hidden unit")
    picture = face_of(piece).back.replace(";", "\\;") or "Face down"
    return Counter(name, traits=(f"piece;;;{picture};Face-down piece",))


def redacted_steps(steps: Sequence[ev.Step], secrets: Secrets, viewer: str) -> list[ev.Step]:
    """Return the steps as one viewer saw them."""
    return list(map(_Redactor(secrets, viewer).step, steps))


def redacted_game(game: Game, line: LineId, steps: Sequence[ev.Step]) -> Game:
    """Return the game with only one line and its ancestors, so that its steps keep their ids."""
    lines: dict[LineId, Line] = {}
    end, name = len(steps), line
    while end or not lines:
        whole = game.lines[name]
        first = min(whole.first_step, end)
        parent, own = whole.parent if first else None, tuple(steps[first:end])
        lines[name] = copy_with(whole, parent=parent, first_step=first, steps=own)
        end, name = first, whole.parent or name
    lines.setdefault(game.main, Line(game.main, None, 0, tuple(steps[:1])))
    return copy_with(game, lines=lines)


def redacted_review(review: Review, steps: Sequence[ev.Step]) -> Review:
    """Return only a review's score: findings, combats and the reasons for points all name units."""
    plain = {
        id(standing): standing._replace(
            points=tuple(each._replace(reason="") for each in standing.points)
        )
        for standing in {id(each): each for each in review.standings}.values()
    }
    return Review(
        standings=[plain[id(standing)] for standing in review.standings],
        turns=review.turns,
        conditions=[{}] * len(steps),
        steps=[tuple(e for e in step if isinstance(e, ev.PhaseBegan)) for step in review.steps],
        tracks=review.tracks,
        signs=review.signs,
    )
