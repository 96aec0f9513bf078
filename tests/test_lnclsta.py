import math

import numpy as np
import pytest
import torch

from lncloc_core import load_model
from lncloc_core.models.layers import drop
from lncloc_core.models.lnclsta.config import LnclstaConfig
from lncloc_core.models.lnclsta.module import LnclstaModule
from lncloc_core.sequences.record import make_record, to_codes
from lncloc_core.training.losses import task_loss
from lncloc_core.training.recipes import ABLATIONS
from tests.helpers import bases
from tests.literal_lnclsta import literal_logits

SEQUENCES = [bases(60), bases(514, 1), bases(700, 2) + "NNNNNNN" + bases(600, 3), bases(5003, 4)]


@pytest.mark.parametrize("training", [False, True])
def test_fast_path_matches_the_literal_one_in_outputs_and_gradients(training):
    torch.manual_seed(0)
    module = LnclstaModule(LnclstaConfig(dropout=0, attention_dropout=0), 5).train(training)
    results = []
    for forward in (lambda: module([to_codes(s) for s in SEQUENCES]), lambda: literal_logits(module, SEQUENCES)):
        module.zero_grad()
        logits = forward()
        task_loss("single", logits, torch.eye(5)[:4], gamma=2).backward()
        results.append(
            {"logits": logits.detach()} | {name: value.grad.clone() for name, value in module.named_parameters()}
        )
    for name, fast in results[0].items():
        literal = results[1][name]
        assert (fast - literal).norm() <= 2e-3 * literal.norm() + 2e-6, name


def test_shipped_weights_score_as_the_literal_network_does():
    network = load_model("lnclsta", "five-compartments").network
    fast = network.score([make_record("x", sequence) for sequence in SEQUENCES])[:, 0]
    np.testing.assert_allclose(fast, literal_logits(network.modules[0], SEQUENCES), atol=2e-4)


@pytest.mark.parametrize("name", [name for name in ABLATIONS if name != "cross-entropy"])
def test_each_ablation_removes_weights_and_still_trains(name):
    def size(module):
        return sum(value.numel() for value in module.parameters())

    module = LnclstaModule(LnclstaConfig(**ABLATIONS[name]), 5)
    module([to_codes(s) for s in SEQUENCES[:2]]).sum().backward()
    assert size(module) < size(LnclstaModule(LnclstaConfig(), 5))
    assert all(value.grad is not None for value in module.parameters())


def test_focal_loss_known_answers():
    logits = torch.tensor([[math.log(3), 0.0]])
    assert task_loss("single", logits, torch.tensor([[1.0, 0]]), 2) == pytest.approx(-(0.25**2) * math.log(0.75))
    assert task_loss("single", logits, torch.tensor([[0.0, 1]])) == pytest.approx(-math.log(0.25))
    expected = (-0.4 * 0.25**2 * math.log(0.75) - 0.1 * 0.5**2 * math.log(0.5)) / 2
    assert task_loss("multi", logits, torch.tensor([[1.0, 0]]), 2, torch.tensor([0.4, 0.9])) == pytest.approx(expected)
    assert task_loss("numeric", logits, torch.tensor([[math.nan, 2.0]])) == 4


def test_dropout_keeps_its_rate_and_the_mean():
    torch.manual_seed(0)
    dropped = drop(torch.ones(200_001), 0.65)
    assert (dropped == 0).float().mean() == pytest.approx(0.65, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.02)
