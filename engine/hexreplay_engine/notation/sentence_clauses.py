"""Parts a line into clauses, and gives each its verdict: an order, talk, or a question."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.notation import hedges
from hexreplay_engine.notation.classifier import LineClassifier
from hexreplay_engine.notation.sentence_combats import CombatFinder
from hexreplay_engine.notation.sentence_grammar import is_all_read, is_terse, states_parts
from hexreplay_engine.notation.sentence_headings import heading_at, near_heading
from hexreplay_engine.notation.sentence_leftovers import LeftoverReader
from hexreplay_engine.notation.sentence_moves import MoveFinder
from hexreplay_engine.notation.sentence_orders import TALK, UNCLEAR, Clause, Reading
from hexreplay_engine.notation.sentence_parser import Phrase, phrases_of, text_of, words_in
from hexreplay_engine.notation.sentence_position import Position
from hexreplay_engine.notation.sentence_tagger import kinds_in
from hexreplay_engine.notation.sentence_words import ACTIONS, HEDGES, UNREAL

_LONGEST_ORDER = 30
"""In phrases, of which each hex in a list is one."""
_NEED_NO_PLACE = frozenset({"eliminate", "reduce", "exit"})


class ClauseReader:
    """Reads a line's clauses in turn, each once those before it have been played."""

    def __init__(self, position: Position, classifier: LineClassifier) -> None:
        self._state, self._classifier = position.state, classifier
        self._combats = CombatFinder(position, classifier.words)
        self._leftovers = LeftoverReader(position, classifier.words)
        self.moves = MoveFinder(position, classifier.words)

    def readings(self, line: str) -> Iterator[tuple[str, Reading | None]]:
        """Yield each clause's text and reading, which is None if it has nothing of an order."""
        phrases = phrases_of(line, self._classifier.tagger)
        at, ordered, self.moves.last_reached = 0, -1, ""
        while at < len(phrases):
            reading: Reading | None
            if found := (
                heading_at(phrases, at, self._classifier, self._state)
                or self._special(phrases, at)
                or self._order(phrases, at)
            ):
                reading, end = _weighed(found[0], phrases, at, found[1]), found[1]
                if reading == TALK and phrases[at].mentions and hedges.is_remark(phrases[at]):
                    end = at + 1  # What follows must show by itself that it is talk.
                ordered = phrases[end - 1].sentence if reading.orders else ordered
            else:
                reading, end = self._leftover(phrases, at, ordered), at + 1
            is_talk = not (reading and reading.orders)
            if is_talk and self._leftovers.hides_order(phrases, at, end, ordered):
                reading = UNCLEAR
            yield text_of(phrases[at:end]), reading
            at = end

    def _leftover(self, phrases: list[Phrase], at: int, ordered: int) -> Reading | None:
        if phrases[at].kinds & {"hex", "name", "noun"}:
            only = [
                m.hex
                for m in phrases[at].mentions
                if m.link in ("", "at") and not phrases[at].mentions[1:]
            ]
            self.moves.last_reached = "".join(only)
        if heading := near_heading(phrases, at, self._classifier, self._state):
            return heading
        if parts := self._leftovers.loose_parts(phrases, at, ordered):
            return _weighed(parts, phrases, at, at + 1) if parts.orders else parts
        return self._leftovers.read(phrases, at, ordered)

    def _special(self, phrases: list[Phrase], start: int) -> tuple[Reading, int] | None:
        """Read an order that has one of the title's own verbs. It must be near to the notation."""
        if "special" in phrases[start].kinds:
            for end in range(min(start + 8, len(phrases)), start, -1):
                read = self._classifier.attempt(text_of(phrases[start:end]).strip(" .,;:!-("))
                if read and not read.remark:
                    return Reading(tuple(text for text, _ in read.orders)), end
        return None

    def _order(self, phrases: list[Phrase], start: int) -> tuple[Reading, int] | None:
        """Return the order in the longest run of phrases that makes one, and where that ends."""
        first = phrases[start]
        names = first.kinds & {"name", "noun", "points", "table", *ACTIONS}
        if first.mentions or (names and is_all_read(first.words, {*ACTIONS, "part", "support"})):
            reach = _reach(phrases, start)
        else:
            reach = start + bool(first.kinds & _NEED_NO_PLACE)
        for end in range(reach, start, -1):
            ends = phrases[end - 1].kinds & {"hex", *_NEED_NO_PLACE}
            if ends and (reading := self._read(Clause(phrases[start:end]))):
                # Words such as “Back we both go,” may only introduce an order that is whole.
                if (
                    not (reading.sure or first.kinds & {"hex", "name", "noun", "part", "enter"})
                    and end > start + 1
                ):
                    alone = self._order(phrases, start + 1) if phrases[start + 1].mentions else None
                    if alone and alone[0].sure:
                        return None
                rest = _end_of_parts(phrases, end) if " vs " in reading.orders[-1] else end
                whole = self._read(Clause(phrases[start:rest])) if rest > end else None
                return (whole, rest) if whole else (reading, end)
        return None

    def _read(self, clause: Clause) -> Reading | None:
        """Return the one order that a clause names, whatever its mood."""
        if any(word.is_a("special") and not word.is_a("name") for word in clause.words):
            return None
        combats, moves = self._combats, self.moves
        readers = (combats.attack, combats.addition, combats.loss, moves.entry, moves.move)
        return next(filter(None, (read(clause) for read in readers)), None)


