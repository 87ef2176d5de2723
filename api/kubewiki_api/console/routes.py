"""Every route of the console."""

from kubewiki_api.console import adding, keys, providers, repositories, rights, runs, usage

routes = [
    *repositories.routes,
    *adding.routes,
    *runs.routes,
    *providers.routes,
    *usage.routes,
    *keys.routes,
    *rights.routes,
]
