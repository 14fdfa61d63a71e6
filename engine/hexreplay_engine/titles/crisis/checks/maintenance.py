"""The Maintenance Step: aircraft, the Golan, and the repair of radars and SAMs (18.1, 18.2)."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import OffMap
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, needs
from hexreplay_engine.titles.crisis import air_defences, air_display, terms, unit_moves
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.terms import ISRAELI

rules = CrisisRules()
_GOLAN = terms.box(terms.GOLAN)


@rules.action("18.1.1", "maintain", "attrition", needs=needs(Maintenance="18.1.1"))
def each_unit_rolls_once_in_its_box(state: CrisisState, action: Action) -> Reports:
    box = terms.FLOWN if action.verb == "maintain" else terms.GOLAN
    rolled = {unit.id for earlier in state.phase.done(action.verb) for unit in earlier.units}
    if len(action.units) != 1 or air_display.box_of(state, action.units[0]) != box:
        yield Fault(f"This roll is for one air unit in the {box} box.")
    elif action.units[0].id in rolled:
        yield Fault(f"{action.units[0].name} has had its roll in this turn.")


@rules.check("18.1", on=ev.Moved, only="send")
def aircraft_keep_to_their_boxes(state: CrisisState, event: ev.Moved) -> Reports:
    if event.derived or not state.board.turn:
        return
    place = event.path[-1]
    for unit in map(state.unit, event.pieces):
        flying = unit.type in terms.AIRCRAFT
        golan = place == _GOLAN and state.board.phase == terms.MAINTENANCE and unit.side == ISRAELI
        if flying:
            ready = air_display.box_of(state, unit) == terms.READY_1
            allowed = unit_moves.is_rebuilt(unit) or (golan and ready)
        else:
            allowed = place == terms.box(terms.AIR_TRANSPORT)
        if not allowed and unit.place != place and isinstance(place, OffMap):
            yield Fault(f"Nothing sends {unit.name} to the {place.box} box.", unit.id)


@rules.action("18.1.2", "Golan")
def golan_is_rolled_for_once(state: CrisisState, action: Action) -> Reports:
    if state.phase.done("Golan"):
        yield Fault("The Golan has been rolled for in this turn.")
    elif action.detail == "halved" and air_display.must_double(state):
        yield Fault("The modifier was halved yesterday, so today it is doubled.")


@rules.check("18.1.2", on=PhaseEnded)
def golan_gets_its_share(state: CrisisState, _moment: object) -> Reports:
    if state.phase.golan_share is not None:
        action = state.phase.done("Golan")[-1]
        for message in air_display.golan_faults(state, state.phase.to_golan):
            yield Fault(message, message, () if action.outcome else action.rests_on, at=action.mark)


@rules.action("18.2.4 18.2.3", "repair", "replenish")
def repairs_what_is_damaged(state: CrisisState, action: Action) -> Reports:
    name = air_defences.named(action.detail)
    if not name or (action.verb == "replenish" and not name.endswith("SAM")):
        yield Fault(f"Name the track, as in “{action.verb} Suez SAM”.")
        return
    track, stock = state.defences[name], (action.side, "SAM")
    if track.down <= track.ceiling:
        yield Fault(
            f"The {name} track is as high as it can be.", "", state.by_the_map * bool(track.ceiling)
        )
    if action.verb == "repair" and action.detail in [e.detail for e in state.phase.done("repair")]:
        yield Fault(f"The {name} track has had its roll in this turn.")
    elif action.verb == "replenish" and not (
        state.war.stocks[stock] or stock in state.war.uncounted
    ):
        yield Fault(f"The {action.side}s have no SAM replacement in this turn.")


@rules.check("18.2.3", on=ev.TrackSet)
def stated_track_is_where_it_should_be(state: CrisisState, event: ev.TrackSet) -> Reports:
    track = state.defences.get(event.track)
    if state.board.turn and track and track.value not in (None, event.value):
        message = (
            f"The {event.track} track is given as {event.value}, but it stands at {track.value}."
        )
        yield Fault(message, "", state.by_the_map * bool(state.war.ruined_sites))
