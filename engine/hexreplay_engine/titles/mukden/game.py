"""Follows a game of Mukden: joins its state to the rules that update and read it."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, Hexside
from hexreplay_engine.titles.mukden import regions, victory
from hexreplay_engine.titles.mukden.special import CHINESE, SOVIET
from hexreplay_engine.titles.mukden.state import MukdenState


class MukdenGame(MukdenState):
    """The state of a game of Mukden, kept up to date event by event."""

    standing = victory.standing

    def begin_phase(self) -> None:
        super().begin_phase()
        for unit, turn in list(self.arsenal.stunned_on.items()):
            if turn != self.board.turn:
                del self.arsenal.stunned_on[unit]
                self.reset_roles(self.unit(unit).side)
        self._phase_supply = {side: self.supply(side) for side in (SOVIET, CHINESE)}
        victory.begin_phase(self)

    def remember(self, event: ev.Event) -> None:
        super().remember(event)
        if self.landings or (type(event) is ev.Moved and event.how == "drop"):
            self.airdrop.note(self, event)
        if self.detonations or type(event) is ev.Acted:
            self.arsenal.note(self, event)
        victory.note(self, event)
        if type(event) is ev.GroundMarked:
            self._demolish(event.where)

    def _demolish(self, where: Hexside) -> None:
        kinds = self.ground.between(*where.split("/"))
        self.ground.remove(where, {"bridge", "road", "trail"})
        if "bridge" in kinds and not kinds & {"river", "major river"}:
            self.ground.state(where, "river")
        self.invalidate()

    def apply(self, event: ev.Event) -> None:
        landing_roll = type(event) is ev.Rolled and self.airdrop.awaiting(self, event)
        MechanicsState.apply(self, event)
        if landing_roll or (type(event) is ev.Moved and event.how == "scatter"):
            self.struck.update(self.airdrop.casualties(self))

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        yield from super().follows(step)
        if self.airdrop.this_turn(self):
            yield from self.airdrop.scatter(self)

    def region(self, name: str) -> frozenset[Hex]:
        described = regions.DESCRIBED.get(name)
        return described(self) if described else super().region(name)
