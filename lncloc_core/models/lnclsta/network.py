"""LncLSTA behind the network protocol."""

from collections.abc import Sequence

import numpy as np
import torch

from lncloc_core.arrays import Array, Tensors, slices
from lncloc_core.models.layers import load_tensors
from lncloc_core.models.lnclsta.config import LnclstaConfig
from lncloc_core.models.lnclsta.module import ConvolutionPooling, LnclstaModule
from lncloc_core.models.lnclsta.pooling import pool_edited
from lncloc_core.models.network import Network
from lncloc_core.parallel import Workers
from lncloc_core.sequences.edits import Edits
from lncloc_core.sequences.record import Record, body_codes

_BATCH = 64


class Lnclsta(Network):
    """The first paper's network."""

    Config = LnclstaConfig

    def __init__(self, config: LnclstaConfig, members: Sequence[Tensors], outputs: int) -> None:
        super().__init__(config, members, outputs)
        self.modules = [LnclstaModule(config, outputs).eval().requires_grad_(False) for _ in members]
        for module, tensors in zip(self.modules, members, strict=True):
            load_tensors(module, tensors)

    def score(self, records: Sequence[Record]) -> Array:
        """Score whole transcripts."""
        scores = np.empty((len(records), len(self.modules), self.outputs), np.float32)
        for start in range(0, len(records), _BATCH):
            batch = [body_codes(record) for record in records[start : start + _BATCH]]
            with torch.inference_mode():
                scores[start : start + _BATCH] = torch.stack([module(batch) for module in self.modules], dim=1).numpy()
        return scores

    def rescore(self, record: Record, codes: Array, starts: Array, ends: Array, fills: Array) -> Array:
        """Pool again only the bins that an edit touches; if none of them changes, neither does the score."""
        if not self.config.convolution:
            edits = Edits.single(starts, ends, fills)
            whole = (record.with_sequence(edits.apply(record.sequence, edit)) for edit in range(len(edits)))
            return np.concatenate([self.score([edited]) for edited in whole])
        return np.stack([_rescore(module, codes, starts, ends, fills) for module in self.modules], axis=1)


def _rescore(module: LnclstaModule, codes: Array, starts: Array, ends: Array, fills: Array) -> Array:
    fronts = [branch.front for branch in module.branches if isinstance(branch.front, ConvolutionPooling)]
    tables = [front.table().numpy() for front in fronts]
    pooled = [front.read([codes]) for front in fronts]
    unedited = module.finish(pooled).numpy()

    def score_batch(own: slice) -> Array:
        edited = [
            pool_edited(codes, front.k, table, before[0].numpy(), starts[own], ends[own], fills[own])
            for front, table, before in zip(fronts, tables, pooled, strict=True)
        ]
        changed = np.any([flags for _, flags in edited], axis=0)
        scores = np.repeat(unedited, len(changed), axis=0)
        if changed.any():
            with torch.inference_mode():
                scores[changed] = module.finish([torch.from_numpy(after[changed]) for after, _ in edited]).numpy()
        return scores

    workers = Workers(torch.get_num_threads())
    return np.concatenate(list(workers.map(score_batch, slices(len(starts), _BATCH))))
