"""Which part of one transcript is responsible for its call."""

import streamlit as st

from lncloc_core.widgets import display, page, verdict, workbench

space, model = page.start("explain", "Which part of the sequence the call rests on.")

with page.showing_errors():
    record, label = display.pick_subject(space, model)
    verdict.show_verdict(space, model, with_knockdown=False)
    view = st.segmented_control(
        "Method", list(workbench.VIEWS), default="Occlusion", required=True, label_visibility="collapsed"
    )
    workbench.VIEWS[view](space, model, record, label)
