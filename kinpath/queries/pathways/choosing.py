"""Which way of finding relevance suits a collection."""

import numpy as np

from kinpath.graph.schema import CLASSIFIED_AS
from kinpath.queries.collection import Collection
from kinpath.queries.pathways.diagnosis import Diagnosis
from kinpath.queries.pathways.fitting import Fit, Fits
from kinpath.queries.pathways.keeping import digest
from kinpath.queries.pathways.past import Past
from kinpath.queries.pathways.relevance import Outlook, Relevance
from kinpath.queries.pathways.sampling import drawn, spaced

_TRIED_PEOPLE = 120


def chosen_relevance(fits: Fits) -> Relevance:
    """The method with the least squared error under 3-fold cross-validation on a sample of the people.

    The sample becomes a collection of its own, so that no change to anyone else can bear on the choice.
    """
    whole, columns = fits.diagnosis.collection, fits.diagnosis.columns
    rows = drawn(fits.past.walkers, fits.diagnosis.lots)
    graph, past = whole.graph(rows), fits.past.of(rows)
    schemes = next((column.schemes for column in whole.concept_columns), {})
    sample = Collection.build(whole.id, whole.definition, graph, schemes)
    classified = graph[CLASSIFIED_AS].sort("source", "field", "target")
    cells = sample.table(dict.fromkeys(name for column in columns.values() for name in column.field.columns))
    texts = (it.write_csv().encode() for it in (sample.records["id", "unmatched"], cells, classified) if it.width)
    read = digest(past.sizes, past.members, *(np.frombuffer(text, np.uint8) for text in texts))
    inputs = read, past.actions, whole.definition, columns.keys() & whole.classified.keys() and dict(schemes)

    def choose() -> Relevance:
        return _least_error(past, fits.diagnosis if len(sample) == len(whole) else Diagnosis(sample))

    return fits.kept.get((fits.purpose, "choice"), inputs, choose)


def _least_error(past: Past, diagnosis: Diagnosis) -> Relevance:
    people, folds, errors = past.walkers, diagnosis.lots % 3, dict.fromkeys(Relevance, 0.0)
    for fold in range(3):
        others = people[folds != fold]
        tried = spaced(people[folds == fold], _TRIED_PEOPLE if len(others) else 0)
        fit, takers = Fit(past, diagnosis, others, {}), past.taken.among(others)
        for row, real in zip(tried.tolist(), past.taken.by_person[tried].toarray(), strict=True):
            outlook = Outlook(past, diagnosis, fit, diagnosis.of_record(row), (), others, takers)
            for method in Relevance:
                errors[method] += float(((outlook.relevance(method) - real) ** 2).sum())
    return min(errors, key=errors.__getitem__)
