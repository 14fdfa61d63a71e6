"""A combat as it goes back and forth by mail: declared, answered, rolled for and told again."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from hexreplay_engine.model.events import Rolled, Step
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation import unit_lookup
from hexreplay_engine.notation.numbered_log import LogItem, NumberedLog
from hexreplay_engine.problems import UnreadableError
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.referee.vocabulary import Vocabulary


def last_server_rolls(steps: Sequence[Step]) -> list[int]:
    """The attacks whose rolls, from a dice server, are the last thing in a game."""
    combats = []
    for step in reversed(steps[1:]):
        roll = step[0]
        if not (isinstance(roll, Rolled) and roll.origin == "dice-server"):
            break
        combats += [roll.combat] if roll.combat and not roll.purpose else []
    return combats[::-1]


class MailCombatMerger:
    """Joins the parts of each combat that come in different messages, and drops repeats."""

    def __init__(
        self, state: GameState, log: NumberedLog, words: Vocabulary, so_far: Sequence[Step]
    ) -> None:
        self._state = state
        self._log = log
        self._words = words
        self._held: deque[LogItem] = deque()
        self._untold = [state.combats[number] for number in last_server_rolls(so_far)]
        """Attacks that a dice server has rolled for, and of which no player has spoken since."""
        self._roll_told = False

    def in_order(self, items: Iterable[LogItem]) -> Iterator[LogItem]:
        """Yield the items, each roll from a dice server just before the first order that needs it.

        A server rolls for several attacks at once, but each is carried out before the next.
        """
        for item in items:
            if isinstance(item.order, o.RollOrder) and item.order.served:
                self._held.append(item)
                continue
            while self._held and self._needs_roll(item):
                yield self._held.popleft()
            yield item
        while self._held:
            yield self._held.popleft()

    def _is_aftermath(self, order: o.Order) -> bool:
        how = order.how if isinstance(order, o.Move) else ""
        return isinstance(order, o.UnitChange) or how in self._words.aftermath

    def _open(self) -> list[Combat]:
        return [combat for combat in self._state.phase_combats if not combat.decided]

    def _needs_roll(self, item: LogItem) -> bool:
        order, waiting = item.order, self._open()
        if not waiting:
            # A roll that was made ahead of its attack waits for it, but not beyond the phase.
            return isinstance(order, o.Heading)
        if order is None:
            return not self._untold and not self._state.decided_combats()
        if isinstance(order, o.Attack):
            again = self._declared_before(order, item.row)
            return again in waiting if again else True
        if isinstance(order, o.RollOrder | o.AttackParts):
            # A player who tells the rolls again tells each once.
            rolls = order.rolls if isinstance(order, o.AttackParts) else (order,)
            return not self._untold or (self._roll_told and any(not r.purpose for r in rolls))
        if self._is_aftermath(order):
            named = self._units(o.names_in(order))
            if isinstance(order, o.Move) and order.how == "displace":
                return not self._state.decided_combats()
            return any(named & {*each.attackers, *each.defenders} for each in waiting)
        return True

    def _units(self, given: Iterable[o.UnitName]) -> set[PieceId]:
        state = self._state
        return {
            unit.id
            for name in given
            for unit in (state.board.at(name.hex) if name.hex else state.board.on_map())
            if unit_lookup.fits(unit, name, state.setup)
        }

    def _declared_before(self, order: o.Attack, row: int) -> Combat | None:
        """The attack of an earlier message that this one names again."""
        if not (message := self._log.section(row).message):
            return None
        named = (order.kind, self._units(order.attackers), self._units(order.defenders))
        for combat in self._state.phase_combats:
            same = named == (combat.kind, {*combat.attackers}, {*combat.defenders})
            # Units attack once in a phase, but a target that is named alone may be hit again.
            fresh = combat.decided and not combat.attackers and combat not in self._untold
            if same and not fresh and combat.mark.source.message != message:
                return combat
        return None

    def news_in(self, item: LogItem) -> o.Order | None:
        """An order without what earlier messages have said already; None if that is all of it."""
        order = item.order
        if isinstance(order, o.RollOrder) and order.served:
            return self._served(order)
        if isinstance(order, o.Attack) and (combat := self._declared_before(order, item.row)):
            return self._added(order.parts, combat)
        if self._untold:
            loose = isinstance(order, o.RollOrder) and not order.purpose
            parts = (
                o.AttackParts(rolls=(order,)) if isinstance(order, o.RollOrder) and loose else order
            )
            if isinstance(parts, o.AttackParts):
                if parts.rolls and self._roll_told and len(self._untold) > 1:
                    self._told(self._untold[0])
                return self._added(parts, self._untold[0])
            named = self._units(o.names_in(order)) if order and self._is_aftermath(order) else None
            for combat in self._untold:
                if named is None or named & {*combat.attackers, *combat.defenders}:
                    self._told(combat)
        return order

    def _told(self, combat: Combat) -> None:
        self._untold = [each for each in self._untold if each.number > combat.number]
        self._roll_told = False

    def _served(self, roll: o.RollOrder) -> o.Order:
        if not roll.purpose and (waiting := self._open()):
            self._untold, self._roll_told = waiting[:1], False
        return roll

    def _added(self, parts: o.AttackParts, combat: Combat) -> o.AttackParts | None:
        rolls = []
        for roll in parts.rolls:
            if roll.purpose in self._words.rolls:
                made = any(each.purpose == roll.purpose for each in combat.other_rolls)
                rolls += [] if made else [roll]
            elif combat.roll is None:
                rolls.append(roll)
            elif combat.roll != sum(roll.dice):
                raise UnreadableError(
                    f"The attack on {combat.targets[0]} already has a roll of "
                    f"{combat.roll}, from an earlier message. Keep the one that stands."
                )
            else:
                self._roll_told = True
        support = tuple(
            given
            for given in parts.support
            if self._units(given.units) - {*combat.units(given.kind)}
            or given.points not in (0, combat.points(given.kind))
        )
        stated = combat.result == parts.result and not combat.result_basis
        news = o.AttackParts(support, tuple(rolls), result="" if stated else parts.result)
        if parts.result:
            self._told(combat)
        return None if news == o.AttackParts() else replace(news, combat=combat.number)
