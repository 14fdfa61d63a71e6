"""The administrator's commands: user, share."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from hexreplay.cli.common import fail, json_option, opened_archive, print_json, print_table, say

if TYPE_CHECKING:
    from hexreplay.auth.accounts import Accounts
    from hexreplay.store.records import Visibility

name_argument = click.argument("name")


@contextmanager
def _accounts() -> Iterator[Accounts]:
    from hexreplay.auth.accounts import Accounts

    with opened_archive() as archive:
        yield Accounts(archive.log)


def _read_password() -> str:
    """Ask for a password. It is never an argument, which others on the machine could read."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    try:
        return sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        fail("The password on standard input is not UTF-8. Type it at the prompt instead.")


@click.group()
def user() -> None:
    """Look after the accounts. With the first one, the site begins to ask who is reading."""


@user.command()
@name_argument
@click.option("--admin", is_flag=True, help="The first account always is.")
def add(name: str, admin: bool) -> None:
    """Open an account. The password is asked for, or read from standard input."""
    with _accounts() as accounts:
        first, account = not accounts.exist(), accounts.open(name, _read_password(), admin)
    say(f"{account.name} is now {'an administrator' if account.admin else 'a member'}.")
    if first:
        say("Everything in the archive is now private, until an administrator shares it.")


@user.command("list")
@json_option
def list_users(as_json: bool) -> None:
    """List the accounts."""
    from hexreplay.schemas.results import ListedAccount

    with _accounts() as accounts:
        found = accounts.all()
    if as_json:
        print_json([ListedAccount(a.name, a.admin, a.disabled) for a in found])
    elif found:
        print_table((a.name, "administrator" * a.admin, "disabled" * a.disabled) for a in found)
    else:
        say("This archive has no accounts.")


@user.command()
@click.option("--reset", default="", metavar="NAME", help="For this member to choose a password.")
@click.option("--url", default="http://127.0.0.1:8000", envvar="HEXREPLAY_URL", help="The site's.")
def invite(reset: str, url: str) -> None:
    """Print a link with which one person can join."""
    with _accounts() as accounts:
        say(f"{url.rstrip('/')}/join/{accounts.invite('', reset)}")


@user.command()
@name_argument
def password(name: str) -> None:
    """Set a member's password, which signs them out everywhere."""
    with _accounts() as accounts:
        say(f"{accounts.set_password(name, _read_password()).name} has a new password.")


@user.command("set")
@name_argument
@click.option("--admin/--member", default=None)
@click.option("--disabled/--enabled", default=None, help="What they own is kept.")
@click.option(
    "--quota", type=click.IntRange(0, 10**9), metavar="MB", help="Their share of the disk."
)
def change_account(name: str, admin: bool | None, disabled: bool | None, quota: int | None) -> None:
    """Change what an account is."""
    if admin is None and disabled is None and quota is None:
        raise click.UsageError("Give --admin, --member, --disabled, --enabled or --quota.")
    with _accounts() as accounts:
        accounts.change(name, admin, disabled, quota)


@user.command()
@name_argument
@click.option("--label", default="", help="What it is for.")
@click.option("--revoke-all", is_flag=True, help="End the member's tokens instead.")
def token(name: str, label: str, revoke_all: bool) -> None:
    """Print a new API token. It is not shown again."""
    with _accounts() as accounts:
        name = accounts.named(name).name
        if not revoke_all:
            say(accounts.issue_token(name, label))
        for each in accounts.tokens(name) if revoke_all else ():
            accounts.revoke_token(name, each.digest)


@click.command()
@click.argument("thing", metavar="GAME|SLUG|TITLE/PACK")
@click.option("--visibility", type=click.Choice(["private", "unlisted", "public"]))
@click.option("--owner", metavar="NAME", help="The former owner stays on as a co-editor.")
@click.option("--editor", "editors", multiple=True, metavar="NAME", help="Replaces the co-editors.")
@click.option("--seat", "seats", multiple=True, metavar="NAME=SIDE", help="Replaces the seats.")
@json_option
def share(
    thing: str,
    visibility: Visibility | None,
    owner: str | None,
    editors: tuple[str, ...],
    seats: tuple[str, ...],
    as_json: bool,
) -> None:
    """Show or change who can see and edit a game, an article or a pack."""
    from hexreplay.auth import sharing
    from hexreplay.store.articles import is_slug

    seated = {name: side for name, _, side in (each.partition("=") for each in seats if each)}
    change = sharing.SharingChange(
        visibility,
        owner,
        list(filter(None, editors)) if editors else None,
        seated if seats else None,
    )
    with opened_archive() as archive:
        if "/" in thing:
            named = sharing.pack(*thing.split("/", 1))
        else:
            named = (sharing.article if is_slug(archive.log, thing) else sharing.game)(thing)
        shared = sharing.Sharing(archive, named)
        shared.change(change, "")
        state = shared.as_json()
        needed = {game: archive.catalogue.entry(game).summary.name for game in state.private_games}
    if as_json:
        print_json(state)
        return
    grant = shared.grant
    owner = grant.owner or "the administrators"
    say(f"{shared.name} is {grant.visibility}, and belongs to {owner}.")
    print_table([*((name, "co-editor") for name in grant.editors), *grant.seats])
    if state.key:
        say(f"Its link must end in ?key={state.key}")
    for game, name in needed.items():
        say(f"Its readers will not see its figures of the private game {name} ({game}).")


COMMANDS = (user, share)
