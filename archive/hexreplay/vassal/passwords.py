"""Keeps passwords out of what is stored. VASSAL calls one a player's id, and logs it in the clear.

An id is replaced by its player's name wherever VASSAL writes it. Text that people typed is never
marked, since a mark in place of an ordinary word would point at it: a line that tells a password
is dropped whole, and any other is left alone.
"""

import html
import re
import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache

from hexreplay.text import without_addresses
from hexreplay.vassal.build_file import remove_trait_owner
from hexreplay.vassal.sequence_encoding import (
    parse_piece_command,
    split,
    split_fields,
    split_traits,
)
from hexreplay_engine import limits

OWNED_TRAITS = ("obs;", "hide;", "restrict;")
NOBODY = "nobody"
"""The owner of a card in a face-down deck."""
_NO_OWNER = ("", "null")
_OWNER_FIELD = {"PLAYER": 1, "PYREMOVE": 1, "PNOTE": 1, "SNOTE": 2}
_SHORTEST_SOUGHT = 3

_WORD = (
    r"(?:pass ?-?(?:words?|phrase|code)|passwd|pwd?|p/w|pass?wort|kennwort|mot de passe|mdp|"
    r"contraseña|senha|wachtwoord|hasło|lösenord|adgangskode|salasana|пароль)"
)
_NOT_A_SECRET = (
    r"(?:again|and|or|but|so|if|that|which|when|to|in|on|for|at|of|with|from|by|as|because|i|you|"
    r"please|here|there|now|too|yet|then|before|after|first|anyway|problems?|issues?|trouble|"
    r"is|was|are|were|has|had|does|did|will|would|should|must|can|could|may|might|seems?|"
    r"\w+n.t|not|no|the|a|an|my|your|his|her|still|wrong|right|correct|different|same|fine|ok|"
    r"required|needed|missing|changed|reset|set|blank|empty|works?|worked|working|protected)\b"
)
_NAMES_IT = re.compile(rf"(?<!\w){_WORD}(?!\w)", re.IGNORECASE)
_TELLS = re.compile(
    "|".join(
        (
            rf"{_WORD}(?: \S+){{0,5}}? ?(?:[:=]|->| - | (?:is|was|be|ist|est|es)\b|.s\b)"
            rf"(?: (?:now|still|just))? ?(?!{_NOT_A_SECRET})[^\s?.,!]",
            rf"{_WORD},? (?!{_NOT_A_SECRET})[^\s?.,!]",
            rf"(?:chang\w+|set|reset) (?:\S+ ){{0,2}}{_WORD} to \S",
            rf"(?<!what)(?<!here) (?:as|is|was|for) (?:\S+ ){{0,2}}{_WORD}",
            r"\b(?:[^\W\d_]{3,}[0-9]\w*|[0-9]+[^\W\d_]{3,}\w*|[0-9]{5,})\b",
            r"[\"“«]\S+[\"”»]",
        )
    ),
    re.IGNORECASE,
)
_CUE = (
    r"(?:log(?:ged|s)? ?-?(?:in|on)|sign(?:ed)? ?-?in|unlock|\bid\b|secret|type in|"
    r"(?:mine|yours|his|hers) (?:is|was))"
)


def is_ordinary(password: str) -> bool:
    """Whether it could stand in a sentence by chance: a word, a number or a unit's designation."""
    plain = r"[^\W\d_]+|[0-9]{1,4}|[0-9]{1,3}[^\W\d_]{1,2}|[^\W\d_]{1,2}[0-9]{1,3}"
    return len(password) < _SHORTEST_SOUGHT or bool(re.fullmatch(plain, password))


def _password_pattern(passwords: Iterable[str]) -> re.Pattern[str]:
    forms = {form for each in passwords for form in (each, html.escape(each, quote=False))}
    patterns = (
        # The look-behind comes last, so that the search can skip to a first letter.
        re.escape(form) + (rf"(?<!\w.{{{len(form)}}})(?!\w)" if len(form) < 8 else "")
        for form in sorted(forms, key=lambda form: (-len(form), form))
    )
    return re.compile("|".join(patterns) or "^(?!)")


