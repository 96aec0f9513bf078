"""The record type, and the one place where raw text becomes a sequence that a model may score."""

import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from lncloc_core.arrays import Array

ALPHABET = "ACGTN"
N = 4

MIN_LENGTH = 50
SHORT_LENGTH = 200
MAX_LENGTH = 1_000_000
MAX_UNKNOWN = 0.5
DOUBTFUL_UNKNOWN = 0.1

_AMBIGUOUS = "RYSWKMBDHVX"
_NOT_BASES = string.whitespace + string.digits + "-.\xa0\u200b\ufeff\u202f"
_TIDY = str.maketrans(string.ascii_lowercase + "U", string.ascii_uppercase.replace("U", "T") + "T", _NOT_BASES)
_TO_N = str.maketrans(_AMBIGUOUS, "N" * len(_AMBIGUOUS))
_DROP_BASES = str.maketrans("", "", "ACGT")
_TO_CODES = bytes.maketrans(ALPHABET.encode(), bytes(range(len(ALPHABET))))


@dataclass(frozen=True, slots=True)
class Metadata:
    """What a header, a table or an annotation says about a transcript; empty where it says nothing."""

    gene: str = ""
    gene_id: str = ""
    transcript_id: str = ""
    biotype: str = ""
    chromosome: str = ""
    contig: str = ""
    """The chromosome as the genome file spells it."""
    species: str = ""
    strand: str = ""
    exons: tuple[tuple[int, int], ...] = ()
    """Genomic spans, 0-based and half-open, in ascending order."""


@dataclass(frozen=True, slots=True)
class Record:
    """One transcript over ACGTN. With a `problem` it is reported but never scored."""

    id: str
    sequence: str
    length: int
    meta: Metadata = field(default_factory=Metadata)
    notes: tuple[str, ...] = ()
    problem: str = ""
    doubtful: bool = False
    """Scored, but too short or too patchy for more than low confidence."""

    @property
    def body(self) -> str:
        """The sequence without its poly(A) tail."""
        return self.sequence[: body_length(self.sequence)]

    def with_sequence(self, sequence: str) -> "Record":
        """The same transcript with other bases, unchecked."""
        return Record(self.id, sequence, len(sequence), self.meta)


def tidy(text: str) -> str:
    """Upper case with T for U, and without spaces, position numbers or alignment gaps."""
    return text.translate(_TIDY)


def looks_like_bases(text: str) -> bool:
    """Whether a line is sequence rather than prose."""
    letters = tidy(text)
    others = letters.translate(_DROP_BASES).replace("N", "")
    return len(letters) >= 4 and len(others) <= 0.2 * len(letters) and set(others) <= set(_AMBIGUOUS)


def too_long(name: str, length: int, meta: Metadata) -> Record:
    """The skipped record for a sequence past the length limit."""
    problem = f"longer than the limit of {MAX_LENGTH:,} nt: this looks like a genome (give it with a GTF file)"
    return Record(name, "", length, meta, problem=problem)


def make_record(name: str, text: str, meta: Metadata | None = None) -> Record:
    """Clean a sequence and decide whether it can be scored."""
    meta = meta or Metadata()
    sequence = tidy(text)
    length = len(sequence)
    if length > MAX_LENGTH:
        return too_long(name, length, meta)
    unknown = sequence.translate(_DROP_BASES)
    if foreign := set(unknown) - set(_AMBIGUOUS + "N"):
        if len(unknown) > 0.3 * length and foreign <= set("EFIJLOPQZ*"):
            return Record(name, "", length, meta, problem="looks like a protein, not RNA or DNA")
        listed = " ".join(ascii(letter) for letter in sorted(foreign)[:5])
        return Record(name, "", length, meta, problem=f"has characters that are not bases: {listed}")
    if unknown:
        sequence = sequence.translate(_TO_N)
    body = body_length(sequence)
    known = body - sequence.count("N", 0, body)
    problem = ""
    if not length:
        problem = "no sequence"
    elif len(unknown) > MAX_UNKNOWN * length:
        problem = f"mostly unknown bases ({len(unknown) / length:.0%})"
    elif known < MIN_LENGTH:
        problem = f"too short: under {MIN_LENGTH} known bases, not counting a poly(A) tail"
    if problem:
        return Record(name, "", length, meta, problem=problem)
    notes = []
    if body < SHORT_LENGTH:
        notes.append(f"under {SHORT_LENGTH} nt, shorter than a lncRNA")
    if unknown:
        notes.append(f"{len(unknown)} of its bases unknown")
    simple = len({sequence[i : i + 4] for i in range(0, body - 3, max(1, body // 97) | 1)}) < 16
    if simple:
        notes.append("a simple repeat, unlike any training transcript")
    doubtful = simple or body < SHORT_LENGTH or len(unknown) > DOUBTFUL_UNKNOWN * length
    return Record(name, sequence, length, meta, tuple(notes), doubtful=doubtful)


def with_unique_ids(records: Iterable[Record]) -> Iterator[Record]:
    """Give nameless records an id, and number the repeats of one."""
    repeats: dict[str, int] = {}
    for position, record in enumerate(records, 1):
        base = name = record.id or f"sequence_{position}"
        while name in repeats:
            repeats[base] += 1
            name = f"{base}#{repeats[base]}"
        repeats[name] = 1
        if name != record.id:
            note = "id repeated, so numbered" if record.id else "no id given"
            record = replace(record, id=name, notes=(note, *record.notes))
        yield record


def scan_tail(sequence: str) -> tuple[int, int]:
    """Where a poly(A) tail starts, and the first position that had a say in it.

    The tail is the suffix with the best score, counting 1 for A and -5 for any other base, so a
    stray base does not hide it, and appending A's never moves its start.
    """
    start = position = len(sequence)
    score = best = 0
    while position > 0 and score > best - 12:
        position -= 1
        score += 1 if sequence[position] == "A" else -5
        if score > best:
            best, start = score, position
    return start, position


def body_length(sequence: str) -> int:
    """Length without the poly(A) tail, which databases keep or drop at will and no model reads."""
    return max(scan_tail(sequence)[0], min(len(sequence), 16))


def to_codes(sequence: str) -> Array:
    """A, C, G, T, N as 0 to 4."""
    return np.frombuffer(bytearray(sequence, "ascii").translate(_TO_CODES), dtype=np.uint8)


def body_codes(record: Record) -> Array:
    """What a model reads: the codes of a transcript without its poly(A) tail."""
    return to_codes(record.body)
