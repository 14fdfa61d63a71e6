"""One line of a game as JSON: its board, score, findings and notes."""

from collections.abc import Sequence

from msgspec import Struct

from hexreplay.projections.line import InterpretedLine, projection
from hexreplay.projections.redaction import UNSEEN
from hexreplay.schemas.fields import fill
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Acceptance, Glyph, Shape
from hexreplay.vassal.joins import Join, JoinKind, Rolls
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Kind as PieceKind
from hexreplay_engine.model.pieces import Piece, Point, Status
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Level


class MapPoint(Struct, gc=False):
    """A pixel of a named VASSAL map."""

    map: str
    x: int
    y: int


class Unit(Struct, gc=False):
    """A piece at one step. Its place is VASSAL's own name for the hex, region or zone."""

    id: str
    name: str
    side: str | None
    status: Status
    hex: str | None
    place: str | None
    at: MapPoint | None
    type: str | None
    factors: str | None
    markers: tuple[str, ...]
    vassal_id: str | None
    kind: PieceKind
    formation: str | None


def unit(view: InterpretedLine, piece: Piece, board: Board) -> Unit:
    place = piece.place
    return Unit(
        id=piece.id,
        name=view.labels.name(piece, board),
        side=view.labels.side(piece) or None,
        status=view.labels.status(piece, board),
        hex=view.labels.hex(place, board),
        place=view.labels.location(place, board),
        at=MapPoint(place.map, place.x, place.y) if isinstance(place, Point) else None,
        type=piece.counter.type or None,
        factors=piece.factors or None,
        markers=piece.markers,
        vassal_id=(piece.counter.value("id") or piece.id) if piece.counter.traits else None,
        kind=view.labels.kind(piece),
        formation=" > ".join(view.labels.formation(piece)) or None,
    )


@projection
def last_units(view: InterpretedLine) -> dict[str, Unit]:
    """Return each unit as the game leaves it. There may be thousands, so they are kept."""
    board = view.board()
    return {piece.id: unit(view, piece, board) for piece in board.pieces.values()}


class GoalProgress(Struct):
    goal: str
    value: int
    target: int
    met: bool
    rule: str


class SideScore(Struct):
    """The points that a side has earned, and those it would have if the game ended now."""

    earned: int
    if_ended: int
    estimated: bool
    progress: list[GoalProgress]


def score(view: InterpretedLine, step: int) -> dict[str, SideScore]:
    """Return each side's score at a step. A game in which nothing is scored has none."""
    if not view.review.standings:
        return {}
    now, scores = view.review.standings[step], {}
    for side in view.scorers:
        goals = (goal for goal in now.goals if goal.side == side)
        progress = [fill(GoalProgress, goal, goal=goal.name) for goal in goals]
        earned, if_ended = now.earned(side), now.if_ended(side)
        scores[side] = SideScore(earned, if_ended, now.estimated(side), progress)
    return scores


class Position(Struct):
    """The board and the score at a step."""

    step: int
    steps: int
    turn: int | None
    side: str | None
    phase: str | None
    units: list[Unit]
    score: dict[str, SideScore]
    verdict: str | None


class StoredPosition(Position):
    """A position of a stored game, with the permanent ids of its step and its line."""

    id: str
    branch: str


def position(view: InterpretedLine, step: int | None = None) -> Position:
    """Return the position at a step, by default the last."""
    step, standings = view.checked_step(step), view.review.standings
    board = view.board(step)
    seen = (piece for piece in board.pieces.values() if piece.place != UNSEEN)
    kept = last_units(view) if step == view.last else {}
    return fill(
        Position,
        board,
        step=step,
        steps=view.last,
        units=[kept.get(piece.id) or unit(view, piece, board) for piece in seen],
        score=score(view, step),
        verdict=standings[step].verdict if standings else None,
    )


def stored_position(view: InterpretedLine, step: int | None = None) -> StoredPosition:
    found = position(view, step)
    step_id = view.game.step_id(found.step, view.line)
    return fill(StoredPosition, found, id=step_id, branch=view.line)


class UnitEvent(Struct):
    """One thing that happened to a unit, in words."""

    step: int
    turn: int | None
    what: str
    hex: str | None


def unit_history(view: InterpretedLine, name: str) -> list[UnitEvent]:
    return [fill(UnitEvent, each) for each in view.history(view.unit(name).id)]


class FindingReport(Struct):
    """A finding of the referee's, with its source line and whether the players accepted it."""

    level: Level
    rule: str
    step: int
    file: str
    line: int | None
    message: str
    accepted: Acceptance | None


def findings(view: InterpretedLine, notebook: Notebook | None = None) -> list[FindingReport]:
    reports = []
    for each in view.review.findings:
        at = view.game.step_id(each.step, view.line)
        accepted = notebook and notebook.acceptance(each.rule, at)
        where = (each.step, each.source.file, each.source.line)
        reports.append(FindingReport(each.level, each.rule, *where, each.message, accepted or None))
    return reports


class CombatSource(Struct):
    """The file, and the step of a VASSAL log, that has a combat's first roll."""

    file: str
    log_step: int | None


