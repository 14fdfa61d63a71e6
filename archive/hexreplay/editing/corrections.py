"""Corrects a step of the main line, by making a new main line. The old one stays as it was."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from hexreplay.archive import Archive
from hexreplay.editing.annotation_transfer import AnnotationTransfer, rules_replayer
from hexreplay.editing.branching import BranchPoint, OrdersError, find_step, problem_at
from hexreplay.editing.notes import normalize_name
from hexreplay.editing.variations import ReplayTarget, read_orders, replay_target, typed_setup
from hexreplay.errors import RefusedError
from hexreplay.projections.successors import CORRECTION_SOURCE
from hexreplay.store import games
from hexreplay.store.records import StepCorrected
from hexreplay.store.sources import fingerprint
from hexreplay.store.streams import encode_records, now
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Game, Header
from hexreplay_engine.notation import revision
from hexreplay_engine.notation.reader import ReadResult
from hexreplay_engine.notation.revision import ReplayedStep, event_counts, play_on, same_orders
from hexreplay_engine.problems import Problem, listed
from hexreplay_engine.titledata.titles import GameSetup

_VASSAL = "A VASSAL game has no typed orders to correct. Drag a counter to make a variation."


class LaterStepsError(OrdersError):
    """The correction can be read, but some later steps then cannot."""

    def __init__(self, failed: dict[int, str], orders: Sequence[str]) -> None:
        told = (f"Step {n}, “{orders[n]}”, could then not be played. {failed[n]}" for n in failed)
        super().__init__([Problem(CORRECTION_SOURCE, None, each) for each in told])


def order_at(archive: Archive, game_id: str, at: str, branch: str | None = None) -> str:
    """Return a step's order in the typed notation."""
    view = archive.view(game_id)
    line, step = find_step(view.game, at, branch)
    setup = typed_setup(archive.view(game_id, line), _VASSAL)
    return revision.orders_by_step(view.header, view.game.steps(line)[: step + 1], setup)[step]


def correct(
    archive: Archive, game_id: str, at: str, author: str, orders: str | None, drop: bool = False
) -> ReplayTarget:
    """Replace the orders of a step of the main line. Given None, read its own orders again, and
    those after it, with the data that the game has today.

    With ``drop``, later steps that can no longer be read are left out, instead of refusing.
    """
    stored = archive.stored(game_id)
    game, old = stored.game, stored.game.steps()
    setup = typed_setup(archive.view_of(stored), _VASSAL)
    line, number = find_step(game, at)
    if line != game.main:
        raise RefusedError(
            "Only a step of the main line can be corrected, and this one is not on it. "
            "Reload the game, or make a variation from the step before."
        )
    revised = _revise(setup, game.header, old, number, orders)
    author, dropped = normalize_name(author), revised.failed
    if dropped and not drop:
        raise LaterStepsError(dropped, revision.orders_by_step(game.header, old, setup))
    numbers = revised.landed
    if not (inserted := numbers.get(number, number - 1) + 1 - number):
        numbers.pop(number, None)

    change = games.GameChange(game.id, stored)
    first = min(revision.first_difference(revised.steps, old), number)
    what = "derived again from better data" if orders is None else "corrected"
    line = change.supersede(revised.steps, first, f"Step {number} was {what}.", author)
    transfer = AnnotationTransfer(game, change, numbers, revised.ids)
    transfer.variations(rules_replayer(setup, game.header, revised.ids))
    notebook = archive.notebook(game.id)
    annotations = encode_records(notebook.head, transfer.annotations(notebook))
    carried = tuple(transfer.carried)
    change.record(StepCorrected(line, game.main, number, inserted, now(), tuple(dropped), carried))
    # The corrected game's own log must be known for a repeat, as any imported log is.
    whole = fingerprint(ReadResult(game.header, revised.steps))
    change.record_import(CORRECTION_SOURCE, whole, whole)
    archive.log.append([*change.events, *annotations])
    notes = [*_side_effects(old, number, revised), *transfer.notes]
    return replay_target(change.game, BranchPoint(line, number + inserted - 1), notes)


