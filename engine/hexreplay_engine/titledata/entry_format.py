"""How a title says what an owner may enter where the rulebook leaves a gap."""

import re

from msgspec import Struct

from hexreplay_engine.problems import UnreadableError, closest, listed, quoted

_MOST_LISTED = 24


class EntryFormat(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What an owner may enter: one of the choices, a fit to the pattern, or else any one word."""

    choices: tuple[str, ...] = ()
    pattern: str = ""
    hint: str = ""
    """What fits, in words that can follow "Give": ``a number of points``."""

    @property
    def advice(self) -> str:
        return (
            self.hint or listed(self.choices, "or", most=_MOST_LISTED) or "one word, with no spaces"
        )

    def read(self, text: str) -> str:
        """The entry as the title spells it, whatever its case."""
        spellings = {choice.casefold(): choice for choice in self.choices}
        if text in self.choices or text.casefold() in spellings:
            return text if text in self.choices else spellings[text.casefold()]
        pattern = self.pattern or ("" if self.choices else r"\S+")
        # Results such as D2r1 mix the cases, with a capital first.
        tried = (text, text.upper(), text.capitalize(), text.lower())
        for spelling in tried if pattern and len(text) <= 60 else ():
            if re.fullmatch(pattern, spelling, re.ASCII):
                return spelling
        close = closest(text, self.choices) if len(self.choices) > _MOST_LISTED else None
        advice = f"Did you mean “{close}”?" if close else f"Give {self.advice}."
        raise UnreadableError(f"{quoted(text)} cannot stand here. {advice}")
