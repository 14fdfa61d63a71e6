"""Corrects a step of the main line, by making a new main line. The old one stays as it was."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hexreplay.archive import Archive
from hexreplay.editing import variations
from hexreplay.editing.annotation_transfer import AnnotationTransfer, rules_replayer
from hexreplay.editing.branching import BranchPoint, OrdersError, problem_at
from hexreplay.editing.notes import normalize_name
from hexreplay.editing.variations import ReplayTarget
from hexreplay.errors import RefusedError
from hexreplay.projections.successors import CORRECTION_SOURCE
from hexreplay.store import games, records, streams
from hexreplay.store.sources import fingerprint
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import LineId
from hexreplay_engine.notation.reader import ReadResult
from hexreplay_engine.notation.revision import (
    ReplayedStep,
    Revision,
    RevisionEntry,
    TypedOrder,
    event_counts,
    first_difference,
    orders_by_step,
    play_on,
    same_orders,
)
from hexreplay_engine.problems import Problem, listed
from hexreplay_engine.titledata.titles import GameSetup

_VASSAL = "A VASSAL game has no typed orders to correct. Drag a counter to make a variation."


class LaterStepsError(OrdersError):
    """The correction can be read, but some later steps then cannot."""


def order_at(archive: Archive, game_id: str, at: str, branch: str | None = None) -> str:
    """Return a step's order in the typed notation."""
    view = archive.view(game_id)
    line, step = variations.find_step(view.game, at, branch)
    setup = variations.typed_setup(archive.view(game_id, line), _VASSAL)
    return orders_by_step(view.header, view.game.steps(line)[: step + 1], setup)[step]


class _Correction:
    def __init__(self, archive: Archive, game_id: str, at: str) -> None:
        self.archive = archive
        self.stored = archive.stored(game_id)
        self.game = self.stored.game
        self.setup = variations.typed_setup(archive.view_of(self.stored), _VASSAL)
        line, self.number = variations.find_step(self.game, at)
        if line != self.game.main:
            raise RefusedError(
                "Only a step of the main line can be corrected, and this one is not on it. "
                "Reload the game, or make a variation from the step before."
            )
        self.old = self.game.steps()

    def revise(self, typed: Sequence[TypedOrder] | None) -> Revision:
        """Replay the game with new orders at the step or, given None, with its own."""
        old, number = self.old, self.number
        entries: list[RevisionEntry] = [
            *(typed or ()),
            ReplayedStep(old[number], replaced=typed is not None),
        ]
        entries += map(ReplayedStep, old[number + 1 :])
        return play_on(self.setup, self.game.header, old[:number], entries)

    def store(
        self, revised: Revision, typed: int, reason: str, author: str, drop: bool
    ) -> ReplayTarget:
        """Store the new main line. ``typed`` entries come before the old step's."""
        old, number, steps = self.old, self.number, revised.steps
        dropped = {number + at - typed: why for at, why in revised.failed.items()}
        if dropped and not drop:
            raise LaterStepsError(self._problems(dropped))
        numbers = {each: each for each in range(number)}
        numbers |= {number + at - typed: to for at, to in revised.landed.items() if at >= typed}
        inserted = numbers.get(number, number - 1) + 1 - number
        if not inserted:
            numbers.pop(number, None)

        change = games.GameChange(self.game.id, self.stored)
        line = change.supersede(steps, min(first_difference(steps, old), number), reason, author)
        transfer = AnnotationTransfer(self.game, change, numbers, revised.ids)
        transfer.variations(rules_replayer(self.setup, change.game.header, revised.ids))
        notebook = self.archive.notebook(self.game.id)
        annotations = streams.encode_records(notebook.head, transfer.annotations(notebook))
        change.record(
            records.StepCorrected(
                line,
                self.game.main,
                number,
                inserted,
                streams.now(),
                tuple(dropped),
                tuple(transfer.carried),
            )
        )
        # The corrected game's own log must be known for a repeat, as any imported log is.
        whole = fingerprint(ReadResult(self.game.header, steps))
        change.record_import(CORRECTION_SOURCE, whole, whole)
        self.archive.log.append([*change.events, *annotations])
        notes = [f"Step {each} is left out. {why}" for each, why in dropped.items()]
        notes += [*self._side_effects(revised, numbers), *transfer.notes]
        return variations.replay_target(
            change.game, BranchPoint(line, number + inserted - 1), notes
        )

    def _problems(self, dropped: dict[int, str]) -> list[Problem]:
        orders = orders_by_step(self.game.header, self.old, self.setup)
        return [
            Problem(
                CORRECTION_SOURCE,
                None,
                f"Step {at}, “{orders[at]}”, could then not be played. {why}",
            )
            for at, why in dropped.items()
        ]

    def _side_effects(self, revised: Revision, numbers: dict[int, int]) -> list[str]:
        def derived(step: ev.Step) -> object:
            return event_counts([tuple(event for event in step if event.derived)])

        changed = [
            new
            for old, new in numbers.items()
            if old != self.number and derived(self.old[old]) != derived(revised.steps[new])
        ]
        sentences = (
            (changed, "The derived results or losses are now different at {}."),
            (
                revised.rerouted,
                "At {}, a unit starts elsewhere, and joins its path by any legal way.",
            ),
        )
        return [sentence.format(_steps(steps)) for steps, sentence in sentences if steps]


