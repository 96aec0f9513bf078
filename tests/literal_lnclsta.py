"""LncLSTA written out equation by equation, one sequence at a time: the oracle, and the speed baseline."""

import torch
from torch.nn import functional as F

ONE_HOT = {"A": [1, 0, 0, 0], "T": [0, 1, 0, 0], "C": [0, 0, 1, 0], "G": [0, 0, 0, 1], "N": [0.25] * 4}
EIIP = {"A": 0.1260, "T": 0.1335, "C": 0.1340, "G": 0.0806, "N": 0}
NCP = {"A": [1, 1, 1], "C": [0, 1, 0], "G": [1, 0, 0], "T": [0, 0, 1], "N": [0, 0, 0]}


def encode(sequence):
    return torch.tensor([[*ONE_HOT[base], EIIP[base], *NCP[base]] for base in sequence])


def rotate(x):
    angles = torch.arange(len(x))[:, None] / 10000 ** (torch.arange(16) / 16)
    even, odd = x[:, 0::2], x[:, 1::2]
    return torch.stack(
        [even * angles.cos() - odd * angles.sin(), even * angles.sin() + odd * angles.cos()], dim=2
    ).flatten(1)


def attend(layer, x):
    heads = []
    for w_query, w_key_value in zip(layer.query.weight.split(32), layer.key_value.weight.split(32), strict=True):
        query, key_value = rotate(x @ w_query.T), rotate(x @ w_key_value.T)
        projected = torch.softmax(key_value @ layer.projection.weight.T, dim=0).T @ key_value
        keys = torch.cat([layer.local_norm(key_value), layer.global_norm(projected)])
        heads.append(torch.softmax(query @ keys.T / 32**0.5, dim=1) @ keys)
    return layer.out(torch.cat(heads, dim=1))


def literal_logits(module, sequences):
    """Uses the weights of an `LnclstaModule`, and none of its forward code."""
    encoded = [encode(sequence).T for sequence in sequences]
    features = []
    for branch in module.branches:
        convolved = []
        for x in encoded:
            x = F.adaptive_max_pool1d(F.relu(branch.front.first(x)), 512)
            x = F.adaptive_max_pool1d(F.relu(branch.front.second(x)), 256)
            convolved.append(F.adaptive_max_pool1d(branch.front.third(x), 128))
        batch = branch.norm(torch.stack(convolved)).transpose(1, 2)
        joined = torch.cat([torch.stack([attend(branch.attention, x) for x in batch]), branch.lstm(batch)[0]], dim=2)
        features += [F.gelu(conv(joined.transpose(1, 2))).max(dim=2).values for conv in branch.text]
    return module.head[4](F.relu(module.head[1](torch.cat(features, dim=1))))
