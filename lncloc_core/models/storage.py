"""A stored model is a folder: `card.json` and `weights.safetensors`. Nothing in it is ever executed."""

import hashlib
import json
import os
from dataclasses import asdict
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from lncloc_core.arrays import prefixed
from lncloc_core.errors import InputError, ModelError
from lncloc_core.files import replacing
from lncloc_core.locations import WEIGHTS
from lncloc_core.models.calibration import Calibration
from lncloc_core.models.model import Card, Model
from lncloc_core.models.network import family, make_config
from lncloc_core.sequences.record import make_record
from lncloc_core.tasks import DEFAULT_TASK, TASKS, Task, get_task

FORMAT_VERSION = 1
CARD, TENSORS = "card.json", "weights.safetensors"

ModelChoice = str | os.PathLike[str] | Model | None


def check_free(folder: Path) -> None:
    """Refuse a place where saving would overwrite something."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists and is not empty. Choose another folder, or remove it first.")


def save_model(model: Model, folder: Path, beside: dict[str, str] | None = None) -> None:
    """Write a new model folder, whole or not at all, with any text files `beside` the card."""
    check_free(folder)
    tensors = {"seen": np.array(sorted(model.seen), np.int64)}
    for number, member in enumerate(model.network.members):
        tensors |= {f"member{number}.{name}": np.array(value, order="C") for name, value in member.items()}
    packed = save(tensors)
    card = {
        "format_version": FORMAT_VERSION,
        "task": {"name": model.task.name, "kind": model.task.kind, "labels": model.task.labels},
        **asdict(model.card),
        "config": asdict(model.network.config),
        "calibration": asdict(model.calibration),
        "weights_sha256": hashlib.sha256(packed).hexdigest(),
    }
    folder.parent.mkdir(parents=True, exist_ok=True)
    with replacing(folder) as scratch:
        scratch.mkdir()
        (scratch / TENSORS).write_bytes(packed)
        for name, text in {CARD: json.dumps(card, indent=1) + "\n", **(beside or {})}.items():
            (scratch / name).write_text(text, encoding="utf-8")
        if folder.exists():
            folder.rmdir()


def parse_model(card_text: bytes, packed: bytes, name: str) -> Model:
    """A model from the content of its two files."""
    try:
        card = json.loads(card_text)
        version = card.pop("format_version")
        if version != FORMAT_VERSION:
            raise ModelError(
                f"{name} has model format {version}; this lncloc reads format {FORMAT_VERSION}. Upgrade lncloc."
            )
        if hashlib.sha256(packed).hexdigest() != card.pop("weights_sha256"):
            raise ModelError(f"{name} is damaged: {TENSORS} does not match the checksum in {CARD}.")
        stated, tensors = card.pop("task"), load(packed)
        task = TASKS.get(stated["name"]) or Task(stated["name"], stated["kind"], tuple(stated["labels"]))
        members = [prefixed(f"member{number}.", tensors) for number in range(len(card["held_out_folds"]))]
        network = family(card["family"])(make_config(card["family"], card.pop("config")), members, len(task.labels))
        calibration = Calibration(**card.pop("calibration"))
        model = Model(task, network, calibration, Card(**card), frozenset(tensors["seen"].tolist()))
        model.judge([make_record("check", "ACGTTGCC" * 32)])
    except ModelError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, IndexError, RuntimeError, SafetensorError) as error:
        reason = " ".join(str(error).split())[:120]
        raise ModelError(
            f"{name} is damaged: {CARD} does not describe a model ({type(error).__name__}: {reason})."
        ) from error
    return model


def _read_model(folder: Path) -> Model:
    try:
        return parse_model((folder / CARD).read_bytes(), (folder / TENSORS).read_bytes(), str(folder))
    except OSError as error:
        raise ModelError(f"{folder} is not a whole model folder: {error.filename}: {error.strerror}.") from error


@cache
def load_shipped(name: str, task: str = DEFAULT_TASK) -> Model:
    """One of `shipped_models`, read once."""
    return _read_model(WEIGHTS / task / name)


def shipped_models(task: str) -> list[str]:
    """Names of the models that come with lncloc for a task, the default first."""
    task = get_task(task).name
    names = sorted(card.parent.name for card in (WEIGHTS / task).glob(f"*/{CARD}"))
    return sorted(names, key=lambda name: name != TASKS[task].default_model)


def load_model(model: ModelChoice = None, task: str | None = None) -> Model:
    """Load a shipped model by name (by default the task's best), or a model folder by path."""
    built_in = get_task(task or DEFAULT_TASK)
    if not isinstance(model, Model):
        known = shipped_models(built_in.name)
        choice = built_in.default_model if model is None else model
        if isinstance(choice, str) and choice.lower() in known:
            if model and (Path(choice) / CARD).exists():
                raise ModelError(
                    f"{choice} is both a shipped model and a folder here. For the folder, write ./{choice}"
                )
            return load_shipped(choice.lower(), built_in.name)
        if not Path(choice).is_dir():
            raise ModelError(
                f"Unknown model {str(choice)!r} for {built_in.name}. Known: {', '.join(known)}, or a model folder."
            )
        model = _read_model(Path(choice))
    if task and model.task.name != built_in.name:
        raise ModelError(f"That model is for the task {model.task.name}, not {task}. Leave the task out.")
    return model
