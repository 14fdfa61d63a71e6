"""Reading and refereeing the three sample games of Chinese Farm, against python-chess."""

import io
import random
from collections.abc import Iterator

import chess
import chess.pgn

from benchmarks.speed.figures import Figure, medians, seconds
from hexreplay import resources
from hexreplay_engine.analysis.review import review
from hexreplay_engine.notation.reader import read_log

GAMES, PLIES = 50, 80


def _pgn(seed: int) -> tuple[str, int]:
    dice, board = random.Random(seed), chess.Board()
    while not board.is_game_over() and board.ply() < PLIES:
        board.push(dice.choice(list(board.legal_moves)))
    return str(chess.pgn.Game.from_board(board)), board.ply()


def measure() -> Iterator[Figure]:
    library = resources.library()
    paths = sorted(resources.folder("seeds").glob("chinese-farm-*.txt"))
    logs = [path.read_text(encoding="utf-8") for path in paths]
    pgns, plies = zip(*map(_pgn, range(GAMES)), strict=True)

    def referee() -> int:
        readings = [read_log(text, "log", library) for text in logs]
        for reading in readings:
            review(library.setting(reading.header), reading.steps)
        return sum(len(reading.steps) - 1 for reading in readings)

    def validate() -> None:
        for text in pgns:
            game = chess.pgn.read_game(io.StringIO(text))
            assert game
            assert not game.errors

    orders = referee()  # It also loads the title, which is done once in a process.
    ours, theirs = medians(9, lambda: seconds(referee), lambda: seconds(validate))
    work = "Read, referee and score Chinese Farm: orders, against python-chess's plies"
    yield Figure(work, orders / ours, sum(plies) / theirs, "a second", at_least=0.25)
