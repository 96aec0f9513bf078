"""Interactive attribution plots."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lncloc_core.arrays import Array
from lncloc_core.explanation.landmarks import LOW_COMPLEXITY
from lncloc_core.explanation.shapley import OTHER_FEATURES
from lncloc_core.explanation.track import Track, is_solid
from lncloc_core.plots.style import GREY, colour, finish, opposite, text

MAX_POINTS = 2000
MAX_MARKS = 2000


def thinned(track: Track, label: int, points: int = MAX_POINTS) -> tuple[Array, Array]:
    """1-based positions and their scores (model, then members).

    A long track keeps the most extreme base of each stretch.
    """
    values = track.per_base[:, :, label]
    step = -(-len(values) // points)
    padded = np.pad(np.abs(values[:, 0]), (0, -len(values) % step)).reshape(-1, step)
    kept = np.arange(len(padded)) * step + padded.argmax(axis=1)
    return kept + 1, values[kept]


def _areas(track: Track, label: int, points: int, axis: str) -> list[dict[str, Any]]:
    labels = track.task.labels
    x, scores = thinned(track, label, points)
    y = scores[:, 0]
    shared = {
        "type": "scatter",
        "x": x,
        "yaxis": axis,
        "fill": "tozeroy",
        "mode": "lines",
        "line_width": 0,
        "hoverinfo": "skip",
    }
    traces = []
    for shade, side in ((colour(labels[label], labels), y > 0), (opposite(labels[label], labels), y < 0)):
        faint = f"rgba{(*bytes.fromhex(shade[1:]), 0.4)}"
        traces += [
            shared | {"y": y * side, "fillcolor": faint},
            shared | {"y": y * (side & is_solid(scores)), "fillcolor": shade},
        ]
    hover = "position %{x:,}<br>score %{y:.4f}<extra></extra>"
    # Plotly offers a range selection only on a trace with markers.
    markers = {"type": "scatter", "mode": "markers", "marker": {"opacity": 0, "size": 1}}
    return [*traces, markers | {"x": x[::4], "y": y[::4], "yaxis": axis, "hovertemplate": hover}]


def stacked_tracks(
    track: Track, labels: Sequence[int], marks: pd.DataFrame, window: tuple[int, int] | None = None
) -> go.Figure:
    """One track for each label on a shared axis, in full colour where members agree, with landmarks beneath."""
    each, beneath = (260 if len(labels) == 1 else 110), 50
    height = each * len(labels) + beneath
    traces, layout = [], {}
    for row, label in enumerate(labels):
        top = 1 - row * each / height
        title = text(track.task.labels[label]) + (f" ({track.task.unit})" if len(labels) == 1 else "")
        layout[f"yaxis{row + 2}"] = {"domain": [top - (each - 14) / height, top], "title": title, "fixedrange": True}
        traces += _areas(track, label, max(MAX_POINTS // len(labels), 600), f"y{row + 2}")
    for kind, own in marks.groupby("kind"):
        shown = own.iloc[:: len(own) // MAX_MARKS + 1]
        # Each mark is a segment; NaN lifts the pen between them.
        x = np.column_stack([shown["start"], shown["end"], np.full(len(shown), np.nan)]).ravel()
        traces.append(
            {
                "type": "scatter",
                "x": x,
                "y": [kind] * len(x),
                "text": np.repeat(shown["name"].to_numpy(), 3),
                "mode": "lines+markers",
                "line": {"color": GREY, "width": 8},
                "marker": {"symbol": "line-ns-open", "size": 8, "color": GREY},
                "hovertemplate": "%{text} at %{x:,}<extra></extra>",
            }
        )
    layout["yaxis"] = {
        "domain": [0, (beneath - 6) / height],
        "fixedrange": True,
        "type": "category",
        "showgrid": False,
        "range": [-0.5, 1.5],
        "categoryarray": [LOW_COMPLEXITY, "known motifs"],
    }
    layout["xaxis"] = {"title": "position (nt)", "range": [1, track.record.length], "tickformat": ","}
    if window:
        band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "fillcolor": GREY, "opacity": 0.2, "line_width": 0}
        layout["shapes"] = [band | {"x0": window[0], "x1": window[1]}]  # type: ignore[assignment]
    return finish(
        go.Figure(traces, layout),
        height + 90,
        showlegend=False,
        dragmode="select",
        selectdirection="h",
        hovermode="closest",
    )


def waterfall(track: Track, label: int, shown: int = 12) -> go.Figure:
    """From the masked background to the prediction, by the segments that matter most."""
    assert track.background is not None
    scores, labels = track.scores[:, 0, label], track.task.labels
    top = np.argsort(-np.abs(scores))[:shown]
    names = [
        "all masked",
        *(f"{track.starts[i] + 1:,} to {track.ends[i]:,}" for i in top),
        "other segments",
        "prediction",
    ]
    steps = go.Waterfall(
        orientation="h",
        y=names,
        x=[track.background[0, label], *scores[top], scores.sum() - scores[top].sum(), 0],
        measure=["absolute", *["relative"] * (len(top) + 1), "total"],
        increasing_marker_color=colour(labels[label], labels),
        decreasing_marker_color=opposite(labels[label], labels),
        totals_marker_color=GREY,
        connector_line={"color": GREY, "width": 1},
    )
    return finish(
        go.Figure(steps), 420, yaxis_autorange="reversed", xaxis_title=f"{text(labels[label])} ({track.task.unit})"
    )


def substitution_map(track: Track, label: int) -> go.Figure:
    """The change that each substitution makes, so the sign is the opposite of the track's score."""
    assert track.alts is not None
    first, labels = int(track.starts[0]), track.task.labels
    change = np.zeros((4, track.ends[-1] - first))
    change[track.alts, track.starts - first] = -track.scores[:, 0, label]
    cells = go.Heatmap(
        z=change,
        x=np.arange(first + 1, track.ends[-1] + 1),
        y=list("ACGU"),
        zmid=0,
        colorscale=[[0, opposite(labels[label], labels)], [0.5, "#EEEEEE"], [1, colour(labels[label], labels)]],
        colorbar_title=f"change in<br>{text(labels[label])}",
        hovertemplate="%{x:,} to %{y}: %{z:.4f}<extra></extra>",
    )
    figure, bases = go.Figure(cells), track.record.sequence[first : track.ends[-1]].replace("T", "U")
    if len(bases) <= MAX_MARKS // 4:
        there = [base if base != "N" else None for base in bases]
        figure.add_scatter(x=cells.x, y=there, mode="markers", marker={"color": "#333333", "size": 4}, hoverinfo="skip")
    return finish(
        figure,
        260,
        xaxis={"title": "position (nt)", "tickformat": ",", "range": [first + 0.5, track.ends[-1] + 0.5]},
        yaxis={"title": "new base", "autorange": "reversed", "fixedrange": True},
    )


def feature_summary(table: pd.DataFrame, unit: str, shown: int = 15) -> go.Figure:
    """Shapley values of the features that matter most; one mark for each transcript."""
    table = table[table["feature"] != OTHER_FEATURES]
    top = table["score"].abs().groupby(table["feature"]).sum().nlargest(shown).index
    figure = go.Figure()
    for level, symbol, shade in (
        ("above average", "triangle-up", "#D55E00"),
        ("below average", "triangle-down", "#56B4E9"),
    ):
        own = table[table["feature"].isin(top) & (table["level"] == level)]
        marker = {"symbol": symbol, "color": shade, "size": 10, "opacity": 0.8}
        figure.add_scatter(
            x=own["score"],
            y=own["feature"].map(text),
            text=own["id"].map(text),
            mode="markers",
            marker=marker,
            name=f"feature {level}",
        )
    return finish(
        figure, 460, xaxis_title=f"Shapley value ({unit})", yaxis={"categoryarray": [text(name) for name in top[::-1]]}
    )
