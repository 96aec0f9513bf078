"""One transcript's result in words, beside what lncATLAS measured."""

import pandas as pd
import streamlit as st

from lncloc_core import advice, measurements
from lncloc_core.datasets.sources import fetch
from lncloc_core.models.model import Model
from lncloc_core.plots.overview import clustered_atlas
from lncloc_core.prediction import predict_records
from lncloc_core.widgets.display import show_figure, show_table
from lncloc_core.widgets.page import escaped, showing_errors
from lncloc_core.widgets.workspace import Workspace

_MAX_GENES = 25


def measured(space: Workspace) -> pd.DataFrame | None:
    """The measured indices of the session's genes, once lncATLAS has been downloaded."""
    if not measurements.downloaded():
        return None
    return space.remember("measured", "Reading lncATLAS", lambda _: measurements.measured_indices(space.records))


def show_verdict(space: Workspace, model: Model, with_knockdown: bool = True) -> None:
    """What the picked transcript's call means."""
    record = space.records[space.picked]
    row = predict_records(model, [record]).iloc[0]
    if record.problem:
        st.markdown(f"**{escaped(record.id)}** was skipped: {escaped(record.problem)}.")
        return
    st.markdown(f"**{escaped(record.id)}**. {escaped(advice.meaning(model, row['call'], row['confidence']))}")
    if with_knockdown and advice.advises_knockdown(model):
        indices = measured(space)
        index = (
            float(indices.loc[[record.id]].mean(axis=1).iloc[0])
            if indices is not None and record.id in indices.index
            else None
        )
        st.markdown(escaped(advice.knockdown(row["call"], row["confidence"], index)))
    if row["note"]:
        st.caption(escaped(f"Note: {row['note']}."))


def show_measurements(space: Workspace) -> None:
    """The clustered heat map, or the button that fetches its data."""
    indices = measured(space)
    if indices is None:
        st.write("lncATLAS measured thousands of human genes in 15 cell lines. A measurement outranks a prediction.")
        if st.button("Download lncATLAS (4 MB)", icon=":material/download:"):
            with showing_errors(), st.spinner("Downloading"):
                fetch("lncatlas", "RCI.zip")
                st.rerun()
        return
    own = indices.drop_duplicates().head(_MAX_GENES)
    st.caption(
        f"lncATLAS (Mas-Ponte et al. 2017) measured {len(indices):,} of these "
        f"{len(space.records):,} sequences' genes, matched by human "
        "gene name or id. The index is log2(cytoplasm / nucleus): nuclear below -2, "
        "cytoplasmic above 0, in both between."
    )
    figure = space.remember(
        "atlas", "Clustering cell lines", lambda _: clustered_atlas(measurements.atlas_overview(), own)
    )
    show_figure(figure, "lncatlas")
    if len(indices):
        show_table(indices.round(2).rename_axis("id").reset_index(), "measurements")
