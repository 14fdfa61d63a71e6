"""A draft: a document that is kept, mended line by line, and read again until it is imported."""

import re
from threading import Lock
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.errors import ConflictError, NotFoundError, RefusedError
from hexreplay.ingest import documents, typed_logs
from hexreplay.ingest.options import NEW_GAME
from hexreplay.ingest.outcome import ImportOutcome, store_with_retry
from hexreplay.store import grants, streams
from hexreplay.store.drafts import DraftFolder, ImportDraft, SourceDocument
from hexreplay.store.games import short_id
from hexreplay.text import without_addresses
from hexreplay_engine.notation.log_text import LogLine

_LOCKS = [Lock() for _ in range(64)]


class DraftEdit(Struct, forbid_unknown_fields=True):
    """One change to a draft, made to the revision that its author was looking at."""

    revision: int
    row: int | None = None
    """Counted from 0, through all the sections."""
    text: str | None = None
    role: Literal["own", "comment", "aside"] | None = None
    title: str | None = None
    scenario: str | None = None
    into: str | None = None
    mapping: tuple[str, ...] | None = None


def folder(archive: Archive) -> DraftFolder:
    """Return the folder of this account's drafts."""
    return DraftFolder(archive.folder, archive.account)


def lock(draft_id: str) -> Lock:
    """Return the lock for a draft, so that two windows cannot both change one revision."""
    return _LOCKS[hash(draft_id) % len(_LOCKS)]


def store_or_keep(
    archive: Archive, document: SourceDocument, into: str | None, outcome: ImportOutcome
) -> None:
    """Store a log that is in the strict notation. Keep any other as a draft, to be looked over."""
    plan = typed_logs.plan(archive, document, into)
    plain = len(document.manuscript) == 1 and not (
        document.sheets or document.chat or document.manuscript[0].message
    )
    tidy = plain and not plan.inferred and not any(mark.judged for mark in plan.reading.marks)
    if not plan.reading.problems and (tidy or (plan.stored and not plan.added)):
        typed_logs.apply_plan(archive, plan, outcome)
        return
    # The same files lead back to the same draft, with whatever has been mended in it.
    draft_id = short_id(msgspec.json.encode((document, into)).decode())
    try:
        folder(archive).get(draft_id)
    except NotFoundError:
        folder(archive).put(ImportDraft(draft_id, document, into or "", changed=streams.now()))
    outcome.drafts.append(draft_id)


def _current(archive: Archive, draft_id: str, revision: int | None) -> ImportDraft:
    draft = folder(archive).get(draft_id)
    if revision not in (None, draft.revision):
        raise ConflictError("This draft has been changed in another window. Reload the page.")
    return draft


def edit(archive: Archive, draft_id: str, change: DraftEdit) -> ImportDraft:
    """Make one change to a draft, and return its next revision."""
    with lock(draft_id):
        draft = _current(archive, draft_id, change.revision)
        document, library = draft.paper, archive.library
        if change.row is not None:
            document = _edited(document, change.row, change)
        if change.title is not None:
            title, scenario = map(without_addresses, (change.title, change.scenario or ""))
            document = documents.with_title(document, library, title, scenario)
        if change.mapping is not None and document.sheets:
            mapping = tuple(map(without_addresses, change.mapping))
            document = documents.with_mapping(document, library, mapping, notes=[])
        if change.into and change.into != NEW_GAME:
            archive.require(grants.game(change.into), "edit")
            if not archive.view(change.into).grid:
                raise RefusedError("That is a VASSAL game, which a typed log cannot be part of.")
        into = draft.into if change.into is None else change.into
        draft = ImportDraft(draft.id, document, into, draft.revision + 1, streams.now())
        folder(archive).put(draft)
    return draft


def _edited(document: SourceDocument, row: int, change: DraftEdit) -> SourceDocument:
    sections = list(document.manuscript)
    for at, section in enumerate(sections):
        if 0 <= row < len(lines := section.lines):
            lines = (*lines[:row], *_rewritten(lines[row], change), *lines[row + 1 :])
            sections[at] = replace(section, lines=lines)
            return replace(document, manuscript=tuple(sections))
        row -= len(lines)
    raise RefusedError("The draft has no such line. Reload the page.")


def _rewritten(line: LogLine, change: DraftEdit) -> list[LogLine]:
    """A text of several lines puts the others in after the first."""
    text = line.text if change.text is None else without_addresses(change.text)
    first, *more = re.split(r"\r\n?|\n", text)
    role = change.role or ("dice" if line.role == "dice" else "own")
    if line.role == "comment" and not change.role:
        role, first, more = "comment", text, []
    if role == "own" and line.role == "quotation":
        first = first.lstrip("> ")
    was = line.text if line.was is None else line.was
    edited = replace(line, text=first, role=role, problem="", was=None if first == was else was)
    return [edited, *(LogLine(line.line, each, role, was="") for each in more)]


def finish(archive: Archive, draft_id: str, revision: int | None, partial: bool) -> ImportOutcome:
    """Import a draft. After only its beginning, it is kept, to be added to that game."""
    outcome = ImportOutcome()
    with lock(draft_id):
        draft = _current(archive, draft_id, revision)
        into = draft.into or None
        store_with_retry(
            lambda attempt: typed_logs.store(archive, draft.paper, into, attempt, partial), outcome
        )
        if not outcome.games:
            raise RefusedError(f"The draft cannot be imported yet. {outcome.problems[0]}")
        if outcome.problems:
            kept = replace(draft, into=outcome.games[0].id, revision=draft.revision + 1)
            folder(archive).put(kept)
        else:
            folder(archive).remove(draft.id)
    return outcome
