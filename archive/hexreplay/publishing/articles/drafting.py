"""Lays out an article from a game: its turns, its turning points, and what has been said of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from hexreplay.projections.analysis import turning_points
from hexreplay.projections.analysis.turning_points import of_a_side
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.placed_notes import ORIGINS, place_notes
from hexreplay.projections.step_links import comment_text_on, renumber_for_line
from hexreplay.projections.successors import is_variation, successors_of
from hexreplay.publishing.articles.block_rendering import combats_by_step
from hexreplay.publishing.articles.blocks import Block, BlockKind, write_block
from hexreplay.publishing.articles.editing import LONGEST_NAME, ArticleDraft
from hexreplay.publishing.articles.markdown import escape_markdown
from hexreplay.publishing.pictures import drawings_at
from hexreplay.render.charts import svg_charts
from hexreplay.render.cropping import crop_to_action, crop_to_overview
from hexreplay.render.figures import Figure
from hexreplay.render.overlays import available_overlays
from hexreplay.render.surfaces import Surface
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Note
from hexreplay_engine.model.events import Said
from hexreplay_engine.problems import counted, listed

MOST_CHAPTERS = 60
MOST_SKETCHES = 100
"""Together these keep a draft within an article's limit of blocks."""
LEAD_IN = 3
MOST_QUOTED = 150
"""A log with more remarks than this is table talk, and none of it is quoted."""
ATTACKS_A_CHAPTER, ATTACKS_IN_ALL = 3, 24


def _quotation(author: str, step: int, glyph: str, markdown: str) -> str:
    name = f"**{escape_markdown(author)}** at" if author else "At"
    lines = (f"{name} #{step}{f' ({glyph})' if glyph else ''}:", *markdown.split("\n"))
    return "\n".join(f"> {line}".rstrip() for line in lines)


def _remarks(view: InterpretedLine) -> dict[int, list[Said]]:
    """Return the talk to quote, by step. Chat that announces an attack or a phase is only play."""
    announcing: set[int | None] = set()
    if inference := view.interpreter.inference:
        announcing = {at for each in inference.attacks for at in (each.declared_at, each.result_at)}
        announcing.update(inference.phases)
    found = {  # A letter that came with a log may be on any step.
        step: [
            each for each in view.comments(step) if step not in announcing or each.source.message
        ]
        for step in range(view.last + 1)
    }
    return found if sum(map(len, found.values())) <= MOST_QUOTED else {}


