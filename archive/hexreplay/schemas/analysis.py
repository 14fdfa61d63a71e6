"""A game's analysis as JSON: its units' records, hex histories, course and luck."""

from msgspec import Struct, field
from msgspec.structs import asdict

from hexreplay.projections.analysis import histories, luck, measures, turning_points
from hexreplay.projections.line import InterpretedLine
from hexreplay.schemas import games
from hexreplay.schemas.fields import fill
from hexreplay_engine.analysis.dice import DiceTally
from hexreplay_engine.analysis.hex_history import HexEntryKind
from hexreplay_engine.analysis.luck import CombatLuck, SideLuck
from hexreplay_engine.analysis.score_changes import held_point_changes
from hexreplay_engine.analysis.significance import Verdict


def _rounded(value: float) -> float:
    return round(value, 4) + 0.0  # Adding nought turns -0.0 into 0.0.


def _chance(value: float) -> float:
    return float(f"{value:.4g}")


def turn_at(view: InterpretedLine, step: int) -> int | None:
    return measures.game_stats(view).turns[step] or None


class UnitReport(games.Unit):
    """A unit as the game leaves it, and what it did. What its log cannot show is null."""

    distance: int | None
    distance_is_least: bool
    combats: int
    losses_dealt: int
    lost_at_step: int | None


def units(view: InterpretedLine) -> list[UnitReport]:
    last, measured = games.last_units(view), measures.has_distances(view)
    return [
        UnitReport(
            **asdict(last[each.piece.id]),
            distance=each.stats.distance if measured else None,
            distance_is_least=each.stats.by_ends,
            combats=len(each.stats.combats),
            losses_dealt=each.stats.dealt,
            lost_at_step=each.loss.step if each.loss else None,
        )
        for each in histories.order_of_battle(view).values()
    ]


class Stay(Struct):
    """One unit's time in a hex, from the step at which it arrived to that at which it left."""

    unit: str
    name: str
    side: str | None
    arrived: int
    left: int | None
    lost: bool


class HexEvent(Struct):
    step: int
    turn: int | None
    kind: HexEntryKind
    side: str | None
    what: str
    derived: bool


class HexReport(Struct):
    hex: str
    map: str | None
    terrain: list[str]
    stays: list[Stay]
    history: list[HexEvent]


def hex_history(view: InterpretedLine, label: str, on_map: str = "") -> HexReport:
    found = histories.hex_history(view, label, on_map)
    name, side = view.labels.name, view.labels.side
    stays = [
        fill(Stay, s, unit=s.piece.id, name=name(s.piece), side=side(s.piece)) for s in found.stays
    ]
    events = [fill(HexEvent, each, turn=turn_at(view, each.step)) for each in found.happenings]
    terrain = histories.terrain(view, found.label)
    return HexReport(found.label, found.map or None, terrain, stays, events)


class _OfSideAtStep(Struct):
    step: int
    turn: int | None
    side: str | None


class TurningPointReport(_OfSideAtStep):
    text: str


class SideStrength(_OfSideAtStep):
    strength: int


class LossReport(_OfSideAtStep):
    unit: str
    name: str
    hex: str | None


def losses(view: InterpretedLine) -> list[LossReport]:
    return [fill(LossReport, each) for each in turning_points.losses(view)]


class VictoryBand(Struct):
    """A level of victory, and the values of the measure that give it. Null is no limit."""

    name: str
    low: float | None = field(name="from")
    high: float | None = field(name="to")


class VictoryScale(Struct):
    """How a scenario turns the two sides' points into a level of victory."""

    rule: str
    measure: str
    sides: tuple[str, str]
    bands: list[VictoryBand]


class VerdictChange(Struct):
    step: int
    verdict: str


class Course(Struct):
    """How a game went, besides its points."""

    turning_points: list[TurningPointReport]
    levels: VictoryScale | None
    verdicts: list[VerdictChange]
    held_points: list[games.LedgerEntry]
    strength: list[SideStrength]
    losses: list[LossReport]


