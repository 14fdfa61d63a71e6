"""Commands that read logs: import, check."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from glob import glob
from typing import TYPE_CHECKING, Any

import click

from hexreplay.cli.common import json_option, opened_archive, print_json, say, storage_config, warn
from hexreplay.cli.vassal import print_joins
from hexreplay.gc_tuning import collect_seldom
from hexreplay_engine.problems import Problem, UnreadableError, counted, listed

if TYPE_CHECKING:
    from hexreplay.ingest.unpacking import Upload

files_argument = click.argument("files", nargs=-1, required=True, metavar="FILE...")
module_option = click.option(
    "--module", "modules", multiple=True, metavar="FILE", help="The VASSAL module, or an extension."
)
title_option = click.option(
    "--title", default="", metavar="TITLE", help="For a log that has no Title line."
)
scenario_option = click.option(
    "--scenario", default="", metavar="SCENARIO", help="For a log that has no Scenario line."
)


def _expand(name: str) -> list[str]:
    """Return the files that a name with wildcards stands for, since Windows' shells do not."""
    if os.path.lexists(name):
        return [name]
    return sorted(glob(name.replace("[", "[[]"))) or [name]  # noqa: PTH207


def _open(names: Sequence[str], stack: ExitStack, problems: list[Problem]) -> list[Upload]:
    from hexreplay.ingest.unpacking import uploads_from_path

    uploads = []
    for name in (each for pattern in names for each in _expand(pattern)):
        try:
            uploads += uploads_from_path(name, stack)
        except OSError as error:
            problems.append(Problem(name, None, f"The file cannot be opened: {error.strerror}."))
        except UnreadableError as error:
            problems.append(Problem(name, None, str(error)))
    return uploads


def _print_progress(done: int, total: int, doing: str) -> None:
    if total > 1:
        say(f"[{min(done + 1, total)}/{total}] {doing}", err=True)


@click.command("import")
@files_argument
@module_option
@title_option
@scenario_option
@click.option("--into", metavar="GAME", help="Add logs, or a VASSAL module, to this game.")
@click.option("--new", is_flag=True, help="Keep a log apart from any game that it would continue.")
@click.option("--partial", is_flag=True, help="Store a log as far as its first problem.")
@click.option("--owner", metavar="NAME", help="Import as this member.")
@json_option
def import_(
    files: Sequence[str],
    modules: Sequence[str],
    into: str | None,
    new: bool,
    owner: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Store games from typed logs, mail, tables or VASSAL logs. A repeat adds nothing."""
    from hexreplay.ingest.importing import import_logs
    from hexreplay.ingest.options import NEW_GAME, ImportOptions
    from hexreplay.ingest.outcome import ImportOutcome

    collect_seldom()
    if new and into:
        raise click.UsageError("Give --new or --into, not both.")
    into = NEW_GAME if new else into
    outcome = ImportOutcome()
    stack = click.get_current_context().with_resource(ExitStack())
    logs, given = (_open(names, stack, outcome.problems) for names in (files, modules))
    if not outcome.problems:
        with opened_archive(games=[]) as archive:
            if owner:
                from hexreplay.auth.accounts import Accounts
                from hexreplay.auth.authorization import for_visitor
                from hexreplay.auth.visitor_access import VisitorAccess

                archive = for_visitor(VisitorAccess(archive, Accounts(archive.log).named(owner)))
            chosen = ImportOptions(**options)
            outcome = import_logs(archive, logs, given, into, _print_progress, chosen)
    if as_json:
        print_json(outcome.as_json())
    else:
        for game in outcome.games:
            say(f"{game.id}: {counted(game.steps, 'step')}, {game.added:,} of them new")
            if len(outcome.logs.get(game.id, ())) > 1:
                print_joins(outcome.logs[game.id])
        warn(outcome.notes)
        if outcome.skipped:
            say(f"Not logs, and so passed over: {listed(outcome.skipped)}", err=True)
        warn(outcome.problems)
    raise SystemExit(1 if outcome.problems else 0)


@click.command()
@files_argument
@module_option
@title_option
@scenario_option
@click.option("--strict", is_flag=True, help="Exit 1 if a rule was broken.")
@json_option
def check(
    files: Sequence[str], modules: Sequence[str], strict: bool, as_json: bool, **options: Any
) -> None:
    """Read and referee one game, storing nothing."""
    from hexreplay.ingest.importing import check_logs
    from hexreplay.ingest.options import ImportOptions
    from hexreplay.schemas import games
    from hexreplay.schemas.results import CheckResult

    collect_seldom()
    problems: list[Problem] = []
    stack = click.get_current_context().with_resource(ExitStack())
    logs, module_files = (_open(names, stack, problems) for names in (files, modules))
    view = None
    if not problems:
        # An archive's packs and titles count, but checking must not make an archive.
        library = stack.enter_context(opened_archive()).library if storage_config().exists else None
        chosen = ImportOptions(**options)
        view, problems = check_logs(logs, module_files, stack, _print_progress, library, chosen)
    verdicts = games.verdicts(view) if view else CheckResult(problems, [], [], [], None, None)
    # Findings name files as the archive would store them; here they can be as they were given.
    given = {log.label: log.name for log in logs}
    for finding in verdicts.findings:
        finding.file = given.get(finding.file, finding.file)
    levels = Counter(finding.level for finding in verdicts.findings)
    if as_json:
        report = (verdicts.findings, verdicts.combats, verdicts.pending, verdicts.rolls)
        print_json(CheckResult(problems, *report, games.position(view) if view else None))
    else:
        for each in verdicts.findings:
            say(f"{each.file}, line {each.line}: {each.level}, rule {each.rule}: {each.message}")
        warn(problems)
    if view and not (problems or as_json):
        for choice in verdicts.pending:
            say(f"Pending: {choice}")
        for roll in games.rolls(view).undone:
            say(f"Step {roll.step}: {roll.by or 'someone'} undid a roll of {roll.total}.")
        tally = [counted(levels[level], level) for level in ("breach", "doubt")]
        verdict = ", ".join([*tally, f"{levels['unchecked']} unchecked"])
        say(f"{counted(view.last, 'step')} read: {verdict if view.setup else 'not refereed'}.")
    raise SystemExit(1 if problems or (strict and levels["breach"]) else 0)


COMMANDS = (import_, check)
