"""What the `evaluate` commands share: a ranking in one argument, the options that name the truth, and reports."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
lazy import pydantic

from kinpath.cli.conditions import costs_from, pairs, weights_from
from kinpath.cli.terminal import note, say, show_json, show_table
from kinpath.errors import BadInput, unknown
from kinpath.settings import Settings
lazy from kinpath.curation.edits import Edit, Merge, Move
lazy from kinpath.evaluation.reports import Result, report_page, sections
lazy from kinpath.evaluation.requests import Ranking, Truth
lazy from kinpath.loaders import files
lazy from kinpath.loaders.files import atomic_write
lazy from kinpath.queries.similarity.options import Options, Tuning
lazy from kinpath.queries.timelines.options import TimelineOptions

RANKING_HELP = (
    "A profile's name, 'default', or settings between commas, such as 'curated,rarity=yes', "
    "'weight.subject=3,weight.date=1', 'cost.related=0.4', 'task=people_like_me,metric=jaro' or 'task=search'."
)
Described = Annotated[str, typer.Argument(metavar="[RANKING]", help=RANKING_HELP)]
JudgeName = Annotated[str | None, typer.Option(metavar="NAME", help="Who is judging. By default, 'owner'.")]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a report with plots to this page.")]
Measures = Annotated[
    list[str] | None, typer.Option("--measure", "-m", help="A measure, such as ndcg_cut_10 or map. Repeat for more.")
]
Depth = Annotated[int | None, typer.Option("--depth", "-M", help="How many results count for each query.")]
PerQuery = Annotated[bool, typer.Option("--per-query", "-q", help="Give each query's values too.")]
Moves = Annotated[
    list[str] | None, typer.Option("--move", metavar="CONCEPT=PARENT", help="Preview this move in the second ranking.")
]
Merges = Annotated[
    list[str] | None, typer.Option("--merge", metavar="CONCEPT=INTO", help="Preview this merge in the second ranking.")
]


def ranking_from(text: str) -> Ranking:
    own: dict[str, Any] = {"name": text}
    options: dict[str, Any] = {}
    timeline: dict[str, Any] = {}
    homes = {"task": own, "feedback": own, "profile": own}
    compound = ("weights", "costs", "timeline", "tuning")
    homes |= {it.name: options for it in dataclasses.fields(Options) if it.name not in compound}
    homes |= {it.name: timeline for it in dataclasses.fields(TimelineOptions)}
    dotted: dict[str, list[str]] = {"weight": [], "cost": []}
    tunable = [it.name for it in dataclasses.fields(Tuning)[1:]]
    tuning: dict[str, dict[str, str]] = {}
    for item in filter(None, map(str.strip, text.split(","))):
        name, equals, value = (part.strip() for part in item.partition("="))
        if not equals:
            own["profile"] = None if item == "default" else item
        elif (kind := name.partition(".")[0]) in dotted:
            dotted[kind].append(item.partition(".")[2])
        elif (kind := kind.replace("-", "_")) in tunable and (field := name.partition(".")[2]):
            tuning.setdefault(field, {"field": field})[kind] = value
        elif (name := name.replace("-", "_")) in homes:
            plain = value.lower().replace("-", "_") if name in ("task", "missing", "measure", "metric") else value
            homes[name][name] = value.split("|") if name == "categories" else plain
        else:
            raise BadInput(
                unknown("setting", name, [*homes, "weight.FIELD", "cost.NAME", *(f"{it}.FIELD" for it in tunable)])
            )
    options |= {"weights": weights_from(dotted["weight"]), "costs": costs_from(dotted["cost"])}
    options["tuning"] = list(tuning.values()) or None
    try:
        read = pydantic.TypeAdapter(Options).validate_python(options | {"timeline": timeline or None})
        own["feedback"] = pydantic.TypeAdapter(bool).validate_python(own.get("feedback", True))
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(f"Cannot read {problem['input']!r} in the ranking {text!r}. {problem['msg']}.") from None
    return Ranking(options=read, **own)


def edited(ranking: Ranking, scheme: str | None, moves: list[str] | None, merges: list[str] | None) -> Ranking:
    edits: list[Edit] = [Move(concept, to or None) for concept, to in pairs(moves, "--move").items()]
    edits += [Merge(*each) for each in pairs(merges, "--merge").items()]
    return (
        dataclasses.replace(ranking, name=f"{ranking.name}, edited", scheme=scheme, edits=edits) if edits else ranking
    )


type GivenTruth = Truth  # Signatures are read for `--help`, and only an alias leaves the engine unloaded.


def _truth(
    column: Annotated[
        str | None, typer.Option("--truth", metavar="COLUMN", help="Hold this out as the truth, not the judgements.")
    ] = None,
    separator: Annotated[str | None, typer.Option(help="What parts the values in a cell of that column.")] = None,
    leave_out: Annotated[list[str] | None, typer.Option(metavar="FIELD", help="Keep this out of the ranking.")] = None,
    group_by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Group the queries, for folds and tests.")
    ] = None,
    exclude_same_group: Annotated[
        bool, typer.Option("--exclude-same-group", help="Leave out matches in the query's own group.")
    ] = False,
    judges: Annotated[list[str] | None, typer.Option("--judge", help="Use only this judge's grades.")] = None,
    unanimous: Annotated[bool, typer.Option("--unanimous", help="Keep only what several judges all agree on.")] = False,
    judged_only: Annotated[
        bool | None, typer.Option("--judged-only/--all-records", help="What to rank. With --truth, the first.")
    ] = None,
    sample: Annotated[int, typer.Option(help="The most queries.")] = 1_000,
    seed: Annotated[int, typer.Option(help="Decides which queries are drawn.")] = 0,
) -> GivenTruth:
    given: dict[str, Any] = locals() | {"leave_out": leave_out or ()}
    return Truth(**given)


def with_truth(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options of `_truth` in place of its parameter `truth`."""
    shared = inspect.signature(_truth).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        truth = _truth(**{name: given.pop(name) for name in shared})
        command(truth=truth, **given)

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "truth"]
    parameters = [*own, *shared.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def read_text(path: Path) -> str:
    return files.read_text(path, Settings.from_environment())


def write_text(path: Path, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode())
    note(f"Wrote {path}.")


def show(result: Result, *, as_json: bool, html: Path | None, per_query: bool = False, plain: object = None) -> None:
    """`plain` stands for the result in JSON, if it is given."""
    if as_json:
        show_json(result if plain is None else plain)
    else:
        for place, section in enumerate(sections(result, per_query=per_query)):
            say("\n".join([*[""] * bool(place), section.title, *section.text]))
            if section.rows:
                show_table(section.headings, [[_cell(value) for value in row] for row in section.rows])
    if html is not None:
        write_text(html, report_page(result))


def _cell(value: object) -> object:
    """Four places, as trec_eval prints."""
    return f"{value:7.4f}" if isinstance(value, float) else value
