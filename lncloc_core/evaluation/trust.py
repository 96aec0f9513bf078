"""Checks that explanations are right: on a planted motif, against real deletions, and between models."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from Bio.Seq import reverse_complement

from lncloc_core.arrays import Array
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.datasets.folds import EXCLUDED
from lncloc_core.datasets.public import fold_table, load_dataset
from lncloc_core.datasets.table import training_dataset
from lncloc_core.encoders.known_motifs import KNOWN_MOTIFS
from lncloc_core.encoders.pwm import Motif
from lncloc_core.evaluation.building import fit_model
from lncloc_core.evaluation.planted import MOTIF, planted_rows
from lncloc_core.evaluation.summary import plain
from lncloc_core.explanation.api import METHODS, Method
from lncloc_core.explanation.landmarks import runs
from lncloc_core.explanation.occlusion import occlude
from lncloc_core.explanation.track import Track, correlation
from lncloc_core.models.model import Model
from lncloc_core.models.network import FAMILIES, family
from lncloc_core.models.storage import load_shipped
from lncloc_core.motifs.api import attributions, signed_patterns
from lncloc_core.motifs.routes import enriched_motifs
from lncloc_core.sequences.edits import DELETE, Edits
from lncloc_core.sequences.record import Record, body_length, to_codes
from lncloc_core.tasks import DEFAULT_TASK
from lncloc_core.training.crossval import Entrant, Run
from lncloc_core.training.members import fit_member

_POSITIVES = 50
_GENES = 100
_PLANTED_SETTINGS = {"lnclsta": {"learning_rate": 1e-3, "epochs": 12}}


def _first(motifs: Sequence[Motif]) -> str:
    return motifs[0].consensus if motifs else "none"


def planted_check(name: str, run: Run) -> dict[str, Any]:
    """How often each method's top region overlaps the motif in fresh positives, and what discovery returns first."""
    classes = {"with": MOTIF, "without": ""}
    data = training_dataset(planted_rows(2000, classes))
    model = fit_model(Entrant(name, name, settings=_PLANTED_SETTINGS.get(name, {}), folds=(0,)), data, run)
    fresh = planted_rows(2 * _POSITIVES, classes, seed=1).query("label == 'with'")
    records, row = list(fresh["record"]), {"model": name, "auroc": next(iter(model.card.metrics.values()))["auroc"][0]}
    for method in METHODS:
        run.progress(f"{name}: {method} on planted data", None)
        hits = []
        for record, start in zip(records, fresh["start"], strict=True):
            top = Method(method, segments=24, samples=256).track(model, record).regions(0).iloc[0]
            hits.append(top["score"] > 0 and top["start"] <= start + len(MOTIF) and top["end"] > start)
        row[method] = plain(np.mean(hits))
    for route in ("occlusion", "shap"):
        row[f"first motif, {route} seqlets"] = _first(
            signed_patterns(records, attributions(model, records, route), 0, "with")
        )
    return row


def strand_check() -> dict[str, Any]:
    """Enrichment with a motif in one class and its reverse complement in the other."""
    classes = {"forward": MOTIF, "reverse": reverse_complement(MOTIF)}
    rows = planted_rows(400, classes)
    found = {
        label: _first(enriched_motifs(list(rows["record"]), (rows["label"] == label).to_numpy(), label))
        for label in classes
    }
    return {"planted": {label: motif.replace("T", "U") for label, motif in classes.items()}, "found": found}


