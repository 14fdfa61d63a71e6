"""Finds the slot of a module that a piece in a log was taken from."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from hexreplay.vassal import traits
from hexreplay.vassal.grids import element_class
from hexreplay.vassal.sequence_encoding import parse_piece_command, split_traits
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import UnreadableError

_MOST_ALIKE = 50
"""A picture that more slots than this have, such as a blank back, tells nothing."""
_EMPTY_HEADING = re.compile(
    r"(?:(?:game|all|unused|the) )?(?:pieces?|counters?|units?|palette|forces)?", re.IGNORECASE
)


class Slot(NamedTuple):
    """One piece as a module defines it."""

    headings: tuple[str, ...]
    """Of the palette's tabs and lists, from the outermost. Empty for a piece of the set-up."""
    hints: tuple[str, ...]
    """Its prototypes' names, and those of the stack and map that it is set up in."""


def _slots(
    parent: Element, headings: tuple[str, ...], around: tuple[str, ...]
) -> Iterator[tuple[Element, Slot]]:
    for child in parent:
        name = child.get("entryName") or child.get("name") or child.get("mapName") or ""
        name = " ".join(name.split())
        if element_class(child) in ("PieceSlot", "CardSlot"):
            yield child, Slot(headings or ("Cards",) * (element_class(child) == "CardSlot"), around)
        elif (
            element_class(child).endswith(("Widget", "PieceWindow"))
            and element_class(child) != "MapWidget"
        ):
            told = () if _EMPTY_HEADING.fullmatch(name) or name in headings else (name,)
            yield from _slots(child, headings + told, around)
        elif len(child):
            yield from _slots(child, (), (name, *around))


def _features(types: tuple[str, ...]) -> set[str]:
    """Return a piece's pictures and its name, by which it is known where ids are missing."""
    found = set[str]()
    for _, trait in traits.read_traits(types):
        if isinstance(trait, traits.Layer):
            found.update(trait.images)
        elif isinstance(trait, traits.Basic):
            found |= {trait.image, trait.name and f"name {trait.name}"}
    return found - {"", " "}


class Palette:
    def __init__(self, module: Element) -> None:
        self._slots: list[Slot] = []
        self._by_id: dict[str, int] = {}
        by_feature: dict[str, list[int]] = defaultdict(list)
        self._features: list[set[str]] = []
        for element, slot in _slots(module, (), ()):
            try:
                types = tuple(split_traits(parse_piece_command(element.text or "")[1]))
            except UnreadableError:
                continue
            prototypes = (each.split(";")[1] for each in types if each.startswith("prototype;"))
            self._by_id[element.get("gpid", "")] = len(self._slots)
            self._features.append(_features(types))
            for feature in self._features[-1]:
                by_feature[feature].append(len(self._slots))
            self._slots.append(slot._replace(hints=(*prototypes, *slot.hints)))
        self._weights = {
            feature: [(at, (1 + 0.5 * bool(self._slots[at].headings)) / len(alike)) for at in alike]
            for feature, alike in by_feature.items()
            if len(alike) <= _MOST_ALIKE
        }
        """The slots that have each feature, with how much it tells of each."""
        listed = [slot.headings for slot in self._slots if slot.headings]
        self._shared = 0
        """How many headings all the palette's slots begin with."""
        while len({each[: self._shared + 1] for each in listed}) == 1 and all(
            len(each) > self._shared + 1 for each in listed
        ):
            self._shared += 1

    def slot_of(self, piece: Piece) -> Slot | None:
        """Return a piece's slot, with the headings of the palette's slot that is most like it."""
        features = _features(piece.counter.traits)
        own = (
            self._by_id.get(traits.basic_state(piece.states[-1])[0] or "?")
            if piece.states
            else None
        )
        # Slots are numbered afresh in some versions of a module.
        own = own if own is not None and features & self._features[own] else None
        if own is None or not self._slots[own].headings:
            likeness: dict[int, float] = defaultdict(float)
            for feature in sorted(features & self._weights.keys()):
                for at, weight in self._weights[feature]:
                    likeness[at] += weight
            best = max(likeness, key=likeness.__getitem__, default=own)
            if best is None:
                return None
            hints = self._slots[best if own is None else own].hints
            return Slot(self._slots[best].headings[self._shared :], hints)
        return Slot(self._slots[own].headings[self._shared :], self._slots[own].hints)
