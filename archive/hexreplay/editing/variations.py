"""Makes variations from any step, by typed orders or a drag, and names, lists and finds them."""

import math
import re
from collections.abc import Sequence

from msgspec import Struct

from hexreplay.archive import Archive
from hexreplay.editing import branching
from hexreplay.editing.branching import BranchPoint, OrdersError, find_step
from hexreplay.editing.notes import FURTHEST_PIXEL, normalize_name
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.successors import Successors, is_variation
from hexreplay.render.surfaces import TitleSurface
from hexreplay.store import games, grants, records
from hexreplay.store.streams import now
from hexreplay.text import cleaned
from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Game, GameId, Line, LineId, StepId
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import PieceId, Place, Point
from hexreplay_engine.notation.drags import orders_for_drag
from hexreplay_engine.notation.lines import split
from hexreplay_engine.notation.revision import TypedOrder, parse_orders
from hexreplay_engine.problems import UnreadableError, quoted
from hexreplay_engine.titledata.titles import GameSetup

SOURCE = "Variation"
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_OFF_THE_MAP = "That is not on the map. Drop the counter on the map."


class ReplayTarget(Struct):
    """Where the replay should go, and what its user should be told."""

    branch: LineId | None
    """None for the main line."""
    step: int
    at: StepId
    notes: list[str]


def replay_target(game: Game, at: BranchPoint, notes: list[str]) -> ReplayTarget:
    """Return where the replay should go after an edit that ends at a step."""
    branch = None if at.line == game.main else at.line
    return ReplayTarget(branch, at.step, game.step_id(at.step, at.line), notes)


def typed_setup(view: InterpretedLine, refusal: str) -> GameSetup:
    """Return the setup by which a line's orders are read, or refuse one that takes no orders."""
    if not view.grid or not view.setup:
        raise RefusedError(refusal)
    return view.setup


def read_orders(
    text: str, file: str, setup: GameSetup, steps: Sequence[ev.Step]
) -> list[TypedOrder]:
    """Parse orders, tidied as a file's would be, so that they survive an export and import."""
    entries, problems = parse_orders(split(cleaned(_CONTROL.sub(" ", text))), file, setup, steps)
    if problems:
        raise OrdersError(problems)
    return entries


def play(
    archive: Archive, game_id: str, at: str, branch: str | None, author: str, orders: str
) -> ReplayTarget:
    """Play typed orders on from a step, as a variation unless a line has them already."""
    stored = archive.stored(game_id)
    start = find_step(stored.game, at, branch)
    refusal = "A VASSAL game has no typed orders. Drag a counter to make a variation."
    setup = typed_setup(archive.view_of(stored, start.line), refusal)
    if not (entries := read_orders(orders, SOURCE, setup, stored.game.steps(start.line))):
        raise RefusedError("Type an order, such as “2311-2211”, or drag a counter.")
    change = games.GameChange(stored.game.id, stored)
    end = branching.play_orders(change, setup, start, entries, normalize_name(author))
    return _commit(archive, change, end, [])


def drag(
    archive: Archive,
    game_id: str,
    at: str,
    branch: str | None,
    author: str,
    unit: PieceId,
    to: Hex | Point,
) -> ReplayTarget:
    """Move a counter at a step, as a variation unless a line has that move already."""
    stored = archive.stored(game_id)
    game, author = stored.game, normalize_name(author)
    start = find_step(game, at, branch)
    view = archive.view_of(stored, start.line)
    if unit not in (board := view.board(start.step)).pieces:
        raise RefusedError(f"There is no unit {quoted(unit)} at this step.")
    if isinstance(to, Point) and max(abs(to.x), abs(to.y)) > FURTHEST_PIXEL:
        raise RefusedError(_OFF_THE_MAP)
    kept = view.steps[: start.step + 1]
    change = games.GameChange(game.id, stored)
    notes: list[str] = []
    if view.grid and view.setup:
        label = _hex(view, view.setup, to)
        if not (end := _already_dragged(game, start, unit, label)):
            try:
                orders, notes = orders_for_drag(view.setup, kept, unit, label)
            except UnreadableError as error:
                raise RefusedError(str(error)) from error
            entries = read_orders("\n".join(orders), SOURCE, view.setup, kept)
            end = branching.play_orders(change, view.setup, start, entries, author)
    else:
        point = _point(board, view.labels, unit, to)
        steps = [*kept, (ev.Moved((unit,), (point,), source=ev.Source(SOURCE)),)]
        if not (end := _already_dragged(game, start, unit, point)):
            end = branching.add_variation(change, start, steps, author, extend=True)
    return _commit(archive, change, end, notes)


