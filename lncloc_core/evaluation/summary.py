"""Aggregate results as plain data: what result files and cards hold, and the Benchmarks page draws."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lncloc_core.arrays import Array
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.evaluation.metrics import measure, probability_bins, promises, ranking_counts, resamples
from lncloc_core.evaluation.results import CURVE_GRID
from lncloc_core.models.calibration import TIERS, Verdicts
from lncloc_core.tasks import measured_as

PEER = "peer"
"""The role of another group's predictor, of which only the calls are known."""
_PAIRED = ("auroc", "accuracy", "macro_f1", "mcc", "mean_spearman", "spearman_with_index")


def plain(values: Any, decimals: int = 4) -> Any:
    """Numbers as JSON holds them, with null for NaN."""
    rounded = np.round(np.asarray(values, float), decimals)
    return np.where(np.isnan(rounded), None, rounded).tolist()  # type: ignore[call-overload]


def interval(samples: Array) -> list[float | None]:
    """The value on the sample itself, then the ends of its 95% bootstrap interval."""
    defined = samples[1:][~np.isnan(samples[1:])]
    result: list[float | None] = plain(
        [samples[0], *(np.percentile(defined, [2.5, 97.5]) if len(defined) else [np.nan] * 2)]
    )
    return result


def _curves(data: Dataset, verdicts: Verdicts) -> dict[str, Any]:
    """For each label, the true-positive rate by false-positive rate and the precision by recall, on `CURVE_GRID`."""
    curves = {}
    labels = data.task.labels[:1] if len(data.task.labels) == 2 and data.task.kind == "single" else data.task.labels
    for label, scores, positive in zip(labels, verdicts.values.T, data.outcomes().T, strict=False):
        if 0 < positive.sum() < len(positive):
            (hits,), (misses,) = ranking_counts(scores, positive, np.ones((1, len(scores))))
            roc = np.interp(CURVE_GRID, np.r_[0, misses / misses[-1]], np.r_[0, hits / hits[-1]])
            precision = (hits / (hits + misses))[np.searchsorted(hits / hits[-1], np.maximum(CURVE_GRID, 0.01))]
            curves[label] = {"roc": plain(roc, 3), "precision": plain(precision, 3)}
    return curves


def _reliability(data: Dataset, verdicts: Verdicts) -> dict[str, Any]:
    chances, happened = (np.concatenate(part) for part in zip(*promises(data, verdicts), strict=True))
    bins = probability_bins(chances)
    bins = bins[:, bins.any(axis=0)]
    rows = bins.sum(axis=0)
    return {
        "promised": plain(chances @ bins / rows, 3),
        "happened": plain(happened @ bins / rows, 3),
        "rows": plain(rows, 0),
    }


def track_record(data: Dataset, verdicts: Verdicts) -> list[dict[str, Any]]:
    """How held-out calls of each confidence fared and, where lncATLAS has the genes, what they measured as."""
    multi = data.task.kind == "multi"
    agree = data.outcomes() == verdicts.called
    right = agree.mean(axis=1) if multi else agree.all(axis=1)
    calls = np.array(["any"] * len(data) if multi else verdicts.calls(data.task))
    measured = None
    if "index" in data.rows and data.rows["index"].notna().all():
        measured = np.array([measured_as(index) for index in data.column("index")])
    record = []
    for call in dict.fromkeys(["any", *data.task.outcomes]):
        for tier in reversed(range(len(TIERS))):
            if (own := (calls == call) & (verdicts.tiers == tier)).any():
                entry = {
                    "call": call,
                    "confidence": TIERS[tier],
                    "genes": int(own.sum()),
                    "right": plain(right[own].mean()),
                }
                if measured is not None:
                    entry |= {
                        word: plain((measured[own] == word).mean()) for word in ("nuclear", "in both", "cytoplasmic")
                    }
                record.append(entry)
    return record


def summarise(name: str, data: Dataset, entrants: Mapping[str, tuple[str, Verdicts]]) -> dict[str, Any]:
    """Compare (role, verdicts) entrants on the same rows. Paired differences are from the first of them."""
    weights, truth = resamples(data.column("group")), data.outcomes()
    results: dict[str, Any] = {}
    reference: dict[str, Array] = {}
    for entrant, (role, verdicts) in entrants.items():
        overall, each = measure(data, verdicts, weights, calls_only=role == PEER)
        reference = reference or overall
        result = results[entrant] = {
            "role": role,
            "metrics": {metric: interval(samples) for metric, samples in overall.items()},
            "differences": {
                metric: interval(overall[metric] - reference[metric])
                for metric in _PAIRED
                if metric in overall and metric in reference
            },
            "by_label": {metric: plain(samples[0]) for metric, samples in each.items()},
        }
        if data.task.kind == "multi":
            sides = [
                (np.c_[real, ~real], np.c_[made, ~made]) for real, made in zip(truth.T, verdicts.called.T, strict=True)
            ]
            result["confusion"] = [(real.T.astype(int) @ made).ravel().tolist() for real, made in sides]
        else:
            result["confusion"] = (truth.T.astype(int) @ verdicts.called).tolist()
        if role != PEER:
            result["track_record"] = track_record(data, verdicts)
        if role != PEER and data.task.kind != "numeric":
            result |= {"curves": _curves(data, verdicts), "reliability": _reliability(data, verdicts)}
    task = data.task
    return {
        "name": name,
        "rows": len(data),
        "kind": task.kind,
        "labels": task.labels,
        "outcomes": task.outcomes,
        "entrants": results,
    }
