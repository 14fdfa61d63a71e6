"""The schedule of victory points, kept on one signed track (19.1)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from hexreplay_engine.data.titles import Setting
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.provenance import doubtful
from hexreplay_engine.rules.crisis import supply, tables, terms, zones
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI, SIDES
from hexreplay_engine.rules.score import Band, Levels, Points, Standing

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_DEAR = ("engineer", *terms.INFANTRY)
_AIR_STEP = {ISRAELI: 5, EGYPTIAN: 3}
_PASSES = ("Giddi Pass", "Mitla Pass")
_PRAETORIANS = ("nasir", "pgrd")


class Objective(NamedTuple):
    name: str
    hexes: tuple[Hex, ...]
    points: int


def award(
    play: Crisis, side: str, points: int, reason: str, rule: str = "", unsure: bool = False
) -> None:
    play.banked.append(Points(side, points, rule or _rule_for(side), reason, play.step, unsure))


def _rule_for(side: str) -> str:
    return "19.1.2" if side == EGYPTIAN else "19.1.3"


def count_loss(play: Crisis, unit: Piece, steps: int | None) -> None:
    kind, war, enemy = unit.counter.type, play.war, play.enemy(unit.side)
    lost, rule = 1 if steps is None else steps, "19.1.1"
    if kind in terms.AIRCRAFT:
        points, rule = _AIR_STEP[unit.side] * lost, _rule_for(enemy)
        war.air_losses[unit.side] += lost
        war.warplane_losses[unit.side] += lost * (kind in terms.WARPLANES)
    else:
        dear = unit.side == ISRAELI and kind in _DEAR
        points = lost * (5 if kind in terms.EQUIPMENT else 4 if dear else 2)
        points *= kind not in ("garrison", "commander")
        war.ground_losses[unit.side] += points
        war.bridges_lost[unit.side] += kind in terms.EQUIPMENT
    if points:
        award(
            play,
            enemy,
            points,
            f"{unit.counter.name} loses {counted(lost, 'step')}",
            rule,
            steps is None,
        )


def count_arrival(play: Crisis, unit: Piece) -> None:
    profile = play.profile(unit)
    named = profile.name.partition(" ")[0] in _PRAETORIANS or (
        profile.brigade and profile.hq == "3"
    )
    if unit.side == EGYPTIAN and named:
        award(play, ISRAELI, 5, f"{unit.counter.name} is brought into play")


def count_the_cut_off(play: Crisis, side: str) -> None:
    """As a side's player-turn ends."""
    enemy = play.enemy(side)
    for unit in supply.cut_off(play, enemy):
        profile = play.profile(unit)
        if profile.brigade if enemy == EGYPTIAN else profile.size == "battalion":
            unsure = bool(doubtful(supply.supplied(play, unit).rests_on))
            award(play, side, 5, f"{unit.counter.name} is out of supply", unsure=unsure)


def objectives(play: Crisis) -> list[Objective]:
    def survey() -> Iterator[Objective]:
        ground, landmarks = play.ground, play.setting.map.landmarks
        names = {label: name for name, mark in landmarks.items() for label in mark.where.split()}
        for kind, hexes, points in (
            ("strongpoint", play.region("strongpoint"), 5),
            ("town", ground.having("town"), 15),
            ("city", ground.having("city"), 25),
            ("Israeli entry hex", play.region("Israeli entry"), 25),
            ("Egyptian entry hex", play.region("Egyptian entry"), 10),
        ):
            for label in sorted(hexes):
                place = f"{names[label]} ({label})" if label in names else label
                yield Objective(f"The {kind} at {place}", (label,), points)
        for name in _PASSES:
            yield Objective(name, tuple(play.setting.map.landmark(name)), 25)

    if "objectives" not in play.ground.cache:
        play.ground.cache["objectives"] = list(survey())
    found: list[Objective] = play.ground.cache["objectives"]
    return found


def holds(play: Crisis, side: str, label: Hex) -> bool:
    return zones.controller(play, label) == side and supply.has_line(play, side, label)


def take_stock(play: Crisis) -> None:
    """Who has what as play begins earns nothing. In mid-war, that is whoever is nearer."""
    war, grid = play.war, play.ground.grid
    war.last_in |= dict.fromkeys(play.region("Port Fuad"), EGYPTIAN)
    front = play.region(play.special.front) if play.special.front else frozenset[Hex]()
    held = {side: zones.presence(play, side).holding for side in SIDES}
    for objective in objectives(play):
        for label in objective.hexes if play.special.front else ():
            nearer = grid.nearest(label, held[EGYPTIAN]) < grid.nearest(label, held[ISRAELI])
            behind = label in front if front else nearer or label in play.going.west
            war.last_in.setdefault(label, EGYPTIAN if behind else ISRAELI)
        sides = [
            zones.controller(play, label) or war.last_in.get(label) for label in objective.hexes
        ]
        at_home = not any(sides) and objective.hexes[0] in play.going.west
        war.holders[objective.name] = EGYPTIAN if EGYPTIAN in sides or at_home else ISRAELI


def _changes(play: Crisis) -> Iterator[tuple[Objective, Points]]:
    for objective in objectives(play):
        taker = EGYPTIAN if play.war.holders.get(objective.name) == ISRAELI else ISRAELI
        # The Egyptians need one hex of a pass, and the Israelis all.
        enough = any if taker == EGYPTIAN else all
        if enough(holds(play, taker, label) for label in objective.hexes):
            unsure = not play.ground.basis.provenance.trusted
            reason = f"{objective.name} taken"
            yield objective, Points(taker, objective.points, _rule_for(taker), reason, None, unsure)


def count_ground(play: Crisis) -> None:
    """As a phase ends, so that a zone that only sweeps over a hex counts for nothing."""
    for objective, points in list(_changes(play)):
        play.war.holders[objective.name] = points.side
        play.banked.append(points._replace(step=play.step))


def levels(setting: Setting) -> Levels:
    """Without the Play Book's thresholds, the track only shows who is ahead."""
    row, chart = setting.scenario.based_on or setting.scenario.id, setting.title.charts["Scenarios"]
    low, high = (tables.number(chart, row, f"{side} win at") for side in SIDES)
    sides = (ISRAELI, EGYPTIAN)
    if low is None or high is None:
        ahead = (Band("Egyptians ahead", EGYPTIAN), Band("Israelis ahead", ISRAELI))
        return Levels("19.1", "lead", sides, ahead, (0,), 0)
    bands = (Band("Egyptian Victory", EGYPTIAN), Band("Draw", ""), Band("Israeli Victory", ISRAELI))
    return Levels("19.0", "lead", sides, bands, (low + 0.5, high - 0.5), (low + high) / 2)


def total(points: Iterable[Points]) -> int:
    return sum(each.points if each.side == ISRAELI else -each.points for each in points)


def standing(play: Crisis) -> Standing:
    def pending() -> tuple[Points, ...]:
        return tuple(points for _, points in _changes(play)) if play.board.turn else ()

    points = (*play.banked, *play.recall("both", "pending points", pending))
    if play.war.sudden_winner:
        return Standing(points, verdict=f"{play.war.sudden_winner} Decisive Victory")
    scale = play.recall("", "levels", lambda: levels(play.setting))
    band = scale.bands[sum(total(points) > edge for edge in scale.edges)]
    return Standing(points, verdict=band.name if scale.rule == "19.0" else "")
