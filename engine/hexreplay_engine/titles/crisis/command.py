"""Command Sectors, and both chains of command (4.2, 4.3)."""

from collections import Counter as Tally
from collections.abc import Sequence
from typing import NamedTuple

from hexreplay_engine.model.hexes import Hex, coordinates
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.crisis import terms
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Judgement
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI
from hexreplay_engine.titles.crisis.units import missing_value

_BATTALIONS = 4


class CommandStatus(NamedTuple):
    """Which of some units are out of command, and what that rests on."""

    out: frozenset[PieceId]
    favours: dict[PieceId, frozenset[PieceId]]
    """The stacks that are in command only by a higher headquarters' one exception."""
    rests_on: tuple[Basis, ...]
    gaps: tuple[MissingData, ...]


def headquarters(state: CrisisState, side: str, *kinds: str) -> list[Piece]:
    def find() -> list[Piece]:
        return [unit for unit in state.on_map(side) if unit.counter.type in (kinds or terms.HQS)]

    return state.cached(side, ("headquarters", kinds), find)


def sector(state: CrisisState, label: Hex) -> str:
    """Return a hex's Command Sector; empty if neither the map nor the log gives boundaries."""
    column, row = coordinates(label)
    for name, zone in zip(terms.SECTORS[:2], terms.ZONES, strict=False):
        if marks := sorted(map(coordinates, state.war.boundaries.get(name, ()))):
            last = [r for c, r in marks if c <= column] or [marks[0][1]]
            if row <= last[-1]:
                return name
        elif label in state.region(f"{zone} zone") or (
            name == terms.SECTORS[1] and label in state.region(f"{terms.ZONES[0]} zone")
        ):
            return name
    drawn = terms.SECTORS[1] in state.war.boundaries or state.region("Suez zone")
    return terms.SECTORS[2] if drawn else ""


def reaches(state: CrisisState, hq: Piece, label: Hex) -> bool:
    """Whether a hex is within its radius or sector. A radius that is missing is no limit."""
    profile = state.profile(hq)
    if (radius := profile.fixed("radius")) is not None:
        return state.ground.grid.distance(hq.hex, label) <= radius
    sectored = hq.side == EGYPTIAN and profile.name in terms.SECTORS
    return not sectored or sector(state, label) in ("", profile.name)


def basis(state: CrisisState, hq: Piece) -> tuple[Basis, ...]:
    """Return what it rests on that a headquarters reaches a hex."""
    sketched = hq.counter.type == "army HQ" and len(state.war.boundaries) < 2
    return (state.ground.basis,) if sketched else ()


def serves(state: CrisisState, hq: Piece, name: str) -> bool:
    """Whether a headquarters has a stripe. Granit Force doubles the 252nd Division (4.4)."""
    own = state.profile(hq).name
    return own == name or (hq.side, own, name) == (ISRAELI, "granit", "252")


def own_headquarters(state: CrisisState, unit: Piece) -> list[Piece]:
    """Return the headquarters on the map that a unit's colour or stripe ties it to."""
    name = state.war.commands.get(unit.id) or state.profile(unit).hq
    if unit.side == EGYPTIAN and name in ("", "ghq", "ally"):
        return headquarters(state, EGYPTIAN, "army HQ")
    return [hq for hq in headquarters(state, unit.side) if name and serves(state, hq, name)]


def _with_commander(state: CrisisState, unit: Piece) -> bool:
    return any(each.counter.type == "commander" for each in state.friends_at(unit.hex, unit.side))


def _direct(state: CrisisState, unit: Piece, room: Tally[PieceId]) -> bool:
    """Whether the ordinary chain reaches a unit. ``room`` counts what each brigade commands."""
    profile = state.profile(unit)
    if profile.kind in (*terms.HIGHER_HQS, "commander", "commando", "garrison"):
        return True
    if unit.side == ISRAELI and _with_commander(state, unit):
        return True
    if unit.side == ISRAELI and profile.kind == "brigade HQ":
        superiors = headquarters(state, ISRAELI, "division HQ")
    elif unit.side == EGYPTIAN or profile.hq:
        superiors = own_headquarters(state, unit)
    else:
        quarters = 1 if profile.size == "company" else 0 if profile.kind in terms.CARRIERS else 4
        for hq in headquarters(state, ISRAELI, "brigade HQ"):
            fits = room[hq.id] + quarters <= 4 * _BATTALIONS
            if fits and reaches(state, hq, unit.hex) and _direct(state, hq, room):
                room[hq.id] += quarters
                return True
        return False
    return any(reaches(state, hq, unit.hex) for hq in superiors)


def _patrons(state: CrisisState, side: str) -> list[Piece]:
    if side == ISRAELI:
        return headquarters(state, side, "division HQ")
    return [
        hq for hq in headquarters(state, side, "army HQ") if state.profile(hq).name != "port said"
    ]


def command_status(state: CrisisState, group: Sequence[Piece]) -> CommandStatus:
    """Return the command status of some friends that move or fight at one instant."""
    stated = frozenset(unit.id for unit in group if terms.UNCOMMANDED in unit.markers)
    group = [unit for unit in group if unit.hex and unit.id not in stated]
    if not group:
        return CommandStatus(stated, {}, (), ())
    side = group[0].side
    if not state.has_headquarters(side):
        gap = MissingData(
            f"the {side} headquarters", "Place them, or mark units “out of command”.", "4.3"
        )
        return CommandStatus(stated, {}, (), (gap,))
    room: Tally[PieceId] = Tally()
    out = [unit for unit in group if not _direct(state, unit, room)]
    favours: dict[PieceId, frozenset[PieceId]] = {}
    for label in dict.fromkeys(unit.hex for unit in out):
        stack = frozenset(unit.id for unit in out if unit.hex == label)
        for hq in _patrons(state, side):
            free = hq.id not in favours and stack <= state.phase.favoured.get(hq.id, stack)
            if free and reaches(state, hq, label):
                favours[hq.id] = frozenset(unit.id for unit in state.friends_at(label, side))
                out = [unit for unit in out if unit.hex != label]
                break
    every = headquarters(state, side)
    unmeasured = any(
        hq.counter.type in ("brigade HQ", "division HQ")
        and "radius" not in state.profile(hq).values
        for hq in every
    )
    return CommandStatus(
        stated | {unit.id for unit in out},
        favours,
        tuple(each for hq in every if out or favours for each in basis(state, hq)),
        (missing_value("command radius"),) * unmeasured,
    )


def commanded(state: CrisisState, unit: Piece) -> Judgement:
    """Whether a unit is in command, with what that rests on."""
    found = command_status(state, [unit])
    return Judgement(unit.id not in found.out, found.rests_on, next(iter(found.gaps), None))


def able_to_command(state: CrisisState, fighters: Sequence[Piece]) -> list[Piece]:
    """The headquarters that could command some friends in a combat (9.1.2)."""

    def able(hq: Piece) -> bool:
        profile = state.profile(hq)
        choosy = hq.side == EGYPTIAN and profile.kind == "division HQ"
        strangers = (
            state.profile(u).dedicated and state.profile(u).hq != profile.name for u in fighters
        )
        return all(reaches(state, hq, u.hex) for u in fighters) and not (choosy and any(strangers))

    return [hq for hq in headquarters(state, fighters[0].side) if able(hq)] if fighters else []


def commands_once(state: CrisisState, hq: Piece) -> bool:
    """Whether a headquarters may command only one combat."""
    profile = state.profile(hq)
    if hq.side == ISRAELI:
        return profile.kind != "brigade HQ"
    return profile.kind == "army HQ" and profile.name != "port said"
