"""Result files: writing and reading them, their tables, and the published figures that stand beside them."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from lncloc_core.errors import InputError
from lncloc_core.files import open_output
from lncloc_core.locations import RESULTS

FORMAT_VERSION = 1

METRIC_TITLES = {
    "auroc": "AUROC",
    "mean_spearman": "Mean Spearman",
    "spearman_with_index": "Spearman with index",
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "mcc": "MCC",
    "auprc": "AUPRC",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "f1": "F1",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "micro_auroc": "Micro AUROC",
    "micro_auprc": "Micro AUPRC",
    "rmse": "RMSE",
    "calibration_error": "Calibration error",
    "accuracy_of_surest": "Accuracy, surest 30%",
}

# Figures from the papers, not measured here: (predictor, on what, figures).
PUBLISHED: dict[str, list[tuple[str, str, dict[str, float]]]] = {
    "nucleus-cytoplasm": [
        ("RNAlight", "its cross-validation, not grouped", {"auroc": 0.747}),
        ("RNAlight", "the 380 test rows", {"auroc": 0.783, "accuracy": 0.724}),
        ("iLoc-lncRNA", "the 380 test rows", {"auroc": 0.567, "accuracy": 0.545}),
        ("lncLocator", "the 380 test rows", {"auroc": 0.527, "accuracy": 0.495}),
        ("DeepLncRNA", "its own, different data", {"auroc": 0.787, "accuracy": 0.724}),
    ],
    "five-compartments": [
        ("LncLSTA", "cross-validation on its 842 rows", {"auroc": 0.745, "accuracy": 0.576, "macro_f1": 0.455}),
        ("LncLSTA", "the 244 test rows", {"accuracy": 0.463, "macro_f1": 0.397}),
        ("DeepLncLoc", "the 244 test rows", {"accuracy": 0.377, "macro_f1": 0.345}),
        ("lncLocator", "the 244 test rows", {"accuracy": 0.361, "macro_f1": 0.297}),
        ("LncLSTA", "the 244 test rows, four classes", {"accuracy": 0.500, "macro_f1": 0.463}),
        ("iLoc-lncRNA", "the 244 test rows, four classes", {"accuracy": 0.483, "macro_f1": 0.412}),
    ],
    "mrna": [("LncLSTA", "the nucleus label only", {"mcc": 0.366})],
}


def format_result(result: dict[str, Any]) -> str:
    """The text of a result file."""
    return json.dumps({"format_version": FORMAT_VERSION, **result}, allow_nan=False, separators=(",", ":")) + "\n"


def write_result(result: dict[str, Any], name: str, folder: Path) -> Path:
    """Store a result as `folder/name.json`."""
    folder.mkdir(parents=True, exist_ok=True)
    with open_output(folder / f"{name}.json") as stream:
        stream.write(format_result(result))
    return folder / f"{name}.json"


def read_result(name: str, folder: Path = RESULTS) -> dict[str, Any]:
    """A stored result; by default one that comes with lncloc."""
    path = folder / f"{name}.json"
    try:
        result: dict[str, Any] = json.loads(path.read_bytes())
        if result["format_version"] != FORMAT_VERSION:
            raise ValueError("a later format")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a result file that this lncloc can read ({error}).") from error
    return result


def with_interval(figure: list[float | None] | None, sign: str = "") -> str:
    """`0.772 (0.755 to 0.788)`."""
    if not figure or figure[0] is None:
        return ""
    value, low, high = figure
    return f"{value:{sign}.3f}" + ("" if low is None else f" ({low:{sign}.3f} to {high:{sign}.3f})")


def metric_table(result_set: dict[str, Any], metrics: tuple[str, ...] = tuple(METRIC_TITLES)) -> pd.DataFrame:
    """A row for each entrant, with 95% intervals and, after the first metric, its paired difference from the first row."""
    entrants = result_set["entrants"]
    first = next(iter(entrants))
    table = pd.DataFrame({"Model": list(entrants)})
    for place, metric in enumerate(metric for metric in metrics if metric in entrants[first]["metrics"]):
        table[METRIC_TITLES[metric]] = [with_interval(entrant["metrics"].get(metric)) for entrant in entrants.values()]
        if place == 0 and len(entrants) > 1:
            differences = [with_interval(entrant["differences"].get(metric), "+") for entrant in entrants.values()]
            table[f"Difference from {first}"] = ["", *differences[1:]]
    return table


def published_table(task: str) -> pd.DataFrame:
    """What the papers report for a task."""
    rows = [{"Predictor": name, "Published on": where, **figures} for name, where, figures in PUBLISHED.get(task, [])]
    return pd.DataFrame(rows).rename(columns=METRIC_TITLES)
