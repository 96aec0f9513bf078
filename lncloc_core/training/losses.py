"""The loss for each kind of task."""

import torch
from torch import Tensor
from torch.nn import functional

from lncloc_core.tasks import Kind


def task_loss(kind: Kind, logits: Tensor, targets: Tensor, gamma: float = 0.0, alpha: Tensor | None = None) -> Tensor:
    """Focal loss (cross-entropy at `gamma` 0) for labels, and squared error over the known numbers.

    With several labels, `alpha` weighs each label's positives and one minus `alpha` its negatives.
    """
    if kind == "numeric":
        known = ~targets.isnan()
        return functional.mse_loss(logits[known], targets[known])
    if kind == "single":
        surprise = functional.cross_entropy(logits, targets, reduction="none")
    else:
        surprise = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    focal = surprise * (1 - torch.exp(-surprise)) ** gamma if gamma else surprise
    if kind == "multi" and alpha is not None:
        focal = focal * torch.where(targets > 0, alpha, 1 - alpha)
    return focal.mean()
