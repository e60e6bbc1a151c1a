"""`kinpath evaluate`: pooling, judging and agreement."""

from typing import Annotated

import typer

from kinpath.cli.app import AsJson, CollectionName, evaluate, opened
from kinpath.cli.evaluation_options import RANKING_HELP, Html, JudgeName, ranking_from, show
from kinpath.cli.terminal import say, show_json, show_table
lazy from kinpath.evaluation.judgements import Grade


@evaluate.command()
def pool(
    collection: CollectionName,
    rankings: Annotated[list[str] | None, typer.Argument(metavar="[RANKING]...", help=RANKING_HELP)] = None,
    query: Annotated[list[str] | None, typer.Option(help="A record's id, or a search. Repeat for more.")] = None,
    first: Annotated[int, typer.Option("--first", "-n", help="How many records to draw, without --query.")] = 20,
    depth: Annotated[int, typer.Option(help="How many results each ranking adds.")] = 10,
    seed: Annotated[int, typer.Option(help="Decides the draw and the order.")] = 0,
    judge: JudgeName = None,
    as_json: AsJson = False,
) -> None:
    """List what to judge: the top results of several rankings, blind and in random order."""
    pooled = [ranking_from(each) for each in rankings or ()]
    with opened() as workspace:
        pools = workspace.judging_pools(
            collection, pooled, queries=query, first=first, depth=depth, seed=seed, judge=judge
        )
    headings = ("query", "record", "grade", "query_title", "title")
    rows = [
        (each.query, it.record.id, it.grade, each.record.title if each.record else each.query, it.record.title)
        for each in pools
        for it in each.candidates
    ]
    show_json([dict(zip(headings, row, strict=True)) for row in rows]) if as_json else show_table(headings, rows)


@evaluate.command("judge")
def give_grade(
    collection: CollectionName,
    query: Annotated[str, typer.Argument(help="A record's id or, with --search, some words.")],
    record: Annotated[str, typer.Argument(help="The id of the record to judge.")],
    grade: Annotated[int | None, typer.Argument(help="0 for not relevant, up to 10. Leave out to withdraw.")] = None,
    search: Annotated[bool, typer.Option("--search", help="The query is a search.")] = False,
    judge: JudgeName = None,
) -> None:
    """Store one judgement, or withdraw it."""
    with opened() as workspace:
        workspace.judge(collection, [Grade(query, record, grade, search)], judge=judge)
    say("Withdrawn." if grade is None else "Stored.")


@evaluate.command()
def agreement(collection: CollectionName, html: Html = None, as_json: AsJson = False) -> None:
    """Who has judged, and how far they agree."""
    with opened() as workspace:
        show(workspace.agreement(collection), as_json=as_json, html=html)
