"""Takes note of the events that the title's own rules must remember, and completes a rebuilding."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.provenance import Provenance, weakest
from hexreplay_engine.rules.heights_of_courage import support, terms, victory
from hexreplay_engine.rules.heights_of_courage.terms import FAST, ISRAELI, SLOW, SYRIAN
from hexreplay_engine.rules.standard_combat import losses
from hexreplay_engine.rules.standard_combat.terms import REINFORCEMENT, UNSUPPLIED

if TYPE_CHECKING:
    from hexreplay_engine.rules.heights_of_courage.play import Heights


def hexes_entered(play: Heights, event: ev.Moved, unit: Piece) -> list[Hex]:
    if event.how in play.marches:
        hexes = next(trip.hexes for trip in play.trips(event) if trip.unit.id == unit.id)
        return hexes[1:] if unit.hex else hexes
    if event.how in ("retreat", "advance"):
        return losses.filled_in(play, event, unit)[1:]
    return [place for place in event.path[-1:] if isinstance(place, str)]


def replaced(play: Heights, event: ev.Event) -> list[Piece]:
    """The units that an event gives a step back to."""
    if isinstance(event, ev.Moved) and event.how in ("enter", terms.REBUILD):
        return [unit for unit in map(play.unit, event.pieces) if unit.status == "eliminated"]
    if isinstance(event, ev.Flipped) and not event.derived:
        return [unit := play.unit(event.piece)] * (unit.face - event.face)
    return []


def tempo_shown(play: Heights, event: ev.Event) -> tuple[str, str] | None:
    """The side whose tempo an event states or gives away, and the tempo."""
    board = play.board
    if isinstance(event, ev.Acted) and event.action == terms.TEMPO and event.detail:
        side, _, tempo = event.detail.rpartition(" ")
        return side or board.side or SYRIAN, tempo
    if board.turn < terms.TEMPO_FROM:
        return None
    if units := replaced(play, event):
        return units[0].side, SLOW
    if isinstance(event, ev.Moved) and event.how == terms.AIRLIFT:
        return (ISRAELI, FAST) if play.unit(event.pieces[0]).side == ISRAELI else None
    marches = isinstance(event, ev.Moved) and event.how in play.marches
    acts = marches or isinstance(event, ev.CombatDeclared)
    return (board.side, FAST) if acts and board.phase in terms.FAST_ONLY else None


def purpose_of(play: Heights, event: ev.Rolled) -> str:
    """A roll that stands alone is known by its phase."""
    stated = event.purpose.lower().removesuffix(" roll").replace("-", "").replace(" ", "")
    named = {
        "zvika": terms.ZVIKA_ROLL,
        terms.COMMITMENT: terms.COMMITMENT_ROLL,
        "ceasefire": terms.CEASE_FIRE,
    }
    if stated or event.combat is not None:
        return named.get(stated, "")
    by_phase = {
        (SYRIAN, REINFORCEMENT): terms.COMMITMENT_ROLL,
        terms.SEQUENCE[-1]: terms.CEASE_FIRE,
    }
    return by_phase.get((play.board.side, play.board.phase), "")


def remember(play: Heights, event: ev.Event) -> None:
    turn = play.turn
    if shown := tempo_shown(play, event):
        turn.tempo.setdefault(*shown)
    for unit in replaced(play, event):
        turn.spent[unit.side, terms.REPLACEMENTS] += 1
    match event:
        case ev.Moved():
            for unit in map(play.unit, event.pieces):
                _moved(play, event, unit)
        case ev.Rolled():
            _rolled(play, event)
        case ev.SupportGiven() if combat := play.combat_of(event):
            play.war.fired.update(event.pieces)
            turn.spent[support.giver(play, combat, event.kind), terms.AIR] += event.points
        case ev.TrackSet() if isinstance(event.value, int):
            shared = event.track == terms.CEASE_FIRE_VALUE
            for side in [""] if shared else [event.side] if event.side else [SYRIAN, ISRAELI]:
                turn.stated[side, event.track] = event.value
        case ev.Marked() if event.marker == UNSUPPLIED and not event.on:
            play.out_of_supply.discard(event.piece)
        case ev.Marked() if event.marker == UNSUPPLIED:
            play.war.fired.add(event.piece)
        case ev.Eliminated():
            play.out_of_supply.discard(event.piece)
            play.war.fired.discard(event.piece)


def _moved(play: Heights, event: ev.Moved, unit: Piece) -> None:
    turn, hexes = play.turn, hexes_entered(play, event, unit)
    victory.note_presence(play, unit, [unit.hex, *hexes])
    abroad = unit.side == ISRAELI and play.going.sets.of(hexes) & ~play.home(ISRAELI)
    if abroad and not play.war.crossed:
        play.war.crossed = play.board.turn
    if event.how == terms.HALFTRACK and not play.rides(unit):
        turn.halftracks.append((unit.id, play.board.phase))
    elif event.how == terms.AIRLIFT:
        turn.flown.append(unit.id)
    elif unit.status == "waiting":
        turn.arrivals.add(unit.id)


def _rolled(play: Heights, event: ev.Rolled) -> None:
    war, purpose = play.war, purpose_of(play, event)
    if purpose == terms.ZVIKA_ROLL:
        play.turn.zvika_rolls[play.phase_name] += 1
        if event.total <= terms.ZVIKA_LOST_ON:
            war.zvika_lost = True
            for unit in filter(terms.is_zvika, play.on_map(ISRAELI)):
                play.struck[unit.id] = Provenance.PRINTED
    elif purpose == terms.COMMITMENT_ROLL and not war.commitment:
        cell = play.charts["Commitment"].cell(event.total, 0)
        war.commitment = cell.value if cell and play.board.turn == terms.COMMITMENT_TURN else ""
    elif purpose == terms.CEASE_FIRE and not play.turn.cease_fire_rolled:
        play.turn.cease_fire_rolled = True
        needed = play.on_the_track("", terms.CEASE_FIRE_VALUE)
        if needed and event.total >= needed.value and not war.cease_fire:
            war.cease_fire = play.board.turn


def comes_back_with_one_step(play: Heights, unit: Piece) -> Iterator[ev.Event]:
    """1.8b. A unit whose steps are not known is taken to have two."""
    known = play.profile(unit)
    face = max(unit.face, 1) if known.steps is None else known.steps + unit.face - 1
    if face != unit.face:
        sure = weakest(known.steps_basis) if known.steps else Provenance.INFERRED
        yield ev.Flipped(unit.id, face, derived=sure)
    if UNSUPPLIED in unit.markers:
        yield ev.Marked(unit.id, UNSUPPLIED, False, derived=Provenance.PRINTED)
