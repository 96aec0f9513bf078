"""LncLSTA's settings. Its ablations and its grid search are values of these fields."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LnclstaConfig:
    """The defaults are the paper's, except for the batch size (256 there) and the stopping rule."""

    kernels: tuple[int, ...] = (3, 5)
    channels: tuple[int, int, int] = (64, 64, 32)
    pools: tuple[int, int, int] = (512, 256, 128)
    heads: int = 6
    eiip: bool = True
    ncp: bool = True
    convolution: bool = True
    attention: bool = True
    bilstm: bool = True
    dropout: float = 0.5
    attention_dropout: float = 0.65
    gamma: float = 2.0
    """The focal loss's exponent; 0 gives cross-entropy."""
    alpha: tuple[float, ...] = ()
    """For several labels, each one's weight on its positives; by default its share of negatives."""
    learning_rate: float = 2e-4
    weight_decay: float = 1e-3
    batch_size: int = 32
    epochs: int = 50
    patience: int = 10
