"""What to mark beneath a track: known motifs, low-complexity stretches and the poly(A) tail."""

import numpy as np
import pandas as pd

from lncloc_core.arrays import Array
from lncloc_core.encoders.kmers import kmer_ids
from lncloc_core.encoders.known_motifs import KNOWN_MOTIFS
from lncloc_core.sequences.record import Record, body_length, to_codes

LOW_COMPLEXITY = "low complexity"
_WINDOW = 20


def runs(flags: Array) -> Array:
    """The (start, end) of each stretch of true values."""
    return np.flatnonzero(np.diff(np.r_[False, flags, False])).reshape(-1, 2)


def low_complexity(codes: Array) -> Array:
    """Spans of 20-base windows that hold at most five different 3-mers."""
    words = np.sort(np.lib.stride_tricks.sliding_window_view(kmer_ids(codes, 3), _WINDOW - 2), axis=1)
    simple = (np.diff(words, axis=1) != 0).sum(axis=1) < 5
    return runs(np.convolve(simple & (words[:, 0] >= 0), np.ones(_WINDOW)) > 0)


def landmarks(record: Record) -> pd.DataFrame:
    """Columns `kind`, `name`, `start` and `end`, 1-based and inclusive."""
    codes, body = to_codes(record.sequence), body_length(record.sequence)
    rows = [(LOW_COMPLEXITY, LOW_COMPLEXITY, start + 1, end) for start, end in low_complexity(codes)]
    if record.length - body >= 10:
        rows.append((LOW_COMPLEXITY, "poly(A) tail, not read", body + 1, record.length))
    for motif in KNOWN_MOTIFS:
        if len(motif.matrix) > 4:  # shorter ones occur every few hundred bases by chance
            rows += [("known motifs", motif.name, start + 1, start + len(motif.matrix)) for start in motif.hits(codes)]
    return pd.DataFrame(rows, columns=["kind", "name", "start", "end"])
