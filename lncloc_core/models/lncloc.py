"""The lncloc model: small networks over regional 4-mer profiles, blended with a ridge regression.

A convolution of width four sees only 256 words, so its mean over a region is the region's 4-mer frequencies
times a table. Prediction is therefore a few matrix products in NumPy, with no PyTorch.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lncloc_core.arrays import Array, Tensors, slices
from lncloc_core.encoders.profile import LONG_WORDS, WORDS, EditedProfiles, block_sizes, feature_names, profiles
from lncloc_core.models.network import FeatureNetwork, FeatureView
from lncloc_core.sequences.record import Record, body_codes

_BATCH = 128


@dataclass(frozen=True)
class LnclocConfig:
    """One member is `subnets` networks and one ridge regression, whose penalty is chosen inside the fit."""

    coding: bool = False
    """Also read the untranslated regions and the codons of the longest open reading frame."""
    exons: bool = False
    """Also read the number of exons, where a record has it."""
    subnets: int = 6
    filters: int = 16
    hidden: int = 64
    dropout: float = 0.4
    hidden_dropout: float = 0.3
    ridge_share: float = 0.3
    learning_rate: float = 6e-3
    weight_decay: float = 0.05
    batch_size: int = 64
    epochs: int = 16


def exon_inputs(records: Sequence[Record]) -> Array:
    """Whether the exons are known, whether there is just one, and the log of their number."""
    counts = np.array([len(record.meta.exons) for record in records])
    return np.column_stack([counts > 0, counts == 1, np.log(np.maximum(counts, 1))]).astype(np.float32)


class Lncloc(FeatureNetwork):
    """Ours. All members are stacked, so they share the encoding and each matrix product."""

    Config = LnclocConfig

    def __init__(self, config: LnclocConfig, members: Sequence[Tensors], outputs: int) -> None:
        super().__init__(config, members, outputs)

        def stacked(name: str, axis: int) -> Array:
            return np.concatenate([tensors[name] for tensors in members], axis=axis)

        self.regions = len(block_sizes(config.coding)) - 2
        self.table, self.ridge, self.bias = stacked("table", 1), stacked("ridge", 1), stacked("bias", 0)
        self.first, self.first_bias, self.second = stacked("first", 0), stacked("first_bias", 0), stacked("second", 0)

    def _score_profiles(self, rows: Array, exons: Array) -> Array:
        count, subnets, regional = len(rows), len(self.first), self.regions * WORDS
        pooled = (rows[:, :regional].reshape(-1, WORDS) @ self.table).reshape(count, self.regions, subnets, -1)
        scalars = rows[:, regional + LONG_WORDS :]
        if self.config.exons:
            scalars = np.hstack([scalars, np.broadcast_to(exons, (count, exons.shape[1]))])
        inputs = np.empty((subnets, count, self.first.shape[1]), np.float32)
        inputs[:, :, : -scalars.shape[1]] = pooled.transpose(2, 0, 1, 3).reshape(subnets, count, -1)
        inputs[:, :, -scalars.shape[1] :] = scalars
        half = (inputs @ self.first + self.first_bias) * np.float32(0.5)
        deep = (half + half * np.tanh(half)) @ self.second  # SiLU, in a form that cannot overflow
        deep = deep.reshape(len(self.members), -1, count, self.outputs).sum(axis=1).transpose(1, 0, 2)
        scores: Array = deep + (np.sqrt(rows) @ self.ridge + self.bias).reshape(deep.shape)
        return scores

    def score(self, records: Sequence[Record]) -> Array:
        """Score whole transcripts."""
        scores = []
        for start in range(0, len(records), _BATCH):
            batch = records[start : start + _BATCH]
            rows = profiles([body_codes(record) for record in batch], self.config.coding)
            scores.append(self._score_profiles(rows, exon_inputs(batch)))
        return np.concatenate(scores)

    def rescore(self, record: Record, codes: Array, starts: Array, ends: Array, fills: Array) -> Array:
        """Update the k-mer counts around each edit."""
        edited, exons = EditedProfiles(codes, self.config.coding), exon_inputs([record])
        parts = slices(len(starts), _BATCH)
        return np.concatenate(
            [self._score_profiles(edited(starts[own], ends[own], fills[own]), exons) for own in parts]
        )

    def feature_view(self, record: Record) -> FeatureView:
        """Each 4-mer in all regions at once, each 5-mer, and the lengths, against their means in training."""
        coding, exons = self.config.coding, exon_inputs([record])
        background = np.mean([tensors["mean_profile"] for tensors in self.members], axis=0)
        shift = profiles([body_codes(record)], coding)[0] - background
        regional = self.regions * WORDS
        owner = np.concatenate([np.arange(regional) % WORDS, WORDS + np.arange(len(shift) - regional)])
        shown = np.r_[:WORDS, regional : len(shift)]
        return FeatureView(
            feature_names(coding),
            shift[shown],
            lambda kept: self._score_profiles(background + kept[:, owner].astype(np.float32) * shift, exons),
        )
