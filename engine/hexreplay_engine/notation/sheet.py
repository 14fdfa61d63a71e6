"""A manuscript laid out as one run of rows, numbered from 1, and what was made of each."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from hexreplay_engine.events import Source, Step
from hexreplay_engine.notation.lines import Comment, Line, split
from hexreplay_engine.notation.manuscript import Manuscript, Passage, Written
from hexreplay_engine.notation.orders import Order
from hexreplay_engine.problems import Problem

Kind: TypeAlias = Literal["aside", "header", "order", "comment", "quotation", "problem"]

# "Attack #2: ..." numbers an order, and must not turn the rest of it into a remark.
_NUMBERED = re.compile(
    r"^([^\w\n]*(?:attack|combat|battle|move|roll|die|turn|GT)) ?#(?=\d)", re.I | re.M
)


class Item(NamedTuple):
    """An order, a comment, or with neither a line that could not be read."""

    row: int
    text: str
    order: Order | None = None
    comment: bool = False


class Choice(NamedTuple):
    """A way to mend a line: what to call it, and the line as it would then read."""

    label: str
    text: str


@dataclass(slots=True)
class Mark:
    kind: Kind = "aside"
    step: int | None = None
    """The step that the row's order made, or that its comment is on."""
    read_as: str = ""
    """The order in the strict notation, if it was typed otherwise."""
    judged: bool = False
    """The strict notation does not say what this line is, so its author may want to look."""
    problem: str = ""
    choices: tuple[Choice, ...] = ()


class Sheet:
    def __init__(self, manuscript: Manuscript) -> None:
        self.manuscript = manuscript
        self._rows = [(passage, written) for passage in manuscript for written in passage.lines]
        self.marks = [
            Mark("quotation" if written.role == "quotation" else "aside")
            for _, written in self._rows
        ]
        self._nowhere = (manuscript[0] if manuscript else Passage("", ()), Written(1, ""))

    def _row(self, row: int) -> tuple[Passage, Written]:
        return self._rows[row - 1] if row <= len(self._rows) else self._nowhere

    def passage(self, row: int) -> Passage:
        return self._row(row)[0]

    def written(self, row: int) -> Written:
        return self._row(row)[1]

    def source(self, row: int) -> Source:
        passage, written = self._row(row)
        return Source(passage.file, written.line, passage.message or passage.sheet)

    def mark(self, row: int) -> Mark:
        return self.marks[row - 1] if row <= len(self.marks) else Mark()

    def rows_in(self, steps: Iterable[Step], whole: Collection[str]) -> set[int]:
        """The rows of messages that have been read already: whole, or as far as the steps go."""
        reached: dict[str, dict[str, int]] = {}
        for source in (event.source for step in steps for event in step):
            if source.message and source.line:
                lines = reached.setdefault(source.message, {})
                lines[source.file] = max(source.line, lines.get(source.file, 0))
        parts = Counter(passage.message for passage in self.manuscript)

        def is_read(passage: Passage, written: Written) -> bool:
            lines = reached.get(passage.message, {})
            # The mailbox may have been renamed. An attachment keeps its name.
            renamed = max(lines.values(), default=0) if parts[passage.message] == 1 else 0
            return passage.message in whole or written.line <= lines.get(passage.file, renamed)

        return {row for row, each in enumerate(self._rows, 1) if each[0].message and is_read(*each)}

    def where(self, row: int) -> str:
        """For a sentence about another line than its own."""
        passage, written = self._row(row)
        return f"line {written.line}" + (
            f" of {named(passage)}" if passage.message or passage.sheet else ""
        )

    def problem(self, row: int, message: str) -> Problem:
        passage, written = self._row(row)
        within = f"In {named(passage)}: " if passage.message or passage.sheet else ""
        return Problem(passage.file, written.line, within + message)

    def lines(self) -> Iterator[Line | Comment]:
        """All that may be an order or a comment, numbered by row."""
        first = 0
        for passage in self.manuscript:
            own = (
                " ".join(each.text.splitlines()) if each.role == "own" and not each.problem else ""
                for each in passage.lines
            )
            found = list(split(_NUMBERED.sub(r"\1 ", "\n".join(own)), first + 1))
            for row, each in enumerate(passage.lines, first + 1):
                if each.problem or (each.role == "dice" and each.text.strip()):
                    found.append(Line(row, each.text.strip()))
                elif each.role == "comment":
                    found.append(Comment(row, each.text.strip()))
            yield from sorted(found, key=lambda line: line.number)
            first += len(passage.lines)


def named(passage: Passage) -> str:
    """``Player A's message of 2026-03-02 14:05 UTC``."""
    if not passage.message:
        return f"the sheet “{passage.sheet}”"
    whose = f"{passage.author}'s message" if passage.author else "the message"
    if passage.date:
        return f"{whose} of {passage.date[:16].replace('T', ' ')} UTC"
    return f"{whose} “{passage.subject or passage.message}”"