class CombatReport(Struct):
    """A combat. Its column is as printed, after shifts, and its odds are as the log states them."""

    step: int
    line: int | None
    kind: str
    attack: float | None
    defense: float | None
    table: str | None
    column: str | None
    roll: int | None
    result: str | None
    derived: bool
    source: CombatSource
    odds: str | None
    side: str | None
    attackers: tuple[str, ...]
    defenders: tuple[str, ...]
    inferred: bool


def combat(view: InterpretedLine, fought: Combat) -> CombatReport:
    odds = fought.computed_odds
    rolls = (e for e in view.steps[fought.decided_at] if isinstance(e, ev.Rolled))
    source = next((e.source for e in rolls if e.combat == fought.number), fought.mark.source)
    charts = view.setup.title.charts if view.setup else {}
    declarations = (e for e in view.steps[fought.mark.step] if isinstance(e, ev.CombatDeclared))
    return fill(
        CombatReport,
        fought,
        step=fought.mark.step,
        line=fought.mark.source.line,
        attack=odds.attack,
        defense=odds.defense,
        table=odds.tables[0] if len(odds.tables) == 1 else None,
        column=None if odds.column is None else charts[odds.tables[0]].columns[odds.column],
        derived=bool(fought.result_basis),
        source=fill(CombatSource, source),
        inferred=any(each.derived == Provenance.INFERRED for each in declarations),
    )


class UndoneRoll(Struct):
    step: int
    by: str | None
    total: int
    purpose: str


class RollCount(Struct):
    """How many rolls stand, and each one that was taken back."""

    standing: int
    undone: list[UndoneRoll]


@projection
def rolls(view: InterpretedLine) -> RollCount:
    made = [(n, e) for n, step in enumerate(view.steps) for e in step if isinstance(e, ev.Rolled)]
    undone = [fill(UndoneRoll, roll, step=n) for n, roll in made if not view.undo_history.stands(n)]
    return RollCount(len(made) - len(undone), undone)


class RefereeReport(Struct):
    """The referee's findings and combats, and the choices that the log has yet to make."""

    findings: list[FindingReport]
    combats: list[CombatReport]
    pending: list[str]
    rolls: RollCount


def verdicts(view: InterpretedLine, notebook: Notebook | None = None) -> RefereeReport:
    """Return the referee's report on a line."""
    combats = [combat(view, fought) for fought in view.review.combats.values()]
    return RefereeReport(findings(view, notebook), combats, view.review.pending, rolls(view))


class ScoreAtStep(Struct):
    step: int
    score: dict[str, SideScore]


class LedgerEntry(Struct):
    """Points that a side has under one rule."""

    side: str
    points: int
    rule: str
    reason: str
    step: int | None
    estimated: bool


class ScoreTimeline(Struct):
    """The score at each step where it changes, and every point as the game ends."""

    timeline: list[ScoreAtStep]
    ledger: list[LedgerEntry]


def timeline(view: InterpretedLine) -> ScoreTimeline:
    standings = view.review.standings
    changes = [n for n, now in enumerate(standings) if not n or now != standings[n - 1]]
    ledger = [LedgerEntry(*points) for standing in standings[-1:] for points in standing.points]
    return ScoreTimeline([ScoreAtStep(step, score(view, step)) for step in changes], ledger)


class Annotation(Struct):
    """A comment, bookmark or drawing, at the step that has the permanent id in at."""

    id: str
    at: str
    branch: str
    step: int
    author: str | None
    text: str | None
    unit: str | None
    hex: str | None
    glyph: Glyph | None
    bookmark: bool
    drawings: tuple[Shape, ...]


class NamedHex(Struct):
    at: MapPoint
    hex: str


class VassalSettings(Struct):
    """What a VASSAL game means. Units maps each of the scenario's units to its piece."""

    dead_piles: list[str]
    hexes: list[NamedHex]
    title: str | None
    scenario: str | None
    units: dict[str, str]
    unmatched: list[str]


def settings(view: InterpretedLine) -> VassalSettings:
    chosen, inference = view.settings, view.interpreter.inference
    units = {unit: piece for piece, unit in chosen.units}
    return VassalSettings(
        dead_piles=list(inference.dead_piles if inference else ()),
        hexes=[NamedHex(MapPoint(at.map, at.x, at.y), label) for at, label in chosen.hexes],
        title=chosen.title or None,
        scenario=chosen.scenario or None,
        units=units,
        unmatched=[u for u in view.setup.roster if u not in units] if view.setup else [],
    )


class JoinedLog(Struct):
    """A VASSAL log, and how it meets those before it."""

    file: str
    date: str | None
    steps: int
    step: int | None
    join: JoinKind
    size: int
    refreshed: bool
    like_rolls: int
    rolls: Rolls | None
    warning: str | None


class JoinedLogs(Struct):
    """A VASSAL game's logs in order, and what a change to them had to say."""

    logs: list[JoinedLog]
    notes: list[str]


class LogArrangement(Struct, forbid_unknown_fields=True):
    """A new way to join logs, named by their files. What is left out stays as it is."""

    order: list[str] | None = None
    left_out: list[str] | None = None
    rolls: dict[str, Rolls] | None = None


def logs(joins: Sequence[Join]) -> list[JoinedLog]:
    return [fill(JoinedLog, each, join=each.kind) for each in joins]
