"""XML that cannot grow: a document type, which is where entities are declared, is refused before anything expands."""

from contextlib import suppress
from typing import NoReturn
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers import expat

from kinpath.errors import BadFile
from kinpath.loaders.memory import uncollected

MOST_TAGS = 10_000_000
"""A tree takes many times the memory of short tags, so the limit on size alone would not bound it."""


class _RootReached(Exception):
    """No document type can follow."""


def parse_xml(data: bytes) -> Element:
    def refuse(*_: object) -> NoReturn:
        raise BadFile("it has a DOCTYPE, which this kind of XML never needs")

    def stop(*_: object) -> NoReturn:
        raise _RootReached

    if data.count(b"<") > MOST_TAGS:
        raise BadFile(f"it has more than {MOST_TAGS:,} XML tags; split it")
    data, prologue = data.lstrip(), expat.ParserCreate()
    prologue.StartDoctypeDeclHandler, prologue.StartElementHandler = refuse, stop
    try:
        with suppress(_RootReached):
            prologue.Parse(data, True)
        with uncollected():
            return fromstring(data)
    except (expat.ExpatError, ParseError, LookupError, ValueError) as error:
        raise BadFile(f"it is not well-formed XML ({error})") from None
