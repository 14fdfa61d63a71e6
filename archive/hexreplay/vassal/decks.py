"""A deck's definition as a save holds it. Logs' own are not stored, so it comes from the module."""

from xml.etree.ElementTree import Element

from hexreplay.vassal.grids import descendants, int_attribute
from hexreplay.vassal.sequence_encoding import join

_COMMANDS = "the deck's global key commands"
_FIELDS = {
    "draw": "false",
    "color": "0,0,0",
    "width": "40",
    "height": "40",
    "faceDown": "Always",
    "shuffle": "Always",
    "allowMultiple": "true",
    "allowSelect": "true",
    "reversible": "true",
    "reshuffleCommand": "",
    "reshuffleTarget": "",
    "reshuffleMessage": "",
    "name": "Deck",
    "shuffleFormat": "",
    "reverseFormat": "",
    "faceDownFormat": "",
    "drawFaceUp": "false",
    "canSave": "false",
    "shuffleHotkey": "",
    "reshuffleHotkey": "",
    "maxStack": "10",
    "countExpressions": "",
    "expressionCounting": "false",
    _COMMANDS: "",
    "hotkeyOnEmpty": "false",
    "emptyHotkey": "",
    "selectDisplayProperty": "$BasicName$",
    "selectSortProperty": "",
    "restrictOption": "false",
    "restrictExpression": "",
    "shuffleCommand": "Shuffle",
    "reverseCommand": "Reverse",
    "reverseHotkey": "",
    "drawMultipleMessage": "Draw multiple cards",
    "drawSpecificMessage": "Draw specific cards",
    "faceUpMessage": "Face up",
    "faceDownMessage": "Face down",
    "faceUpHotkey": "",
    "faceUpReportFormat": "",
    "faceFlipHotkey": "",
    "faceDownHotkey": "",
    "saveMessage": "Save Deck",
    "saveHotkey": "",
    "saveReportFormat": "Deck Saved",
    "loadMessage": "Load Deck",
    "loadHotkey": "",
    "loadReportFormat": "Deck Loaded",
    "deckRestrictAccess": "false",
    "deckOwners": "",
}
"""A DrawPile's attributes in the order of a deck's type, each with its value if it is left out."""
_COMMAND_FIELDS = (
    *("name", "hotkey", "filter", "deckCount", "reportFormat", "name"),
    *("target", "reportSingle", "suppressSounds", "parameters"),
)
_COMMAND_DEFAULTS = {"deckCount": "-1", "reportSingle": "true"}


def deck_type(pile: Element) -> str:
    """Return the type of the deck that a module's DrawPile makes."""
    commands = (
        join((each.get(name, _COMMAND_DEFAULTS.get(name, "")) for name in _COMMAND_FIELDS), "|")
        for each in descendants(pile, "DeckGlobalKeyCommand")
    )
    given = pile.attrib | {_COMMANDS: join(commands, ",")}
    if given.get("reshufflable") == "false":
        given = {name: value for name, value in given.items() if not name.startswith("reshuffle")}
    return join(["deck", *(given.get(name, usual) for name, usual in _FIELDS.items())], ";")


def starts_face_down(pile: Element) -> bool:
    return pile.get("faceDown") not in ("Never", "MenuDefaultUp")


def cards_shown(pile: Element | None) -> int:
    """Return how many cards of a deck VASSAL draws, each a little above the last."""
    usual = int(_FIELDS["maxStack"])
    return usual if pile is None else max(int_attribute(pile, "maxStack", usual), 1)
