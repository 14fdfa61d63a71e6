"""An article as a file to send or to post."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from hexreplay.archive import Archive
from hexreplay.errors import RefusedError
from hexreplay.publishing.articles import forum
from hexreplay.publishing.articles.documents import compose_article
from hexreplay.publishing.articles.editing import Article
from hexreplay.publishing.articles.flattening import FlatDocument, FlatPicture, flatten
from hexreplay.publishing.articles.html import HtmlWriter
from hexreplay.publishing.articles.markdown import write_markdown
from hexreplay.publishing.formats import ExportedFile, check_limit
from hexreplay.render import rasters
from hexreplay_engine import limits


def _zipped(texts: Mapping[str, str], flat: FlatDocument) -> ExportedFile:
    images = {f"images/{e.name}": e.data for e in flat.parts if isinstance(e, FlatPicture)}
    encoded = {name: rasters.strip_invalid_xml(text).encode() for name, text in texts.items()}
    with ZipFile(file := io.BytesIO(), "w") as packed:
        for name, data in (encoded | images).items():
            entry = ZipInfo(name, flat.changed.timetuple()[:6])
            entry.external_attr = 0o100644 << 16  # So that a web server can read it.
            packed.writestr(entry, data, ZIP_STORED if name in images else ZIP_DEFLATED)
    return ExportedFile(file.getvalue(), "zip")


def export_article(
    archive: Archive, article: Article, form: str, reveal: bool = False
) -> ExportedFile:
    """Export an article. Games in play are shown as a spectator sees them, unless revealed."""
    file = _exported(archive if reveal else archive.for_export(), article, form)
    check_limit(limits.EXPORT, len(file.data))
    return file


def _exported(archive: Archive, article: Article, form: str) -> ExportedFile:
    document = compose_article(archive, article)
    if faults := document.faults:
        raise RefusedError(f"{faults[0]} Mend that in the editor, and export again.")
    if form == "html":
        return ExportedFile(HtmlWriter().page(document).encode(), "html")
    flat = flatten(document, for_print=form == "docx")
    if form == "markdown":
        return _zipped({f"{article.slug}.md": write_markdown(flat)}, flat)
    if form == "forum":
        texts = {"post.txt": forum.write_forum_post(flat), "how-to-post.txt": forum.INSTRUCTIONS}
        return _zipped(texts, flat)
    from hexreplay.publishing.articles.word import write_docx  # python-docx is slow to import.

    return ExportedFile(write_docx(flat), "docx")
