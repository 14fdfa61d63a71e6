"""A game as text: a typed log that can be imported again, or a CSV row for each step."""

from collections.abc import Iterator, Sequence

from hexreplay import spreadsheets as tables
from hexreplay.editing.appendix.writer import write_appendix
from hexreplay.errors import ArchiveError
from hexreplay.ingest.table_headings import FIELDS, READING_ONLY
from hexreplay.projections.line import InterpretedLine
from hexreplay.store.notebooks import Notebook
from hexreplay_engine.analysis.narration import Labels, describe
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import WAITING, PieceId
from hexreplay_engine.notation.lines import OrderLine, split
from hexreplay_engine.notation.writer import write_log


def export_log(
    view: InterpretedLine, step: int | None = None, notebook: Notebook | None = None
) -> str:
    """Write the game in the typed notation, up to a step, with its variations and notes."""
    if not view.setup or not view.grid:
        raise ArchiveError("A VASSAL game has no typed log: its moves are pixels, not orders.")
    steps = view.steps[: view.checked_step(step) + 1]
    appendix = write_appendix(view.game, view.line, len(steps) - 1, view.setup, notebook)
    return write_log(view.header, steps, view.setup.title) + appendix


_WITH_ORDERS = (
    "step turn side phase action unit from to path attackers defenders support table odds roll "
    "result order comment author summary"
)
_WITHOUT_ORDERS = "step turn phase unit from to roll comment author summary"
_HEADINGS = FIELDS | {"step": "Step", "summary": "What happened"}

Row = dict[str, object]


def export_csv(view: InterpretedLine, step: int | None = None) -> bytes:
    """Write a row for each step, up to one. A typed game's stated orders import again."""
    steps = view.steps[: view.checked_step(step) + 1]
    columns = (_WITH_ORDERS if view.grid else _WITHOUT_ORDERS).split()
    rows = _order_rows(view, steps) if view.grid else _described_rows(view, steps)
    cells = ([row.get(column, "") for column in columns] for row in rows)
    return tables.write_csv([_HEADINGS[column] for column in columns], cells)


def _describe_step(labels: Labels, step: ev.Step, board: Board) -> str:
    """Return a step in words, and move the board on past it."""
    sentences = []
    for event in step:
        reported = event.text if isinstance(event, ev.Said) and event.report else ""
        if sentence := reported or describe(event, board, labels):
            sentences.append(f"{sentence} (derived)" if event.derived else sentence)
        board.apply(event)
    return ". ".join(sentences)


def _with_comments(row: Row, step: ev.Step) -> Iterator[Row]:
    """Yield a step's row, which holds its first comment, and a row for each other comment."""
    said = [event for event in step if isinstance(event, ev.Said) and not event.report]
    comments: list[Row] = [{"comment": each.text, "author": each.author} for each in said]
    yield row | (comments[0] if comments else {})
    yield from ({"step": row["step"], **comment} for comment in comments[1:])


def _order_rows(view: InterpretedLine, steps: Sequence[ev.Step]) -> Iterator[Row]:
    # The log has its header, a line for each order of the set-up, then one for each step.
    log = split(export_log(view, len(steps) - 1))
    lines = [line.text for line in log if isinstance(line, OrderLine)]
    opening = len(lines) - sum(bool(ev.stated(step)) for step in steps[1:])
    *header, last = lines[:opening]
    yield from ({"step": 0, "order": line} for line in header)
    yield from _with_comments({"step": 0, "order": last}, steps[0])
    orders, board = iter(lines[opening:]), Board().after(steps[0])
    phase: Row = {}
    for number, step in enumerate(steps[1:], 1):
        stated = ev.stated(step)
        cells = _cells(stated, next(orders), board) if stated else {}
        if stated and isinstance(began := stated[0], ev.PhaseBegan):
            name = f"{began.phase} ({began.option})" if began.option else began.phase
            phase = {"turn": began.turn, "side": began.side, "phase": name}
        summary = _describe_step(view.labels, step, board)
        yield from _with_comments({"step": number, **phase, **cells, "summary": summary}, step)


def _cells(stated: list[ev.Event], order: str, board: Board) -> Row:
    """Split an order into columns. One that has none of its own stays in the notation."""

    def named(units: Sequence[PieceId]) -> str:
        return ", ".join(f"{unit} {board.pieces[unit].hex}".strip() for unit in units)

    match stated:
        case [ev.PhaseBegan()]:
            return {"action": "phase"}
        case [ev.Eliminated(piece=unit)]:
            return {"action": "eliminate", "unit": unit, "from": board.pieces[unit].hex}
        case [ev.Moved() as move]:
            start = board.pieces[move.pieces[0]].hex
            stops = [(at, stop) for at, stop in enumerate(move.path) if isinstance(stop, str)]
            legs = "".join((" -> " if at in move.by_ends else "-") + stop for at, stop in stops)
            return {
                "action": move.how,
                "unit": ", ".join(move.pieces),
                "from": start,
                "to": stops[-1][1] if stops else "",
                "path": (start + legs).lstrip("-> "),
            }
        case [ev.CombatDeclared() as attack, *parts]:
            row: Row = {"action": attack.kind, "table": attack.table, "odds": attack.odds}
            support = []
            for part in parts:
                if isinstance(part, ev.SupportGiven):
                    support.append(f"{part.kind} {named(part.pieces) or part.points}")
                elif isinstance(part, ev.CombatResolved):
                    row["result"] = part.result
                elif isinstance(part, ev.Rolled) and part.purpose:
                    support.append(f"{part.purpose} {_dice(part)}")
                elif isinstance(part, ev.Rolled):
                    row["roll"] = _dice(part)
            defenders = ", ".join(filter(None, (named(attack.defenders), *attack.ground)))
            sides = {"attackers": named(attack.attackers), "defenders": defenders}
            return {**row, **sides, "support": "; ".join(support)}
        case [ev.Rolled(purpose="") as roll]:
            return {"roll": _dice(roll)}
    return {"order": order}


def _dice(roll: ev.Rolled) -> str:
    return "+".join(map(str, roll.dice or [roll.total]))


def _described_rows(view: InterpretedLine, steps: Sequence[ev.Step]) -> Iterator[Row]:
    labels, board = view.labels, Board().after(steps[0])
    yield from _with_comments({"step": 0, "summary": READING_ONLY}, steps[0])
    for number, step in enumerate(steps[1:], 1):
        row: Row = {"step": number}
        if move := next((event for event in step if isinstance(event, ev.Moved)), None):
            pieces = [board.pieces[piece] for piece in move.pieces if piece in board.pieces]
            start = pieces[0].place if pieces else WAITING
            row["unit"] = ", ".join(map(labels.name, pieces))
            row["from"], row["to"] = (labels.place(at, board) for at in (start, move.path[-1]))
        row["roll"] = ", ".join(_dice(event) for event in step if isinstance(event, ev.Rolled))
        summary = _describe_step(view.labels, step, board)
        turn, row["phase"] = board.turn, board.phase
        row["turn"] = turn or ""
        row["summary"] = f"Undone: {summary}" if number in view.undo_history.undone else summary
        yield from _with_comments(row, step)
