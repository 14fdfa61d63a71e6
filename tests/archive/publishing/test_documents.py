import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexreplay.editing import corrections, notes, variations
from hexreplay.publishing.articles.blocks import COLOURS, Block, write_block
from hexreplay.publishing.articles.drafting import draft_article
from hexreplay.publishing.articles.html import HtmlWriter
from hexreplay.publishing.articles.parser import parse_article
from hexreplay.publishing.articles.parts import GameLink, plain_text
from hexreplay.render.figures import Figure
from hexreplay.render.surface_factory import surface_for
from hexreplay.store.records import Note, Shape
from hexreplay_engine.model.pieces import Point
from tests.archive.publishing.builders import block, composed, every_block
from tests.archive.vassal import writer as w

WORDS = st.text(st.characters(codec="utf-8") | st.sampled_from('"\\`“”(),: \n'), max_size=12)
NUMBERS = st.integers(-9999, 9999)
PLACES = st.sampled_from(["1811", "A 1", "red"]) | st.builds(Point, WORDS, NUMBERS, NUMBERS)
SHAPES = st.builds(
    Shape,
    st.sampled_from(["arrow", "circle", "hexes", "front"]),
    st.lists(PLACES, min_size=2, max_size=4).map(tuple),
    st.sampled_from(COLOURS),
) | st.builds(Shape, st.just("label"), st.tuples(PLACES), st.sampled_from(COLOURS), WORDS)
FIGURES = st.builds(
    Figure,
    at=st.just("line-1"),
    map=WORDS,
    crop=st.none() | st.tuples(NUMBERS, NUMBERS, st.integers(1, 9999), st.integers(1, 9999)),
    overlays=st.sampled_from([(), ("zones", "heat")]),
    since=st.sampled_from([None, "line-0"]),
    seen_by=WORDS,
    marks=st.booleans(),
    shapes=st.lists(SHAPES, max_size=3).map(tuple),
)


@given(FIGURES, WORDS.map(lambda text: " ".join(text.replace("\0", "").split())))
def test_a_block_reads_back_as_it_was_written(figure, caption):
    written = Block("figure", "game", figure, caption)
    assert [passage.part for passage in parse_article(write_block(written))] == [written]


@given(
    st.lists(st.sampled_from(["```", "figure", "\n", "game: x", "at:", "> ", "- ", "*", "|", "["]))
)
def test_any_text_can_be_read(pieces):
    text = "".join(pieces)
    assert all(1 <= each.line <= each.end <= text.count("\n") + 1 for each in parse_article(text))


def test_a_block_typed_by_hand_reads_like_a_clean_one():
    typed = "``` Figure\r\n Game :x\r\n\r\nAT: l-1 \r\ncrop: 1, 2, 3, 4\r\n"
    typed += "Label: Blue 1811 “A b”\r\n```"
    label = Shape("label", ("1811",), "blue", "A b")
    assert parse_article(typed)[0].part == Block(
        "figure", "x", Figure("l-1", crop=(1, 2, 3, 4), shapes=(label,))
    )


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("```figure\ngame: G\ncorp: 1\n```", "Line 5: “corp” is not a line of this figure block."),
        ("```figure\ngame: G\nat: L-1\ncrop: 1 2 nan 4\n```", "Line 6: A crop is four numbers"),
        ("```figure\ngame: G\nat: L-1\nat: L-2\n```", "Line 6: This block already has a “at:”"),
        ("```figure\ngame: G\n```", "Line 3: This figure block needs its “at:” line."),
        (
            "```figrue\ngame: G\n```",
            "Line 3: “figrue” is not a kind of block. Did you mean “figure”",
        ),
        ("```figure\ngame: G\nat: L-1", "Line 3: This block never ends."),
        ("```figure\ngame: G\nWords.\n```luck\ngame: G\n```", "Line 3: This block never ends."),
        ("> ```luck\n> game: G\n> ```", "Line 3: A block cannot be inside a list or a quotation."),
        ("```luck\ngame: lost\n```", "Line 3: There is no game “lost”"),
        ("```luck\ngame: G\nat: L-2\n```", "Line 3: No die has been rolled"),
        ("```figure\ngame: G\nat: L-99\n```", "has no step"),
        ("```figure\ngame: G\nat: L-1\ncircle: 9999\n```", "“9999”, which is no hex"),
        ("```combat\ngame: G\nat: L-2\n```", "Line 3: No known attack"),
        ("```excerpt\ngame: G\nfrom: L-5\nto: L-2\n```", "must end after it begins"),
        ("```unit\ngame: G\nunit: israeli-armour-7\n```", "Did you mean israeli-armor-7?"),
    ],
)
def test_a_fault_names_its_line_and_cause(archive, game, at, text, fault):
    text = text.replace(": G", f": {game}").replace("L-", at(0)[:-1])
    (found,) = composed(archive, f"Prose.\n\n{text}").faults
    assert fault in str(found)


def cells(shown):
    return [[plain_text(cell) for cell in row] for row in shown.rendered.table.rows]


