"""The sample article states facts. If its game is played afresh, it must be written afresh."""

from collections import Counter

from hexreplay.projections.analysis import turning_points
from hexreplay.publishing.articles import editing
from hexreplay.publishing.articles.blocks import KEYWORDS
from hexreplay.publishing.articles.documents import compose_article
from hexreplay.publishing.articles.samples import add_sample_articles
from hexreplay.render.charts.series import combat_luck_plot
from hexreplay_engine.model import events as ev
from tests.support import ROOT


def test_without_its_game_the_sample_is_left_out(archive):
    (problem,) = add_sample_articles(archive)
    assert "There is no game" in problem.message
    assert archive.log.end == 0


def test_the_sample_shows_every_block_and_is_true_to_its_game(cli, archive):
    game = cli.store(ROOT / "seeds" / "chinese-farm-i.txt")
    assert add_sample_articles(archive) == add_sample_articles(archive) == []
    (article,) = editing.list_articles(archive)
    document, view = compose_article(archive, article), archive.view(game)
    assert (document.faults, document.caution) == ([], "Machine-played game")
    assert {each.rendered.block.kind for each in document.shown} == set(KEYWORDS) - {
        "formation"
    }  # Chinese Farm has none.
    (variation,) = {each.rendered.view for each in document.shown} - {view}
    assert variation.board().pieces["israeli-armor-10"].hex == "0801"
    assert [each for each in variation.review.findings if each.level == "breach"] == []
    assert {note.author for note in archive.notebook(game).notes.values()} == {"Commentator"}

    def through(place, steps):
        moves = (e for n in steps for e in view.steps[n] if isinstance(e, ev.Moved))
        return [move for move in moves if place in move.path]

    def score(step):
        return tuple(map(view.review.standings[step].if_ended, ("Israeli", "Egyptian")))

    assert [score(step) for step in (0, 522, 655)] == [(0, 170), (105, 31), (95, 121)]
    verdicts = [each.verdict for each in view.review.standings]
    assert [n for n, each in enumerate(verdicts) if each == "Israeli Decisive"] == [
        *range(522, 553)
    ]
    assert {view.calendar[n][0] for n, each in enumerate(verdicts) if "Israeli" in each} == {7}
    assert [len(move.path) for move in through("1309", [10])] == [20]
    assert sum("armor" in move.pieces[0] for move in through("1013", range(489, 512))) == 8
    assert Counter(move.how for move in through("0801", range(543, 564))) == {"move": 3, "enter": 4}
    assert len(through("0801", range(630, 643))) == 4
    lost = turning_points.losses(view)
    assert {(65, "israeli-mech-1"), (210, "israeli-engineer-1")} < {(e.step, e.unit) for e in lost}
    assert Counter(each.side for each in lost) == {"Egyptian": 29, "Israeli": 9}
    by_turn = Counter(each.turn for each in lost if each.side == "Egyptian")
    assert (by_turn[4] + by_turn[5] + by_turn[6], by_turn[8]) == (15, 6)
    assert len(view.review.combats) == 97
    assert abs(combat_luck_plot(view).series[0].values[-1]) < 1
