"""Reads a VASSAL log into steps: one for each press of its Step button."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import chain
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from hexreplay.text import without_addresses
from hexreplay.vassal import container
from hexreplay.vassal.chat import read_chat, undone_chat
from hexreplay.vassal.expressions import parse_int
from hexreplay.vassal.game_log import NOTHING, GameLog
from hexreplay.vassal.maps import Map, parse_board_picker
from hexreplay.vassal.passwords import PasswordDetector, PasswordScrubber
from hexreplay.vassal.piece_commands import PieceTable
from hexreplay.vassal.piece_events import PieceCache, PieceEventBuilder
from hexreplay.vassal.sequence_encoding import (
    ESCAPE,
    command_trees,
    flatten_commands,
    join,
    split,
    split_fields,
)
from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Header
from hexreplay_engine.problems import UnreadableError, counted

_LOG = "LOG\t"
_UNNAMED = "log"
_MACHINE = re.compile(r"Machine: (seed [0-9]{1,20})")
"""Marks a machine-played game, in a field of the log that VASSAL leaves free."""
EXPORT_ENTRY = "hexreplay"
"""The zip entry in which an export names its game. VASSAL passes over it."""


def read_vassal(
    content: BinaryIO,
    file: str,
    maps_of: Callable[[str], Mapping[str, Map]] = lambda _: {},
    caches: dict[object, PieceCache] | None = None,
) -> GameLog:
    """Read a log or a saved game. ``maps_of`` gives a module's maps by its name, if it is known.

    Logs that are read with the same ``caches`` share the pieces that they have in common.
    """
    content.seek(0)
    with container.open_zip(content) as archive:
        batches = command_batches(container.read_commands(archive))
        saved, module, exported = (
            container.read_metadata(archive, name)
            for name in ("savedata", "moduledata", EXPORT_ENTRY)
        )
        zipped = container.written_at(archive)
    passwords, written = PasswordScrubber(list(chain.from_iterable(batches))), _written(saved)
    header = _header(saved, module, batches[0], passwords)
    header = replace(header, date=written.date().isoformat() if written else "")
    table = PieceTable(maps_of(header.module))
    cache = ({} if caches is None else caches).setdefault(passwords.signature, ({}, {}))
    changes = PieceEventBuilder(table, passwords, cache)
    steps, digest = [], hashlib.sha256()
    for number, commands in enumerate(batches):
        try:
            events = _step(commands, table, changes, passwords)
        except UnreadableError as error:
            where = f"step {number}" if number else "its starting position"
            raise UnreadableError(f"The log is damaged in {where}. {error}") from error
        digest.update(msgspec.json.encode(events))
        steps.append(tuple(events))
    log = GameLog(file, header, steps, digest.hexdigest()[:32], written, zipped)
    log.secrets, log.export_mark = passwords.known, exported.get("mark", "")
    return log


def scrub_passwords(parts: Sequence[GameLog]) -> None:
    """Scrub each log of the passwords that any of them shows, and then forget the passwords."""
    secrets = PasswordDetector(each for part in parts for each in part.secrets)

    def clean(step: ev.Step) -> ev.Step:
        if {ev.Said, ev.TrackSet}.isdisjoint(map(type, step)):
            return step
        kept = (_by_sentence(each, secrets) if each.source.file else each for each in step)
        return tuple(event for event in kept if not _tells(event, secrets)) or NOTHING

    for part in parts:
        part.steps = list(map(clean, part.steps))
        part.file = _UNNAMED if secrets.distinctive.search(part.file) else part.file
        part.header = replace(part.header, name=secrets.remove_password_lines(part.header.name))
        part.secrets = []


def _by_sentence(event: ev.Event, secrets: PasswordDetector) -> ev.Event:
    """A letter that came with a log loses only its sentences that tell a password."""
    if not isinstance(event, ev.Said) or not secrets.found_in(event.text):
        return event
    sentences = re.split(r"(?<=[.!?])\s+", event.text)
    text = " ".join(each for each in sentences if not secrets.found_in(each))
    return replace(event, text=text) if text else event


def _tells(event: ev.Event, secrets: PasswordDetector) -> bool:
    if isinstance(event, ev.TrackSet):
        return bool(secrets.distinctive.search(str(event.value)))
    while echo := undone_chat(event):
        event = echo
    if isinstance(event, ev.Said) and event.report:
        return bool(secrets.distinctive.search(event.text))
    return isinstance(event, ev.Said) and secrets.found_in(event.text)


def _written(saved: dict[str, str]) -> datetime | None:
    milliseconds = saved.get("dateSaved", "")
    if not re.fullmatch(r"[0-9]{1,13}", milliseconds):
        return None
    return datetime.fromtimestamp(int(milliseconds) / 1000, UTC).replace(tzinfo=None)


def command_batches(text: str) -> list[list[str]]:
    """Return the commands of the starting position, then those of each step."""
    if (most := text.count(ESCAPE + _LOG)) > limits.STEPS.most:
        limits.STEPS.check(most - text.count(f"\\{ESCAPE}{_LOG}"))
    batches: list[list[str]] = [[]]
    for commands in command_trees(text):
        if commands and commands[0].startswith(_LOG):
            limits.STEPS.check(len(batches))
            batches.append(step := [])
            for line in commands:
                if (command := line.removeprefix(_LOG)).startswith("'"):
                    step += flatten_commands(command)
                elif command:
                    step.append(command)
        else:
            batches[-1] += commands
    return batches


def join_log(start: Iterable[str], steps: Iterable[Sequence[str]]) -> str:
    """Return a log's text, from the commands of its starting position and those of each step."""

    def packed(commands: Iterable[str], prefix: str = "") -> str:
        # An escape inside a command would begin another, however it was quoted.
        return join((prefix + each.replace(ESCAPE, " ") for each in commands), ESCAPE)

    logged = (packed(step or [""], _LOG) for step in steps)
    return join(["begin_save", packed(start), "end_save", *logged], ESCAPE)


