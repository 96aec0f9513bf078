"""Finds motifs that set some stretches of sequence apart from the others. Both routes to a motif end here.

The most enriched word seeds a motif. Its sites, and those of its enriched one-letter variants, are aligned on
it, widened as far as the flanks carry information, and erased, and the search goes on. A word is never merged
with its reverse complement.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.special import bdtrc

from lncloc_core.arrays import Array
from lncloc_core.encoders.kmers import kmer_ids
from lncloc_core.encoders.pwm import Motif
from lncloc_core.sequences.record import N

WORD_SIZES = (5, 6, 7, 8)
ALPHA = 0.05
FLANK = 8
"""Sequences must be joined, and padded at both ends, by at least this many N."""
_MIN_SITES = 5
_MIN_BITS = 0.4
_TESTS = sum(4**k for k in WORD_SIZES)


@dataclass(frozen=True)
class Units:
    """Joined sequences, cut into the units that are compared: whole transcripts, or seqlets and the tiles
    between them.
    """

    codes: Array
    owner: Array
    """The unit of each position; a unit's positions are consecutive."""
    positive: Array
    expected: Array
    """For each unit, the share of positives among units like it."""


@njit(cache=True, nogil=True)
def _tally(words: Array, owner: Array, positive: Array, expected: Array, size: int) -> Array:
    """For each word: the units that hold it, the positives among them, and the positives expected."""
    totals = np.zeros((size, 3))
    last = np.full(size, -1, np.int32)
    for position, word in enumerate(words):
        unit = owner[position]
        if word >= 0 and last[word] != unit:
            last[word] = unit
            totals[word, 0] += 1
            totals[word, 1] += positive[unit]
            totals[word, 2] += expected[unit]
    return totals


def _p_values(units: Units, words: Array, k: int) -> Array:
    """A binomial tail at the mean expected share, which bounds the exact tail from above (Hoeffding 1956)."""
    holders, positives, expected = _tally(words, units.owner[k // 2 :], units.positive, units.expected, 4**k).T
    tested = (positives >= expected + 1) & (positives >= 2)
    p = np.ones(4**k)
    p[tested] = bdtrc(positives[tested] - 1, holders[tested].astype(int), expected[tested] / holders[tested])
    return p


def _variants(word: int, k: int) -> Array:
    return np.array([word ^ (change << 2 * place) for place in range(k) for change in (1, 2, 3)])


def _align(codes: Array, sites: Array, k: int) -> tuple[Array, int]:
    """The matrix of sites, widened while a flank is informative, and how far it reaches to their left."""
    windows = codes[sites[:, None] + np.arange(-FLANK, k + FLANK)]
    counts = np.stack([(windows == base).sum(axis=0) for base in range(4)], axis=1)
    known = np.maximum(counts.sum(axis=1), 1)
    matrix = (counts + 0.05) / (counts + 0.05).sum(axis=1, keepdims=True)
    informative = Motif("", matrix).bits - 6 / known >= _MIN_BITS  # few sites look informative by chance
    left, right = FLANK, FLANK + k
    while left > 0 and informative[left - 1]:
        left -= 1
    while right < len(matrix) and informative[right]:
        right += 1
    return matrix[left:right], FLANK - left


def discover(units: Units, prefix: str, limit: int) -> list[Motif]:
    """Motifs in order of significance. `significance` is the seed's p-value times the number of words tried."""
    codes = units.codes.copy()
    motifs: list[Motif] = []
    while len(motifs) < limit:
        tried = []
        for k in WORD_SIZES:
            words = kmer_ids(codes, k)
            tried.append((_p_values(units, words, k), words, k))
        p, words, k = min(reversed(tried), key=lambda attempt: attempt[0].min())
        seed = int(p.argmin())
        variants = _variants(seed, k)
        everywhere = np.flatnonzero(np.isin(words, np.r_[seed, variants[p[variants] < ALPHA / len(variants)]]))
        sites = everywhere[units.positive[units.owner[everywhere + k // 2]]]
        sites = sites[np.diff(sites, prepend=-k) >= k]  # a tandem repeat is one site
        if p[seed] * _TESTS > ALPHA or len(sites) < _MIN_SITES:
            break
        matrix, reach = _align(units.codes, sites, k)
        motifs.append(Motif(f"{prefix}-{len(motifs) + 1}", matrix, len(sites), float(p[seed] * _TESTS)))
        codes[everywhere[:, None] - reach + np.arange(len(matrix))] = N
    return motifs


def join(bodies: list[Array]) -> tuple[Array, Array]:
    """Sequences joined by runs of N, and where each starts."""
    gap = np.full(FLANK, N, np.uint8)
    codes = np.concatenate([gap, *(part for body in bodies for part in (body, gap))])
    return codes, FLANK + np.cumsum([0, *(len(body) + FLANK for body in bodies[:-1])])
