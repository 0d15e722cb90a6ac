"""The public surface as plain values, in which every addition is a new key."""

import dataclasses
import inspect
from enum import Enum
from typing import get_args

import typer.main
from fastapi.openapi.utils import get_openapi
from pydantic import BaseModel

from dealer_assist import games, poker
from dealer_assist.app.serving import running
from dealer_assist.cli.app import app_for
from dealer_assist.files.pit_section import PitConfig
from dealer_assist.pit.app import pit_app
from dealer_assist.pit.source import TablePit
from tests.support.http import client


def flags(command=None, name="dealer-assist"):
    command = command or typer.main.get_command(app_for())
    found = {name: {}}
    for position, parameter in enumerate(command.params):
        choices = dict.fromkeys(_choices(parameter.type_descriptor.annotation), True)
        default = getattr(parameter.default, "value", parameter.default)
        about = {"default": default, "multiple": parameter.multiple, "choices": choices}
        about |= {} if parameter.required else {"optional": True}
        for flag in (*parameter.opts, *parameter.secondary_opts):
            found[name][flag if flag.startswith("-") else f"argument {position}"] = about
    for inner_name, inner in getattr(command, "commands", {}).items():
        found |= flags(inner, f"{name} {inner_name}")
    return found


def names():
    return {
        f"{module.__name__}.{name}": _offer_of(getattr(module, name))
        for module in (games, poker)
        for name in module.__all__
    }


def routes(service):
    with running(service) as url, client(url) as session:
        table, pit = (session.get(path).json() for path in ("/openapi.json", "/pit/api/openapi.json"))
    pages = get_openapi(title="Pages", version="1", routes=pit_app(TablePit(service), PitConfig()).routes)
    return {"table": _operations(table), "pit": _operations(pit), "pages": _operations(pages)}


def _choices(kind):
    if inspect.isclass(kind) and issubclass(kind, Enum):
        return [member.value for member in kind]
    return [kind] if isinstance(kind, str) else [each for inner in get_args(kind) for each in _choices(inner)]


def _offer_of(value):
    if inspect.isfunction(inspect.unwrap(value)):
        return {name: place for place, name in enumerate(inspect.signature(value).parameters)}
    if isinstance(value, dict):
        return {key: _offer_of(type(each)) for key, each in value.items()}
    if not inspect.isclass(value) or value is str:
        return {}
    fields = value.model_fields if issubclass(value, BaseModel) else ()
    if dataclasses.is_dataclass(value):
        fields = [field.name for field in dataclasses.fields(value)]
    own = (name for name in dir(value) if not hasattr(BaseModel, name) and not hasattr(str, name))
    return dict.fromkeys((name for name in (*fields, *own) if not name.startswith("_")), True)


def _operations(document):
    """Each route with the paths of all fields that it takes and gives."""

    def fields(schema, path, inside=()):
        if name := schema.get("$ref", "").rpartition("/")[2]:
            if name not in inside:
                yield from fields(document["components"]["schemas"][name], path, (*inside, name))
            return
        properties = schema.get("properties", {})
        path += f"<{tag}>" if (tag := properties.get("type", {}).get("const")) else ""
        yield path
        for key, inner in properties.items():
            yield from fields(inner, f"{path}.{key}", inside)
        for inner in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
            yield from fields(inner, path, inside)
        for key in ("items", "additionalProperties"):
            if isinstance(schema.get(key), dict):
                yield from fields(schema[key], path, inside)

    def of(operation):
        yield from (f"{each['in']} {each['name']}" for each in operation.get("parameters", ()))
        for name, part in (("takes", operation.get("requestBody", {})), *operation["responses"].items()):
            yield name
            for content in part.get("content", {}).values():
                yield from fields(content["schema"], name)

    return {
        f"{method.upper()} {path}": dict.fromkeys(of(operation), True)
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }
