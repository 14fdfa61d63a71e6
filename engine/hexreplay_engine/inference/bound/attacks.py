"""Finds the attack that a roll decides by a title's rules, and tells it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace as copy_with
from itertools import takewhile

from msgspec.structs import replace

from hexreplay_engine.inference.attacks import Attack
from hexreplay_engine.inference.bound.actions import Drag, Flip, Roll
from hexreplay_engine.inference.bound.aftermath import Aftermath, AftermathReader
from hexreplay_engine.inference.bound.game import TranslatedGame
from hexreplay_engine.inference.bound.results import Reading, ResultFinder
from hexreplay_engine.inference.chat import normalized_odds
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.chance import Dice
from hexreplay_engine.referee.conventions import AIR_STRIKE, DESTROYED, Marker
from hexreplay_engine.referee.rule import RuleIndex

LONGEST_AFTERMATH = 24
"""In actions."""
OVERRUN = "overrun"
_ODDS = re.compile(r"[1-9][0-9]{0,2}:[1-9][0-9]{0,2}|[-+][0-9]{1,2}|0")


def _buttons_with(dice: Dice, rolls: Sequence[ev.Rolled]) -> set[str]:
    """Return the names of the dice buttons that may throw some dice, going by what they threw."""
    other = (r for r in rolls if r.total not in dice.totals or len(r.dice) not in (0, dice.number))
    return {roll.purpose for roll in rolls} - {roll.purpose for roll in other}


class AttackTranslator:
    def __init__(self, game: TranslatedGame) -> None:
        self._game, self._state, self._board = game, game.state, game.board
        self._results = ResultFinder(game.state, game.rulebook, game.conventions)
        self._combat_dice = _buttons_with(game.rulebook.chance.dice, game.rolls)
        self._inferred = {attack.step: attack for attack in game.inference.attacks}
        self.attacks: list[Attack] = []
        self.readings: dict[int, Reading] = {}

    def _changes_after(self, at: int) -> dict[int, Drag | Flip]:
        found: dict[int, Drag | Flip] = {}
        step = self._state.step
        later = (
            each.step
            for each in self._game.inference.turns
            if each.step > step and not each.guessed
        )
        stated = (each for each in self._game.stated_attacks if each > step)
        end = min((*later, *stated), default=len(self._game.evidence.steps))
        for index, action in enumerate(self._game.actions[at : at + LONGEST_AFTERMATH], at):
            if isinstance(action, Roll) or action.step >= end:
                break
            if not isinstance(action, Marker):
                found[index] = action
        return found

    def _attacking_sides(self, roll: Roll) -> list[str]:
        """Return the sides that may have made a roll, the likelier first."""
        if roll.by:
            return [roll.by]

        def when(side: str) -> int:
            if self._game.fighting(side):
                return -1
            phase = self._game.combat_phase(side)
            return self._state.ordinal(phase.turn, side, phase.phase)

        return sorted(self._game.setup.title.sides, key=when)

    def _find(
        self, roll: Roll, reader: AftermathReader, changes: Sequence[Drag | Flip]
    ) -> Aftermath | None:
        if roll.event.purpose not in self._combat_dice:
            return None
        found = None
        for rank, side in enumerate(self._attacking_sides(roll)):
            read = reader.likeliest(side, self._game.fought if self._game.fighting(side) else ())
            if not read:
                continue
            # Out of its turn, a side must show more than moves that could be ordinary ones.
            shown = {"advance", "flip", "loss"}.intersection(read.effects.values())
            margin = -1 if self._overrunning(read, reader) else 4
            if found and read.weight < found.weight + margin:
                continue
            if (
                shown
                or not rank
                or self._game.conventions.pursuit
                or self._overrunning(read, reader)
            ):
                found = read
        if not found or set(found.effects.values()) - {"retreat", "displace"}:
            return found
        # A lone retreat that the same side's ordinary moves follow is likelier the first of them,
        # after a roll for something else.
        mover = self._state.unit(next(iter(found.retreats), found.defenders[0])).side
        goes_on = any(
            self._game.is_drag_of(each, mover) for each in changes[max(found.effects) + 1 :][:1]
        )
        other_rolls = self._game.conventions.rolled_phases or not reader.beside(
            found.target, found.side
        )
        unsure = other_rolls and not (roll.by and self._game.attacker_drags)
        own_move = mover == found.side and not self._game.fighting(mover)
        # Where results are in steps, an attacker that falls back has nearly always lost one.
        if own_move and self._game.conventions.steps:
            return None
        return None if goes_on and (unsure or own_move) else found

    def _attacker_drags(self, at: int, roll: Roll | None) -> bool:
        """Return whether a defender that its own player drags after a roll is no longer retreating.

        So it is among players who leave retreats to the attacker, unless that one then plays on.
        """
        soon = (each for each in self._game.actions[at : at + 3] if isinstance(each, Drag | Roll))
        advances = (a for a in soon if isinstance(a, Roll) or self._is_advance(a, at))
        return self._game.attacker_drags and not (roll and any(a.by == roll.by for a in advances))

    def _is_advance(self, drag: Drag, at: int) -> bool:
        return any(
            isinstance(a, Drag) and a.start == drag.end for a in self._game.actions[at : at + 2]
        )

    def _is_siege(self, at: int) -> bool:
        """Return whether a roll is followed by the ruin of a hex that holds no unit."""
        return any(
            isinstance(each, Marker) and each.kind == DESTROYED and not each.unit
            for each in self._game.actions[at : at + 1]
        )

    def _air_attack(self, at: int) -> tuple[list[PieceId], int]:
        """Return the SAMs that air strike markers were put on just before a roll, and how many."""
        before = takewhile(lambda each: isinstance(each, Marker), reversed(self._game.actions[:at]))
        hexes = [m.where for m in before if isinstance(m, Marker) and m.on and m.kind == AIR_STRIKE]
        sams = [u.id for h in hexes[:1] for u in self._board.at(h) if "SAM" in u.counter.type]
        return sams, hexes.count(hexes[0]) if sams else 0

    def _overrunning(self, read: Aftermath, reader: AftermathReader) -> set[PieceId]:
        """Return the units that have just moved up to a target, in a title that has overruns."""
        if not (self._game.conventions.overruns and self._game.moving(read.side)):
            return set()
        return set(self._game.last_moved).intersection(reader.beside(read.target, read.side))

    def _kind(self, read: Aftermath, reader: AftermathReader, after: int) -> str:
        """An attack is made on the move if its units have just moved, and no attack follows it."""
        if not (self._game.conventions.overruns and self._game.moving(read.side)):
            return "attack"
        movers = self._overrunning(read, reader)
        goes_on = not any(isinstance(each, Roll) for each in self._game.actions[after : after + 1])
        alone = {self._state.unit(u).hex for u in (*movers, *read.attackers)}
        on_the_move = movers and len(alone) == 1 and goes_on
        return OVERRUN if on_the_move or "Exploitation" in self._board.phase else "attack"

    def _attackers(
        self, read: Aftermath, reader: AftermathReader, kind: str, after: int
    ) -> tuple[list[PieceId], bool]:
        """Return the likeliest attackers, and whether there could have been others."""
        state, side = self._state, read.side
        hexes = {state.unit(unit).hex for unit in read.defenders}
        near = list(dict.fromkeys(u for label in sorted(hexes) for u in reader.beside(label, side)))
        if kind == OVERRUN:
            leaders = (
                read.attackers or [unit for unit in self._game.last_moved if unit in near] or near
            )
            stack = [u for u in near if state.unit(u).hex == state.unit(leaders[0]).hex]
            return [u for u in stack if u in (*leaders, *self._game.last_moved)], len(near) > 1
        if any(unit in read.retreats for unit in read.attackers):
            return read.attackers, len(near) > 1
        rules, defenders = RuleIndex(self._game.rulebook.shown_by_attacks), tuple(read.defenders)
        able = [u for u in near if rules.allow(state, ev.CombatDeclared((u,), defenders))]
        soon = {
            unit
            for each in self._game.actions[after : after + LONGEST_AFTERMATH]
            if isinstance(each, Drag | Flip)
            for unit in each.units
        }

        def needed_elsewhere(unit: PieceId) -> bool:
            enemies = set(reader.beside(state.unit(unit).hex, state.enemy(side)))
            others = enemies.difference(defenders, self._game.fought)
            return any(
                unit in soon
                or (each in soon and len(reader.beside(state.unit(each).hex, side)) == 1)
                for each in others
            )

        free = [unit for unit in able if unit in read.attackers or not needed_elsewhere(unit)]
        found = list(dict.fromkeys((*read.attackers, *free))) or able or near
        return found, len(near) > 1

    def _begin_second_combat(self, read: Aftermath, reader: AftermathReader) -> None:
        """Units that fight again show that a later combat phase has begun, if the turn has one."""
        later = self._game.combat_phase(read.side)
        parties = (read.defenders, read.attackers or reader.beside(read.target, read.side))
        again = any(party and self._game.fought.issuperset(party) for party in parties)
        if again and later.turn == self._board.turn and later.phase.endswith(" Combat"):
            self._game.begin(later)

    def _stated_units(self, attack: Attack) -> tuple[list[PieceId], list[PieceId]]:
        """Return an attack's attackers and defenders; none, unless all are units on the map."""
        attackers, defenders = (
            [self._game.units.get(piece, "") for piece in pieces]
            for pieces in (attack.attackers, attack.defenders)
        )
        known = all(unit and self._state.unit(unit).hex for unit in (*attackers, *defenders))
        return (attackers, defenders) if known else ([], [])

    def tell(self, at: int, roll: Roll | None) -> None:
        """Tell the attack at this step, if there is one. ``at`` is the first action after it."""
        game, state, given = self._game, self._state, self._inferred.get(self._state.step)
        stated = given if given and (given.by_user or given.located) else None
        if not (roll or stated):
            return
        changes, read, air = self._changes_after(at), None, 0
        reader = AftermathReader(
            state, game.conventions, [*changes.values()], self._attacker_drags(at, roll)
        )
        attackers: list[PieceId] = []
        defenders: list[PieceId] = []
        if stated:
            attackers, defenders = self._stated_units(stated)
        elif roll and state.step not in game.inference.struck_attacks:
            defenders, air = self._air_attack(at - 1)
            if not (defenders or self._is_siege(at)):
                read = self._find(roll, reader, [*changes.values()])
        if defenders:
            read = reader.read(state.enemy(state.unit(defenders[0]).side), defenders)
            read.defenders = defenders
        if not read:
            self.attacks += [given] if given and (stated or given.declared_at) else []
            game.spare_rolls += [roll] if roll else []
            game.unexplained.add(state.now)
            return
        effects = {index: read.effects[n] for n, index in enumerate(changes) if n in read.effects}
        after = max(effects, default=at - 1) + 1
        if (kind := self._kind(read, reader, after)) != OVERRUN:
            game.begin_combat(read.side)
            self._begin_second_combat(read, reader)
        guessed = False
        if not (air or (stated and (stated.by_user or stated.named))):
            attackers, guessed = self._attackers(read, reader, kind, after)
        self.attacks.append(self._described(given or Attack(state.step), read, attackers, changes))
        number: int | None = len(self.attacks)
        sides = [{state.unit(u).side for u in each} for each in (attackers, read.defenders)]
        if len(sides[1]) == 1 and (air or sides[0] == {read.side}):
            declared = ev.CombatDeclared(
                tuple(attackers), tuple(read.defenders), kind, combat=number
            )
            self._referee(declared, roll, read, air, guessed)
        else:
            number = None
            game.unexplained.add(state.now)
        game.fought.update(attackers, read.defenders)
        game.effects |= {index: (effect, number) for index, effect in effects.items()}
        game.spare_rolls = []

    def _described(
        self,
        attack: Attack,
        read: Aftermath,
        attackers: Sequence[PieceId],
        changes: Mapping[int, Drag | Flip],
    ) -> Attack:
        """Return an attack with the units and the effects that the rules find for it."""
        pieces, fought = self._game.pieces, (*attackers, *read.defenders)
        effects = {
            (change.step, pieces[unit]): read.effects[place]
            for place, change in enumerate(changes.values())
            if read.effects.get(place) in ("retreat", "advance", "loss", "flip")
            for unit in change.units
        }
        declaration = attack.why[: bool(attack.declared_at)]
        found = [*declaration, "what follows the roll is what an attack on that hex can cause"]
        return copy_with(
            attack,
            side=read.side,
            attackers=tuple(pieces[unit] for unit in attackers),
            defenders=tuple(pieces[unit] for unit in read.defenders),
            places={pieces[unit]: self._state.unit(unit).hex for unit in fought},
            effects=effects,
            why=attack.why if attack.by_user or attack.located else found,
        )

    def _referee(
        self,
        declared: ev.CombatDeclared,
        roll: Roll | None,
        read: Aftermath,
        air: int,
        guessed: bool,
    ) -> None:
        """Tell an attack's declaration, roll and result."""
        state, number, attack = self._state, len(self.attacks), self.attacks[-1]
        odds = normalized_odds(attack.odds)
        told, place = self._game.told[state.step], len(self._game.told[state.step])
        self._game.tell(declared := replace(declared, odds=odds if _ODDS.fullmatch(odds) else ""))
        if air:
            self._game.tell(ev.SupportGiven("air", points=air, combat=number))
        state.keep_odds()
        combat = state.combats[number]
        shifts = self._results.open_shifts(combat, guessed, attack.by_user or attack.named)
        if roll:
            self._game.tell(replace(roll.event, purpose="", combat=number))
        if result := self._game.rulebook.vocabulary.result(attack.result):
            self._game.tell(ev.CombatResolved(result, combat=number))
            return
        earlier = (self.readings.get(each.number, Reading()).table for each in state.phase_combats)
        found = self._results.decide(combat, read, shifts, next(filter(None, earlier), ""))
        self.readings[number] = found
        if len(combat.computed_odds.tables) > 1:
            told[place] = replace(declared, table=found.table)
        if found.result:
            told.append(ev.CombatResolved(found.result, combat=number, derived=Provenance.INFERRED))
            self._game.tell_markers(told[-1])
