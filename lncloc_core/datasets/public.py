"""The one fold table over the public lncRNA datasets, and each built-in task's rows."""

from functools import cache

import numpy as np
import pandas as pd

from lncloc_core.datasets import loaders
from lncloc_core.datasets.dataset import Dataset, labels_to_targets
from lncloc_core.datasets.folds import EXCLUDED, TEST, components, deal, near_test, relatives
from lncloc_core.tasks import CELL_LINES, MIDPOINT, get_task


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


def _mrna_rows() -> pd.DataFrame:
    """The authors' folds, less the relatives of published test rows; groups serve the inner splits."""
    rows = loaders.dm3loc().assign(source="dm3loc")
    tests = fold_table().query("test")["record"]
    records = [*rows["record"], *tests]
    gene_pairs, homologs = relatives(records)
    near = near_test(np.arange(len(records)) >= len(rows), gene_pairs, homologs)[: len(rows)]
    rows["group"] = components(len(records), gene_pairs, homologs)[: len(rows)]
    return rows[~near & np.array([not record.problem for record in rows["record"]])]


@cache
def load_dataset(task_name: str) -> Dataset:
    """A built-in task's rows. Its first dataset is the one that headline figures are quoted on."""
    task = get_task(task_name)
    table = _mrna_rows() if task.name == "mrna" else fold_table()
    rows = table[table["source"].isin(task.datasets) & (table["fold"] != EXCLUDED)].assign(extra=False)
    if task.kind == "numeric":
        rows = rows[rows["index"].notna() & ~rows["test"]]
        return Dataset(task, rows.reset_index(drop=True), rows[list(task.labels)].to_numpy(np.float32))
    # An ordinary gene is labelled by the side of the midpoint on which its mean index falls.
    ordinary = rows["source"] == "lncatlas"
    if ordinary.any():
        side = np.where(rows["index"] < MIDPOINT, "nucleus", "cytoplasm")
        rows = rows.assign(label=np.where(ordinary, side, rows["label"]), extra=ordinary)
        rows = rows[~ordinary | rows["index"].notna()]
    return Dataset(task, rows.reset_index(drop=True), labels_to_targets(task, rows["label"]))
