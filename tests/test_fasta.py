import bz2
import gzip
import io
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lncloc_core import InputError, predict
from lncloc_core.sequences.fasta import read_fasta
from lncloc_core.sequences.headers import parse_header
from lncloc_core.sequences.inputs import read_records
from lncloc_core.sequences.record import MAX_LENGTH, Metadata, body_length
from tests.helpers import bases, fasta

A, B = bases(300, 1), bases(420, 2)
CLEAN = fasta(a=A, b=B)


def read(data):
    return list(read_records(data.encode() if isinstance(data, str) else data))


def genbank_style(sequence):
    return "\n".join(
        f"{i + 1:>9} " + " ".join(textwrap.wrap(sequence[i : i + 60].lower(), 10)) for i in range(0, len(sequence), 60)
    )


SAME_AS_CLEAN = {
    "rna": CLEAN.replace("T", "U"),
    "lower": fasta(a=A.lower(), b=B.replace("T", "u")),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "no final newline": CLEAN.rstrip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "two gzip members": gzip.compress(fasta(a=A).encode()) + gzip.compress(fasta(b=B).encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "blank lines": "\n \n" + CLEAN.replace("\n", "\n\n"),
    "title": "My candidates, March 2024\n" + CLEAN,
    "comments": "; from the core facility > 200 nt\n" + CLEAN.replace(">b", "; second\n>b"),
    "genbank numbers": fasta(a=genbank_style(A), b=genbank_style(B) + "\n//"),
    "gaps": fasta(a=A[:50] + "---" + A[50:], b=".." + B + "\t"),
    "descriptions": fasta(**{'a β-cell, "x" > y': A, "b\tlnc": B}),
    "latin-1 description": fasta(**{"a café": A, "b": B}).encode("latin-1"),
    "joined by cat": fasta(a=A).rstrip() + "\ufeff" + fasta(b=B),
    "indented": textwrap.indent(CLEAN, "  "),
    "quoted by a spreadsheet": f'">a one, two"\n{A}\n>b\n{B}\n',
}


@pytest.mark.parametrize("kind", SAME_AS_CLEAN)
def test_reads_as_the_clean_file(kind):
    assert [(r.id, r.sequence) for r in read(SAME_AS_CLEAN[kind])] == [("a", A), ("b", B)]


@pytest.mark.parametrize(("name", "packed"), [("x.fa", True), ("x.fa.gz", False), ("x.xz", True)])
def test_content_decides_over_the_file_name(tmp_path, name, packed):
    (tmp_path / name).write_bytes(gzip.compress(CLEAN.encode()) if packed else CLEAN.encode())
    assert [r.sequence for r in read_fasta(tmp_path / name)] == [A, B]


def test_a_bare_sequence_is_one_record_even_above_a_header():
    assert [(r.id, r.sequence) for r in read(genbank_style(A))] == [("sequence_1", A)]
    assert [r.sequence for r in read(f"{A}\n>b\n{B}")] == [A, B]


@pytest.mark.parametrize("name", ["tx1.nNic", "007", "NA", "1e5", "=SUM(A1)", "<b>x</b>", "[red]x", "*x*", "基因"])
def test_ids_come_back_exactly(name):
    assert predict(f">{name} more\n{A}\n")["id"].tolist() == [name]


def test_repeated_and_missing_ids_are_told_apart():
    records = read(f"> seq 0\n{A}\n> seq 1\n{B}\n>seq#2\n{A}\n>\n{B}\n")
    assert [(r.id, r.sequence) for r in records] == [("seq", A), ("seq#2", B), ("seq#2#2", A), ("sequence_4", B)]
    assert records[3].notes == ("no id given",)


@pytest.mark.parametrize(
    ("sequence", "reason"),
    [
        ("", "no sequence"),
        ("N" * 400 + A, "mostly unknown"),
        ("MKWVTFISLLLLFSSAYSRGVFRRDTHKSEIAHRFKDLGEEHFKGLVLIAFSQYLQQCPFDEHVKLVNELTEFAK*", "protein"),
        ("ACGTACGT", "too short"),
        ("A" * 500, "too short"),
        (A + "?" + B, "not bases"),
        ("\n".join([A] * (2 * MAX_LENGTH // 300)), "genome"),
        (A * (4 * MAX_LENGTH // 300), "genome"),
    ],
    ids=lambda value: value[:12],
)
def test_unusable_records_get_a_skipped_row(sequence, reason):
    table = predict(fasta(first=A, bad=sequence, last=B))
    assert table["status"].tolist() == ["ok", "skipped", "ok"]
    assert table["length"].tolist() == [300, len(sequence.replace("\n", "")), 420]
    assert reason in table["note"][1]
    assert table["call"][1] == ""


@pytest.mark.parametrize("sequence", [bases(150), "GC" * 400, A + "N" * 100 + B], ids=["short", "repeat", "patchy"])
def test_doubtful_records_are_scored_with_low_confidence(sequence):
    row = predict(sequence).iloc[0]
    assert (row["status"], row["confidence"]) == ("ok", "low")
    assert row["note"].count(";") >= 1


def test_iupac_codes_are_unknown_bases():
    assert read(fasta(a=A + "RYn" + B))[0].sequence == A + "NNN" + B


def test_a_very_long_transcript_is_scored_whole():
    long = bases(205_000)
    table = predict({"whole": long, "other middle": long[:50_000] + "CT" * 50_000 + long[150_000:]})
    assert table["p_nucleus"][0] != table["p_nucleus"][1]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (gzip.compress(CLEAN.encode())[:-30], "cut off"),
        (gzip.compress(CLEAN.encode())[:20] + b"\xff" * 200, "damaged"),
        (f"@read1\n{A}\n+\n{'I' * 300}\n", "FASTQ"),
        (f"LOCUS       NR_1   300 bp  RNA\nORIGIN\n{genbank_style(A)}\n//", "GenBank"),
        ('chr1\tsrc\texon\t1\t9\t.\t+\t.\ttranscript_id "t";\n', "GTF"),
        (f"id,sequence\na,{A}\nb,{B}\n", "not FASTA"),
        (f"1\t{A}\n2\t{B}\n", "not FASTA"),
        (genbank_style(A[:5] + "?" + A), "not FASTA"),
        (">a\n>b\nACGT\n", "no usable sequence"),
    ],
    ids=lambda value: value if len(value) < 20 and isinstance(value, str) else "",
)
def test_bad_files_name_their_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


def test_reading_streams():
    stream = io.BytesIO(CLEAN.encode() * 20_000)
    next(read_records(stream))
    assert stream.tell() < len(stream.getvalue()) / 10


@given(
    st.lists(st.tuples(st.from_regex(r"[!#-~]{1,12}", fullmatch=True), st.integers(60, 300)), min_size=1, max_size=5),
    st.integers(1, 90),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n"]),
)
def test_any_layout_keeps_every_record(entries, width, newline):
    sequences = [bases(length, length) for _, length in entries]
    lines = [
        line
        for (name, _), sequence in zip(entries, sequences, strict=True)
        for line in (f">{name}", *textwrap.wrap(sequence, width))
    ]
    records = read(newline.join(lines))
    assert [r.sequence for r in records] == sequences
    assert len({r.id for r in records}) == len(entries)
    assert all(r.id.startswith(name) for r, (name, _) in zip(records, entries, strict=True))


@given(st.binary(max_size=200) | st.text(">ACGTN;@\n\r\t x", max_size=300).map(str.encode))
def test_any_bytes_give_records_or_an_input_error(data):
    try:
        records = list(read_fasta(io.BytesIO(data)))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(r.problem or set(r.sequence) <= set("ACGTN") for r in records)


@given(st.text("ACGT", min_size=60, max_size=120), st.integers(1, 300))
def test_a_tail_never_changes_what_is_read(sequence, tail):
    assert body_length(sequence + "A" * tail) == body_length(sequence)


@pytest.mark.parametrize("model", ["lncloc", "lnclsta", "deeplncrna"])
def test_a_tail_with_a_stray_base_leaves_the_score(model):
    scores = predict({"bare": B, "tail": B + "A" * 30, "stray": B + "A" * 40 + "G" + "A" * 40}, model=model)[
        "p_nucleus"
    ]
    assert scores.max() - scores.min() < 2e-4


G, T = "ENSG00000000007", "ENST00000000009"


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (f"{T}.2|{G}.1|-|-|ABC-201|ABC|900|lncRNA|", Metadata("ABC", G, T, "lncRNA", species="human")),
        (f"{T}.2|{G}.1|OTTHUMG1.1|OTTHUMT1.1|ABC-201|ABC|900|", Metadata("ABC", G, T, species="human")),
        (
            f"{T}.2|{G}.1|-|-|ABC-201|ABC|900|UTR5:1-60|CDS:61-600|",
            Metadata("ABC", G, T, "protein_coding", species="human"),
        ),
        (
            f"{T}.1 ncrna chromosome:GRCh38:X:5:90:-1 gene:{G}.3 gene_biotype:lncRNA "
            "transcript_biotype:retained_intron gene_symbol:ABC description:a gene",
            Metadata("ABC", G, T, "lncRNA", "X", "X", "human", "-"),
        ),
        (
            "NR_000001.1 Homo sapiens a (b) name (ABC), long non-coding RNA",
            Metadata("ABC", transcript_id="NR_000001", species="human"),
        ),
        (
            "NR_000001.1 Danio rerio a name (abc), long non-coding RNA",
            Metadata("abc", transcript_id="NR_000001", species="other"),
        ),
        (
            "mm39_knownGene_x range=chr2:5-90 5'pad=0 3'pad=0 strand=- repeatMasking=none",
            Metadata(chromosome="2", contig="chr2", species="mouse", strand="-"),
        ),
        (
            "tx CDS=1-9 loc:chr3|11-60|+ exons:11-20,41-60 segs:1-10,11-30",
            Metadata(chromosome="3", contig="chr3", strand="+", exons=((10, 20), (40, 60))),
        ),
        ("anything else", Metadata()),
    ],
)
def test_headers(header, expected):
    assert parse_header(header) == expected


def test_other_species_are_marked():
    assert "not validated for mouse" in predict(f">ENSMUST00000000001.1\n{A}")["note"][0]
