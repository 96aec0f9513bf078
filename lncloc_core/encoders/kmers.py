"""K-mer counts and frequencies. A k-mer with an unknown base is not counted."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numba import njit

from lncloc_core.arrays import Array
from lncloc_core.sequences.record import N


@njit(cache=True, nogil=True)
def kmer_ids(codes: Array, k: int) -> Array:
    """The number of the k-mer that starts at each position, in ACGT order; -1 where it holds an N."""
    ids = np.empty(max(len(codes) - k + 1, 0), np.int32)
    word = run = 0
    for position, code in enumerate(codes):
        run = 0 if code == N else run + 1
        word = ((word << 2) | (code & 3)) & ((1 << 2 * k) - 1)
        if position >= k - 1:
            ids[position - k + 1] = word if run >= k else -1
    return ids


def kmer_counts(codes: Array, k: int) -> Array:
    """Counts of all 4^k k-mers."""
    return np.bincount(kmer_ids(codes, k) + 1, minlength=4**k + 1)[1:]


def kmer_frequencies(codes: Array, sizes: Sequence[int]) -> Array:
    """Frequencies for each k in turn, each block summing to one."""
    blocks = [kmer_counts(codes, k) for k in sizes]
    return np.concatenate([block / max(block.sum(), 1) for block in blocks]).astype(np.float32)


def kmer_names(k: int) -> list[str]:
    """All k-mers in RNA letters, in the order of their counts."""
    return ["".join(letters) for letters in product("ACGU", repeat=k)]


def segment_frequencies(codes: Array, k: int, segments: int) -> Array:
    """K-mer frequencies in equal segments, shape (segments, 4^k)."""
    ids = kmer_ids(codes, k)
    cells = (np.arange(len(ids)) * segments // len(ids)) * 4**k + ids
    counts = np.bincount(cells[ids >= 0], minlength=segments * 4**k).reshape(segments, -1)
    frequencies: Array = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).astype(np.float32)
    return frequencies
