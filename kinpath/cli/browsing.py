"""`kinpath list`, `records`, `show` and `facet`."""

from typing import Annotated

import typer

from kinpath.cli.app import AsJson, CollectionName, First, app, opened
from kinpath.cli.conditions import Where, filters_from
from kinpath.cli.terminal import note, say, show_json, show_table


@app.command("list")
def list_contents(as_json: AsJson = False) -> None:
    """List the workspace's collections, schemes and saved profiles."""
    with opened() as workspace:
        collections, schemes = workspace.collections(), workspace.schemes()
        profiles = {it.id: workspace.profiles(it.id) for it in collections}
    if as_json:
        return show_json({"collections": collections, "schemes": schemes, "profiles": profiles})
    rows = [(it.id, it.record_count, it.public, ", ".join(field.name for field in it.fields)) for it in collections]
    show_table(["collection", "records", "public", "fields"], rows)
    if saved := [(profile.id, collection) for collection, own in profiles.items() for profile in own]:
        say()
        show_table(["profile", "collection"], saved)
    say()
    return show_table(["scheme", "concepts", "title"], [(it.id, it.concept_count, it.title) for it in schemes])


@app.command()
def records(
    collection: CollectionName,
    words: Annotated[list[str] | None, typer.Argument(help="Words to search for.")] = None,
    where: Where = None,
    first: First = 20,
    as_json: AsJson = False,
) -> None:
    """List or search a collection's records."""
    with opened() as workspace:
        page = workspace.records(collection, search=" ".join(words or ()), where=filters_from(where), first=first)
    if as_json:
        return show_json(page)
    show_table(["id", "title"], [(record.id, record.title) for record in page])
    return note(f"{len(page):,} of {page.total_count:,} records.")


@app.command()
def show(collection: CollectionName, id: str, as_json: AsJson = False) -> None:
    """Show one record, and what was read from each of its fields."""
    with opened() as workspace:
        record = workspace.record(collection, id)
    if as_json:
        return show_json({"id": record.id, "title": record.title, "cells": record.cells, "fields": record.values})
    show_table(["column", "text"], record.cells.items())
    say()
    return show_table(["field", "type", "read as"], [(it.field, it.type, it.reading) for it in record.values])


@app.command()
def facet(
    collection: CollectionName,
    field: str,
    under: Annotated[
        str | None, typer.Option(metavar="CONCEPT", help="Count by the concepts under this one; 'top' for the top.")
    ] = None,
    where: Where = None,
    first: First = 20,
    as_json: AsJson = False,
) -> None:
    """Count a collection's records by the values of a field."""
    filters = filters_from(where)
    with opened() as workspace:
        if under is None:
            counted = workspace.facet(collection, field, where=filters, first=first).values
            rows = [(it.value, it.label, it.count) for it in counted]
        else:
            below = None if under == "top" else under
            branches = workspace.hierarchy(collection, field, under=below, where=filters, first=first)
            rows = [(it.id, it.label, it.count) for it in branches]
    if as_json:
        return show_json([{"value": value, "label": label, "count": count} for value, label, count in rows])
    if all(value in (None, label) for value, label, _ in rows):
        return show_table([field, "records"], [row[1:] for row in rows])
    return show_table(["id", field, "records"], rows)
