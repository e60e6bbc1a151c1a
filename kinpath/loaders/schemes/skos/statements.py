"""What a node's `statements` hold: how its file differed from the triples that Kinpath would write.

    term      the node's URI, where its id does not give it
    kept      triples that Kinpath does not interpret
    tied      a triple, a line break, and the condition on which it is written: see `writing`
    omitted   triples that Kinpath would write, but that the file did not have

In a triple, `<>` is the node itself.
"""

import json
import re
from dataclasses import dataclass
from urllib.parse import quote

_URI = re.compile(r'(?:[A-Za-z][A-Za-z0-9+.-]*:/|(?:urn|tag|info|doi|mailto):)[^\x00-\x20<>"{}|\\^`]*')
_BLANK = re.compile(r"_:b[0-9]+")
ITSELF = "<>"


@dataclass(frozen=True, slots=True)
class Statements:
    term: str | None = None
    kept: tuple[str, ...] = ()
    tied: tuple[str, ...] = ()
    omitted: tuple[str, ...] = ()

    @staticmethod
    def from_json(text: str | None) -> Statements:
        stored = json.loads(text) if text else {}
        return Statements(stored.get("term"), *(tuple(stored.get(name, ())) for name in ("kept", "tied", "omitted")))

    def to_json(self) -> str:
        given = {name: value for name in self.__slots__ if (value := getattr(self, name))}
        return _json(given)


_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def is_uri(text: str) -> bool:
    return _URI.fullmatch(text) is not None


def with_uri(uri: str) -> str:
    """The statements of a node of which only the URI is known."""
    return Statements(f"<{uri}>").to_json()


def unpacked(triple: str, term: str) -> str:
    """`triple`, with `term` for the node itself."""
    if triple.startswith(ITSELF):
        triple = term + triple.removeprefix(ITSELF)
    return triple.removesuffix(ITSELF) + term if triple.endswith(ITSELF) else triple


def scheme_term(id: str, statements: str | None) -> str:
    return Statements.from_json(statements).term or f"<urn:kinpath:{quote(id, safe='')}>"


def concept_term(id: str, statements: str | None, scheme: str) -> str:
    """A concept's URI is the one that its file gave, else its id, else its id under the term of its `scheme`."""
    if statements and '"term":' in statements and (term := Statements.from_json(statements).term):
        return term
    if is_uri(id):
        return f"<{id}>"
    if _BLANK.fullmatch(id):
        return id
    base = "urn:kinpath:unnamed" if scheme.startswith("_:") else scheme[1:-1]
    joint = "" if base.endswith(("/", "#", ":")) else ":" if base.startswith("urn:") else "/"
    name = quote(id, safe="")
    return f"<{base}{joint}{name if name.strip('.') else name.replace('.', '%2E')}>"
