"""The Maintenance Step: aircraft, the Golan, and the repair of radars and SAMs (18.1, 18.2)."""

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import OffMap
from hexreplay_engine.rules.crisis import defences, hangars, tables, terms, trips
from hexreplay_engine.rules.crisis.checks.triggers import about
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import ISRAELI
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules

rules = Rules()
_GOLAN = OffMap("waiting", terms.GOLAN)


@rules.check("18.1.1", on=ev.Acted, needs=tables.needs(Maintenance="18.1.1"))
@about("maintain", "attrition")
def each_unit_rolls_once_in_its_box(play: Crisis, errand: Errand) -> Reports:
    box = terms.FLOWN if errand.verb == "maintain" else terms.GOLAN
    rolled = {unit.id for earlier in play.phase.done(errand.verb) for unit in earlier.units}
    if len(errand.units) != 1 or hangars.box_of(play, errand.units[0]) != box:
        yield Fault(f"This roll is for one air unit in the {box} box.")
    elif errand.units[0].id in rolled:
        yield Fault(f"{errand.units[0].counter.name} has had its roll in this turn.")


@rules.check("18.1", on=ev.Moved)
def aircraft_keep_to_their_boxes(play: Crisis, event: ev.Moved) -> Reports:
    if event.how != "send" or event.derived or not play.board.turn:
        return
    place = event.path[-1]
    for unit in map(play.unit, event.pieces):
        flying = unit.counter.type in terms.AIRCRAFT
        golan = place == _GOLAN and play.board.phase == terms.MAINTENANCE and unit.side == ISRAELI
        if flying:
            allowed = (
                unit.place == place
                or trips.is_rebuilt(unit)
                or (golan and hangars.box_of(play, unit) == terms.READY_1)
            )
        else:
            allowed = place == OffMap("waiting", terms.AIR_TRANSPORT) or unit.place == place
        if not allowed and isinstance(place, OffMap):
            yield Fault(f"Nothing sends {unit.counter.name} to the {place.box} box.", unit.id)


@rules.check("18.1.2", on=ev.Acted)
@about("Golan")
def golan_is_rolled_for_once(play: Crisis, errand: Errand) -> Reports:
    if play.phase.done("Golan"):
        yield Fault("The Golan has been rolled for in this turn.")
    elif errand.detail == "halved" and hangars.must_double(play):
        yield Fault("The modifier was halved yesterday, so today it is doubled.")


@rules.check("18.1.2", on=PhaseEnded)
def golan_gets_its_share(play: Crisis, _moment: object) -> Reports:
    if play.phase.golan_share is not None:
        errand = play.phase.done("Golan")[-1]
        for message in hangars.golan_faults(play, play.phase.to_golan):
            yield Fault(message, message, () if errand.outcome else errand.rests_on, at=errand.mark)


@rules.check("18.2.4 18.2.3", on=ev.Acted)
@about("repair", "replenish")
def repairs_what_is_damaged(play: Crisis, errand: Errand) -> Reports:
    name = defences.named(errand.detail)
    if not name or (errand.verb == "replenish" and not name.endswith("SAM")):
        yield Fault(f"Name the track, as in “{errand.verb} Suez SAM”.")
        return
    track, stock = play.defences[name], (errand.side, "SAM")
    if track.down <= track.ceiling:
        yield Fault(
            f"The {name} track is as high as it can be.",
            "",
            (play.ground.basis,) * bool(track.ceiling),
        )
    if errand.verb == "repair" and any(
        each.detail == errand.detail for each in play.phase.done("repair")
    ):
        yield Fault(f"The {name} track has had its roll in this turn.")
    elif (
        errand.verb == "replenish"
        and not play.war.stocks[stock]
        and stock not in play.war.uncounted
    ):
        yield Fault(f"The {errand.side}s have no SAM replacement in this turn.")


@rules.check("18.2.3", on=ev.TrackSet)
def stated_track_is_where_it_should_be(play: Crisis, event: ev.TrackSet) -> Reports:
    track = play.defences.get(event.track)
    if play.board.turn and track and track.value not in (None, event.value):
        message = (
            f"The {event.track} track is given as {event.value}, but it stands at {track.value}."
        )
        yield Fault(message, "", (play.ground.basis,) * bool(play.war.ruined_sites))
