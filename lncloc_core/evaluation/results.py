"""Result files: JSON with a format version, holding aggregate figures only."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from lncloc_core.errors import InputError
from lncloc_core.files import open_output
from lncloc_core.locations import RESULTS

FORMAT_VERSION = 1
CURVE_GRID = np.linspace(0, 1, 41)
"""The false-positive rates, or recalls, at which curves are stored."""


def format_result(result: dict[str, Any]) -> str:
    """The text of a result file."""
    return json.dumps({"format_version": FORMAT_VERSION, **result}, allow_nan=False, separators=(",", ":")) + "\n"


def write_result(result: dict[str, Any], name: str, folder: Path) -> Path:
    """Store a result as `folder/name.json`."""
    folder.mkdir(parents=True, exist_ok=True)
    with open_output(folder / f"{name}.json") as stream:
        stream.write(format_result(result))
    return folder / f"{name}.json"


def read_result(name: str, folder: Path = RESULTS) -> dict[str, Any]:
    """A stored result; by default one that comes with lncloc."""
    path = folder / f"{name}.json"
    try:
        result: dict[str, Any] = json.loads(path.read_bytes())
        if result["format_version"] != FORMAT_VERSION:
            raise ValueError("a later format")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a result file that this lncloc can read ({error}).") from error
    return result
