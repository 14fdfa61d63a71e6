"""The commands that write out a game, an article, or the whole archive."""

import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hexreplay.cli.common import (
    branch_option,
    echo,
    json_option,
    opened_archive,
    print_json,
    print_table,
    say,
    step_option,
    warn,
    write_file,
)
from hexreplay.gc_tuning import collect_seldom
from hexreplay_engine.problems import counted

GAME_FORMATS = ("log", "bundle", "csv", "svg", "png", "gif", "html", "vsav", "vlog")
ARTICLE_FORMATS = ("html", "markdown", "forum", "docx")
BINARY_FORMATS = ("bundle", "png", "gif", "markdown", "forum", "docx", "vsav", "vlog")
PICTURES = ("svg", "png", "gif")
# The options that apply only to some formats.
_FORMATS_OF = {
    **dict.fromkeys(("step", "branch"), tuple(each for each in GAME_FORMATS if each != "bundle")),
    **dict.fromkeys(("crop", "overlays", "map", "plain"), PICTURES),
    "first": ("gif", "vlog"),
    "width": ("png", "gif"),
    "comments": ("vlog",),
    "time_lapse": ("gif",),
}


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
@click.option("--map", metavar="NAME", help="The whole of this map, unless it is cropped.")
@click.option("--plain", is_flag=True, help="No caption, arrows or highlights.")
@click.option("--reveal", is_flag=True, help="Show the hidden pieces of a game in play.")
@click.option("--comments", is_flag=True, help="Put the archive's comments in a vlog, as chat.")
@click.option("--width", type=int, metavar="PIXELS", help="Of a PNG or a GIF.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Default: standard output.")
def export(game: str, form: str, reveal: bool, output: Path | None, **options: Any) -> None:
    """Write out a game, up to a step; or an article, given its slug in place of GAME."""
    from hexreplay.publishing import formats, vassal_files
    from hexreplay.store.articles import is_slug

    collect_seldom()
    source_of = click.get_current_context().get_parameter_source
    given = {k: value for k, value in options.items() if source_of(k) != ParameterSource.DEFAULT}
    for option in export.params:
        if option.name in given and form not in _FORMATS_OF[option.name]:
            raise click.UsageError(f"{option.opts[0]} does not apply to --format {form}.")
    if "time_lapse" in given and "first" in given:
        raise click.UsageError("A time-lapse begins before play. Leave out --from.")
    if form in BINARY_FORMATS and not output and sys.stdout.isatty():
        raise click.UsageError(f"--format {form} is not text. Name a file with -o.")
    branch, corners = given.pop("branch", None), given.pop("crop", ())
    with opened_archive() as archive:
        if form not in GAME_FORMATS or is_slug(archive.log, game):
            from hexreplay.publishing.articles import editing
            from hexreplay.publishing.articles.exporting import export_article

            article = editing.find(archive, game)
            if form not in ARTICLE_FORMATS or "step" in given or branch:
                forms = ", ".join(ARTICLE_FORMATS)
                raise click.UsageError(f"An article is exported whole, as one of: {forms}.")
            file = export_article(archive, article, form, reveal)
        else:
            view = archive.view(game, branch)
            wanted = formats.ExportOptions(corners=corners, reveal=reveal, **given)
            file = formats.export_game(archive, view, form, wanted)
            if form in vassal_files.FORMATS:
                warn(vassal_files.omissions(view, reveal))
    if output:
        write_file(output, file.data)
    else:
        echo(file.data, nl=False)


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
        warn(done.problems)
        contents = f"{counted(done.games, 'game')} and {counted(done.articles, 'article')}"
        say(f"Wrote {contents}. Open {folder / 'index.html'}, or upload the whole folder.")
    raise SystemExit(1 if done.problems else 0)


COMMANDS = (export, articles, publish)
