"""kubewiki runner"""

import click


@click.command("runner")
def command() -> None:
    """Do one run, as a Job's pod. The operator starts this."""
    from kubewiki_runner.main import main

    raise SystemExit(main())