class _Drafter:
    def __init__(self, view: InterpretedLine, surface: Surface, notebook: Notebook) -> None:
        self._view, self._surface, self._notebook = view, surface, notebook
        self._points = turning_points.turning_points(view)
        self._losses = turning_points.losses(view)
        self._combats = combats_by_step(view.review)
        self._remarks = _remarks(view)
        self._notes: dict[int, list[Note]] = defaultdict(list)
        for note, step, origin in place_notes(view, notebook):
            lead = f"*{ORIGINS[origin]}.*\n\n" if origin and note.text else ""
            self._notes[step].append(replace(note, text=lead + note.text))
        drawn = (n for n, notes in self._notes.items() if any(note.shapes for note in notes))
        self._sketched = sorted(n for n in drawn if n)[:MOST_SKETCHES]

    def _block(
        self, kind: BlockKind, figure: Figure, caption: str = "", first: int | None = None
    ) -> str:
        start = None if first is None else self._view.step_id(first)
        return write_block(Block(kind, self._view.game.id, figure, escape_markdown(caption), start))

    def _position(self, step: int, caption: str, steps: range = range(0)) -> str:
        figure = Figure(self._view.step_id(step), marks=False)
        if not step:
            figure = replace(figure, shapes=drawings_at(self._notebook, figure.at))
        elif "front" in available_overlays(self._view, self._surface):
            figure = replace(figure, overlays=("front",))
        figure = crop_to_overview(self._view, self._surface, figure, steps)
        return self._block("figure", figure, caption)

    def opening(self) -> Iterator[str]:
        game = self._view.summary
        players = listed(f"{player} ({side})" for side, player in game.players.items())
        length = counted(game.turn, "turn") if game.turn else counted(self._view.last, "step")
        yield escape_markdown(
            f"A game of {game.played_with}{f', between {players}' * bool(players)}, over {length}."
            + " It was machine-played by hexreplay, not by people." * game.machine_played
        )
        yield self._position(0, "The position before play.")
        yield from self._quotations(0)

    def _quotations(self, step: int) -> Iterator[str]:
        for comment in self._remarks.get(step, ()):
            text = escape_markdown(comment_text_on(self._view, comment.text))
            yield _quotation(comment.author, step, "", text)
        for note in self._notes.get(step, ()):
            if note.text:
                yield _quotation(note.author, step, note.glyph, note.text)

    def _tally(self, steps: range) -> str:
        attacks = Counter(self._combats[step].side for step in steps if step in self._combats)
        lost = Counter(each.side for each in self._losses if each.step in steps)
        fought = listed(of_a_side(n, side, "attack") for side, n in attacks.items())
        fell = listed(of_a_side(n, side, "unit" if side else "piece") for side, n in lost.items())
        fighting = f"This turn sees {fought}." if fought else ""
        return escape_markdown(" ".join(filter(None, (fighting, fell and f"Lost: {fell}."))))

    def _attack_of(self, step: int) -> int | None:
        """Return the step of the attack that a step belongs to or closely follows."""
        own = {event.combat for event in self._view.steps[step]}
        begun = [
            number
            for number, each in self._combats.items()
            if number <= step and (step <= each.decided_at + LEAD_IN or each.number in own)
        ]
        same_phase = begun and self._view.calendar[max(begun)] == self._view.calendar[step]
        return max(begun) if same_phase else None

    def _turning_point(self, step: int) -> str:
        if (attack := self._attack_of(step)) is not None:
            return self._block("combat", Figure(self._view.step_id(attack)))
        first, last = max(step - LEAD_IN, 0), min(step + 1, self._view.last)
        return self._block("excerpt", Figure(self._view.step_id(last)), first=first)

    def _costliest(self, steps: range, most: int) -> set[int]:
        """Return the steps of the attacks that cost most, but for those of the turning points."""
        shown = {self._attack_of(point.step) for point in self._points}
        costly = [n for n in self._combats.keys() - shown if n in steps and self._combats[n].lost]

        def weight(step: int) -> tuple[int, int, int]:
            combat = self._combats[step]
            return -len(combat.lost), -len(combat.attackers) - len(combat.defenders), step

        return set(sorted(costly, key=weight)[:most])

    def chapter(self, steps: range, attacks: int) -> Iterator[str]:
        view = self._view
        (turn, _), (ending, _) = view.calendar[steps[0]], view.calendar[steps[-1]]
        name = f"Turns {turn} to {ending}" if turn != ending else view.turn_title(turn)
        yield f"## {escape_markdown(name) if turn else 'The game'}"
        yield self._tally(steps)
        costliest = self._costliest(steps, attacks)
        for step in steps:
            if step in costliest:
                yield self._block("combat", Figure(self._view.step_id(step)))
            for point in self._points:
                if point.step == step:
                    yield f"**A turning point, at #{step}.** {escape_markdown(point.text)}"
                    yield self._turning_point(step)
            yield from self._quotations(step)
            if step in self._sketched:
                at = view.step_id(step)
                figure = Figure(at, shapes=drawings_at(self._notebook, at))
                yield self._block("figure", crop_to_action(view, self._surface, figure, step, step))
        called = view.interpreter.turn_names.get(ending, f"turn {ending}")
        when = f"at the end of {called}" if ending else f"after step {steps[-1]}"
        caption = "The last position." if view.last in steps else f"The position {when}."
        yield self._position(steps[-1], caption, steps)

    def closing(self) -> Iterator[str]:
        view, end = self._view, Figure(self._view.step_id(self._view.last))
        yield "## The reckoning"
        if view.line == view.game.main and view.summary.outcome != "unfinished":
            yield f"The result: {escape_markdown(view.summary.result)}."
        if (view.setup or view.sides) and svg_charts.score_svg(view):
            yield self._block("score", end)
        if svg_charts.luck_svg(view):
            yield self._block("luck", end)
        if self._losses:
            yield self._block("losses", end)


def _chapters(turn_starts: list[int], last: int) -> list[range]:
    starts = sorted({1, *turn_starts})
    starts = starts[:: len(starts) // (MOST_CHAPTERS + 1) + 1]
    ends = [*starts[1:], last + 1]
    return [range(start, end) for start, end in zip(starts, ends, strict=True) if start < end]


def draft_article(view: InterpretedLine, surface: Surface, notebook: Notebook) -> ArticleDraft:
    """Write a first draft of an article about a line of play."""
    drafter = _Drafter(view, surface, notebook)
    chapters = _chapters(view.turn_starts, view.last)
    attacks = min(ATTACKS_A_CHAPTER, ATTACKS_IN_ALL // max(len(chapters), 1))
    middle = (part for steps in chapters for part in drafter.chapter(steps, attacks))
    text = "\n\n".join(filter(None, (*drafter.opening(), *middle, *drafter.closing())))
    if is_variation(view.game.lines[view.line]):  # An article's bare numbers are the game's.
        text = renumber_for_line(text, view.line, view.game.main, successors_of(view))
    return ArticleDraft(view.summary.name[:LONGEST_NAME], text + "\n")
