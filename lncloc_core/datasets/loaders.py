"""Each public dataset as a table with a `record` column."""

import re
import zipfile
from dataclasses import replace
from functools import cache

import pandas as pd
from Bio.SeqIO.FastaIO import SimpleFastaParser

from lncloc_core.datasets.sources import fetch
from lncloc_core.sequences.fasta import read_fasta
from lncloc_core.sequences.headers import chromosome_name, parse_header
from lncloc_core.sequences.record import Metadata, Record, make_record
from lncloc_core.tasks import CELL_LINES, TASKS

PEERS = {"RNAlight": "RNA-Light", "iLoc-lncRNA": "iLoc-lncRNA", "lncLocator": "lncLocator"}
_RENAMED = {"LINC00657": "NORAD"}


def _read_tsv(ending: str) -> pd.DataFrame:
    return pd.read_csv(fetch("rnalight", ending), sep="\t", dtype=str, keep_default_na=False)


def _entries(dataset: str, ending: str) -> list[tuple[str, str]]:
    with fetch(dataset, ending).open(encoding="utf-8") as text:
        return list(SimpleFastaParser(text))


def _gene_models() -> dict[str, Metadata]:
    models: dict[str, Metadata] = {}
    for line in fetch("rnalight", ".bed12").read_text(encoding="utf-8").splitlines():
        chromosome, origin, _, name, _, strand, *_, sizes, starts = line.split("\t")
        blocks = zip(starts.rstrip(",").split(","), sizes.rstrip(",").split(","), strict=True)
        exons = tuple((int(origin) + int(start), int(origin) + int(start) + int(size)) for start, size in blocks)
        name = name.partition(".")[0]
        if name not in models or chromosome != "chrY":  # pseudoautosomal genes are listed on X and on Y
            models[name] = Metadata(
                transcript_id=name, chromosome=chromosome_name(chromosome), species="human", strand=strand, exons=exons
            )
    return models


def rnalight() -> pd.DataFrame:
    """Clear-cut nuclear and cytoplasmic human lncRNAs; `test` marks the published test split."""
    models = _gene_models()
    test = set(_read_tsv("TestSet.tsv")["ensembl_transcript_id"])
    rows = []
    for label, short in (("nucleus", "nuc"), ("cytoplasm", "cyto")):
        genes = _read_tsv(f"{short}_gene.tsv").drop_duplicates(["name", "cdna"])
        table = _read_tsv(f"{short}_transcript.tsv").merge(genes, on=["name", "cdna"])
        for row in table.to_dict("records"):
            name = row["ensembl_transcript_id"]
            meta = replace(models[name], gene=_RENAMED.get(row["name"], row["name"]), gene_id=row["ensembl_gene_id"])
            rows.append((make_record(name, row["cdna"], meta), label, name in test))
    return pd.DataFrame(rows, columns=["record", "label", "test"])


def peer_calls() -> pd.DataFrame:
    """What three published predictors called each RNAlight test transcript, by transcript id."""
    calls = {}
    for peer, spelling in PEERS.items():
        table = _read_tsv(f"{spelling}_predict.tsv")
        calls[peer] = table.set_index(table.columns[0])["predict_label"].map({"1": "nucleus", "0": "cytoplasm"})
    return pd.DataFrame(calls)


@cache
def lncatlas_measurements() -> pd.DataFrame:
    """The measured index of every gene in each cell line, by gene id, with its `gene` name and `coding` flag."""
    table = pd.read_csv(fetch("lncatlas", "RCI.zip"), keep_default_na=False, na_values={"Value": ["NA"]})
    table = table[table["Data Type"] == "CNRCI"]
    wide = table.pivot_table("Value", "ENSEMBL ID", "Data Source").reindex(columns=list(CELL_LINES))
    genes = table.drop_duplicates("ENSEMBL ID").set_index("ENSEMBL ID")
    return wide.assign(gene=genes["Gene Name"].replace(_RENAMED), coding=genes["Coding Type"] == "coding")


def lncatlas() -> pd.DataFrame:
    """One sequence for each of an ordinary sample of lncATLAS genes, middle genes included."""
    names = lncatlas_measurements()["gene"]
    records: dict[str, Record] = {}
    with zipfile.ZipFile(fetch("lncatlas", "validation.zip")) as archive:
        for member in sorted(archive.namelist()):
            if re.fullmatch(r"test/[^/.][^/]*\.fasta", member):
                with archive.open(member) as stream:
                    for record in read_fasta(stream):  # type: ignore[arg-type]
                        gene_id = record.meta.gene_id
                        meta = replace(record.meta, gene=names.get(gene_id, ""))
                        records.setdefault(gene_id, replace(record, id=gene_id, meta=meta))
    return pd.DataFrame({"record": [records[gene_id] for gene_id in sorted(records)], "test": False})


def _rnalocate_record(header: str, bases: str, fallback: str) -> Record:
    named = re.search(r"transcript_id\|(\S+) (\S+)", header)
    meta = replace(parse_header(header), gene=named[2] if named else "")
    return make_record(named[1] if named else fallback, bases, meta)


def lnclocator() -> pd.DataFrame:
    """Human and mouse lncRNAs in five compartments."""
    rows = [
        (_rnalocate_record(header, bases, f"{label}_{number}"), label, False)
        for label in TASKS["five-compartments"].labels
        for number, (header, bases) in enumerate(_entries("lnclocator", label.capitalize()))
    ]
    return pd.DataFrame(rows, columns=["record", "label", "test"])


def lnclsta_test() -> pd.DataFrame:
    """The LncLSTA paper's independent test set."""
    rows = []
    for number, (header, bases) in enumerate(_entries("lnclsta_test", "test_set.txt")):
        label = header.rpartition("|")[2].strip().lower().replace("exsome", "exosome")
        rows.append((_rnalocate_record(header, bases, f"lncsldb_{number}"), label, True))
    for row in pd.read_csv(fetch("lnclsta_test", ".csv"), dtype=str, keep_default_na=False).to_dict("records"):
        meta = replace(parse_header(row["Gene_ID"]), gene=row["Gene_symbol"])
        rows.append((make_record(row["Gene_ID"], row["Sequence"], meta), row["SubCellular_Localization"].lower(), True))
    return pd.DataFrame(rows, columns=["record", "label", "test"])


def dm3loc() -> pd.DataFrame:
    """Human mRNAs with several labels each, in the authors' five folds; rows in no fold are left out."""
    accession = re.compile(r"ACCNUM:([^,\s]+)")
    folds = {
        name: fold
        for fold in range(5)
        for name in accession.findall(fetch("dm3loc", f"Test{fold}.txt").read_text(encoding="utf-8"))
    }
    rows = []
    for header, bases in _entries("dm3loc", ".fasta"):
        name = accession.findall(header)[0]
        if name in folds:
            bits = header[:3] + header[4:7]  # the fourth bit, cytoplasm, is unused
            label = ";".join(label for label, bit in zip(TASKS["mrna"].labels, bits, strict=True) if bit == "1")
            meta = Metadata(gene=header.rpartition("Gene_Name:")[2].strip(), transcript_id=name, species="human")
            rows.append((make_record(name, bases, meta), label, False, folds[name]))
    return pd.DataFrame(rows, columns=["record", "label", "test", "fold"])
