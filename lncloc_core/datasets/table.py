"""A user's labelled table, as spreadsheets save it."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import pandas as pd

from lncloc_core.datasets.dataset import Dataset, labels_to_targets
from lncloc_core.datasets.folds import FOLDS, components, deal, relatives, same_key_pairs
from lncloc_core.errors import InputError, require_known
from lncloc_core.files import Source, open_text, source_name
from lncloc_core.sequences.headers import chromosome_name, parse_header
from lncloc_core.sequences.record import MAX_LENGTH, make_record, with_unique_ids
from lncloc_core.tasks import Task

MAX_ROWS = 200_000
MAX_LABELS = 50
MIN_GROUPS = 2 * FOLDS
_SPREADSHEET_CELL = 32_767
_USUAL_NAMES = {
    "id": ("id", "transcript_id", "gene_id", "name"),
    "sequence": ("sequence", "seq", "cdna"),
    "label": ("label", "labels", "subcellular_localization", "localization", "localisation"),
    "group": ("group", "gene_symbol"),
    "biotype": ("biotype",),
    "chromosome": ("chromosome",),
}
_REQUIRED = ("id", "sequence", "label")


@dataclass(frozen=True)
class Columns:
    """Column names, where they are not the usual ones."""

    id: str | None = None
    sequence: str | None = None
    label: str | None = None
    group: str | None = None


def _key(name: str) -> str:
    return "_".join(name.casefold().split())


def _locate(header: list[str], columns: Columns) -> dict[str, int]:
    keys = [_key(name) for name in header]
    found = {}
    for role, usual in _USUAL_NAMES.items():
        given = getattr(columns, role, None)
        if matches := [name for name in ((_key(given),) if given else usual) if name in keys]:
            if keys.count(matches[0]) > 1:
                raise InputError(f"The table has two columns named {matches[0]}. Rename one.")
            found[role] = keys.index(matches[0])
    return found


def _parse(lines: Iterator[str], name: str, columns: Columns) -> Iterator[tuple[int, dict[str, str]]]:
    """The header is the line, and the delimiter the one, that gives the most wanted columns; titles may stand above."""
    top = list(islice(lines, 30))
    if any("\0" in line for line in top):
        raise InputError(f"{name} is not a text table. Save it as CSV UTF-8.")
    tries = [
        (at, mark, next(csv.reader([line[:10_000]], delimiter=mark, skipinitialspace=True)))
        for at, line in enumerate(top)
        for mark in ",\t;|"
    ]
    if not tries:
        raise InputError(f"{name} is empty.")
    at, mark, header = max(tries, key=lambda attempt: (len(_locate(attempt[2], columns)), -attempt[0], len(attempt[2])))
    found = _locate(header, columns)
    for role in (*_REQUIRED, *(["group"] if columns.group else [])):
        if role not in found:
            listed = ", ".join(cell[:30] for cell in header[:12])
            raise InputError(
                f"{name} has no {getattr(columns, role) or role} column (it has: "
                f"{listed}). Name it with --{role}-column."
            )
    csv.field_size_limit(4 * MAX_LENGTH)
    reader = csv.reader(chain(top[at + 1 :], lines), delimiter=mark, skipinitialspace=True)
    for cells in reader:
        line = at + 1 + reader.line_num
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(
                f"{name}, line {line}: more cells than the header has. Put quotes around a cell that holds {mark!r}."
            )
        row = {role: cells[place].strip() if place < len(cells) else "" for role, place in found.items()}
        if any(row.values()) and cells != header:
            yield line, row


def _spell_labels(texts: Iterable[str]) -> list[str]:
    """Lower case, single spaces, and several labels sorted."""
    return [";".join(sorted({" ".join(part.lower().split()) for part in text.split(";")} - {""})) for text in texts]


def read_table(source: Source, columns: Columns | None = None) -> pd.DataFrame:
    """Columns `record`, `label` and `given_group`. Any row that cannot be used is an error that names its line."""
    name = source_name(source)
    with open_text(source) as text:
        try:
            rows = list(islice(_parse(text, name, columns or Columns()), MAX_ROWS + 1))
        except csv.Error as error:
            raise InputError(f"{name} is not a readable table ({error}). Look for an unclosed quote.") from error
    if not 0 < len(rows) <= MAX_ROWS:
        raise InputError(f"{name} must have between 1 and {MAX_ROWS:,} rows under its header.")
    labels, records = _spell_labels(row["label"] for _, row in rows), []
    for (line, row), label in zip(rows, labels, strict=True):
        meta = parse_header(row["id"])
        meta = replace(
            meta, biotype=row.get("biotype") or meta.biotype, chromosome=chromosome_name(row.get("chromosome", ""))
        )
        record = make_record(row["id"], row["sequence"], meta)
        problem = record.problem
        if not label or re.fullmatch(r"#?n/?a|nan|null|-", label):
            problem = "no label"
        elif len(row["sequence"]) == _SPREADSHEET_CELL:
            problem = f"the sequence has {_SPREADSHEET_CELL:,} letters, where a spreadsheet cuts a cell off"
        if problem:
            raise InputError(f"{name}, line {line} ({row['id'][:40]}): {problem}. Mend or remove the row.")
        records.append(record)
    groups = [row.get("group", "").casefold() for _, row in rows]
    return pd.DataFrame({"record": list(with_unique_ids(records)), "label": labels, "given_group": groups})


def _check_consistent(rows: pd.DataFrame) -> None:
    first: dict[str, tuple[str, str]] = {}
    for record, label in zip(rows["record"], rows["label"], strict=True):
        other, other_label = first.setdefault(record.body, (record.id, label))
        if other_label != label:
            raise InputError(
                f"One sequence has two labels: {other} is {other_label} and {record.id} is {label}. "
                "Remove one, or keep one row with both labels joined by ';'."
            )


def _check_sizes(rows: pd.DataFrame) -> None:
    groups = defaultdict(set)
    for text, group in zip(rows["label"], rows["group"], strict=True):
        for label in text.split(";"):
            groups[label].add(group)
    if not 2 <= len(groups) <= MAX_LABELS:
        raise InputError(
            f"Training needs between 2 and {MAX_LABELS} different labels, and the table has {len(groups)}."
        )
    label, own = min(groups.items(), key=lambda item: len(item[1]))
    if len(own) < MIN_GROUPS:
        count = Counter(part for text in rows["label"] for part in text.split(";"))[label]
        raise InputError(
            f"The class {label!r} is too small: {count} rows from {len(own)} unrelated genes, where cross-validation "
            f"needs {MIN_GROUPS}. Add rows, merge it with another class, or remove it."
        )


def training_dataset(rows: pd.DataFrame, seed: int = 0) -> Dataset:
    """Check a table for training, and split it by its groups, its genes and homology."""
    _check_consistent(rows)
    named = zip(rows["given_group"], rows["record"], strict=True)
    given = same_key_pairs([group, f"id {record.id.partition('#')[0]}"] for group, record in named)
    rows = rows.assign(
        group=components(len(rows), given, *relatives(list(rows["record"]))), source="table", extra=False
    )
    _check_sizes(rows)
    labels = tuple(sorted({label for text in rows["label"] for label in text.split(";")}))
    task = Task("custom", "multi" if rows["label"].str.contains(";").any() else "single", labels)
    data = Dataset(task, rows, labels_to_targets(task, rows["label"]))
    return replace(data, rows=rows.assign(fold=deal(data.column("group"), data.strata(), seed=seed)))


def scoring_dataset(rows: pd.DataFrame, task: Task) -> Dataset:
    """A table as a test set for a model's own labels."""
    if task.kind == "numeric":
        raise InputError("A labelled table can be scored against a task with labels, not against cell lines.")
    for label in {label for text in rows["label"] for label in text.split(";")}:
        require_known("label", label, task.labels)
    if task.kind == "single" and rows["label"].str.contains(";").any():
        raise InputError(f"The task {task.name} takes one label a row, and the table has rows with several.")
    rows = rows.assign(group=np.arange(len(rows)), source="table", extra=False, fold=0)
    return Dataset(task, rows, labels_to_targets(task, rows["label"]))
