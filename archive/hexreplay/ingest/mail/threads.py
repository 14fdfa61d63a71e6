"""Puts messages in order, drops copies, and sorts them into games."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from hexreplay.ingest.mail.summaries import MessageSummary

SURE = 3
COPIES_WITHIN = timedelta(minutes=5)
_NEVER = datetime.min.replace(tzinfo=UTC)


def in_order(summaries: Sequence[MessageSummary]) -> list[MessageSummary]:
    """Sort by date, but put a reply after what it answers, whatever its sender's clock says."""
    dates, previous = {}, _NEVER
    for summary in summaries:
        dates[summary] = previous = summary.sent or previous
    by_key = {summary.key: summary for summary in reversed(summaries)}
    placed: dict[MessageSummary, None] = {}
    waiting: dict[MessageSummary, list[MessageSummary]] = defaultdict(list)
    by_date = sorted(summaries, key=dates.__getitem__)
    for summary in by_date:
        parent = next((by_key[key] for key in reversed(summary.ancestors) if key in by_key), None)
        if parent and parent not in placed:
            waiting[parent].append(summary)
            continue
        ready = [summary]
        while ready:
            placed[each := ready.pop()] = None
            ready += reversed(waiting.pop(each, []))
    # What is left answers itself, by way of others.
    return list(placed | dict.fromkeys(by_date))


def without_copies(summaries: Iterable[MessageSummary]) -> list[MessageSummary]:
    """Drop copies: those with the same Message-ID, or the same text at much the same time."""
    kept = []
    alike: dict[tuple[str, ...], MessageSummary] = {}
    for summary in summaries:
        by_id = alike.setdefault((summary.key,), summary)
        text = (summary.sender.key, summary.digest, *summary.ancestors[-1:])
        by_text = alike.setdefault(text, summary)
        if by_id is not summary and (by_id.digest == summary.digest or _close(by_id, summary)):
            continue
        if by_text is not summary and _close(by_text, summary):
            # Two messages from a dice server to one player are two rolls, even if they agree.
            if summary.is_dice and not summary.people & by_text.people:
                by_text.recipients += summary.recipients
                continue
            if not summary.is_dice and summary.people == by_text.people:
                continue
        if by_id is not summary:  # Some mailers give every message the same id.
            summary.key = summary.digest
        alike[text] = summary
        kept.append(summary)
    return kept


def _close(one: MessageSummary, other: MessageSummary) -> bool:
    if not one.sent or not other.sent:
        return one.sent == other.sent
    return abs(one.sent - other.sent) <= COPIES_WITHIN


def _threads(summaries: Sequence[MessageSummary]) -> dict[MessageSummary, str]:
    """Each message's thread: by its references, or by its subject among the same people."""
    leaders: dict[str, str] = {}

    def leader(key: str) -> str:
        while (above := leaders.get(key, key)) != key:
            leaders[key] = key = leaders.get(above, above)
        return key

    for summary in summaries:
        subject = [f"{summary.topic} {sorted(summary.people)}"] * (not summary.is_dice)
        for key in summary.ancestors or subject:
            leaders[leader(summary.key)] = leader(key)
        if summary.stored.pasted:
            leaders[leader(summary.key)] = leader(f"pasted {summary.stored.upload.name}")
        if summary.ancestors and subject:
            leaders.setdefault(subject[0], summary.key)
    return {summary: leader(summary.key) for summary in summaries}


