"""The order in which records are listed: by id, with a number at its end read as a number, so 2 comes before 10."""

import polars as pl

from kinpath.kernels import Ints
from kinpath.queries.collection import Collection


def listed_rows(collection: Collection) -> Ints:
    slot = ("listed", collection.hides_records)
    ids, rows = collection.handed_on.get(slot, (None, None))
    if ids is not collection.ids:
        if ids is None or not ids.equals(collection.ids):
            rows = listing_order(collection.ids)
        collection.handed_on[slot] = collection.ids, rows
    order: Ints = rows
    return order


def listing_order(ids: pl.Series) -> Ints:
    id = pl.col("id")
    stem = id.str.strip_chars_end("0123456789")
    digits = id.str.strip_prefix(stem).str.strip_chars_start("0")
    order = pl.arg_sort_by(stem, digits.str.len_bytes(), digits, id).cast(pl.Int32)
    return ids.to_frame("id").select(order).to_series().to_numpy()