def _revise(
    setup: GameSetup, header: Header, old: list[ev.Step], number: int, orders: str | None
) -> revision.Revision:
    """Replay a game with a step's new orders. What failed or landed is keyed by its old step."""
    typed = [] if orders is None else read_orders(orders, CORRECTION_SOURCE, setup, old)
    corrected = ReplayedStep(old[number], replaced=orders is not None)
    later = map(ReplayedStep, old[number + 1 :])
    revised = play_on(setup, header, old[:number], [*typed, corrected, *later])
    if unread := {at: why for at, why in revised.failed.items() if at < len(typed)}:
        raise OrdersError([problem_at(typed[at].source, why) for at, why in unread.items()])
    if not revised.failed and orders is None and event_counts(revised.steps) == event_counts(old):
        raise RefusedError("Today's data gives the same results, so there is nothing to correct.")
    if not revised.failed and orders is not None and _same_steps(revised.steps, old):
        raise RefusedError("That is what the step says already, so there is nothing to correct.")

    shift = number - len(typed)
    failed = {at + shift: why for at, why in revised.failed.items()}
    landed = {each: each for each in range(number)}
    landed |= {at + shift: to for at, to in revised.landed.items() if at >= len(typed)}
    return replace(revised, failed=failed, landed=landed)


def _side_effects(old: list[ev.Step], number: int, revised: revision.Revision) -> Iterator[str]:
    """Yield sentences on what the correction of one step has done to the others."""

    def derived(step: ev.Step) -> object:
        return event_counts([tuple(event for event in step if event.derived)])

    def named(steps: Sequence[int]) -> str:
        return f"step{'s' * (len(steps) > 1)} {listed(map(str, steps))}"

    yield from (f"Step {each} is left out. {why}" for each, why in revised.failed.items())
    others = ((was, new) for was, new in revised.landed.items() if was != number)
    if changed := [new for was, new in others if derived(old[was]) != derived(revised.steps[new])]:
        yield f"The derived results or losses are now different at {named(changed)}."
    if rerouted := revised.rerouted:
        yield f"At {named(rerouted)}, a unit starts elsewhere, and joins its path by any legal way."


def _same_steps(one: Sequence[ev.Step], other: Sequence[ev.Step]) -> bool:
    return len(one) == len(other) and all(map(same_orders, one, other))


def reconcile(
    archive: Archive, stored: games.StoredGame, read: Callable[[ReadResult], ReadResult]
) -> tuple[ReadResult, StepCorrected | None]:
    """Read a log on top of a stored game, repeating any corrections that it still needs.

    ``read`` reads it on top of any line. The first correction that it needed is returned too.
    """
    game = stored.game
    main = game.steps()
    direct = read(ReadResult(game.header, list(main)))
    fixes = [each for each in stored.history if isinstance(each, StepCorrected)]
    for at in reversed(range(len(fixes))):
        old = game.steps(fixes[at].replaces)
        # A log can bring back a step that was deleted from the end, and read as if it went on.
        end = fixes[at].step + 1
        undoes = _same_steps(direct.steps[:end], old[:end])
        if not (direct.problems or (undoes and not _same_steps(main[:end], old[:end]))):
            continue
        if (reading := read(ReadResult(game.header, old))).problems:
            continue
        setup = typed_setup(archive.view_of(stored), _VASSAL)
        if steps := _apply_corrections(game, setup, reading.steps, fixes[at:]):
            return replace(reading, steps=steps, review=None, setup=None), fixes[at]
    return direct, None


def _apply_corrections(
    game: Game, setup: GameSetup, steps: list[ev.Step], fixes: Sequence[StepCorrected]
) -> list[ev.Step] | None:
    """Return the main line with what the steps add to it, once corrected, if they fit it."""
    for fix in fixes:
        old, after = game.steps(fix.replaces), fix.step + 1
        if not _same_steps(steps[:after], old[:after]) or _same_steps(old, game.steps(fix.line)):
            continue
        kept = game.steps(fix.line)[: fix.step + fix.inserted]
        kept[: fix.step] = map(_with_comments, kept[: fix.step], steps)
        later = [ReplayedStep(steps[n]) for n in range(after, len(steps)) if n not in fix.dropped]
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
    later = list(map(ReplayedStep, steps[known:]))
    revised = play_on(setup, game.header, main, later, steps[:known])
    return None if revised.failed else revised.steps


def _with_comments(step: ev.Step, other: ev.Step) -> ev.Step:
    said = {event.text for event in step if isinstance(event, ev.Said)}
    return (*step, *(e for e in other if isinstance(e, ev.Said) and e.text not in said))
