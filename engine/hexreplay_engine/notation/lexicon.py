"""The words that orders are made of: a title's own, and the plain English around them."""

import re
from collections.abc import Iterable

from hexreplay_engine.model.hexes import Grid, Hex
from hexreplay_engine.referee.combat import AFTERMATH
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.titles import GameSetup

HEX = r"(?<![\w.])(?:\d{3,4}|\d\d?\.\d\d?)(?!\w|\.\d)"
"""A hex as people type it, perhaps without its leading zeros."""
UNIT_ID = r"(?<![^\W\d])(?<![^\W\d]-)[^\W\d]+(?:-[^\W\d]+)+(?:-\d\d?(?:-[^\W\d]+)?)?-\d{1,3}\b"
"""A type may have a number in it, as the MiG-21 has. The pattern is tried only from the start of
a word, or a long one would take quadratic time."""
VERSUS = r"(?:vs\b\.?|v\b\.?|versus\b|against\b|attack(?:s|ing|ed)?\b|assaults?\b)"
ROLL = (
    r"(?:(?:die|dice)[ -]?roll(?:ed)?|roll(?:ed|s|ing)?|threw|die|dice|d\.?r\.?|[12]?d6(?=\W))"
    r"(?:\s*(?:[:=]|(?:is|was|of|an?)\b)){0,3}\s*"
)
"""What stands before the number of a roll."""
NUMBERS = (  # noqa: SIM905
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
).split()
TURN = (
    r"(?<![^\W\d])(?:game[ -]*turn|g\.?t\.?|turn|t(?=\d))[ :]*(?:no\.? ?)?"
    rf"(\d{{1,4}}(?!\d)|(?:twenty|thirty)[ -](?:{'|'.join(NUMBERS[:9])})\b"
    rf"|(?:{'|'.join(NUMBERS)}|thirty)\b)"
)
ENDING = re.compile(
    r"draw|victor|\bw[io]ns?\b|conce[ds]|resign|abandon|stalemate|\btied?\b"
    r"|marginal|substantive|decisive|overwhelming",
    re.I,
)
"""Tells the result of a game from that of an attack."""

_CORE_VERBS = ("enter", "exit", *AFTERMATH, "eliminate", "reduce", "restore", "place")
_OTHER_WORDS = {
    "eliminate": ("elim", "destroyed", "killed", "dies", "lose", "loses"),
    "advance": ("adv",),
    "retreat": ("ret", "retr"),
}
_GLUE = """
    a an and at by from hex hexes i in into is my of on stack the then to unit units via we with
    are vs v versus against phase player table crt turn gt game odds diff result die dice dr
"""


def words_pattern(words: Iterable[str]) -> str:
    """A pattern for any of these words, however they are spaced; with none, it matches nothing."""
    longest_first = sorted(set(words), key=lambda word: (-len(word), word))
    choices = "|".join(r"\s*".join(map(re.escape, word.split())) for word in longest_first)
    return f"(?:{choices or '(?!)'})"


def _forms(verb: str) -> tuple[str, ...]:
    stem = verb.removesuffix("e")
    made = (f"{verb}s", f"{verb}es", f"{stem}ed", f"{stem}ing", f"{verb}{verb[-1]}ed")
    return (verb, *made, *_OTHER_WORDS.get(verb, ()))


class Lexicon:
    """The words that a title's orders may hold. With no setup, those that every title shares."""

    def __init__(self, setup: GameSetup | None = None, words: Vocabulary | None = None) -> None:
        self.grid: Grid = setup.map.grid if setup else Grid(99, 99)
        self.phases = (*words.phases, *words.opening_phases) if words else ("Movement", "Combat")
        self.tables = words.tables if words else ()
        self.results = words.results if words else ()
        self.parts: tuple[str, ...] = (
            (*words.unit_support, *words.point_support, *words.rolls) if words else ()
        )
        verbs = [*_CORE_VERBS]
        if words:
            verbs += [*words.landings, *words.markers, *words.combats, *words.ground_markers]
            verbs += [*words.actions, *words.moves, *words.after_combat, *words.attacks]
            verbs += [*words.title_actions, *words.hex_markers]
            verbs += ["send"] * bool(words.boxes) + ["track"] * bool(words.tracks)
            self.parts += words.flags
        self.verbs = {form.lower(): verb for verb in verbs for form in _forms(verb)}
        self.verbs |= {verb.lower(): verb for verb in (*verbs, "terrain", "vp")}
        """Each form of a verb, with the one that the notation uses."""
        self.actions = {*self.verbs, *_forms("move"), *_forms("attack"), "goes", "go"}
        self.sides: dict[str, str] = {}
        """Each word for a side, with the side."""
        self.names: set[str] = set()
        """The words that may be part of a unit's name."""
        if setup:
            self._take_names(setup)
        phrases = (*self.phases, *self.tables, *self.results, *self.parts, *self.actions, _GLUE)
        self._others = {word for phrase in phrases for word in phrase.lower().split()}
        # Lines are split into words at hyphens too, as in Cease-Fire.
        self._others |= {part for word in self._others for part in word.split("-")}

    def _take_names(self, setup: GameSetup) -> None:
        title = setup.title
        for side in title.sides:
            for word in (side, side.replace("-", " "), *title.side_words.get(side, ())):
                self.sides |= {word.lower(): side, f"{word.lower()}s": side}
            self.learn(side)
            kinds = title.counters.get(side, {}).items()
            self.learn(*(key for key, kind in kinds if key[:1].isalpha() or kind.factors == ""))
        for kind, others in title.unit_types.items():
            self.learn(kind, *others)
        self.learn(*(listed.counter.designation for listed in setup.roster.values()))

    def learn(self, *names: str) -> None:
        for name in filter(None, map(str.lower, names)):
            self.names |= {name, *name.split(), *re.findall(r"[^\W\d]+", name)}

    def knows(self, word: str) -> bool:
        word = word.lower()
        named = word in self.names or word.removesuffix("s") in self.names
        return named or word in self._others or word in self.sides

    def hex(self, text: str) -> Hex | None:
        """The hex that a number means, if it can mean only one."""
        column, dot, row = text.partition(".")
        if not dot:
            return self.grid.find(text.zfill(4))
        if len(text) < 5 and self.grid.labels != "dotted":
            return None
        # 25.1 may have lost the zero of 25.01, or that of 25.10.
        rows = {row.zfill(2), row.ljust(2, "0")}
        found = [label for each in rows if (label := self.grid.find(f"{column.zfill(2)}.{each}"))]
        return found[0] if len(found) == 1 else None
