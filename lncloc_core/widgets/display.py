"""Tables and figures, each with its downloads, and the pickers that several pages use."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lncloc_core.advice import NO_SIGNAL
from lncloc_core.explanation.track import check_explainable
from lncloc_core.models.model import Model
from lncloc_core.plots.style import colour
from lncloc_core.sequences.record import Record
from lncloc_core.tables import to_tsv, to_xlsx
from lncloc_core.widgets.workspace import Workspace

MAX_SHOWN = 10_000
_MAX_LISTED = 500


def download(label: str, make: Callable[[], str | bytes], file_name: str) -> None:
    """A small button whose file is made only when it is clicked."""
    st.download_button(
        label,
        make,
        file_name,
        key=f"download {file_name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def table_downloads(table: pd.DataFrame, name: str) -> None:
    """TSV for programs, and a workbook in which ids stay text."""
    download("TSV", lambda: to_tsv(table), f"{name}.tsv")
    download("Excel", lambda: to_xlsx(table), f"{name}.xlsx")


def show_table(table: pd.DataFrame, name: str, **options: Any) -> Any:
    """A table with its downloads."""
    event = st.dataframe(table, hide_index=True, placeholder="", **options)
    with st.container(horizontal=True, gap="medium"):
        table_downloads(table, name)
    return event


def show_figure(figure: go.Figure, name: str, **options: Any) -> Any:
    """An interactive figure; the camera in its toolbar saves it as SVG."""
    config = {
        "displaylogo": False,
        "toImageButtonOptions": {"format": "svg", "filename": name},
        "modeBarButtonsToRemove": ["lasso2d"],
    }
    return st.plotly_chart(figure, config=config, **{"key": name, **options})


def prediction_grid(table: pd.DataFrame, model: Model, **options: Any) -> None:
    """Predictions with probability bars."""
    task = model.task
    shown = table.assign(confidence=table["confidence"].replace({"low": NO_SIGNAL}))
    if (shown["status"] == "ok").all():
        shown = shown.drop(columns="status")
    columns: dict[str, Any] = {"length": st.column_config.NumberColumn(format="localized")}
    columns["id"] = st.column_config.TextColumn(pinned=True, width=min(40 + 8 * int(table["id"].str.len().max()), 280))
    for label, column in zip(task.labels, task.columns, strict=True):
        if task.kind == "numeric":
            columns[column] = st.column_config.NumberColumn(label, format="%.2f")
        else:
            columns[column] = st.column_config.ProgressColumn(
                label, width=120, format="%.2f", min_value=0, max_value=1, color=colour(label, task.labels)
            )
    st.dataframe(shown, hide_index=True, column_config=columns, placeholder="", **options)


def pickable_grid(space: Workspace, table: pd.DataFrame, model: Model, key: str, total: int) -> None:
    """The first of `total` rows, indexed by record number; a click on one picks that transcript."""
    key = f"{key} {space.serial}"

    def pick() -> None:
        if cells := st.session_state[key]["selection"]["cells"]:
            space.picked = int(table.index[cells[0][0]])

    prediction_grid(table, model, key=key, on_select=pick, selection_mode="single-cell")
    if total > len(table):
        st.caption(
            f"The first {len(table):,} of {total:,} rows. Downloads hold them all, "
            "and the Transcriptome page filters them."
        )


def _pick_record(space: Workspace) -> Record:
    """Choose among the first sequences and the one picked from a table."""
    key = f"record {space.serial}"
    st.session_state[key] = space.picked

    def pick() -> None:
        space.picked = st.session_state[key]

    numbers = sorted({*range(min(len(space.records), _MAX_LISTED)), space.picked})
    more = (
        f"The first {_MAX_LISTED} are listed. Pick any other on the Transcriptome page."
        if len(space.records) > _MAX_LISTED
        else None
    )
    st.selectbox(
        "Transcript", numbers, format_func=lambda number: space.records[number].id, key=key, on_change=pick, help=more
    )
    return space.records[space.picked]


def pick_label(model: Model, default: int = 0) -> int:
    """Choose one of a model's labels."""
    labels = model.task.labels
    return labels.index(
        st.selectbox("Label", labels, default, key=f"label {labels} {default}", persist_state="session")
    )


def pick_subject(space: Workspace, model: Model) -> tuple[Record, int]:
    """The transcript to explain or edit, and the label."""
    left, right = st.columns(2)
    with left:
        record = _pick_record(space)
    check_explainable(record)
    with right:
        return record, pick_label(model, model.default_label(record))
