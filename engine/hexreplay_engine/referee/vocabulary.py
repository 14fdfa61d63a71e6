"""The words that a title adds to the core notation."""

import re
from dataclasses import dataclass, field

from hexreplay_engine.referee.combat import AFTERMATH
from hexreplay_engine.titledata.entry_format import EntryFormat

OUTCOME = "outcome"
"""The action that records what came of one of a title's actions."""


@dataclass(frozen=True)
class Vocabulary:
    """A title's phases, results, markers and other words of the notation."""

    phases: tuple[str, ...]
    """The phases of each side's turn, in order."""
    opening_phases: tuple[str, ...]
    """Phases that begin each turn and belong to neither side."""
    factors: str
    """A regular expression for a counter's factors."""
    unit_support: tuple[str, ...]
    """Parts of an attack that name units: ``barrage 2907``."""
    point_support: tuple[str, ...]
    """Parts of an attack that give points: ``air 3``."""
    tables: tuple[str, ...] = ()
    results: tuple[str, ...] = ()
    leading_support: tuple[str, ...] = ()
    """Support that can attack by itself: ``barrage 2907 vs 1811``."""
    rolls: tuple[str, ...] = ()
    """Rolls beside the main one: ``SAM roll 2``."""
    combats: tuple[str, ...] = ()
    """Combats that have only a target: ``suppress 0404; air 2; roll 1``."""
    markers: tuple[str, ...] = ()
    """Lines that mark units: ``guerrilla 1010``."""
    ground_markers: tuple[str, ...] = ()
    """Lines that mark a hexside: ``demolish 1010/1011``."""
    landings: tuple[str, ...] = ()
    """Arrivals from the air: ``drop 2-2-4 1510; roll 3``."""
    actions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Lines that aim one of some choices at a hex: ``plot 20kt 1510``."""
    secrets: dict[str, str] = field(default_factory=dict)
    """Actions whose particulars only one side knows, each with that side."""
    moves: tuple[str, ...] = ()
    """Other ways to move, which may take rolls: ``ferry 1010-1011; roll 3``."""
    after_combat: tuple[str, ...] = ()
    """Moves that belong to the unit's last combat, as an advance does."""
    attacks: tuple[str, ...] = ()
    """Other kinds of attack: ``overrun 1010 vs 1011; roll 7``."""
    flags: tuple[str, ...] = ()
    """Parts of an attack that are one word or phrase, and take nothing."""
    result_pattern: str = "(?!)"
    """A regular expression for results that are too many to list. It ignores case."""
    hex_markers: tuple[str, ...] = ()
    """Lines that mark a hex: ``wreck 1010``. Any marker is taken off by ``end wreck 1010``."""
    title_actions: dict[str, str] = field(default_factory=dict)
    """Lines such as ``build pontoon 1010 at 1010/1011; roll 3; S``, in which all but the verb may
    be left out. Each has a regular expression for the words that may come before its units."""
    outcomes: dict[str, EntryFormat] = field(default_factory=dict)
    """What a title's action can come to, where that is not one of the results of an attack."""
    phrases: dict[str, str] = field(default_factory=dict)
    """How a reader is told of an action, an outcome or a way to move. ``{}`` stands for a unit."""
    tracks: tuple[str, ...] = ()
    """``track Israeli air 3``; with no side, the track is shared."""
    boxes: tuple[str, ...] = ()
    """Places off the map: ``send 101 to Maintenance``. A unit leaves one by ``enter``."""
    covered_stacks: bool = False
    """Whether a player sees only the strongest unit of an enemy stack."""
    ground_targets: bool = False
    """Whether an attack may name a hex that holds no unit."""
    phase_words: dict[str, str] = field(default_factory=dict)
    """Other names for phases, each with the phase."""
    sequence: tuple[tuple[str, str], ...] = ()
    """Each side and phase of a turn, where the sides do not have the same phases one after the
    other. A side's “Supply” then stands for its “First Supply” or its “Second Supply”."""
    shared_phase: str = "Phase"
    """What the rulebook calls a phase that belongs to neither side."""
    stacks_arrive: bool = False
    """Whether several units may arrive in one order."""

    @property
    def main_phase(self) -> str:
        """The one that is meant by a heading which names only the side."""
        return "Movement" if "Movement" in self.phases else self.phases[0]

    @property
    def aftermath(self) -> tuple[str, ...]:
        return (*AFTERMATH, *self.after_combat)

    def result(self, text: str) -> str:
        """The result that a text spells, or nothing."""
        bare = "".join(text.split())
        listed = (each for each in self.results if "".join(each.split()).lower() == bare.lower())
        return next(listed, bare if re.fullmatch(self.result_pattern, bare, re.IGNORECASE) else "")
