"""Whatever can be read can be written and read again, and refereed, and told."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.analysis.occurrences import Occurrences
from hexreplay_engine.analysis.review import review
from hexreplay_engine.analysis.unit_history import history_of
from hexreplay_engine.model import events as ev
from hexreplay_engine.notation.lines import brace, quote
from hexreplay_engine.notation.reader import read_log
from hexreplay_engine.notation.writer import write_log
from tests.support import LIBRARY, LOGS, OPENING, ROOT, read

WHOLE_GAMES = sorted([*LOGS.glob("*.txt"), *(ROOT / "seeds").glob("*.txt")])
HEXES = ["1010", "1011", "1110", "1111", "0911", "1012"]
SET_UPS = {
    "Chinese Farm": [
        "Israeli 4-3-12",
        "Egyptian 1-2-8",
        "Israeli 1-1-8",
        "Egyptian 2-15/0-0",
        "Israeli 2-1-7/2-12",
    ],
    "Mukden": [
        "Soviet 4-2-12",
        "Chinese 1-1-3",
        "Chinese 0-2-9",
        "Chinese 5-3-5/2-45",
        "Soviet 5-1-7/1-9",
    ],
    "Sinai": [
        "Israeli 9-8 armor",
        "Arab 1-1 Egyptian infantry",
        "Israeli 2-15-1 airmobile",
        "Arab 1-1 Syrian SAM",
        "Israeli 0-8 supply",
        "Arab 6-6 Jordanian armor",
    ],
}
SINAI_OPENINGS = [
    "",
    "Options: 1956 rules\nterrain 1110 settlement\n",
    "Options: 1973 rules\nterrain 1009, 1010 Bar Lev\nterrain 1010/1011 canal\n",
    "Options: Mid-1970s rules, Race for the Sinai\nterrain 0912 Amman\n",
]
SINAI_FORMS = """
    @-@ | @ -> @-@ | exit @ | enter @-@ | retreat @-@ | retreat @ -> @ | displace @-@ | advance @-@
    @ vs @ | @, @ vs @; roll % | @ vs @, @; roll 1 | @ vs @; waive @; R2 | @ vs 1009; roll %; R1
    air % vs @; roll 1 | @ vs @; DES | @ vs @; odds +%; NE | roll % | R4 | eliminate @ | reduce @
    $ Combat | $ Movement | $ Second Movement | Arab Command Control | Turn % Ceasefire
    Arab Jordanian Participation | request $; roll % | overrun @-@ | airlift @ -> @ | air strike @
    paradrop @ -> @ | entruck @ | detruck @ | unmobilized @ | place $ 3-5 mech waiting | { well }
"""
FORMS = """
    @-@ | @ -> @-@ | exit @ | enter @-@ | retreat @-@ | retreat @ -> @ | displace @-@ | advance @-@
    @ vs @ | @, @ vs @; roll % | @ vs @, @; Active; roll %
    @ vs @; barrage @; FPF @; air %; roll %; Ex
    barrage @ vs @; roll % | air % vs @; De | @ vs @; Br | @ vs @; Ax | @ vs @; D2 | @ vs @; Ae
    roll % | roll %+% "why" | FPF air %; A1 | eliminate @ | eliminate @, @ | reduce @ | restore @
    $ Combat | $ Combat (Mobile) | $ Movement | Turn % Special Weapons | vp $ -% "for #1"
    place $ 2-2-4 infantry waiting | place $ 3-3-3 armor "1/7" @ | Result: $ concedes | { well }
    suppress @; air %; SAM @; SAM roll %; roll % | guerrilla @ | demolish 1010/1011 | scatter %
    drop 2-2-4 @; roll %; scatter % | plot 5kt @ | detonate 5kt @ | blast @; roll %
"""


def written(reading):
    return write_log(reading.header, reading.steps, LIBRARY.title(reading.header.title))


def story(reading):
    return reading.header, [[ev.unsourced(event) for event in step] for step in reading.steps]


@st.composite
def odd_games(draw):
    """Orders at random on a crowded board, each kept if it can be read. Few are legal."""
    title = draw(st.sampled_from(sorted(SET_UPS)))
    random = draw(st.randoms(use_true_random=True))
    fillers = {"@": HEXES, "%": "123456", "$": LIBRARY.title(title.lower().replace(" ", "-")).sides}
    text = f"Title: {title}\nScenario: custom\n" + random.choice(["", "Map: blank\n"])
    text += random.choice(SINAI_OPENINGS) if title == "Sinai" else ""
    text += "".join(f"place {unit} {at}\n" for unit, at in zip(SET_UPS[title], HEXES, strict=False))
    choices = SINAI_FORMS if title == "Sinai" else FORMS
    forms = [form.strip() for form in choices.strip().replace("\n", "|").split("|")]
    for form in random.choices(forms, k=50):
        line = "".join(random.choice(fillers[c]) if c in fillers else c for c in form)
        if not read_log(text + line, "log.txt", LIBRARY).problems:
            text += line + "\n"
    return text


@pytest.mark.parametrize("path", WHOLE_GAMES, ids=lambda path: path.name)
def test_whole_games_survive_being_written_out(path):
    reading = read(path.read_text(encoding="utf-8"))
    assert story(read(written(reading))) == story(reading)


@settings(max_examples=25)
@given(odd_games())
def test_odd_games_are_refereed_told_and_written_out(text):
    reading = read(text)
    verdict = review(LIBRARY.setup(reading.header), reading.steps)
    assert len(verdict.standings) == len(reading.steps)
    first = next(event for event in reading.steps[0] if isinstance(event, ev.Placed))
    assert next(history_of(Occurrences(reading.steps, Labels()), first.counter.id)).step == 0
    assert story(read(written(reading))) == story(reading)


@given(st.text('ab #{}"\\“;:é\n', min_size=1).map(str.strip).filter(bool))
def test_any_text_survives_as_a_comment_and_as_a_name(text):
    name = " ".join(text.splitlines())
    log = f"Title: Mukden\nScenario: custom\nName: {quote(name)}\n{brace(text)}"
    reading = read_log(log, "log.txt", LIBRARY)
    assert (reading.header.name, reading.steps[0][0].text) == (name, text)
    assert story(read_log(written(reading), "log.txt", LIBRARY)) == story(reading)


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_a_mangled_log_is_read_or_refused_at_a_real_line(random):
    text = list(OPENING.read_text())
    for _ in range(random.randint(1, 6)):
        text[random.randrange(len(text))] = random.choice(["", *'019-;,>{}"#: \nx/.+٣²'])
    reading = read_log("".join(text), "log.txt", LIBRARY)
    assert all(1 <= problem.line <= text.count("\n") + 1 for problem in reading.problems)
    assert reading.problems or review(LIBRARY.setup(reading.header), reading.steps).standings
