"""The ways to bring sequences in."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from lncloc_core.errors import InputError, LnclocError
from lncloc_core.locations import EXAMPLES
from lncloc_core.sequences.annotation import read_annotation
from lncloc_core.sequences.ensembl import SPECIES, fetch_isoforms
from lncloc_core.sequences.fasta import read_fasta, read_pasted
from lncloc_core.widgets.page import escaped
from lncloc_core.widgets.workspace import EXAMPLE_TITLE, checked, load


def _asking_for(action: Callable[[], None]) -> Callable[[], None]:
    """A widget callback that leaves the reading to the page, where a spinner and an error can be shown."""
    return lambda: st.session_state.update(pending_source=action)


def _load_uploads() -> None:
    if files := st.session_state["uploads"]:
        load(
            files[0].name if len(files) == 1 else f"{len(files)} files",
            (record for file in files for record in read_fasta(checked(file))),
        )


def _load_gene() -> None:
    gene = st.session_state["gene"]
    load(f"Isoforms of {gene.strip()}", fetch_isoforms(gene, st.session_state["species"]))


def _load_annotation() -> None:
    annotation, genome = st.session_state["annotation"], st.session_state.get("genome")
    given = os.environ.get("LNCLOC_GENOME", "")
    if not annotation or not (genome or given):
        raise InputError("Give both an annotation and its genome.")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(given)
        if genome:
            path = Path(scratch) / ("genome.fa.gz" if genome.name.endswith("gz") else "genome.fa")
            path.write_bytes(checked(genome).getbuffer())
        load(annotation.name, read_annotation(checked(annotation), path))


def source_tabs() -> None:
    """Upload, paste, a gene name, an annotation, or the examples."""
    upload, paste, gene, annotation, examples = st.tabs(
        ["Upload FASTA", "Paste", "Gene name", "GTF and genome", "Examples"]
    )
    upload.file_uploader(
        "FASTA files, plain or gzipped",
        accept_multiple_files=True,
        key="uploads",
        on_change=_asking_for(_load_uploads),
        help="For a file past the size limit, use the command line: lncloc predict.",
    )
    with paste.form("paste", border=False):
        st.text_area("FASTA, or one bare sequence", key="pasted")
        st.form_submit_button(
            "Predict",
            type="primary",
            on_click=_asking_for(lambda: load("Pasted text", read_pasted(st.session_state["pasted"]))),
        )
    with gene.form("gene name", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Gene symbol or Ensembl id",
            key="gene",
            placeholder="e.g. MALAT1",
            help="The name is sent to Ensembl when you ask.",
        )
        st.selectbox("Species", list(SPECIES), key="species", width=140)
        st.form_submit_button("Fetch isoforms", type="primary", on_click=_asking_for(_load_gene))
    with annotation.form("annotation files", border=False):
        left, right = st.columns(2)
        left.file_uploader("GTF or GFF3", key="annotation")
        if given := os.environ.get("LNCLOC_GENOME"):
            right.caption(escaped(f"Genome: {Path(given).name}"))
        else:
            right.file_uploader(
                "Genome FASTA", key="genome", help="For a whole genome, start with: lncloc app --genome FILE"
            )
        st.form_submit_button("Splice and predict", type="primary", on_click=_asking_for(_load_annotation))
    examples.button("Use five mouse lncRNAs from GENCODE", on_click=_asking_for(lambda: load(EXAMPLE_TITLE, EXAMPLES)))
    if action := st.session_state.get("pending_source"):
        try:
            with st.spinner("Reading sequences"):
                action()
        except LnclocError as error:
            del st.session_state["pending_source"]
            st.error(escaped(f"{error} The earlier sequences are still shown."), icon=":material/error:")
        else:
            del st.session_state["pending_source"]
            st.rerun()
