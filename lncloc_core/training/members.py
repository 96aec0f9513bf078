"""Fits one member of any family, and keeps finished fits so that a stopped run resumes."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from lncloc_core.arrays import Progress, Tensors, silent
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.files import replacing


def remembered(folder: Path | None, name: str, inputs: object, compute: Callable[[Path | None], Tensors]) -> Tensors:
    """What `compute` gave for these inputs before, or gives now. It is handed a path for its checkpoints."""
    if folder is None:
        return compute(None)
    key = hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:20]
    path = folder / f"{name}-{key}.safetensors"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        tensors = compute(path.with_suffix(".checkpoint"))
        with replacing(path) as scratch:
            save_file({name: np.array(value, order="C") for name, value in tensors.items()}, scratch)
    return load_file(path)


def training_rows(data: Dataset, fold: int, method: str) -> Dataset:
    """What the fit that holds out `fold` may learn from. Only `lncloc` gets the extra rows and the graded lessons."""
    extra = method == "lncloc"
    folds = data.column("fold")
    rows = data.take((folds >= 0) & (folds != fold) & (extra | ~data.column("extra")))
    return Dataset(rows.task, rows.rows, rows.lessons if extra and rows.lessons is not None else rows.targets)


def fit_member(
    family: str,
    config: Any,
    data: Dataset,
    fold: int,
    seed: int = 0,
    fits: Path | None = None,
    progress: Progress = silent,
) -> Tensors:
    """Train the member that never sees `fold`."""
    fit = import_module(f"lncloc_core.training.{family}").fit
    rows = training_rows(data, fold, family)
    seed = seed * 100 + fold
    inputs = [asdict(config), rows.fingerprint(), data.task.kind, seed]
    return remembered(fits, family, inputs, lambda checkpoint: fit(config, rows, seed, checkpoint, progress))
