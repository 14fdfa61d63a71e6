"""Reads one line into one order. Each line is read alone, so one typo costs one order."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from hexreplay_engine import events as ev
from hexreplay_engine import limits
from hexreplay_engine.data.titles import Setting
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.clauses import Clauses, keywords, one_of
from hexreplay_engine.notation.lines import QUOTED, squashed, unquote
from hexreplay_engine.notation.placements import Placements
from hexreplay_engine.notation.tokens import Token, divide, spelled
from hexreplay_engine.problems import UnreadableError, closest, quoted, unknown
from hexreplay_engine.rules.vocabulary import Vocabulary

_POINTS = re.compile(rf"(\D+?)\s*([-+]?)\s*(\d{{1,6}})\s*({QUOTED})?")
_TURN = re.compile(r"turn\s*(\d+)[\s:,.-]*", re.IGNORECASE)


class Parser(Clauses):
    def __init__(self, setting: Setting, words: Vocabulary) -> None:
        super().__init__(setting, words)
        markers = (*words.markers, *words.ground_markers, *words.hex_markers)
        self._verbs: dict[str, Callable[[str, str], o.Order]] = {
            "place": Placements(setting, words).read,
            "terrain": self._terrain,
            "vp": self._points,
            "Result": self._result,
            **dict.fromkeys(("enter", "exit", *words.aftermath), self._move),
            **dict.fromkeys((*words.landings, *words.moves), self._move),
            **dict.fromkeys(words.attacks, self._named_attack),
            **dict.fromkeys(words.deeds, self._deed),
            **dict.fromkeys(("send",) if words.boxes else (), self._sending),
            **dict.fromkeys(("track",) if words.tracks else (), self._track),
            **dict.fromkeys(("eliminate", "reduce", "restore", *words.markers), self._change),
            **dict.fromkeys(words.combats, self._targeted),
            **dict.fromkeys((*words.ground_markers, *words.hex_markers), self._ground_marker),
            **{f"end {marker}": self._unmarking for marker in markers},
            **dict.fromkeys(words.actions, self._action),
        }
        self._verb = keywords(self._verbs)
        self._phases: dict[str, tuple[str, str]] = {
            phase: ("", phase) for phase in words.opening_phases
        } | {
            f"{side} {phase}": (side, phase) for side in self._title.sides for phase in words.phases
        }
        self._phases |= {phase: ("", phase) for phase in words.phases}
        for other, phase in words.phase_words.items():
            self._phases |= {f"{s} {other}".strip(): (s, phase) for s in ("", *self._title.sides)}
        self._phase = keywords(self._phases)

    def parse(self, text: str) -> o.Order:
        limits.ORDER.check(len(text))
        if move := self.plain_move(text):
            return move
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
            return parts.rolls[0] if parts == o.Parts(rolls=parts.rolls[:1]) else parts
        close = closest(tokens[0].text, [*self._verbs, "roll", "Turn"]) if tokens else None
        if ("arrow" in kinds or {"dash", "hex"} <= kinds) and not close:
            return self._move("move", text)
        close = closest(text, self._phases) or close
        advice = f"Did you mean “{close}”?" if close else self._like(_SOME_ORDERS)
        raise UnreadableError(f"{quoted(text)} is not an order. {advice}")

    def plain_move(self, text: str) -> o.Move | None:
        """Most lines are only hexes and dashes, and need none of the work of the general case."""
        how, _, path = text.rpartition(" ")
        start, *rest = labels = path.split("-")
        known = not how or how in self._words.aftermath
        if (
            known
            and rest
            and len(text) <= limits.ORDER.most
            and all(map(self._map.grid.neighbours.__contains__, labels))
        ):
            return o.Move(how or "move", (o.Name(start),), tuple(rest))
        return None

    def _heading(self, text: str) -> o.Heading:
        turn = None
        if match := _TURN.match(text):
            turn, text = int(match[1]), text[match.end() :]
            if not 1 <= turn <= 999:
                raise UnreadableError("Turns are numbered from 1 to 999. Check the number.")
        name, rest = self._phase(text) if text else (next(iter(self._phases)), "")
        if not name:
            raise unknown(f"a phase of {self._title.name}", text, self._phases)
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
            self._parts(tail) if how in (*self._words.landings, *self._words.moves) else o.Parts()
        )
        if len(tail) != len(parts.rolls):
            raise UnreadableError(f"{quoted(tail[-1])} cannot follow a move. Give it its own line.")
        return o.Move(
            how,
            self._names(tokens[:start], example) if start or not arrives else (o.Name(),),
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
        sides = divide(tokens, "versus")
        if len(sides) > 2:
            raise UnreadableError(f"An attack has one “vs”, as in “{example}”.")
        defenders = self._names(sides[1], example)
        if self._part(head)[0] in self._words.leading_support:
            return o.Attack(kind, (), defenders, self._parts([spelled(sides[0]), *tail]))
        return o.Attack(kind, self._names(sides[0], example), defenders, self._parts(tail))

    def _targeted(self, verb: str, text: str) -> o.Attack:
        head, *tail = self._clauses(text)
        targets = self._names(self._tokens(head), f"{verb} 1811; roll 1")
        if len(targets) > 1:
            raise UnreadableError(f"Each “{verb}” has one target. Give each its own line.")
        return o.Attack(verb, (), targets, self._parts(tail))

    def _change(self, verb: str, text: str) -> o.Change:
        return o.Change(verb, self._names(self._tokens(text), f"{verb} 1911"))

    def _terrain(self, _verb: str, text: str) -> ev.Event:
        tokens = self._tokens(text)
        at = next((at for at, token in enumerate(tokens) if token.kind == "word"), len(tokens))
        chart = self._title.terrain
        kind = one_of(spelled(tokens[at:]), "a kind of terrain", [*chart, *self._map.regions])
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
            return o.Change(marker, self._change(verb, text).units, on=False)
        return replace(self._ground_marker(marker, text), on=False)

    def _deed(self, verb: str, text: str) -> o.Deed:
        head, *tail = [""] * text.startswith(";") + self._clauses(text)
        words = re.match(rf"({self._words.deeds[verb]})(?![\w/.-])", head, re.IGNORECASE)
        sides = {side.lower(): side for side in self._title.sides}
        detail = " ".join(sides.get(w, w) for w in words[1].lower().split()) if words else ""
        tokens = [
            Token("comma", ",") if token.kind == "versus" else token
            for token in self._tokens(head[words.end() :] if words else head)
        ]
        at = next((n for n, each in enumerate(tokens) if each.text.lower() == "at"), len(tokens))
        named, places = tokens[:at], divide(tokens[at + 1 :], "comma") if tokens[at:] else []
        example = self._like(f"{verb} 1010 at 1011; roll 3")
        where = [p for group in places for p in self._places(group, len(group) > 1, example)]
        valid = self._words.outcomes.get(verb)
        outcome = valid.read(tail.pop()) if valid and tail and not self._part(tail[-1])[0] else ""
        parts = self._parts(tail)
        if parts != o.Parts(rolls=parts.rolls, result="" if valid else parts.result):
            raise UnreadableError(f"Only rolls and an outcome can follow, as in “{example}”.")
        units = self._names(named, example) if named else ()
        return o.Deed(verb, detail, units, tuple(where), parts.rolls, outcome or parts.result)

    def _sending(self, verb: str, text: str) -> o.Deed:
        example = f"{verb} 1010 to {self._words.boxes[0]}"
        if not (match := re.fullmatch(r"(.+?)\s*(?:\bto\b|->)\s*(.+)", text, re.IGNORECASE)):
            raise UnreadableError(f"Name the units and the box, as in “{example}”.")
        box = one_of(match[2], "a box", self._words.boxes)
        return o.Deed(verb, units=self._names(self._tokens(match[1]), example), box=box)

    def _track(self, verb: str, text: str) -> ev.Event:
        if not (match := re.fullmatch(r"(.+?)[\s:=]+([-+]?[0-9]{1,6})", text)):
            raise UnreadableError(f"End with a number, as in “{verb} {self._words.tracks[0]} 3”.")
        side, name = keywords(self._title.sides)(match[1])
        return ev.TrackSet(one_of(name, "a track", self._words.tracks), int(match[2]), side)

    def _action(self, verb: str, text: str) -> ev.Event:
        choices = self._words.actions[verb]
        tokens = self._tokens(text)
        target = self._places(tokens[-1:], False, f"{verb} {choices[0]} 1510")
        detail = one_of(spelled(tokens[:-1]), f"something to {verb}", choices)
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
