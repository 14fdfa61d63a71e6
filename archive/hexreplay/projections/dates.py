"""Reads as much of a free-text date as is certain."""

import re
from datetime import date

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number
    for number, name in enumerate(_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4] if number == 9 else name)
}
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})(?![a-z])"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_GAP = r"[ ,./-]{0,3}"
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.ASCII)
    for form in (
        rf"{_YEAR}[./-](?P<month>\d\d?)[./-]{_DAY}",
        rf"{_YEAR}{_GAP}{_MONTH}(?:{_GAP}{_DAY})?",
        rf"{_YEAR}-(?P<month>\d\d)",
        rf"(?P<one>\d\d?)[./-] ?(?P<other>\d\d?)[./-] ?{_YEAR}",
        rf"{_DAY}(?: of)?{_GAP}{_MONTH}{_GAP}{_YEAR}",
        rf"{_MONTH}{_GAP}{_DAY}[ ,./-]{{1,3}}{_YEAR}",
        rf"{_MONTH}{_GAP}{_YEAR}",
        rf"(?P<month>\d\d?)[./]{_YEAR}",
        _YEAR,
    )
]


def sortable_date(text: str) -> str:
    """Return ``1975-10-06``, ``1975-10``, ``1975``, or nothing. Of several, the first."""
    text = " ".join(text.lower().split())
    if not (matches := [found for form in _FORMS if (found := form.search(text))]):
        return ""
    parts = min(matches, key=lambda found: found.start()).groupdict()
    year, day = int(parts["year"]), int(parts.get("day") or 0)
    written = parts.get("month", "0")
    month = _MONTHS.get(written) or int(written)
    if "one" in parts:
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        if month != day <= 12:  # 6/10 is June in one country and October in the next.
            return str(year)
    try:
        return date(year, month, day or 1).isoformat()[: 10 if day else 7]
    except ValueError:
        return str(year)
