"""The columns that a turn record may have, and the headings that people give them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from hexreplay_engine.notation.lines import squashed

_HEADINGS = {
    "Turn": "gt, game turn, turn no, turn number",
    "Side": "player, phasing player, army, nation, force",
    "Phase": "segment",
    "Action": "kind, order type, move type, action type, activity",
    "Unit": "unit id, unit name, counter, piece, factors, designation, unit type",
    "From": "from hex, hex from, start, start hex, starting hex, origin, old hex",
    "To": "to hex, hex to, end, end hex, ending hex, final hex, destination, dest, new hex, "
    "moves to, move to",
    "Path": "route, hexes, hex path, movement path, hexes entered",
    "Via": "through",
    "Attackers": "attacking, attacking unit, attacking hex, attacking hexes, attacker hex, att",
    "Defenders": "defending, defending unit, defending hex, defender hex, def, target, target hex",
    "Barrage": "artillery, arty",
    "Air": "air point, air support, ground support",
    "FPF": "final protective fire",
    "Support": "",
    "Table": "crt",
    "Odds": "differential, diff, ratio",
    "Roll": "die, dice, dr, die roll, dice roll, d6, 1d6, 2d6, rolled, throw, thrown",
    "Result": "outcome, combat result, crt result, effect",
    "Eliminated": "losses, loss, elim",
    "Retreat": "retreat path, retreat to, retreats to",
    "Advance": "advance path, advance to, advances to, advance after combat",
    "Order": "move, notation",
    "Comment": "note, remark, commentary, thought, narrative",
    "Author": "comment by",
}
"""The heading that we give each column, with the others that people give it."""
FIELDS = {heading.lower(): heading for heading in _HEADINGS}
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
    for field, ours in FIELDS.items()
    for heading in (ours, *_HEADINGS[ours].split(","))
    if heading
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
