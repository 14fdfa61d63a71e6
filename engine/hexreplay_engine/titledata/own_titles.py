"""A title that an owner has made. It is all pack, laid over next to nothing."""

from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.titledata.charts import Terrain
from hexreplay_engine.titledata.entry_format import EntryFormat
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.pack_merge import apply_pack
from hexreplay_engine.titledata.packs import Pack
from hexreplay_engine.titledata.titles import OWN_PREFIX, Title

COLOURS = ("#2b5d9b", "#b5372c", "#e9b949", "#4f7d43", "#7b7f85", "#6c4a8f", "#d98a3d", "#2a2a2a")
FACTORS = r"(?:0|[1-9]\d?)(?:[-/](?:0|[1-9]\d?)){0,5}"
_HEXES = "clear sand mixed grove woods swamp broken rough mountain fortification town city lake"
_HEXSIDES = ("river", "major river", "canal", "bridge", "ridge", "border", "prohibited")
TERRAIN = (
    dict.fromkeys(_HEXES.split(), Terrain())
    | dict.fromkeys(_HEXSIDES, Terrain(hexside=True))
    | dict.fromkeys(("road", "trail", "railway"), Terrain(hexside=True, route=True))
)
UNIT_TYPES = {
    "infantry": ("inf",),
    "armor": ("armour", "tank"),
    "mech": ("mechanized", "mechanised"),
    "cavalry": ("cav",),
    "artillery": ("arty",),
    "headquarters": ("HQ",),
} | dict.fromkeys(("recon", "engineer", "paratroop", "militia", "anti-tank", "leader"), ())
_VALUES = dict.fromkeys(
    ("factors", "reduced"),
    EntryFormat(pattern=FACTORS, hint="numbers with dashes between, such as 4-4"),
)


def own_title(title_id: str, pack: Pack) -> Title:
    """Build an owner's title from its pack.

    With an empty pack, it is a stopgap for the games of a title that this archive does not have.
    """
    part = pack.title
    sides = part.sides or ("First", "Second")
    types = (kind.type for kinds in part.counters.values() for kind in kinds.values() if kind.type)
    bare = Title(
        id=title_id,
        name=part.name or title_id.removeprefix(OWN_PREFIX).replace("-", " ").title(),
        sides=sides,
        colours=dict(zip(sides, COLOURS, strict=False)) | part.colours,
        unit_types=dict.fromkeys(types, ()) | UNIT_TYPES,
        counters={side: {} for side in sides},
        charts={},
        terrain=TERRAIN | pack.charts.terrain,
        map=Map(Grid(1, 1), Provenance.SUPPLIED, Provenance.SUPPLIED),
        scenarios={},
        rule_numbers=(),
        counter_values=_VALUES,
        phases=part.phases or ("Movement", "Combat"),
        opening_phases=part.opening_phases,
        results=part.results,
    )
    return apply_pack(bare, pack)
