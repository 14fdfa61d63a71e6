"""Takes note of the events that the title's own rules must remember, and completes a rebuilding."""

from collections.abc import Iterator

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Provenance, weakest
from hexreplay_engine.titles.heights_of_courage import support, terms, victory
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.heights_of_courage.terms import FAST, ISRAELI, SLOW, SYRIAN
from hexreplay_engine.titles.standard_combat import losses
from hexreplay_engine.titles.standard_combat.terms import REINFORCEMENT, UNSUPPLIED
from hexreplay_engine.titles.standard_combat.unit_moves import moves_of


def hexes_entered(state: HeightsState, event: ev.Moved, unit: Piece) -> list[Hex]:
    if event.how in state.marches:
        return moves_of(state, event)[event.pieces.index(unit.id)].hexes[bool(unit.hex) :]
    if event.how in ("retreat", "advance"):
        return losses.full_retreat_path(state, event, unit)[1:]
    return [place for place in event.path[-1:] if isinstance(place, str)]


def replaced(state: HeightsState, event: ev.Event) -> list[Piece]:
    """The units that an event gives a step back to."""
    if type(event) is ev.Moved and event.how in ("enter", terms.REBUILD):
        return [unit for unit in map(state.unit, event.pieces) if unit.status == "eliminated"]
    if type(event) is ev.Flipped and not event.derived:
        return [unit := state.unit(event.piece)] * (unit.face - event.face)
    return []


def tempo_shown(state: HeightsState, event: ev.Event) -> tuple[str, str] | None:
    """The side whose tempo an event states or gives away, and the tempo."""
    board = state.board
    if type(event) is ev.Acted and event.action == terms.TEMPO and event.detail:
        side, _, tempo = event.detail.rpartition(" ")
        return side or board.side or SYRIAN, tempo
    if board.turn < terms.TEMPO_FROM:
        return None
    if units := replaced(state, event):
        return units[0].side, SLOW
    if type(event) is ev.Moved and event.how == terms.AIRLIFT:
        return (ISRAELI, FAST) if state.unit(event.pieces[0]).side == ISRAELI else None
    marches = type(event) is ev.Moved and event.how in state.marches
    acts = marches or type(event) is ev.CombatDeclared
    return (board.side, FAST) if acts and board.phase in terms.FAST_ONLY else None


def purpose_of(state: HeightsState, event: ev.Rolled) -> str:
    """Return what a roll is for. One that stands alone is known by its phase."""
    stated = event.purpose.lower().removesuffix(" roll").replace("-", "").replace(" ", "")
    alone = not stated and event.combat is None
    if stated == terms.COMMITMENT or (alone and state.in_phase(SYRIAN, REINFORCEMENT)):
        return terms.COMMITMENT_ROLL
    if stated == "ceasefire" or (alone and state.board.phase == terms.CEASE_FIRE):
        return terms.CEASE_FIRE
    return terms.ZVIKA_ROLL if stated == "zvika" else ""


def remember(state: HeightsState, event: ev.Event) -> None:
    """Update the title's own state with an event."""
    turn = state.turn
    if shown := tempo_shown(state, event):
        turn.tempo.setdefault(*shown)
    for unit in (restored := replaced(state, event)):
        turn.spent[unit.side, terms.REPLACEMENTS] += 1
    match event:
        case ev.Moved():
            state.rebuilt = restored
            for unit in map(state.unit, event.pieces):
                _moved(state, event, unit)
        case ev.Rolled():
            _rolled(state, event)
        case ev.SupportGiven() if combat := state.combat_of(event):
            state.war.fired.update(event.pieces)
            side = support.supporting_side(state, combat, event.kind)
            turn.spent[side, terms.AIR] += event.points
        case ev.TrackSet() if isinstance(event.value, int):
            shared = event.track == terms.CEASE_FIRE_VALUE
            for side in [""] if shared else [event.side] if event.side else [SYRIAN, ISRAELI]:
                turn.stated[side, event.track] = event.value
        case ev.Marked() if event.marker == UNSUPPLIED and not event.on:
            state.out_of_supply.discard(event.piece)
        case ev.Marked() if event.marker == UNSUPPLIED:
            state.war.fired.add(event.piece)
        case ev.Eliminated():
            state.out_of_supply.discard(event.piece)
            state.war.fired.discard(event.piece)


def _moved(state: HeightsState, event: ev.Moved, unit: Piece) -> None:
    turn, hexes = state.turn, hexes_entered(state, event, unit)
    victory.note_presence(state, unit, [unit.hex, *hexes])
    first = unit.side == ISRAELI and not state.war.crossed
    if first and state.sets.of(hexes) & ~state.home(ISRAELI):
        state.war.crossed = state.board.turn
    if event.how == terms.HALFTRACK and not state.rides(unit):
        turn.halftracks.append((unit.id, state.board.phase))
    elif event.how == terms.AIRLIFT:
        turn.flown.append(unit.id)
    elif not unit.hex and unit.status == "waiting":
        turn.arrivals.add(unit.id)


def _rolled(state: HeightsState, event: ev.Rolled) -> None:
    war, purpose = state.war, purpose_of(state, event)
    if purpose == terms.ZVIKA_ROLL:
        state.turn.zvika_rolls[state.phase_name] += 1
        if event.total <= terms.ZVIKA_LOST_ON:
            war.zvika_lost = True
            for unit in filter(terms.is_zvika, state.on_map(ISRAELI)):
                state.struck[unit.id] = Provenance.PRINTED
    elif purpose == terms.COMMITMENT_ROLL and not war.commitment:
        cell = state.charts["Commitment"].cell(event.total, 0)
        war.commitment = cell.value if cell and state.board.turn == terms.COMMITMENT_TURN else ""
    elif purpose == terms.CEASE_FIRE and not state.turn.cease_fire_rolled:
        state.turn.cease_fire_rolled = True
        needed = state.on_the_track("", terms.CEASE_FIRE_VALUE)
        if needed and event.total >= needed.value and not war.cease_fire:
            war.cease_fire = state.board.turn


def comes_back_with_one_step(state: HeightsState, unit: Piece) -> Iterator[ev.Event]:
    """Yield the events that leave a rebuilt unit with one step (1.8b).

    A unit whose steps are not known is taken to have two.
    """
    known = state.profile(unit)
    face = max(unit.face, 1) if known.steps is None else known.steps + unit.face - 1
    if face != unit.face:
        sure = weakest(known.steps_basis) if known.steps else Provenance.INFERRED
        yield ev.Flipped(unit.id, face, derived=sure)
    if UNSUPPLIED in unit.markers:
        yield ev.Marked(unit.id, UNSUPPLIED, False, derived=Provenance.PRINTED)
