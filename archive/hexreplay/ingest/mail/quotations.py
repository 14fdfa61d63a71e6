"""Gives each line of a game's messages its role, by what the earlier messages have said.

Marks of quotation are only a hint. An answer typed into an Outlook quotation has none, a wrapped
quotation loses some, and a quoted message may be all that is left of a move.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain

from msgspec.structs import replace

from hexreplay.ingest.mail import dice, line_patterns
from hexreplay.ingest.mail.layout import SHALLOW, MailLine, lay_out, words_of
from hexreplay.ingest.mail.messages import Message, key_of
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.notation.log_text import LogLine, LogSection

RECENT = 3
"""A short quotation that is like a message further back than this is so by chance."""
BEYOND_CHANCE = 3
SHORTEST_TELLING = 8
"""Fewer letters and digits than this may agree by chance."""
_MOST_SHOWN = 50
"""The lines of a quotation of a quotation that are kept with a message."""
_INTRODUCES = re.compile(r"\[address removed\]|\d:\d\d|^\w{1,12} ?: |[:：]$|^-{2,}.*-{2,}$")
_ALTERED = (
    "This is marked as a quotation, but the message that it quotes does not have it. "
    "If it is an order, remove the > marks; if not, mark it as a comment."
)


@dataclass
class _Said:
    """The words of one message, with no spaces or line ends, since quoting changes those."""

    lines: list[str]
    orders: list[str]

    @cached_property
    def text(self) -> str:
        return "".join(self.lines)


def _telling(lines: Sequence[MailLine]) -> list[str]:
    """The lines that a message is best known by: its orders, if it has any."""
    words = [line for line in lines if not line.trimming and squashed(line.text)]
    orders = [line for line in words if line_patterns.is_order(line.text)]
    return [squashed(line.text) for line in orders or words]


class Thread:
    """Reads a game's messages in order, remembering what each said."""

    def __init__(self, present: set[str]) -> None:
        self._present = present
        self._said: dict[str, _Said] = {}
        self._lines: set[str] = set()
        self._seen_quotations: set[str] = set()
        self._orders: list[str] = []
        self._bodies: dict[str, str] = {}
        """The words of each message, with all that it quotes."""
        self.recovered: list[LogSection] = []

    def read(
        self, section: LogSection, message: Message, lines: list[MailLine]
    ) -> Iterator[LogSection]:
        """Yield any messages that survive only as quotations in this one, and then this one.

        Its lines have been laid out no deeper than ``SHALLOW``.
        """
        ancestors, body = message.ancestors, words_of(lines)
        answered = self._bodies.get(ancestors[-1] if ancestors else "")
        earlier = answered or next(reversed(self._bodies.values()), "")
        self._bodies[section.message] = body
        if deep := [line for line in lines if line.level > SHALLOW]:
            if len(deep) > _MOST_SHOWN and words_of(deep) in earlier and earlier in body:
                lines = _abridged(lines, deep)
            else:
                lines = lay_out(message.lines, message.coloured)
        levels: dict[int, list[MailLine]] = defaultdict(list)
        self._gather_spills(lines)
        for line in lines:
            levels[line.level].append(line)
        unmarked = levels.pop(0, [])
        own = {line.number for line in unmarked} - _copied(unmarked, earlier)
        changed: dict[int, LogLine] = {}
        for level in sorted(levels, reverse=True):
            quoted = levels[level]
            claimed = ancestors[-level] if level <= len(ancestors) else ""
            digest = key_of(words_of(line for line in quoted if not line.trimming))
            # A thread that is quoted whole in every message is compared only once.
            if level > 1 and digest in self._seen_quotations:
                continue
            self._seen_quotations.add(digest)
            author = _author_of(quoted, lines)
            if source := self._source(quoted, claimed, level == 1 and dice.may_be_server(author)):
                changed |= dict(self._additions(quoted, source))
            else:
                key = claimed if claimed and claimed not in self._present else digest
                yield from self._recover(
                    LogSection(section.file, (), key, author, subject=section.subject), quoted
                )
        written = [changed.get(line.number) or _written(line, line.number in own) for line in lines]
        added = [line for line in lines if line.number in own or line.number in changed]
        yield self.spoken(replace(section, lines=tuple(written)), added)

    def _gather_spills(self, lines: list[MailLine]) -> None:
        """A mailer that wraps a quoted line may give the rest of it fewer marks, or none."""
        above = None
        for line in lines:
            if not (words := squashed(line.text)):
                continue
            if above and line.marks < above.marks and not line.trimming:
                before = squashed(above.text)
                telling = len(words) >= SHORTEST_TELLING or before not in self._lines
                if telling and any(before + words in said.text for said in self._said.values()):
                    line.level, line.marks = above.level, above.marks
            above = line

    def spoken(self, section: LogSection, lines: Sequence[MailLine] = ()) -> LogSection:
        """Remember a section, and mark as quotation what only repeats the latest orders."""
        texts = [line.text for line in lines] or [line.shown or line.text for line in section.lines]
        said = self._said.get(section.message, _Said([], []))
        words = list(filter(None, map(squashed, texts)))
        self._said[section.message] = _Said(said.lines + words, said.orders + _telling(lines))
        self._lines.update(words)
        self._present.add(section.message)
        orders = [
            (at, squashed(line.text))
            for at, line in enumerate(section.lines)
            if line.role == "own" and line_patterns.is_order(line.text)
            if line_patterns.field(line.text)[0] in ("", "result")
        ]
        repeated = self._repeated([order for _, order in orders])
        self._orders += [order for _, order in orders[repeated:]]
        if not repeated:
            return section
        # New words above the repeated log are the author's own.
        first, last = orders[0][0], orders[repeated - 1][0]
        old = {*chain(*(each.lines for key, each in self._said.items() if key != section.message))}
        marked = (
            replace(line, role="quotation")
            if line.role in ("own", "comment")
            and at <= last
            and (squashed(line.text) in old or (at >= first and line_patterns.is_order(line.text)))
            else line
            for at, line in enumerate(section.lines)
        )
        return replace(section, lines=tuple(marked))

    def _repeated(self, orders: list[str]) -> int:
        """How many of these orders say again the game's last ones, as a log sent whole does."""
        known = self._orders
        for start in range(max(len(known) - len(orders), 0), len(known) - 1):
            if known[start] == orders[0] and known[start:] == orders[: len(known) - start]:
                # Two attacks in a row may well have the same roll and result.
                return len(known) - start if re.search(r"\d{3}", " ".join(known[start:])) else 0
        return 0

    def _source(self, quoted: list[MailLine], claimed: str, served: bool) -> _Said | None:
        """The earlier message that these lines quote, if there is one."""
        telling = _telling(quoted)
        candidates = list(self._said.values())[::-1]
        lost = claimed and claimed not in self._present
        # One of a dice server's messages is much like another.
        if served or (lost and len(telling) < BEYOND_CHANCE):
            candidates = candidates[:RECENT]
        parent = self._said.get(claimed)
        words = {squashed(line.text) for line in quoted if not line.trimming}
        for said in chain([parent] if parent else [], candidates):
            if 2 * sum(each in said.text for each in telling) > len(telling):
                return said
            # The answers that were typed into a quotation may outnumber its own lines.
            if said is parent and said.orders and words.issuperset(said.orders):
                return said
        scattered = len(candidates) == len(self._said) and self._lines.issuperset(telling)
        return _Said(telling, []) if scattered else None

    def _additions(self, quoted: list[MailLine], source: _Said) -> Iterator[tuple[int, LogLine]]:
        """What the sender typed into a quotation."""
        for line in quoted:
            words = squashed(line.text)
            if line.trimming or words in source.text:
                continue
            added = _after(line.text, source)
            order = line_patterns.is_order(added or line.text)
            typed = not line.marks or line.coloured
            if added and (order or typed):
                yield line.number, LogLine(line.number, added, shown=line.shown)
            elif typed and line.level == 1 and (order or words not in self._lines):
                yield line.number, LogLine(line.number, line.text)
            elif order and words not in self._lines and line.level == 1:
                yield line.number, LogLine(line.number, line.shown, problem=_ALTERED)

    def _recover(self, section: LogSection, quoted: list[MailLine]) -> Iterator[LogSection]:
        if dice.may_be_server(section.author) and dice.rolls_in([line.text for line in quoted]):
            written = tuple(dice.written(quoted))
        elif any(line_patterns.is_order(line.text) for line in quoted if not line.trimming):
            written = tuple(_written(line, own=True) for line in quoted)
        else:
            return
        section = self.spoken(replace(section, lines=written), quoted)
        if any(line_patterns.is_order(x.text) for x in section.lines if x.role in ("own", "dice")):
            self.recovered.append(section)
            yield section


