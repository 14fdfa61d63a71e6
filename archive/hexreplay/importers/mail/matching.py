"""Puts a dice server's message where its rolls belong: after the attacks that wait for them."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hexreplay.importers.mail import dice, signs
from hexreplay_engine.notation.manuscript import Passage, Written


def _rolls(passage: Passage) -> list[str]:
    return [
        roll for line in passage.lines if line.role == "dice" for roll in signs.rolls(line.text)
    ]


def _orders(passage: Passage) -> list[str]:
    return [line.text for line in passage.lines if line.role == "own" and signs.is_order(line.text)]


def _hexes(attack: str) -> tuple[str, ...]:
    """The attackers' and defenders', which tell one attack from another."""
    return tuple(re.findall(r"\d{3,4}", attack.partition(";")[0]))


def _open_after(passage: Passage, waiting: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """The attacks that have no roll yet."""
    waiting = waiting[len(_rolls(passage)) :]
    for order in _orders(passage):
        if signs.is_heading(order):
            waiting = []
        elif signs.is_attack(order):
            waiting = [each for each in waiting if each != _hexes(order)]
            waiting += [] if signs.rolls(order) else [_hexes(order)]
        elif signs.rolls(order):
            waiting = waiting[1:]
    return waiting


def _declaring(passage: Passage) -> Passage:
    """The attacks that a player described to the server, and to nobody else, come first."""
    attacks = [
        Written(line.line, text, shown=line.shown or line.text)
        for line in passage.lines
        if line.role == "aside" and signs.is_attack(text := dice.description(line.text.strip()))
        if signs.is_order(text)
    ]
    moved = {line.line for line in attacks}
    rest = [line for line in passage.lines if line.line not in moved]
    return replace(passage, lines=(*attacks, *rest))


def _copied(passage: Passage) -> Passage:
    lines = (replace(e, role="quotation") if e.role == "dice" else e for e in passage.lines)
    return replace(passage, lines=tuple(lines))


def with_dice_in_place(passages: Sequence[Passage]) -> Iterator[Passage]:
    """A player may roll first and write afterwards, perhaps typing the server's rolls in."""
    waiting: list[tuple[str, ...]] = []
    early: list[Passage] = []
    for passage in passages:
        if _rolls(passage) and (early or not waiting):
            early.append(passage)
            continue
        if early and not _orders(passage):
            yield passage
            continue
        typed = [roll for order in _orders(passage) for roll in signs.rolls(order)]
        rolled = [roll for each in early for roll in _rolls(each)]
        if typed[: len(rolled)] == rolled:
            ordered = [*map(_copied, early), passage]
        elif len(_open_after(passage, [])) >= len(rolled):
            ordered = [passage, *early]
        else:
            ordered = [*map(_declaring, early), passage]
        early = []
        for each in ordered:
            waiting = _open_after(each, waiting)
            yield each
    yield from map(_declaring, early)
