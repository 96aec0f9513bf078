"""Simple and classical models to measure against. They are never stored or explained."""

import warnings
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy.special import logit
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler
from sklearn.svm import SVC, SVR

from lncloc_core.arrays import Array
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.encoders.kmers import kmer_frequencies
from lncloc_core.sequences.record import Record, body_codes

_TUNING_ROWS = 3000
_SVM_ROWS = 5000
"""An SVM's time grows with the square of its rows, so it learns from a sample of this size."""
_KMER_COLUMNS = {"3": slice(64), "3-4": slice(320), "3-5": slice(1344), "all": slice(None)}


def _linear(strength: float, numeric: bool) -> Any:
    return Ridge(1 / strength) if numeric else LogisticRegression(C=strength, max_iter=300)


def _boosting(numeric: bool, **settings: Any) -> Any:
    from lightgbm import LGBMClassifier, LGBMRegressor

    settings |= {"colsample_bytree": 0.2, "max_bin": 31, "min_child_samples": 10, "n_jobs": 1, "verbose": -1}
    return (LGBMRegressor if numeric else LGBMClassifier)(**settings)


# name: (k-mer sizes to try, values of one hyperparameter to try, the estimator for a value and a kind of target)
_BASELINES: dict[str, tuple[Sequence[str], Sequence[Any], Callable[[Any, bool], Any]]] = {
    "majority": (["all"], [1.0], _linear),
    "length": (["all"], [1.0], lambda c, numeric: make_pipeline(SplineTransformer(), _linear(c, numeric))),
    "species": (["all"], [1.0], _linear),
    "logistic-regression": (["3", "3-4", "3-5"], [1e-4, 1e-3, 1e-2, 1e-1], _linear),
    "svm": (["3", "3-4"], [0.3, 1.0, 4.0], lambda c, numeric: (SVR if numeric else SVC)(C=c)),
    "random-forest": (
        ["3", "3-4"],
        [3],
        lambda leaf, numeric: (RandomForestRegressor if numeric else RandomForestClassifier)(
            200, min_samples_leaf=leaf, max_features="sqrt", max_samples=0.5, random_state=0
        ),
    ),
    "small-network": (
        ["3", "3-4"],
        [1.0, 4.0],
        lambda penalty, numeric: (MLPRegressor if numeric else MLPClassifier)(
            hidden_layer_sizes=(32,), alpha=penalty, max_iter=40, batch_size=64, random_state=0
        ),
    ),
    "gradient-boosting": (
        ["3-4", "3-5"],
        [6, 24],
        lambda leaves, numeric: _boosting(numeric, num_leaves=leaves, n_estimators=250, learning_rate=0.03),
    ),
    "boosted-logistic": (
        ["3-4", "3-5"],
        [100, 400],
        lambda stumps, numeric: _boosting(numeric, num_leaves=2, n_estimators=stumps, learning_rate=0.1),
    ),
}
BASELINES = tuple(_BASELINES)


def _features(name: str, records: Sequence[Record]) -> Array:
    if name == "majority":
        return np.zeros((len(records), 1))
    if name == "length":
        return np.log([[len(body_codes(record))] for record in records])
    if name == "species":
        return np.array([[record.meta.species == "mouse"] for record in records], float)
    return np.sqrt([kmer_frequencies(body_codes(record), (3, 4, 5)) for record in records])


def _fit_and_score(make: Callable[[], Any], inputs: Array, targets: Array, asked: Array, numeric: bool) -> Array:
    """One estimator for each label, against the rest."""
    scaler = StandardScaler().fit(inputs)
    inputs, asked = scaler.transform(inputs), scaler.transform(asked)
    scores = np.zeros((len(asked), targets.shape[1]))
    for label, column in enumerate(targets.T):
        known = ~np.isnan(column)
        if len(set(column[known])) < 2:
            continue
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # a cap on iterations is part of the regularisation
            warnings.filterwarnings("ignore", "X does not have valid feature names|Got `batch_size`")
            estimator = make().fit(inputs[known], column[known])
            if numeric:
                scores[:, label] = estimator.predict(asked)
            elif hasattr(estimator, "decision_function"):
                scores[:, label] = estimator.decision_function(asked)
            else:
                scores[:, label] = logit(estimator.predict_proba(asked)[:, 1].clip(0.005, 0.995))
    return scores


def _rank_agreement(scores: Array, targets: Array) -> float:
    """Rises with the AUROC for labels and with Spearman's correlation for numbers."""
    total = 0.0
    for score, target in zip(scores.T, targets.T, strict=True):
        known = ~np.isnan(target)
        if len(set(score[known])) > 1 and len(set(target[known])) > 1:
            total += np.corrcoef(rankdata(score[known]), rankdata(target[known]))[0, 1]
    return total


def score_baseline(name: str, data: Dataset, records: Sequence[Record], seed: int) -> Array:
    """Tune on a grouped part of `data`, fit on all of it, and give raw scores for `records`."""
    sizes, values, estimator = _BASELINES[name]
    numeric, two_classes = data.task.kind == "numeric", data.task.kind == "single" and len(data.task.labels) == 2
    inputs, targets = _features(name, data.records), data.targets[:, :1] if two_classes else data.targets
    training, validation = data.split(seed, parts=5)
    generator = np.random.default_rng(seed)
    training = generator.permutation(training)[:_TUNING_ROWS]

    def run(choice: tuple[str, Any], rows: Array, asked: Array) -> Array:
        columns = _KMER_COLUMNS[choice[0]]
        return _fit_and_score(
            lambda: estimator(choice[1], numeric), inputs[rows, columns], targets[rows], asked[:, columns], numeric
        )

    choices = list(product(sizes, values))
    if len(choices) > 1:
        choices.sort(
            key=lambda choice: -_rank_agreement(run(choice, training, inputs[validation]), targets[validation])
        )
    rows = generator.permutation(len(data))[: _SVM_ROWS if name == "svm" else None]
    scores = run(choices[0], rows, _features(name, records))
    return np.hstack([scores, -scores]) / 2 if two_classes else scores
