"""Tells what a writer does from what he only considers, denies or takes back."""

import re
from enum import IntEnum

_UNREAL = re.compile(
    r"""\b(?: th(?:ought|inking)\ (?:\w+\ )?(?:about|of) | consider\w* | toyed | tempt\w+
      | wish(?:ed)?(?!\ (?:me|you|us)\ (?:luck|well))
      | wonder\w* | imagine | nearly | almost | (?:expect|hop|fear|plann)(?:ed|ing)
      | (?:would|could|should|might|[a-z]+'d)(?:n't|\ not|\ never)?(?:\ have|'ve)
      | would\ be | (?:was|were)\ (?:going|about)\ to | decided\ (?:against|not)
      | (?:meant|wanted)\ to
      | (?:next|last|previous)\ (?:turn|game|time) | one\ day | how\ (?:many|much|far) | some\ ?day
      | (?:won't|can't|cannot|couldn't|don't|doesn't|didn't|wouldn't|never)
        (?!\ (?:resist|help|wait|mind|forget|worry|tell|care))
      | (?:will|do|does|did|am|'m|is|are)\ not(?!\ (?:sure|happy))
      | (?:if|unless|when|once|had)\ (?:you|i|he|we|they|it|that|the|your|my|only|\d+)
    )\b""",
    re.I | re.X,
)
_UNSURE = re.compile(
    r"""\?|n't\b|'d\b|\b(?: would | could | should | might | may | can | must | maybe | perhaps
      | probably | possibly | think | thought | guess | suppose | assume | expect | bet | hope
      | wants? | needs? | plans? | intends? | aims? | threat\w* | ready | able | either | or | if
      | unless | whether | not(?!\ least) | no | later | soon | eventually | earlier | already
      | tomorrow
      | option | idea | instead | rather | why | how | what | said | says
    )\b""",
    re.I | re.X,
)
_TRAPPED = re.compile(r"\b(?:can't|cannot|can not|no|must) retreat", re.I)
"""This states a fact of the combat."""
_REQUEST = re.compile(r"\bplease\b|\b(?:can|could|would|will) you\b|\bdon't mind\b", re.I)
_RETRACTION = re.compile(
    r"""\b(?: cancel\w* | ignore | disregard | undo | (?:scratch|strike|forget|make)\ that
      | no\W+wait | wait\W+no | decided\ (?:against|not) | second\ thoughts? | changed?\ my\ mind
      | take\ (?:that|it)\ back | (?:just|only)\ (?:kidding|joking) | i\ meant? | correction
      | thought\ better | never\ mind | or\ (?:maybe|perhaps|not) | would\ have\ been
      | but\ (?:i\ )?(?:didn't|did\ not|won't|that\ was)
    )\b | ^\W*(?:maybe|perhaps|possibly|next\ turn|last\ turn|not\ really)\W*$""",
    re.I | re.X,
)


class Hedge(IntEnum):
    """How far some words are from stating what is done now."""

    NONE = 0
    UNSURE = 1
    UNREAL = 2


def hedge_in(text: str) -> Hedge:
    """Return how strongly a clause is hedged. A request may be an order, however it is put."""
    text = _TRAPPED.sub("", text.replace("’", "'"))
    if _REQUEST.search(text):
        return Hedge.UNSURE
    if _UNREAL.search(text):
        return Hedge.UNREAL
    return Hedge.UNSURE if _UNSURE.search(text) else Hedge.NONE


def retracts(text: str) -> bool:
    """Return whether some words take back the order before them."""
    return bool(_RETRACTION.search(text.replace("’", "'")))
