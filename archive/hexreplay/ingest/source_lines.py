"""Leads from a step to the line of the file or message that it was read from, and back."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from hexreplay.archive import Archive
from hexreplay.projections.line import InterpretedLine
from hexreplay.store import sources
from hexreplay_engine.model import events as ev
from hexreplay_engine.notation.log_text import LogLine, LogSection


class SourceLine(NamedTuple):
    written: LogLine
    kind: str
    step: int | None


class SourceLines:
    def __init__(self, archive: Archive, view: InterpretedLine) -> None:
        self._view = view
        self.kept = sources.load(archive.log, view.game.id)
        self._named: dict[tuple[str, str], list[int]] = defaultdict(list)
        for part, source in enumerate(self.kept):
            first = source.passages[0]
            self._named[first.file, first.message or first.sheet].append(part)

    def source_of(self, step: int) -> ev.Source:
        """For the set-up, that of the first order which the log gives for it."""
        events = self._view.steps[step]
        stated = (each for each in events if not (each.derived or isinstance(each, ev.Said)))
        return next((each.source for each in (*stated, *events)), ev.NOWHERE)

    def part_of(self, step: int) -> int | None:
        """Of several files of one name, the one whose import added the step."""
        source = self.source_of(step)
        parts = self._named.get((source.file, source.message), [])
        added = [p for p in parts if self.kept[p].steps[0] <= step <= self.kept[p].steps[1]]
        return next(reversed(added or parts), None)

    def heading(self, part: int) -> LogSection:
        return self.kept[part].passages[0]

    def lines(self, part: int) -> Iterator[SourceLine]:
        """One row of a table may give several steps, which go to its orders in turn."""
        steps: dict[int | None, list[int]] = defaultdict(list)
        for number, step in enumerate(self._view.steps):
            if self.part_of(number) == part:
                own = [each.source for each in step if not each.derived and ev.stated((each,))]
                for row in dict.fromkeys(source.line for source in own):
                    steps[row].append(number)
        source = self.kept[part]
        written = [line for passage in source.passages for line in passage.lines]
        for line, kind in zip(written, source.kinds, strict=False):
            waiting = steps[line.line] if kind == "order" else []
            yield SourceLine(line, kind, waiting.pop(0) if waiting else None)
