"""Folds and samples of people. Those drawn by lot depend on ids alone, so one person's coming moves nobody else."""

import zlib

import numpy as np
import polars as pl

from kinpath.kernels import Ints

SAMPLE = 3_000


def lots_of(ids: pl.Series) -> Ints:
    """A number for each record that looks random, and depends on nothing but its id."""
    return np.array([zlib.crc32(id.encode()) >> 8 for id in ids.to_list()], np.int32)


def folds_of(ids: pl.Series, count: int) -> Ints:
    return lots_of(ids) % count


def drawn(rows: Ints, lots: Ints) -> Ints:
    """Those of `rows` with the lowest `SAMPLE` lots, and any who tie."""
    if len(rows) <= SAMPLE:
        return rows
    chosen: Ints = rows[lots[rows] <= np.partition(lots[rows], SAMPLE - 1)[SAMPLE - 1]]
    return chosen


def spaced(rows: Ints, most: int) -> Ints:
    """At most `most` of `rows`, evenly spread."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(np.int32)]
