"""The lncloc model's inputs: 4-mer frequencies in overlapping regions, 5-mers overall, and lengths.

A region weighs each position by a tent or a box, so every feature is a sum over positions. An edit then
changes the features by what it removes and adds, and attributions have no jumps at region borders.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from lncloc_core.arrays import Array
from lncloc_core.encoders.kmers import kmer_ids, kmer_names
from lncloc_core.encoders.orf import longest_orf, orf_may_differ

K = 4
WORDS = 4**K
LONG_K = 5
LONG_WORDS = 4**LONG_K
HEAD, TAIL = 700, 70
"""How far the 5' and the 3' regions reach."""
_REACH = LONG_K - 1

REGIONS = ("whole", "first bases", "5' end", "3' end", "first third", "middle third", "last third")
CODING_REGIONS = (*REGIONS, "5' UTR", "3' UTR", "codons", "first 40 codons")
LENGTHS = ("length",)
CODING_LENGTHS = (*LENGTHS, "5' UTR length", "coding length", "3' UTR length")
_SHAPES = ((len(REGIONS), len(LENGTHS)), (len(CODING_REGIONS), len(CODING_LENGTHS)))


def feature_names(coding: bool) -> list[str]:
    """The 4-mers (which every region repeats), the 5-mers and the lengths, in a profile's order."""
    return [*kmer_names(K), *kmer_names(LONG_K), *(CODING_LENGTHS if coding else LENGTHS)]


def block_sizes(coding: bool) -> list[int]:
    """The widths of a profile's blocks: each region, the 5-mers, and the lengths."""
    regions, lengths = _SHAPES[coding]
    return [*[WORDS] * regions, LONG_WORDS, lengths]


@njit(cache=True, nogil=True)
def _regions(length: int, orf_start: int, orf_end: int, coding: bool) -> Array:
    """Rows of (from, to, ramp, step): a weight rises to 1 over `ramp` positions from each side."""
    n, first, last = float(length - K + 1), float(orf_start), float(orf_end)
    rows = [
        (-1.0, n, 1.0, 1.0),
        (-3.0, 3.0, 3.0, 1.0),
        (-1.0 * HEAD, 1.0 * HEAD, 1.0 * HEAD, 1.0),
        (n - TAIL, n + TAIL, 1.0 * TAIL, 1.0),
        (-0.25 * n, 0.55 * n, 0.4 * n, 1.0),
        (0.1 * n, 0.9 * n, 0.4 * n, 1.0),
        (0.45 * n, 1.25 * n, 0.4 * n, 1.0),
    ]
    if coding:
        rows.append((-1.0, first, 1.0, 1.0))
        rows.append((last - 1.0, n, 1.0, 1.0))
        rows.append((first - 1.0, last, 1.0, 3.0))
        rows.append((first - 1.0, min(first + 120.0, last), 1.0, 3.0))
    return np.array(rows)


@njit(cache=True, nogil=True, fastmath=True)
def _add(codes: Array, start: int, end: int, regions: Array, sign: float, counts: Array) -> None:
    """Add, or take away, the k-mers that lie wholly in `start:end`."""
    ids = kmer_ids(codes[start:end], K)
    for region in range(len(regions)):
        low, high, slope, step = regions[region, 0], regions[region, 1], 1 / regions[region, 2], int(regions[region, 3])
        first = int(np.floor(low)) + 1
        first += max(start - first + step - 1, 0) // step * step
        into = counts[region * WORDS : (region + 1) * WORDS]
        words = ids[first - start : max(int(np.ceil(high)) - start, 0) : step]
        risen, to_fall, stride = (first - low) * slope, (high - first) * slope, step * slope
        for number in range(len(words)):
            if words[number] >= 0:
                into[np.uint32(words[number])] += sign * min(risen + number * stride, to_fall - number * stride, 1.0)
    into = counts[len(regions) * WORDS :]
    for word in kmer_ids(codes[start:end], LONG_K):
        if word >= 0:
            into[np.uint32(word)] += sign


@njit(cache=True, nogil=True, fastmath=True)
def _normalise(counts: Array, regions: int, row: Array) -> None:
    """Frequencies among known bases, with one pseudocount spread over each block, so that none is ever empty."""
    offset = 0
    for block in range(regions + 1):
        size = WORDS if block < regions else LONG_WORDS
        source, target = counts[offset : offset + size], row[offset : offset + size]
        total = 1.0
        for word in range(size):
            total += source[word]
        prior, scale = 1 / size, 1 / total
        for word in range(size):
            target[word] = (source[word] + prior) * scale
        offset += size


@njit(cache=True, nogil=True)
def _profile(codes: Array, coding: bool, row: Array) -> tuple[Array, Array, int, int]:
    """Fill `row`; return what an edit updates."""
    orf_start, orf_end = longest_orf(codes) if coding else (0, 0)
    regions = _regions(len(codes), orf_start, orf_end, coding)
    counts = np.zeros(len(regions) * WORDS + LONG_WORDS)
    _add(codes, 0, len(codes), regions, 1.0, counts)
    _normalise(counts, len(regions), row)
    lengths = (len(codes), orf_start, orf_end - orf_start, len(codes) - orf_end)
    for number in range(len(row) - len(counts)):
        row[len(counts) + number] = np.log(lengths[number] + 30)
    return counts, regions, orf_start, orf_end


@njit(cache=True, nogil=True)
def _fill_profiles(codes: Array, offsets: Array, coding: bool, rows: Array) -> None:
    for number in range(len(rows)):
        _profile(codes[offsets[number] : offsets[number + 1]], coding, rows[number])


def profiles(bodies: Sequence[Array], coding: bool) -> Array:
    """Shape (sequences, features). `coding` adds regions and lengths from the longest open reading frame."""
    rows = np.empty((len(bodies), sum(block_sizes(coding))), np.float32)
    _fill_profiles(np.concatenate(bodies), np.cumsum([0, *map(len, bodies)]), coding, rows)
    return rows


class EditedProfiles:
    """Profiles of one sequence after edits, each at a cost that does not grow with the sequence."""

    def __init__(self, codes: Array, coding: bool) -> None:
        self._codes, self._coding = codes.copy(), coding
        self._row = np.empty(sum(block_sizes(coding)), np.float32)
        self._state = _profile(self._codes, coding, self._row)

    def __call__(self, starts: Array, ends: Array, fills: Array) -> Array:
        """One row for each span filled with its base."""
        rows = np.empty((len(starts), len(self._row)), np.float32)
        _fill_edited(self._codes.copy(), self._coding, self._row, *self._state, starts, ends, fills, rows)
        return rows


@njit(cache=True, nogil=True)
def _fill_edited(
    codes: Array,
    coding: bool,
    unedited: Array,
    counts: Array,
    regions: Array,
    orf_start: int,
    orf_end: int,
    starts: Array,
    ends: Array,
    fills: Array,
    rows: Array,
) -> None:
    for edit in range(len(rows)):
        start, end = starts[edit], ends[edit]
        left, right = max(start - _REACH, 0), end + _REACH
        before, changed = codes[start:end].copy(), counts.copy()
        _add(codes, left, right, regions, -1.0, changed)
        codes[start:end] = fills[edit]
        if coding and orf_may_differ(codes, start, end, orf_start, orf_end):
            _profile(codes, coding, rows[edit])
        else:
            _add(codes, left, right, regions, 1.0, changed)
            _normalise(changed, len(regions), rows[edit])
            for column in range(len(counts), len(unedited)):
                rows[edit, column] = unedited[column]
        for offset in range(len(before)):
            codes[start + offset] = before[offset]
