"""Finds each piece's side and formation, and whether it is a unit or a marker."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from hexreplay_engine.inference.corrections import MARKERS
from hexreplay_engine.inference.evidence import (
    Evidence,
    first_side_named,
    side_named,
    typed_line,
    words_in,
)
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Kind, PieceId, Point

AGREEMENT = 0.85
"""The share of a group's pieces that must point to one side for the group to be its."""
AFTER_A_ROLL = 6
"""For so many steps after a roll, a player may be moving the other side's retreats."""
_MARKER_HEADING = re.compile(
    r"\b(?:markers?|marqueurs?|marcadores|misc\w*|status|info\w*|cards?)\b"
)
_MARKER_NAME = re.compile(
    r"\b(?:markers?|turn|phase|vps?|victory|control|weather|initiative|odds|oos|out of supply|"
    r"disrupt\w*|dg|arrow|note|label|attack)\b"
)
_COPIES_OF_A_MARKER = 4


class Role(NamedTuple):
    """What a piece is taken to be, and why."""

    kind: Kind
    side: str
    formation: tuple[str, ...]
    group: str
    """The heading of the pieces that are confirmed or changed together with it."""
    why: str
    guessed: bool = False
    """Its side rests only on where it is set up."""


class Sides(NamedTuple):
    sides: tuple[str, ...]
    roles: dict[PieceId, Role]
    players: dict[str, str]
    """The side of each player, seated or not."""


def _movers(evidence: Evidence) -> dict[PieceId, str]:
    """Return who usually moves each piece. An older log names nobody but those who talk or roll."""
    moves: dict[PieceId, Counter[str]] = defaultdict(Counter)
    speaker, file, rolled = "", "", -AFTER_A_ROLL
    for number in evidence.played:
        for event in evidence.steps[number]:
            if event.source.file != file:
                speaker, file = "", event.source.file
            if said := typed_line(event):
                speaker = said.author
            elif isinstance(event, ev.Rolled):
                speaker, rolled = event.by, number
            elif isinstance(event, ev.Moved) and (mover := event.by or speaker):
                for piece in event.pieces:
                    moves[piece][mover] += 1 if number - rolled <= AFTER_A_ROLL else 10
    return {
        piece: min(by, key=lambda each: -by[each])
        for piece, by in moves.items()
        if by.total() >= 10
    }


def _agreed(votes: Counter[str]) -> str:
    (side, count), *_ = votes.most_common(1) or [("", 0)]
    return side if count >= AGREEMENT * votes.total() else ""


def _headings(evidence: Evidence) -> dict[PieceId, tuple[str, ...]]:
    """Return each piece's palette headings or, failing those, the first word of its name."""
    return {
        name: piece.palette or tuple(f"{word.capitalize()}…" for word in words_in(piece.name)[:1])
        for name, piece in evidence.pieces.items()
    }


def _markers(evidence: Evidence) -> dict[PieceId, tuple[int, str]]:
    """Return the markers, each with how many of its headings name its group, and the reason."""
    pieces = evidence.pieces
    flags_tell = sum(each.has_moved_flag for each in pieces.values()) >= 0.3 * len(pieces)
    at_start = {e.counter.id for e in evidence.steps[0] if isinstance(e, ev.Placed)}
    copies = Counter(piece.name for name, piece in pieces.items() if name not in at_start)
    found = {}
    for name, piece in pieces.items():
        headed = (_MARKER_HEADING.search(" ".join(words_in(each))) for each in piece.palette)
        if piece.side:
            continue
        if depth := next((at for at, match in enumerate(headed, 1) if match), 0):
            found[name] = depth, f"The module lists it under {piece.palette[depth - 1]}"
        elif piece.has_moved_flag or first_side_named(piece.palette, evidence.sides):
            continue
        elif _MARKER_NAME.search(" ".join(words_in(piece.name))):
            found[name] = 1, "Its name is a marker's"
        elif not piece.palette and copies[piece.name] >= _COPIES_OF_A_MARKER:
            found[name] = 1, "Many like it are placed during play"
        elif not piece.palette and flags_tell:
            found[name] = 1, "Units have a “moved” flag, and it has none"
    return found


