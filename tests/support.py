"""Shortcuts that many tests share."""

import os
from pathlib import Path
from textwrap import dedent

import pytest

from hexreplay_engine.analysis.review import review
from hexreplay_engine.model.replay import Replay
from hexreplay_engine.notation.reader import read_log
from hexreplay_engine.titledata.library import Library

ROOT = Path(__file__).parents[1]
LOGS = ROOT / "tests" / "logs"
OPENING = LOGS / "chinese-farm-opening.txt"
FAULTS = ROOT / "tests" / "archive" / "vassal" / "faults"
VASSAL_SAMPLES = ROOT.parent / "shared" / "samples" / "vassal"
LIBRARY = Library(ROOT / "scenarios", ROOT / "seeds" / "packs")

on_both = pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)
needs_posix = pytest.mark.skipif(
    os.name != "posix", reason="the test needs limits on files, links, modes or named pipes"
)
needs_vassal_samples = pytest.mark.skipif(
    not VASSAL_SAMPLES.is_dir(), reason="other people's VASSAL files are not part of the project"
)


def read(text, earlier=None):
    """A log that must have no problems."""
    reading = read_log(dedent(text), "log.txt", LIBRARY, earlier)
    assert not reading.problems, [str(problem) for problem in reading.problems]
    return reading


def problems(text, earlier=None):
    return read_log(dedent(text), "log.txt", LIBRARY, earlier).problems


def refereed(text):
    reading = read(text)
    return review(LIBRARY.setup(reading.header), reading.steps)


def last_board(text):
    replay = Replay(read(text).steps)
    return replay.board(replay.last)
