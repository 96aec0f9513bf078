"""Runs a model or a baseline through the folds, and calibrates it on its out-of-fold scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lncloc_core.arrays import Array, Progress, Tensors, silent
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.datasets.folds import FOLDS, TEST
from lncloc_core.models.calibration import Calibration, Verdicts
from lncloc_core.models.network import FAMILIES, Network, family
from lncloc_core.parallel import Workers
from lncloc_core.training.baselines import score_baseline
from lncloc_core.training.calibration import cross_fit, fit_calibration
from lncloc_core.training.members import fit_member, remembered, training_rows
from lncloc_core.training.recipes import configure


@dataclass(frozen=True)
class Entrant:
    """A model family or a baseline, with its settings and the folds that it holds out in turn."""

    name: str
    method: str
    role: str = "model"
    settings: Mapping[str, Any] = field(default_factory=dict)
    folds: tuple[int, ...] = tuple(range(FOLDS))


@dataclass(frozen=True)
class Run:
    """How to train: the seed, the folder that keeps finished fits, and where the work goes."""

    seed: int = 0
    fits: Path | None = None
    workers: Workers = field(default_factory=Workers)
    progress: Progress = silent


@dataclass(frozen=True)
class Outcome:
    """`verdicts` has a row for every row of the dataset; those that `scored` marks are held-out verdicts."""

    entrant: Entrant
    network: Network | None
    calibration: Calibration
    scored: Array
    verdicts: Verdicts


def _run_fold(entrant: Entrant, data: Dataset, seed: int, fits: Path | None, progress: Progress, fold: int) -> Tensors:
    """A member's tensors, or a baseline's scores for the fold and the test rows."""
    if entrant.method in FAMILIES:
        config = configure(entrant.method, data.task.name, entrant.settings)
        share = entrant.folds.index(fold) / len(entrant.folds)

        def report(message: str, done: float | None) -> None:
            progress(f"{entrant.name}, fold {fold + 1}: {message}", share + (done or 0) / len(entrant.folds))

        return fit_member(entrant.method, config, data, fold, seed, fits, report)
    training, asked = training_rows(data, fold, entrant.method), data.take(np.isin(data.column("fold"), (fold, TEST)))
    inputs = [training.fingerprint(), asked.fingerprint(), data.task.kind, seed]
    return remembered(
        fits,
        entrant.method,
        inputs,
        lambda _: {"scores": score_baseline(entrant.method, training, asked.records, seed)},
    )


def fit_folds(entrant: Entrant, data: Dataset, run: Run) -> list[Tensors]:
    """Run, or recall, the fit for each of an entrant's folds."""
    inside = run.progress if run.workers == Workers(1) else silent
    work = partial(_run_fold, entrant, data, run.seed, run.fits, inside)
    results = []
    for result in run.workers.map(work, entrant.folds, processes=True):
        results.append(result)
        run.progress(
            f"{entrant.name}, fold {len(results)} of {len(entrant.folds)} done", len(results) / len(entrant.folds)
        )
    return results


def _network(entrant: Entrant, data: Dataset, members: Sequence[Tensors]) -> Network:
    return family(entrant.method)(
        configure(entrant.method, data.task.name, entrant.settings), members, len(data.task.labels)
    )


def cross_validate(entrant: Entrant, data: Dataset, run: Run) -> Outcome:
    """Each row is scored by the fit that held it out; test rows, if `data` has them, by the mean of all fits."""
    results = fit_folds(entrant, data, run)
    is_model, folds = entrant.method in FAMILIES, data.column("fold")
    raw = np.zeros(data.targets.shape)
    for fold, result in zip(entrant.folds, results, strict=True):
        asked = np.isin(folds, (fold, TEST))
        scores = (
            _network(entrant, data, [result]).score(data.take(asked).records)[:, 0] if is_model else result["scores"]
        )
        raw[asked] += scores / np.where(folds[asked] == TEST, len(results), 1)[:, None]
    held, fitted_on = np.isin(folds, entrant.folds), data.calibrating()
    calibration = fit_calibration(data.take(held & fitted_on), raw[held & fitted_on])
    verdicts = calibration.judge(data.task, raw)
    verdicts.put(held, cross_fit(data.take(held), raw[held], fitted_on[held]))
    network = _network(entrant, data, results) if is_model else None
    return Outcome(entrant, network, calibration, held | (folds == TEST), verdicts)
