"""Turns texts, tables and mail into documents, one for each game, ready to be read."""

import hashlib
from contextlib import ExitStack
from io import BytesIO
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay.ingest import tables
from hexreplay.ingest.mail import pasted
from hexreplay.ingest.mail_games import read_mail_games
from hexreplay.ingest.outcome import ImportOutcome
from hexreplay.ingest.tables.sheets import sheets_of
from hexreplay.ingest.unpacking import UnpackedFiles, Upload
from hexreplay.store.drafts import SourceDocument
from hexreplay.text import read_text
from hexreplay_engine.notation.log_text import section_of
from hexreplay_engine.problems import Problem, UnreadableError
from hexreplay_engine.titledata.library import Library


class ImportOptions(NamedTuple):
    """What the user has said about an import, apart from its files."""

    title: str = ""
    scenario: str = ""
    partial: bool = False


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
            document = (_table if is_table else _text)(blank, upload, library, notes)
            outcome.notes += [f"{upload.label}: {note}" for note in notes]
            if not (is_table or document.chat) and pasted.is_reply(text := document.manuscript[0]):
                if not continues:
                    files.mail.append(upload._replace(content=BytesIO(pasted.as_message(text))))
                    continue
                document = replace(document, manuscript=(pasted.without_quotations(text),))
            documents.append((document, upload.name))
        except UnreadableError as error:
            outcome.problems.append(Problem(upload.name, None, str(error)))
    if files.mail:
        mail = read_mail_games(UnpackedFiles(mail=files.mail), library, stack)
        files.vassal += mail.vassal
        outcome.problems += mail.problems
        outcome.notes += mail.notes
        outcome.skipped += mail.skipped
        names = {upload.label: upload.name for upload in files.mail}
        for game in filter(None, mail.games):
            label = next((each.file for each in game if each.file in names), game[0].file)
            documents.append(
                (SourceDocument(label, game, options.title, options.scenario), names.get(label, ""))
            )
    return documents


def _text(
    document: SourceDocument, upload: Upload, library: Library, notes: list[str]
) -> SourceDocument:
    text = read_text(upload.content, notes)
    if tables.is_chat_window(text):
        return with_title(replace(document, chat=text), library, document.title, document.scenario)
    return replace(document, manuscript=(section_of(text, document.label),))


def with_title(
    document: SourceDocument, library: Library, title: str, scenario: str
) -> SourceDocument:
    """Return a document with a title and scenario chosen for it."""
    document = replace(document, title=title, scenario=scenario)
    if not document.chat:
        return document
    log_text = tables.read_chat_window(document.chat, document.label, library, title, scenario)
    return replace(document, manuscript=log_text)


def _table(
    document: SourceDocument, upload: Upload, library: Library, notes: list[str]
) -> SourceDocument:
    sheets = tuple((sheet.name, tuple(sheet.rows)) for sheet in sheets_of(upload.content))
    return _mapped(replace(document, sheets=sheets), upload, library, notes)


def _mapped(
    document: SourceDocument, upload: Upload, library: Library, notes: list[str] | None = None
) -> SourceDocument:
    try:
        log_text = tables.read_table(upload, library, document.mapping, notes)
    except UnreadableError as error:
        return replace(document, manuscript=(), problem=str(error))
    return replace(document, manuscript=log_text, problem="")


def with_mapping(
    document: SourceDocument, library: Library, mapping: tuple[str, ...]
) -> SourceDocument:
    """Return a table's document, read again with the user's choice of columns."""
    return _mapped(replace(document, mapping=mapping), _workbook(document), library)


def columns_of(document: SourceDocument) -> tables.Columns:
    """Return a table's columns, with what each is read as."""
    columns = tables.columns_of(_workbook(document))
    return columns._replace(mapping=document.mapping or columns.mapping)


def _workbook(document: SourceDocument) -> Upload:
    """Return a workbook of a document's cells. Its own file may hold addresses, and is not kept."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook()
    book.remove(book.worksheets[0])
    for name, rows in document.sheets:
        sheet = book.create_sheet(name.replace("[address removed]", "address")[:31] or None)
        for number, cells in rows:
            for column, text in enumerate(cells, 1):
                if text:
                    sheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub(" ", text)).data_type = "s"
    book.save(content := BytesIO())
    return Upload(document.label, content)


def digest(document: SourceDocument) -> str:
    """Return a hash that is equal for two copies of one text, however they are spaced."""
    words = []
    for section in document.manuscript:
        words += section.message.split()
        for line in section.lines:
            words += line.text.split() if line.role == "own" else [line.role, line.text]
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:32]
