"""Proposes which piece is which unit of a scenario: by set-up hex, then by factors and name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hexreplay.vassal.faces import face_of
from hexreplay.vassal.labels import VassalLabels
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

    @property
    def name(self) -> str:
        return face_of(self.piece).name


def first_seen(steps: Sequence[ev.Step], labels: VassalLabels) -> dict[PieceId, PieceSighting]:
    """Return each piece when it was first on a map."""
    board, found = Board(), {}
    for number, step in enumerate(steps):
        for event in step:
            board.apply(event)
        for name in (name for event in step for name in ev.pieces_in(event)):
            piece = board.pieces[name]
            if name not in found and isinstance(piece.place, Point):
                places = labels.hex(piece.place, board), labels.place(piece.place, board)
                found[name] = PieceSighting(piece, number, *places)
    return found


def _words(piece: Piece) -> str:
    shown = face_of(piece)
    return " ".join([shown.name, *shown.images]).casefold()


def _shows(words: str, factors: str) -> bool:
    """Factors are written with any separators, and must not be part of a longer run of them."""
    pattern = r"[-_/ ]".join(re.findall(r"\d+", factors))
    return bool(re.search(rf"(?<!\d)(?<!\d[-/]){pattern}(?![-/]?\d)", words))


def propose_matches(
    setup: GameSetup, pieces: dict[PieceId, PieceSighting]
) -> dict[PieceId, PieceId]:
    """Match pieces to a scenario's units where the evidence supports it. The user does the rest."""
    title = setup.title
    matched: dict[PieceId, PieceId] = {}
    words = {name: _words(each.piece) for name, each in pieces.items()}
    everything = {factors for side in title.counters for factors in title.factors(side)} - {""}
    shown = {name: {f for f in everything if _shows(text, f)} for name, text in words.items()}

    def evidence(name: PieceId, unit: RosterEntry) -> tuple[bool, bool, int] | None:
        counter = unit.counter
        other_side = any(s != counter.side and s.casefold() in words[name] for s in title.sides)
        if other_side or (shown[name] and counter.factors not in shown[name]):
            return None
        label = pieces[name].hex
        at_home = bool(unit.hex and label and setup.map.grid.find(label) == unit.hex)
        named = sum(
            word in words[name] for word in f"{counter.side} {counter.type}".lower().split()
        )
        return at_home, bool(shown[name]), named

    for by_hex in (True, False):
        for unit in setup.roster.values():
            if unit.counter.id in matched.values():
                continue
            scored = [
                (e, name) for name in pieces if name not in matched and (e := evidence(name, unit))
            ]
            best = max((score for score, _ in scored), default=(False, False, 0))
            equals = [name for score, name in scored if score == best]
            # Like counters are interchangeable, but two unknown pieces in one hex are not.
            if best[0] == by_hex and (best[1] or (best[0] and len(equals) == 1)):
                matched[equals[0]] = unit.counter.id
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