def course(view: InterpretedLine) -> Course:
    scale, standings = None, view.review.standings
    if levels := measures.levels(view):
        limits = zip(levels.bands, (None, *levels.edges), (*levels.edges, None), strict=True)
        bands = [VictoryBand(band.name, low, high) for band, low, high in limits]
        scale = VictoryScale(levels.rule, levels.measure, levels.sides, bands)
    return Course(
        turning_points=[fill(TurningPointReport, e) for e in turning_points.turning_points(view)],
        levels=scale,
        verdicts=[
            VerdictChange(step, now.verdict)
            for step, now in enumerate(standings)
            if now.verdict and (not step or now.verdict != standings[step - 1].verdict)
        ],
        held_points=[games.LedgerEntry(*each) for each in held_point_changes(standings)],
        strength=[
            SideStrength(step, turn_at(view, step), side or None, strengths.get(side, 0))
            for step, strengths in measures.game_stats(view).strengths.items()
            for side in view.sides or ("",)
        ],
        losses=losses(view),
    )


class TotalCount(Struct):
    """How often a total was rolled, and how often fair dice would roll it."""

    total: int
    count: int
    expected: float


class DiceReport(Struct):
    """One player's rolls of one kind of dice, set against fair dice."""

    by: str | None
    dice: str
    assumed: bool
    rolls: int
    mean: float
    fair_mean: float
    totals: list[TotalCount]
    p_mean: float
    p_spread: float | None
    verdict: Verdict


def _dice(tally: DiceTally) -> DiceReport:
    return fill(
        DiceReport,
        tally,
        dice=str(tally.dice),
        mean=_rounded(tally.mean),
        fair_mean=tally.dice.mean,
        totals=[TotalCount(n, tally.counts[n], _rounded(e)) for n, e in tally.expected.items()],
        p_mean=_chance(tally.chance),
        p_spread=None if tally.uneven is None else _chance(tally.uneven),
    )


class SideLuckReport(Struct):
    """What a side's results were worth, against what the tables led it to expect."""

    side: str
    combats: int
    expected: float
    worth: int
    luck: float
    p: float
    verdict: Verdict


def _side_luck(of: SideLuck) -> SideLuckReport:
    expected, luck, p = _rounded(of.expected), _rounded(of.luck), _chance(of.chance)
    return fill(SideLuckReport, of, expected=expected, worth=of.got, luck=luck, p=p)


class CombatLuckReport(Struct):
    """What a combat's result was worth, against the results that its column offered."""

    step: int
    turn: int | None
    side: str
    hex: str
    table: str
    column: str
    roll: int | None
    result: str
    worth: int
    offered: list[str]
    expected: float
    luck: float
    rests_on: list[str]


def _combat_luck(view: InterpretedLine, of: CombatLuck) -> CombatLuckReport:
    return fill(
        CombatLuckReport,
        of,
        turn=turn_at(view, of.step),
        offered=[offer.result for offer in of.offers],
        expected=_rounded(of.expected),
        luck=_rounded(of.luck),
        rests_on=list(map(str, of.rests_on)),
    )


class CombatLeftOut(Struct):
    step: int
    side: str
    reason: str


class OddsReport(Struct):
    """What one side rolled in its attacks at some odds."""

    side: str
    odds: str
    rolls: list[int]


class LuckReport(Struct):
    """A game's dice, luck and losses."""

    rolls: int
    rolls_undone: int
    rolls_left_out: int
    dice: list[DiceReport]
    luck: SideLuckReport | None
    attacks: list[SideLuckReport]
    combats: list[CombatLuckReport]
    combats_left_out: list[CombatLeftOut]
    convention: str | None
    losses: list[LossReport]
    steps_lost: list[LossReport]
    attack_dice: list[DiceReport]
    other_dice: list[DiceReport]
    rolls_by_odds: list[OddsReport]


def stats(view: InterpretedLine) -> LuckReport:
    """Return a line's dice, luck and losses."""
    found = luck.luck_of(view)
    return LuckReport(
        rolls=len(found.rolls),
        rolls_undone=len(games.rolls(view).undone),
        rolls_left_out=found.unread,
        dice=list(map(_dice, found.tallies)),
        luck=_side_luck(found.net) if found.net else None,
        attacks=list(map(_side_luck, found.attacks)),
        combats=[_combat_luck(view, each) for each in found.combat_results],
        combats_left_out=[CombatLeftOut(*each) for each in found.left_out],
        convention=found.convention or None,
        steps_lost=[fill(LossReport, each) for each in measures.game_stats(view).reductions],
        attack_dice=[_dice(each.tally) for each in found.by_side if each.in_attacks],
        other_dice=[_dice(each.tally) for each in found.by_side if not each.in_attacks],
        rolls_by_odds=[
            OddsReport(side, odds, [roll.total for roll in made])
            for side, odds, made in found.by_odds
        ],
        losses=losses(view),
    )
