"""DeepLncRNA: three ReLU layers over k-mer frequencies, motif hits and genomic context."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from lncloc_core.arrays import Array, Tensors, slices
from lncloc_core.encoders.deeplncrna import Features
from lncloc_core.encoders.pwm import Motif
from lncloc_core.models.layers import Dropout, load_tensors
from lncloc_core.models.network import FeatureNetwork, FeatureView
from lncloc_core.sequences.record import Record

_BATCH = 1024


@dataclass(frozen=True)
class DeepLncRnaConfig:
    """Layer widths, input dropout, penalties and learning rate come from a random search inside each fit."""

    motifs: str = ""
    """A MEME file, or `ray2013`; by default the built-in consensus table. The model keeps the matrices."""
    biotype: bool = False
    chromosome: bool = False
    trials: int = 8
    hidden_dropout: float = 0.5
    batch_size: int = 64
    epochs: int = 60
    patience: int = 6


class DeepLncRnaModule(nn.Module):
    """Standardises its inputs; an unknown one takes the training mean."""

    def __init__(self, widths: Sequence[int], input_dropout: float = 0.0, hidden_dropout: float = 0.0) -> None:
        super().__init__()
        self.mean: torch.Tensor
        self.scale: torch.Tensor
        self.register_buffer("mean", torch.zeros(widths[0]))
        self.register_buffer("scale", torch.ones(widths[0]))
        self.layers = nn.ModuleList(nn.Linear(before, after) for before, after in pairwise(widths))
        self.input_dropout, self.hidden_dropout = Dropout(input_dropout), Dropout(hidden_dropout)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        """A logit for each label."""
        x: torch.Tensor = self.layers[0](self.input_dropout(((features - self.mean) / self.scale).nan_to_num()))
        for layer in self.layers[1:]:
            x = layer(self.hidden_dropout(x.relu()))
        return x


def motif_tensors(motifs: Sequence[Motif]) -> Tensors:
    """Motifs in the form in which a member keeps them."""
    return {f"motif.{number:05d}.{motif.name}": motif.matrix for number, motif in enumerate(motifs)}


class DeepLncRna(FeatureNetwork):
    """The second paper's network."""

    Config = DeepLncRnaConfig

    def __init__(self, config: DeepLncRnaConfig, members: Sequence[Tensors], outputs: int) -> None:
        super().__init__(config, members, outputs)
        motifs = [
            Motif(key.split(".", 2)[2], members[0][key]) for key in sorted(members[0]) if key.startswith("motif.")
        ]
        self.features = Features(motifs, config.biotype, config.chromosome)
        self.modules = []
        for tensors in members:
            hidden = [len(tensors[f"layers.{layer}.bias"]) for layer in range(3)]
            module = DeepLncRnaModule([len(self.features.names), *hidden, outputs]).eval().requires_grad_(False)
            load_tensors(module, tensors)
            self.modules.append(module)

    def _score_features(self, features: Array) -> Array:
        inputs = torch.from_numpy(features.astype(np.float32, copy=False))
        return torch.stack([module(inputs) for module in self.modules], dim=1).numpy()

    def score(self, records: Sequence[Record]) -> Array:
        """Score whole transcripts."""
        batches = (records[start : start + _BATCH] for start in range(0, len(records), _BATCH))
        return np.concatenate([self._score_features(self.features.of(batch)) for batch in batches])

    def rescore(self, record: Record, codes: Array, starts: Array, ends: Array, fills: Array) -> Array:
        """Recount only around each edit."""
        parts = slices(len(starts), _BATCH)
        edited = (self.features.of_edits(record, codes, starts[own], ends[own], fills[own]) for own in parts)
        return np.concatenate([self._score_features(features) for features in edited])

    def feature_view(self, record: Record) -> FeatureView:
        """Every input, against its mean in training."""
        background = np.mean([tensors["mean"] for tensors in self.members], axis=0)
        values = self.features.of([record])[0]
        shift = np.nan_to_num(values - background)
        return FeatureView(self.features.names, shift, lambda kept: self._score_features(background + kept * shift))

    def importance(self) -> Array:
        """Each input's share of the importance, by Gedeon's method on the first two layers, as the paper's h2o does."""
        shares = []
        for tensors in self.members:
            first, second = (np.abs(tensors[f"layers.{layer}.weight"]) for layer in range(2))
            reach = (second / second.sum(axis=1, keepdims=True)) @ (first / first.sum(axis=1, keepdims=True))
            shares.append(reach.mean(axis=0))
        mean: Array = np.mean(shares, axis=0)
        return mean
