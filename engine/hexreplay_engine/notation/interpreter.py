"""Turns an order into the events that it states, by asking the board which units it means."""

from collections.abc import Iterable, Iterator, Sequence

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import EXITED, OffMap, Piece, PieceId, Place
from hexreplay_engine.notation import counter_lookup, unit_lookup
from hexreplay_engine.notation import orders as o
from hexreplay_engine.problems import UnreadableError, listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.referee.vocabulary import OUTCOME, Vocabulary


def _latest(combats: list[Combat]) -> Combat | None:
    return combats[-1] if combats else None


class Interpreter:
    """Turns orders into events, against a game's current state."""

    def __init__(self, state: GameState, words: Vocabulary, origin: ev.RollOrigin) -> None:
        self._state = state
        self._words = words
        self._origin = origin
        self._aftermath = words.aftermath
        self._support = (*words.unit_support, *words.point_support, *words.flags)
        self.names = unit_lookup.NameIndex(state.board, state.setup)
        """It must be told of each unit that is placed."""

    def events(self, order: o.Order) -> list[ev.Event]:
        match order:
            case o.Move():
                return self._move(order)
            case o.Attack():
                return self._attack(order)
            case o.Heading():
                return [self._heading(order)]
            case o.UnitChange():
                return list(self._change(order))
            case o.TitleAction():
                return self._order(order)
            case o.Placement():
                return [ev.Placed(counter_lookup.counter_of(self._state, order), order.place)]
            case o.AttackParts():
                return self._continuation(order)
            case o.RollOrder():
                combat = self.continued(order)
                return [self._roll(order, combat.number if combat else None)]
            case ev.TerrainStated() if self._state.step:
                raise UnreadableError("Terrain is stated before the first turn. Move this line up.")
        return [order]

    def continued(self, order: o.Order) -> Combat | None:
        """The attack that an order adds to, if the order is nothing but loose parts of one."""
        if isinstance(order, o.RollOrder) and order.purpose in ("", *self._words.rolls):
            return self._awaiting(o.AttackParts(rolls=(order,)))
        return self._awaiting(order) if isinstance(order, o.AttackParts) else None

    def _heading(self, order: o.Heading) -> ev.Event:
        """A phase that is named without its side is the next of that name."""
        state = self._state
        sides = [order.side] if order.side else dict.fromkeys(side for side, _ in state.sequence)
        headings = [
            ev.PhaseBegan(
                order.turn or state.next_turn_with(side, phase), side, phase, order.option
            )
            for side in sides
            for phase in state.phases_called(side, order.phase)
        ]
        if not headings:
            own = [phase for side, phase in state.sequence if side == order.side]
            raise UnreadableError(
                f"There is no {order.side} {order.phase} Phase. Use {listed(own, 'or')}."
            )

        if len(headings) == 1:
            return headings[0]

        def distance(heading: ev.PhaseBegan) -> tuple[bool, int]:
            ordinal = state.ordinal(heading.turn, heading.side, heading.phase)
            return ordinal < state.now, ordinal

        return min(headings, key=distance)

    def _units(
        self,
        given: Iterable[o.UnitName],
        *preferences: unit_lookup.Preference,
        stack: bool = True,
        anywhere: bool = False,
    ) -> tuple[PieceId, ...]:
        """Return the units that some names mean. With ``anywhere``, they may be off the map."""
        board, setup, found = self._state.board, self._state.setup, list[PieceId]()
        for name in given:
            if not name.words:
                there: Sequence[PieceId] = board.stacks.get(name.hex, ())
            else:
                fitting = self.names.fitting(name)
                there = [unit.id for unit in fitting if unit.hex]
                if anywhere and not there and (unit := unit_lookup.off_map(name, fitting, found)):
                    there = [unit.id]
            if len(there) != 1:
                units = unit_lookup.on_map(name, board, setup, *preferences, stack=stack)
                there = [unit.id for unit in units]
            found += there
        return self._each_once(found) if len(found) > 1 else tuple(found)

    def _each_once(self, found: list[PieceId]) -> tuple[PieceId, ...]:
        if len(set(found)) < len(found):
            twice = next(unit for unit in found if found.count(unit) > 1)
            raise UnreadableError(f"{self._state.name(twice)} is named twice. Name it once.")
        return tuple(found)

    def _order(self, order: o.TitleAction) -> list[ev.Event]:
        units = self._units(order.units, self._phasing, anywhere=True)
        if order.box:
            return [ev.Moved(units, (OffMap("waiting", order.box),), order.verb)]
        rolls = (self._roll(roll, None) for roll in order.rolls)
        outcome = [ev.Acted(OUTCOME, detail=order.outcome)] if order.outcome else []
        return [ev.Acted(order.verb, units, order.where, order.detail), *rolls, *outcome]

    def _phasing(self, unit: Piece) -> bool:
        return unit.side == self._state.board.side

    def _involving(self, unit: PieceId) -> Combat | None:
        """The latest combat of this phase in which a unit attacked or defended."""
        for combat in reversed(self._state.phase_combats):
            if unit in combat.defenders or unit in combat.attackers or unit in combat.engaged:
                return combat
        return None

    def _owes_retreat(self, unit: Piece) -> bool:
        combat = self._involving(unit.id)
        return bool(combat and len(combat.trail(unit.id)) <= combat.must_retreat.get(unit.id, 0))

    def _move(self, order: o.Move) -> list[ev.Event]:
        state = self._state
        combat = None
        if order.how == "move":
            units = self._units(order.units, self._phasing)
        elif order.how == "enter" or order.how in self._words.landings:
            units = self._arrivals(order)
        elif order.how == "displace":
            combats = [each for each in state.decided_combats() if each.must_retreat]
            combat = _latest(combats or state.phase_combats)
            retreating = combat.must_retreat if combat else {}
            run_into = [unit for unit, _, _ in combat.in_the_way] if combat else []
            units = self._units(
                order.units,
                lambda unit: unit.id in run_into,
                lambda unit: unit.id not in retreating,
            )
        elif order.how in self._aftermath:
            owing = [self._owes_retreat] if order.how == "retreat" else []
            units = self._units(order.units, *owing, lambda unit: bool(self._involving(unit.id)))
            combat = self._involving(units[0]) or _latest(state.phase_combats)
        else:
            leaving = [self._owes_retreat] if order.how == "exit" else []
            units = self._units(order.units, *leaving, self._phasing)
        if len(units) > 1 and len({state.unit(unit).hex for unit in units}) > 1:
            raise UnreadableError("These units are in different hexes. Give each its own line.")
        path: tuple[Place, ...] = (*order.path, EXITED) if order.how == "exit" else order.path
        number = combat.number if combat else None
        moved = ev.Moved(units, path, order.how, order.by_ends, combat=number)
        return (
            [moved, *(self._roll(roll, None) for roll in order.rolls)] if order.rolls else [moved]
        )

    def _arrivals(self, order: o.Move) -> tuple[PieceId, ...]:
        state, first = self._state, order.path[0]
        if len(order.units) > 1 and not self._words.stacks_arrive:
            raise UnreadableError("Units arrive one at a time. Give each its own line.")
        preferences: list[unit_lookup.Preference] = [
            lambda unit: state.expected(unit, first)[0],
            self._phasing,
            lambda unit: state.expected(unit, first)[1],
        ]
        return self._each_once(
            [
                unit_lookup.waiting(name, state.board, self.names.fitting(name), *preferences).id
                for name in order.units
            ]
        )

    def _attack(self, order: o.Attack) -> list[ev.Event]:
        number = len(self._state.combats) + 1
        anywhere, targets, ground = bool(self._words.boxes), order.defenders, tuple[Hex, ...]()
        attackers = self._units(order.attackers, self._phasing, anywhere=anywhere)
        if self._words.ground_targets:
            empty = [name for name in targets if not (name.words or self._state.board.at(name.hex))]
            targets = tuple([name for name in targets if name not in empty])
            ground = tuple(dict.fromkeys([name.hex for name in empty]))
        defenders = self._units(
            targets,
            lambda unit: not self._phasing(unit),
            stack=order.kind not in self._words.combats,
            anywhere=anywhere,
        )
        declared = ev.CombatDeclared(
            attackers,
            defenders,
            order.kind,
            order.parts.table,
            order.parts.odds,
            ground,
            combat=number,
        )
        return [declared, *self._parts(order.parts, number)]

    def _awaiting(self, parts: o.AttackParts) -> Combat | None:
        """The attack that loose parts belong to. Attacks are rolled in the order declared."""
        if parts.combat:
            return self._state.combats[parts.combat]
        combats, decided = self._state.phase_combats, self._state.decided_combats()
        unrolled = [combat for combat in combats if not combat.decided]
        # A result that was only read from the table gives way to one that the log states.
        last = [
            each for each in decided[-1:] if each.result_basis or not (each.result and parts.result)
        ]
        if parts == o.AttackParts(result=parts.result):
            return _latest([each for each in decided if not each.result] or unrolled[:1] or last)
        if len(unrolled) > 1 and parts.support:
            raise UnreadableError("Several attacks are open. Put this on its own attack's line.")
        if any(roll.purpose not in self._words.rolls for roll in parts.rolls):
            return next(iter(unrolled), None)
        if parts.support:
            return next(iter(unrolled or last), None)
        firing = parts.rolls[0].purpose.removesuffix(" roll")
        fired = [combat for combat in combats if combat.units(firing) and not combat.other_rolls]
        return next(iter(fired or unrolled), None)

    def _continuation(self, parts: o.AttackParts) -> list[ev.Event]:
        if not (combat := self._awaiting(parts)):
            raise UnreadableError("No attack is waiting for this. Put it on its attack's line.")
        return self._parts(parts, combat.number)

    def _parts(self, parts: o.AttackParts, combat: int) -> list[ev.Event]:
        """Parts may be typed in any order, but they happened in this one."""
        events: list[ev.Event] = []
        for given in sorted(parts.support, key=lambda given: self._support.index(given.kind)):
            units = self._units(given.units, anywhere=bool(self._words.boxes))
            events.append(ev.SupportGiven(given.kind, units, given.points, combat=combat))
        for roll in sorted(parts.rolls, key=lambda roll: roll.purpose not in self._words.rolls):
            named = not roll.purpose or roll.purpose in self._words.rolls
            events.append(
                self._roll(roll if named else o.RollOrder(roll.dice, "", roll.served), combat)
            )
        return [*events, ev.CombatResolved(parts.result, combat=combat)] if parts.result else events

    def _roll(self, roll: o.RollOrder, combat: int | None) -> ev.Rolled:
        dice = roll.dice if len(roll.dice) > 1 else ()
        origin = "dice-server" if roll.served else self._origin
        return ev.Rolled(sum(roll.dice), origin, dice, roll.purpose, combat=combat)

    def _change(self, order: o.UnitChange) -> Iterator[ev.Event]:
        state = self._state

        def condemned(unit: Piece) -> bool:
            combat = self._involving(unit.id)
            doomed = unit.id in state.struck or (combat and unit.id in combat.doomed)
            return doomed or self._owes_retreat(unit)

        anywhere = bool(self._words.boxes)
        for unit in self._units(order.units, condemned, stack=False, anywhere=anywhere):
            combat = self._involving(unit)
            number = combat.number if combat else None
            if order.verb == "eliminate":
                yield ev.Eliminated(unit, combat=number)
            elif order.verb in self._words.markers:
                yield ev.Marked(unit, order.verb, order.on, combat=number)
            elif (face := state.unit(unit).face + (1 if order.verb == "reduce" else -1)) >= 0:
                yield ev.Flipped(unit, face, combat=number)
            else:
                raise UnreadableError(f"{state.name(unit)} has lost no step. Check the unit.")
