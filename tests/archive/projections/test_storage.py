"""Reviews, statistics, inferences and frames are computed once, and again only when stale."""

import pickle
import sqlite3
import zlib
from contextlib import closing

import pytest

from hexreplay.archive import Archive
from hexreplay.projections import interpreters
from hexreplay.projections.analysis import measures
from hexreplay.render.replay import frame_pages
from hexreplay.web import create_app
from tests.archive.inference import skirmish
from tests.support import OPENING, ROOT

TEXT = OPENING.read_text(encoding="utf-8")


def forbid(monkeypatch, *functions):
    for module, name in functions:
        monkeypatch.setattr(module, name, lambda *_, name=name: pytest.fail(f"{name} ran again"))


def in_a_new_process(cli, *paths):
    with closing(Archive(cli.folder)) as archive:
        client = create_app(archive).test_client()
        return [client.get(path).json for path in paths]


@pytest.mark.parametrize(
    "sample",
    [
        "chinese-farm-i",
        "mukden-guerrilla",
        "sinai-1967",
        "heights-of-courage-short",
        "crisis-sinai-1973-1",
    ],
)
def test_a_typed_game_is_reviewed_at_import_and_never_again(cli, monkeypatch, sample):
    fresh = cli.json("check", log := ROOT / "seeds" / f"{sample}.txt")
    game = cli.store(log)
    forbid(monkeypatch, (interpreters, "review"), (measures, "StatsCollector"))
    findings, board, _ = in_a_new_process(
        cli, *(f"/api/v1/games/{game}{a}" for a in ("/findings", "", "/luck"))
    )
    assert (findings["combats"], findings["findings"]) == (fresh["combats"], fresh["findings"])
    assert board["score"] == fresh["board"]["score"]


def test_inferences_and_frames_are_kept(cli, file, monkeypatch):
    game = cli.store(file(skirmish.LOG), "--module", file(skirmish.MODULE))
    first = in_a_new_process(cli, path := f"/games/{game}/frames.json?near=0")
    forbid(monkeypatch, (interpreters, "infer"), (frame_pages, "build_frames"))
    assert in_a_new_process(cli, path) == first


def test_a_lines_undos_are_worked_out_once(cli, file, monkeypatch):
    game = cli.store(file(skirmish.LOG), "--module", file(skirmish.MODULE))
    first = cli.json("stats", game)
    forbid(monkeypatch, (interpreters, "read_undo_history"))
    assert cli.json("stats", game) == first


def test_a_longer_line_is_reviewed_again(cli, file):
    game = cli.store(file(TEXT))
    before = cli.json("show", game)
    cli.json("import", file(TEXT + "2306 -> 0132"), "--into", game)
    (verdicts,) = in_a_new_process(cli, f"/api/v1/games/{game}/findings")
    assert before["steps"] + 1 in [each["step"] for each in verdicts["findings"]]


class Hostile:
    def __reduce__(self):
        return pytest.fail, ("Stored data ran code.",)


@pytest.mark.parametrize("data", [b"not packed", zlib.compress(pickle.dumps(Hostile()))])
def test_a_damaged_or_hostile_projection_is_computed_again(cli, archive, data):
    before = cli.json("show", game := cli.store(OPENING))
    with closing(sqlite3.connect(archive.projections_file)) as file, file:
        assert file.execute("UPDATE projections SET data = ?", [data]).rowcount
    assert cli.json("show", game) == before
