"""PyTorch pieces that the papers' networks share."""

import numpy as np
import torch
from torch import Tensor, nn

from lncloc_core.arrays import Tensors


def drop(x: Tensor, rate: float) -> Tensor:
    """Dropout. On a CPU it cuts four decisions from each random word, several times faster than PyTorch's."""
    if x.device.type != "cpu":
        return nn.functional.dropout(x, rate)
    words = np.random.SFC64(int(torch.randint(1 << 62, ()))).random_raw(x.numel() // 4 + 1)
    kept = words.view(np.uint16)[: x.numel()] >= round(rate * 65536)
    return x * torch.from_numpy(np.multiply(kept, np.float32(1 / (1 - rate)), dtype=np.float32)).view(x.shape)


class Dropout(nn.Dropout):
    """`nn.Dropout` by way of `drop`."""

    def forward(self, x: Tensor) -> Tensor:
        """Drop in training only."""
        return drop(x, self.p) if self.training and self.p else x


def to_tensors(module: nn.Module) -> Tensors:
    """A copy of a module's state as NumPy arrays."""
    return {name: value.detach().cpu().contiguous().numpy().copy() for name, value in module.state_dict().items()}


def load_tensors(module: nn.Module, tensors: Tensors) -> None:
    """Set a module's whole state from a member's tensors."""
    module.load_state_dict({name: torch.tensor(tensors[name]) for name in module.state_dict()})
