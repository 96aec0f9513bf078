import math

import numpy as np
import pytest
import torch
from captum.attr import Occlusion

from lncloc_core import InputError, edit, explain, explain_features, load_model, predict, shortest_deletions
from lncloc_core.evaluation.planted import MOTIF, planted_rows
from lncloc_core.evaluation.trust import deletion_effects
from lncloc_core.explanation.api import METHODS, Method
from lncloc_core.explanation.constructs import construct
from lncloc_core.explanation.export import bedgraph
from lncloc_core.explanation.landmarks import landmarks
from lncloc_core.explanation.mutagenesis import mutagenise
from lncloc_core.explanation.occlusion import occlude
from lncloc_core.explanation.shapley import shap_segments
from lncloc_core.explanation.track import is_solid
from lncloc_core.models.storage import shipped_models
from lncloc_core.plots.print import letters_svg
from lncloc_core.plots.tracks import thinned
from lncloc_core.sequences.record import make_record
from lncloc_core.tasks import TASKS
from tests.helpers import bases

SHIPPED = [(task, name) for task in TASKS for name in shipped_models(task)]
POSITIVES = planted_rows(20, {"with": MOTIF}, seed=5, lengths=(100, 160))


def evidence(model, sequences):
    """Whole forward passes."""
    return model.evidence(model.network.score([make_record("x", sequence) for sequence in sequences]))[:, 0]


def plain_captum(model, sequence, window, stride, label):
    def forward(masks):
        masked = [
            "".join(base if kept else "N" for base, kept in zip(sequence, mask.tolist(), strict=True)) for mask in masks
        ]
        return torch.from_numpy(evidence(model, masked))

    return Occlusion(forward).attribute(
        torch.ones(1, len(sequence)), (window,), (stride,), target=label, perturbations_per_eval=64
    )[0]


@pytest.mark.parametrize(("task", "name"), SHIPPED)
def test_occlusion_equals_plain_captum(task, name):
    model, sequence = load_model(name, task), bases(100) + "ATG" + "GCC" * 70 + "TAA" + bases(337, 1)
    track = occlude(model, make_record("x", sequence), 15, 10)
    np.testing.assert_allclose(track.per_base[:, 0, 1], plain_captum(model, sequence, 15, 10, 1), atol=1e-4)
    assert np.abs(track.per_base).max() > 2e-3


@pytest.mark.parametrize(
    ("length", "window", "stride"), [(1400, 15, 5), (1291, 15, 5), (700, 7, 2), (300, 1, 1), (401, 40, 40), (90, 90, 5)]
)
def test_occlusion_equals_plain_captum_across_blocks(length, window, stride):
    model, sequence = load_model(), bases(length)
    track = occlude(model, make_record("x", sequence), window, stride)
    if window < length:
        np.testing.assert_allclose(track.per_base[:, 0, 0], plain_captum(model, sequence, window, stride, 0), atol=2e-5)
    assert (track.starts[0], track.ends[-1]) == (0, length)


@pytest.mark.parametrize(("task", "name"), SHIPPED)
def test_mutagenesis_equals_a_plain_loop_up_to_and_into_the_tail(task, name):
    model, sequence = load_model(name, task), bases(1200) + "ATGGCCTGGTAN" + "AAATC" + "A" * 8
    table = mutagenise(model, make_record("x", sequence), (1195, len(sequence))).table(0)
    mutants = [sequence[: row.start - 1] + row.alt + sequence[row.start :] for row in table.itertuples()]
    np.testing.assert_allclose(
        table["score"], evidence(model, [sequence])[0, 0] - evidence(model, mutants)[:, 0], atol=1e-4
    )
    assert len(table) == 31 * 3 + 1
    assert all(sequence[row.start - 1] == row.ref != row.alt for row in table.itertuples())


def test_a_score_is_the_change_in_the_predicted_log_odds():
    sequence = bases(300)
    row = explain(sequence, window=60, stride=60).iloc[1]
    before, after = predict([sequence, sequence[:60] + "N" * 60 + sequence[120:]])["p_nucleus"]
    assert (row["start"], row["end"]) == (61, 120)
    assert row["score"] == pytest.approx(math.log(before / (1 - before)) - math.log(after / (1 - after)), abs=2e-3)
    assert explain(sequence, label="Cytoplasm", window=60, stride=60)["score"][1] == -row["score"]


@pytest.mark.parametrize("method", ["occlusion", "shap"])
def test_the_tail_keeps_its_positions_and_scores_zero(method):
    table = explain(bases(300) + "A" * 100, method=method, segments=8)
    assert table["end"].iloc[-1] == 400
    assert not table.query("start > 300")["score"].any()


def test_shap_equals_exact_shapley_values():
    from itertools import permutations

    model, sequence = load_model(), bases(400)

    def worth(kept):
        record = make_record("x", sequence).with_sequence(
            "".join(sequence[100 * n : 100 * n + 100] if n in kept else "N" * 100 for n in range(4))
        )
        return model.evidence(model.network.score([record]))[0, 0, 0]

    exact = [
        np.mean(
            [worth(order[: order.index(n) + 1]) - worth(order[: order.index(n)]) for order in permutations(range(4))]
        )
        for n in range(4)
    ]
    np.testing.assert_allclose(shap_segments(model, make_record("x", sequence), 4).scores[:, 0, 0], exact, atol=1e-4)


