"""The machine's games. Set HEXREPLAY_SEEDS to play more than one of each scenario."""

import os
import re
import subprocess
import sys
from functools import cache
from random import Random

import pytest

from hexreplay_engine.analysis.review import review as review_of
from hexreplay_engine.model import events as ev
from hexreplay_engine.notation.parser import Parser
from hexreplay_engine.notation.plain_parser import PlainParser
from hexreplay_engine.notation.reader import read_log
from hexreplay_engine.simulation import simulate
from hexreplay_engine.titles.registry import rulebook_of
from tests.support import LIBRARY, ROOT, read, refereed

SEEDS = range(1, int(os.environ.get("HEXREPLAY_SEEDS", "1")) + 1)
SCENARIOS = [
    (title, scenario)
    for title in ("chinese-farm", "mukden")
    for scenario in LIBRARY.title(title).scenarios
]
SAMPLES = [
    *SCENARIOS,
    ("sinai", "1967"),
    ("sinai", "1973"),
    ("heights-of-courage", "short"),
    ("crisis-sinai-1973", "1"),
]
played = cache(lambda title, scenario, seed: simulate(LIBRARY, title, scenario, seed))


def assert_whole_and_legal(log):
    reading = read(log)
    setup = LIBRARY.setup(reading.header)
    review = review_of(setup, reading.steps)
    events = [event for step in reading.steps for event in step]
    assert review.findings == []
    assert review.pending == []
    assert events[-1].result == review.standings[-1].verdict != ""
    turns = {event.turn for event in events if isinstance(event, ev.PhaseBegan)}
    if reading.header.title == "heights-of-courage" and max(turns) < setup.scenario.turns:
        dice = re.search(r"Cease-Fire\nroll (\d)\+(\d)\nResult: ", log).groups()
        assert sum(map(int, dice)) >= int(setup.title.charts["Turns"].cell(max(turns), 4).value)
    elif setup.scenario.turns:
        assert max(turns) == setup.scenario.turns
    elif reading.header.title == "crisis-sinai-1973":
        assert max(turns) == 33  # The daylight turn of October 22.
    else:
        assert re.search(r"request \w+; roll [123]\nResult: ", log)
    assert {event.origin for event in events if isinstance(event, ev.Rolled)} == {"machine"}
    assert (reading.header.pack, bool(reading.header.machine)) == ("stand-in", True)
    return review


def assert_corruption_is_found(log, random):
    """One move's path is made to jump. It still ends in the same hex, so the rest can be read."""
    lines = log.splitlines()
    moves = [at for at, line in enumerate(lines) if re.fullmatch(r"[\d.]{4,5}(-[\d.]{4,5})+", line)]
    at = random.choice(moves)
    start, *_, end = lines[at].split("-")
    lines[at] = f"{start}-{(int(start[:2]) + 13) % 29 + 1:02}{'.' * ('.' in end)}16-{end}"
    breaches = [each for each in refereed("\n".join(lines)).findings if each.level == "breach"]
    assert breaches[0].source.line == at + 1


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("title", "scenario"), SCENARIOS)
def test_the_machine_plays_a_legal_battle_and_a_corrupted_move_is_found(title, scenario, seed):
    log = played(title, scenario, seed)
    review = assert_whole_and_legal(log)
    assert any(combat.units("barrage") for combat in review.combats.values())
    has_air = bool(LIBRARY.title(title).scenario(scenario).air)
    assert any(combat.points("air") for combat in review.combats.values()) == has_air
    assert_corruption_is_found(log, Random(seed))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("scenario", LIBRARY.title("sinai").scenarios)
def test_the_machine_plays_each_war_in_the_sinai_to_its_end(scenario, seed):
    log = played("sinai", scenario, seed)
    assert assert_whole_and_legal(log).combats
    if scenario in ("1956", "1967"):
        assert_corruption_is_found(log, Random(seed))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("scenario", LIBRARY.title("heights-of-courage").scenarios)
def test_the_machine_plays_each_battle_for_the_golan_to_its_end(scenario, seed):
    log = played("heights-of-courage", scenario, seed)
    review = assert_whole_and_legal(log)
    assert {combat.kind for combat in review.combats.values()} == {"attack", "overrun"}
    if scenario == "badhr":
        assert_corruption_is_found(log, Random(seed))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("scenario", LIBRARY.title("crisis-sinai-1973").scenarios)
