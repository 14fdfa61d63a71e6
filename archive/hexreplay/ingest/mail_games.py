"""Turns mailboxes into logs, one for each game."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from string import ascii_uppercase

from msgspec.structs import replace

from hexreplay.ingest.mail import dice, threads
from hexreplay.ingest.mail.attachments import open_attachments
from hexreplay.ingest.mail.dice_placement import orders_in, with_dice_in_place
from hexreplay.ingest.mail.layout import SHALLOW, lay_out
from hexreplay.ingest.mail.mailboxes import MessageLocation, messages_in
from hexreplay.ingest.mail.messages import parse
from hexreplay.ingest.mail.quotations import Thread
from hexreplay.ingest.mail.summaries import MessageSummarizer, MessageSummary
from hexreplay.ingest.outcome import ImportOutcome
from hexreplay.ingest.unpacking import CoverMessage, UnpackedFiles, Upload
from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.notation.log_text import LogLine, LogSection, LogText
from hexreplay_engine.problems import Problem, UnreadableError, counted, listed
from hexreplay_engine.titledata.library import Library

_NO_GAME = (
    "No game was found in {}. A game's mail has orders such as “retreat 1811-1711”, "
    "a line such as “Title: Chinese Farm”, or a VASSAL log attached."
)
_ONLY_UNSENT = "This is deleted, unsent or automatic mail, which is passed over."
_CUT_SHORT = "The message is too long, and was read only as far as here."
_NO_ROLLS = (
    "This seems to be from a dice server, but its rolls cannot be found. "
    "Type them here, as in “roll 3”."
)


def read_mail_games(
    files: UnpackedFiles, library: Library, stack: ExitStack, found: ImportOutcome
) -> list[LogText]:
    """Return the typed games in some mail. The VASSAL logs that are attached join ``files``."""
    summaries = list(_summarized(files.mail, MessageSummarizer(library), found.problems))
    kept = threads.without_copies(threads.in_order([e for e in summaries if not e.unsent]))
    games = threads.games_in(kept)
    names = _names(kept)
    texts = [_GameReader(found, library, stack, names).read(g.messages, files) for g in games]
    if unsent := sum(each.unsent for each in summaries):
        found.skipped.append(f"{counted(unsent, 'message')} deleted, unsent or automatic")
    if summaries and not games:
        upload = summaries[0].stored.upload
        message = _NO_GAME.format(counted(len(summaries), "message"))
        message = message if kept else _ONLY_UNSENT
        found.problems.append(Problem(upload.within or upload.name, None, message))
    elif unrelated := len(kept) - sum(len(game.messages) for game in games):
        found.skipped.append(f"{counted(unrelated, 'message')} about no game")
    return list(filter(None, texts))


def _summarized(
    mail: Sequence[Upload], summarizer: MessageSummarizer, problems: list[Problem]
) -> Iterator[MessageSummary]:
    for upload in mail:
        try:
            for stored in messages_in(upload):
                try:
                    for part, message in enumerate(parse(stored.read())):
                        yield summarizer.summarize(stored, part, message)
                except UnreadableError as error:
                    problems.append(_about(stored, str(error)))
        except UnreadableError as error:
            problems.append(Problem(upload.name, None, str(error)))


def _about(stored: MessageLocation, cause: str) -> Problem:
    which = f"Message {stored.number} of the mailbox" if stored.number else "The message"
    return Problem(stored.upload.name, None, f"{which} cannot be read whole. {cause}")


def _names(summaries: Iterable[MessageSummary]) -> dict[str, str]:
    """What each person is most often called: by himself if he gives a name, or else by others."""
    votes: Counter[tuple[bool, str, str]] = Counter()
    for each in summaries:
        votes.update((person is each.sender, *person) for person in (each.sender, *each.recipients))
    ranked = sorted(votes, key=lambda vote: (vote[0], votes[vote]))
    return {key: name for _, key, name in ranked if name}


class _GameReader:
    """Reads the messages of one game."""

    def __init__(
        self, found: ImportOutcome, library: Library, stack: ExitStack, names: dict[str, str]
    ) -> None:
        self._found, self._library, self._stack = found, library, stack
        self._names = names
        self._nameless: dict[str, str] = {}
        self._sections: list[LogSection] = []

    def read(self, summaries: list[MessageSummary], files: UnpackedFiles) -> LogText:
        """Return the game's text, unless it is played in the VASSAL logs that join ``files``."""
        thread = Thread({summary.key for summary in summaries})
        # Around a VASSAL log, players write of attacks and rolls that the log already holds.
        logs = sum(each.has_logs for each in summaries)
        orders = sum(each.has_orders and not each.has_logs for each in summaries)
        typed = not logs or orders > 2 * logs or any(each.headed for each in summaries)
        talk: list[ev.Said] = []
        sent: list[Upload] = []
        for summary in summaries:
            body, attached = self._read(summary, thread)
            talk += _words(body)
            date = summary.sent and summary.sent.replace(tzinfo=None)
            for log in attached:
                sent.append(log._replace(cover_message=CoverMessage(date, tuple(talk), ())))
                talk = []
            if talk and sent and (cover := sent[-1].cover_message):
                cover = cover._replace(replies=(*cover.replies, *talk))
                sent[-1], talk = sent[-1]._replace(cover_message=cover), []
        files.vassal += sent
        if not typed:
            return ()
        self._note(thread.recovered)
        sections = tuple(with_dice_in_place(self._sections))
        first = next((each for each in summaries if not each.is_dice), summaries[0])
        others = {person.key for person in first.recipients} - {first.sender.key}
        addressee = self._names.get(others.pop(), "") if len(others) == 1 else ""
        opening = replace(sections[0], addressee=addressee, answers=first.ancestors)
        return (opening, *sections[1:])

    def _author(self, summary: MessageSummary) -> str:
        key, name = summary.sender
        if name := name or self._names.get(key, "Dice server" if summary.is_dice else ""):
            return name
        letter = ascii_uppercase[len(self._nameless) % len(ascii_uppercase)]
        return self._nameless.setdefault(key, f"Correspondent {letter}")

    def _read(self, summary: MessageSummary, thread: Thread) -> tuple[LogSection, list[Upload]]:
        stored, found = summary.stored, self._found
        message = summary if summary.lines else parse(stored.read())[summary.part]
        lines = summary.laid_out or lay_out(message.lines, message.coloured, SHALLOW)
        date = message.sent.isoformat() if message.sent else ""
        body = LogSection(
            stored.upload.label, (), summary.key, self._author(summary), date, message.subject
        )
        if stored.size > limits.MESSAGE.most:
            found.problems.append(_about(stored, f"It is past the limit of {limits.MESSAGE.name}."))
        elif message.problem:
            found.problems.append(_about(stored, message.problem))
        # A problem within the game, so that it is not stored with a gap in its orders.
        rest = (LogLine(len(message.lines) + 1, "…", problem=_CUT_SHORT),) * message.too_long
        if summary.is_dice:
            written = (*dice.written(lines), *rest)
            if not any(line.role == "dice" for line in written):
                first = LogLine(1, written[0].text or message.subject, problem=_NO_ROLLS)
                written = (first, *written[1:])
            body = replace(body, lines=written)
            self._sections.append(thread.spoken(body, lines))
            return body, []
        typed, logs = open_attachments(
            message, stored.upload.name, self._library, self._stack, found
        )
        *recovered, body = thread.read(body, message, lines)
        body = replace(body, lines=(*body.lines, *rest))
        files = [
            thread.spoken(replace(body, file=each.file, lines=each.lines, sheet=each.sheet))
            for each in typed
        ]
        # Words that only introduce a file are a comment on its moves.
        self._sections += recovered + ([body, *files] if orders_in(body) else [*files, body])
        return body, logs

    def _note(self, recovered: list[LogSection]) -> None:
        if recovered:
            authors = listed(dict.fromkeys(each.author for each in recovered if each.author))
            self._found.notes.append(
                f"{counted(len(recovered), 'message')}{authors and f' from {authors}'} could be "
                f"found only as quoted in other messages of {recovered[0].file}, so the orders "
                "were read from the quotation. Check that nothing was trimmed from it."
            )


def _words(section: LogSection) -> list[ev.Said]:
    """A message as one comment."""
    lines = (line.text for line in section.lines if line.role in ("own", "dice"))
    paragraphs = (" ".join(each.split()) for each in "\n".join(lines).split("\n\n"))
    text = "\n\n".join(filter(None, paragraphs))
    source = ev.Source(section.file, message=section.message)
    return [ev.Said(text, section.author, source=source)] if text else []
