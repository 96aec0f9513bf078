"""The Benchmarks page's views of results."""

from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from lncloc_core.datasets.table import read_table
from lncloc_core.evaluation.results import read_result
from lncloc_core.evaluation.scoring import score_table
from lncloc_core.evaluation.tabulation import METRIC_TITLES, card_table, metric_table, trust_tables
from lncloc_core.models.model import Model
from lncloc_core.plots import benchmarks as plots
from lncloc_core.widgets.display import show_figure, show_table
from lncloc_core.widgets.page import escaped
from lncloc_core.widgets.workspace import Workspace, checked


def _confusions(result: dict[str, Any], names: list[str]) -> None:
    across = 4 if len(result["outcomes"]) == 2 else 3
    for first in range(0, len(names), across):
        for column, name in zip(st.columns(across), names[first : first + across], strict=False):
            with column:
                show_figure(plots.confusion(result, name), f"confusion-{name}")


def _curves(result: dict[str, Any], names: list[str]) -> None:
    labels = list(next(iter(result["entrants"].values())).get("curves", {}))
    if not labels:
        st.info("Curves need rows with a label and rows without it.")
        return
    label = st.selectbox("Label", labels, width=240) if len(labels) > 1 else labels[0]
    for column, kind in zip(st.columns(2), ("roc", "precision"), strict=True):
        with column:
            show_figure(plots.curves(result, names, label, kind), kind)


def _by_label(result: dict[str, Any], names: list[str]) -> None:
    metrics = list(next(iter(result["entrants"].values()))["by_label"])
    metric = st.selectbox("Metric", metrics, metrics.index("f1") if "f1" in metrics else 0, width=240)
    show_figure(plots.radar(result, names, metric), "by-label")


def _reliability(result: dict[str, Any], names: list[str]) -> None:
    first, own = next(iter(result["entrants"].items()))
    if "reliability" in own:
        st.caption("On the diagonal, a probability means what it says.")
        show_figure(plots.reliability(result, names), "reliability")
    st.caption(escaped(f"How the calls of {first} fared, by confidence. Figures are shares of the genes in each row."))
    show_table(pd.DataFrame(own["track_record"]), "track-record")


_VIEWS = {
    "Confusion": _confusions,
    "ROC and precision-recall": _curves,
    "By label": _by_label,
    "Reliability": _reliability,
}


def show_result_set(result: dict[str, Any]) -> None:
    """Every view of one set of rows."""
    entrants = result["entrants"]
    metric = next(iter(next(iter(entrants.values()))["metrics"]))
    st.caption(
        f"{result['rows']:,} rows. Brackets and bars are 95% intervals from resampling gene groups; "
        "differences are paired."
    )
    show_figure(plots.intervals(result, metric), METRIC_TITLES[metric])
    show_table(metric_table(result), "metrics", height="content")
    views = [name for name in _VIEWS if result["kind"] != "numeric" or "ROC" not in name]
    view = st.segmented_control("View", views, default=views[0], required=True, label_visibility="collapsed")
    usual = [
        name for name, own in entrants.items() if own["role"] != "variant" and name not in ("majority", "lncloc-exons")
    ]
    names = st.multiselect("Compare", list(entrants), usual if view == "Confusion" else usual[:3])
    _VIEWS[view](result, names)


def show_scored(space: Workspace, file: UploadedFile, models: list[Model]) -> None:
    """The same views for a user's labelled table."""
    key = ("scored", file.file_id, *models)
    result, remark = space.remember(key, "Scoring", lambda _: score_table(read_table(checked(file)), models))
    st.write(remark)
    show_result_set(result)


def show_card(model: Model) -> None:
    """What these very weights learned from, how they measured, and where not to trust them."""
    card = model.card
    st.markdown(f"**{escaped(card.name)}**, {len(card.held_out_folds)} trained network(s). {escaped(card.trained_on)}")
    st.caption("Figures are those of these weights, on genes that they never saw.")
    show_table(card_table(card), "card")
    st.markdown("\n".join(f"- {escaped(limit)}" for limit in card.limits))
    show_table(pd.DataFrame(card.track_record), "track-record")


def show_trust() -> None:
    """The checks on explanations."""
    for number, (title, remark, table) in enumerate(trust_tables(read_result("explanations"))):
        st.subheader(title, anchor=False)
        st.caption(remark)
        show_table(table, f"check-{number + 1}")
