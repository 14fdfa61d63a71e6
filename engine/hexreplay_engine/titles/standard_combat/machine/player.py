"""What the machine's parts share. It asks the referee's own rules before it gives an order."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from hexreplay_engine.bots.player import MachinePlayer, names
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.standard_combat.state import StandardCombatState


class StandardCombatPlayer(MachinePlayer[StandardCombatState], ABC):
    """Gives the machine's legal orders. A title subclasses it with its sides' aims and support."""

    def parties(
        self, units: Iterable[Piece], alike: Callable[[Piece], Hashable]
    ) -> Iterator[list[Piece]]:
        """Units that are alike, in stacks that are within the limit."""
        found: dict[Hashable, list[list[Piece]]] = {}
        for unit in sorted(units, key=self.state.lineage):
            parties = found.setdefault(alike(unit), [[]])
            if self.state.stack_fault([*parties[-1], unit]):
                parties.append([])
            parties[-1].append(unit)
        return (party for parties in found.values() for party in parties)

    def start_of(self, units: Sequence[Piece]) -> str:
        whole = len(units) == len(self.state.board.at(label := units[0].hex))
        return label if whole and len(units) > 1 else f"{names(units)} {label}"

    @abstractmethod
    def goals(self, side: str) -> Iterable[Hex]: ...

    def holds(self, unit: Piece) -> bool:
        """Whether a unit stays where it is."""
        return False

    def may_enter(self, unit: Piece) -> Callable[[Hex], bool] | None:
        """None for a unit that may go anywhere."""
        return None

    def follows(self, unit: Piece) -> bool:
        """Whether a unit keeps behind the front."""
        return False

    def drawback(self, unit: Piece) -> Callable[[Hex, int], float]:
        """How bad a hex is for a unit to stop in, given its distance from a goal."""
        return lambda _label, distance: distance

    def transport(self, units: Sequence[Piece]) -> str:
        return "move"

    def support(self, combat: Combat, wanted: int) -> list[ev.SupportGiven]:
        """The defender's, and up to so many columns for the attacker."""
        return []

    def rolls_after(self, combat: Combat) -> None:
        """Any that the title's rules call for."""

    def refuge(self, unit: Piece) -> str:
        """The order by which a unit that escapes its loss does so."""
        return f"eliminate {names([unit])}"
