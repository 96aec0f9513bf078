"""The longest open reading frame, and whether an edit can have changed it."""

from numba import njit

from lncloc_core.arrays import Array

# Codons as base-5 numbers over ACGTN.
_ATG, _TAA, _TAG, _TGA = 17, 75, 77, 85


@njit(cache=True, nogil=True)
def _codon(codes: Array, position: int) -> int:
    return int(codes[position]) * 25 + int(codes[position + 1]) * 5 + int(codes[position + 2])


@njit(cache=True, nogil=True)
def _is_stop(codes: Array, position: int) -> bool:
    return _codon(codes, position) in (_TAA, _TAG, _TGA)


@njit(cache=True, nogil=True)
def longest_orf(codes: Array) -> tuple[int, int]:
    """From an ATG up to its stop codon or, lacking one, the last whole codon; (0, 0) without an ATG."""
    best_start = best_end = 0
    for frame in range(3):
        start = -1
        for position in range(frame, len(codes) + 1, 3):
            if position + 3 > len(codes) or _is_stop(codes, position):
                if start >= 0 and position - start > best_end - best_start:
                    best_start, best_end = start, position
                start = -1
            elif start < 0 and _codon(codes, position) == _ATG:
                start = position
    return best_start, best_end


@njit(cache=True, nogil=True)
def orf_may_differ(edited: Array, start: int, end: int, orf_start: int, orf_end: int) -> bool:
    """False only if editing `start:end` surely left the longest frame as it was; reads only the stretch around it."""
    for first in range(start - 2, start + 1):
        if (first - orf_start) % 3 == 0 and orf_start < first and end <= orf_end:
            for position in range(first, end, 3):
                if _is_stop(edited, position):
                    return True
            continue
        left, right = first - 3, first + (end - first + 2) // 3 * 3
        while left >= 0 and not _is_stop(edited, left):
            left -= 3
        while right + 3 <= len(edited) and not _is_stop(edited, right):
            right += 3
        if right - left >= orf_end - orf_start:
            return True
    return False