def deletion_effects(model: Model, track: Track, generator: np.random.Generator) -> tuple[float, float]:
    """How far the score moves on deleting the 5% of bases that most support the call, and stretches like them
    at random.
    """
    record = track.record
    label, body = int(model.judge([record]).values.argmax()), body_length(record.sequence)
    top = np.zeros(body, bool)
    top[np.argsort(-track.per_base[:body, 0, label], kind="stable")[: body // 20]] = True
    spans = [runs(top)]
    lengths = np.diff(spans[0])[:, 0]
    for _ in range(10):
        sizes = generator.permutation(lengths)
        ends = np.sort(generator.integers(0, body - sizes.sum() + 1, len(sizes))) + np.cumsum(sizes)
        spans.append(np.column_stack([ends - sizes, ends]))
    moved = model.effects(record, Edits.several(spans, DELETE))[:, 0, label]
    return float(moved[0]), float(np.abs(moved[1:]).mean())


def _known_elements(tracks: Sequence[Track]) -> list[dict[str, Any]]:
    """The nuclear score of each element's sites, less that of its transcript as a whole, averaged by gene."""
    rows = []
    for motif in KNOWN_MOTIFS[:2]:  # AGCCC and SIRLOIN
        means = []
        for track in tracks:
            if len(hits := motif.hits(to_codes(track.record.sequence))):
                values = track.per_base[:, 0, 0]
                means.append(values[hits[:, None] + np.arange(len(motif.matrix))].mean() - values.mean())
        error = 1.96 * np.std(means) / np.sqrt(len(means))
        verdict = "nuclear" if np.mean(means) > error else "cytoplasmic" if np.mean(means) < -error else "neither"
        rows.append(
            {
                "element": motif.name,
                "genes": len(means),
                "score": plain(np.mean(means)),
                "margin": plain(error),
                "scores as": verdict,
            }
        )
    return rows


def _agreement(model: Model, data: Dataset, tracks: Sequence[Track], run: Run) -> dict[str, float]:
    """The median correlation of two occlusion tracks of one gene."""

    def retrained(rows: Dataset, seed: int) -> list[Array]:
        member = fit_member(model.card.family, model.network.config, rows, 4, seed, run.fits)
        other = replace(model, network=family(model.card.family)(model.network.config, [member], 2))
        return [occlude(other, track.record).scores[:, 0, 0] for track in tracks]

    def median(first: Sequence[Array], second: Sequence[Array]) -> float:
        return float(np.median(list(map(correlation, first, second))))

    members = [[track.scores[:, 1 + number, 0] for track in tracks] for number in range(len(model.network.members))]
    halves = [
        retrained(data.take(np.isin(data.column("fold"), folds)), seed) for seed, folds in enumerate(((0, 1), (2, 3)))
    ]
    whole = [track.scores[:, 0, 0] for track in tracks]
    assert data.lessons is not None
    shuffled = [
        retrained(replace(data, lessons=np.random.default_rng(seed).permutation(data.lessons)), seed)
        for seed in range(3)
    ]
    return {
        "members (three quarters of their genes shared)": plain(
            np.mean([median(*pair) for pair in combinations(members, 2)])
        ),
        "models with no gene in common": plain(median(*halves)),
        "the model and models of shuffled labels": plain(np.mean([median(whole, other) for other in shuffled])),
    }


def unseen_genes() -> list[Record]:
    """RNAlight genes that no model trained on and that are not test rows: the relatives of test rows."""
    rows = fold_table().query(f"source == 'rnalight' and fold == {EXCLUDED}")
    records = [record for record in rows["record"] if 200 <= record.length <= 5000]
    return [records[number] for number in np.random.default_rng(0).permutation(len(records))[:_GENES]]


def run_checks(run: Run) -> dict[str, Any]:
    """The content of the `explanations` result file."""
    result: dict[str, Any] = {
        "motif": MOTIF.replace("T", "U"),
        "positives": _POSITIVES,
        "strands": strand_check(),
        "deletion": [],
    }
    records = unseen_genes()
    for name in FAMILIES:
        run.progress(f"{name}: occluding unseen genes", None)
        model, generator = load_shipped(name), np.random.default_rng(run.seed)
        tracks = [occlude(model, record) for record in records]
        top, random = np.mean([deletion_effects(model, track, generator) for track in tracks], axis=0)
        result["deletion"].append(
            {
                "model": name,
                "genes": len(records),
                "top 5%": plain(top),
                "random": plain(random),
                "ratio": plain(top / random, 1),
            }
        )
        if name == "lncloc":
            result |= {
                "elements": _known_elements(tracks),
                "agreement": _agreement(model, load_dataset(DEFAULT_TASK), tracks, run),
            }
    return result | {"planted": [planted_check(name, run) for name in FAMILIES]}
