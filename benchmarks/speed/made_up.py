"""Generated games of any size. They are for timing only, and are never stored for anyone."""

import io
import random
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from functools import cache
from pathlib import Path
from textwrap import indent

from msgspec.structs import replace

from benchmarks.rig import SAMPLE
from hexreplay.archive import Archive
from hexreplay.ingest.importing import import_logs
from hexreplay.ingest.unpacking import Upload
from hexreplay.store import games, records
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import GameId
from tests.archive.projections.games import log, store
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import large_module, pixel
from tests.long_games import marching

WORDS = ("bridge", "ridge", "river", "flank", "armor", "retreat", "canal", "reserve", "road")
MAP_HEXES = [f"{column:02}{row:02}" for column in range(1, 81) for row in range(1, 61)]
# With the two that the writer gives every unit, and the basic piece, these make twenty.
_MACROS = [f"macro;Action {n};Do it;{n},130;;;;false;;;counted" for n in range(17)]
_module = cache(large_module)


def vassal_logs(logs: int, pieces: int, steps: int) -> list[bytes]:
    """All on one map. Each log begins where the last ended; one step in ten is a roll."""
    dice = random.Random(1)
    free = dice.sample(MAP_HEXES, len(MAP_HEXES))
    where = {str(1_100_000_000_000 + n): free.pop() for n in range(pieces)}
    ids, files = list(where), []

    def at(piece: str) -> str:
        return "Main;{};{}".format(*pixel(where[piece]))

    def added(number: int, piece: str) -> str:
        types = w.chain([*w.UNIT_TRAITS, *_MACROS, f"piece;;;unit.png;Unit {number}"])
        states = w.chain(["null", "1", *[""] * len(_MACROS), f"{at(piece)};{number}"])
        return "+/" + w.join([piece, types, states], "/")

    for number in range(logs):
        start = [f"PLAYER\t{w.PASSWORD}\tPlayer A\tBlue"]
        for n, piece in enumerate(ids):
            start += [added(n, piece), w.stack(f"s{piece}", at(piece), piece)]
        played = []
        for step in range(steps // logs):
            if step % 10 == 9:
                played.append([f"CHAT*** d6 = {dice.randint(1, 6)} *** <A>"])
                continue
            piece, spot = dice.choice(ids), dice.randrange(len(free))
            where[piece], free[spot] = free[spot], where[piece]
            report = f"CHAT* A unit moves {free[spot]} &rarr; {where[piece]} *"
            played.append(
                [w.move(piece, at(piece)), w.stack(f"n{number}-{step}", at(piece), piece), report]
            )
        files.append(w.log_file(start, played, module=""))
    return files


def stored(archive: Archive, *logs: bytes) -> str:
    uploads = [Upload(f"part {n}", io.BytesIO(each)) for n, each in enumerate(logs)]
    modules = [Upload("module", io.BytesIO(_module()))] if logs[0].startswith(b"PK") else []
    outcome = import_logs(archive, uploads, modules)
    assert not outcome.problems, outcome.problems
    (game,) = outcome.games
    return game.id


def typed_game(archive: Archive, steps: int) -> str:
    return stored(archive, marching(steps).encode())


def many_games(folder: Path, size: int) -> Archive:
    """Each is a few steps long: lists and sums load none of them."""
    archive, dice = Archive(folder), random.Random(1)
    model = archive.stored(store(archive, log("Model", points=(5, 10, 15), kill=True))).game
    steps, events = model.steps(), []
    for number in range(1, size):
        header = replace(
            model.header,
            name=f"{dice.choice(WORDS)} game {number}",
            players=tuple(
                (s, f"Player {dice.randrange(size // 4)}") for s, _ in model.header.players
            ),
            date=f"{dice.randrange(2005, 2025)}-{dice.randrange(1, 13):02}",
            tags=(dice.choice(("ladder", "friendly", "teaching")),),
            result=dice.choice(("Israeli Marginal", "Egyptian Decisive", "Draw", "")),
        )
        said = (ev.Said(f"The {' and the '.join(dice.sample(WORDS, 3))}.") for _ in range(3))
        change = games.GameChange(GameId(games.short_id(str(number))), None)
        change.record(records.GameDescribed(header))
        change.set_main_line([*steps[:-1], (*steps[-1], *said)])
        events += change.events
    archive.log.append(events)
    return archive


def quoted_thread(messages: int) -> bytes:
    """A mailbox in which each message plays on in the sample game, and quotes all before it."""
    lines = [line for line in SAMPLE.read_text(encoding="utf-8").splitlines() if line.strip()]
    opening = next(at for at, line in enumerate(lines) if line.startswith("Turn 1"))
    box, body = [], ""
    for number in range(messages):
        first, message = opening + 3 * number, EmailMessage()
        quoted = (
            f"\n\nOn Monday, Player {1 - number % 2} wrote:\n{indent(body, '> ', lambda _: True)}"
        )
        body = "\n".join(lines[first if number else 0 : first + 3]) + quoted * bool(number)
        message["From"] = f"Player {number % 2} <player{number % 2}@example.org>"
        message["Subject"], message["Message-ID"] = "Our game", f"<{number}@example.org>"
        message["In-Reply-To"] = f"<{number - 1}@example.org>"
        message["Date"] = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=number)
        message.set_content(body, cte="8bit")
        box.append(b"From player Wed Jan  1 00:00:00 2020\n" + message.as_bytes() + b"\n")
    return b"".join(box)
