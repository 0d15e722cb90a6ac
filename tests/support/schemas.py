"""Requests made from an OpenAPI schema: of the right shape, with one awkward value in them."""

import json
import re
from urllib.parse import quote

# The first of each is the likeliest to hurt, and goes into every field.
TEXTS = (
    *(
        "a\ud800",
        "\udfff",
        "",
        " ",
        "\0",
        "x" * 3000,
        "é😀\u202e",
        "²",
        "٣",
        "-1",
        "9" * 30,
        "1e999",
        "nan",
        "%",
    ),
    *(
        "..%2F",
        "<b>'\"",
        "a\r\nb: c",
        "{0}{x}",
        "0001-01-01",
        "9999-12-31",
        f"1:{'9' * 20}:{'a' * 16}",
        "Ks Ks",
    ),
)
NUMBERS = (10**400, 0, -1, 8, 2**31, 2**63 - 1, 2**63, -(2**63) - 1)
MISFITS = (None, True, 0.5, float("nan"), float("inf"), [], {}, [[]], {"\ud800": 1})


class Requests:
    """`known` gives values by a field's name that get a request past the first checks."""

    def __init__(self, document, known, random, others):
        """`others` is the share of the remaining awkward values that each field gets."""
        self._document, self._known, self._random, self._others = document, known, random, others

    def operations(self):
        for path, methods in self._document["paths"].items():
            for method, operation in methods.items():
                yield method.upper(), path, operation

    def variants(self, path, operation):
        """For each shape of the body a plain request, and awkward ones for each value in it."""
        parameters = operation.get("parameters", ())
        content = operation.get("requestBody", {}).get("content", {})
        media_type, body = next(iter(content.items()), (None, None))
        before = None
        for plain_body in self._plain(body["schema"], "") if body else [None]:
            plain = {"path": {}, "query": {}, "body": plain_body}
            for each in parameters:
                if each.get("required"):
                    plain[each["in"]][each["name"]] = self._plain(each["schema"], each["name"])[0]
            yield self._arguments(path, media_type, plain)
            for each in () if before else parameters:
                for value in self._awkward(self._plain(each["schema"], each["name"])[0]):
                    changed = plain[each["in"]] | {each["name"]: value}
                    yield self._arguments(path, media_type, plain | {each["in"]: changed})
            for changed in self._spoilt(plain_body, before) if body else ():
                yield self._arguments(path, media_type, plain | {"body": changed})
            before = plain_body

    def _plain(self, schema, name):
        """One value for each member of a tagged union in it."""
        if "$ref" in schema:
            return self._plain(
                self._document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], name
            )
        if "const" in schema:
            return [schema["const"]]
        if name in self._known:
            return [self._known[name]]
        if "oneOf" in schema:
            return [value for member in schema["oneOf"] for value in self._plain(member, name)]
        if "anyOf" in schema:
            return self._plain(schema["anyOf"][0], name)
        if "enum" in schema:
            return [self._random.choice(schema["enum"])]
        if "properties" in schema:
            fields = {key: self._plain(each, key) for key, each in schema["properties"].items()}
            shapes = max(map(len, fields.values()), default=1)
            return [{key: each[n % len(each)] for key, each in fields.items()} for n in range(shapes)]
        match schema.get("type"):
            case "array":
                return [self._plain(schema.get("items", {}), name)[:1]]
            case "object":
                return [{"500": 1}]
            case "integer" | "number":
                return [max(1, int(schema.get("minimum", 1)))]
            case "boolean":
                return [schema.get("default", True)]
        return ["plain"]

    def _spoilt(self, value, before=None):
        """But for the fields that the shape before had alike."""
        if isinstance(value, dict):
            for key, inner in value.items():
                if before and before.get(key) == inner:
                    continue
                yield from (value | {key: changed} for changed in self._spoilt(inner))
                if key.isdigit():
                    yield from ({str(changed): inner} for changed in self._awkward(1) + self._awkward(""))
        elif isinstance(value, list) and value:
            yield from ([changed] for changed in self._spoilt(value[0]))
        else:
            yield from self._awkward(value)

    def _awkward(self, value):
        first, *others = *(NUMBERS if isinstance(value, int) else TEXTS), self._random.choice(MISFITS)
        return [first, *(each for each in others if self._random.random() < self._others)]

    def _arguments(self, path, media_type, parts):
        url = re.sub(r"\{(\w+)\}", lambda found: _quoted(parts["path"][found[1]]), path)
        url += f"?{_form(parts['query'])}" * bool(parts["query"])
        if media_type is None:
            return {"url": url}
        content = json.dumps(parts["body"]) if "json" in media_type else _form(parts["body"])
        return {"url": url, "content": content, "headers": {"Content-Type": media_type}}


def _quoted(value):
    return quote(str(value), safe="", errors="surrogatepass")


def _form(fields):
    return "&".join(f"{name}={_quoted(value)}" for name, value in fields.items())
