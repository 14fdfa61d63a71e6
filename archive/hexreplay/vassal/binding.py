"""Retells a bound VASSAL game in a title's own terms, step for step, so that it can be scored.

A log shows drags and dice, and no phases. Phases are inferred: a side's next movement phase
begins with its first move that cannot be a retreat or an advance, and its combat with an attack.
The attacks are those of the inference.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace as copy_with
from functools import partial

from msgspec.structs import replace

from hexreplay.vassal import bound_attacks
from hexreplay.vassal.game_log import is_adjustment
from hexreplay.vassal.labels import VassalLabels
from hexreplay.vassal.undo_history import UndoHistory
from hexreplay_engine.analysis.review import Review, review
from hexreplay_engine.inference.attacks import Attack
from hexreplay_engine.inference.interpretation import Inference
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import ELIMINATED, EXITED, WAITING, Piece, PieceId, Place
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Finding
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import RULEBOOKS

LONGEST_RETREAT = 4
LONGEST_DISPLACEMENT = 4
"""In steps: how long before a retreat a unit may be pushed out of its way."""
OVERRUN = "overrun"
UNJUDGED = "shift"
"""A move that is followed but not checked: one that fits no attack, or a gap between logs."""
_UNKNOWN_UNITS = (
    "Not checked, for want of this attack's units. Say who attacked whom with Correct in the "
    "replay, and match each piece to a unit in the game's settings."
)


class _Translator:
    def __init__(
        self,
        setup: GameSetup,
        labels: VassalLabels,
        units: dict[PieceId, PieceId],
        steps: Sequence[ev.Step],
        attacks: Sequence[Attack],
    ) -> None:
        self._setup = setup
        self._grid = setup.map.grid
        self._rulebook = RULEBOOKS[setup.title.id]
        self._state = state = self._rulebook.new_state(setup)
        self._movements = {side: state.moves_in(side) for side in setup.title.sides}
        self._labels = labels
        self._units = {piece: unit for piece, unit in units.items() if unit in setup.roster}
        self._steps = steps
        self._attacks = {attack.step: (n, attack) for n, attack in enumerate(attacks, 1)}
        self._table = Board()
        self._board = state.board
        self._paths: dict[PieceId, list[Place]] = {}
        self._moved: set[PieceId] = set()
        self._last_moved = ""
        self._engaged: set[PieceId] = set()
        self._foreseen: dict[tuple[int, PieceId], tuple[str, int]] = {}
        """By step and unit, an effect that is still to come, with its combat's number."""
        self._effects: dict[PieceId, tuple[str, int]] = {}
        """The effects of the drags that are being told."""
        self._chosen_tables: dict[int, str] = {}

    def _place(self, piece: Piece) -> Place:
        if self._labels.status(piece, self._table) == "eliminated":
            return ELIMINATED
        label = self._labels.hex(piece.place, self._table)
        return (label and self._grid.find(label)) or WAITING

    def step(self, number: int, step: ev.Step, undo_history: UndoHistory) -> ev.Step:
        for event in step:
            self._table.apply(event)
        if not undo_history.stands(number):
            return ()
        for piece in dict.fromkeys(name for event in step for name in ev.pieces_in(event)):
            if piece in self._units:
                path = self._paths.setdefault(self._units[piece], [])
                path.append(self._place(self._table.pieces[piece]))
                if effect := self._foreseen.pop((number, self._units[piece]), None):
                    self._effects[self._units[piece]] = effect
        if number in undo_history.dragged_on and number not in self._attacks:
            return ()
        told = []
        self._state.step = number
        for event in self._with_markers(self._events(number, step) if number else self._set_up()):
            self._state.apply(event)
            told.append(replace(event, source=step[0].source if step else ev.NOWHERE))
        self._paths.clear()
        self._effects.clear()
        # Which table was used is known only once each has been tried.
        return tuple(
            replace(event, table=self._chosen_tables.get(event.combat or 0, ""))
            if isinstance(event, ev.CombatDeclared)
            else event
            for event in told
        )

    def _with_markers(self, events: Iterator[ev.Event]) -> Iterator[ev.Event]:
        """Add the markers that the rules put on the ground, such as a town that a result ruins."""
        for event in events:
            yield event
            if isinstance(event, ev.Moved | ev.CombatResolved):
                following = self._state.follows([event])
                yield from [each for each in following if isinstance(each, ev.GroundMarked)]

    def _set_up(self) -> Iterator[ev.Event]:
        for unit, listed in self._setup.roster.items():
            place = self._paths.get(unit, [WAITING])[-1]
            yield ev.Placed(listed.counter, place, derived=Provenance.SUPPLIED)

    def _attack(self, number: int, attack: Attack, step: ev.Step) -> Iterator[ev.Event]:
        """Yield an attack's declaration, roll and result, if all its units are known."""
        board, state = self._board, self._state
        attackers, defenders = (
            tuple(self._units.get(piece, "") for piece in pieces)
            for pieces in (attack.attackers, attack.defenders)
        )
        for (at, piece), effect in attack.effects.items():
            if unit := self._units.get(piece):
                self._foreseen[at, unit] = effect, number
                if at == attack.step:
                    self._effects[unit] = effect, number
        if not all(unit and board.pieces[unit].hex for unit in (*attackers, *defenders)):
            return
        sides = [{board.pieces[unit].side for unit in units} for units in (attackers, defenders)]
        if list(map(len, sides)) != [1, 1] or sides[0] == sides[1]:
            return
        (side,) = sides[0]
        kind = "attack"
        # An attack that is rolled for straight after its unit's move is made on the move.
        if OVERRUN in self._rulebook.vocabulary.attacks and self._last_moved in attackers:
            kind = OVERRUN
            self._moved.difference_update(attackers)
        elif board.side != side or not self._fighting:
            yield self._begin_combat(side)
        self._last_moved = ""
        odds = bound_attacks.stated_odds(attack.odds)
        told: list[ev.Event] = [
            ev.CombatDeclared(attackers, defenders, kind, odds=odds, combat=number)
        ]
        rolls = [event for event in step if isinstance(event, ev.Rolled)]
        told += [replace(roll, purpose="", combat=number) for roll in rolls[:1]]
        yield from told
        combat = state.combats[number]
        if result := self._rulebook.vocabulary.result(attack.result):
            yield ev.CombatResolved(result, combat=number)
        elif len(combat.computed_odds.tables) > 1:
            yield from self._on_the_likeliest_table(combat, attack)
        else:
            for event in state.follows(told):
                if not isinstance(event, ev.CombatResolved):
                    break
                yield replace(event, derived=Provenance.INFERRED)

    def _on_the_likeliest_table(self, combat: Combat, attack: Attack) -> Iterator[ev.Event]:
        state, retreats = self._state, {}
        for (at, piece), effect in attack.effects.items():
            moves = (e for e in self._steps[at] if isinstance(e, ev.Moved) and piece in e.pieces)
            for move in moves if effect == "retreat" else ():
                label, unit = self._labels.hex(move.path[-1], self._table), self._units[piece]
                if end := label and self._grid.find(label):
                    retreats[unit] = self._grid.distance(combat.start[unit], end)
        lost = frozenset(self._units[p] for (_, p), e in attack.effects.items() if e == "loss")
        earlier = (self._chosen_tables.get(each.number) for each in state.phase_combats)
        usual = next(filter(None, earlier), "")
        seen = bound_attacks.Aftermath(retreats, lost)
        table = bound_attacks.likeliest_table(state, combat, seen, usual)
        self._chosen_tables[combat.number] = table
        if read := bound_attacks.result_on(state, combat, table):
            yield ev.CombatResolved(read, combat=combat.number, derived=Provenance.INFERRED)

    def _events(self, number: int, step: ev.Step) -> Iterator[ev.Event]:
        board = self._board
        if number in self._attacks:
            yield from self._attack(*self._attacks[number], step)
        elif (
            board.phase == "Movement"
            and any(isinstance(event, ev.Rolled) for event in step)
            # Dice are thrown for landings and arrivals too.
            and any(map(self._in_contact, self._state.on_map(board.side)))
        ):
            yield self._begin_combat(board.side)
        for unit, places in self._paths.items():
            piece, end = board.pieces[unit], places[-1]
            effect, combat = self._effects.get(unit, ("", None))
            if combat not in [each.number for each in self._state.phase_combats]:
                effect, combat = UNJUDGED if effect else "", None
            if effect == "flip" and piece.hex and piece.counter.reduced and not piece.face:
                yield ev.Flipped(unit, 1, combat=combat)
            if end == piece.place or (end == WAITING and not piece.hex):
                continue
            if end == ELIMINATED:
                yield ev.Eliminated(unit, combat=combat if piece.hex else None)
                continue
            hexes = [place for place in places if isinstance(place, str)]
            force = self._setup.roster[unit].force
            setting_up = not board.turn and not (force.turn or force.trigger) and not piece.hex
            inland = end == WAITING and not self._grid.edges([piece.hex, *hexes][-1])
            unjudged = effect == UNJUDGED and end != WAITING
            if is_adjustment(step) or setting_up or inland or unjudged or piece.place == ELIMINATED:
                yield ev.Moved((unit,), (end,), UNJUDGED)
            elif effect in ("retreat", "advance") and piece.hex and end != WAITING:
                if combat and unit in self._state.combats[combat].must_retreat:
                    effect = "retreat"
                path, by_ends = self._path(piece, hexes)
                yield ev.Moved((unit,), path, effect, by_ends, combat=combat)
            elif pushed_by := self._displacing(number, piece, end):
                yield ev.Moved((unit,), (end,), "displace", combat=pushed_by)
            else:
                yield from self._move(piece, hexes, leaves=end == WAITING)

    def _displacing(self, number: int, piece: Piece, end: Place) -> int | None:
        """Return the combat whose retreat a move of one hex makes room for, if there is one."""
        if not piece.hex or end not in self._grid.neighbours[piece.hex]:
            return None
        for (at, unit), (effect, fought) in self._foreseen.items():
            soon = effect == "retreat" and number < at <= number + LONGEST_DISPLACEMENT
            if (
                soon
                and self._board.pieces[unit].side == piece.side
                and fought in self._state.combats
            ):
                return fought
        blocked = (c for c in self._state.phase_combats for u, *_ in c.in_the_way if u == piece.id)
        return next((combat.number for combat in blocked), None)

    def _in_contact(self, piece: Piece) -> bool:
        around = (
            other for label in self._grid.neighbours[piece.hex] for other in self._board.at(label)
        )
        return any(other.side != piece.side for other in around)

    def _after_combat(self, piece: Piece, end: Hex) -> bool:
        board = self._board
        if not board.turn or not piece.hex or self._grid.distance(piece.hex, end) > LONGEST_RETREAT:
            return False
        if self._fighting:
            nudged = self._grid.distance(piece.hex, end) == 1 and piece.side == board.side
            # A unit that has carried out its result, and moves again, is in its next phase.
            done = any(piece.id in each.trails for each in self._state.phase_combats)
            return (piece.id in self._engaged and not done) or nudged
        fought = piece.side != board.side or piece.id in self._moved
        # Where no attack is found, the dice were thrown elsewhere, and a retreat is the first sign.
        return (
            not self._attacks and board.phase == "Movement" and fought and self._in_contact(piece)
        )

    def _move(self, piece: Piece, hexes: list[Hex], leaves: bool) -> Iterator[ev.Event]:
        board = self._board
        if not leaves and self._after_combat(piece, hexes[-1]):
            if not self._fighting:
                yield self._begin_combat(board.side)
            yield ev.Moved((piece.id,), (hexes[-1],), UNJUDGED)
            return
        movements = self._movements[piece.side]
        again = piece.id in self._moved and self._later_this_turn(piece.side, movements)
        if again or not (board.side == piece.side and self._moving):
            yield self._begin_movement(piece.side)
        self._last_moved = piece.id
        self._moved.add(piece.id)
        if not piece.hex:
            # A reinforcement is usually dragged straight from its tray to where it ends up.
            yield ev.Moved((piece.id,), (hexes[-1],), UNJUDGED)
            return
        path, by_ends = self._path(piece, hexes)
        places: tuple[Place, ...] = (*path, EXITED) if leaves else path
        yield ev.Moved((piece.id,), places, "exit" if leaves else "move", by_ends)

    def _path(self, piece: Piece, hexes: list[Hex]) -> tuple[tuple[Hex, ...], tuple[int, ...]]:
        """Return the hexes that drags stopped in, and which of them were reached by a leap."""
        path = [
            there for here, there in zip([piece.hex, *hexes], hexes, strict=False) if here != there
        ]
        stops = zip([piece.hex, *path], path, strict=False)
        by_ends = tuple(at for at, leg in enumerate(stops) if self._grid.distance(*leg) > 1)
        return tuple(path), by_ends

    @property
    def _moving(self) -> bool:
        return self._board.phase in self._movements.get(self._board.side, ())

    @property
    def _fighting(self) -> bool:
        return self._board.phase.endswith("Combat")

    def _later_this_turn(self, side: str, phases: Sequence[str]) -> str:
        """Return the first of a side's phases that is still to come in this turn, if any is."""
        state, turn = self._state, max(self._board.turn, 1)
        ahead = (phase for whose, phase in state.sequence if whose == side and phase in phases)
        return next((each for each in ahead if state.ordinal(turn, side, each) > state.now), "")

    def _begin_movement(self, side: str) -> ev.PhaseBegan:
        self._moved.clear()
        phase = self._later_this_turn(side, self._movements[side])
        turn = max(self._board.turn, 1) + (not phase)
        if (tracked := self._labels.tracked_turn(self._table)[0]) > turn:
            turn, phase = tracked, ""
        return ev.PhaseBegan(min(turn, 999), side, phase or "Movement")

    def _begin_combat(self, side: str) -> ev.PhaseBegan:
        board = self._board
        self._engaged = {piece.id for piece in board.on_map() if self._in_contact(piece)}
        phase = self._later_this_turn(side, ("Combat", "Exploitation Combat"))
        turn = max(board.turn, 1) + (not phase and board.side != side)
        return ev.PhaseBegan(min(turn, 999), side, phase or "Combat")


