"""LncLSTA's eight channels for a base: one-hot, EIIP and chemical properties."""

import numpy as np

from lncloc_core.arrays import Array

# Rows are A, C, G, T, N. The paper orders its one-hot channels A, T, C, G.
_ONE_HOT = [[1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 1, 0, 0], [0.25] * 4]
_EIIP = [[0.1260], [0.1340], [0.0806], [0.1335], [0]]
_NCP = [[1, 1, 1], [0, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0, 0]]


def base_channels(eiip: bool = True, ncp: bool = True) -> Array:
    """Shape (5, channels); indexing it with a sequence's codes gives the L x 8 encoding."""
    blocks = [np.array(block) for block, used in ((_ONE_HOT, True), (_EIIP, eiip), (_NCP, ncp)) if used]
    return np.hstack(blocks).astype(np.float32)
