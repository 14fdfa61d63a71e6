"""Changes a game's details and outcome, reveals its hidden pieces, and withdraws or restores it."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from hexreplay.archive import Archive
from hexreplay.editing.detail_fields import (
    FIELDS,
    LOGGED_FIELDS,
    OUTCOME_CHOICES,
    check_size,
    merge_field,
    normalize_field,
)
from hexreplay.errors import ConflictError, ForbiddenError, RefusedError
from hexreplay.projections.results import UNCLEAR, GameResult
from hexreplay.projections.summaries import (
    GameSummary,
    result_from_wording,
    result_wording,
    summarise,
)
from hexreplay.schemas.archive import DetailsEdit, GameDetails, LoggedDetails
from hexreplay.store import grants, records, streams
from hexreplay.store.records import Details
from hexreplay_engine.problems import listed, unknown_word


class _FormValues(Struct, frozen=True):
    """The values that a form began with."""

    name: str
    players: tuple[tuple[str, str], ...]
    date: str
    tags: tuple[str, ...]
    result: str
    outcome: str
    winner: str
    revealed: bool


def is_owner(archive: Archive, game: str) -> bool:
    """Whether the user owns a game. With no accounts, anyone does. An administrator, who may be the
    opponent, does only if no member does."""
    thing = grants.game(game)
    owner = grants.load(archive.log, thing)[1].owner
    return archive.may(thing, "share") and (not archive.account or owner in ("", archive.account))


def _spelt_as(sides: Sequence[str], side: str) -> str:
    if found := next((each for each in sides if each.casefold() == side.casefold()), None):
        return found
    if not sides:
        raise RefusedError("This game has no sides yet. Give each of its players one.")
    raise RefusedError(str(unknown_word("a side in this game", side, sides)))


class DetailsEditor:
    """Edits a game's details, and shows them as they stand and as its logs gave them."""

    def __init__(self, archive: Archive, game: str) -> None:
        self._archive = archive
        self._stored = stored = archive.stored(game)
        self._header = header = stored.settings.applied_to(stored.game.header)
        self.logged: dict[str, Any] = {field: getattr(header, field) for field in LOGGED_FIELDS}
        self.logged["result"] = result_wording(stored.game, header)
        self._unedited = self.logged | {"outcome": "", "winner": "", "revealed": False}
        self.current = self._with(stored.details)
        """Its outcome and winner are empty unless they were chosen."""
        self.is_edited = any(self.current[field] != self._unedited[field] for field in FIELDS)
        self.withdrawn = stored.withdrawn
        self.is_owner = is_owner(archive, game)
        self.summary = self._summary(stored.details)
        self.worded = self._worded(stored.details)
        self.sides = archive.library.title(header.title).sides if header.title else ()
        self.any_side = header.vassal is not None
        """A module names its own sides."""

    def _with(self, details: Details) -> dict[str, Any]:
        edited = {field: getattr(details, field) for field in self._unedited}
        return self._unedited | {k: value for k, value in edited.items() if value is not None}

    def _summary(self, details: Details) -> GameSummary:
        header = details.applied_to(self._header)
        return summarise(self._stored.game, header, self._archive.library, details, turn=0)

    def _worded(self, details: Details) -> GameResult:
        header = details.applied_to(self._header)
        return result_from_wording(self._stored.game, header, details, self._archive.library)

    @property
    def revision(self) -> str:
        """What an editor is shown. It comes back with the form, to tell what they changed."""
        return msgspec.json.encode(self.current).decode()

    def merged(self, changes: dict[str, Any], revision: str) -> tuple[dict[str, Any], list[str]]:
        """Return a form's changes on top of any made since, and the fields that clash."""
        try:
            shown = asdict(msgspec.json.decode(revision, type=_FormValues))
        except msgspec.DecodeError:
            return changes, list(changes)
        merged, clashes = {}, []
        for field, value in changes.items():
            mine = self._unedited[field] if value is None else value
            three = (
                normalize_field(field, each) for each in (shown[field], mine, self.current[field])
            )
            merged[field], clash = merge_field(field, *three)
            clashes += [field] * clash
        return merged, clashes

    def edit(
        self, changes: dict[str, Any], revision: str | None = None, withdrawn: bool | None = None
    ) -> None:
        """Store changes. None gives a field back to the log, as does an empty name or result."""
        if revision is not None:
            changes, clashes = self.merged(changes, revision)
            if clashes:
                raise ConflictError(
                    f"Someone else changed the {listed(clashes)} while you were editing, so "
                    "nothing of yours is saved yet. Theirs is in the history. Save again if you "
                    "still want yours."
                )
        details, now = self._edited(changes), streams.now()
        added: list[records.Record] = []
        if details != self._stored.details:
            added.append(records.DetailsEdited(details, now))
        if withdrawn not in (None, self.withdrawn):
            added.append(records.WithdrawalSet(not self.withdrawn, now))
        if added:
            self._archive.log.append(streams.encode_records(self._stored.head, added))

    def set_withdrawn(self, withdrawn: bool) -> None:
        self.edit({}, withdrawn=withdrawn)

    def _edited(self, changes: dict[str, Any]) -> Details:
        before = self._stored.details
        texts = {k: self._override(k, value) for k, value in changes.items() if k in LOGGED_FIELDS}
        details = self._with_outcome(self._preserve_winner(replace(before, **texts)), changes)
        revealed = bool(changes.get("revealed", before.revealed))
        if revealed != before.revealed and not self.is_owner:
            raise ForbiddenError("Only its owner can reveal or conceal a game's hidden pieces.")
        # A co-editor may end a game before anything in it is hidden, or while all is revealed.
        is_owners_choice = self.is_owner and details.outcome != before.outcome
        if is_owners_choice or not self._summary(details).ended:
            details = replace(details, ended_by_editor=False)
        elif not self.summary.ended:
            details = replace(details, ended_by_editor=not self.is_owner)
        return replace(details, revealed=revealed)

    def _override(self, field: str, value: Any) -> Any:
        if value is None:
            return None
        value = normalize_field(field, value)
        if field == "players":
            value = tuple(dict.fromkeys(self._normalize_sides(value)))
        if value == normalize_field(field, self.logged[field]) or (
            not value and field in ("name", "result")
        ):
            return None
        check_size(field, value)
        return value

    def _normalize_sides(self, players: Iterable[tuple[str, str]]) -> Iterable[tuple[str, str]]:
        known = {side.casefold() for side in self.sides}
        for side, name in players:
            is_free = self.any_side and side.casefold() not in known
            yield side if is_free else _spelt_as(self.sides, side), name

    def _renamed(self, side: str, details: Details) -> str:
        """What a side is called after an edit. A VASSAL game's may be renamed, with its players."""
        if side in self._summary(details).sides:
            return side
        names = {name for each, name in self.current["players"] if each == side}
        return next((new for new, name in self._with(details)["players"] if name in names), side)

    def _preserve_winner(self, details: Details) -> Details:
        wording, winner = self.current["result"], self.worded.winner
        details = replace(details, kept_winner=None)
        is_same = self._with(details)["result"] == wording
        if winner and is_same and self._worded(details) == UNCLEAR:
            return replace(details, kept_winner=(wording, self._renamed(winner, details)))
        return details

    def _with_outcome(self, details: Details, changes: dict[str, Any]) -> Details:
        outcome = changes.get("outcome", details.outcome)
        winner = normalize_field("winner", changes.get("winner") or "")
        if winner and not changes.get("outcome"):
            outcome = "won"
        if outcome and outcome not in OUTCOME_CHOICES:
            raise RefusedError(str(unknown_word("an outcome", outcome, OUTCOME_CHOICES)))
        if outcome != "won":
            return replace(details, outcome=outcome or None, winner=None)
        if not (winner := winner or (self.summary.winner if "winner" not in changes else "")):
            if changes.keys() & {"outcome", "winner"}:
                raise RefusedError("Choose the side that won.")
            return details
        side = _spelt_as(self._summary(details).sides, self._renamed(winner, details))
        return replace(details, outcome="won", winner=side)

    def history(self) -> list[DetailsEdit]:
        """Return every change of a field, the latest first."""
        edits, before = [], self._unedited
        for record in self._stored.history:
            if isinstance(record, records.WithdrawalSet):
                edits.append(
                    DetailsEdit(record.at, "withdrawn", not record.withdrawn, record.withdrawn)
                )
            elif isinstance(record, records.DetailsEdited):
                after = self._with(record.details)
                changed = (field for field in reversed(after) if before[field] != after[field])
                edits += [
                    DetailsEdit(record.at, field, before[field], after[field]) for field in changed
                ]
                before = after
        return edits[::-1]

    def as_json(self) -> GameDetails:
        """Its outcome and winner are as the game is counted, whether chosen or read."""
        game = self.summary
        answer: dict[str, Any] = {
            "id": game.id,
            **self.current,
            "outcome": game.outcome,
            "winner": game.winner,
            "outcome_chosen": bool(self.current["outcome"]),
            "ended": game.ended,
            "open_to_all": game.open_to_all,
            "withdrawn": self.withdrawn,
            "logged": LoggedDetails(**self.logged),
            "history": self.history(),
        }
        return GameDetails(**answer)
