"""The quick way through JSON Lines whose records are flat and list their keys in one order, as exports do."""

import json
import re
from itertools import chain

import polars as pl

_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u(?:[0-9a-ce-fA-CE-F][0-9a-fA-F]{3}|[dD][0-7][0-9a-fA-F]{2}))*"'
_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"
_KEY = re.compile(r"\w[\w .-]*")
_MOST_KEYS = 100
_SAMPLE = 200


def read_flat_lines(text: str) -> pl.DataFrame | None:
    """A row of text for each line, or None unless every line is a flat object with some of the keys of an early one."""
    lines = pl.Series([text.removesuffix("\n")]).str.split("\n")[0]
    try:
        early = [json.loads(line) for line in lines.head(_SAMPLE)]
    except ValueError, RecursionError:
        return None
    if not all(isinstance(record, dict) for record in early):
        return None
    fullest = max(early, key=len)
    if not (0 < len(fullest) <= _MOST_KEYS and all(map(_KEY.fullmatch, fullest))):
        return None
    labels = {key: f'"{pl.escape_regex(key)}": ?' for key in fullest}
    pairs = "".join(
        f"(?:{label}(?:{_STRING}|{_NUMBER}|true|false|null)(?:, ?|\\}}\\r?$))?" for label in labels.values()
    )
    if not (lines.str.contains(rf"^\{{{pairs}$") & lines.str.contains(r"\}\r?$")).all():
        return None
    try:
        frame = pl.read_ndjson(text.encode(), schema=dict.fromkeys(chain.from_iterable(early), pl.String))
    except pl.exceptions.PolarsError:  # a number too large for it
        return None
    # Polars respells all but plain whole numbers, so those are taken from the line. Inside a string, a label's quotes
    # would be escaped.
    return frame.with_columns(
        lines.str.extract(f"[{{, ]{label}({_NUMBER})").fill_null(frame[key]).alias(key)
        for key, label in labels.items()
        if lines.str.contains(f"{label}(?:-0|-?[0-9]+[.eE]|-?[0-9]{{16}})").any()
    )
