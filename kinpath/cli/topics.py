"""`kinpath topics`, `keywords`, `suggest`, `resources` and `see-also`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from kinpath.cli.app import AsJson, CollectionName, First, app, opened
from kinpath.cli.conditions import Weights, Where, filters_from, weights_from
from kinpath.cli.terminal import note, say, show_json, show_table
lazy from kinpath.paging import cursor_after
lazy from kinpath.queries.topics.results import DocumentHit

Order = Annotated[str | None, typer.Option(help="relevance (the default) or desirability.")]
Ranking = Annotated[str | None, typer.Option(help="How keywords are chosen: learned (the default) or tfidf.")]


@app.command()
def topics(
    collection: CollectionName,
    search: Annotated[list[str] | None, typer.Argument(help="Words to search for.")] = None,
    select: Annotated[list[str] | None, typer.Option(metavar="KEYWORD", help="Drill down to this topic.")] = None,
    licence: Annotated[list[str] | None, typer.Option("--licence", "--license", help="Such as CC-BY.")] = None,
    format: Annotated[list[str] | None, typer.Option(help="Such as PDF.")] = None,
    where: Where = None,
    order: Order = None,
    ranking: Ranking = None,
    first: First = 10,
    after: Annotated[str | None, typer.Option(metavar="ID", help="Continue after this record.")] = None,
    as_json: AsJson = False,
) -> None:
    """Search a collection's text, and drill down through its keywords."""
    with opened() as workspace:
        page = workspace.topics(
            collection,
            search=" ".join(search or ()),
            selected=select or (),
            where=filters_from(where),
            licences=licence or (),
            formats=format or (),
            order=order,
            ranking=ranking,
            first=first,
            after=after and cursor_after(after),
        )
        if as_json:
            found = {"total_count": page.documents.total_count, "documents": list(map(_as_json, page.documents))}
            show_json(found | {"suggested": page.suggested, "related": page.related, "cluster_map": page.cluster_map})
            return
        for heading, offered in (("Suggested topics", page.suggested), ("Related topics", page.related)):
            if offered:
                say(f"{heading}: {', '.join(f'{topic.text} ({topic.count})' for topic in offered)}")
        _show(page.documents, page.documents.total_count)


@app.command()
def keywords(
    collection: CollectionName,
    id: Annotated[str | None, typer.Argument(help="A record. Or give --missing-from.")] = None,
    missing_from: Annotated[str | None, typer.Option(metavar="SCHEME", help="List keywords that it lacks.")] = None,
    ranking: Ranking = None,
    first: First = 10,
    as_json: AsJson = False,
) -> None:
    """List a record's keywords, or the frequent keywords that a scheme lacks."""
    if (id is None) == (missing_from is None):
        raise typer.BadParameter("Give either a record's id or --missing-from.")
    with opened() as workspace:
        if missing_from is not None:
            lacking = workspace.missing_keywords(collection, missing_from, first=first)
            _report(lacking, as_json, ["keyword", "records"], [[it.text, it.count] for it in lacking])
        else:
            found = workspace.keywords(collection, id or "", ranking=ranking, first=first)
            _report(found, as_json, ["keyword", "weight"], [[it.text, it.weight] for it in found])


@app.command()
def suggest(
    collection: CollectionName,
    id: Annotated[str, typer.Argument(help="The record.")],
    scheme: Annotated[str, typer.Argument(help="The scheme to classify it by.")],
    accept: Annotated[list[str] | None, typer.Option(metavar="CONCEPT", help="Classify it under this.")] = None,
    first: First = 10,
    as_json: AsJson = False,
) -> None:
    """Suggest concepts for a record from its text, or accept some."""
    with opened() as workspace:
        if accept:
            note(f"{workspace.accept_concepts(collection, id, scheme, accept).summary}.")
        found = workspace.suggest_concepts(collection, id, scheme, first=first)
        rows = [[it.concept, it.label, it.score, it.matched_label, len(it.records)] for it in found]
        _report(found, as_json, ["concept", "label", "score", "in the text", "similar records"], rows)


@app.command()
def resources(
    collection: CollectionName,
    about: Annotated[str, typer.Argument(help="Any text or, with --scheme, a concept's id.")],
    scheme: Annotated[str | None, typer.Option(help="The concept's scheme.")] = None,
    order: Order = None,
    first: First = 10,
    as_json: AsJson = False,
) -> None:
    """Find the records about a concept, an episode or an action."""
    text, concept = (None, about) if scheme else (about, None)
    with opened() as workspace:
        found = workspace.resources(collection, about=text, scheme=scheme, concept=concept, order=order, first=first)
        if as_json:
            show_json(list(map(_as_json, found)))
        else:
            _show(found, found.total_count)


@app.command("see-also")
def see_also(
    collection: CollectionName,
    trail: Annotated[list[str], typer.Argument(help="The records just viewed, the latest last.")],
    weight: Weights = None,
    where: Where = None,
    first: First = 10,
    as_json: AsJson = False,
) -> None:
    """Recommend what to view next."""
    with opened() as workspace:
        found = workspace.see_also(
            collection, trail, weights=weights_from(weight), where=filters_from(where), first=first
        )
        headings = ["id", "score", "because", "title"]
        rows = [[it.id, it.score, it.because, it.match.record.title] for it in found]
        _report([dict(zip(headings, row, strict=True)) for row in rows], as_json, headings, rows)


def _report(found: object, as_json: bool, headings: list[str], rows: Sequence[Sequence[object]]) -> None:
    if as_json:
        show_json(found)
    else:
        show_table(headings, rows)


def _as_json(hit: DocumentHit) -> dict[str, object]:
    return {
        "id": hit.id,
        "title": hit.record.title,
        "score": hit.score,
        "snippet": hit.snippet,
        "desirability": hit.desirability,
    }


def _show(hits: Sequence[DocumentHit], total: int) -> None:
    for hit in hits:
        parts = hit.desirability
        openness, access = ("?" if part is None else f"{part:.2f}" for part in (parts.openness, parts.access))
        say(f"\n{hit.score:.3f}  {hit.id}  {hit.record.title}\n  {hit.snippet}")
        if parts.openness is not None or parts.access is not None:
            say(
                f"  desirability {parts.value:.2f} = openness {openness} ({parts.licence}) × access {access} "
                f"({parts.format}) × relevance {parts.relevance:.2f}"
            )
    note(f"Showing {len(hits):,} of {total:,} records." if total else "No record fits.")
