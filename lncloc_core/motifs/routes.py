"""The LncLSTA paper's two routes to a motif: enrichment (its MEME analysis) and seqlets (its TF-MoDISco analysis)."""

from collections.abc import Sequence

import numpy as np

from lncloc_core.arrays import Array
from lncloc_core.datasets.folds import components, relatives
from lncloc_core.encoders.pwm import Motif
from lncloc_core.motifs.discovery import Units, discover, join
from lncloc_core.sequences.record import Record, body_codes

LIMIT = 5
SEQLET = 16
"""The width of a seqlet, and of the tiles that seqlets are compared with."""
_SEQLET_SHARE = 0.05


def unrelated(records: Sequence[Record]) -> Array:
    """Positions of one record from each gene or homology group, since isoforms and copies are not separate evidence."""
    return np.sort(np.unique(components(len(records), *relatives(records)), return_index=True)[1])


def enriched_motifs(records: Sequence[Record], positive: Array, name: str, limit: int = LIMIT) -> list[Motif]:
    """Motifs commoner in the positive transcripts than in others of about the same length."""
    bodies = [body_codes(record) for record in records]
    codes, starts = join(bodies)
    owner = np.maximum(np.searchsorted(starts, np.arange(len(codes)), side="right") - 1, 0).astype(np.int32)
    lengths = np.log([len(body) for body in bodies])
    stratum = ((lengths - lengths.min()) / np.log(1.3)).astype(int)
    expected = (np.bincount(stratum, positive) / np.maximum(np.bincount(stratum), 1))[stratum]
    return discover(Units(codes, owner, positive, expected), name, limit)


def _seqlet_starts(attribution: Array, cutoff: float) -> list[int]:
    """Separate windows around the peaks that pass a cut-off."""
    free = np.ones(len(attribution), bool)
    smooth = np.convolve(attribution, np.hanning(SEQLET + 1), "same")
    starts = []
    candidates = np.flatnonzero(attribution > cutoff)
    for peak in candidates[np.argsort(-smooth[candidates], kind="stable")].tolist():
        start = min(max(peak - SEQLET // 2, 0), len(attribution) - SEQLET)
        if free[start : start + SEQLET].all():
            free[start : start + SEQLET] = False
            starts.append(start)
    return starts


def seqlet_motifs(
    records: Sequence[Record], attributions: Sequence[Array], name: str, limit: int = LIMIT
) -> list[Motif]:
    """Cluster the stretches with the highest attributions around words that they hold more often than other
    stretches do.
    """
    bodies = [body_codes(record) for record in records]
    codes, offsets = join(bodies)
    # A base weighs less in a longer transcript, so attributions are compared as shares of the whole.
    scaled = [values[: len(body)] * len(body) for values, body in zip(attributions, bodies, strict=True)]
    cutoff = max(float(np.quantile(np.concatenate(scaled), 1 - _SEQLET_SHARE)), 0)
    starts = np.array(
        [offset + start for offset, own in zip(offsets, scaled, strict=True) for start in _seqlet_starts(own, cutoff)],
        int,
    )
    tiles = len(codes) // SEQLET + 1
    owner = (np.arange(len(codes)) // SEQLET).astype(np.int32)
    owner[starts[:, None] + np.arange(SEQLET)] = tiles + np.arange(len(starts))[:, None]
    positive = np.arange(tiles + len(starts)) >= tiles
    share = float(positive[owner[codes < 4]].mean())
    return discover(Units(codes, owner, positive, np.full(len(positive), share)), name, limit)
