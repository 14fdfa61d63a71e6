"""Games that VASSAL wrote, against what VASSAL itself says of them and draws."""

import io
import json
import zipfile
from random import Random

import pytest
from PIL import Image, ImageStat

from hexreplay.projections.analysis.luck import luck_of
from hexreplay_engine.referee.chance import Dice
from tests.conftest import CommandLine
from tests.support import VASSAL_SAMPLES, needs_vassal_samples

pytestmark = needs_vassal_samples
NORMANDY, BASTOGNE, PROBES = (VASSAL_SAMPLES / name for name in ("normandy", "bastogne", "probes"))


def pieces_in(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def expected():
    return json.loads((NORMANDY / "expected.json").read_text(encoding="utf-8"))


def assert_stands_as(cli, game, path):
    units = {unit["vassal_id"]: unit for unit in cli.json("show", game)["units"] if unit["at"]}
    ours = {name: (*unit["at"].values(), unit["place"]) for name, unit in units.items()}
    assert ours == {
        row["id"]: (row["map"], row["x"], row["y"], row["where"]) for row in pieces_in(path)
    }
    named = (row for row in pieces_in(path) if row["name"].strip() and "<html>" not in row["name"])
    assert [row["name"] for row in named if units[row["id"]]["name"] != row["name"].strip()] == []


def agreement(cli, game, name, theirs, pieces, shrunk=1):
    """The share of occupied places whose mean colour is VASSAL's, once ours is the same JPEG."""
    theirs = Image.open(theirs)
    options = ("--format", "png", "--map", name, "--plain", "--width", theirs.width)
    ours = Image.open(io.BytesIO(cli.run("export", game, *options).stdout_bytes))
    assert abs(ours.height - theirs.height) <= 1
    ours.save(file := io.BytesIO(), "JPEG", qtables=theirs.quantization)
    places = {(row["x"], row["y"]) for row in pieces_in(pieces) if row["map"] == name}
    boxes = [[round(side / shrunk) for side in (x - 16, y - 16, x + 16, y + 16)] for x, y in places]
    a, b = (
        [ImageStat.Stat(image.crop(box)).mean for box in boxes]
        for image in (Image.open(file), theirs)
    )
    return sum(
        max(abs(p - q) for p, q in zip(*pair, strict=True)) <= 25 for pair in zip(a, b, strict=True)
    ) / len(boxes)


def test_normandy_is_replayed_as_it_was_played_and_drawn_as_vassal_draws_it(cli, archive):
    done = cli.json("import", NORMANDY / "logs", "--module", NORMANDY / "normandy.vmod")
    ((game, logs),) = done["logs"].items()
    assert ([log["file"] for log in logs], done["notes"]) == (expected()["order"], [])
    assert_stands_as(cli, game, NORMANDY / "end.jsonl")
    standing = len(luck_of(archive.view(game)).rolls)
    assert standing == expected()["rolls"]
    assert agreement(cli, game, "Normandy", NORMANDY / "end.jpg", NORMANDY / "end.jsonl") >= 0.99


def disguised(folder, random):
    """Normandy's logs, by their true names, under names and dates that mislead."""
    names = expected()["order"]
    files = {
        name: folder / f"turn {n}"
        for name, n in zip(names, random.sample(range(13), 13), strict=True)
    }
    for name, path in files.items():
        with zipfile.ZipFile(NORMANDY / "logs" / name) as real, zipfile.ZipFile(path, "w") as copy:
            copy.writestr(
                zipfile.ZipInfo("savedGame", (2007, 1, random.randint(1, 28), 0, 0, 0)),
                real.read("savedGame"),
            )
    return files


def test_normandys_order_is_found_from_its_positions_alone(cli, tmp_path):
    files = disguised(tmp_path, Random(1))
    (logs,) = cli.json("import", *sorted(files.values()))["logs"].values()
    assert [log["file"] for log in logs] == [path.name for path in files.values()]


def test_normandy_week_by_week_with_a_log_that_comes_late_is_the_same_game(cli, tmp_path):
    names = expected()["order"][3:8]
    together = CommandLine(tmp_path / "together")
    whole = together.store(*(NORMANDY / "logs" / name for name in names))
    (game,) = {cli.store(NORMANDY / "logs" / names[at]) for at in (1, 3, 0, 4, 2)}
    assert cli.json("logs", game) == together.json("logs", whole)
    assert cli.json("show", game)["units"] == together.json("show", whole)["units"]


@pytest.mark.parametrize("together", [True, False])
def test_bastogne_is_one_game_through_refresh_counters(cli, together):
    logs, module = sorted((BASTOGNE / "logs").iterdir()), ("--module", BASTOGNE / "bastogne.vmod")
    (game,) = {
        cli.store(*each, *module) for each in ([logs[::-1]] if together else [[a] for a in logs])
    }
    joins = cli.json("logs", game)["logs"]
    assert [(log["file"], log["refreshed"]) for log in joins] == [
        (a.name, a.stem == "t5") for a in logs
    ]
    assert_stands_as(cli, game, BASTOGNE / "t5.jsonl")
    unit = pieces_in(BASTOGNE / "t5.jsonl")[0]["id"]
    assert cli.json("history", game, unit)[0]["step"] < joins[-1]["step"]


def test_the_probe_of_refresh_counters_is_one_game_of_thirteen_steps(cli):
    (game,) = cli.json("import", PROBES / "refresh", "--module", PROBES / "refresh.vmod")["games"]
    assert (game["steps"], len(cli.json("show", game["id"])["units"])) == (13, 25)


@pytest.mark.parametrize(
    ("log", "module", "pieces", "drawing"),
    [
        (
            "bastogne/logs/t4.vlog",
            "bastogne/bastogne.vmod",
            "bastogne/t4.jsonl",
            ("Main Map", "bastogne/t4-half.jpg", 2),
        ),
        *(
            (f"{name}.vlog", f"{name}.vmod", f"{name}.jsonl", on_map and (on_map, f"{name}.jpg", 1))
            for name, on_map in (
                ("hex-template", "TurnTrack"),
                ("probes/traits", "Map"),
                ("probes/layers", "Map"),
                ("probes/grids", None),
                ("probes/sheets", None),
            )
        ),
    ],
)
def test_every_piece_is_named_placed_and_drawn_as_in_vassal(cli, log, module, pieces, drawing):
    game = cli.store(VASSAL_SAMPLES / log, "--module", VASSAL_SAMPLES / module)
    assert_stands_as(cli, game, VASSAL_SAMPLES / pieces)
    if drawing:
        name, theirs, shrunk = drawing
        assert (
            agreement(cli, game, name, VASSAL_SAMPLES / theirs, VASSAL_SAMPLES / pieces, shrunk)
            == 1
        )


def test_each_buttons_dice_come_from_the_module(cli, archive):
    made = {}
    for name in ("traits", "layers"):
        game = cli.store(PROBES / f"{name}.vlog", "--module", PROBES / f"{name}.vmod")
        for roll in luck_of(archive.view(game)).rolls:
            made.setdefault((name, roll.purpose, roll.by, roll.dice), []).append(roll.total)
    assert made == {
        ("traits", "Combat", "Ann", Dice(2, 6)): [6, 4, 4],
        ("traits", "Weather", "Ann", Dice(1, 10)): [10, 4, 8],
        ("traits", "Morale", "Ann", Dice(1, 6, 3)): [6, 4, 8],
        ("traits", "Fire", "Ann", Dice(2, 6)): [6, 6, 10],
        ("traits", "d10", "Ann", Dice(1, 10, 0)): [3, 3, 9],
        ("layers", "d10", "Ann", Dice(1, 10, 0)): [1, 5],
        ("layers", "Red Die", "Ann", Dice(1, 6)): [5, 1],
    }
