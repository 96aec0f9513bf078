import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.tables import DOCUMENTS, refreshed
from lncloc_core import load_model
from lncloc_core.evaluation.results import read_result
from lncloc_core.tasks import TASKS
from tests.helpers import ROOT


def blocks(document, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / document).read_text(), re.DOTALL)


def words(text):
    return [float(word) if re.fullmatch(r"-?\d\.\d+", word) else word for word in text.split()]


@pytest.mark.parametrize("document", ["README.md", "docs/tutorial.md"])
def test_commands_and_code_run(document, tmp_path):
    """All but the set-up lines, which CI runs to get here, and the servers, which have tests of their own."""
    (tmp_path / "lncloc_core").mkdir()
    (tmp_path / "lncloc_core" / "sequences").symlink_to(ROOT / "lncloc_core" / "sequences")
    lines = [
        line
        for block in blocks(document, "sh")
        for line in block.splitlines()
        if not re.match("make|pip|source|lncloc app", line)
    ]
    assert lines and blocks(document, "python")
    options = {
        "cwd": tmp_path,
        "env": os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"},
    }
    printed = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", "\n".join(lines)],
        check=True,
        stdout=subprocess.PIPE,
        text=True,
        **options,
    ).stdout
    for shown in blocks(document, "text"):
        wanted, got = words(shown), words(printed)
        assert any(got[at : at + len(wanted)] == pytest.approx(wanted, abs=2e-4) for at in range(len(got))), shown
    subprocess.run([sys.executable, "-P", "-c", "\n".join(blocks(document, "python"))], check=True, **options)


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda path: path.name)
def test_figures_are_those_of_the_result_files(document):
    assert refreshed(document.read_text()) == document.read_text()


@pytest.mark.parametrize("task", TASKS)
def test_the_default_model_s_card_agrees_with_the_benchmark(task):
    name, figures = next(iter(load_model(task=task).card.metrics.items()))
    measured = next(own for own in read_result(task)["sets"] if own["name"] == name)
    assert figures == {"rows": measured["rows"], **measured["entrants"][TASKS[task].default_model]["metrics"]}


def test_links_lead_somewhere():
    for document in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", document.read_text()):
            assert (document.parent / target).exists(), f"{document.name}: {target}"
