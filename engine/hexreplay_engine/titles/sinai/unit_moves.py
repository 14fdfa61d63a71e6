"""Follows one unit's move hex by hex: its cost, the zones that it meets, and its overruns."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from hexreplay_engine.mechanics.movement import jump
from hexreplay_engine.mechanics.paths import reach, unavoidable
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import has_fault
from hexreplay_engine.titles.sinai import borders, strengths
from hexreplay_engine.titles.sinai.costs import UNDIRECTED, missing_cost
from hexreplay_engine.titles.sinai.special import ARAB, ENTRUCKED
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import halved, is_supply, profile

OVERRUN_COST = STRIKE_COST = 3
NEEDED_TO_OVERRUN = {1: 5, 2: 9}
SAND_ALLOWANCE = 4
TRUCK_GAP = MissingData(
    "the movement allowance of the truck markers", "A pack can supply it from the counters.", "15.1"
)
_DIRECTION_GAP = MissingData(
    "the direction of a one-way track",
    "Give each hexside as “one-way track south-east” if it leads to the higher hex number, or "
    "else as “one-way track north-west”.",
    "5.3.1",
)


def full_allowance(state: SinaiState, unit: Piece) -> int | None:
    """Return a unit's allowance in supply; None for a truck whose marker is not known."""
    if ENTRUCKED not in unit.markers:
        return profile(unit).allowance
    cell = state.charts["Trucks"].cell(state.home(unit), 0)
    return int(cell.value) if cell else None


def allowance(state: SinaiState, unit: Piece) -> int | None:
    """Return a unit's movement allowance in this phase; None if it is not known."""
    full = full_allowance(state, unit)
    if full is None or unit.id not in state.phase.unsupplied:
        return full
    costs = state.costs
    in_sand = costs.terrain(unit.hex) == "sand" and not costs.best_route(unit.hex)
    eased = unit.side == ARAB and state.special.arab_supply_eased and in_sand
    return min(full, SAND_ALLOWANCE) if eased else halved(full)


