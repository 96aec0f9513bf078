import os
import subprocess
import sys
import zipfile

import requests

from lncloc_core import predict
from lncloc_core.tables import to_tsv
from tests.helpers import LNCLOC, ROOT, bases, lncloc, running_app


def test_the_wheel_works_from_an_empty_folder(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = wheel.namelist()
        wheel.extractall(tmp_path / "site")
        assert (
            "lncloc = lncloc_core.cli.main:main"
            in wheel.read(next(name for name in names if name.endswith("entry_points.txt"))).decode()
        )
    wanted = [
        ROOT / "app.py",
        ROOT / ".streamlit" / "config.toml",
        *ROOT.glob("pages/*.py"),
        *ROOT.glob("weights/*/*/*"),
        *ROOT.glob("benchmarks/results/*"),
    ]
    assert {name for name in names if "/bundle/" in name} == {
        f"lncloc_core/bundle/{path.relative_to(ROOT).as_posix()}" for path in wanted
    }
    assert not [name for name in names if "__pycache__" in name or not name.startswith("lncloc")]

    empty, environment = tmp_path / "empty", {"PYTHONPATH": str(tmp_path / "site")}
    empty.mkdir()
    options = {"cwd": empty, "env": os.environ | environment}
    assert lncloc("predict", "-", input=bases(400), **options).stdout == to_tsv(predict(bases(400)))
    opening = (
        "from lncloc_core.locations import APP; from streamlit.testing.v1 import AppTest; "
        "print(APP, AppTest.from_file(str(APP), default_timeout=120).run().dataframe[0].value['id'][0])"
    )
    printed = subprocess.run([sys.executable, "-c", opening], capture_output=True, text=True, **options).stdout
    assert printed.split() == [str(tmp_path / "site" / "lncloc_core" / "bundle" / "app.py"), "Malat1"]
    with running_app([*LNCLOC, "app", "--port"], cwd=empty, **environment) as address:
        assert requests.get(address, timeout=10).ok
