"""The jobs that decode a pack's picture, which can take far more memory than its file."""

from dataclasses import dataclass
from typing import Any

import msgspec

from hexreplay.importers.vassal.module import Module
from hexreplay.jobs.tasks import Bench
from hexreplay.library.checking import BadPackError
from hexreplay.packs import boards, import_file, pictures
from hexreplay_engine.problems import Problem, UnreadableError


@dataclass(frozen=True)
class PictureUpload:
    """Stores a scan, or a module's board. It joins the pack when the map is next saved."""

    title: str
    pack: str
    is_module: bool

    def run(self, bench: Bench) -> dict[str, Any]:
        library, (upload,) = bench.archive.library, bench.uploads
        title = library.title(self.title, self.pack)
        try:
            if self.is_module:
                taken = boards.take_board(Module(upload.content), title.map.grid, any_way=title.own)
            else:
                taken = boards.TakenBoard(pictures.rendition(upload.content))
        except UnreadableError as error:
            return {"problems": [msgspec.to_builtins(Problem(upload.name, None, str(error)))]}
        picture = taken.picture
        file = library.files.add(picture.data, pictures.SUFFIX)
        scan = {"file": file, "width": picture.width, "height": picture.height, "pins": taken.pins}
        return {"scan": msgspec.to_builtins(scan), "grid": msgspec.to_builtins(taken.grid)}


@dataclass(frozen=True)
class PackImport:
    name: str
    update: bool

    def run(self, bench: Bench) -> dict[str, Any]:
        (upload,) = bench.uploads
        try:
            done = import_file(bench.archive, upload.content, self.name, self.update, upload.name)
        except BadPackError as error:
            return {"problems": list(map(str, error.problems))}
        return done._asdict()