def _side_names(
    evidence: Evidence, units: list[PieceId], movers: Mapping[PieceId, str]
) -> tuple[str, ...]:
    """With no roster, the sides are the palette's first headings, or else the players."""
    if evidence.sides:
        return evidence.sides
    headings = dict.fromkeys(each for unit in units for each in evidence.pieces[unit].palette[:1])
    players = dict.fromkeys(movers.values())
    return next((tuple(each) for each in (headings, players) if 2 <= len(each) <= 3), ())


def _nearest_side(place: Point, neighbours: list[tuple[Point, str]]) -> str:
    near = sorted(
        (math.dist((place.x, place.y), (other.x, other.y)), side)
        for other, side in neighbours
        if other.map == place.map
    )
    return _agreed(Counter(side for _, side in near[:2]))


def infer_sides(evidence: Evidence, chosen: Mapping[str, str]) -> Sides:
    """Return the sides and each piece's role. ``chosen`` are the user's, by group or piece."""
    pieces, headings = evidence.pieces, _headings(evidence)
    markers, movers = _markers(evidence), _movers(evidence)
    units = [name for name in pieces if name not in markers]
    sides = _side_names(evidence, units, movers)
    named = {
        unit: pieces[unit].side
        or first_side_named((*pieces[unit].palette, *pieces[unit].hints), sides)
        for unit in units
    }
    moved: dict[str, Counter[str]] = defaultdict(Counter)
    for unit in (each for each in units if named[each] and each in movers):
        moved[movers[unit]][named[unit]] += 1
    players = {side: side for side in sides}
    players |= {player: side for player, side in evidence.players.items() if side in sides}
    players |= {player: side for player, votes in moved.items() if (side := _agreed(votes))}

    # Of two players, the one who has no seat is on the side that the other is not.
    unseated = set(movers.values()) - players.keys()
    taken = {side for player, side in players.items() if player not in sides}
    if len(sides) == 2 and len(unseated) == len(taken) == 1:
        players[unseated.pop()] = sides[sides[0] in taken]

    votes: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for unit in units:
        if side := named[unit] or players.get(movers.get(unit, ""), ""):
            for depth in range(len(headings[unit])):
                votes[headings[unit][: depth + 1]][side] += 1
    agreed = {heading: side for heading, each in votes.items() if (side := _agreed(each))}

    def role(name: PieceId) -> Role:
        own, palette = headings[name], pieces[name].palette
        if name in markers:
            depth, why = markers[name]
            return Role("marker", "", (), " / ".join(own[:depth]), why)
        depth = next((at for at in range(1, len(own) + 1) if own[:at] in agreed), len(own))
        group, usual = " / ".join(own[:depth]), agreed.get(own[:depth], "")
        mover = players.get(movers.get(name, ""), "")
        formation = tuple(dict.fromkeys(each for each in palette if not side_named(each, sides)))
        if named[name]:
            return Role("unit", named[name], formation, group, "The module names its side")
        if usual and (palette or not mover):
            return Role("unit", usual, formation, group, "It is listed with that side's pieces")
        why = f"{movers[name]} moves it" if mover else "Nothing shows its side"
        return Role("unit", mover, formation, group, why)

    roles = {name: role(name) for name in pieces}
    placed = {e.counter.id: e.place for e in evidence.steps[0] if isinstance(e, ev.Placed)}
    start = {name: place for name, place in placed.items() if isinstance(place, Point)}
    sided = [(place, roles[name].side) for name, place in start.items() if roles[name].side]
    strays = [unit for unit in units if not roles[unit].side and unit in start]
    # With few pieces of a known side, the nearest of them says nothing.
    for unit in strays if len(strays) <= len(sided) and len({*dict(sided).values()}) > 1 else ():
        if side := _nearest_side(start[unit], sided):
            roles[unit] = roles[unit]._replace(
                side=side, why="It is set up among that side's", guessed=True
            )
    for name, inferred in roles.items():
        if name in chosen or inferred.group in chosen:
            side = chosen[name if name in chosen else inferred.group]
            kind: Kind = "marker" if side == MARKERS else "unit"
            side = "" if side == MARKERS else pieces[name].side or side
            roles[name] = inferred._replace(kind=kind, side=side, why="You chose it", guessed=False)
    used = {each.side for each in roles.values()} | set(evidence.players.values())
    listed = dict.fromkeys((*sides, *(each.side for each in roles.values() if each.side)))
    return Sides(tuple(side for side in listed if side in used or len(sides) == 2), roles, players)
