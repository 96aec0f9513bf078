"""Motifs of the shipped models and their training data, and the LncLSTA paper's motif analysis repeated."""

from typing import Any

import numpy as np
from scipy.stats import fisher_exact

from lncloc_core.arrays import Progress
from lncloc_core.datasets import loaders
from lncloc_core.datasets.public import load_dataset
from lncloc_core.encoders.pwm import window_scores
from lncloc_core.models.storage import load_model
from lncloc_core.motifs.api import BUDGETS, attributions, class_motifs, sample, signed_patterns
from lncloc_core.motifs.describe import describe
from lncloc_core.sequences.record import Record, body_codes, to_codes
from lncloc_core.tasks import TASKS

# The paper's motif, the class it links it to, and the share of that class that it publishes.
PAPER_MOTIFS = (
    ("CTCAGCCTCCC", "ribosome", 0.345),
    ("T" * 16, "nucleus", 0.295),
    ("ACACACACACACACA", "cytoplasm", 0.079),
)


def survey(task: str, progress: Progress) -> dict[str, Any]:
    """For each label: enrichment among the true classes, and the default model's seqlet patterns."""
    data, model = load_dataset(task), load_model(task=task)
    data = data.take((data.column("fold") >= 0) & (data.column("source") == data.task.datasets[0]))
    data = data.take(sample(data.records, BUDGETS["enrichment"]))
    members = data.targets > np.nanmedian(data.targets, axis=0) if data.task.kind == "numeric" else data.outcomes()
    classes, records = dict(zip(data.task.labels, members.T, strict=True)), data.records
    explained = [records[number] for number in sample(records, 2 * BUDGETS["occlusion"])]
    per_base = attributions(model, explained, "occlusion", progress)
    found = {}
    for number, label in enumerate(data.task.labels):
        progress(f"{task}: motifs of {label}", number / len(classes))
        measured = ~np.isnan(data.targets[:, number])
        found[label] = {
            "enrichment": class_motifs(
                data.take(measured).records, {name: rows[measured] for name, rows in classes.items()}, label
            ),
            "occlusion": describe(signed_patterns(explained, per_base, number, label), records, classes),
        }
    return {"transcripts": len(records), "explained": len(explained), "labels": found}


def has_word(record: Record, word: str, mismatches: int = 1) -> bool:
    """Whether a transcript holds a word, give or take so many letters."""
    matches = window_scores(body_codes(record), np.eye(5, dtype=np.float32)[to_codes(word)])
    return bool((matches >= len(word) - mismatches).any())


def paper_analysis() -> list[dict[str, Any]]:
    """How often each of the paper's motifs occurs in each class of lncLocator's rows, overall and within a species."""
    table = loaders.lnclocator()
    labels, species = table["label"].to_numpy(), np.array([record.meta.species for record in table["record"]])
    rows = []
    for word, linked, published in PAPER_MOTIFS:
        has = np.array([has_word(record, word) for record in table["record"]])
        for among, own in (
            ("all", np.ones(len(table), bool)),
            ("human", species == "human"),
            ("mouse", species == "mouse"),
        ):
            shares = {
                label: round(float(has[own & (labels == label)].mean()), 3) if (own & (labels == label)).any() else None
                for label in TASKS["five-compartments"].labels
            }
            counts = [
                [int((own & side & has).sum()), int((own & side & ~has).sum())]
                for side in (labels == linked, labels != linked)
            ]
            p = float(f"{fisher_exact(counts, alternative='greater').pvalue:.2g}") if sum(counts[0]) else None
            rows.append(
                {
                    "motif": word.replace("T", "U"),
                    "linked to": linked,
                    "published": published,
                    "species": among,
                    **shares,
                    "p": p,
                }
            )
    return rows


def run_survey(progress: Progress) -> dict[str, Any]:
    """The content of the `motifs` result file."""
    return {"tasks": {task: survey(task, progress) for task in TASKS}, "paper": paper_analysis()}
