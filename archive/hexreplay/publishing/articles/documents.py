"""An article made ready for output: its prose linked to its games, and its blocks drawn."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache, partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.projections import comment_markdown
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing.articles import parts, step_links
from hexreplay.publishing.articles.block_rendering import RenderedBlock, render_block
from hexreplay.publishing.articles.blocks import Block
from hexreplay.publishing.articles.editing import Article, ArticleDraft
from hexreplay.publishing.articles.parser import parse_article, parse_caption
from hexreplay.publishing.articles.parts import BlockFault, GameLink, Passage, Prose, Span, Text
from hexreplay.publishing.articles.step_links import LinkedText
from hexreplay.publishing.articles.summaries import format_date
from hexreplay.publishing.caching import cached_by_line
from hexreplay.publishing.captions import join_with_dots
from hexreplay.publishing.pictures import locate_step
from hexreplay.render.surface_factory import surface_for
from hexreplay.render.surfaces import Surface
from hexreplay.store.notebooks import Notebook

MOST_BLOCKS = 200
SurfaceOf = Callable[[InterpretedLine], Surface]


class CaptionedBlock(Struct, frozen=True):
    """A rendered block with its number and caption in an article."""

    rendered: RenderedBlock
    label: str
    caption: Text
    source: str
    notebook: Notebook | None

    @property
    def looks(self) -> object:
        """A key that differs wherever the page would."""
        made, notes = self.rendered, self.notebook and self.notebook.head
        drawn = (made.block, made.picture_hash, made.table, made.card)
        return (*drawn, self.label, self.caption, self.source, notes)


class Section(NamedTuple):
    """A part of a document, with the first and last lines that it was typed on."""

    line: int
    end: int
    part: Prose | CaptionedBlock | BlockFault


class GameCredit(NamedTuple):
    """A game that the article draws on."""

    start: GameLink
    name: str
    words: str
    machine_played: bool


class Document(NamedTuple):
    title: str
    author: str
    changed: datetime
    sections: list[Section]
    credits: list[GameCredit]

    @property
    def faults(self) -> list[BlockFault]:
        return [each.part for each in self.sections if isinstance(each.part, BlockFault)]

    @property
    def shown(self) -> list[CaptionedBlock]:
        return [each.part for each in self.sections if isinstance(each.part, CaptionedBlock)]

    @property
    def date(self) -> str:
        return format_date(self.changed)

    @property
    def caution(self) -> str:
        """A warning for the byline, if any of its games is machine-played."""
        played = [each.machine_played for each in self.credits]
        whole = "Machine-played game" + "s" * (len(played) > 1)
        return "" if not any(played) else whole if all(played) else "Includes machine-played games"


_render_cached = cached_by_line(MOST_BLOCKS)(render_block)


def _kept_surface(surface_of: SurfaceOf, view: InterpretedLine) -> Surface:
    """Return the surface that a line's blocks were last drawn on, if it is of the wanted kind."""
    wanted = surface_of(view)
    return view.remembered((surface_of, wanted.shows_scan), lambda: wanted)


def _locate_block(archive: Archive, block: Block) -> tuple[InterpretedLine, int]:
    if not block.figure.at:
        return (view := archive.view(block.game)), view.last
    view, step = locate_step(archive, block.game, block.figure.at)
    # The step that it is compared with may be a later one, which a correction has replaced.
    if (since := block.figure.since) and view.number(since) is None and view.game.locate(since):
        other = locate_step(archive, block.game, since)[0]
        view = view if other.number(block.figure.at) is None else other
    return view, step


class _Linker(NamedTuple):
    """Links a passage's hexes and units to a nearby block's game, and its steps to their ids."""

    near: RenderedBlock
    steps: Mapping[int, GameLink]

    def _link(self, words: str, to: comment_markdown.Reference | None) -> GameLink | str:
        view = self.near.view
        if to and to.kind == "at":
            return GameLink(view.game.id, to.targets[0])
        if re.fullmatch(r"#[0-9]{1,9}", words):
            return self.steps.get(int(words[1:]), "")
        if not to or len(to.targets) > 1:
            return ""
        link, target = GameLink(view.game.id, view.step_id(self.near.step)), to.targets[0]
        if to.kind == "hex":
            spot = self.near.surface.spot(view.names_index.hexes[target])
            return link._replace(hex=target, spot=spot)
        return link._replace(unit=target)

    def _spans(self, span: Span) -> Iterable[Span]:
        if span.code or span.link:
            return [span]
        pieces = comment_markdown.split_references(span.text, self.near.view)
        return (span._replace(text=words, link=self._link(words, to)) for words, to in pieces)

    def text(self, text: Text) -> Text:
        return tuple(each for span in text for each in self._spans(span))

    def prose(self, part: Prose) -> Prose:
        match part:
            case parts.Paragraph():
                return replace(part, text=self.text(part.text))
            case parts.Quotation():
                return replace(part, parts=tuple(map(self.prose, part.parts)))
            case parts.ItemList():
                return replace(part, items=tuple(tuple(map(self.prose, i)) for i in part.items))
        return part


