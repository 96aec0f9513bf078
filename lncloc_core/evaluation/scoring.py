"""Stored models against a user's labelled sequences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lncloc_core.datasets.table import scoring_dataset
from lncloc_core.errors import InputError
from lncloc_core.evaluation.summary import summarise
from lncloc_core.models.model import Model


def score_table(rows: pd.DataFrame, models: Sequence[Model]) -> tuple[dict[str, Any], str]:
    """A result set on the rows that no model trained on, and a sentence on how many those are."""
    data = scoring_dataset(rows, models[0].task)
    unseen = np.array([not any(model.has_seen(record) for model in models) for record in data.records])
    if not unseen.any():
        raise InputError("Every gene of this table was in training, so a score on it would mean nothing.")
    data = data.take(unseen)
    result = summarise(
        "Your sequences", data, {model.card.name: ("model", model.judge(data.records)) for model in models}
    )
    return (
        result,
        f"Scored {len(data):,} rows, and left out {len(rows) - len(data):,} whose gene name, "
        "id or exact sequence was in training.",
    )
