import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexreplay.vassal import sequence_encoding
from hexreplay.vassal.sequence_encoding import command_trees, flatten_commands, split, split_traits
from hexreplay_engine.problems import UnreadableError
from tests.archive.vassal.writer import chain, join


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("a;b", ["a", "b"]),
        (r"a\;b;c", ["a;b", "c"]),
        (r"a\\;b", [r"a\;b"]),
        (r"a\b;", [r"a\b", ""]),
        (r"'a\';b", ["a\\", "b"]),
        ("''a'';b", ["'a'", "b"]),
        ("';b", ["'", "b"]),
        ("", [""]),
    ],
)
def test_split(text, tokens):
    assert split(text, ";") == tokens


@given(st.lists(st.text("a;\\\t"), min_size=1, max_size=6))
def test_what_is_joined_splits_again_at_every_depth(tokens):
    assert split(join(tokens, ";"), ";") == tokens
    last = tokens[-1].replace("\t", "") + "x"
    assert split_traits(chain([*tokens, last])) == [*tokens, last]


def test_a_tree_runs_depth_first_and_skips_empty_commands():
    tree = join(["a", join(["b", join(["c", "", "d"], "\x1b")], "\x1b"), "e"], "\x1b")
    assert list(flatten_commands(tree)) == ["a", "b", "c", "d", "e"]


def test_endless_nesting_is_refused():
    with pytest.raises(UnreadableError, match="nested too deeply"):
        flatten_commands("a" + "\\" * 100_000 + "\x1b'b'")


def flattened_by_definition(text):
    tokens = split(text, "\x1b")
    if tokens == [text]:
        return [text] if text else []
    return [command for token in tokens for command in flattened_by_definition(token)]


@given(st.text("a'\\\x1b", max_size=16))
def test_any_text_flattens_as_it_would_one_level_at_a_time(text):
    assert flatten_commands(text) == flattened_by_definition(text)
    assert [each for tree in command_trees(text) for each in tree] == flattened_by_definition(text)


def unchained_by_definition(text):
    *outer, rest = split(text, "\t")
    return [*outer, *unchained_by_definition(rest)] if outer else [rest]


@given(
    st.one_of(
        st.text("a'\\\t", max_size=30),
        st.lists(st.text("a;", max_size=3), min_size=1, max_size=39).map(chain),
        st.lists(st.text("a'\\\t", max_size=3), min_size=1, max_size=6).map(chain),
        st.lists(st.text("a'\\", max_size=3), min_size=1, max_size=6).map(
            lambda parts: "".join(part + "\\" * at + "\t" for at, part in enumerate(parts))[:-1]
        ),
    )
)
@settings(max_examples=1000)
def test_unchain_agrees_with_its_definition(text):
    assert split_traits(text) == unchained_by_definition(text)


def test_the_usual_chain_is_not_split_level_by_level(monkeypatch):
    traits = [f"mark;it's {number}" for number in range(39)]
    monkeypatch.delattr(sequence_encoding, "split")
    assert split_traits(chain(traits)) == traits


@given(st.lists(st.text("a;'\\"), min_size=1, max_size=6))
def test_join_is_undone_by_split(tokens):
    assert split(sequence_encoding.join(tokens, ";"), ";") == tokens
