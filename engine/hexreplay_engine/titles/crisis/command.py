"""Command Sectors, and both chains of command (4.2, 4.3)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.positions import Role
from hexreplay_engine.mechanics.state import GROUND
from hexreplay_engine.model.hexes import Hex, coordinates
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.crisis import terms, zones
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Judgement
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI, UNMEASURED
from hexreplay_engine.titles.crisis.units import missing_value

_BATTALIONS = 4


_NO_RADIUS = missing_value("command radius")


class CommandStatus(NamedTuple):
    """Which of some units are out of command, and what that rests on."""

    out: frozenset[PieceId]
    favours: dict[PieceId, frozenset[PieceId]]
    """The stacks that are in command only by a higher headquarters' one exception."""
    rests_on: tuple[Basis, ...]
    gaps: tuple[MissingData, ...]


def headquarters(state: CrisisState, side: str, *kinds: str) -> list[Piece]:
    """Return a side's headquarters: all of them, the higher ones, or those of one kind."""
    return state.on_map(side, kinds or terms.HQS)


def headquarters_at(
    state: CrisisState, side: str, label: Hex, kinds: tuple[str, ...] = terms.HQS
) -> list[Piece]:
    return [unit for unit in state.friends_at(label, side) if unit.type in kinds]


def roles(state: CrisisState, hq: Piece) -> list[Role]:
    """The roles by which a headquarters is found. Granit Force doubles the 252nd Division (4.4)."""
    profile = state.profile(hq)
    found: list[Role] = [terms.HQS, (profile.kind,), ("stripe", profile.name)]
    found += [terms.HIGHER_HQS] * (profile.kind in terms.HIGHER_HQS)
    found += [("stripe", "252")] * ((hq.side, profile.name) == (ISRAELI, "granit"))
    unmeasured = profile.kind in ("brigade HQ", "division HQ") and "radius" not in profile.values
    return found + [UNMEASURED] * unmeasured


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


def reach(state: CrisisState, hq: Piece) -> HexSet:
    """Return the hexes within its radius or sector. A radius that is missing is no limit."""
    profile = state.profile(hq)
    if profile.radius is not None:
        return state.sets.disc(hq.hex, profile.radius)
    if hq.side != EGYPTIAN or profile.name not in terms.SECTORS:
        return state.sets.every
    hexes = (h for h in state.ground.grid.hexes if sector(state, h) in ("", profile.name))
    if not state.war.boundaries:
        return state.ground.compiled(("sector", profile.name), lambda _: state.sets.of(hexes))
    key = (profile.name, *state.war.boundaries.items())
    return state.cached(GROUND, key, lambda: state.sets.of(hexes))


def reaches(state: CrisisState, hq: Piece, label: Hex) -> bool:
    return bool(hq.hex and reach(state, hq) & state.sets.bit.get(label, 0))


def basis(state: CrisisState, hq: Piece) -> tuple[Basis, ...]:
    """Return what it rests on that a headquarters reaches a hex."""
    sketched = hq.type == "army HQ" and len(state.war.boundaries) < 2
    return state.by_the_map if sketched else ()


def headquarters_of(state: CrisisState, side: str, stripe: str) -> list[Piece]:
    """Return the headquarters on the map that a colour or stripe ties a unit to."""
    if side == EGYPTIAN and stripe in ("", "ghq", "ally"):
        return headquarters(state, EGYPTIAN, "army HQ")
    return state.on_map(side, ("stripe", stripe)) if stripe else []


def own_headquarters(state: CrisisState, unit: Piece) -> list[Piece]:
    stripe = state.war.commands.get(unit.id) or state.profile(unit).hq
    return headquarters_of(state, unit.side, stripe)


def _direct(state: CrisisState, unit: Piece, room: dict[PieceId, int]) -> bool:
    """Whether the ordinary chain reaches a unit. ``room`` counts what each brigade commands."""
    profile = state.profile(unit)
    if profile.kind in (*terms.HIGHER_HQS, "commander", "commando", "garrison"):
        return True
    if unit.side == ISRAELI and zones.holds(state, ISRAELI, "commander", unit.hex):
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
    kind = "division HQ" if side == ISRAELI else "army HQ"
    return [hq for hq in headquarters(state, side, kind) if commands_once(state, hq)]


def command_status(state: CrisisState, group: Sequence[Piece]) -> CommandStatus:
    """Return the command status of some friends that move or fight at one instant."""
    stated = frozenset([unit.id for unit in group if terms.UNCOMMANDED in unit.markers])
    group = [unit for unit in group if unit.hex and unit.id not in stated]
    if not group:
        return CommandStatus(stated, {}, (), ())
    side = group[0].side
    if not state.has_headquarters(side):
        gap = MissingData(
            f"the {side} headquarters", "Place them, or mark units “out of command”.", "4.3"
        )
        return CommandStatus(stated, {}, (), (gap,))
    room: dict[PieceId, int] = defaultdict(int)
    out = [unit for unit in group if not _direct(state, unit, room)]
    favours: dict[PieceId, frozenset[PieceId]] = {}
    gaps = (_NO_RADIUS,) if state.occupied(side, UNMEASURED) else ()
    if not out:
        return CommandStatus(stated, favours, (), gaps)
    for label in dict.fromkeys(unit.hex for unit in out):
        stack = frozenset(unit.id for unit in out if unit.hex == label)
        for hq in _patrons(state, side):
            free = hq.id not in favours and stack <= state.phase.favoured.get(hq.id, stack)
            if free and reaches(state, hq, label):
                favours[hq.id] = frozenset(unit.id for unit in state.friends_at(label, side))
                out = [unit for unit in out if unit.hex != label]
                break
    rests_on = tuple(each for hq in headquarters(state, side) for each in basis(state, hq))
    return CommandStatus(stated | {unit.id for unit in out}, favours, rests_on, gaps)


def commanded(state: CrisisState, unit: Piece) -> Judgement:
    """Whether a unit is in command, with what that rests on."""
    found = command_status(state, [unit])
    return Judgement(unit.id not in found.out, found.rests_on, next(iter(found.gaps), None))


def able_to_command(state: CrisisState, fighters: Sequence[Piece]) -> list[Piece]:
    """The headquarters that could command some friends in a combat (9.1.2)."""

    def able(hq: Piece) -> bool:
        choosy = (hq.side, hq.type) == (EGYPTIAN, "division HQ")
        divisions = (state.profile(unit).division for unit in fighters)
        return not choosy or {"", state.profile(hq).name}.issuperset(divisions)

    hexes = state.sets.held_by(fighters)
    every = headquarters(state, fighters[0].side) if fighters else []
    return [hq for hq in every if reach(state, hq) & hexes == hexes and able(hq)]


def commands_once(state: CrisisState, hq: Piece) -> bool:
    """Whether a headquarters may command only one combat."""
    profile = state.profile(hq)
    if hq.side == ISRAELI:
        return profile.kind != "brigade HQ"
    return profile.kind == "army HQ" and profile.name != "port said"
