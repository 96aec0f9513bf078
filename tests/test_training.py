import io
import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from lncloc_core import InputError, ModelError, load_model, predict, train
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.datasets.folds import TEST
from lncloc_core.datasets.table import training_dataset
from lncloc_core.encoders.meme import format_meme
from lncloc_core.encoders.pwm import Motif
from lncloc_core.evaluation.benchmark import grid_search
from lncloc_core.evaluation.building import fit_model
from lncloc_core.evaluation.planted import MOTIF, planted_rows
from lncloc_core.models.network import family
from lncloc_core.models.storage import save_model
from lncloc_core.parallel import Workers
from lncloc_core.sequences.record import Metadata
from lncloc_core.tasks import Task
from lncloc_core.training.baselines import BASELINES
from lncloc_core.training.crossval import Entrant, Run, cross_validate, fit_folds
from lncloc_core.training.members import fit_member
from lncloc_core.training.recipes import configure, parse_settings
from tests.conftest import QUICK, SMALL_LNCLSTA
from tests.helpers import as_table

FRESH = planted_rows(400, {"with": MOTIF, "without": ""}, seed=1, lengths=(100, 160))


def fresh_auroc(model):
    return roc_auc_score(FRESH["label"] == "with", predict(list(FRESH["record"]), model=model)["p_with"])


def test_each_model_learns_a_planted_signal(planted_model):
    assert fresh_auroc(planted_model) > 0.85
    assert planted_model.card.metrics["Grouped cross-validation"]["auroc"][0] > 0.85


@pytest.mark.parametrize("name", QUICK)
def test_each_model_is_at_chance_on_shuffled_labels(name, planted_data):
    shuffled = replace(planted_data, targets=np.random.default_rng(0).permutation(planted_data.targets))
    model = fit_model(Entrant(name, name, settings=QUICK[name], folds=(0, 1)), shuffled, Run())
    assert 0.4 < model.card.metrics["Grouped cross-validation"]["auroc"][0] < 0.6
    assert model.calibration.skilled == [False, False]


@pytest.mark.parametrize("kind", ["multi", "numeric"])
@pytest.mark.parametrize("name", QUICK)
def test_each_model_trains_on_the_other_kinds_of_task(name, kind, planted_data):
    targets = planted_data.targets.copy()
    if kind == "numeric":
        targets[::3, 1] = np.nan
    data = Dataset(Task("custom", kind, ("a", "b")), planted_data.rows, targets)
    config = configure(name, "custom", QUICK[name])
    scores = family(name)(config, [fit_member(name, config, data, 0)], 2).score(list(FRESH["record"]))[:, 0]
    assert (
        roc_auc_score(FRESH["label"] == "with", scores[:, 0])
        > 0.8
        > 0.2
        > roc_auc_score(FRESH["label"] == "with", scores[:, 1])
    )


@pytest.mark.parametrize("name", BASELINES)
def test_baselines_learn_only_what_their_features_hold(name):
    data = training_dataset(planted_rows(400, {"with": MOTIF * 2, "without": ""}, lengths=(100, 160)))
    outcome = cross_validate(Entrant(name, name, folds=(0, 1)), data, Run())
    auroc = roc_auc_score(data.targets[outcome.scored, 0], outcome.verdicts.values[outcome.scored, 0])
    assert 0.35 < auroc < 0.65 if name in ("majority", "length", "species") else auroc > 0.85


def test_a_saved_model_gives_the_same_scores(planted_model, tmp_path):
    save_model(planted_model, tmp_path / "model")
    records = list(FRESH["record"][:40])
    assert predict(records, model=tmp_path / "model").equals(predict(records, model=planted_model))
    assert sorted(path.name for path in (tmp_path / "model").iterdir()) == ["card.json", "weights.safetensors"]


def test_a_score_does_not_depend_on_its_batch(planted_model):
    records = list(FRESH["record"][:40])
    alone = np.concatenate([planted_model.network.score([record]) for record in records])
    np.testing.assert_allclose(planted_model.network.score(records), alone, atol=2e-5)


def test_training_genes_are_noted(planted_model, planted_data):
    notes = predict([planted_data.records[0], FRESH["record"][0]], model=planted_model)["note"]
    assert ["training set" in note for note in notes] == [True, False]


@pytest.mark.parametrize("name", QUICK)
def test_a_stopped_fit_resumes_to_the_same_weights(name, planted_data, tmp_path):
    config = configure(name, "custom", QUICK[name] | {"epochs": 4})
    messages = []

    def stop_at_second(message, _):
        messages.append(message)
        if len(messages) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit_member(name, config, planted_data, 0, fits=tmp_path, progress=stop_at_second)
    resumed = fit_member(name, config, planted_data, 0, fits=tmp_path, progress=stop_at_second)
    unbroken = fit_member(name, config, planted_data, 0)
    for key, value in unbroken.items():
        np.testing.assert_array_equal(resumed[key], value, key)
    assert name == "deeplncrna" or messages[2].startswith("epoch 3")
    fit_member(
        name, config, planted_data, 0, fits=tmp_path, progress=lambda *_: pytest.fail("a finished fit ran again")
    )


