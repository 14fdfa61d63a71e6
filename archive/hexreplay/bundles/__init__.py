"""A game with all that belongs to it, as one file that another archive imports without loss."""

import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO, BinaryIO

from eventsourcing.persistence import StoredEvent

from hexreplay import packs
from hexreplay.annotating.descriptions import is_owner
from hexreplay.archive import Archive
from hexreplay.bundles import checking, merging, packing
from hexreplay.bundles.packing import EVENTS, MANIFEST, MODULE, PACK, Streams, damaged
from hexreplay.drawing.choosing import surface_for
from hexreplay.drawing.film import film
from hexreplay.errors import ConflictError, RefusedError
from hexreplay.importers.gathering import Upload
from hexreplay.importers.outcome import Imported, Outcome
from hexreplay.importers.spooling import Spool, chunks
from hexreplay.importers.vassal import container
from hexreplay.importers.vassal.module import Module
from hexreplay.store import games, sources
from hexreplay.viewing.views import GameView
from hexreplay_engine import limits
from hexreplay_engine.model.game import GameId
from hexreplay_engine.problems import Problem, UnreadableError, quoted
from hexreplay_engine.titledata.titles import OWN_PREFIX

EXTENSION = "hexreplay.zip"


def _streams(archive: Archive, game_id: str) -> Streams:
    """Read so that an edit made meanwhile cannot leave one stream speaking of what another
    lacks: the annotations first, and the lines last."""
    game, *others = packing.own_streams(game_id)
    found = {name: archive.log.stream(name) for name in (*others, game)}

    def read(name: str) -> Sequence[StoredEvent]:
        return found[name] if name in found else found.setdefault(name, archive.log.stream(name))

    games.assemble(read, GameId(game_id))
    return {name: events for name, events in sorted(found.items()) if events}


def write(archive: Archive, game_id: str, file: BinaryIO | Path) -> None:
    view = archive.view(game_id)
    streams = _streams(archive, game_id)
    with zipfile.ZipFile(file, "w") as packed:

        def entry(name: str, method: int = zipfile.ZIP_DEFLATED) -> IO[bytes]:
            info = zipfile.ZipInfo(name)
            info.compress_type, info.external_attr = method, 0o644 << 16
            return packed.open(info, "w")

        with entry(MANIFEST) as target:
            target.write(packing.manifest_of(view.game.id, streams))
        with entry(EVENTS) as target:
            target.writelines(packing.rows(streams))
        if path := archive.modules.file(view.module_id):
            with path.open("rb") as source, entry(MODULE, zipfile.ZIP_STORED) as target:
                shutil.copyfileobj(source, target)
        if needed := packs.needed_by(archive, view.header):
            with tempfile.TemporaryFile() as pack, entry(PACK, zipfile.ZIP_STORED) as target:
                packs.export_file(archive, *needed, pack)
                pack.seek(0)
                shutil.copyfileobj(pack, target)


def is_bundle(upload: Upload) -> bool:
    upload.content.seek(0)
    try:
        if not upload.content.read(4).startswith(container.ZIP_MARKS):
            return False
        with container.open_zip(upload.content) as packed:
            return MANIFEST in packed.namelist()
    except UnreadableError:
        return False
    finally:
        upload.content.seek(0)


def store(archive: Archive, upload: Upload, outcome: Outcome) -> None:
    """Nothing is stored until the whole bundle has been tried in an archive of its own."""
    try:
        with ExitStack() as stack:
            packed = stack.enter_context(container.open_zip(upload.content))
            outcome.games.append(_store(archive, packed, stack, outcome.notes))
    except (UnreadableError, RefusedError) as error:
        outcome.problems.append(Problem(upload.name, None, str(error)))


