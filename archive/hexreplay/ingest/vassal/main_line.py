"""Makes a VASSAL game's main line from all of its logs, whenever one is added or moved."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

from eventsourcing.persistence import StoredEvent
from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.ingest.outcome import ImportedGame
from hexreplay.ingest.vassal.joining import JoinedLines, join_logs
from hexreplay.store import games, records, sources, streams, vassal_logs
from hexreplay.vassal.game_log import GameLog, is_adjustment
from hexreplay.vassal.joins import Join, JoinChoices, Rolls
from hexreplay.vassal.module import Module
from hexreplay.vassal.positions import positions_of
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import GameId, Header
from hexreplay_engine.problems import unknown_word

if TYPE_CHECKING:
    from hexreplay.editing.annotation_transfer import ReplayResult


class JoinOutcome(NamedTuple):
    game: ImportedGame
    joins: Sequence[Join]
    notes: list[str]


def header_of(joined: JoinedLines, parts: Sequence[GameLog]) -> Header:
    """Return a game's header, with the players and module of all of its logs."""
    by_digest, header = {part.digest: part for part in parts}, joined.first.header
    headers = [by_digest[each.digest].header for each in joined.joins]
    players = dict.fromkeys(player for each in headers for player in each.players)
    module = next(filter(None, (each.module for each in headers)), "")
    # One log's file name or description is no name for a whole game.
    names = " vs ".join(dict.fromkeys(name for _, name in players))
    name = ": ".join(filter(None, (module, names))) if len(parts) > 1 else ""
    name = name or header.name or joined.first.file
    return replace(header, name=name, players=tuple(players), module=module)


def find_stored_log(part: GameLog, kept: Sequence[GameLog]) -> GameLog | None:
    """Return the stored log that is this one, perhaps as another version of hexreplay read it."""

    def is_it(old: GameLog) -> bool:
        if old.recovered:
            last = old.steps[-1][0].source.log_step if len(old.steps) > 1 else 0
            alike = old.file == part.file or old.course[-1] == part.course[-1]
            shared = not old.positions.pieces.isdisjoint(part.positions.pieces)
            return (
                last == len(part.steps) - 1 and alike and shared and _matches_recovered(part, old)
            )
        written = [
            (each.saved, each.zipped, len(each.steps), each.course[0]) for each in (old, part)
        ]
        return (
            bool(part.saved or part.zipped) and written[0] == written[1] and old.file == part.file
        )

    same = (old for old in kept if old.digest == part.digest)
    return next(same, None) or next(filter(is_it, kept), None)


def _matches_recovered(part: GameLog, old: GameLog) -> bool:
    """Whether a log has a recovered one's rolls and drags, step for step.

    A few may differ, since format 1 was stored from a less exact reading.
    """

    def gist(step: ev.Step) -> set[object]:
        rolls = {event.total for event in step if isinstance(event, ev.Rolled)}
        return rolls | {event.path[-1] for event in step if isinstance(event, ev.Moved)}

    pairs = [(gist(step), gist(part.steps[step[0].source.log_step or 0])) for step in old.steps[1:]]
    agreed = [not was.isdisjoint(now) for was, now in pairs if was]
    return sum(agreed) >= 0.9 * len(agreed)


