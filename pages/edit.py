"""Try a deletion, a replacement or an insertion before making it."""

from functools import partial

import streamlit as st

from lncloc_core.explanation.constructs import best_deletions, construct
from lncloc_core.plots.overview import side_by_side
from lncloc_core.prediction import predict_records
from lncloc_core.sequences.fasta import format_fasta
from lncloc_core.sequences.record import with_unique_ids
from lncloc_core.widgets import display, page, ranges

space, model = page.start(
    "edit",
    "Real edits, predicted afresh. A deletion shortens the transcript and joins its flanks, which masking does not.",
)

with page.showing_errors():
    record, label = display.pick_subject(space, model)
    constructs = st.session_state.setdefault(f"constructs {space.serial} {space.picked}", {})

    st.subheader("Shortest deletions that move the call most", anchor=False)
    span = ranges.choose_ends(record)
    deletions = space.remember(
        ("deletions", model, record.id, label, span),
        "Trying deletions",
        partial(best_deletions, model, record, label, span),
    )
    if deletions.empty:
        st.info("No deletion weakens this call, or the transcript is too short to try one.")
    else:
        st.caption(
            page.escaped(
                f"Each beats every shorter one. The change is in the {model.task.unit} of "
                f"{model.task.labels[label]}; treat it as a hypothesis to test."
            )
        )
        display.show_table(deletions, "deletions")

    st.subheader("Your constructs", anchor=False)
    suggested = [(int(start), int(end)) for start, end in zip(deletions["start"], deletions["end"], strict=True)]
    default = suggested[len(suggested) // 2] if suggested else (1, 10)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        action = st.selectbox("Edit", ["Delete", "Replace", "Insert after From"], width=190)
        first, last = ranges.choose_range(space, record, default)
        bases = st.text_input("New bases", disabled=action == "Delete")
        add = st.button("Add construct", type="primary")
    if add and action != "Delete" and not bases.strip():
        st.error("Type the new bases first.")
    elif add:
        with page.showing_errors():
            made = construct(
                record, first, None if action.startswith("Insert") else last, "" if action == "Delete" else bases
            )
            constructs[made.id, made.sequence] = made
    records = list(with_unique_ids([record, *constructs.values()]))
    table = predict_records(model, records)
    display.prediction_grid(table, model)
    with st.container(horizontal=True, gap="medium"):
        display.table_downloads(table, "constructs")
        display.download("FASTA", lambda: format_fasta(records), "constructs.fa")
        st.button(
            "Clear", type="tertiary", icon=":material/delete:", on_click=constructs.clear, disabled=not constructs
        )
    if constructs:
        display.show_figure(side_by_side(table, model.task), "constructs")
