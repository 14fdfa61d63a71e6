"""Puts a dice server's message where its rolls belong: after the attacks that wait for them."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from msgspec.structs import replace

from hexreplay.ingest.mail import dice, line_patterns
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.notation.log_text import LogLine, LogSection

_SPARE = (
    "No attack was waiting for this roll, and there are more rolls than the next attacks need. "
    "If it belongs to another game, mark it as a comment."
)


def _rolls(section: LogSection) -> list[str]:
    served = (line.text for line in section.lines if line.role == "dice")
    return [roll for text in served for roll in line_patterns.rolls(text)]


def orders_in(section: LogSection) -> list[str]:
    """Return the orders that a message's sender wrote."""
    return list(filter(line_patterns.is_order, (x.text for x in section.lines if x.role == "own")))


def _hexes(attack: str) -> tuple[str, ...]:
    """The attackers' and defenders', which tell one attack from another."""
    return tuple(re.findall(r"\d{3,4}", attack.partition(";")[0]))


def _open_after(section: LogSection, waiting: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """The attacks that have no roll yet."""
    for order in orders_in(section):
        if line_patterns.is_heading(order):
            waiting = []
        elif line_patterns.is_attack(order):
            waiting = [each for each in waiting if each != _hexes(order)]
            waiting += [] if line_patterns.rolls(order) else [_hexes(order)]
        elif line_patterns.rolls(order):
            waiting = waiting[1:]
    return waiting[len(_rolls(section)) :]


def _key(order: str) -> tuple[str, ...]:
    return _hexes(order) if line_patterns.is_attack(order) else (squashed(order),)


def _with_orders(section: LogSection, known: set[tuple[str, ...]]) -> LogSection:
    """Orders that a player gave in his note to the server, and nowhere else, are read too."""
    notes = ((line, dice.description(line.text.strip())) for line in section.lines)
    orders = {
        line.line: LogLine(line.line, text, shown=line.text if text != line.text else "")
        for line, text in notes
        if line.role == "aside" and _key(text) not in known
        if line_patterns.weight(text)
        or line_patterns.is_heading(text)
        or line_patterns.is_plain_order(text)
        if not text.lower().startswith(("roll", "di"))
    }
    rest = [line for line in section.lines if line.line not in orders or line.role == "dice"]
    return replace(section, lines=(*orders.values(), *rest))


def _changed(section: LogSection, **fields: str) -> LogSection:
    lines = (replace(line, **fields) if line.role == "dice" else line for line in section.lines)
    return replace(section, lines=tuple(lines))


def _self_contained(sections: Sequence[LogSection]) -> Iterator[LogSection]:
    with_orders = [at for at, section in enumerate(sections) if orders_in(section)]
    for at, section in enumerate(sections):
        if _rolls(section):
            after = bisect(with_orders, at)
            near = (sections[each] for each in with_orders[max(after - 2, 0) : after + 1])
            section = _with_orders(section, {_key(order) for p in near for order in orders_in(p)})
        yield section


def with_dice_in_place(log_text: Sequence[LogSection]) -> Iterator[LogSection]:
    """Yield sections with rolls after their attacks, though a player may have rolled first."""
    sections = list(_self_contained(log_text))
    waiting: list[tuple[str, ...]] = []
    early: list[LogSection] = []
    for at, section in enumerate(sections):
        if not orders_in(section):
            if _rolls(section) and (early or not waiting):
                early.append(section)
                continue
            ordered = [section]
        else:
            later = takewhile(lambda each: not orders_in(each), islice(sections, at + 1, None))
            ordered, early = _around(section, early, later) if early else [section], []
        for each in ordered:
            waiting = _open_after(each, waiting)
            yield each
    yield from early


def _around(
    section: LogSection, early: list[LogSection], later: Iterable[LogSection]
) -> list[LogSection]:
    """Where rolls that no attack was waiting for go, now that the next orders are known."""
    typed = [roll for order in orders_in(section) for roll in line_patterns.rolls(order)]
    rolled = [roll for each in early for roll in _rolls(each)]
    declared = len(_open_after(section, []))
    if typed[: len(rolled)] == rolled:
        return [*(_changed(each, role="quotation") for each in early), section]
    if declared and declared < len(rolled) + sum(len(_rolls(each)) for each in later):
        return [*(_changed(each, problem=_SPARE) for each in early), section]
    return [section, *early] if declared else [*early, section]
