"""Gives a new archive its sample article, with the notes and the variation that go with it."""

import re
from pathlib import Path

import msgspec

from hexreplay import resources
from hexreplay.archive import Archive
from hexreplay.editing import notes, variations
from hexreplay.errors import ArchiveError, NotFoundError
from hexreplay.publishing.articles import editing
from hexreplay.store.records import Glyph, Note, Shape
from hexreplay_engine.problems import Problem, quoted


class _Variation(msgspec.Struct, forbid_unknown_fields=True):
    after: int
    name: str
    orders: str


class _Note(msgspec.Struct, forbid_unknown_fields=True):
    step: int
    text: str
    glyph: Glyph = ""
    bookmark: bool = False
    shapes: tuple[Shape, ...] = ()


class _Sample(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    author: str
    game: str
    steps: int
    """A game of the same name that was played differently would make the article untrue."""
    variation: _Variation
    notes: list[_Note]


def _add(archive: Archive, path: Path) -> None:
    sample = msgspec.toml.decode(path.read_bytes(), type=_Sample)
    if any(each.content.title == sample.title for each in editing.list_articles(archive)):
        return
    games = archive.catalogue.search(sample.game)
    wanted = (g.id for g in games if (g.name, g.steps) == (sample.game, sample.steps))
    if not (game := next(wanted, None)):
        raise NotFoundError(f"There is no game {quoted(sample.game)} of {sample.steps} steps.")
    step_id, what_if = archive.view(game).game.step_id, sample.variation
    target = variations.play(
        archive, game, step_id(what_if.after), None, sample.author, what_if.orders
    )
    variations.label_line(archive, game, target.branch or "", what_if.name, None)
    for each in sample.notes:
        note = Note(f"sample-{each.step}", step_id(each.step), sample.author, each.text)
        marked = {"glyph": each.glyph, "bookmark": each.bookmark, "shapes": each.shapes}
        notes.write(archive, game, msgspec.structs.replace(note, **marked))
    known = {"game": game, "variation": target.at}
    text = re.sub(
        r"\{(game|variation|\d+)\}",
        lambda found: known.get(found[1]) or step_id(int(found[1])),
        path.with_suffix(".md").read_text(encoding="utf-8"),
    )
    editing.create(archive, editing.ArticleDraft(sample.title, text, sample.author))


def add_sample_articles(archive: Archive) -> list[Problem]:
    """Add the sample articles that are not there yet. The sample games must come first."""
    problems = []
    for path in sorted((resources.data_folder("seeds") / "articles").glob("*.toml")):
        try:
            _add(archive, path)
        except ArchiveError as error:
            problems.append(Problem(path.name, None, str(error)))
    return problems
