"""Finds games in the read models.

Each game is listed or withdrawn and has one audience, and sums are kept for each pair. ``visible``
alone decides which are seen, and every query that finds or counts games starts from it.
"""

import hashlib
from collections.abc import Sequence
from typing import Any, TypeAlias

from msgspec.json import decode
from sqlite_utils import Database

from hexreplay.projections.catalogue.read_models import LISTED, SEARCHABLE_COMMENTS, WITHDRAWN
from hexreplay.projections.catalogue.types import (
    LABELS,
    CatalogueEntry,
    GameFilter,
    SearchMatch,
    label_key,
    player_key,
)
from hexreplay.projections.dates import sortable_date
from hexreplay.projections.search_text import has_prefix, snippet, tokenize
from hexreplay.projections.summaries import GameSummary
from hexreplay_engine.model.game import Header

MOST_WORDS = 20
ALL = -1

Member: TypeAlias = str | None
"""Who asks: an account, nothing for a stranger, or None for someone who sees every game."""
_Clause = tuple[str, list[Any]]
_ORDERS = {"date": "day DESC, position DESC", "name": "name, position DESC"}


def label_token(kind: str, value: str) -> str:
    """Return a label as a word that no text can hold, to be indexed among a game's words.

    One search of the index then answers any mixture of filters, latest first, and stops when the
    page is full.
    """
    key = player_key(value) if kind == "player" else label_key(value)
    return "§" + hashlib.sha256(f"{kind} {key}".encode(errors="replace")).hexdigest()[:20]


def visible(who: Member, selection: GameFilter) -> _Clause:
    """Return the condition for the games, or the sums, that are listed for someone."""
    where, values = "status = ?", [WITHDRAWN if selection.withdrawn else LISTED]
    if who is not None:
        public = "FALSE" if selection.withdrawn else "audience LIKE '=public,%'"
        where, values = f"{where} AND ({public} OR instr(audience, ?))", [*values, f",{who},"]
    if selection.played_by:
        return f"{where} AND played_by = ?", [*values, selection.played_by]
    return where, values


def _search_words(selection: GameFilter) -> list[str]:
    return list(dict.fromkeys(tokenize(selection.q)))[:MOST_WORDS]


def selected(who: Member, selection: GameFilter) -> _Clause:
    """Return the FROM, WHERE and ORDER BY of a selection."""
    where, values = visible(who, selection)
    terms = [f'"{word}"*' for word in _search_words(selection)]
    if selection.q.strip() and not terms:
        where += " AND FALSE"
    terms += [f'"{label_token(k, value)}"' for k in LABELS if (value := getattr(selection, k))]
    # A game that is dated only to a month or a year is taken if any of that time is.
    if selection.since:
        where += " AND day != '' AND day >= substr(?, 1, length(day))"
        values.append(sortable_date(selection.since))
    if selection.until:
        where += " AND day != '' AND day <= ?"
        values.append(sortable_date(selection.until) + "~")
    source, latest = "games", "position DESC"
    if terms:
        source, latest = "words CROSS JOIN games ON position = words.rowid", "words.rowid DESC"
        where += " AND words MATCH ?"
        values.append(" ".join(terms))
    return f"FROM {source} WHERE {where} ORDER BY {_ORDERS.get(selection.sort, latest)}", values


def entries(
    db: Database, who: Member, selection: GameFilter, limit: int = ALL, offset: int = 0
) -> list[CatalogueEntry]:
    games, values = selected(who, selection)
    found = db.execute(f"SELECT id {games} LIMIT ? OFFSET ?", [*values, limit, offset]).fetchall()
    sought = _search_words(selection)
    return [_entry(db, game, sought) for (game,) in found]


def readable(who: Member) -> _Clause:
    """Return the condition for a game that is asked for by name, and so need not be listed."""
    if who is None:
        return "TRUE", []
    return "(audience NOT LIKE '=private,%' OR instr(audience, ?))", [f",{who},"]


def entry(db: Database, who: Member, game: str) -> CatalogueEntry | None:
    """Return one game, withdrawn or not."""
    where, values = readable(who)
    found = db.execute(f"SELECT 1 FROM games WHERE {where} AND id = ?", [*values, game]).fetchone()
    return _entry(db, game) if found else None


def _entry(db: Database, game: str, sought: Sequence[str] = ()) -> CatalogueEntry:
    summary, header, words, stamp, hides = db.execute(
        """SELECT summary, summaries.header, words, head || '-' || revision, hides FROM games
        JOIN summaries USING (id) JOIN bases ON bases.id = basis WHERE games.id = ?""",
        [game],
    ).fetchone()
    elsewhere = [word for word in sought if not has_prefix(words.split(), [word])]
    match = _match(db, game, elsewhere, sought) if elsewhere else None
    summary, header = decode(summary, type=GameSummary), decode(header, type=Header)
    return CatalogueEntry(summary, header, stamp, match, bool(hides))


def _match(
    db: Database, game: str, missing: list[str], sought: Sequence[str]
) -> SearchMatch | None:
    """Return the comment that holds most of the words that the game's own description lacks."""
    held = " + ".join(["(instr(words, ' ' || ?) > 0)"] * len(missing))
    query = f"SELECT at, author, text FROM {SEARCHABLE_COMMENTS} ORDER BY {held} DESC LIMIT 1"
    row = db.execute(query, [game, *missing]).fetchone()
    return SearchMatch(row[0], row[1], snippet(row[2], sought)) if row else None
