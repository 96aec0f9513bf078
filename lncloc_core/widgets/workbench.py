"""The Explain page's views of one transcript."""

from functools import partial

import streamlit as st

from lncloc_core.arrays import Progress
from lncloc_core.explanation.api import Method
from lncloc_core.explanation.export import bedgraph, is_mapped
from lncloc_core.explanation.landmarks import landmarks
from lncloc_core.explanation.mutagenesis import mutagenise
from lncloc_core.explanation.occlusion import STRIDE, WINDOW
from lncloc_core.explanation.shapley import MAX_SEGMENTS, SEGMENTS, explain_features
from lncloc_core.explanation.track import Track
from lncloc_core.models.model import Model
from lncloc_core.plots import print as printed
from lncloc_core.plots import tracks
from lncloc_core.sequences.record import Record
from lncloc_core.widgets.display import download, show_figure, show_table, table_downloads
from lncloc_core.widgets.page import escaped, showing_errors
from lncloc_core.widgets.ranges import around, choose_ends, choose_range, range_key
from lncloc_core.widgets.workspace import Workspace

N_OFFSET = "LncLSTA reacts to N itself, which can shift a whole track: read a peak against the level around it."
_MAX_SUMMARISED = 50


def get_track(space: Workspace, model: Model, record: Record, method: Method) -> Track:
    """A track, computed once for all labels."""

    def compute(progress: Progress) -> Track:
        track = method.track(model, record, progress)
        _ = track.per_base  # Captum may have to load, which belongs under the progress bar
        return track

    return space.remember(("track", model, record.id, method), f"Running {method.name}", compute)


def _track_downloads(track: Track, label: int, labels: list[int]) -> None:
    with st.container(horizontal=True, gap="medium"):
        table_downloads(track.table(label), track.method)
        download("bedGraph", lambda: bedgraph(track, label), f"{track.method}.bedgraph")
        if is_mapped(track.record):
            download(
                "bedGraph on the genome", lambda: bedgraph(track, label, genome=True), f"{track.method}-genome.bedgraph"
            )
        download("SVG", lambda: printed.track_svg(track, labels), f"{track.method}.svg")


def _show_track(
    space: Workspace, model: Model, track: Track, label: int, labels: list[int], default: tuple[int, int]
) -> None:
    record, key = track.record, range_key(space)
    chart = f"{key} {track.method}"

    def select() -> None:
        if boxes := st.session_state[chart]["selection"]["box"]:
            first, last = (min(max(round(x), 1), record.length) for x in sorted(boxes[0]["x"]))
            st.session_state[key] = first, last

    marks = space.remember(("landmarks", record.id), "Marking motifs", lambda _: landmarks(record))
    figure = tracks.stacked_tracks(track, labels, marks, st.session_state.get(key, default))
    show_figure(figure, track.method, key=chart, on_select=select, selection_mode="box")
    solid = "Full colour marks where the model's separately trained members agree."
    if len(model.network.members) == 1:
        solid = "This model is a single network, so no region is confirmed by a second one, and all are pale."
    if model.card.family == "lnclsta":
        solid += f" {N_OFFSET}"
    direction = "raises the index of" if model.task.kind == "numeric" else "supports"
    st.caption(
        f"Above zero {direction} {escaped(model.task.labels[label]) if len(labels) == 1 else 'the label'}. "
        f"{solid} Drag to choose a range; zoom with the toolbar."
    )
    _track_downloads(track, label, labels)


def strongest_range(
    space: Workspace, model: Model, record: Record, label: int, method: Method | None = None
) -> tuple[int, int]:
    """The bases around the strongest region, by default that of the default occlusion."""
    regions = get_track(space, model, record, method or Method(stride=STRIDE)).regions(label, 1)
    return around(record, int(regions["start"][0]), int(regions["end"][0])) if len(regions) else around(record, 1, 1)


