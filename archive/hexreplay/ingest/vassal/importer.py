"""Sorts VASSAL logs into games, joins each game's logs, and stores what is new."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from hexreplay.archive import Archive
from hexreplay.ingest.outcome import ImportedGame, ImportOutcome
from hexreplay.ingest.unpacking import CoverMessage, UnpackedFiles, Upload
from hexreplay.ingest.vassal.grouping import are_related, group_logs
from hexreplay.ingest.vassal.main_line import JoinOutcome, MainLineBuilder, find_stored_log
from hexreplay.ingest.vassal.own_exports import exported_game
from hexreplay.progress import Progress
from hexreplay.store import games, records
from hexreplay.store import vassal_logs as kept_logs
from hexreplay.vassal.game_log import GameLog
from hexreplay.vassal.log import read_vassal, scrub_passwords
from hexreplay.vassal.maps import Map
from hexreplay.vassal.module import Module
from hexreplay.vassal.piece_events import PieceCache
from hexreplay_engine.model import events as ev
from hexreplay_engine.problems import Problem, UnreadableError, quoted

MOST_TRIED = 5
"""How many stored games each log is compared with in full, the most alike first."""
_SURE = 20
"""What a mark that no other game is likely to share counts for."""


def open_modules(files: UnpackedFiles, problems: list[Problem]) -> list[Module]:
    modules = []
    for upload in files.modules:
        try:
            module = Module(upload.content, [extension.content for extension in files.extensions])
            module.check()
            modules.append(module)
        except UnreadableError as error:
            problems.append(Problem(upload.name, None, str(error)))
    if files.extensions and not files.modules:
        message = "This is an extension: give the module that it extends too."
        problems.append(Problem(files.extensions[0].name, None, message))
    return modules


def map_finder(
    modules: Sequence[Module], archive: Archive | None = None
) -> Callable[[str], Mapping[str, Map]]:
    """Return a function that finds a module's maps by name, among those given and then stored."""

    @cache
    def find(name: str) -> Mapping[str, Map]:
        module = module_for(name, modules)
        if not module and archive and name:
            module = archive.modules.get(archive.catalogue.find_module(name))
        return module.maps if module else {}

    return find


def read_logs(
    logs: Sequence[Upload],
    maps: Callable[[str], Mapping[str, Map]],
    problems: list[Problem],
    progress: Progress,
) -> list[GameLog]:
    """Read VASSAL logs. A damaged one is a problem of its own, and the others are still read."""
    parts, caches = dict[str, GameLog](), dict[object, PieceCache]()
    for done, log in enumerate(logs):
        progress(done, len(logs), f"Reading {log.label}")
        try:
            part = read_vassal(log.content, log.label, maps, caches)
            kept = parts.setdefault(part.digest, part)
            if log.cover_message:
                _add_mail(kept, log.cover_message)
        except UnreadableError as error:
            problems.append(Problem(log.name, None, str(error)))
    progress(len(logs), len(logs), "Joining the logs")
    scrub_passwords(list(parts.values()))
    return list(parts.values())


def _add_mail(part: GameLog, mail: CoverMessage) -> None:
    """The message introduces the log's first step, and the replies follow its last."""
    steps = list(part.steps)
    steps[min(1, len(steps) - 1)] += mail.words
    steps[-1] += mail.replies
    part.steps = steps
    part.zipped = part.zipped or mail.sent


def module_for(name: str, modules: Sequence[Module]) -> Module | None:
    """Find a module by its name. A log too old to name one takes the one that came with it."""
    wanted = name.casefold()
    return next((each for each in modules if wanted in ("", each.name.strip().casefold())), None)


def check_modules(parts: Sequence[GameLog], modules: Sequence[Module]) -> list[Problem]:
    """Return a problem if none of the modules given is one that the logs were played with."""
    if not modules or not parts or any(module_for(part.header.module, modules) for part in parts):
        return []
    wanted, given = parts[0].header.module, modules[0].name
    message = f"This log was played with the module “{wanted}”, but the one given is “{given}”."
    return [Problem(parts[0].file, None, message)]


def store_logs(
    archive: Archive,
    parts: list[GameLog],
    modules: list[Module],
    into: str | None,
    outcome: ImportOutcome,
) -> None:
    """Add logs to the games that they belong to, or to new ones, or all to the game ``into``."""
    if not (parts := [part for part in parts if not _is_own_export(archive, part, into, outcome)]):
        return
    stored = {
        name: archive.stored(name) for name in ([into] if into else _candidates(archive, parts))
    }
    kept = {name: kept_logs.load(archive.log, each) for name, each in stored.items()}
    homes = {
        part: name for name in reversed(kept) for part in parts if find_stored_log(part, kept[name])
    }
    fresh = [part for part in parts if part not in homes]
    if into:
        groups = [[*kept[into], *_belonging(fresh, kept[into], outcome)]]
    else:
        groups = group_logs(fresh, list(kept.values()))
    owners = {part: name for name, own in kept.items() for part in own} | homes
    new: dict[str | GameLog, list[GameLog]] = {}
    for members in (*([part] for part in homes), *groups):
        game = next((owners[part] for part in members if part in owners), members[0])
        new.setdefault(game, []).extend(part for part in members if part in parts)
    for game, added in new.items():
        name = game if isinstance(game, str) else ""
        work = MainLineBuilder(archive, stored.get(name), kept.get(name, []))
        for part in sorted(added, key=lambda part: part.rank):
            work.add(part)
        try:
            if added:
                wanted = next(filter(None, (part.header.module for part in work.parts)), "")
                _report(done := work.save(module := module_for(wanted, modules)), added, outcome)
                if modules and not module:
                    played = f"It was played with the module {quoted(wanted)}, which was not given."
                    outcome.notes.append(f"{added[0].file}: {played}")
                others = {other: own for other, own in kept.items() if other != name}
                outcome.notes += _similar_game_notes(done, added, others) if done.game.added else []
        except UnreadableError as error:
            outcome.problems.append(Problem(added[-1].file, None, str(error)))