class MainLineBuilder:
    """Adds logs to one game, new or stored. Nothing is written until it is saved."""

    def __init__(
        self, archive: Archive, stored: games.StoredGame | None, kept: Sequence[GameLog]
    ) -> None:
        self._archive, self._stored = archive, stored
        self.parts = list(kept)
        self._last = vassal_logs.last_join_record(stored.history) if stored else None
        self.chosen = self._last.chosen if self._last else JoinChoices()
        self._unsaved = {} if self._last else dict.fromkeys(kept, "")
        """The logs to be kept, each with the digest of the one that it replaces."""

    def add(self, part: GameLog) -> None:
        old = find_stored_log(part, self.parts)
        if old and old.digest == part.digest and not old.recovered:
            # Later mail may bring more replies to a log that is stored already.
            pairs = zip(old.steps, part.steps, strict=True)
            steps = [
                (*was, *(e for e in now if e.source.file and e not in was)) for was, now in pairs
            ]
            if steps == list(old.steps):
                return
            part.steps, part.zipped = steps, old.zipped
        if old:
            self.parts.remove(old)
            self._unsaved.pop(old, None)
            self._follow(old.digest, part.digest)
        taken = {each.file for each in self.parts}
        name = old.file if old else part.file
        # Each week's log may come under the same name, and its steps must be told from the last's.
        names = (name, *(f"{name} ({number})" for number in range(2, len(taken) + 3)))
        part.file = next(each for each in names if each not in taken)
        self.parts.append(part)
        self._unsaved[part] = old.digest if old else ""

    def _follow(self, old: str, new: str) -> None:
        order, left_out = (
            tuple(new if each == old else each for each in digests)
            for digests in (self.chosen.order, self.chosen.left_out)
        )
        rolls = tuple((new if each == old else each, how) for each, how in self.chosen.rolls)
        self.chosen = JoinChoices(order, left_out, rolls)

    def save(self, module: Module | None = None) -> JoinOutcome:
        """Join the logs again, and store what has changed, carrying notes and variations."""
        archive, stored = self._archive, self._stored
        change = games.GameChange(stored.game.id, stored) if stored else None
        if change and self._last and not self._unsaved and self.chosen == self._last.chosen:
            self._attach(change, module, change.game.header)
            self._append(change, [])
            return JoinOutcome(
                ImportedGame(change.game.id, len(change.game.steps()) - 1, 0), self._last.joins, []
            )
        with ThreadPoolExecutor(1) as pool:  # zlib packs the logs while they are being joined.
            packed = pool.map(vassal_logs.to_record, self._unsaved, self._unsaved.values())
            joined = join_logs(self.parts, self.chosen)
        before = stored.game.steps() if stored else []
        main = self._with_stored_gaps(joined.main, before)
        change = change or games.GameChange(archive.new_game_id(joined.first.digest), None)
        header = header_of(joined, self.parts)
        if not stored or header != stored.game.header:
            change.record(records.GameDescribed(header))
        self._attach(change, module, header)
        change.set_main_line(main)
        game = change.game.id
        for ending in joined.abandoned:
            change.add_abandoned_line(ending)
        transfer, notes = None, list[records.Record]()
        if stored and change.game.main != stored.game.main:
            from hexreplay.editing.annotation_transfer import AnnotationTransfer  # Slow to import.

            transfer = AnnotationTransfer(stored.game, change, _numbers(before, main), {})
            transfer.variations(_replayed)
            notebook = archive.notebook(game)
            notes = list(transfer.annotations(notebook))
        for part in (each for each in self._unsaved if not each.recovered):
            change.record_import(part.file, part.digest, part.digest)
        change.record_joins(joined.joins, self.chosen, transfer.carried if transfer else ())
        kept = sources.source_events(archive.log, game, packed)
        self._append(
            change, [*kept, *(streams.encode_records(notebook.head, notes) if notes else ())]
        )
        had = set(map(_origin, before[1:]))
        added = sum(_origin(step) not in had for step in main[1:])
        told = transfer.notes if transfer else []
        return JoinOutcome(ImportedGame(game, len(main) - 1, added), joined.joins, told)

    def _append(self, change: games.GameChange, more: list[StoredEvent]) -> None:
        if change.events:
            self._archive.log.append([*more, *change.events])

    def _attach(self, change: games.GameChange, module: Module | None, header: Header) -> None:
        current = self._stored.module if self._stored else ""
        chosen = self._archive.modules.add(module) if module else current
        if (chosen := chosen or self._archive.catalogue.find_module(header.module)) != current:
            change.record(records.ModuleAttached(chosen, module.name if module else header.module))

    def _with_stored_gaps(self, steps: list[ev.Step], before: list[ev.Step]) -> list[ev.Step]:
        """Where only recovered logs meet, the stored adjustment stands, and so does the line."""
        recovered, steps = {part.file for part in self.parts if part.recovered}, list(steps)
        for at, (new, old) in enumerate(zip(steps, before, strict=False)):
            if new != old:
                same_gap = (
                    is_adjustment(new) and is_adjustment(old) and _origin(new) == _origin(old)
                )
                if not same_gap or new[0].source.file not in recovered:
                    break
                steps[at] = old
        return steps


