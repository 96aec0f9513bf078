"""Shapley values by SHAP's KernelExplainer: over segments of a sequence, or over a k-mer model's features."""

import threading
from collections.abc import Callable

import numpy as np
import pandas as pd

from lncloc_core.arrays import Array, Progress, silent
from lncloc_core.errors import InputError, LnclocError
from lncloc_core.explanation.track import DECIMALS, Track, check_explainable, sparing_tail
from lncloc_core.models.model import Model
from lncloc_core.models.network import FeatureNetwork
from lncloc_core.models.storage import ModelChoice, load_model
from lncloc_core.sequences.edits import Edits
from lncloc_core.sequences.inputs import Sequences, read_records
from lncloc_core.sequences.record import N, Record

SEGMENTS, SAMPLES = 64, 2048
MAX_SEGMENTS, MAX_SAMPLES = 512, 65_536
FEATURES = 40
OTHER_FEATURES = "all other features"
_AT_ONCE = 512
_GLOBAL_GENERATOR = threading.Lock()


def kernel_shap(evidence: Callable[[Array], Array], players: int, samples: int, seed: int) -> tuple[Array, Array]:
    """Values of shape (players, outputs), and the background.

    `evidence` maps rows of ones (kept) and zeros to outputs.
    """
    import shap

    # KernelExplainer draws from NumPy's global generator, and keeps only ten players unless l1_reg is off.
    with _GLOBAL_GENERATOR:
        state = np.random.get_state()  # noqa: NPY002
        np.random.seed(seed % 2**32)  # noqa: NPY002
        try:
            explainer = shap.KernelExplainer(evidence, np.zeros((1, players)))
            values = explainer.shap_values(np.ones(players), nsamples=samples, l1_reg=False, silent=True)
        finally:
            np.random.set_state(state)  # noqa: NPY002
    values = np.reshape(values, (players, -1))
    background, whole = evidence(np.array([[0.0] * players, [1.0] * players]))
    if not np.allclose(background + values.sum(axis=0), whole, atol=1e-3):
        raise LnclocError("The Shapley values do not add up to the prediction. Use more samples.")
    return values, background


def check_sampling(segments: int, samples: int) -> None:
    """Refuse numbers that leave the values undetermined, or that would run for hours."""
    if not 2 <= segments <= MAX_SEGMENTS or not 4 * segments <= samples <= MAX_SAMPLES:
        raise InputError(
            f"SHAP takes 2 to {MAX_SEGMENTS} segments, and from four samples a segment up to {MAX_SAMPLES:,} samples."
        )


def _spread(track: Track) -> Array:
    """Every base shows its segment's value."""
    return np.repeat(track.scores, track.ends - track.starts, axis=0)


def shap_segments(
    model: Model,
    record: Record,
    segments: int = SEGMENTS,
    samples: int = SAMPLES,
    seed: int = 0,
    progress: Progress = silent,
) -> Track:
    """Share the prediction out over equal segments. The background is the same transcript with every base N."""
    check_explainable(record)
    check_sampling(segments, samples)
    borders = np.linspace(0, record.length, min(segments, record.length) + 1).round().astype(int)
    spans = sparing_tail(record, np.column_stack([borders[:-1], borders[1:]]))
    read = spans[spans[:, 0] < spans[:, 1]]

    def evidence(kept: Array) -> Array:
        parts = []
        for first in range(0, len(kept), _AT_ONCE):
            edits = Edits.several((read[row == 0] for row in kept[first : first + _AT_ONCE]), N)
            parts.append(model.evidence(model.network.score_edits(record, edits)))
            if len(kept) > 2:
                progress(f"sampling {record.id}", min((first + _AT_ONCE) / len(kept), 1))
        return np.concatenate(parts).reshape(len(kept), -1)

    values, background = kernel_shap(evidence, len(read), samples, seed)
    scores = np.zeros((len(spans), 1 + len(model.network.members), len(model.task.labels)), np.float32)
    scores[: len(read)] = values.reshape(-1, *scores.shape[1:])
    return Track(
        record,
        model.task,
        "shap",
        borders[:-1],
        borders[1:],
        scores,
        _spread,
        background=background.reshape(scores.shape[1:]),
    )


def shap_features(model: Model, record: Record, label: int, seed: int = 0) -> pd.DataFrame:
    """Share the prediction out over features. The background is the mean training transcript.

    The `FEATURES` whose removal alone matters most are players each, and all the others are one player together.
    """
    check_explainable(record)
    if not isinstance(model.network, FeatureNetwork):
        raise InputError(f"{model.card.family} reads bases, not k-mer features. Choose lncloc or deeplncrna.")
    view = model.network.feature_view(record)

    def evidence(kept: Array) -> Array:
        return model.evidence(view.score(kept))[:, 0, label : label + 1]

    count = len(view.names)
    alone = evidence(1 - np.eye(count + 1, count, dtype=np.float32))[:, 0]
    chosen = np.argsort(-np.abs(alone[:-1] - alone[-1]), kind="stable")[:FEATURES]
    player = np.full(count, FEATURES)
    player[chosen] = np.arange(FEATURES)
    values, _ = kernel_shap(lambda kept: evidence(kept[:, player]), FEATURES + 1, 16 * FEATURES, seed)
    return pd.DataFrame(
        {
            "id": record.id,
            "feature": [*(view.names[feature] for feature in chosen), OTHER_FEATURES],
            "level": [*np.where(view.shift[chosen] > 0, "above average", "below average"), ""],
            "score": values[:, 0].round(DECIMALS),
        }
    )


def explain_features(
    source: Sequences,
    task: str | None = None,
    model: ModelChoice = None,
    label: str | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Shapley values by feature for every usable transcript: `id`, `feature`, `level`, `score`.

    The label defaults to the first.
    """
    records = [record for record in read_records(source) if not record.problem]
    loaded = load_model(model, task)
    index = loaded.task.label_index(label) if label else 0
    tables = []
    for record in records:
        tables.append(shap_features(loaded, record, index, seed))
        progress(f"features of {record.id}", len(tables) / len(records))
    return pd.concat(tables, ignore_index=True)