def _is_own_export(
    archive: Archive, part: GameLog, into: str | None, outcome: ImportOutcome
) -> bool:
    """Whether a log was exported from a stored game, and so adds nothing. If so, report it."""
    if not (view := exported_game(archive, part.export_mark)) or into not in (None, view.game.id):
        return False
    outcome.notes.append(f"{part.file}: It was exported from this game, and holds nothing new.")
    if (game := ImportedGame(view.game.id, view.last, 0)) not in outcome.games:
        outcome.games.append(game)
    return True


def _report(done: JoinOutcome, added: list[GameLog], outcome: ImportOutcome) -> None:
    outcome.games[:] = [*(each for each in outcome.games if each.id != done.game.id), done.game]
    outcome.logs[done.game.id] = list(done.joins)
    digests = {part.digest for part in added}
    for join in (each for each in done.joins if each.digest in digests):
        told = (join.warning, join.assumption, "It is left out." * (join.kind == "left out"))
        outcome.notes += [f"{join.file}: {each}" for each in told if each]
    outcome.notes += done.notes


def _similar_game_notes(
    done: JoinOutcome, added: list[GameLog], others: dict[str, list[GameLog]]
) -> list[str]:
    """Stored games that these logs might be part of, on evidence too weak to act on."""
    return [
        f"Game {done.game.id} has the same pieces as game {name}, and was kept apart from it. "
        "If they are one game, import these logs again and add them to that one."
        for name, own in others.items()
        if any(are_related(old, part) for old in own for part in added)
    ][:1]


def _belonging(parts: list[GameLog], game: list[GameLog], outcome: ImportOutcome) -> list[GameLog]:
    """The logs that can be of a game which the user has named. The others become problems."""
    joined = {
        part for members in group_logs(parts, [game]) if game[0] in members for part in members
    }
    near = [
        *game,
        *(part for part in parts if part in joined or any(are_related(part, p) for p in game)),
    ]
    pieceless = not any(part.positions.pieces for part in game)

    def belongs(part: GameLog) -> bool:
        return pieceless or not part.positions.pieces or any(are_related(part, p) for p in near)

    message = "This log has other pieces than that game, so it is not added. Import it by itself."
    outcome.problems += [Problem(part.file, None, message) for part in parts if not belongs(part)]
    return list(filter(belongs, parts))


def _candidates(archive: Archive, parts: Sequence[GameLog]) -> list[str]:
    """The stored games that these logs may belong to, out of all that have their module."""
    modules = {part.header.module.casefold() for part in parts}
    marks = {
        game.id: kept_logs.load_match_keys(archive.log, game.id)
        for game in archive.catalogue.search()
        if game.module is not None and ("" in modules or game.module.casefold() in {"", *modules})
        if archive.first_editable([game.id])
    }
    found: list[str] = [*filter(None, (archive.game_with(part.digest) for part in parts))]
    for part in parts:
        likeness = {
            game: sum(_SURE if mark[0].isupper() else 1 for mark in known.intersection(part.marks))
            for game, known in marks.items()
            if known is not None
        }
        found += sorted(likeness, key=likeness.__getitem__, reverse=True)[:MOST_TRIED]
    # A game that was stored without its logs has no marks, and has to be read.
    return list(dict.fromkeys([*found, *(game for game, known in marks.items() if known is None)]))


def attach_module(
    archive: Archive, game: str, module: Module, file: str, outcome: ImportOutcome
) -> None:
    """Give a stored game its module, or another version of it."""
    stored = archive.stored(game)
    header, steps = stored.game.header, stored.game.steps()
    laid = {e.map for step in steps for e in step if isinstance(e, ev.MapLaid)}
    # A new version may have a new name, but it still has the game's maps.
    fits = module_for(header.module, [module]) or (
        laid and 2 * len(laid & module.maps.keys()) > len(laid)
    )
    if header.vassal is None or not fits:
        played = f"the module {quoted(header.module)}" if header.module else "no module"
        message = f"That game was played with {played}, but the one given is {quoted(module.name)}."
        outcome.problems.append(Problem(file, None, message))
        return
    change = games.GameChange(stored.game.id, stored)
    if (name := archive.modules.add(module)) != stored.module:
        change.record(records.ModuleAttached(name, module.name))
        archive.log.append(change.events)
    outcome.games.append(ImportedGame(stored.game.id, len(steps) - 1, 0))
    outcome.notes.append(f"The game is now shown with the module {quoted(module.name)}.")
