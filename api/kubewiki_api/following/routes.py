"""Every route of following."""

from kubewiki_api.following import feeds, pages, recommendations, rest

routes = [*feeds.routes, *rest.routes, *recommendations.routes, *pages.routes]
