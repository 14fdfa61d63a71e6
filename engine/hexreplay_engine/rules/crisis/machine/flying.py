"""The machine's air war: maintenance, strikes, close support, and the enemy's answer to each."""

from collections.abc import Sequence
from itertools import combinations

from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.crisis import debts, defences, hangars, missions, terms, zones
from hexreplay_engine.rules.crisis.checks.air import shot_fault
from hexreplay_engine.rules.crisis.machine.staff import Staff, names
from hexreplay_engine.rules.crisis.memory import Mission
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import SIDES


def maintain(staff: Staff) -> None:
    play = staff.play
    for side in SIDES:
        for plane in hangars.air_force(play, side, terms.FLOWN):
            staff.do("maintain", [plane])
        for plane in hangars.air_force(play, side, terms.READY_1, terms.FLOWN):
            if plane.face and play.war.stocks[side, plane.counter.type]:
                staff.pen.write(f"restore {names([plane])}")
    for name in defences.NAMES:
        staff.do("repair", detail=name)
        if play.war.stocks[defences.owner(name), "SAM"]:
            staff.do("replenish", detail=name)
    _commit_to_the_golan(staff)


def _commit_to_the_golan(staff: Staff) -> None:
    play = staff.play
    staff.do("Golan")
    share, pool = play.phase.golan_share or 0, play.phase.golan_pool
    groups = [
        [u for u in pool if u.counter.type in kinds]
        for kinds in (terms.WARPLANES, terms.AIRLIFTERS)
    ]
    lifters = groups[1][: int(share * len(groups[1]))]
    choices = ([*each, *lifters] for each in combinations(groups[0], int(share * len(groups[0]))))
    sent = min(
        choices, key=lambda each: len(list(hangars.golan_faults(play, {u.id for u in each})))
    )
    if sent:
        staff.pen.write(f"send {names(sent)} to {terms.GOLAN}")
    for plane in sent:
        staff.do("attrition", [plane])
        staff.take_losses()


def _best(staff: Staff, side: str, rating: str, most: int = 2) -> list[Piece]:
    """From one box, those that are best at something."""
    play = staff.play

    def figure(plane: Piece) -> float:
        text = play.profile(plane).text(rating)
        others = sum(float(play.profile(plane).text(each) or 0) for each in ("cas", "strike"))
        # Bombers are kept for bombing.
        return (
            0 if text.startswith("(") or (rating == "combat" and others > 1) else float(text or 0)
        )

    for box in (terms.READY_1, terms.READY_2):
        if able := sorted(
            filter(figure, hangars.air_force(play, side, box)), key=figure, reverse=True
        ):
            return able[:most]
    return []


def fly(
    staff: Staff, verb: str, group: Sequence[Piece], where: str = "", detail: str = ""
) -> Mission | None:
    """Takes a mission as far as its target."""
    play = staff.play
    if not group or not staff.do(verb, group, where, detail) or not (mission := play.mission):
        return None
    if (
        not play.night
        and staff.dice.random() < 0.5
        and (escorts := _best(staff, mission.side, "combat", 1))
    ):
        staff.do("escort", escorts)
    staff.do("detect")
    hunters = _best(staff, play.enemy(mission.side), "combat")
    if hunters and "I" in (mission.detection or "") and staff.do("intercept", hunters):
        _dogfight(staff, mission)
    for plane in mission.flying:
        staff.do("SAM", [play.unit(plane)])
        staff.take_losses()
    return mission


def _dogfight(staff: Staff, mission: Mission) -> None:
    hunters, escorts, planes = mission.interceptors, mission.escorts, mission.planes
    fighters = sorted((*hunters, *escorts), key=lambda unit: -(mission.ratings[unit] or 0))
    shots = [(one, other) for one in fighters for other in (escorts if one in hunters else hunters)]
    shots += [(one, other) for one in hunters for other in planes]
    shots += [(one, other) for one in planes for other in hunters]
    for firer, target in shots:
        gone = target in mission.out and mission.out[target] != firer and target in planes
        if not (gone or shot_fault(mission, firer, target)) and debts.living(staff.play, [target]):
            staff.do("fire", [staff.play.unit(firer), staff.play.unit(target)])
            staff.take_losses()


def strike(staff: Staff, side: str) -> None:
    """One strike a phase, which leaves most of the air force for close support."""
    play, enemy = staff.play, staff.play.enemy(side)
    stacks = sorted(h for h in zones.presence(play, enemy).solid if h not in play.going.west)
    exposed = [
        h
        for h in stacks
        if any(not debts.dug_in(play, u) for u in debts.can_be_hit(play.board.at(h)))
    ]
    targets = [(label, "") for label in staff.dice.sample(exposed, min(len(exposed), 3))]
    targets += [(where, "") for where, bridge in play.war.bridges.items() if bridge.side == enemy][
        :1
    ]
    targets += [("", name) for name in defences.NAMES if defences.owner(name) == enemy][-3:]
    where, detail = staff.dice.choice(targets)
    if mission := fly(staff, "strike", _best(staff, side, "strike"), where, detail):
        for plane in mission.flying:
            staff.do("bomb", [play.unit(plane)])
        staff.take_losses()


def support(staff: Staff, side: str) -> None:
    if not staff.play.night:
        fly(staff, "cas", _best(staff, side, "cas"))


def airlift(staff: Staff, side: str) -> None:
    """A commando is put down behind the enemy."""
    play = staff.play
    raiders = [
        u
        for u in play.board.pieces.values()
        if u.side == side and hangars.box_of(play, u) == terms.AIR_TRANSPORT
    ]
    sites = sorted(play.region("strongpoint") - play.going.banks - play.board.stacks.keys())
    if not (raiders and sites):
        return
    raider, aim = raiders[0], staff.dice.choice(sites)
    mission = fly(staff, "transport", [*_best(staff, side, "capacity", 1), raider], aim)
    if not mission or not mission.flying or not debts.living(play, [raider.id]):
        return
    roll = staff.roll(2)
    found = missions.scatter(play, mission, aim, roll)
    if isinstance(found, Reading) and found.value and missions.may_land(play, mission, found.value):
        staff.pen.write(f"{terms.LAND} {names([raider])} {found.value}; {staff.spelled(roll)}")
    else:
        staff.pen.write(f"eliminate {names([raider])}")
