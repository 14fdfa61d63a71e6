"""Reads a whole manuscript: a new game, or more of a stored one."""

from collections.abc import Collection
from dataclasses import dataclass, field

from hexreplay_engine import events as ev
from hexreplay_engine.data.fitting import fitted
from hexreplay_engine.data.library import Library
from hexreplay_engine.game import Header
from hexreplay_engine.notation.length import too_many_steps
from hexreplay_engine.notation.likeness import looks_like_order
from hexreplay_engine.notation.lines import Comment, Line
from hexreplay_engine.notation.manuscript import Manuscript, passage_of
from hexreplay_engine.notation.mending import choices_for
from hexreplay_engine.notation.opening import Opening
from hexreplay_engine.notation.sheet import Mark, Sheet
from hexreplay_engine.notation.sorting import Sorter
from hexreplay_engine.notation.transcript import MOST_PROBLEMS, Transcript
from hexreplay_engine.problems import Problem, UnreadableError

__all__ = ["Reading", "looks_like_order", "read_log", "read_manuscript", "read_onward"]

_OTHER_GAME = "This log's title, scenario, map or pack is not that game's. Check the game."
_TOO_MANY = "Reading stopped here, with too many problems. Mend those above and try again."


@dataclass
class Reading:
    """A game as far as it could be read. With problems, the steps stop short of the first."""

    header: Header = field(default_factory=Header)
    steps: list[ev.Step] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list, compare=False)
    """What was made of each line of the manuscript, through all its passages."""
    tentative: list[ev.Step] = field(default_factory=list, compare=False)
    """The steps that the marks count: all of them, as if the lines with problems were not there."""


def read_log(text: str, file: str, library: Library, earlier: Reading | None = None) -> Reading:
    return read_manuscript((passage_of(text, file),), library, earlier)


def read_manuscript(
    manuscript: Manuscript,
    library: Library,
    earlier: Reading | None = None,
    *,
    title: str = "",
    scenario: str = "",
    seen: Collection[str] = (),
) -> Reading:
    """With ``earlier``, this repeats or continues that game, and the whole game is returned.

    ``title`` and ``scenario``, each a name or an id, serve where the text has no such header.
    ``seen`` names the messages that ``earlier`` was read from, which are not read again.
    """
    if problem := too_many_steps(manuscript):
        return Reading(problems=[problem])
    sheet = Sheet(manuscript)
    lines = list(sheet.lines())
    known = sheet.rows_in(earlier.steps, seen) if earlier else set()
    opening = Opening(sheet, [line for line in lines if line.number not in known], library)
    header = opening.read(earlier.header if earlier else None, title, scenario)
    if header and earlier and _played_with(header) != _played_with(earlier.header):
        opening.problems.append((1, UnreadableError(_OTHER_GAME)))
        header = None
    for row in opening.rows:
        sheet.mark(row).kind = "header"
    if header is None:
        return Reading(problems=_marked(opening.problems, sheet, None), marks=sheet.marks)
    body = [line for line in lines if isinstance(line, Comment) or line.number not in opening.rows]
    return _read(sheet, body, header, library, earlier, opening, known)


def read_onward(text: str, file: str, library: Library, earlier: Reading) -> Reading:
    """Orders that go on from a position. None is taken for a repeat, and no line for prose."""
    sheet = Sheet((passage_of(text, file),))
    return _read(sheet, list(sheet.lines()), earlier.header, library, earlier, None, set())


def _read(
    sheet: Sheet,
    lines: list[Line | Comment],
    header: Header,
    library: Library,
    earlier: Reading | None,
    opening: Opening | None,
    known: set[int],
) -> Reading:
    """With no opening there is no header and no prose. ``known`` rows are passed over."""
    stored = earlier.steps if earlier else []
    setting = fitted(library.setting(header), stored) if stored else library.setting(header)
    sorter = Sorter(setting, sheet, prose=opening is not None, continues=bool(stored))
    placed = (event for step in stored for event in step if isinstance(event, ev.Placed))
    sorter.lexicon.learn(*(event.counter.designation for event in placed))
    # Stored lines are sorted too, or the end of a wrapped order would be taken for a new one.
    sorter.sort(lines, known)
    transcript = Transcript(setting, header, sheet, stored)
    if opening and not known:
        steps = transcript.read(sorter.items, from_the_start=opening.titled)
    else:
        steps = transcript.read_onward(sorter.items)
    for row, step in transcript.step_at.items():
        sheet.mark(row).step = min(step, len(steps) - 1)
    for row in transcript.echoes | known:
        sheet.mark(row).kind = "quotation"

    found = [*(opening.problems if opening else ()), *sorter.problems, *transcript.problems]
    sound = len(steps)
    if found:
        first = min(row for row, _ in found)
        before = (step for row, step in transcript.step_at.items() if row < first)
        sound = max(len(stored), max(before, default=0) + 1)
    return Reading(header, steps[:sound], _marked(found, sheet, sorter), sheet.marks, steps)


def _played_with(header: Header) -> tuple[str, ...]:
    return header.title, header.scenario, header.map, header.pack


def _marked(
    found: list[tuple[int, UnreadableError]], sheet: Sheet, sorter: Sorter | None
) -> list[Problem]:
    found = sorted(found, key=lambda problem: problem[0])
    if len(found) > MOST_PROBLEMS:
        found[MOST_PROBLEMS:] = [(found[MOST_PROBLEMS][0], UnreadableError(_TOO_MANY))]
    for row, error in found:
        mark = sheet.mark(row)
        mark.kind, mark.problem = "problem", f"{mark.problem} {error}".strip()
        mark.choices += choices_for(sheet.written(row).text, error, sorter)
    return [sheet.problem(row, str(error)) for row, error in found]
