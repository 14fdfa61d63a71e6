"""What an export that runs no script must still hold."""

import io
import re

import docx
import pytest
from PIL import Image

from hexreplay.editing import notes
from hexreplay.publishing.articles import editing
from hexreplay.publishing.articles.editing import ArticleDraft
from hexreplay.publishing.articles.exporting import export_article
from hexreplay.store.records import Note, Shape
from tests.archive.publishing.builders import block, unzipped

BLUE = (0x15, 0x59, 0xC7)


def exported(archive, text, form):
    """Its words, and its still pictures."""
    data = export_article(archive, editing.create(archive, ArticleDraft("A", text)), form).data
    files = unzipped(data)
    stills = [Image.open(io.BytesIO(each)) for name, each in files.items() if name.endswith(".png")]
    if form == "docx":
        return "\n".join(each.text for each in docx.Document(io.BytesIO(data)).paragraphs), stills
    return files["a.md" if form == "markdown" else "post.txt"].decode(), stills


@pytest.mark.parametrize("form", ["docx", "markdown", "forum"])
@pytest.mark.parametrize("wanted", [True, False])
def test_an_excerpt_has_its_comments_and_drawings(archive, game, at, form, wanted):
    far_off = (Shape("circle", ("0505",), "blue"),)
    notes.write(archive, game, Note("a", at(6), "Player B", "Back *they* go.", shapes=far_off))
    notes.write(archive, game, Note("b", at(9), "Player B", "Afterwards."))
    lines = (f"from: {at(5)}", f"to: {at(7)}", f"notes: {'yes' if wanted else 'no'}")
    words, stills = exported(archive, block("excerpt", game, *lines), form)
    assert bool(re.search(r"Player B\S* at step 6:\W+Back \S*they\S* go", words)) == wanted
    assert ("open flanks" in words, "Afterwards" in words) == (wanted, False)
    colours = {colour for each in stills for _, colour in each.convert("RGB").getcolors(2**24)}
    assert (BLUE in colours) == wanted


def test_a_forum_post_has_a_space_after_every_less_than_sign(archive):
    text = "At <=2:1, **<**3 or `a<b` <\nend <\n\n|Odds|Roll|\n|-|-|\n|<=2:1|1|\n|3:1|2|"
    words, _ = exported(archive, text, "forum")
    assert (words.count("<"), words.count("< ")) == (6, 6)
    assert "< =2:1  1\n3:1     2" in words
