"""What the machine's parts share. It asks the referee's own rules before it gives an order."""

from collections.abc import Iterable, Sequence

from hexreplay_engine.bots.player import MachinePlayer, ids, names
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.crisis import action_specs, actions, losses, terms, zones
from hexreplay_engine.titles.crisis.checks import RULES
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import SIDES


class CrisisPlayer(MachinePlayer[CrisisState]):
    """Gives the machine's orders, once the referee's own rules allow them."""

    rules = RULES

    def do(self, verb: str, group: Sequence[Piece] = (), where: str = "", detail: str = "") -> bool:
        """Does an action if it is legal, with its roll and what the table makes of that."""
        spelt = detail if detail in SIDES else detail.lower()
        event = ev.Acted(verb, ids(group), (where,) * bool(where), spelt)
        if not self.allows(event):
            return False
        who = " vs ".join(names([unit]) for unit in group) if verb == "fire" else names(group)
        parts = [" ".join(filter(None, (verb, detail, who, where and f"at {where}")))]
        if count := action_specs.ACTIONS[verb].dice:
            roll = self.roll_dice(count)
            found = actions.roll_result(self.state, actions.action_of(self.state, event), roll)
            parts += [self.spelled(roll), found.value if isinstance(found, TableResult) else ""]
        self.write("; ".join(filter(None, parts)))
        return True

    def start_of(self, units: Sequence[Piece]) -> str:
        return f"{names(units)} {units[0].hex}"

    def has_room(self, units: Sequence[Piece], label: Hex) -> bool:
        held = zones.holds(self.state, self.state.enemy(units[0].side), terms.ARMED, label)
        return not (held or label in self.state.costs.water) and super().has_room(units, label)

    def take_losses(self) -> None:
        """Each falls on the unit that has most steps left."""
        state = self.state
        while owing := [
            loss for loss, _ in losses.overdue(state) if losses.eligible_units(state, loss)[0]
        ]:
            loss = min(owing, key=lambda each: len(each.units))
            unit = max(losses.eligible_units(state, loss)[0], key=state.steps)
            last = loss.steps is None or state.profile(unit).steps == 1
            self.write(f"{'eliminate' if last else 'reduce'} {names([unit])}")

    def strength(self, group: Iterable[Piece]) -> int:
        return sum(self.state.profile(unit).combat or 0 for unit in group)

    def is_dug_in(self, label: Hex) -> bool:
        """Whether all that can be hit in a hex are."""
        return all(
            losses.dug_in(self.state, u) for u in losses.can_be_hit(self.state.board.at(label))
        )
