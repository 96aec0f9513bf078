"""A prediction table with what headers or an annotation say of each row, to search and filter."""

from collections.abc import Mapping, Sequence

import pandas as pd

from lncloc_core.sequences.record import Record

GROUPINGS = ("biotype", "chromosome")


def annotated(predictions: pd.DataFrame, records: Sequence[Record]) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """The table with `gene` and the groupings where any row has them, and each grouping's values."""
    table, choices = predictions.drop(columns="note"), {}
    for name in ("gene", *GROUPINGS):
        values = [getattr(record.meta, name) for record in records]
        choices[name] = sorted(set(values) - {""}) if name in GROUPINGS else []
        if any(values):
            table[name] = values
    return table.assign(note=predictions["note"]), {name: choices[name] for name in GROUPINGS}


def is_called(calls: "pd.Series[str]", outcomes: Sequence[str]) -> "pd.Series[bool]":
    """Rows whose call, which may join several labels, includes one of the outcomes."""
    return calls.isin([call for call in calls.unique() if set(call.split(";")) & set(outcomes)])


def filtered(table: pd.DataFrame, query: str, wanted: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """Rows whose id or gene holds `query`, and that have one of the wanted values in each column."""
    keep = pd.Series(True, table.index)
    if query := query.strip().lower():
        found = [table[name].str.lower().str.contains(query, regex=False) for name in ("id", "gene") if name in table]
        keep &= found[0] | found[-1]
    for name, values in wanted.items():
        if values:
            keep &= is_called(table[name], values) if name == "call" else table[name].isin(values)
    return table[keep]
