"""A trained, calibrated model with its card."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lncloc_core.arrays import Array
from lncloc_core.models.calibration import Calibration, Verdicts, log_odds
from lncloc_core.models.network import Network
from lncloc_core.sequences.edits import Edits
from lncloc_core.sequences.record import Record
from lncloc_core.tasks import Task


@dataclass(frozen=True)
class Card:
    """What a model is, what it learned from, how it measured on genes it never saw, and where not to trust it."""

    name: str
    family: str
    trained_on: str
    species: list[str]
    limits: list[str]
    held_out_folds: list[int]
    """The fold that each member never saw."""
    metrics: dict[str, Any]
    track_record: list[dict[str, Any]]
    seed: int
    lncloc_version: str


def gene_keys(record: Record) -> list[int]:
    """Hashes of a record's names and of its sequence, by which a model recognises a training gene."""
    meta = record.meta
    # A symbol is only a gene's name within its species; without one, it is taken for a human gene's.
    symbol = f"{meta.species or 'human'} {meta.gene or record.id}"
    names = (meta.gene_id, meta.transcript_id, symbol, record.body)
    return [int.from_bytes(hashlib.sha256(name.encode()).digest()[:7], "big") for name in names if name]


@dataclass(frozen=True, eq=False)
class Model:
    """Its answer is the mean of its members."""

    task: Task
    network: Network
    calibration: Calibration
    card: Card
    seen: frozenset[int] = field(default=frozenset(), repr=False)
    """The `gene_keys` of its training rows."""

    def judge(self, records: Sequence[Record]) -> Verdicts:
        """Values, calls and confidence for usable records."""
        raw = self.network.score(records).mean(axis=1) if records else np.empty((0, len(self.task.labels)))
        verdicts = self.calibration.judge(self.task, raw)
        verdicts.tiers[np.array([record.doubtful for record in records], bool)] = 0
        return verdicts

    def evidence(self, raw: Array) -> Array:
        """Log-odds (or numbers) from raw scores, shape (rows, 1 + members, labels): the model's, then each member's."""
        return log_odds(
            self.task, self.calibration.logits(np.concatenate([raw.mean(axis=1, keepdims=True), raw], axis=1))
        )

    def effects(self, record: Record, edits: Edits) -> Array:
        """How much `evidence` each edit takes away: positive where the edited bases supported a label."""
        lost = self.evidence(self.network.score([record])) - self.evidence(self.network.score_edits(record, edits))
        return np.asarray(lost, np.float32)

    def default_label(self, record: Record) -> int:
        """The label explained when none is named: the first of two, or of numbers; otherwise the likeliest."""
        if len(self.task.labels) == 2 or self.task.kind != "single":
            return 0
        return int(self.judge([record]).values.argmax())

    def has_seen(self, record: Record) -> bool:
        """Whether the record's gene, or its very sequence, was in training."""
        return not self.seen.isdisjoint(gene_keys(record))
