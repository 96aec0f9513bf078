"""The folders in `format_1` were trained on made-up sequences. Never regenerate them: they stand for users' own."""

import pytest

from lncloc_core import predict
from lncloc_core.evaluation.planted import MOTIF
from tests.helpers import ROOT, bases

SEQUENCES = [
    bases(300),
    bases(60, 1) + MOTIF + bases(60, 2),
    bases(50, 3) + "ATG" + "GCN" * 60 + "TAA" + bases(90, 4) + "A" * 30,
]
SCORES = {
    "lncloc": [0.0518, 0.9976, 0.5925],
    "lnclsta": [0.3013, 0.9842, 0.6588],
    "deeplncrna": [0.0112, 0.9519, 0.0113],
}


@pytest.mark.parametrize("name", SCORES)
def test_format_1_models_open_and_score_as_they_did(name):
    assert predict(SEQUENCES, model=ROOT / "tests" / "format_1" / name)["p_with"].tolist() == pytest.approx(
        SCORES[name], abs=3e-4
    )
