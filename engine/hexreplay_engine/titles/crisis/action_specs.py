"""The title's own orders: when each is given, what it is rolled with, and how it is told."""

from typing import NamedTuple

from hexreplay_engine.titledata.entry_format import EntryFormat
from hexreplay_engine.titles.crisis import terms

HITS = ("no hits", "1 hit", *(f"{number} hits" for number in range(2, 10)))
_HITS = EntryFormat(HITS, hint="the hits, as in “no hits”, “1 hit” or “2 hits”")
_AIR_RESULTS = EntryFormat(("X", "D", "A", "DA", "+1", "+2", "miss", "pressed on"))
_YES_OR_NO = EntryFormat(("yes", "no"))
_SIDE = "egyptian|israeli"
_MODIFIER = r"[-+]\d"
_TRACK = r"(?:(?:port\s+said|ismailia|suez)\s+)?(?:radar|sam)"
_CHITS = r"\d\d?(?:[\s,]+\d\d?){0,9}"
_ANY = ()
_AT_WAR = (terms.MOVEMENT, terms.STRIKE, *terms.FIGHTING)
_ON_THE_MOVE = (*terms.MOVING, terms.WITHHELD, terms.INITIATIVE)
_UPKEEP = (terms.MAINTENANCE,)


class ActionSpec(NamedTuple):
    """One kind of action: its rule, phases, dice and wording."""

    rule: str
    phrase: str
    phases: tuple[str, ...]
    """Empty if any will do."""
    detail: str = "(?!)"
    dice: int = 0
    outcome: EntryFormat | None = None
    own_turn: bool = False
    """Only the side whose phase it is may do it."""
    at_set_up: bool = False


