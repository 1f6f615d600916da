"""`halver user`"""

from typing import Annotated

import typer

from halver.cli.shared import open_workspace

app = typer.Typer(help="Add accounts and let them in.", no_args_is_help=True)

_Name = Annotated[str, typer.Argument(help="The account's name.")]


@app.command()
def add(
    name: _Name,
    admin: Annotated[bool, typer.Option("--admin", help="May work in every project.")] = False,
) -> None:
    """Add an account. It has no password yet: sign it in with a link."""
    from halver.accounts import users

    with open_workspace().database.write() as session:
        user = users.add(session, name, admin)
    print(f"Added {user.name}.")


@app.command()
def link(name: _Name) -> None:
    """Print a one-time sign-in link, which also resets a forgotten password."""
    from halver.accounts import address, credentials, users

    workspace = open_workspace()
    with workspace.database.write() as session:
        user = users.named(session, name)
        url = credentials.sign_in_link(session, user, address.last_served(workspace.settings))
    print(url)


@app.command()
def token(name: _Name) -> None:
    """Print a new API token."""
    from halver.accounts import credentials, users
    from halver.store.people import CredentialKind

    with open_workspace().database.write() as session:
        secret = credentials.issue(session, users.named(session, name).id, CredentialKind.TOKEN)
    print(secret)
