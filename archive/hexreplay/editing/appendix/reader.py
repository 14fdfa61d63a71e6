"""Reads the lines of an appendix. Nothing here knows the game."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, get_args, get_type_hints

from msgspec.structs import replace

from hexreplay.store.records import Acceptance, FindingAccepted, Glyph, Note, Shape
from hexreplay_engine.model.game import StepId
from hexreplay_engine.model.hexes import LABEL, Hex
from hexreplay_engine.model.pieces import Point
from hexreplay_engine.notation.lines import QUOTED, Comment, OrderLine, unquote
from hexreplay_engine.notation.merger import MOST_PROBLEMS
from hexreplay_engine.problems import Problem, UnreadableError, closest, quoted, unknown_word

_KEYWORD = re.compile(r"(step|note|draw|accept|variation|end)(?![^\W\d]|-\w)[\s:]*", re.IGNORECASE)
_KEYWORDS = ("Step", "note", "draw", "accept", "Variation", "End")
_WORD = re.compile(rf'{QUOTED}|[!?]+|[^\s,;:"!?]+|"')
_PLACE = re.compile(
    rf"""(?: (?P<hex> {LABEL} (?!\d) )
         | \( \s* (?P<x> -?\d{{1,9}} ) [\s,]+ (?P<y> -?\d{{1,9}} ) [\s,]+ (?P<map> {QUOTED} ) \s* \)
         ) [\s,>-]*""",
    re.VERBOSE,
)
_T = TypeVar("_T")
_SHAPE = get_type_hints(Shape)
_KINDS, _COLOURS = get_args(_SHAPE["kind"]), get_args(_SHAPE["colour"])
_ACCEPTANCES: dict[str, Acceptance] = {"agreed": "agreed", "house": "house rule"}


@dataclass
class Parsed(Generic[_T]):
    """A note or an acceptance, with the line of text that it begins on and its step's number."""

    line: int
    step: int | None
    """None for an acceptance that holds for the whole game."""
    value: _T


@dataclass
class AppendixBlock:
    """The game itself, or one variation."""

    line: int = 0
    after: int = 0
    name: str = ""
    author: str = ""
    hidden: bool = False
    orders: list[OrderLine | Comment] = field(default_factory=list)
    length: int = 0
    notes: list[Parsed[Note]] = field(default_factory=list)
    accepted: list[Parsed[FindingAccepted]] = field(default_factory=list)
    variations: list["AppendixBlock"] = field(default_factory=list)
    step: int | None = None
    """The step that the lines being read are about."""


def read_blocks(
    lines: Sequence[OrderLine | Comment], file: str
) -> tuple[AppendixBlock, list[Problem]]:
    """Parse an appendix into the game's block, with its variations nested in it."""
    reader, problems = _Reader(), []
    for line in lines:
        try:
            reader.read(line)
        except UnreadableError as error:
            problems.append(Problem(file, line.number, str(error)))
        if len(problems) >= MOST_PROBLEMS:
            break
    else:
        unended = "This variation never ends. Put “End” after its last line."
        problems += [Problem(file, block.line, unended) for block in reader.open[1:]]
    return reader.open[0], problems


