"""Makes each block into what it shows: a picture, a table, a card, or several of them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from markupsafe import Markup

from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.projections.analysis import formations, turning_points
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing.articles.blocks import Block
from hexreplay.publishing.articles.parts import Span, Table
from hexreplay.publishing.caching import cached_by_line
from hexreplay.publishing.captions import caveats, join_with_dots, step_captions, turn_and_phase
from hexreplay.render.charts import svg_charts
from hexreplay.render.combat_cards import combat_card
from hexreplay.render.cropping import crop_to_action
from hexreplay.render.diagram import diagram_scene
from hexreplay.render.figures import Figure
from hexreplay.render.scenes import Scene
from hexreplay.render.surfaces import Surface
from hexreplay.render.unit_tracks import formation_scene, track_scene
from hexreplay.schemas import games
from hexreplay_engine.analysis.review import Review
from hexreplay_engine.analysis.unit_history import join_drags
from hexreplay_engine.model.game import Game
from hexreplay_engine.problems import counted, listed, quoted
from hexreplay_engine.referee.combat import Combat

LONGEST_EXCERPT = 200


@dataclass(frozen=True, eq=False)
class RenderedBlock:
    """A block rendered as a picture, a table, a card, or several of them."""

    block: Block
    view: InterpretedLine
    surface: Surface
    step: int
    subject: str = ""
    """Stands for the caption, if the writer gives none."""
    source: str = ""
    """When in the game it is, and what it rests on."""
    scene: Scene | None = None
    chart: Markup | None = None
    narrow_chart: Markup | None = None
    """The same chart, for a phone."""
    table: Table | None = None
    card: Markup | None = None
    """For pages, in place of the table."""
    first: int | None = None
    """Where an excerpt begins."""
    figure: Figure | None = None
    """What the picture shows, if it is a diagram."""

    @property
    def picture(self) -> Markup | None:
        return self.scene.svg() if self.scene else self.chart

    @cached_property
    def picture_hash(self) -> int:
        return hash(self.picture)


def text_table(head: Iterable[str], rows: Iterable[Iterable[object]], *right: int) -> Table:
    """Build a table of plain text. ``right`` numbers the columns that are set flush right."""
    cells = (tuple((Span("" if c is None else str(c)),) for c in row) for row in rows)
    return Table(tuple((Span(word),) for word in head), tuple(cells), right)


@cached_by_line(2)  # Neighbouring blocks often end at one step.
def _until(view: InterpretedLine, step: int) -> InterpretedLine:
    """Return the line as it stood at a step, so that later play changes nothing published."""
    if step == view.last:
        return view
    game, owner = view.game, view.game.lines[view.game.owner(step, view.line)]
    cut = replace(owner, steps=owner.steps[: step - owner.first_step + 1])
    earlier = Game(game.id, game.header, {**game.lines, owner.id: cut}, owner.id)
    return replace(view, game=earlier, branch=None, store=None, viewpoint=None)


def _drawn(base: RenderedBlock, figure: Figure, when: str) -> RenderedBlock:
    view = base.view
    for place in (place for shape in figure.shapes for place in shape.places):
        if isinstance(place, str) and place not in view.names_index.hexes:
            raise NotFoundError(f"A drawing uses {quoted(place)}, which is no hex of this game.")
    if figure.since:
        view.checked_number(figure.since)
    source = join_with_dots(when, *caveats(view.seen_by(figure.seen_by), base.surface))
    scene = diagram_scene(view, base.surface, figure)
    return replace(base, source=source, scene=scene, figure=figure)


def _when(base: RenderedBlock) -> str:
    step = base.step
    return join_with_dots(turn_and_phase(base.view, step), f"step {step}") if step else ""


def _figure(base: RenderedBlock) -> RenderedBlock:
    figure, step = base.block.figure, base.step
    words = step_captions(base.view.seen_by(figure.seen_by), step, step)[0].words
    if not (figure.marks and step):
        words = "The position" if step else "The position before play"
    return replace(_drawn(base, figure, _when(base)), subject=f"{words}.")


def _excerpt(base: RenderedBlock) -> RenderedBlock:
    view, figure, last = base.view, base.block.figure, base.step
    first = view.checked_number(base.block.first or "")
    if first >= last:
        raise RefusedError(f"An excerpt must end after it begins, not run from {first} to {last}.")
    if last - first >= LONGEST_EXCERPT:
        raise RefusedError(
            f"This is past the limit of {LONGEST_EXCERPT} steps for an excerpt. Split it in two."
        )
    seen = view.seen_by(figure.seen_by)
    if not figure.crop:
        figure = crop_to_action(seen, base.surface, figure, first, last)
    when = join_with_dots(turn_and_phase(view, first), f"steps {first} to {last}")
    steps = step_captions(seen, first, last, base.block.notes)
    drawn, table = _drawn(base, figure, when), text_table(("Step", "What happens"), steps, 0)
    return replace(drawn, subject="The play, step by step.", table=table, first=first)


def combats_by_step(review: Review) -> dict[int, Combat]:
    """Return the combats by the step that declares each."""
    return {each.mark.step: each for each in reversed(review.combats.values())}


def _combat(base: RenderedBlock) -> RenderedBlock:
    view, step = base.view, base.step
    if not (fought := combats_by_step(view.review).get(step)):
        raise NotFoundError(f"No known attack is declared at step {step}.")
    board, sums = view.board(step), games.combat(view, fought)

    def names(units: tuple[str, ...]) -> str:
        return listed(view.labels.name(board.pieces[unit]) for unit in units) or "None"

    row: dict[str, object] = {"Attackers": names(fought.attackers)}
    row["Defenders"] = names(fought.defenders)
    if not fought.computed_odds.tables and sums.attack is None:
        row["Odds"] = sums.odds
    else:
        row |= {"Attack": sums.attack, "Defense": sums.defense, "Column": sums.column}
    row |= {"Roll": sums.roll, "Result": sums.result}
    figure = crop_to_action(view, base.surface, base.block.figure, step, step)
    drawn = _drawn(base, figure, _when(base))
    doubts = ("Result derived from the table" * sums.derived, "Attack inferred" * sums.inferred)
    return replace(
        drawn,
        subject=f"{step_captions(view, step, step)[0].words}.",
        source=join_with_dots(drawn.source, *doubts),
        table=text_table(row, [["?" if cell is None else cell for cell in row.values()]]),
        card=combat_card(view, fought.number),
    )


def _so_far(base: RenderedBlock, *further: str) -> str:
    ending = "" if base.step == base.view.last else f"Up to step {base.step}"
    return join_with_dots(ending, *caveats(base.view), *further)


def _score(base: RenderedBlock) -> RenderedBlock:
    view = _until(base.view, base.step)
    if not (picture := svg_charts.score_svg(view)):
        raise NotFoundError("There is no score to chart: that needs some play.")
    sides, standings = view.scorers, view.review.standings
    estimated = any(each.estimated(side) for each in standings for side in sides)
    source = _so_far(base, "Includes estimates" * estimated)
    subject = "The score." if standings else "Losses and forces. This game keeps no score."
    narrow = svg_charts.score_svg(view, svg_charts.NARROW)
    return replace(base, subject=subject, source=source, chart=picture, narrow_chart=narrow)


def _luck(base: RenderedBlock) -> RenderedBlock:
    if not (picture := svg_charts.luck_svg(view := _until(base.view, base.step))):
        raise NotFoundError("No die has been rolled by this step, so there is no luck to chart.")
    narrow, subject = svg_charts.luck_svg(view, svg_charts.NARROW), "The luck of the dice."
    return replace(base, subject=subject, source=_so_far(base), chart=picture, narrow_chart=narrow)


def _story(
    base: RenderedBlock, name: str, scene: Scene | None, rows: Iterable[Iterable[object]]
) -> RenderedBlock:
    table = text_table(("Turn", "Step", "What happens"), rows, 0, 1)
    source = _so_far(base, base.surface.label)
    return replace(base, subject=f"The story of {name}.", source=source, scene=scene, table=table)


def _unit(base: RenderedBlock) -> RenderedBlock:
    view = _until(base.view, base.step)
    piece = view.unit(base.block.unit)
    moments = join_drags(view.history(piece.id), view.undo_history.dragged_on)
    rows = ((each.turn or None, each.step, each.what) for each in moments)
    scene = track_scene(view, base.surface, piece.id, moments)
    return _story(base, view.full_name(piece), scene, rows)


def _formation(base: RenderedBlock) -> RenderedBlock:
    view = _until(base.view, base.step)
    found = formations.find(view, base.block.formation)
    events = formations.story(view, found)
    rows = ((view.calendar[each.step][0] or None, each.step, each.what) for each in events)
    scene = formation_scene(view, base.surface, [each.piece.id for each in found.every])
    return _story(base, found.name, scene, rows)


def _tallied(names: Iterable[str]) -> str:
    tallies = (f"{name} × {n}" if n > 1 else name for name, n in Counter(names).items())
    return ", ".join(tallies) or "–"


def _losses(base: RenderedBlock) -> RenderedBlock:
    lost = turning_points.losses(view := _until(base.view, base.step))
    sides = list(dict.fromkeys((*view.sides, *(each.side for each in lost)))) or [""]
    rows: list[tuple[object, ...]] = []
    for turn in dict.fromkeys(each.turn for each in lost):
        names = ([e.name for e in lost if (e.turn, e.side) == (turn, side)] for side in sides)
        rows.append((view.interpreter.turn_names.get(turn, turn or None), *map(_tallied, names)))
    totals = (counted(sum(each.side == side for each in lost), "unit") for side in sides)
    head = ("Turn", *(f"Losses: {side}" if side else "Pieces removed" for side in sides))
    whole = text_table(head, [*rows, ("All", *totals)])
    return replace(base, subject="Losses, turn by turn.", source=_so_far(base), table=whole)


_RENDERERS: dict[str, Callable[[RenderedBlock], RenderedBlock]] = {
    "figure": _figure,
    "excerpt": _excerpt,
    "combat": _combat,
    "score": _score,
    "luck": _luck,
    "unit": _unit,
    "formation": _formation,
    "losses": _losses,
}


def render_block(view: InterpretedLine, surface: Surface, block: Block, step: int) -> RenderedBlock:
    return _RENDERERS[block.kind](RenderedBlock(block, view, surface, step))
