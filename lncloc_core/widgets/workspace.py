"""One browser session's sequences and results. Nothing here is shared between sessions."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from lncloc_core.arrays import Progress
from lncloc_core.errors import InputError
from lncloc_core.files import open_text
from lncloc_core.locations import EXAMPLES
from lncloc_core.models.model import Model
from lncloc_core.parallel import Workers
from lncloc_core.prediction import predict_stream
from lncloc_core.sequences.inputs import Sequences, read_records
from lncloc_core.sequences.record import Record

MAX_RECORDS = 500_000
MAX_CHARACTERS = 1_000_000_000
EXAMPLE_TITLE = "Examples (mouse, GENCODE)"
_KEPT_RESULTS = 32
_SERIALS = count()

Value = TypeVar("Value")


@contextmanager
def progress_bar(message: str) -> Iterator[Progress]:
    """A bar that is gone when the work is."""
    slot = st.empty()
    slot.progress(0.0, message)
    shown = 0.0

    def report(_: str, done: float | None) -> None:  # the work's own message may hold an id, which a bar would parse
        nonlocal shown
        if done is not None and abs(done - shown) >= 0.01:
            shown = done
            slot.progress(min(done, 1.0), message)

    try:
        yield report
    finally:
        slot.empty()


@dataclass
class Workspace:
    """The sequences that every page works on, the one picked among them, and recent results."""

    title: str
    records: list[Record]
    picked: int
    serial: int = field(default_factory=lambda: next(_SERIALS))
    """Part of widget keys, so that a selection never outlives its sequences."""
    _results: OrderedDict[Hashable, Any] = field(default_factory=OrderedDict)

    def has(self, key: Hashable) -> bool:
        """Whether a result is at hand."""
        return key in self._results

    def remember(self, key: Hashable, message: str, compute: Callable[[Progress], Value]) -> Value:
        """Compute once for each key, showing progress."""
        slot = st.container()  # there whether or not work is done, so that what follows keeps its place
        if key not in self._results:
            with slot, progress_bar(message) as progress:
                self._results[key] = compute(progress)
            if len(self._results) > _KEPT_RESULTS:
                self._results.popitem(last=False)
        self._results.move_to_end(key)
        result: Value = self._results[key]
        return result

    def predictions(self, model: Model) -> pd.DataFrame:
        """The prediction table."""

        def predict(progress: Progress) -> pd.DataFrame:
            tables, rows = [], 0
            for table in predict_stream(model, self.records, Workers(0)):
                tables.append(table)
                rows += len(table)
                progress("", rows / len(self.records))
            return pd.concat(tables, ignore_index=True)

        return self.remember(("predictions", model), "Predicting", predict)


def checked(file: UploadedFile) -> UploadedFile:
    """An upload, ready to read, or a refusal if it unpacks past the limit."""
    file.seek(0)
    with open_text(file) as text:
        size = 0
        while piece := text.buffer.read(1 << 22):
            size += len(piece)
            if size > MAX_CHARACTERS:
                raise InputError(
                    f"{file.name} unpacks to more than {MAX_CHARACTERS // 10**6:,} MB. "
                    "Use the command line (see lncloc --help), which has no such limit."
                )
    file.seek(0)
    return file


def within_limits(records: Iterable[Record]) -> list[Record]:
    """All records, or a refusal as soon as there are too many for the app."""
    kept, bases = [], 0
    for record in records:
        kept.append(record)
        bases += record.length
        if len(kept) > MAX_RECORDS or bases > MAX_CHARACTERS:
            raise InputError(
                f"The app takes up to {MAX_RECORDS:,} records and {MAX_CHARACTERS // 10**6:,} million bases. "
                "Use the command line (lncloc predict), which has no such limit."
            )
    return kept


def load(title: str, source: Sequences) -> None:
    """Replace the session's sequences. After an error the earlier ones stay."""
    records = within_limits(read_records(source))
    st.session_state["workspace"] = Workspace(
        title, records, next(n for n, record in enumerate(records) if not record.problem)
    )


def current() -> Workspace:
    """The session's workspace, which starts with the examples."""
    if "workspace" not in st.session_state:
        load(EXAMPLE_TITLE, EXAMPLES)
    workspace: Workspace = st.session_state["workspace"]
    return workspace
