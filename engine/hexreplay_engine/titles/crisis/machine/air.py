"""The machine's air war: maintenance, strikes, close support, and the enemy's answer to each."""

from collections.abc import Sequence
from itertools import combinations

from hexreplay_engine.bots.player import names
from hexreplay_engine.mechanics.positions import HOLDS_GROUND
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.crisis import air_defences, air_display, losses, missions, terms
from hexreplay_engine.titles.crisis.checks.air import shot_fault
from hexreplay_engine.titles.crisis.machine.player import CrisisPlayer
from hexreplay_engine.titles.crisis.state_data import Mission
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import SIDES


def maintain(player: CrisisPlayer) -> None:
    """Play the Maintenance Step."""
    state = player.state
    for side in SIDES:
        for plane in air_display.air_force(state, side, terms.FLOWN):
            player.do("maintain", [plane])
        for plane in air_display.air_force(state, side, terms.READY_1, terms.FLOWN):
            if plane.face and state.war.stocks[side, plane.type]:
                player.write(f"restore {names([plane])}")
    for name in air_defences.NAMES:
        player.do("repair", detail=name)
        if state.war.stocks[air_defences.owner(name), "SAM"]:
            player.do("replenish", detail=name)
    _commit_to_the_golan(player)


def _commit_to_the_golan(player: CrisisPlayer) -> None:
    state = player.state
    player.do("Golan")
    share, pool = state.phase.golan_share or 0, state.phase.golan_pool
    groups = [[u for u in pool if u.type in kinds] for kinds in (terms.WARPLANES, terms.AIRLIFTERS)]
    lifters = groups[1][: int(share * len(groups[1]))]
    choices = ([*each, *lifters] for each in combinations(groups[0], int(share * len(groups[0]))))
    sent = min(
        choices, key=lambda each: len(list(air_display.golan_faults(state, {u.id for u in each})))
    )
    if sent:
        player.write(f"send {names(sent)} to {terms.GOLAN}")
    for plane in sent:
        player.do("attrition", [plane])
        player.take_losses()


def best(player: CrisisPlayer, side: str, rating: str, most: int = 2) -> list[Piece]:
    """From one box, those that are best at something."""
    state = player.state

    def figure(plane: Piece) -> float:
        text = state.profile(plane).text(rating)
        others = sum(float(state.profile(plane).text(each) or 0) for each in ("cas", "strike"))
        # Bombers are kept for bombing.
        return (
            0 if text.startswith("(") or (rating == "combat" and others > 1) else float(text or 0)
        )

    for box in (terms.READY_1, terms.READY_2):
        if able := sorted(
            filter(figure, air_display.air_force(state, side, box)), key=figure, reverse=True
        ):
            return able[:most]
    return []


def fly(
    player: CrisisPlayer, verb: str, group: Sequence[Piece], where: str = "", detail: str = ""
) -> Mission | None:
    """Takes a mission as far as its target."""
    state = player.state
    if not group or not player.do(verb, group, where, detail) or not (mission := state.mission):
        return None
    if not state.night and player.dice.random() < 0.5:
        player.do("escort", best(player, mission.side, "combat", 1))
    player.do("detect")
    hunters = best(player, state.enemy(mission.side), "combat")
    if hunters and "I" in (mission.detection or "") and player.do("intercept", hunters):
        _dogfight(player, mission)
    for plane in mission.flying:
        player.do("SAM", [state.unit(plane)])
        player.take_losses()
    return mission


def _dogfight(player: CrisisPlayer, mission: Mission) -> None:
    hunters, escorts, planes = mission.interceptors, mission.escorts, mission.planes
    fighters = sorted((*hunters, *escorts), key=lambda unit: -(mission.ratings[unit] or 0))
    shots = [(one, other) for one in fighters for other in (escorts if one in hunters else hunters)]
    shots += [(one, other) for one in hunters for other in planes]
    shots += [(one, other) for one in planes for other in hunters]
    for firer, target in shots:
        gone = target in mission.out and mission.out[target] != firer and target in planes
        if not (gone or shot_fault(mission, firer, target)) and losses.survivors(
            player.state, [target]
        ):
            player.do("fire", [player.state.unit(firer), player.state.unit(target)])
            player.take_losses()


def strike(player: CrisisPlayer, side: str) -> None:
    """Fly one strike, which leaves most of the air force for close support."""
    state, enemy = player.state, player.state.enemy(side)
    stacks = sorted(state.hexes_of(enemy, HOLDS_GROUND) - state.costs.west)
    exposed = [label for label in stacks if not player.is_dug_in(label)]
    targets = [(label, "") for label in player.dice.sample(exposed, min(len(exposed), 3))]
    targets += [(where, "") for where in state.spans(enemy)[:1]]
    targets += [("", name) for name in air_defences.NAMES if air_defences.owner(name) == enemy][-3:]
    where, detail = player.dice.choice(targets)
    if mission := fly(player, "strike", best(player, side, "strike"), where, detail):
        for plane in mission.flying:
            player.do("bomb", [state.unit(plane)])
        player.take_losses()


def airlift(player: CrisisPlayer, side: str) -> None:
    """Put a commando down behind the enemy."""
    state = player.state
    raiders = [
        u for u in state.waiting(side) if air_display.box_of(state, u) == terms.AIR_TRANSPORT
    ]
    sites = sorted(state.region("strongpoint") - state.costs.banks - state.board.stacks.keys())
    if not (raiders and sites):
        return
    raider, aim = raiders[0], player.dice.choice(sites)
    mission = fly(player, "transport", [*best(player, side, "capacity", 1), raider], aim)
    if not mission or not mission.flying or not losses.survivors(state, [raider.id]):
        return
    roll = player.roll_dice(2)
    found = missions.scatter(state, mission, aim, roll)
    label = found.value if isinstance(found, TableResult) else ""
    if label and missions.may_land(state, mission, label):
        player.write(f"{terms.LAND} {names([raider])} {label}; {player.spelled(roll)}")
    else:
        player.write(f"eliminate {names([raider])}")
