"""Compares every entrant of a built-in task on the same folds."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from lncloc_core.datasets.dataset import Dataset, labels_to_targets
from lncloc_core.datasets.loaders import peer_calls
from lncloc_core.datasets.public import fold_table, load_dataset
from lncloc_core.errors import require_known
from lncloc_core.evaluation.suites import SUITES, TEST_SET
from lncloc_core.evaluation.summary import PEER, plain, summarise
from lncloc_core.models.calibration import TIERS, Verdicts
from lncloc_core.models.deeplncrna import DeepLncRna
from lncloc_core.models.network import VALIDATION
from lncloc_core.tasks import DEFAULT_TASK, measured_as
from lncloc_core.training.crossval import Entrant, Outcome, Run, cross_validate, fit_folds
from lncloc_core.training.lnclsta import candidates
from lncloc_core.training.recipes import configure
from lncloc_core.version import __version__

WELL_KNOWN = ("XIST", "MALAT1", "MEG3", "NEAT1", "FIRRE", "HOTAIR", "TUG1", "PVT1", "GAS5", "DANCR", "H19", "NORAD")

Entrants = dict[str, tuple[str, Verdicts]]


def _peers(data: Dataset) -> Entrants:
    calls = peer_calls().loc[[record.id for record in data.records]]
    made = {peer: labels_to_targets(data.task, calls[peer]) for peer in calls}
    return {str(peer): (PEER, Verdicts(values, values > 0, np.zeros(len(data), int))) for peer, values in made.items()}


def four_classes(data: Dataset, entrants: Entrants) -> tuple[Dataset, Entrants]:
    """The LncLSTA paper's variant, in which cytosol counts as cytoplasm."""
    labels = tuple(label for label in data.task.labels if label != "cytosol")
    task = replace(data.task, labels=labels)
    merge = labels_to_targets(task, (label.replace("cytosol", "cytoplasm") for label in data.task.labels))
    merged = {
        name: (role, Verdicts(v.values @ merge, v.called @ merge > 0, v.tiers)) for name, (role, v) in entrants.items()
    }
    return Dataset(task, data.rows, data.targets @ merge), merged


def _importance(network: DeepLncRna) -> dict[str, Any]:
    table = pd.DataFrame({"group": network.features.groups, "share": network.importance()})
    return {
        str(name): {"features": len(own), "share": plain(own["share"].sum())} for name, own in table.groupby("group")
    }


def _well_known(data: Dataset, outcome: Outcome) -> list[dict[str, Any]]:
    """Each gene is called by the member that held its fold out or, if no member saw it, by them all."""
    assert outcome.network is not None
    table = fold_table()
    table = table[[r.meta.gene in WELL_KNOWN and r.meta.species == "human" for r in table["record"]]]
    calls = []
    for gene in WELL_KNOWN:
        own = table[[record.meta.gene == gene for record in table["record"]]]
        if len(own):
            record, fold, index = own["record"].iloc[0], int(own["fold"].iloc[0]), own["index"].mean()
            raw = outcome.network.score([record])
            verdicts = outcome.calibration.judge(data.task, raw[:, fold] if fold >= 0 else raw.mean(axis=1))
            calls.append(
                {
                    "gene": gene,
                    "sequence": record.id,
                    "call": verdicts.calls(data.task)[0],
                    "confidence": TIERS[verdicts.tiers[0]],
                    "p_nucleus": plain(verdicts.values[0, 0], 2),
                    "measured": "not measured" if np.isnan(index) else measured_as(index),
                }
            )
    return calls


def run_benchmark(task: str, run: Run, test: bool = False, only: tuple[str, ...] = ()) -> dict[str, Any]:
    """The content of a task's result file. The published test set is reported only if `test` is set."""
    data = load_dataset(task)
    suite = SUITES[data.task.name]
    names = {require_known("entrant", name, (entrant.name for entrant in suite.entrants)) for name in only}
    outcomes = {e.name: cross_validate(e, data, run) for e in suite.entrants if not names or e.name in names}
    sets = []
    for name, pick in suite.sets.items():
        if name == TEST_SET and not test:
            continue
        run.progress(f"measuring: {name}", None)
        rows = pick(data)
        if not rows.any():
            continue
        part = data.take(rows)
        able = {key: (o.entrant.role, o.verdicts.take(rows)) for key, o in outcomes.items() if o.scored[rows].all()}
        entrants = {key: entrant for key, entrant in able.items() if entrant[0] != "ablation"}
        if name == TEST_SET and data.task.name == DEFAULT_TASK:
            entrants |= _peers(part)
        if entrants:
            sets.append(summarise(name, part, entrants))
        if entrants and name == TEST_SET and "cytosol" in data.task.labels:
            sets.append(summarise(f"{name}, four classes", *four_classes(part, entrants)))
        ablations = {key: entrant for key, entrant in able.items() if entrant[0] == "ablation"}
        if ablations and "lnclsta" in able and name == next(iter(suite.sets)):
            sets.append(summarise("LncLSTA ablations", part, {"lnclsta": able["lnclsta"], **ablations}))
    result = {"task": data.task.name, "lncloc_version": __version__, "seed": run.seed, "sets": sets}
    result["importance"] = {
        key: _importance(o.network) for key, o in outcomes.items() if isinstance(o.network, DeepLncRna)
    }
    if data.task.name == DEFAULT_TASK and "lncloc" in outcomes:
        result["well_known"] = _well_known(data, outcomes["lncloc"])
    return result


def grid_search(data: Dataset, trials: int, run: Run, settings: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """Rank points of LncLSTA's grid by their loss on the inner validation rows of the first fold's training part."""
    rows = []
    for number, config in enumerate(candidates(configure("lnclsta", data.task.name, settings), run.seed)[:trials], 1):
        (member,) = fit_folds(Entrant(f"trial {number}", "lnclsta", settings=asdict(config), folds=(0,)), data, run)
        searched = {key: getattr(config, key) for key in ("batch_size", "kernels", "channels", "pools", "heads")}
        rows.append(
            {key: list(v) if isinstance(v, tuple) else v for key, v in searched.items()}
            | {VALIDATION: member[VALIDATION].min()}
        )
    return pd.DataFrame(rows).sort_values(VALIDATION)
