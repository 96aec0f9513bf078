"""Trains one member of the lncloc model. Every kind of task is a regression; calibration makes probabilities."""

import math
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import ridge_regression
from torch import Tensor, nn

from lncloc_core.arrays import Array, Progress, Tensors
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.encoders.profile import LONG_WORDS, WORDS, K, block_sizes, profiles
from lncloc_core.models.layers import drop
from lncloc_core.models.lncloc import LnclocConfig, exon_inputs
from lncloc_core.sequences.record import body_codes
from lncloc_core.training.loop import Loop, best_device

_MIN_STEPS = 400
_PENALTIES = (1.0, 4.0, 16.0, 64.0)
# Each block's share of the ridge regression's variance: the regions in order, then the 5-mers and the lengths.
_RIDGE_SHARES = {
    False: (0.25, 0.02, 0.12, 0.04, 0.04, 0.04, 0.04, 0.3, 0.03),
    True: (0.15, 0.01, 0.08, 0.04, 0.03, 0.03, 0.03, 0.05, 0.08, 0.2, 0.04, 0.25, 0.1),
}


class Subnets(nn.Module):
    """Independent networks trained side by side: convolution, regional means, batch norm, one hidden layer."""

    def __init__(self, config: LnclocConfig, regions: int, scalars: int, outputs: int) -> None:
        super().__init__()
        self.config, self.regions = config, regions
        count, width = config.subnets, regions * config.filters + scalars

        def uniform(fan_in: int, *shape: int) -> nn.Parameter:
            return nn.Parameter((torch.rand(shape) * 2 - 1) / math.sqrt(fan_in))

        self.words: Tensor
        self.register_buffer("words", (torch.eye(4)[torch.cartesian_prod(*[torch.arange(4)] * K)] - 0.25).flatten(1))
        self.filters = uniform(4 * K, 4 * K, count * config.filters)
        self.filter_bias = uniform(4 * K, count * config.filters)
        self.norm = nn.BatchNorm1d(count * width, affine=False)
        self.first = uniform(width, count, width, config.hidden)
        self.first_bias = uniform(width, count, 1, config.hidden)
        self.second = uniform(config.hidden, count, config.hidden, outputs)
        self.second_bias = uniform(config.hidden, count, 1, outputs)

    def table(self) -> Tensor:
        """The convolution and its ReLU for every 4-mer."""
        return (self.words @ self.filters + self.filter_bias).relu()

    def forward(self, regional: Tensor, scalars: Tensor) -> Tensor:
        """Shape (subnets, batch, outputs), with dropout: only training runs this module."""
        batch, count = len(regional), self.config.subnets
        pooled = (regional @ self.table()).view(batch, self.regions, count, -1).transpose(1, 2).flatten(2)
        x = torch.cat([pooled, scalars[:, None].expand(-1, count, -1)], dim=2)
        x = drop(self.norm(x.flatten(1)).view(x.shape).transpose(0, 1), self.config.dropout)
        x = drop(nn.functional.silu(torch.baddbmm(self.first_bias, x, self.first)), self.config.hidden_dropout)
        return torch.baddbmm(self.second_bias, x, self.second)

    @torch.no_grad()
    def export(self, outputs: int) -> Tensors:
        """Weights for prediction: the batch norm folded in, the side task dropped, and the subnets averaged."""
        assert self.norm.running_mean is not None and self.norm.running_var is not None
        count = self.config.subnets
        first = self.first / (self.norm.running_var + self.norm.eps).sqrt().view(count, -1, 1)
        tensors = {
            "table": self.table(),
            "first": first,
            "first_bias": self.first_bias - self.norm.running_mean.view(count, 1, -1) @ first,
            "second": self.second[..., :outputs] / count,
            "bias": self.second_bias[:, 0, :outputs].mean(dim=0),
        }
        return {name: value.cpu().numpy() for name, value in tensors.items()}


