"""kubewiki serve"""

import click


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8080, show_default=True, type=click.IntRange(0, 65535))
def command(host: str, port: int) -> None:
    """Serve the wikis: the reader, REST and MCP."""
    import asyncio

    asyncio.run(_serve(host, port))


async def _serve(host: str, port: int) -> None:
    import asyncio
    import signal
    from contextlib import closing

    from kubewiki import logs
    from kubewiki.store.database import Database
    from kubewiki_api.chat import providers
    from kubewiki_api.server import serving

    logs.configure()
    with closing(Database.from_environment()) as database:
        async with serving(
            database, host=host, port=port, chat=providers.from_environment()
        ) as url:
            stop = asyncio.Event()
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
            click.echo(f"Serving on {url}", err=True)
            await stop.wait()
