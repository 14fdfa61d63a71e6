"""A typed log is refereed while it is read, and not again."""

import pytest

from hexreplay.projections import interpreters
from tests.support import OPENING


@pytest.fixture(autouse=True)
def _forbid_a_second_review(monkeypatch):
    monkeypatch.setattr(interpreters, "review", lambda *_: pytest.fail("refereed again"))


def test_an_imported_game_keeps_the_review_from_its_reading(cli):
    game = cli.store(OPENING)
    assert cli.run("show", game).exit_code == 0


def test_a_check_reports_the_findings_from_its_reading(cli, file):
    log = OPENING.read_text(encoding="utf-8") + "\nTurn 99 Israeli Movement\n"
    assert "The scenario ends after turn" in cli.run("check", file(log)).output
