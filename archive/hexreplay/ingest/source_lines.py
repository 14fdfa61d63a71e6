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
    """A line of a source, with what it was taken for and the step that it made."""

    written: LogLine
    kind: str
    step: int | None


class SourceLines:
    """The stored sources of one game."""

    def __init__(self, archive: Archive, view: InterpretedLine) -> None:
        self._view = view
        self.kept = sources.load(archive.log, view.game.id)
        self._named: dict[tuple[str, str], list[int]] = defaultdict(list)
        for part, source in enumerate(self.kept):
            first = source.passages[0]
            self._named[first.file, first.message or first.sheet].append(part)

    def source_of(self, step: int) -> ev.Source:
        """Return a step's source; for the set-up, that of the first order given for it."""
        events = self._view.steps[step]
        stated = (each for each in events if not (each.derived or isinstance(each, ev.Said)))
        return next((each.source for each in (*stated, *events)), ev.NOWHERE)

    def part_of(self, step: int) -> int | None:
        """Return a step's file or message. Of several of one name, the one that added it."""
        source = self.source_of(step)
        parts = self._named.get((source.file, source.message), [])
        added = [p for p in parts if self.kept[p].steps[0] <= step <= self.kept[p].steps[1]]
        return next(reversed(added or parts), None)

    def heading(self, part: int) -> LogSection:
        return self.kept[part].passages[0]

    def lines(self, part: int) -> Iterator[SourceLine]:
        """Yield a source's lines. A table's row may give several steps, one to each order."""
        steps: dict[int | None, list[int]] = defaultdict(list)
        for number, step in enumerate(self._view.steps):
            if self.part_of(number) == part:
                own = [each.source for each in step if not each.derived and ev.stated((each,))]
                for row in dict.fromkeys(source.line for source in own):
                    steps[row].append(number)
        source = self.kept[part]
        written = [line for section in source.passages for line in section.lines]
        for line, kind in zip(written, source.kinds, strict=False):
            waiting = steps[line.line] if kind == "order" else []
            yield SourceLine(line, kind, waiting.pop(0) if waiting else None)