class _Reader:
    def __init__(self) -> None:
        self.open = [AppendixBlock()]
        self._noted: Parsed[Note] | None = None
        """The note that a comment or a drawing would join."""
        self._after_order = False

    def read(self, line: OrderLine | Comment) -> None:
        if isinstance(line, Comment):
            self._comment(line)
            return
        found = _KEYWORD.match(line.text)
        keyword, rest = (found[1].lower(), line.text[found.end() :]) if found else ("", "")
        self._after_order = not keyword
        if keyword != "draw":
            self._noted = None
        match keyword:
            case "step":
                self.open[-1].step = _number(rest.rstrip(": "))
            case "note":
                self._note(line.number, rest)
            case "draw":
                shape, noted = _shape(rest), self._current(line.number)
                noted.value = replace(noted.value, shapes=(*noted.value.shapes, shape))
            case "accept":
                self._accept(line.number, rest)
            case "variation":
                self._variation(line.number, rest)
            case "end" if len(self.open) > 1 and rest.lower() in ("", "variation", "of variation"):
                self.open.pop()
            case "end":
                raise UnreadableError("“End” stands alone, and closes a variation. Check this one.")
            case _:
                self._order(line)

    def _step(self) -> int:
        if (step := self.open[-1].step) is None:
            raise UnreadableError("Say which step this is about, with a line such as “Step 12”.")
        return step

    def _current(self, line: int) -> Parsed[Note]:
        if not self._noted:
            self._noted = Parsed(line, self._step(), Note("", StepId("")))
            self.open[-1].notes.append(self._noted)
        return self._noted

    def _comment(self, comment: Comment) -> None:
        if not comment.closed:
            raise UnreadableError("This comment never ends. Close it with }.")
        if self._after_order:
            self.open[-1].orders.append(comment)
        elif comment.text:
            noted = self._current(comment.number)
            text = "\n\n".join(filter(None, (noted.value.text, comment.text)))
            noted.value = replace(noted.value, text=text)

    def _order(self, line: OrderLine) -> None:
        block = self.open[-1]
        if len(self.open) == 1:
            close = closest(line.text.split()[0], _KEYWORDS)
            advice = "The game's own orders go above the line “== Annotations ==”."
            raise UnreadableError(
                f"{quoted(line.text)} is not an annotation. "
                + (f"Did you mean “{close}”?" if close else advice)
            )
        block.orders.append(line)
        block.length += 1
        block.step = block.after + block.length

    def _note(self, line: int, text: str) -> None:
        noted, words = self._current(line), _Words(text)
        fields: dict[str, Any] = {}
        while word := words.take():
            key, value = "glyph", word
            if word.lower() == "by":
                key, value = "author", words.after(word)
            elif word.lower() == "on":
                value = words.after(word)
                key = "hex" if re.fullmatch(LABEL, value) else "unit"
            elif word.lower() == "bookmark":
                key = "bookmark"
            elif word not in get_args(Glyph):
                raise UnreadableError(
                    f"{quoted(word)} is no part of a note's line. Write it like "
                    '“note !? bookmark on 1811 by "Player A"”, with its text in { braces }.'
                )
            if key in fields:
                raise UnreadableError(f"The {key} is given twice. Keep one.")
            fields[key] = key == "bookmark" or value
        noted.value = replace(noted.value, **fields)

    def _accept(self, line: int, text: str) -> None:
        words = _Words(text)
        rule, acceptance, author, whole_game = unquote(words.take()), None, "", False
        while word := words.take().lower():
            if word == "by":
                author = words.after(word)
            elif word == "throughout":
                whole_game = True
            elif word in _ACCEPTANCES and not acceptance:
                acceptance = _ACCEPTANCES[word]
            elif word not in ("as", "a", "rule"):
                raise UnreadableError(_HOW_TO_ACCEPT)
        if not acceptance or not re.fullmatch(r"[0-9][\w.]{0,19}", rule):
            raise UnreadableError(_HOW_TO_ACCEPT)
        step = None if whole_game else self._step()
        record = FindingAccepted(rule, None, acceptance, "", author)
        self.open[-1].accepted.append(Parsed(line, step, record))

    def _variation(self, line: int, text: str) -> None:
        """Open a variation's block. The block is opened whatever is wrong, so that its lines bring
        no further problems."""
        parent, block, words = self.open[-1], AppendixBlock(line), _Words(text)
        parent.variations.append(block)
        self.open.append(block)
        block.step, after = 0, parent.step
        while word := words.take():
            if word.lower() == "by":
                block.author = words.after(word)
            elif word.lower() == "hidden":
                block.hidden = True
            elif word.lower() == "after":
                number = words.after(word)
                after = _number(words.take() if number.lower() == "step" else number)
            elif re.fullmatch(QUOTED, word) and not block.name:
                block.name = unquote(word).strip()
            else:
                raise UnreadableError(f"{quoted(word)} cannot be read. {_HOW_TO_VARY}")
        if after is None:
            raise UnreadableError(f"Say where this variation begins. {_HOW_TO_VARY}")
        block.after = block.step = after


_HOW_TO_ACCEPT = "Write it like “accept 5.14 as agreed” or “accept 5.14 as house rule throughout”."
_HOW_TO_VARY = 'Write it like “Variation after step 12 "Its name" by "Player A"”.'


class _Words:
    def __init__(self, text: str) -> None:
        self._words = iter(_WORD.findall(text))

    def take(self) -> str:
        if (word := next(self._words, "")) == '"':
            raise UnreadableError("These quotes are never closed. Close them on the same line.")
        return str(word)

    def after(self, word: str) -> str:
        if not (value := self.take()):
            raise UnreadableError(f"Something is missing after “{word}”.")
        return unquote(value).strip()


def _number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise UnreadableError("Give the step's number, as in “Step 12”.")
    return int(text)


def _shape(text: str) -> Shape:
    head = re.match(r"([^\W\d]*)[\s,]*([^\W\d]*)[\s,]*", text)
    assert head  # Every part of it is optional.
    first, second = head[1].lower(), head[2].lower()
    kind, colour = (second, first) if first in _COLOURS else (first, second or "red")
    if kind not in _KINDS:
        raise unknown_word("a kind of drawing", kind, _KINDS)
    if colour not in _COLOURS:
        raise unknown_word("a colour", colour, _COLOURS)
    places: list[Hex | Point] = []
    at = head.end()
    while found := _PLACE.match(text, at):
        number, name, x, y = found.group("hex", "map", "x", "y")
        places.append(number or Point(unquote(name), int(x), int(y)))
        at = found.end()
    label = text[at:]
    if label and not (kind == "label" and re.fullmatch(QUOTED, label)):
        raise UnreadableError(
            f"{quoted(label)} cannot be read. Write a drawing like “draw arrow red 2311, 2211” "
            'or “draw label blue 1811 "Weak spot"”.'
        )
    return Shape(kind, tuple(places), colour, unquote(label))  # type: ignore[arg-type]
