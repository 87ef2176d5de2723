"""The OpenAPI document, made from the route table."""

import inspect
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from kubewiki_api.failures import Failure
from kubewiki_api.routing import Route

Json = dict[str, Any]
Refs = Mapping[tuple[Any, JsonSchemaMode], Json]


def template(route: Route) -> str:
    """The path, without the patterns of its parameters."""
    return re.sub(r"\{(\w+):[^}]*\}", r"{\1}", route.path)


def document(routes: Sequence[Route]) -> Json:
    routes = [route for route in routes if route.documented]
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(Failure, "validation")]
    models += [(model, "validation") for r in routes if (model := r.body or r.form)]
    models += [(route.response, "serialization") for route in routes if route.response]
    refs, schemas = models_json_schema(models, ref_template="#/components/schemas/{model}")
    paths: Json = {}
    for route in routes:
        paths.setdefault(template(route), {})[route.method.lower()] = _operation(route, refs)
    return {
        "openapi": "3.1.0",
        "info": {"title": "kubewiki", "version": version("kubewiki")},
        "paths": paths,
        "security": [{}, {"bearer": []}],
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, refs: Refs) -> Json:
    result = {"schema": refs[route.response, "serialization"]} if route.response else {}
    content = {} if route.status == 204 else {"content": dict.fromkeys(route.media, result)}
    failure = {"application/json": {"schema": refs[Failure, "validation"]}}
    operation = {
        "operationId": route.handler.__name__,
        "description": inspect.getdoc(route.handler) or "",
        "parameters": _parameters(route),
        "responses": {
            str(route.status): {"description": "Done.", **content},
            "default": {"description": "A failure.", "content": failure},
        },
    }
    if model := route.body or route.form:
        kind = "application/json" if route.body else "multipart/form-data"
        schema = {"schema": refs[model, "validation"]}
        operation["requestBody"] = {"required": True, "content": {kind: schema}}
    return operation


def _parameters(route: Route) -> list[Json]:
    schema = route.params.model_json_schema() if route.params else {"properties": {}}
    return [
        {
            "name": name,
            "in": "path" if f"{{{name}}}" in template(route) else "query",
            "required": name in schema.get("required", ()),
            "description": field.get("description", ""),
            # A parameter that may be null is simply left out.
            "schema": field["anyOf"][0] if "anyOf" in field else field,
        }
        for name, field in schema["properties"].items()
    ]
