"""Transcripts from a GTF or GFF3 file and a genome FASTA: spliced, and on their own strand."""

import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from Bio.Seq import reverse_complement

from lncloc_core.errors import InputError
from lncloc_core.files import Source, open_text, source_name
from lncloc_core.sequences.headers import chromosome_name, parse_header
from lncloc_core.sequences.record import MAX_LENGTH, Metadata, Record, make_record, too_long

_GTF_ATTRIBUTE = re.compile(r'(?<![^\s;"])(\w+) +(?:"+([^"]*)"+|([^;\s"]+))')
_GFF_START = re.compile(r'["\s]*[^\s=";]+=')
_KEPT = {
    "Parent",
    "Name",
    "gene",
    "gene_id",
    "gene_name",
    "gene_type",
    "gene_biotype",
    "biotype",
    "transcript_biotype",
    "transcript_type",
}
_PARTS = {
    "CDS",
    "UTR",
    "five_prime_UTR",
    "three_prime_UTR",
    "five_prime_utr",
    "three_prime_utr",
    "start_codon",
    "stop_codon",
    "intron",
}


@dataclass(slots=True)
class _Transcript:
    contig: str
    strand: str
    exons: list[tuple[int, int]] = field(default_factory=list)


def _attributes(text: str) -> dict[str, str]:
    if _GFF_START.match(text):
        return {
            key.strip(): value.strip() for key, _, value in (part.partition("=") for part in text.strip('"').split(";"))
        }
    return {key: quoted or bare for key, quoted, bare in _GTF_ATTRIBUTE.findall(text)}


def _parse(source: Source) -> tuple[dict[tuple[str, str, str], _Transcript], dict[str, dict[str, str]]]:
    """Transcripts by (id, contig, strand) in order of first exon, and the attributes of every feature by its id."""
    name = source_name(source)
    transcripts: dict[tuple[str, str, str], _Transcript] = {}
    features: dict[str, dict[str, str]] = {}
    with open_text(source, errors="replace") as text:
        for number, line in enumerate(text, 1):
            if line.startswith("##FASTA"):
                break
            if not line.strip() or line.lstrip('" ').startswith(("#", "track ", "browser ")):
                continue
            cells = [cell.strip() for cell in line.split("\t")]
            if len(cells) < 9 or not (
                cells[3].isdecimal() and cells[4].isdecimal() and 0 < int(cells[3]) <= int(cells[4])
            ):
                raise InputError(
                    f"{name}, line {number}: not GTF or GFF3, "
                    "which have nine tab-separated columns with start and end in 4 and 5."
                )
            if cells[2] in _PARTS:
                continue
            found = _attributes(cells[8])
            if cells[2].lower() != "exon":
                features[found.get("ID") or found.get("transcript_id", "")] = {
                    key: found[key] for key in _KEPT & found.keys()
                }
                continue
            parents = found["Parent"].split(",") if "Parent" in found else [found.get("transcript_id", "")]
            if not all(parents):
                raise InputError(f"{name}, line {number}: the exon has neither a transcript_id nor a Parent.")
            for parent in parents:
                transcript = transcripts.setdefault((parent, cells[0], cells[6]), _Transcript(cells[0], cells[6]))
                transcript.exons.append((int(cells[3]) - 1, int(cells[4])))
                if parent not in features:
                    features[parent] = {key: found[key] for key in (_KEPT - {"Parent", "Name"}) & found.keys()}
    if not transcripts:
        raise InputError(f"{name} has no exon lines.")
    return transcripts, features


def _metadata(name: str, transcript: _Transcript, features: dict[str, dict[str, str]]) -> Metadata:
    own = features[name]
    gene = features.get(own.get("Parent", ""), {}) if "Parent" in own else {}
    both = own | gene
    biotypes = (
        both.get(key) for key in ("gene_type", "gene_biotype", "biotype", "transcript_biotype", "transcript_type")
    )
    return replace(
        parse_header(f"{name} {both.get('gene_id', '')}"),
        gene=unquote(both.get("gene_name") or both.get("gene") or gene.get("Name", "")),
        biotype=next(filter(None, biotypes), ""),
        chromosome=chromosome_name(transcript.contig),
        contig=transcript.contig,
        strand=transcript.strand,
        exons=tuple(sorted(set(transcript.exons))),
    )


def _splice(name: str, meta: Metadata, contig: Any) -> Record:
    length = sum(end - start for start, end in meta.exons)
    if contig is None:
        problem = f"the genome has no sequence named {meta.contig}"
    elif meta.strand not in ("+", "-"):
        problem = "its strand is not given, so its sequence is not known"
    elif max(end for _, end in meta.exons) > len(contig):  # pyfaidx would cut it short in silence
        problem = f"it runs past the end of {meta.contig}: is this the annotation's own genome assembly?"
    elif any(left[1] > right[0] for left, right in pairwise(meta.exons)):
        problem = "its exons overlap"
    elif length > MAX_LENGTH:
        return too_long(name, length, meta)
    else:
        bases = "".join(contig[start:end] for start, end in meta.exons)
        return make_record(
            name, reverse_complement(bases) if meta.strand == "-" else bases, replace(meta, contig=contig.name)
        )
    return Record(name, "", length, meta, problem=problem)


def read_annotation(annotation: Source, genome: str | os.PathLike[str]) -> Iterator[Record]:
    """A record for each transcript of a GTF or GFF3 file, with its exons, biotype and chromosome.

    The genome is a plain or bgzip-compressed FASTA file. An existing index is used; nothing is written beside it.
    """
    import pyfaidx

    path = Path(genome)
    if not path.is_file():
        raise InputError(f"Cannot read the genome {path}: no such file.")
    transcripts, features = _parse(annotation)
    index = path.with_name(f"{path.name}.fai")
    with tempfile.TemporaryDirectory() as scratch:
        if not index.is_file() or index.stat().st_mtime < path.stat().st_mtime:
            index = Path(scratch) / "genome.fai"
        try:
            fasta = pyfaidx.Fasta(str(path), indexname=str(index), gzi_indexname=f"{scratch}/genome.gzi", as_raw=True)
        except (pyfaidx.FastaIndexingError, pyfaidx.UnsupportedCompressionFormat, ValueError) as error:
            reason = " ".join(str(error).split())[:150]
            raise InputError(
                f"Cannot index the genome {path}; it must be plain or bgzip FASTA with even lines ({reason})."
            ) from error
        with fasta:
            names = {chromosome_name(name): name for name in fasta.keys()} | {name: name for name in fasta.keys()}  # noqa: SIM118
            for (name, _, _), transcript in transcripts.items():
                meta = _metadata(name, transcript, features)
                contig = names.get(meta.contig) or names.get(meta.chromosome)
                yield _splice("_".join(unquote(name).split()), meta, fasta[contig] if contig else None)
