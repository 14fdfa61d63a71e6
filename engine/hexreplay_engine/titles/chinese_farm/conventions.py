"""How Chinese Farm is played on a table, for reading it from drags and dice."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from hexreplay_engine.referee.conventions import Omission
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.modern_battles.conventions import SYSTEM


def _omissions(setup: GameSetup, _used: Collection[str]) -> Iterator[Omission]:
    has_sams = any(each.counter.type == "SAM" for each in setup.roster.values())
    if has_sams and any(setup.scenario.air.get("Israeli", ())):
        yield Omission(("Egyptian",), "13.21", "SAM fire at aircraft")


CONVENTIONS = replace(SYSTEM, omissions=_omissions)
