"""One self-contained HTML file: predictions, tracks, motifs, the model, and a methods paragraph."""

import base64
from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, PackageLoader

from lncloc_core import measurements
from lncloc_core.advice import advises_knockdown, knockdown, meaning, with_advice
from lncloc_core.arrays import Progress, silent
from lncloc_core.encoders.known_motifs import KNOWN_MOTIFS
from lncloc_core.errors import InputError
from lncloc_core.evaluation.tabulation import card_table
from lncloc_core.explanation.occlusion import STRIDE, WINDOW, occlude
from lncloc_core.explanation.track import MAX_EXPLAINED
from lncloc_core.models.model import Model
from lncloc_core.motifs.api import NO_MOTIF, search
from lncloc_core.motifs.describe import as_motif, nearest
from lncloc_core.plots.print import logo_svg, track_svg
from lncloc_core.prediction import predict_records
from lncloc_core.sequences.record import Record
from lncloc_core.version import __version__

TRACKS = 12
MAX_ROWS = 20_000


def _image(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def render_report(model: Model, records: Sequence[Record], tracks: int = TRACKS, progress: Progress = silent) -> str:
    """Every record's prediction, and a track for the first few.

    Measurements are included if they have been downloaded.
    """
    if len(records) > MAX_ROWS:
        raise InputError(f"A report holds at most {MAX_ROWS:,} transcripts. Use lncloc predict for the whole table.")
    table = predict_records(model, records)
    advise = advises_knockdown(model)
    measured = measurements.measured_indices(records) if advise and measurements.downloaded() else None
    indices = {} if measured is None else measured.mean(axis=1).to_dict()
    explainable = [
        number for number, record in enumerate(records) if not record.problem and record.length <= MAX_EXPLAINED
    ]
    sections: list[dict[str, Any]] = []
    for number in explainable[: max(tracks, 0)]:
        record, call, confidence = records[number], table["call"][number], table["confidence"][number]
        progress(f"explaining {record.id}", len(sections) / tracks)
        track, label = occlude(model, record), model.default_label(record)
        sections.append(
            {
                "id": record.id,
                "label": model.task.labels[label],
                "meaning": meaning(model, call, confidence),
                "note": table["note"][number],
                "knockdown": knockdown(call, confidence, indices.get(record.id)) if advise else "",
                "image": _image(track_svg(track, [label])),
                "regions": track.regions(label, 5),
            }
        )
    found = search(model, records, 0, "occlusion", progress) if explainable else []
    motifs = [
        entry | {"image": _image(logo_svg(as_motif(entry))), "nearest": nearest(as_motif(entry), KNOWN_MOTIFS)}
        for entry in found
    ]
    template = Environment(loader=PackageLoader("lncloc_core.plots", "."), autoescape=True).get_template("report.html")
    return template.render(
        version=__version__,
        card=model.card,
        task=model.task,
        figures=card_table(model.card),
        table=(with_advice(table, measured) if advise else table).astype(object).fillna(""),
        sections=sections,
        motifs=motifs,
        no_motif=NO_MOTIF,
        window=WINDOW,
        stride=STRIDE,
    )
