"""Recurring motifs: those of the shipped models, those of the user's sequences, and the paper's."""

from functools import partial

import pandas as pd
import streamlit as st

from lncloc_core.evaluation.results import read_result
from lncloc_core.explanation.landmarks import landmarks
from lncloc_core.explanation.occlusion import occlude
from lncloc_core.locations import EXAMPLES
from lncloc_core.models.storage import load_shipped
from lncloc_core.motifs.api import BUDGETS, search
from lncloc_core.plots.tracks import stacked_tracks
from lncloc_core.sequences.fasta import read_fasta
from lncloc_core.widgets import display, motif_list, page, workbench

SHIPPED, OWN, PAPER = "Training data", "Your sequences", "The LncLSTA paper's motifs"
ROUTES = {"occlusion": "Seqlets from occlusion", "enrichment": "Enrichment in the class", "shap": "Seqlets from SHAP"}

space, model = page.start(
    "motifs", "Short patterns, on the sense strand, that a model responds to or that set a class apart."
)

with page.showing_errors():
    survey = read_result("motifs")
    shipped = survey["tasks"].get(model.task.name)
    origins = [SHIPPED, OWN, PAPER] if shipped else [OWN, PAPER]
    origin = st.segmented_control("Motifs of", origins, default=origins[0], required=True, label_visibility="collapsed")

    if origin == PAPER:
        st.caption(
            "The share of each class of lncLocator's 612 rows that holds the motif with "
            "at most one mismatch. `published` is the paper's "
            "share, on its own rows; `p` is Fisher's one-sided test of the linked class against the rest. "
            "The first motif is part of the human Alu repeat."
        )
        display.show_table(pd.DataFrame(survey["paper"]), "paper-motifs", height="content")
        st.subheader("The paper's example: A230006K03Rik", anchor=False)
        st.caption(
            "Occlusion of its GENCODE isoform with our LncLSTA weights for five compartments. "
            "Above zero supports cytoplasm."
        )
        st.caption(workbench.N_OFFSET)
        record = next(record for record in read_fasta(EXAMPLES) if record.id == "A230006K03Rik")
        track = space.remember(
            "paper track",
            "Running occlusion",
            lambda progress: occlude(load_shipped("lnclsta", "five-compartments"), record, progress=progress),
        )
        display.show_figure(
            stacked_tracks(track, [track.task.label_index("cytoplasm")], landmarks(record)), "A230006K03Rik"
        )
        st.stop()

    first, second, third = st.columns(3)
    with first:
        label = display.pick_label(model)
    route = second.selectbox("Route", list(ROUTES)[: 2 if origin == SHIPPED else 3], format_func=ROUTES.__getitem__)
    with third:
        library = motif_list.choose_library()

    if origin == SHIPPED:
        st.caption(
            f"Seqlets are the default model's, on {shipped['explained']:,} training transcripts: "
            "positive patterns support the label. "
            f"Enrichment and shares use the measured classes of {shipped['transcripts']:,} unrelated transcripts."
        )
        motif_list.show_motifs(space, shipped["labels"][model.task.labels[label]][route], model.task.labels, library)
    else:
        st.caption(
            "Classes are the model's calls, so a motif shows what the model responds to. "
            f"Up to {BUDGETS[route]:,} bases are sampled, one transcript a gene."
        )
        key = ("motifs", model, label, route)
        if space.has(key) or st.button("Find motifs", type="primary"):
            found = space.remember(key, "Looking for motifs", partial(search, model, space.records, label, route))
            motif_list.show_motifs(space, found, model.task.labels, library)
