"""How Mukden is played on a table, for reading it from drags and dice."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.conventions import (
    Marker,
    Omission,
    passed_through,
)
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.modern_battles.conventions import SYSTEM

_DEMOLISH, _DETONATE = "demolish", "detonate"


def _marker_events(state: GameState, marker: Marker) -> Iterator[ev.Event]:
    size = re.search(r"(?<![0-9])(5|20|50|100|200) ?kt", marker.name.lower())
    if marker.on and marker.kind == _DETONATE and size:
        yield ev.Acted(_DETONATE, where=(marker.hex,), detail=f"{size[1]}kt")
    elif (
        marker.on and marker.kind == _DEMOLISH and (where := marker.hexside(state.ground, "bridge"))
    ):
        yield ev.GroundMarked(where, _DEMOLISH)


def _omissions(setup: GameSetup, used: Collection[str]) -> Iterator[Omission]:
    special = setup.scenario.special
    if "raids" in special:
        yield passed_through(setup, "21.38", "airfields and headquarters")
        if _DEMOLISH not in used:
            yield Omission(("Chinese",), "21.38", "bridges that were destroyed with no marker")
    if "breakthrough" in special and _DETONATE not in used:
        yield Omission(("Soviet",), "21.18", "nuclear weapons, which raise the Soviet targets")


CONVENTIONS = replace(
    SYSTEM,
    inverted="guerrilla",
    markers={_DEMOLISH: r"bridge|blown|demoli|\bdes(troyed)?\b", _DETONATE: r"\bkt\b"},
    marker_events=_marker_events,
    omissions=_omissions,
)