def test_blocks_show_what_the_log_says(archive, game, at):
    document = composed(archive, every_block(archive, game))
    _, excerpt, combat, _, _, unit, losses = document.shown
    assert [each.label for each in document.shown][-2:] == ["Figure 6", "Table 1"]
    assert [step for step, _ in cells(excerpt)] == ["5", "6", "7"]
    # 4 + 2, and 2 of barrage, against 2, and 1 of final protective fire.
    assert cells(combat)[0][2:] == ["8", "3", "+4,5", "1", "D3"]
    assert cells(unit)[-1] == ["1", "13", "Armor 7 (4-3-12) is eliminated"]
    assert cells(losses) == [["1", "Armor 7 (4-3-12)", "–"], ["All", "1 unit", "0 units"]]
    heads = [plain_text(cell) for cell in losses.rendered.table.head]
    assert heads == ["Turn", "Losses: Israeli", "Losses: Egyptian"]
    assert excerpt.source == "Turn 1, Israeli Combat · steps 5 to 7 · Schematic map"
    (earlier,) = composed(archive, block("losses", game, f"at: {at(12)}")).shown
    assert (cells(earlier), earlier.source) == ([["All", "0 units", "0 units"]], "Up to step 12")


@pytest.mark.parametrize("wanted", [True, False])
def test_an_excerpt_and_its_player_have_the_logs_comments_if_asked(archive, game, at, wanted):
    lines = (f"from: {at(5)}", f"to: {at(7)}", f"notes: {'yes' if wanted else 'no'}")
    (shown,) = composed(archive, block("excerpt", game, *lines)).shown
    player, still = HtmlWriter().part(shown).split("</script>")
    assert ("open flanks" in player, "open flanks" in still) == (wanted, wanted)


def test_prose_points_into_the_game_of_the_nearest_block(cli, archive, game, at, file):
    other = cli.store(file("Title: Mukden\nScenario: Guerrilla\nName: Other\n"))
    figure = block("figure", game, f"at: {at(2)}")
    second = block("figure", other, f"at: {archive.view(other).game.step_id(0)}")
    document = composed(
        archive, f"At #3, `1811` and 1811.\n\n{figure}\n\n## Next\n\n1010\n\n{second}"
    )
    step, place = (span.link for span in document.sections[0].part.text if span.link)
    assert (step, place[:3]) == (GameLink(game, at(3)), (game, at(2), "1811"))
    assert document.sections[3].part.text[0].link.game == other
    assert document.shown[1].source.startswith("Other · ")


def test_a_figure_outlasts_a_correction_and_later_notes(archive, game, at):
    text = block("figure", game, f"at: {at(3)}")
    (before,) = composed(archive, text).shown
    notes.write(archive, game, Note("n", at(3), shapes=(Shape("circle", ("1811",)),)))
    corrections.correct(archive, game, at(2), "", "2311-2211", drop=True)
    (after,) = composed(archive, text).shown
    assert archive.view(game).game.step_id(3) != at(3)
    assert after.rendered.picture == before.rendered.picture
    assert "Not the main line" in after.source


def test_a_variation_is_not_passed_off_as_the_game(archive, game, at):
    landing = variations.play(archive, game, at(1), None, "", "2311-2211")
    (shown,) = composed(archive, block("figure", game, f"at: {landing.at}")).shown
    assert "A variation, not what was played" in shown.source


@pytest.mark.parametrize(
    "link",
    ["[a](javascript:alert(1))", "[a](//example.org)", "[a](data:text/html,x)", "<a href=x>"],
)
def test_only_pages_can_be_linked_to(archive, link):
    (section,) = composed(archive, link).sections
    assert "<a" not in HtmlWriter(str).part(section.part)


def drafted(archive, game):
    view = archive.view(game)
    return draft_article(view, surface_for(view), archive.notebook(game)).text


def test_a_draft_has_the_turns_the_turning_points_and_the_comments(archive, game, at):
    circle = Shape("circle", ("1911",))
    notes.write(archive, game, Note("n", at(2), "Player A", "*Bold*.", glyph="!", shapes=(circle,)))
    text = drafted(archive, game)
    for expected in (
        "between Player A (Israeli) and Player B (Egyptian)",
        "## Turn 1\n\nThis turn sees 1 Israeli attack and 2 Egyptian attacks.",
        "Lost: 1 Israeli unit.",
        "> **Player A** at #2 (!):\n> *Bold*.",
        "circle: red 1911",
        "The advance leaves the armor at 1811 with open flanks.",
        "**A turning point, at #13.**",
        f"```combat\ngame: {game}\nat: {at(12)}",
        "The position at the end of turn 1.",
    ):
        assert expected in text
    document = composed(archive, text)
    assert document.faults == []
    assert [each.rendered.block.kind for each in document.shown][-3:] == ["score", "luck", "losses"]


def test_a_vassal_game_and_an_unplayed_one_can_be_drafted(cli, archive, file):
    log, module = file(w.log_file(w.START, w.STEPS), "a.vlog"), file(w.module_file(), "a.vmod")
    for game in (
        cli.store(log, "--module", module),
        cli.store(file("Title: Mukden\nScenario: Guerrilla")),
    ):
        document = composed(archive, drafted(archive, game))
        assert document.faults == []
        assert plain_text(document.shown[0].caption) == "The position before play."
