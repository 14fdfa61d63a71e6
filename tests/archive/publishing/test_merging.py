"""Two people at one article, and one request that is sent twice."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from hexreplay.errors import ConflictError
from hexreplay.publishing.articles import editing
from hexreplay.publishing.articles.editing import ArticleDraft
from tests.archive.auth.members import Club

BASE = "The armor went north.\n\nIt held the road.\n\nNight fell.\n"


def after_both(archive, mine, theirs, *prefer):
    editing.create(archive, ArticleDraft("A", BASE))
    editing.save(archive, "a", ArticleDraft("A", theirs, "They", 1))
    return editing.save(archive, "a", ArticleDraft("B", mine, "", 1), *prefer).content


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        (("north", "south"), ("Night", "Dusk")),
        (("armor", "infantry"), ("north", "east")),
        (("It held the road.\n\n", ""), ("fell.\n", "fell.\n\nDawn came.\n")),
        (("The armor", "At dawn.\n\nThe armor"), ("road", "bridge")),
    ],
)
def test_edits_that_do_not_touch_are_merged(archive, mine, theirs):
    saved = after_both(archive, BASE.replace(*mine), BASE.replace(*theirs))
    assert saved.text == BASE.replace(*mine).replace(*theirs)
    assert (saved.title, saved.author) == ("B", "They")


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        (("north", "south"), ("north", "east")),
        (("It held the road.\n\n", ""), ("road", "bridge")),
        (("fell.\n", "fell.\nMine.\n"), ("fell.\n", "fell.\nTheirs.\n")),
    ],
)
def test_edits_that_touch_are_a_conflict(archive, mine, theirs):
    with pytest.raises(ConflictError):
        after_both(archive, BASE.replace(*mine), BASE.replace(*theirs))
    assert editing.find(archive, "a").revision == 2


@pytest.mark.parametrize(("prefer", "way"), [("mine", "south"), ("theirs", "east")])
def test_settling_a_clash_merges_the_rest_and_keeps_both_versions(archive, prefer, way):
    mine = BASE.replace("north", "south").replace("road", "bridge")
    theirs = BASE.replace("north", "east").replace("Night", "Dusk")
    saved = after_both(archive, mine, theirs, prefer)
    assert saved.text == f"The armor went {way}.\n\nIt held the bridge.\n\nDusk fell.\n"
    kept = [each.content.text for each in editing.history(archive, "a")[1:-1]]
    assert kept == [theirs, mine][: 1 + (prefer == "theirs")]


def test_a_double_click_makes_one_article_and_one_figure(archive, client, game, at):
    def twice(path, **sent):
        with ThreadPoolExecutor(2) as pool:
            return list(
                pool.map(lambda _: client.application.test_client().post(path, **sent), "12")
            )

    assert len({each.location for each in twice(f"/games/{game}/draft")}) == 1
    figures = f"/games/{game}/figures"
    (slug,) = {each.json["slug"] for each in twice(figures, json={"figure": {"at": at(2)}})}
    twice(figures, json={"figure": {"at": at(3)}, "article": slug})
    assert len(editing.list_articles(archive)) == 2
    assert editing.find(archive, slug).content.text.count("```figure") == 2


def test_two_members_who_begin_alike_get_an_article_each(archive):
    club = Club(archive)
    slugs = [
        editing.create(club.seen_by(who), ArticleDraft("A")).slug for who in ("owner", "admin")
    ]
    assert len(set(slugs)) == 2