def review_bound(
    setup: GameSetup,
    steps: Sequence[ev.Step],
    undo_history: UndoHistory,
    labels: VassalLabels,
    units: dict[PieceId, PieceId],
    inference: Inference,
) -> Review:
    """Review a VASSAL game that has a title: its score, its attacks, and what its moves show.

    Nothing inferred is ever a breach. The combats are those that the rules could size up, with
    the line's own numbers and piece ids.
    """
    attacks = inference.attacks
    translator = _Translator(setup, labels, units, steps, attacks)
    told = [translator.step(number, step, undo_history) for number, step in enumerate(steps)]
    rulebook = RULEBOOKS[setup.title.id]
    judging = copy_with(rulebook, rules=bound_attacks.rules_for_drags(rulebook))
    verdict = review(setup, told, judging, partial(bound_attacks.assumptions, attacks))
    pieces = {unit: piece for piece, unit in units.items()}
    findings, combats = list(verdict.findings), {}
    for number, combat in inference.combats(steps).items():
        if ruled := verdict.combats.get(number):
            combats[number] = bound_attacks.with_verdict(combat, ruled, attacks[number - 1], pieces)
        else:
            findings.append(Finding("unchecked", rulebook.combat, *combat.mark, _UNKNOWN_UNITS))
    conditions = [
        {pieces[u]: word for u, word in each.items() if u in pieces} for each in verdict.conditions
    ]
    findings.sort(key=lambda finding: finding.step)
    return copy_with(verdict, findings=findings, combats=combats, conditions=conditions, pending=[])
