"""Reads one line into one order. Each line is read alone, so one typo costs one order."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import WAITING, OffMap, Place
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.clauses import ClauseParser, keyword_reader, one_of
from hexreplay_engine.notation.lexicon import words_pattern
from hexreplay_engine.notation.lines import QUOTED, squashed, unquote
from hexreplay_engine.notation.tokens import Token, is_one_word, join_tokens, split_tokens
from hexreplay_engine.problems import UnreadableError, closest, quoted, unknown_word
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.titles import GameSetup


class PlacementParser(ClauseParser):
    """Reads a ``place`` line: a counter, where it goes, and what else is printed on it."""

    def read(self, _verb: str, text: str) -> o.Placement:
        head, *tail = self._clauses(text)
        factors_fit = re.compile(self._words.factors).fullmatch
        box = re.search(rf"\s(?:in\s+)?({words_pattern(self._words.boxes)})$", head, re.IGNORECASE)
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


_POINTS = re.compile(rf"(\D+?)\s*([-+]?)\s*(\d{{1,6}})\s*({QUOTED})?")
_TURN = re.compile(r"turn\s*(\d+)[\s:,.-]*", re.IGNORECASE)


class Parser(ClauseParser):
    """Reads one line of the strict notation into an order."""

    def __init__(self, setup: GameSetup, words: Vocabulary) -> None:
        super().__init__(setup, words)
        markers = (*words.markers, *words.ground_markers, *words.hex_markers)
        self._verbs: dict[str, Callable[[str, str], o.Order]] = {
            "place": PlacementParser(setup, words).read,
            "terrain": self._terrain,
            "vp": self._points,
            "Result": self._result,
            **dict.fromkeys(("enter", "exit", *words.aftermath), self._move),
            **dict.fromkeys((*words.landings, *words.moves), self._move),
            **dict.fromkeys(words.attacks, self._named_attack),
            **dict.fromkeys(words.title_actions, self._order),
            **dict.fromkeys(("send",) if words.boxes else (), self._sending),
            **dict.fromkeys(("track",) if words.tracks else (), self._track),
            **dict.fromkeys(("eliminate", "reduce", "restore", *words.markers), self._change),
            **dict.fromkeys(words.combats, self._targeted),
            **dict.fromkeys((*words.ground_markers, *words.hex_markers), self._ground_marker),
            **{f"end {marker}": self._unmarking for marker in markers},
            **dict.fromkeys(words.actions, self._action),
        }
        self._verb = keyword_reader(self._verbs)
        self._phases: dict[str, tuple[str, str]] = {
            phase: ("", phase) for phase in words.opening_phases
        } | {
            f"{side} {phase}": (side, phase) for side in self._title.sides for phase in words.phases
        }
        self._phases |= {phase: ("", phase) for phase in words.phases}
        for other, phase in words.phase_words.items():
            self._phases |= {f"{s} {other}".strip(): (s, phase) for s in ("", *self._title.sides)}
        self._phase = keyword_reader(self._phases)
        phrases = ("turn", *self._verbs, *self._phases, *self._part_words)
        self._first_words = {phrase.split()[0].lower() for phrase in phrases}
        self._sides = {side.lower(): side for side in self._title.sides}
        self._details = {
            verb: re.compile(rf"({pattern})(?![\w/.-])", re.IGNORECASE)
            for verb, pattern in words.title_actions.items()
        }

    def parse(self, text: str) -> o.Order:
        limits.ORDER.check(len(text))
        verb, rest = self._verb(text)
        if verb:
            return self._verbs[verb](verb, rest)
        if _TURN.match(text) or self._phase(text)[0]:
            return self._heading(text)
        head, *tail = self._clauses(text)
        tokens = self._tokens(head)
        kinds = {token.kind for token in tokens}
        if "versus" in kinds:
            return self._attack(head, tokens, tail)
        if self._part(head)[0] or self._bare_part(head):
            parts = self._parts([head, *tail])
            if parts.table:
                raise UnreadableError("Name the table on the attack's line, or in the heading.")
            if parts.odds:
                raise UnreadableError("Give the odds on the attack's line.")
            return parts.rolls[0] if parts == o.AttackParts(rolls=parts.rolls[:1]) else parts
        close = closest(tokens[0].text, [*self._verbs, "roll", "Turn"]) if tokens else None
        if ("arrow" in kinds or {"dash", "hex"} <= kinds) and not close:
            return self._move("move", text)
        close = closest(text, self._phases) or close
        advice = f"Did you mean “{close}”?" if close else self._like(_SOME_ORDERS)
        raise UnreadableError(f"{quoted(text)} is not an order. {advice}")

    def parts(self, text: str) -> o.AttackParts:
        """Read what follows the first semicolon of an attack."""
        return self._parts([clause for clause in self._clauses(text) if clause])

    def is_plain_word(self, word: str) -> bool:
        """Whether a word is one token, which could begin no order but as a unit's name."""
        if word.lower() in self._first_words or not is_one_word(word) or _TURN.match(word):
            return False
        return not (self._verb(word)[0] or self._phase(word)[0] or self._part(word)[0])

    def _heading(self, text: str) -> o.Heading:
        turn = None
        if match := _TURN.match(text):
            turn, text = int(match[1]), text[match.end() :]
            if not 1 <= turn <= 999:
                raise UnreadableError("Turns are numbered from 1 to 999. Check the number.")
        name, rest = self._phase(text) if text else (next(iter(self._phases)), "")
        if not name:
            raise unknown_word(f"a phase of {self._title.name}", text, self._phases)
        option = re.sub(r"^(inter)?phase", "", squashed(rest))
        table = option and one_of(option, "a combat table", self._words.tables)
        return o.Heading(turn, *self._phases[name], table)

    def _move(self, how: str, text: str) -> o.Move:
        head, *tail = self._clauses(text)
        tokens = self._tokens(head)
        arrives = how == "enter" or how in self._words.landings
        unit = "4-3-12 " if arrives else ""
        example = self._like(f"{how} {unit}2311-2211".removeprefix("move "))
        links = (at for at, token in enumerate(tokens) if token.kind in ("dash", "arrow"))
        start = next(links, len(tokens))
        legs = tokens[start:]
        if arrives and start and tokens[start - 1].kind == "hex":
            start -= 1
            legs = [Token("dash", "-"), *tokens[start:]]
        elif arrives:
            raise UnreadableError(f"Give the hex where the unit arrives, as in “{example}”.")
        well_formed = len(legs) % 2 == 0 and all(
            link.kind in ("dash", "arrow") and label.kind == "hex"
            for link, label in zip(legs[::2], legs[1::2], strict=True)
        )
        if not well_formed or not (legs or how == "exit"):
            raise UnreadableError(
                f"The path in {quoted(head)} cannot be read. Give each hex its four digits, "
                f"with a dash between, as in “{example}”."
            )
        parts = (
            self._parts(tail)
            if how in (*self._words.landings, *self._words.moves)
            else o.AttackParts()
        )
        if len(tail) != len(parts.rolls):
            raise UnreadableError(f"{quoted(tail[-1])} cannot follow a move. Give it its own line.")
        return o.Move(
            how,
            self._names(tokens[:start], example) if start or not arrives else (o.UnitName(),),
            tuple(label.text for label in legs[1::2]),
            tuple(at for at, link in enumerate(legs[::2]) if link.kind == "arrow"),
            parts.rolls,
        )

    def _named_attack(self, verb: str, text: str) -> o.Attack:
        head, *tail = self._clauses(text)
        tokens = self._tokens(head)
        if "versus" not in {token.kind for token in tokens}:
            raise UnreadableError(self._like(f"Say who is attacked, as in “{verb} 1911 vs 1811”."))
        return self._attack(head, tokens, tail, verb)

    def _attack(
        self, head: str, tokens: list[Token], tail: list[str], kind: str = "attack"
    ) -> o.Attack:
        example = self._like("1911, 1912 vs 1811; roll 1")
        sides = split_tokens(tokens, "versus")
        if len(sides) > 2:
            raise UnreadableError(f"An attack has one “vs”, as in “{example}”.")
        defenders = self._names(sides[1], example)
        if self._part(head)[0] in self._words.leading_support:
            return o.Attack(kind, (), defenders, self._parts([join_tokens(sides[0]), *tail]))
        return o.Attack(kind, self._names(sides[0], example), defenders, self._parts(tail))

    def _targeted(self, verb: str, text: str) -> o.Attack:
        head, *tail = self._clauses(text)
        targets = self._names(self._tokens(head), f"{verb} 1811; roll 1")
        if len(targets) > 1:
            raise UnreadableError(f"Each “{verb}” has one target. Give each its own line.")
        return o.Attack(verb, (), targets, self._parts(tail))

    def _change(self, verb: str, text: str) -> o.UnitChange:
        return o.UnitChange(verb, self._names(self._tokens(text), f"{verb} 1911"))

    def _terrain(self, _verb: str, text: str) -> ev.Event:
        tokens = self._tokens(text)
        at = next((at for at, token in enumerate(tokens) if token.kind == "word"), len(tokens))
        chart = self._title.terrain
        kind = one_of(join_tokens(tokens[at:]), "a kind of terrain", [*chart, *self._map.regions])
        hexsides = kind in chart and chart[kind].hexside
        example = f"terrain {'1011/1012' if hexsides else '1011'} {kind}"
        return ev.TerrainStated(tuple(self._places(tokens[:at], hexsides, example)), kind)

    def _ground_marker(self, verb: str, text: str) -> ev.Event:
        side = verb in self._words.ground_markers
        places = self._places(self._tokens(text), side, f"{verb} 1011{'/1012' * side}")
        if len(places) > 1:
            raise UnreadableError(
                f"Each “{verb}” names one hex{'side' * side}. Give each its own line."
            )
        return ev.GroundMarked(places[0], verb)

    def _unmarking(self, verb: str, text: str) -> o.Order:
        if (marker := verb.removeprefix("end ")) in self._words.markers:
            return o.UnitChange(marker, self._change(verb, text).units, on=False)
        return replace(self._ground_marker(marker, text), on=False)

    def _order(self, verb: str, text: str) -> o.TitleAction:
        head, *tail = [""] * text.startswith(";") + self._clauses(text)
        words = self._details[verb].match(head)
        detail = (
            " ".join([self._sides.get(w, w) for w in words[1].lower().split()]) if words else ""
        )
        tokens = [
            Token("comma", ",") if token.kind == "versus" else token
            for token in self._tokens(head[words.end() :] if words else head)
        ]
        at = next((n for n, each in enumerate(tokens) if each.text.lower() == "at"), len(tokens))
        named, places = tokens[:at], split_tokens(tokens[at + 1 :], "comma") if tokens[at:] else []
        example = self._like(f"{verb} 1010 at 1011; roll 3")
        where = [p for group in places for p in self._places(group, len(group) > 1, example)]
        valid = self._words.outcomes.get(verb)
        outcome = valid.read(tail.pop()) if valid and tail and not self._part(tail[-1])[0] else ""
        parts = self._parts(tail)
        if parts != o.AttackParts(rolls=parts.rolls, result="" if valid else parts.result):
            raise UnreadableError(f"Only rolls and an outcome can follow, as in “{example}”.")
        units = self._names(named, example) if named else ()
        return o.TitleAction(
            verb, detail, units, tuple(where), parts.rolls, outcome or parts.result
        )

    def _sending(self, verb: str, text: str) -> o.TitleAction:
        example = f"{verb} 1010 to {self._words.boxes[0]}"
        if not (match := re.fullmatch(r"(.+?)\s*(?:\bto\b|->)\s*(.+)", text, re.IGNORECASE)):
            raise UnreadableError(f"Name the units and the box, as in “{example}”.")
        box = one_of(match[2], "a box", self._words.boxes)
        return o.TitleAction(verb, units=self._names(self._tokens(match[1]), example), box=box)

    def _track(self, verb: str, text: str) -> ev.Event:
        if not (match := re.fullmatch(r"(.+?)[\s:=]+([-+]?[0-9]{1,6})", text)):
            raise UnreadableError(f"End with a number, as in “{verb} {self._words.tracks[0]} 3”.")
        side, name = keyword_reader(self._title.sides)(match[1])
        return ev.TrackSet(one_of(name, "a track", self._words.tracks), int(match[2]), side)

    def _action(self, verb: str, text: str) -> ev.Event:
        choices = self._words.actions[verb]
        tokens = self._tokens(text)
        target = self._places(tokens[-1:], False, f"{verb} {choices[0]} 1510")
        detail = one_of(join_tokens(tokens[:-1]), f"something to {verb}", choices)
        return ev.Acted(verb, where=tuple(target), detail=detail)

    def _points(self, _verb: str, text: str) -> ev.Event:
        if not (match := _POINTS.fullmatch(text)):
            example = f'vp {self._title.sides[0]} +5 "agreed penalty"'
            raise UnreadableError(f"Give a side and a number, as in “{example}”.")
        side = one_of(match[1], "a side", self._title.sides)
        return ev.PointsAwarded(side, int(match[2] + match[3]), unquote(match[4] or "").strip())

    def _result(self, _verb: str, text: str) -> ev.Event:
        if not (result := unquote(text.removeprefix(":").strip()).strip()):
            side = self._title.sides[0]
            raise UnreadableError(f"Say how the game ended, as in “Result: {side} concedes”.")
        return ev.GameEnded(result)


_SOME_ORDERS = (
    "A move looks like “2311-2211”, an attack like “1911 vs 1811; roll 1”, "
    "and a comment goes in { braces }."
)
