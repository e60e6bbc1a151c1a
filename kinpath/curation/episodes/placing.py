"""Which columns of a file hold each episode's primary and secondary classification, given its category."""

from dataclasses import replace

import polars as pl

from kinpath.curation.episodes.rows import scheme_or_new
from kinpath.curation.records.rows import new_concepts
from kinpath.errors import BadFile, unknown
from kinpath.loaders.episodes import EpisodeFile, other_cell
from kinpath.loaders.records.terms import resolution
from kinpath.queries.similarity.fields.base import Schemes
from kinpath.queries.timelines.layout import PLACES, EpisodeClassification, EpisodeLayout
from kinpath.queries.timelines.selecting import covered, selected
from kinpath.taxonomies.scheme import Scheme


def placed(file: EpisodeFile, schemes: Schemes) -> EpisodeFile:
    """`file` with a `primary` and a `secondary` cell. A term that its category does not select is only kept."""
    if not file.layout.classifications:
        return file
    categories, scheme = file.cells["category"], scheme_or_new(schemes, file.layout.scheme)
    scheme = Scheme(scheme.rows + new_concepts(scheme, categories.drop_nulls().alias("term")))
    layout = _settled(file.layout, scheme) if file.layout.by_category else file.layout
    chosen = {it: selected(layout, scheme, it and resolution(scheme, it).id) for it in categories.unique()}

    def taken(column: str, *places: str) -> pl.Expr:
        names = [name for name, its in chosen.items() if any(its[it].column == column for it in places if it in its)]
        return pl.col("category").is_in(pl.Series(names, dtype=pl.String).implode(), nulls_equal=True)

    cells = file.cells.with_columns(
        pl.coalesce(pl.when(taken(column, place)).then(terms) for column, terms in file.terms.items()).alias(place)
        for place in PLACES
    )
    notes = list(file.notes)
    for column, terms in file.terms.items():
        rest = cells.select(pl.when(~taken(column, *PLACES)).then(terms).alias(other_cell(column))).to_series()
        if rest.count():
            cells, first = cells.with_columns(rest), file.frame["row"].filter(rest.is_not_null())[0]
            notes.append(
                f"In {rest.count():,} of its rows, from row {first}, {column!r} does not classify the episode's "
                "category, so it is kept and not compared."
            )
    return replace(file, layout=layout, cells=cells, notes=tuple(notes))


def _settled(layout: EpisodeLayout, scheme: Scheme) -> EpisodeLayout:
    """Categories go by id, which outlasts a new label, and each classification takes a place that is free for them."""
    settled: list[EpisodeClassification] = []
    for it in layout.classifications:
        ids = [scheme.resolve(name).id for name in it.categories]
        if None in ids:
            problem = unknown("category", it.categories[ids.index(None)], scheme.labels)
            raise BadFile(f"In the `categories` of the classification {it.column!r}: {problem}")
        rivals = [other for other in settled if (covered(other, scheme) & covered(it, scheme)).any()]
        free = [place for place in PLACES if it.place in (None, place) and all(place != its.place for its in rivals)]
        if not free:
            raise BadFile(
                f"The classification {it.column!r} shares a category with {', '.join(repr(x.column) for x in rivals)}, "
                "and an episode has only one primary and one secondary. Narrow their `categories`."
            )
        settled.append(it.model_copy(update={"categories": tuple(ids), "place": free[0]}))
    return layout.model_copy(update={"classifications": tuple(settled)})
