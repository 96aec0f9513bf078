"""What lncATLAS measured for a user's genes."""

from collections.abc import Sequence

import pandas as pd

from lncloc_core.datasets.loaders import lncatlas_measurements
from lncloc_core.datasets.sources import find_file
from lncloc_core.sequences.record import Record
from lncloc_core.tasks import CELL_LINES


def downloaded() -> bool:
    """Whether the measurements can be read without a network."""
    return find_file("lncatlas", "RCI.zip").path.exists()


def measured_indices(records: Sequence[Record]) -> pd.DataFrame:
    """The index in each cell line, by record id, for the human genes that lncATLAS has. It downloads if it must."""
    atlas = lncatlas_measurements()
    by_name = {name: gene_id for gene_id, name in atlas["gene"].drop_duplicates(keep=False).items()}
    human = (record for record in records if record.meta.species in ("", "human"))
    genes = {record.id: record.meta.gene_id or by_name.get(record.meta.gene or record.id) for record in human}
    return atlas[list(CELL_LINES)].reindex(list(genes.values())).set_axis(list(genes)).dropna(how="all")


def atlas_overview() -> pd.DataFrame:
    """The noncoding genes measured in at least eight lines, from the most nuclear to the most cytoplasmic."""
    atlas = lncatlas_measurements()
    lines = atlas.loc[~atlas["coding"]].set_index("gene")[list(CELL_LINES)].dropna(thresh=8)
    return lines.iloc[lines.mean(axis=1).argsort()]
