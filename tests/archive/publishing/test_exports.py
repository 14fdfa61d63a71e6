import io
import re
from datetime import UTC, datetime

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

from hexreplay.publishing.articles import editing, flattening, parts
from hexreplay.publishing.articles.editing import ArticleDraft
from hexreplay.publishing.articles.forum import write_forum_post
from hexreplay.publishing.articles.markdown import write_markdown
from hexreplay.publishing.articles.parser import parse_article
from hexreplay.publishing.articles.word import write_docx
from tests.archive.publishing.builders import block, every_block, unzipped
from tests.support import OPENING

HOSTILE = "<b id=planted>x</b> [url=y]z[/url]"
PROSE = """\
## A *heading*

Plain, **bold**, ~~struck~~, `code` and [a link](https://example.org/a).
A second line.

> Quoted.

3. three
4. four
   - inner

| Side | Points |
| --- | --: |
| Israeli | 5 |
"""


@pytest.fixture(autouse=True)
def small_pictures(monkeypatch):
    monkeypatch.setattr(flattening, "DOTS_A_CENTIMETRE", 20)
    monkeypatch.setattr(flattening, "SCREEN_SIDE", 300)


def flat_of(run):
    return flattening.FlatDocument(
        "T", "", datetime.now(UTC), parts.Paragraph((parts.Span("By A"),)), run
    )


def prose():
    return flat_of([passage.part for passage in parse_article(PROSE)])


def test_markdown_reads_back_as_the_same_document():
    assert [passage.part for passage in parse_article(write_markdown(prose()))][2:] == prose().parts


@given(st.text("<>&;#*_`[]()!\\|~=+-.1a ", min_size=1).filter(lambda text: text == text.strip()))
def test_text_stays_text_in_any_reader_of_markdown(text):
    written = write_markdown(flat_of([parts.Paragraph((parts.Span(text),))])).split("\n\n", 2)[2]
    opening, inline, _ = MarkdownIt("commonmark").enable("strikethrough").parse(written)
    assert opening.type == "paragraph_open"
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def test_forum_markup():
    assert write_forum_post(prose()).split("\n\n")[2:] == [
        "[size=14][b]A [i]heading[/i][/b][/size]",
        "Plain, [b]bold[/b], [-]struck[/-], [c]code[/c] and "
        "[url=https://example.org/a]a link[/url].\nA second line.",
        "[q]Quoted.[/q]",
        "3. three\n4. four\n    • inner",
        "[c]Side     Points\n-------  ------\nIsraeli       5[/c]\n",
    ]


def test_word_uses_named_styles():
    document = docx.Document(io.BytesIO(write_docx(prose())))
    assert [(each.style.name, each.text) for each in document.paragraphs if each.text] == [
        ("Title", "T"),
        ("Subtitle", "By A"),
        ("Heading 1", "A heading"),
        ("Normal", "Plain, bold, struck, code and a link.\nA second line."),
        ("Quote", "Quoted."),
        *(("List Paragraph", word) for word in ("three", "four", "inner")),
    ]
    assert document.paragraphs[3].hyperlinks[0].url == "https://example.org/a"
    assert [cell.text for cell in document.tables[0].rows[1].cells] == ["Israeli", "5"]


@pytest.fixture
def exported(cli, archive, file):
    game = cli.store(file(OPENING.read_text().replace("A first turn at the Chinese Farm", HOSTILE)))

    def export(form, text=None):
        text = text or f"{HOSTILE}\n\n{every_block(archive, game, HOSTILE)}"
        slug = editing.create(archive, ArticleDraft(HOSTILE, text, HOSTILE)).slug
        return cli.run("export", slug, "--format", form)

    return export


def test_markdown_comes_with_its_pictures(exported):
    files = unzipped(exported("markdown").stdout_bytes)
    (text,) = (data.decode() for name, data in files.items() if name.endswith(".md"))
    html = MarkdownIt("commonmark").render(text)
    named = re.findall(r'<img src="([^"]+)"', html)
    assert [Image.open(io.BytesIO(files[name])).format for name in named] == [
        "PNG",
        "GIF",
        *["PNG"] * 4,
    ]
    assert Image.open(io.BytesIO(files[named[1]])).n_frames == 3
    assert "<b " not in html
    assert "Schematic map" in html


def test_a_forum_post_has_no_tag_that_a_user_typed(exported):
    files = unzipped(exported("forum").stdout_bytes)
    post = files["post.txt"].decode()
    assert set(re.findall(r"[\[<]/?(\w+)", post)) == {"size", "b", "i", "c", "q", "ImageID"}
    assert (
        post.replace("\u2060", "").replace("< ", "<").count(HOSTILE) == 11
    )  # Title, author, prose, 7 captions, game.
    assert {f"images/{name}" for name in re.findall(r"ImageID=(\S+)", post)} < files.keys()


def test_a_word_document_has_every_picture_and_table(exported):
    document = docx.Document(io.BytesIO(exported("docx").stdout_bytes))
    assert (len(document.inline_shapes), len(document.tables)) == (6, 4)
    assert document.core_properties.title == HOSTILE
    assert sum(HOSTILE in each.text for each in document.paragraphs) == 11


def test_an_article_with_a_fault_is_not_exported(exported):
    result = exported("html", "Prose.\n\n" + block("luck", "lost"))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Line 3: There is no game “lost”" in result.stderr


def test_options_that_do_not_apply_are_refused(cli, archive, game):
    editing.create(archive, ArticleDraft("A"))
    for words in ((game, "log", "--width", 500), ("a", "png"), ("a", "html", "--step", 1)):
        assert cli.run("export", words[0], "--format", *words[1:]).exit_code == 2
    assert "no article" in cli.run("export", game, "--format", "docx").stderr


def test_a_static_site_follows_the_archive_and_spares_other_files(cli, archive, game, at, tmp_path):
    site = tmp_path / "site"
    editing.create(archive, ArticleDraft("A", block("figure", game, f"at: {at(2)}")))
    done = cli.json("publish", site, "--url", "https://example.org/w/")
    assert done == {"games": 1, "articles": 1, "problems": []}
    for page in site.rglob("*.html"):
        for target in re.findall(r' (?:href|src)="(?!#|data:)([^"?]+)', page.read_text()):
            assert (page.parent / target).is_file(), (page, target)
    assert f"https://example.org/w/games/{game}.png" in (site / f"games/{game}.html").read_text()
    (site / "articles" / "mine.txt").write_text("kept")
    editing.set_withdrawn(archive, "a", True)
    assert cli.json("publish", site)["articles"] == 0
    assert [path.name for path in (site / "articles").iterdir()] == ["mine.txt"]
    assert "holds other files" in cli.run("publish", site / "articles").stderr
