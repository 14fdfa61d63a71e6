"""How Heights of Courage is played on a table, for reading it from drags and dice."""

from collections.abc import Collection, Iterator

from hexreplay_engine.referee.conventions import Conventions, Omission, passed_through
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.standard_combat.terms import ScsCombatResult


def _omissions(setup: GameSetup, _used: Collection[str]) -> Iterator[Omission]:
    yield passed_through(setup, "1.11", "victory hexes")


CONVENTIONS = Conventions(
    longest_retreat=6,
    attacker_retreat=2,
    overruns=True,
    displaces=False,
    several_hexes=False,
    support=("barrage", "air"),
    defensive_support=("FPF", "FPF air"),
    steps=lambda result: ScsCombatResult.read(result)[:2],
    escapes="headquarters",
    moves=("halftrack", "airlift"),
    phase_rule="SCS.exploitation",
    omissions=_omissions,
)
