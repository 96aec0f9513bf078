"""The PyTorch module."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from lncloc_core.arrays import Array
from lncloc_core.encoders.kmers import segment_frequencies
from lncloc_core.encoders.nucleotide import base_channels
from lncloc_core.models.layers import Dropout
from lncloc_core.models.lnclsta.attention import LongShortAttention
from lncloc_core.models.lnclsta.config import LnclstaConfig
from lncloc_core.models.lnclsta.pooling import LookupPool

LSTM_LAYERS = 6
TEXT_KERNELS = (1, 3, 5)
TEXT_FILTERS = 32
_PIECE = 8


def _convolve(conv: nn.Conv1d, x: Tensor) -> Tensor:
    """A 1-D convolution on (batch, positions, channels), which is the faster layout on a CPU."""
    return functional.conv2d(x.mT.unsqueeze(2), conv.weight.unsqueeze(2), conv.bias).squeeze(2).mT


def _pool(x: Tensor, bins: int) -> Tensor:
    return functional.adaptive_max_pool2d(x.mT.unsqueeze(2), (1, bins)).squeeze(2).mT


def _in_pieces(layer: nn.Module, x: Tensor) -> Tensor:
    """Outside training, wide layers run on a few rows at a time to stay in the cache; the LSTM wants them all."""
    result: Tensor = layer(x) if layer.training else torch.cat([layer(piece) for piece in x.split(_PIECE)])
    return result


class ConvolutionPooling(nn.Module):
    """The paper's CM module: any length to a fixed shape."""

    def __init__(self, config: LnclstaConfig, k: int) -> None:
        super().__init__()
        self.k, self.pools = k, config.pools
        letters = torch.from_numpy(base_channels(config.eiip, config.ncp))
        words = torch.cartesian_prod(*[torch.arange(5)] * k).view(-1, k)
        self.words: Tensor
        self.register_buffer("words", letters[words].mT.flatten(1), persistent=False)
        self.first = nn.Conv1d(letters.shape[1], config.channels[0], k)
        self.second = nn.Conv1d(config.channels[0], config.channels[1], k)
        self.third = nn.Conv1d(config.channels[1], config.channels[2], k)

    def table(self) -> Tensor:
        """The first convolution and its ReLU for every k-mer over ACGTN."""
        return functional.linear(self.words, self.first.weight.flatten(1), self.first.bias).relu()

    def read(self, batch: Sequence[Array]) -> Tensor:
        """The only step that depends on a sequence's length."""
        pooled: Tensor = LookupPool.apply(self.table(), batch, self.k, self.pools[0])
        return pooled

    def forward(self, x: Tensor) -> Tensor:
        """The second and third steps. ReLU commutes with the pool, and has half the work after it."""
        x = _pool(_convolve(self.second, x), self.pools[1]).relu()
        return _pool(_convolve(self.third, x), self.pools[2])


class SegmentKmers(nn.Linear):
    """Stands in for the CM module in its ablation: 3-mer frequencies in equal segments."""

    def __init__(self, config: LnclstaConfig) -> None:
        super().__init__(64, config.channels[2])
        self.segments = config.pools[2]

    def read(self, batch: Sequence[Array]) -> Tensor:
        """Shape (batch, segments, 64)."""
        frequencies = [torch.from_numpy(segment_frequencies(codes, 3, self.segments)) for codes in batch]
        return torch.stack(frequencies).to(self.weight.device)


class Branch(nn.Module):
    """Everything up to the head, for one kernel size."""

    def __init__(self, config: LnclstaConfig, k: int) -> None:
        super().__init__()
        width = config.channels[2]
        self.front = ConvolutionPooling(config, k) if config.convolution else SegmentKmers(config)
        self.norm = nn.BatchNorm1d(width)
        self.dropout = Dropout(config.dropout)
        self.attention = self.lstm = None
        if config.attention:
            self.attention = LongShortAttention(width, config.heads, config.pools[2], config.attention_dropout)
        if config.bilstm:
            self.lstm = nn.LSTM(
                width, width // 2, LSTM_LAYERS, batch_first=True, dropout=config.dropout, bidirectional=True
            )
        joined = width * max(config.attention + config.bilstm, 1)
        self.text = nn.ModuleList(nn.Conv1d(joined, TEXT_FILTERS, size) for size in TEXT_KERNELS)

    def forward(self, x: Tensor) -> Tensor:
        """From what `front.read` gave to (batch, 96)."""
        x = _in_pieces(self.front, x)
        x = self.dropout(self.norm(x.flatten(0, 1)).view(x.shape))
        parts = [_in_pieces(self.attention, x)] if self.attention else []
        parts += [self.lstm(x)[0]] if self.lstm else []
        x = torch.cat(parts or [x], dim=2)
        return torch.cat([_pool(functional.gelu(_convolve(conv, x)), 1)[:, 0] for conv in self.text], dim=1)  # type: ignore[arg-type]


class LnclstaModule(nn.Module):
    """Base codes of any lengths in, a logit for each label out."""

    def __init__(self, config: LnclstaConfig, outputs: int) -> None:
        super().__init__()
        self.branches: Sequence[Branch] = nn.ModuleList(Branch(config, k) for k in config.kernels)  # type: ignore[assignment]
        self.head = nn.Sequential(
            Dropout(config.dropout),
            nn.Linear(len(config.kernels) * len(TEXT_KERNELS) * TEXT_FILTERS, 32),
            nn.ReLU(),
            Dropout(config.dropout / 10),
            nn.Linear(32, outputs),
        )

    def finish(self, read: Sequence[Tensor]) -> Tensor:
        """The fixed-shape part, from each branch's `front.read`."""
        logits: Tensor = self.head(torch.cat([branch(x) for branch, x in zip(self.branches, read, strict=True)], dim=1))
        return logits

    def measure_norms(self, batch: Sequence[Array]) -> None:
        """Set the batch norms' statistics from a sample.

        Pooled maxima vary so little that a running mean, which lags the weights, is off by many deviations.
        """
        with torch.no_grad():
            for branch in self.branches:
                parts = [branch.front(branch.front.read(batch[i : i + 16])) for i in range(0, len(batch), 16)]
                values = torch.cat(parts).flatten(0, 1)
                branch.norm.running_var, branch.norm.running_mean = torch.var_mean(values, dim=0)

    def forward(self, batch: Sequence[Array]) -> Tensor:
        """Shape (batch, labels)."""
        return self.finish([branch.front.read(batch) for branch in self.branches])
