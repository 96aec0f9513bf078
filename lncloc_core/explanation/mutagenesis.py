"""Saturation mutagenesis: every base replaced by each of the others."""

import numpy as np

from lncloc_core.arrays import Progress, silent
from lncloc_core.explanation.track import Track, check_explainable, check_range
from lncloc_core.models.model import Model
from lncloc_core.sequences.edits import Edits
from lncloc_core.sequences.record import Record, to_codes

_AT_ONCE = 8192


def mutagenise(model: Model, record: Record, span: tuple[int, int] | None = None, progress: Progress = silent) -> Track:
    """Score all substitutions, or those in a 1-based, inclusive `span`. A base's score is the mean over its own."""
    check_explainable(record)
    first, last = span or (1, record.length)
    check_range(record, first, last)
    starts, alts = np.nonzero(to_codes(record.sequence)[first - 1 : last, None] != np.arange(4))
    starts += first - 1
    parts = []
    for at in range(0, len(starts), _AT_ONCE):
        own = slice(at, at + _AT_ONCE)
        parts.append(model.effects(record, Edits.single(starts[own], starts[own] + 1, alts[own])))
        progress(f"mutating {record.id}", min(own.stop / len(starts), 1))
    scores = np.concatenate(parts)
    _, openings, counts = np.unique(starts, return_index=True, return_counts=True)
    per_base = np.zeros((record.length, *scores.shape[1:]), np.float32)
    per_base[first - 1 : last] = np.add.reduceat(scores, openings) / counts[:, None, None]
    return Track(record, model.task, "mutagenesis", starts, starts + 1, scores, per_base, alts=alts)