def _credit(view: InterpretedLine, surface: Surface) -> GameCredit:
    game = view.summary
    machine = "Machine-played by hexreplay, not by people" * game.machine_played
    stand_in = "Stand-in values fill the rulebook’s gaps" * (view.header.pack == "stand-in")
    players = (f"{side}: {player}" for side, player in game.players.items())
    facts = (game.played_with, *players, game.date, machine, stand_in)
    sentences = (*facts, ": ".join(filter(None, (surface.label, surface.note))))
    words = " ".join(f"{each.rstrip('.')}." for each in sentences if each)
    start = GameLink(game.id, view.game.step_id(0))
    return GameCredit(start, game.name, words, game.machine_played)


def _render_blocks(
    archive: Archive, passages: Iterable[Passage], surface_of: SurfaceOf
) -> Iterator[Prose | RenderedBlock | BlockFault]:
    blocks, surface = 0, cache(partial(_kept_surface, surface_of))
    for line, _, part in passages:
        if not isinstance(part, Block):
            yield part
        elif (blocks := blocks + 1) > MOST_BLOCKS:
            yield BlockFault(line, f"This is past the limit of {MOST_BLOCKS} blocks.")
        else:
            try:
                view, step = _locate_block(archive, part)
                yield _render_cached(view, surface(view), part, step)
            except (NotFoundError, RefusedError) as error:
                yield BlockFault(line, str(error))


def compose(
    archive: Archive,
    draft: ArticleDraft,
    changed: datetime,
    surface_of: SurfaceOf = surface_for,
    earlier: Iterable[LinkedText] = (),
) -> Document:
    """Build a draft's document. ``earlier`` is the saved text that it began from, for its links."""
    passages = parse_article(draft.text)
    found = list(_render_blocks(archive, passages, surface_of))
    games = {each.block.game: each for each in found if isinstance(each, RenderedBlock)}
    steps: dict[int, dict[int, GameLink]] = defaultdict(dict)
    for link in step_links.resolve_links(archive, draft.text, earlier):
        if link.game in games and games[link.game].view.game.locate(link.at):
            steps[link.line][link.number] = GameLink(link.game, link.at)
    counts, sections = Counter[str](), []
    nearest = step_links.nearest_parts(found, RenderedBlock)
    for (line, end, _), part, near in zip(passages, found, nearest, strict=True):
        if isinstance(part, RenderedBlock):
            block, kind = part.block, "Figure" if part.scene or part.chart else "Table"
            counts[kind] += 1
            words = parse_caption(block.caption) or (Span(part.subject),)
            caption = _Linker(part, steps[line]).text(words)
            source = join_with_dots(part.view.summary.name * (len(games) > 1), part.source)
            notebook = archive.notebook(block.game) if block.first and block.notes else None
            shown = CaptionedBlock(part, f"{kind} {counts[kind]}", caption, source, notebook)
            sections.append(Section(line, end, shown))
        elif near and not isinstance(part, BlockFault):
            sections.append(Section(line, end, _Linker(near, steps[line]).prose(part)))
        else:
            sections.append(Section(line, end, part))
    credits = [_credit(each.view, each.surface) for each in games.values()]
    return Document(draft.title, draft.author, changed, sections, credits)


def compose_article(
    archive: Archive, article: Article, surface_of: SurfaceOf = surface_for
) -> Document:
    content, linked = article.content, step_links.article_links(archive, article)
    draft = ArticleDraft(content.title, content.text, content.author)
    return compose(archive, draft, datetime.fromisoformat(content.at), surface_of, [linked])
