"""`kinpath evaluate`: measuring, importing and exporting TREC's files."""

from pathlib import Path
from typing import Annotated

import typer

from kinpath.cli.app import AsJson, CollectionName, evaluate, opened
from kinpath.cli.evaluation_options import (
    Depth,
    Described,
    GivenTruth,
    Html,
    JudgeName,
    Measures,
    PerQuery,
    ranking_from,
    read_text,
    show,
    with_truth,
    write_text,
)
from kinpath.cli.terminal import progress_bar, say, show_json
lazy from kinpath.evaluation.measures import EVERY, USUAL
lazy from kinpath.evaluation.results import compared
lazy from kinpath.evaluation.trec import Qrels, Run, evaluate_runs


@evaluate.command()
def trec(
    qrels: Annotated[Path, typer.Argument(help="The judgements.")],
    run: Annotated[Path, typer.Argument(help="The results.")],
    other: Annotated[Path | None, typer.Argument(help="A second run, to compare with the first.")] = None,
    measure: Measures = None,
    per_query: PerQuery = False,
    level: Annotated[float, typer.Option("--level", "-l", help="The least grade that is relevant.")] = 1,
    depth: Depth = None,
    complete: Annotated[bool, typer.Option("--complete", "-c", help="Count unanswered queries as 0.")] = False,
    judged_only: Annotated[bool, typer.Option("--judged-only", "-J", help="Skip unjudged results.")] = False,
    beta: Annotated[float, typer.Option(help="For E, how many times more recall matters than precision.")] = 1,
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Measure a TREC run as trec_eval does, or compare two. Needs no workspace."""
    found = evaluate_runs(
        Qrels.parse(read_text(qrels), qrels.name),
        [Run.parse(read_text(path), path.name) for path in (run, other) if path],
        measures=measure or (USUAL if other else EVERY),
        level=level,
        depth=depth,
        complete=complete,
        judged_only=judged_only,
        beta=beta,
    )
    if other:
        return show(compared(found[0], found[1]), as_json=as_json, html=html)
    [one] = found
    plain: dict[str, object] = {"num_q": len(one.queries), **{it.measure: it.value for it in one.scores}}
    if per_query:
        plain["queries"] = {each.query: {it.measure: it.value for it in each.scores} for each in one.queries}
    return show(one, as_json=as_json, html=html, per_query=per_query, plain=plain)


@evaluate.command("import")
def import_qrels(
    collection: CollectionName,
    qrels: Annotated[Path, typer.Argument(help="TREC qrels, whose queries are records' ids or topics' numbers.")],
    topics: Annotated[Path | None, typer.Option(metavar="FILE", help="TREC topics, whose titles are searches.")] = None,
    judge: JudgeName = None,
    as_json: AsJson = False,
) -> None:
    """Store the judgements in a TREC qrels file."""
    with opened() as workspace:
        found = workspace.import_judgements(
            collection, read_text(qrels), topics=read_text(topics) if topics else None, judge=judge
        )
    skipped = f" Skipped {found.skipped:,} lines: no such record, the query itself, or a grade below 0."
    show_json(found) if as_json else say(f"Stored {found.stored:,} judgements.{skipped * bool(found.skipped)}")


@evaluate.command()
@with_truth
def export(
    truth: GivenTruth,
    collection: CollectionName,
    to: Annotated[
        Path, typer.Option(metavar="STEM", help="Write STEM.qrels, STEM.run and, for searches, STEM.topics.")
    ],
    ranking: Described = "default",
    depth: Depth = None,
) -> None:
    """Write the truth and a ranking's results as TREC files."""
    with opened() as workspace, progress_bar() as progress:
        files = workspace.trec_files(collection, ranking_from(ranking), truth=truth, depth=depth, progress=progress)
    for kind, text in vars(files).items():
        if text is not None:
            write_text(Path(f"{to}.{kind}"), text)
