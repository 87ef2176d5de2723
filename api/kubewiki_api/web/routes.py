"""Every route of the reader."""

from kubewiki_api.web import assets, connect, corrections, explore, home, pages

routes = [
    *assets.routes,
    *home.routes,
    *pages.routes,
    *explore.routes,
    *corrections.routes,
    *connect.routes,
]