def _fit_subnets(
    config: LnclocConfig,
    rows: Array,
    exons: Array,
    targets: Array,
    seed: int,
    checkpoint: Path | None,
    progress: Progress,
) -> Tensors:
    """Learning whether a transcript is spliced, as a side task, carries much of what exon structure tells."""
    device = best_device()
    regions, outputs = len(block_sizes(config.coding)) - 2, targets.shape[1]
    spliced = np.where(exons[:, 0] > 0, 1 - 2 * exons[:, 1], np.nan)
    regional, lengths, structure, wanted = (
        torch.tensor(values, dtype=torch.float32, device=device)
        for values in (
            rows[:, : regions * WORDS],
            rows[:, regions * WORDS + LONG_WORDS :],
            exons,
            np.c_[targets, spliced],
        )
    )
    weights = ~wanted.isnan() * torch.tensor([1.0] * outputs + [min(outputs, 2.0)], device=device)
    wanted = wanted.nan_to_num()
    torch.manual_seed(seed)
    module = Subnets(config, regions, lengths.shape[1] + config.exons * exons.shape[1], outputs + 1).to(device)

    def loss(batch: Array) -> Tensor:
        scalars, weight = lengths[batch], weights[batch]
        if config.exons:  # hidden half of the time, so that a record without them is scored well too
            shown = torch.rand(len(batch), 1, device=device) < 0.5
            scalars = torch.cat([scalars, structure[batch] * shown], dim=1)
            weight[:, -1:] *= ~shown
        errors: Tensor = (module(regional[batch].view(-1, regions, WORDS), scalars) - wanted[batch]).square()
        return (errors * weight).mean()

    def one_cycle(done: float) -> float:
        phase = done / 0.3 if done < 0.3 else (1 - done) / 0.7
        return config.learning_rate * (0.02 + 0.98 * math.sin(phase * math.pi / 2) ** 2)

    epochs = max(config.epochs, math.ceil(_MIN_STEPS / math.ceil(len(rows) / config.batch_size)))
    optimizer = torch.optim.AdamW(module.parameters(), weight_decay=config.weight_decay, fused=True)
    loop = Loop(module, optimizer, loss, config.batch_size, epochs, epochs, seed, learning_rate=one_cycle)
    loop.run(np.arange(len(rows)), np.arange(0), checkpoint, progress)
    return module.export(outputs)


def _ridge_weights(inputs: Array, targets: Array, penalty: float) -> Array:
    """One regression for each set of labels that are known on the same rows."""
    weights = np.zeros((inputs.shape[1], targets.shape[1]), np.float32)
    patterns, pattern_of = np.unique(~np.isnan(targets.T), axis=0, return_inverse=True)
    for number, known in enumerate(patterns):
        labels = pattern_of == number
        if known.any():
            solved = ridge_regression(inputs[known], targets[known][:, labels], penalty, solver="cholesky")
            weights[:, labels] = solved.reshape(labels.sum(), -1).T
    return weights


def _fit_ridge(coding: bool, rows: Array, targets: Array, split: tuple[Array, Array]) -> tuple[Array, Array]:
    """Weights and biases on the square roots of the profile."""
    inputs = np.sqrt(rows)
    mean, spread, sizes = inputs.mean(axis=0), inputs.std(axis=0), block_sizes(coding)
    scale = np.sqrt(np.repeat(np.divide(_RIDGE_SHARES[coding], sizes), sizes)) / np.where(spread > 1e-4, spread, np.inf)
    inputs = (inputs - mean) * scale.astype(np.float32)
    training, validation = split

    def error(penalty: float) -> float:
        predicted = inputs[validation] @ _ridge_weights(inputs[training], targets[training], penalty)
        return float(np.nansum((predicted - targets[validation]) ** 2))

    weights = _ridge_weights(inputs, targets, min(_PENALTIES, key=error)) * scale[:, None]
    return weights, -mean @ weights


def fit(config: LnclocConfig, data: Dataset, seed: int, checkpoint: Path | None, progress: Progress) -> Tensors:
    """Fit both parts to standardised targets and blend them, in the targets' own units."""
    rows = profiles([body_codes(record) for record in data.records], config.coding)
    known = np.ma.masked_invalid(data.targets)
    centre, spread = known.mean(axis=0).filled(0), np.maximum(known.std(axis=0).filled(1), 1e-3)
    targets = ((data.targets - centre) / spread).astype(np.float32)
    tensors = _fit_subnets(config, rows, exon_inputs(data.records), targets, seed, checkpoint, progress)
    ridge, ridge_bias = _fit_ridge(config.coding, rows, targets, data.split(seed))
    wide, deep = config.ridge_share * spread, (1 - config.ridge_share) * spread
    tensors |= {
        "second": tensors["second"] * deep,
        "ridge": ridge * wide,
        "bias": centre + tensors["bias"] * deep + ridge_bias * wide,
        "mean_profile": rows.mean(axis=0),
    }
    return {name: value.astype(np.float32) for name, value in tensors.items()}
