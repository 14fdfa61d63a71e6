from concurrent.futures import ThreadPoolExecutor

import pytest

from hexreplay.errors import ConflictError, NotFoundError, RefusedError
from hexreplay.publishing.articles import editing
from hexreplay.publishing.articles.editing import ArticleDraft


def test_a_slug_comes_from_the_first_title_and_never_changes(archive):
    titles = ["Déjà vu: Sharon's road!", "Deja vu, Sharons road", "New", "Мукден"]
    slugs = [editing.create(archive, ArticleDraft(title)).slug for title in titles]
    assert slugs == ["deja-vu-sharons-road", "deja-vu-sharons-road-2", "new-2", "article"]
    editing.save(archive, slugs[0], ArticleDraft("Another title", revision=1))
    assert editing.find(archive, slugs[0]).content.title == "Another title"
    assert [each.slug for each in editing.list_articles(archive)] == [slugs[0], *slugs[:0:-1]]


def test_a_stale_edit_is_a_conflict_and_stores_nothing(archive):
    editing.create(archive, ArticleDraft("A", "one"))
    editing.save(archive, "a", ArticleDraft("A", "two", revision=1))
    with pytest.raises(ConflictError):
        editing.save(archive, "a", ArticleDraft("A", "three", revision=1))
    assert editing.save(archive, "a", ArticleDraft("A", "two", revision=1)).revision == 2
    with pytest.raises(NotFoundError, match="no revision 0"):
        editing.save(archive, "a", ArticleDraft("A", "three"))
    assert [each.content.text for each in editing.history(archive, "a")] == ["one", "two"]


def test_what_was_appended_meanwhile_is_merged(archive):
    editing.create(archive, ArticleDraft("A", "one\n"))
    editing.append(archive, "a", "first figure")
    editing.append(archive, "a", "second figure")
    saved = editing.save(archive, "a", ArticleDraft("B", "one, edited", revision=1))
    assert saved.content.text == "one, edited\n\nfirst figure\n\nsecond figure\n"


def test_simultaneous_additions_are_all_kept(archive):
    editing.create(archive, ArticleDraft("A"))
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda word: editing.append(archive, "a", word), "uvwxyz"))
    assert sorted(editing.find(archive, "a").content.text.split()) == list("uvwxyz")


def test_restoring_and_withdrawing_lose_nothing(cli, archive, client):
    client.post("/api/v1/articles", json={"title": "A", "text": "one"})
    client.put("/api/v1/articles/a", json={"title": "A", "text": "two", "revision": 1})
    client.post("/articles/a/history?revision=1")
    client.post("/articles/a/withdrawal", data={"withdrawn": "yes"})
    assert client.get("/api/v1/articles").json == []
    assert "This article is withdrawn" in client.get("/articles/a").text
    client.post("/articles/a/withdrawal", data={"withdrawn": "no"})
    assert [(e.content.text, e.content.change) for e in editing.history(archive, "a")] == [
        ("one", "edited"),
        ("two", "edited"),
        ("one", "restored"),
        ("one", "withdrawn"),
        ("one", "reinstated"),
    ]
    assert client.get("/api/v1/articles/a?revision=2").json["text"] == "two"
    assert [each["revision"] for each in cli.json("articles")] == [5]
    assert cli.json("articles") == client.get("/api/v1/articles").json
    assert cli.json("verify") == {"problems": []}


def test_text_is_scrubbed_and_tidied_before_it_is_stored(archive):
    draft = ArticleDraft(" A\ttitle ", "\ufeffWrite to a@example.org\r\nnow\x00", "b@example.org")
    stored = editing.create(archive, draft).content
    assert (stored.title, stored.author) == ("A title", "[address removed]")
    assert stored.text == "Write to [address removed]\nnow"


@pytest.mark.parametrize(
    ("draft", "cause"),
    [(ArticleDraft(" "), "title"), (ArticleDraft("A", "x" * 500_001), "500,000 characters")],
)
def test_refusals_name_their_cause(archive, draft, cause):
    with pytest.raises(RefusedError, match=cause):
        editing.create(archive, draft)
    assert archive.log.end == 0


def test_the_replay_adds_a_figure_to_a_new_article_or_an_old_one(client, game, at):
    label = {"kind": "label", "places": ["1811"], "text": "Here", "colour": "blue"}
    figure = {"at": at(5), "crop": [1, 2, 300.26, 200], "overlays": ["front"], "shapes": [label]}
    added = client.post(f"/games/{game}/figures", json={"figure": figure, "caption": "A\nB"}).json
    slug = "a-first-turn-at-the-chinese-farm"
    assert (added["slug"], added["url"]) == (slug, f"/articles/{slug}/edit")
    client.post(f"/games/{game}/figures", json={"figure": {"at": at(0)}, "article": slug})
    assert client.get(f"/api/v1/articles/{slug}").json["text"] == (
        f"```figure\ngame: {game}\nat: {at(5)}\ncrop: 1 2 300.3 200\noverlays: front\n"
        f'label: blue 1811 "Here"\ncaption: A B\n```\n\n```figure\ngame: {game}\nat: {at(0)}\n```\n'
    )
    for wrong in ({"at": "nowhere-1"}, {"at": at(1), "shapes": [label | {"places": ["9999"]}]}):
        answer = client.post(f"/games/{game}/figures", json={"figure": wrong, "article": slug})
        assert answer.status_code == 404
    assert client.get(f"/api/v1/articles/{slug}").json["revision"] == 2
