import gzip
import io
import re
import signal
import subprocess
import sys
import time

import openpyxl
import pytest

from lncloc_core import explain, predict
from lncloc_core.evaluation.planted import MOTIF, planted_rows
from lncloc_core.tables import to_tsv, to_xlsx
from tests.helpers import LNCLOC, ROOT, as_table, bases, fasta, free_port, lncloc, tsv

TEXT = fasta(**{"007": bases(400), "empty": "", "=SUM(A1)": bases(500, 1), '[red]<b>"x"</b>': bases(300, 2)})
MANY = fasta(**{f"t{n}": bases(300, n % 50) for n in range(4000)})


@pytest.fixture
def given(tmp_path):
    (tmp_path / "in.fa").write_text(TEXT)
    return tmp_path / "in.fa"


@pytest.mark.parametrize(
    ("task", "columns"),
    [
        ("nucleus-cytoplasm", "p_nucleus p_cytoplasm"),
        ("mrna", "p_nucleus p_exosome p_cytosol p_ribosome p_membrane p_er"),
    ],
)
def test_predict_writes_the_api_s_table(given, task, columns):
    done = lncloc("predict", given, "--task", task)
    assert done.stdout == to_tsv(predict(given, task))
    assert done.stdout.splitlines()[0].split() == f"id length status call confidence {columns} note".split()
    assert [line.split("\t")[0] for line in done.stdout.splitlines()[1:]] == re.findall(">(.+)\n", TEXT)
    assert "3 scored, 1 skipped" in done.stderr


def test_gzip_through_a_pipe_and_jobs_change_nothing():
    outputs = [
        subprocess.run(
            [*LNCLOC, "predict", "-", "--jobs", jobs], input=gzip.compress(MANY.encode()), capture_output=True, cwd=ROOT
        ).stdout
        for jobs in "13"
    ]
    assert outputs[0] == outputs[1]
    assert tsv(outputs[0].decode())["id"].tolist() == [f"t{n}" for n in range(4000)]


def test_explain_writes_the_api_s_table(given):
    done = lncloc("explain", given, "--method", "mutagenesis")
    with pytest.warns(UserWarning):
        assert done.stdout == to_tsv(explain(given, method="mutagenesis"))
    assert done.stdout.splitlines()[0] == "id\tstart\tend\tscore\tref\talt"
    assert "empty cannot be explained" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("predict missing.fa --model nonsense", "Cannot read missing.fa"),
        ("predict {} --task golgi", "Known: nucleus-cytoplasm, five-compartments, mrna, cell-lines"),
        ("predict {} --model nonsense", "Known: lncloc, "),
        ("predict {} --model docs", "not a whole model folder"),
        ("predict {} -o {}", "also the input"),
        ("predict {} -o no/such/folder/out.tsv", "Cannot write"),
        ("predict {} -o /dev/full", "No space left"),
        ("explain {} --label golgi", "Known: nucleus, cytoplasm"),
        ("explain {} --id nobody", "no record with the id nobody"),
        ("explain {} --id 007 --window 9999", "longer than 007"),
        ("train {} -o tests", "not empty"),
    ],
)
def test_errors_are_one_line(given, arguments, cause):
    done = lncloc(*arguments.replace("{}", str(given)).split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr
    assert given.read_text() == TEXT


def test_an_absent_scheduler(given):
    done = lncloc("predict", given, "--scheduler", f"tcp://127.0.0.1:{free_port()}")
    assert done.returncode == 1 and "No Dask scheduler" in done.stderr


@pytest.fixture
def earlier(tmp_path):
    """An earlier result, which must still be alone and unchanged when the test ends."""
    (tmp_path / "out").mkdir()
    path = tmp_path / "out" / "result.tsv"
    path.write_text("earlier")
    yield path
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text() == "earlier"


def test_a_late_error_leaves_the_earlier_result(tmp_path, earlier):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(MANY.encode())[:-500])
    assert "cut off" in lncloc("predict", tmp_path / "cut.gz", "-o", earlier).stderr


def test_a_full_disk_leaves_the_earlier_result(earlier):
    import resource

    done = lncloc(
        "predict",
        "-",
        "-o",
        earlier,
        input=MANY,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert (done.returncode, done.stderr) == (1, "Error: File too large.\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_earlier_result(earlier, number):
    options = {
        "stdin": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    }
    with subprocess.Popen([*LNCLOC, "predict", "-", "-o", earlier], cwd=ROOT, **options) as process:
        process.stdin.write(MANY.encode())
        while len(list(earlier.parent.iterdir())) == 1:
            time.sleep(0.05)
        process.send_signal(number)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 128 + number


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "many.fa").write_text(MANY)
    with subprocess.Popen(
        [*LNCLOC, "predict", tmp_path / "many.fa"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=ROOT
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_train_then_predict_explain_and_find_motifs(tmp_path):
    rows = planted_rows(120, {"Held": MOTIF * 2, "Free": ""}, lengths=(210, 260))
    as_table(rows).rename(columns={"label": "where"}).to_csv(tmp_path / "own.csv", sep=";", index=False)
    done = lncloc(
        "train", tmp_path / "own.csv", "-o", tmp_path / "model", "--label-column", "where", "--set", "subnets=1"
    )
    scores = tsv(done.stdout).set_index("Model")["AUROC"].str[:5].astype(float)
    assert scores["lncloc"] > 0.95 and scores["svm"] > 0.9 and scores["majority"] < 0.6
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "own.csv"]
    fresh = fasta(
        **{r.id: r.sequence for r in planted_rows(40, {"held": MOTIF * 2, "free": ""}, 9, (210, 260))["record"]}
    )
    assert (
        tsv(lncloc("predict", "-", "--model", tmp_path / "model", input=fresh).stdout)["call"].tolist()[:4]
        == ["held", "free"] * 2
    )
    meme = lncloc("motifs", "-", "--model", tmp_path / "model", "--label", "held", input=fresh).stdout
    assert "GUACGC" in re.search("MOTIF held-positive-1 (.*)", meme)[1]


def test_no_motif_is_said_plainly(given):
    done = lncloc("motifs", given)
    assert "MOTIF" not in done.stdout and "No motif stands out" in done.stderr


def test_the_report_is_self_contained_and_shows_ids_as_text(given):
    page = lncloc("report", given).stdout
    assert "[red]&lt;b&gt;&#34;x&#34;&lt;/b&gt;" in page and "<b>" not in page
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"] * 3
    assert "no sequence" in page and "<h2>Methods</h2>" in page


def test_a_workbook_keeps_ids_as_text():
    ids = ["007", "=SUM(A1)", "{=1+1}", "1e5", "http://x.y"]
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx(predict(dict.fromkeys(ids, bases(300)) | {"bad": ""})))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:6]] == [(name, "s") for name in ids]
    assert (sheet["B2"].value, sheet["F7"].value) == (300, None)


@pytest.mark.parametrize(
    ("code", "absent"),
    [("import lncloc_core.cli.main", "numpy"), ("import lncloc_core; lncloc_core.predict('ACGGT' * 50)", "torch")],
)
def test_heavy_libraries_load_only_when_needed(code, absent):
    subprocess.run(
        [sys.executable, "-c", f"{code}; import sys; assert {absent!r} not in sys.modules"], check=True, cwd=ROOT
    )
