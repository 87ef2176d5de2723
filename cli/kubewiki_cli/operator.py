"""kubewiki operator"""

import click


@click.command("operator")
def command() -> None:
    """Run the Kubernetes operator. The chart starts this."""
    from kubewiki_operator.main import main

    main()
