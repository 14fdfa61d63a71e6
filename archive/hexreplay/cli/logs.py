"""Commands that read or make logs: import, check, simulate, titles."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, BinaryIO, cast

import click

from hexreplay.cli.common import json_option, opened_archive, print_json, print_table, say
from hexreplay_engine import limits
from hexreplay_engine.problems import Problem, UnreadableError, counted, unknown

if TYPE_CHECKING:
    from hexreplay.importers import Upload

files_argument = click.argument("files", nargs=-1, required=True, metavar="FILE...")
module_option = click.option(
    "--module", metavar="FILE", help="The VASSAL module, for its map and hexes."
)


def _upload(name: str) -> Upload:
    from hexreplay.importers import Upload

    file = click.get_current_context().with_resource(click.open_file(name, "rb"))
    # A pipe cannot be rewound, and a zip file is read from its end.
    seekable = file if file.seekable() else io.BytesIO(file.read(limits.MODULE.most + 1))
    return Upload(name, cast(BinaryIO, seekable))


def _open(
    files: Sequence[str], module: str | None
) -> tuple[list[Upload], Upload | None, list[Problem]]:
    uploads, problems = [], []
    for name in (*files, *filter(None, [module])):
        try:
            uploads.append(_upload(name))
        except OSError as error:
            problems.append(Problem(name, None, f"The file cannot be opened: {error.strerror}."))
    return uploads[: len(files)], uploads[-1] if module and not problems else None, problems


def _print_problems(problems: Sequence[Problem]) -> None:
    for problem in problems:
        say(str(problem), err=True)


@click.command("import")
@files_argument
@module_option
@click.option("--into", metavar="GAME", help="Add to this stored game.")
@json_option
def import_(files: Sequence[str], module: str | None, into: str | None, as_json: bool) -> None:
    """Store typed or VASSAL logs. A repeat adds nothing."""
    from hexreplay.importing import Outcome, import_logs

    logs, module_file, problems = _open(files, module)
    outcome = Outcome(problems=problems)
    if not problems:
        with opened_archive(games=[]) as archive:
            outcome = import_logs(archive, logs, module_file, into)
    if as_json:
        print_json(
            {"games": [game._asdict() for game in outcome.games], "problems": outcome.problems}
        )
    else:
        for game in outcome.games:
            say(f"{game.id}: {counted(game.steps, 'step')}, {game.added:,} of them new")
        _print_problems(outcome.problems)
    raise SystemExit(1 if outcome.problems else 0)


@click.command()
@files_argument
@module_option
@click.option("--strict", is_flag=True, help="Exit 1 if a rule was broken.")
@json_option
def check(files: Sequence[str], module: str | None, strict: bool, as_json: bool) -> None:
    """Read and referee one game, storing nothing."""
    from hexreplay import reports
    from hexreplay.importing import check_logs

    logs, module_file, problems = _open(files, module)
    view, problems = (None, problems) if problems else check_logs(logs, module_file)
    verdicts = reports.verdicts(view) if view else {"findings": [], "combats": [], "pending": []}
    # Findings name files as the archive would store them; here they can be as they were given.
    given = {log.label: log.name for log in logs}
    for finding in verdicts["findings"]:
        finding["file"] = given.get(finding["file"], finding["file"])
    levels = Counter(finding["level"] for finding in verdicts["findings"])
    if as_json:
        print_json({"problems": problems, **verdicts, "board": view and reports.position(view)})
    else:
        for each in verdicts["findings"]:
            say("{file}, line {line}: {level}, rule {rule}: {message}".format(**each))
        _print_problems(problems)
    if view and not (problems or as_json):
        for choice in verdicts["pending"]:
            say(f"Pending: {choice}")
        tally = [counted(levels[level], level) for level in ("breach", "doubt")]
        verdict = ", ".join([*tally, f"{levels['unchecked']} unchecked"])
        say(f"{counted(view.last, 'step')} read: {verdict if view.setting else 'not refereed'}.")
    raise SystemExit(1 if problems or (strict and levels["breach"]) else 0)


@click.command()
@json_option
def titles(as_json: bool) -> None:
    """List the titles, their scenarios, and how each rule is covered."""
    from hexreplay import reports

    if as_json:
        print_json(reports.titles())
        return
    for title in reports.titles():
        say(f"{title['name']} ({title['id']})")
        print_table(("", each["id"], each["name"]) for each in title["scenarios"])
        by_status: dict[str, list[str]] = {}
        for rule in title["rules"]:
            by_status.setdefault(rule["status"], []).append(rule["rule"])
        for status, rules in sorted(by_status.items()):
            text = f"{status} ({len(rules)}): {' '.join(rules)}"
            click.echo(click.wrap_text(text, 96, initial_indent="  ", subsequent_indent="    "))
        say("")


@click.command()
@click.argument("title")
@click.argument("scenario")
@click.option(
    "--seed", type=int, default=1, show_default=True, help="The same seed plays the same game."
)
def simulate(title: str, scenario: str, seed: int) -> None:
    """Print a whole machine-played game as a log."""
    from hexreplay.resources import library
    from hexreplay_engine import simulation
    from hexreplay_engine.notation.header import find_scenario
    from hexreplay_engine.rules.registry import RULEBOOKS

    try:
        if (title_id := title.lower().replace(" ", "-")) not in RULEBOOKS:
            raise unknown("a title", title, RULEBOOKS)
        data = library().title(title_id)
        if (scenario_id := find_scenario(data, scenario)) not in data.scenarios:
            raise unknown("a scenario that has forces to play with", scenario, data.scenarios)
    except UnreadableError as error:
        raise click.UsageError(str(error)) from error
    click.echo(simulation.simulate(library(), title_id, scenario_id, seed), nl=False)


COMMANDS = (import_, check, titles, simulate)
