"""The words that a title adds to the core notation."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Vocabulary:
    phases: tuple[str, ...]
    """The phases of each side's turn, in order."""
    opening_phases: tuple[str, ...]
    """Phases that begin each turn and belong to neither side."""
    tables: tuple[str, ...]
    results: tuple[str, ...]
    factors: str
    """A regular expression for a counter's factors."""
    unit_support: tuple[str, ...]
    """Parts of an attack that name units: ``barrage 2907``."""
    point_support: tuple[str, ...]
    """Parts of an attack that give points: ``air 3``."""
    leading_support: tuple[str, ...]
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
