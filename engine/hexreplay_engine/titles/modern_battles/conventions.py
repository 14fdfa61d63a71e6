"""How a Modern Battles game is played on a table, for reading it from drags and dice."""

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.conventions import Conventions
from hexreplay_engine.titles.modern_battles.factors import read_factors


def _support_strength(unit: Piece, defensive: bool) -> int:
    factors = read_factors(unit.counter.factors)
    return factors.fpf if defensive else factors.attack


SYSTEM = Conventions(
    attacker_retreat=1,
    pursuit=True,
    support=("barrage", "air"),
    defensive_support=("FPF", "FPF air"),
    support_strength=_support_strength,
    compulsory_rule="7.11",
)