def _weighed(reading: Reading, phrases: Sequence[Phrase], start: int, end: int) -> Reading:
    """Return what the mood of an order, and of the words round it, make of it."""
    run, words = phrases[start:end], words_in(phrases[start:end])
    talk = hedges.dismisses(words)
    if talk and reading.sure and reading.orders:
        return reading._replace(sure=False)
    if not talk and "roll" not in kinds_in(words) and not reading.possible:
        # What the position does not allow needs less to show that it is talk.
        stated = any(word.is_action and word.is_a("finite") for word in words)
        talk = any(map(hedges.is_hedged if stated else hedges.is_remark, run))
    if talk or ("rolled" not in text_of(run) and hedges.is_conditional(phrases, start, end)):
        affirmed = reading.possible and hedges.affirms(words, phrases[end:])
        return reading._replace(sure=False) if affirmed else TALK
    doubted = reading.orders and hedges.is_in_doubt(phrases, start, end)
    return reading._replace(sure=False) if doubted else reading


def _reach(phrases: Sequence[Phrase], start: int) -> int:
    """Return where the phrases end that could be one order with the first."""
    limit = min(len(phrases), start + _LONGEST_ORDER)
    breaks = (end for end in range(start + 1, limit) if _breaks(phrases[start:end], phrases[end]))
    return next(breaks, limit)


def _breaks(run: Sequence[Phrase], phrase: Phrase) -> bool:
    """Return whether a phrase can be no part of the order that some phrases begin."""
    hexes, last, first = sum(len(each.mentions) for each in run), run[-1], phrase.words[0]
    helps = phrase.kinds & {"support", "part"} and not phrase.kinds & HEDGES
    if "roll" in phrase.kinds and not phrase.mentions and not states_parts(phrase, rolled=True):
        return True
    # “2311, which goes to 2111”, or “Now 2311. It goes to 2111.”
    refers = first.text == "which" or ("pronoun" in phrase.kinds and not run[1:] and is_terse(last))
    apart = phrase.sentence != last.sentence or phrase.aside
    if apart and not (helps or (hexes <= 1 and refers)):
        return True
    if phrase.kinds & {*UNREAL, "future", "earlier"} or first.is_a("while"):
        return True
    if not hexes:
        return False
    if (hexes > 1 or phrase.mentions) and not helps and hedges.is_remark(phrase):
        return True
    fresh = first.is_a("contrast") or (phrase.mentions and phrase.kinds & ACTIONS)
    if fresh and any(each.kinds & {*HEDGES, "you"} for each in run):
        return True
    subject = phrase.mentions and kinds_in(phrase.mentions[0].before) & {
        "self",
        "name",
        "noun",
        "article",
    }
    turns = first.is_a("contrast") and bool(subject or (phrase.mentions and hedges.is_remark(last)))
    return turns or ("stay" in last.kinds and not is_terse(last))


def _end_of_parts(phrases: Sequence[Phrase], end: int) -> int:
    """Return where the rolls, odds and result that follow an attack end."""
    while end < len(phrases) and phrases[end].parts:
        rolled = any("roll" in each.kinds for each in phrases[max(end - 4, 0) : end])
        if phrases[end].kinds & {"hex", "eliminate"} or not states_parts(phrases[end], rolled):
            break
        end += 1
    return end
