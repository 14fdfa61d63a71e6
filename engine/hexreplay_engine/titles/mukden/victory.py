"""The three scenarios' victory conditions: 21.18, 21.28 and 21.38."""

from collections.abc import Iterator

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.referee.score import Goal, Points, Standing, VictoryLevel, VictoryLevels
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.modern_battles.costs import ModernBattlesCosts
from hexreplay_engine.titles.mukden.regions import south_by, with_neighbours
from hexreplay_engine.titles.mukden.special import (
    CHINESE,
    SOVIET,
    Breakthrough,
    RaidPoints,
    is_airborne,
)
from hexreplay_engine.titles.mukden.state import MukdenState

EXIT_ALLOWANCE = 12


def level(soviet: int, chinese: int) -> str:
    """Return the level of victory for the two sides' points."""
    if soviet == chinese:
        return "Draw"
    high, low = max(soviet, chinese), min(soviet, chinese)
    margin = "Overwhelming" if high >= 4 * low else "Substantive" if high >= 2 * low else "Marginal"
    return f"{SOVIET if soviet > chinese else CHINESE} {margin}"


def levels(setup: GameSetup) -> VictoryLevels | None:
    """Return the levels of victory; None for a scenario that is not decided by points."""
    margins = ("Marginal", "Substantive", "Overwhelming")
    bands = (
        *(VictoryLevel(f"{CHINESE} {margin}", CHINESE) for margin in reversed(margins)),
        *(VictoryLevel(f"{SOVIET} {margin}", SOVIET) for margin in margins),
    )
    ratios = VictoryLevels("21.38", "ratio", (SOVIET, CHINESE), bands, (0.25, 0.5, 1, 2, 4), even=1)
    return ratios if "raids" in setup.scenario.special else None


class VictoryTracker:
    """Follows each scenario's victory conditions through a game."""

    def __init__(self) -> None:
        self._exits: list[Hex] = []
        self._final_garrison: int | None = None

    def begin_phase(self, state: MukdenState) -> None:
        """The siege is judged as the last Soviet Combat Phase ends, even if the log skips it."""
        last = state.scenario.turns
        if (
            last
            and self._final_garrison is None
            and state.now > state.ordinal(last, SOVIET, "Combat")
        ):
            self._final_garrison = self._garrison(state)

    def earned_points(self, state: MukdenState, event: ev.Event) -> Iterator[Points]:
        if isinstance(event, ev.Moved) and event.how == "exit":
            for unit in map(state.unit, event.pieces):
                if unit.side == SOVIET and state.factors(unit).movement == EXIT_ALLOWANCE:
                    self._exits.append(str((unit.place, *event.path)[-2]))
        if raids := state.special.raids:
            for side, points, reason in self._raided(state, raids, event):
                # The schedule is silent on a unit that the log has added with other factors.
                unsure = not points or bool(event.derived and not event.derived.trusted)
                yield Points(side, points, "21.38", reason, state.step, unsure)

    def _raided(
        self, state: MukdenState, raids: RaidPoints, event: ev.Event
    ) -> Iterator[tuple[str, int, str]]:
        match event:
            case ev.Eliminated():
                unit = state.unit(event.piece)
                worth = raids.chinese_units.get(unit.counter.factors, 0)
                points = raids.soviet_unit if unit.side == SOVIET else worth
                yield state.enemy(unit.side), points, f"{unit.side} {unit.counter.name} destroyed"
            case ev.GroundMarked() if event.where not in state.scored:
                state.scored.add(event.where)
                yield CHINESE, raids.bridge, f"Bridge at {event.where} destroyed"
            case ev.Moved():
                unit = state.unit(event.pieces[0])
                landmark, name, points = (
                    ("airfields", "Airfield", raids.airfield)
                    if unit.side == CHINESE
                    else ("guerrilla headquarters", "Headquarters", raids.headquarters)
                )
                left = [h for h in state.setup.map.landmark(landmark) if h not in state.scored]
                entered = {
                    *event.path,
                    *ModernBattlesCosts(state, unit).surely_crossed(event, left),
                }
                for label in filter(entered.__contains__, left):
                    state.scored.add(label)
                    yield unit.side, points, f"{name} at {label} entered"

    def standing(self, state: MukdenState) -> Standing:
        special = state.special
        unsure = not state.ground.basis.provenance.trusted
        if special.raids:
            now = Standing((*state.earned_points, *_interdiction(state, special.raids, unsure)))
            return now._replace(verdict=level(now.if_ended(SOVIET), now.if_ended(CHINESE)))
        if special.breakthrough:
            goals = tuple(self._breakthrough(state, special.breakthrough, unsure))
        elif special.garrison_at_most is not None:
            held = self._garrison(state) if self._final_garrison is None else self._final_garrison
            name, most = "Chinese units in Mukden", special.garrison_at_most
            goals = (Goal(SOVIET, name, held, most, "21.28", unsure, at_most=True),)
        else:
            return Standing(tuple(state.earned_points))
        winner = SOVIET if any(goal.met for goal in goals) else CHINESE
        return Standing(tuple(state.earned_points), goals, f"{winner} victory")

    def _garrison(self, state: MukdenState) -> int:
        city = state.region("Mukden")
        return sum([unit.place in city for unit in state.on_map(CHINESE)])

    def _breakthrough(
        self, state: MukdenState, needs: Breakthrough, unsure: bool
    ) -> Iterator[Goal]:
        more = sum(2 if weapon.size == "50kt" else 1 for weapon in state.detonations)
        beyond = state.region("south of the Sha-Ho")
        deep = south_by(state.ground, needs.depth)
        units = [
            unit for unit in state.on_map(SOVIET) if unit.place in beyond or unit.place in deep
        ]
        exits = [label for label in self._exits if label in state.setup.map.landmark("south exits")]
        if units or exits:
            known = state.worked_out[CHINESE]
            supply = known["supply"] = known.get("supply") or state.supply(SOVIET, state.board)
            units = [unit for unit in units if is_airborne(unit) or supply.reaches(unit.hex)]
            exits = [label for label in exits if supply.sets.of([label]) & supply.open_hexes]
        counts = (
            (
                "In supply south of the Sha-Ho",
                sum(u.hex in beyond for u in units),
                needs.south_of_sha_ho,
            ),
            ("In supply far south of the Hun-Ho", sum(u.hex in deep for u in units), needs.deep),
            ("Exited by a supplied road", len(exits), needs.exited),
        )
        for name, value, target in counts:
            yield Goal(SOVIET, name, value, target + more, "21.18", unsure)


def _interdiction(state: MukdenState, raids: RaidPoints, unsure: bool) -> Iterator[Points]:
    roads = [route for route in state.setup.map.routes if route.name]
    sides = state.ground.compiled(
        "roadsides", lambda ground: [with_neighbours(ground, road.path.split()) for road in roads]
    )
    hexes = [unit.hex for unit in state.on_map(CHINESE)]
    cut = [
        road.name
        for road, near in zip(roads, sides, strict=True)
        if sum(map(near.__contains__, hexes)) >= raids.road_needs
    ]
    for name in cut:
        yield Points(CHINESE, raids.road, "21.38", f"Road from {name} interdicted", None, unsure)
    if not cut:
        yield Points(CHINESE, 0, "21.38", "No road interdicted", None, unsure or not roads)
