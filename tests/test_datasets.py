import hashlib
import json
from dataclasses import replace
from http.server import BaseHTTPRequestHandler

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from lncloc_core import DownloadError, advice, load_model, measurements, predict
from lncloc_core.cli.main import app
from lncloc_core.datasets import loaders, public, sources
from lncloc_core.datasets.folds import EXCLUDED, TEST, components, deal
from lncloc_core.datasets.homology import homolog_pairs
from lncloc_core.plots.overview import clustered_atlas
from lncloc_core.sequences.inputs import read_records
from lncloc_core.sequences.record import make_record
from tests import made_up_data
from tests.helpers import bases, fasta, free_port, serving, tsv
from tests.made_up_data import gene, transcript


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    """The real file list, pointed at made-up files on a local server. Yields the paths asked for."""
    made, content, asked = made_up_data.files(), {}, []

    class Files(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(content[self.path])

    with serving(Files) as address, pytest.MonkeyPatch.context() as patch:
        listed = []
        for source in sources.SOURCES:
            data = next(
                (
                    data
                    for (dataset, end), data in made.items()
                    if dataset == source.dataset and source.file.endswith(end)
                ),
                b"",
            )
            content[f"/{source.file}"] = data
            listed.append(replace(source, url=f"{address}/{source.file}", sha256=hashlib.sha256(data).hexdigest()))
        patch.setattr(sources, "SOURCES", listed)
        patch.setenv("LNCLOC_DATA", str(tmp_path_factory.mktemp("downloads")))
        yield asked
    for cached in (public.fold_table, public.load_dataset, loaders.lncatlas_measurements):
        cached.cache_clear()


def test_a_file_is_downloaded_once_and_again_if_damaged(downloads):
    path = sources.fetch("dm3loc", "Test0.txt")
    sources.fetch("dm3loc", "Test0.txt")
    assert downloads.count("/Test0.txt") == 1
    path.write_text("damaged")
    assert "NM_5" in sources.fetch("dm3loc", "Test0.txt").read_text()


@pytest.mark.parametrize(
    ("change", "cause"), [({"sha256": "0" * 64}, "checksum"), ({"url": "http://127.0.0.1:{}/x"}, "Check the network")]
)
def test_failed_downloads_keep_nothing(downloads, monkeypatch, change, cause):
    wrong = replace(sources.SOURCES[0], file="new", **{key: value.format(free_port()) for key, value in change.items()})
    monkeypatch.setattr(sources, "SOURCES", [wrong])
    with pytest.raises(DownloadError, match=cause):
        sources.fetch(wrong.dataset, "new")
    assert not wrong.path.exists()


def test_loaders(downloads):
    rnalight = {r.id: r.meta for r in loaders.rnalight()["record"]}
    assert (rnalight[transcript(7)].chromosome, rnalight[transcript(7)].exons) == ("X", ((100, 140), (840, 900)))
    assert (rnalight[transcript(21)].gene, rnalight[transcript(21)].gene_id) == ("NORAD", gene(21))
    assert len(loaders.lncatlas()) == 81
    assert loaders.lncatlas_measurements().loc[gene(0), "A549":"SK.N.SH"].mean() == pytest.approx(-3, abs=0.5)
    assert loaders.lnclsta_test()["label"].tolist() == ["exosome", "cytosol", "nucleus"]
    mrna = public.load_dataset("mrna")
    assert mrna.targets[:2].tolist() == [[0, 0, 1, 1, 1, 0], [1, 1, 0, 0, 0, 1]]
    assert mrna.column("fold").tolist() == [0, 1, 2, 3, 4] * 2


def test_test_genes_and_their_relatives_are_in_no_fold(downloads):
    table = public.fold_table()
    fold = {record.id: fold for record, fold in zip(table["record"], table["fold"], strict=True)}
    assert fold[transcript(0)] == TEST
    # A homolog, another isoform, the ortholog of the other test set's gene, and an exact copy of its row.
    assert {name for name in fold if fold[name] == EXCLUDED} == {transcript(10), gene(1), transcript(12), "NR_2000"}
    assert all(fold[gene(n)] == fold[transcript(n)] for n in range(100, 120))
    assert table[table["fold"] >= 0].groupby("group")["fold"].nunique().max() == 1
    for task in ("nucleus-cytoplasm", "five-compartments", "cell-lines"):
        assert EXCLUDED not in public.load_dataset(task).column("fold")


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_data_commands(downloads):
    run("data", "download", "lnclocator")
    assert set(tsv(run("data", "list")).query("dataset == 'lnclocator'")["cached"]) == {"yes"}
    assert set(tsv(run("data", "folds"))["fold"]) == {*"01234", "test", "excluded"}


def test_benchmark_and_weights_from_download_to_prediction(downloads, tmp_path):
    chosen = ("--task", "nucleus-cytoplasm", "--only", "lncloc", "-o", tmp_path)
    assert "Published" not in run("benchmark", "run", *chosen)
    run("benchmark", "run", *chosen, "--only", "majority", "--test")
    sets = {
        own["name"]: own["entrants"] for own in json.loads((tmp_path / "nucleus-cytoplasm.json").read_text())["sets"]
    }
    assert sets["Clear-cut genes"]["lncloc"]["metrics"]["auroc"][0] > 0.95
    assert sets["Clear-cut genes"]["majority"]["differences"]["auroc"][2] < -0.3
    assert sets["Published test set"]["RNAlight"]["confusion"] == [[2, 1], [1, 2]]
    run("benchmark", "weights", *chosen)
    model = load_model(tmp_path / "nucleus-cytoplasm" / "lncloc")
    assert model.card.metrics["Clear-cut genes"]["auroc"] == sets["Clear-cut genes"]["lncloc"]["metrics"]["auroc"]
    table = predict({f"G{n}": made_up_data.sequence(n) for n in (0, 1, 10, 20)}, model=model)
    assert table["call"].tolist() == ["nucleus", "cytoplasm", "nucleus", "nucleus"]
    assert table["note"].tolist() == ["", "", "", "gene was in the training set"]


def test_a_measurement_outranks_a_prediction(downloads):
    records = list(
        read_records(fasta(**{"G2": bases(300), f"x gene:{gene(3)}": bases(300), "G4 Mus musculus": bases(300)}))
    )
    measured = measurements.measured_indices(records)
    table = advice.with_advice(predict(records).assign(call="cytoplasm", confidence=["high", "low", "low"]), measured)
    assert table["knockdown"].tolist() == ["antisense oligo", "siRNA", "unsure"]
    assert "alike" in advice.knockdown("nucleus", "high", -1.0)
    assert "neither" in advice.knockdown("nucleus", "low")
    assert [np.shape(trace.z)[0] for trace in clustered_atlas(measurements.atlas_overview(), measured).data[-2:]] == [
        2,
        180,
    ]


def mutated(sequence, rate, seed):
    generator = np.random.default_rng(seed)
    return "".join(
        generator.choice([b for b in "ACGT" if b != base]) if generator.random() < rate else base for base in sequence
    )


def test_homology_finds_diverged_copies_and_families_but_not_shared_repeats():
    original, repeat = bases(1500, 1), bases(200, 2)
    sequences = [original, mutated(original, 0.15, 0), bases(3000, 3) + original[:900], original[::-1]]
    sequences += [bases(900, 100 + n) + repeat for n in range(40)] + [
        mutated(bases(400, 4), 0.01, n) for n in range(80)
    ]
    groups = components(len(sequences), homolog_pairs([make_record("", sequence) for sequence in sequences]))
    assert len(set(groups[:3])) == len(set(groups[44:])) == 1
    assert len(set(groups)) == 1 + 1 + 40 + 1


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 2)), min_size=1, max_size=80))
def test_no_group_crosses_a_split(rows):
    groups, strata = np.array(rows).T
    folds = deal(groups, strata)
    assert all(len(set(folds[groups == group])) == 1 for group in groups)
    assert len(set(folds)) == min(5, len(set(groups)))
