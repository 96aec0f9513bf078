import gzip

import pytest
from streamlit.testing.v1 import AppTest

from lncloc_core.errors import InputError
from lncloc_core.locations import WEIGHTS
from lncloc_core.sequences.record import make_record
from lncloc_core.tasks import TASKS
from lncloc_core.widgets import workspace
from lncloc_core.widgets.page import PAGES
from tests.helpers import ROOT, bases, fasta


def opened(page, task="nucleus-cytoplasm"):
    """A page by direct link, which skips app.py."""
    app = AppTest.from_file(str(ROOT / "pages" / f"{page}.py"), default_timeout=120)
    app.session_state["task"] = task
    return healthy(app.run())


def healthy(app):
    assert not app.exception and not app.error
    return app


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def upload(app, *contents):
    return (
        app.file_uploader(key="uploads")
        .set_value([(f"{n}.fa", content, "text/plain") for n, content in enumerate(contents)])
        .run()
    )


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_on_a_result(page, task):
    app = opened(page, task)
    assert len(app.dataframe[0].value) if page == "edit" else app.get("plotly_chart")


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("page", ["explain", "motifs", "benchmarks"])
def test_every_view_of_a_page(page, task):
    app = opened(page, task)
    for depth in reversed(range(len(app.segmented_control))):
        for option in app.segmented_control[depth].options:
            healthy(app.segmented_control[depth].set_value(option).run())
            assert app.get("plotly_chart") or app.dataframe or app.button or app.file_uploader


def test_uploads_keep_every_record_and_a_bad_file_loses_nothing():
    app = upload(opened("predict"), fasta(a=bases(300), empty="").encode(), gzip.compress(fasta(a=bases(400)).encode()))
    shown = healthy(app).dataframe[0].value
    assert shown[["id", "length", "status"]].to_numpy().tolist() == [
        ["a", 300, "ok"],
        ["empty", 0, "skipped"],
        ["a#2", 400, "ok"],
    ]
    upload(app, b"@read\nACGT\n+\nIIII\n")
    assert "FASTQ" in app.error[0].value
    assert app.dataframe[0].value.equals(shown)


def test_pasted_text_is_never_a_path():
    app = opened("predict")
    app.text_area(key="pasted").set_value(str(ROOT / "lncloc_core" / "sequences" / "examples.fa"))
    assert "holds no RNA" in labelled(app.button, "Predict").click().run().error[0].value
    app.text_area(key="pasted").set_value(bases(250).lower())
    assert labelled(app.button, "Predict").click().run().dataframe[0].value["length"].tolist() == [250]


def test_a_bad_window_or_range_gets_a_message():
    app = opened("explain")
    assert "not inside Malat1" in labelled(app.number_input, "From").set_value(99_999).run().error[0].value
    assert "longer than Malat1" in app.number_input(key="window").set_value(50_000).run().error[0].value


def test_a_construct_is_predicted_beside_its_original():
    app = opened("edit")
    labelled(app.number_input, "From").set_value(101).run()
    labelled(app.number_input, "To (of 6,983)").set_value(200).run()
    table = healthy(labelled(app.button, "Add construct").click().run()).dataframe[-1].value
    assert table[["id", "length"]].to_numpy().tolist() == [["Malat1", 6983], ["Malat1:del101-200", 6883]]


def test_an_uploaded_model_is_used():
    app = opened("predict")
    app.selectbox(key="task").set_value("own").run()
    files = [
        (path.name, path.read_bytes(), "application/octet-stream") for path in (WEIGHTS / "mrna" / "lncloc").iterdir()
    ]
    assert "p_membrane" in healthy(app.file_uploader(key="model_files").set_value(files).run()).dataframe[0].value


def test_a_labelled_table_gets_the_benchmark_views():
    app = opened("benchmarks")
    app.segmented_control[0].set_value("Your labelled sequences").run()
    table = "id,sequence,label\n" + "".join(
        f"{n},{bases(300, n)},{('Nucleus', 'cytoplasm')[n % 2]}\n" for n in range(12)
    )
    healthy(app.file_uploader[0].set_value(("own.csv", table.encode(), "text/csv")).run())
    assert {"lncloc", "lnclsta", "deeplncrna"} <= set(app.dataframe[0].value["Model"])


def test_too_many_records_are_refused_at_the_limit(monkeypatch):
    monkeypatch.setattr(workspace, "MAX_RECORDS", 3)
    records = iter([make_record("x", bases(100))] * 10)
    with pytest.raises(InputError, match="lncloc predict"):
        workspace.within_limits(records)
    assert len(list(records)) == 6


def test_an_upload_that_unpacks_past_the_limit_is_refused(monkeypatch):
    app = opened("predict")
    monkeypatch.setattr(workspace, "MAX_CHARACTERS", 2000)
    packed = gzip.compress(b"\n" * 5000 + fasta(a=bases(300)).encode())
    assert "unpacks to more than" in upload(app, packed).error[0].value


def test_an_annotation_with_its_genome():
    app = opened("predict")
    annotation = 'c\tx\texon\t11\t310\t.\t-\t.\ttranscript_id "t";\n'
    app.file_uploader(key="annotation").set_value(("a.gtf.gz", gzip.compress(annotation.encode()), "text/plain"))
    app.file_uploader(key="genome").set_value(("g.fa", fasta(c=bases(400)).encode(), "text/plain"))
    shown = healthy(labelled(app.button, "Splice and predict").click().run()).dataframe[0].value
    assert shown[["id", "length"]].to_numpy().tolist() == [["t", 300]]
