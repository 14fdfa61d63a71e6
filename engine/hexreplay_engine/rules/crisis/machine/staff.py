"""What the machine's parts share. It asks the referee's own rules before it gives an order."""

from collections.abc import Iterable, Sequence
from random import Random

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece, PieceId
from hexreplay_engine.rules.crisis import debts, deeds, errands, zones
from hexreplay_engine.rules.crisis.checks import RULES
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import SIDES
from hexreplay_engine.rules.rule import allows
from hexreplay_engine.rules.rulebook import Pen


def names(group: Iterable[Piece]) -> str:
    return ", ".join(unit.counter.designation or unit.id for unit in group)


def ids(group: Iterable[Piece]) -> tuple[PieceId, ...]:
    return tuple(unit.id for unit in group)


class Staff:
    def __init__(self, play: Crisis, pen: Pen, dice: Random) -> None:
        self.play, self.pen, self.dice = play, pen, dice

    def roll(self, count: int) -> ev.Rolled:
        faces = tuple(self.dice.randint(1, 6) for _ in range(count))
        return ev.Rolled(sum(faces), "machine", faces if count > 1 else ())

    @staticmethod
    def spelled(roll: ev.Rolled) -> str:
        return f"roll {'+'.join(map(str, roll.dice or [roll.total]))}"

    def allows(self, event: ev.Event) -> bool:
        return allows(RULES, self.play, event)

    def do(self, verb: str, group: Sequence[Piece] = (), where: str = "", detail: str = "") -> bool:
        """Does a deed if it is legal, with its roll and what the table makes of that."""
        event = ev.Acted(
            verb,
            ids(group),
            (where,) * bool(where),
            detail.lower() if detail not in SIDES else detail,
        )
        if not self.allows(event):
            return False
        who = " vs ".join(names([unit]) for unit in group) if verb == "fire" else names(group)
        parts = [" ".join(filter(None, (verb, detail, who, where and f"at {where}")))]
        if count := deeds.DEEDS[verb].dice:
            roll = self.roll(count)
            found = errands.reading(self.play, errands.of(self.play, event), roll)
            parts += [self.spelled(roll), *([found.value] if isinstance(found, Reading) else [])]
        self.pen.write("; ".join(parts))
        return True

    def has_room(self, group: Sequence[Piece], label: Hex) -> bool:
        friends = (u for u in self.play.friends_at(label, group[0].side) if u not in group)
        foes = self.play.friends_at(label, self.play.enemy(group[0].side))
        armed = any(self.play.profile(foe).armed for foe in foes)
        return not (
            armed or label in self.play.going.water or zones.excess(self.play, (*friends, *group))
        )

    def go(
        self,
        group: Sequence[Piece],
        path: Sequence[Hex],
        how: str = "move",
        combat: int | None = None,
    ) -> bool:
        """Gives the order, if it is legal and ends in a hex that has room."""
        event = ev.Moved(ids(group), tuple(path), how, combat=combat)
        if not (self.has_room(group, path[-1]) and self.allows(event)):
            return False
        verb = "" if how == "move" else f"{how} "
        self.pen.write(f"{verb}{names(group)} {'-'.join(filter(None, (group[0].hex, *path)))}")
        return True

    def take_losses(self) -> None:
        """Each falls on the unit that has most steps left."""
        play = self.play
        while owing := [debt for debt, _ in debts.overdue(play) if debts.takers(play, debt)[0]]:
            debt = min(owing, key=lambda each: len(each.units))
            unit = max(debts.takers(play, debt)[0], key=lambda each: play.profile(each).steps or 0)
            last = debt.steps is None or play.profile(unit).steps == 1
            self.pen.write(f"{'eliminate' if last else 'reduce'} {names([unit])}")

    def strength(self, group: Iterable[Piece]) -> int:
        return sum(self.play.profile(unit).combat or 0 for unit in group)
