import io
import shutil
import subprocess

import numpy as np
import pytest
from Bio.Seq import reverse_complement
from hypothesis import given
from hypothesis import strategies as st

from lncloc_core import InputError, load_model, predict, read_annotation
from lncloc_core.explanation.export import bedgraph
from lncloc_core.explanation.occlusion import occlude
from lncloc_core.plots.overview import share_by_group
from lncloc_core.sequences.fasta import read_fasta
from lncloc_core.transcriptome import annotated, filtered
from tests.helpers import bases, lncloc, tsv

CHROMOSOMES = {"chr1": bases(3000, 1), "chr2": bases(2000, 2)}
TRANSCRIPTS = {
    "plus": ("chr1", "+", [(101, 300), (501, 650)], "lincRNA"),
    "minus": ("chr1", "-", [(2001, 2200), (1001, 1100), (1501, 1600)], "antisense"),
    "single": ("chr2", "-", [(1601, 2000)], "lincRNA"),
}


def gtf(transcripts=TRANSCRIPTS):
    return "".join(
        f'{chromosome}\tx\texon\t{start}\t{end}\t.\t{strand}\t.\tgene_id "g{name}"; '
        f'transcript_id "{name}"; gene_name "{name.upper()}"; gene_type "{biotype}";\n'
        for name, (chromosome, strand, exons, biotype) in transcripts.items()
        for start, end in exons
    )


def gff3():
    lines = ["##gff-version 3"]
    for name, (chromosome, strand, exons, biotype) in TRANSCRIPTS.items():
        whole = min(exons)[0], max(exons)[1]
        features = [
            ("gene", whole, f"ID=g{name};Name={name.upper()};biotype={biotype}"),
            ("lnc_RNA", whole, f"ID={name};Parent=g{name}"),
        ]
        for kind, (start, end), attributes in features + [("exon", exon, f"Parent={name}") for exon in exons]:
            lines.append(f"{chromosome}\tx\t{kind}\t{start}\t{end}\t.\t{strand}\t.\t{attributes}")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def genome(tmp_path_factory):
    path = tmp_path_factory.mktemp("genome") / "genome.fa"
    wrapped = {
        name: "\n".join(s[i : i + 50].lower() if i % 200 else s[i : i + 50] for i in range(0, len(s), 50))
        for name, s in CHROMOSOMES.items()
    }
    path.write_text("".join(f">{name} made up\n{lines}\n" for name, lines in wrapped.items()))
    return path


def read(text, genome):
    return list(read_annotation(io.BytesIO(text.encode()), genome))


def expected(chromosome, strand, exons, _=None):
    spliced = "".join(CHROMOSOMES[chromosome][start - 1 : end] for start, end in sorted(exons))
    return reverse_complement(spliced) if strand == "-" else spliced


@pytest.mark.parametrize(
    "text",
    [gtf(), gff3(), "\ufeff#!title\n\n" + gtf().replace("\n", "\r\n"), gtf().replace("chr", "")],
    ids=["gtf", "gff3", "windows", "no chr"],
)
def test_spliced_on_the_right_strand_with_metadata(text, genome):
    found = [(r.id, r.sequence, r.meta.gene, r.meta.biotype, r.meta.contig) for r in read(text, genome)]
    assert found == [(name, expected(*own), name.upper(), own[3], own[0]) for name, own in TRANSCRIPTS.items()]
    assert list(genome.parent.iterdir()) == [genome]


@pytest.mark.skipif(not shutil.which("gffread"), reason="gffread is not installed")
@pytest.mark.parametrize("text", [gtf(), gff3()], ids=["gtf", "gff3"])
def test_sequences_and_exons_equal_gffread_s(text, genome, tmp_path):
    shutil.copy(genome, tmp_path)
    (tmp_path / "a.gff").write_text(text)
    subprocess.run(
        ["gffread", "-W", "-w", "out.fa", "-g", "genome.fa", "a.gff"], cwd=tmp_path, check=True, capture_output=True
    )
    theirs, ours = (
        {r.id: (r.sequence, r.meta.exons, r.meta.strand) for r in records}
        for records in (read_fasta(tmp_path / "out.fa"), read(text, genome))
    )
    assert ours == theirs


@given(
    borders=st.lists(st.integers(1, 29), min_size=2, max_size=10, unique=True),
    strand=st.sampled_from("+-"),
    order=st.randoms(),
)
def test_exons_in_any_order(genome, borders, strand, order):
    borders = sorted(borders)
    exons = [(100 * start, 100 * end) for start, end in zip(borders[::2], borders[1::2], strict=False)]
    order.shuffle(exons)
    assert read(gtf({"t": ("chr1", strand, exons, "x")}), genome)[0].sequence == expected("chr1", strand, exons)


@pytest.mark.parametrize(
    ("own", "reason"),
    [
        (("chr9", "+", [(1, 300)]), "no sequence named"),
        (("chr2", "+", [(1801, 2100)]), "past the end"),
        (("chr2", ".", [(1, 300)]), "strand"),
        (("chr2", "+", [(1, 300), (200, 400)]), "overlap"),
    ],
)
def test_transcripts_that_cannot_be_spliced_are_skipped(own, reason, genome):
    assert reason in read(gtf({"t": (*own, "x")}), genome)[0].problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (">a\nACGT\n", "line 1: not GTF"),
        ("# nothing\n", "no exon"),
        (gtf().replace("transcript_id", "name"), "transcript_id"),
    ],
)
def test_bad_annotations(text, cause, genome):
    with pytest.raises(InputError, match=cause):
        read(text, genome)


def test_genome_bedgraph_follows_exons_and_strand(genome):
    track = occlude(load_model(), read(gtf(), genome)[1], 1, 1)
    values = np.full(3000, np.nan)
    for _, start, end, score in (line.split("\t") for line in bedgraph(track, 0, genome=True).splitlines()[1:]):
        values[int(start) : int(end)] = float(score)
    assert np.flatnonzero(~np.isnan(values)).tolist() == [*range(1000, 1100), *range(1500, 1600), *range(2000, 2200)]
    np.testing.assert_allclose(values[[2199, 2000, 1599, 1000]], track.per_base[[0, 199, 200, 399], 0, 0], atol=1e-5)


def test_the_command_passes_exons_to_the_model_that_takes_them(genome):
    bare = {name: expected(*own) for name, own in TRANSCRIPTS.items()}
    plain, exons = (
        tsv(lncloc("predict", "-", "--genome", genome, "--model", name, input=gtf()).stdout)["p_nucleus"]
        for name in ("lncloc", "lncloc-exons")
    )
    assert plain.tolist() == predict(bare)["p_nucleus"].tolist()
    assert np.sign(exons - predict(bare, model="lncloc-exons")["p_nucleus"]).tolist() == [-1, -1, 1]


def test_transcriptome_groups_search_and_filters(genome):
    records = read(gtf(), genome)
    table, choices = annotated(predict(records).assign(call=["nucleus", "nucleus", "cytoplasm"]), records)
    assert choices == {"biotype": ["antisense", "lincRNA"], "chromosome": ["1", "2"]}
    assert filtered(table, "US", {"biotype": ["lincRNA"], "call": []})["id"].tolist() == ["plus"]
    assert filtered(table, "(", {}).empty
    bars = share_by_group(table["call"] == "nucleus", table["biotype"], "nucleus", load_model().task).data[0]
    assert dict(zip(bars.x, bars.y, strict=True)) == {"antisense": 100, "lincRNA": 50}