def _hex(view: InterpretedLine, setup: GameSetup, to: Hex | Point) -> Hex:
    grid = setup.map.grid
    if isinstance(to, str):
        if not (label := grid.find(to)):
            raise RefusedError(f"Hex {quoted(to)} is not on the map. Check the number.")
        return label
    surface = TitleSurface(view, setup)
    spots = {label: spot[1:] for label in grid.hexes if (spot := surface.spot(label))}
    label = min(spots, key=lambda each: math.dist(spots[each], (to.x, to.y)))
    reaches = (math.dist(spots[label], spots[each]) for each in grid.neighbours[label])
    is_near = math.dist(spots[label], (to.x, to.y)) <= max(reaches, default=0)
    if to.map not in surface.maps or not is_near:
        raise RefusedError(_OFF_THE_MAP)
    return label


def _point(board: Board, labels: Labels, unit: PieceId, to: Hex | Point) -> Point:
    if isinstance(to, str):
        raise RefusedError("A VASSAL piece moves to a point of a map, not to a hex's number.")
    in_use = {place.map for place in board.stacks if isinstance(place, Point)}
    if to.map not in in_use | board.maps.keys() or min(to.x, to.y) < 0:
        raise RefusedError(_OFF_THE_MAP)
    to = labels.snapped(to, board)
    # VASSAL rounds a hex's centre in its own way, and the piece should join a stack that is there.
    near = (
        place
        for place in board.stacks
        if isinstance(place, Point) and place.map == to.map
        if math.dist((place.x, place.y), (to.x, to.y)) <= 3
    )
    to, piece = next(near, to), board.pieces[unit]
    if piece.status == "eliminated":
        raise RefusedError("That piece has left the game. Go back to an earlier step.")
    if piece.place == to:
        raise RefusedError("The piece is there already. Drag it somewhere else.")
    return to


def _already_dragged(
    game: Game, start: BranchPoint, unit: PieceId, to: Place
) -> BranchPoint | None:
    """Return the next step of any line that takes just this unit there, by whatever path."""
    for line in branching.continuations(game, start):
        step = game.steps(line)[start.step + 1]
        if [(e.pieces, e.path[-1]) for e in step if isinstance(e, ev.Moved)] == [((unit,), to)]:
            return BranchPoint(line, start.step + 1)
    return None


def _commit(
    archive: Archive, change: games.GameChange, end: BranchPoint, notes: list[str]
) -> ReplayTarget:
    game = change.game
    line = game.lines[game.owner(end.step, end.line)]
    if line.hidden:
        change.record(records.LineLabelled(line.id, now(), line.name))
        notes.append("This variation was hidden, and is now shown again.")
    elif line.repeats and change.stored and line.id not in change.stored.game.lines:
        notes.append(f"With these orders, the losses at step {line.first_step} are different.")
    elif not change.events and line.kind != "variation":
        notes.append("That is what was played.")
    if change.events:
        archive.log.append(change.events)
    return replay_target(game, end, notes)


def label_line(
    archive: Archive, game_id: str, line_id: str, name: str | None, hidden: bool | None
) -> None:
    """Name, hide or restore a line. None leaves a thing as it is."""
    stored = archive.stored(game_id)
    if not is_variation(line := branching.line_named(stored.game, line_id)):
        raise RefusedError("Only a variation can be named or hidden.")
    # The copies that corrections have made are one variation to their reader.
    copies = [stored.game.lines[each] for each in Successors(stored.game).copies_of(line.id)]
    name = copies[0].name if name is None else normalize_name(name)
    hidden = copies[0].hidden if hidden is None else hidden
    change = games.GameChange(stored.game.id, stored)
    for copy in copies:
        if (name, hidden) != (copy.name, copy.hidden):
            change.record(records.LineLabelled(copy.id, now(), name, hidden))
    if change.events:
        archive.log.append(change.events)


def find_line(archive: Archive, line_id: str) -> tuple[GameId, Line]:
    """Return the variation or correction that a short link names."""
    game = games.game_of_line(archive.log, line_id)
    lines = archive.view(game).game.lines if game and archive.may(grants.game(game), "read") else {}
    if not game or line_id not in lines:
        raise NotFoundError(f"There is no variation {quoted(line_id)} in this archive.")
    return game, lines[LineId(line_id)]
