"""Puts messages in order, drops copies, and sorts them into games."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from hexreplay.ingest.mail.summaries import MessageSummary

SURE = 3
COPIES_WITHIN = timedelta(minutes=5)
_NEVER = datetime.min.replace(tzinfo=UTC)


def in_order(envelopes: Sequence[MessageSummary]) -> list[MessageSummary]:
    """Sort by date, but put a reply after what it answers, whatever its sender's clock says."""
    dates, previous = {}, _NEVER
    for envelope in envelopes:
        dates[envelope] = previous = envelope.sent or previous
    by_key = {envelope.key: envelope for envelope in reversed(envelopes)}
    placed: dict[MessageSummary, None] = {}
    waiting: dict[MessageSummary, list[MessageSummary]] = defaultdict(list)
    by_date = sorted(envelopes, key=dates.__getitem__)
    for envelope in by_date:
        parent = next((by_key[key] for key in reversed(envelope.ancestors) if key in by_key), None)
        if parent and parent not in placed:
            waiting[parent].append(envelope)
            continue
        ready = [envelope]
        while ready:
            placed[each := ready.pop()] = None
            ready += reversed(waiting.pop(each, []))
    # What is left answers itself, by way of others.
    return list(placed | dict.fromkeys(by_date))


def without_copies(envelopes: Iterable[MessageSummary]) -> list[MessageSummary]:
    """Drop copies: those with the same Message-ID, or the same text at much the same time."""
    kept = []
    alike: dict[tuple[str, ...], MessageSummary] = {}
    for envelope in envelopes:
        by_id = alike.setdefault((envelope.key,), envelope)
        text = (envelope.sender.key, envelope.digest, *envelope.ancestors[-1:])
        by_text = alike.setdefault(text, envelope)
        if by_id is not envelope and (by_id.digest == envelope.digest or _close(by_id, envelope)):
            continue
        if by_text is not envelope and _close(by_text, envelope):
            # Two messages from a dice server to one player are two rolls, even if they agree.
            if envelope.is_dice and not envelope.people & by_text.people:
                by_text.recipients += envelope.recipients
                continue
            if not envelope.is_dice and envelope.people == by_text.people:
                continue
        if by_id is not envelope:  # Some mailers give every message the same id.
            envelope.key = envelope.digest
        alike[text] = envelope
        kept.append(envelope)
    return kept


def _close(one: MessageSummary, other: MessageSummary) -> bool:
    if not one.sent or not other.sent:
        return one.sent == other.sent
    return abs(one.sent - other.sent) <= COPIES_WITHIN


def _threads(envelopes: Sequence[MessageSummary]) -> dict[MessageSummary, str]:
    """Each message's thread: by its references, or by its subject among the same people."""
    leaders: dict[str, str] = {}

    def leader(key: str) -> str:
        while (above := leaders.get(key, key)) != key:
            leaders[key] = key = leaders.get(above, above)
        return key

    for envelope in envelopes:
        subject = [f"{envelope.topic} {sorted(envelope.people)}"] * (not envelope.is_dice)
        for key in envelope.ancestors or subject:
            leaders[leader(envelope.key)] = leader(key)
        if envelope.stored.pasted:
            leaders[leader(envelope.key)] = leader(f"pasted {envelope.stored.upload.name}")
        if envelope.ancestors and subject:
            leaders.setdefault(subject[0], envelope.key)
    return {envelope: leader(envelope.key) for envelope in envelopes}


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

    def add(self, envelope: MessageSummary, thread: str) -> None:
        self.messages.append(envelope)
        self.keys.add(envelope.key)
        if envelope.is_dice:
            return
        self.threads.add(thread)
        self.people |= envelope.people
        if envelope.has_orders or envelope.weight >= SURE or len(self.messages) == 1:
            self.topics.add(envelope.topic)
        self.title = self.title or envelope.title
        self.scenario = self.scenario or envelope.scenario
        self.opening = self.opening or envelope.opening
        self.turn = max((self.turn, *envelope.turns))
        self.ended |= envelope.ends
        self.attacked = envelope.hexes or self.attacked

    def has_players_of(self, envelope: MessageSummary) -> bool:
        people = envelope.people
        return len(people & self.people) >= min(2, len(people), len(self.people))

    def is_left_by(self, envelope: MessageSummary, thread: str) -> bool:
        """Whether a message begins another game. It may instead repeat this one from the start."""
        if envelope.is_dice or not (envelope.headed or envelope.opening):
            return False
        for ours, theirs in ((self.title, envelope.title), (self.scenario, envelope.scenario)):
            if ours and theirs and ours != theirs and (envelope.headed or envelope.turns[0] == 1):
                return True
        elsewhere = thread not in self.threads and envelope.topic not in self.topics
        if not envelope.opening:
            return self.ended or (elsewhere and bool(self.scenario))
        again = envelope.turns[0] == 1 and envelope.opening[0] in self.opening[:1]
        repeats = envelope.opening == self.opening and not elsewhere
        differs = any(a != b for a, b in zip(envelope.opening, self.opening, strict=False))
        afresh = envelope.headed and not envelope.ancestors and differs
        return again and not repeats and (afresh or elsewhere or self.ended or self.turn > 1)


