"""What every model family implements."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from typing import Any, ClassVar

import numpy as np

from lncloc_core.arrays import Array, Tensors
from lncloc_core.errors import require_known
from lncloc_core.sequences.edits import DELETE, Edits
from lncloc_core.sequences.record import Record, body_codes, scan_tail

# Imported on demand, so that the default model never loads PyTorch.
FAMILIES = {
    "lncloc": "lncloc_core.models.lncloc:Lncloc",
    "lnclsta": "lncloc_core.models.lnclsta.network:Lnclsta",
    "deeplncrna": "lncloc_core.models.deeplncrna:DeepLncRna",
}

VALIDATION = "validation_loss"
"""The tensor in which a member keeps the losses that it was chosen by."""


class Network(ABC):
    """Independently trained members of one family. Scores are raw, with shape (rows, members, labels)."""

    Config: ClassVar[type[Any]]

    def __init__(self, config: Any, members: Sequence[Tensors], outputs: int) -> None:
        self.config, self.members, self.outputs = config, list(members), outputs

    @abstractmethod
    def score(self, records: Sequence[Record]) -> Array:
        """Score whole transcripts. A row never depends on the others."""

    def score_edits(self, record: Record, edits: Edits) -> Array:
        """Score a transcript after each edit, exactly as `score` would."""
        scores = np.empty((len(edits), len(self.members), self.outputs), np.float32)
        # An edit of one span that keeps the length and cannot move the poly(A) tail need not start over.
        local = np.flatnonzero((np.diff(edits.offsets) == 1) & (edits.fills != DELETE))
        local = local[edits.ends[edits.offsets[local]] <= scan_tail(record.sequence)[1]]
        if len(local):
            spans = edits.offsets[local]
            fills = edits.fills[local].astype(np.uint8)
            scores[local] = self.rescore(record, body_codes(record), edits.starts[spans], edits.ends[spans], fills)
        others = iter(np.setdiff1d(np.arange(len(edits)), local).tolist())
        while batch := list(islice(others, max(1, min(512, 4_000_000 // record.length)))):
            scores[batch] = self.score([record.with_sequence(edits.apply(record.sequence, edit)) for edit in batch])
        return scores

    @abstractmethod
    def rescore(self, record: Record, codes: Array, starts: Array, ends: Array, fills: Array) -> Array:
        """Score `codes` with each span filled in turn, updating only what the span touches."""


@dataclass(frozen=True)
class FeatureView:
    """One transcript as named features, each of which can be kept or set back to its training mean."""

    names: list[str]
    shift: Array
    """How far each feature is from its mean."""
    score: Callable[[Array], Array]
    """Raw scores for rows of ones (kept) and zeros."""


class FeatureNetwork(Network):
    """A network over k-mer features, which can be explained by feature as well as by position."""

    @abstractmethod
    def feature_view(self, record: Record) -> FeatureView:
        """The features of one transcript."""


def family(name: str) -> type[Network]:
    """The network class of a model name."""
    module, _, attribute = FAMILIES[require_known("model", name, FAMILIES)].partition(":")
    found: type[Network] = getattr(import_module(module), attribute)
    return found


def make_config(name: str, settings: Mapping[str, Any]) -> Any:
    """A family's settings from plain values, as JSON holds them."""
    return family(name).Config(**{key: tuple(v) if isinstance(v, list) else v for key, v in settings.items()})
