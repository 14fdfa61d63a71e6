"""Reads a ``place`` line: a counter, where it goes, and what else is printed on it."""

import re

from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.clauses import Clauses, one_of
from hexreplay_engine.notation.lexicon import either
from hexreplay_engine.notation.lines import unquote
from hexreplay_engine.notation.tokens import Token
from hexreplay_engine.pieces import WAITING, OffMap, Place
from hexreplay_engine.problems import UnreadableError


class Placements(Clauses):
    def read(self, _verb: str, text: str) -> o.Placement:
        head, *tail = self._clauses(text)
        factors_fit = re.compile(self._words.factors).fullmatch
        box = re.search(rf"\s(?:in\s+)?({either(self._words.boxes)})$", head, re.IGNORECASE)
        tokens = self._tokens(head[: box.start()] if box else head)
        place: Place = WAITING
        if box:
            place = OffMap("waiting", one_of(box[1], "a box", self._words.boxes))
        elif tokens and tokens[-1].kind == "hex":
            place = tokens.pop().text
        elif not tokens or tokens.pop().text.lower() != "waiting":
            raise UnreadableError(f"End the line with a hex, as in “{self._example_placement()}”.")
        # Factors of two numbers look like any other word until the title's pattern is asked.
        tokens = [
            Token("factors", text) if kind == "word" and factors_fit(text) else Token(kind, text)
            for kind, text in tokens
        ]
        factors = [token.text for token in tokens if token.kind == "factors"]
        designations = [token.text for token in tokens if token.kind == "quoted"]
        words = [token.text for token in tokens if token.kind not in ("factors", "quoted")]
        if len(factors) > 1 or not factors_fit("".join(factors)) or not words:
            raise UnreadableError(
                f"Give the side and the unit's factors, as in “{self._example_placement()}”."
            )
        side = one_of(words[0], "a side", self._title.sides)
        types = self._title.unit_types
        by_word = {word: kind for kind, others in types.items() for word in (kind, *others)}
        kind = by_word[one_of(" ".join(words[1:]), "a unit type", by_word)] if words[1:] else ""
        name = " ".join(designations)
        return o.Placement(side, "".join(factors), kind, name, place, self._values(tail))

    def _values(self, clauses: list[str]) -> tuple[tuple[str, str], ...]:
        """What else is on a counter: ``range 5; formation 7 Inf Div``."""
        kinds = {name: v for name, v in self._title.counter_values.items() if name != "factors"}
        values: dict[str, str] = {}
        for clause in clauses:
            word, _, text = clause.partition(" ")
            name = one_of(word, f"something that a counter of {self._title.name} carries", kinds)
            if name in values:
                raise UnreadableError(f"The {name} is given twice. Keep the one that stands.")
            parts = unquote(text.strip(" :=")).split("," if name == "reduced" else ";")
            values[name] = ", ".join(kinds[name].read(part.strip()) for part in parts)
        return tuple(values.items())

    def _example_placement(self) -> str:
        side = self._title.sides[0]
        keys = self._title.counters.get(side, {})
        counter = self._title.counter(side, next(iter(keys), ""), "")
        unit = f"{counter.factors} {counter.type}".strip() if counter else "4-4"
        return f"place {side} {unit} {self._map.grid.hexes[0]}"