def test_held_out_and_test_labels_never_reach_a_fit(planted_data):
    folds = np.where(np.arange(len(planted_data)) < 100, TEST, planted_data.column("fold"))
    data = replace(planted_data, rows=planted_data.rows.assign(fold=folds))
    flipped = replace(data, targets=np.where((folds <= 0)[:, None], 1 - data.targets, data.targets))
    config = configure("lncloc", "custom", QUICK["lncloc"])
    np.testing.assert_array_equal(*(fit_member("lncloc", config, rows, 0)["ridge"] for rows in (data, flipped)))


def test_folds_run_the_same_in_other_processes(planted_data):
    entrant = Entrant("x", "logistic-regression", folds=(0, 1))
    for here, there in zip(
        *(fit_folds(entrant, planted_data, Run(workers=Workers(jobs))) for jobs in (1, 2)), strict=True
    ):
        np.testing.assert_allclose(here["scores"], there["scores"], atol=1e-3)


def test_exons_are_used_when_given_and_not_needed(planted_data):
    spliced = Metadata(exons=((0, 5), (9, 20))), Metadata(exons=((0, 20),))
    noise = np.random.default_rng(0).permutation(planted_data.targets)
    records = [
        replace(record, meta=spliced[int(row[0])]) for record, row in zip(planted_data.records, noise, strict=True)
    ]
    data = Dataset(planted_data.task, planted_data.rows.assign(record=records), noise)
    model = fit_model(Entrant("m", "lncloc", settings={"exons": True, "subnets": 2}, folds=(0,)), data, Run())
    two, one, unknown = model.judge([replace(FRESH["record"][0], meta=meta) for meta in (*spliced, Metadata())]).values[
        :, 0
    ]
    assert two < 0.1 and one > 0.9 and two < unknown < one


def test_deeplncrna_keeps_its_own_motifs(planted_data, tmp_path):
    (tmp_path / "own.meme").write_text(format_meme([Motif.from_consensus("planted", MOTIF)]))
    settings = {"trials": 1, "motifs": str(tmp_path / "own.meme")}
    save_model(
        fit_model(Entrant("m", "deeplncrna", settings=settings, folds=(0,)), planted_data, Run()), tmp_path / "model"
    )
    (tmp_path / "own.meme").unlink()
    network = load_model(tmp_path / "model").network
    assert network.features.names[network.importance().argmax()] == "planted"
    assert network.importance().sum() == pytest.approx(1)


def test_the_grid_search_ranks_its_trials():
    data = training_dataset(planted_rows(30, {"with": MOTIF, "without": ""}))
    table = grid_search(data, 2, Run(), SMALL_LNCLSTA | {"epochs": 1})
    assert table["validation_loss"].is_monotonic_increasing
    assert len(table.drop(columns="validation_loss").astype(str).drop_duplicates()) == 2


def test_several_labels_from_a_table():
    rows = planted_rows(
        240, {"a": MOTIF * 2, "b": "CACACACATTTTTTTTTT", "A; b": MOTIF * 2 + "CACATTTTT"}, lengths=(100, 160)
    )
    model = train(io.BytesIO(as_table(rows).to_csv(index=False).encode()), settings={"subnets": 1})
    assert (model.task.kind, model.task.labels) == ("multi", ("a", "b"))
    assert predict(rows["record"][2], model=model)["call"][0] == "a;b"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"epoch": 3}, "Known: "),
        ({"epochs": "many"}, "like 16"),
        ({"epochs": 0}, "above 0"),
        ({"dropout": 1}, "below 1"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(InputError, match=cause):
        configure("lncloc", "custom", settings)


def test_settings_as_typed():
    typed = ["epochs=3", "kernels=[3,7]", "attention=false", "motifs=my motifs.meme"]
    assert parse_settings(typed) == {"epochs": 3, "kernels": [3, 7], "attention": False, "motifs": "my motifs.meme"}


def rewrite_card(folder, **changes):
    card = json.loads((folder / "card.json").read_text())
    (folder / "card.json").write_text(json.dumps(card | changes))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "weights.safetensors").unlink(), "not a whole model"),
        (lambda folder: (folder / "weights.safetensors").write_bytes(b"x"), "checksum"),
        (lambda folder: (folder / "card.json").write_text("{"), "damaged"),
        (lambda folder: rewrite_card(folder, config={"coding": True}), "damaged"),
        (lambda folder: rewrite_card(folder, format_version=2), "Upgrade"),
    ],
)
def test_damaged_model_folders(tmp_path, damage, cause):
    save_model(load_model(), tmp_path / "model")
    damage(tmp_path / "model")
    with pytest.raises(ModelError, match=cause):
        load_model(tmp_path / "model")


def test_saving_never_overwrites(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not empty"):
        save_model(load_model(), tmp_path)


def test_a_folder_named_like_a_shipped_model_is_not_passed_over(planted_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(planted_model, tmp_path / "lncloc")
    with pytest.raises(ModelError, match="both a shipped model and a folder"):
        load_model("lncloc")
    assert (load_model("./lncloc").task.name, load_model().task.name) == ("custom", "nucleus-cytoplasm")
