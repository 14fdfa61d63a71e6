"""Gathers the problems of one file of a pack, each with the line that it is on."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.problems import Problem, UnreadableError, quoted, unknown_word

MOST_PROBLEMS = 200


class FileProblems:
    """Collects one file's problems. TOML readers keep no line numbers, so each is placed by words
    that it is ``near``."""

    def __init__(self, file: str, text: str, found: list[Problem], start: int = 0) -> None:
        self._file, self._text, self._found, self._start = file, text, found, start

    def after(self, words: str) -> "FileProblems":
        """Return a collector that places problems after some words."""
        start = max(self._text.find(words, self._start), self._start)
        return FileProblems(self._file, self._text, self._found, start)

    def add(self, message: str, near: str = "") -> None:
        if len(self._found) < MOST_PROBLEMS:
            at = self._text.find(near, self._start) if near or self._start else -1
            line = self._text.count("\n", 0, at) + 1 if at >= 0 else None
            self._found.append(Problem(self._file, line, message))

    def require(self, holds: object, message: str, near: str = "") -> None:
        """Add a problem unless a condition holds."""
        if not holds:
            self.add(message, near)

    def known(self, word: str, kind: str, choices: Collection[str], near: str = "") -> bool:
        """Check that a word is one of the choices."""
        if word not in choices:
            self.add(str(unknown_word(kind, word, choices)), near or word)
        return word in choices

    def supplied(self, provenance: Provenance | None) -> None:
        """Check that a value claims no provenance but ``supplied``."""
        message = f"What a pack gives is “supplied”. It cannot be {quoted(provenance or '')}."
        self.require(provenance in (None, Provenance.SUPPLIED), message, f'"{provenance}"')

    @contextmanager
    def at(self, near: str, prefix: str = "") -> Iterator[None]:
        """Turn an ``UnreadableError`` in the block into a problem."""
        try:
            yield
        except UnreadableError as error:
            self.add(f"{prefix}{error}", near)


def check_spelling(given: str, parser: Callable[..., str], *args: object) -> None:
    """Raise unless ``parser(given, *args)`` reads a value, and spells it as it is given."""
    if given != (spelling := parser(given, *args)):
        raise UnreadableError(f"Write {quoted(given)} as {quoted(spelling)}.")


def check_printed(given: str, known: str, provenance: Provenance | None) -> None:
    """Raise if a value contradicts one that the rulebook prints."""
    if provenance is Provenance.PRINTED and given != known:
        raise UnreadableError(f"The rulebook prints {known} here, not {given}.")
