"""Made-up data with a known answer: random sequences, with a motif planted in one class."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lncloc_core.sequences.record import make_record

MOTIF = "GCTAGTACGC"


def planted_rows(
    rows: int, motifs: Mapping[str, str], seed: int = 0, lengths: tuple[int, int] = (200, 400)
) -> pd.DataFrame:
    """Classes in turn, each sequence with its class's motif (or none) once; `start` is where, 0-based."""
    generator = np.random.default_rng(seed)
    labels = list(motifs)
    table = []
    for number in range(rows):
        label = labels[number % len(labels)]
        bases = "".join(generator.choice(list("ACGT"), generator.integers(*lengths)))
        start = int(generator.integers(10, len(bases) - 30))
        bases = bases[:start] + motifs[label] + bases[start + len(motifs[label]) :]
        table.append((make_record(f"made{seed}_{number}", bases), label, "", start))
    return pd.DataFrame(table, columns=["record", "label", "given_group", "start"])
