"""Proposes which piece is which unit of a scenario: by designation, set-up hex, or factors."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from hexreplay.vassal.faces import face_of
from hexreplay.vassal.labels import VassalLabels
from hexreplay_engine.inference.evidence import shows_factors
from hexreplay_engine.inference.losses import REMNANT
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.pieces import Piece, PieceId, Point
from hexreplay_engine.titledata.library import Library
from hexreplay_engine.titledata.titles import GameSetup, RosterEntry
from hexreplay_engine.titles.registry import RULEBOOKS

FEWEST_MATCHES = 5


class PieceSighting(NamedTuple):
    """A piece as it was first seen."""

    piece: Piece
    step: int
    hex: str | None
    place: str
    entered: float = math.inf
    """The step at which it is first in a hex."""

    @property
    def name(self) -> str:
        return face_of(self.piece).name


class _Evidence(NamedTuple):
    """That a piece is some unit, from the weightiest reason down."""

    designated: bool = False
    at_home: bool = False
    alike: bool = False
    """It has the unit's factors or, where there are none, its type."""
    words_shared: int = 0
    in_its_area: bool = False


def first_seen(steps: Sequence[ev.Step], labels: VassalLabels) -> dict[PieceId, PieceSighting]:
    """Return each piece when it was first on a map."""
    board, found = Board(), {}
    for number, step in enumerate(steps):
        for event in step:
            board.apply(event)
        for name in (name for event in step for name in ev.pieces_in(event)):
            piece = board.pieces[name]
            label = labels.hex(piece.place, board)
            if name not in found and isinstance(piece.place, Point):
                found[name] = PieceSighting(piece, number, label, labels.place(piece.place, board))
            if label and found[name].entered > number:
                found[name] = found[name]._replace(entered=number)
    return found


def _words(piece: Piece) -> str:
    shown = face_of(piece)
    return " ".join([shown.name, *shown.images]).casefold()


@lru_cache(maxsize=4096)
def _tokens(text: str) -> str:
    """Return a name's words and figures, without any factors, with a space on each side."""
    bare = re.sub(r"\(?\d+\)?(?:-\d+)+", " ", text.casefold())
    return " ".join(["", *re.findall(r"[^\W_]+", bare), ""])


def propose_matches(
    setup: GameSetup, pieces: dict[PieceId, PieceSighting]
) -> dict[PieceId, PieceId]:
    """Match pieces to a scenario's units where the evidence supports it. The user does the rest.

    Like counters are interchangeable, and are given out in the order in which they come into play.
    """
    title, state = setup.title, RULEBOOKS[setup.title.id].new_state(setup)
    words = {name: _words(each.piece) for name, each in pieces.items()}
    tokens = {name: _tokens(text) for name, text in words.items()}
    everything = {factors for side in title.counters for factors in title.factors(side)} - {""}
    shown = {
        name: {f for f in everything if shows_factors(text, f)} for name, text in words.items()
    }
    free = sorted(pieces, key=lambda name: pieces[name].entered)
    free = [name for name in free if not REMNANT.search(tokens[name])]

    def evidence(name: PieceId, unit: RosterEntry) -> _Evidence:
        counter, force, seen = unit.counter, unit.force, pieces[name]
        other_side = any(s != counter.side and s.casefold() in words[name] for s in title.sides)
        if other_side or (shown[name] and counter.factors not in shown[name]):
            return _Evidence()
        label = setup.map.grid.find(seen.hex or "")
        of_its_type = _tokens(counter.type) in tokens[name]
        set_up = label and not (seen.step or force.turn) and state.within(label, force.areas)
        return _Evidence(
            bool(counter.designation) and _tokens(counter.designation) in tokens[name],
            bool(label) and label == unit.hex,
            bool(shown[name]) or (of_its_type and not counter.factors),
            sum(word in words[name] for word in f"{counter.side} {counter.type}".lower().split()),
            bool(set_up),
        )

    def surest_first(unit: RosterEntry) -> tuple[int, int, bool]:
        """A long designation may hold a short one, and a force that may go anywhere comes last."""
        return -len(unit.counter.designation), unit.force.turn, not unit.force.areas

    matched: dict[PieceId, PieceId] = {}
    units = sorted(setup.roster.values(), key=surest_first)
    for kind in ("designated", "at_home", "alike"):
        for unit in [each for each in units if kind != "designated" or each.counter.designation]:
            scores = [evidence(name, unit) for name in free]
            best = max(scores, default=_Evidence())
            # Two unknown pieces in one hex cannot be told apart.
            if getattr(best, kind) and (best.alike or scores.count(best) == 1):
                matched[free.pop(scores.index(best))] = unit.counter.id
                units.remove(unit)
    return matched


class TitleFit(NamedTuple):
    """A scenario that a game seems to be, and how many of its pieces are that scenario's units."""

    setup: GameSetup
    matched: int


def titles_named(module_name: str, library: Library) -> list[str]:
    """Return the refereed titles whose names are in a module's."""

    def letters(name: str) -> str:
        return "".join(filter(str.isalnum, name.casefold()))

    return [each for each in RULEBOOKS if letters(library.title(each).name) in letters(module_name)]


def best_fit(
    titles: Sequence[str], library: Library, pieces: dict[PieceId, PieceSighting]
) -> TitleFit | None:
    """Return the scenario of some titles that the pieces fit best, if they fit half its set-up."""
    at_start = {each.hex for each in pieces.values() if each.hex and not each.step}

    def set_up(setup: GameSetup) -> set[str]:
        return {unit.hex for unit in setup.roster.values() if unit.hex}

    def likeness(setup: GameSetup) -> float:
        held, listed = set(map(setup.map.grid.find, at_start)), set_up(setup)
        return len(held & listed) / max(len(held | listed), 1)

    fits = []
    for title in titles:
        setups = (library.setup(Header(title, each)) for each in library.title(title).scenarios)
        setup = max(setups, key=likeness)
        matched = len(propose_matches(setup, pieces))
        if matched >= max(len(set_up(setup)) / 2, FEWEST_MATCHES):
            fits.append(TitleFit(setup, matched))
    return max(fits, key=lambda each: each.matched, default=None)
