"""Motifs as letter-probability matrices: building them from a consensus, and scanning the sense strand."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from lncloc_core.arrays import Array

IUPAC = {
    "A": "A",
    "C": "C",
    "G": "G",
    "U": "U",
    "R": "AG",
    "Y": "CU",
    "S": "CG",
    "W": "AU",
    "K": "GU",
    "M": "AC",
    "B": "CGU",
    "D": "AGU",
    "H": "ACU",
    "V": "ACG",
    "N": "ACGU",
}
HIT_SHARE = 0.8
"""A window is a hit above this share of a matrix's best log-odds score."""

_CODE_OF = {bases: code for code, bases in IUPAC.items()}
_PSEUDOCOUNT = 0.01


@dataclass(frozen=True, eq=False)
class Motif:
    """`matrix` has a row for each position and the columns A, C, G, U."""

    name: str
    matrix: Array
    sites: int = 20
    significance: float = 0.0
    description: str = ""

    @classmethod
    def from_consensus(cls, name: str, consensus: str, description: str = "") -> "Motif":
        """Equal shares for the bases that each IUPAC letter allows."""
        allowed = np.array([[base in IUPAC[letter] for base in "ACGU"] for letter in consensus.replace("T", "U")])
        return cls(name, allowed / allowed.sum(axis=1, keepdims=True), description=description)

    @property
    def consensus(self) -> str:
        """IUPAC letters for the bases with at least half the share of each position's commonest."""
        common = self.matrix >= 0.5 * self.matrix.max(axis=1, keepdims=True)
        return "".join(_CODE_OF["".join(np.array(list("ACGU"))[row])] for row in common)

    @property
    def bits(self) -> Array:
        """Each position's information."""
        information: Array = 2 + (self.matrix * np.log2(np.maximum(self.matrix, 1e-12))).sum(axis=1)
        return information

    def scanner(self) -> tuple[Array, float]:
        """Log-odds against a uniform background, with a column for N that rules a window out, and the hit cut-off."""
        odds = np.log2((self.matrix + _PSEUDOCOUNT) / (0.25 + _PSEUDOCOUNT))
        return np.column_stack([odds, np.full(len(odds), -1e6)]).astype(np.float32), HIT_SHARE * odds.max(axis=1).sum()

    def hits(self, codes: Array) -> Array:
        """The 0-based starts of its hits in a sequence."""
        odds, cutoff = self.scanner()
        return np.flatnonzero(window_scores(codes, odds) > cutoff)


@njit(cache=True, nogil=True)
def window_scores(codes: Array, odds: Array) -> Array:
    """The log-odds score of every window."""
    scores = np.zeros(max(len(codes) - len(odds) + 1, 0), np.float32)
    for offset in range(len(odds)):
        row, shifted = odds[offset], codes[offset:]
        for start in range(len(scores)):
            scores[start] += row[shifted[start]]
    return scores
