import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax
from scipy.stats import spearmanr
from sklearn import metrics as sk

from lncloc_core.datasets.dataset import Dataset
from lncloc_core.evaluation.benchmark import four_classes
from lncloc_core.evaluation.metrics import calibration_error, measure, resamples, spearman
from lncloc_core.evaluation.summary import summarise
from lncloc_core.models.calibration import Verdicts
from lncloc_core.sequences.record import Metadata, Record
from lncloc_core.tasks import TASKS, Task
from lncloc_core.training.calibration import cross_fit, fit_calibration


def dataset(kind, targets, species=None):
    count = len(targets)
    records = [Record("", "", 0, Metadata(species=name)) for name in (species or [""] * count)]
    rows = pd.DataFrame({"record": records, "group": range(count), "fold": np.arange(count) % 5, "source": "table"})
    return Dataset(Task("custom", kind, tuple("abcde"[: targets.shape[1]])), rows, targets.astype(np.float32))


def single(classes, count=300, seed=0):
    generator = np.random.default_rng(seed)
    truth = generator.integers(classes, size=count)
    values = softmax((np.eye(classes)[truth] + generator.normal(size=(count, classes))).round(), axis=1).round(6)
    return truth, Verdicts(values, np.eye(classes, dtype=bool)[values.argmax(axis=1)], np.zeros(count, int))


@pytest.mark.parametrize("classes", [2, 5])
def test_one_label_metrics_equal_scikit_learn_on_every_resample(classes):
    truth, verdicts = single(classes)
    weights = resamples(np.arange(len(truth)) // 2, 3)
    overall, _ = measure(dataset("single", np.eye(classes)[truth]), verdicts, weights)
    for number, row in enumerate(weights):
        picked = np.repeat(np.arange(len(truth)), row.astype(int))
        real, values = truth[picked], verdicts.values[picked]
        called, hot = values.argmax(axis=1), np.eye(classes)[real]
        expected = {
            "accuracy": sk.accuracy_score(real, called),
            "macro_f1": sk.f1_score(real, called, average="macro"),
            "macro_precision": sk.precision_score(real, called, average="macro"),
            "macro_recall": sk.recall_score(real, called, average="macro"),
            "mcc": sk.matthews_corrcoef(real, called),
            "auroc": sk.roc_auc_score(hot, values),
            "auprc": sk.average_precision_score(hot, values),
            "micro_auroc": sk.roc_auc_score(hot, values, average="micro"),
            "micro_auprc": sk.average_precision_score(hot, values, average="micro"),
        }
        if classes == 2:
            expected |= {
                "sensitivity": sk.recall_score(real, called, pos_label=0),
                "specificity": sk.recall_score(real, called),
            }
        assert {name: overall[name][number] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_several_label_metrics_equal_scikit_learn():
    generator = np.random.default_rng(0)
    truth = generator.random((200, 3)) < [0.2, 0.5, 0.8]
    values = expit(truth + generator.normal(size=truth.shape))
    _, each = measure(dataset("multi", truth), Verdicts(values, values > 0.6, np.zeros(200, int)), np.ones((1, 200)))
    assert each["auroc"][0] == pytest.approx(sk.roc_auc_score(truth, values, average=None))
    assert each["mcc"][0] == pytest.approx(
        [sk.matthews_corrcoef(*pair) for pair in zip(truth.T, values.T > 0.6, strict=True)]
    )


def test_weighted_spearman_equals_scipy_on_repeated_rows():
    generator = np.random.default_rng(0)
    x, weights = generator.integers(9, size=80).astype(float), generator.integers(3, size=80)
    y = x + generator.normal(size=80) * 3
    y[5] = np.nan
    expected = spearmanr(np.repeat(x, weights), np.repeat(y, weights), nan_policy="omit")[0]
    assert spearman(x, y, weights[None])[0] == pytest.approx(expected)


def test_calibration_error_known_answer():
    chances, happened = np.array([0.25] * 4 + [0.95] * 4), np.array([1, 0, 0, 0, 1, 1, 1, 0])
    assert calibration_error(chances, happened, np.ones((1, 8)))[0] == pytest.approx(0.1)


def test_summary_intervals_differences_and_confusion():
    truth, verdicts = single(2, 1000)
    result = summarise("x", dataset("single", np.eye(2)[truth]), {"a": ("model", verdicts), "b": ("model", verdicts)})[
        "entrants"
    ]["b"]
    value, low, high = result["metrics"]["accuracy"]
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(value * (1 - value) / 1000), rel=0.2)
    assert result["differences"]["auroc"] == [0, 0, 0]
    assert result["confusion"] == sk.confusion_matrix(truth, verdicts.values.argmax(axis=1)).tolist()


def test_four_classes_count_cytosol_as_cytoplasm():
    data = Dataset(TASKS["five-compartments"], pd.DataFrame(index=range(2)), np.eye(5)[[2, 4]])
    merged, entrants = four_classes(
        data, {"m": ("model", Verdicts(np.eye(5)[[1, 2]], np.eye(5, dtype=bool)[[1, 2]], np.zeros(2)))}
    )
    assert merged.targets.argmax(axis=1).tolist() == [1, 3]
    assert entrants["m"][1].calls(merged.task) == ["cytoplasm", "cytoplasm"]


def test_calibration_recovers_the_true_chances():
    generator = np.random.default_rng(0)
    logits = generator.normal(size=20_000)
    first = generator.random(20_000) < expit(logits)
    data, raw = dataset("single", np.c_[first, ~first]), np.c_[4 * logits + 3, np.zeros(20_000)]
    calibration = fit_calibration(data, raw)
    assert np.abs(calibration.judge(data.task, raw).values[:, 0] - expit(logits)).max() < 0.02
    assert calibration.skilled == [True, True]


def test_cross_fitting_never_uses_a_fold_s_own_labels():
    truth, verdicts = single(2)
    own = np.arange(len(truth)) % 5 == 0
    judged = [
        cross_fit(dataset("single", np.eye(2)[labels]), verdicts.values, np.ones(len(truth), bool)).values
        for labels in (truth, truth ^ own)
    ]
    np.testing.assert_array_equal(judged[0][own], judged[1][own])
    assert not np.allclose(judged[0][~own], judged[1][~own])


def test_telling_species_apart_is_not_skill_and_gives_no_confidence():
    generator = np.random.default_rng(0)
    human = np.arange(600) % 2 == 0
    first = generator.random(600) < np.where(human, 0.9, 0.1)
    data = dataset("single", np.c_[first, ~first], np.where(human, "human", "mouse").tolist())
    raw = np.c_[human + generator.normal(size=600) / 20, np.zeros(600)]
    verdicts = fit_calibration(data, raw).judge(data.task, raw)
    assert verdicts.values.max(axis=1).min() > 0.75
    assert not verdicts.tiers.any()
