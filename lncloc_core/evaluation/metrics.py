"""Metrics under row weights. `weights` has a row for each resample, so one call gives a whole bootstrap."""

import numpy as np

from lncloc_core.arrays import Array
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.models.calibration import Verdicts

BINS = 10
TOP_SHARE = 0.3


def resamples(groups: Array, count: int = 500, seed: int = 0) -> Array:
    """Weights that draw whole groups with replacement. The first row is the sample itself."""
    _, group = np.unique(groups, return_inverse=True)
    size = group.max() + 1
    draws = np.random.default_rng(seed).multinomial(size, np.full(size, 1 / size), count)
    weights: Array = np.vstack([np.ones(size), draws]).astype(np.float32)[:, group]
    return weights


def _ratio(top: Array, bottom: Array, empty: float = np.nan) -> Array:
    ratio: Array = np.divide(top, bottom, out=np.full(np.shape(top), empty, float), where=bottom > 0)
    return ratio


def ranking_counts(scores: Array, positive: Array, weights: Array) -> tuple[Array, Array]:
    """True and false positives at each distinct threshold, from the highest."""
    order = np.argsort(-scores, kind="stable")
    ends = np.flatnonzero(np.r_[np.diff(scores[order]) != 0, True])
    ordered = weights[:, order]
    hits = np.cumsum(ordered * positive[order], axis=1)[:, ends]
    return hits, np.cumsum(ordered, axis=1)[:, ends] - hits


def areas(scores: Array, positive: Array, weights: Array) -> tuple[Array, Array]:
    """The area under the ROC curve, and average precision."""
    hits, misses = ranking_counts(scores, positive, weights)
    new_hits, new_misses = np.diff(hits, axis=1, prepend=np.float32(0)), np.diff(misses, axis=1, prepend=np.float32(0))
    auroc = _ratio(
        (new_misses * (hits - new_hits / 2)).sum(axis=1, dtype=float), hits[:, -1].astype(float) * misses[:, -1]
    )
    return auroc, _ratio((new_hits * hits / np.maximum(hits + misses, 1)).sum(axis=1, dtype=float), hits[:, -1])


def spearman(first: Array, second: Array, weights: Array) -> Array:
    """Rank correlation over the rows where both are known."""
    known = ~(np.isnan(first) | np.isnan(second))
    weights = weights[:, known].astype(float)
    centred = []
    for values in (first[known], second[known]):
        reached, _ = ranking_counts(values, np.ones(len(values), bool), weights)
        ranks = reached - np.diff(reached, axis=1, prepend=0) / 2 - reached[:, -1:] / 2
        centred.append(ranks[:, np.unique(-values, return_inverse=True)[1]])
    x, y = centred
    return _ratio((weights * x * y).sum(axis=1), np.sqrt((weights * x * x).sum(axis=1) * (weights * y * y).sum(axis=1)))


def probability_bins(chances: Array) -> Array:
    """Membership of `BINS` equal bins, shape (rows, bins)."""
    members: Array = np.eye(BINS)[np.minimum((chances * BINS).astype(int), BINS - 1)]
    return members


def calibration_error(chances: Array, happened: Array, weights: Array) -> Array:
    """The mean gap between what was promised and what happened, over equal bins."""
    gaps = weights @ (probability_bins(chances) * (chances - happened)[:, None])
    return _ratio(np.abs(gaps).sum(axis=1), weights.sum(axis=1))


def promises(data: Dataset, verdicts: Verdicts) -> list[tuple[Array, Array]]:
    """The (chance, happened) pairs that calibration is judged on: the first of two labels, the top one of more,
    or each.
    """
    truth = data.outcomes()
    if data.task.kind == "multi":
        return list(zip(verdicts.values.T, truth.T, strict=True))
    if len(data.task.labels) == 2:
        return [(verdicts.values[:, 0], truth[:, 0])]
    return [(verdicts.values.max(axis=1), truth[verdicts.called])]


def _call_metrics(
    truth: Array, called: Array, weights: Array, single: bool
) -> tuple[dict[str, Array], dict[str, Array]]:
    total = weights.sum(axis=1, dtype=float, keepdims=True)
    hits, made, real = (weights @ part.astype(float) for part in (truth & called, called, truth))
    each = {
        "precision": _ratio(hits, made, 0),
        "recall": _ratio(hits, real, 0),
        "f1": _ratio(2 * hits, made + real, 0),
        "mcc": _ratio(hits * total - made * real, np.sqrt(made * real * (total - made) * (total - real)), 0),
    }
    overall = {"accuracy": weights @ (truth == called).all(axis=1) / total[:, 0]}
    overall |= {f"macro_{name}": each[name].mean(axis=1) for name in ("precision", "recall", "f1")}
    overall["mcc"] = each["mcc"].mean(axis=1)
    if single:
        squared = total[:, 0] ** 2
        spread = np.sqrt((squared - (made**2).sum(axis=1)) * (squared - (real**2).sum(axis=1)))
        overall["mcc"] = _ratio(hits.sum(axis=1) * total[:, 0] - (made * real).sum(axis=1), spread, 0)
    if single and truth.shape[1] == 2:
        overall |= {"sensitivity": each["recall"][:, 0], "specificity": each["recall"][:, 1], "f1": each["f1"][:, 0]}
    return overall, each


def _mean_where_defined(values: Array) -> Array:
    return _ratio(np.nansum(values, axis=1), (~np.isnan(values)).sum(axis=1))


def measure(
    data: Dataset, verdicts: Verdicts, weights: Array, calls_only: bool = False
) -> tuple[dict[str, Array], dict[str, Array]]:
    """Overall metrics of shape (resamples,), and each label's of shape (resamples, labels)."""
    task, truth, values = data.task, data.outcomes(), verdicts.values
    overall, each = _call_metrics(truth, verdicts.called, weights, task.kind != "multi")
    if calls_only:
        return overall, each
    if task.kind == "numeric":
        lines = np.column_stack([spearman(*pair, weights) for pair in zip(values.T, data.targets.T, strict=True)])
        squares = weights @ np.nansum((values - data.targets) ** 2, axis=1)
        rmse = np.sqrt(squares / (weights @ (~np.isnan(data.targets)).sum(axis=1)))
        return {"mean_spearman": _mean_where_defined(lines), "rmse": rmse, "accuracy": overall["accuracy"]}, {
            "spearman": lines
        }
    each["auroc"], each["auprc"] = np.stack(
        [areas(*pair, weights) for pair in zip(values.T, truth.T, strict=True)], axis=-1
    )
    overall = {"auroc": _mean_where_defined(each["auroc"]), **overall, "auprc": _mean_where_defined(each["auprc"])}
    blocks = np.array_split(weights, 1 + weights.size // 1_000_000)
    micro = [
        areas(values.ravel(), truth.ravel(), np.repeat(block, values.shape[1], axis=1))
        for block in blocks
        if len(block)
    ]
    overall["micro_auroc"], overall["micro_auprc"] = np.concatenate(micro, axis=1)
    overall["calibration_error"] = np.mean(
        [calibration_error(*pair, weights) for pair in promises(data, verdicts)], axis=0
    )
    if task.kind == "single":
        top = np.argsort(-values.max(axis=1), kind="stable")[: max(round(TOP_SHARE * len(values)), 1)]
        overall["accuracy_of_surest"] = _ratio(
            weights[:, top] @ truth[verdicts.called][top], weights[:, top].sum(axis=1)
        )
    if task.labels[1:] == ("cytoplasm",) and "index" in data.rows:
        overall["spearman_with_index"] = spearman(values[:, 1], data.column("index").astype(float), weights)
    return overall, each
