"""VASSAL calls a player's password his "id", and writes it into logs in the clear."""

import html
import re
import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache

from hexreplay.importers.privacy import without_addresses
from hexreplay.importers.vassal.sequences import addition, fields, split, unchain
from hexreplay_engine import limits

OWNED_TRAITS = ("obs", "hide", "restrict")
_EMBEDDING = ("placemark;", "replace;")
_NOBODY = ("", "null")
_OWNER_FIELD = {"PLAYER": 1, "PYREMOVE": 1, "UNMASK": 1, "PNOTE": 1, "SNOTE": 2}
_UNMISTAKABLE = 8
_SHORTEST_SOUGHT = 4
"""A shorter password is removed from its own fields only: in free text it would be a number."""


def seeker(passwords: Iterable[str]) -> re.Pattern[str]:
    """Finds passwords in free text: as words or, if they are long, anywhere."""
    forms = {form for each in passwords for form in (each, html.escape(each, quote=False))}
    patterns = [
        re.escape(form) if len(form) >= _UNMISTAKABLE else rf"(?<!\w){re.escape(form)}(?!\w)"
        for form in sorted(forms - {"true", "false"}, key=len, reverse=True)
        if len(form) >= _SHORTEST_SOUGHT
    ]
    return re.compile("|".join(patterns) or "(?!)")


class Passwords:
    """Learns every password in a log, then gives back text with names in their place."""

    def __init__(self, commands: Sequence[str]) -> None:
        self._names: dict[str, str] = {}
        self._states: dict[tuple[str, str], str] = {}
        self.players: list[tuple[str, str]] = []
        """Each side with its player's name."""
        seated = [fields(each, "\t", 4)[1:] for each in commands if each.startswith("PLAYER\t")]
        self.known = [each for each in dict.fromkeys(_mentioned(commands)) if each not in _NOBODY]
        self._anywhere = seeker(self.known)
        for password, name, _ in seated:
            if name and name != password and not self._anywhere.search(name):
                self._names[password] = without_addresses(name)
        for password, name, side in seated:
            player = (self.scrub(side), self.owner(password) or self.scrub(name))
            if side not in ("", "<observer>") and player not in self.players:
                self.players.append(player)

    def owner(self, password: str) -> str:
        """The name that a password stands for. It is made up if the log gives none."""
        if password in _NOBODY:
            return ""
        return self._names.setdefault(password, f"Player {len(self._names) + 1}")

    def scrub(self, text: str) -> str:
        return without_addresses(self._anywhere.sub(self._owner_of, text))

    def _owner_of(self, found: re.Match[str]) -> str:
        return self.owner(found[0] if found[0] in self.known else html.unescape(found[0]))

    def scrub_traits(self, traits: tuple[str, ...]) -> tuple[str, ...]:
        """Two kinds of trait can hold a whole other piece, its owner included."""
        if not (_embeds(traits[:-1]) or traits[-1].startswith(_EMBEDDING)):
            return traits
        return tuple(
            sys.intern(self.scrub(trait)) if trait.startswith(_EMBEDDING) else trait
            for trait in traits
        )

    def scrub_state(self, trait: str, state: str) -> str:
        """Most states are the same from piece to piece, so each is scrubbed and kept once."""
        if (trait, state) not in self._states:
            self._states[trait, state] = sys.intern(self._scrubbed_state(trait, state))
        return self._states[trait, state]

    def _scrubbed_state(self, trait: str, state: str) -> str:
        if trait.partition(";")[0] not in OWNED_TRAITS:
            return self.scrub(state)
        password, rest = owner_field(trait, state)
        owner = self.owner(password).replace(";", ",") or password
        return ";".join([owner, *map(self.scrub, rest)])


@lru_cache(maxsize=1024)
def _embeds(traits: tuple[str, ...]) -> bool:
    return any(trait.startswith(_EMBEDDING) for trait in traits)


def owner_field(trait: str, state: str) -> tuple[str, list[str]]:
    """An owned trait's owner, and whatever follows it."""
    owner, *rest = split(state, ";") if trait.startswith("obs") else [state]
    return owner, rest


_Owned = list[tuple[int, str]]
"""A piece's traits that have an owner, each with its place among them all."""


def _owners(owned: _Owned, state: str) -> list[str]:
    chain = unchain(state) if owned else []
    return [owner_field(trait, chain[at])[0] for at, trait in owned if at < len(chain)]


@lru_cache(maxsize=limits.PIECES.most)
def _owned(types: str) -> _Owned:
    if not any(kind in types for kind in OWNED_TRAITS):
        return []
    return [each for each in enumerate(unchain(types)) if each[1].partition(";")[0] in OWNED_TRAITS]


@lru_cache(maxsize=2 * limits.PIECES.most)
def _added(command: str) -> tuple[str, _Owned, list[str]]:
    piece, types, state = addition(command)
    return piece, _owned(types), _owners(_owned(types), state)


def _mentioned(commands: Iterable[str]) -> Iterable[str]:
    owned: dict[str, _Owned] = {}
    for command in commands:
        if command.startswith("+/"):
            piece, traits, owners = _added(command)
            if traits:
                owned[piece] = traits
                yield from owners
        elif command.startswith("M/"):
            yield fields(command[2:], "/", 10)[9]
        elif command.startswith("D/"):
            piece, *states = fields(command[2:], "/", 3)
            for state in states:
                yield from _owners(owned.get(piece, []), state)
        elif position := _OWNER_FIELD.get(command.partition("\t")[0]):
            yield fields(command, "\t", 3)[position]
