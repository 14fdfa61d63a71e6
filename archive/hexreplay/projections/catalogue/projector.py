"""Writes what games and their annotations say into the read models.

The rows that every game has are written in SQL, since ``Table.insert`` slows a rebuild by a third.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

import msgspec
from sqlite_utils import Database

from hexreplay.projections.catalogue import read_models
from hexreplay.projections.catalogue.contributions import labels_of, result_contributions
from hexreplay.projections.catalogue.queries import label_token
from hexreplay.projections.catalogue.read_models import LISTED, SEARCHABLE_COMMENTS, WITHDRAWN
from hexreplay.projections.catalogue.types import Aggregate, played_by_kind
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.search_text import tokenize
from hexreplay.projections.summaries import scenario_name
from hexreplay.store import games, grants, notebooks, streams
from hexreplay.store.encoding import topics_of
from hexreplay.store.event_log import EventLog
from hexreplay.store.games import StoredGame, find_hidden_lines, line_of_step
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Game, GameId, Header
from hexreplay_engine.titledata.library import Library

FOLLOWED = topics_of("game", "notes", "access")
EVENTS_A_COMMIT = 5000
"""Fewer would rewrite a large file's pages too often; more would hold up its readers."""

_Comment = tuple[str, str, str]
"""Its step's id, its author and its text."""
ViewOf = Callable[[StoredGame], InterpretedLine]


@dataclass
class Projector:
    """Brings the read models up to date with the event log."""

    log: EventLog
    view_of: ViewOf
    library: Library

    def catch_up(self, db: Database) -> None:
        """Project new events: a page of them at a time, with one game in memory at a time."""
        # What is written meanwhile is left to the next reader, or a busy log would never let go.
        target = self.log.end
        while not self._is_past(read_models.position(db), target):
            with read_models.transaction(db):
                # Read again under the lock: another process may have done the work meanwhile.
                position, end = read_models.position(db), self.log.end
                if self._is_past(position, target):
                    return
                if position is None or position > end:
                    read_models.create_tables(db)
                    position = 0
                page = list(islice(self.log.events(FOLLOWED, after=position), EVENTS_A_COMMIT))
                latest = {str(event.originator_id): event for event in page}
                for stream, event in sorted(latest.items(), key=lambda each: each[1].id):
                    if not self._comes_again(stream, event.originator_version):
                        self._follow(db, stream, event.id)
                self._follow_data(db)
                reached = page[-1].id if page else max(position, end)
                db.table("progress").insert({"id": 1, "position": reached}, replace=True)

    def _is_past(self, position: int | None, target: int) -> bool:
        return position == target or (position is not None and target < position <= self.log.end)

    def _comes_again(self, stream: str, version: int) -> bool:
        last = self.log.last(stream)
        return bool(last and last.originator_version > version and last.topic in FOLLOWED)

    def _follow(self, db: Database, stream: str, position: int) -> None:
        game = stream.rpartition(":")[2]
        if stream.startswith("x:") and stream != grants.game(game):
            return
        if stream == notebooks.notes_stream(game):
            history = streams.read(self.log, games.game_stream(game))[1]
            self._keep_notes(db, game, find_hidden_lines(history))
            _index(db, game)
        elif stored := games.load(self.log, GameId(game)):
            self._project(db, stored, position)
            prints = [(each.fingerprint, game) for each in stored.imports]
            db.conn.executemany("INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", prints)
            if name := stored.module_name.strip().casefold():
                db.table("modules").insert({"name": name, "module": stored.module}, replace=True)

    def _project(self, db: Database, stored: StoredGame, position: int) -> None:
        view = self.view_of(stored)
        game, labels = view.summary, labels_of(view)
        audience = grants.audience(grants.load(self.log, grants.game(game.id))[1])
        _remove_contributions(db, game.id)
        indexed = "SELECT position FROM games WHERE id = ?"
        db.execute(f"DELETE FROM words WHERE rowid = ({indexed})", [game.id])
        row = (
            *(position, game.id, WITHDRAWN if stored.withdrawn else LISTED, played_by_kind(game)),
            *(game.day, " ".join(tokenize(game.name[:60])), self._basis(db, view.header)),
            *(stored.head.hash[:10], audience, view.hides, stored.module),
        )
        db.execute("REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, FALSE, ?, ?, ?)", row)
        tokens = [label_token(label.topic, label.key) for label in labels]
        tokens.append(label_token("scenario", game.scenario or ""))
        words = " ".join([*tokenize(game.words), *tokens])
        summary = (game.id, msgspec.json.encode(game), msgspec.json.encode(view.header), words)
        db.execute("REPLACE INTO summaries VALUES (?, ?, ?, ?)", summary)
        add_contributions(db, game.id, [*labels, *result_contributions(view)], slow=False)
        hidden = find_hidden_lines(stored.history)
        _store_comments(db, game.id, "log", _comments(stored.game), hidden)
        if len(stored.game.lines) > 1:  # One may have been hidden, or shown again.
            self._keep_notes(db, game.id, hidden)
        _index(db, game.id)

    def _keep_notes(self, db: Database, game: str, hidden: Container[str]) -> None:
        _store_comments(db, game, "notes", _annotations(notebooks.load(self.log, game)), hidden)

    def _basis(self, db: Database, header: Header) -> int:
        data = Header(header.title, header.scenario, map=header.map, pack=header.pack)
        key = msgspec.json.encode(data)
        if known := db.execute("SELECT id FROM bases WHERE header = ?", [key]).fetchone():
            return int(known[0])
        state = {"revision": self.library.revision(data), "naming": self._naming(data)}
        return int(db.table("bases").lookup({"header": key}, state))

    def _naming(self, data: Header) -> str:
        """Return what a summary takes from a title."""
        sides = self.library.title(data.title).sides if data.title else ()
        return " ".join((scenario_name(data, self.library), *sides))

    def _follow_data(self, db: Database) -> None:
        """Update the games whose pack or title was edited: their scores, pictures and names."""
        for basis, header, known, named in db.execute("SELECT * FROM bases").fetchall():
            data = msgspec.json.decode(header, type=Header)
            if (revision := self.library.revision(data)) == known:
                continue
            query = "SELECT id, position FROM games WHERE basis = ?"
            if not (affected := db.execute(query, [basis]).fetchall()):
                db.table("bases").delete(basis)
                continue
            naming = self._naming(data)
            db.table("bases").update(basis, {"revision": revision, "naming": naming})
            db.execute("UPDATE games SET measured = FALSE WHERE basis = ?", [basis])
            for game, position in affected:
                _remove_contributions(db, game, only_slow=True)
                if naming != named and (stored := games.load(self.log, game)):
                    self._project(db, stored, position)


