import os
import subprocess
import sys
import time

import pandas as pd
import pytest
from distributed import Client

from lncloc_core import explain, predict
from lncloc_core.parallel import Workers
from lncloc_core.sequences.record import make_record
from lncloc_core.training.crossval import Entrant, Run, fit_folds
from tests.helpers import ROOT, bases, free_port


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers, each its own process, on loopback."""
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path)]
    options = {"cwd": ROOT, "env": os.environ | {"PYTHONPATH": str(ROOT)}, "stderr": subprocess.DEVNULL}
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *command, *local], **options)
        for command in (["scheduler", "--port", str(port)], worker, worker)
    ]
    try:
        with Client(address, timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
            yield address, processes, client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_no_row_is_lost_or_repeated_when_a_worker_dies(cluster, planted_data):
    address, processes, client = cluster
    sequences = [bases(300, seed) for seed in range(97)]
    records = [make_record(f"t{n}", sequences[n % 97]) for n in range(12_000)]

    def with_a_death():
        for number, record in enumerate(records):
            if number == 2100:  # four pieces are out, and neither worker has finished loading lncloc
                while not any((busy := client.processing()).values()):
                    time.sleep(0.01)
                victim = next(worker for worker, tasks in busy.items() if tasks)
                pid = client.run(os.getpid, workers=[victim])[victim]
                next(process for process in processes if process.pid == pid).kill()
            yield record

    pd.testing.assert_frame_equal(predict(with_a_death(), scheduler=address), predict(records))
    assert len(client.nthreads()) == 1
    pd.testing.assert_frame_equal(explain(records[:40], scheduler=address), explain(records[:40]), atol=2e-5)
    entrant = Entrant("length", "length")
    for there, here in zip(
        *(fit_folds(entrant, planted_data, Run(workers=Workers(scheduler=where))) for where in (address, None)),
        strict=True,
    ):
        assert there["scores"] == pytest.approx(here["scores"])


def test_input_is_read_only_a_little_ahead():
    items = iter(range(1000))
    results = Workers(2).map(abs, items)
    assert [next(results) for _ in range(3)] == [0, 1, 2]
    assert next(items) < 20
