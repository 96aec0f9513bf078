"""The settings of each model on each built-in task, and of the paper's ablations."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from lncloc_core.errors import InputError, require_known
from lncloc_core.models.network import family, make_config

RECIPES: dict[tuple[str, str], dict[str, Any]] = {
    ("lncloc", "five-compartments"): {"dropout": 0.6, "ridge_share": 0.6},
    ("lncloc", "mrna"): {"coding": True, "dropout": 0.2, "ridge_share": 0.45, "batch_size": 128, "epochs": 12},
    ("lnclsta", "nucleus-cytoplasm"): {"epochs": 30, "patience": 6},
    ("lnclsta", "mrna"): {"epochs": 20, "patience": 4, "alpha": (0.4, 0.03, 0.92, 0.6, 0.9, 0.95)},
}

ABLATIONS: dict[str, dict[str, Any]] = {
    "no-eiip": {"eiip": False},
    "no-ncp": {"ncp": False},
    "no-eiip-ncp": {"eiip": False, "ncp": False},
    "no-convolution": {"convolution": False},
    "no-attention": {"attention": False},
    "no-bilstm": {"bilstm": False},
    "no-attention-bilstm": {"attention": False, "bilstm": False},
    "cross-entropy": {"gamma": 0.0},
}


def configure(model: str, task: str, settings: Mapping[str, Any] | None = None) -> Any:
    """A model's settings for a task, with `settings` laid over them."""
    defaults = family(model).Config()
    for name, value in (settings or {}).items():
        default = getattr(defaults, require_known(f"{model} setting", name, (field.name for field in fields(defaults))))
        allowed = {tuple: (tuple, list), float: (float, int)}.get(type(default), (type(default),))
        if type(value) not in allowed:
            raise InputError(f"The setting {name} takes a value like {json.dumps(default)}, not {value!r}.")
        numbers = [
            number
            for number in (value if isinstance(value, tuple | list) else [value])
            if not isinstance(number, bool | str)
        ]
        may_be_zero = isinstance(default, float) and name != "learning_rate"
        if any(
            not isinstance(number, int | float) or not (number > 0 or (may_be_zero and number == 0))
            for number in numbers
        ):
            raise InputError(f"The setting {name} must be {'0 or more' if may_be_zero else 'above 0'}.")
        if name.endswith("dropout") and value >= 1:
            raise InputError(f"The setting {name} must be below 1.")
    return make_config(model, RECIPES.get((model, task), {}) | dict(settings or {}))


def parse_settings(assignments: Iterable[str]) -> dict[str, Any]:
    """`name=value` texts. A value is read as JSON, or else as plain text, such as a path."""
    settings = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"Write a setting as name=value, such as epochs=20 or attention=false: {assignment!r}.")
        try:
            settings[name.strip()] = json.loads(value)
        except ValueError:
            settings[name.strip()] = value
    return settings
