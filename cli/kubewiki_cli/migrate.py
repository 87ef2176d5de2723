"""kubewiki migrate"""

import click


@click.command("migrate")
def command() -> None:
    """Bring the database's schema up to date.

    Every other command does so too when it starts.
    """
    from kubewiki_cli.session import with_database

    async def report(_: object) -> None:
        click.echo("The schema is up to date.", err=True)

    with_database(report)
