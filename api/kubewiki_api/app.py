"""The application: every folder's routes, over the services that they share."""

from functools import partial

from aiohttp import web

from kubewiki.reading.access import ANONYMOUS, OWNER, Caller
from kubewiki.reading.library import Library
from kubewiki.store.database import Database
from kubewiki_api import failures, probes
from kubewiki_api.builder import Builder
from kubewiki_api.dispatch import dispatch
from kubewiki_api.rest import pages, repositories
from kubewiki_api.routing import SERVICES, Route, Services
from kubewiki_api.settings import Settings

ROUTES: list[Route] = [
    *probes.routes,
    *repositories.routes,
    *pages.routes,
]


def create_app(settings: Settings, database: Database, builder: Builder | None) -> web.Application:
    async def admit(request: web.Request, route: Route) -> Caller:
        return ANONYMOUS if settings.cluster else OWNER

    app = web.Application(middlewares=[failures.middleware])
    app[SERVICES] = Services(settings, database, Library(database), builder)
    for route in ROUTES:
        for method in ("GET", "HEAD") if route.method == "GET" else (route.method,):
            app.router.add_route(method, route.path, partial(dispatch, route, admit))
    return app
