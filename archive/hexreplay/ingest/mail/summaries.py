"""The little that is remembered of each message while a whole mailbox is sorted."""

import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import dropwhile, islice

from hexreplay.ingest.mail import dice, line_patterns
from hexreplay.ingest.mail.attachments import open_attachments
from hexreplay.ingest.mail.layout import SHALLOW, MailLine, lay_out, words_of
from hexreplay.ingest.mail.mailboxes import MessageLocation
from hexreplay.ingest.mail.messages import Message, key_of
from hexreplay.ingest.outcome import ImportOutcome
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.titledata.library import Library

_PREFIXES = re.compile(r"(?i)^(?:\s*(?:(?:re|fwd?|aw|wg|sv|tr|rv|r|antw)(?:\[\d+\])?\s*:))+")
_PASSING_WORDS = re.compile(
    r"(?i)\b(?:(?:game[- ]?turn|turn|gt|t)\s*\d+[a-z]?|movement|moves?|combat|phase|attacks?"
    r"|retreats?|advances?|results?|set-?up|orders|turn|dice|die|rolls?)\b"
)
_TERSE = re.compile(r"(?=.{0,60}\d).{1,120}|\w\w")
_DRAFT = re.compile(
    r"[:;!]2,[A-Z]*[DT][A-Za-z]*$"
    r"|(?:^|[/\\])(?:\.?(?:Drafts|Trash|Deleted (?:Items|Messages))[/\\]|tmp[/\\]\d{9,}\.)"
)
"""How a Maildir names drafts, deleted messages and those that have not yet arrived."""


@dataclass(eq=False)
class MessageSummary(Message):
    """A message with what is needed to find its game. Its text is dropped unless it is of one."""

    stored: MessageLocation
    part: int
    """0, or which of the messages attached to the stored one."""
    laid_out: list[MailLine]
    topic: str = ""
    """The subject, without what changes from turn to turn."""
    digest: str = ""
    """Of its text, to know a copy by."""
    title: str = ""
    scenario: str = ""
    headed: bool = False
    """It has a Title line of its own."""
    weight: int = 0
    """How surely it belongs to a game: 3 is sure."""
    has_orders: bool = False
    plainly_orders: bool = False
    opening: tuple[str, ...] = ()
    """Its first heading, and the orders that come next."""
    turns: tuple[int, ...] = ()
    ends: bool = False
    hexes: frozenset[str] = frozenset()
    is_dice: bool = False
    other_dice: bool = False
    has_logs: bool = False

    @property
    def people(self) -> frozenset[str]:
        senders = () if self.is_dice else (self.sender,)
        return frozenset(person.key for person in (*senders, *self.recipients) if person.key)


def _is_dice(message: MessageSummary) -> bool:
    """Return whether a message is a dice server's, by its sender or by what it says."""
    subject, lines = message.subject, message.laid_out
    if not dice.may_be_server(message.mailer, subject):
        if len(lines) > 200 or message.attachments or not dice.rolls_in(message.lines):
            return False
        return dice.sounds_like_server(dice.marked(lines), to_both=len(message.recipients) > 1)
    # A player whose name is like a server's may answer one, and quote its rolls.
    about_dice = re.search(r"(?i)\b(?:dice|die|rolls?|rolled)\b", subject)
    return bool((about_dice and not _PREFIXES.match(subject)) or dice.rolls_in(message.lines))


class MessageSummarizer:
    """Summarizes messages, knowing the archive's titles and their sides."""

    def __init__(self, library: Library) -> None:
        self._library = library
        titles = [library.title(name) for name in library.title_ids()]
        self._titles = {squashed(title.name): title.id for title in titles}
        self._sides = {side.lower() for title in titles for side in title.sides}

    def _title_in(self, texts: Iterable[str]) -> str:
        named = (self._titles[n] for text in texts for n in self._titles if n in squashed(text))
        return next(named, "")

    def _topic(self, subject: str) -> str:
        words = re.findall(r"\w+", _PASSING_WORDS.sub("", _PREFIXES.sub("", subject)).lower())
        return " ".join(word for word in words if word.removesuffix("s") not in self._sides)

    def summarize(self, stored: MessageLocation, part: int, message: Message) -> MessageSummary:
        lines = lay_out(message.lines, message.coloured, SHALLOW)
        files = b"".join(each.data[-2000:] for each in message.attachments)
        summary = MessageSummary(**vars(message), stored=stored, part=part, laid_out=lines)
        summary.topic = self._topic(message.subject)
        summary.title = self._title_in([message.subject])
        summary.digest = key_of(words_of(lines) + files.hex())
        summary.is_dice = _is_dice(summary)
        summary.unsent |= bool(_DRAFT.search(stored.upload.name.removeprefix(stored.upload.within)))
        if summary.is_dice:
            text = " ".join(message.lines)
            summary.title = summary.title or self._title_in([text])
            summary.hexes = frozenset(re.findall(r"\b\d{4}\b", text))
            summary.other_dice = dice.has_other_dice(text)
            # Each player's copy may greet him by name, or have its own link.
            said = [t for t in message.lines if line_patterns.is_order(dice.description(t))]
            summary.digest = key_of(f"{list(dice.rolls_in(message.lines).values())} {said}")
        elif not summary.unsent:
            self._look_inside(summary)
        if message.attachments or not summary.weight:
            summary.lines, summary.attachments, summary.laid_out = (), (), []
        return summary

    def _look_inside(self, summary: MessageSummary) -> None:
        lines = [line for line in summary.laid_out if line.text and not line.trimming]
        texts, own = [line.text for line in lines], [line.text for line in lines if not line.level]
        if summary.attachments:
            found = ImportOutcome()
            with ExitStack() as stack:
                files, logs = open_attachments(summary, "", self._library, stack, found)
            attached = [line.text for section in files for line in section.lines]
            own, texts = own + attached, texts + attached
            damaged = any(p.file.lower().endswith((".vlog", ".vsav")) for p in found.problems)
            summary.has_logs = bool(logs or damaged)
        fields = dict(map(line_patterns.field, reversed(own)))
        named = self._title_in([fields.get("title", "")])
        summary.title = named or summary.title
        summary.headed = bool(named) or {"title", "scenario"} <= fields.keys()
        summary.scenario = squashed(fields.get("scenario", "")) if summary.headed else ""
        weights = islice(filter(None, map(line_patterns.weight, texts)), 3)
        summary.weight = 3 if named or summary.has_logs else sum(weights)
        # Most of a mailbox is about no game, and is not worth a closer look.
        read = own if summary.weight or summary.title else filter(_TERSE.fullmatch, own)
        orders = list(filter(line_patterns.is_order, read))
        summary.has_orders = bool(orders) or summary.headed
        summary.plainly_orders = any(map(line_patterns.is_plain_order, orders))
        summary.turns = tuple(filter(None, map(line_patterns.turn_of, orders)))
        headed = dropwhile(lambda text: not line_patterns.turn_of(text), orders)
        summary.opening = tuple(map(squashed, islice(headed, 3)))
        summary.ends = len(fields.get("result", "")) > 4
        attacks = " ".join(filter(line_patterns.is_attack, orders))
        summary.hexes = frozenset(re.findall(r"\b\d{4}\b", attacks))
