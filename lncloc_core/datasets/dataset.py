"""Labelled transcripts with their folds."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lncloc_core.arrays import Array
from lncloc_core.datasets.folds import deal
from lncloc_core.sequences.record import Record
from lncloc_core.tasks import MIDPOINT, ORDINARY, Task


@dataclass(frozen=True)
class Dataset:
    """Rows of one task.

    `rows` has the columns `record`, `source`, `group`, `fold` and `extra` (rows that only the `lncloc` model
    learns from) and, where lncATLAS measured the gene, a column for each cell line and their mean, `index`.
    `targets` has a column for each label, with NaN for what is not known. `lessons` is what the `lncloc` model
    learns in its place, where a graded label can say more.
    """

    task: Task
    rows: pd.DataFrame
    targets: Array
    lessons: Array | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def records(self) -> list[Record]:
        """The transcripts, in row order."""
        return list(self.rows["record"])

    def column(self, name: str) -> Array:
        """One column of `rows`."""
        return np.asarray(self.rows[name])

    def take(self, which: Array) -> "Dataset":
        """The rows picked by a mask or by positions."""
        lessons = None if self.lessons is None else self.lessons[which]
        return Dataset(self.task, self.rows.iloc[which].reset_index(drop=True), self.targets[which], lessons)

    def outcomes(self) -> Array:
        """The right calls, as a boolean column for each of the task's outcomes."""
        if self.task.kind != "numeric":
            return self.targets > 0.5
        nuclear = np.nanmean(self.targets, axis=1) < MIDPOINT
        return np.column_stack([nuclear, ~nuclear])

    def calibrating(self) -> Array:
        """Rows fit to calibrate on: all, except that numbers leave out the genes picked for being extreme."""
        fit: Array = (self.column("source") == ORDINARY) | (self.task.kind != "numeric")
        return fit

    def strata(self) -> Array:
        """What a split should balance: the class, or a row's rarest label."""
        if self.task.kind == "numeric":
            return np.zeros(len(self), int)
        present = np.nan_to_num(self.targets)
        rarest: Array = (present / (present.sum(axis=0) + 1)).argmax(axis=1)
        return rarest

    def split(self, seed: int, parts: int = 7) -> tuple[Array, Array]:
        """Row numbers for training and for validation, which gets one part in `parts`; groups stay whole."""
        part = deal(self.column("group"), self.strata(), parts, seed)
        aside = part == part.max()
        return np.flatnonzero(~aside), np.flatnonzero(aside)

    def fingerprint(self) -> str:
        """A hash of everything that a fit learns from."""
        digest = hashlib.sha256(self.targets.astype(np.float32).tobytes())
        digest.update(pd.factorize(self.column("group"))[0].tobytes())
        for record in self.records:
            digest.update(f"{record.sequence} {record.meta.biotype} {record.meta.chromosome}\n".encode())
        return digest.hexdigest()


def labels_to_targets(task: Task, labels: Iterable[str]) -> Array:
    """Labels joined by `;` as rows of zeros and ones."""
    return np.array([[label in text.split(";") for label in task.labels] for text in labels], dtype=np.float32)
