"""VASSAL's ``$name$`` formats, and the part of its ``{…}`` language that looks and names use.

An expression is parsed and its tree is walked. Nothing in it is ever run as code.
"""

import math
import operator
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

from hexreplay.vassal.sequence_encoding import split

if TYPE_CHECKING:
    from lark import Lark, Tree

Value: TypeAlias = bool | int | float | str
Lookup: TypeAlias = Callable[[str], str | None]
"""A property's value, or None. A map's name or ``map:zone``, and a tab, may precede its name."""

LONGEST = 4000
"""Of an expression, and of any text that it makes."""

_GRAMMAR = r"""
?start: either | either "?" start ":" start -> choice
?either: both | either "||" both -> either
?both: equality | both "&&" equality -> both
?equality: order | equality EQUALITY order -> binary
?order: sum | order ORDER sum -> binary
?sum: product | sum SIGN product -> binary
?product: unary | product FACTOR unary -> binary
?unary: postfix | SIGN unary -> signed | "!" unary -> negated
?postfix: atom | postfix "." NAME arguments -> method
?atom: NUMBER -> number | STRING -> string | NAME -> name | NAME arguments -> call | "(" start ")"
arguments: "(" (start ("," start)*)? ")"
EQUALITY: "==" | "!=" | "=~" | "!~"
ORDER: "<=" | ">=" | "<" | ">"
SIGN: "+" | "-"
FACTOR: "*" | "/" | "%"
NUMBER: /[0-9]{1,10}(\.[0-9]+)?/
STRING: /"(\\.|[^"\\])*"/
NAME: /(Math\.|Integer\.|String\.)?([^\W0-9]|\$)[\w$]*/
%ignore /\s+/
"""
_INTEGER = re.compile(r"[-+]?[0-9]{1,10}")
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


class ExpressionError(Exception):
    """The expression cannot be read, or asks for something that only VASSAL can work out."""


def parse_int(text: str | None) -> int | None:
    """Parse an integer, or return None."""
    return int(text) if text and _INTEGER.fullmatch(text) else None


def is_script(template: str) -> bool:
    """Whether a template is a ``{…}`` expression, and not a ``$name$`` format."""
    text = template.strip()
    return text.startswith("{") and text.endswith("}")


def evaluate(template: str, lookup: Lookup) -> str:
    """Return the text of a format or an expression. An unknown ``$name$`` is left as ``name``."""
    if is_script(template):
        try:
            return _text(_value(_parsed(template.strip()[1:-1]), lookup))
        except (ArithmeticError, IndexError, RecursionError, TypeError, ValueError) as error:
            raise ExpressionError from error
    if "$" not in template:
        return template
    parts = split(template.strip(), "$")
    for at in range(1, len(parts) - 1, 2):
        if parts[at] and (value := lookup(parts[at])) is not None:
            parts[at] = value
    return "".join(parts)[:LONGEST]


def fill_format(template: str, fallback: str, /, **values: str) -> str:
    """Fill in a format that knows only these values."""
    try:
        return evaluate(template, lambda name: values.get(name, ""))
    except ExpressionError:
        return fallback


@cache
def _parser() -> "Lark":
    from lark import Lark  # Late, since many modules have no expression at all.

    return Lark(_GRAMMAR, parser="lalr")


@lru_cache(maxsize=4096)
def _parsed(script: str) -> "Tree[Any] | None":
    from lark import LarkError

    try:
        return _parser().parse(script.strip() or '""') if len(script) <= LONGEST else None
    except LarkError:
        return None


def _typed(text: str | None) -> Value:
    """Convert a property's text to a number or a truth where it can be, as VASSAL does."""
    if text in ("true", "false"):
        return text == "true"
    return (text or "") if (number := parse_int(text)) is None else number


def _text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _truth(value: Value) -> bool:
    if not isinstance(value, bool):
        raise ExpressionError
    return value


def _number(value: Value) -> int | float:
    # A property that is not set counts as 0.
    if isinstance(value, bool) or (isinstance(value, str) and value):
        raise ExpressionError
    return 0 if isinstance(value, str) else value