def _step(
    commands: list[str], table: PieceTable, changes: PieceEventBuilder, passwords: PasswordScrubber
) -> list[ev.Event]:
    boards, others = list[ev.Event](), list[ev.Event]()
    table.unknown = 0
    for command in commands:
        if command.startswith(("+/", "-/", "D/", "M/")):
            table.run(command)
        else:
            for event in _other(command, passwords):
                (boards if isinstance(event, ev.MapLaid) else others).append(event)
    if table.unknown:
        notice = f"Ignored, as VASSAL does: {counted(table.unknown, 'command')} for unknown pieces."
        others.append(ev.Said(notice, report=True))
    played = changes.report() if table.visited or table.shuffled or table.mover else ()
    # A step is kept even if it changes nothing, so that steps count as they do in VASSAL.
    return [*boards, *played, *others] or [*NOTHING]


def _other(command: str, passwords: PasswordScrubber) -> Iterator[ev.Event]:
    """Read a command that is not about pieces. Unlisted ones, as private notes, are dropped."""
    name, _, rest = command.partition("\t")
    if command.startswith("CHAT"):
        yield from _chat(without_addresses(command[4:]), passwords)
    elif laid := parse_board_picker(command):
        yield laid
    elif command == "UNDO\ttrue":
        yield ev.Acted("undo")
    elif name.startswith("TURN"):
        yield ev.TrackSet(passwords.scrub(name.removeprefix("TURN")), passwords.scrub(rest))
    elif name == "MutableProperty":
        track, _, value, scope = split_fields(rest, "\t", 4)
        yield _property(track, value, scope, passwords)
    elif name == "GlobalProperty":
        _, track, value, scope = split_fields(command, ";", 4)
        yield _property(track, value, scope, passwords)
    elif name == "SHOW_RESULTS":
        button, *faces = split(rest, "\t")
        yield ev.FacesShown(
            passwords.scrub(button), tuple(parse_int(each) or 0 for each in faces[:100])
        )
    elif name in ("NOTES", "PNOTES"):
        text = passwords.secrets.remove_password_lines("\n".join(split(rest, "|"))).strip()
        yield from [ev.Said(without_addresses(text), report=True)] if text else []


def _chat(line: str, passwords: PasswordScrubber) -> Iterator[ev.Event]:
    if not (event := read_chat(line)):
        return
    if isinstance(event, ev.Said) and event.report and not undone_chat(event):
        yield replace(event, text=passwords.scrub(event.text))
    elif isinstance(event, ev.Rolled):
        yield replace(event, by=passwords.scrub(event.by), purpose=passwords.scrub(event.purpose))
    elif isinstance(event, ev.Said) and not _tells(event, passwords.secrets):
        yield replace(event, text=passwords.scrub(event.text), author=passwords.scrub(event.author))


def _property(track: str, value: str, scope: str, passwords: PasswordScrubber) -> ev.TrackSet:
    scope = "" if scope == "Module" else passwords.scrub(scope)
    return ev.TrackSet(passwords.scrub(track), passwords.scrub(value), scope=scope)


def _header(
    saved: dict[str, str], module: dict[str, str], start: list[str], passwords: PasswordScrubber
) -> Header:
    # Files from before 3.1 name their versions only in the checks that they begin with.
    checks = " ".join(command for command in start if command.startswith("CHECK\t"))
    engine = re.search(r"runningVassalVersion<([\w.-]+)", checks)
    named = re.findall(r"Game saved using ([^|\t]+?) version", checks)
    return Header(
        name=without_addresses(
            passwords.secrets.remove_password_lines(saved.get("description", ""))
        ),
        players=tuple(passwords.players),
        machine=machine[1] if (machine := _MACHINE.fullmatch(saved.get("extra1", ""))) else "",
        module=passwords.scrub(module.get("name") or next((n for n in named if n != "VASSAL"), "")),
        vassal=saved.get("VassalVersion") or (engine[1] if engine else ""),
    )
