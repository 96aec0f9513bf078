"""Many transcripts at once: distributions, groups, search and filters."""

import streamlit as st

from lncloc_core.models.calibration import TIERS
from lncloc_core.plots.overview import score_histogram, share_by_group
from lncloc_core.transcriptome import GROUPINGS, annotated, filtered, is_called
from lncloc_core.widgets import display, page

space, model = page.start("transcriptome", "All loaded sequences at once. Bring them in on the Predict page.")

with page.showing_errors():
    task, predictions = model.task, space.predictions(model)
    table, choices = space.remember(
        ("annotated", model), "Reading headers", lambda _: annotated(predictions, space.records)
    )
    query = st.text_input("Search ids and gene names", placeholder="e.g. MALAT1")
    options = {
        "call": list(task.outcomes),
        "confidence": list(TIERS[::-1]),
        **{name: values for name, values in choices.items() if values},
    }
    wanted = {
        name: column.multiselect(name.capitalize(), values)
        for column, (name, values) in zip(st.columns(len(options)), options.items(), strict=True)
    }
    rows = filtered(table, query, wanted)
    if rows.empty:
        st.info("No transcript matches.")
        st.stop()

    st.caption(f"{len(rows):,} of {len(table):,} transcripts. Click a row to pick it.")
    display.pickable_grid(space, rows.head(1000), model, f"transcriptome {query} {wanted}", len(rows))
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        display.table_downloads(rows, "transcriptome")
        if st.button(page.escaped(f"Explain {space.records[space.picked].id[:40]}")):
            st.switch_page("pages/explain.py")

    label = display.pick_label(model)
    scored = rows[rows["status"] == "ok"]
    display.show_figure(score_histogram(scored[task.columns[label]], task.labels[label], task), "scores")
    outcome = task.outcomes[0 if task.kind == "numeric" else label]
    called = is_called(scored["call"], [outcome])
    for name in GROUPINGS:
        if choices[name]:
            display.show_figure(share_by_group(called, scored[name], outcome, task), f"by-{name}")
        else:
            st.caption(f"No {name} is given for these sequences. Ensembl headers and GTF files carry one.")
