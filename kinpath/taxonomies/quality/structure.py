"""Checks of the links between concepts."""

from collections.abc import Iterator

import numpy as np
import polars as pl
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from kinpath.graph.schema import BROADER, RELATED, split_key
from kinpath.kernels import Ints, Mask, kernel, rows_of
from kinpath.taxonomies.adjacency import Adjacency, ints, offsets_of
from kinpath.taxonomies.quality.findings import Check, Finding, LinkStep, Repair, Reporter
from kinpath.taxonomies.scheme import Scheme

# Some thesauri file every term directly under its class, as well as under a broader term of that class.
_HABIT_COUNT, _HABIT_SHARE = 100, 0.05


def structure_findings(scheme: Scheme, report: Reporter) -> Iterator[Finding]:
    if len(scheme):
        parents = scheme.parent_links
        tangles = _components(len(scheme), parents.sources, parents.members, "strong")
        yield from _cycles(scheme, report, tangles)
        yield from _self_links(scheme, report)
        yield from _redundant_links(scheme, report, tangles)
        yield from _clashes(scheme, report)
        yield from _islands(scheme, report)


def _components(size: int, sources: Ints, targets: Ints, connection: str) -> Ints:
    links = coo_array((np.ones(len(sources), np.bool_), (sources, targets)), shape=(size, size))
    return ints(connected_components(links, connection=connection)[1])


def _groups(components: Ints, wanted: Mask) -> list[list[int]]:
    """The `wanted` members of each component that has several."""
    members = pl.DataFrame({"component": components[wanted], "member": rows_of(wanted)})
    lists = members.group_by("component", maintain_order=True).agg("member")["member"]
    groups: list[list[int]] = lists.filter(lists.list.len() > 1).to_list()
    return groups


def _cycles(scheme: Scheme, report: Reporter, tangles: Ints) -> Iterator[Finding]:
    """One finding for each set of concepts that are all each other's ancestors."""
    for members in _groups(tangles, np.ones(len(scheme), np.bool_)):
        cuts = _closing_links(scheme, members)
        steps = tuple(LinkStep("remove_parent", report.ids[child], report.ids[parent]) for child, parent in cuts)
        said = "; ".join(f"{report.name(child)} from under {report.name(parent)}" for child, parent in cuts[:4])
        more = f"; and remove {len(cuts) - 4:,} more links" if len(cuts) > 4 else ""
        message = f"{report.names(members)} are under each other, in a cycle."
        yield report(Check.CYCLE, members, message, Repair(f"Take {said}{more}.", steps))


def _closing_links(scheme: Scheme, members: list[int]) -> list[tuple[int, int]]:
    """The links that lead back up, on walking down from the member that hangs highest in the rest of the scheme.

    If none hangs from anything else, the walk starts at the one with most children. Ties go by id. Every member stays
    under the start.
    """
    inside = set(members)

    def height(concept: int) -> tuple[bool, int, int, int]:
        outside = [int(scheme.depths[it]) for it in scheme.parent_links[concept].tolist() if it not in inside]
        return not outside, min(outside, default=0), -len(scheme.child_links[concept]), concept

    start = min(members, key=height)
    route, seen, cuts = {start: iter(scheme.child_links[start].tolist())}, {start}, []
    while route:
        parent = next(reversed(route))
        child = next(route[parent], None)
        if child is None:
            route.popitem()
        elif child in route:
            cuts.append((child, parent))
        elif child in inside and child not in seen:
            seen.add(child)
            route[child] = iter(scheme.child_links[child].tolist())
    return sorted(cuts)


def _self_links(scheme: Scheme, report: Reporter) -> Iterator[Finding]:
    for table in (BROADER, RELATED):
        for key in scheme.rows[table].filter(pl.col("source") == pl.col("target"))["source"]:
            concept = scheme.position(id := split_key(key)[1])
            step = LinkStep("remove_parent" if table is BROADER else "unrelate", id, id)
            message = f"{report.name(concept)} is {'its own parent' if table is BROADER else 'related to itself'}."
            yield report(Check.SELF_LINK, [concept], message, Repair("Remove the link.", (step,)))


