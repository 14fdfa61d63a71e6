"""Input that cannot be read. A broken rule is not a problem: it is a finding."""

from collections.abc import Iterable
from difflib import get_close_matches

from msgspec import Struct


class Problem(Struct, frozen=True):
    """A place in the input that cannot be read, and why."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{where}: {self.message}"


class UnreadableError(ValueError):
    """Says what is wrong, for a player. The caller, who knows the file and line, adds them."""


def listed(words: Iterable[str], last: str = "and", most: int = 12) -> str:
    """Join words for a sentence: ``a, b and c``."""
    items = list(words)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: float, noun: str) -> str:
    """Put a number before its noun: ``1 hex``, ``2 hexes``."""
    ending = "" if number == 1 else "es" if noun.endswith(("x", "ch")) else "s"
    return f"{number:,.10g} {noun}{ending}"


def quoted(text: str) -> str:
    """Put text in quotation marks for a message, cut short if it is long."""
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def closest(word: str, choices: Iterable[str]) -> str | None:
    """Return the choice that a word is probably a misspelling of, if any."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower()[:60], by_lower, n=1, cutoff=0.7)
    return by_lower[close[0]] if close else None


def unknown_word(kind: str, word: str, choices: Iterable[str]) -> UnreadableError:
    """The error for a word that is none of the choices, with the best suggestion."""
    options = list(choices)
    if close := closest(word, options):
        advice = f"Did you mean “{close}”?"
    else:
        advice = f"Use {listed(options, 'or', most=24)}." if options else "Leave it out."
    return UnreadableError(f"{quoted(word)} is not {kind}. {advice}")
