"""Reading and refereeing the three sample games of Chinese Farm, against python-chess."""

import io
import random
from collections.abc import Iterator
from functools import partial

import chess
import chess.pgn

from benchmarks.speed.figures import Figure, medians, seconds
from hexreplay import resources
from hexreplay_engine.analysis.review import review
from hexreplay_engine.notation.reader import ReadResult, read_log
from hexreplay_engine.referee.referee import Referee
from hexreplay_engine.titles.registry import rulebook_of

GAMES, PLIES = 50, 80


def _pgn(seed: int) -> tuple[str, int]:
    dice, board = random.Random(seed), chess.Board()
    while not board.is_game_over() and board.ply() < PLIES:
        board.push(dice.choice(list(board.legal_moves)))
    return str(chess.pgn.Game.from_board(board)), board.ply()


def measure() -> Iterator[Figure]:
    library = resources.shipped_library()
    paths = sorted(resources.data_folder("seeds").glob("chinese-farm-*.txt"))
    logs = [path.read_text(encoding="utf-8") for path in paths]
    pgns, plies = zip(*map(_pgn, range(GAMES)), strict=True)

    def read() -> list[ReadResult]:
        return [read_log(text, "log", library) for text in logs]

    def referee() -> None:
        for game in games:
            setup = library.setup(game.header)
            judge = Referee(rulebook_of(setup.title), setup)
            for number, step in enumerate(game.steps):
                judge.follow(number, step)
            judge.finish()

    def referee_and_score() -> None:
        for game in games:
            review(library.setup(game.header), game.steps)

    def validate() -> None:
        for text in pgns:
            game = chess.pgn.read_game(io.StringIO(text))
            assert game
            assert not game.errors

    games = read()  # This also loads the title, which is done once in a process.
    works = (read, referee, referee_and_score, validate)
    reading, judging, scoring, theirs = medians(9, *(partial(seconds, each) for each in works))
    orders, rate = sum(len(game.steps) - 1 for game in games), sum(plies) / theirs
    work = "Read and referee Chinese Farm's orders, against python-chess's plies"
    yield Figure(work, orders / (reading + judging), rate, "a second", at_least=0.25)
    yield Figure("Only reading them", orders / reading, rate, "a second")
    yield Figure("With the score at every step too", orders / (reading + scoring), rate, "a second")
