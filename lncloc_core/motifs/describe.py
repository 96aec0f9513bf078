"""What a found motif looks like in the data, and which known motif it is nearest to."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.signal import correlate

from lncloc_core.arrays import Array
from lncloc_core.encoders.pwm import Motif
from lncloc_core.motifs.discovery import join
from lncloc_core.sequences.record import Record, body_codes

CLOSE = 0.7
POSITION_BINS = 10


def similarity(first: Motif, second: Motif) -> float:
    """The cosine between two matrices' departures from uniform, at their best offset on the same strand."""
    a, b = first.matrix - 0.25, second.matrix - 0.25
    return float(correlate(a, b, method="direct")[:, 3].max() / max(np.linalg.norm(a) * np.linalg.norm(b), 1e-12))


def nearest(motif: Motif, library: Sequence[Motif]) -> str:
    """The most similar known motif in words, if any is close."""
    score, match = max(((similarity(motif, known), known) for known in library), key=lambda pair: pair[0])
    return f"{match.name} ({match.consensus}, similarity {score:.2f})" if score >= CLOSE else "none close"


def describe(motifs: Sequence[Motif], records: Sequence[Record], classes: Mapping[str, Array]) -> list[dict[str, Any]]:
    """Each motif as plain data, with the share of each class that has a hit and where along transcripts the
    hits lie.
    """
    bodies = [body_codes(record) for record in records]
    codes, starts = join(bodies)
    lengths = np.array([len(body) for body in bodies])
    described = []
    for motif in motifs:
        hits = motif.hits(codes)
        owner = np.searchsorted(starts, hits, side="right") - 1
        has = np.bincount(owner, minlength=len(records)) > 0
        described.append(
            {
                "name": motif.name,
                "matrix": motif.matrix.round(4).tolist(),
                "sites": motif.sites,
                "significance": float(f"{motif.significance:.2g}"),
                "shares": {name: round(float(has[rows].mean()), 3) for name, rows in classes.items() if rows.any()},
                "positions": np.histogram((hits - starts[owner]) / lengths[owner], POSITION_BINS, (0, 1))[0].tolist(),
            }
        )
    return described


def as_motif(described: Mapping[str, Any]) -> Motif:
    """The motif of one of `describe`'s entries."""
    matrix = np.array(described["matrix"])
    return Motif(
        described["name"], matrix / matrix.sum(axis=1, keepdims=True), described["sites"], described["significance"]
    )
