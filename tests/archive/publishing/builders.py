"""Articles for tests, on the sixteen steps of the opening log."""

import io
from datetime import UTC, datetime
from zipfile import ZipFile

from hexreplay.publishing.articles.documents import compose
from hexreplay.publishing.articles.editing import ArticleDraft


def block(kind, game, *lines):
    return "\n".join((f"```{kind}", f"game: {game}", *lines, "```"))


def every_block(archive, game, caption="A caption."):
    at, said = archive.view(game).game.step_id, f"caption: {caption}"
    return "\n\n".join(
        (
            block(
                "figure", game, f"at: {at(2)}", "crop: 700 400 450 300", "arrow: 2311 1911", said
            ),
            block("excerpt", game, f"from: {at(5)}", f"to: {at(7)}", said),
            block("combat", game, f"at: {at(5)}", said),
            block("score", game, said),
            block("luck", game, said),
            block("unit", game, "unit: israeli-armor-7", said),
            block("losses", game, said),
        )
    )


def composed(archive, text):
    return compose(archive, ArticleDraft("A title", text), datetime(2020, 1, 2, tzinfo=UTC))


def unzipped(data):
    with ZipFile(io.BytesIO(data)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}
