"""Makes stored models, each with a card of figures from its own weights: from a user's table, or for `weights/`."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lncloc_core.arrays import Array, Progress, silent
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.datasets.public import load_dataset
from lncloc_core.datasets.table import Columns, read_table, training_dataset
from lncloc_core.errors import require_known
from lncloc_core.evaluation.results import format_result
from lncloc_core.evaluation.suites import FIRST_FOLD, SUITES, TEST_SET, baseline_entrants
from lncloc_core.evaluation.summary import summarise
from lncloc_core.files import Source
from lncloc_core.models.model import Card, Model, gene_keys
from lncloc_core.models.network import FAMILIES
from lncloc_core.models.storage import check_free, save_model
from lncloc_core.parallel import Workers
from lncloc_core.training.crossval import Entrant, Outcome, Run, cross_validate
from lncloc_core.training.members import training_rows
from lncloc_core.training.recipes import configure
from lncloc_core.version import __version__

RESULT_NAME = "benchmark"
_OWN_SET = "Grouped cross-validation"


def _assemble(
    data: Dataset, outcome: Outcome, sets: Mapping[str, Array], record_set: str, seed: int, **about: Any
) -> Model:
    entrant = outcome.entrant
    assert outcome.network is not None
    metrics = {}
    record: list[dict[str, Any]] = []
    for name, rows in sets.items():
        if (rows := rows & outcome.scored).any():
            result = summarise(name, data.take(rows), {"": ("model", outcome.verdicts.take(rows))})["entrants"][""]
            metrics[name] = {"rows": int(rows.sum()), **result["metrics"]}
            record = result["track_record"] if name == record_set else record
    card = Card(
        entrant.name,
        entrant.method,
        held_out_folds=list(entrant.folds),
        metrics=metrics,
        track_record=record,
        seed=seed,
        lncloc_version=__version__,
        **about,
    )
    # Any two members together have seen every training row.
    learned = (training_rows(data, fold, entrant.method).records for fold in entrant.folds[:2])
    seen = frozenset(key for records in learned for record in records for key in gene_keys(record))
    return Model(data.task, outcome.network, outcome.calibration, card, seen)


def ship(task: str, folder: Path, run: Run, test: bool, only: tuple[str, ...] = ()) -> None:
    """Train a built-in task's models (or reuse finished fits) into `folder/<task>/<model>`."""
    data = load_dataset(task)
    suite = SUITES[data.task.name]
    sets = {name: pick(data) for name, pick in suite.sets.items() if test or name != TEST_SET}
    sets.pop(FIRST_FOLD, None)
    for entrant in suite.shipped():
        if not only or entrant.name in only:
            about = {"trained_on": suite.trained_on, "species": suite.species, "limits": suite.limits}
            model = _assemble(data, cross_validate(entrant, data, run), sets, suite.record_set, run.seed, **about)
            shutil.rmtree(folder / data.task.name / entrant.name, ignore_errors=True)
            save_model(model, folder / data.task.name / entrant.name)


def _own_model(data: Dataset, outcome: Outcome, seed: int) -> Model:
    species = {record.meta.species for record in data.records}
    about = {
        "trained_on": (
            f"{len(data):,} transcripts in {data.rows['group'].nunique():,} groups, from the user's own table."
        ),
        "species": [] if "" in species else sorted(species),
        "limits": ["Its figures hold for transcripts like those in its table."],
    }
    return _assemble(data, outcome, {_OWN_SET: np.ones(len(data), bool)}, _OWN_SET, seed, **about)


def fit_model(entrant: Entrant, data: Dataset, run: Run) -> Model:
    """A calibrated model of a dataset that is not one of the built-in tasks."""
    return _own_model(data, cross_validate(entrant, data, run), run.seed)


def train(
    table: Source,
    model: str = "lncloc",
    output: str | os.PathLike[str] | None = None,
    seed: int = 0,
    *,
    columns: Columns | None = None,
    settings: Mapping[str, Any] | None = None,
    baselines: bool = True,
    jobs: int = 1,
    progress: Progress = silent,
) -> Model:
    """Train on your own labels, by five-fold cross-validation grouped by gene and homology.

    Parameters
    ----------
    table
        CSV or TSV with `id`, `sequence` and `label`, optionally `group`; `columns` names others.
    model, settings
        `lncloc`, `lnclsta` or `deeplncrna`, and values for its settings.
    output
        A new folder for the model and its comparison with the baselines. A stopped run resumes from `<output>.partial`.

    Returns
    -------
    The five folds' networks as one calibrated model; `card.metrics` holds their held-out figures.
    """
    model = require_known("model", model, FAMILIES)
    folder = None if output is None else Path(output).resolve()
    if folder:
        check_free(folder)
    rows = read_table(table, columns)
    configure(model, "custom", settings)
    progress("grouping by gene and homology", None)
    data = training_dataset(rows, seed)
    run = Run(seed, folder and folder.with_name(f"{folder.name}.partial") / "fits", Workers(jobs), progress)
    outcome = cross_validate(Entrant(model, model, settings=settings or {}), data, run)
    trained = _own_model(data, outcome, seed)
    if folder and run.fits:
        rivals = (
            baseline_entrants(*([] if trained.card.species == ["human", "mouse"] else ["species"])) if baselines else []
        )
        outcomes = [outcome, *(cross_validate(entrant, data, run) for entrant in rivals)]
        comparison = summarise(_OWN_SET, data, {o.entrant.name: (o.entrant.role, o.verdicts) for o in outcomes})
        save_model(trained, folder, {f"{RESULT_NAME}.json": format_result({"task": "custom", "sets": [comparison]})})
        shutil.rmtree(run.fits)
        if not any(run.fits.parent.iterdir()):
            run.fits.parent.rmdir()
    return trained
