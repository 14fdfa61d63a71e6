"""A scenario: its forces and special rules, and the parts that it is built from."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hexreplay_engine.model.hexes import Edge
from hexreplay_engine.model.provenance import Provenance

CUSTOM = "custom"


class Area(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The hexes that meet every condition given."""

    hexes: str = ""
    region: str = ""
    edge: Edge | None = None
    columns: tuple[int, int] | None = None
    rows: tuple[int, int] | None = None
    radius: int = 0
    """How far from one of its ``hexes`` will do."""


class Force(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Units that set up or arrive under the same terms."""

    side: str
    rule: str = ""
    units: dict[str, int | str] = {}
    """Each counter's factors or designation, with how many there are or their hexes."""
    turn: int = 0
    """The turn of arrival; 0 for the set-up."""
    areas: tuple[Area, ...] = ()
    where: str = ""
    """The areas in words."""
    trigger: str = ""
    """Something in play that can bring the force early."""
    delay: int = 0
    """Turns from the trigger to the arrival."""
    name: str = ""
    open: bool = False
    """The rulebook does not list all its units. A pack adds them in forces of the same name."""
    provenance: Provenance | None = None
    """If it is not the scenario's."""
    phase: str = ""
    """Of arrival, if it is not the first in which units move."""
    groups: tuple[str, ...] = ()
    """Words by which amendments, and the title's rules, know the force."""
    free: bool = False
    """Set up in its areas, whatever hexes its units are listed with."""


class ForceAmendment(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Changes the terms of the forces that are in all of some groups."""

    groups: tuple[str, ...]
    drop: bool = False
    terms: dict[str, Any] = {}
    """Fields of a force, with their new values."""


class ScenarioPart(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Rules and forces that several scenarios share, or that a variation adds to one."""

    parts: tuple[str, ...] = ()
    """Others that it builds on."""
    first: str = ""
    turns: int | None = None
    special: dict[str, Any] = {}
    cites: dict[str, str] = {}
    amend: tuple[ForceAmendment, ...] = ()
    """Applied to the forces so far, before its own are added."""
    forces: tuple[Force, ...] = ()


class Scenario(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One scenario of a title: its length, forces, special rules and options."""

    id: str
    name: str
    first: str
    summary: str = ""
    first_is_known: bool = True
    """If not, ``first`` is only what forms offer, and the title's rules find out for themselves."""
    aliases: tuple[str, ...] = ()
    provenance: Provenance = Provenance.PRINTED
    turns: int | None = None
    """0 for a game with no set length; None if the length is missing."""
    forces: tuple[Force, ...] = ()
    air: dict[str, tuple[int, ...]] = {}
    """Each side's air points, turn by turn."""
    cites: dict[str, str] = {}
    """The rule numbers of this scenario's own sections, such as ``length`` and ``victory``."""
    special: dict[str, Any] = {}
    """Switches and figures that the title's rules read into a struct of their own."""
    based_on: str = ""
    """For a pack's scenario, the title's one whose special rules it is played under."""
    begins: str = ""
    """For a position saved in mid-game, the heading that play goes on from."""
    parts: tuple[str, ...] = ()
    """The title's parts that it is made of, in order."""
    options: dict[str, str] = {}
    """Each variation that an ``Options:`` line may name, with the part that it adds."""

    @property
    def wanting(self) -> list[Force]:
        """The open forces that nobody has supplied a unit for."""
        given = {force.name for force in self.forces if force.provenance and not force.open}
        return [force for force in self.forces if force.open and force.name not in given]


def apply_parts(
    scenario: Scenario, names: Iterable[str], parts: Mapping[str, ScenarioPart]
) -> Scenario:
    """Return the scenario with the named parts added, and the parts that those name."""
    for part in (parts[name] for name in names):
        scenario = apply_parts(scenario, part.parts, parts)
        forces = scenario.forces
        for amendment in part.amend:
            forces = tuple(filter(None, (_amended(force, amendment) for force in forces)))
        scenario = replace(
            scenario,
            first=part.first or scenario.first,
            turns=scenario.turns if part.turns is None else part.turns,
            special=scenario.special | part.special,
            cites=scenario.cites | part.cites,
            forces=(*forces, *part.forces),
        )
    return scenario


def apply_options(
    scenario: Scenario, options: Iterable[str], parts: Mapping[str, ScenarioPart]
) -> Scenario:
    """Return the scenario with the parts of a game's options added.

    They come in the scenario's own order, so that units get the same ids however a log lists them.
    """
    chosen = set(options)
    return apply_parts(
        scenario, (part for name, part in scenario.options.items() if name in chosen), parts
    )


def _amended(force: Force, amendment: ForceAmendment) -> Force | None:
    if not set(amendment.groups) <= set(force.groups):
        return force
    if amendment.drop:
        return None
    return msgspec.convert(msgspec.to_builtins(force) | amendment.terms, Force)
