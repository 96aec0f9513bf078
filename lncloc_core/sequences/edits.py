"""Many small edits of one sequence: what every explanation asks a model to score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lncloc_core.arrays import Array
from lncloc_core.sequences.record import ALPHABET

DELETE = len(ALPHABET)


@dataclass(frozen=True)
class Edits:
    """Edit `i` fills the spans `offsets[i]:offsets[i + 1]` with one base code, or deletes them.

    Spans are 0-based and half-open; those of one edit ascend and do not overlap.
    """

    starts: Array
    ends: Array
    fills: Array
    offsets: Array

    @classmethod
    def single(cls, starts: Array, ends: Array, fills: Array | int) -> "Edits":
        """One span for each edit."""
        count = len(starts)
        return cls(np.asarray(starts), np.asarray(ends), np.broadcast_to(fills, count), np.arange(count + 1))

    @classmethod
    def several(cls, spans: Iterable[Array | Sequence[tuple[int, int]]], fill: int) -> "Edits":
        """Any number of (start, end) spans for each edit."""
        each = [np.asarray(own, dtype=int).reshape(-1, 2) for own in spans]
        starts, ends = np.concatenate(each).T
        return cls(starts, ends, np.full(len(each), fill), np.cumsum([0, *map(len, each)]))

    def __len__(self) -> int:
        return len(self.fills)

    def apply(self, sequence: str, edit: int) -> str:
        """The sequence after one edit."""
        letter = "" if self.fills[edit] == DELETE else ALPHABET[self.fills[edit]]
        own = slice(self.offsets[edit], self.offsets[edit + 1])
        pieces, kept_from = [], 0
        for start, end in zip(self.starts[own].tolist(), self.ends[own].tolist(), strict=True):
            pieces += [sequence[kept_from:start], letter * (end - start)]
            kept_from = end
        return "".join(pieces) + sequence[kept_from:]
