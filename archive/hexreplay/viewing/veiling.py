"""A game as one player saw it: the same steps, less what was hidden from them."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hexreplay.importers.vassal.labels import face_of
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.pieces import Counter, OffMap, Piece, PieceId
from hexreplay_engine.referee.vocabulary import Vocabulary

VEIL = ev.Source("what was hidden")
"""The source of events that only keep a veiled board true, and are no part of the story."""
UNSEEN = OffMap("waiting", "unseen")


def viewers(
    header: Header, steps: Sequence[ev.Step], sides: Sequence[str], words: Vocabulary | None
) -> list[str]:
    """Those whose views of the game differ from the whole truth. Empty if nothing was hidden."""
    events = [event for step in steps for event in step]
    if header.vassal is None and words:
        secrets = words.secrets
        hides = any(
            isinstance(e, ev.Concealed) or (isinstance(e, ev.Acted) and e.action in secrets)
            for e in events
        )
        return list(sides) if hides or words.covered_stacks else []
    owners = [event.owner for event in events if isinstance(event, ev.Concealed) and event.owner]
    talkers = [event.author for event in events if isinstance(event, ev.Said) and event.author]
    others = [player for _, player in header.players] or talkers
    return list(dict.fromkeys([*owners, *others])) if owners else []


def veiled(steps: Sequence[ev.Step], viewer: str, words: Vocabulary | None) -> list[ev.Step]:
    secrets, covered = (words.secrets, words.covered_stacks) if words else ({}, False)
    untold = {action for action, side in secrets.items() if side != viewer}
    truth, seen, told = Board(), Board(), []

    def hidden(unit: PieceId) -> str:
        piece = truth.pieces.get(unit)
        if covered and piece and piece.hex and piece.side != viewer and not piece.concealment:
            return "" if truth.stacks[piece.hex][-1] == unit else "masked"
        return piece.concealment if piece and piece.owner != viewer else ""

    for step in steps:
        touched = list(dict.fromkeys(unit for event in step for unit in ev.pieces_in(event)))
        if covered:  # One unit's move can cover or uncover another.
            touched = list(dict.fromkeys([*touched, *truth.pieces]))
        before = {unit: hidden(unit) for unit in touched}
        for event in step:
            truth.apply(event)
        restacked = list(_strongest_on_top(truth, step)) if covered else []
        states = {unit: (before[unit], hidden(unit)) for unit in touched}
        kept = [each for event in step for each in _visible(event, states, untold)]
        news = [each for each in kept if isinstance(each, ev.Concealed) and not each.concealment]
        events = [each for each in kept if each not in news]
        events += _stand_ins(truth, {u: pair for u, pair in states.items() if any(pair)})
        events += restacked
        # A piece can be said to be revealed only once it is there to be seen.
        events = [each for each in (*events, *news) if _applies(each, seen)]
        told.append(tuple(events or (ev.Acted("nothing", source=e.source) for e in step[:1])))
    return told


def _strongest_on_top(truth: Board, step: ev.Step) -> Iterator[ev.Event]:
    """A typed log gives no order to a stack. A unit that cannot attack counts least."""

    def strength(unit: PieceId) -> int:
        piece = truth.pieces[unit]
        figure = re.match(r"\d+", piece.factors or piece.counter.factors)
        return int(figure[0]) if figure else -1

    if any(map(ev.pieces_in, step)):
        for stack in list(truth.stacks.values()):
            if (top := max(reversed(stack), key=strength)) != stack[-1]:
                event = ev.Stacked((top,), source=VEIL)
                truth.apply(event)
                yield event


def _applies(event: ev.Event, seen: Board) -> bool:
    """Applies the event, unless it is about a piece that the viewer has yet to see."""
    if not isinstance(event, ev.Placed) and not seen.pieces.keys() >= set(ev.pieces_in(event)):
        return False
    seen.apply(event)
    return True


def _visible(
    event: ev.Event, states: dict[PieceId, tuple[str, str]], untold: set[str]
) -> Iterator[ev.Event]:
    units = ev.pieces_in(event)
    if isinstance(event, ev.Acted) and event.action in untold:
        yield replace(event, where=(), detail="in secret")
    elif not any(any(states[unit]) for unit in units):
        yield event
    elif isinstance(event, ev.Moved | ev.Stacked):
        if shown := tuple(unit for unit in units if "invisible" not in states[unit]):
            yield replace(event, pieces=shown)
    elif isinstance(event, ev.Placed) and states[units[0]] == ("masked", "masked"):
        yield ev.Moved(units, (event.place,), source=event.source)
    elif isinstance(event, ev.CombatDeclared | ev.SupportGiven):
        yield event
    elif isinstance(event, ev.Concealed | ev.Eliminated):
        before, now = states[event.piece]
        if before != "invisible" if isinstance(event, ev.Eliminated) else not (before and now):
            yield event


def _stand_ins(truth: Board, states: dict[PieceId, tuple[str, str]]) -> Iterator[ev.Event]:
    for unit, (before, now) in states.items():
        piece = truth.pieces[unit]
        if before == now:
            continue
        if not now:
            yield ev.Placed(piece.counter, piece.place, piece.states, source=VEIL)
            yield ev.Flipped(unit, piece.face, source=VEIL)
            yield from (ev.Marked(unit, marker, source=VEIL) for marker in piece.markers)
        else:
            yield ev.Placed(
                _back(piece), piece.place if now == "masked" else UNSEEN, ("",), source=VEIL
            )
        if now != "invisible" and (stack := truth.stacks.get(piece.place)):
            yield ev.Stacked(stack, source=VEIL)


def _back(piece: Piece) -> Counter:
    if not piece.counter.traits:
        return Counter(piece.id, piece.side, designation="Hidden unit")
    picture = face_of(piece).back.replace(";", "\\;")
    return Counter(piece.id, traits=(f"piece;;;{picture};Face-down piece",))
