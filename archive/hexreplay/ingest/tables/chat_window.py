"""Reads the text of VASSAL's chat window: its move reports, rolls and talk."""

import re
from dataclasses import dataclass, field
from itertools import groupby, islice

from hexreplay.ingest.tables import cells
from hexreplay.ingest.tables.combat_moves import CombatTracker, labels_in
from hexreplay.text import without_addresses
from hexreplay.vassal.chat import read_chat
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.hexes import LABEL
from hexreplay_engine.notation.header import HeaderField, find_scenario, read_title
from hexreplay_engine.notation.log_text import LineRole, LogLine, LogSection, LogText
from hexreplay_engine.problems import UnreadableError, quoted
from hexreplay_engine.titledata.library import Library

_MOVE = re.compile(r"(.{1,400}?) moves? (.{1,80}?) ?(?:->|→) ?(.{1,80})")
_CREATED = re.compile(r"(.{1,400}?) created in (.{1,80})")
_REMOVED = re.compile(r"(?i)\b(deleted|eliminated|removed|destroyed)\b")
_DEAD_PILE = re.compile(r"(?i)dead|elim|grave|destroyed|casualt|loss")
_FACTORS = re.compile(r"(?<![\d-])\d\d?(?:[-/]\d\d?){2,4}(?![\d-])")
_ATTACK = re.compile(r"(?i)(.{1,200}?)\b(?:vs?|against|attacks?)\b([^;]{1,200})")
_UNDO = re.compile(r"\* UNDO: (.*)")
_TELLING = re.compile(
    r"\* .{1,400} moves? .{1,80}(->|→|&rarr;).{1,80}\*$|\*\*\* .{1,200} \*\*\* +(<|&lt;)"
    r"|(<|&lt;).{1,100}(>|&gt;) - "
)
FURTHEST_UNDO = 200


def is_chat_window(text: str) -> bool:
    """Whether a fair share of the lines are in forms that only VASSAL writes."""
    lines = list(islice(filter(None, map(str.strip, text[:100_000].splitlines())), 200))
    return 4 * sum(bool(_TELLING.match(line)) for line in lines) >= max(len(lines), 1)


@dataclass
class _Entry:
    line: int
    shown: str
    text: str = ""
    role: LineRole = "own"
    author: str = ""
    problem: str = ""
    piece: str = ""
    path: list[str] = field(default_factory=list)


def read_chat_window(
    text: str, file: str, library: Library, title: str = "", scenario: str = ""
) -> LogText:
    """Return the window as a log; with phases, if a scenario's set-up tells the sides apart."""
    entries: list[_Entry] = []
    for number, line in enumerate(without_addresses(text).splitlines(), 1):
        if line := line.strip():
            entries.append(_undo(number, line, entries) or _entry(number, line))
    _join_drags(entries)
    phases, lines = _Phases(_set_up(library, title, scenario)), []
    for entry in entries:
        *headings, order = phases.orders(entry)
        for at, each in enumerate([*headings, order or entry.shown]):
            shown = "" if at or each == entry.shown else entry.shown
            written = LogLine(entry.line, each, entry.role, shown, problem=entry.problem)
            lines.append((entry.author, written))
    return tuple(
        LogSection(file, tuple(line for _, line in own), author=author)
        for author, own in groupby(lines, key=lambda pair: pair[0])
    )


def _undo(number: int, line: str, entries: list[_Entry]) -> _Entry | None:
    if not (undo := _UNDO.match(line)):
        return None
    for at in range(len(entries) - 1, max(len(entries) - FURTHEST_UNDO, 0) - 1, -1):
        if entries[at].shown == undo[1] and entries[at].role != "aside":
            entries[at] = _Entry(entries[at].line, entries[at].shown, role="aside")
            return _Entry(number, line, role="aside")
    if _entry(number, undo[1]).role == "aside":
        return _Entry(number, line, role="aside")
    return _Entry(number, line, problem="What this undoes is not above it. Paste that part too.")