def test_the_machine_fights_over_the_canal_on_the_ground_and_in_the_air(scenario, seed):
    log = played("crisis-sinai-1973", scenario, seed)
    assert assert_whole_and_legal(log).combats
    verbs = {line.split()[0].rstrip(";") for line in log.splitlines() if line}
    assert verbs >= {"strike", "cas", "detect", "SAM", "snafu", "antitank", "bridge"}
    if scenario in ("1", "campaign"):
        assert verbs >= {"ferry", "build", "transport", "intercept", "escort", "fire"}


def test_a_seed_always_plays_the_same_game():
    command = [sys.executable, "-m", "hexreplay", "simulate", "mukden", "Guerrilla", "--seed", "1"]
    for hash_seed in ("1", "2"):
        run = subprocess.run(
            command,
            capture_output=True,
            text=True,
            check=True,
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
        )
        assert run.stdout == played("mukden", "guerrilla", 1)
    assert played("mukden", "guerrilla", 2).splitlines()[8:] != run.stdout.splitlines()[8:]


@pytest.mark.parametrize(("title", "scenario"), SAMPLES)
def test_the_sample_games_are_finished_and_legal(title, scenario):
    log = (ROOT / "seeds" / f"{title}-{scenario.lower()}.txt").read_text(encoding="utf-8")
    assert read(log).header.scenario == scenario
    assert_whole_and_legal(log)


def test_crisis_is_played_the_same_in_every_process():
    """Its entry hexes come from a set."""
    code = (
        "from hexreplay_engine.simulation import simulate; from tests.support import LIBRARY;"
        "print(simulate(LIBRARY, 'crisis-sinai-1973', '1', 1))"
    )
    environments = (os.environ | {"PYTHONHASHSEED": hash_seed} for hash_seed in "123")
    command = [sys.executable, "-c", code]
    assert len({subprocess.check_output(command, cwd=ROOT, env=env) for env in environments}) == 1


ONE_OF_EACH = list(dict(reversed(SAMPLES)).items())


@pytest.mark.parametrize(("title", "scenario"), ONE_OF_EACH)
def test_a_game_refereed_as_it_is_read_has_the_review_of_its_steps(title, scenario):
    lines = played(title, scenario, 1).splitlines()[:400]
    # With a move that jumps and no results stated, there is something to find and to derive.
    at = max(at for at, line in enumerate(lines) if re.search(r"\d{2}(-[\d.]{4,5}){5,}$", line))
    start, *_, end = lines[at].rsplit("-", 5)
    lines[at] = f"{start}-{end}"
    log = re.sub(r"( vs .*; roll [\d+]+); \w+$", r"\1", "\n".join(lines), flags=re.MULTILINE)
    reading = read_log(log, "log.txt", LIBRARY, reviewed=True)
    assert at + 1 in [each.source.line for each in reading.review.findings]
    assert reading.review == review_of(reading.setup, reading.steps)


@pytest.mark.parametrize(("title", "scenario"), ONE_OF_EACH)
def test_the_plain_parser_reads_most_lines_and_each_as_the_parser_does(title, scenario):
    log = played(title, scenario, 1)
    setup = LIBRARY.setup(read(log.partition("\n\n")[0]).header)
    words, random = rulebook_of(setup.title).vocabulary, Random(1)
    parser = Parser(setup, words)
    plain = PlainParser(parser, words, setup.map.grid, set(re.split(r"[\s,;]", log)).__contains__)
    lines = list(filter(None, log.partition("\nTurn")[2].splitlines()))
    assert sum(plain.read(line) is not None for line in lines) > 0.85 * len(lines)
    for line in lines[:]:
        parts = re.split(r"(\W+)", line)
        parts[random.randrange(len(parts))] = random.choice([*parts, "", ", ", "; ", "-", " vs "])
        lines.append("".join(parts).strip())
    for line in filter(None, lines):
        if (order := plain.read(line)) is not None:
            assert order == parser.parse(line), line
