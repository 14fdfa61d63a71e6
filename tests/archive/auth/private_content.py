"""What a club keeps from readers, though it lies in or beside things that are public.

To have every route walked for another secret, add a function to ``SECRETS``. It stores the secret
as the owner, with ``WORD`` in it, and says where it is.
"""

from typing import NamedTuple

from hexreplay.auth import sharing
from hexreplay.editing import corrections, notes, variations
from hexreplay.packs.editors import saving as pack_editing
from hexreplay.publishing.articles import editing
from tests.archive.auth.members import Things
from tests.archive.packs import builders
from tests.archive.publishing.builders import block
from tests.archive.vassal import writer as w

WORD = "zqsecret"


class Secret(NamedTuple):
    things: Things
    """What fills the gaps in the routes: ``things._replace(game=...)`` for another game."""
    owners_page: str
    """Where the owner does see it, which shows that it was stored."""
    queries: tuple[str, ...] = ()
    """Each is sent with each route, as well as none."""


def _variation(club, things, at, orders):
    own, game = club.seen_by("owner"), things.game
    line = variations.play(own, game, at, None, f"{WORD} author", orders).branch
    step = f"{line}-{club.archive.view(game, line).last}"
    notes.write(own, game, notes.Note(line, step, "A", f"A {WORD} note"), 0)
    variations.label_line(own, game, line, f"A {WORD} name", None)
    return line, step


def hidden_variation(club, things):
    """With a comment, a note, a line that branches from it, and a public article that shows it."""
    own, game = club.seen_by("owner"), things.game
    at = club.archive.view(game).game.step_id(2)
    line, step = _variation(club, things, at, f"2510-2509\n{{ A {WORD} comment }}\n2509-2508")
    _, child = _variation(club, things, f"{line}-3", "2509-2409")
    variations.label_line(own, game, line, None, True)
    text = "\n\n".join(
        (
            block("figure", game, f"at: {step}"),
            block("excerpt", game, f"from: {at}", f"to: {step}"),
            block("excerpt", game, f"from: {at}", f"to: {child}"),
        )
    )
    slug = editing.create(own, editing.ArticleDraft("What if", text)).slug
    club.share(sharing.article(slug), visibility="public")
    queries = (f"branch={line}", f"at={step}", f"at={child}")
    return Secret(things._replace(line=line, slug=slug), f"/games/{game}/notes", queries)


def variation_hidden_after_a_correction(club, things):
    """The correction copies it, and only the copy can then be hidden."""
    own, game = club.seen_by("owner"), things.game
    at = club.archive.view(game).game.step_id
    line, step = _variation(club, things, at(2), "2510-2509")
    corrections.correct(own, game, at(2), "A", "2311-2211-2111-2011-1911\n2303-2203", drop=True)
    lines = club.archive.view(game).game.lines.values()
    (copy,) = [each.id for each in lines if each.kind == "variation" and WORD in each.name]
    assert copy != line
    variations.label_line(own, game, copy, None, True)
    queries = (f"branch={line}", f"at={step}")
    return Secret(things._replace(line=line), f"/games/{game}/notes", queries)


def withdrawn_article(club, things):
    own = club.seen_by("owner")
    editing.save(
        own, things.slug, editing.ArticleDraft(f"The {WORD}", f"A {WORD} text", revision=1)
    )
    editing.set_withdrawn(own, things.slug, True)
    return Secret(things, f"/articles/{things.slug}", ("revision=2",))


def unlisted_article_from_before_accounts(club, things):
    """Its slug ends in ten letters, as a member's does."""
    slug = editing.create(
        club.archive, editing.ArticleDraft("The bridgehead", f"A {WORD} text")
    ).slug
    club.share(sharing.article(slug), visibility="unlisted", owner="owner")
    return Secret(things._replace(slug=slug), f"/articles/{slug}", ("key=wrong",))


def unlisted_pack(club, things):
    own = club.seen_by("owner")
    pack = builders.begin(own, "My box")
    pack_editing.add_scenario(own.library, pack, WORD, "I")
    club.share(sharing.pack(pack.title, pack.name), visibility="unlisted")
    page = f"/titles/{pack.title}/packs/My box/scenarios"
    return Secret(things._replace(pack="My box"), page, ("pack=My box", "key=wrong"))


def hand_and_deck(club, things):
    """A card in a hand and one in a face-down deck, neither of them masked, in a game in play."""
    start = [
        *w.START,
        w.add("2", f"{WORD} in hand", at="Red Hand;50;50"),
        w.add("3", f"{WORD} in deck", at="Main;150;105"),
        "+/4/deck;true/Main;150;105;true;3",
    ]
    steps = [[w.move("10", "Main;90;70")], [w.move("3", "Red Hand;90;50"), f"CHAT* {WORD} drawn"]]
    game = club.store("owner", w.log_file(start, steps, saved=1000))
    club.share(sharing.game(game), visibility="public")
    return Secret(things._replace(game=game, vassal=game), f"/games/{game}/units", ("reveal=1",))


SECRETS = (
    hand_and_deck,
    hidden_variation,
    variation_hidden_after_a_correction,
    withdrawn_article,
    unlisted_article_from_before_accounts,
    unlisted_pack,
)
