"""Tells a retreat from an advance, in records that show both as plain moves."""

import re
from collections.abc import Sequence

from hexreplay_engine.model.hexes import LABEL


def labels_in(text: str) -> list[str]:
    return re.findall(rf"(?<!\d){LABEL}(?!\d)", text)


class CombatTracker:
    """The hexes of one phase's attacks whose units have not moved since."""

    def __init__(self) -> None:
        self._defending: set[str] = set()
        self._targets: dict[str, set[str]] = {}
        self._retreats: dict[str, Sequence[str]] = {}
        self._run_into: set[str] = set()
        """Hexes that a retreat passed through: a unit that is still in one must make way."""
        self.begun = False

    def declare(self, attackers: str, defenders: str, result: str = "") -> None:
        self.begun = True
        targets = set(labels_in(defenders))
        if not result.upper().startswith("A"):
            self._defending |= targets
        self._targets |= dict.fromkeys(labels_in(attackers), targets)

    def involves(self, label: str) -> bool:
        return label in self._defending or label in self._targets or label in self._run_into

    def verb(self, path: Sequence[str]) -> str:
        """Empty for a move by a unit that took no part in an attack."""
        if len(path) < 2:
            return ""
        if path[0] in self._defending:
            self._defending.remove(path[0])
            self._retreats[path[0]] = path
            self._run_into.update(path[1:-1])
            return "retreat"
        if (targets := self._targets.pop(path[0], None)) is None:
            return "displace" if path[0] in self._run_into else ""
        # An advance follows the path of the retreat, and its ends may be all that is given.
        follows = targets.union(*(self._retreats.get(label, ()) for label in targets))
        return "advance" if follows.intersection(path[1:]) else "retreat"
