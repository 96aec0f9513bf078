"""Real edits, predicted afresh.

Masking is not deleting: a deletion also shortens the transcript and joins its flanks.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from lncloc_core.arrays import Progress, silent
from lncloc_core.errors import InputError
from lncloc_core.explanation.track import DECIMALS, check_explainable, check_range
from lncloc_core.models.model import Model
from lncloc_core.models.storage import ModelChoice, load_model
from lncloc_core.prediction import predict_records
from lncloc_core.sequences.edits import DELETE, Edits
from lncloc_core.sequences.inputs import Sequences, read_one
from lncloc_core.sequences.record import MIN_LENGTH, N, Record, body_length, make_record, tidy

DELETION_LENGTHS = (10, 20, 50, 100, 200, 500, 1000, 2000)
_SHORTLIST = 48


def construct(record: Record, start: int, end: int | None = None, bases: str = "") -> Record:
    """Replace `start` to `end` (1-based, inclusive) by `bases`; with no `end`, insert them after `start` (0 for
    the 5' end).
    """
    new = tidy(bases)
    if set(new) - set("ACGTN"):
        raise InputError("The new bases may hold only A, C, G, U or T, and N.")
    if end is None:
        if not new:
            raise InputError("Give the bases to insert, or the end of the region to delete.")
        check_range(record, start or 1, start or 1)
        name, sequence = f"ins{start}", record.sequence[:start] + new + record.sequence[start:]
    else:
        check_range(record, start, end)
        name, sequence = (
            f"{'sub' if new else 'del'}{start}-{end}",
            record.sequence[: start - 1] + new + record.sequence[end:],
        )
    return make_record(f"{record.id}:{name}", sequence, replace(record.meta, gene=record.meta.gene or record.id))


def edit(
    source: Sequences,
    start: int,
    end: int | None = None,
    bases: str = "",
    task: str | None = None,
    model: ModelChoice = None,
) -> pd.DataFrame:
    """Predictions for one transcript and for its `construct`, one under the other."""
    record = read_one(source)
    edited = construct(record, start, end, bases)
    return predict_records(load_model(model, task), [record, edited])


def best_deletions(
    model: Model, record: Record, label: int, span: tuple[int, int] | None = None, progress: Progress = silent
) -> pd.DataFrame:
    """For each length, the deletion that most weakens the present lean on a label, if it beats every shorter one.

    Masking draws up a shortlist; the figures come from real deletions. None takes more than half of the transcript.
    """
    check_explainable(record)
    body = body_length(record.sequence)
    check_range(record, *(span or (1, body)))
    low, high = (span[0] - 1, min(span[1], body)) if span else (0, body)
    # An index rises with the second outcome, cytoplasm, whichever cell line it is for.
    lean = 1 if model.judge([record]).called[0, 1 if model.task.kind == "numeric" else label] else -1
    lengths = [length for length in DELETION_LENGTHS if length <= min(body // 2, body - MIN_LENGTH, high - low)]
    rows, constructs, best = [], [], 0.0
    for length in lengths:
        starts = np.unique(np.r_[np.arange(low, high - length, length // 2), high - length])
        if len(starts) > _SHORTLIST:
            masked = lean * model.effects(record, Edits.single(starts, starts + length, N))[:, 0, label]
            starts = np.r_[starts[0], starts[np.argsort(-masked)[:_SHORTLIST]]]
        effects = model.effects(record, Edits.single(starts, starts + length, DELETE))[:, 0, label]
        winner = int((lean * effects).argmax())
        if lean * effects[winner] > best:
            best, start = lean * effects[winner], int(starts[winner])
            rows.append((start + 1, start + length, length, round(-float(effects[winner]), DECIMALS)))
            constructs.append(construct(record, start + 1, start + length))
        progress(f"deletions of {length} nt", (lengths.index(length) + 1) / len(lengths))
    after = predict_records(model, constructs)[["call", "confidence", model.task.columns[label]]]
    return pd.DataFrame(rows, columns=["start", "end", "deleted", "change"]).join(after)


def shortest_deletions(
    source: Sequences,
    task: str | None = None,
    model: ModelChoice = None,
    label: str | None = None,
    span: tuple[int, int] | None = None,
) -> pd.DataFrame:
    """The shortest deletions that move one transcript's call most, inside a 1-based `span` if one is given."""
    record = read_one(source)
    loaded = load_model(model, task)
    return best_deletions(
        loaded, record, loaded.task.label_index(label) if label else loaded.default_label(record), span
    )
