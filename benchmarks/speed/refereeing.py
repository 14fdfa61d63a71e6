"""Reading, refereeing and scoring machine games of every title, against python-chess."""

import io
import random
from collections.abc import Iterator
from functools import partial

import chess
import chess.pgn

from benchmarks.speed.figures import Figure, medians, seconds
from hexreplay import resources
from hexreplay_engine.notation.reader import read_log
from hexreplay_engine.simulation import simulate
from hexreplay_engine.titledata.library import Library

GAMES, PLIES = 50, 80
SEEDS = (101, 102)
"""The sample games, which are what the referee is profiled on, have the seed 1."""
SCENARIOS = (
    ("chinese-farm", "II", 0.25),
    ("mukden", "battle-for-asia", 0.08),
    ("sinai", "1973", 0.08),
    ("heights-of-courage", "short", 0.08),
    ("crisis-sinai-1973", "1", 0.08),
)


def _pgn(seed: int) -> tuple[str, int]:
    dice, board = random.Random(seed), chess.Board()
    while not board.is_game_over() and board.ply() < PLIES:
        board.push(dice.choice(list(board.legal_moves)))
    return str(chess.pgn.Game.from_board(board)), board.ply()


def _validate(pgns: tuple[str, ...]) -> None:
    for text in pgns:
        game = chess.pgn.read_game(io.StringIO(text))
        assert game
        assert not game.errors


def _read_and_review(library: Library, logs: list[str]) -> int:
    """Read each log as an import does, and return how many orders there were."""
    orders = 0
    for text in logs:
        game = read_log(text, "log", library, reviewed=True)
        assert game.review
        assert len(game.review.standings) == len(game.steps)
        orders += len(game.steps) - 1
    return orders


def measure() -> Iterator[Figure]:
    library = resources.shipped_library()
    pgns, plies = zip(*map(_pgn, range(GAMES)), strict=True)
    for title, scenario, target in SCENARIOS:
        logs = [simulate(library, title, scenario, seed) for seed in SEEDS]
        work = partial(_read_and_review, library, logs)
        orders = work()  # This also compiles the map, which is done once in a process.
        ours, theirs = medians(5, partial(seconds, work), partial(seconds, lambda: _validate(pgns)))
        name = f"Read, referee and score {library.title(title).name}, against python-chess's plies"
        yield Figure(name, orders / ours, sum(plies) / theirs, "a second", at_least=target)
