"""Fitting a collection's models before anyone asks."""

import numpy as np

from kinpath.queries.pathways.evidence import evidence_of
from kinpath.queries.pathways.fitting import FOLDS
from kinpath.queries.snapshot import Snapshot
from kinpath.settings import Settings


def fit_models(snapshot: Snapshot, settings: Settings, *, on_file: bool) -> None:
    """The models for a new client and, with `on_file`, for each fold of those on file.

    Episodes that only default to steps wait.
    """
    for name in snapshot.collections:
        if not snapshot.has_pathways(name):
            continue
        evidence = evidence_of(snapshot, name)
        if not 0 < len(evidence.ids) <= settings.max_actions:
            continue
        past, fits = evidence.past, evidence.fits()
        evidence.default_relevance()
        _ = evidence.costs, evidence.outcome_counts, past.before.everyone, past.together.everyone
        one_of_each = past.walkers[np.unique(fits.folds[past.walkers], return_index=True)[1]].tolist()
        for fit in map(fits.apart_from, [None, *(one_of_each if on_file and len(one_of_each) <= FOLDS else ())]):
            _ = fit.afresh, fit.next, past.followed.everyone.any() and fit.later
