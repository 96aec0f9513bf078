"""The Motifs page's list of found motifs, and its choice of known ones."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from lncloc_core.datasets.sources import motif_library
from lncloc_core.encoders.meme import format_meme, read_meme
from lncloc_core.encoders.pwm import Motif
from lncloc_core.motifs.api import NO_MOTIF
from lncloc_core.motifs.describe import as_motif, nearest
from lncloc_core.plots.overview import class_shares, site_positions
from lncloc_core.plots.print import logo_svg
from lncloc_core.widgets.display import download, show_figure, table_downloads
from lncloc_core.widgets.page import escaped, showing_errors
from lncloc_core.widgets.workspace import Workspace, checked

_LIBRARIES = {"Built-in consensus table": "", "Ray et al. 2013 (downloads 40 kB)": "ray2013", "Your MEME file": None}


def choose_library() -> list[Motif]:
    """The known motifs to compare with; the built-in ones until another choice can be read."""
    choice = _LIBRARIES[st.selectbox("Compare with", list(_LIBRARIES))]
    with showing_errors():
        if choice is not None:
            return motif_library(choice)
        if file := st.file_uploader("Motifs in MEME format"):
            return read_meme(checked(file))
    return motif_library()


def show_motifs(
    space: Workspace, found: Sequence[dict[str, Any]], labels: Sequence[str], library: Sequence[Motif]
) -> None:
    """For each motif: its logo, its sites, the share of each class that has it, and where it lies."""
    if not found:
        st.info(NO_MOTIF)
        return
    motifs = [as_motif(entry) for entry in found]
    matches = [nearest(motif, library) for motif in motifs]
    logos = space.remember(
        ("logos", format_meme(motifs)), "Drawing logos", lambda _: [logo_svg(motif) for motif in motifs]
    )
    rows = [
        {
            "name": motif.name,
            "consensus": motif.consensus,
            "sites": motif.sites,
            "corrected p": motif.significance,
            "nearest": match,
            **entry["shares"],
        }
        for motif, match, entry in zip(motifs, matches, found, strict=True)
    ]
    with st.container(horizontal=True, gap="medium"):
        download("MEME", lambda: format_meme(motifs), "motifs.meme")
        table_downloads(pd.DataFrame(rows), "motifs")
    for number, (entry, motif, match, logo) in enumerate(zip(found, motifs, matches, logos, strict=True), 1):
        left, middle, right = st.container(border=True).columns([3, 2, 2])
        with left:
            st.markdown(
                f"**{escaped(motif.name)}**: {motif.sites:,} sites, "
                f"corrected p {'< 1e-99' if motif.significance < 1e-99 else f'= {motif.significance:.0e}'}"
            )
            st.image(logo, width=330)
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(escaped(f"Nearest known: {match}"), width="content")
                download("SVG", logo.encode, f"logo-{number}.svg")
        with middle:
            show_figure(class_shares(entry["shares"], labels), f"shares-{number}")
        with right:
            show_figure(site_positions(entry["positions"]), f"positions-{number}")
