"""The Radar and SAM Tracks, their zones, their damage and their repair (18.2)."""

from collections.abc import Iterable

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.crisis import replacements, tables, terms
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action, DefenceTrack, Mission
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI

NAMES = ("radar", "SAM", *(f"{zone} {kind}" for zone in terms.ZONES for kind in ("radar", "SAM")))
"""The first two are the Israelis'."""
_SITES_A_BOX = 2


def tracks_of(setup: GameSetup) -> dict[str, DefenceTrack]:
    """Build the Radar and SAM Tracks at their starting values."""

    def boxes(name: str) -> tuple[str, ...]:
        row = name if " " in name else f"{ISRAELI} {name}"
        found = tables.look_up(setup.title.charts["Tracks"], row, "Boxes")
        return tuple(found.value.split(",")) if found else ()

    return {name: DefenceTrack(boxes(name)) for name in NAMES}


def named(words: str) -> str:
    """Return the name of the track that some words spell, or nothing."""
    return next((name for name in NAMES if name.lower() == words.lower()), "")


def owner(name: str) -> str:
    """Return the side that a track belongs to."""
    return EGYPTIAN if " " in name else ISRAELI


def zone_of(state: CrisisState, label: Hex) -> str:
    """Return the radar zone that a hex is in, if any."""
    return next((zone for zone in terms.ZONES if label in state.region(f"{zone} zone")), "")


def under_sams(state: CrisisState, label: Hex, side: str) -> bool:
    """Whether a hex is in one of a side's SAM zones, or may be."""
    if side == ISRAELI:
        return label not in state.costs.west
    return label in state.region("SAM belt") or not state.region("SAM belt")


def opposing_track(state: CrisisState, mission: Mission, kind: str) -> DefenceTrack:
    """The radar or SAM track that a mission is flown against."""
    if mission.side == EGYPTIAN:
        return state.defences[kind]
    struck = [zone for zone in terms.ZONES if mission.target.startswith(zone.lower())]
    over = struck or [zone for label in mission.hexes if (zone := zone_of(state, label))]
    found = [state.defences[f"{zone} {kind}"] for zone in over or terms.ZONES]
    if any(track.value is None for track in found) or not (over or mission.target == "display"):
        return DefenceTrack()
    best = min if mission.target == "display" else max
    return best(found, key=lambda track: (track.value, -track.shift))


def destroy_sites(state: CrisisState, hexes: Iterable[Hex]) -> None:
    for label in hexes:
        if label in state.region("SAM site") and label not in state.war.ruined_sites:
            state.war.ruined_sites.add(label)
            zone = zone_of(state, label)
            ruined = sum(zone_of(state, site) == zone for site in state.war.ruined_sites)
            if zone and not ruined % _SITES_A_BOX:
                track = state.defences[f"{zone} SAM"]
                track.move(-1)
                track.ceiling += 1


def repair(state: CrisisState, action: Action) -> None:
    """Raise a track by what a repair roll gives."""
    if name := named(action.detail):
        six = action.total == 6
        state.defences[name].move(six if name.endswith("SAM") else six + (action.total >= 3))


def replenish(state: CrisisState, action: Action) -> None:
    """Raise a track one box, for a SAM replacement."""
    if name := named(action.detail):
        state.defences[name].move(1)
        replacements.use(state, owner(name), "SAM")
