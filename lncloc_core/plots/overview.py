"""Figures of many transcripts at once."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lncloc_core.plots.style import GREY, INDEX_SCALE, colour, finish, text
from lncloc_core.tasks import MIDPOINT, Task

MAX_GROUPS = 40
_INDEX = {"colorscale": INDEX_SCALE, "zmin": MIDPOINT - 4, "zmax": MIDPOINT + 4, "hoverongaps": False}


def score_histogram(scores: "pd.Series[float]", label: str, task: Task) -> go.Figure:
    """Binned here, so that the page receives fifty bars however many rows there are."""
    counts, edges = np.histogram(scores.dropna(), 50, None if task.kind == "numeric" else (0, 1))
    bars = go.Bar(
        x=(edges[:-1] + edges[1:]) / 2,
        y=counts,
        marker_color=GREY if task.kind == "numeric" else colour(label, task.labels),
    )
    title = f"{'predicted index in' if task.kind == 'numeric' else 'probability of'} {text(label)}"
    return finish(go.Figure(bars), 280, xaxis_title=title, yaxis_title="transcripts", bargap=0.05)


def share_by_group(called: "pd.Series[bool]", groups: "pd.Series[str]", outcome: str, task: Task) -> go.Figure:
    """The percentage called `outcome` in each of the largest groups; numbered groups come in order."""
    table = called.groupby(groups[groups != ""]).agg(["mean", "size"]).nlargest(MAX_GROUPS, "size")
    table = table.loc[sorted(table.index, key=lambda name: name.zfill(4) if name.isdigit() else name)]
    hover = [f"{size:,} transcripts" for size in table["size"]]
    bars = go.Bar(
        x=[text(name) for name in table.index],
        y=100 * table["mean"],
        hovertext=hover,
        marker_color=colour(outcome, task.outcomes),
    )
    figure = go.Figure(bars).add_hline(50, line={"color": GREY, "dash": "dot", "width": 1})
    return finish(
        figure,
        320,
        xaxis={"type": "category", "title": groups.name},
        yaxis={"title": f"% called {text(outcome)}", "range": [0, 100]},
    )


def side_by_side(table: pd.DataFrame, task: Task) -> go.Figure:
    """Isoforms or constructs, one row each."""
    table = table[table["status"] == "ok"]
    # Rows are placed by number, as long ids are cut and may then read the same.
    rows = list(range(len(table)))
    axis = {
        "tickvals": rows,
        "ticktext": [text(name if len(name) <= 40 else f"{name[:18]}…{name[-20:]}") for name in table["id"]],
        "autorange": "reversed",
        "showgrid": False,
        "zeroline": False,
    }
    figure = go.Figure()
    if task.kind == "single":
        for label, column in zip(task.labels, task.columns, strict=True):
            figure.add_bar(
                y=rows, x=table[column], name=text(label), orientation="h", marker_color=colour(label, task.labels)
            )
        return finish(
            figure,
            130 + 26 * len(table),
            barmode="stack",
            xaxis_title="probability",
            yaxis=axis,
            legend_traceorder="normal",
        )
    scale = _INDEX if task.kind == "numeric" else {"colorscale": [[0, "#F2F2F2"], [1, "#3C93D0"]], "zmin": 0, "zmax": 1}
    figure.add_heatmap(
        z=table[task.columns], x=[text(label) for label in task.labels], y=rows, texttemplate="%{z:.2f}", **scale
    )
    return finish(figure, 150 + 26 * len(table), yaxis=axis)


def clustered_atlas(atlas: pd.DataFrame, own: pd.DataFrame) -> go.Figure:
    """Measured indices with the cell lines clustered by their correlation: the user's genes above all the others."""
    from scipy.cluster.hierarchy import dendrogram, linkage
    from scipy.spatial.distance import squareform

    distances = squareform(1 - atlas.corr().fillna(0).to_numpy(), checks=False)
    tree = dendrogram(linkage(distances, "average"), no_plot=True)
    lines, places = atlas.columns[tree["leaves"]], 5 + 10 * np.arange(atlas.shape[1])
    figure = go.Figure()
    for x, y in zip(tree["icoord"], tree["dcoord"], strict=True):
        figure.add_scatter(x=x, y=y, yaxis="y3", mode="lines", line={"color": GREY, "width": 1}, hoverinfo="skip")
    names = [text(name[:30]) for name in own.index]
    figure.add_heatmap(z=own[lines], x=places, yaxis="y2", texttemplate="%{z:.1f}", showscale=False, **_INDEX)
    figure.add_heatmap(
        z=atlas[lines], x=places, colorbar={"title": "index<br>(low is nuclear)"}, hoverinfo="z", **_INDEX
    )
    height = 420 + 24 * len(own)
    split = 1 - (70 + 24 * len(own)) / height
    return finish(
        figure,
        height + 100,
        showlegend=False,
        xaxis={"tickvals": places, "ticktext": list(lines), "showgrid": False},
        yaxis={
            "domain": [0, split - 0.02],
            "title": f"{len(atlas):,} lncRNA genes",
            "showticklabels": False,
            "showgrid": False,
            "autorange": "reversed",
        },
        yaxis2={
            "domain": [split, 1 - 65 / height],
            "tickvals": list(range(len(own))),
            "ticktext": names,
            "autorange": "reversed",
            "showgrid": False,
            "zeroline": False,
        },
        yaxis3={"domain": [1 - 60 / height, 1], "visible": False},
    )


def class_shares(shares: Mapping[str, float], labels: Sequence[str]) -> go.Figure:
    """The share of each class that has a motif."""
    bars = go.Bar(
        x=[text(name) for name in shares],
        y=list(shares.values()),
        marker_color=[colour(name, labels) for name in shares],
    )
    return finish(
        go.Figure(bars), 170, yaxis={"tickformat": ".0%", "title": "has it"}, xaxis_type="category", margin_t=10
    )


def site_positions(counts: Sequence[int]) -> go.Figure:
    """Where a motif's hits lie, from the 5' end to the 3' end."""
    bars = go.Bar(x=(np.arange(len(counts)) + 0.5) / len(counts), y=list(counts), marker_color=GREY)
    return finish(
        go.Figure(bars),
        170,
        xaxis={"tickvals": [0, 1], "ticktext": ["5'", "3'"], "range": [-0.02, 1.02]},
        yaxis_title="hits",
        margin_t=10,
    )
