"""Changes a game's details and outcome, reveals its hidden pieces, and withdraws or restores it."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from hexreplay.archive import Archive
from hexreplay.editing import detail_fields
from hexreplay.editing.detail_fields import FIELDS, LOGGED_FIELDS, OUTCOME_CHOICES, normalize_field
from hexreplay.errors import ConflictError, ForbiddenError, RefusedError
from hexreplay.projections import summaries
from hexreplay.projections.results import UNCLEAR, GameResult
from hexreplay.schemas.archive import DetailsEdit, GameDetails, LoggedDetails
from hexreplay.schemas.fields import fill
from hexreplay.store import grants, records, streams
from hexreplay.store.records import Details
from hexreplay_engine.problems import listed, unknown_word


class _FormValues(LoggedDetails):
    """The values that a form began with."""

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
        self._archive, self._library = archive, archive.library
        self._stored = stored = archive.stored(game)
        self._header = header = stored.settings.applied_to(stored.game.header)
        self.logged: dict[str, Any] = {field: getattr(header, field) for field in LOGGED_FIELDS}
        self.logged["result"] = summaries.result_wording(stored.game, header)
        self._unedited = self.logged | {"outcome": "", "winner": "", "revealed": False}
        self.current = self._with(stored.details)
        """Its outcome and winner are empty unless they were chosen."""
        self.is_edited = any(self.current[field] != self._unedited[field] for field in FIELDS)
        self.withdrawn = stored.withdrawn
        self.is_owner = is_owner(archive, game)
        self.summary = self._summary(stored.details)
        self.sides = archive.library.title(header.title).sides if header.title else ()

    @property
    def any_side(self) -> bool:
        """Whether a player may have any side. On a title's grid, only the title's sides play."""
        return not self._archive.view(self._stored.game.id).grid

    def _with(self, details: Details) -> dict[str, Any]:
        edited = {field: getattr(details, field) for field in self._unedited}
        return self._unedited | {k: value for k, value in edited.items() if value is not None}

    def _summary(self, details: Details) -> summaries.GameSummary:
        header = details.applied_to(self._header)
        return summaries.summarise(self._stored.game, header, self._library, details, turn=0)

    def _worded(self, details: Details) -> GameResult:
        header = details.applied_to(self._header)
        return summaries.result_from_wording(self._stored.game, header, details, self._library)

    @property
    def revision(self) -> str:
        """Return what an editor is shown. It comes back with the form, to tell their changes."""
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
            versions = (shown[field], mine, self.current[field])
            merged[field], clash = detail_fields.merge_field(field, *versions)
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
        is_blank = not value and field in ("name", "result")
        if is_blank or value == normalize_field(field, self.logged[field]):
            return None
        detail_fields.check_size(field, value)
        return value

    def _normalize_sides(self, players: Iterable[tuple[str, str]]) -> Iterable[tuple[str, str]]:
        known = {side.casefold() for side in self.sides}
        for side, name in players:
            is_free = side.casefold() not in known and self.any_side
            yield side if is_free else _spelt_as(self.sides, side), name

    def _renamed(self, side: str, details: Details) -> str:
        """Return a side's name after an edit, which may have renamed it along with its players."""
        if side in self._summary(details).sides:
            return side
        names = {name for each, name in self.current["players"] if each == side}
        return next((new for new, name in self._with(details)["players"] if name in names), side)

    def _preserve_winner(self, details: Details) -> Details:
        wording, winner = self.current["result"], self._worded(self._stored.details).winner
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
                withdrawn = record.withdrawn
                edits.append(DetailsEdit(record.at, "withdrawn", not withdrawn, withdrawn))
            elif isinstance(record, records.DetailsEdited):
                after = self._with(record.details)
                for field in reversed(after):
                    if before[field] != after[field]:
                        edits.append(DetailsEdit(record.at, field, before[field], after[field]))
                before = after
        return edits[::-1]

    def as_json(self) -> GameDetails:
        """Return the details, with the outcome and winner as counted, whether chosen or read."""
        return fill(
            GameDetails,
            self.summary,
            **{field: self.current[field] for field in (*LOGGED_FIELDS, "revealed")},
            outcome_chosen=bool(self.current["outcome"]),
            withdrawn=self.withdrawn,
            logged=LoggedDetails(**self.logged),
            history=self.history(),
        )
