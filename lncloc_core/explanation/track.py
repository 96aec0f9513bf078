"""Attributions along one transcript, for all labels and all of a model's members."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lncloc_core.arrays import Array
from lncloc_core.errors import InputError
from lncloc_core.sequences.record import Record, body_length
from lncloc_core.tasks import Task

MAX_EXPLAINED = 300_000
DECIMALS = 5


@dataclass(frozen=True)
class Track:
    """Scores have the shape (spans or positions, 1 + members, labels); the model's own come first.

    Spans are 0-based and half-open. A positive score means that the bases support the label.
    """

    record: Record
    task: Task
    method: str
    starts: Array
    ends: Array
    scores: Array
    spread: Callable[["Track"], Array]
    """The method's way from scores of spans to scores of bases."""
    alts: Array | None = None
    """For mutagenesis, the base that each row puts in."""
    background: Array | None = None
    """For SHAP, the evidence with everything masked, to which the scores add."""

    @cached_property
    def per_base(self) -> Array:
        """A score for every base, worked out when first asked for."""
        return self.spread(self)

    def table(self, label: int) -> pd.DataFrame:
        """What `lncloc explain` writes. Positions are 1-based and inclusive."""
        scores = self.scores[:, 0, label].astype(float).round(DECIMALS) + 0.0
        table = pd.DataFrame({"id": self.record.id, "start": self.starts + 1, "end": self.ends, "score": scores})
        if self.alts is not None:
            table["ref"] = np.frombuffer(self.record.sequence.encode(), "S1")[self.starts].astype(str)
            table["alt"] = np.array(list("ACGT"))[self.alts]
        return table

    def regions(self, label: int, count: int = 8, span: tuple[int, int] | None = None) -> pd.DataFrame:
        """The strongest separate stretches, each grown from a peak for as long as it keeps half of the peak's
        height.
        """
        left = self.per_base[:, 0, label].copy()
        if span:
            check_range(self.record, *span)
            left[: span[0] - 1] = left[span[1] :] = 0
        rows: list[tuple[int, int, float, bool, str]] = []
        while len(rows) < count and np.abs(left).max() > 10**-DECIMALS:
            peak = int(np.abs(left).argmax())
            breaks = np.r_[-1, np.flatnonzero(left / left[peak] < 0.5), len(left)]
            after = np.searchsorted(breaks, peak)
            start, end = int(breaks[after - 1]) + 1, int(breaks[after])
            scores = self.per_base[start:end, :, label].mean(axis=0)
            score, solid = scores[0], bool(is_solid(scores))
            bases = self.record.sequence[start:end].replace("T", "U")
            rows.append(
                (
                    start + 1,
                    end,
                    round(float(score), DECIMALS),
                    solid,
                    bases if len(bases) <= 60 else f"{bases[:57]}...",
                )
            )
            left[max(start - 10, 0) : end + 10] = 0
        table = pd.DataFrame(rows, columns=["start", "end", "score", "solid", "sequence"])
        return table.sort_values("score", key=abs, ascending=False, ignore_index=True)

    def agreement(self, other: "Track", label: int) -> float:
        """The correlation between this track's spans and another track's mean over each of them."""
        summed = np.r_[0, np.cumsum(other.per_base[:, 0, label], dtype=float)]
        means = (summed[self.ends] - summed[self.starts]) / (self.ends - self.starts)
        return correlation(self.scores[:, 0, label], means)


def is_solid(scores: Array) -> Array:
    """Along the last axis of (model, members...) scores: whether several members all give at least half of the
    model's.
    """
    model, members = scores[..., :1], scores[..., 1:]
    solid: Array = (members * model >= 0.5 * model**2).all(axis=-1) & (members.shape[-1] > 1)
    return solid


def correlation(first: Array, second: Array) -> float:
    """Pearson's, and 0 if either is flat."""
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0


def check_explainable(record: Record) -> None:
    """Refuse what cannot be explained."""
    if record.problem:
        raise InputError(f"{record.id} cannot be explained: {record.problem}.")
    if record.length > MAX_EXPLAINED:
        raise InputError(f"{record.id} is longer than the limit of {MAX_EXPLAINED:,} nt for an explanation.")


def check_range(record: Record, start: int, end: int) -> None:
    """Refuse a 1-based, inclusive range that is not inside the sequence."""
    if not 1 <= start <= end <= record.length:
        raise InputError(
            f"The range {start:,} to {end:,} is not inside {record.id}, which runs from 1 to {record.length:,}."
        )


def sparing_tail(record: Record, positions: Array) -> Array:
    """Span borders cut back to the poly(A) tail. No model reads it, so it is never masked and scores zero."""
    clipped: Array = np.minimum(positions, body_length(record.sequence))
    return clipped
