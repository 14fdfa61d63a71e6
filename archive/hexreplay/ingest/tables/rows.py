"""Rewrites the rows of a turn record in the notation."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from hexreplay.ingest.tables import cells
from hexreplay.ingest.tables.combat_moves import CombatTracker, labels_in
from hexreplay_engine.notation.lexicon import VERSUS
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.problems import UnreadableError, quoted
from hexreplay_engine.referee.combat import AFTERMATH
from hexreplay_engine.titledata.library import Library
from hexreplay_engine.titles.registry import RULEBOOKS

Fields: TypeAlias = defaultdict[str, str]

_VERBS = {
    "move": r"m|mv|mov(e[sd]?|ement)",
    "attack": r"a|att|attack(s|ed)?|combat|assault",
    "retreat": r"ret|retreat(s|ed)?",
    "advance": r"adv|advance[sd]?(aftercombat)?",
    "displace": r"displace([sd]|ment)?",
    "enter": r"enter(s|ed)?|entry|arriv(es?|al)|reinf(orce(ments?)?)?",
    "exit": r"exit(s|ed)?",
    "eliminate": r"elim(inat(e[sd]?|ion))?|dead(pile)?|destroyed|killed|loss|lost",
    "place": r"place[sd]?|setup|deploy(s|ed|ment)?",
    "hold": r"holds?|stays?|nomove|pass(es)?",
}
_OFF_MAP = re.compile(r"off(the)?(map|board)?|reserve|waiting")
_SECTION = re.compile(
    r"(?i)\W*(?:(?:game[- ]?turn|turn|gt)\W*(?P<turn>\d+))?\W*(?P<side>[a-z]+\b)??\W*"
    r"(?P<phase>(?:movement|combat|special weapons)(?: phase)?(?: \(\w+\))?)?\W*"
)
_MOVEMENT = re.compile(r"(?i)\bm(?:o?v|\b)")
_CHANGES = ("eliminate", "reduce", "restore")
_HEX_FIELDS = ("from", "to", "path", "via", "attackers", "defenders", "barrage", "fpf")
_AFTER_COMBAT = ("eliminated", "retreat", "advance")


def _verb(cell: str) -> str:
    word = squashed(cell)
    return next((verb for verb, forms in _VERBS.items() if re.fullmatch(forms, word)), "")


def _verb_in(order: str) -> str:
    """What kind of order a cell holds, where it is written out whole."""
    if re.search(rf"(?i)\b{VERSUS}", order):
        return "attack"
    return _verb(order.partition(" ")[0]) or ("move" if re.match(r"\d.*[->]", order) else "")


def _off_map(cell: str) -> bool:
    return bool(_OFF_MAP.fullmatch(squashed(cell)))


def _route(row: Fields) -> str:
    """From, the path and To, whether or not the path repeats its ends."""
    start, end = row["from"], row["to"]
    link = "-" if row["path"] else " -> "
    way = re.sub(r"(?<=\d)(?: ?[,;/] ?| )(?=\d)", link, row["path"] or row["via"])
    stops = labels_in(way)
    before = [start] if start and [start] != stops[:1] else []
    after = [end] if end and [end] != stops[-1:] else []
    return link.join(filter(None, (*before, way, *after)))


def _list(cell: str) -> str:
    return re.sub(r"(?<=\d{4})(?: ?[;+&/] ?| and | )(?=\d{4})", ", ", cell)


class RowTranslator:
    """Remembers the turn, side and phase, which are often filled in only where they change."""

    def __init__(self, library: Library) -> None:
        titles = [library.title(name) for name in library.title_ids()]
        self._factors = [(squashed(side), t.factors(side)) for t in titles for side in t.counters]
        self.sides = [side.lower() for title in titles for side in title.sides]
        others = (word for title in titles for words in title.side_words.values() for word in words)
        self._side_words = {*self.sides, *map(str.lower, others)}
        words = [rulebook.vocabulary for rulebook in RULEBOOKS.values()]
        self._opening = {squashed(phase) for each in words for phase in each.opening_phases}
        self._combats = {verb for each in words for verb in each.combats}
        self._markers = {verb for each in words for verb in each.markers}
        self._turn = self._side = self._phase = self._heading = ""
        self._phases_given = False
        self._battles = CombatTracker()

    def orders(self, given: Mapping[str, str]) -> list[str]:
        """The lines that a row stands for, after a heading if it begins a phase."""
        row: Fields = defaultdict(str, {name: cells.plain(cell) for name, cell in given.items()})
        if _verb(row["phase"]) not in ("", "move", "attack"):
            row["action"], row["phase"] = row["action"] or row["phase"], ""
        if _verb(row["turn"]) == "place":
            row["action"], row["turn"] = "place", ""
        if row["order"].isdecimal():  # A column headed Move may only count the rows.
            row["order"] = ""
        verb = self._action(row)
        heading = self._headed(row, verb or _verb_in(row["order"]))
        self._mend(row)
        after = [order for name in _AFTER_COMBAT for order in self._after(name, row)]
        return list(filter(None, [heading, self._order(row, verb), *after]))

    def section(self, text: str) -> dict[str, str]:
        """The fields of a row such as “Turn 2: Israeli Movement”. Empty if it is no heading."""
        found = _SECTION.fullmatch(text[:100])
        fields = {name: each for name, each in found.groupdict().items() if each} if found else {}
        return fields if "side" not in fields or fields["side"].lower() in self._side_words else {}

    def _action(self, row: Fields) -> str:
        verb = _verb(row["action"]) or row["action"].lower()
        if verb in ("", "move"):
            if _off_map(row["from"]) or _verb(row["from"]) == "enter":
                verb, row["from"] = "enter", ""
            elif _off_map(row["to"]) or _verb(row["to"]) in ("exit", "eliminate"):
                verb, row["to"] = _verb(row["to"]) or "exit", ""
            elif row["attackers"] or row["defenders"]:
                verb = "attack"
            elif row["to"] or row["path"]:
                verb = "move"
            elif _verb(row["result"]) == "eliminate" and (row["unit"] or row["from"]):
                verb, row["result"] = "eliminate", ""
        for end in ("from", "to"):
            row[end] = "" if _off_map(row[end]) else row[end]
        return verb

    def _headed(self, row: Fields, verb: str) -> str:
        turn = cells.turn(row["turn"]) or self._turn
        start = labels_in(cells.hexes(row["from"] or row["path"]))[:1]
        if verb == "move" and turn == self._turn and not _MOVEMENT.search(row["phase"]):
            in_combat = self._battles.begun and self._phases_given
            if in_combat or (start and self._battles.involves(start[0])):
                return ""
        # The Side of a retreat or a loss is the unit's, and not the phasing player's.
        if verb in (*AFTERMATH, "eliminate") and self._battles.begun and turn == self._turn:
            return ""
        self._turn, self._side = turn, row["side"] or self._side
        self._phases_given |= bool(row["phase"])
        if row["phase"]:
            named = {"move": "Movement", "attack": "Combat"}
            self._phase = named.get(_verb(row["phase"]), row["phase"])
        elif not self._phases_given and verb in ("move", "enter", "exit", "attack"):
            self._phase = "Combat" if verb == "attack" else "Movement"
        shared = squashed(self._phase) in self._opening
        side = "" if shared or squashed(self._side) in squashed(self._phase) else self._side
        heading = " ".join(filter(None, (turn and f"Turn {turn}", side, self._phase)))
        repeated = squashed(heading) == squashed(self._heading) and verb != "phase"
        if repeated or verb == "place" or not self._phase or not (turn or self._side):
            return ""
        self._heading, self._battles = heading, CombatTracker()
        return heading

    def _mend(self, row: Fields) -> None:
        wanted = squashed(row["side"] or self._side)
        own = [factors for side, factors in self._factors if side == wanted]
        known = set[str]().union(*(own or (factors for _, factors in self._factors)))
        for name in ("unit", "attackers"):
            row[name] = cells.factors(row[name], known)
        # Beside a hex, a number in the Unit column is a designation.
        for name in (*_HEX_FIELDS, *_AFTER_COMBAT, *([] if row["from"] else ["unit"])):
            row[name] = cells.hexes(row[name])
        row["odds"] = cells.odds(row["odds"])
        for name in ("roll", "air"):
            row[name] = cells.number(row[name])
        if cells.hexes(row["unit"]) in (row["from"], *labels_in(row["path"])[:1]):
            row["unit"] = ""
        elif labels_in(row["unit"]) == [row["unit"]] and not row["from"]:
            row["from"], row["unit"] = row["unit"], ""

    def _order(self, row: Fields, verb: str) -> str:
        unit = " ".join(filter(None, (row["unit"], row["from"])))
        parts = list(self._parts(row))
        if row["order"]:
            if labels_in(row["order"]) or not (unit or row["to"] or row["defenders"]):
                if len(sides := re.split(rf"(?i)\b{VERSUS}", row["order"].split(";")[0])) == 2:
                    self._battles.declare(sides[0], sides[1], row["result"])
                return "; ".join([row["order"], *parts])
            verb = _verb(row["order"]) or row["order"].lower()
        if verb == "attack" or verb in self._combats:
            return self._attack(row, verb, row["attackers"] or unit, parts)
        if verb in (*_CHANGES, *self._markers):
            head = f"{verb} {unit or row['to'] or row['defenders']}"
        elif verb == "place":
            side = row["side"] or self._side
            head = f"place {side} {row['unit']} {row['to'] or row['from'] or 'waiting'}"
        elif verb in ("phase", "hold") or not (verb or unit):
            head = ""
        else:
            head = self._move(row, verb)
        return "; ".join(filter(None, (head, *parts)))

    def _move(self, row: Fields, verb: str) -> str:
        route = _route(row)
        if verb in ("", "move") and not (row["to"] or row["path"]):
            what = quoted(row["unit"] or row["from"] or row["action"])
            raise UnreadableError(f"This row does not say where {what} goes. Fill in To.")
        if verb == "move" and row["from"] == row["to"] and not (row["path"] or row["via"]):
            return ""
        if verb == "move" or verb in AFTERMATH:
            told = self._battles.verb(labels_in(route))
            pushed = self._battles.begun and self._phases_given
            verb = verb if verb in AFTERMATH else told or ("displace" if pushed else "")
            if not (row["from"] or row["path"]):
                if not row["unit"]:
                    raise UnreadableError("This row does not say which unit moves. Fill in From.")
                route = f"-> {route}"
        return " ".join(filter(None, (verb, row["unit"], route)))

    def _attack(self, row: Fields, verb: str, attackers: str, parts: list[str]) -> str:
        defenders = row["defenders"] or row["to"]
        if not defenders:
            raise UnreadableError("This row does not say who is attacked. Fill in Defenders.")
        if row["defenders"] and (row["to"] or row["path"]):
            raise UnreadableError("This row holds a move and an attack. Give each its own row.")
        self._battles.declare(attackers, defenders, row["result"])
        if verb == "attack" and not attackers:
            lead = next((part for part in parts if re.match(r"(?i)barrage|air", part)), None)
            if not lead:
                raise UnreadableError("This row does not say who attacks. Fill in Attackers.")
            parts.remove(attackers := lead)
        head = f"{_list(attackers)} vs" if verb == "attack" else verb
        return "; ".join([f"{head} {_list(defenders)}", *parts])

    def _parts(self, row: Fields) -> Iterator[str]:
        for name, word in (("barrage", "barrage"), ("air", "air"), ("fpf", "FPF")):
            yield from [f"{word} {_list(row[name])}"] if row[name] not in ("", "0") else []
        yield from filter(None, map(str.strip, row["support"].split(";")))
        yield from filter(None, (row["table"], row["odds"] and f"odds {row['odds']}"))
        if row["roll"]:
            yield f"roll {row['roll']}" if row["roll"][0].isdigit() else row["roll"]
        yield from filter(None, [row["result"]])

    def _after(self, name: str, row: Fields) -> Iterator[str]:
        """The columns beside an attack that say what came of it, with semicolons between units."""
        for each in filter(None, map(str.strip, row[name].split(";"))):
            if name == "eliminated":
                yield f"eliminate {_list(each)}"
                continue
            attackers, defenders = labels_in(row["attackers"]), labels_in(row["defenders"])
            beaten_back = row["result"].upper().startswith("A")
            movers = attackers if beaten_back == (name == "retreat") else defenders
            stops = labels_in(each)
            starts = movers if name == "advance" else attackers + defenders
            if not defenders or (len(stops) > 1 and stops[0] in starts):
                yield f"{name} {each}"
            elif len(movers) == 1 and stops:
                yield f"{name} {movers[0]}{'-' if len(stops) > 1 else ' -> '}{each}"
            else:
                raise UnreadableError(
                    f"This row does not say which unit is to {name}. Begin the path with its hex."
                )
