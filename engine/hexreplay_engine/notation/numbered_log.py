"""A log's text laid out as one run of rows, numbered from 1, and what was made of each."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from hexreplay_engine.model.events import Source, Step
from hexreplay_engine.notation.lines import Comment, OrderLine, brace, split
from hexreplay_engine.notation.log_text import LogLine, LogSection, LogText
from hexreplay_engine.notation.orders import Order
from hexreplay_engine.problems import Problem, UnreadableError

RowKind: TypeAlias = Literal["aside", "header", "order", "comment", "quotation", "problem"]

# "Attack #2: ..." numbers an order, and must not turn the rest of it into a remark.
_NUMBERED = re.compile(
    r"^([^\w\n]*(?:attack|combat|battle|move|roll|die|turn|GT)) ?#(?=\d)", re.I | re.M
)


class Sentence(NamedTuple):
    """A line, or a few wrapped ones, that only the position can tell from talk."""

    rows: int
    error: UnreadableError | None
    """What is wrong with it if it holds no order, where it looks too much like one to be talk."""
    mused: bool = False
    """It ends a sentence above, such as “I thought about going”."""


class LogItem(NamedTuple):
    """An order, a comment, or with neither a line that could not be read."""

    row: int
    text: str
    order: Order | None = None
    comment: bool = False
    sentence: Sentence | None = None
    continues: bool = False
    """As talk, it would carry on the paragraph above."""
    typed: str = ""
    """The whole line, if its orders were not plainly in the notation."""


class Suggestion(NamedTuple):
    """A way to mend a line: what to call it, and the line as it would then read."""

    label: str
    text: str


class QuestionError(UnreadableError):
    """A line may be an order, and the user is offered it as one."""

    def __init__(self, message: str, choices: tuple[Suggestion, ...]) -> None:
        super().__init__(message)
        self.choices = choices

    @classmethod
    def about(cls, orders: list[str], talk: str, line: str, offer: bool) -> "QuestionError":
        """Ask whether a line means some orders. The offer keeps the line's talk and comments."""
        label, talk = ", then ".join(orders), talk.strip(" ,;:-()")
        comments = [brace(talk)] * (len(talk) > 3) + re.findall(r"\{[^{}]*\}", line)
        choice = Suggestion(f"Play {label}", " ".join(("\n".join(orders), *comments)))
        return cls(
            f"Is this an order? It could be read as “{label}”. Write that if it was played, "
            "or put the line in { braces } if it is only talk.",
            (choice,) if offer else (),
        )


@dataclass(slots=True)
class RowStatus:
    """What one row was taken for, with any problem and the suggestions for it."""

    kind: RowKind = "aside"
    step: int | None = None
    """The step that the row's order made, or that its comment is on."""
    read_as: str = ""
    """The order in the strict notation, if it was typed otherwise."""
    judged: bool = False
    """The strict notation does not say what this line is, so its author may want to look."""
    problem: str = ""
    choices: tuple[Suggestion, ...] = ()
    note: str = ""
    """Something that its author should be told, which does not stop the import."""


class NumberedLog:
    """A log's sections as one run of rows, numbered from 1, with the status of each."""

    def __init__(self, log_text: LogText) -> None:
        self.log_text = log_text
        self._rows = [(section, written) for section in log_text for written in section.lines]
        self.marks = [
            RowStatus("quotation" if written.role == "quotation" else "aside")
            for _, written in self._rows
        ]
        self._nowhere = (log_text[0] if log_text else LogSection("", ()), LogLine(1, ""))

    def _row(self, row: int) -> tuple[LogSection, LogLine]:
        return self._rows[row - 1] if row <= len(self._rows) else self._nowhere

    def section(self, row: int) -> LogSection:
        return self._row(row)[0]

    def written(self, row: int) -> LogLine:
        return self._row(row)[1]

    def source(self, row: int) -> Source:
        section, written = self._row(row)
        return Source(section.file, written.line, section.message or section.sheet)

    def mark(self, row: int) -> RowStatus:
        return self.marks[row - 1] if row <= len(self.marks) else RowStatus()

    def rows_in(self, steps: Iterable[Step], whole: Collection[str]) -> set[int]:
        """The rows of messages that have been read already: whole, or as far as the steps go."""
        reached: dict[str, dict[str, int]] = {}
        for source in (event.source for step in steps for event in step):
            if source.message and source.line:
                lines = reached.setdefault(source.message, {})
                lines[source.file] = max(source.line, lines.get(source.file, 0))
        parts = Counter(section.message for section in self.log_text)

        def is_read(section: LogSection, written: LogLine) -> bool:
            lines = reached.get(section.message, {})
            # The mailbox may have been renamed. An attachment keeps its name.
            renamed = max(lines.values(), default=0) if parts[section.message] == 1 else 0
            return section.message in whole or written.line <= lines.get(section.file, renamed)

        return {row for row, each in enumerate(self._rows, 1) if each[0].message and is_read(*each)}

    def where(self, row: int) -> str:
        """For a sentence about another line than its own."""
        section, written = self._row(row)
        return f"line {written.line}" + (
            f" of {section_name(section)}" if section.message or section.sheet else ""
        )

    def problem(self, row: int, message: str) -> Problem:
        section, written = self._row(row)
        within = f"In {section_name(section)}: " if section.message or section.sheet else ""
        return Problem(section.file, written.line, within + message)

    def lines(self) -> Iterator[OrderLine | Comment]:
        """All that may be an order or a comment, numbered by row."""
        first = 0
        for section in self.log_text:
            own = (
                " ".join(each.text.splitlines()) if each.role == "own" and not each.problem else ""
                for each in section.lines
            )
            found = list(split(_NUMBERED.sub(r"\1 ", "\n".join(own)), first + 1))
            for row, each in enumerate(section.lines, first + 1):
                if each.problem or (each.role == "dice" and each.text.strip()):
                    found.append(OrderLine(row, each.text.strip()))
                elif each.role == "comment":
                    found.append(Comment(row, each.text.strip()))
            yield from sorted(found, key=lambda line: line.number)
            first += len(section.lines)


def section_name(section: LogSection) -> str:
    """Name a section for a sentence: ``Player A's message of 2026-03-02 14:05 UTC``."""
    if not section.message:
        return f"the sheet “{section.sheet}”"
    whose = f"{section.author}'s message" if section.author else "the message"
    if section.date:
        return f"{whose} of {section.date[:16].replace('T', ' ')} UTC"
    return f"{whose} “{section.subject or section.message}”"