def _redundant_links(scheme: Scheme, report: Reporter, tangles: Ints) -> Iterator[Finding]:
    """Links within a cycle are left out, so that all these repairs can be made together and lose no ancestor."""
    links = scheme.parent_links
    kept = tangles[links.sources] != tangles[links.members]
    links = Adjacency.of(len(scheme), links.sources[kept], links.members[kept], links.costs[kept])
    asked = links.counts[links.sources] > 1
    children, parents, costs = links.sources[asked], links.members[asked], links.costs[asked]
    found = _are_above(links, children, parents, beyond_parents=True)
    pairs = list(zip(children[found].tolist(), parents[found].tolist(), strict=True))
    steps = tuple(LinkStep("remove_parent", report.ids[child], report.ids[parent]) for child, parent in pairs)
    if len(pairs) >= max(_HABIT_COUNT, _HABIT_SHARE * len(links.members)):
        concepts = np.unique(children[found]).tolist()
        message = (
            f"{len(pairs):,} of {len(links.members):,} parent links lead where others already do, which looks "
            f"intended. They start from {report.names(concepts)}."
        )
        yield report(Check.REDUNDANT_BY_DESIGN, concepts, message, Repair("Remove all those links.", steps))
        return
    for (child, parent), step, cost in zip(pairs, steps, costs[found], strict=True):
        message = f"{report.name(child)} is directly under {report.name(parent)}, and also under it by another parent."
        description = "Remove the direct link." if np.isnan(cost) else f"Remove the direct link and its cost, {cost:g}."
        yield report(Check.REDUNDANT_LINK, [child, parent], message, Repair(description, (step,)))


def _clashes(scheme: Scheme, report: Reporter) -> Iterator[Finding]:
    sources, targets = scheme.related_links.sources, scheme.related_links.members
    found = _are_above(scheme.parent_links, sources, targets, beyond_parents=False)
    pairs = set(zip(sources[found].tolist(), targets[found].tolist(), strict=True))
    for lower, upper in pairs:
        if lower < upper or (upper, lower) not in pairs:
            message = f"{report.name(lower)} is related to {report.name(upper)}, and is also under it."
            repair = Repair("Remove the related link.", (LinkStep("unrelate", report.ids[lower], report.ids[upper]),))
            yield report(Check.RELATED_AND_BROADER, [lower, upper], message, repair)


def _islands(scheme: Scheme, report: Reporter) -> Iterator[Finding]:
    """A scheme with no links is a flat list, and has no orphans."""
    parents, related, in_use = scheme.parent_links, scheme.related_links, ~scheme.deprecated
    sources = np.concatenate([parents.sources, related.sources])
    if not len(sources):
        return
    components = _components(len(scheme), sources, np.concatenate([parents.members, related.members]), "weak")
    for concept in rows_of((np.bincount(components)[components] == 1) & in_use).tolist():
        yield report(Check.ORPHAN, [concept], f"{report.name(concept)} has no parent, child or related concept.")
    clusters = sorted(_groups(components, in_use), key=len, reverse=True)
    if len(clusters) > 1:
        heads = [members[int(np.argmin(scheme.depths[members]))] for members in clusters]
        message = (
            f"No link joins the {len(clusters):,} clusters around {report.names(heads)}, so a concept in one is not "
            "close to any in another."
        )
        yield report(Check.DISCONNECTED_CLUSTERS, heads, message)


def _are_above(parents: Adjacency, concepts: Ints, others: Ints, *, beyond_parents: bool) -> Mask:
    """Whether each of `others` is an ancestor of the concept beside it. `concepts` is sorted."""
    size = len(parents.offsets) - 1
    found, scratch = np.zeros(len(others), np.bool_), (np.full(size, -1, np.int32), np.empty(2 * size, np.int32))
    _climb(parents.offsets, parents.members, offsets_of(concepts, size), ints(others), beyond_parents, found, *scratch)
    return found


@kernel
def _climb(
    offsets: Ints, parents: Ints, asked: Ints, others: Ints, beyond: bool, found: Mask, above: Ints, stack: Ints
) -> None:
    for concept in range(len(asked) - 1):
        if asked[concept] == asked[concept + 1]:
            continue
        height = 0
        for link in range(offsets[concept], offsets[concept + 1]):
            stack[height] = parents[link]
            height += 1
            if not beyond:
                above[parents[link]] = concept
        while height:
            height -= 1
            here = stack[height]
            for link in range(offsets[here], offsets[here + 1]):
                if above[parents[link]] != concept:
                    above[parents[link]] = concept
                    stack[height] = parents[link]
                    height += 1
        for question in range(asked[concept], asked[concept + 1]):
            found[question] = above[others[question]] == concept
