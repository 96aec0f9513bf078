"""Where in the cell an RNA lives, how sure that is, and which part of its sequence is responsible."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lncloc_core.errors import DownloadError, InputError, LnclocError, ModelError
from lncloc_core.version import __version__

if TYPE_CHECKING:
    from lncloc_core.evaluation.building import train
    from lncloc_core.explanation.api import explain
    from lncloc_core.explanation.constructs import edit, shortest_deletions
    from lncloc_core.explanation.shapley import explain_features
    from lncloc_core.models.storage import load_model
    from lncloc_core.motifs.api import find_motifs
    from lncloc_core.prediction import predict
    from lncloc_core.sequences.annotation import read_annotation
    from lncloc_core.sequences.ensembl import fetch_isoforms

# Loaded on first use, so that importing the package, and `lncloc --help`, stay quick.
_HOMES = {
    "edit": "explanation.constructs",
    "explain": "explanation.api",
    "explain_features": "explanation.shapley",
    "fetch_isoforms": "sequences.ensembl",
    "find_motifs": "motifs.api",
    "load_model": "models.storage",
    "predict": "prediction",
    "read_annotation": "sequences.annotation",
    "shortest_deletions": "explanation.constructs",
    "train": "evaluation.building",
}

__all__ = [
    "DownloadError",
    "InputError",
    "LnclocError",
    "ModelError",
    "__version__",
    "edit",
    "explain",
    "explain_features",
    "fetch_isoforms",
    "find_motifs",
    "load_model",
    "predict",
    "read_annotation",
    "shortest_deletions",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
