"""Rewrites an order as people type it into the strict notation. It never asks the board."""

import re
from itertools import pairwise

from hexreplay_engine.notation.lexicon import (
    HEX,
    NUMBERS,
    ROLL,
    TURN,
    UNIT_ID,
    VERSUS,
    Lexicon,
    words_pattern,
)
from hexreplay_engine.notation.lines import QUOTED, squashed, strip_decoration
from hexreplay_engine.problems import UnreadableError
from hexreplay_engine.referee.vocabulary import Vocabulary

_LABEL = r"(?<![\w.])\d\d\.?\d\d(?!\d)"
_HELD = "\ue000"
"""Stands for a quoted text, which is never rewritten."""
_LEAD_IN = re.compile(
    r"(?:(?:attack|combat|battle|move)\s*(?:\d\d?|[a-z])\s*(?:[:)]|\.\s|-\s)\s*"
    r"|(?:i|we|i['’]ll|will|then|now|and|so|next|finally|also)\b[ ,]*)*",
    re.I,
)
_HEADING_GLUE = re.compile(
    r"['’]s\b|\b(?:(?:inter)?phase|player|turn|table|crt|of|the|on|using)\b|[\W_]+", re.I
)
_PHASE_WORDS = {"Movement": ("move", "moves", "mvt", "mvmt"), "Combat": ("attacks", "combats")}
_RATIO = r"\d{1,3}(?:\.\d)?\s*(?::|-|to|vs?\.?)\s*\d\d?(?:\.\d)?(?![\d/-]|\.\d)"
_DIFFERENCE = r"[-+]\s?\d\d?(?:,\d\d?(?!\d))?(?!\d|[.-]\d)"
_ODDS = re.compile(
    rf"""(?<=[\s;,]) (?: (?:at|on|@)\s* (?:the\s+)? )?
    (?: (?:odds|diff(?:erential)?|col(?:umn)?)\b\.?\s*(?:of|are|is|[:=])?\s* (?P<named>) )?
    (?: \d\d?\s*(?:vs?\.?|to|[-:])\s*\d\d?\s*=\s* (?P<summed>) )?
    (?P<odds> {_RATIO} | {_DIFFERENCE} | (?<!\S)0(?![\w.-])
        | (?(named)\d\d?\b|(?(summed)\d\d?\b|(?!))) )
    (?: \s*(?:odds|diff(?:erential)?|col(?:umn)?)\b )?""",
    re.I | re.X,
)
_NOISE = re.compile(r"\b(?:hex(?:es)?|the|my|units?|stack|reinforcements?)\b(?!-)\s*", re.I)
_STEP_LOST = re.compile(r"\b(?:los(?:es?|t)|takes?) (?:a|one|1) step(?: loss)?\b", re.I)
_PATH = re.compile(rf"{_LABEL}(?:(?:\s*[,>/]\s*|\s+){_LABEL})+")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_NTH_TURN = re.compile(
    rf"\b(?:(\d\d?)(?:st|nd|rd|th)|({words_pattern(_ORDINALS.split())})) (?:game[ -]?)?turn\b",
    re.I | re.A,
)
_NEXT_PATH = re.compile(
    rf"((?:[->]|\bto)\s*{HEX})[\s,:/]+(?:(?:and|then)\s+)*"
    rf"(?={HEX}\s*(?:[-=>]|(?:in)?to\b)[\s>-]*\d\d\.?\d)",
    re.I,
)


def _ordinal(word: str) -> int:
    return _ORDINALS.split().index(word.lower()) + 1


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    values = {word: value for value, word in enumerate(NUMBERS, 1)} | {"thirty": 30}
    return sum(values.get(word, 0) for word in re.split(r"[ -]", text.casefold()))


