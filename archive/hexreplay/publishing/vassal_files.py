"""A VASSAL game given back to VASSAL: a position as a save, or its steps as one log."""

import re
from collections import defaultdict
from datetime import UTC, datetime

from hexreplay.errors import RefusedError
from hexreplay.ingest.vassal.own_exports import export_mark
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.placed_notes import place_notes
from hexreplay.store.notebooks import Notebook
from hexreplay.vassal import container
from hexreplay.vassal.log import EXPORT_ENTRY, join_log
from hexreplay.vassal.log_writer import write_commands
from hexreplay_engine.model import events as ev

FORMATS = ("vsav", "vlog")
_OLDEST = "3.6.0"


def check_steps(view: InterpretedLine, first: int | None, last: int | None) -> None:
    """Refuse a game that VASSAL never held, or steps that the line does not have."""
    if view.vassal_version is None:
        raise RefusedError("This game was not played in VASSAL, so it has no VASSAL pieces.")
    if view.checked_step(first or 0) > view.checked_step(last):
        raise RefusedError(f"A log cannot begin at step {first} and end at step {last}.")


def omissions(view: InterpretedLine, reveal: bool = False) -> list[str]:
    """Return what the game's VASSAL files will lack, to be told before one is made."""
    found = []
    if not view.module:
        found.append(
            "The archive lacks this game's module, so empty decks are left out, other decks lose "
            "their menus, and any commands of the module's own are missing."
        )
    elif own := view.module.own_classes:
        found.append(
            f"This module has program code of its own ({', '.join(own[:3])}"
            f"{', and more' * (len(own) > 3)}). Its commands were not kept, so whatever that code "
            "saves is missing."
        )
    if view.hides and not reveal:
        found.append(
            "This game has hidden pieces and is not over. Face-down pieces become plain backs that "
            "cannot be turned up, and invisible pieces and private hands are left out."
        )
    elif view.secrets.exist:
        found.append(
            "Anyone can turn up the face-down pieces. An invisible piece is seen by whoever takes "
            "its player's side, or by everyone if that side is not known."
        )
    return found


def _comments(view: InterpretedLine, notebook: Notebook) -> dict[int, list[ev.Said]]:
    comments: dict[int, list[ev.Said]] = defaultdict(list)
    for note, step, _ in place_notes(view, notebook):
        lines = f"{note.glyph} {note.text}".strip().splitlines()
        comments[step] += (ev.Said(line, note.author or "Comment") for line in lines if line)
    return comments


def _version(*versions: str) -> str:
    """Return the latest of some versions of VASSAL, and at least the oldest that is written for.

    VASSAL remarks in its chat on a file that claims any minor version but its own.
    """
    return max(_OLDEST, *versions, key=lambda each: [*map(int, re.findall("[0-9]{1,9}", each)[:2])])


def _metadata(view: InterpretedLine) -> dict[str, dict[str, str]]:
    module = view.module.root.attrib if view.module else {}
    if not (name := module.get("name") or view.header.module):
        return {}  # As in the oldest logs, which VASSAL opens with any module.
    versions = {
        "version": module.get("version", ""),
        "VassalVersion": _version(view.vassal_version or "", module.get("VassalVersion", "")),
    }
    saved = {
        "dateSaved": str(int(datetime.now(UTC).timestamp() * 1000)),
        # VASSAL shows it as HTML.
        "description": re.sub("[<>]", "", view.summary.name),
    }
    if view.header.machine:
        saved["extra1"] = f"Machine: {view.header.machine}"
    return {"savedata": versions | saved, "moduledata": versions | {"name": name}}


def export_log(
    view: InterpretedLine, first: int, last: int, notebook: Notebook | None = None
) -> bytes:
    """Return a log that begins with the position at ``first``. It is a save if that is ``last``.

    A notebook's comments become lines of chat.
    """
    commands = write_commands(
        view.interpreter.logged[: last + 1],
        first,
        view.undo_history,
        view.header,
        view.module.maps if view.module else {},
        _comments(view, notebook) if notebook else {},
    )
    metadata = _metadata(view) | {EXPORT_ENTRY: {"mark": export_mark(view, last)}}
    return container.write_log(join_log(*commands), metadata)
