"""VASSAL calls a player's password his "id", and writes it into logs in the clear."""

import re
import sys
from collections.abc import Iterable, Sequence

from hexreplay.importers.privacy import without_addresses
from hexreplay.importers.vassal.sequences import fields, split, unchain

OWNED_TRAITS = ("obs", "hide", "restrict")
_NOBODY = ("", "null")
_OWNER_FIELD = {"PLAYER": 1, "PYREMOVE": 1, "UNMASK": 1, "PNOTE": 1, "SNOTE": 2}
_SHORTEST_SOUGHT = 4
"""A shorter password is removed from its own fields only: in free text it would be a number."""


class Passwords:
    """Learns every password in a log, then gives back text with names in their place."""

    def __init__(self, commands: Sequence[str]) -> None:
        self._names: dict[str, str] = {}
        self._states: dict[tuple[str, str], str] = {}
        self.players: list[tuple[str, str]] = []
        """Each side with its player's name."""
        for command in commands:
            if command.startswith("PLAYER\t"):
                _, password, name, side = fields(command, "\t", 4)
                name = without_addresses(name)
                if name and name != password:
                    self._names[password] = name
                player = (side, self.owner(password) or name)
                if side not in ("", "<observer>") and player not in self.players:
                    self.players.append(player)
        for password in _mentioned(commands):
            self.owner(password)
        sought = [
            re.escape(password)
            for password in sorted(self._names, key=len, reverse=True)
            if len(password) >= _SHORTEST_SOUGHT and password not in ("true", "false")
        ]
        self._anywhere = re.compile(rf"(?<!\w)(?:{'|'.join(sought)})(?!\w)") if sought else None

    def owner(self, password: str) -> str:
        """The name that a password stands for. It is made up if the log gives none."""
        if password in _NOBODY:
            return ""
        return self._names.setdefault(password, f"Player {len(self._names) + 1}")

    def scrub(self, text: str) -> str:
        if self._anywhere:
            text = self._anywhere.sub(lambda found: self._names[found[0]], text)
        return without_addresses(text)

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


def owner_field(trait: str, state: str) -> tuple[str, list[str]]:
    """An owned trait's owner, and whatever follows it."""
    owner, *rest = split(state, ";") if trait.startswith("obs") else [state]
    return owner, rest


def _mentioned(commands: Iterable[str]) -> Iterable[str]:
    owned: dict[str, list[tuple[int, str]]] = {}
    for command in commands:
        states = []
        if command.startswith("M/"):
            yield fields(command[2:], "/", 10)[9]
        elif command.startswith("+/"):
            piece, types, state = fields(command[2:], "/", 3)
            if any(kind in types for kind in OWNED_TRAITS):
                traits = enumerate(unchain(types))
                owned[piece] = [each for each in traits if each[1].split(";")[0] in OWNED_TRAITS]
                states = [state]
        elif command.startswith("D/"):
            piece, *states = fields(command[2:], "/", 3)
        elif position := _OWNER_FIELD.get(command.partition("\t")[0]):
            yield fields(command, "\t", 3)[position]
        for chain in map(unchain, states) if states and owned.get(piece) else ():
            yield from (
                owner_field(trait, chain[at])[0] for at, trait in owned[piece] if at < len(chain)
            )
