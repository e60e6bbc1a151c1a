"""How several values share a cell of a scheme's table, in both directions."""

import json
import re
from collections.abc import Sequence

SEPARATOR = "|"

_AWKWARD = re.compile(r'^\s|\s$|^$|^\[\s*"|[\x00-\x08\x0b-\x1f]|_x[0-9A-Fa-f]{4}_')
_COST = re.compile(r"(.*\S) ?\(cost ([^()]*)\)", re.DOTALL | re.IGNORECASE)
_LANGUAGE = re.compile(r"(.*?) ?@([A-Za-z]{1,8}(?:[-_][A-Za-z0-9]{1,8})*)")


def joined(values: Sequence[str], *, separated: bool) -> str | None:
    """The cell for `values`: plain text if that reads back the same, otherwise a JSON array."""
    if not values:
        return None
    plain = not any(SEPARATOR in value or "\n" in value for value in values) if separated else len(values) == 1
    if plain and not any(map(_AWKWARD.search, values)):
        return f" {SEPARATOR} ".join(values)
    return re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", r"\\u005f", json.dumps(list(values), ensure_ascii=False))


def split(cell: str | None, separator: str | None = None) -> list[str]:
    """The values in a cell, parted by `separator` or by lines. With no `separator`, only a JSON array holds several."""
    if cell is None:
        return []
    if cell.startswith('["'):
        try:
            values = json.loads(cell)
            "".join(values).encode()
            return list(values)
        except ValueError, TypeError, RecursionError:
            pass  # text that only begins like an array
    if not separator:
        return [cell]
    return [value for part in cell.replace("\n", separator).split(separator) if (value := part.strip())]


def as_whole(name: str) -> str:
    """`12` for `12.0`, which is how pandas writes a column of ids that has gaps."""
    return re.sub(r"^(-?[0-9]+)[.,]0$", r"\1", name)


def with_cost(id: str, cost: float | None) -> str:
    return id if cost is None else f"{id} (cost {cost!r})"


def without_cost(value: str) -> tuple[str, str | None]:
    match = _COST.fullmatch(value) if value.endswith(")") else None
    return (match[1], match[2]) if match else (value, None)


def with_language(header: str, language: str) -> str:
    return f"{header}@{language}" if language else header


def without_language(header: str) -> tuple[str, str]:
    match = _LANGUAGE.fullmatch(header)
    return (match[1], match[2]) if match else (header, "")
