"""The one gradient-descent loop: seeded, resumable, and stopped on a validation split."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch import Tensor, nn

from lncloc_core.arrays import Array, Progress, Tensors, prefixed, silent
from lncloc_core.files import replacing
from lncloc_core.models.layers import load_tensors, to_tensors
from lncloc_core.models.network import VALIDATION


def best_device() -> torch.device:
    """A CUDA GPU when there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@dataclass
class Loop:
    """Trains `module` on row numbers. `loss` maps a batch of them to its mean loss."""

    module: nn.Module
    optimizer: torch.optim.Optimizer
    loss: Callable[[Array], Tensor]
    batch_size: int
    epochs: int
    patience: int
    seed: int
    after_epoch: Callable[[], None] = lambda: None
    learning_rate: Callable[[float], float] | None = None
    """The rate at each share of the whole run; by default the optimiser's stays."""

    def run(
        self, training: Array, validation: Array, checkpoint: Path | None = None, progress: Progress = silent
    ) -> Tensors:
        """The weights of the epoch with the lowest validation loss or, with no validation rows, of the last."""
        best, losses = self._resume(checkpoint) if checkpoint and checkpoint.exists() else ({}, [])
        while len(losses) < self.epochs and not (len(validation) and self._stalled(losses)):
            self._train_epoch(training, len(losses))
            self.after_epoch()
            loss = self._validate(validation) if len(validation) else math.nan
            if not losses or not loss >= min(losses):
                best = to_tensors(self.module)
            losses.append(loss)
            if checkpoint:
                self._save(checkpoint, best, losses)
            measured = f", validation loss {loss:.4f}" if len(validation) else ""
            progress(f"epoch {len(losses)}{measured}", len(losses) / self.epochs)
        if checkpoint:
            checkpoint.unlink(missing_ok=True)
        return best | {VALIDATION: np.array(losses)}

    def _stalled(self, losses: list[float]) -> bool:
        return bool(losses) and len(losses) - 1 - int(np.argmin(losses)) >= self.patience

    def _batches(self, rows: Array) -> list[Array]:
        return np.array_split(rows, math.ceil(len(rows) / self.batch_size))

    def _train_epoch(self, rows: Array, epoch: int) -> None:
        # Each epoch has its own seed, so a resumed run repeats an unbroken one exactly.
        generator = np.random.default_rng([self.seed, epoch])
        torch.manual_seed(int(generator.integers(1 << 62)))
        self.module.train()
        batches = self._batches(generator.permutation(rows))
        for step, batch in enumerate(batches):
            if self.learning_rate:
                self.optimizer.param_groups[0]["lr"] = self.learning_rate((epoch + step / len(batches)) / self.epochs)
            self.optimizer.zero_grad()
            self.loss(batch).backward()
            self.optimizer.step()

    def _validate(self, rows: Array) -> float:
        self.module.eval()
        with torch.no_grad():
            loss = sum(float(self.loss(batch)) * len(batch) for batch in self._batches(rows)) / len(rows)
        return loss if math.isfinite(loss) else math.inf

    def _save(self, path: Path, best: Tensors, losses: list[float]) -> None:
        state = {"losses": np.array(losses)}
        state |= {f"best.{name}": value for name, value in best.items()}
        state |= {f"now.{name}": value for name, value in to_tensors(self.module).items()}
        for number, slots in self.optimizer.state_dict()["state"].items():
            state |= {f"optimizer.{number}.{name}": value.cpu().contiguous().numpy() for name, value in slots.items()}
        with replacing(path) as scratch:
            save_file(state, scratch)

    def _resume(self, path: Path) -> tuple[Tensors, list[float]]:
        state = load_file(path)
        load_tensors(self.module, prefixed("now.", state))
        restored = self.optimizer.state_dict()
        for key, value in prefixed("optimizer.", state).items():
            number, name = key.split(".")
            restored["state"].setdefault(int(number), {})[name] = torch.tensor(value)
        self.optimizer.load_state_dict(restored)
        return prefixed("best.", state), state["losses"].tolist()
