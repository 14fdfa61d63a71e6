"""The title's own orders: when each is given, what it is rolled with, and how it is told."""

from typing import NamedTuple

from hexreplay_engine.data.entries import Valid
from hexreplay_engine.rules.crisis import terms

HITS = ("no hits", "1 hit", *(f"{number} hits" for number in range(2, 10)))
_HITS = Valid(HITS, hint="the hits, as in “no hits”, “1 hit” or “2 hits”")
_AIR_RESULTS = Valid(("X", "D", "A", "DA", "+1", "+2", "miss", "pressed on"))
_YES_OR_NO = Valid(("yes", "no"))
_SIDE = "egyptian|israeli"
_MODIFIER = r"[-+]\d"
_TRACK = r"(?:(?:port\s+said|ismailia|suez)\s+)?(?:radar|sam)"
_CHITS = r"\d\d?(?:[\s,]+\d\d?){0,9}"
_ANY = ()
_AT_WAR = (terms.MOVEMENT, terms.STRIKE, *terms.FIGHTING)
_ON_THE_MOVE = (*terms.MOVING, terms.WITHHELD, terms.INITIATIVE)
_UPKEEP = (terms.MAINTENANCE,)


class Deed(NamedTuple):
    rule: str
    phrase: str
    phases: tuple[str, ...]
    """Empty if any will do."""
    detail: str = "(?!)"
    dice: int = 0
    outcome: Valid | None = None
    own_turn: bool = False
    """Only the side whose phase it is may do it."""
    at_set_up: bool = False


DEEDS = {
    "date": Deed("3.0", "Date", _ANY, r"oct(?:ober|\.)?\s*(?:[6-9]|[12]\d|3[01])\s+(?:day|night)"),
    "first": Deed("3.0", "First player", _ANY, _SIDE),
    "boundary": Deed(
        "4.2.2",
        "Southern boundary",
        (terms.MOVEMENT, terms.END),
        r"port\s+said|2nd\s+army",
        own_turn=True,
        at_set_up=True,
    ),
    "relieve": Deed("5.4", "Magen takes command", (terms.MOVEMENT,), own_turn=True),
    "load": Deed("6.3.1", "Loading", _ON_THE_MOVE, at_set_up=True),
    "unload": Deed("6.3.1", "Unloading", _ON_THE_MOVE),
    "convert": Deed("6.3.3", "Conversion", terms.MOVING, own_turn=True),
    "snafu": Deed(
        "9.2.2",
        "Snafu check",
        _ANY,
        _SIDE,
        2,
        Valid(
            ("none",),
            r"\d/\dC?R?S?",
            "none; or two figures such as 1/2 or 0/0, then any of C, R and S, "
            "for no combined arms, no reserves and no supply",
        ),
    ),
    "breakthru": Deed("9.3.3", "Breakthru marker", terms.FIGHTING, own_turn=True),
    "antitank": Deed("9.5", "Antitank fire", _ANY, "doubled", 1, _HITS),
    "bombard": Deed(
        "10.2.2",
        "Bombardment",
        (terms.BOMBARDMENT,),
        rf"(?:dug\s+in|site)(?:\s+{_MODIFIER})?|{_MODIFIER}",
        1,
        _HITS,
        own_turn=True,
    ),
    "allocate": Deed("10.2.3", "Who allocates the hits", (terms.STRIKE, terms.BOMBARDMENT), dice=1),
    "break down": Deed("11.1", "Breakdown", (terms.MOVEMENT,), own_turn=True, at_set_up=True),
    "recombine": Deed("11.2", "Recombination", terms.MOVING, own_turn=True),
    "absorb": Deed("11.2.2", "Absorption", terms.MOVING, own_turn=True),
    "recover": Deed(
        "12.2.3", "Tank recovery", (terms.END,), f"{_SIDE}|ti-67", 1, Valid(("recovered", "lost"))
    ),
    "release": Deed(
        "13.2.2",
        "Release from the GHQ Reserve",
        (terms.MOVEMENT,),
        r"optional|red\s+sea|[a-h]",
        2,
        Valid(("released", "held")),
        own_turn=True,
    ),
    "build": Deed("15.2.1", "Work begins on a bridge", (terms.END,), own_turn=True),
    "bridge": Deed("15.2.1", "A bridge opens", _ANY),
    "demolish": Deed("15.6", "Demolition", _ANY, _SIDE, 2, Valid(("demolished", "intact"))),
    "dismantle": Deed("15.7", "A bridge is taken up", (terms.MOVEMENT, terms.END), own_turn=True),
    "ambush": Deed("17.2", "Ambush", _ANY, _MODIFIER, 1, Valid(("success", "failure"))),
    "maintain": Deed("18.1.1", "Maintenance check", _UPKEEP, _MODIFIER, 2, Valid(("pass", "fail"))),
    "Golan": Deed(
        "18.1.2",
        "Commitment to the Golan",
        _UPKEEP,
        "halved",
        2,
        Valid(pattern="0|[1-9]/[2-9]", hint="a fraction such as 2/3, or 0"),
    ),
    "attrition": Deed("18.1.1", "Over the Golan", _UPKEEP, dice=2, outcome=Valid(("D", "miss"))),
    "repair": Deed("18.2.4", "Repair", _UPKEEP, _TRACK, 1),
    "replenish": Deed("18.2.4", "SAM replacement", _UPKEEP, _TRACK),
    "strike": Deed("18.7", "Air strike", (terms.STRIKE,), rf"dug\s+in|display|{_TRACK}"),
    "cas": Deed("18.8", "Close air support", terms.FIGHTING),
    "transport": Deed("18.9", "Air transport", (terms.MOVEMENT,), own_turn=True),
    "escort": Deed("18.5", "Escort", _AT_WAR),
    "detect": Deed(
        "18.4.1",
        "Radar detection",
        _AT_WAR,
        _MODIFIER,
        2,
        Valid(
            tuple(f"{result}{mark}" for result in ("IS", "I", "S", "none") for mark in ("", "*"))
        ),
    ),
    "intercept": Deed("18.6", "Interception", _AT_WAR),
    "fire": Deed("18.6.2", "{} fires on {}", _AT_WAR, _MODIFIER, 2, _AIR_RESULTS),
    "SAM": Deed("18.4.3", "SAM fire", _AT_WAR, _MODIFIER, 2, _AIR_RESULTS),
    "bomb": Deed("18.7.1", "Bombing", (terms.STRIKE,), _MODIFIER, 1, _HITS),
    "Egyptian chits": Deed("19.2", "Egyptian sudden-death chits", _ANY, _CHITS),
    "Israeli chits": Deed("19.2", "Israeli sudden-death chits", _ANY, _CHITS),
    "solidarity": Deed("19.2.1", "An Arab solidarity attack is demanded", (terms.ADVANCEMENT,)),
    "airlift": Deed("21.1.1", "Roll for an airlift", (terms.POLITICAL,), _SIDE, 0, _YES_OR_NO),
    "vote": Deed("21.2.1", "Vote on a ceasefire", (terms.POLITICAL,), _SIDE, 2, _YES_OR_NO),
    "violate": Deed("21.2.2", "The ceasefire is violated", (terms.ADVANCEMENT,), _SIDE),
}

_DETECTIONS = {
    "IS": "open to interception and SAM fire",
    "I": "open to interception",
    "S": "open to SAM fire",
}
PHRASES = {
    **{verb: deed.phrase for verb, deed in DEEDS.items()},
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
