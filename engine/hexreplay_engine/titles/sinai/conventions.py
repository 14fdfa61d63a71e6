"""How Sinai is played on a table, for reading it from drags and dice."""

from collections.abc import Collection, Iterator

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.referee.conventions import (
    AIR_STRIKE,
    DESTROYED,
    Conventions,
    Marker,
    Omission,
    passed_through,
)
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.sinai.special import ENTRUCKED
from hexreplay_engine.titles.sinai.state import SinaiState


def _marker_events(_state: SinaiState, marker: Marker) -> Iterator[ev.Event]:
    if marker.kind != ENTRUCKED:
        yield ev.GroundMarked(marker.hex, marker.kind, marker.on)
    elif marker.unit:
        yield ev.Marked(marker.unit, ENTRUCKED, marker.on)


def _besieger(state: SinaiState, label: Hex) -> str:
    held = state.stronghold(label)
    return state.enemy(held.side) if held else ""


def _omissions(setup: GameSetup, used: Collection[str]) -> Iterator[Omission]:
    victory = setup.scenario.special.get("victory", "1967")
    if victory != "1973":
        yield passed_through(setup, "25.9" if victory == "race" else "21.1", "objectives")
    if victory in ("1956", "1967") and DESTROYED not in used:
        yield Omission(("Arab",), "21.2", "settlements that were destroyed and never entered")
    if victory not in ("1956", "1967") and AIR_STRIKE not in used:
        yield Omission(("Arab",), "24.17.1", "air strikes that were lost to SAMs")


CONVENTIONS = Conventions(
    longest_retreat=8,
    no_effect="NE",
    moves=("overrun", "airlift", "paradrop"),
    phase_rule="5.1.1",
    rolled_phases=(("Arab", "Command Control"), ("Arab", "Jordanian Participation")),
    markers={DESTROYED: r"\bdes(troyed)?\b", AIR_STRIKE: "air ?strike", ENTRUCKED: "truck"},
    carried=(ENTRUCKED,),
    marker_events=_marker_events,
    besieger=_besieger,
    omissions=_omissions,
)
