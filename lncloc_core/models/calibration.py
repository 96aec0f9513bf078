"""From a network's raw scores to probabilities, calls and confidence."""

import math
from dataclasses import dataclass

import numpy as np

from lncloc_core.arrays import Array
from lncloc_core.tasks import MIDPOINT, Task

TIERS = ("low", "medium", "high")
CUTOFFS = {"single": (0.6, 0.75), "numeric": (0.6, 0.75), "multi": (0.75, 0.85)}
"""The chance of being right from which a call is of medium, and of high, confidence."""


def log_odds(task: Task, logits: Array) -> Array:
    """Each label against all others, along the last axis. Independent labels and numbers stay as they are."""
    if task.kind != "single":
        return logits
    others = [np.logaddexp.reduce(np.delete(logits, label, axis=-1), axis=-1) for label in range(len(task.labels))]
    odds: Array = logits - np.stack(others, axis=-1)
    return odds


def to_values(task: Task, logits: Array) -> Array:
    """Probabilities, or the numbers themselves."""
    return logits if task.kind == "numeric" else 0.5 + 0.5 * np.tanh(log_odds(task, logits) / 2)


@dataclass(frozen=True)
class Verdicts:
    """For each row: a value for each label, the labels called, and a position in `TIERS`."""

    values: Array
    called: Array
    tiers: Array

    def take(self, which: Array) -> "Verdicts":
        """The rows picked by a mask or by positions."""
        return Verdicts(self.values[which], self.called[which], self.tiers[which])

    def put(self, which: Array, other: "Verdicts") -> None:
        """Overwrite the picked rows."""
        self.values[which], self.called[which], self.tiers[which] = other.values, other.called, other.tiers

    def calls(self, task: Task) -> list[str]:
        """The calls as text."""
        names = np.array(task.outcomes)
        if task.kind == "multi":
            return [";".join(names[row]) or "none" for row in self.called]
        return [str(name) for name in names[self.called.argmax(axis=1)]]


@dataclass(frozen=True)
class Calibration:
    """Fitted on held-out scores."""

    scale: list[float]
    bias: list[float]
    thresholds: list[float]
    """For several labels: the probability from which each is called."""
    skilled: list[bool]
    """For each possible call, whether held-out genes showed skill at it. Without, confidence is low."""
    spread: float = 1.0
    """For numbers: the standard deviation of the error in their mean."""

    def logits(self, raw: Array) -> Array:
        """Calibrated logits, or numbers."""
        return np.asarray(raw * np.array(self.scale) + np.array(self.bias))

    def judge(self, task: Task, raw: Array) -> Verdicts:
        """Verdicts for raw scores of shape (rows, labels)."""
        values = to_values(task, self.logits(raw))
        if task.kind == "single":
            called = np.eye(len(task.labels), dtype=bool)[values.argmax(axis=1)]
            chance = values.max(axis=1)
        elif task.kind == "multi":
            called = values >= np.array(self.thresholds)
            chance = np.where(called, values, 1 - values).mean(axis=1)
        else:
            above = values.mean(axis=1) - MIDPOINT
            called = np.column_stack([above < 0, above >= 0])
            chance = np.array([0.5 + 0.5 * math.erf(abs(gap) / self.spread / math.sqrt(2)) for gap in above])
        trusted = any(self.skilled) & ~(called & ~np.array(self.skilled)).any(axis=1)
        return Verdicts(values, called, np.digitize(chance, CUTOFFS[task.kind]) * trusted)
