"""Reads a whole log: a new game, or more of a stored one."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from hexreplay_engine.analysis.review import Review
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Header
from hexreplay_engine.notation.classifier import LineClassifier
from hexreplay_engine.notation.header import HeaderFinder
from hexreplay_engine.notation.length import too_many_steps
from hexreplay_engine.notation.lines import Comment, OrderLine
from hexreplay_engine.notation.log_text import LogText, section_of
from hexreplay_engine.notation.merger import MOST_PROBLEMS, LogMerger
from hexreplay_engine.notation.numbered_log import NumberedLog, RowStatus
from hexreplay_engine.notation.order_detection import looks_like_order
from hexreplay_engine.notation.sentences import spell_out
from hexreplay_engine.notation.suggestions import suggestions_for
from hexreplay_engine.problems import Problem, UnreadableError
from hexreplay_engine.titledata.compatibility import fit_to_game
from hexreplay_engine.titledata.library import Library
from hexreplay_engine.titledata.titles import GameSetup

__all__ = ["ReadResult", "looks_like_order", "read_continuation", "read_log", "read_log_text"]

_OTHER_GAME = "This log's title, scenario, map or pack is not that game's. Check the game."
_TOO_MANY = "Reading stopped here, with too many problems. Mend those above and try again."


@dataclass
class ReadResult:
    """A game as far as it could be read. With problems, the steps stop short of the first."""

    header: Header = field(default_factory=Header)
    steps: list[ev.Step] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    marks: list[RowStatus] = field(default_factory=list, compare=False)
    """What was made of each line of the log, through all its sections."""
    tentative: list[ev.Step] = field(default_factory=list, compare=False)
    """The steps that the marks count: all of them, as if the lines with problems were not there."""
    review: Review | None = field(default=None, compare=False)
    """The game as it was refereed and scored while it was read, if that was asked for."""
    setup: GameSetup | None = field(default=None, compare=False, repr=False)
    """The data that it was read with."""


def read_log(
    text: str,
    file: str,
    library: Library,
    earlier: ReadResult | None = None,
    *,
    reviewed: bool = False,
) -> ReadResult:
    """Read a typed log from one file's text."""
    return read_log_text((section_of(text, file),), library, earlier, reviewed=reviewed)


def read_log_text(
    log_text: LogText,
    library: Library,
    earlier: ReadResult | None = None,
    *,
    title: str = "",
    scenario: str = "",
    seen: Collection[str] = (),
    reviewed: bool = False,
) -> ReadResult:
    """With ``earlier``, this repeats or continues that game, and the whole game is returned.

    ``title`` and ``scenario``, each a name or an id, serve where the text has no such header.
    ``seen`` names the messages that ``earlier`` was read from, which are not read again.
    With ``reviewed``, a game that has no problems is refereed and scored in the same playing.
    """
    if problem := too_many_steps(log_text):
        return ReadResult(problems=[problem])
    log = NumberedLog(log_text)
    lines = list(log.lines())
    known = log.rows_in(earlier.steps, seen) if earlier else set()
    opening = HeaderFinder(log, [line for line in lines if line.number not in known], library)
    header = opening.read(earlier.header if earlier else None, title, scenario)
    if header and earlier and _played_with(header) != _played_with(earlier.header):
        opening.problems.append((1, UnreadableError(_OTHER_GAME)))
        header = None
    for row in opening.rows:
        log.mark(row).kind = "header"
    if header is None:
        return ReadResult(problems=_marked(opening.problems, log, None), marks=log.marks)
    body = [line for line in lines if isinstance(line, Comment) or line.number not in opening.rows]
    return _read(log, body, header, library, earlier, opening, known, reviewed)


def read_continuation(text: str, file: str, library: Library, earlier: ReadResult) -> ReadResult:
    """Read orders that go on from a position. None is taken for a repeat, nor a line for prose."""
    log = NumberedLog((section_of(text, file),))
    return _read(log, list(log.lines()), earlier.header, library, earlier, None, set())


def _read(
    log: NumberedLog,
    lines: list[OrderLine | Comment],
    header: Header,
    library: Library,
    earlier: ReadResult | None,
    opening: HeaderFinder | None,
    known: set[int],
    reviewed: bool = False,
) -> ReadResult:
    """With no opening there is no header and no prose. ``known`` rows are passed over."""
    stored = earlier.steps if earlier else []
    setup = fit_to_game(library.setup(header), stored) if stored else library.setup(header)
    classifier = LineClassifier(setup, log, prose=opening is not None, continues=bool(stored))
    placed = (event for step in stored for event in step if isinstance(event, ev.Placed))
    classifier.lexicon.learn(*(event.counter.designation for event in placed))
    # Stored lines are sorted too, or the end of a wrapped order would be taken for a new one.
    classifier.sort(lines, known)
    reviewed = reviewed and not (classifier.problems or (opening and opening.problems))
    merger = LogMerger(setup, header, log, stored, partial(spell_out, classifier, log), reviewed)
    if opening and not known:
        steps = merger.read(classifier.items, from_the_start=opening.titled)
    else:
        steps = merger.read_onward(classifier.items)
    for row, step in merger.step_at.items():
        log.mark(row).step = min(step, len(steps) - 1)
    for row in merger.echoes | known:
        log.mark(row).kind = "quotation"

    found = [*(opening.problems if opening else ()), *classifier.problems, *merger.problems]
    sound = len(steps)
    if found:
        first = min(row for row, _ in found)
        before = (step for row, step in merger.step_at.items() if row < first)
        sound = max(len(stored), max(before, default=0) + 1)
    problems = _marked(found, log, classifier)
    return ReadResult(header, steps[:sound], problems, log.marks, steps, merger.review, setup)


def _played_with(header: Header) -> tuple[str, ...]:
    return header.title, header.scenario, header.map, header.pack


def _marked(
    found: list[tuple[int, UnreadableError]], log: NumberedLog, classifier: LineClassifier | None
) -> list[Problem]:
    found = sorted(found, key=lambda problem: problem[0])
    if len(found) > MOST_PROBLEMS:
        found[MOST_PROBLEMS:] = [(found[MOST_PROBLEMS][0], UnreadableError(_TOO_MANY))]
    for row, error in found:
        mark = log.mark(row)
        mark.kind, mark.problem = "problem", f"{mark.problem} {error}".strip()
        mark.choices += suggestions_for(log.written(row).text, error, classifier)
    return [log.problem(row, str(error)) for row, error in found]
