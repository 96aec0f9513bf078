"""Motifs in a set of transcripts, for one label."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lncloc_core.arrays import Array, Progress, silent
from lncloc_core.datasets.table import read_table
from lncloc_core.encoders.pwm import Motif
from lncloc_core.errors import InputError, require_known
from lncloc_core.explanation.api import Method
from lncloc_core.explanation.shapley import MAX_SEGMENTS
from lncloc_core.explanation.track import MAX_EXPLAINED
from lncloc_core.files import Source
from lncloc_core.models.model import Model
from lncloc_core.models.storage import ModelChoice, load_model
from lncloc_core.motifs.describe import as_motif, describe
from lncloc_core.motifs.routes import SEQLET, enriched_motifs, seqlet_motifs, unrelated
from lncloc_core.sequences.inputs import Sequences, read_records
from lncloc_core.sequences.record import Record

ROUTES = ("occlusion", "shap", "enrichment")
NO_MOTIF = "No motif stands out from chance in these sequences. More sequences give more power."
BUDGETS = {"occlusion": 200_000, "shap": 40_000, "enrichment": 20_000_000}
"""Bases that each route reads at most; a larger input is sampled."""


def sample(records: Sequence[Record], bases: int, seed: int = 0) -> Array:
    """Positions of a random part of the usable records that holds about so many bases, one for each gene or family."""
    usable = np.array(
        [number for number, record in enumerate(records) if not record.problem and record.length <= MAX_EXPLAINED], int
    )
    if not len(usable):
        raise InputError(f"Motif discovery needs usable sequences of at most {MAX_EXPLAINED:,} nt.")
    order = np.random.default_rng(seed).permutation(usable)
    lengths = np.array([records[number].length for number in order])
    order = order[np.cumsum(lengths) - lengths < bases]
    return np.sort(order[unrelated([records[number] for number in order])])


def attributions(model: Model, records: Sequence[Record], route: str, progress: Progress = silent) -> list[Array]:
    """For each record, every base's attribution to every label, in steps fine enough to place a motif."""
    found = []
    for record in records:
        segments = min(max(record.length // SEQLET, 2), MAX_SEGMENTS)
        method = (
            Method("shap", segments=segments, samples=8 * segments) if route == "shap" else Method(window=8, stride=4)
        )
        found.append(method.track(model, record).per_base[:, 0].copy())
        progress(f"explaining {record.id}", len(found) / len(records))
    return found


def signed_patterns(records: Sequence[Record], per_base: Sequence[Array], label: int, name: str) -> list[Motif]:
    """Seqlet patterns that support a label, then those that speak against it."""
    name = "_".join(name.split())
    return [
        motif
        for sign, side in ((1, "positive"), (-1, "negative"))
        for motif in seqlet_motifs(records, [sign * values[:, label] for values in per_base], f"{name}-{side}")
    ]


def called_classes(model: Model, records: Sequence[Record]) -> dict[str, Array]:
    """For each label, the records called so or, for an index, those in its upper half."""
    verdicts = model.judge(records)
    called = verdicts.values > np.median(verdicts.values, axis=0) if model.task.kind == "numeric" else verdicts.called
    return dict(zip(model.task.labels, called.T, strict=True))


def class_motifs(records: Sequence[Record], classes: Mapping[str, Array], label: str) -> list[dict[str, Any]]:
    """Described motifs that are enriched in one class against the rest."""
    if classes[label].all() or not classes[label].any():
        which = "all" if classes[label].any() else "none"
        raise InputError(f"Enrichment compares {label} with the rest, and {which} of these sequences are {label}.")
    return describe(enriched_motifs(records, classes[label], "_".join(f"{label}-enriched".split())), records, classes)


def search(
    model: Model, records: Sequence[Record], label: int, route: str, progress: Progress = silent
) -> list[dict[str, Any]]:
    """Described motifs in unlabelled transcripts, whose classes are the model's calls."""
    route = require_known("method", route, ROUTES)
    progress("setting related sequences aside", None)
    chosen = [records[number] for number in sample(records, BUDGETS[route])]
    classes, name = called_classes(model, chosen), model.task.labels[label]
    if route == "enrichment":
        return class_motifs(chosen, classes, name)
    return describe(signed_patterns(chosen, attributions(model, chosen, route, progress), label, name), chosen, classes)


def table_motifs(table: Source, label: str) -> list[Motif]:
    """Motifs enriched in one class of a labelled table."""
    rows = read_table(table)
    rows = rows.iloc[sample(list(rows["record"]), BUDGETS["enrichment"])]
    classes = {str(name): own.to_numpy(bool) for name, own in rows["label"].str.get_dummies(";").items()}
    return [
        as_motif(found) for found in class_motifs(list(rows["record"]), classes, require_known("label", label, classes))
    ]


def find_motifs(
    source: Sequences,
    task: str | None = None,
    model: ModelChoice = None,
    label: str | None = None,
    method: str = "occlusion",
    progress: Progress = silent,
) -> list[Motif]:
    """Find the motifs that a model responds to, on the sense strand; the list is empty if none stands out.

    `occlusion` and `shap` cluster seqlets into patterns for and against the label (by default the task's first);
    `enrichment` compares the transcripts called so with the rest.
    """
    records = list(read_records(source))
    loaded = load_model(model, task)
    return [
        as_motif(found)
        for found in search(loaded, records, loaded.task.label_index(label) if label else 0, method, progress)
    ]