def _origin(step: ev.Step) -> tuple[str, int | None]:
    return step[0].source.file, step[0].source.log_step


def _numbers(old: Sequence[ev.Step], new: Sequence[ev.Step]) -> dict[int, int]:
    """Each old step's new number. One that is now told by another log, or an adjustment that is no
    longer needed, goes with the nearest step before it."""
    places = {_origin(step): at for at, step in enumerate(new) if at}
    files, numbers = {file for file, _ in places}, {0: 0}
    for at, step in enumerate(old[1:], 1):
        if (found := places.get(_origin(step))) is not None:
            numbers[at] = found
        elif is_adjustment(step) and (first := places.get((step[0].source.file, 1))):
            numbers[at] = first - 1
        elif step[0].source.file in files and at - 1 in numbers:
            numbers[at] = numbers[at - 1]
    return numbers


def _replayed(
    kept: Sequence[ev.Step], before: Sequence[ev.Step], own: Sequence[ev.Step]
) -> "ReplayResult":
    """A variation is only drags, which can follow any step that has the same pieces in play."""
    try:
        positions_of([*kept, *own])
    except LookupError:
        return "Some of its pieces are not in play there."
    return [*kept, *own], {at: len(kept) + at for at in range(len(own))}


def joins_of(archive: Archive, game: str) -> tuple[Sequence[Join], JoinChoices]:
    """Return a game's logs in order, and what its user has chosen."""
    if last := vassal_logs.last_join_record(streams.read(archive.log, games.game_stream(game))[1]):
        return last.joins, last.chosen
    parts = vassal_logs.load(archive.log, _stored(archive, game))
    return join_logs(parts, JoinChoices(tuple(part.digest for part in parts))).joins, JoinChoices()


def _stored(archive: Archive, game: str) -> games.StoredGame:
    if (stored := archive.stored(GameId(game))).game.header.vassal is None:
        raise NotFoundError("Only a VASSAL game has logs to arrange.")
    return stored


def rejoin_logs(
    archive: Archive,
    game: str,
    order: Sequence[str] | None = None,
    left_out: Sequence[str] | None = None,
    rolls: Mapping[str, Rolls] | None = None,
) -> JoinOutcome:
    """Join a game's logs again as its user says. They are named by their files.

    None leaves a choice as it is. An empty order lets hexreplay find it.
    """
    stored = _stored(archive, game)
    work = MainLineBuilder(archive, stored, vassal_logs.load(archive.log, stored))
    digests = {part.file: part.digest for part in work.parts}

    def known(names: Sequence[str]) -> tuple[str, ...]:
        for name in (each for each in names if each not in digests):
            raise RefusedError(str(unknown_word("a log of this game", name, digests)))
        return tuple(dict.fromkeys(digests[name] for name in names))

    chosen, rolls = work.chosen, rolls or {}
    taken = dict(chosen.rolls) | dict(zip(known(list(rolls)), rolls.values(), strict=True))
    work.chosen = JoinChoices(
        chosen.order if order is None else known(order),
        chosen.left_out if left_out is None else known(left_out),
        tuple(each for each in sorted(taken.items()) if each[1]),
    )
    if set(digests.values()) <= set(work.chosen.left_out):
        raise RefusedError("At least one log must stay in the game.")
    return work.save()
