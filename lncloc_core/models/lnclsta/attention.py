"""Long-short attention (Zhu et al. 2021) for sequences that fit one local window."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from lncloc_core.models.layers import drop

HEAD_WIDTH = 32
RANK = 4


class LongShortAttention(nn.Module):
    """Every position attends to all local keys and to `RANK` keys projected from the whole sequence."""

    def __init__(self, width: int, heads: int, positions: int, dropout: float) -> None:
        super().__init__()
        self.heads, self.dropout = heads, dropout
        self.query = nn.Linear(width, heads * HEAD_WIDTH, bias=False)
        self.key_value = nn.Linear(width, heads * HEAD_WIDTH, bias=False)
        self.projection = nn.Linear(HEAD_WIDTH, RANK, bias=False)
        self.local_norm = nn.LayerNorm(HEAD_WIDTH)
        self.global_norm = nn.LayerNorm(HEAD_WIDTH)
        self.out = nn.Linear(heads * HEAD_WIDTH, width)
        angles = torch.outer(torch.arange(positions), 10000 ** (-torch.arange(0, HEAD_WIDTH, 2) / HEAD_WIDTH))
        self.turns: Tensor
        self.register_buffer("turns", torch.polar(torch.ones_like(angles), angles).repeat(1, heads), persistent=False)

    def _rotated_heads(self, x: Tensor) -> Tensor:
        """Rotary positions, as one complex product on pairs of channels; (batch, heads, positions, width)."""
        turned = torch.view_as_real(torch.view_as_complex(x.unflatten(-1, (-1, 2))) * self.turns)
        return turned.view(*x.shape[:2], self.heads, HEAD_WIDTH).transpose(1, 2)

    def forward(self, x: Tensor) -> Tensor:
        """Keep the shape (batch, positions, width)."""
        queries = self._rotated_heads(self.query(x))
        local = self._rotated_heads(self.key_value(x)).contiguous()
        shares = (self.projection.weight @ local.mT).softmax(dim=-1)
        keys = torch.cat([self.local_norm(local), self.global_norm(shares @ local)], dim=2)
        if self.training and self.dropout:
            weights = ((queries * HEAD_WIDTH**-0.5) @ keys.mT).softmax(dim=-1)
            mixed = drop(weights, self.dropout) @ keys
        else:
            mixed = functional.scaled_dot_product_attention(queries, keys, keys)
        result: Tensor = self.out(mixed.transpose(1, 2).flatten(2))
        return result