class SinaiUnitMove:
    """One unit's move, followed hex by hex, with its faults and overruns."""

    def __init__(self, state: SinaiState, event: ev.Moved, unit: Piece, on_foot: bool) -> None:
        self.reports: list[Fault | MissingData] = []
        self.victims: list[PieceId] = []
        self.passed: list[Hex] = []
        """The hexes that score, and that the log leaves out though no legal path does."""
        self.crossings: list[tuple[Hex, Hex] | None] = []
        """Of the Canal, other than by ferry; None for one on a route that the log does not give."""
        self.progress = replace(state.progress(unit.id), on_foot=on_foot)
        self._state, self._event, self._unit = state, event, unit
        self._mover = state.mover(unit, on_foot)
        self._allowance = 1 if on_foot else allowance(state, unit)
        self._enemy = state.enemy(unit.side)
        self._held, self._zone = state.occupied(self._enemy), state.controlled(self._enemy)
        self._bases: list[Basis] = []
        self._least = self.progress.spent
        """What the move would cost on any map."""
        self._surcharge = ""
        self._follow()

    def _fault(self, what: str, rule: str, rests_on: tuple[Basis, ...] = ()) -> None:
        self.reports.append(unit_fault(self._unit, what, rests_on, rule))

    def _follow(self) -> None:
        here = self._unit.hex
        for at, there in enumerate(self._event.path):
            if not isinstance(there, str):
                continue
            if not here:
                self._arrive(there)
            elif at in self._event.by_ends:
                self._find_a_way(here, there)
            else:
                self._step(here, there)
            here = there
        self._settle_up()

    def _arrive(self, label: Hex) -> None:
        state, terms = self._state, self._state.terms(self._unit)
        if terms and any(area.edge for area in terms.areas):
            step = state.costs.entering(self._mover, label, state.costs.best_route(label))
            if step.rule:
                self._fault(f"arrived at {label}, but {step.why}.", step.rule, state.by_the_map)
            self._pay(step.points, 1)
        if terms and "amphibious" in terms.groups:
            self.progress.done = "25.5"

    def _pay(self, points: int, least: int) -> None:
        self.progress.spent += points
        self._least += least

    def _toll(self, label: Hex) -> int:
        return STRIKE_COST * self._state.air.strikes.get(label, 0) * (self._unit.side == ARAB)

    def _defenders(self, label: Hex) -> list[Piece]:
        return [u for u in self._state.friends_at(label, self._enemy) if u.id not in self.victims]

    def _find_a_way(self, start: Hex, goal: Hex) -> None:
        state, unit, progress = self._state, self._unit, self.progress
        grid, bit, zone = state.ground.grid, state.sets.bit, self._zone
        held, overrun = self._held, bool(self._defenders(goal))

        def steps(here: Hex) -> Iterator[tuple[Hex, float]]:
            stuck = bit[here] & zone and (here != start or progress.halted)
            pinned = bit[here] & zone and not (here == start and progress.overran)
            for there in grid.neighbours[here]:
                onto = overrun and there == goal
                if onto or not (stuck or bit[there] & held or (pinned and bit[there] & zone)):
                    step = borders.step_for(state, unit, self._mover, here, there)
                    if not step.rule:
                        yield there, step.points + self._toll(here)

        left = 99 if self._allowance is None else self._allowance - progress.spent
        found = reach({start: 0}, steps, left, goal)
        if goal in found.costs:
            path, scoring = found.path(goal), state.geography.scoring
            if not scoring.isdisjoint(path[1:-1]):
                self.passed += unavoidable(start, goal, steps, left, scoring)
            for here, there in pairwise(path):
                self._step(here, there, guessed=len(path) > 2)
        elif (distance := grid.distance(start, goal)) == 1:
            self._step(start, goal)
        else:
            too_far = distance + progress.spent > (full_allowance(state, unit) or 99)
            hungry = unit.id in state.phase.unsupplied and not (too_far or progress.on_foot)
            self._fault(
                f"went from {start} to {goal}, but no legal path costs "
                f"{counted(max(left, 0), 'movement point')} or less."
                + " It is out of supply."
                * hungry,
                "10.3" if hungry else "5.1.2",
                () if too_far else state.by_the_map,
            )
            progress.moved, progress.halted = True, bool(bit[goal] & zone)

    def _step(self, here: Hex, there: Hex, guessed: bool = False) -> None:
        state, unit, progress, bit = self._state, self._unit, self.progress, self._state.sets.bit
        progress.moved = True
        if progress.done:
            self._fault("moved again, when its move for this phase was over.", progress.done)
        if there not in state.ground.grid.neighbours[here]:
            self.reports.append(jump(unit, here, there, "5.0"))
            return
        step = borders.step_for(state, unit, self._mover, here, there)
        if step.rule:
            self.reports.append(borders.forbidden(state, unit, here, there, step))
        for each in step.missing:
            self.reports.append(missing_cost(each, "5.3.1"))
        if UNDIRECTED in state.ground.between(here, there):
            self.reports.append(_DIRECTION_GAP)
        self._bases += step.rests_on
        if toll := self._toll(here):
            self._surcharge = "16.2"
        self._pay(step.points + toll, 1 + toll)
        if (here, there) in state.geography.canal_steps and not state.costs.by_ferry(here, there):
            self.crossings.append(None if guessed else (here, there))

        if defenders := self._defenders(there) if bit[there] & self._held else []:
            self._overrun(here, there, defenders)
        elif progress.halted:
            self._fault(
                f"moved on from {here}, where an enemy zone stops it.", "6.2", state.by_the_map
            )
        elif bit[here] & self._zone and bit[there] & self._zone and not progress.overran:
            self._fault(
                f"went from {here} to {there}, both in enemy zones.", "6.2", state.by_the_map
            )
        progress.halted = not defenders and bool(bit[there] & self._zone)
        progress.overran, progress.done = bool(defenders), ""

    def _overrun(self, here: Hex, there: Hex, defenders: list[Piece]) -> None:
        state, event = self._state, self._event
        movers = [state.unit(each) for each in event.pieces]
        self._pay(OVERRUN_COST, OVERRUN_COST)
        self._surcharge = "11.1.4"
        hungry = state.phase.unsupplied
        defense = strengths.defense(state, there, defenders, [here], hungry)
        attack = strengths.attack(state, movers, hungry)
        self.reports += defense.gaps
        could = sum(profile(each).strength for each in movers)
        printed = max(sum(profile(each).strength for each in defenders), 1)
        possible = could >= NEEDED_TO_OVERRUN.get(printed, 999)
        if any(ENTRUCKED in each.markers for each in movers):
            self._fault(f"overran {there} while entrucked.", "11.1.5")
        elif attack.total < NEEDED_TO_OVERRUN.get(defense.total, 999):
            # Lack of supply can halve a defense, on some other map.
            halves = could >= NEEDED_TO_OVERRUN.get(halved(printed), 999)
            self._fault(
                f"entered {there}, which the enemy holds. An overrun needs 5 points against 1, or "
                f"9 against 2, and this is {attack.total} against {defense.total}.",
                "11.1.1" if event.how == "overrun" or possible else "5.2.6",
                (state.ground.basis, *defense.rests_on) if possible or halves else (),
            )
            if not (possible or event.how == "overrun"):
                return
        self.victims += [each.id for each in defenders if not is_supply(each)]
        vacated = state.vacated_by([each.id for each in defenders] + self.victims)
        self._zone = state.controlled_without(self._enemy, vacated)

    def _settle_up(self) -> None:
        state, unit, spent = self._state, self._unit, self.progress.spent
        if self._allowance is None:
            self.reports.append(TRUCK_GAP)
        elif spent > self._allowance:
            full = full_allowance(state, unit) or 0
            short = self._allowance < full and spent <= full and not self.progress.on_foot
            rule = "5.1.3" if len(self._event.pieces) > 1 else "5.1.2"
            rule = (
                "10.3" if short else self._surcharge or ("15.1" if self._mover.entrucked else rule)
            )
            self._fault(
                f"spent {counted(spent, 'movement point')}, and has {self._allowance}"
                f"{' while out of supply' if short else ''}.",
                rule,
                () if self._least > full else (state.ground.basis, *self._bases),
            )


def moves_of(state: SinaiState, event: ev.Moved) -> list[SinaiUnitMove]:
    """Follow each unit of a move that is about to be made."""
    return state.facts(event, _follow_each)


def _follow_each(state: SinaiState, event: ev.Moved) -> list[SinaiUnitMove]:
    """A mechanized unit goes on foot if only that is legal (24.3)."""
    moves = []
    for unit in map(state.unit, event.pieces):
        before = state.progress(unit.id)
        move = SinaiUnitMove(state, event, unit, before.on_foot)
        barred = move.reports and has_fault(move.reports) and not before.moved
        if barred and unit.side in state.special.as_infantry and profile(unit).mechanized:
            walked = SinaiUnitMove(state, event, unit, on_foot=True)
            move = move if has_fault(walked.reports) else walked
        moves.append(move)
    return moves