def _value(tree: "Tree[Any] | None", lookup: Lookup) -> Value:
    if tree is None:
        raise ExpressionError
    first, *rest = tree.children

    def of(node: Any) -> Value:
        return _value(node, lookup)

    match tree.data:
        case "number":
            return float(str(first)) if "." in str(first) else int(str(first))
        case "string":
            return re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], str(first)[1:-1])
        case "name":
            name = str(first).strip("$")
            return _typed(name if name in ("true", "false") else lookup(name))
        case "choice":
            return of(rest[0] if _truth(of(first)) else rest[1])
        case "either":
            return _truth(of(first)) or _truth(of(rest[0]))
        case "both":
            return _truth(of(first)) and _truth(of(rest[0]))
        case "negated":
            return not _truth(of(first))
        case "signed":
            return _number(of(rest[0])) * (-1 if first == "-" else 1)
        case "binary":
            return _bounded(_binary(str(rest[0]), of(first), of(rest[1])))
        case "call":
            return _call(str(first), [of(each) for each in rest[0].children], lookup)
    if rest[0] not in _METHODS:
        raise ExpressionError
    return _bounded(_METHODS[str(rest[0])](_text(of(first)), *map(of, rest[1].children)))


def _bounded(value: Value) -> Value:
    if len(value) > LONGEST if isinstance(value, str) else abs(value) >= 2**63:
        raise ExpressionError
    return value


def _binary(sign: str, left: Value, right: Value) -> Value:
    textual = isinstance(left, str) or isinstance(right, str)
    if sign in ("==", "!="):
        same = _text(left) == _text(right) if textual else left == right
        return same == (sign == "==")
    if sign in ("=~", "!~"):
        return _matches(_text(right), _text(left)) == (sign == "=~")
    if sign == "+" and textual:
        return _text(left) + _text(right)
    if sign in _ORDERS and textual and "" not in (left, right):
        return bool(_ORDERS[sign](_text(left), _text(right)))
    a, b = _number(left), _number(right)
    if sign in _ORDERS:
        return bool(_ORDERS[sign](a, b))
    if sign in "+-*":
        return a + b if sign == "+" else a - b if sign == "-" else a * b
    # Java rounds a quotient of integers toward zero.
    exact = a / b if sign == "/" else math.fmod(a, b)
    return int(exact) if isinstance(a, int) and isinstance(b, int) else exact


def _matches(pattern: str, text: str) -> bool:
    """Match a pattern that cannot take long: one with few repeats, and none of a group."""
    repeats = len(re.findall(r"[*+?{(]", pattern))
    if repeats > 4 or len(text) > 60 or re.search(r"\)[*+{]", pattern):
        raise ExpressionError
    try:
        return bool(re.fullmatch(pattern, text))
    except re.error as error:
        raise ExpressionError from error


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "If": lambda test, then, otherwise: then if _truth(test) else otherwise,
    "Math.abs": lambda a: abs(_number(a)),
    "Math.min": lambda a, b: min(_number(a), _number(b)),
    "Math.max": lambda a, b: max(_number(a), _number(b)),
    "Math.round": lambda a: math.floor(_number(a) + 0.5),
    "Math.floor": lambda a: float(math.floor(_number(a))),
    "Math.ceil": lambda a: float(math.ceil(_number(a))),
    "Integer.parseInt": lambda a: int(_text(a)),
    "Integer.toString": _text,
    "String.valueOf": _text,
}
_METHODS: dict[str, Callable[..., Value]] = {
    "length": len,
    "toString": str,
    "trim": str.strip,
    "toUpperCase": str.upper,
    "toLowerCase": str.lower,
    "isEmpty": lambda text: not text,
    "equals": lambda text, other: text == _text(other),
    "equalsIgnoreCase": lambda text, other: text.lower() == _text(other).lower(),
    "contains": lambda text, part: _text(part) in text,
    "startsWith": lambda text, part: text.startswith(_text(part)),
    "endsWith": lambda text, part: text.endswith(_text(part)),
    "indexOf": lambda text, part: text.find(_text(part)),
    "charAt": lambda text, at: text[at],
    "substring": lambda text, start, end=None: text[start:end],
    "replace": lambda text, old, new: text.replace(_text(old), _text(new)),
    "matches": lambda text, pattern: _matches(_text(pattern), text),
}


def _call(name: str, arguments: list[Value], lookup: Lookup) -> Value:
    match name, [_text(each) for each in arguments]:
        case "GetProperty" | "GetLocalizedProperty", [wanted]:
            return _typed(lookup(wanted))
        case "GetString", [wanted]:
            return lookup(wanted) or ""
        case "GetMapProperty", [wanted, on_map]:
            return _typed(lookup(f"{on_map}\t{wanted}"))
        case "GetZoneProperty", [wanted, zone, *on_maps]:
            scope = f"{''.join(on_maps) or lookup('CurrentMap')}:{zone}"
            return _typed(lookup(f"{scope}\t{wanted}"))
    if name not in _FUNCTIONS:
        raise ExpressionError
    return _FUNCTIONS[name](*arguments)
