"""Turns texts, tables and mail into papers: one manuscript for each game, ready to be read."""

import hashlib
from contextlib import ExitStack
from io import BytesIO
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay.importers import tables
from hexreplay.importers.correspondence import read_correspondence
from hexreplay.importers.gathering import Gathered, Upload
from hexreplay.importers.outcome import Outcome
from hexreplay.importers.tables.sheets import sheets_of
from hexreplay.importers.text import read_text
from hexreplay.store.drafts import Paper
from hexreplay_engine.notation.log_text import section_of
from hexreplay_engine.problems import Problem, UnreadableError
from hexreplay_engine.titledata.library import Library


class Wishes(NamedTuple):
    """What the user has said about an import, apart from its files."""

    title: str = ""
    scenario: str = ""
    partial: bool = False


def papers_in(
    files: Gathered, library: Library, stack: ExitStack, wishes: Wishes, outcome: Outcome
) -> list[tuple[Paper, str]]:
    """Each with its file's name as it was given. VASSAL logs from mail join ``files``."""
    papers = []
    kinds = [(each, False) for each in files.typed] + [(each, True) for each in files.tables]
    for upload, is_table in kinds:
        blank = Paper(upload.label, (), wishes.title, wishes.scenario)
        try:
            upload.content.seek(0)
            read = _table if is_table else _text
            papers.append((read(blank, upload, library), upload.name))
        except UnreadableError as error:
            outcome.problems.append(Problem(upload.name, None, str(error)))
    if files.mail:
        mail = read_correspondence(Gathered(mail=files.mail), library, stack)
        files.vassal += mail.vassal
        outcome.problems += mail.problems
        outcome.notes += mail.notes
        outcome.skipped += mail.skipped
        names = {upload.label: upload.name for upload in files.mail}
        for game in filter(None, mail.games):
            label = next((each.file for each in game if each.file in names), game[0].file)
            papers.append((Paper(label, game, wishes.title, wishes.scenario), names.get(label, "")))
    return papers


def _text(paper: Paper, upload: Upload, library: Library) -> Paper:
    text = read_text(upload.content)
    if tables.is_chat_window(text):
        return with_title(replace(paper, chat=text), library, paper.title, paper.scenario)
    return replace(paper, manuscript=(section_of(text, paper.label),))


def with_title(paper: Paper, library: Library, title: str, scenario: str) -> Paper:
    paper = replace(paper, title=title, scenario=scenario)
    if not paper.chat:
        return paper
    manuscript = tables.read_chat_window(paper.chat, paper.label, library, title, scenario)
    return replace(paper, manuscript=manuscript)


def _table(paper: Paper, upload: Upload, library: Library) -> Paper:
    sheets = tuple((sheet.name, tuple(sheet.rows)) for sheet in sheets_of(upload.content))
    return _mapped(replace(paper, sheets=sheets), upload, library)


def _mapped(paper: Paper, upload: Upload, library: Library) -> Paper:
    try:
        manuscript = tables.read_table(upload, library, paper.mapping)
    except UnreadableError as error:
        return replace(paper, manuscript=(), problem=str(error))
    return replace(paper, manuscript=manuscript, problem="")


def with_mapping(paper: Paper, library: Library, mapping: tuple[str, ...]) -> Paper:
    return _mapped(replace(paper, mapping=mapping), _workbook(paper), library)


def columns_of(paper: Paper) -> tables.Columns:
    columns = tables.columns_of(_workbook(paper))
    return columns._replace(mapping=paper.mapping or columns.mapping)


def _workbook(paper: Paper) -> Upload:
    """The file itself is never kept, for it may hold addresses. This has its scrubbed cells."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook()
    book.remove(book.worksheets[0])
    for name, rows in paper.sheets:
        sheet = book.create_sheet(name.replace("[address removed]", "address")[:31] or None)
        for number, cells in rows:
            for column, text in enumerate(cells, 1):
                if text:
                    sheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub(" ", text)).data_type = "s"
    book.save(content := BytesIO())
    return Upload(paper.label, content)


def digest(paper: Paper) -> str:
    """Equal for two copies of one text, however they are spaced."""
    words = []
    for passage in paper.manuscript:
        words += passage.message.split()
        for line in passage.lines:
            words += line.text.split() if line.role == "own" else [line.role, line.text]
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:32]
