"""The commands that write out a game, an article, or the whole archive."""

import sys
from pathlib import Path
from typing import Literal

import click

from hexreplay.cli.common import (
    branch_option,
    echo,
    json_option,
    opened_archive,
    print_json,
    print_table,
    say,
    step_option,
    write_file,
)
from hexreplay_engine.problems import counted

GAME_FORMATS = ("log", "bundle", "csv", "svg", "png", "gif", "html", "vsav", "vlog")
ARTICLE_FORMATS = ("html", "markdown", "forum", "docx")
BINARY_FORMATS = ("bundle", "png", "gif", "markdown", "forum", "docx", "vsav", "vlog")
PICTURES = ("svg", "png", "gif")


def _check_options(form: str, options: dict[str, tuple[object, tuple[str, ...]]]) -> None:
    """Refuse each option that is given, unless the format is among those it applies to."""
    for name, (value, forms) in options.items():
        if value not in (None, ()) and form not in forms:
            raise click.UsageError(f"{name} does not apply to --format {form}.")


def _write(data: bytes, output: Path | None) -> None:
    if output:
        write_file(output, data)
    else:
        echo(data, nl=False)


@click.command()
@click.argument("game")
@click.option(
    "--format", "form", type=click.Choice([*GAME_FORMATS, *ARTICLE_FORMATS[1:]]), required=True
)
@step_option
@branch_option
@click.option("--from", "first", type=int, metavar="N", help="A GIF's or a vlog's first step.")
@click.option(
    "--time-lapse",
    type=click.Choice(["turn", "phase"]),
    help="A GIF of the whole game, with a frame for each.",
)
@click.option("--crop", nargs=2, metavar="HEX HEX", help="Two opposite corners of a picture.")
@click.option("--overlay", "overlays", multiple=True, metavar="NAME", help="Such as front.")
@click.option(
    "--map", "on_map", metavar="NAME", help="The whole of this map, unless it is cropped."
)
@click.option("--plain", is_flag=True, help="No caption, arrows or highlights.")
@click.option("--reveal", is_flag=True, help="Show the hidden pieces of a game in play.")
@click.option("--comments", is_flag=True, help="Put the archive's comments in a vlog, as chat.")
@click.option("--width", type=int, metavar="PIXELS", help="Of a PNG or a GIF.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Default: standard output.")
def export(
    game: str,
    form: str,
    step: int | None,
    branch: str | None,
    first: int | None,
    time_lapse: Literal["turn", "phase"] | None,
    crop: tuple[str, str] | None,
    overlays: tuple[str, ...],
    on_map: str | None,
    plain: bool,
    reveal: bool,
    comments: bool,
    width: int | None,
    output: Path | None,
) -> None:
    """Write out a game, up to a step; or an article, given its slug in place of GAME."""
    from hexreplay.publishing import formats, vassal_files
    from hexreplay.publishing.articles import editing
    from hexreplay.publishing.articles.exporting import export_article

    of_one_line = tuple(each for each in GAME_FORMATS if each != "bundle")
    _check_options(form, {"--step": (step, of_one_line), "--branch": (branch, of_one_line)})
    _check_options(form, {"--crop": (crop, PICTURES), "--overlay": (overlays, PICTURES)})
    _check_options(form, {"--map": (on_map, PICTURES), "--plain": (plain or None, PICTURES)})
    _check_options(form, {"--from": (first, ("gif", "vlog")), "--width": (width, ("png", "gif"))})
    _check_options(form, {"--comments": (comments or None, ("vlog",))})
    _check_options(form, {"--time-lapse": (time_lapse, ("gif",))})
    if time_lapse and first is not None:
        raise click.UsageError("A time-lapse begins before play. Leave out --from.")
    if form in BINARY_FORMATS and not output and sys.stdout.isatty():
        raise click.UsageError(f"--format {form} is not text. Name a file with -o.")
    with opened_archive() as archive:
        if form not in GAME_FORMATS or editing.is_slug(archive, game):
            article = editing.find(archive, game)
            if form not in ARTICLE_FORMATS or step is not None or branch:
                raise click.UsageError(
                    f"An article is exported whole, as one of: {', '.join(ARTICLE_FORMATS)}."
                )
            file = export_article(archive, article, form, reveal)
        else:
            options = formats.ExportOptions(
                step, None, first, width, crop or (), overlays, on_map or "", plain, reveal
            )._replace(time_lapse=time_lapse, comments=comments)
            view = archive.view(game, branch)
            file = formats.export_game(archive, view, form, options)
            for words in (
                vassal_files.omissions(view, reveal) if form in vassal_files.FORMATS else ()
            ):
                say(words, err=True)
    _write(file.data, output)


@click.command()
@json_option
def articles(as_json: bool) -> None:
    """List the articles, the latest to change first."""
    from hexreplay.publishing.articles import editing
    from hexreplay.schemas.archive import listed_article

    with opened_archive() as archive:
        found = editing.list_articles(archive)
    if as_json:
        print_json(list(map(listed_article, found)))
    elif found:
        print_table((e.slug, e.content.at[:10], e.content.title, e.content.author) for e in found)
    else:
        say("There are no articles yet. Write one on the site.")


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--url", default="", help="Where it will be served, for previews of its links.")
@json_option
def publish(folder: Path, url: str, as_json: bool) -> None:
    """Write the whole archive as a static site, for any web host."""
    from hexreplay.publishing import website
    from hexreplay.schemas.results import PublishResult

    if url and not url.startswith(("http://", "https://")):
        raise click.UsageError("Give --url whole, as in https://example.org/wargames.")
    with opened_archive(games=0, articles=0) as archive:
        done = website.publish(archive, folder, url, lambda name: say(f"Writing {name}", err=True))
    if as_json:
        print_json(PublishResult(*done))
    else:
        for problem in done.problems:
            say(str(problem), err=True)
        contents = f"{counted(done.games, 'game')} and {counted(done.articles, 'article')}"
        say(f"Wrote {contents}. Open {folder / 'index.html'}, or upload the whole folder.")
    raise SystemExit(1 if done.problems else 0)


COMMANDS = (export, articles, publish)
