"""Imports that are waiting to be looked over. They are not history, so each is a plain file."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, TypeVar

import msgspec
from msgspec import Struct

from hexreplay.errors import NotFoundError, writing_to
from hexreplay.store import atomic
from hexreplay_engine.notation.log_text import LogText

_T = TypeVar("_T")
SheetRows = tuple[tuple[int, tuple[str, ...]], ...]
"""A sheet's rows, each with its number."""


class SourceDocument(Struct, frozen=True, omit_defaults=True):
    """One game as it came: a file, a table or a mail thread. It holds no e-mail address."""

    label: str
    manuscript: LogText
    title: str = ""
    scenario: str = ""
    """These two serve where the text has no header."""
    sheets: tuple[tuple[str, SheetRows], ...] = ()
    """A table's cells, so that its columns can be read otherwise."""
    mapping: tuple[str, ...] | None = None
    chat: str = ""
    """VASSAL's chat window, which reads better once the scenario is known."""
    problem: str = ""
    """Why a table could not be turned into a log's text."""


class ImportDraft(Struct, frozen=True, omit_defaults=True):
    """An import that awaits review, and the game that it will be added to, if any."""

    id: str
    paper: SourceDocument
    into: str = ""
    revision: int = 1
    changed: str = ""


class _SectionHeading(Struct):
    file: str
    message: str = ""
    subject: str = ""
    lines: ClassVar = ()


class _DocumentHeading(Struct):
    label: str
    manuscript: tuple[_SectionHeading, ...]


class _DraftHeading(Struct):
    """What names a draft. Decoding it passes over the lines, which may be millions."""

    id: str
    paper: _DocumentHeading
    into: str = ""
    revision: int = 1
    changed: str = ""


class DraftFolder:
    """One account's import drafts, each a JSON file."""

    def __init__(self, archive_folder: Path, account: str = "") -> None:
        self._folder = archive_folder / "drafts" / account

    def _path(self, draft_id: str) -> Path:
        if not re.fullmatch(r"[a-z0-9]{10}", draft_id):
            raise NotFoundError("There is no such draft.")
        return self._folder / f"{draft_id}.json"

    def _read(self, draft_id: str, read: Callable[[Path], _T]) -> _T:
        try:
            return atomic.retrying(lambda: read(self._path(draft_id)))
        except FileNotFoundError as error:
            raise NotFoundError("This draft has been imported or discarded.") from error
        except (OSError, msgspec.MsgspecError) as error:
            raise NotFoundError("This draft is damaged. Import its file again.") from error

    def _decode(self, draft_id: str, shape: type[_T]) -> _T:
        return self._read(draft_id, lambda path: msgspec.json.decode(path.read_bytes(), type=shape))

    def get(self, draft_id: str) -> ImportDraft:
        return self._decode(draft_id, ImportDraft)

    def size(self, draft_id: str) -> int:
        """Return the size of a draft's file, in bytes."""
        return self._read(draft_id, Path.stat).st_size

    def heading(self, draft_id: str) -> ImportDraft:
        """Return a draft without its lines."""
        found = self._decode(draft_id, _DraftHeading)
        return msgspec.convert(found, ImportDraft, from_attributes=True)

    def all(self) -> list[ImportDraft]:
        """Return every draft without its lines, the latest to change first."""
        drafts = []
        for path in self._folder.glob("*.json"):
            with suppress(NotFoundError):
                drafts.append(self.heading(path.stem))
        return sorted(drafts, key=lambda draft: draft.changed, reverse=True)

    def put(self, draft: ImportDraft) -> None:
        """Write a draft's file, whole or not at all."""
        with writing_to(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            atomic.write_bytes(self._path(draft.id), msgspec.json.encode(draft))

    def remove(self, draft_id: str) -> None:
        atomic.delete(self._path(draft_id))