def test_shap_is_seeded_dense_and_adds_up():
    model, record = load_model(task="five-compartments"), make_record("x", bases(900))
    first, again, other = (shap_segments(model, record, 30, 400, seed) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first.scores, again.scores)
    assert not np.array_equal(first.scores, other.scores)
    assert np.count_nonzero(first.scores[:, 0, 0]) == 30
    np.testing.assert_allclose(
        first.background[0] + first.scores[:, 0].sum(axis=0), evidence(model, [record.sequence])[0], atol=1e-4
    )


@pytest.mark.parametrize("method", METHODS)
def test_the_top_region_is_the_planted_motif(planted_model, method):
    hits = 0
    for record, start in zip(POSITIVES["record"], POSITIVES["start"], strict=True):
        top = Method(method, segments=12, samples=100).track(planted_model, record).regions(0).iloc[0]
        hits += top["score"] > 0 and top["start"] <= start + len(MOTIF) and top["end"] > start
    assert hits >= 18


def test_feature_values_name_the_motif_s_words(planted_model):
    if planted_model.card.family == "lnclsta":
        with pytest.raises(InputError, match="not k-mer features"):
            explain_features(POSITIVES["record"][0], model=planted_model)
        return
    table = explain_features(list(POSITIVES["record"][:4]), model=planted_model).query("level != ''")
    assert all(word in MOTIF.replace("T", "U") for word in table.groupby("feature")["score"].sum().nlargest(3).index)


def test_the_best_short_deletion_is_on_the_motif(planted_model):
    record, start = POSITIVES["record"][0], POSITIVES["start"][0]
    row = shortest_deletions(record, model=planted_model).iloc[0]
    assert row["start"] <= start + len(MOTIF) and row["end"] > start and row["change"] < 0
    assert edit(record, row["start"], row["end"], model=planted_model)["p_with"][1] == pytest.approx(
        row["p_with"], abs=2e-4
    )


def test_deleting_top_regions_beats_random_ones():
    model = load_model()
    tracks = [occlude(model, make_record("x", bases(1500, seed))) for seed in range(5)]
    top, random = np.mean([deletion_effects(model, track, np.random.default_rng(0)) for track in tracks], axis=0)
    assert top > 2 * random > 0


def test_constructs():
    record = make_record("x", bases(100))
    s = record.sequence
    assert construct(record, 11, 20).sequence == s[:10] + s[20:]
    assert construct(record, 11, 20, "gu c").sequence == s[:10] + "GTC" + s[20:]
    assert construct(record, 0, bases="CC").sequence == "CC" + s
    assert construct(record, 100, bases="CC").sequence == s + "CC"
    assert edit(record, 1, 90)["status"].tolist() == ["ok", "skipped"]


def test_regions_can_be_kept_to_a_range():
    regions = occlude(load_model(), make_record("x", bases(3000))).regions(0, span=(701, 2900))
    assert len(regions) == 8 and regions["start"].min() >= 701 and regions["end"].max() <= 2900
    deletions = shortest_deletions(bases(3000), span=(701, 900))
    assert len(deletions) and deletions["start"].min() >= 701 and deletions["end"].max() <= 900


def test_solid_needs_several_members_that_agree():
    assert is_solid(np.array([[1, 1.2, 0.8], [1, 2.1, -0.1], [-1, -0.6, -1.4]])).tolist() == [True, False, True]
    assert not is_solid(np.array([[1.0, 1.0]])).any()


def test_landmarks():
    marks = landmarks(make_record("x", "GTCTGATCCGTA" * 5 + "AGCCC" + "GTCTGATCCGTA" * 5 + "CA" * 20 + bases(60)))
    assert marks.query("name == 'BORG-pentamer'")[["start", "end"]].to_numpy().tolist()[0] == [61, 65]
    ((start, end),) = marks.query("name == 'low complexity'")[["start", "end"]].to_numpy()
    assert 120 <= start <= 126 and 165 <= end <= 171


def test_bedgraph_is_zero_based_and_a_long_plot_keeps_its_peak():
    track = occlude(load_model(), make_record("x", bases(9000)), 10, 10)
    assert bedgraph(track, 0).splitlines()[1].split("\t") == ["x", "0", "10", f"{track.table(0)['score'][0]:g}"]
    x, scores = thinned(track, 0, 100)
    assert len(x) <= 100 and np.abs(scores[:, 0]).max() == np.abs(track.per_base[:, 0, 0]).max()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda s: explain(s, window=500), "longer than"),
        (lambda s: explain(s, window=5, stride=9), "at most the window"),
        (lambda s: explain(s, label="golgi"), "Known: nucleus, cytoplasm"),
        (lambda s: explain(s, method="lime"), "Known: occlusion"),
        (lambda s: explain(s, method="shap", samples=10), "samples"),
        (lambda s: explain(s * 1001), "limit"),
        (lambda s: edit(s, 290, 310), "not inside"),
        (lambda s: edit(s, 5, 9, "hello"), "only A, C, G"),
        (lambda s: edit([s, s], 5, 9), "one sequence"),
        (lambda s: letters_svg(occlude(load_model(), make_record("x", s)), 0, 280, 320), "not inside"),
    ],
)
def test_clear_refusals(call, cause):
    with pytest.raises(InputError, match=cause):
        call(bases(300))


def test_a_record_without_a_track_is_reported():
    with pytest.warns(UserWarning, match="bad cannot be explained"):
        assert set(explain({"bad": "ACGT", "good": bases(200)})["id"]) == {"good"}
