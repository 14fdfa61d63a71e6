"""The game as far as a log has been translated: its state, its events and its phase."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from hexreplay_engine.inference.bound.actions import Action, Drag, Roll, read_actions
from hexreplay_engine.inference.bound.phases import PhaseFinder
from hexreplay_engine.inference.evidence import Evidence
from hexreplay_engine.inference.interpretation import Inference
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import ELIMINATED, PieceId
from hexreplay_engine.referee.conventions import DESTROYED
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import RULEBOOKS


class TranslatedGame:
    """What the readers of a log's attacks, moves and markers share."""

    def __init__(
        self,
        setup: GameSetup,
        evidence: Evidence,
        inference: Inference,
        units: Mapping[PieceId, PieceId],
    ) -> None:
        self.setup, self.evidence, self.inference = setup, evidence, inference
        self.rulebook = rulebook = RULEBOOKS[setup.title.id]
        self.conventions = conventions = rulebook.conventions
        self.state = rulebook.new_state(setup)
        self.board = self.state.board
        of_phases = [rule for rule in rulebook.rules if conventions.phase_rule in rule.numbers]
        self.phases = PhaseFinder(self.state, inference.turns, inference.struck_turns, of_phases)
        self.actions, self.units = read_actions(setup, conventions, evidence, inference, units)
        self.pieces = {unit: piece for piece, unit in units.items()}
        """The piece that stands for each unit now."""
        self.rolls = [each.event for each in self.actions if isinstance(each, Roll)]
        drags = (
            each for each in self.actions if isinstance(each, Drag) and isinstance(each.end, str)
        )
        foreign = sum(d.by not in ("", setup.roster[d.units[0]].counter.side) for d in drags)
        self.attacker_drags = 10 * foreign > len(self.rolls)
        """Whether these players have the attacker carry out the defender's retreats too."""
        self.stated_attacks = {each.step for each in inference.attacks if each.by_user}
        """The steps at which the user has given one."""
        self.told: dict[int, list[ev.Event]] = defaultdict(list)
        self.effects: dict[int, tuple[str, int | None]] = {}
        """By place among the actions, what a change is, and in which combat."""
        self.spare_rolls: list[Roll] = []
        """Those that fit no attack, since the last move or attack."""
        self.unexplained: set[int] = set()
        self._clear_phase()

    def _clear_phase(self) -> None:
        self.moved: set[PieceId] = set()
        self.fought: set[PieceId] = set()
        self.ruined: set[Hex] = set()
        self.last_moved: tuple[PieceId, ...] = ()

    def tell(self, event: ev.Event) -> None:
        self.state.apply(event)
        self.told[self.state.step].append(event)
        if isinstance(event, ev.Moved | ev.CombatResolved):
            self.tell_markers(event)

    def tell_markers(self, event: ev.Event) -> None:
        """Add the markers that the rules put on the ground, such as a fort that a result ruins."""
        for each in [e for e in self.state.follows([event]) if isinstance(e, ev.GroundMarked)]:
            self.tell(each)

    def begin(self, heading: ev.PhaseBegan) -> None:
        rolled = [
            each
            for each in self.state.phases_up_to(heading)
            if (each.side, each.phase) in self.conventions.rolled_phases
        ]
        rolls = [r for r in self.spare_rolls if rolled and r.by in ("", rolled[0].side)]
        for phase, roll in zip(rolled, rolls[-len(rolled) :], strict=False):
            self.tell(phase)
            self.tell(replace(roll.event, purpose=""))
        self.tell(heading)
        self._clear_phase()
        self.spare_rolls = []

    def begin_turn(self, turn: int) -> None:
        if turn > self.board.turn:
            self.begin(ev.PhaseBegan(turn, *self.state.sequence[0]))

    def moving(self, side: str) -> bool:
        return self.board.side == side and self.board.phase in self.state.moves_in(side)

    def fighting(self, side: str = "") -> bool:
        return self.board.phase.endswith("Combat") and side in ("", self.board.side)

    def combat_phase(self, side: str) -> ev.PhaseBegan:
        own = [p for whose, p in self.state.sequence if whose == side and p.endswith("Combat")]
        return self.phases.next(side, own)

    def begin_combat(self, side: str) -> None:
        if not self.fighting(side):
            self.begin(self.combat_phase(side))

    def is_drag_of(self, action: Action, side: str) -> bool:
        if not isinstance(action, Drag):
            return False
        return action.end == ELIMINATED or self.state.unit(action.units[0]).side == side

    def ruin(self, label: Hex) -> None:
        if side := self.conventions.besieger(self.state, label):
            self.begin_combat(side)
            self.tell(ev.GroundMarked(label, DESTROYED))
        self.ruined.add(label)
