"""What is removed from a source before anything is stored, logged or shown."""

import re

# The look-ahead spares picture names such as tank@2x.png. Links spell the sign as %40.
_ADDRESS = re.compile(
    r"(?<![\w.+%-])[\w.+%-]{1,200}(?:@|%40(?=[^\W\d]))(?![\w.-]{0,200}\.(?:png|gif|jpe?g|svg)\b)"
    r"[\w-]{1,100}(?:\.[\w-]{1,100}){1,10}",
    re.IGNORECASE,
)


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("[address removed]", text) if "@" in text or "%40" in text else text
