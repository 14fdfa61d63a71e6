"""The command that writes a game out."""

from pathlib import Path

import click

from hexreplay.cli.common import (
    branch_option,
    fail,
    opened_archive,
    step_option,
)


@click.command()
@click.argument("game")
@click.option("--format", "form", type=click.Choice(["log"]), required=True)
@step_option
@branch_option
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Default: standard output.")
def export(game: str, form: str, step: int | None, branch: str | None, output: Path | None) -> None:
    """Write a game out, up to a step."""
    from hexreplay.publishing import exports

    with opened_archive() as archive:
        data = {"log": exports.as_log}[form](archive.view(game, branch), step).encode()
    if not output:
        click.echo(data, nl=False)
        return
    try:
        output.write_bytes(data)
    except OSError as error:
        fail(f"{output} cannot be written: {error.strerror}.")


COMMANDS = (export,)
