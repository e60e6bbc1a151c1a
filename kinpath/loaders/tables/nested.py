"""JSON and JSON Lines: finding the records, and flattening each to cells named by dotted paths."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from json.encoder import encode_basestring
from typing import Any

import polars as pl

from kinpath.errors import BadFile, unknown
from kinpath.loaders.memory import uncollected
from kinpath.loaders.tables.flat_lines import read_flat_lines
from kinpath.loaders.tables.grid import TOP_ROWS, find_header, no_header, to_table
from kinpath.loaders.tables.table import Reading, Table, blanks_to_null, distinct_names

_SPACE = re.compile(r"[\s\ufeff\x1a\x1e]*")
_WRAPPERS = {"data", "info", "links", "meta", "metadata", "pagination", "response", "result", "results"}
_Column = tuple[str, list[Any]]


def read_json(text: str, reading: Reading, notes: list[str], *, lines: bool) -> Table:
    if lines and (flat := read_flat_lines(text)) is not None:
        reading.enforce_cells(*flat.shape)
        return _table(flat, flat.columns, pl.int_range(1, flat.height + 1, eager=True), reading, notes)
    try:
        with uncollected():
            values, numbers = _parse(text, reading.name)
        if not values and not (lines and reading.expect):  # JSON Lines has no other way to write no records
            raise BadFile(f"{reading.name} is empty. It needs a JSON object for each record.")
        if len(values) == 1 and not (lines and isinstance(values[0], dict)):
            values = _find_records(values[0], reading, notes)
            numbers = list(range(1, len(values) + 1))
        if values and all(isinstance(value, list) for value in values):
            return _from_arrays(values, reading, notes)
        with uncollected():
            return _from_objects(values, numbers, reading, notes)
    except RecursionError:
        raise BadFile(f"{reading.name} is nested too deeply to be a table. Export flatter records.") from None
    except UnicodeEncodeError as error:
        half = error.object[error.start]
        raise BadFile(f"{reading.name} holds half of a character, {half!r}. Remove it, or export again.") from None


def _parse(text: str, name: str) -> tuple[list[Any], list[int]]:
    """Each top-level value, with its numbers left as text, and the line that it starts on."""
    values, lines, line, counted = [], [], 1, 0

    def distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(result := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise BadFile(f"{name}, from line {line}: an object has the key {key!r} twice. Rename or remove one.")
        return result

    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=lambda _: None, object_pairs_hook=distinct, strict=False
    )
    position, line_end = 0, "\n" if "\n" in text else "\r"
    try:
        while (space := _SPACE.match(text, position)) and (start := space.end()) < len(text):
            line, counted = line + text.count(line_end, counted, start), start
            value, position = decoder.raw_decode(text, start)
            values.append(value)
            lines.append(line)
    except json.JSONDecodeError as error:
        where = f"{name}, line {error.lineno}, column {error.colno}"
        raise BadFile(f"{where}: not valid JSON ({error.msg}). Correct it, or export the file again.") from None
    return values, lines


def _find_records(document: Any, reading: Reading, notes: list[str]) -> list[Any]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        raise BadFile(f"{reading.name} holds one value, not a table. It needs a JSON object for each record.")
    found = dict(_lists(document, ""))
    if reading.sheet is not None:
        if reading.sheet not in found:
            raise BadFile(f"{reading.name}: {unknown('list', reading.sheet, found)}")
        return found[reading.sheet]

    def hits(records: list[Any]) -> int:
        top = [record for record in records[:TOP_ROWS] if isinstance(record, dict)]
        return reading.hits(path for path, _ in _columns(top, "", reading))

    path = max(found, key=lambda path: (hits(found[path]), len(found[path])), default=None)
    if path is None or hits([document]) > hits(found[path]):
        return [document]
    if path:
        others = ", ".join(repr(other) for other in islice(found, 10) if other != path)
        notes.append(
            f"Read the records under {path!r}" + (f", not {others}. Set `sheet` for those." if others else ".")
        )
    return found[path]


def _lists(value: dict[str, Any], path: str) -> Iterator[tuple[str, list[Any]]]:
    """Each list of records inside a wrapping object, by its path. An object keyed by id counts as one."""
    if isinstance(value.get("columns"), list) and isinstance(data := value.get("data"), list):
        names = value["columns"]
        if all(isinstance(name, str) for name in names) and all(isinstance(row, list) for row in data):
            yield _joined(path, "data"), [names, *data]
            return
    keyed = bool(value) and all(isinstance(item, dict) for item in value.values())
    keys = Counter(chain.from_iterable(value.values())) if keyed else Counter()
    alike = len(value) > 1 and 2 * max(keys.values(), default=0) > len(value) and not _WRAPPERS.issuperset(value)
    inner: list[tuple[str, list[Any]]] = []
    if not alike:
        for key, item in value.items():
            if isinstance(item, dict):
                inner.extend(_lists(item, _joined(path, key)))
            elif isinstance(item, list) and all(isinstance(record, dict | list) for record in item[:1]):
                inner.append((_joined(path, key), item))
    yield from inner
    if keyed and not any(records for _, records in inner):
        name = next(name for name in ("id", "key", "_" * max(map(len, keys), default=0) + "key") if name not in keys)
        yield path, [{name: key, **item} for key, item in value.items()]


def _joined(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key


def _from_arrays(rows: list[list[Any]], reading: Reading, notes: list[str]) -> Table:
    width = max(1, *map(len, rows))
    reading.enforce_cells(len(rows), width)
    cells = {f"c{place}": [_cell(row[place : place + 1]) for row in rows] for place in range(width)}
    grid = pl.DataFrame(cells, schema=dict.fromkeys(cells, pl.String))
    if (header := find_header(grid.head(TOP_ROWS).fill_null("").rows(), reading)) is None:
        raise no_header(reading)
    return to_table(grid, header, reading.name, notes)


def _from_objects(values: list[Any], numbers: list[int], reading: Reading, notes: list[str]) -> Table:
    records = [value if isinstance(value, dict) else {} if value is None else {"value": value} for value in values]
    paths, columns = [], list[pl.Series]()
    for path, cells in _columns(records, "", reading):
        reading.enforce_cells(len(records), len(columns) + 1)
        paths.append(path if path.strip() else f"column {len(columns) + 1}")
        columns.append(pl.Series(f"c{len(columns)}", cells, pl.String))
    if not columns:  # with no record to name them, the columns are those expected
        empty = pl.DataFrame(schema=dict.fromkeys(reading.expect, pl.String))
        return Table(reading.name, empty, pl.Series("row", [], pl.Int64), tuple(notes))
    return _table(pl.DataFrame(columns), paths, pl.Series(numbers, dtype=pl.Int64), reading, notes)


def _table(frame: pl.DataFrame, paths: list[str], rows: pl.Series, reading: Reading, notes: list[str]) -> Table:
    frame = blanks_to_null(frame)
    used = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    frame.columns = distinct_names(paths, notes)
    return Table(reading.name, frame.filter(used), rows.alias("row").filter(used), tuple(notes))


def _columns(records: list[dict[str, Any]], path: str, reading: Reading) -> Iterator[_Column]:
    """The records' cells, a column at a time, so that a plain column costs no Python call for each cell."""
    keys = dict.fromkeys(chain.from_iterable(records))
    reading.enforce_cells(len(records), len(keys))
    for key in keys:
        name, values = _joined(path, key), [record.get(key) for record in records]
        kinds = set(map(type, values))
        if kinds <= {str, type(None)}:
            yield name, values
        elif kinds <= {dict, type(None)}:
            yield from _columns([value or {} for value in values], name, reading)
        elif kinds <= {list, type(None)} and set(map(type, chain.from_iterable(filter(None, values)))) <= {str}:
            yield name, [_listed(value or ()) for value in values]
        else:
            items = [_items(value) for value in values]
            inner = [_merged([item for item in row if isinstance(item, dict)]) for row in items]
            cells = [_cell([item for item in row if not isinstance(item, dict)]) for row in items]
            if any(cells) or not any(inner):
                yield name, cells
            yield from _columns(inner, name, reading)


def _items(value: Any) -> list[Any]:
    """What a value holds, with lists inside lists opened."""
    if not isinstance(value, list):
        return [value]
    return [item for inner in value for item in _items(inner)]


def _merged(objects: list[dict[str, Any]]) -> dict[str, Any]:
    """Several objects as one, whose every key has a list of their values."""
    if len(objects) == 1:
        return objects[0]
    merged: dict[str, list[Any]] = {}
    for key, value in chain.from_iterable(item.items() for item in objects):
        merged.setdefault(key, []).append(value)
    return merged


def _cell(values: list[Any]) -> str | None:
    return _listed(value if isinstance(value, str) else json.dumps(value) for value in values if value is not None)


def _listed(texts: Iterable[str]) -> str | None:
    """One text as it is, and several as a JSON array."""
    said = list(filter(str.strip, texts))
    return f"[{', '.join(map(encode_basestring, said))}]" if len(said) > 1 else said[0] if said else None
