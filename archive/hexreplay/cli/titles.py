"""Commands about the titles themselves: titles, simulate."""

from contextlib import nullcontext

import click

from hexreplay.cli.common import (
    echo,
    json_option,
    opened_archive,
    print_json,
    print_table,
    say,
    storage_config,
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


COMMANDS = (titles, simulate)