ACTIONS = {
    "date": ActionSpec(
        "3.0", "Date", _ANY, r"oct(?:ober|\.)?\s*(?:[6-9]|[12]\d|3[01])\s+(?:day|night)"
    ),
    "first": ActionSpec("3.0", "First player", _ANY, _SIDE),
    "boundary": ActionSpec(
        "4.2.2",
        "Southern boundary",
        (terms.MOVEMENT, terms.END),
        r"port\s+said|2nd\s+army",
        own_turn=True,
        at_set_up=True,
    ),
    "relieve": ActionSpec("5.4", "Magen takes command", (terms.MOVEMENT,), own_turn=True),
    "load": ActionSpec("6.3.1", "Loading", _ON_THE_MOVE, at_set_up=True),
    "unload": ActionSpec("6.3.1", "Unloading", _ON_THE_MOVE),
    "convert": ActionSpec("6.3.3", "Conversion", terms.MOVING, own_turn=True),
    "snafu": ActionSpec(
        "9.2.2",
        "Snafu check",
        _ANY,
        _SIDE,
        2,
        EntryFormat(
            ("none",),
            r"\d/\dC?R?S?",
            "none; or two figures such as 1/2 or 0/0, then any of C, R and S, "
            "for no combined arms, no reserves and no supply",
        ),
    ),
    "breakthru": ActionSpec("9.3.3", "Breakthru marker", terms.FIGHTING, own_turn=True),
    "antitank": ActionSpec("9.5", "Antitank fire", _ANY, "doubled", 1, _HITS),
    "bombard": ActionSpec(
        "10.2.2",
        "Bombardment",
        (terms.BOMBARDMENT,),
        rf"(?:dug\s+in|site)(?:\s+{_MODIFIER})?|{_MODIFIER}",
        1,
        _HITS,
        own_turn=True,
    ),
    "allocate": ActionSpec(
        "10.2.3", "Who allocates the hits", (terms.STRIKE, terms.BOMBARDMENT), dice=1
    ),
    "break down": ActionSpec("11.1", "Breakdown", (terms.MOVEMENT,), own_turn=True, at_set_up=True),
    "recombine": ActionSpec("11.2", "Recombination", terms.MOVING, own_turn=True),
    "absorb": ActionSpec("11.2.2", "Absorption", terms.MOVING, own_turn=True),
    "recover": ActionSpec(
        "12.2.3",
        "Tank recovery",
        (terms.END,),
        f"{_SIDE}|ti-67",
        1,
        EntryFormat(("recovered", "lost")),
    ),
    "release": ActionSpec(
        "13.2.2",
        "Release from the GHQ Reserve",
        (terms.MOVEMENT,),
        r"optional|red\s+sea|[a-h]",
        2,
        EntryFormat(("released", "held")),
        own_turn=True,
    ),
    "build": ActionSpec("15.2.1", "Work begins on a bridge", (terms.END,), own_turn=True),
    "bridge": ActionSpec("15.2.1", "A bridge opens", _ANY),
    "demolish": ActionSpec(
        "15.6", "Demolition", _ANY, _SIDE, 2, EntryFormat(("demolished", "intact"))
    ),
    "dismantle": ActionSpec(
        "15.7", "A bridge is taken up", (terms.MOVEMENT, terms.END), own_turn=True
    ),
    "ambush": ActionSpec("17.2", "Ambush", _ANY, _MODIFIER, 1, EntryFormat(("success", "failure"))),
    "maintain": ActionSpec(
        "18.1.1", "Maintenance check", _UPKEEP, _MODIFIER, 2, EntryFormat(("pass", "fail"))
    ),
    "Golan": ActionSpec(
        "18.1.2",
        "Commitment to the Golan",
        _UPKEEP,
        "halved",
        2,
        EntryFormat(pattern="0|[1-9]/[2-9]", hint="a fraction such as 2/3, or 0"),
    ),
    "attrition": ActionSpec(
        "18.1.1", "Over the Golan", _UPKEEP, dice=2, outcome=EntryFormat(("D", "miss"))
    ),
    "repair": ActionSpec("18.2.4", "Repair", _UPKEEP, _TRACK, 1),
    "replenish": ActionSpec("18.2.4", "SAM replacement", _UPKEEP, _TRACK),
    "strike": ActionSpec("18.7", "Air strike", (terms.STRIKE,), rf"dug\s+in|display|{_TRACK}"),
    "cas": ActionSpec("18.8", "Close air support", terms.FIGHTING),
    "transport": ActionSpec("18.9", "Air transport", (terms.MOVEMENT,), own_turn=True),
    "escort": ActionSpec("18.5", "Escort", _AT_WAR),
    "detect": ActionSpec(
        "18.4.1",
        "Radar detection",
        _AT_WAR,
        _MODIFIER,
        2,
        EntryFormat(
            tuple(f"{result}{mark}" for result in ("IS", "I", "S", "none") for mark in ("", "*"))
        ),
    ),
    "intercept": ActionSpec("18.6", "Interception", _AT_WAR),
    "fire": ActionSpec("18.6.2", "{} fires on {}", _AT_WAR, _MODIFIER, 2, _AIR_RESULTS),
    "SAM": ActionSpec("18.4.3", "SAM fire", _AT_WAR, _MODIFIER, 2, _AIR_RESULTS),
    "bomb": ActionSpec("18.7.1", "Bombing", (terms.STRIKE,), _MODIFIER, 1, _HITS),
    "Egyptian chits": ActionSpec("19.2", "Egyptian sudden-death chits", _ANY, _CHITS),
    "Israeli chits": ActionSpec("19.2", "Israeli sudden-death chits", _ANY, _CHITS),
    "solidarity": ActionSpec(
        "19.2.1", "An Arab solidarity attack is demanded", (terms.ADVANCEMENT,)
    ),
    "airlift": ActionSpec(
        "21.1.1", "Roll for an airlift", (terms.POLITICAL,), _SIDE, 0, _YES_OR_NO
    ),
    "vote": ActionSpec("21.2.1", "Vote on a ceasefire", (terms.POLITICAL,), _SIDE, 2, _YES_OR_NO),
    "violate": ActionSpec("21.2.2", "The ceasefire is violated", (terms.ADVANCEMENT,), _SIDE),
}

_DETECTIONS = {
    "IS": "open to interception and SAM fire",
    "I": "open to interception",
    "S": "open to SAM fire",
}
PHRASES = {
    **{verb: spec.phrase for verb, spec in ACTIONS.items()},
    **_DETECTIONS,
    **{f"{result}*": f"{words}, with mobile SAMs" for result, words in _DETECTIONS.items()},
    "none*": "open only to mobile SAMs",
    "X": "shot down",
    "D": "damaged",
    "A": "aborted",
    "DA": "damaged and aborted",
    "pressed on": "damaged, and pressing on",
    terms.SUPPORT: "Artillery support",
    terms.LEADER: "Led by",
    terms.COMMAND: "Commanded by",
    terms.COVER: "Terrain modifier",
    terms.FERRY: "is ferried",
    terms.RESERVE: "comes up from reserve",
    terms.SAIL: "comes by sea",
    terms.LAND: "lands",
    "dismantled": "is loaded up",
    "recombined": "is reformed",
}