def _abridged(lines: list[MailLine], repeated: list[MailLine]) -> list[MailLine]:
    """Return a message with one line in place of those that it quotes once more."""
    note = f"[{len(repeated)} lines of earlier messages, quoted again]"
    first = MailLine(repeated[0].number, note, "", 0, SHALLOW, trimming=True)
    kept = (line for line in lines if line.level <= SHALLOW)
    return sorted([*kept, first], key=lambda line: line.number)


def _copied(lines: list[MailLine], earlier: str) -> set[int]:
    """Return the lines that are an earlier message word for word, and any that introduce them."""
    lines = [line for line in lines if squashed(line.text)]
    words = [squashed(line.text) for line in lines]
    # A short message, such as a roll, may well be sent twice.
    if len(earlier) < 2 * SHORTEST_TELLING or (start := "".join(words).find(earlier)) < 0:
        return set()
    offsets = [0, *accumulate(map(len, words))]
    if start not in offsets or start + len(earlier) not in offsets:
        return set()
    first, end = offsets.index(start), offsets.index(start + len(earlier))
    while first and _INTRODUCES.search(text := lines[first - 1].text):
        if line_patterns.is_plain_order(text) or line_patterns.field(text)[0]:
            break
        first -= 1
    return {line.number for line in lines[first:end]}


def _author_of(quoted: list[MailLine], lines: list[MailLine]) -> str:
    start = next((line.number for line in quoted if line.text and not line.trimming), 0)
    above = (
        line.introduces
        for line in reversed(lines)
        if line.number <= start and line.introduces is not None
    )
    return next(above, "")


def _written(line: MailLine, own: bool) -> LogLine:
    if not own:
        return LogLine(line.number, line.shown, "quotation")
    if line.trimming:
        return LogLine(line.number, line.shown, "aside")
    return LogLine(line.number, line.text, shown=line.shown if line.marks else "")


def _after(text: str, source: _Said) -> str:
    """What has been added to the end of one of the source's lines."""
    words = squashed(text)
    begun = max((line for line in source.lines if words.startswith(line)), key=len, default="")
    if len(begun) < SHORTEST_TELLING:
        return ""
    letters = [at for at, letter in enumerate(text) if squashed(letter)]
    end = letters[min(len(begun), len(letters)) - 1] + 1
    rest = text[end:]
    # More hexes on a path make another move, and not a remark on this one.
    return "" if rest[:1].isalnum() or rest[:1] == "-" else rest.lstrip(" .,:;)-–—>=")
