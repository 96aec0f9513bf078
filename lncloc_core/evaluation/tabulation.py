"""Results and cards as tables, for the terminal, the app and the docs."""

import json
from typing import Any

import pandas as pd

from lncloc_core.evaluation.published import PUBLISHED
from lncloc_core.locations import WEIGHTS
from lncloc_core.models.model import Card
from lncloc_core.models.storage import CARD, shipped_models
from lncloc_core.tasks import TASKS

HEADLINE = ("auroc", "mean_spearman", "spearman_with_index", "accuracy", "macro_f1", "mcc")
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


def with_interval(figure: list[float | None] | None, sign: str = "") -> str:
    """`0.772 (0.755 to 0.788)`."""
    if not figure or figure[0] is None:
        return ""
    value, low, high = figure
    return f"{value:{sign}.3f}" + ("" if low is None else f" ({low:{sign}.3f} to {high:{sign}.3f})")


def metric_table(result_set: dict[str, Any], metrics: tuple[str, ...] = tuple(METRIC_TITLES)) -> pd.DataFrame:
    """A row for each entrant, with 95% intervals and, after the first metric, its paired difference from the
    first row.
    """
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


def card_table(card: Card) -> pd.DataFrame:
    """A card's main figures, a row for each set of held-out genes."""
    shown = (*HEADLINE[:5], "calibration_error")
    rows = [
        {
            "Genes": name,
            "Rows": figures["rows"],
            **{METRIC_TITLES[key]: with_interval(figures[key]) for key in shown if key in figures},
        }
        for name, figures in card.metrics.items()
    ]
    return pd.DataFrame(rows)


def shipped_table(tasks: list[str]) -> pd.DataFrame:
    """The shipped models with the first figure of each card, read without loading their weights."""
    rows = []
    for task in tasks:
        for name in shipped_models(task):
            genes, figures = next(iter(json.loads((WEIGHTS / task / name / CARD).read_bytes())["metrics"].items()))
            metric = next(key for key in HEADLINE if key in figures)
            default = "yes" if name == TASKS[task].default_model else ""
            rows.append(
                (
                    task,
                    name,
                    default,
                    METRIC_TITLES[metric],
                    with_interval(figures[metric]),
                    f"{genes} ({figures['rows']:,} held out)",
                )
            )
    return pd.DataFrame(rows, columns=["task", "model", "default", "metric", "value", "on"])


def markdown(table: pd.DataFrame) -> str:
    """A table in Markdown."""
    rows = [list(table.columns), ["---"] * table.shape[1], *table.astype(object).fillna("").to_numpy().tolist()]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


def result_markdown(result: dict[str, Any]) -> str:
    """A task's result file as one table for each set of rows."""
    return "\n".join(
        f"### {own['name']} ({own['rows']:,} rows)\n\n{markdown(metric_table(own, HEADLINE[:5]))}"
        for own in result["sets"]
    )


def trust_tables(result: dict[str, Any]) -> list[tuple[str, str, pd.DataFrame]]:
    """The `explanations` result file as (title, what it shows, table)."""
    agreement = pd.DataFrame(result["agreement"].items(), columns=["between", "median correlation"])
    return [
        (
            "A planted motif",
            f"Models trained on random sequences with {result['motif']} in one class: "
            f"the share of {result['positives']} fresh "
            "positives whose top region is on the motif, and the first motif that discovery returns.",
            pd.DataFrame(result["planted"]),
        ),
        (
            "A motif and its reverse complement",
            "Planted in different classes, and looked for by enrichment.",
            pd.DataFrame(result["strands"]).rename_axis("class").reset_index(),
        ),
        (
            "Real deletions",
            "The mean change in log-odds on deleting the 5% of bases that most support the call, "
            "and on deleting random stretches "
            "of the same lengths, in genes that no model saw. "
            "It shows that a track is true to the model, not to the cell.",
            pd.DataFrame(result["deletion"]),
        ),
        (
            "Known nuclear elements",
            "The default model's occlusion score for nucleus on each element's sites, "
            "above that of the same gene as a whole, "
            "with its 95% margin.",
            pd.DataFrame(result["elements"]),
        ),
        (
            "Agreement between models",
            "Occlusion tracks of the default model's family on the same unseen genes.",
            agreement,
        ),
    ]
