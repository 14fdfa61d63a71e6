"""How Crisis is played on a table, for reading it from drags and dice."""

from collections.abc import Collection, Iterator

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.conventions import (
    Conventions,
    Marker,
    Omission,
    passed_through,
)
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.referee.vocabulary import OUTCOME
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.terms import AIRCRAFT, EQUIPMENT, ISRAELI, CrisisCombatResult

BRIDGE = "bridge"


def _marker_events(state: GameState, marker: Marker) -> Iterator[ev.Event]:
    """A bridge's marker takes the place of its equipment, which in a set-up is off the map."""
    if not (where := marker.hexside(state.ground, "canal")):
        return
    if not marker.on:
        yield ev.Acted("demolish", where=(where,))
        yield ev.Acted(OUTCOME, detail="demolished")
        return
    ends, name = where.split("/"), marker.name.lower()
    pieces = state.board.pieces.values()
    if kits := [u for u in pieces if u.counter.type in EQUIPMENT and u.status != "eliminated"]:
        kit = max(kits, key=lambda u: (u.hex in ends, u.counter.type.lower() in name, not u.hex))
        yield ev.Acted(BRIDGE, (kit.id,), (where,))


def _initiative(state: CrisisState) -> str:
    return ISRAELI if state.special.campaign and not state.calendar.initiative else ""


def _omissions(setup: GameSetup, used: Collection[str]) -> Iterator[Omission]:
    yield passed_through(setup, "19.1", "strongpoints, towns and passes")
    if BRIDGE not in used:
        yield Omission(setup.title.sides, "19.1", "bridges with no marker, and supply over them")
    if setup.scenario.special.get("campaign"):
        yield Omission(setup.title.sides, "19.1.1", "broken ceasefires, and sudden death")


CONVENTIONS = Conventions(
    attacker_retreat=4,
    unseen_shifts=True,
    steps=lambda result: CrisisCombatResult.read(result)[:2],
    moves=("ferry",),
    compulsory_rule="14.3",
    initiative=_initiative,
    aircraft=AIRCRAFT,
    markers={BRIDGE: r"^(?!.*\b(?:mc|cost|blocked|under|equipment)\b).*bridge"},
    marker_events=_marker_events,
    replaced=EQUIPMENT,
    omissions=_omissions,
)