@dataclass(eq=False)
class MailGame:
    """The messages of one game, with what tells it from other games."""

    messages: list[MessageSummary] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    threads: set[str] = field(default_factory=set)
    topics: set[str] = field(default_factory=set)
    people: set[str] = field(default_factory=set)
    title: str = ""
    scenario: str = ""
    opening: tuple[str, ...] = ()
    turn: int = 0
    ended: bool = False
    attacked: frozenset[str] = frozenset()
    """The hexes in its latest attacks."""

    def add(self, summary: MessageSummary, thread: str) -> None:
        self.messages.append(summary)
        self.keys.add(summary.key)
        if summary.is_dice:
            return
        self.threads.add(thread)
        self.people |= summary.people
        if summary.has_orders or summary.weight >= SURE or len(self.messages) == 1:
            self.topics.add(summary.topic)
        self.title = self.title or summary.title
        self.scenario = self.scenario or summary.scenario
        self.opening = self.opening or summary.opening
        self.turn = max((self.turn, *summary.turns))
        self.ended |= summary.ends
        self.attacked = summary.hexes or self.attacked

    def has_players_of(self, summary: MessageSummary) -> bool:
        people = summary.people
        return len(people & self.people) >= min(2, len(people), len(self.people))

    def is_left_by(self, summary: MessageSummary, thread: str) -> bool:
        """Whether a message begins another game. It may instead repeat this one from the start."""
        if summary.is_dice or not (summary.headed or summary.opening):
            return False
        for ours, theirs in ((self.title, summary.title), (self.scenario, summary.scenario)):
            if ours and theirs and ours != theirs and (summary.headed or summary.turns[0] == 1):
                return True
        elsewhere = thread not in self.threads and summary.topic not in self.topics
        if not summary.opening:
            return self.ended or (elsewhere and bool(self.scenario))
        again = summary.turns[0] == 1 and summary.opening[0] in self.opening[:1]
        repeats = summary.opening == self.opening and not elsewhere
        differs = any(a != b for a, b in zip(summary.opening, self.opening, strict=False))
        afresh = summary.headed and not summary.ancestors and differs
        return again and not repeats and (afresh or elsewhere or self.ended or self.turn > 1)


def games_in(summaries: Sequence[MessageSummary]) -> list[MailGame]:
    """Sort messages, which are in order, into games. Those in none are unrelated mail."""
    threads = _threads(summaries)
    weights: dict[str, int] = defaultdict(int)
    # Someone who gives a single thread means it, however little it holds.
    alone = len({threads[each] for each in summaries if not each.is_dice}) == 1
    for each in summaries:
        meant = (each.has_orders and alone) or (each.plainly_orders and bool(each.title))
        weights[threads[each]] += each.weight + SURE * meant
    games: list[MailGame] = []
    early: list[MessageSummary] = []
    for summary in summaries:
        thread = threads[summary]
        game = _game_for(summary, thread, games, weights[thread] >= SURE)
        about_play = summary.has_orders or summary.weight or summary.title
        if not game and weights[thread] >= SURE and about_play and not summary.is_dice:
            games.append(game := MailGame())
        if game:
            game.add(summary, thread)
            games.append(games.pop(games.index(game)))
        elif summary.is_dice and not summary.other_dice:
            early.append(summary)
    _place_early_dice(early, games, summaries)
    place = {summary: at for at, summary in enumerate(summaries)}
    return sorted(games, key=lambda game: place[game.messages[0]])


def _game_for(
    summary: MessageSummary, thread: str, games: list[MailGame], sure: bool
) -> MailGame | None:
    """The games come with the one most lately written to last."""
    fitting = [
        game
        for game in reversed(games)
        if (thread in game.threads or game.has_players_of(summary))
        and not game.is_left_by(summary, thread)
    ]

    if summary.title and (summary.is_dice or all(thread not in g.threads for g in fitting)):
        fitting = [game for game in fitting if game.title in ("", summary.title)]

    def fit(game: MailGame) -> tuple[bool, bool, bool, bool, bool]:
        """Two games may have one subject, and then only what a message answers tells them apart."""
        same_hexes = summary.is_dice and bool(summary.hexes & game.attacked)
        answers = not game.keys.isdisjoint(summary.ancestors[-1:])
        same_title = bool(summary.title) and summary.title == game.title
        return same_hexes, summary.topic in game.topics, answers, thread in game.threads, same_title

    if not (game := max(fitting, key=lambda game: (*fit(game), not game.ended), default=None)):
        return None
    _, same_topic, _, same_thread, same_title = fit(game)
    if summary.is_dice:
        return game if any(fit(game)) or not (game.ended or summary.other_dice) else None
    # An answer under a new subject, with no order in it, is about something else.
    about_play = summary.has_orders or summary.weight
    on_topic = (same_topic or same_title) if same_thread else (same_topic and summary.topic)
    return game if on_topic or (about_play and (sure or same_thread)) else None


def _place_early_dice(
    dice: list[MessageSummary], games: list[MailGame], order: Sequence[MessageSummary]
) -> None:
    """Dice may be rolled just before a game's first message is sent, or be all that is given."""
    if dice and len(dice) == len(order):
        games.append(MailGame(dice))
        return
    for summary in reversed(dice):
        for game in games:
            first = game.messages[0]
            soon = summary.sent and first.sent and abs(first.sent - summary.sent).days < 1
            if soon and game.has_players_of(summary) and summary.title in ("", game.title):
                game.messages.insert(0, summary)
                break
