"""A draft as its page shows it: each line with what was made of it, and the game that results."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from hexreplay.archive import Archive
from hexreplay.errors import NotFoundError
from hexreplay.ingest import table_headings, typed_logs
from hexreplay.ingest.importing import unstored_view
from hexreplay.ingest.tables.reader import columns_of
from hexreplay.projections.line import InterpretedLine
from hexreplay.render.replay.frames import build_frames
from hexreplay.render.surfaces import Surface
from hexreplay.store.drafts import ImportDraft
from hexreplay_engine.notation.log_text import LogLine
from hexreplay_engine.notation.numbered_log import RowStatus

Json = dict[str, Any]
MOST_ROWS = 20_000
"""A longer draft shows its first rows, and those around each problem."""
_AROUND = 20
MOST_FRAMES = 1500
"""A longer draft's map is sent for the steps around the one that is wanted."""
_SECTION_FIELDS = ("file", "message", "author", "date", "subject", "sheet")


def name_of(draft: ImportDraft) -> str:
    """Return a draft's name: its mail's subject, or its file's name."""
    messages = (each for each in draft.paper.manuscript if each.message)
    return next((each.subject for each in messages if each.subject), draft.paper.label)


class DraftPreview:
    """A draft, read once for both its lines and its map."""

    def __init__(self, archive: Archive, draft: ImportDraft) -> None:
        self.draft = draft
        self._archive = archive
        self._plan = typed_logs.plan(archive, draft.paper, draft.into or None)
        self._reading = self._plan.reading

    def frames(self, near: int, surface_of: Callable[[InterpretedLine], Surface]) -> Json:
        """Return the replay's frames for the steps around one."""
        if not (steps := self._reading.tentative):
            raise NotFoundError("There is no map to show until the title and scenario are known.")
        length = len(steps) - 1
        first = max(min(near - MOST_FRAMES // 2, length - MOST_FRAMES), 0)
        shown = steps[: first + MOST_FRAMES + 1]
        view = unstored_view(self._reading.header, shown, self._archive.library)
        return build_frames(view, surface_of(view), first=first) | {"length": length}

    def report(self) -> Json:
        """Return what the page shows beside the map."""
        plan, reading, document = self._plan, self._reading, self.draft.paper
        tally = Counter(mark.kind for mark in reading.marks)
        stored = plan.stored and self._archive.view_of(plan.stored).summary
        columns = columns_of(document.sheets, document.mapping) if document.sheets else None
        return {
            "revision": self.draft.revision,
            "title": reading.header.title or document.title,
            "scenario": reading.header.scenario,
            "has_map": bool(reading.tentative),
            "settled": bool(plan.stored or self._states_scenario()),
            "into": self.draft.into,
            "game": stored and {"id": stored.id, "name": stored.name},
            "added": plan.added,
            "counts": tally,
            "problem": document.problem,
            "notes": plan.notes,
            "columns": columns and {**columns._asdict(), "fields": table_headings.FIELDS},
            "passages": list(self._sections()),
        }

    def _states_scenario(self) -> bool:
        """The text's own header wins over any choice."""
        lines = (line for section in self._plan.paper.manuscript for line in section.lines)
        return bool(self._reading.tentative) and any(
            mark.kind == "header" and "scenario" in line.text.lower().partition(":")[0]
            for line, mark in zip(lines, self._reading.marks, strict=False)
        )

    def _sections(self) -> Iterator[Json]:
        """Rows keep the draft's numbers, even where stored messages were read in their place."""
        read, marks = {}, iter(self._reading.marks)
        for section in self._plan.paper.manuscript:
            read[id(section)] = [next(marks, RowStatus()) for _ in section.lines]
        log_text = self.draft.paper.manuscript
        flat = [
            mark
            for section in log_text
            for mark in read.get(id(section), [RowStatus("quotation")] * len(section.lines))
        ]
        wanted = set([row for row, mark in enumerate(flat) if mark.kind != "quotation"][:MOST_ROWS])
        for row in (row for row, mark in enumerate(flat) if mark.problem):
            wanted.update(range(row - _AROUND, row + _AROUND))
        first = 0
        for section in log_text:
            rows = [
                _row(row, line, flat[row])
                for row, line in enumerate(section.lines, first)
                if len(flat) <= MOST_ROWS or row in wanted
            ]
            first += len(section.lines)
            about = {name: getattr(section, name) for name in _SECTION_FIELDS}
            yield {**about, "stored": section.message in self._plan.seen, "rows": rows}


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
