"""The schedule of victory points, kept on one signed track (19.1)."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.state import BOTH, GROUND
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import doubtful
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.score import Points, Standing, VictoryLevel, VictoryLevels, graded
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.crisis import supply, tables, terms, zones
from hexreplay_engine.titles.crisis.calendar import whose_turn
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, HOLDING, ISRAELI, SIDES
from hexreplay_engine.titles.crisis.units import NO_SIZE

_DEAR = ("engineer", *terms.INFANTRY)
_AIR_STEP = {ISRAELI: 5, EGYPTIAN: 3}
_PASSES = ("Giddi Pass", "Mitla Pass")
_PRAETORIANS = ("nasir", "pgrd")


class Objective(NamedTuple):
    """Hexes that are worth victory points."""

    name: str
    hexes: tuple[Hex, ...]
    points: int


def rule_for(side: str) -> str:
    return "19.1.2" if side == EGYPTIAN else "19.1.3"


def count_loss(state: CrisisState, unit: Piece, steps: int | None) -> None:
    """Score the steps that a unit loses."""
    kind, war, enemy = unit.type, state.war, state.enemy(unit.side)
    lost, rule = 1 if steps is None else steps, "19.1.1"
    if kind in terms.AIRCRAFT:
        points, rule = _AIR_STEP[unit.side] * lost, rule_for(enemy)
        war.air_losses[unit.side] += lost
        war.warplane_losses[unit.side] += lost * (kind in terms.WARPLANES)
    else:
        dear = unit.side == ISRAELI and kind in _DEAR
        points = lost * (5 if kind in terms.EQUIPMENT else 4 if dear else 2)
        points *= kind not in ("garrison", "commander")
        war.ground_losses[unit.side] += points
        war.bridges_lost[unit.side] += kind in terms.EQUIPMENT
    if points:
        reason = f"{unit.name} loses {counted(lost, 'step')}"
        state.award(enemy, points, rule, reason, steps is None)


def count_arrival(state: CrisisState, unit: Piece) -> None:
    """Score the arrival of a unit that the Egyptians pay for bringing into play."""
    profile = state.profile(unit)
    named = profile.name.partition(" ")[0] in _PRAETORIANS or (
        profile.brigade and profile.hq == "3"
    )
    if unit.side == EGYPTIAN and named:
        state.award(ISRAELI, 5, rule_for(ISRAELI), f"{unit.name} is brought into play")


def lacks_a_size(state: CrisisState, unit: Piece) -> bool:
    """Whether a unit may be a battalion or a brigade, and the log does not say."""
    return not state.profile(unit).size and unit.type not in NO_SIZE


def unsupplied_points(state: CrisisState, side: str) -> Iterator[Points]:
    """Yield what a side scores, as its player-turn ends, for enemies that are out of supply."""
    enemy = state.enemy(side)
    for unit in supply.cut_off(state, enemy):
        profile, guessed = state.profile(unit), lacks_a_size(state, unit)
        if guessed or (profile.brigade if enemy == EGYPTIAN else profile.size == "battalion"):
            unsure = guessed or bool(doubtful(supply.supplied(state, unit).rests_on))
            yield Points(side, 5, rule_for(side), f"{unit.name} is out of supply", None, unsure)


def count_unsupplied(state: CrisisState, side: str) -> None:
    state.earned_points += (
        each._replace(step=state.step) for each in unsupplied_points(state, side)
    )


def _due_for_supply(state: CrisisState) -> list[Points]:
    """What the player-turn will score as it ends. No later heading ends a game's last one."""
    board = state.board
    is_ending = board.phase == terms.END or board.turn == state.scenario.turns
    if not (board.side and is_ending):
        return []
    return list(unsupplied_points(state, whose_turn(board.side, board.phase)))


def objectives(state: CrisisState) -> list[Objective]:
    def find() -> Iterator[Objective]:
        ground, landmarks = state.ground, state.setup.map.landmarks
        names = {label: name for name, mark in landmarks.items() for label in mark.where.split()}
        for kind, hexes, points in (
            ("strongpoint", state.region("strongpoint"), 5),
            ("town", ground.having("town"), 15),
            ("city", ground.having("city"), 25),
            ("Israeli entry hex", state.region("Israeli entry"), 25),
            ("Egyptian entry hex", state.region("Egyptian entry"), 10),
        ):
            for label in sorted(hexes):
                place = f"{names[label]} ({label})" if label in names else label
                yield Objective(f"The {kind} at {place}", (label,), points)
        for name in _PASSES:
            yield Objective(name, tuple(state.setup.map.landmark(name)), 25)

    return state.ground.compiled("objectives", lambda _: list(find()))


def holds(state: CrisisState, side: str, label: Hex) -> bool:
    """Whether a side controls a hex, and can trace supply to it."""
    controls = zones.controller(state, label) == side
    return controls and bool(supply.with_lines(state, side, state.sets.bit[label]))


