"""DeepLncRNA's inputs: k-mer frequencies, motif hit counts and, if asked for, biotype and chromosome."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from lncloc_core.arrays import Array
from lncloc_core.encoders.kmers import kmer_ids, kmer_names
from lncloc_core.encoders.pwm import Motif, window_scores
from lncloc_core.sequences.record import Metadata, Record, body_codes

SIZES = (2, 3, 4, 5)
KMERS = sum(4**k for k in SIZES)
BIOTYPES = ("lincRNA", "antisense", "sense")
CHROMOSOMES = (*map(str, range(1, 23)), "X", "Y", "MT")


@njit(cache=True, nogil=True)
def _count(codes: Array, odds: Array, bounds: Array, cutoffs: Array) -> Array:
    counts = np.zeros(KMERS + len(cutoffs), np.float32)
    first = 0
    for k in SIZES:
        for word in kmer_ids(codes, k):
            if word >= 0:
                counts[first + word] += 1
        first += 4**k
    for motif in range(len(cutoffs)):
        counts[KMERS + motif] = (window_scores(codes, odds[bounds[motif] : bounds[motif + 1]]) > cutoffs[motif]).sum()
    return counts


class Features:
    """Turns records into rows of features."""

    def __init__(self, motifs: Sequence[Motif], biotype: bool, chromosome: bool) -> None:
        scanners = [motif.scanner() for motif in motifs]
        self._scanning = (
            np.concatenate([odds for odds, _ in scanners]),
            np.cumsum([0, *(len(odds) for odds, _ in scanners)]),
            np.array([cutoff for _, cutoff in scanners]),
        )
        self._reach = max(*SIZES, *(len(motif.matrix) for motif in motifs)) - 1
        self._biotypes = BIOTYPES if biotype else ()
        self._chromosomes = CHROMOSOMES if chromosome else ()
        genomic = [*self._biotypes, *(f"chr{name}" for name in self._chromosomes)]
        self.names = [name for k in SIZES for name in kmer_names(k)] + [motif.name for motif in motifs] + genomic
        self.groups = np.array(["k-mers"] * KMERS + ["motifs"] * len(motifs) + ["genomic"] * len(genomic))

    def of(self, records: Sequence[Record]) -> Array:
        """Shape (records, features)."""
        counts = np.stack([_count(body_codes(record), *self._scanning) for record in records])
        return self._finish(counts, np.stack([self._genomic(record.meta) for record in records]))

    def of_edits(self, record: Record, codes: Array, starts: Array, ends: Array, fills: Array) -> Array:
        """The features after each edit, recounting only the bases around it."""
        counts = np.tile(_count(codes, *self._scanning), (len(starts), 1))
        for row, start, end, fill in zip(counts, starts.tolist(), ends.tolist(), fills, strict=True):
            left = max(start - self._reach, 0)
            around = codes[left : end + self._reach].copy()
            row -= _count(around, *self._scanning)
            around[start - left : end - left] = fill
            row += _count(around, *self._scanning)
        return self._finish(counts, np.tile(self._genomic(record.meta), (len(counts), 1)))

    def _genomic(self, meta: Metadata) -> Array:
        """One-hot, and NaN where the record does not say."""
        biotype = [meta.biotype.startswith(name) if meta.biotype else np.nan for name in self._biotypes]
        chromosome = [meta.chromosome == name if meta.chromosome else np.nan for name in self._chromosomes]
        return np.array(biotype + chromosome, np.float32)

    @staticmethod
    def _finish(counts: Array, genomic: Array) -> Array:
        for block in np.split(counts, np.cumsum([4**k for k in SIZES]), axis=1)[:-1]:
            block /= np.maximum(block.sum(axis=1, keepdims=True), 1)
        return np.hstack([counts, genomic])
