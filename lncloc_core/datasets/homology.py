"""Finds related sequences by the long k-mers that they share, on the same strand."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from lncloc_core.arrays import Array
from lncloc_core.sequences.record import N, Record, body_codes

# (k, share of the shorter sequence that shared k-mers must cover, whether common k-mers count).
# The first rule finds diverged copies and ignores repeats such as Alu, which would chain unrelated genes;
# the second finds close copies however large their family.
_RULES = ((14, 0.15, False), (31, 0.3, True))
_COMMON = 30


@njit(cache=True, nogil=True)
def _words(codes: Array, offsets: Array, k: int) -> tuple[Array, Array]:
    """The k-mer that ends at each position (-1 for none), and the sequence that owns the position."""
    words = np.full(len(codes), -1, np.int64)
    owners = np.empty(len(codes), np.int32)
    for owner in range(len(offsets) - 1):
        word = run = 0
        for position in range(offsets[owner], offsets[owner + 1]):
            owners[position] = owner
            run = 0 if codes[position] == N else run + 1
            word = ((word & ((1 << 2 * (k - 1)) - 1)) << 2) | (codes[position] & 3)
            if run >= k:
                words[position] = word
    return words, owners


@njit(cache=True, nogil=True)
def _postings(words: Array, owners: Array, order: Array) -> tuple[Array, Array, Array]:
    """The distinct owners of each word in ascending order, and each position's entry among them."""
    listed = np.empty(len(words), np.int32)
    sharers = np.zeros(len(words), np.int32)
    entry = np.full(len(words), -1, np.int64)
    count = start = 0
    while start < len(order):
        end = start + 1
        while end < len(order) and words[order[end]] == words[order[start]]:
            end += 1
        if end - start > 1 and words[order[start]] >= 0:
            first = count
            for position in np.sort(order[start:end]):
                if count == first or listed[count - 1] != owners[position]:
                    listed[count] = owners[position]
                    count += 1
                entry[position] = count - 1
            sharers[first:count] = count - first
            sharers[first] *= -1  # a negative count opens a word's list
        start = end
    return listed[:count], sharers[:count], entry


@njit(cache=True, nogil=True)
def _covered_pairs(
    offsets: Array, listed: Array, sharers: Array, entry: Array, k: int, share: float, common: bool
) -> list[tuple[int, int]]:
    """Pairs in which a later (longer) sequence covers enough of an earlier one."""
    pairs = []
    covered = np.zeros(len(offsets), np.int64)
    reached = np.full(len(offsets), -k, np.int64)
    for query in range(len(offsets) - 1):
        touched = []
        for position in range(offsets[query], offsets[query + 1]):
            at = entry[position]
            if at < 0 or (abs(sharers[at]) > _COMMON and not common):
                continue
            for other_at in range(at + 1, min(at + 1 + _COMMON, len(listed))):
                if sharers[other_at] < 0:
                    break
                other = listed[other_at]
                if covered[other] == 0:
                    touched.append(other)
                covered[other] += min(k, position - reached[other])
                reached[other] = position
        for other in touched:
            if covered[other] >= share * (offsets[query + 1] - offsets[query]):
                pairs.append((query, int(other)))
            covered[other], reached[other] = 0, -k
    return pairs


def homolog_pairs(records: Sequence[Record]) -> Array:
    """Index pairs, shape (pairs, 2), of records that are copies or homologs of one another."""
    bodies = [body_codes(record) for record in records]
    by_length = np.argsort([len(body) for body in bodies], kind="stable")
    codes = np.concatenate([bodies[i] for i in by_length])
    offsets = np.cumsum([0, *(len(bodies[i]) for i in by_length)])
    pairs = set()
    for k, share, common in _RULES:
        words, owners = _words(codes, offsets, k)
        pairs.update(_covered_pairs(offsets, *_postings(words, owners, np.argsort(words)), k, share, common))
    found: Array = by_length[np.array(sorted(pairs), dtype=int).reshape(-1, 2)]
    return found
