"""Command Sectors, and both chains of command (4.2, 4.3)."""

from __future__ import annotations

from collections import Counter as Tally
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from hexreplay_engine.hexes import Hex, numbers
from hexreplay_engine.pieces import Piece, PieceId
from hexreplay_engine.provenance import Basis
from hexreplay_engine.rules.crisis import terms
from hexreplay_engine.rules.crisis.memory import Opinion
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI
from hexreplay_engine.rules.crisis.units import unknown
from hexreplay_engine.rules.findings import Gap

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_BATTALIONS = 4


class Chain(NamedTuple):
    out: frozenset[PieceId]
    favours: dict[PieceId, frozenset[PieceId]]
    """The stacks that are in command only by a higher headquarters' one exception."""
    rests_on: tuple[Basis, ...]
    gaps: tuple[Gap, ...]


def headquarters(play: Crisis, side: str, *kinds: str) -> list[Piece]:
    def find() -> list[Piece]:
        return [unit for unit in play.on_map(side) if unit.counter.type in (kinds or terms.HQS)]

    return play.recall(side, ("headquarters", kinds), find)


def sector(play: Crisis, label: Hex) -> str:
    """Empty if the map has no radar zones and the log no boundaries."""
    column, row = numbers(label)
    for name, zone in zip(terms.SECTORS[:2], terms.ZONES, strict=False):
        if marks := sorted(map(numbers, play.war.boundaries.get(name, ()))):
            last = [r for c, r in marks if c <= column] or [marks[0][1]]
            if row <= last[-1]:
                return name
        elif label in play.region(f"{zone} zone") or (
            name == terms.SECTORS[1] and label in play.region(f"{terms.ZONES[0]} zone")
        ):
            return name
    drawn = terms.SECTORS[1] in play.war.boundaries or play.region("Suez zone")
    return terms.SECTORS[2] if drawn else ""


def reaches(play: Crisis, hq: Piece, label: Hex) -> bool:
    """Whether a hex is within its radius or sector. A radius that is missing is no limit."""
    profile = play.profile(hq)
    if (radius := profile.fixed("radius")) is not None:
        return play.ground.grid.distance(hq.hex, label) <= radius
    sectored = hq.side == EGYPTIAN and profile.name in terms.SECTORS
    return not sectored or sector(play, label) in ("", profile.name)


def basis(play: Crisis, hq: Piece) -> tuple[Basis, ...]:
    sketched = hq.counter.type == "army HQ" and len(play.war.boundaries) < 2
    return (play.ground.basis,) if sketched else ()


def serves(play: Crisis, hq: Piece, name: str) -> bool:
    """Whether a headquarters has a stripe. Granit Force doubles the 252nd Division (4.4)."""
    own = play.profile(hq).name
    return own == name or (hq.side, own, name) == (ISRAELI, "granit", "252")


def own_headquarters(play: Crisis, unit: Piece) -> list[Piece]:
    """Those on the map that a unit's colour or stripe ties it to."""
    name = play.war.commands.get(unit.id) or play.profile(unit).hq
    if unit.side == EGYPTIAN and name in ("", "ghq", "ally"):
        return headquarters(play, EGYPTIAN, "army HQ")
    return [hq for hq in headquarters(play, unit.side) if name and serves(play, hq, name)]


def _with_commander(play: Crisis, unit: Piece) -> bool:
    return any(each.counter.type == "commander" for each in play.friends_at(unit.hex, unit.side))


def _direct(play: Crisis, unit: Piece, room: Tally[PieceId]) -> bool:
    """Whether the ordinary chain reaches a unit. ``room`` counts what each brigade commands."""
    profile = play.profile(unit)
    if profile.kind in (*terms.HIGHER_HQS, "commander", "commando", "garrison"):
        return True
    if unit.side == ISRAELI and _with_commander(play, unit):
        return True
    if unit.side == ISRAELI and profile.kind == "brigade HQ":
        superiors = headquarters(play, ISRAELI, "division HQ")
    elif unit.side == EGYPTIAN or profile.hq:
        superiors = own_headquarters(play, unit)
    else:
        quarters = 1 if profile.size == "company" else 0 if profile.kind in terms.CARRIERS else 4
        for hq in headquarters(play, ISRAELI, "brigade HQ"):
            fits = room[hq.id] + quarters <= 4 * _BATTALIONS
            if fits and reaches(play, hq, unit.hex) and _direct(play, hq, room):
                room[hq.id] += quarters
                return True
        return False
    return any(reaches(play, hq, unit.hex) for hq in superiors)


def _patrons(play: Crisis, side: str) -> list[Piece]:
    if side == ISRAELI:
        return headquarters(play, side, "division HQ")
    return [
        hq for hq in headquarters(play, side, "army HQ") if play.profile(hq).name != "port said"
    ]


def chain(play: Crisis, group: Sequence[Piece]) -> Chain:
    """The standing of some friends that move or fight at one instant."""
    stated = frozenset(unit.id for unit in group if terms.UNCOMMANDED in unit.markers)
    group = [unit for unit in group if unit.hex and unit.id not in stated]
    if not group:
        return Chain(stated, {}, (), ())
    side = group[0].side
    if not play.has_headquarters(side):
        gap = Gap(f"the {side} headquarters", "Place them, or mark units “out of command”.", "4.3")
        return Chain(stated, {}, (), (gap,))
    room: Tally[PieceId] = Tally()
    out = [unit for unit in group if not _direct(play, unit, room)]
    favours: dict[PieceId, frozenset[PieceId]] = {}
    for label in dict.fromkeys(unit.hex for unit in out):
        stack = frozenset(unit.id for unit in out if unit.hex == label)
        for hq in _patrons(play, side):
            free = hq.id not in favours and stack <= play.phase.favoured.get(hq.id, stack)
            if free and reaches(play, hq, label):
                favours[hq.id] = frozenset(unit.id for unit in play.friends_at(label, side))
                out = [unit for unit in out if unit.hex != label]
                break
    every = headquarters(play, side)
    unmeasured = any(
        hq.counter.type in ("brigade HQ", "division HQ") and "radius" not in play.profile(hq).values
        for hq in every
    )
    return Chain(
        stated | {unit.id for unit in out},
        favours,
        tuple(each for hq in every if out or favours for each in basis(play, hq)),
        (unknown("command radius"),) * unmeasured,
    )


def commanded(play: Crisis, unit: Piece) -> Opinion:
    found = chain(play, [unit])
    return Opinion(unit.id not in found.out, found.rests_on, next(iter(found.gaps), None))


def able_to_command(play: Crisis, fighters: Sequence[Piece]) -> list[Piece]:
    """The headquarters that could command some friends in a combat (9.1.2)."""

    def able(hq: Piece) -> bool:
        profile = play.profile(hq)
        choosy = hq.side == EGYPTIAN and profile.kind == "division HQ"
        strangers = (
            play.profile(u).dedicated and play.profile(u).hq != profile.name for u in fighters
        )
        return all(reaches(play, hq, u.hex) for u in fighters) and not (choosy and any(strangers))

    return [hq for hq in headquarters(play, fighters[0].side) if able(hq)] if fighters else []


def commands_once(play: Crisis, hq: Piece) -> bool:
    profile = play.profile(hq)
    if hq.side == ISRAELI:
        return profile.kind != "brigade HQ"
    return profile.kind == "army HQ" and profile.name != "port said"
