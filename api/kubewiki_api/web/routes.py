"""Every route of the reader."""

from kubewiki_api.web import assets, home, pages

routes = [*assets.routes, *home.routes, *pages.routes]
