"""Creates the chart's generated Secret. A template cannot: two renders must be identical."""

import secrets
from http import HTTPStatus

import click


@click.command("bootstrap", hidden=True)
@click.argument("namespace")
@click.argument("name")
def command(namespace: str, name: str) -> None:
    """Create the Secret NAME with a database password and an encryption key, unless it exists."""
    import asyncio

    asyncio.run(_create(namespace, name))


async def _create(namespace: str, name: str) -> None:
    from kubewiki_operator.cluster import SECRETS, ApiError, connect

    # No release labels and no owner, so that neither Helm nor Argo CD ever prunes it.
    keys = {key: secrets.token_hex(32) for key in ("database-password", "encryption-key")}
    async with connect() as cluster:
        try:
            await cluster.create(
                SECRETS, namespace, {"metadata": {"name": name}, "stringData": keys}
            )
        except ApiError as error:
            if error.status != HTTPStatus.CONFLICT:
                raise
