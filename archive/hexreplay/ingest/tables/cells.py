"""Undoes what a spreadsheet does to hexes, factors and rolls, which it takes for numbers."""

import re
import unicodedata
from collections.abc import Collection

from hexreplay_engine.notation.lexicon import TURN
from hexreplay_engine.problems import UnreadableError, quoted

_BLANK = re.compile(r"[-–—?.]*|n/?a|none|null|nan", re.IGNORECASE)
_EXPONENT = re.compile(r"\d(?:\.\d{1,15})?[eE]\+\d\d")
_WHOLE = re.compile(r"(\d{1,4})[.,]0+")
_THOUSANDS = re.compile(r"(\d)[,.'’\s](\d{3})(?:[.,]0+)?")
_DECIMAL = re.compile(r"(\d\d?)[.,](\d\d?)")
_RUN_TOGETHER = re.compile(r"\d{7,8}|\d{11,12}|\d{1,3}(?:,\d{3}){2}")
_SHORT = re.compile(r"(?<![\w./])\d{3}(?![\w./])")
_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(?:19|20)?(\d\d)")
_ISO_DATE = re.compile(r"(?:19|20)(\d\d)-(\d\d)-(\d\d)(?:[ T]00:00(?::00)?)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-. ]+([A-Za-z]{3})")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_HIGHEST_FACTOR = 15
"""A later year was not typed: a spreadsheet adds the present one to factors such as 7-8."""


def plain(cell: str) -> str:
    """Return a cell on one line; empty if it only says that there is nothing."""
    text = " ".join(unicodedata.normalize("NFKC", cell).split()).removeprefix("'")
    text = f"{float(text):.12g}" if _EXPONENT.fullmatch(text) else text
    return "" if _BLANK.fullmatch(text) else text


def number(cell: str) -> str:
    return whole[1] if (whole := _WHOLE.fullmatch(cell)) else cell


def hexes(cell: str) -> str:
    """Return a cell's hexes: ``701`` is hex 0701, and ``25.1`` is hex 25.10."""
    if parts := _THOUSANDS.fullmatch(cell):
        return parts[1] + parts[2]
    cell = number(cell)
    if parts := _DECIMAL.fullmatch(cell):
        return f"{parts[1]:0>2}.{parts[2]:0<2}"
    # A list such as 1911,1912 is one number to a spreadsheet, whichever its decimal sign.
    if parts := re.fullmatch(r"(\d{3,4})\.(\d{1,4})", cell):
        return f"{parts[1]:0>4}, {parts[2]:0<4}"
    if _RUN_TOGETHER.fullmatch(cell):
        digits = cell.replace(",", "")
        return ", ".join(re.findall("....", "0" * (-len(digits) % 4) + digits))
    return _SHORT.sub(r"0\g<0>", cell)


def turn(cell: str) -> str:
    """Return a turn's number, in digits or words, from such as ``GT03`` or ``3 (night)``."""
    bare = re.sub(r"(?i)^(?:game[- ]?turn|turn|gt|t(?=\d))\W*| \([^()]*\)$", "", cell)
    bare = number(bare).lstrip("0")
    if bare and not re.fullmatch(TURN, f"Turn {bare}", re.IGNORECASE):
        raise UnreadableError(f"{quoted(cell)} is not a turn. Give the turn's number.")
    return bare


def odds(cell: str) -> str:
    """Return a cell's odds. A spreadsheet takes ``3:1`` for a time of day."""
    time = re.fullmatch(r"0?(\d\d?):0(\d)(?::00)?(?: AM)?", cell)
    return f"{time[1]}:{time[2]}" if time else number(cell)


def factors(cell: str, known: Collection[str]) -> str:
    """Return a cell's factors. A spreadsheet turns ``4-3-12`` into a date, either way round."""
    if parts := _DATE.fullmatch(cell):
        first, second, year = map(int, parts.group(1, 3, 4))
        whole, short = f"{first}-{second}-{year}", f"{first}-{second}"
        return short if year > _HIGHEST_FACTOR and whole not in known and short in known else whole
    if parts := _ISO_DATE.fullmatch(cell):
        year, month, day = map(int, parts.groups())
    elif (parts := _DAY_AND_MONTH.fullmatch(cell)) and parts[2].lower() in _MONTHS:
        year, month, day = 99, _MONTHS.index(parts[2].lower()) + 1, int(parts[1])
    else:
        return cell
    orders = [*dict.fromkeys((f"{month}-{day}-{year}", f"{day}-{month}-{year}"))]
    if year > _HIGHEST_FACTOR and not any(each in known for each in orders):
        orders = [*dict.fromkeys((f"{month}-{day}", f"{day}-{month}"))]
    if len(fitting := [each for each in orders if each in known]) == 1:
        return fitting[0]
    raise UnreadableError(
        f"The spreadsheet has turned a unit's factors into the date {quoted(cell)}. "
        f"Format the column as text, and type {' or '.join(fitting or orders)} again."
    )
