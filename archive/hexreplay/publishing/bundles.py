"""Writes a game with all that belongs to it, as one file that another archive imports whole."""

import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import IO, BinaryIO

from hexreplay.archive import Archive
from hexreplay.errors import RefusedError
from hexreplay.packs import transfer
from hexreplay.store import bundle_format, games
from hexreplay.store.bundle_format import EVENTS, MANIFEST, MODULE, PACK

EXTENSION = "hexreplay.zip"


def write(archive: Archive, game_id: str, file: BinaryIO | Path) -> None:
    view = archive.view(game_id)
    streams = bundle_format.load_streams(archive.log, game_id)
    mark = games.PASSWORD_MARK.encode()
    if any(mark in event.state for events in streams.values() for event in events):
        raise RefusedError(
            "This game was stored with chat that points at a password, and a bundle would carry "
            "it. Send the game's logs, or import them into a new archive and bundle that."
        )
    with zipfile.ZipFile(file, "w") as packed:

        def entry(name: str, method: int = zipfile.ZIP_DEFLATED) -> IO[bytes]:
            info = zipfile.ZipInfo(name)
            info.compress_type, info.external_attr = method, 0o644 << 16
            return packed.open(info, "w")

        with entry(MANIFEST) as target:
            target.write(bundle_format.encode_manifest(view.game.id, streams))
        with entry(EVENTS) as target:
            target.writelines(bundle_format.encode_events(streams))
        if path := archive.modules.file(view.module_id):
            with path.open("rb") as source, entry(MODULE, zipfile.ZIP_STORED) as target:
                shutil.copyfileobj(source, target)
        if needed := transfer.pack_of_game(archive.library, view.header):
            with tempfile.TemporaryFile() as pack, entry(PACK, zipfile.ZIP_STORED) as target:
                transfer.export_pack(archive.library, *needed, pack)
                pack.seek(0)
                shutil.copyfileobj(pack, target)
