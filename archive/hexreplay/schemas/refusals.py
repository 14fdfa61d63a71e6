"""The JSON of a command or a request that is refused."""

from msgspec import Struct


class RefusalReason(Struct):
    """A problem, which need not lie in any file."""

    file: str | None
    line: int | None
    message: str


class Refusal(Struct):
    problems: list[RefusalReason]


def refusal(*messages: str) -> Refusal:
    return Refusal([RefusalReason(None, None, message) for message in messages])
