"""Ladybug's Cypher for each table of the schema."""

import glob
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from kinpath.graph.schema import BOOLEAN, FLOAT, INTEGER, TEXT, Edges, Table
from kinpath.graph.steps import Verb

_TYPES = {TEXT: "STRING", INTEGER: "INT64", FLOAT: "DOUBLE", BOOLEAN: "BOOLEAN"}
_CSV = """(header=false, parallel=false, auto_detect=false, delim=',', quote='"', escape='"')"""


def stored_name(table: Table) -> str:
    """Edge tables that share a relation are one Ladybug table with several pairs of ends."""
    return table.relation if isinstance(table, Edges) else table.name


def create_table(table: Table) -> str:
    columns = "".join(f", `{name}` {_TYPES[kind]}" for name, kind in table.properties.items())
    if isinstance(table, Edges):
        return f"CREATE REL TABLE `{table.relation}` ({_ends(table)}{columns})"
    return f"CREATE NODE TABLE `{table.name}` (`key` STRING PRIMARY KEY{columns})"


def add_ends(table: Edges) -> str:
    return f"ALTER TABLE `{table.relation}` ADD {_ends(table)}"


def add_property(table: Table, name: str) -> str:
    return f"ALTER TABLE `{stored_name(table)}` ADD `{name}` {_TYPES[table.properties[name]]}"


@cache
def write_row(verb: Verb, table: Table) -> str:
    """One row, whose values are the parameters `$c0`, `$c1` and so on."""
    return _write(verb, table, "$", carried="")


@cache
def delete_into(table: Edges) -> str:
    """The edges from the keys `$sources` to one node. The other parameters are as in `write_row`."""
    told = ", ".join(f"`{name}`: $c{position}" for position, name in enumerate(table.told_apart_by, 2))
    return (
        f"MATCH (b:`{table.target.name}` {{`key`: $c1}})<-[x:`{table.relation}` {{{told}}}]-(a:`{table.source.name}`) "
        "WHERE a.`key` IN $sources DELETE x RETURN count(*)"
    )


def write_csv(verb: Verb, table: Table, path: Path) -> str:
    """Every row of a CSV file. Unlike `COPY`, this is part of the transaction."""
    kinds = [table.schema[name] for name in (table.identity if verb == "delete" else table.schema)]
    headers = ", ".join(f"c{position} {_TYPES[kind]}" for position, kind in enumerate(kinds))
    carried = "".join(f", c{position}" for position in range(len(kinds)))
    return f"LOAD WITH HEADERS ({headers}) FROM {_pattern(path)} {_CSV} {_write(verb, table, '', carried)}"


def copy_in(table: Table, path: Path) -> str:
    """Only for a fresh file, whose columns are in the schema's order: a crash leaves `COPY` half done."""
    if not isinstance(table, Edges):
        return f"COPY `{table.name}` FROM {_pattern(path)}"
    columns = f"({', '.join(f'`{name}`' for name in table.properties)})" if table.properties else ""
    return (
        f"COPY `{table.relation}`{columns} FROM {_pattern(path)} (from='{table.source.name}', to='{table.target.name}')"
    )


def scan(table: Table, *, properties: bool, collections: Sequence[str] | None) -> str:
    """Edges name their ends by offset, which is far quicker than by key; nodes come with theirs.

    With `collections`, only the nodes that are in one of them, or the edges from such nodes.
    """
    if isinstance(table, Edges):
        node, columns = "a", ["offset(id(a)) AS source", "offset(id(b)) AS target"]
    else:
        node, columns = "x", ["offset(id(x)) AS _offset", "x.`key` AS `key`"]
    where = "" if collections is None else f" WHERE {node}.collection IN [{', '.join(map(_text, collections))}]"
    return f"MATCH {_any(table)}{where} RETURN {', '.join(columns + _returned(table) if properties else columns)}"


def copy_out(query: str, path: Path) -> str:
    return f"COPY ({query}) TO {_text(str(path))}"


def count(table: Table) -> str:
    return f"MATCH {_any(table)} RETURN count(*)"


def select(table: Table, condition: str) -> str:
    return f"MATCH {_any(table)} WHERE {condition} RETURN {', '.join(['x.`key`', *_returned(table)])}"


def select_keyed(table: Table) -> str:
    """The nodes whose keys are `$keys`, each looked up in the index."""
    return f"UNWIND $keys AS k MATCH (x:`{table.name}` {{`key`: k}}) RETURN {', '.join(['x.`key`', *_returned(table)])}"


def _write(verb: Verb, table: Table, sigil: str, carried: str) -> str:
    value = {name: f"{sigil}c{position}" for position, name in enumerate(table.schema)}

    def having(*names: str) -> str:
        return f" {{{', '.join(f'`{name}`: {value[name]}' for name in names)}}}" if names else ""

    if isinstance(table, Edges):
        source = f"(a:`{table.source.name}` {{`key`: {value['source']}}})"
        target = f"(b:`{table.target.name}` {{`key`: {value['target']}}})"
        # Two MATCH clauses joined by WITH: one clause with a comma exhausts memory in bulk.
        found = f"MATCH {source} WITH a{carried} MATCH"
        if verb == "create":
            return f"{found} {target} CREATE (a)-[:`{table.relation}`{having(*table.properties)}]->(b) RETURN count(*)"
        # For one row, though, only a single pattern follows the node's own edges instead of scanning them all.
        start = f"{found} (a)" if carried else f"MATCH {source}"
        return f"{start}-[x:`{table.relation}`{having(*table.told_apart_by)}]->{target} DELETE x RETURN count(*)"
    node = f"(x:`{table.name}`{having('key')})"
    assignments = ", ".join(f"x.`{name}` = {value[name]}" for name in table.properties)
    return {
        "delete": f"MATCH {node} DELETE x",
        "update": f"MATCH {node} SET {assignments}",
        "put": f"MERGE {node} SET {assignments}",
        "create": f"CREATE (x:`{table.name}`{having(*table.schema)})",
    }[verb] + " RETURN count(*)"


def _any(table: Table) -> str:
    if isinstance(table, Edges):
        return f"(a:`{table.source.name}`)-[x:`{table.relation}`]->(b:`{table.target.name}`)"
    return f"(x:`{table.name}`)"


def _returned(table: Table) -> list[str]:
    return [f"x.`{name}` AS `{name}`" for name in table.properties]


def _ends(table: Edges) -> str:
    return f"FROM `{table.source.name}` TO `{table.target.name}`"


def _pattern(path: Path) -> str:
    """Ladybug takes the name of a file to read as a glob."""
    return _text(glob.escape(str(path)))


def _text(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