class PasswordDetector:
    """The passwords that are known, and whether some text gives one away."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        known = set(known)
        self.distinctive = _password_pattern(each for each in known if not is_ordinary(each))
        self._any = _password_pattern(known)

    def found_in(self, typed: str) -> bool:
        """Whether a line gives a password away, even one that no log has shown."""
        typed = " ".join(typed.split())
        if self.distinctive.search(typed):
            return True
        speaks_of_one = bool(_NAMES_IT.search(typed))
        if self._any.search(typed):
            rest = self._any.sub("", typed)
            if speaks_of_one or re.search(_CUE, rest, re.IGNORECASE):
                return True
        return speaks_of_one and bool(_TELLS.search(typed[:2000]))

    def remove_password_lines(self, text: str) -> str:
        return "\n".join(line for line in text.split("\n") if not self.found_in(line))


class PasswordScrubber:
    """Learns every id in a log, then gives back what VASSAL wrote with names in their place."""

    def __init__(self, commands: Sequence[str]) -> None:
        self._names: dict[str, str] = {}
        self._states: dict[tuple[str, str], str] = {}
        self.players: list[tuple[str, str]] = []
        """Each side with its player's name."""
        seated = [
            split_fields(each, "\t", 4)[1:] for each in commands if each.startswith("PLAYER\t")
        ]
        mentioned = dict.fromkeys(_mentioned(commands))
        self.known = [each for each in mentioned if each not in (*_NO_OWNER, NOBODY)]
        self.secrets = PasswordDetector(self.known)
        for password, name, _ in seated:
            if name and not self.secrets.distinctive.search(name):
                self._names[password] = without_addresses(name)
        self._seated = dict(self._names)
        self._sides = {side: password for password, _, side in seated if side not in self.known}
        for password in self.known:
            self.owner(password)
        self.signature = frozenset(self._names.items()), frozenset(self._sides.items())
        """Two scrubbers that have the same one scrub pieces alike."""
        for password, name, side in seated:
            player = (self.scrub(side), self.owner(password) or self.scrub(name))
            if side not in ("", "<observer>") and player not in self.players:
                self.players.append(player)

    def owner(self, password: str) -> str:
        """Return the name that a password stands for. It is made up if the log gives none."""
        if password in (*_NO_OWNER, NOBODY):
            return NOBODY if password == NOBODY else ""
        password = self._sides.get(password, password)
        return self._names.setdefault(password, f"Player {len(self._names) + 1}")

    def name_of(self, password: str) -> str:
        """Return the name that the log gives for a password; empty if it gives none."""
        return self._seated.get(password, "")

    def scrub(self, text: str) -> str:
        """Replace ids with names in what a module wrote, such as a property or a report."""
        return text and without_addresses(self.secrets.distinctive.sub(self._owner_of, text))

    def _owner_of(self, found: re.Match[str]) -> str:
        return self.owner(found[0] if found[0] in self.known else html.unescape(found[0]))

    def scrub_trait(self, trait: str) -> str:
        return self.scrub(trait) if trait.startswith(("placemark;", "replace;")) else trait

    def scrub_state(self, trait: str, state: str) -> str:
        """Scrub a trait's state. Most are the same from piece to piece, so each is cached."""
        if (trait, state) not in self._states:
            self._states[trait, state] = sys.intern(self._scrubbed_state(trait, state))
        return self._states[trait, state]

    def _scrubbed_state(self, trait: str, state: str) -> str:
        if trait.startswith("label;") and self.secrets.found_in(state):
            return ""
        if not trait.startswith(OWNED_TRAITS):
            return self.scrub(state)
        # All that follows a mask's owner is more ids: those of the players who may lift it.
        password = owner_of(trait, state)
        return self.owner(password).replace(";", ",") or password


@lru_cache(maxsize=4 * limits.PIECES.most)
def scrub_trait_definition(trait: str) -> str:
    """Scrub a trait. One that places a marker holds a whole other piece, with its owner."""
    return sys.intern(without_addresses(remove_trait_owner(trait)))


@lru_cache(maxsize=1024)
def is_owned_by_a_side(trait: str) -> bool:
    """Whether a trait that hides a piece names its owner by his side, and not by his password."""
    access = split_fields(trait, ";", 7)[4 if trait.startswith("hide;") else 6]
    return not trait.startswith("restrict;") and access.startswith(("side:", "sides:"))


def owner_of(trait: str, state: str) -> str:
    """Return the password in the state of a trait that has an owner."""
    return split(state, ";")[0] if trait.startswith("obs") else state


_Owned = list[tuple[int, str]]
"""A piece's traits that have an owner, each with its place among them all."""


def _owners(owned: _Owned, state: str) -> Iterable[str]:
    chain = split_traits(state)
    for at, trait in (each for each in owned if each[0] < len(chain)):
        if not is_owned_by_a_side(trait):
            yield owner_of(trait, chain[at])
        if trait.startswith("obs"):
            yield from split(split_fields(chain[at], ";", 2)[1], "|")[2:]


@lru_cache(maxsize=limits.PIECES.most)
def _owned(types: str) -> _Owned:
    return [each for each in enumerate(split_traits(types)) if each[1].startswith(OWNED_TRAITS)]


def _mentioned(commands: Iterable[str]) -> Iterable[str]:
    owned: dict[str, _Owned] = {}
    for command in commands:
        if (kind := command[:2]) == "+/":
            piece, types, state = parse_piece_command(command)
            if traits := _owned(types):
                owned[piece] = traits
                yield from _owners(traits, state)
        elif kind == "M/":
            yield parse_piece_command(command)[9]
        elif kind == "D/":
            piece, *states = parse_piece_command(command)
            for state in states if piece in owned else ():
                yield from _owners(owned[piece], state)
        elif command.startswith("UNMASK\t"):
            yield from split(command, "\t")[1:]
        elif position := _OWNER_FIELD.get(command.partition("\t")[0]):
            yield split_fields(command, "\t", 3)[position]