def _show_regions(space: Workspace, track: Track, label: int) -> None:
    st.subheader("Strongest regions", anchor=False)
    regions, key = track.regions(label, span=choose_ends(track.record)), f"{range_key(space)} regions"

    def select() -> None:
        if cells := st.session_state[key]["selection"]["cells"]:
            st.session_state[range_key(space)] = around(track.record, *map(int, regions.iloc[cells[0][0], :2]))

    if regions.empty:
        st.info("No window of this transcript moves the model.")
        return
    st.caption(
        "Each is a hypothesis to test: it moves the model, which does not prove that it moves the RNA. "
        "Click one to see its letters."
    )
    show_table(regions, "regions", key=key, on_select=select, selection_mode="single-cell")


def occlusion_view(space: Workspace, model: Model, record: Record, label: int) -> None:
    """Tracks, letters and regions."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        window = st.number_input("Window (nt)", 1, value=WINDOW, key="window", persist_state="session", width=150)
        stride = st.number_input("Stride (nt)", 1, value=STRIDE, key="stride", persist_state="session", width=150)
        stacked = st.toggle("All labels", 2 < len(model.task.labels) <= 6)
    method = Method(window=window, stride=stride)
    track, default = get_track(space, model, record, method), strongest_range(space, model, record, label, method)
    _show_track(space, model, track, label, list(range(len(model.task.labels))) if stacked else [label], default)
    st.subheader("Letters", anchor=False)
    with st.container(horizontal=True):
        first, last = choose_range(space, record, default)
    with st.container(), showing_errors():
        if last - first >= printed.MAX_LETTERS and last <= record.length:
            last = first + printed.MAX_LETTERS - 1
            st.caption(f"The first {printed.MAX_LETTERS} bases of the range.")
        key = ("letters", model, record.id, method, label, first, last)
        letters = space.remember(key, "Drawing", lambda _: printed.letters_svg(track, label, first, last))
        st.image(letters, width="stretch")
        download("SVG", lambda: letters, "letters.svg")
    _show_regions(space, track, label)


def shap_view(space: Workspace, model: Model, record: Record, label: int) -> None:
    """A track of segments, a waterfall, and the agreement with occlusion."""
    segments = st.number_input("Segments", 2, MAX_SEGMENTS, SEGMENTS, width=150)
    track = get_track(space, model, record, Method("shap", segments=segments, samples=max(2048, 8 * segments)))
    _show_track(space, model, track, label, [label], strongest_range(space, model, record, label))
    agreement = track.agreement(get_track(space, model, record, Method(stride=STRIDE)), label)
    st.write(
        "The background is this transcript with every base masked as N. "
        "The values were checked to add up to the prediction, "
        f"and sampling is seeded. Correlation with occlusion, segment by segment: **{agreement:.2f}**."
    )
    show_figure(tracks.waterfall(track, label), "waterfall")


def mutagenesis_view(space: Workspace, model: Model, record: Record, label: int) -> None:
    """Every substitution in a range."""
    with st.container(horizontal=True):
        span = choose_range(space, record, strongest_range(space, model, record, label))
    track = space.remember(
        ("mutagenesis", model, record.id, span), "Mutating", partial(mutagenise, model, record, span)
    )
    show_figure(tracks.substitution_map(track, label), "substitutions")
    st.caption(
        "What each substitution does to the label; a dot marks the base that is there. "
        "In the download the sign is reversed: a positive score means that the base supports the label."
    )
    with st.container(horizontal=True, gap="medium"):
        table_downloads(track.table(label), "mutagenesis")


def feature_view(space: Workspace, model: Model, record: Record, label: int) -> None:
    """Shapley values by k-mer, for this transcript or over many."""
    many = st.toggle(f"Summarise over the first {min(len(space.records), _MAX_SUMMARISED)} sequences")
    records = space.records[:_MAX_SUMMARISED] if many else [record]
    table = space.remember(
        ("features", model, many or record.id, label),
        "Running SHAP by feature",
        lambda progress: explain_features(records, model=model, label=model.task.labels[label], progress=progress),
    )
    show_figure(tracks.feature_summary(table, model.task.unit), "features")
    st.caption(
        escaped(f"Right of zero supports {model.task.labels[label]}. The background is the mean training transcript.")
    )
    show_table(table, "features", height=250)


VIEWS = {"Occlusion": occlusion_view, "SHAP": shap_view, "Mutagenesis": mutagenesis_view, "By k-mer": feature_view}
