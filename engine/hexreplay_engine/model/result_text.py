"""Tells a `Result:` line that ends a game from one that only holds the place of a result."""

import re

_UNDER_WAY = (
    r"still|playing|in (?:play|progress)|on ?going|under ?way|unfinished|incomplete|adjourned"
    r"|paused|suspended|on hold|pending|undecided|unknown|tb[acd]|t b [acd]|wip|so far|yet"
    r"|to be (?:continued|decided|determined|announced|confirmed)|continu(?:es|ing)"
    r"|not (?:finished|over|ended|decided|known|complete|completed)"
)
_ENDING = r"wins?|won|victory|drawn?|conced\w+|resign\w+|surrender\w*|forfeit\w*"
_NOTHING = r"|n a|na|none|open|no result|todo|x+"


def says_unfinished(result: str) -> bool:
    """Whether the words say that play goes on, or say nothing: ``Still playing``, ``-``."""
    text = " ".join(re.findall(r"[^\W_]+", result.lower()))
    if re.search(rf"\b(?:{_ENDING})\b", text):
        return False
    return bool(re.fullmatch(_NOTHING, text) or re.search(rf"\b(?:{_UNDER_WAY})\b", text))
