"""`kinpath graph`."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import typer

from kinpath.cli.app import AsJson, First, app, opened
from kinpath.cli.terminal import note, say, show_json, show_table
lazy from kinpath.queries.exploration.values import Node

graph = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(graph, name="graph", help="Explore the graph as nodes and links.")

NodeId = Annotated[str, typer.Argument(help="A node's id, such as Concept:subject/13.")]
Relations = Annotated[
    list[str] | None, typer.Option("--relation", metavar="NAME", help="Only these links, such as BROADER.")
]
Within = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only these schemes and collections.")]


def _show_nodes(nodes: Sequence[Node]) -> None:
    show_table(["id", "label"], [(node.id, node.label) for node in nodes])


@graph.command()
def find(text: str, first: First = 20, as_json: AsJson = False) -> None:
    """Find nodes by label or id."""
    with opened() as workspace:
        (show_json if as_json else _show_nodes)(workspace.find_nodes(text, first=first))


@graph.command()
def around(
    node: NodeId,
    depth: Annotated[int, typer.Option(help="How many links away to look.")] = 1,
    relations: Relations = None,
    limit: Annotated[int, typer.Option(help="The most other nodes.")] = 200,
    graphml: Annotated[bool, typer.Option("--graphml", help="Print GraphML.")] = False,
    as_json: AsJson = False,
) -> None:
    """List a node's neighbourhood."""
    with opened() as workspace:
        found = workspace.neighbourhood(node, depth=depth, relations=relations, limit=limit)
        if graphml:
            print(workspace.graphml([node, *(it.id for it in found.nodes)], relations=relations), end="")
        elif as_json:
            show_json(found)
        else:
            _show_nodes(found.nodes)
    if found.truncated:
        note("There is more. Raise --limit, or narrow it with --relation.")


@graph.command()
def path(start: NodeId, end: NodeId, relations: Relations = None, as_json: AsJson = False) -> None:
    """Show a route with the fewest links between two nodes."""
    with opened() as workspace:
        found = workspace.path(start, end, relations=relations)
    if as_json:
        show_json(found)
    elif not found.nodes:
        note("No route within the limit that KINPATH_MAX_GRAPH_STEPS sets." if found.truncated else "No route.")
    else:
        links = {(it.target, it.source): f"<-{it.relation}-" for it in found.edges}
        links |= {(it.source, it.target): f"-{it.relation}->" for it in found.edges}
        say(f"{found.nodes[0].label} ({found.nodes[0].id})")
        for before, node in pairwise(found.nodes):
            say(f"  {links[before.id, node.id]} {node.label} ({node.id})")


@graph.command()
def statistics(as_json: AsJson = False) -> None:
    """Count the nodes and links."""
    with opened() as workspace:
        found = workspace.graph_statistics()
    if as_json:
        show_json(found)
    else:
        show_table(["what", "in", "count"], [(it.name, it.owner, it.count) for it in (*found.kinds, *found.relations)])


@graph.command()
def central(
    measure: Annotated[str, typer.Option(help="pagerank, degree or betweenness.")] = "pagerank",
    within: Within = None,
    relations: Relations = None,
    first: First = 20,
    as_json: AsJson = False,
) -> None:
    """Rank nodes by centrality."""
    with opened() as workspace:
        found = workspace.centrality(measure, within=within, relations=relations, first=first)
    if as_json:
        show_json(found)
    else:
        show_table(["id", "score", "label"], [(it.node.id, f"{it.score:.6g}", it.node.label) for it in found.ranking])
    if not found.exact:
        note("These scores are estimated from a sample of the nodes.")


@graph.command()
def communities(within: Within = None, relations: Relations = None, first: First = 20, as_json: AsJson = False) -> None:
    """List the largest groups of closely linked nodes."""
    with opened() as workspace:
        found = workspace.communities(within=within, relations=relations, first=first, members=5)
    if as_json:
        show_json(found)
    else:
        rows = [(it.size, "; ".join(node.label for node in it.nodes)) for it in found.communities]
        show_table(["size", "best linked"], rows)
