import io
import re
from collections import Counter

import numpy as np
import pytest
from Bio import motifs as bio_motifs
from hypothesis import given
from hypothesis import strategies as st

from lncloc_core import InputError
from lncloc_core.encoders.deeplncrna import Features
from lncloc_core.encoders.kmers import kmer_counts, kmer_names
from lncloc_core.encoders.known_motifs import KNOWN_MOTIFS
from lncloc_core.encoders.meme import format_meme, read_meme
from lncloc_core.encoders.orf import longest_orf
from lncloc_core.encoders.profile import EditedProfiles, profiles
from lncloc_core.encoders.pwm import Motif
from lncloc_core.sequences.record import Metadata, make_record, to_codes
from tests.helpers import bases


@given(st.text("ACGTN", max_size=80), st.integers(1, 4))
def test_kmer_counts(sequence, k):
    counted = Counter(sequence.replace("T", "U")[i : i + k] for i in range(len(sequence)))
    assert kmer_counts(to_codes(sequence), k).tolist() == [counted[name] for name in kmer_names(k)]


CODONS = st.lists(st.sampled_from(["ATG", "TAA", "TGA", "GCC", "TGG", "CAG", "A", "NT"]), min_size=25, max_size=70).map(
    "".join
)


@given(CODONS)
def test_longest_orf_against_a_regular_expression(sequence):
    start, end = longest_orf(to_codes(sequence))
    assert end - start == max(map(len, re.findall(r"(?=(ATG(?:(?!TAA|TAG|TGA)...)*))", sequence)), default=0)


@given(CODONS, st.integers(1, 12), st.booleans())
def test_edited_profiles_equal_whole_ones(sequence, width, coding):
    codes = to_codes(sequence)
    starts = np.repeat(np.arange(len(codes) - width + 1), 5)
    fills = (np.arange(len(starts)) % 5).astype(np.uint8)
    whole = [
        np.r_[codes[:start], [fill] * width, codes[start + width :]].astype(np.uint8)
        for start, fill in zip(starts, fills, strict=True)
    ]
    np.testing.assert_allclose(
        EditedProfiles(codes, coding)(starts, starts + width, fills), profiles(whole, coding), atol=1e-6
    )


def test_hits_agree_with_biopython():
    counts = np.random.default_rng(0).dirichlet([0.3] * 4, 6)
    sequence = bases(20_000)
    pssm = (
        bio_motifs.Motif("ACGT", counts=dict(zip("ACGT", counts.T.tolist(), strict=True)))
        .counts.normalize(0.01)
        .log_odds()
    )
    expected = [position for position, _ in pssm.search(sequence, 0.8 * pssm.max, both=False)]
    assert len(expected) > 3
    assert Motif("m", counts).hits(to_codes(sequence)).tolist() == expected


def test_hits_are_on_the_sense_strand_and_never_on_n():
    assert Motif.from_consensus("m", "AGCCC").hits(to_codes("GGGCTTTAGCCCTTAGNCC")).tolist() == [7]


def test_deeplncrna_features():
    features = Features(KNOWN_MOTIFS, biotype=True, chromosome=True)
    known = make_record("a", "AGCCCT" * 20, Metadata(biotype="sense_intronic", chromosome="X"))
    row, bare = (
        dict(zip(features.names, values, strict=True)) for values in features.of([known, make_record("b", bases(99))])
    )
    assert Counter(features.groups.tolist()) == {"k-mers": 1360, "motifs": len(KNOWN_MOTIFS), "genomic": 28}
    assert (row["BORG-pentamer"], row["sense"], row["antisense"], row["chrX"], row["chr1"]) == (20, 1, 0, 1, 0)
    assert row["CC"] == pytest.approx(40 / 119)
    assert np.isnan(bare["chrX"])


def test_meme_output_is_read_by_biopython_and_by_us():
    text = format_meme([Motif("m 1", Motif.from_consensus("", "UGUANAUA").matrix, sites=400)])
    assert str(bio_motifs.parse(io.StringIO(text), "minimal")[0].degenerate_consensus).replace("T", "U") == "UGUANAUA"
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n\r\n"), text.rstrip()):
        assert [(m.name, m.consensus) for m in read_meme(io.BytesIO(saved.encode()))] == [("m_1", "UGUANAUA")]


@pytest.mark.parametrize(
    "text",
    ["hello", "MOTIF a\nletter-probability matrix: w= 2\n1 0 0 0\n", "MOTIF a\nletter-probability matrix:\n1 0 0\n"],
)
def test_bad_meme_files(text):
    with pytest.raises(InputError, match="motif"):
        read_meme(io.BytesIO(text.encode()))
