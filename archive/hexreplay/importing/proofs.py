"""A draft as its page shows it: each line with what was made of it, and the game that results."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from hexreplay.archive import Archive
from hexreplay.importers import tables
from hexreplay.importing import papers, typed_logs, unstored_view
from hexreplay.store.drafts import Draft
from hexreplay.viewing.views import GameView
from hexreplay_engine.notation.log_text import LogLine, LogSection
from hexreplay_engine.notation.numbered_log import RowStatus

Json = dict[str, Any]
MOST_ROWS = 20_000
"""A longer draft shows its first rows, and those around each problem."""
_AROUND = 20


def name_of(draft: Draft) -> str:
    messages = (each for each in draft.paper.manuscript if each.message)
    return next((each.subject for each in messages if each.subject), draft.paper.label)


class Proof:
    def __init__(self, archive: Archive, draft: Draft) -> None:
        self.draft = draft
        self._archive = archive
        self._plan = typed_logs.plan(archive, draft.paper, draft.into or None)
        self._reading = self._plan.reading

    @cached_property
    def view(self) -> GameView | None:
        steps = self._reading.tentative
        return unstored_view(self._reading.header, steps, self._archive.library) if steps else None

    def report(self) -> Json:
        plan, reading, paper = self._plan, self._reading, self.draft.paper
        tally = Counter(mark.kind for mark in reading.marks)
        stored = plan.stored and self._archive.view_of(plan.stored).summary
        columns = papers.columns_of(paper)._asdict() if paper.sheets else None
        return {
            "revision": self.draft.revision,
            "title": reading.header.title or paper.title,
            "scenario": reading.header.scenario,
            "has_map": bool(reading.tentative),
            "settled": bool(plan.stored or self._states_scenario()),
            "into": self.draft.into,
            "game": stored and {"id": stored.id, "name": stored.name},
            "added": plan.added,
            "counts": tally,
            "problem": paper.problem,
            "notes": plan.notes,
            "columns": columns and {**columns, "fields": tables.FIELDS},
            "passages": list(self._passages()),
        }

    def _states_scenario(self) -> bool:
        """The text's own header wins over any choice."""
        lines = (line for passage in self._plan.paper.manuscript for line in passage.lines)
        return bool(self._reading.tentative) and any(
            mark.kind == "header" and "scenario" in line.text.lower().partition(":")[0]
            for line, mark in zip(lines, self._reading.marks, strict=False)
        )

    def _passages(self) -> Iterator[Json]:
        """Rows keep the draft's numbers, even where stored messages were read in their place."""
        read, marks = {}, iter(self._reading.marks)
        for passage in self._plan.paper.manuscript:
            read[id(passage)] = [next(marks, RowStatus()) for _ in passage.lines]
        manuscript = self.draft.paper.manuscript
        flat = [
            mark
            for passage in manuscript
            for mark in read.get(id(passage), [RowStatus("quotation")] * len(passage.lines))
        ]
        wanted = set([row for row, mark in enumerate(flat) if mark.kind != "quotation"][:MOST_ROWS])
        for row in (row for row, mark in enumerate(flat) if mark.problem):
            wanted.update(range(row - _AROUND, row + _AROUND))
        first = 0
        for passage in manuscript:
            rows = [
                _row(row, line, flat[row])
                for row, line in enumerate(passage.lines, first)
                if len(flat) <= MOST_ROWS or row in wanted
            ]
            first += len(passage.lines)
            yield {**_about(passage), "stored": passage.message in self._plan.seen, "rows": rows}


def _about(passage: LogSection) -> Json:
    fields = ("file", "message", "author", "date", "subject", "sheet")
    return {name: getattr(passage, name) for name in fields}


def _row(row: int, line: LogLine, mark: RowStatus) -> Json:
    given = {
        "text": line.text,
        "shown": line.shown,
        "was": line.was,
        "unread": line.role not in ("own", "dice") or None,
        "step": mark.step,
        "read_as": mark.read_as,
        "problem": mark.problem,
        "choices": mark.choices or None,
    }
    extras = {key: value for key, value in given.items() if value is not None and value != ""}
    return {"row": row, "line": line.line, "kind": mark.kind, **extras}