def games_in(envelopes: Sequence[MessageSummary]) -> list[MailGame]:
    """Sort messages, which are in order, into games. Those in none are unrelated mail."""
    threads = _threads(envelopes)
    weights: dict[str, int] = defaultdict(int)
    # Someone who gives a single thread means it, however little it holds.
    alone = len({threads[each] for each in envelopes if not each.is_dice}) == 1
    for each in envelopes:
        meant = (each.has_orders and alone) or (each.plainly_orders and bool(each.title))
        weights[threads[each]] += each.weight + SURE * meant
    games: list[MailGame] = []
    early: list[MessageSummary] = []
    for envelope in envelopes:
        thread = threads[envelope]
        game = _game_for(envelope, thread, games, weights[thread] >= SURE)
        about_play = envelope.has_orders or envelope.weight or envelope.title
        if not game and weights[thread] >= SURE and about_play and not envelope.is_dice:
            games.append(game := MailGame())
        if game:
            game.add(envelope, thread)
            games.append(games.pop(games.index(game)))
        elif envelope.is_dice and not envelope.other_dice:
            early.append(envelope)
    _place_early_dice(early, games, envelopes)
    place = {envelope: at for at, envelope in enumerate(envelopes)}
    return sorted(games, key=lambda game: place[game.messages[0]])


def _game_for(
    envelope: MessageSummary, thread: str, games: list[MailGame], sure: bool
) -> MailGame | None:
    """The games come with the one most lately written to last."""
    fitting = [
        game
        for game in reversed(games)
        if (thread in game.threads or game.has_players_of(envelope))
        and not game.is_left_by(envelope, thread)
    ]

    def fit(game: MailGame) -> tuple[bool, ...]:
        same_title = bool(envelope.title) and envelope.title == game.title
        same_hexes = envelope.is_dice and bool(envelope.hexes & game.attacked)
        return same_hexes, envelope.topic in game.topics, thread in game.threads, same_title

    if envelope.is_dice or thread not in {each for game in fitting for each in game.threads}:
        fitting = [
            g for g in fitting if not (envelope.title and g.title and envelope.title != g.title)
        ]

    def rank(game: MailGame) -> tuple[object, ...]:
        """Two games may have one subject, and then only what a message answers tells them apart."""
        same_hexes, same_topic, *rest = fit(game)
        answers = not game.keys.isdisjoint(envelope.ancestors[-1:])
        return same_hexes, same_topic, answers, *rest, not game.ended

    if not (game := max(fitting, key=rank, default=None)):
        return None
    _, same_topic, same_thread, same_title = fit(game)
    if envelope.is_dice:
        return game if any(fit(game)) or not (game.ended or envelope.other_dice) else None
    # An answer under a new subject, with no order in it, is about something else.
    about_play = envelope.has_orders or envelope.weight
    on_topic = (same_topic or same_title) if same_thread else (same_topic and envelope.topic)
    return game if on_topic or (about_play and (sure or same_thread)) else None


def _place_early_dice(
    dice: list[MessageSummary], games: list[MailGame], order: Sequence[MessageSummary]
) -> None:
    """Dice may be rolled just before a game's first message is sent, or be all that is given."""
    if dice and len(dice) == len(order):
        games.append(MailGame(dice))
        return
    for envelope in reversed(dice):
        for game in games:
            first = game.messages[0]
            soon = envelope.sent and first.sent and abs(first.sent - envelope.sent).days < 1
            if soon and game.has_players_of(envelope) and envelope.title in ("", game.title):
                game.messages.insert(0, envelope)
                break
