"""Units that change shape: loading, conversion, breakdown and recombination (6.3, 11.0)."""

from collections.abc import Iterable

from msgspec.structs import replace

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.titledata.titles import unit_id
from hexreplay_engine.titles.crisis import replacements, terms, unit_moves
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI

HANDLING = 3
"""Movement points to load or unload; or for any but a leg unit to break down or recombine."""
CONVERSIONS = {
    ("halftrack", "motorized"): ["half-mech", "truck"],
    ("APC", "motorized"): ["mech", "truck"],
    ("APC", "half-mech"): ["mech", "halftrack"],
    ("", "anti-tank"): ["TOW"],
}
_BATTALIONS = {
    "infantry": "infantry 2-6",
    "motorized": "motorized 2-15",
    "mech": "half-mech 2-15",
    "half-mech": "half-mech 2-15",
}


def carrier_in(group: Iterable[Piece]) -> Piece | None:
    return next((unit for unit in group if unit.type in terms.CARRIERS), None)


def riders_of(state: CrisisState, carrier: Piece) -> list[Piece]:
    return [state.unit(rider) for rider, each in state.war.riders.items() if each == carrier.id]


def load(state: CrisisState, action: Action) -> None:
    """Put units aboard their transport."""
    if carrier := carrier_in(action.units):
        for rider in (unit for unit in action.units if unit != carrier):
            unit_moves.spend(state, carrier, HANDLING * bool(state.board.turn))
            state.war.riders[rider.id] = carrier.id
            # From here on it goes as far as its transport can.
            state.phase.progress[rider.id] = replace(state.phase.progress[carrier.id], walked=False)


def unloading(state: CrisisState, action: Action) -> list[Piece]:
    """The riders that are named; or if none is, all those of the transport."""
    carrier = carrier_in(action.units)
    named = [unit for unit in action.units if unit.id in state.war.riders]
    return named or (riders_of(state, carrier) if carrier else [])


def unload(state: CrisisState, action: Action) -> None:
    """Take units off their transport."""
    for rider in unloading(state, action):
        unit_moves.spend(state, unit_moves.vehicle(state, rider), HANDLING)
        del state.war.riders[rider.id]
        unit_moves.halt(state, rider, "6.3.1")


def conversion(action: Action) -> tuple[str, str]:
    """Return the types of the transport and the unit that an action would convert."""
    carrier = carrier_in(action.units)
    others = [unit.type for unit in action.units if unit != carrier]
    return carrier.type if carrier else "", others[0] if len(others) == 1 else ""


def convert(state: CrisisState, action: Action) -> None:
    """Begin a conversion. The log places the new counters, since only it knows their factors."""
    if made := CONVERSIONS.get(conversion(action)):
        state.phase.awaited, state.phase.awaited_at = list(made), action.units[0].hex
        state.send(action.units, terms.SET_ASIDE)
    for _ in range(state.steps(action.units[0])) if made == ["TOW"] else ():
        replacements.use(state, action.side, "anti-tank")


def parts_of(state: CrisisState, unit: Piece) -> list[str]:
    """The counters that a unit breaks down into (11.1); none if it cannot."""
    profile = state.profile(unit)
    if unit.side == ISRAELI:
        whole = profile.kind in terms.TANKS and profile.size == "battalion" and not profile.remnant
        return ["tank 2-15", *["tank 1-15"] * ((profile.steps or 1) - 1)] if whole else []
    if not profile.brigade or profile.full != 4:
        return []
    if profile.kind == "tank":
        return ["tank 3-15", "tank 2-15", "tank 2-15", "mech 2-15"] * (profile.steps == 4)
    if profile.kind not in _BATTALIONS or profile.steps == 1:
        return []
    infantry = [_BATTALIONS[profile.kind]] * min(profile.steps or 0, 3)
    return ["tank 2-15"] * (profile.steps == 4) + infantry


def listing(unit: Piece) -> str:
    """Name a unit as ``parts_of`` does."""
    kind = "tank" if unit.type in terms.TANKS else unit.type
    return f"{kind} {unit.counter.factors}"


def cost(state: CrisisState, unit: Piece) -> int:
    """Return the movement points that breaking down or recombining costs a unit."""
    return (1 if state.profile(unit).moves == "Leg" else HANDLING) * bool(state.board.turn)


def break_down(state: CrisisState, action: Action) -> None:
    taken = set(state.board.pieces)
    for unit in action.units:
        if not unit.hex or not (parts := parts_of(state, unit)):
            continue
        unit_moves.spend(state, unit, cost(state, unit))
        state.send([unit], terms.BREAKDOWN)
        for part in parts:
            counter = state.setup.title.counter(unit.side, part, "")
            assert counter, part
            kind = unit.type if unit.side == ISRAELI else counter.type
            number = 1
            while (name := unit_id(unit.side, kind, number)) in taken:
                number += 1
            taken.add(name)
            size = ("size", "company" if unit.side == ISRAELI else "battalion")
            counter = replace(
                counter, id=name, type=kind, provenance=Provenance.PRINTED, values=(size,)
            )
            state.then(ev.Placed(counter, unit.hex))
            allowance = int(counter.factors.partition("-")[2])
            state.phase.progress[name] = replace(state.phase.progress[unit.id], allowance=allowance)


def parent_for(state: CrisisState, action: Action) -> Piece | None:
    """The unit of the Breakdown box that the named ones make up, at full strength."""
    box, parts = terms.box(terms.BREAKDOWN), [unit for unit in action.units if unit.hex]
    named = [unit for unit in action.units if unit.place == box]
    for unit in named or [unit for unit in state.waiting(action.side) if unit.place == box]:
        whole = sorted(parts_of(state, replace(unit, face=0))) == sorted(map(listing, parts))
        if parts and whole and (unit.side == EGYPTIAN or {u.type for u in parts} == {unit.type}):
            return unit
    return None


def recombine(state: CrisisState, action: Action) -> None:
    if parent := parent_for(state, action):
        parts = [unit for unit in action.units if unit.hex]
        state.send(parts, terms.SET_ASIDE)
        state.then(ev.Moved((parent.id,), (parts[0].hex,), "recombined"))
        if parent.face:
            state.then(ev.Flipped(parent.id, 0))
        unit_moves.spend(state, parent, cost(state, parent))


def absorb(state: CrisisState, action: Action) -> None:
    """Have the first unit that is named take in the others (11.2.2, 14.1.3)."""
    if len(action.units) > 1:
        parent, *parts = action.units
        state.send(parts, terms.SET_ASIDE)
        if parent.face:
            state.then(ev.Flipped(parent.id, max(parent.face - len(parts), 0)))
        unit_moves.spend(state, parent, HANDLING * (parent.side == ISRAELI))