def _store(
    archive: Archive, packed: zipfile.ZipFile, stack: ExitStack, notes: list[str]
) -> Imported:
    manifest = packing.read_manifest(packed)
    game_id, theirs = manifest.game, packing.read_streams(packed, manifest)
    if archive.log.last(games.game_stream(game_id)) and not archive.first_editable([game_id]):
        raise UnreadableError("This archive has this game already, as someone else's.")
    lines = map(games.line_stream, checking.check_tree(game_id, theirs))
    checking.check_scrubbed(theirs)
    ours, before = _streams(archive, game_id), games.load(archive.log, game_id)
    if any(name not in ours and archive.log.last(name) for name in lines):
        raise damaged("it holds a line of another game")
    added = merging.additions(ours, theirs)

    module_file, pack = (_unpacked(packed, name, stack) for name in (MODULE, PACK))
    module = Module(module_file) if module_file else None
    offered = games.assemble(lambda name: theirs.get(name, ()), game_id)
    assert offered  # Its tree has been checked.
    if module and module.id != offered.module:
        raise damaged("its module is not the one that its game names")
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    trial = stack.enter_context(closing(Archive(folder)))
    if pack:
        brought = packs.import_file(trial, pack, label=PACK)
        if packs.needed_by(trial, trial.view_of(offered).header) != brought[:2]:
            raise damaged("its pack is not the one that its game names")
    if added:
        trial.log.append([*(event for events in ours.values() for event in events), *added])
        _try(trial, game_id, module, {str(event.originator_id) for event in added})
        if before and not is_owner(archive, game_id):
            _check_reveals_nothing(archive.view_of(before), trial.view(game_id))

    if module:
        archive.modules.add(module)
    if pack:
        try:
            packs.import_file(archive, pack, label=PACK)
        except ConflictError:
            notes.append(_OTHER_PACK)
    if added:
        archive.log.append([*added, *_thread(archive, trial, game_id)])
    steps = len(archive.stored(game_id).game.steps()) - 1
    return Imported(game_id, steps, max(steps - (len(before.game.steps()) - 1 if before else 0), 0))


_OTHER_PACK = (
    "This archive has a different pack of the same name, and shows the game with that. To use "
    f"the bundle's, unzip {PACK} from it, and import that as an update or under another name."
)


def _check_reveals_nothing(ours: GameView, merged: GameView) -> None:
    """In an archive of their own, a co-editor can record what only the owner may record here."""
    opens = merged.summary.open_to_all and not ours.summary.open_to_all
    if merged.details.revealed != ours.details.revealed or (
        opens and merged.details != ours.details
    ):
        raise UnreadableError(
            "This bundle's details end the game or reveal its hidden pieces, so only the game's "
            "owner can import it."
        )


def _thread(archive: Archive, trial: Archive, game_id: GameId) -> list[StoredEvent]:
    """A later copy of the game's mail should find the game here too."""
    passages = (each for kept in sources.load(trial.log, game_id) for each in kept.passages)
    first = next((each for each in passages if each.message), None)
    return sources.binding(archive.log, first, game_id) if first else []


def _unpacked(packed: zipfile.ZipFile, name: str, stack: ExitStack) -> BinaryIO | None:
    if name not in packed.namelist():
        return None
    limits.MODULE.check(packed.getinfo(name).file_size)
    with container.undamaged(), packed.open(name) as file:
        return Spool(stack).add(chunks(file), limits.MODULE)


def _try(trial: Archive, game_id: GameId, module: Module | None, grown: set[str]) -> None:
    """Fold, referee and draw each line that has grown, and list the game."""
    checking.check_tree(game_id, _streams(trial, game_id))
    stored = trial.stored(game_id)
    game, header = stored.game, trial.view_of(stored).header
    if not header.title and header.vassal is None:
        raise damaged("its game has no title")
    if header.title not in ("", *trial.library.title_ids()) and not header.title.startswith(
        OWN_PREFIX
    ):
        raise UnreadableError(
            f"This game's title, {quoted(header.title)}, is not one that this hexreplay "
            "knows. Upgrade to import it."
        )
    notebook = trial.notebook(game_id)
    try:
        checking.check_notes(notebook, trial.view(game_id))
        for line in game.lines:
            if line == game.main or games.line_stream(line) in grown:
                about = (stored.module, stored.settings, stored.details, trial.library)
                view = GameView(game, line, module, *about)
                checking.check_steps(view)
                first = min(game.lines[line].first_step, view.last) if line != game.main else 0
                film(view, surface_for(view, str), notebook, first)
        trial.catalogue.search()
    except UnreadableError:
        raise
    except Exception as error:
        # The rules and the drawing trust their events, so wrong ones can fail in any way.
        raise damaged("its events do not make a game that can be shown") from error
