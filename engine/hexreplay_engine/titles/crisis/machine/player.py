"""What the machine's parts share. It asks the referee's own rules before it gives an order."""

from collections.abc import Iterable, Sequence

from hexreplay_engine.bots.player import MachinePlayer, ids, names
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.crisis import action_specs, actions, losses, zones
from hexreplay_engine.titles.crisis.checks import RULES
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import SIDES


class CrisisPlayer(MachinePlayer[CrisisState]):
    """Gives the machine's orders, once the referee's own rules allow them."""

    rules = RULES

    def do(self, verb: str, group: Sequence[Piece] = (), where: str = "", detail: str = "") -> bool:
        """Does an action if it is legal, with its roll and what the table makes of that."""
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
        if count := action_specs.ACTIONS[verb].dice:
            roll = self.roll_dice(count)
            found = actions.roll_result(self.state, actions.action_of(self.state, event), roll)
            parts += [
                self.spelled(roll),
                *([found.value] if isinstance(found, TableResult) else []),
            ]
        self.writer.write("; ".join(parts))
        return True

    def has_room(self, group: Sequence[Piece], label: Hex) -> bool:
        friends = (u for u in self.state.friends_at(label, group[0].side) if u not in group)
        foes = self.state.friends_at(label, self.state.enemy(group[0].side))
        armed = any(self.state.profile(foe).armed for foe in foes)
        return not (
            armed
            or label in self.state.costs.water
            or zones.overstacking(self.state, (*friends, *group))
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
        self.writer.write(f"{verb}{names(group)} {'-'.join(filter(None, (group[0].hex, *path)))}")
        return True

    def take_losses(self) -> None:
        """Each falls on the unit that has most steps left."""
        state = self.state
        while owing := [
            loss for loss, _ in losses.overdue(state) if losses.eligible_units(state, loss)[0]
        ]:
            loss = min(owing, key=lambda each: len(each.units))
            unit = max(
                losses.eligible_units(state, loss)[0],
                key=lambda each: state.profile(each).steps or 0,
            )
            last = loss.steps is None or state.profile(unit).steps == 1
            self.writer.write(f"{'eliminate' if last else 'reduce'} {names([unit])}")

    def strength(self, group: Iterable[Piece]) -> int:
        return sum(self.state.profile(unit).combat or 0 for unit in group)
