"""What every page starts with: its title, the task and model in the sidebar, and errors shown as plain messages."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from lncloc_core.errors import LnclocError, ModelError
from lncloc_core.models.model import Model
from lncloc_core.models.storage import CARD, TENSORS, load_model, load_shipped, parse_model, shipped_models
from lncloc_core.tasks import TASKS
from lncloc_core.widgets import workspace

PAGES = ("predict", "explain", "edit", "motifs", "transcriptome", "benchmarks")
_OWN = "own"


def escaped(text: object) -> str:
    """Text that Markdown shows as typed.

    The word joiner after a colon stops Streamlit's own `:emoji:` and `:icon:` codes.
    """
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", str(text)).replace(":", ":\u2060")


@contextmanager
def showing_errors() -> Iterator[None]:
    """Show a user's error in place, and go on with what follows the block."""
    try:
        yield
    except LnclocError as error:
        st.error(escaped(error), icon=":material/error:")


def _read_uploaded_model() -> None:
    files = {Path(file.name).suffix: file.getvalue() for file in st.session_state["model_files"]}
    st.session_state["own_model"] = None
    if len(files) == 2:
        try:
            st.session_state["own_model"] = parse_model(files[".json"], files[".safetensors"], "The uploaded model")
        except ModelError as error:
            st.session_state["own_model"] = error


def _own_model() -> Model:
    st.file_uploader(
        f"{CARD} and {TENSORS}", ["json", "safetensors"], True, key="model_files", on_change=_read_uploaded_model
    )
    if "own_model" not in st.session_state and (folder := os.environ.get("LNCLOC_MODEL")):
        st.session_state["own_model"] = load_model(Path(folder))
    model = st.session_state.get("own_model")
    if not isinstance(model, Model):
        raise model or ModelError(f"In the sidebar, upload {CARD} and {TENSORS} from a folder that lncloc train made.")
    st.caption(escaped(f"In use: {model.card.name}, for {', '.join(model.task.labels)}"))
    return model


def _choose_model() -> Model:
    titles = {name: task.title for name, task in TASKS.items()} | {_OWN: "Your own model"}
    first = len(TASKS) if os.environ.get("LNCLOC_MODEL") else 0
    task = st.selectbox("Task", list(titles), first, titles.__getitem__, key="task", persist_state="session")
    if task == _OWN:
        return _own_model()
    name = st.selectbox(
        "Model",
        shipped_models(task),
        key=f"model_{task}",
        persist_state="session",
        help="The first is the task's default.",
    )
    return load_shipped(name, task)


def start(name: str, lead: str) -> tuple[workspace.Workspace, Model]:
    """Draw a page's frame. A direct link skips `app.py`, so each page does this itself."""
    title = name.capitalize()
    st.set_page_config(f"{title} - lncloc", "🧬", "wide")  # a Material icon here would be fetched from Google
    st.html("<style>[data-testid=stMainBlockContainer] {padding-top: 3rem}</style>")
    st.title(title, anchor=False)
    st.caption(lead)
    space = workspace.current()
    with showing_errors():
        with st.sidebar:
            model = _choose_model()
            st.caption(escaped(f"{space.title}: {len(space.records):,} sequence{'s' * (len(space.records) != 1)}"))
        return space, model
    st.stop()
