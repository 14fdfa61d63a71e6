"""Changes a game's name, players, date, tags and result, and withdraws and restores it."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.describing.details import Details
from hexreplay.describing.summaries import result_of
from hexreplay.errors import ConflictError, RefusedError
from hexreplay.importers.privacy import without_addresses
from hexreplay.store import games, records, streams
from hexreplay_engine.problems import quoted, unknown

FIELDS = ("name", "players", "date", "tags", "result")
LONGEST = 200
MOST_ITEMS = 30


class Edit(Struct, frozen=True):
    at: str
    field: str
    """One of the fields, or ``withdrawn``."""
    before: Any
    after: Any


def in_words(value: Any) -> str:
    """Any field's value, as a reader would write it."""
    if isinstance(value, bool):
        return "Withdrawn" if value else "Listed"
    if isinstance(value, str):
        return value
    return ", ".join(e if isinstance(e, str) else ": ".join(filter(None, e)) for e in value)


def _line(text: str) -> str:
    return without_addresses(
        " ".join(re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())
    )


def _tidied(field: str, value: Any) -> Any:
    if field == "players":
        pairs = ((_line(side), _line(name)) for side, name in value)
        return tuple(dict.fromkeys(pair for pair in pairs if pair[1]))
    if field == "tags":
        tags: dict[str, str] = {}
        for tag in (_line(part) for each in value for part in each.split(",")):
            tags.setdefault(tag.casefold(), tag)
        return tuple(filter(None, tags.values()))
    return _line(value)


def _check_size(field: str, value: Any) -> None:
    items = [value] if isinstance(value, str) else value
    if len(items) > MOST_ITEMS:
        raise RefusedError(f"A game can have at most {MOST_ITEMS} {field}. Leave some out.")
    for text in (in_words([item]) for item in items):
        if len(text) > LONGEST:
            raise RefusedError(f"{quoted(text)} is longer than {LONGEST} characters. Shorten it.")


class Description:
    """A game's details as they stand, and as its logs gave them."""

    def __init__(self, archive: Archive, game: str) -> None:
        self._archive = archive
        self._stored = stored = archive.stored(game)
        header = stored.settings.applied_to(stored.game.header)
        self.logged: dict[str, Any] = {field: getattr(header, field) for field in FIELDS}
        self.logged["result"] = result_of(stored.game, header)
        self.current = self._with(stored.details)
        self.withdrawn = stored.withdrawn
        self.sides = archive.library.title(header.title).sides if header.title else ()
        self.any_side = header.vassal is not None
        """A module names its own sides."""

    def _with(self, details: Details) -> dict[str, Any]:
        edited = {field: getattr(details, field) for field in FIELDS}
        return self.logged | {field: value for field, value in edited.items() if value is not None}

    @property
    def revision(self) -> str:
        """Stands for what an editor was shown, so that new moves or a new pack are no conflict."""
        return hashlib.sha256(msgspec.json.encode(self.current)).hexdigest()[:16]

    def edit(self, changes: dict[str, Any], revision: str | None = None) -> None:
        """None gives a field back to the log. So does a name or a result that is left empty."""
        edited = {field: self._override(field, value) for field, value in changes.items()}
        details = replace(self._stored.details, **edited)
        if self._with(details) == self.current:
            return
        if revision not in (None, self.revision):
            raise ConflictError(
                "These details were changed while you were editing them, so yours are not saved. "
                "See what changed in the history, and save again if you still want yours."
            )
        self._record(records.DetailsEdited(details, streams.now()))

    def _override(self, field: str, value: Any) -> Any:
        if value is None:
            return None
        value = _tidied(field, value)
        if field == "players":
            value = tuple(dict.fromkeys(self._sided(value)))
        if value == _tidied(field, self.logged[field]) or (
            not value and field in ("name", "result")
        ):
            return None
        _check_size(field, value)
        return value

    def _sided(self, players: Iterable[tuple[str, str]]) -> Iterable[tuple[str, str]]:
        sides = {side.casefold(): side for side in self.sides}
        for side, name in players:
            if side.casefold() not in sides and not self.any_side:
                raise RefusedError(str(unknown("a side in this game", side, self.sides)))
            yield sides.get(side.casefold(), side), name

    def set_withdrawn(self, withdrawn: bool) -> None:
        if withdrawn != self.withdrawn:
            self._record(records.WithdrawalSet(withdrawn, streams.now()))

    def _record(self, record: records.Record) -> None:
        self._archive.log.append(streams.following(self._stored.head, [record]))

    def history(self) -> list[Edit]:
        """The latest first."""
        edits, before = [], self.logged
        for record in streams.read(self._archive.log, games.game_stream(self._stored.game.id))[1]:
            if isinstance(record, records.WithdrawalSet):
                edits.append(Edit(record.at, "withdrawn", not record.withdrawn, record.withdrawn))
            elif isinstance(record, records.DetailsEdited):
                after = self._with(record.details)
                changed = (field for field in reversed(FIELDS) if before[field] != after[field])
                edits += [Edit(record.at, field, before[field], after[field]) for field in changed]
                before = after
        return edits[::-1]

    def as_json(self) -> dict[str, Any]:
        answer = {"withdrawn": self.withdrawn, "logged": self.logged, "history": self.history()}
        return dict(msgspec.to_builtins({"id": self._stored.game.id, **self.current, **answer}))
