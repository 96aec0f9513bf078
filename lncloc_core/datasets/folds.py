"""Groups records by gene and homology, and deals whole groups into folds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lncloc_core.arrays import Array
from lncloc_core.datasets.homology import homolog_pairs
from lncloc_core.sequences.record import Record

FOLDS = 5
TEST = -1
"""The fold of a published test row."""
EXCLUDED = -2
"""The fold of a row that shares a gene with a test row or is its homolog: it is never used."""


def same_key_pairs(keys: Iterable[Iterable[str]]) -> Array:
    """Pairs that connect all rows sharing a non-empty key."""
    first: dict[str, int] = {}
    pairs = [(first.setdefault(key, row), row) for row, own in enumerate(keys) for key in own if key]
    return np.array(pairs, dtype=int).reshape(-1, 2)


def components(size: int, *pairs: Array) -> Array:
    """A group number for each row, equal for rows that the pairs connect."""
    left, right = np.concatenate(pairs).T
    groups: Array = connected_components(coo_array((np.ones(len(left)), (left, right)), (size, size)), directed=False)[
        1
    ]
    return groups


def relatives(records: Sequence[Record]) -> tuple[Array, Array]:
    """Same-gene pairs and homolog pairs. Names ignore case, which also joins mouse and human orthologs."""
    keys = ((r.meta.gene.upper(), r.meta.gene_id, r.meta.transcript_id) for r in records)
    return same_key_pairs(keys), homolog_pairs(records)


def near_test(test: Array, gene_pairs: Array, homologs: Array) -> Array:
    """Rows of a test gene, homologs of any such row, and the other rows of those homologs' genes."""
    genes = components(len(test), gene_pairs)
    near = np.isin(genes, genes[test])
    near[homologs[near[homologs].any(axis=1)].ravel()] = True
    return np.isin(genes, genes[near])


def deal(groups: Array, strata: Array, folds: int = FOLDS, seed: int = 0) -> Array:
    """A fold for each row: groups stay whole, largest first, each going where its strata are scarcest."""
    kinds = np.unique(strata, return_inverse=True)[1]
    totals = np.bincount(kinds)
    members = defaultdict(list)
    for row, group in enumerate(groups):
        members[group].append(row)
    order = list(members.values())
    np.random.default_rng(seed).shuffle(order)
    held = np.zeros((folds, len(totals)))
    fold_of = np.empty(len(groups), int)
    for rows in sorted(order, key=len, reverse=True):
        share = np.bincount(kinds[rows], minlength=len(totals)) / totals
        fold = np.lexsort((held.sum(axis=1), (held @ share).round(12)))[0]
        held[fold] += share
        fold_of[rows] = fold
    return fold_of
