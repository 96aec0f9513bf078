"""Captum's sliding-window occlusion, masking with N."""

import math
from functools import partial

import numpy as np

from lncloc_core.arrays import Array, Progress, silent, slices
from lncloc_core.errors import InputError
from lncloc_core.explanation.track import Track, check_explainable, sparing_tail
from lncloc_core.models.model import Model
from lncloc_core.sequences.edits import Edits
from lncloc_core.sequences.record import N, Record

WINDOW, STRIDE = 15, 5
_BLOCK = 256
_SCORED_AT_ONCE = 8 * _BLOCK


def check_window(window: int, stride: int) -> None:
    """Refuse a window or a stride that makes no track."""
    if not 1 <= stride <= window:
        raise InputError(
            f"The stride ({stride}) must be at least 1 and at most the window ({window}), or bases would be skipped."
        )


def _attribute(effects: Array, cells: int, window: int, stride: int) -> tuple[Array, Array]:
    """Captum's attribution for one block of windows, shape (cells, outputs), and how many windows cover each cell.

    Captum slides over a mask of ones; the forward function answers each mask with that window's score.
    """
    import torch
    from captum.attr import Occlusion

    answers = torch.from_numpy(np.vstack([-effects, np.zeros_like(effects[:1])]))
    cover = torch.zeros(cells)

    def forward(masks: torch.Tensor) -> torch.Tensor:
        cover.add_((1 - masks).sum(dim=0))
        lowest, first = masks.min(dim=1)
        return answers[torch.where(lowest == 0, first // stride, -1)]

    window = min(window, cells)
    attribution = Occlusion(forward).attribute(
        torch.ones(1, cells), (window,), (min(stride, window),), perturbations_per_eval=_BLOCK
    )
    return attribution.numpy().T, cover.numpy()


def _spread(window: int, stride: int, track: Track) -> Array:
    """A base's score is the mean over the windows that cover it.

    Captum's masks are as long as its input, so it gets a block of windows at a time, in cells as wide as
    window and stride allow; the work then grows with the sequence's length and not with its square.
    """
    record, starts, ends, effects = track.record, track.starts, track.ends, track.scores
    cell = math.gcd(window, stride)
    total = np.zeros((math.ceil(record.length / cell), effects[0].size), np.float32)
    covered = np.zeros(len(total), np.float32)
    for first in range(0, len(starts), _BLOCK):
        block = effects[first : first + _BLOCK].reshape(-1, total.shape[1])
        cells = slice(starts[first] // cell, math.ceil(ends[first + len(block) - 1] / cell))
        mean, cover = _attribute(block, cells.stop - cells.start, window // cell, stride // cell)
        total[cells] += mean * cover[:, None]
        covered[cells] += cover
    return np.repeat(total / covered[:, None], cell, axis=0)[: record.length].reshape(-1, *effects.shape[1:])


def occlude(
    model: Model, record: Record, window: int = WINDOW, stride: int = STRIDE, progress: Progress = silent
) -> Track:
    """Mask each window in turn."""
    check_explainable(record)
    check_window(window, stride)
    if window > record.length:
        raise InputError(
            f"The window ({window:,}) is longer than {record.id} ({record.length:,} nt). Choose a shorter one."
        )
    starts = np.arange(math.ceil((record.length - window) / stride) + 1) * stride
    ends = np.minimum(starts + window, record.length)
    parts = []
    for own in slices(len(starts), _SCORED_AT_ONCE):
        parts.append(
            model.effects(record, Edits.single(sparing_tail(record, starts[own]), sparing_tail(record, ends[own]), N))
        )
        progress(f"occluding {record.id}", own.stop / len(starts))
    return Track(record, model.task, "occlusion", starts, ends, np.concatenate(parts), partial(_spread, window, stride))
