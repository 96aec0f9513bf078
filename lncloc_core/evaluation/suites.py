"""For each built-in task: who takes part, on which rows they are compared, and what its cards must say."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lncloc_core.arrays import Array
from lncloc_core.datasets.dataset import Dataset
from lncloc_core.datasets.folds import TEST
from lncloc_core.training.baselines import BASELINES
from lncloc_core.training.crossval import Entrant
from lncloc_core.training.recipes import ABLATIONS

Rows = Callable[[Dataset], Array]

TEST_SET = "Published test set"
FIRST_FOLD = "The authors' first fold"


def _held_out(source: str, species: str = "", fold: int | None = None, longer: int = 0) -> Rows:
    def pick(data: Dataset) -> Array:
        folds = data.column("fold")
        own = np.array([species in ("", record.meta.species) and record.length > longer for record in data.records])
        picked: Array = own & (data.column("source") == source) & (folds >= 0 if fold is None else folds == fold)
        return picked

    return pick


def _test_rows(data: Dataset) -> Array:
    picked: Array = data.column("fold") == TEST
    return picked


def baseline_entrants(*left_out: str, folds: tuple[int, ...] = Entrant.folds) -> list[Entrant]:
    """The baselines, less those named."""
    return [Entrant(name, name, "baseline", folds=folds) for name in BASELINES if name not in left_out]


@dataclass(frozen=True)
class Suite:
    """`record_set` names the rows on which a card's track record is kept: those most like a user's."""

    entrants: list[Entrant]
    sets: dict[str, Rows]
    record_set: str
    trained_on: str
    species: list[str]
    limits: list[str]

    def shipped(self) -> list[Entrant]:
        """What goes into `weights/`. LncLSTA is one network, as in its paper; the others keep a member for each
        fold.
        """
        models = [entrant for entrant in self.entrants if entrant.role == "model"]
        return [replace(entrant, folds=(0,)) if entrant.method == "lnclsta" else entrant for entrant in models]


_MODELS = [Entrant(name, name) for name in ("lncloc", "lnclsta", "deeplncrna")]
_CELL_CULTURE = "Labels come from cultured human cell lines; a tissue, a stress or another species may differ."
_ONE_ISOFORM = (
    "Labels are measured for a gene and paired with one isoform, so differences between isoforms are untested."
)

SUITES = {
    "nucleus-cytoplasm": Suite(
        [
            *_MODELS,
            Entrant("lncloc-exons", "lncloc", settings={"exons": True}),
            Entrant("deeplncrna-ray", "deeplncrna", "variant", {"motifs": "ray2013"}),
            Entrant("deeplncrna-ray-chromosome", "deeplncrna", "variant", {"motifs": "ray2013", "chromosome": True}),
            *baseline_entrants("species"),
        ],
        {
            "Clear-cut genes": _held_out("rnalight"),
            "Ordinary genes": _held_out("lncatlas"),
            "Clear-cut genes over 2 kb": _held_out("rnalight", longer=2000),
            TEST_SET: _test_rows,
        },
        "Ordinary genes",
        "Clear-cut human lncRNAs of RNAlight (Yuan et al. 2023), with ordinary lncATLAS genes (Mas-Ponte et al. 2017) "
        "for calibration and, in the lncloc model, for training.",
        ["human"],
        [
            "A probability near 0.5 means that the model does not know, not that the RNA is in both compartments.",
            "It is weaker on ordinary genes than on clear-cut ones, "
            "and cannot rank genes that are in both compartments.",
            "The lncloc model leans on the 5' end, so a transcript whose 5' end is incomplete may be called wrongly.",
            _ONE_ISOFORM,
            _CELL_CULTURE,
        ],
    ),
    "five-compartments": Suite(
        [
            *_MODELS,
            *baseline_entrants(),
            *(Entrant(name, "lnclsta", "ablation", settings) for name, settings in ABLATIONS.items()),
        ],
        {
            "Both species": _held_out("lnclocator"),
            "Human only": _held_out("lnclocator", "human"),
            "Mouse only": _held_out("lnclocator", "mouse"),
            TEST_SET: _test_rows,
        },
        "Human only",
        "The human and mouse lncRNAs of lncLocator (Cao et al. 2018), a forerunner of the LncLSTA paper's 842 rows.",
        ["human", "mouse"],
        [
            "Species gives the label away in this data: cytosol, ribosome and exosome rows are human, and nearly all "
            "cytoplasm rows are mouse. Do not choose an experiment from this task alone.",
        ],
    ),
    "mrna": Suite(
        [
            Entrant("lncloc", "lncloc"),
            Entrant("lnclsta", "lnclsta", folds=(0,)),
            Entrant("deeplncrna", "deeplncrna", "variant", folds=(0,)),
            *baseline_entrants(
                "species", "svm", "random-forest", "small-network", "gradient-boosting", "boosted-logistic"
            ),
            *baseline_entrants("species", "majority", "length", "logistic-regression", folds=(0,)),
        ],
        {"The authors' folds": _held_out("dm3loc"), FIRST_FOLD: _held_out("dm3loc", fold=0)},
        "The authors' folds",
        "Human mRNAs of DM3Loc (Wang et al. 2021), in its authors' folds.",
        ["human"],
        [
            "For whole mRNAs with both untranslated regions, not for lncRNAs.",
            "99% of the training mRNAs are labelled exosome, so that label says little.",
            "The authors' folds are kept for comparison; they do not keep every homolog on one side.",
        ],
    ),
    "cell-lines": Suite(
        [
            Entrant("lncloc", "lncloc"),
            *baseline_entrants("species", "random-forest", "small-network", "gradient-boosting", "boosted-logistic"),
        ],
        {"Ordinary genes": _held_out("lncatlas")},
        "Ordinary genes",
        "The lncATLAS index (Mas-Ponte et al. 2017) of ordinary human lncRNA genes and of RNAlight's clear-cut ones.",
        ["human"],
        [
            "Predictions are drawn towards each line's mean: they rank genes, and understate extremes.",
            _ONE_ISOFORM,
            _CELL_CULTURE,
        ],
    ),
}
