"""Whatever a caller has, as one stream of records with unique ids."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import BinaryIO, TextIO, cast

from lncloc_core.errors import InputError
from lncloc_core.sequences.fasta import read_fasta, read_pasted
from lncloc_core.sequences.record import Record, looks_like_bases, make_record, with_unique_ids

One = str | bytes | os.PathLike[str] | BinaryIO | TextIO | Record | Mapping[str, str]
Sequences = One | Iterable[One]
"""A path, `-`, FASTA text, a bare sequence, an open file, an id-to-sequence mapping, a record, or many of these."""


def _records(source: Sequences) -> Iterator[Record]:
    if isinstance(source, Record):
        yield source
    elif isinstance(source, Mapping):
        yield from (make_record(str(name), bases) for name, bases in source.items())
    elif isinstance(source, bytes):
        yield from read_fasta(io.BytesIO(source))
    elif isinstance(source, io.TextIOBase):
        yield from read_pasted(source.read())
    elif isinstance(source, str) and _is_text(source):
        yield from read_pasted(source)
    elif isinstance(source, str | os.PathLike | io.IOBase):
        yield from read_fasta(cast("BinaryIO", source))
    else:
        for item in source:
            yield from _records(item)


def _is_text(source: str) -> bool:
    return not os.path.exists(source) and ("\n" in source or source.startswith(">") or looks_like_bases(source))


def read_records(source: Sequences) -> Iterator[Record]:
    """Read as far as the first usable record now, so that a hopeless input fails before a model is loaded."""
    records = with_unique_ids(_records(source))
    head = []
    for record in records:
        head.append(record)
        if not record.problem:
            return chain(head, records)
    reason = f" ({head[0].id[:60]}: {head[0].problem})" if head else ""
    raise InputError(f"The input has no usable sequence{reason}.")


def read_one(source: Sequences) -> Record:
    """The only record of a source."""
    records = read_records(source)
    record = next(records)
    if next(records, None):
        raise InputError("This works on one sequence at a time, and the input has several. Pick one by its id.")
    return record


def in_chunks(records: Iterable[Record], rows: int, bases: int) -> Iterator[list[Record]]:
    """Consecutive records, cut at so many rows or bases."""
    chunk: list[Record] = []
    size = 0
    for record in records:
        chunk.append(record)
        size += len(record.sequence)
        if len(chunk) == rows or size >= bases:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
