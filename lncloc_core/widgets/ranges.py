"""Choosing a stretch of the picked transcript. Ranges are 1-based and inclusive."""

import streamlit as st

from lncloc_core.encoders.profile import HEAD, TAIL
from lncloc_core.sequences.record import Record, body_length
from lncloc_core.widgets.workspace import Workspace

_LETTERS = 60


def range_key(space: Workspace) -> str:
    """Where the session keeps the picked transcript's range."""
    return f"range {space.serial} {space.picked}"


def choose_range(space: Workspace, record: Record, default: tuple[int, int]) -> tuple[int, int]:
    """Two boxes for a 1-based range, which is kept for each transcript across views and pages."""
    key = range_key(space)
    st.session_state[f"{key} from"], st.session_state[f"{key} to"] = st.session_state.get(key, default)

    def keep() -> None:
        st.session_state[key] = st.session_state[f"{key} from"], st.session_state[f"{key} to"]

    first = st.number_input("From", step=1, key=f"{key} from", on_change=keep, width=150)
    return int(first), int(
        st.number_input(f"To (of {record.length:,})", step=1, key=f"{key} to", on_change=keep, width=150)
    )


def choose_ends(record: Record) -> tuple[int, int] | None:
    """The range between the two ends, if the user asks to leave them out."""
    inner = (HEAD + 1, body_length(record.sequence) - TAIL)
    wanted = inner[1] - inner[0] > 200 and st.toggle(
        f"Leave out the first {HEAD} and the last {TAIL} bases",
        help="The lncloc model reads the ends apart from the rest, so in a long transcript their bases weigh most.",
    )
    return inner if wanted else None


def around(record: Record, start: int, end: int) -> tuple[int, int]:
    """A range of readable width, centred on a region."""
    first = max(min((start + end - _LETTERS) // 2, record.length - _LETTERS + 1), 1)
    return first, min(first + _LETTERS - 1, record.length)
