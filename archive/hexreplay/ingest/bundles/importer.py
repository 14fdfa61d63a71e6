"""Imports a bundle: a game with all that belongs to it, from another archive."""

import tempfile
import zipfile
from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO

from hexreplay.archive import Archive
from hexreplay.editing.details import is_owner
from hexreplay.errors import ConflictError, RefusedError
from hexreplay.ingest.bundles import merging, validation
from hexreplay.ingest.continuing import thread_bindings
from hexreplay.ingest.outcome import ImportedGame, ImportOutcome
from hexreplay.ingest.unpacking import Upload
from hexreplay.packs import transfer
from hexreplay.projections.line import InterpretedLine
from hexreplay.spool import Spool, read_chunks
from hexreplay.store import bundle_format, games, sources
from hexreplay.store.bundle_format import MODULE, PACK, damaged_error
from hexreplay.vassal import container
from hexreplay.vassal.module import Module
from hexreplay_engine import limits
from hexreplay_engine.model.game import GameId
from hexreplay_engine.problems import Problem, UnreadableError, quoted
from hexreplay_engine.titledata.titles import OWN_PREFIX


def import_bundle(archive: Archive, upload: Upload, outcome: ImportOutcome) -> None:
    """Import a bundle. Nothing is stored until all of it has been tried in a scratch archive."""
    try:
        with ExitStack() as stack:
            packed = stack.enter_context(container.open_zip(upload.content))
            outcome.games.append(_store(archive, packed, stack, outcome.notes))
    except (UnreadableError, RefusedError) as error:
        outcome.problems.append(Problem(upload.name, None, str(error)))


def _store(
    archive: Archive, packed: zipfile.ZipFile, stack: ExitStack, notes: list[str]
) -> ImportedGame:
    manifest = bundle_format.read_manifest(packed)
    game_id, theirs = manifest.game, bundle_format.read_streams(packed, manifest)
    if archive.log.last(games.game_stream(game_id)) and not archive.first_editable([game_id]):
        raise UnreadableError("This archive has this game already, as someone else's.")
    lines = map(games.line_stream, validation.check_tree(game_id, theirs))
    validation.check_scrubbed(theirs)
    ours = bundle_format.load_streams(archive.log, game_id)
    before = games.load(archive.log, game_id)
    if any(name not in ours and archive.log.last(name) for name in lines):
        raise damaged_error("it holds a line of another game")
    added = merging.new_events(ours, theirs)

    module_file, pack = (_extract(packed, name, stack) for name in (MODULE, PACK))
    module = Module(module_file) if module_file else None
    offered = games.from_streams(lambda name: theirs.get(name, ()), game_id)
    assert offered  # Its tree has been checked.
    if module and module.id != offered.module:
        raise damaged_error("its module is not the one that its game names")
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    trial = stack.enter_context(closing(Archive(folder)))
    if pack:
        brought = transfer.import_pack(trial.library, pack, label=PACK)
        if transfer.pack_of_game(trial.library, offered.header) != (brought.title, brought.name):
            raise damaged_error("its pack is not the one that its game names")
    if added:
        trial.log.append([*(event for events in ours.values() for event in events), *added])
        _try_rendering(trial, game_id, module, {str(event.originator_id) for event in added})
        if before and not is_owner(archive, game_id):
            _check_reveals_nothing(archive.view_of(before), trial.view(game_id))

    if module:
        archive.modules.add(module)
    titles, renaming = archive.library, []
    if pack:
        try:
            transfer.import_pack(titles, pack, label=PACK)
        except ConflictError:
            if before and not merging.uses_renamed_pack(before.header):
                notes.append(_OTHER_PACK)
            else:
                stored = before if before and not added else trial.stored(game_id)
                renaming = merging.import_renamed_pack(titles, pack, offered.header, stored, notes)
    if added or renaming:
        mail = tuple(each for kept in sources.load(trial.log, game_id) for each in kept.passages)
        archive.log.append([*added, *renaming, *thread_bindings(archive, mail, game_id)])
    steps = len(archive.stored(game_id).game.steps()) - 1
    had = len(before.game.steps()) - 1 if before else 0
    return ImportedGame(game_id, steps, max(steps - had, 0))


_OTHER_PACK = (
    "The game keeps the pack that it had here, which differs from the bundle's. To use "
    f"the bundle's, unzip {PACK} from it, and import that as an update or under another name."
)


def _check_reveals_nothing(ours: InterpretedLine, merged: InterpretedLine) -> None:
    """Refuse details that only the owner may set: a co-editor can set them in another archive."""
    opens = merged.summary.open_to_all and not ours.summary.open_to_all
    is_edited = merged.details != ours.details
    if merged.details.revealed != ours.details.revealed or (opens and is_edited):
        raise UnreadableError(
            "This bundle's details end the game or reveal its hidden pieces, so only the game's "
            "owner can import it."
        )


def _extract(packed: zipfile.ZipFile, name: str, stack: ExitStack) -> BinaryIO | None:
    if name not in packed.namelist():
        return None
    limits.MODULE.check(packed.getinfo(name).file_size)
    with container.reporting_damage(), packed.open(name) as file:
        return Spool(stack).add(read_chunks(file), limits.MODULE)


def _try_rendering(trial: Archive, game_id: GameId, module: Module | None, grown: set[str]) -> None:
    """Fold, referee and draw each line that has grown, and list the game."""
    validation.check_tree(game_id, bundle_format.load_streams(trial.log, game_id))
    # Slow to import, and every other import would wait for it.
    from hexreplay.render.replay.frames import build_frames
    from hexreplay.render.surface_factory import surface_for

    stored = trial.stored(game_id)
    game, header = stored.game, stored.header
    if not header.title and header.vassal is None:
        raise damaged_error("its game has no title")
    is_own = header.title.startswith(OWN_PREFIX)
    if not is_own and header.title not in ("", *trial.library.title_ids()):
        raise UnreadableError(
            f"This game's title, {quoted(header.title)}, is not one that this hexreplay "
            "knows. Upgrade to import it."
        )
    notebook = trial.notebook(game_id)
    try:
        validation.check_notes(notebook, trial.view(game_id))
        for line in game.lines:
            if line == game.main or games.line_stream(line) in grown:
                about = (stored.module, stored.settings, stored.details, trial.library)
                view = InterpretedLine(game, line, module, *about)
                # The line's grid is fitted to its steps, so it cannot be asked for yet.
                validation.check_steps(line, view.steps, typed=header.vassal is None)
                first = min(game.lines[line].first_step, view.last) if line != game.main else 0
                build_frames(view, surface_for(view, str), notebook, first)
        trial.catalogue.search()
    except UnreadableError:
        raise
    except Exception as error:
        # The rules and the drawing trust their events, so wrong ones can fail in any way.
        raise damaged_error("its events do not make a game that can be shown") from error
