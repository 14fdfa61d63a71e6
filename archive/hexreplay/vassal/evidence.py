"""Gathers from a VASSAL game and its module what sides, turns and attacks are inferred from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from hexreplay.vassal import grids, traits
from hexreplay.vassal.distances import PixelRuler
from hexreplay.vassal.expressions import parse_int
from hexreplay.vassal.game_log import is_adjustment
from hexreplay.vassal.labels import VassalLabels
from hexreplay.vassal.module import Module
from hexreplay.vassal.palette import Slot
from hexreplay.vassal.sequence_encoding import split
from hexreplay.vassal.undo_history import UndoHistory
from hexreplay_engine.inference.evidence import Evidence, PieceEvidence
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.pieces import Counter, Piece, PieceId, Point

_NO_SIDE = re.compile(r"observer|solo|solitaire|referee|umpire|moderator|spectator|both|^gm$", re.I)
_NAMES_A_SIDE = re.compile(r"side|nation|faction|owner|army|player|country|team", re.IGNORECASE)


def _roster(module: Module | None, header: Header) -> tuple[str, ...]:
    rosters = grids.descendants(module.root, "PlayerRoster") if module else ()
    listed = [(entry.text or "").strip() for roster in rosters for entry in roster]
    names = dict.fromkeys((*listed, *(side for side, _ in header.players)))
    return tuple(name for name in names if name and not _NO_SIDE.search(name))


@cache
def _allowed_sides(trait: str) -> str:
    """Return the sides that may hide, mask or move a piece, as its trait lists them."""
    if trait.startswith("restrict;"):
        return split(trait, ";")[1]
    found = re.search(r";sides?:([^;]*)", trait) if trait.startswith(("obs;", "hide;")) else None
    return found[1] if found else ""


def _hints(piece: Piece, slot: Slot, name: str) -> Iterator[str]:
    pictures: list[str] = []
    for at, trait in traits.read_traits(piece.counter.traits):
        state = piece.states[at] if at < len(piece.states) else ""
        if isinstance(trait, traits.Marker):
            pairs = zip(trait.names, split(state, trait.delimiter), strict=False)
            yield from (value for label, value in pairs if _NAMES_A_SIDE.search(label))
        elif isinstance(trait, traits.Basic | traits.Layer):
            pictures += trait.images[:1] if isinstance(trait, traits.Layer) else [trait.image]
    yield from filter(None, map(_allowed_sides, piece.counter.traits))
    yield from (*slot.hints, name, *pictures[-1:])
    yield from [piece.place.map] if isinstance(piece.place, Point) else []


def has_moved_flag(counter: Counter) -> bool:
    return any(each.startswith("markmoved;") for each in counter.traits)


def _figures(piece: Piece) -> dict[str, int]:
    found = {}
    for at, trait in traits.read_traits(piece.counter.traits):
        value = parse_int(piece.states[at].strip()) if at < len(piece.states) else None
        if value is not None and isinstance(trait, traits.Dynamic | traits.Label):
            found[trait.name if isinstance(trait, traits.Dynamic) else trait.property] = value
    return found


def _regions(module: Module | None, steps: Sequence[ev.Step]) -> list[str]:
    events = (event for step in steps for event in step if isinstance(event, ev.Moved | ev.Placed))
    ends = (each.path[-1] if isinstance(each, ev.Moved) else each.place for each in events)
    found = {end.map for end in ends if isinstance(end, Point)}
    for each in module.maps.values() if module else ():
        within = grids.descendants(each.element, "Zone", "DrawPile")
        found |= {region.get("name", "") for region in within}
    return sorted(found - {""})


def evidence_of(
    steps: Sequence[ev.Step],
    undo_history: UndoHistory,
    labels: VassalLabels,
    ruler: PixelRuler,
    module: Module | None,
    header: Header,
    title_sides: tuple[str, ...],
    units: Mapping[PieceId, Counter],
) -> Evidence:
    """Return the evidence. ``title_sides`` and ``units`` are a bound title's."""
    pieces = {}
    for event in (event for step in steps for event in step if isinstance(event, ev.Placed)):
        if (name := event.counter.id) not in pieces:
            piece = Piece(event.counter, event.place, states=event.states)
            slot = (module and module.palette.slot_of(piece)) or Slot((), ())
            called = labels.name(piece)
            flagged = has_moved_flag(event.counter)
            hints = tuple(_hints(piece, slot, called))
            side = units[name].side if name in units else ""
            pieces[name] = PieceEvidence(called, slot.headings, hints, flagged, side)
    played = [
        number
        for number in range(1, len(steps))
        if undo_history.stands(number) and not is_adjustment(steps[number])
    ]
    return Evidence(
        steps=steps,
        played=played,
        adjustments=frozenset(n for n in range(1, len(steps)) if is_adjustment(steps[n])),
        pieces=pieces,
        sides=title_sides or _roster(module, header),
        players={player: side for side, player in header.players},
        regions=_regions(module, steps),
        locate=labels.locate,
        spacing=ruler.spacing,
        tracker=labels.tracked_turn,
        face=lambda piece: ((shown := labels.face(piece)).name, tuple(shown.images)),
        figures=_figures,
    )
