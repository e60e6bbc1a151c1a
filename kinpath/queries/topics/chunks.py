"""The distinct runs of text between spaces. They are far fewer than the words, and no token reaches across a space."""

import secrets

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kinpath.kernels import Ints, kernel

_SPACE, _NEWLINE = b" \n"
_PRIME = np.uint64(0x9E3779B97F4A7C15)
_SEED = np.uint64(secrets.randbits(64))
"""So that no text can be written to crowd the hash table. Results do not depend on it."""
_START, _END, _GROUP, _NEXT = range(4)


def chunked(texts: pl.Series, groups: Ints) -> tuple[pl.Series, Ints, Ints, Ints]:
    """The chunks and their groups, the chunks that spell `texts`, and where each text's end among those.

    Texts of different `groups` share no chunk. A line break is a chunk of its own.
    """
    data = b"".join(texts.cast(pl.Binary).to_list())
    ends = np.cumsum(texts.str.len_bytes().to_numpy(), dtype=np.int64)
    found, stream, bounds = _chunked(np.frombuffer(data, np.uint8), ends, groups, _SEED)
    spans = zip(found[:, _START].tolist(), found[:, _END].tolist(), strict=True)
    chunks = pl.Series([data[start:end].decode() for start, end in spans], dtype=pl.String)
    return chunks, found[:, _GROUP], stream, bounds


@kernel
def _chunked(
    data: NDArray[np.uint8], ends: NDArray[np.int64], groups: Ints, seed: np.uint64
) -> tuple[Ints, Ints, Ints]:
    most = 1 + len(ends)
    for byte in data:
        most += (byte == _SPACE) + 2 * (byte == _NEWLINE)
    bits = max(int(np.log2(most)) - 2, 1)
    heads = np.full(1 << bits, -1, np.int32)  # a hash table of chains, small enough to stay in the cache
    found, stream, bounds = np.empty((most, 4), np.int32), np.empty(most, np.int32), np.empty(len(ends), np.int32)
    start = distinct = length = 0
    for text in range(len(ends)):
        last, group = ends[text], groups[text]
        while start < last:
            byte, end = data[np.uint64(start)], start + 1
            if byte != _SPACE:
                key = ((seed + np.uint64(group)) * _PRIME + byte) * _PRIME
                for at in range(np.uint64(end), np.uint64(last if byte != _NEWLINE else end)):
                    if data[at] == _SPACE or data[at] == _NEWLINE:
                        break
                    end, key = end + 1, (key ^ data[at]) * _PRIME
                slot = key >> np.uint64(64 - bits)
                chunk = heads[slot]
                while chunk >= 0:
                    other = found[chunk, _START]
                    if found[chunk, _END] - other == end - start and found[chunk, _GROUP] == group:
                        same = 0
                        while same < end - start and data[np.uint64(other + same)] == data[np.uint64(start + same)]:
                            same += 1
                        if same == end - start:
                            break
                    chunk = found[chunk, _NEXT]
                if chunk < 0:
                    found[distinct, _START], found[distinct, _END] = start, end
                    found[distinct, _GROUP], found[distinct, _NEXT] = group, heads[slot]
                    chunk = heads[slot] = distinct
                    distinct += 1
                stream[length] = chunk
                length += 1
            start = end
        bounds[text] = length
    return found[:distinct], stream[:length], bounds


@kernel
def expanded(stream: Ints, bounds: Ints, offsets: Ints, tokens: Ints) -> tuple[Ints, NDArray[np.int64]]:
    """`stream` with each chunk replaced by `tokens[offsets[chunk]:offsets[chunk + 1]]`, and each text's size then."""
    sizes, start, length = np.empty(len(bounds), np.int64), 0, 0
    for text, end in enumerate(bounds):
        size = 0
        for at in range(start, end):
            size += offsets[stream[at] + 1] - offsets[stream[at]]
        sizes[text], start, length = size, end, length + size
    whole, length = np.empty(length, np.int32), 0
    for chunk in stream:
        for token in range(np.uint32(offsets[chunk]), np.uint32(offsets[chunk + 1])):
            whole[np.uint64(length)] = tokens[token]
            length += 1
    return whole, sizes
