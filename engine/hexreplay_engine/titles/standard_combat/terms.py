"""The series' words, and what a verdict on its rules rests on."""

import re
from functools import lru_cache
from typing import NamedTuple

from hexreplay_engine.model.provenance import Basis, Provenance

SERIES = Basis("the rules of the Standard Combat Series", Provenance.SECONDARY)

REINFORCEMENT, MOVEMENT, COMBAT = "Reinforcement", "Movement", "Combat"
EXPLOITATION, SUPPLY = "Exploitation", "Supply"
OVERRUN, UNSUPPLIED = "overrun", "unsupplied"
TABLE = "Combat"

FACTORS = r"(\d{1,2}-\d{1,2}-\d{1,2})?"
RESULT = r"(?:A\d(?:D\d)?|D\d)(?:r\d)?"


class ScsCombatResult(NamedTuple):
    """A result such as ``A1D2r1``: each side's step losses, and a retreat for the last named."""

    attacker: int = 0
    defender: int = 0
    retreat: int = 0

    @classmethod
    @lru_cache(maxsize=256)
    def read(cls, text: str) -> "ScsCombatResult":
        found = dict(re.findall(r"([adr])(\d)", text.lower()))
        return cls(*(int(found.get(letter, 0)) for letter in "adr"))

    @property
    def worth(self) -> int:
        """To the attacker, a step being worth two hexes."""
        ground = self.retreat if self.defender else -self.retreat
        return 2 * (self.defender - self.attacker) + ground
