"""The jobs that decode a pack's picture, which can take far more memory than its file."""

from dataclasses import dataclass
from typing import Any

import msgspec

from hexreplay.jobs.tasks import JobContext
from hexreplay.packs import module_boards, pictures
from hexreplay.packs.transfer import import_file
from hexreplay.packs.validation.pack import BadPackError
from hexreplay.vassal.module import Module
from hexreplay_engine.problems import Problem, UnreadableError


@dataclass(frozen=True)
class PictureUpload:
    """Stores a scan, or a module's board. It joins the pack when the map is next saved."""

    title: str
    pack: str
    is_module: bool

    def run(self, context: JobContext) -> dict[str, Any]:
        library, (upload,) = context.archive.library, context.uploads
        title = library.title(self.title, self.pack)
        try:
            if self.is_module:
                taken = module_boards.extract_board(
                    Module(upload.content), title.map.grid, any_way=title.own
                )
            else:
                taken = module_boards.ModuleBoard(pictures.rendition(upload.content))
        except UnreadableError as error:
            return {"problems": [msgspec.to_builtins(Problem(upload.name, None, str(error)))]}
        picture = taken.picture
        file = library.files.add(picture.data, pictures.SUFFIX)
        scan = {"file": file, "width": picture.width, "height": picture.height, "pins": taken.pins}
        return {"scan": msgspec.to_builtins(scan), "grid": msgspec.to_builtins(taken.grid)}


@dataclass(frozen=True)
class PackImport:
    """Imports a pack's file, under a new name or as an update if asked."""

    name: str
    update: bool

    def run(self, context: JobContext) -> dict[str, Any]:
        (upload,) = context.uploads
        try:
            done = import_file(
                context.archive.library, upload.content, self.name, self.update, upload.name
            )
        except BadPackError as error:
            return {"problems": list(map(str, error.problems))}
        return done._asdict()
