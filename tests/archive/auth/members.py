"""A club of four, and things of the owner's that each carry a word found nowhere else."""

import io
import zipfile
from typing import NamedTuple

from hexreplay.auth import sharing
from hexreplay.auth.accounts import Accounts
from hexreplay.auth.authorization import for_visitor
from hexreplay.auth.visitor_access import VisitorAccess
from hexreplay.editing import notes, variations
from hexreplay.ingest.importing import import_logs
from hexreplay.ingest.unpacking import Upload
from hexreplay.packs import pictures
from hexreplay.publishing.articles import editing
from hexreplay.web import create_app
from hexreplay.web.hosting import Site
from tests.archive.packs import builders
from tests.archive.publishing.builders import block
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, position
from tests.support import OPENING

PASSWORD = "a few plain words"
NAMES = ("admin", "owner", "editor", "member")


class Things(NamedTuple):
    word: str
    game: str
    line: str
    vassal: str
    module: str
    slug: str
    pack: str
    scan: str
    title: str


class Club:
    def __init__(self, archive, site=None):
        self.archive, self.accounts = archive, Accounts(archive.log)
        for name in () if self.accounts.exist() else NAMES:
            self.accounts.open(name, PASSWORD)
        self.app = create_app(archive, site or Site(rate=1_000_000))

    def client(self, name=None):
        client = self.app.test_client()
        if name:
            assert (
                client.post("/login", data={"name": name, "password": PASSWORD}).status_code == 303
            )
        return client

    def seen_by(self, name):
        return for_visitor(VisitorAccess(self.archive, name and self.accounts.named(name)))

    def store(self, name, content, module=None):
        logs = [
            Upload("log", io.BytesIO(content if isinstance(content, bytes) else content.encode()))
        ]
        modules = [Upload("module", io.BytesIO(module))] if module else []
        outcome = import_logs(self.seen_by(name), logs, modules)
        assert outcome.problems == []
        return outcome.games[0].id

    def share(self, thing, **change):
        sharing.Sharing(self.archive, thing).change(sharing.SharingChange(**change), "")

    def key(self, thing):
        """What the link to an unlisted thing carries, if anything."""
        return sharing.Sharing(self.archive, thing).as_json().key

    def furnish(self, visibility):
        word, own = f"zq{visibility}", self.seen_by("owner")
        text = OPENING.read_text().replace("Player A", f"P{word}").replace("The advance", word)
        game = self.store("owner", f"Tags: t{word}\n{text}".replace("A first turn", word))
        at = self.archive.view(game).game.step_id
        notes.write(own, game, notes.Note("n1", at(3), "A", f"Note {word}"), 0)
        line = variations.play(own, game, at(2), None, "A", "2510-2410").branch
        module = w.module_file(**{f"images/{word}.png": w.png(2, 2, "red")})
        vassal = self.store(
            "owner", w.log_file(position(**{word: "0101"}), [drag(word, "0201")]), module
        )
        body = f"About {word}.\n\n" + block("figure", game, f"at: {at(2)}", "crop: 700 400 450 300")
        slug = editing.create(own, editing.ArticleDraft(f"Article {word}", body)).slug
        pack = builders.begin(own, f"Box {word}")
        picture = pictures.convert_picture(io.BytesIO(w.png(1030, 1280 + len(word), "tan")))
        scan = builders.save_map(own, pack, picture).data.map.scan.file
        form = {"name": f"Title {word}", "side": ["Red", "Blue"], "colour": ["#aa0000", "#0000aa"]}
        form |= {"columns": 5, "rows": 5, "phases": "Movement", "results": "NE"}
        title = self.client("owner").post("/titles/new", data=form).location.split("/")[2]
        for thing in (
            *map(sharing.game, (game, vassal)),
            sharing.article(slug),
            sharing.pack(pack.title, pack.name),
            sharing.pack(title, ""),
        ):
            self.share(thing, visibility=visibility, editors=["editor"])
        module_id = self.archive.view(vassal).module_id
        return Things(word, game, line, vassal, module_id, slug, pack.name, scan, title)


def text_of(data):
    """All that can be read in a response or a file, a zip's members too."""
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            data = b"".join(map(packed.read, packed.namelist()))
    return data.decode(errors="replace").lower()
