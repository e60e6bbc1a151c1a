"""The concepts that cells name. Python sees each distinct term once, and never each row."""

from weakref import WeakKeyDictionary

import polars as pl

from kinpath.graph.schema import CONCEPT
from kinpath.queries.similarity.fields.concepts import ConceptsField
from kinpath.taxonomies.naming import Resolution
from kinpath.taxonomies.notation import Codes
from kinpath.taxonomies.scheme import Scheme
from kinpath.words import unstopped

_SHIC_CODES: WeakKeyDictionary[Scheme, Codes] = WeakKeyDictionary()


def resolution(scheme: Scheme, term: str) -> Resolution:
    """What `term` names, or else what it names with or without a closing full stop.

    A SHIC code that is deeper than the scheme names its nearest ancestor.
    """
    found = scheme.resolve(term)
    other = unstopped(term) if term.endswith(".") else f"{term}."
    if found == Resolution() and unstopped(other) == unstopped(term):
        found = scheme.resolve(other)
    if found != Resolution() or scheme.definition.order != "shic":
        return found
    if scheme not in _SHIC_CODES:
        concepts = scheme.rows[CONCEPT]
        _SHIC_CODES[scheme] = Codes(concepts["notation"].fill_null(concepts["id"]), "shic")
    return scheme.resolve(above) if (above := _SHIC_CODES[scheme].parent(term)) else found


def written_terms(field: ConceptsField, scheme: Scheme, cells: pl.DataFrame) -> pl.DataFrame:
    """The `id` and `term` of each term in `cells`, which has an `id` and a `cell` for each record."""
    texts = field.cleaned(cells["cell"])
    whole = names_one_concept(field, scheme, texts)
    pieces = field.written_terms(texts.set(whole, None))
    return pl.concat(
        [
            pl.DataFrame({"id": cells["id"], "term": texts}).filter(whole),
            pl.DataFrame({"id": cells["id"].gather(pieces["owner"]), "term": pieces["piece"]}),
        ]
    )


def with_concepts(scheme: Scheme, terms: pl.DataFrame) -> pl.DataFrame:
    """`terms` with the `concept` that each `term` names, or null."""
    distinct = terms["term"].unique()
    concepts = pl.Series([resolution(scheme, term).id for term in distinct], dtype=pl.String)
    return terms.join(pl.DataFrame({"term": distinct, "concept": concepts}), on="term", how="left")


def names_one_concept(field: ConceptsField, scheme: Scheme, cells: pl.Series) -> pl.Series:
    """Which `cells` hold the separator and yet, as a whole, name a concept."""
    separator = field.separator.strip() or field.separator
    several = cells.filter(cells.str.contains(separator, literal=True)).unique()
    if len(several) > 100 and separator:
        concepts = scheme.rows[CONCEPT]
        labels = concepts["labels"].str.json_decode(pl.List(pl.Struct({"text": pl.String}))).drop_nulls()
        texts = labels.filter(labels.list.len() > 0).explode().struct.field("text")
        names = pl.concat(
            [concepts["id"], concepts["notation"], texts, pl.Series(list(scheme.definition.terms), dtype=pl.String)]
        )
        names = names.filter(names.str.contains(separator, literal=True))
        several = several.filter(_outline(several).is_in(_outline(names).implode())) if len(names) else several.clear()
    whole = [cell for cell in several if scheme.resolve(cell) != Resolution()] if separator else []
    return cells.is_in(pl.Series(whole, dtype=pl.String).implode()).fill_null(False)


def _outline(texts: pl.Series) -> pl.Series:
    """A rough form, equal wherever `caseless` is, that spares looking up most cells."""
    return texts.str.normalize("NFKC").str.to_uppercase().str.replace_all(r"[\s'’]", "")
