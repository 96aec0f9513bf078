"""What can be predicted. A task is data: its labels, its kind, its datasets and its default model."""

from dataclasses import dataclass
from typing import Literal

from lncloc_core.errors import require_known

Kind = Literal["single", "multi", "numeric"]

DEFAULT_TASK = "nucleus-cytoplasm"

# The lncATLAS index is log2(cytoplasm / nucleus).
NUCLEAR_BELOW = -2.0
CYTOPLASMIC_ABOVE = 0.0
MIDPOINT = (NUCLEAR_BELOW + CYTOPLASMIC_ABOVE) / 2

ORDINARY = "lncatlas"
"""The dataset whose genes were not picked for a clear-cut measurement."""

CELL_LINES = (
    "A549", "GM12878", "H1.hESC", "HT1080", "HUVEC", "HeLa.S3", "HepG2", "IMR.90",
    "K562", "MCF.7", "NCI.H460", "NHEK", "SK.MEL.5", "SK.N.DZ", "SK.N.SH",
)  # fmt: skip


@dataclass(frozen=True)
class Task:
    """One question about a transcript: one label (`single`), several (`multi`) or a number for each label."""

    name: str
    kind: Kind
    labels: tuple[str, ...]
    title: str = "Your own labels"
    datasets: tuple[str, ...] = ()
    default_model: str = "lncloc"

    @property
    def columns(self) -> list[str]:
        """Names of the score columns in a prediction table."""
        prefix = "rci" if self.kind == "numeric" else "p"
        return [f"{prefix}_{label}" for label in self.labels]

    @property
    def outcomes(self) -> tuple[str, ...]:
        """What can be called: the labels or, for an index, the side on which its mean falls."""
        return ("nucleus", "cytoplasm") if self.kind == "numeric" else self.labels

    @property
    def unit(self) -> str:
        """What an attribution is a change in."""
        return "index" if self.kind == "numeric" else "log-odds"

    def label_index(self, label: str) -> int:
        """Position of a label, in any letter case."""
        return self.labels.index(require_known("label", label, self.labels))


TASKS = {
    task.name: task
    for task in (
        Task(DEFAULT_TASK, "single", ("nucleus", "cytoplasm"), "Nucleus or cytoplasm", ("rnalight", "lncatlas")),
        Task(
            "five-compartments",
            "single",
            ("nucleus", "cytoplasm", "cytosol", "ribosome", "exosome"),
            "Five compartments",
            ("lnclocator", "lnclsta_test"),
        ),
        Task(
            "mrna",
            "multi",
            ("nucleus", "exosome", "cytosol", "ribosome", "membrane", "er"),
            "mRNA, six compartments",
            ("dm3loc",),
        ),
        Task("cell-lines", "numeric", CELL_LINES, "Index in 15 cell lines", ("lncatlas", "rnalight")),
    )
}


def get_task(name: str) -> Task:
    """Look up a built-in task by name."""
    return TASKS[require_known("task", name, TASKS)]


def measured_as(index: float) -> str:
    """Word a measured lncATLAS index."""
    if index < NUCLEAR_BELOW:
        return "nuclear"
    return "cytoplasmic" if index > CYTOPLASMIC_ABOVE else "in both"
