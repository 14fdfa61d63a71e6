"""Turns texts, tables and mail into documents, one for each game, ready to be read."""

import hashlib
from contextlib import ExitStack
from io import BytesIO
from typing import BinaryIO

from msgspec.structs import replace

from hexreplay.ingest.mail import pasted
from hexreplay.ingest.mail_games import read_mail_games
from hexreplay.ingest.options import ImportOptions
from hexreplay.ingest.outcome import ImportOutcome
from hexreplay.ingest.tables import chat_window, reader
from hexreplay.ingest.tables.sheets import sheets_of
from hexreplay.ingest.unpacking import UnpackedFiles
from hexreplay.store.drafts import SourceDocument
from hexreplay.text import read_text
from hexreplay_engine.notation.log_text import section_of
from hexreplay_engine.problems import Problem, UnreadableError
from hexreplay_engine.titledata.library import Library


def documents_in(
    files: UnpackedFiles,
    library: Library,
    stack: ExitStack,
    options: ImportOptions,
    outcome: ImportOutcome,
    continues: bool = False,
) -> list[tuple[SourceDocument, str]]:
    """Return each game's document, with its file's name as it was given.

    VASSAL logs from mail join ``files``. A pasted reply gives the game that it quotes, unless it
    ``continues`` a stored one.
    """
    documents = []
    kinds = [(each, False) for each in files.typed] + [(each, True) for each in files.tables]
    for upload, is_table in kinds:
        blank = SourceDocument(upload.label, (), options.title, options.scenario)
        try:
            upload.content.seek(0)
            notes: list[str] = []
            document = _document(blank, upload.content, is_table, library, notes)
            outcome.notes += [f"{upload.label}: {note}" for note in notes]
            if not (is_table or document.chat) and pasted.is_reply(text := document.manuscript[0]):
                if not continues:
                    files.mail.append(upload._replace(content=BytesIO(pasted.as_message(text))))
                    continue
                document = replace(document, manuscript=(pasted.without_quotations(text),))
            documents.append((document, upload.name))
        except UnreadableError as error:
            outcome.problems.append(Problem(upload.name, None, str(error)))
    names = {upload.label: upload.name for upload in files.mail}
    for game in read_mail_games(files, library, stack, outcome) if files.mail else ():
        label = next((each.file for each in game if each.file in names), game[0].file)
        document = SourceDocument(label, game, options.title, options.scenario)
        documents.append((document, names.get(label, "")))
    return documents


def _document(
    blank: SourceDocument, content: BinaryIO, is_table: bool, library: Library, notes: list[str]
) -> SourceDocument:
    if is_table:
        return with_mapping(replace(blank, sheets=sheets_of(content, notes)), library, None, notes)
    text = read_text(content, notes)
    if chat_window.is_chat_window(text):
        return with_title(replace(blank, chat=text), library, blank.title, blank.scenario)
    return replace(blank, manuscript=(section_of(text, blank.label),))


def with_title(
    document: SourceDocument, library: Library, title: str, scenario: str
) -> SourceDocument:
    """Return a document with a title and scenario chosen for it."""
    document = replace(document, title=title, scenario=scenario)
    if not document.chat:
        return document
    log_text = chat_window.read_chat_window(document.chat, document.label, library, title, scenario)
    return replace(document, manuscript=log_text)


def with_mapping(
    document: SourceDocument, library: Library, mapping: tuple[str, ...] | None, notes: list[str]
) -> SourceDocument:
    """Return a table's document, read by its headings or by the user's choice of columns."""
    document = replace(document, mapping=mapping)
    try:
        log_text = reader.read_table(document.label, document.sheets, library, notes, mapping)
    except UnreadableError as error:
        return replace(document, manuscript=(), problem=str(error))
    return replace(document, manuscript=log_text, problem="")


def digest(document: SourceDocument) -> str:
    """Return a hash that is equal for two copies of one text, however they are spaced."""
    words = []
    for section in document.manuscript:
        words += section.message.split()
        for line in section.lines:
            words += line.text.split() if line.role == "own" else [line.role, line.text]
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:32]
