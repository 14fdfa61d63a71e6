"""Finds a manuscript's header: in its own lines, or else in what came with it."""

import re
from collections.abc import Sequence

from hexreplay_engine.data.library import Library
from hexreplay_engine.data.titles import Title
from hexreplay_engine.game import Header
from hexreplay_engine.notation import header as h
from hexreplay_engine.notation.likeness import looks_like_order, may_be_order
from hexreplay_engine.notation.lines import Comment, Line, squashed
from hexreplay_engine.notation.sheet import Sheet
from hexreplay_engine.problems import UnreadableError, closest, unknown

_OPENING_LINES = 3
"""How many of a text's first lines may name its title, as a subject does."""


class Opening:
    def __init__(self, sheet: Sheet, lines: Sequence[Line | Comment], library: Library) -> None:
        self.problems: list[tuple[int, UnreadableError]] = []
        self.rows: set[int] = set()
        """Those that are part of the header."""
        self.titled = False
        """Something names the title, so this may well be the game from its start."""
        self._sheet = sheet
        self._library = library
        own = [line for line in lines if isinstance(line, Line)]
        self._fields = list(filter(None, map(h.field_of, own)))
        self._own = own
        subjects = dict.fromkeys(passage.subject for passage in sheet.manuscript)
        self._hints = [*subjects, *(line.text[:200] for line in own[:_OPENING_LINES])]

    def _complain(self, row: int, message: str) -> None:
        self.problems.append((row, UnreadableError(message)))

    def read(self, known: Header | None, title: str, scenario: str) -> Header | None:
        """The text's own header comes first, then what was asked for, then the subject."""
        stated = next((each for each in self._fields if each.key == "Title" and each.value), None)
        hinted = "" if stated else title or h.title_named_in(self._hints, self._library)
        self.titled = bool(stated or hinted)
        fallback = title or (known.title if known else hinted)
        chosen = h.read_title(
            stated or h.Field(1, "Title", fallback), self._library, self._complain
        )
        if not chosen:
            self._suggest_title(stated or fallback)
            return None
        given = self._given(chosen)
        if not ("Scenario" in given and given["Scenario"].value):
            named = scenario or ("" if known else h.scenario_named_in(self._hints, chosen))
            given["Scenario"] = h.Field(1, "Scenario", named)
        return h.read_header(given, chosen, self._library, known or Header(), self._complain)

    def _suggest_title(self, named: object) -> None:
        """A subject may have the title misspelt."""
        names = [self._library.title(each).name for each in self._library.title_ids()]
        for hint in () if named else self._hints[:10]:
            words = re.findall(r"\w+", hint)[:20]
            for phrase in (
                " ".join(words[at : at + n]) for n in (2, 1) for at in range(len(words))
            ):
                if close := closest(phrase, names):
                    row, error = self.problems.pop()
                    self._complain(row, f"{error} Is “{phrase}” meant for “{close}”?")
                    return

    def _given(self, title: Title) -> dict[str, h.Field]:
        keys = h.keys_of(title)
        begun = next((line.number for line in self._own if looks_like_order(line.text)), None)
        given: dict[str, h.Field] = {}
        for field in self._fields:
            key, in_play = keys.get(field.key), begun is not None and field.row >= begun
            if not key:
                close = None if in_play else closest(field.key, keys)
                if close and _is_slip(field.key, close) and keys[close] not in given:
                    self._complain(field.row, str(unknown("a header", field.key, [close])))
                    self.rows.add(field.row)
                continue
            if key in title.sides and not _is_player(field.value, in_play):
                continue
            first = given.setdefault(key, field)
            if squashed(first.value) != squashed(field.value):
                same = self._sheet.passage(first.row) is self._sheet.passage(field.row)
                if key not in h.BINDING and (in_play or not same):
                    continue  # Each turn may have its own date, and each player a word to say.
                where = self._sheet.where(first.row)
                self._complain(field.row, f"{key} was given on {where}. Keep one game to a file.")
            self.rows.add(field.row)
        return given


def _is_player(value: str, in_play: bool) -> bool:
    """A side's name may also stand before its orders, or before what its player has to say."""
    if not in_play:
        return not looks_like_order(value)
    return 0 < len(value.split()) < 4 and value[-1] not in ".!?" and not may_be_order(value)


def _is_slip(typed: str, key: str) -> bool:
    """“Game” and “Note” are near to keys too, but they are words in their own right."""
    return (
        typed[0] == key[0]
        and abs(len(typed) - len(key)) < 2
        and (len(key) > 4 or sorted(typed) == sorted(key))
    )
