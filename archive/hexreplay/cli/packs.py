"""The ``pack`` command: list, export, import."""

import io
from pathlib import Path

import click

from hexreplay.cli.common import (
    json_option,
    opened_archive,
    print_json,
    print_table,
    say,
    warn,
    write_file,
)


@click.group()
def pack() -> None:
    """List, export and import the maps, charts and counters that owners supply."""


@pack.command("list")
@json_option
def list_packs(as_json: bool) -> None:
    """List this archive's packs, and the titles of its owners' own."""
    from hexreplay.schemas.archive import listed_pack

    with opened_archive() as archive:
        packs = list(map(listed_pack, archive.library.listed_packs()))
    if as_json:
        print_json(packs)
    elif packs:
        print_table(
            (each.title, each.name, f"version {each.version}", each.edited[:10]) for each in packs
        )
    else:
        say("This archive has no packs. Begin one on a title's page.")


@pack.command("export")
@click.argument("title")
@click.argument("name", default="")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Default: a zip file here, named for the pack.",
)
def export_pack(title: str, name: str, output: Path | None) -> None:
    """Write a pack as one file. A title of one's own takes no NAME."""
    from hexreplay.packs.transfer import export_pack
    from hexreplay_engine.titledata.titles import slug

    data = io.BytesIO()
    with opened_archive() as archive:
        export_pack(archive.library, title, name, data)
    output = output or Path(f"{slug(f'{title} {name}')}.zip")
    write_file(output, data.getvalue())
    say(f"Wrote {output}", err=True)


@pack.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", default="", help="Keep it under another name.")
@click.option("--update", is_flag=True, help="Make it the next version of the pack of its name.")
@json_option
def import_pack(file: Path, name: str, update: bool, as_json: bool) -> None:
    """Store a pack. A repeat adds nothing."""
    from hexreplay.packs.transfer import import_pack
    from hexreplay.packs.validation.pack import InvalidPackError
    from hexreplay.schemas.results import PackImportResult

    with opened_archive(pack=None) as archive, file.open("rb") as content:
        try:
            done = import_pack(archive.library, content, name, update, file.name)
        except InvalidPackError as error:
            if as_json:
                print_json(PackImportResult(None, error.problems))
            else:
                warn(error.problems)
            raise SystemExit(1) from error
    if as_json:
        print_json(PackImportResult(done, []))
    else:
        fate = "Imported" if done.added else "Already here:"
        say(f"{fate} {' '.join(filter(None, (done.title, done.name)))}, version {done.version}")


COMMANDS = (pack,)
