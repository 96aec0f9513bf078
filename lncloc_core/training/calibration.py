"""Fits a calibration to held-out scores, and cross-fits it so that no row is judged by its own label."""

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_softmax
from scipy.stats import mannwhitneyu

from lncloc_core.arrays import Array
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.datasets.folds import deal
from lncloc_core.models.calibration import Calibration, Verdicts, log_odds
from lncloc_core.tasks import ORDINARY

_MIN_SCALE = 1e-3
_MIN_ROWS = 10
_ALWAYS_CALLED = 0.75
"""No threshold lies higher: leaving out a label that is this likely would mislead, whatever it did for the MCC."""
_SKILL = 0.55
"""A label has shown skill when the 95% interval of its held-out AUROC lies above this."""


def _fit_softmax(raw: Array, targets: Array, weights: Array) -> tuple[float, Array]:
    """One positive scale and a bias for each class; a weak prior keeps both finite on separable data."""
    centre = raw.mean(axis=0)
    spread = float((raw - centre).std()) or 1.0
    inputs = (raw - centre) / spread

    def objective(x: Array) -> tuple[float, Array]:
        logs = log_softmax(x[0] * inputs + x[1:], axis=1)
        errors = (np.exp(logs) - targets) * weights[:, None]
        loss = -(logs * targets).sum(axis=1) @ weights + 0.05 * x @ x
        return float(loss), np.r_[(errors * inputs).sum(), errors.sum(axis=0)] + 0.1 * x

    bounds: list[tuple[float | None, None]] = [(_MIN_SCALE, None), *[(None, None)] * raw.shape[1]]
    x = minimize(objective, np.r_[1.0, np.zeros(raw.shape[1])], jac=True, bounds=bounds).x
    return float(x[0] / spread), x[1:] - centre * x[0] / spread


def _fit_label(raw: Array, targets: Array, weights: Array) -> tuple[float, float]:
    scale, bias = _fit_softmax(np.column_stack([raw, -raw]) / 2, np.column_stack([targets, 1 - targets]), weights)
    return scale, float(bias[0] - bias[1])


def _fit_line(raw: Array, targets: Array) -> tuple[float, Array]:
    """One slope for all numbers, since some have few rows, and an intercept for each."""
    raw = np.where(np.isnan(targets), np.nan, raw)
    x, y = raw - np.nanmean(raw, axis=0), targets - np.nanmean(targets, axis=0)
    slope = max(float(np.nansum(x * y) / (np.nansum(x * x) + 1)), _MIN_SCALE)
    return slope, np.nanmean(targets - slope * raw, axis=0)


def _tempering(logits: Array, targets: Array) -> float:
    """The factor, at most one, on all logits that fits these rows best. It changes no call."""
    fit = minimize_scalar(lambda t: -(log_softmax(t * logits, axis=1) * targets).sum(), bounds=(_MIN_SCALE, 1))
    return float(fit.x)


def _best_threshold(chances: Array, targets: Array) -> float:
    """The cut with the highest Matthews correlation, among those that leave each side a fair share of its rows."""
    order = np.argsort(-chances)
    total, positives = len(order), float(targets.sum())
    called = np.arange(1.0, total + 1)
    product = called * (total - called) * positives * (total - positives)
    mcc = (np.cumsum(targets[order], dtype=float) * total - called * positives) / np.sqrt(np.maximum(product, 1))
    allowed = (called >= positives / 2) & (total - called >= (total - positives) / 2)
    allowed &= np.r_[np.diff(chances[order]) < 0, False]
    if not allowed.any():
        return 0.5
    cut = np.flatnonzero(allowed)[mcc[allowed].argmax()]
    return min(float(chances[order][cut : cut + 2].mean()), _ALWAYS_CALLED)


def _has_skill(scores: Array, positive: Array) -> bool:
    """Uses Hanley and McNeil's standard error."""
    m, n = int(positive.sum()), int((~positive).sum())
    if min(m, n) < _MIN_ROWS:
        return False
    a = float(mannwhitneyu(scores[positive], scores[~positive], method="asymptotic").statistic) / (m * n)
    variance = (a * (1 - a) + (m - 1) * (a / (2 - a) - a * a) + (n - 1) * (2 * a * a / (1 + a) - a * a)) / (m * n)
    return bool(a - 1.96 * np.sqrt(max(variance, 0)) > _SKILL)


def fit_calibration(data: Dataset, raw: Array) -> Calibration:
    """Where there are ordinary genes, they weigh as much as the clear-cut ones in placing the border between calls,
    and alone decide how sure a call is: a user's gene is an ordinary one.
    """
    task, raw = data.task, raw.astype(float)
    _, source, sizes = np.unique(data.column("source"), return_inverse=True, return_counts=True)
    weights, ordinary = sizes.mean() / sizes[source], data.column("source") == ORDINARY
    if task.kind == "multi":
        scale, bias = np.array([_fit_label(*pair, weights) for pair in zip(raw.T, data.targets.T, strict=True)]).T
    else:
        slope, bias = (
            _fit_line(raw, data.targets) if task.kind == "numeric" else _fit_softmax(raw, data.targets, weights)
        )
        scale = np.full(len(bias), slope)
    if task.kind == "single" and ordinary.any():
        factor = _tempering(raw[ordinary] * scale + bias, data.targets[ordinary])
        scale, bias = scale * factor, bias * factor
    logits = raw * scale + bias
    evidence, thresholds, spread = log_odds(task, logits), [], 1.0
    if task.kind == "multi":
        thresholds = [_best_threshold(*pair) for pair in zip(expit(logits).T, data.targets.T, strict=True)]
    if task.kind == "numeric":
        mean = logits.mean(axis=1)
        evidence, spread = np.column_stack([-mean, mean]), float(np.std(mean - np.nanmean(data.targets, axis=1)))
    # Where species are mixed, telling them apart would pass for skill, so only the human rows are asked.
    human = np.array([record.meta.species == "human" for record in data.records])
    asked = human if human.any() else ~human
    skilled = [_has_skill(*pair) for pair in zip(evidence[asked].T, data.outcomes()[asked].T, strict=True)]
    return Calibration(scale.tolist(), bias.tolist(), thresholds, skilled, spread)


def cross_fit(data: Dataset, raw: Array, fitted_on: Array) -> Verdicts:
    """Judge each fold by a calibration fitted on the `fitted_on` rows of the others; a lone fold is cut in five."""
    parts = data.column("fold")
    if len(set(parts)) == 1:
        parts = deal(data.column("group"), data.strata())
    verdicts = Verdicts(
        np.empty(raw.shape), np.empty((len(raw), len(data.task.outcomes)), bool), np.empty(len(raw), int)
    )
    for part in np.unique(parts):
        own = parts == part
        judged = fit_calibration(data.take(fitted_on & ~own), raw[fitted_on & ~own]).judge(data.task, raw[own])
        verdicts.put(own, judged)
    verdicts.tiers[np.array([record.doubtful for record in data.records])] = 0
    return verdicts
