"""Opens the files that are attached to a message."""

import io
from contextlib import ExitStack

from hexreplay.ingest.mail import line_patterns
from hexreplay.ingest.mail.messages import Message
from hexreplay.ingest.outcome import ImportOutcome
from hexreplay.ingest.tables.reader import read_table
from hexreplay.ingest.tables.sheets import sheets_of
from hexreplay.ingest.unpacking import Upload, unpack
from hexreplay.text import read_text
from hexreplay_engine.notation.log_text import LogSection, section_of
from hexreplay_engine.problems import Problem, UnreadableError
from hexreplay_engine.titledata.library import Library

_MEANT_AS_LOGS = (".vlog", ".vsav", ".txt", ".log", ".csv", ".tsv", ".xlsx", ".xls", ".ods")


def open_attachments(
    message: Message, file: str, library: Library, stack: ExitStack, found: ImportOutcome
) -> tuple[list[LogSection], list[Upload]]:
    """Return a message's typed logs and its VASSAL logs. Other files are only named, as skipped."""
    uploads = [Upload(f"{file}/{name}", io.BytesIO(data)) for name, data in message.attachments]
    files = unpack(uploads, stack)
    typed: list[LogSection] = []
    for upload in (*files.typed, *files.tables):
        notes: list[str] = []
        try:
            if upload in files.tables:
                sheets = sheets_of(upload.content, notes)
                sections = read_table(upload.label, sheets, library, notes)
            else:
                sections = (section_of(read_text(upload.content, notes), upload.label),)
        except UnreadableError as error:
            files.problems.append(Problem(upload.name, None, str(error)))
            continue
        lines = [line.text for section in sections for line in section.lines][:2000]
        orders = sum(map(line_patterns.is_order, lines))
        if any(map(line_patterns.weight, lines)) or 4 * orders > len(lines):
            typed += sections
            found.notes += [f"{upload.label}: {note}" for note in notes]
        else:
            found.skipped.append(upload.name)
    for problem in files.problems:
        if problem.file.lower().endswith(_MEANT_AS_LOGS):
            found.problems.append(problem)
        else:
            found.skipped.append(problem.file)
    found.skipped += files.skipped
    others = (*files.modules, *files.extensions, *files.mail, *files.bundles)
    found.skipped += [each.name for each in others]
    return typed, files.vassal
