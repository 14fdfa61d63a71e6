"""Sorts VASSAL logs into games, joins each game's logs, and stores what is new."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.importers.gathering import Covering, Gathered, Upload
from hexreplay.importers.outcome import Imported, Outcome
from hexreplay.importers.vassal.grouping import group, related
from hexreplay.importers.vassal.joining import Joined, join
from hexreplay.importers.vassal.log import read_vassal, scrub_across
from hexreplay.importers.vassal.module import Module
from hexreplay.importers.vassal.parts import Part, stored_parts
from hexreplay.progress import Progress
from hexreplay.store import games, records
from hexreplay_engine.model.game import Header
from hexreplay_engine.problems import Problem, UnreadableError

RECENT_GAMES = 8
"""How many stored games of the same module a log is tried against, latest first."""


def open_modules(files: Gathered, problems: list[Problem]) -> list[Module]:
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


def read_parts(logs: Sequence[Upload], problems: list[Problem], progress: Progress) -> list[Part]:
    """A damaged log is a problem of its own, and the others are read all the same."""
    parts: dict[str, Part] = {}
    for done, log in enumerate(logs):
        progress(done, len(logs), f"Reading {log.label}")
        try:
            part = read_vassal(log.content, log.label)
            kept = parts.setdefault(part.digest, part)
            if log.covering:
                _add_mail(kept, log.covering)
        except UnreadableError as error:
            problems.append(Problem(log.name, None, str(error)))
    progress(len(logs), len(logs), "Joining the logs")
    scrub_across(list(parts.values()))
    return list(parts.values())


def _add_mail(part: Part, mail: Covering) -> None:
    """The message introduces the log's first step, and the replies follow its last."""
    steps = list(part.steps)
    steps[min(1, len(steps) - 1)] += mail.words
    steps[-1] += mail.replies
    part.steps = steps
    part.zipped = part.zipped or mail.sent


def module_for(header: Header, modules: Sequence[Module]) -> Module | None:
    """A log too old to name its module takes the one that came with it."""
    wanted = header.module.casefold()
    return next((each for each in modules if wanted in ("", each.name.strip().casefold())), None)


def wrong_module(parts: Sequence[Part], modules: Sequence[Module]) -> list[Problem]:
    if not modules or not parts or any(module_for(part.header, modules) for part in parts):
        return []
    wanted, given = parts[0].header.module, modules[0].name
    message = f"This log was played with the module “{wanted}”, but the one given is “{given}”."
    return [Problem(parts[0].file, None, message)]


def header_of(joined: Joined, parts: Sequence[Part]) -> Header:
    header = joined.first.header
    players = dict.fromkeys(
        player for part in (joined.first, *parts) for player in part.header.players
    )
    module = next(filter(None, (part.header.module for part in parts)), "")
    # One log's file name or description is no name for a whole game.
    names = " vs ".join(dict.fromkeys(name for _, name in players))
    name = ": ".join(filter(None, (module, names))) if len(parts) > 1 else ""
    return replace(header, name=name or header.name, players=tuple(players), module=module)


def store(
    archive: Archive, parts: list[Part], modules: list[Module], into: str | None, outcome: Outcome
) -> None:
    known = {part: archive.game_with(part.digest) for part in parts}
    names = [into] if into else [*filter(None, known.values()), *_recent(archive, parts)]
    stored = {name: archive.stored(name) for name in dict.fromkeys(names)}
    wholes = {name: Part("", each.game.header, each.game.steps()) for name, each in stored.items()}
    if into:
        strangers = [p for p in parts if known[p] != into and not _belongs(p, wholes[into], parts)]
        message = (
            "This log has other pieces than that game, so it is not added. Import it by itself."
        )
        outcome.problems += [Problem(part.file, None, message) for part in strangers]
        groups = [[wholes[into], *(part for part in parts if part not in strangers)]]
    else:
        homes = {part: wholes[name] for part, name in known.items() if name}
        groups = group([*wholes.values(), *parts], homes)
    for members in (each for each in groups if any(part.digest for part in each)):
        game = next((stored[name] for name, whole in wholes.items() if whole in members), None)
        try:
            outcome.games.append(imported := _store_game(archive, game, members, modules))
            outcome.notes += _kin(imported, members, wholes) if imported.added else []
        except UnreadableError as error:
            outcome.problems.append(Problem(members[-1].file, None, str(error)))


def _kin(game: Imported, members: list[Part], wholes: dict[str, Part]) -> list[str]:
    """Stored games that these logs might be part of, on evidence too weak to act on."""
    return [
        f"Game {game.id} has the same pieces as “{whole.header.name}” ({name}), and was kept apart "
        "from it. If they are one game, import these logs again and add them to that one."
        for name, whole in wholes.items()
        if whole not in members and any(related(whole, part) for part in members if part.digest)
    ][:1]


def _belongs(part: Part, game: Part, parts: Sequence[Part]) -> bool:
    pieceless = not part.positions.pieces or not game.positions.pieces
    through = (other for other in parts if related(other, game))
    return game.header.vassal is not None and (
        pieceless or any(related(part, p) for p in (game, *through))
    )


def _recent(archive: Archive, parts: Sequence[Part]) -> list[str]:
    modules = {part.header.module for part in parts}
    same = [game.id for game in archive.catalogue.search() if game.module in modules]
    return list(islice((game for game in same if archive.first_editable([game])), RECENT_GAMES))


def _store_game(
    archive: Archive, stored: games.StoredGame | None, members: list[Part], modules: list[Module]
) -> Imported:
    seen = {earlier.digest for earlier in stored.imports} if stored else set()
    fresh = [part for part in members if part.digest and part.digest not in seen]
    before = stored.game.steps() if stored else []
    old = stored_parts(stored.game.header, before) if stored else []
    joined = join([*old, *fresh])
    header = stored.game.header if stored else header_of(joined, fresh)
    game_id = stored.game.id if stored else archive.new_game_id(joined.first.digest)

    change = games.Change(game_id, stored)
    if not stored:
        change.record(records.GameDescribed(header))
    module = module_for(header, modules)
    current = stored.module if stored else ""
    module_id = archive.modules.add(module) if module else current
    module_id = module_id or archive.catalogue.module_named(header.module)
    if module_id != current:
        change.record(records.ModuleAttached(module_id, module.name if module else header.module))
    if fresh:
        change.make_main(joined.main)
    for ending in joined.abandoned:
        change.keep_aside(ending)
    for part in fresh:
        change.close(part.file, part.digest, part.digest)
    if change.events:
        archive.log.append(change.events)
    had = {id(step[0]) for step in before if step}
    added = sum(id(step[0]) not in had for step in joined.main[1:]) if fresh else 0
    return Imported(game_id, len(joined.main) - 1, added)