def add_contributions(db: Database, game: str, contributions: list[Aggregate], slow: bool) -> None:
    """Add a game's figures to the sums, and store them so that they can be taken out again."""
    figures = msgspec.json.encode(contributions)
    db.execute("INSERT INTO contributions VALUES (?, ?, ?)", [game, slow, figures])
    _sum(db, game, contributions, 1)


def _remove_contributions(db: Database, game: str, only_slow: bool = False) -> None:
    query = "DELETE FROM contributions WHERE game = ? AND (slow OR NOT ?) RETURNING figures"
    for (figures,) in db.execute(query, [game, only_slow]).fetchall():
        _sum(db, game, msgspec.json.decode(figures, type=list[Aggregate]), -1)


def _sum(db: Database, game: str, contributions: list[Aggregate], sign: int) -> None:
    query = "SELECT status, played_by, audience FROM games WHERE id = ?"
    place = db.execute(query, [game]).fetchone()
    rows = [(*each[:4], *place, sign * each.total, sign) for each in contributions]
    db.conn.executemany(
        """INSERT INTO sums VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT
        DO UPDATE SET total = total + excluded.total, games = games + excluded.games""",
        rows,
    )
    if sign < 0:
        db.conn.executemany(
            """DELETE FROM sums WHERE (topic, subject, key, label, status, played_by, audience)
            = (?, ?, ?, ?, ?, ?, ?) AND games = 0""",
            [row[:7] for row in rows],
        )


def _comments(game: Game) -> Iterator[_Comment]:
    """Yield each comment once, the main line's first, since a correction repeats them."""
    lines = [(None, 0, game.steps()), *((a.id, a.first_step, a.steps) for a in game.lines.values())]
    seen = set()
    for line, first, steps in lines:
        for number, step in enumerate(steps, first):
            for event in step:
                if isinstance(event, ev.Said) and not event.report and event.text not in seen:
                    seen.add(event.text)
                    yield game.step_id(number, line), event.author, event.text


@lru_cache(maxsize=4096)  # Each new note has all of its game's read again.
def _plain(markdown: str) -> str:
    from hexreplay.projections.comment_markdown import MARKDOWN  # Slow, and seldom needed.

    runs = (
        "".join(" " if "break" in part.type else part.content for part in block.children or [block])
        for block in MARKDOWN.parse(markdown)
    )
    return " ".join(filter(None, runs))


def _annotations(notebook: notebooks.Notebook) -> Iterator[_Comment]:
    for note in notebook.notes.values():
        for text in filter(None, (_plain(note.text), *(shape.text for shape in note.shapes))):
            yield note.step, note.author, text


def _store_comments(
    db: Database, game: str, source: str, comments: Iterable[_Comment], hidden: Container[str]
) -> None:
    db.execute("DELETE FROM comments WHERE game = ? AND source = ?", [game, source])
    rows = (
        (game, source, at, author, text, " ".join(["", *tokenize(f"{author} {text}")]))
        for at, author, text in comments
        if line_of_step(at) not in hidden
    )
    db.conn.executemany("INSERT INTO comments VALUES (?, ?, ?, ?, ?, ?)", rows)


def _index(db: Database, game: str) -> None:
    query = "SELECT position, words FROM games JOIN summaries USING (id) WHERE id = ?"
    if row := db.execute(query, [game]).fetchone():
        comments = db.execute(f"SELECT words FROM {SEARCHABLE_COMMENTS}", [game])
        words = {word for (text,) in chain([row[1:]], comments) for word in text.split()}
        db.execute("REPLACE INTO words (rowid, text) VALUES (?, ?)", [row[0], " ".join(words)])
