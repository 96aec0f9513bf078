"""Tracks as bedGraph (0-based, half-open), on the transcript or on the genome."""

import numpy as np
import pandas as pd

from lncloc_core.arrays import Array
from lncloc_core.errors import InputError
from lncloc_core.explanation.track import DECIMALS, Track
from lncloc_core.sequences.record import Record


def is_mapped(record: Record) -> bool:
    """Whether every base of a transcript has a known place on the genome."""
    meta = record.meta
    return bool(
        meta.contig and meta.strand in ("+", "-") and sum(end - start for start, end in meta.exons) == record.length
    )


def _merged(name: str, positions: Array, values: Array) -> pd.DataFrame:
    opens = np.flatnonzero(np.r_[True, (np.diff(values) != 0) | (np.diff(positions) != 1)])
    ends = positions[np.r_[opens[1:], len(values)] - 1] + 1
    return pd.DataFrame({"chrom": name, "start": positions[opens], "end": ends, "score": values[opens]})


def bedgraph(track: Track, label: int, genome: bool = False) -> str:
    """One bedGraph track. Isoforms overlap on the genome, so each transcript has its own `track` line."""
    record = track.record
    values = track.per_base[:, 0, label].astype(float).round(DECIMALS) + 0.0
    if not genome:
        table = _merged(record.id, np.arange(record.length), values)
    elif is_mapped(record):
        positions = np.concatenate([np.arange(start, end) for start, end in record.meta.exons])
        table = _merged(record.meta.contig, positions, values[::-1] if record.meta.strand == "-" else values)
    else:
        raise InputError(f"{record.id} has no exon coordinates. Give a GTF or GFF3 file with --genome.")
    title = f"{record.id} {track.task.labels[label]} {track.method}".replace('"', "'")
    rows = (f"{name}\t{start}\t{end}\t{score:g}\n" for name, start, end, score in table.itertuples(index=False))
    return f'track type=bedGraph name="{title}"\n' + "".join(rows)
