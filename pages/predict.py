"""Bring sequences in, and see where each is predicted to live."""

from functools import partial

import streamlit as st

from lncloc_core.advice import advises_knockdown, with_advice
from lncloc_core.plots.overview import side_by_side
from lncloc_core.widgets import display, page, sources, verdict

space, model = page.start("predict", "Where in the cell an RNA lives, and how sure that is.")
sources.source_tabs()

with page.showing_errors():
    table = space.predictions(model)
    shown = table.head(display.MAX_SHOWN)
    if advises_knockdown(model):
        shown = with_advice(shown, verdict.measured(space))
    st.subheader(page.escaped(space.title), anchor=False)
    if skipped := int((table["status"] == "skipped").sum()):
        st.warning(f"{skipped:,} of {len(table):,} records were skipped; the note column says why.")
    display.pickable_grid(space, shown, model, "predictions", len(table))
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        st.caption("Click a row to read its result.", width="content")
        display.table_downloads(table, "predictions")
        wants_report = st.button("Make an HTML report", type="tertiary", icon=":material/description:")
    if wants_report or space.has(("report", model)):
        from lncloc_core.plots.report import TRACKS, render_report

        with page.showing_errors():
            html = space.remember(
                ("report", model), "Writing the report", partial(render_report, model, space.records, TRACKS)
            )
            display.download("Download the report", lambda: html, "lncloc-report.html")

    with st.container(border=True):
        verdict.show_verdict(space, model)
        if not space.records[space.picked].problem and st.button("Explain this transcript", type="primary"):
            st.switch_page("pages/explain.py")

    if 1 < len(table) - skipped <= 60:
        st.subheader("Side by side", anchor=False)
        display.show_figure(side_by_side(table, model.task), "side-by-side")
    if advises_knockdown(model) and st.toggle("Show lncATLAS measurements"):
        verdict.show_measurements(space)
