"""The columns that a turn record may have, and the headings that people give them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from hexreplay_engine.notation.lines import squashed

FIELDS = {
    "turn": "Turn",
    "side": "Side",
    "phase": "Phase",
    "action": "Action",
    "unit": "Unit",
    "from": "From",
    "to": "To",
    "path": "Path",
    "via": "Via",
    "attackers": "Attackers",
    "defenders": "Defenders",
    "barrage": "Barrage",
    "air": "Air",
    "fpf": "FPF",
    "support": "Support",
    "table": "Table",
    "odds": "Odds",
    "roll": "Roll",
    "result": "Result",
    "eliminated": "Eliminated",
    "retreat": "Retreat",
    "advance": "Advance",
    "order": "Order",
    "comment": "Comment",
    "author": "Author",
}
"""Each field, with the heading that we give it."""

_OTHER_HEADINGS = {
    "turn": "gt, game turn, turn no, turn number",
    "side": "player, phasing player, army, nation, force",
    "phase": "segment",
    "action": "kind, order type, move type, action type, activity",
    "unit": "unit id, unit name, counter, piece, factors, designation, unit type",
    "from": "from hex, hex from, start, start hex, starting hex, origin, old hex",
    "to": "to hex, hex to, end, end hex, ending hex, final hex, destination, dest, new hex, "
    "moves to, move to",
    "path": "route, hexes, hex path, movement path, hexes entered",
    "via": "through",
    "attackers": "attacking, attacking unit, attacking hex, attacking hexes, attacker hex, att",
    "defenders": "defending, defending unit, defending hex, defender hex, def, target, target hex",
    "barrage": "artillery, arty",
    "air": "air point, air support, ground support",
    "fpf": "final protective fire",
    "table": "crt",
    "odds": "differential, diff, ratio",
    "roll": "die, dice, dr, die roll, dice roll, d6, 1d6, 2d6, rolled, throw, thrown",
    "result": "outcome, combat result, crt result, effect",
    "eliminated": "losses, loss, elim",
    "retreat": "retreat path, retreat to, retreats to",
    "advance": "advance path, advance to, advances to, advance after combat",
    "order": "move, notation",
    "comment": "note, remark, commentary, thought, narrative",
    "author": "comment by",
}
_FOR_READING = "step, no, row, date, time, mp, mp used, mp spent, cost, terrain, what happened"
READING_ONLY = (
    "This record of a VASSAL game is for reading only. To bring the game into an archive, "
    "import its VASSAL logs."
)
SEPARATORS = ",;\t|"
FURTHEST_DOWN = 40
"""How many rows may stand above the headings."""


def _key(heading: str) -> str:
    return squashed(re.sub(r"\([^()]*\)|\[[^][]*\]", "", heading[:100])).removesuffix("s")


_BY_HEADING = {
    _key(heading): field
    for field in FIELDS
    for heading in (field, *_OTHER_HEADINGS.get(field, field).split(","))
}
_IGNORED = {_key(heading) for heading in _FOR_READING.split(",")}


def guess(headings: Sequence[str]) -> tuple[str, ...]:
    """Return a field for each column; empty where the heading is not known."""
    fields = [_BY_HEADING.get(_key(heading), "") for heading in headings]
    # Beside a Side column, a Player column names a person.
    if fields.count("side") > 1:
        pairs = zip(fields, headings, strict=True)
        fields = ["" if _key(heading) == "player" else field for field, heading in pairs]
    return tuple(fields)


def is_for_reading(heading: str) -> bool:
    return _key(heading) in _IGNORED


def holds_orders(fields: Sequence[str]) -> bool:
    given = set(fields)
    moves = "to" in given and given & {"from", "unit"}
    return bool(moves or given & {"path", "defenders", "order"})


def are_headings(cells: Sequence[str]) -> bool:
    fields = guess(cells)
    known, filled = set(fields) - {""}, sum(bool(cell.strip()) for cell in cells)
    if known == {"from", "to"} and filled > 2:
        return False
    return holds_orders(fields) and len(known) >= (2 if filled < 5 else 3)


def records(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _first_rows(text: str, separator: str) -> list[list[str]]:
    try:
        rows = records(text[:100_000], separator)
        return list(islice((row for row in rows if any(row)), FURTHEST_DOWN))
    except csv.Error:
        return []


def separator_of(text: str, named_as_table: bool) -> str | None:
    """Return what separates a table's cells; None if the text is not a table."""
    tried = {separator: _first_rows(text, separator) for separator in SEPARATORS}
    for separator, rows in tried.items():
        if any(map(are_headings, rows)):
            return separator

    def regular(separator: str) -> int:
        """The width of a table with headings that we do not know, or 0."""
        rows = tried[separator]
        width = max(map(len, rows), default=0)
        full = [row for row in rows if len(row) == width]
        if named_as_table:
            return width if width > 1 and 2 * len(full) > len(rows) else 0
        headed = width > 2 and not re.search(r"\d", "".join(rows[0]))
        return width if headed and len(rows) > 2 and len(full) >= len(rows) - 1 else 0

    best = max(SEPARATORS, key=regular)
    return best if regular(best) else None
