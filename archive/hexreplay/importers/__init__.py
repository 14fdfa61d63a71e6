"""Turns files into steps: one importer for each source, chosen by a file's contents."""

import hashlib
from typing import BinaryIO, NamedTuple

import msgspec

from hexreplay.importers.privacy import without_addresses
from hexreplay.importers.text import read_text
from hexreplay.importers.vassal.log import read_vassal
from hexreplay.resources import library
from hexreplay_engine import events as ev
from hexreplay_engine.notation.reader import Reading, read_log
from hexreplay_engine.problems import Problem, UnreadableError


class Upload(NamedTuple):
    name: str
    content: BinaryIO

    @property
    def label(self) -> str:
        """The name as it is stored: with no folders, and no e-mail address."""
        name = self.name.replace("\\", "/").rpartition("/")[2]
        return without_addresses(name.encode(errors="replace").decode())


def read(upload: Upload, earlier: Reading | None = None) -> tuple[Reading, str]:
    """The game, continued if there is an earlier part, and a digest of this file's contents."""
    upload.content.seek(0)
    zipped = upload.content.read(4).startswith((b"PK\x03\x04", b"PK\x05\x06"))
    upload.content.seek(0)
    try:
        if earlier and zipped != (earlier.header.vassal is not None):
            raise UnreadableError("A typed log and a VASSAL log cannot be parts of one game.")
        if zipped:
            reading, digest = read_vassal(upload.content, upload.label, earlier)
        else:
            text = read_text(upload.content)
            reading = read_log(text, upload.label, library(), earlier)
            digest = hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:32]
    except UnreadableError as error:
        return Reading(problems=[Problem(upload.name, None, str(error))]), ""
    reading.problems = [Problem(upload.name, each.line, each.message) for each in reading.problems]
    return reading, digest


def fingerprint(reading: Reading) -> str:
    """Equal for two logs of the same game with the same orders, however they are written."""
    header = reading.header
    if header.vassal is None:
        about = (header.title, header.scenario, header.map, header.pack)
        who = (header.name, header.players, header.date)
        digest = hashlib.sha256(msgspec.json.encode((about, who)).decode().casefold().encode())
        steps = (ev.stated(step) for step in reading.steps)
    else:
        # What was said counts here, since a VASSAL log may hold nothing else.
        digest = hashlib.sha256()
        steps = (list(map(ev.unsourced, step)) for step in reading.steps)
    for step in steps:
        digest.update(msgspec.json.encode([(type(event).__name__, event) for event in step]))
    return digest.hexdigest()[:32]
