"""The first convolution and its adaptive max-pool, fused.

Over five letters a convolution is a table lookup on k-mers, so the L x 64 array never exists, and the
gradient reaches only the table rows that won a bin.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor

from lncloc_core.arrays import Array


@njit(cache=True, nogil=True)
def _bin_span(index: int, positions: int, bins: int) -> tuple[int, int]:
    """PyTorch's adaptive bins, which overlap where the sizes do not divide."""
    return index * positions // bins, ((index + 1) * positions + bins - 1) // bins


@njit(cache=True, nogil=True)
def _word(codes: Array, position: int, k: int) -> int:
    word = 0
    for offset in range(k):
        word = word * 5 + codes[position + offset]
    return word


@njit(cache=True, nogil=True, fastmath=True)
def pool_bins(codes: Array, k: int, table: Array, first: int, last: int, pooled: Array) -> None:
    """Fill the rows `first:last` of `pooled` (bins, channels)."""
    for index in range(first, last):
        start, end = _bin_span(index, len(codes) - k + 1, len(pooled))
        best = pooled[index]
        best[:] = -1e30
        for position in range(start, end):
            row = table[_word(codes, position, k)]
            for channel in range(len(best)):
                best[channel] = max(best[channel], row[channel])


@njit(cache=True, nogil=True)
def pool_edited(
    codes: Array, k: int, table: Array, pooled: Array, starts: Array, ends: Array, fills: Array
) -> tuple[Array, Array]:
    """The pooled array after each edit, and whether it differs from `pooled`."""
    codes = codes.copy()
    bins, positions = len(pooled), len(codes) - k + 1
    edited = np.empty((len(starts), *pooled.shape), np.float32)
    changed = np.empty(len(starts), np.bool_)
    for edit in range(len(starts)):
        start, end = starts[edit], ends[edit]
        before = codes[start:end].copy()
        codes[start:end] = fills[edit]
        first = max(start - k + 1, 0) * bins // positions
        last = min((end * bins + positions - 1) // positions, bins)
        target, source = edited[edit].ravel(), pooled.ravel()
        for cell in range(len(source)):
            target[cell] = source[cell]
        pool_bins(codes, k, table, first, last, edited[edit])
        changed[edit] = (edited[edit, first:last] != pooled[first:last]).any()
        codes[start:end] = before
    return edited, changed


@njit(cache=True, nogil=True, fastmath=True)
def _send_to_winners(codes: Array, k: int, table: Array, pooled: Array, upstream: Array, gradient: Array) -> None:
    unsent = np.empty(pooled.shape[1], np.float32)
    for index in range(len(pooled)):
        start, end = _bin_span(index, len(codes) - k + 1, len(pooled))
        best, incoming = pooled[index], upstream[index]
        for channel in range(len(best)):
            unsent[channel] = incoming[channel]
        for position in range(start, end):
            word = _word(codes, position, k)
            row, into = table[word], gradient[word]
            for channel in range(len(best)):
                sent = unsent[channel] * np.float32(row[channel] == best[channel])
                into[channel] += sent
                unsent[channel] -= sent


class LookupPool(torch.autograd.Function):
    """Maps a (5^k, channels) table and sequences of any lengths to (batch, bins, channels)."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, batch: Sequence[Array], k: int, bins: int) -> Tensor:
        """Pool on the CPU, whatever device the table is on."""
        values = table.detach().cpu().numpy()
        pooled = torch.empty(len(batch), bins, table.shape[1])
        for codes, rows in zip(batch, pooled.numpy(), strict=True):
            pool_bins(codes, k, values, 0, bins, rows)
        ctx.saved = batch, k, values, pooled.numpy()
        return pooled.to(table.device)

    @staticmethod
    def backward(ctx: Any, *upstream: Tensor) -> tuple[Tensor, None, None, None]:
        """Add each bin's gradient to the row of the first k-mer that reached its maximum."""
        batch, k, values, pooled = ctx.saved
        gradient = np.zeros_like(values)
        for codes, rows, incoming in zip(batch, pooled, upstream[0].contiguous().cpu().numpy(), strict=True):
            _send_to_winners(codes, k, values, rows, incoming, gradient)
        return torch.from_numpy(gradient).to(upstream[0].device), None, None, None
