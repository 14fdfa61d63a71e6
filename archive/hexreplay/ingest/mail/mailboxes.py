"""Finds the messages in a file, without holding more than one at a time."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO, NamedTuple

from hexreplay.ingest.file_types import as_text, is_outlook_message
from hexreplay.ingest.mail import outlook, pasted
from hexreplay.ingest.mail.messages import enough_for_text
from hexreplay.ingest.unpacking import Upload
from hexreplay_engine import limits

# A line of prose that begins with From is not always escaped, but no header follows it.
_SEPARATOR = re.compile(
    rb"[\r\n]From [^\r\n]{0,300}\d:\d\d[^\r\n]{0,60}(?:\r\n|\r|\n)(?=[!-9;-~]{1,80}:)"
    rb"|[\r\n]From \S{0,300} ?(?:\r\n|\r|\n)(?=[!-9;-~]{1,80}:)"
)
_OVERLAP = 600
_LENGTH_LINE = re.compile(rb"(\d{1,10}) *\n")


class MessageLocation(NamedTuple):
    """Where a message lies."""

    upload: Upload
    number: int
    """Its place in a mailbox, counted from 1; 0 for a file that is one message."""
    start: int
    size: int
    pasted: bool = False
    """It was pasted in with others, which are then all of one thread."""

    def read(self) -> bytes:
        """Return the message; or, if it is past the limit, its beginning, where its text is."""
        self.upload.content.seek(self.start)
        too_large = self.size > limits.MESSAGE.most
        data = self.upload.content.read(enough_for_text() if too_large else self.size)
        if b"\n" not in data:
            data = data.replace(b"\r", b"\n")
        return (
            re.sub(rb"(?m)^>(>*From )", rb"\1", data) if self.number and b">From " in data else data
        )


def messages_in(upload: Upload) -> Iterator[MessageLocation]:
    """Yield where each message of a file lies."""
    size = upload.content.seek(0, os.SEEK_END)
    limits.MAILBOX.check(size)
    upload.content.seek(0)
    head = upload.content.read(4096)
    if is_outlook_message(upload.name, head + upload.content.read(limits.MEGABYTE)):
        limits.MESSAGE.check(size)
        upload.content.seek(0)
        data = outlook.as_mime(upload.content.read())
        yield MessageLocation(upload._replace(content=io.BytesIO(data)), 0, 0, len(data))
        return
    upload.content.seek(len(head))
    if b"\0" in head[:4]:  # Saved again by an editor, as UTF-16.
        limits.TEXT_FILE.check(size)
        text = as_text(head + upload.content.read())
        text = re.sub(r'(?i)charset="?[\w-]+"?', "charset=utf-8", text).replace("\0", "")
        yield from messages_in(upload._replace(content=io.BytesIO(text.encode(errors="replace"))))
        return
    start = len(head) - len(head.removeprefix(codecs.BOM_UTF8).lstrip())
    if length := _LENGTH_LINE.match(head):
        yield MessageLocation(upload, 0, length.end(), min(int(length[1]), size))
    elif not head.startswith(b"From ", start):
        starts = [start]
        if pasted.is_pasted(head) and size <= limits.TEXT_FILE.most:
            starts = pasted.message_starts(head + upload.content.read(), start)
        for number, (begins, end) in enumerate(pairwise([*starts, size]), 1):
            several = len(starts) > 1
            yield MessageLocation(upload, number * several, begins, end - begins, several)
    else:
        for number, end in enumerate(_ends(upload.content, start, size), 1):
            yield MessageLocation(upload, number, start, end - start)
            start = end


def _ends(content: BinaryIO, start: int, size: int) -> Iterator[int]:
    last = start
    for offset in range(start, size, limits.MEGABYTE):
        content.seek(offset)
        block = content.read(limits.MEGABYTE + _OVERLAP)
        for found in re.finditer(rb"From ", block):
            end = offset + found.start()
            if end > last and found.start() and _SEPARATOR.match(block, found.start() - 1):
                yield (last := end)
    yield size
