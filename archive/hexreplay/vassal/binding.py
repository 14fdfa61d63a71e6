"""Retells a bound VASSAL game in a title's own terms, step for step, so that it can be scored.

A log shows drags and dice, and neither phases nor attacks. Phases are inferred: a side's movement
begins with its first move that cannot be a retreat or an advance, and its combat with a roll or
with the first move that can be.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace as copy_with

from msgspec.structs import replace

from hexreplay.vassal.game_log import is_adjustment
from hexreplay.vassal.labels import VassalLabels
from hexreplay.vassal.undo_history import UndoHistory
from hexreplay_engine.analysis.review import Review, review
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import ELIMINATED, EXITED, WAITING, Piece, PieceId, Place
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.referee.findings import Finding
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import RULEBOOKS

LONGEST_RETREAT = 4
UNJUDGED = "shift"
"""A move that is followed but not checked: a retreat, an advance, or a gap between logs."""
_INFERENCE = Basis("phases and paths read from the order of the drags", Provenance.INFERRED)
_ATTACKS = (
    "Not checked, for want of the attacks. A VASSAL log shows dice and losses, but not who "
    "attacked whom, so combats, retreats and advances are taken as they were played."
)


class _Translator:
    def __init__(
        self, setup: GameSetup, labels: VassalLabels, units: dict[PieceId, PieceId]
    ) -> None:
        self._setup = setup
        self._grid = setup.map.grid
        state = RULEBOOKS[setup.title.id].new_state(setup)
        self._movements = {side: state.moves_in(side) for side in setup.title.sides}
        self._labels = labels
        self._units = {piece: unit for piece, unit in units.items() if unit in setup.roster}
        self._table = Board()
        self._board = Board()
        self._paths: dict[PieceId, list[Place]] = {}
        self._moved: set[PieceId] = set()
        self._engaged: set[PieceId] = set()

    def _place(self, piece: Piece) -> Place:
        if self._labels.status(piece, self._table) == "eliminated":
            return ELIMINATED
        label = self._labels.hex(piece.place, self._table)
        return (label and self._grid.find(label)) or WAITING

    def step(self, number: int, step: ev.Step, flow: UndoHistory) -> ev.Step:
        for event in step:
            self._table.apply(event)
        if not flow.stands(number):
            return ()
        for piece in dict.fromkeys(name for event in step for name in ev.pieces_in(event)):
            if piece in self._units:
                path = self._paths.setdefault(self._units[piece], [])
                path.append(self._place(self._table.pieces[piece]))
        if number in flow.dragged_on:
            return ()
        told = []
        for event in self._events(step) if number else self._set_up():
            self._board.apply(event)
            told.append(replace(event, source=step[0].source if step else ev.NOWHERE))
        self._paths.clear()
        return tuple(told)

    def _set_up(self) -> Iterator[ev.Event]:
        for unit, listed in self._setup.roster.items():
            place = self._paths.get(unit, [WAITING])[-1]
            yield ev.Placed(listed.counter, place, derived=Provenance.SUPPLIED)

    def _events(self, step: ev.Step) -> Iterator[ev.Event]:
        board = self._board
        if board.phase == "Movement" and any(isinstance(event, ev.Rolled) for event in step):
            yield self._begin(board.side, "Combat")
        for unit, places in self._paths.items():
            piece, end = board.pieces[unit], places[-1]
            if end == piece.place or (end == WAITING and not piece.hex):
                continue
            if end == ELIMINATED:
                yield ev.Eliminated(unit)
                continue
            hexes = [place for place in places if isinstance(place, str)]
            force = self._setup.roster[unit].force
            setting_up = not board.turn and not (force.turn or force.trigger) and not piece.hex
            inland = end == WAITING and not self._grid.edges([piece.hex, *hexes][-1])
            if is_adjustment(step) or setting_up or inland or piece.status == "eliminated":
                yield ev.Moved((unit,), (end,), UNJUDGED)
            else:
                yield from self._move(piece, hexes, leaves=end == WAITING)

    def _in_contact(self, piece: Piece) -> bool:
        around = (
            other for label in self._grid.neighbours[piece.hex] for other in self._board.at(label)
        )
        return any(other.side != piece.side for other in around)

    def _after_combat(self, piece: Piece, end: Hex) -> bool:
        board = self._board
        if not board.turn or not piece.hex or self._grid.distance(piece.hex, end) > LONGEST_RETREAT:
            return False
        if board.phase == "Combat":
            nudged = self._grid.distance(piece.hex, end) == 1 and piece.side == board.side
            return piece.id in self._engaged or nudged
        fought = piece.side != board.side or piece.id in self._moved
        return board.phase == "Movement" and fought and self._in_contact(piece)

    def _move(self, piece: Piece, hexes: list[Hex], leaves: bool) -> Iterator[ev.Event]:
        board = self._board
        if not leaves and self._after_combat(piece, hexes[-1]):
            if board.phase != "Combat":
                yield self._begin(board.side, "Combat")
            yield ev.Moved((piece.id,), (hexes[-1],), UNJUDGED)
            return
        own, movements = board.side == piece.side, self._movements[piece.side]
        again = board.phase == "Combat" or piece.id in self._moved
        if own and again and board.phase != movements[-1] != "Movement":
            self._moved.clear()
            yield ev.PhaseBegan(board.turn, piece.side, movements[-1])
        elif not (own and board.phase in movements):
            yield self._begin(piece.side, "Movement")
        self._moved.add(piece.id)
        if not piece.hex:
            # A reinforcement is usually dragged straight from its tray to where it ends up.
            yield ev.Moved((piece.id,), (hexes[-1],), UNJUDGED)
            return
        path = [
            there for here, there in zip([piece.hex, *hexes], hexes, strict=False) if here != there
        ]
        stops = zip([piece.hex, *path], path, strict=False)
        by_ends = tuple(at for at, leg in enumerate(stops) if self._grid.distance(*leg) > 1)
        places: tuple[Place, ...] = (*path, EXITED) if leaves else tuple(path)
        yield ev.Moved((piece.id,), places, "exit" if leaves else "move", by_ends)

    def _begin(self, side: str, phase: str) -> ev.PhaseBegan:
        board, turn = self._board, self._board.turn
        if phase == "Movement":
            self._moved.clear()
            first = self._setup.scenario.first
            turn += not turn or side == first or board.side == side
            turn = min(max(turn, self._labels.tracked_turn(self._table)[0]), 999)
        else:
            self._engaged = {piece.id for piece in board.on_map() if self._in_contact(piece)}
        return ev.PhaseBegan(turn, side, phase)


def review_bound(
    setup: GameSetup,
    steps: Sequence[ev.Step],
    flow: UndoHistory,
    labels: VassalLabels,
    units: dict[PieceId, PieceId],
) -> Review:
    """Review a VASSAL game that has a title: its score, and doubts about what its moves show.

    Nothing inferred is ever a breach.
    """
    translator = _Translator(setup, labels, units)
    told = [translator.step(number, step, flow) for number, step in enumerate(steps)]
    rulebook = RULEBOOKS[setup.title.id]
    rules = [rule for rule in rulebook.rules if rule.check in rulebook.shown_by_moves]
    verdict = review(setup, told, copy_with(rulebook, rules=rules), assuming=_INFERENCE)
    findings = list(verdict.findings)
    for number, step in enumerate(told):
        if any(isinstance(event, ev.PhaseBegan) and event.phase == "Combat" for event in step):
            findings.append(Finding("unchecked", rulebook.combat, number, step[0].source, _ATTACKS))
            break
    pieces = {unit: piece for piece, unit in units.items()}
    conditions = [
        {pieces[u]: word for u, word in each.items() if u in pieces} for each in verdict.conditions
    ]
    findings.sort(key=lambda finding: finding.step)
    return copy_with(verdict, findings=findings, conditions=conditions)