def set_initial_control(state: CrisisState) -> None:
    """Record who has what as play begins, for no points. In mid-war, it is whoever is nearer."""
    war, grid = state.war, state.ground.grid
    war.last_in |= dict.fromkeys(state.region("Port Fuad"), EGYPTIAN)
    for side in () if state.special.front else SIDES:
        war.last_in = dict.fromkeys(state.region(f"{side} entry"), side) | war.last_in
    front = state.region(state.special.front) if state.special.front else frozenset[Hex]()
    held = {side: state.hexes_of(side, HOLDING) for side in SIDES}
    for objective in objectives(state):
        for label in objective.hexes if state.special.front else ():
            nearer = grid.nearest(label, held[EGYPTIAN]) < grid.nearest(label, held[ISRAELI])
            behind = label in front if front else nearer or label in state.costs.west
            war.last_in.setdefault(label, EGYPTIAN if behind else ISRAELI)
    state.invalidate()
    for objective in objectives(state):
        sides = [
            zones.controller(state, label) or war.last_in.get(label) for label in objective.hexes
        ]
        at_home = not any(sides) and objective.hexes[0] in state.costs.west
        war.holders[objective.name] = EGYPTIAN if EGYPTIAN in sides or at_home else ISRAELI


def objectives_held(state: CrisisState) -> list[HexSet]:
    """The hexes of the objectives that the Egyptians hold, and of those that the Israelis do."""
    held = [0, 0]
    for objective in objectives(state):
        held[state.war.holders.get(objective.name) == ISRAELI] |= state.sets.of(objective.hexes)
    return held


def _changes(state: CrisisState) -> list[tuple[Objective, Points]]:
    """The objectives that have changed hands since they were last scored."""
    egyptian, israeli = zones.control(state)
    held = state.cached(GROUND, "objectives", lambda: objectives_held(state))
    taken = (
        supply.with_lines(state, EGYPTIAN, egyptian & held[True]),
        supply.with_lines(state, ISRAELI, israeli & held[False]),
    )

    def find() -> Iterator[tuple[Objective, Points]]:
        for each in objectives(state) if any(taken) else ():
            taker = EGYPTIAN if state.war.holders.get(each.name) == ISRAELI else ISRAELI
            # The Egyptians need one hex of a pass, and the Israelis all.
            enough, hexes = (any, taken[0]) if taker == EGYPTIAN else (all, taken[1])
            if hexes and enough([state.sets.bit[label] & hexes for label in each.hexes]):
                reason, unsure = f"{each.name} taken", state.map_is_unsure
                yield each, Points(taker, each.points, rule_for(taker), reason, None, unsure)

    return state.reusing("changes", (taken, held), lambda: list(find()))


def count_ground(state: CrisisState) -> None:
    """Score objectives as a phase ends, so that a zone that only sweeps over one counts nothing."""
    for objective, points in _changes(state):
        state.known[GROUND].pop("objectives", None)
        state.known[BOTH].pop("changes", None)
        state.war.holders[objective.name] = points.side
        state.earned_points.append(points._replace(step=state.step))


def levels(setup: GameSetup) -> VictoryLevels:
    """Return the levels of victory. Without the Play Book's, they only show who is ahead."""
    row, chart = setup.scenario.based_on or setup.scenario.id, setup.title.charts["Scenarios"]
    low, high = (tables.number(chart, row, f"{side} win at") for side in SIDES)
    sides = (ISRAELI, EGYPTIAN)
    if low is None or high is None:
        ahead = (VictoryLevel("Egyptians ahead", EGYPTIAN), VictoryLevel("Israelis ahead", ISRAELI))
        return VictoryLevels("19.1", "lead", sides, ahead, (0,), 0)
    bands = graded(EGYPTIAN, ISRAELI, ("Victory",), draw=True)
    return VictoryLevels("19.0", "lead", sides, bands, (low + 0.5, high - 0.5), (low + high) / 2)


def total(totals: Mapping[str, int]) -> int:
    """Return the signed total: Israeli points less Egyptian."""
    return totals[ISRAELI] - totals[EGYPTIAN]


def standing(state: CrisisState) -> Standing:
    """Return the points and the verdict, were the game to end now."""
    pending = state.cached(BOTH, "changes", lambda: _changes(state)) if state.board.turn else []
    winner = state.war.sudden_winner

    def verdict(totals: dict[str, int]) -> str:
        scale = state.cached(GROUND, "levels", lambda: levels(state.setup))
        band = scale.verdict(totals) if scale.rule == "19.0" else ""
        return f"{winner} Decisive Victory" if winner else band

    due = [*(each for _, each in pending), *_due_for_supply(state)]
    return state.standing_with((due, winner), lambda: due, verdict)