def _entry(number: int, line: str) -> _Entry:
    entry, event = _Entry(number, line), read_chat(line)
    if isinstance(event, ev.Rolled):
        entry.text = f"roll {'+'.join(map(str, event.dice or [event.total]))}"
    elif isinstance(event, ev.Said) and not event.report:
        entry.text, entry.author = event.text, event.author
    elif event is None or (line.startswith("- ") and not labels_in(line)):
        entry.role = "aside"
    elif isinstance(event, ev.Said) and line.startswith("*"):
        _report(entry, event.text)
    else:
        entry.text = line
    return entry


def _hex(place: str) -> str:
    found = labels_in(cells.hexes(place.strip()))
    return found[0] if len(found) == 1 else ""


def _unit(piece: str, label: str) -> str:
    """A module's names for its pieces are its own, but factors in them are the counter's."""
    factors = _FACTORS.findall(piece)
    return f"{factors[0]} {label}".strip() if len(factors) == 1 else label


def _report(entry: _Entry, report: str) -> None:
    if found := _MOVE.fullmatch(report) or _CREATED.fullmatch(report):
        piece, *places = found.groups()
        start, end = _hex(places[0]) if places[1:] else "", _hex(places[-1])
        if start == end and not re.search(r"\b[A-Z]{1,2}\d\d?\b", " ".join(places)):
            entry.role = "aside"
        elif not (start or end):
            entry.problem = f"{quoted(places[-1])} is not a hex number. Import the VASSAL log."
        elif end:
            entry.piece, entry.path = piece, [start, end]
        else:
            verb = "eliminate" if _DEAD_PILE.search(places[-1]) else "exit"
            entry.text = f"{verb} {_unit(piece, start)}"
    elif _REMOVED.search(report):
        unit = _unit(report, _hex(_FACTORS.sub("", report)))
        entry.text = f"eliminate {unit}"
        entry.problem = "" if unit else "This does not say where. Write it like “eliminate 1811”."
    elif re.search(rf"{LABEL}\W+{LABEL}", report):
        entry.text = report
    else:
        entry.role = "aside"


def _join_drags(entries: list[_Entry]) -> None:
    """A piece that is dragged a hex at a time makes one move."""
    last = None
    for entry in entries:
        if last and entry.path and (entry.piece, entry.path[0]) == (last.piece, last.path[-1]):
            last.path.append(entry.path[1])
            entry.path, entry.role = [], "aside"
        elif entry.role != "aside":
            last = entry if entry.path else None


def _set_up(library: Library, title: str, scenario: str) -> dict[str, str]:
    """The side that holds each hex at the start."""
    # The reader of the log reports a title or a scenario that it does not know.
    if not (known := read_title(HeaderField(1, "Title", title), library, lambda *_: None)):
        return {}
    try:
        chosen = scenario if scenario in known.scenarios else find_scenario(known, scenario)
    except UnreadableError:
        return {}
    roster = library.setup(Header(known.id, chosen)).roster.values()
    return {unit.hex: unit.counter.side for unit in roster if unit.hex}


class _Phases:
    """The window shows no phases, so they are inferred from whose units move and attack."""

    def __init__(self, sides: dict[str, str]) -> None:
        self._sides = sides
        self._heading = ""
        self._battles = CombatTracker()

    def orders(self, entry: _Entry) -> list[str]:
        if entry.path:
            return self._move(entry.piece, *entry.path)
        attack = _ATTACK.match(entry.text) if entry.role == "own" else None
        if not (attack and labels_in(attack[1]) and labels_in(attack[2])):
            return [entry.text]
        heading = self._begin(labels_in(attack[1])[0], "Combat")
        self._battles.declare(attack[1], attack[2])
        return [*heading, entry.text]

    def _move(self, piece: str, start: str, *rest: str) -> list[str]:
        verb = self._battles.verb([start, *rest]) if start else "enter"
        heading = [] if verb else self._begin(start, "Movement")
        if start in self._sides:
            self._sides[rest[-1]] = self._sides[start]
        path = " -> ".join(filter(None, (start, *rest)))
        return [*heading, f"{verb} {_unit(piece, path)}".strip()]

    def _begin(self, label: str, phase: str) -> list[str]:
        heading = f"{self._sides[label]} {phase}" if label in self._sides else self._heading
        if phase == "Movement":
            self._battles = CombatTracker()
        changed, self._heading = heading != self._heading, heading
        return [heading] if changed else []
