"""Reads a whole typed log: a new game, or more of a stored one."""

from dataclasses import dataclass, field

from hexreplay_engine import events as ev
from hexreplay_engine.data.library import Library
from hexreplay_engine.game import Header
from hexreplay_engine.notation.header import is_header, read_header
from hexreplay_engine.notation.lines import Comment, Line, split
from hexreplay_engine.notation.parser import Parser
from hexreplay_engine.notation.transcript import MOST_PROBLEMS, Item, Transcript
from hexreplay_engine.problems import Problem, UnreadableError
from hexreplay_engine.rules.registry import rulebook_of


@dataclass
class Reading:
    """A game as far as it could be read. With problems, the steps stop short of the first."""

    header: Header = field(default_factory=Header)
    steps: list[ev.Step] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read_log(text: str, file: str, library: Library, earlier: Reading | None = None) -> Reading:
    """With ``earlier``, the log repeats or continues that game, and the whole game is returned."""
    problems: list[Problem] = []

    def complain(line: int | None, message: str) -> None:
        problems.append(Problem(file, line, message))

    lines = list(split(text))
    fields = [line for line in lines if isinstance(line, Line) and is_header(line)]
    header = read_header(fields, library, earlier.header if earlier else None, complain)
    if header and earlier and _played_with(header) != _played_with(earlier.header):
        complain(1, "This log's title, scenario, map or pack is not that game's. Check the game.")
        header = None
    if header is None:
        return Reading(problems=problems)

    setting = library.setting(header)
    parser = Parser(setting, rulebook_of(setting.title).vocabulary)
    items = []
    for line in lines:
        if len(problems) > MOST_PROBLEMS:
            break
        if isinstance(line, Comment) and not line.closed:
            complain(line.number, "This comment never ends. Close it with }.")
        elif isinstance(line, Comment):
            items += [Item(line, None)] if line.text else []
        elif not is_header(line):
            try:
                items.append(Item(line, parser.parse(line.text)))
            except UnreadableError as error:
                complain(line.number, str(error))
                items.append(Item(line, None))

    transcript = Transcript(setting, header, file, earlier.steps if earlier else [])
    titled = any(line.text.lower().startswith("title") for line in fields)
    steps = transcript.read(items, from_the_start=titled)
    found = sorted(problems + transcript.problems, key=lambda problem: problem.line or 0)
    if found:
        known, limit = max(len(earlier.steps) if earlier else 0, 1), found[0].line or 0
        steps[known:] = [step for step in steps[known:] if (step[0].source.line or 0) < limit]
    return Reading(header, steps, _at_most(found, file))


def _played_with(header: Header) -> tuple[str, ...]:
    return header.title, header.scenario, header.map, header.pack


def _at_most(problems: list[Problem], file: str) -> list[Problem]:
    if len(problems) <= MOST_PROBLEMS:
        return problems
    more = "Reading stopped here, with too many problems. Mend those above and try again."
    return [*problems[:MOST_PROBLEMS], Problem(file, problems[MOST_PROBLEMS].line, more)]
