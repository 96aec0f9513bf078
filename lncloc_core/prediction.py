"""The prediction table: one row for each input record, in input order."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from lncloc_core.models.calibration import TIERS
from lncloc_core.models.model import Model
from lncloc_core.models.storage import ModelChoice, load_model
from lncloc_core.parallel import Workers
from lncloc_core.sequences.inputs import Sequences, in_chunks, read_records
from lncloc_core.sequences.record import Record

DECIMALS = 4


def _note(model: Model, record: Record) -> str:
    if record.problem:
        return "; ".join((record.problem, *record.notes))
    notes = list(record.notes)
    if record.meta.species and model.card.species and record.meta.species not in model.card.species:
        notes.append(f"not validated for {'this species' if record.meta.species == 'other' else record.meta.species}")
    if model.has_seen(record):
        notes.append("gene was in the training set")
    return "; ".join(notes)


def predict_records(model: Model, records: Sequence[Record]) -> pd.DataFrame:
    """The table for records already in memory."""
    usable = np.array([not record.problem for record in records], bool)
    verdicts = model.judge([record for record in records if not record.problem])
    values = np.full((len(records), len(model.task.labels)), np.nan)
    calls, tiers = np.full((2, len(records)), "", object)
    values[usable] = verdicts.values.round(DECIMALS)
    calls[usable] = verdicts.calls(model.task)
    tiers[usable] = np.array(TIERS)[verdicts.tiers]
    return pd.DataFrame(
        {
            "id": [record.id for record in records],
            "length": [record.length for record in records],
            "status": np.where(usable, "ok", "skipped"),
            "call": calls.tolist(),
            "confidence": tiers.tolist(),
            **dict(zip(model.task.columns, values.T, strict=True)),
            "note": [_note(model, record) for record in records],
        }
    )


def predict_stream(model: Model, records: Iterable[Record], workers: Workers) -> Iterator[pd.DataFrame]:
    """The table in pieces, holding only a few of them in memory."""
    return workers.map(partial(predict_records, model), in_chunks(records, rows=512, bases=2_000_000))


def predict(
    source: Sequences, task: str | None = None, model: ModelChoice = None, jobs: int = 0, scheduler: str | None = None
) -> pd.DataFrame:
    """Predict where each transcript lives.

    Parameters
    ----------
    source
        A FASTA path, FASTA text, an open file, a mapping from id to sequence, or a list of these.
    task, model
        A task (by default `nucleus-cytoplasm`), and a shipped model's name, a model folder or a loaded model.
    jobs, scheduler
        How many local cores to use (0 for all), or the address of a Dask scheduler.

    Returns
    -------
    The columns `id`, `length`, `status`, `call`, `confidence`, one for each label, and `note`.
    """
    records = read_records(source)
    return pd.concat(predict_stream(load_model(model, task), records, Workers(jobs, scheduler)), ignore_index=True)
