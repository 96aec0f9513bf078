"""The one FASTA reader, for paths, standard input, uploads and pasted text. It streams."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TextIO

from Bio.SeqIO.FastaIO import SimpleFastaParser

from lncloc_core.errors import InputError
from lncloc_core.files import Source, open_text, source_name
from lncloc_core.sequences.headers import parse_header
from lncloc_core.sequences.record import MAX_LENGTH, Record, looks_like_bases, make_record, tidy, too_long

_PIECE = 1 << 20
_MAX_TITLE_LINES = 100
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_TABLE_ROW = re.compile(r"\S+\t[A-Za-z]{130,}")  # a name and a whole sequence, not a numbered line of one
_OTHER_FORMATS = {
    "FASTQ (sequencing reads)": re.compile(r"@\S"),
    "a GenBank or EMBL record": re.compile(r"LOCUS\s+\S+\s+\d+ |ID   \S+;"),
    "a GTF or GFF annotation, which needs its genome beside it": re.compile(r"##gff-version|(?:[^\t]+\t){3}\d+\t\d+\t"),
    "a rich-text document": re.compile(r"\{\\rtf"),
}


class _Lines:
    """Feeds Biopython plain FASTA: no titles or comments, a header above every sequence, no endless record."""

    def __init__(self, text: TextIO, name: str) -> None:
        self.text, self.name = text, name
        self.dropped = 0
        """Bases of the current record that lay past the length limit."""

    def __iter__(self) -> Iterator[str]:
        started = False
        titles = kept = 0
        while raw := self.text.readline(_PIECE):
            if kept > MAX_LENGTH and (letters := raw.rstrip()).isalpha():  # the quick way through a chromosome
                self.dropped += len(letters)
                continue
            if "\0" in raw or (not started and _BINARY.search(raw)):
                raise InputError(
                    f"{self.name} is a binary or UTF-16 file. Save it as plain UTF-8 text in FASTA format."
                )
            line = raw.strip(' \t\n"\ufeff\xa0\x1a')
            if not line:
                continue
            if not started and line[0] != ">":
                if not looks_like_bases(line) or _TABLE_ROW.fullmatch(line):
                    titles += 1
                    self._check_title(line, titles)
                    continue
                yield ">"
            started = True
            if line[0] in ";#" or line == "//":
                continue
            # `cat` glues a header to the bases above it when a file lacks its final newline.
            bases, mark, header = line.partition(">")
            if kept > MAX_LENGTH:
                self.dropped += len(tidy(bases))
            elif bases:
                kept += len(bases) if bases.isalpha() else len(tidy(bases))
                yield bases if bases.isalpha() else tidy(bases)
            if mark:
                yield mark + header
                kept = self.dropped = 0

    def _check_title(self, line: str, titles: int) -> None:
        for kind, pattern in _OTHER_FORMATS.items():
            if pattern.match(line):
                raise InputError(f"{self.name} is {kind}; transcripts in FASTA format are wanted.")
        if titles > _MAX_TITLE_LINES or re.search("[ACGT]{20}", tidy(line)):
            raise InputError(
                f"{self.name} is not FASTA: no '>' header line stands above {line[:30]!r}. "
                "Write each record as '>name', then its bases on the next line."
            )


def read_fasta(source: Source) -> Iterator[Record]:
    """Yield a record for every entry, usable or not, with ids as they stand in the file."""
    name = source_name(source)
    found = False
    with open_text(source, errors="replace") as text:
        lines = _Lines(text, name)
        for header, bases in SimpleFastaParser(iter(lines)):
            found = True
            record_id, meta = (header.split(None, 1) or [""])[0], parse_header(header.strip())
            if lines.dropped:
                record = too_long(record_id, len(bases) + lines.dropped, meta)
            else:
                record = make_record(record_id, bases, meta)
            if "\ufffd" in record_id:
                record = replace(record, notes=("the id has bytes that are not UTF-8", *record.notes))
            yield record
    if not found:
        raise InputError(f"{name} is empty or holds no RNA or DNA sequence in FASTA format.")


def read_pasted(text: str) -> Iterator[Record]:
    """Read FASTA text. It is never taken for a path."""
    stream = io.BytesIO(text.encode(errors="replace"))
    stream.name = "The text"
    return read_fasta(stream)


def format_fasta(records: Iterable[Record]) -> str:
    """FASTA text of the usable records, with their genes in Ensembl's header fields."""
    entries = []
    for record in records:
        fields = {"gene": record.meta.gene_id, "gene_symbol": record.meta.gene}
        header = " ".join([record.id, *(f"{key}:{value}" for key, value in fields.items() if value)])
        entries += [] if record.problem else [f">{header}\n{record.sequence}\n"]
    return "".join(entries)
