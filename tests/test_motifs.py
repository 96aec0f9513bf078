import numpy as np
import pytest
from Bio.Seq import reverse_complement

from lncloc_core import InputError, find_motifs
from lncloc_core.encoders.known_motifs import KNOWN_MOTIFS
from lncloc_core.encoders.pwm import Motif
from lncloc_core.evaluation.motif_survey import has_word
from lncloc_core.evaluation.planted import MOTIF, planted_rows
from lncloc_core.motifs.api import class_motifs, sample
from lncloc_core.motifs.describe import as_motif, nearest, similarity
from lncloc_core.motifs.routes import enriched_motifs, seqlet_motifs
from lncloc_core.sequences.record import make_record
from tests.helpers import bases

RNA = MOTIF.replace("T", "U")


def test_a_motif_and_its_reverse_complement_come_back_as_two():
    rows = planted_rows(200, {"forward": MOTIF, "reverse": reverse_complement(MOTIF)}, lengths=(100, 900))
    classes = {label: (rows["label"] == label).to_numpy() for label in ("forward", "reverse")}
    (forward,), (reverse,) = (class_motifs(list(rows["record"]), classes, label) for label in classes)
    assert (as_motif(forward).consensus, as_motif(reverse).consensus) == (RNA, "GCGUACUAGC")
    assert forward["shares"]["forward"] == 1 and forward["shares"]["reverse"] < 0.05
    assert 100 <= sum(forward["positions"]) <= 110


@pytest.mark.parametrize("route", ["occlusion", "shap", "enrichment"])
def test_discovery_returns_the_planted_motif_first(planted_model, route):
    rows = planted_rows(80, {"with": MOTIF, "without": ""}, seed=3, lengths=(100, 160))
    first = find_motifs(list(rows["record"]), model=planted_model, method=route)[0]
    assert similarity(first, Motif.from_consensus("", RNA)) > 0.9
    assert first.name == ("with-enriched-1" if route == "enrichment" else "with-positive-1")


@pytest.mark.parametrize("seed", range(3))
def test_no_motif_is_made_up_from_length_or_noise(seed):
    generator = np.random.default_rng(seed)
    longer = np.arange(300) % 2 == 0
    lengths = (np.where(longer, 1500, 500) * generator.lognormal(0, 0.5, 300)).astype(int)
    records = [make_record("", bases(length, 1000 * seed + n)) for n, length in enumerate(lengths)]
    assert enriched_motifs(records, longer, "x") == []
    assert seqlet_motifs(records, [generator.normal(size=length) for length in lengths], "x") == []


def test_copies_count_once():
    records = [make_record(str(n), bases(400, min(n, 5)) + bases(20, n)) for n in range(30)]
    assert len(sample(records, 10**6)) == 6


def test_enrichment_needs_two_classes():
    with pytest.raises(InputError, match="compares nucleus with the rest"):
        find_motifs(bases(500), method="enrichment")


def test_the_nearest_known_motif_is_on_the_same_strand():
    assert nearest(Motif.from_consensus("", "CUGUAAAUA"), KNOWN_MOTIFS).startswith("Pumilio")
    assert nearest(Motif.from_consensus("", "GGGCU"), KNOWN_MOTIFS[:1]) == "none close"


def test_words_are_found_with_one_mismatch_but_not_two():
    assert [
        has_word(make_record("", bases(80) + word + bases(80)), "CTCAGCCTCCC")
        for word in ("CTCAGCCTGCC", "CTGAGCCTGCC")
    ] == [True, False]
