"""One colour for each compartment, everywhere. All are from Okabe and Ito's colour-blind-safe set, or close to it."""

from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

from lncloc_core.tasks import CELL_LINES

PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B5A900")
COMPARTMENTS = dict(
    zip(("nucleus", "cytoplasm", "cytosol", "ribosome", "exosome", "membrane", "er"), PALETTE, strict=True)
)
GREY = "#808495"
"""Reads on light and on dark."""
LETTERS = {"A": "#009E73", "C": "#3C93D0", "G": "#E69F00", "U": "#D55E00", "N": GREY}
INDEX_SCALE = [[0, COMPARTMENTS["nucleus"]], [0.5, "#DDDDDD"], [1, COMPARTMENTS["cytoplasm"]]]


def colour(label: str, labels: Sequence[str]) -> str:
    """A compartment's own colour; other labels take the remaining ones in turn."""
    if label in COMPARTMENTS:
        return COMPARTMENTS[label]
    if label in CELL_LINES:  # a higher index is more cytoplasmic
        return COMPARTMENTS["cytoplasm"]
    free = [shade for name, shade in COMPARTMENTS.items() if name not in labels] or [GREY]
    return free[[name for name in labels if name not in COMPARTMENTS].index(label) % len(free)]


def opposite(label: str, labels: Sequence[str]) -> str:
    """The colour of what speaks against a label: the other label's, if there are just two."""
    if label in CELL_LINES:
        return COMPARTMENTS["nucleus"]
    return colour(labels[1 - labels.index(label)], labels) if len(labels) == 2 else GREY


def text(value: object) -> str:
    """A user's text, safe from Plotly's HTML."""
    return escape(str(value), quote=False)


def finish(figure: go.Figure, height: int, **layout: Any) -> go.Figure:
    """Shared margins and legend. The template is left to the page, which knows its theme."""
    legend = {"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0}
    figure.update_layout({"height": height, "margin": {"l": 10, "r": 10, "t": 36, "b": 10}, "legend": legend}, **layout)
    return figure
