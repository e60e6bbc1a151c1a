"""`kinpath recommend`, `kinpath actions` and `kinpath evaluate pathways`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from kinpath.cli.app import AsJson, CollectionName, First, app, evaluate, opened
from kinpath.cli.conditions import number, pairs
from kinpath.cli.plans import amount, show_handout, show_next_steps, show_pathways, show_trade_off
from kinpath.cli.terminal import note, progress_bar, say, show_json, show_table
from kinpath.errors import BadInput
lazy from kinpath.loaders.files import atomic_write
lazy from kinpath.queries.pathways.brief import ActionLimit, Order, Swap
lazy from kinpath.queries.pathways.distances import Distance
lazy from kinpath.queries.pathways.results import Pathway
lazy from kinpath.queries.pathways.solver import Owner

_LIMIT = re.compile(r"(?:(beneficiary|client|adviser|provider):)?\s*(each )?(.+?)\s*(<=|>=)(.+)", re.IGNORECASE)


def _action(help: str) -> Any:
    return typer.Option(metavar="ACTION", help=help)


@app.command()
def recommend(
    collection: CollectionName,
    id: Annotated[str | None, typer.Argument(help="The client's record. Or give --like.")] = None,
    like: Annotated[
        list[str] | None,
        typer.Option("--like", "--diagnosis", metavar="FIELD=VALUE", help="A value of a client who is not on file."),
    ] = None,
    done: Annotated[list[str] | None, _action("A step taken, in place of those on file. Repeat it, in order.")] = None,
    afresh: Annotated[bool, typer.Option("--afresh", help="Ignore the steps that the record has on file.")] = False,
    budget: Annotated[float | None, typer.Option(help="The most that the steps may cost.")] = None,
    max_distance: Annotated[float | None, typer.Option(help="The most distance from step to step, in all.")] = None,
    max_steps: Annotated[int | None, typer.Option(help="The most steps.")] = None,
    require: Annotated[list[str] | None, _action("Take this: pin it.")] = None,
    exclude: Annotated[list[str] | None, _action("Leave this out: drop it.")] = None,
    swap: Annotated[str | None, _action("Replace this step of the pathway, and keep the rest.")] = None,
    start: Annotated[str | None, _action("The first step.")] = None,
    end: Annotated[str | None, _action("The last step.")] = None,
    order: Annotated[list[str] | None, typer.Option(metavar="A<B", help="If both are taken, A comes first.")] = None,
    limit: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help="As 'beneficiary:price<=300' or 'provider:each places>=1'.")
    ] = None,
    outcome: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Learn only from pathways that ended so.")
    ] = None,
    good_only: Annotated[bool, typer.Option("--good-only", help="Learn only from good outcomes.")] = False,
    relevance: Annotated[
        str | None, typer.Option(help="blend, learner, similar_people, naive_bayes, popularity.")
    ] = None,
    floor: Annotated[float | None, typer.Option(help="The least relevance of a step.")] = None,
    distance: Annotated[str, typer.Option(help="transition, euclidean, classifier or mahalanobis.")] = "transition",
    solver: Annotated[str, typer.Option(help="auto, exact or greedy.")] = "auto",
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="How long to search.")] = 2,
    next_only: Annotated[bool, typer.Option("--next", help="Give only the likeliest next steps.")] = False,
    trade_off: Annotated[bool, typer.Option("--trade-off", help="Show what each budget buys.")] = False,
    handout: Annotated[bool, typer.Option("--handout", help="Write a page for the client to take home.")] = False,
    plan: Annotated[
        int | None, typer.Option(min=1, help="Which pathway to hand out, or to swap a step of. Else the best.")
    ] = None,
    first: First = 3,
    as_json: AsJson = False,
) -> None:
    """Recommend pathways for a client, and say why."""
    client: dict[str, Any] = {"to": id, "diagnosis": pairs(like, "--like") or None, "relevance": relevance}
    client |= {"done": done or ([] if afresh else None), "outcomes": outcome or (), "good_only": good_only}
    brief = dict(client)
    brief |= {"budget": budget, "max_distance": max_distance, "max_steps": max_steps, "relevance_floor": floor}
    brief |= {"require": require or (), "exclude": exclude or (), "start": start, "end": end, "time_limit": time_limit}
    brief |= {"distance": distance, "solver": solver, "limits": list(map(_limit, limit or ()))}
    brief["order"] = [Order(*_two(text)) for text in order or ()]
    if next_only + trade_off + handout > 1 or (handout and as_json):
        raise BadInput("Give only one of --next, --trade-off and --handout; and --handout has no --json.")
    if plan and not (handout or swap):
        raise BadInput("--plan chooses the pathway for --handout or --swap. To see more pathways, use --first.")
    rules = budget, max_distance, max_steps, floor, require, exclude, swap, start, end, order, limit
    if next_only and any(rule not in (None, []) for rule in rules):
        raise BadInput("--next takes no constraints. For one step that keeps them, use --max-steps 1.")
    with opened() as workspace:

        def numbered(place: int) -> Pathway:
            found = workspace.recommend_pathways(collection, first=place, **brief)
            if len(found) < place:
                raise BadInput(f"There is no pathway {place}: the last is {len(found)}.")
            return found[-1]

        if swap:
            brief["swap"], plan = Swap([step.action.id for step in numbered(plan or 1).steps], swap), None
        if handout:
            return show_handout(numbered(plan or 1), id and workspace.record(collection, id).title)
        if next_only:
            steps = workspace.next_steps(collection, first=first, **client)
            return show_json(steps) if as_json else show_next_steps(steps)
        if trade_off:
            points = workspace.budget_trade_off(collection, **brief)
            return show_json(points) if as_json else show_trade_off(points)
        pathways = workspace.recommend_pathways(collection, first=first, **brief)
        return show_json(pathways) if as_json else show_pathways(pathways)


def _two(text: str) -> tuple[str, str]:
    earlier, _, later = map(str.strip, text.partition("<"))
    if not (earlier and later):
        raise BadInput(f"--order takes two actions, as in 'Course<Job', not {text!r}.")
    return earlier, later


def _limit(text: str) -> ActionLimit:
    if not (found := _LIMIT.fullmatch(text.strip())):
        raise BadInput(f"Cannot read the limit {text!r}. Write it as 'beneficiary:price<=300'.")
    owner, each, attribute, sign, amount = found.groups()
    side = {"at_most" if sign == "<=" else "at_least": number(amount.strip(), f"The limit on {attribute}")}
    return ActionLimit(
        attribute, each=bool(each), owner=Owner((owner or "adviser").lower().replace("client", "beneficiary")), **side
    )


@app.command()
def actions(
    collection: CollectionName,
    action: Annotated[str | None, typer.Argument(help="Show what comes before and after this one.")] = None,
    to: Annotated[str | None, _action("Show the common routes from ACTION to this one.")] = None,
    first: First = 20,
    as_json: AsJson = False,
) -> None:
    """List the actions, most central first, or show what follows what."""
    if to is not None and action is None:
        raise BadInput(f"Name the action that the routes start from, before --to {to!r}.")
    found: Any
    with opened() as workspace:
        if action is None:
            found = workspace.central_actions(collection, first=first)
            headings = ["id", "label", "cost", "people", "centrality"]
            rows: list[Any] = [
                (it.action.id, it.action.label, amount(it.action.cost), it.action.people, it.score) for it in found
            ]
        elif to is None:
            sides = (workspace.transitions(collection, first=first, **{side: action}) for side in ("later", "earlier"))
            found, headings = [link for side in sides for link in side], ["from", "to", "times", "median wait, days"]
            rows = [(it.earlier.label, it.later.label, it.count, it.median_days) for it in found]
        else:
            found, headings = workspace.routes(collection, action, to, first=first), ["people", "route"]
            rows = [(it.people, " > ".join(step.label for step in it.actions)) for it in found]
    return show_json(found) if as_json else show_table(headings, rows)


@evaluate.command("pathways")
def evaluate_pathways(
    collection: CollectionName,
    budget: Annotated[list[float] | None, typer.Option(help="Draw a curve for it. Else past quartiles.")] = None,
    distance: Annotated[list[str] | None, typer.Option(help="Draw a chart for it. Else all four.")] = None,
    folds: Annotated[int, typer.Option(help="How many folds.")] = 3,
    people: Annotated[int, typer.Option(help="The most people to test. All the rest are still trained on.")] = 150,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Save F against the threshold.")] = None,
    as_json: AsJson = False,
) -> None:
    """Cross-validate recommended pathways against real ones, and against the usual baselines."""
    if plot and plot.suffix.lower() != ".svg":
        raise BadInput(f"The plot is SVG, so name it {plot.stem}.svg.")
    with opened() as workspace, progress_bar() as progress:
        found = workspace.evaluate_pathways(
            collection,
            budgets=budget or (),
            distances=distance or list(Distance),
            folds=folds,
            people=people,
            progress=progress,
        )
    if plot:
        with atomic_write(plot) as file:
            file.write(found.plot().encode())
    note(f"Saved {plot}." if plot else "To draw the curves, add --plot FILE.svg")
    if as_json:
        return show_json(found)
    say(
        f"Tested {found.tested:,} of {found.people:,} people in {folds} folds. Relevance: {', '.join(found.relevance)}."
    )
    headings = ["measure", "method", "value", "±", "Kinpath's lead", "±", "people"]
    show_table(headings, [list(vars(result).values()) for result in found.results])
    say(f"\nF at each similarity threshold, with budgets in {found.unit}:")
    rows = [
        (it.distance, f"{it.budget:g}" if it.budget is not None else "default", *(at.f for at in it.points[2::2]))
        for it in found.curves
    ]
    return show_table(["distance", "budget", *(f"{at.threshold:g}" for at in found.curves[0].points[2::2])], rows)
