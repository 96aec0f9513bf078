"""Saturation mutagenesis: every base replaced by each of the others."""

import numpy as np

from lncloc_core.arrays import Array, Progress, silent, slices
from lncloc_core.explanation.track import Track, check_explainable, check_range
from lncloc_core.models.model import Model
from lncloc_core.sequences.edits import Edits
from lncloc_core.sequences.record import Record, to_codes

_AT_ONCE = 8192


def _spread(track: Track) -> Array:
    """A base's score is the mean over its substitutions."""
    positions, openings, counts = np.unique(track.starts, return_index=True, return_counts=True)
    per_base = np.zeros((track.record.length, *track.scores.shape[1:]), np.float32)
    per_base[positions] = np.add.reduceat(track.scores, openings) / counts[:, None, None]
    return per_base


def mutagenise(model: Model, record: Record, span: tuple[int, int] | None = None, progress: Progress = silent) -> Track:
    """Score all substitutions, or those in a 1-based, inclusive `span`."""
    check_explainable(record)
    first, last = span or (1, record.length)
    check_range(record, first, last)
    starts, alts = np.nonzero(to_codes(record.sequence)[first - 1 : last, None] != np.arange(4))
    starts += first - 1
    parts = []
    for own in slices(len(starts), _AT_ONCE):
        parts.append(model.effects(record, Edits.single(starts[own], starts[own] + 1, alts[own])))
        progress(f"mutating {record.id}", own.stop / len(starts))
    return Track(record, model.task, "mutagenesis", starts, starts + 1, np.concatenate(parts), _spread, alts=alts)