class Normalizer:
    """Rewrites loosely typed orders in the strict notation."""

    def __init__(self, lexicon: Lexicon, words: Vocabulary) -> None:
        self._lexicon = lexicon
        self._words = words
        self._ways = ("enter", "exit", *words.aftermath, *words.moves)
        self._phases = {squashed(phase): phase for phase in lexicon.phases}
        self._phases |= {squashed(other): phase for other, phase in words.phase_words.items()}
        for phase, others in _PHASE_WORDS.items():
            self._phases |= dict.fromkeys(others if phase in words.phases else (), phase)
        self._side = re.compile(rf"(?<![\w-]){words_pattern(lexicon.sides)}(?![\w-])", re.I)
        self._table = re.compile(
            rf"(?:\b(?:on|using)\s+(?:the\s+)?)?\b({words_pattern(words.tables)})\b(?:\s+(?:table|crt)\b)?",
            re.I,
        )
        self._verb = re.compile(
            r"(?<![\w-])(?:(?:is|are)\s+)?"
            rf"({words_pattern([*lexicon.verbs, 'move', 'moves', 'moved'])}"
            r"|goes)(?![^\W\d]|-\w)[\s:]*",
            re.I,
        )
        parts = words_pattern([*lexicon.parts, "roll", "odds"])
        self._part = re.compile(
            rf"(?:\b(?:with|plus|and)\s+|\+\s*)?(?<![\w-])({parts})(?![^\W\d]|-\w)"
            r"(?:\s*(?:[:=]|(?:from|by|of|support)\b))*",
            re.I,
        )
        self._points = re.compile(
            rf"(?<=[;,(+\s])(?<!roll )(\d\d?)\s+({words_pattern(words.point_support)})"
            r"(?:\s+(?:points?|pts?))?\b(?![\s:]*\d)",
            re.I,
        )
        results = words_pattern(words.results)
        self._result = re.compile(
            rf"(?:(?:\bresult\b(?:\s+is)?[\s:=]*|=+>?|-*>|\s-|\b(?:gives|for an?|so)\b)\s*)?"
            rf"(?<![^\s;,:=>(-])({results})(?![\w/-])",
            re.I,
        )
        self._roll = re.compile(
            rf"(?:\b(?:i|we)\s+)?(?<![^\W\d])(?!{results}(?!\s*[:=]?\s*\d)\b){ROLL}"
            rf"(\d+|(?:{'|'.join(NUMBERS[:12])})\b)(?:\s*(?:\+|and|&)\s*(\d)\b(?:\s*=\s*(\d+))?)?",
            re.I,
        )
        self._next_order = re.compile(
            rf"(?:[;,]|\.\s|\s(?=and|then))\s*(?:(?:and|then)\s+)*(?=(?:{words_pattern(lexicon.verbs)})\s"
            rf"|{HEX}\s+(?:is\s+)?{words_pattern(lexicon.verbs)}\b)|;\s*(?={HEX}\s*(?:[->]|to\b))",
            re.I,
        )

    def normalize(self, line: str) -> list[str]:
        """The orders of one line. What is not understood is left as it is, for the parser."""
        quotes = iter(re.findall(QUOTED, line))
        text = " ".join(re.sub(QUOTED, _HELD, line.replace(_HELD, "")).split())
        text = re.sub(r"\*(?!$)", "", strip_decoration(text)).rstrip(".!: ")
        text = self._side.sub(lambda match: self._lexicon.sides.get(match[0].lower(), ""), text)
        if heading := self.heading(text):
            return [heading]
        orders = []
        before, colon, after = text.partition(":")
        if colon and (heading := self.heading(before)) and before.lower() != "move":
            orders, text = [heading], after.strip()
        elif colon and before.strip() in self._lexicon.sides.values():
            text = after.strip()
        verb = ""
        for part in self._next_order.split(_NEXT_PATH.sub(r"\1; ", text)):
            order = self._order(part)
            # In "retreat 1811-1711, 1812-1713" the verb is for both.
            orders.append(f"{verb} {order}" if verb and re.match(_LABEL, order) else order)
            verb = next((each for each in self._ways if orders[-1].startswith(f"{each} ")), "")
        return [re.sub(_HELD, lambda _: next(quotes, ""), order) for order in orders]

    def heading(self, text: str) -> str:
        """The turn, the side, the phase and the table, in any order; empty if there is more."""
        text = _NTH_TURN.sub(lambda nth: f"turn {nth[1] or _ordinal(nth[2])}", text)
        turn, side, table = (
            re.search(TURN, text, re.I),
            self._side.search(text),
            self._table.search(text),
        )
        for found in filter(None, (turn, side, table)):
            text = text.replace(found[0], " ", 1)
        rest = squashed(_HEADING_GLUE.sub("", text))
        phase = self._phases.get(rest, "")
        whose = self._lexicon.sides.get(side[0].lower(), "") if side else ""
        if _HELD in text or (rest and not phase):
            return ""
        if not phase and not turn and not (side and "turn" in text.lower()):
            return ""
        if not (turn or side) and rest in ("move", "mvt", "mvmt"):
            return ""
        if whose and not phase:
            phase = self._words.main_phase
        number = f"Turn {_number(turn[1])}" if turn else ""
        return " ".join(filter(None, (number, whose, phase, table and f"({table[1]})")))

    def _order(self, text: str) -> str:
        text = text[_LEAD_IN.match(text).end() :]  # type: ignore[union-attr]
        text = _STEP_LOST.sub("reduced", _NOISE.sub("", text))
        text = re.sub(r"\b[^\W\d]+s\b(?!-)", self._singular, text)
        text = re.sub(
            r"(?<=\d)(?=(?:to|vs?)\.?\d)|(?:(?<=\dto)|(?<=\dv)|(?<=\dvs))(?=\d)", " ", text
        )
        text = re.sub(rf"(?i)(\b{VERSUS}.*)\[(\d\d?(?:\+\d)?)\]", r"\1 roll \2", text)
        text = self._roll.sub(self._as_roll, self._padded(text))
        text = re.sub(r"^(?:attack|combat|battle)\s*:\s*", "", text, flags=re.I)
        verb, text = self._lead(text)
        if verb in ("place", "terrain", "vp"):
            return f"{verb} " + re.sub(rf"\b(?:at|in|on)\s+(?={_LABEL})", "", text, flags=re.I)
        if verb in (*self._words.title_actions, "send", "track"):
            text = re.sub(r"[\s,:;]*\b(roll [\d+]+)[\s,:;=]*", r"; \1; ", text).removesuffix("; ")
            return f"{verb} {text}".strip()
        if told := re.fullmatch(r"result\s*[:=]?\s*(.+)", text, re.I):
            text = self._words.result(told[1]) or text
        attack = verb in ("", *self._words.attacks) and re.search(
            rf"(?<![^\W\d]){VERSUS}", text, re.I
        )
        if attack or verb in self._words.combats:
            return f"{verb} {self._attack(text)}".strip()
        unlisted = re.match(r"result\b", text, re.I) and not self._result.match(text)
        if not verb and (unlisted or self._words.result(text)):
            return text
        loose = not verb and self._clauses(f" {text}")
        if loose and loose[0] == ";":
            return loose.lstrip("; ")
        head, _, tail = (self._clauses(text) if "roll" in text else text).partition(";")
        moves = verb in ("", *self._ways)
        head = self._path(head) if moves or verb in self._words.landings else self._list(head)
        return f"{verb} {head}{tail and ';'}{tail}".strip()

    def _singular(self, word: re.Match[str]) -> str:
        plural, names = word[0].lower(), self._lexicon.names
        return word[0][:-1] if plural[:-1] in names and plural not in names else word[0]

    def _padded(self, text: str) -> str:
        """Leading zeros come back, unless the hex would then be far from its place in a path."""
        lexicon = self._lexicon

        def pad(match: re.Match[str]) -> str:
            label = lexicon.hex(match[0])
            before, after = text[: match.start()], text[match.end() :]
            if (
                not label
                or len(match[0]) == len(label)
                or re.search(r"(?<!\d)(?:\d\d?/|\+)$", before)
            ):
                return match[0]
            head, tail = re.search(r"[\w/]*$", before[-40:]), re.match(r"[\w/]*", after)
            word = f"{head[0] if head else ''}{match[0]}{tail[0] if tail else ''}"
            if word.lower() in lexicon.names and not re.search(r"(?:[->]|\bto)\s*$", before):
                return match[0]
            beside = [
                *re.findall(rf"({HEX})\s*-\s*$", before),
                *re.findall(rf"^\s*-\s*({HEX})", after),
            ]
            others = list(filter(None, map(lexicon.hex, beside)))
            return match[0] if others and lexicon.grid.nearest(label, others) > 2 else label

        return re.sub(HEX, pad, text)

    def _as_roll(self, match: re.Match[str]) -> str:
        first, second, total = _number(match[1][:9]), match[2], match[3]
        if total and _number(total[:9]) != first + int(second):
            return match[0]
        return f" roll {first}+{second}" if second else f" roll {first}"

    def _lead(self, text: str) -> tuple[str, str]:
        """The verb, whether it stands before its unit or after, and the rest."""
        text = text.strip()
        match = self._verb.search(text)
        if not match or text.lower().startswith("end "):
            return "", text
        if match.start() and (
            ";" in text[: match.start()] or re.search(rf"\b{VERSUS}", text, re.I)
        ):
            return "", text
        verb = self._lexicon.verbs.get(match[1].lower(), "")
        if verb.lower() in self._lexicon.names and (
            match.start() or re.search(rf"{_LABEL}\s*(?:[->]|to)", text)
        ):
            return "", text  # "Chinese guerrilla 1010-1011" names a unit.
        unit, rest = text[: match.start()].strip(), text[match.end() :]
        unit = re.sub(rf"\b(?:at|in|on)\s+(?={_LABEL}$)", "", unit)
        start = re.search(rf"{_LABEL}$", unit)
        if start and re.match(_LABEL, rest):
            return verb, unit.removesuffix(start[0]) + rest if rest.startswith(start[0]) else (
                f"{unit}>{rest}"
            )
        return verb, f"{unit} {rest}".strip()

    def _list(self, text: str) -> str:
        text = re.sub(rf"\b(?:at|in|on|from)\s+(?={_LABEL})", "", text, flags=re.I)
        text = re.sub(r"\s*(?:,\s*)?(?:\band\b|&|\+)\s*", ", ", text, flags=re.I)
        return re.sub(r"[()]", " ", text).strip(" ,:").removesuffix(" -")

    def _attack(self, text: str) -> str:
        turned = re.match(
            r"(?:attack\w*|assault)\s+(?:on\s+)?(.+?)\s+(?:with|from|by)\s", text, re.I
        )
        if turned and not re.search(VERSUS, turned[1], re.I):
            attackers, _, tail = self._clauses(text[turned.end() :]).partition(";")
            text = f"{attackers} vs {turned[1]};{tail}"
        else:
            text = re.sub(r"^attack\s+(?:with\s+)?", "", text, flags=re.I)
        found = re.search(rf"(?<![^\W\d]){VERSUS}(?:\s+(?:on|against|vs\.?)(?!\w))?", text, re.I)
        attackers, rest = (text[: found.start()], text[found.end() :]) if found else ("", text)
        target = re.match(rf".*?(?:{_LABEL}|{UNIT_ID})", rest)
        named = target.end() if target else 0
        defenders, *parts = (rest[:named] + self._clauses(rest[named:])).split(";")
        if re.search(r"(?i)\bfrom\b", defenders):
            raise UnreadableError("Name the attackers first, as in “1911 vs 1811”.")
        attackers, *support = self._part.sub(r"; \1 ", attackers).lstrip("; ").split(";")
        head = f"{self._hexes(attackers)} vs " if found else ""
        clauses = (head + self._hexes(defenders), *map(self._hexes, support), *parts)
        return "; ".join(clause.strip() for clause in clauses if clause.strip())

    def _hexes(self, text: str) -> str:
        return re.sub(rf"({_LABEL})(?:\s+|\s*/\s*)(?={_LABEL})", r"\1, ", self._list(text))

    def _clauses(self, text: str) -> str:
        """Puts a semicolon before each part of an attack."""
        text = self._points.sub(r"\2 \1", re.sub(r"[()\[\]]|\.\s", " ; ", text))
        text = self._table.sub(r"; \1;", self._result.sub(r"; \1;", text))
        text = _ODDS.sub(self._as_odds, text)
        text = self._part.sub(r"; \1 ", text)
        first, *rest = text.split(";")
        clauses = [
            self._hexes(each) if re.search(_LABEL, each) else each.strip(" ,:-") for each in rest
        ]
        head = first.rstrip(" ,:-") if rest else first
        return "; ".join([head, *(" ".join(each.split()) for each in clauses if each)])

    def _as_odds(self, match: re.Match[str]) -> str:
        before, after = match.string[: match.start()], match.string[match.end() :]
        # Factors of two numbers stand before a hex, and a second die after the first.
        if re.match(rf"\s*{_LABEL}", after) or re.search(r"roll \d+\s*$", before):
            return match[0]
        if any(before.lower().rstrip().endswith(part.lower()) for part in self._lexicon.parts):
            return match[0]
        odds = re.sub(r"(?<=\d)(?:-|to|vs?\.?)", ":", "".join(match["odds"].lower().split()))
        return f"; odds {odds};"

    def _path(self, text: str) -> str:
        text = re.sub(rf"\b(?:at|in|on|from)\s+(?={_LABEL})", "", text, flags=re.I)
        text = re.sub(rf"\(\s*({_LABEL})\s*\)|\((\d\d?[-/][\d/-]+)\)", r" \1\2 ", text)
        text = re.sub(r"\s*(?:=+>+|>>+)\s*|\s+into\s+", " -> ", text, flags=re.I)
        text = re.sub(r"\s*-{2,}\s*(?![->])", "-", text)
        if via := re.search(rf"\s*(?:to|->|>)\s*({_LABEL}),?\s+(?:via|through)\s+(.*)", text, re.I):
            text = f"{text[: via.start()]}>{re.sub(r'(?i), |-| and ', '>', via[2])}>{via[1]}"
        text = re.sub(rf"({_LABEL})\s*(?::|,?\s*then(?: to)?\b)\s*(?={_LABEL})", r"\1>", text)
        text = re.sub(rf":\s*(?={_LABEL})", " ", text)
        text = _PATH.sub(self._as_path, text)
        return re.sub(r"(?<!-)(?<!-\s)>", " -> ", text).strip(" ,")

    def _as_path(self, match: re.Match[str]) -> str:
        """Hexes that touch are a whole path. Where they do not, only an arrow makes them one."""
        grid = self._lexicon.grid
        labels = [grid.find(label) for label in re.findall(_LABEL, match[0])]
        if not all(labels):
            return re.sub(r"[\s,>/]+", "-", match[0])
        hexes = list(filter(None, labels))
        touching = [other in grid.neighbours[one] for one, other in pairwise(hexes)]
        if ">" not in match[0]:
            before, after = match.string[: match.start()], match.string[match.end() :]
            linked = re.search(r"(?:[->]|\bto)\s*$", before, re.I)
            if len(hexes) == 2 and not linked and re.match(r"\s*(?:-|>|to\b)", after, re.I):
                return match[0]  # Two units, and then where they go.
            for one, other in pairwise(hexes):
                if all(other not in each.neighbours[one] for each in (grid, grid.restaggered())):
                    raise UnreadableError(
                        f"{one} does not touch {other}, so this may not be a path. If it is one, "
                        f"write “{one} -> {other}”."
                    )
            return "-".join(hexes)
        links = ("-" if touches else " -> " for touches in touching)
        return hexes[0] + "".join(
            link + label for link, label in zip(links, hexes[1:], strict=True)
        )
