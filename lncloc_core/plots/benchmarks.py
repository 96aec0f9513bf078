"""Figures of one result set, as `evaluation.summary.summarise` makes it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from lncloc_core.evaluation.results import CURVE_GRID
from lncloc_core.evaluation.tabulation import METRIC_TITLES
from lncloc_core.plots.style import GREY, PALETTE, finish, text

Result = dict[str, Any]
_DASHES = ("solid", "dash", "dot")


def _line(result: Result, name: str) -> dict[str, Any]:
    place = list(result["entrants"]).index(name)
    return {
        "color": PALETTE[place % len(PALETTE)],
        "dash": _DASHES[place // len(PALETTE) % 3],
        "width": 3 if place == 0 else 1.5,
    }


def _square(figure: go.Figure, x: str, y: str, diagonal: bool) -> go.Figure:
    if diagonal:
        figure.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line={"color": GREY, "width": 1, "dash": "dot"})
    below = {"y": -0.2, "yanchor": "top"}
    return finish(
        figure, 460, xaxis={"title": x, "range": [0, 1]}, yaxis={"title": y, "range": [0, 1.02]}, legend=below
    )


def confusion(result: Result, name: str) -> go.Figure:
    """Counts, shaded by their share of the row."""
    counts = np.array(result["entrants"][name]["confusion"])
    rows = columns = [text(label) for label in result["outcomes"]]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    if result["kind"] == "multi":
        columns = ["found", "missed", "false call", "rightly not"]
        halves = counts.reshape(-1, 2, 2)
        shares = (halves / np.maximum(halves.sum(axis=2, keepdims=True), 1)).reshape(-1, 4)
    scale = [[0, "#F2F2F2"], [1, "#3C93D0"]]
    cells = go.Heatmap(
        z=shares,
        x=columns,
        y=rows,
        text=counts,
        texttemplate="%{text}",
        textfont_color="#111111",
        colorscale=scale,
        zmin=0,
        zmax=1,
        showscale=False,
        hovertemplate="%{y}, %{x}: %{text}<extra></extra>",
    )
    return finish(
        go.Figure(cells),
        170 + 30 * len(rows),
        title={"text": text(name), "font_size": 14},
        xaxis_title="called",
        yaxis={"title": "true", "autorange": "reversed"},
    )


def curves(result: Result, names: Sequence[str], label: str, kind: str) -> go.Figure:
    """`roc` or `precision` curves for one label."""
    figure = go.Figure()
    for name in names:
        if curve := result["entrants"][name].get("curves", {}).get(label):
            figure.add_scatter(x=CURVE_GRID, y=curve[kind], name=text(name), mode="lines", line=_line(result, name))
    return _square(
        figure,
        *(("false-positive rate", "true-positive rate", True) if kind == "roc" else ("recall", "precision", False)),
    )


def reliability(result: Result, names: Sequence[str]) -> go.Figure:
    """What happened against what was promised, for bins of at least ten rows."""
    figure = go.Figure()
    for name in names:
        if bins := result["entrants"][name].get("reliability"):
            rows, promised, happened = (
                np.array(bins[key])[np.array(bins["rows"]) >= 10] for key in ("rows", "promised", "happened")
            )
            figure.add_scatter(
                x=promised,
                y=happened,
                text=[f"{count:,.0f} rows" for count in rows],
                name=text(name),
                mode="lines+markers",
                line=_line(result, name),
            )
    return _square(figure, "predicted probability", "observed share", True)


def radar(result: Result, names: Sequence[str], metric: str) -> go.Figure:
    """One metric for each label; bars where there are too few labels for a polygon."""
    labels = [text(label) for label in result["labels"]]
    figure = go.Figure()
    for name in names:
        if values := result["entrants"][name]["by_label"].get(metric):
            if len(labels) > 2:
                figure.add_scatterpolar(
                    r=[*values, values[0]], theta=[*labels, labels[0]], name=text(name), line=_line(result, name)
                )
            else:
                figure.add_bar(x=labels, y=values, name=text(name), marker_color=_line(result, name)["color"])
    polar = {
        "bgcolor": "rgba(0,0,0,0)",
        "radialaxis": {"rangemode": "tozero", "gridcolor": GREY},
        "angularaxis_gridcolor": GREY,
    }
    return finish(figure, 460, polar=polar, legend={"y": -0.2, "yanchor": "top"}, margin={"l": 60, "r": 60})


def intervals(result: Result, metric: str) -> go.Figure:
    """Each entrant's figure with its 95% interval."""
    figures = {
        name: own["metrics"][metric]
        for name, own in result["entrants"].items()
        if own["metrics"].get(metric, [None])[0] is not None
    }
    value, low, high = np.array(list(figures.values()), float).reshape(-1, 3).T
    bars = {"array": high - value, "arrayminus": value - low, "color": GREY, "width": 0}
    marker = {"size": 10, "color": [_line(result, name)["color"] for name in figures]}
    points = go.Scatter(x=value, y=[text(name) for name in figures], error_x=bars, mode="markers", marker=marker)
    return finish(
        go.Figure(points), 100 + 26 * len(figures), xaxis_title=METRIC_TITLES[metric], yaxis_autorange="reversed"
    )


def importance(groups: dict[str, dict[str, Any]]) -> go.Figure:
    """DeepLncRNA's importance by feature group, for each of its variants."""
    figure = go.Figure()
    for group, shade in zip(("k-mers", "motifs", "genomic"), PALETTE[2:], strict=False):
        own = {name: variant[group] for name, variant in groups.items() if group in variant}
        notes = [f"{entry['share']:.1%} from {entry['features']:,} features" for entry in own.values()]
        figure.add_bar(
            y=list(own),
            x=[entry["share"] for entry in own.values()],
            hovertext=notes,
            name=group,
            orientation="h",
            marker_color=shade,
        )
    return finish(
        figure, 120 + 45 * len(groups), barmode="stack", xaxis={"tickformat": ".0%", "title": "share of importance"}
    )
