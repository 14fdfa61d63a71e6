"""Reads a VASSAL log into steps: one for each press of its Step button."""

import hashlib
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from hexreplay.importers.vassal import container
from hexreplay.importers.vassal.changes import Changes
from hexreplay.importers.vassal.chat import read_chat
from hexreplay.importers.vassal.parts import Part
from hexreplay.importers.vassal.passwords import Passwords, seeker
from hexreplay.importers.vassal.sequences import ESCAPE, fields, flatten, split
from hexreplay.importers.vassal.table import Table
from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Header
from hexreplay_engine.problems import UnreadableError, counted

_LOG = "LOG\t"
_REMOVED = "[password removed]"
_WORDY = (ev.Said, ev.TrackSet)
_PICKER = "BoardPicker"
_RESULT = re.compile(r"(.+)_result\t([0-9]{1,6}(?:,[0-9]{1,6}){0,99})")


def read_vassal(content: BinaryIO, file: str) -> Part:
    content.seek(0)
    with container.open_zip(content) as archive:
        batches = _batches(container.commands_text(archive))
        saved, module = (container.metadata(archive, name) for name in ("savedata", "moduledata"))
        zipped = container.written_at(archive)
    passwords = Passwords(list(chain.from_iterable(batches)))
    table = Table()
    changes = Changes(table, passwords)
    steps, digest = [], hashlib.sha256()
    for number, commands in enumerate(batches):
        try:
            events = _step(commands, table, changes, passwords)
        except UnreadableError as error:
            where = f"step {number}" if number else "its starting position"
            raise UnreadableError(f"The log is damaged in {where}. {error}") from error
        digest.update(msgspec.json.encode(events))
        source = ev.Source(file, log_step=number or None)
        steps.append(tuple([replace(event, source=source) for event in events]))
    written = _written(saved)
    header = _header(file, saved, module, batches[0], passwords)
    header = replace(header, date=written.date().isoformat() if written else "")
    return Part(
        file, header, steps, digest.hexdigest()[:32], written, zipped, secrets=passwords.known
    )


def scrub_across(parts: list[Part]) -> None:
    """One log may give a password away that only another shows to be one. Then forget them all."""
    secret = seeker(each for part in parts for each in part.secrets)

    def clean(event: ev.Event) -> ev.Event:
        if isinstance(event, ev.Said) and secret.search(event.text):
            return replace(event, text=secret.sub(_REMOVED, event.text))
        if isinstance(event, ev.TrackSet) and secret.search(str(event.value)):
            return replace(event, value=secret.sub(_REMOVED, str(event.value)))
        return event

    for part in parts:
        part.steps = [
            tuple([clean(event) if isinstance(event, _WORDY) else event for event in step])
            for step in part.steps
        ]
        part.header = replace(part.header, name=secret.sub(_REMOVED, part.header.name))
        part.secrets = []


def _written(saved: dict[str, str]) -> datetime | None:
    milliseconds = saved.get("dateSaved", "")
    if not re.fullmatch(r"[0-9]{1,13}", milliseconds):
        return None
    return datetime.fromtimestamp(int(milliseconds) / 1000, UTC).replace(tzinfo=None)


def _batches(text: str) -> list[list[str]]:
    """The commands of the starting position, then those of each step."""
    batches: list[list[str]] = [[]]
    for token in split(text, ESCAPE):
        commands = flatten(token)
        if commands and commands[0].startswith(_LOG):
            limits.STEPS.check(len(batches))
            batches.append([each for line in commands for each in flatten(line.removeprefix(_LOG))])
        else:
            batches[-1] += commands
    return batches


def _step(
    commands: list[str], table: Table, changes: Changes, passwords: Passwords
) -> list[ev.Event]:
    others: list[ev.Event] = []
    table.unknown = 0
    for command in commands:
        if command.startswith(("+/", "-/", "D/", "M/")):
            table.run(command)
        else:
            others += _other(command, passwords)
    others += _unreported_rolls(commands, others)
    if table.unknown:
        notice = f"Ignored, as VASSAL does: {counted(table.unknown, 'command')} for unknown pieces."
        others.append(ev.Said(notice, report=True))
    boards = [event for event in others if isinstance(event, ev.MapLaid)]
    rest = [event for event in others if not isinstance(event, ev.MapLaid)]
    # A step is kept even if it changes nothing, so that steps count as they do in VASSAL.
    return [*boards, *changes.report(), *rest] or [ev.Acted("nothing")]


def _unreported_rolls(commands: list[str], others: list[ev.Event]) -> list[ev.Event]:
    """A dice button also keeps its result in a property, whatever words its report uses."""
    undoing = "UNDO\ttrue" in commands or any(each.startswith("CHAT* UNDO: ") for each in commands)
    if undoing or any(isinstance(event, ev.Rolled) for event in others):
        return []
    rolls: list[ev.Event] = []
    for event in others:
        kept = isinstance(event, ev.TrackSet) and _RESULT.fullmatch(f"{event.track}\t{event.value}")
        if kept:
            dice = tuple(int(die) for die in kept[2].split(","))
            rolls.append(ev.Rolled(sum(dice), "vassal", dice if len(dice) > 1 else (), kept[1]))
    return rolls


def board_picker(command: str) -> ev.MapLaid | None:
    if not command.partition("\t")[0].endswith(_PICKER):
        return None
    name, *rest = split(command, "\t")
    panels = []
    for board, column, row in zip(rest[::3], rest[1::3], rest[2::3], strict=False):
        if re.fullmatch(r"[0-9]{1,3} [0-9]{1,3}", f"{column} {row}"):
            title, turned = fields(board, "/", 2)
            panels.append(ev.Panel(title, int(column), int(row), turned == "rev"))
    return ev.MapLaid(name.removesuffix(_PICKER), tuple(panels))


def _other(command: str, passwords: Passwords) -> Iterator[ev.Event]:
    """Commands that are not listed here are dropped, private notes among them."""
    name, _, rest = command.partition("\t")
    if command.startswith("CHAT"):
        yield from filter(None, [read_chat(passwords.scrub(command[4:]))])
    elif laid := board_picker(command):
        yield laid
    elif command == "UNDO\ttrue":
        yield ev.Acted("undo")
    elif name.startswith("TURN"):
        yield ev.TrackSet(passwords.scrub(name.removeprefix("TURN")), passwords.scrub(rest))
    elif name == "MutableProperty":
        track, _, value = fields(rest, "\t", 3)
        yield ev.TrackSet(passwords.scrub(track), passwords.scrub(value))
    elif name == "GlobalProperty":
        _, track, value = fields(command, ";", 3)
        yield ev.TrackSet(passwords.scrub(track), passwords.scrub(value))
    elif name in ("NOTES", "PNOTES") and rest.strip():
        yield ev.Said(passwords.scrub(rest.strip()), report=True)


def _header(
    file: str, saved: dict[str, str], module: dict[str, str], start: list[str], passwords: Passwords
) -> Header:
    # Files from before 3.1 name their versions only in the checks that they begin with.
    checks = " ".join(command for command in start if command.startswith("CHECK\t"))
    engine = re.search(r"runningVassalVersion<([\w.-]+)", checks)
    named = re.findall(r"Game saved using ([^|\t]+?) version", checks)
    return Header(
        name=passwords.scrub(saved.get("description", "")) or file,
        players=tuple(passwords.players),
        module=passwords.scrub(module.get("name") or next((n for n in named if n != "VASSAL"), "")),
        vassal=saved.get("VassalVersion") or (engine[1] if engine else ""),
    )
