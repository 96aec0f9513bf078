"""Metadata from GENCODE, Ensembl, RefSeq, UCSC and gffread FASTA headers."""

import re

from lncloc_core.sequences.record import Metadata

_ENSEMBL_ID = re.compile(r"(?<![A-Za-z0-9])ENS([A-Z]{3})?([GT])\d{11}")
_ACCESSION = re.compile(r"(?<![A-Za-z0-9])[NX][RM]_\d+")
_FIELD = re.compile(r"(?<!\S)(gene_symbol|gene_name|gene|gene_biotype|transcript_biotype|exons|loc|range)[:=](\S+)")
_LOCATION = re.compile(r"(?<!\S)(?:chromosome|scaffold|primary_assembly):[^:\s]+:([^:\s]+):\d+:\d+:(-?1)")
_REFSEQ = re.compile(r"\S+ (?:PREDICTED: )?([A-Z][a-z]+ [a-z]+) .*\(([^()\s]+)\),")
_SPAN = re.compile(r"(\d{1,12})-(\d{1,12})")
_SPECIES = {
    "human": re.compile(r"Homo sapiens|GRCh3\d|(?<![A-Za-z])hg(?:19|38)_"),
    "mouse": re.compile(r"Mus musculus|GRCm3\d|(?<![A-Za-z])mm(?:9|10|39)_"),
}
_OTHER_ASSEMBLY = re.compile(r"(?:[a-z]{2}|[a-z]{3}[A-Z][a-z]{2})\d+_\S+ range=")


def species_of(text: str) -> str:
    """`human`, `mouse`, `other` or, where the text does not tell, nothing."""
    if found := _ENSEMBL_ID.search(text):
        return {None: "human", "MUS": "mouse"}.get(found[1], "other")
    for species, pattern in _SPECIES.items():
        if pattern.search(text):
            return species
    named = _ACCESSION.match(text) and _REFSEQ.match(text)
    return "other" if named or _OTHER_ASSEMBLY.match(text) or _LOCATION.search(text) else ""


def chromosome_name(name: str) -> str:
    """One spelling for `chr1` and `1`."""
    name = name.removeprefix("chr")
    return "MT" if name == "M" else name


def parse_header(header: str) -> Metadata:
    """Read what a header line (without `>`) says; an unknown layout gives empty fields."""
    header = header[:20_000]
    ids = {found[2]: found[0] for found in reversed(list(_ENSEMBL_ID.finditer(header)))}
    fields = dict(_FIELD.findall(header))
    accession = _ACCESSION.search(header)
    gene = fields.get("gene_symbol") or fields.get("gene_name") or fields.get("gene", "")
    biotype = fields.get("gene_biotype") or fields.get("transcript_biotype", "")
    chromosome = strand = ""
    columns = ["" if column == "-" else column for column in header.split("|")]
    if len(columns) >= 7 and "T" in ids and columns[6].isdigit():
        gene = columns[5]
        if len(columns) > 7:
            biotype = "protein_coding" if ":" in columns[7] else columns[7]
    elif accession and (refseq := _REFSEQ.match(header[:1000])):
        gene = refseq[2]
    if location := _LOCATION.search(header):
        chromosome, strand = location[1], "+" if location[2] == "1" else "-"
    elif fields.get("loc", "").count("|") == 2:
        chromosome, _, strand = fields["loc"].split("|")
    elif "range" in fields:
        chromosome = fields["range"].partition(":")[0]
        strand = "-" if "strand=-" in header else "+"
    return Metadata(
        gene="" if _ENSEMBL_ID.match(gene) else gene,
        gene_id=ids.get("G", ""),
        transcript_id=ids.get("T", accession[0] if accession else ""),
        biotype=biotype,
        chromosome=chromosome_name(chromosome),
        contig=chromosome,
        species=species_of(header[:1000]),
        strand=strand,
        exons=tuple(sorted((int(start) - 1, int(end)) for start, end in _SPAN.findall(fields.get("exons", "")))),
    )