def _steps(numbers: Sequence[int]) -> str:
    return f"step{'s' * (len(numbers) > 1)} {listed(map(str, numbers))}"


def correct(
    archive: Archive, game_id: str, at: str, author: str, orders: str, drop: bool = False
) -> ReplayTarget:
    """Replace the orders of a step of the main line.

    With ``drop``, later steps that can no longer be read are left out, instead of refusing.
    """
    work = _Correction(archive, game_id, at)
    typed = variations.read_orders(orders, CORRECTION_SOURCE, work.setup, work.old)
    revised = work.revise(typed)
    failed = [(typed[at].source, why) for at, why in revised.failed.items() if at < len(typed)]
    if failed:
        raise OrdersError([problem_at(*each) for each in failed])
    if not revised.failed and _same_steps(revised.steps, work.old):
        raise RefusedError("That is what the step says already, so there is nothing to correct.")
    reason = f"Step {work.number} was corrected."
    return work.store(revised, len(typed), reason, normalize_name(author), drop)


def rederive(
    archive: Archive, game_id: str, at: str, author: str, drop: bool = False
) -> ReplayTarget:
    """Read a step's orders, and those after it, with the data that the game has today."""
    work = _Correction(archive, game_id, at)
    revised = work.revise(None)
    if not revised.failed and event_counts(revised.steps) == event_counts(work.old):
        raise RefusedError("Today's data gives the same results, so there is nothing to correct.")
    reason = f"Step {work.number} was derived again from better data."
    return work.store(revised, 0, reason, normalize_name(author), drop)


def _same_steps(one: Sequence[ev.Step], other: Sequence[ev.Step]) -> bool:
    return len(one) == len(other) and all(map(same_orders, one, other))


class ReconciledLog(NamedTuple):
    """A later log as read on top of a corrected game, with what to tell the user."""

    reading: ReadResult
    notes: list[str]
    line: LineId | None
    """The superseded line whose steps the log repeats; None if it goes by the main line."""


def reconcile(
    archive: Archive, stored: games.StoredGame, read: Callable[[ReadResult], ReadResult]
) -> ReconciledLog:
    """Read a log on top of a stored game, repeating any corrections that it still needs.

    ``read`` reads it on top of any line.
    """
    game = stored.game
    main = game.steps()
    direct = read(ReadResult(game.header, list(main)))
    fixes = [each for each in stored.history if isinstance(each, records.StepCorrected)]
    for at in reversed(range(len(fixes))):
        old = game.steps(fixes[at].replaces)
        # A log can bring back a step that was deleted from the end, and read as if it went on.
        through = slice(fixes[at].step + 1)
        undoes = _same_steps(direct.steps[through], old[through]) and not _same_steps(
            main[through], old[through]
        )
        if not (direct.problems or undoes):
            continue
        if (reading := read(ReadResult(game.header, old))).problems:
            continue
        setup = variations.typed_setup(archive.view_of(stored), _VASSAL)
        if steps := _apply_corrections(stored, setup, reading.steps, fixes[at:]):
            note = (
                f"This log still has the mistake that was corrected at step {fixes[at].step}. "
                "The correction stands."
            )
            return ReconciledLog(ReadResult(reading.header, steps), [note], fixes[at].replaces)
    return ReconciledLog(direct, [], None)


def _apply_corrections(
    stored: games.StoredGame,
    setup: GameSetup,
    steps: list[ev.Step],
    fixes: Sequence[records.StepCorrected],
) -> list[ev.Step] | None:
    """The main line with what the steps add to it, once corrected; None if they do not fit it."""
    game = stored.game
    for fix in fixes:
        old, after = game.steps(fix.replaces), fix.step + 1
        if not _same_steps(steps[:after], old[:after]) or _same_steps(old, game.steps(fix.line)):
            continue
        kept = game.steps(fix.line)[: fix.step + fix.inserted]
        kept[: fix.step] = map(_with_comments, kept[: fix.step], steps)
        later = [
            ReplayedStep(step)
            for at, step in enumerate(steps[after:], after)
            if at not in fix.dropped
        ]
        revised = play_on(setup, game.header, kept, later, steps[:after])
        if revised.failed:
            return None
        steps = revised.steps

    main = game.steps()
    known = min(len(main), len(steps))
    # The last attack may have gained its roll.
    if known == len(main) and not same_orders(steps[known - 1], main[-1]):
        had, has = (event_counts([tuple(ev.stated(step))]) for step in (main[-1], steps[known - 1]))
        known -= had <= has
        main = main[:known]
    if not _same_steps(steps[:known], main[:known]):
        return None
    main[:known] = map(_with_comments, main[:known], steps)
    if len(steps) == known:
        return main
    revised = play_on(
        setup, game.header, main, list(map(ReplayedStep, steps[known:])), steps[:known]
    )
    return None if revised.failed else revised.steps


def _with_comments(step: ev.Step, other: ev.Step) -> ev.Step:
    said = {event.text for event in step if isinstance(event, ev.Said)}
    return (*step, *(e for e in other if isinstance(e, ev.Said) and e.text not in said))
