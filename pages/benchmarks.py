"""How good each model really is."""

import pandas as pd
import streamlit as st

from lncloc_core.evaluation.results import read_result
from lncloc_core.evaluation.tabulation import published_table
from lncloc_core.models.storage import load_shipped, shipped_models
from lncloc_core.plots.benchmarks import importance
from lncloc_core.tasks import TASKS
from lncloc_core.widgets import comparison, display, page

MEASURED, CARD, TRUST, OWN = "Models and baselines", "Model card", "Checks on explanations", "Your labelled sequences"

space, model = page.start(
    "benchmarks",
    ("Measured on genes that the models never saw. Homologs stay on one side of a split, except in the mRNA folds."),
)

with page.showing_errors():
    built_in = model.task.name in TASKS
    sections = [MEASURED, CARD, TRUST, OWN] if built_in else [CARD, TRUST, OWN]
    section = st.segmented_control(
        "Section", sections, default=sections[0], required=True, label_visibility="collapsed"
    )

    if section == MEASURED:
        result = read_result(model.task.name)
        sets = {own["name"]: own for own in result["sets"]}
        comparison.show_result_set(sets[st.selectbox("Rows", list(sets), width=360)])
        if not (published := published_table(model.task.name)).empty:
            st.subheader("Published figures", anchor=False)
            st.caption(
                "As the papers report them, not measured here. Their data or splits differ, except on the test rows."
            )
            display.show_table(published, "published")
        if result["importance"]:
            st.subheader("DeepLncRNA's importance by feature group", anchor=False)
            display.show_figure(importance(result["importance"]), "importance")
        if "well_known" in result:
            st.subheader("Well-known lncRNAs", anchor=False)
            st.caption("Each is called by networks that never saw its gene.")
            display.show_table(pd.DataFrame(result["well_known"]), "well-known", height="content")
    elif section == CARD:
        comparison.show_card(model)
    elif section == TRUST:
        comparison.show_trust()
    elif file := st.file_uploader("A CSV or TSV table with id, sequence and label"):
        models = (
            [load_shipped(name, model.task.name) for name in shipped_models(model.task.name)] if built_in else [model]
        )
        comparison.show_scored(space, file, models)
