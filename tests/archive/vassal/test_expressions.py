"""Formats and expressions. Results are worked by hand from Java's rules."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexreplay.render.replay.frames import build_frames
from hexreplay.render.surface_factory import surface_for
from hexreplay.vassal.expressions import ExpressionError, evaluate
from hexreplay.vassal.faces import FaceText, own_face
from tests.archive.vassal import writer as w

KNOWN = {"S": "4", "Side": "Red", "On": "true", "Main\tVP": "7", "A B": "2"}


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("Str $S$ of $Side$", "Str 4 of Red"),
        ("$Unknown$ costs $5", "Unknown costs 5"),
        ("{S + 2 * 3}", "10"),
        ('{"Str " + S + 1}', "Str 41"),
        ('{S + 1 + " steps"}', "5 steps"),
        ("{-7 / 2}", "-3"),
        ("{-7 % 3}", "-1"),
        ("{S / 8.0}", "0.5"),
        ('{S > 3 && Side == "Red" ? 2 : 1}', "2"),
        ("{!On || S != 4 ? 1 : S < 2 ? 2 : 3}", "3"),
        ('{Unset == "" ? "none" : Unset}', "none"),
        ('{Side =~ "Red|Blue"}', "true"),
        ('{GetProperty("A B") * $S$}', "8"),
        ('{GetMapProperty("VP", "Main") - 1}', "6"),
        ("{If(On, Math.max(S, 9), 0)}", "9"),
        ("{Side.substring(1).toUpperCase() + Side.length()}", "ED3"),
    ],
)
def test_an_expression_has_javas_value(template, text):
    assert evaluate(template, KNOWN.get) == text


@pytest.mark.parametrize(
    "template",
    [
        "{S +}",
        "{S / 0}",
        '{SumStack("S")}',
        '{__import__("os")}',
        "{Side.getClass()}",
        "{S ? 1 : 2}",
        '{Side =~ "(a+)+b"}',
        "{" + "(" * 900 + "-" * 2000 + "1" + ")" * 900 + "}",
    ],
)
def test_what_cannot_be_worked_out_is_an_error_and_nothing_else(template):
    with pytest.raises(ExpressionError):
        evaluate(template, KNOWN.get)


@given(
    st.lists(
        st.sampled_from(
            [*"S1.+-*/%?:()!<,", '"a"', "==", "&&", "Side", "Math.min", "length", "charAt"]
        )
    )
)
def test_no_expression_fails_in_any_other_way(tokens):
    try:
        assert isinstance(evaluate("{" + "".join(tokens) + "}", KNOWN.get), str)
    except ExpressionError:
        assert tokens


def layer(follows):
    return f"emb2;;2;;;2;;;2;;;;1;false;0;0;a.png,b.png,c.png;,,;true;L;;;true;{follows};1"


@pytest.mark.parametrize(
    "traits",
    [
        [layer('{SumStack("S")}')],
        [layer("{S +}")],
        [layer("A"), "calcProp;A;{B}", "calcProp;B;{A}"],
        [layer("P0"), *(f"calcProp;P{n};{{P{n + 1} + P{n + 1}}}" for n in range(25))],
    ],
)
def test_a_layer_that_cannot_be_worked_out_keeps_its_saved_level(traits):
    face = own_face((*traits, "piece;;;u.png;U"), ("2", *[""] * len(traits)))
    assert face.images == ["u.png", "b.png"]


def test_a_labels_html_is_its_words():
    html = "<html><style>b {color:red}</style><b>7</b> &amp; <script>x</script>8<br>Gds</html>"
    face = own_face(("label;;;14", "piece;;;u.png;U"), (html, ""))
    assert [part.lines for part in face.parts if isinstance(part, FaceText)] == [("7 & 8", "Gds")]
    assert face.name == "U (7 & 8 Gds)"


def test_a_label_shows_a_translatable_message_and_the_size_of_a_deck(cli, file):
    board = (
        '<x.Board name="b" width="300" height="300"/><x.DrawPile name="Red Deck" x="50" y="50"/>'
    )
    build = f'<x.GameModule name="Test Module"><x.Map mapName="Main">{board}</x.Map></x.GameModule>'
    traits = w.chain(["label;;;14;;;;;;;;;$label$", "locmsg;Words;;Cards left", "piece;;;;U"])
    states = w.chain(["$Words$: $Red Deck_numPieces$", "", "Main;200;200"])
    start = ["+/" + w.join(["sign", traits, states], "/"), w.add("a"), w.add("b")]
    start.append("+/deck/deck;Red Deck/Main;50;50;false;a,b")
    log = w.log_file(start, [[w.move("b", "Main;250;50")]])
    game = cli.store(file(log), "--module", file(w.module_file(**{"buildFile.xml": build})))
    names = [cli.json("show", game, "--step", step)["units"][0]["name"] for step in (0, 1)]
    assert names == ["Cards left: 2", "Cards left: 1"]


def test_a_property_is_the_pieces_then_its_zones_its_maps_and_the_modules(cli, archive, file):
    def having(value):
        return f'<x.Properties><x.GlobalProperty name="P" initialValue="{value}"/></x.Properties>'

    zone = f'<x.Zone name="Z" path="0,0;99,0;99,99;0,99">{having("zone")}</x.Zone>'
    board = f'<x.Board name="b"><x.ZonedGrid>{zone}</x.ZonedGrid></x.Board>'
    maps = f'<x.Map mapName="Main">{having("map")}{board}</x.Map><x.Map mapName="Other"/>'
    build = f'<x.GameModule name="Test Module">{having("module")}{maps}</x.GameModule>'

    def piece(name, at, *own):
        traits = w.chain(["label;;;14;;;;;;;;;$label$", *["PROP;P"] * len(own), "piece;;;;U"])
        return "+/" + w.join([name, traits, w.chain(["$P$", *own, at])], "/")

    start = [
        piece(1, "Main;9;9", "own"),
        piece(2, "Main;9;9"),
        piece(3, "Main;200;9"),
        piece(4, "Other;200;9"),
    ]
    steps = [["MutableProperty\tP\tzone\tchanged\tMain:Z"], [w.move("3", "Main;20;20")]]
    game = cli.store(
        file(w.log_file(start, steps)), "--module", file(w.module_file(**{"buildFile.xml": build}))
    )
    names = [
        [unit["name"] for unit in cli.json("show", game, "--step", n)["units"]] for n in (0, 2)
    ]
    assert names == [["own", "zone", "map", "module"], ["own", "changed", "changed", "module"]]
    view = archive.view(game)
    frames = build_frames(view, surface_for(view, str))
    ((unit, _, now),) = frames["frames"][1]["changes"]
    assert (unit, frames["looks"][now.look].name) == ("2", "changed")
