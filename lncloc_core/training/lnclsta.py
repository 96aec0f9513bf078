"""Trains one LncLSTA network, and lists the paper's ablations and search grid."""

from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np
import torch

from lncloc_core.arrays import Array, Progress, Tensors
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.models.lnclsta.config import LnclstaConfig
from lncloc_core.models.lnclsta.module import LnclstaModule
from lncloc_core.sequences.record import body_codes
from lncloc_core.training.loop import Loop, best_device
from lncloc_core.training.losses import task_loss


def candidates(config: LnclstaConfig, seed: int) -> list[LnclstaConfig]:
    """The paper's grid, in a seeded order so that a part of it is a fair sample."""
    kernels = [*combinations(range(3, 8), 1), *combinations(range(3, 8), 2)]
    grid: list[Any] = list(product((128, 256, 512), kernels, (32, 64, 128), (64, 128, 256), (2, 4, 6, 8)))
    return [
        replace(config, batch_size=batch, kernels=sizes, channels=(c, c, 32), pools=(4 * p, 2 * p, p), heads=heads)
        for batch, sizes, c, p, heads in (grid[i] for i in np.random.default_rng(seed).permutation(len(grid)))
    ]


def fit(config: LnclstaConfig, data: Dataset, seed: int, checkpoint: Path | None, progress: Progress) -> Tensors:
    """Train with AdamW and focal loss, stopping on a grouped part of `data`."""
    device = best_device()
    torch.manual_seed(seed)
    module = LnclstaModule(config, len(data.task.labels)).to(device)
    codes = [body_codes(record) for record in data.records]
    targets = torch.from_numpy(data.targets).to(device)
    alpha = torch.tensor(config.alpha, device=device) if config.alpha else 1 - targets.mean(dim=0)

    def loss(rows: Array) -> torch.Tensor:
        return task_loss(data.task.kind, module([codes[row] for row in rows]), targets[rows], config.gamma, alpha)

    optimizer = torch.optim.AdamW(
        module.parameters(), config.learning_rate, weight_decay=config.weight_decay, fused=True
    )
    training, validation = data.split(seed)
    sample = [codes[row] for row in np.random.default_rng(seed).permutation(training)[:384]]
    loop = Loop(
        module,
        optimizer,
        loss,
        config.batch_size,
        config.epochs,
        config.patience,
        seed,
        lambda: module.measure_norms(sample),
    )
    return loop.run(training, validation, checkpoint, progress)
