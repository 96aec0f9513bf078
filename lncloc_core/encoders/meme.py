"""Reads and writes the MEME motif format (minimal text version)."""

import re
from collections.abc import Iterable

import numpy as np

from lncloc_core.encoders.pwm import Motif
from lncloc_core.errors import InputError
from lncloc_core.files import Source, open_text, source_name

MAX_CHARACTERS = 20_000_000
_ROWS = re.compile(r"letter-probability matrix([^\n]*)\n((?:[ \t]*(?:[\d.][\d.eE+\- \t]*)?(?:\n|$))+)")


def read_meme(source: Source) -> list[Motif]:
    """The motifs of a file in DNA or RNA letters. Whatever it says of strands, they are taken as sense only."""
    name = source_name(source)
    with open_text(source, errors="replace") as stream:
        text = stream.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name} is larger than the limit of {MAX_CHARACTERS // 10**6} MB for a motif file.")
    motifs = []
    for block in re.split(r"^[ \t]*MOTIF[ \t]+(?=\S)", text, flags=re.MULTILINE)[1:]:
        title, *more = block.partition("\n")[0].split()
        found = _ROWS.search(block)
        try:
            matrix = np.array(
                [line.split() for line in (found[2] if found else "").splitlines() if line.strip()], float
            )
        except ValueError:
            matrix = np.empty(0)
        width = re.search(r"\bw=\s*(\d+)", found[1]) if found else None
        if matrix.shape != (int(width[1]) if width else len(matrix), 4) or (abs(matrix.sum(axis=1) - 1) > 0.05).any():
            raise InputError(f"{name}: motif {title} needs a letter-probability matrix with four shares in each row.")
        motifs.append(Motif(title, matrix / matrix.sum(axis=1, keepdims=True), description=more[0] if more else ""))
    if not motifs:
        raise InputError(f"{name} holds no motif in MEME format.")
    return motifs


def format_meme(motifs: Iterable[Motif]) -> str:
    """RNA motifs, sense strand only."""
    lines = ["MEME version 5", "", "ALPHABET= ACGU", "", "strands: +", "", "Background letter frequencies"]
    lines += ["A 0.25 C 0.25 G 0.25 U 0.25", ""]
    for motif in motifs:
        lines.append(f"MOTIF {'_'.join(motif.name.split())} {motif.consensus}")
        lines.append(
            f"letter-probability matrix: alength= 4 w= {len(motif.matrix)} nsites= "
            f"{motif.sites} E= {motif.significance:.2g}"
        )
        lines += [" ".join(f"{share:.6f}" for share in row) for row in motif.matrix] + [""]
    return "\n".join(lines)
