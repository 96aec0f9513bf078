"""Trains one DeepLncRNA network by random search and stochastic gradient descent."""

from pathlib import Path

import numpy as np
import torch

from lncloc_core.arrays import Array, Progress, Tensors
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.datasets.sources import motif_library
from lncloc_core.encoders.deeplncrna import Features
from lncloc_core.models.deeplncrna import DeepLncRnaConfig, DeepLncRnaModule, motif_tensors
from lncloc_core.models.network import VALIDATION
from lncloc_core.training.loop import Loop, best_device
from lncloc_core.training.losses import task_loss

SEARCH_SPACE: dict[str, list[float]] = {
    "width": [32, 64, 128],
    "input_dropout": [0.1, 0.3, 0.5],
    "l1": [1e-5, 1e-4, 5e-4, 1e-3],
    "l2": [1e-4, 1e-3, 1e-2],
    "learning_rate": [0.003, 0.01, 0.03],
}


def fit(config: DeepLncRnaConfig, data: Dataset, seed: int, checkpoint: Path | None, progress: Progress) -> Tensors:
    """The trial with the lowest loss on a grouped part of `data`."""
    motifs = motif_library(config.motifs)
    features = Features(motifs, config.biotype, config.chromosome).of(data.records)
    split = data.split(seed)
    generator = np.random.default_rng(seed)
    trials = []
    for trial in range(config.trials):
        drawn = {name: float(generator.choice(values)) for name, values in SEARCH_SPACE.items()}
        saved = checkpoint and checkpoint.with_suffix(f".{trial}.checkpoint")
        tensors = _fit_trial(config, drawn, data, features, split, seed, saved)
        trials.append(tensors | {f"search.{name}": np.array([value]) for name, value in drawn.items()})
        progress(f"trial {trial + 1}, validation loss {tensors[VALIDATION].min():.4f}", (trial + 1) / config.trials)
    return min(trials, key=lambda tensors: tensors[VALIDATION].min()) | motif_tensors(motifs)


def _fit_trial(
    config: DeepLncRnaConfig,
    drawn: dict[str, float],
    data: Dataset,
    features: Array,
    split: tuple[Array, Array],
    seed: int,
    checkpoint: Path | None,
) -> Tensors:
    device = best_device()
    torch.manual_seed(seed)
    inputs, targets = torch.from_numpy(features).to(device), torch.from_numpy(data.targets).to(device)
    width = int(drawn["width"])
    widths = [inputs.shape[1], width, width, width, targets.shape[1]]
    module = DeepLncRnaModule(widths, drawn["input_dropout"], config.hidden_dropout).to(device)
    module.mean = inputs[split[0]].nanmean(dim=0).nan_to_num()
    spread = (inputs[split[0]] - module.mean).square().nanmean(dim=0).nan_to_num().sqrt()
    module.scale = torch.where(spread > 0, spread, 1.0)
    weights = [value for name, value in module.named_parameters() if name.endswith("weight")]

    # Summed over independent labels, so that the penalties weigh on each as they do on one choice among classes.
    labels = 1 if data.task.kind == "single" else targets.shape[1]

    def loss(rows: Array) -> torch.Tensor:
        return labels * task_loss(data.task.kind, module(inputs[rows]), targets[rows])

    def add_l1_gradient(*_: object) -> None:
        for weight in weights:
            if weight.grad is not None:
                weight.grad.add_(weight.detach().sign(), alpha=drawn["l1"])

    optimizer = torch.optim.SGD(module.parameters(), drawn["learning_rate"], 0.9, weight_decay=drawn["l2"], fused=True)
    optimizer.register_step_pre_hook(add_l1_gradient)
    return Loop(module, optimizer, loss, config.batch_size, config.epochs, config.patience, seed).run(
        *split, checkpoint
    )
