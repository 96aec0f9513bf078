"""Small files in the layouts of the public datasets."""

import io
import zipfile

import numpy as np

from lncloc_core.tasks import CELL_LINES
from tests.helpers import bases

GENES = 120


def gene(n):
    return f"ENSG{n:011d}"


def transcript(n):
    return f"ENST{n:011d}"


def sequence(n):
    """Even genes are nuclear and carry a motif. Gene 10 is a homolog of test gene 0."""
    own = bases(240 + n, n) if n != 10 else bases(60, 10) + bases(240, 0)
    return own + ("GCTAGTACGC" * 3 if n % 2 == 0 else "")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def table(header, rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in (header, *rows))


def files():
    """Content by (dataset, end of the file's name)."""
    made = {}
    for short, numbers in (("nuc", range(0, GENES, 2)), ("cyto", range(1, GENES, 2))):
        for kind, name in (("gene", gene), ("transcript", transcript)):
            rows = [(name(n), "LINC00657" if n == 21 else f"G{n}", sequence(n)) for n in numbers]
            made["rnalight", f"{short}_{kind}.tsv"] = table((f"ensembl_{kind}_id", "name", "cdna"), rows)
    made["rnalight", "TestSet.tsv"] = table(
        ("ensembl_transcript_id", "tag"), [(transcript(n), 1 - n % 2) for n in range(6)]
    )
    made["rnalight", "_predict.tsv"] = table(
        ("ensemble_transcript_id", "predict_label"), [(transcript(n), int(n < 3)) for n in range(6)]
    )
    places = [("chrX", n) for n in range(GENES)] + [("chrY", 7)]
    bed = [
        (chromosome, 100, 900, f"{transcript(n)}.2", 0, "-", 0, 0, 0, 2, "40,60,", "0,740,") for chromosome, n in places
    ]
    made["rnalight", ".bed12"] = table(bed[0], bed[1:])

    generator = np.random.default_rng(0)
    atlas = ["ENSEMBL ID,Data Source,Data Type,Value,Gene Name,Coding Type,Biotype"]
    for n in range(GENES + 60):
        for line in CELL_LINES:
            value = "NA" if generator.random() < 0.2 else (1 if n % 2 else -3) + generator.normal() / 2
            atlas += [f"{gene(n)},{line},CNRCI,{value},G{n},nc,nc", f"{gene(n)},{line},RCIc,99,G{n},nc,nc"]
    made["lncatlas", "RCI.zip"] = zipped({"all.csv": "\n".join(atlas)})
    ordinary = "".join(
        f">{gene(n)}_0.5_1\n{bases(200, 1000 + n)}{sequence(n)[-30:]}\n" for n in (1, *range(GENES - 20, GENES + 60))
    )
    junk = f">{gene(999)}_0_0\n{bases(300)}\n"
    made["lncatlas", "validation.zip"] = zipped(
        {
            "test/a.fasta": ordinary,
            "test/b.fasta": ordinary,
            "__MACOSX/test/._a.fasta": "\0",
            "test/.ipynb_checkpoints/a.fasta": junk,
        }
    )

    for place, name in enumerate(("Nucleus", "Cytoplasm", "Cytosol", "Ribosome", "Exosome")):
        numbers = range(2000 + 20 * place, 2015 + 20 * place)
        species = "Mus musculus" if name == "Cytoplasm" else "Homo sapiens"
        made["lnclocator", name] = "".join(
            f">gene_id|{n}|transcript_id|NR_{n} L{n} {species} lncRNA\n{bases(300, n)}\n" for n in numbers
        )
    made["lnclsta_test", "test_set.txt"] = (
        f">db_t_id=2 |chr6|Human|Exsome\n{bases(300, 2000)}\n>db_t_id=3 |chr6|Human|Cytosol\n{bases(300, 3000)}\n"
    )
    made["lnclsta_test", ".csv"] = (
        f"Gene_ID,Gene_symbol,SubCellular_Localization,Sequence\nNCBI:1,g12,Nucleus,{bases(300, 3001)}\n"
    )

    entries = [
        f">{'1100001' if n % 2 else '0011110'},ACCNUM:NM_{n},Gene_ID:{n},Gene_Name:M{n}\n{bases(300, 4000 + n)}\n"
        for n in range(11)
    ]
    made["dm3loc", ".fasta"] = "".join(entries)
    for fold in range(5):
        made["dm3loc", f"Test{fold}.txt"] = "".join(f">000000,ACCNUM:NM_{n},Gene_ID:{n}\n" for n in (fold, fold + 5))
    return {key: content.encode() if isinstance(content, str) else content for key, content in made.items()}
