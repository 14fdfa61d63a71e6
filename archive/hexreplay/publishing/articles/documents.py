"""An article made ready to be set: its prose linked to its games, and its blocks drawn."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from hexreplay.archive import Archive
from hexreplay.drawing.surfaces import Surface
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.publishing.articles import parts
from hexreplay.publishing.articles.blocks import Block
from hexreplay.publishing.articles.editing import Article, Draft
from hexreplay.publishing.articles.exhibits import Exhibit, exhibit
from hexreplay.publishing.articles.parts import Fault, Mention, Prose, Span, Text
from hexreplay.publishing.articles.reading import read, read_caption
from hexreplay.publishing.articles.teasers import in_words
from hexreplay.publishing.captions import dotted
from hexreplay.publishing.pictures import located, standalone
from hexreplay.store.notebooks import Notebook
from hexreplay.viewing import prose
from hexreplay.viewing.views import GameView

MOST_BLOCKS = 200
SurfaceOf = Callable[[GameView], Surface]


@dataclass(frozen=True)
class Shown:
    """An exhibit in its place in an article."""

    exhibit: Exhibit
    label: str
    caption: Text
    source: str
    notebook: Notebook | None

    @property
    def looks(self) -> object:
        """Differs wherever the page would."""
        made, notes = self.exhibit, self.notebook and self.notebook.head
        drawn = (made.block, made.picture, made.table, made.card)
        return (*drawn, self.label, self.caption, self.source, notes)


class Section(NamedTuple):
    line: int
    end: int
    part: Prose | Shown | Fault


class Credit(NamedTuple):
    """A game that the article draws on."""

    start: Mention
    name: str
    words: str
    machine_played: bool


class Document(NamedTuple):
    title: str
    author: str
    changed: datetime
    sections: list[Section]
    credits: list[Credit]

    @property
    def faults(self) -> list[Fault]:
        return [each.part for each in self.sections if isinstance(each.part, Fault)]

    @property
    def shown(self) -> list[Shown]:
        return [each.part for each in self.sections if isinstance(each.part, Shown)]

    @property
    def date(self) -> str:
        return in_words(self.changed)

    @property
    def caution(self) -> str:
        played = [each.machine_played for each in self.credits]
        whole = "Machine-played game" + "s" * (len(played) > 1)
        return "" if not any(played) else whole if all(played) else "Includes machine-played games"


# A view is replaced when its game changes, so one that is a key here is never stale.
@lru_cache(maxsize=MOST_BLOCKS)
def _drawn(block: Block, view: GameView, step: int, surface_of: SurfaceOf) -> Exhibit:
    return exhibit(block, view, surface_of(view), step)


def _exhibit(archive: Archive, block: Block, surface_of: SurfaceOf) -> Exhibit:
    if block.figure.at:
        return _drawn(block, *located(archive, block.game, block.figure.at), surface_of)
    view = archive.view(block.game)
    return _drawn(block, view, view.last, surface_of)


class _Linker:
    """Hexes and units are those of a nearby exhibit. Steps count along its game's first line."""

    def __init__(self, near: Exhibit, exhibits: Sequence[Exhibit]) -> None:
        self._near = near
        self._line = next(each.view for each in exhibits if each.block.game == near.block.game)

    def _mention(self, reference: prose.Reference) -> Mention | str:
        view, surface, target = self._near.view, self._near.surface, reference.targets[0]
        game, at = view.game.id, view.game.step_id(self._near.step, view.line)
        if reference.kind == "step":
            return Mention(game, view.game.step_id(int(target), self._line.line))
        if reference.kind == "hex":
            return Mention(game, at, hex=target, spot=surface.spot(view.gazetteer.hexes[target]))
        return Mention(game, at, unit=target) if len(reference.targets) == 1 else ""

    def _spans(self, span: Span) -> Iterator[Span]:
        if span.code or span.link:
            yield span
            return
        for words, reference in prose.references(span.text, self._line):
            known = reference and (
                reference.kind != "hex" or reference.targets[0] in self._near.view.gazetteer.hexes
            )
            link = self._mention(reference) if reference and known else ""
            yield span._replace(text=words, link=link)

    def text(self, text: Text) -> Text:
        return tuple(each for span in text for each in self._spans(span))

    def prose(self, part: Prose) -> Prose:
        match part:
            case parts.Paragraph():
                return replace(part, text=self.text(part.text))
            case parts.Quotation():
                return replace(part, parts=tuple(map(self.prose, part.parts)))
            case parts.Listing():
                return replace(part, items=tuple(tuple(map(self.prose, i)) for i in part.items))
        return part


def _nearest(found: Sequence[object], index: int) -> Exhibit:
    """The next exhibit under the same heading; failing that, the last before, or the first."""
    for part in found[index:]:
        if isinstance(part, Exhibit):
            return part
        if isinstance(part, parts.Heading):
            break
    return next(p for p in (*reversed(found[:index]), *found) if isinstance(p, Exhibit))


def _credit(view: GameView, surface: Surface) -> Credit:
    game = view.summary
    machine = "Machine-played by hexreplay, not by people" * game.machine_played
    stand_in = "Stand-in values fill the rulebook’s gaps" * (view.header.pack == "stand-in")
    players = (f"{side}: {player}" for side, player in game.players.items())
    facts = (game.played_with, *players, game.date, machine, stand_in)
    sentences = (*facts, ": ".join(filter(None, (surface.label, surface.note))))
    words = " ".join(f"{each.rstrip('.')}." for each in sentences if each)
    return Credit(Mention(game.id, view.game.step_id(0)), game.name, words, game.machine_played)


def compose(
    archive: Archive, draft: Draft, changed: datetime, surface_of: SurfaceOf = standalone
) -> Document:
    passages = read(draft.text)
    found: list[Prose | Exhibit | Fault] = []
    exhibits: list[Exhibit] = []
    for line, _, part in passages:
        if not isinstance(part, Block):
            found.append(part)
        elif len(exhibits) == MOST_BLOCKS:
            found.append(Fault(line, f"This is past the limit of {MOST_BLOCKS} blocks."))
        else:
            try:
                exhibits.append(_exhibit(archive, part, surface_of))
                found.append(exhibits[-1])
            except (NotFoundError, RefusedError) as error:
                found.append(Fault(line, str(error)))
    games = {each.block.game: each for each in exhibits}
    counts: Counter[str] = Counter()

    def placed(index: int, part: Prose | Exhibit | Fault) -> Prose | Shown | Fault:
        if isinstance(part, Fault):
            return part
        if not isinstance(part, Exhibit):
            return _Linker(_nearest(found, index), exhibits).prose(part) if exhibits else part
        block, kind = part.block, "Figure" if part.picture else "Table"
        counts[kind] += 1
        caption = _Linker(part, exhibits).text(read_caption(block.caption) or (Span(part.subject),))
        source = dotted(part.view.summary.name * (len(games) > 1), part.source)
        notebook = archive.notebook(block.game) if block.first and block.notes else None
        return Shown(part, f"{kind} {counts[kind]}", caption, source, notebook)

    sections = [Section(p.line, p.end, placed(n, found[n])) for n, p in enumerate(passages)]
    credits = [_credit(each.view, each.surface) for each in games.values()]
    return Document(draft.title, draft.author, changed, sections, credits)


def of_article(archive: Archive, article: Article, surface_of: SurfaceOf = standalone) -> Document:
    content = article.content
    draft = Draft(content.title, content.text, content.author)
    return compose(archive, draft, datetime.fromisoformat(content.at), surface_of)
