import pytest
from hypothesis import settings

from lncloc_core.datasets.table import training_dataset
from lncloc_core.evaluation.building import fit_model
from lncloc_core.evaluation.planted import MOTIF, planted_rows
from lncloc_core.training.crossval import Entrant, Run

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

SMALL_LNCLSTA = {
    "kernels": (5,),
    "channels": (32, 32, 16),
    "pools": (32, 16, 8),
    "heads": 2,
    "learning_rate": 3e-3,
    "epochs": 12,
    "dropout": 0.1,
}
QUICK = {"lncloc": {"subnets": 2}, "lnclsta": SMALL_LNCLSTA, "deeplncrna": {"trials": 2}}


@pytest.fixture(scope="session", autouse=True)
def empty_cache(tmp_path_factory):
    """No test sees the developer's downloads."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LNCLOC_DATA", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def planted_data():
    return training_dataset(planted_rows(1000, {"with": MOTIF, "without": ""}, lengths=(100, 160)))


@pytest.fixture(scope="session", params=list(QUICK))
def planted_model(request, planted_data):
    return fit_model(
        Entrant(request.param, request.param, settings=QUICK[request.param], folds=(0, 1)), planted_data, Run()
    )
