"""Reads the lines that only the position can explain: as orders, as talk, or as a question."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from hexreplay_engine import limits
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.classifier import LineClassifier
from hexreplay_engine.notation.hedges import Hedge, hedge_in, retracts
from hexreplay_engine.notation.lexicon import TURN
from hexreplay_engine.notation.lines import plain_punctuation, strip_decoration
from hexreplay_engine.notation.numbered_log import LogItem, NumberedLog, QuestionError
from hexreplay_engine.notation.sentence_orders import (
    MOTION,
    TALK,
    UNCLEAR,
    Clause,
    OrderFinder,
    Reading,
)
from hexreplay_engine.notation.sentence_parser import Phrase
from hexreplay_engine.notation.stated_losses import offering_losses
from hexreplay_engine.notation.step_builder import StepBuilder
from hexreplay_engine.problems import UnreadableError

_ACTIONS = {*MOTION, "attack", "eliminate", "reduce"}
_LONGEST_HEADING = 4
"""In phrases."""
_BEFORE_HEADING = re.compile(
    r"\b(?:ok(?:ay)?|right|so|well|anyway|and|then|now|here(?:['’]s| is| are| comes?| goes)?"
    r"|we go|with|it['’]s|this is|on ?to|time for|for|my|our|begins?|starts?|follows?|orders)\b",
    re.I,
)
_LOOSE_ROLL = re.compile(r"(?i)(?:^|\ban? |\b(?:di(?:c?e)|roll|thr[eo]w)\D*)([1-9]|1[0-2])\W*$")
_NEW_SUBJECT = re.compile(r"\b(?:mine|yours|his|your|my|the \w+ (?:\w+s|to)|he|they)\b", re.I)


def spell_out(
    classifier: LineClassifier,
    log: NumberedLog,
    builder: StepBuilder,
    items: list[LogItem],
    problems: list[tuple[int, UnreadableError]],
) -> Iterator[LogItem]:
    """Yield the items with each sentence read, and each paragraph of talk as one comment."""
    read = SentenceReader(builder, classifier, log, problems).read(items)
    return offering_losses(read, builder.state, log) if builder.state.setup.title.own else read


class SentenceReader:
    """Turns a log's sentences into orders, each once all that comes before it has been played."""

    def __init__(
        self,
        builder: StepBuilder,
        classifier: LineClassifier,
        log: NumberedLog,
        problems: list[tuple[int, UnreadableError]],
    ) -> None:
        self._state, self._classifier, self._log = builder.state, classifier, log
        self._problems = problems
        self._hint: LogItem | None = None
        """A heading that the last talk held, which counts if that side then moves."""
        self._finder = OrderFinder(
            builder.state, classifier.lexicon, classifier.words, builder.read_result
        )

    def read(self, items: Iterable[LogItem]) -> Iterator[LogItem]:
        talk: LogItem | None = None
        for given in items:
            for item in self._sentence(given) if given.sentence else (given,):
                joins = item.comment and item.continues and item.text == given.text
                if talk and joins and len(talk.text) < limits.ORDER.most:
                    talk = talk._replace(text=f"{talk.text} {item.text}")
                    continue
                if talk:
                    yield talk
                talk = item if item.comment else None
                if not talk and (placed := self._by_position(item)):
                    yield from self._with_hinted_heading(placed)
        if talk:
            yield talk

    def _with_hinted_heading(self, item: LogItem) -> Iterator[LogItem]:
        """Yield an order, after any heading that talk gave and that the order bears out."""
        hint, self._hint = self._hint, None
        if isinstance(order := item.order, o.Move):
            sides = {unit.side for unit in self._state.board.at(order.units[0].hex)}
            heading = hint and hint.order
            side = heading.side if isinstance(heading, o.Heading) and order.how == "move" else ""
            if hint and sides == {side} and side != self._state.board.side:
                mark = self._log.mark(hint.row)
                mark.kind, mark.read_as = "order", hint.text
                yield hint
            self._finder.last_reached = order.path[-1] if order.path else ""
        yield item

    def _note_hint(self, row: int, talk: str) -> None:
        """Remember the heading that some talk may hold: a side, and perhaps a turn."""
        classifier, turn = self._classifier, re.search(TURN, talk, re.I)
        words = re.findall(r"\w+", talk.lower())
        sides = {classifier.lexicon.sides[w] for w in words if w in classifier.lexicon.sides}
        if len(sides) == 1 and classifier.may_hold_heading(talk):
            text = classifier.normalizer.heading(f"{turn[0] if turn else 'turn'} {sides.pop()}")
            if parsed := classifier.attempt(text):
                self._hint = LogItem(row, *parsed.orders[0])

    def _by_position(self, item: LogItem) -> LogItem | None:
        """Return a loosely typed order as the position explains it; None if it says nothing new."""
        order, board = item.order, self._state.board
        if not (mark := self._log.mark(item.row)).judged:
            return item
        if isinstance(order, o.Heading) and order == o.Heading(None, "", board.phase):
            return None if mark.read_as.startswith(f"{item.text} |") else item
        if isinstance(order, o.Move) and order.how in ("move", "retreat", "advance") and order.path:
            if order.how != "move" and len(order.units) == 1 and not order.units[0].hex:
                units = self._finder.in_last_combats(order)
                if len(units) == 1:
                    return item._replace(
                        order=replace(order, units=(o.UnitName(words=(units[0].id,)),))
                    )
                return item
            kind = self._finder.kind_of_move(board.at(order.units[0].hex), order.path[0])
            in_combat = bool(self._state.phase_combats)
            if kind and (kind != "move" and order.how == "move" if in_combat else kind == "move"):
                text = re.sub(
                    r"^(?:retreat |advance )?", f"{kind} " * in_combat, item.text, count=1
                )
                mark.read_as = mark.read_as.replace(item.text, text)
                return item._replace(order=replace(order, how=kind))
        return item

    def _sentence(self, item: LogItem) -> Iterator[LogItem]:
        """Yield a line's orders. From the first doubt on they are only offered."""
        text = strip_decoration(plain_punctuation(item.text))
        orders: list[str] = []
        talk, sure, whole, explained = "", True, True, False
        phrases = list(self._classifier.sentences.phrases(text))
        taken_back = any(retracts(phrase.text) for phrase in phrases)
        for said, reading in self._readings(phrases):
            explained |= reading is TALK
            if reading is None or reading is TALK:
                talk += said
                continue
            parsed = [self._classifier.attempt(order) for order in reading.orders]
            sure &= reading.sure and all(parsed) and not taken_back
            whole &= bool(parsed) and all(parsed)
            orders += reading.orders
            if sure:
                self._mark(item, " | ".join(orders))
                yield from (LogItem(item.row, *each) for p in parsed if p for each in p.orders)
        error = item.sentence and item.sentence.error
        if sure and not orders and (explained or not error):
            self._note_hint(item.row, text)
            yield item._replace(comment=True)
        elif not sure or not orders:
            terse = not (orders and whole) and len(self._classifier.detector.strangers(text)) < 2
            self._problems.append(
                (item.row, error if error and terse else self._question(item, orders * whole, talk))
            )
            yield LogItem(item.row, item.text)
        elif len(talk := talk.strip(" ,;:-()")) > 3:
            yield LogItem(item.row, talk, comment=True)

    def _mark(self, item: LogItem, read_as: str) -> None:
        for row in range(item.row, item.row + (item.sentence.rows if item.sentence else 1)):
            self._log.mark(row).kind = "order"
        self._log.mark(item.row).read_as = read_as

    def _question(self, item: LogItem, orders: list[str], talk: str) -> UnreadableError:
        if not orders:
            return UnreadableError(
                "This may be an order, but it does not say plainly which unit does what. "
                "Write it like “2311 to 2111”, or put it in { braces } if it is only talk."
            )
        whole = item.sentence is not None and item.sentence.rows == 1
        return QuestionError.about(orders, talk, self._log.written(item.row).text, offer=whole)

    def _readings(self, phrases: list[Phrase]) -> Iterator[tuple[str, Reading | None]]:
        """Yield each clause's text and reading."""
        at, inherited = 0, Hedge.NONE
        while at < len(phrases):
            if phrases[at].opens or re.match(r"(?i)\W*(?:but|so)\b", phrases[at].text):
                inherited = Hedge.NONE
            heading, end = self._heading(phrases, at)
            if heading and not inherited:
                yield "", Reading((heading,))
            else:
                end = self._end_of_clause(phrases, at)
                clause = Clause(phrases[at:end], inherited)
                yield clause.text, self._reading(clause)
                # A condition governs the rest of its sentence. Other hedges only cast doubt on it.
                governs = re.match(r"(?i)\W*(?:if|unless|next turn|last turn)\b", clause.text)
                reason = re.match(r"(?i)\W*(?:since|because|as|(?:al)?though|which)\b", clause.text)
                own = Hedge.NONE if reason else hedge_in(clause.text)
                inherited = max(inherited, own if governs else min(own, Hedge.UNSURE))
            at = end

    def _reading(self, clause: Clause) -> Reading | None:
        text = re.sub(r"(?i)^\W*(?:(?:and|then|so|but)\s+)*", "", clause.text).strip(" .,;:!-()")
        if not clause.mentions and clause.parts and self._awaits(clause):
            plain = not clause.hedge and {"you", "that", "last"}.isdisjoint(clause.words)
            return Reading(("; ".join(clause.parts),), plain)
        number = _LOOSE_ROLL.search(text)
        unrolled = number and any(not combat.decided for combat in self._state.phase_combats)
        if number and unrolled and not (clause.mentions or clause.hedge):
            return Reading((f"roll {number[1]}",), sure=False)
        if found := self._finder.read(clause) or self._near_heading(clause):
            if found.sure or clause.hedge or not (strict := self._classifier.attempt(text)):
                return found
            return Reading(tuple(each for each, _ in strict.orders))
        if clause.hedge or not self._classifier.detector.likeness(text):
            return None
        strict = self._classifier.attempt(text)
        if strict and (clause.mentions or clause.cues & _ACTIONS):
            return Reading(tuple(each for each, _ in strict.orders))
        acts = clause.mentions[1:] or (clause.mentions and clause.cues & _ACTIONS)
        return UNCLEAR if acts and "state" not in clause.cues else None

    def _near_heading(self, clause: Clause) -> Reading | None:
        """Return a doubt about words that are a later turn's heading but for one of them."""
        if clause.mentions or clause.hedge or "state" in clause.cues or "your" in clause.words:
            return None
        if not (turn := re.search(TURN, clause.text, re.I)):
            return None
        classifier = self._classifier
        sides = [word for word in clause.words if word in classifier.lexicon.sides]
        strangers = classifier.detector.strangers(_BEFORE_HEADING.sub(" ", clause.text))
        if len(sides) != 1 or (len(strangers) > 1 and not clause.text.rstrip().endswith(":")):
            return None
        heading, board = classifier.normalizer.heading(f"{turn[0]} {sides[0]}"), self._state.board
        is_new = not heading.startswith(f"Turn {board.turn} {board.side} ")
        return Reading((heading,), sure=False) if heading and is_new else None

    def _awaits(self, clause: Clause) -> bool:
        """Return whether an attack is waiting for the roll or the result that a clause gives."""
        combats, result = self._state.phase_combats, self._classifier.words.result
        if any("roll" in part for part in clause.parts):
            return any(not combat.decided for combat in combats)
        return any(map(result, clause.parts)) and any(not combat.result for combat in combats[-1:])

    def _heading(self, phrases: list[Phrase], start: int) -> tuple[str, int]:
        """Return the heading that begins at a phrase, if one does, and where it ends."""
        for end in range(min(start + _LONGEST_HEADING, len(phrases)), start, -1):
            run = phrases[start:end]
            text = "".join(phrase.text for phrase in run)
            if any(p.mentions for p in run) or any(p.opens for p in run[1:]) or "?" in text:
                continue
            if not self._classifier.may_hold_heading(text):
                break
            bare, led = _BEFORE_HEADING.subn(" ", text)
            if heading := self._classifier.normalizer.heading(bare):
                sided = any(side in heading for side in self._state.setup.title.sides)
                if sided or text.rstrip().endswith(":") or (led and end == len(phrases)):
                    return heading, end
                if led and re.search(r"(?i)\b(?:now|on ?to|time for)\b", text):
                    return heading, end
        return "", start

    def _end_of_clause(self, phrases: list[Phrase], start: int) -> int:
        """Return where the order, or the talk, that begins at a phrase ends."""
        first = phrases[start]
        hexes, cues = len(first.mentions), set(first.cues)
        led = any(mention.link == "to" for mention in first.mentions)
        for end in range(start + 1, len(phrases)):
            phrase = phrases[end]
            if not any(map(str.isalnum, phrase.text)):
                continue
            only_parts = bool(phrase.parts) and not phrase.mentions
            supports = "attack" in cues and not phrase.cues & (_ACTIONS - {"move"})
            named = (mention.hex for each in phrases[start:end] for mention in each.mentions)
            fights = "attack" in cues or not led or (not cues and self._meets_enemy(named))
            if only_parts and (hexes > 1 or first.parts) and fights:
                continue
            if phrase.aside and (hexes > 1 or led):
                return end
            waits = hexes == 1 and not (led or phrase.opens or cues & {"state", "stay"})
            if waits and not phrase.mentions and self._leads_on(phrases[end + 1 : end + 4]):
                continue
            if not hexes and not (
                cues & _ACTIONS and not phrases[end - 1].opens and phrase.mentions
            ):
                announces = phrases[end - 1].text.rstrip().endswith(":") and "enter" in cues
                if not announces:
                    return end
            if (
                phrase.opens and not (supports and self._is_support(phrase))
            ) or not phrase.mentions:
                if phrase.opens or hexes > 1 or led or not phrase.cues & _ACTIONS:
                    return end
            elif self._begins_order(phrase, cues, complete=hexes > 1 or led) and (
                cues or not self._lists_subjects(phrases[start : end + 1])
            ):
                return end
            hexes, cues = hexes + len(phrase.mentions), cues | phrase.cues
            led |= any(mention.link == "to" for mention in phrase.mentions)
        return len(phrases)

    def _lists_subjects(self, phrases: list[Phrase]) -> bool:
        """Return whether the last phrase's first hex ends a list of the mover's own stacks."""
        listed = [*(m for each in phrases[:-1] for m in each.mentions), phrases[-1].mentions[0]]
        return all(m.link == "list" for m in listed[1:]) and all(
            self._finder.holds(m.hex, own=True) for m in listed
        )

    def _leads_on(self, phrases: list[Phrase]) -> bool:
        """Return whether the next hex in this sentence is one that something goes to."""
        rest = takewhile(lambda phrase: not phrase.opens, phrases)
        return next((p.mentions[0].link for p in rest if p.mentions), "") in ("to", "via")

    def _meets_enemy(self, hexes: Iterable[str]) -> bool:
        return any(self._finder.holds(label, own=False) for label in list(hexes)[1:])

    def _is_support(self, phrase: Phrase) -> bool:
        return any(kind.lower() in phrase.words for kind in self._classifier.words.unit_support)

    def _begins_order(self, phrase: Phrase, cues: set[str], complete: bool) -> bool:
        """Return whether a phrase that names a hex is no part of the clause before it."""
        first = phrase.mentions[0]
        if cues & {"stay", "state", "eliminate", "reduce"} and (phrase.cues or phrase.mentions[1:]):
            return True
        if "attack" in cues and complete:
            return bool(phrase.cues & (_ACTIONS | {"state", "stay"})) or first.link == "to"
        if not complete or not (cues or first.link == "to" or phrase.mentions[1:] or phrase.cues):
            return False
        has_subject = first.link not in ("to", "via") and self._state.board.at(first.hex)
        if has_subject and (phrase.mentions[1:] or phrase.cues):
            return bool(cues) or "attack" not in phrase.cues
        fresh = phrase.cues - cues - {"move"}
        return bool(fresh or _NEW_SUBJECT.search(" ".join((*first.words, ""))))
