"""What a counter tells of a unit, on the side that it now shows. None is for what is not known."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titledata.charts import Chart
from hexreplay_engine.titledata.titles import Title
from hexreplay_engine.titles.crisis import tables, terms
from hexreplay_engine.titles.crisis.terms import ISRAELI

_MERE_WORDS = {"hq", "div", "division", "bde", "brigade", "force", "reserve", "the"}
_FOUR_STEP_BRIGADES = ("tank", "infantry", "motorized", "mech", "half-mech", "amphibious mech")
NO_SIZE = (*terms.HQS, *terms.EQUIPMENT, "garrison", "commander")


@lru_cache(maxsize=1024)
def hq_key(name: str) -> str:
    """Normalize a headquarters' name: “16”, “16 Div” and “16th Division HQ”, but not 2nd Army."""
    words = [word for word in re.findall(r"\w+", name.lower()) if word not in _MERE_WORDS]
    if words and (digits := re.match(r"\d+", words[0])):
        return digits[0] + " army" * ("army" in words)
    return " ".join(words)


@dataclass
class CrisisUnitProfile:
    """A unit's factors and abilities, on the side that it now shows."""

    kind: str
    size: str
    full: int | None
    """Its steps at full strength."""
    steps: int | None
    combat: int | None
    attacks: bool
    allowance: int | None
    leadership: int | None
    name: str
    """The key of its designation."""
    hq: str
    """The key of the headquarters whose colour or stripe it has."""
    face: int
    values: Mapping[str, str]

    def text(self, name: str) -> str:
        faces = self.values.get(name, "").split("/")
        return faces[self.face] if self.face < len(faces) else ""

    def figure(self, name: str) -> int | None:
        """Return a value that may be lower on the back of the counter."""
        return int(text.strip("()")) if (text := self.text(name)) else None

    def fixed(self, name: str) -> int | None:
        text = self.values.get(name, "")
        return int(text) if text.lstrip("+-").isdecimal() else None

    @cached_property
    def radius(self) -> int | None:
        return self.fixed("radius")

    @cached_property
    def moves(self) -> str:
        leg, motorized = self.kind in terms.LEG, self.kind in terms.MOTORIZED
        return "Leg" if leg else "Motorized" if motorized else "Tracked"

    @cached_property
    def armed(self) -> bool:
        """Whether its Combat Factor is more than zero."""
        return self.combat != 0

    @cached_property
    def slippery(self) -> bool:
        """Whether it moves through zones, and is moved through, as a commando is (17.1, 17.3)."""
        return self.kind == "commando" or "captured" in self.values

    @property
    def command(self) -> str:
        """The key of the headquarters that it is, or else that it belongs to."""
        return self.name if self.kind in terms.HQS else self.hq

    @property
    def brigade(self) -> bool:
        return self.size == "brigade" and self.kind not in terms.HQS

    @property
    def remnant(self) -> bool:
        return (self.full or 0) > 2 >= (self.steps or 0)

    @cached_property
    def division(self) -> str:
        """For an Egyptian unit: the key of the division that it belongs to, if any."""
        return "" if self.hq in ("ghq", "ally", *terms.SECTORS) else self.hq


def _full_strength(side: str, kind: str, size: str, hq: str) -> int | None:
    if kind in NO_SIZE:
        return 1
    if not size:
        return None
    if side == ISRAELI:
        # An antitank company may have one step or two left (12.1.4).
        single = size == "company" and kind not in terms.ANTITANK
        return 1 if single else 4 if size == "battalion" and kind in terms.TANKS else 2
    if size == "brigade" and kind in _FOUR_STEP_BRIGADES and hq != "ally":
        return 4
    return 1 if size == "battalion" else 2


def _of_type(chart: Chart, kind: str) -> dict[str, str]:
    def cell(column: str) -> str:
        found = tables.look_up(chart, kind, column)
        return found.value if found else ""

    sided = ("combat", "cas", "strike", "capacity")
    values = {name: f"{cell(name)}/{cell(f'damaged {name}')}" for name in sided}
    return values | {name: cell(name) for name in ("steps", "pilot")}


def profile_of(unit: Piece, title: Title) -> CrisisUnitProfile:
    counter, kind = unit.counter, unit.type
    listed_as = title.kind_of(counter)
    values = _of_type(title.charts["Aircraft"], kind) if kind in terms.AIRCRAFT else {}
    values |= (listed_as.values if listed_as else {}) | dict(counter.values)
    if unit.side == ISRAELI and kind == "amphibious":
        values["captured"] = "yes"
    own, _, superior = counter.designation.rpartition("/")
    hq = hq_key(values.get("hq") or (superior if own else ""))
    size = values.get("size", "")
    full = int(values.get("steps") or 0) or _full_strength(unit.side, kind, size, hq)
    first = unit.factors.partition("-")[0]
    figure = int(first.strip("()")) if first else None
    movement = (unit.factors or counter.factors).partition("-")[2]
    printed = 0 if kind == "garrison" else 6 if kind in ("PMP", "TPP", "LPP") else None
    unarmed = kind in (*terms.EQUIPMENT, *terms.AIRCRAFT, "commander")
    return CrisisUnitProfile(
        kind=kind,
        size=size,
        full=full,
        steps=None if full is None else max(full - unit.face, 1),
        combat=0 if unarmed else figure,
        attacks=not (unarmed or figure == 0 or counter.factors.startswith("(")),
        allowance=int(movement) if movement else printed,
        leadership=figure if kind == "commander" else 0,
        name=hq_key(own or counter.designation),
        hq=hq,
        face=unit.face,
        values=values,
    )


def missing_value(what: str) -> MissingData:
    """Return the report that some units lack a value."""
    return MissingData(
        f"the {what} of some units", "State it where the unit is placed, or enter it in a pack."
    )
