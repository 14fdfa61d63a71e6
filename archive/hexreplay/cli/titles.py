"""Commands about titles and their packs: titles, simulate, pack."""

import io
from contextlib import nullcontext
from pathlib import Path

import click

from hexreplay.cli.common import (
    echo,
    json_option,
    opened_archive,
    print_json,
    print_table,
    say,
    storage_config,
    warn,
    write_file,
)
from hexreplay_engine.problems import UnreadableError, unknown_word


@click.command()
@json_option
def titles(as_json: bool) -> None:
    """List the titles, their scenarios, and how each rule is covered."""
    from hexreplay.resources import shipped_library
    from hexreplay.schemas.archive import listed_title

    # Asking must not make an archive where there is none.
    with opened_archive() if storage_config().exists else nullcontext() as archive:
        library = archive.library if archive else shipped_library()
        found = list(map(listed_title, library.listed_titles()))
    if as_json:
        print_json(found)
        return
    for title in found:
        say(f"{title.name} ({title.id})")
        print_table(("", each.id, each.name) for each in title.scenarios)
        by_status: dict[str, list[str]] = {}
        for rule in title.rules:
            by_status.setdefault(rule.status, []).append(rule.rule)
        for status, rules in sorted(by_status.items()):
            text = f"{status} ({len(rules)}): {' '.join(rules)}"
            echo(click.wrap_text(text, 96, initial_indent="  ", subsequent_indent="    "))
        say("")


@click.command()
@click.argument("title")
@click.argument("scenario")
@click.option(
    "--seed", type=int, default=1, show_default=True, help="The same seed plays the same game."
)
def simulate(title: str, scenario: str, seed: int) -> None:
    """Print a whole machine-played game as a log."""
    from hexreplay.resources import shipped_library
    from hexreplay_engine import simulation
    from hexreplay_engine.notation.header import find_scenario
    from hexreplay_engine.titles.registry import RULEBOOKS

    try:
        if (title_id := title.lower().replace(" ", "-")) not in RULEBOOKS:
            raise unknown_word("a title", title, RULEBOOKS)
        data = shipped_library().title(title_id)
        if (scenario_id := find_scenario(data, scenario)) not in data.scenarios:
            raise unknown_word("a scenario that has forces to play with", scenario, data.scenarios)
    except UnreadableError as error:
        raise click.UsageError(str(error)) from error
    echo(simulation.simulate(shipped_library(), title_id, scenario_id, seed), nl=False)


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


COMMANDS = (titles, simulate, pack)
