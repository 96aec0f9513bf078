"""The one fold table over the public lncRNA datasets, and each built-in task's rows."""

from functools import cache

import numpy as np
import pandas as pd

from lncloc_core.datasets import loaders
from lncloc_core.datasets.dataset import Dataset, labels_to_targets
from lncloc_core.datasets.folds import EXCLUDED, TEST, components, deal, near_test, relatives
from lncloc_core.tasks import CELL_LINES, MIDPOINT, ORDINARY, Task, get_task


@cache
def fold_table() -> pd.DataFrame:
    """Every row of the four lncRNA datasets, with its group, its fold and its gene's measurements."""
    parts = (loaders.rnalight, loaders.lncatlas, loaders.lnclocator, loaders.lnclsta_test)
    table = pd.concat([load().assign(source=load.__name__) for load in parts], ignore_index=True)
    table["label"] = table["label"].fillna("")
    test = table["test"].to_numpy(bool)
    gene_pairs, homologs = relatives(list(table["record"]))
    usable = ~near_test(test, gene_pairs, homologs) & np.array([not record.problem for record in table["record"]])
    table["group"] = components(len(table), gene_pairs, homologs)
    table["fold"] = np.where(test, TEST, EXCLUDED)
    strata = (table["source"] + table["label"]).to_numpy(str)
    table.loc[usable, "fold"] = deal(table["group"].to_numpy()[usable], strata[usable])
    gene_ids = [record.meta.gene_id for record in table["record"]]
    measured = loaders.lncatlas_measurements()[list(CELL_LINES)].reindex(gene_ids).reset_index(drop=True)
    return table.join(measured).assign(index=measured.mean(axis=1))


def _lncrna_rows(*sources: str) -> pd.DataFrame:
    """Usable rows; an ordinary gene is labelled by the side of the midpoint on which its mean index falls."""
    table = fold_table()
    ordinary = table["source"] == ORDINARY
    side = np.where(table["index"] < MIDPOINT, "nucleus", "cytoplasm")
    usable = table["source"].isin(sources) & (table["fold"] != EXCLUDED) & (~ordinary | table["index"].notna())
    return table.assign(label=np.where(ordinary, side, table["label"]), extra=False)[usable].reset_index(drop=True)


def _nucleus_cytoplasm(task: Task) -> Dataset:
    """Clear-cut genes, with ordinary genes as extra rows; the lesson is graded by the measured index."""
    rows = _lncrna_rows(*task.datasets)
    rows["extra"] = rows["source"] == ORDINARY
    targets = labels_to_targets(task, rows["label"])
    graded = np.clip(0.5 - (rows["index"].to_numpy() - MIDPOINT) / 4, -0.25, 1.25)
    share = np.where(rows["extra"], 1.0, 0.3)
    nuclear = np.where(np.isnan(graded), targets[:, 0], share * graded + (1 - share) * targets[:, 0])
    return Dataset(task, rows, targets, np.column_stack([nuclear, 1 - nuclear]).astype(np.float32))


def _five_compartments(task: Task) -> Dataset:
    rows = _lncrna_rows(*task.datasets)
    return Dataset(task, rows, labels_to_targets(task, rows["label"]))


def _cell_lines(task: Task) -> Dataset:
    rows = _lncrna_rows(*task.datasets)
    rows = rows[rows["index"].notna() & ~rows["test"]].reset_index(drop=True)
    return Dataset(task, rows, rows[list(task.labels)].to_numpy(np.float32))


def _mrna(task: Task) -> Dataset:
    """The authors' folds, less the relatives of published test rows; groups serve the inner splits."""
    rows = loaders.dm3loc().assign(source="dm3loc", extra=False)
    records = [*rows["record"], *fold_table().query("test")["record"]]
    gene_pairs, homologs = relatives(records)
    near = near_test(np.arange(len(records)) >= len(rows), gene_pairs, homologs)[: len(rows)]
    rows["group"] = components(len(records), gene_pairs, homologs)[: len(rows)]
    rows = rows[~near & np.array([not record.problem for record in rows["record"]])].reset_index(drop=True)
    return Dataset(task, rows, labels_to_targets(task, rows["label"]))


_BUILDERS = {
    "nucleus-cytoplasm": _nucleus_cytoplasm,
    "five-compartments": _five_compartments,
    "cell-lines": _cell_lines,
    "mrna": _mrna,
}


@cache
def load_dataset(task_name: str) -> Dataset:
    """A built-in task's rows. Its first dataset is the one that headline figures are quoted on."""
    task = get_task(task_name)
    return _BUILDERS[task.name](task)
