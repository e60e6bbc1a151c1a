"""Timelines of equal length laid side by side, so that one instruction advances several of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from kinpath.kernels import Ints, kernel

WIDTH = 128
"""The most timelines in a tile: few enough that a tile's working rows stay in the nearest cache."""
BLOCK = 4
"""The lanes, and the rows of the query, that `look_up` takes at once."""


@dataclass(frozen=True, eq=False)
class Lanes:
    codes: Ints
    """The timelines that have episodes, shortest first."""
    tiles: Ints
    """For each tile: its first place in `codes`, its width, its length and its first place in `tokens`."""
    tokens: Ints
    """Tile by tile: the first episode of each of its timelines, then the second of each, and so on."""

    @staticmethod
    def of(offsets: Ints, tokens: Ints) -> Lanes:
        sizes = np.diff(offsets)
        codes = np.argsort(sizes.astype(np.min_scalar_type(sizes.max(initial=0))), kind="stable").astype(np.int32)
        codes = codes[sizes[codes] > 0]
        lengths = sizes[codes]
        firsts = np.flatnonzero((np.arange(len(codes)) - np.searchsorted(lengths, lengths)) % WIDTH == 0)
        widths = np.diff(np.append(firsts, len(codes)))
        areas = widths * lengths[firsts]
        tiles = np.stack([firsts, widths, lengths[firsts], np.cumsum(areas) - areas], axis=1).astype(np.int32)
        return Lanes(codes, tiles, side_by_side(tokens, offsets, codes, tiles))


@kernel
def side_by_side(values: Ints, offsets: Ints, codes: Ints, tiles: Ints) -> Ints:
    laid = np.zeros(len(values) + BLOCK, np.int32)  # a block may reach past the last tile
    for tile in range(len(tiles)):
        first, width, length, at = tiles[tile, 0], tiles[tile, 1], tiles[tile, 2], tiles[tile, 3]
        for lane in range(width):
            for j in range(length):
                laid[at + j * width + lane] = values[offsets[codes[first + lane]] + j]
    return laid


@intrinsic
def look_up(typing: Any, table: Any, tokens: Any, found: Any, lane: Any) -> Any:
    """In a kernel: `found[row, lane + k] = table[tokens[lane + k], row]`, for each `row` and `k` below BLOCK.

    It is four wide loads and a transposition. Written as loops it compiles to sixteen narrow loads and stores, which
    then take most of an alignment's time. `table` has BLOCK columns, `found` has WIDTH, and both are contiguous.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table, tokens, found = (
            context.make_array(kind)(context, builder, value).data
            for kind, value in zip(signature.args[:3], arguments, strict=False)
        )
        lane = arguments[3]
        vector, choices = ir.VectorType(ir.DoubleType(), BLOCK), ir.VectorType(ir.IntType(32), BLOCK)

        def at(array: Any, place: Any) -> Any:
            return builder.bitcast(builder.gep(array, [place]), vector.as_pointer())

        def mixed(vectors: list[Any], pairs: list[tuple[int, int, list[int]]]) -> list[Any]:
            return [builder.shuffle_vector(vectors[a], vectors[b], choices(taken)) for a, b, taken in pairs]

        rows = []
        for k in range(BLOCK):
            token = builder.zext(builder.load(builder.gep(tokens, [builder.add(lane, lane.type(k))])), lane.type)
            rows.append(builder.load(at(table, builder.mul(token, lane.type(BLOCK))), align=8, typ=vector))
        even, odd, low, high = [0, 4, 2, 6], [1, 5, 3, 7], [0, 1, 4, 5], [2, 3, 6, 7]
        rows = mixed(rows, [(0, 1, even), (0, 1, odd), (2, 3, even), (2, 3, odd)])
        for row, values in enumerate(mixed(rows, [(0, 2, low), (1, 3, low), (0, 2, high), (1, 3, high)])):
            builder.store(values, at(found, builder.add(lane, lane.type(row * WIDTH))), align=8)

    return types.void(table, tokens, found, types.int64), build
