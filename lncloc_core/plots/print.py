"""Vector figures that need no browser: tracks for publication, letters scaled by attribution, and motif logos."""

import io
from collections.abc import Iterable, Sequence

import numpy as np
from logomaker import Glyph
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lncloc_core.encoders.pwm import Motif
from lncloc_core.errors import InputError
from lncloc_core.explanation.track import Track, check_range, is_solid
from lncloc_core.plots.style import GREY, LETTERS, colour, opposite
from lncloc_core.plots.tracks import thinned

MAX_LETTERS = 150


def _svg(figure: Figure, ink: str) -> str:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[:].set_color(ink)
        axes.tick_params(colors=ink, labelsize=9)
        for label in (axes.xaxis.label, axes.yaxis.label):
            label.set(color=ink, parse_math=False)
    buffer = io.StringIO()
    figure.savefig(buffer, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    return buffer.getvalue()[buffer.getvalue().index("<svg") :]


def _draw_letters(axes: Axes, letters: Iterable[tuple[int, str, float, float]]) -> None:
    """(position, letter, floor, ceiling).

    Glyphs go straight on the axes: logomaker's `Logo` adds pseudocounts and is slow.
    """
    for position, letter, floor, ceiling in letters:
        if ceiling - floor > 1e-9:
            Glyph(
                position, letter, floor, ceiling, ax=axes, color=LETTERS[letter], font_name="DejaVu Sans", edgewidth=0
            )


def track_svg(track: Track, labels: Sequence[int]) -> str:
    """Stacked tracks in black ink, in full colour where members agree."""
    names = track.task.labels
    figure = Figure((9, 0.8 + 1.5 * len(labels)), layout="constrained")
    rows = figure.subplots(len(labels), squeeze=False, sharex=True)[:, 0]
    for axes, label in zip(rows, labels, strict=True):
        x, scores = thinned(track, label)
        y = scores[:, 0]
        for shade, side in ((colour(names[label], names), y > 0), (opposite(names[label], names), y < 0)):
            axes.fill_between(x, y * side, color=shade, alpha=0.4, linewidth=0)
            axes.fill_between(x, y * (side & is_solid(scores)), color=shade, linewidth=0)
        axes.set(ylabel=f"{names[label]}\n({track.task.unit})", xlim=(1, track.record.length))
    rows[0].set_title(f"{track.record.id[:80]}: {track.method}", loc="left", fontsize=10, parse_math=False)
    rows[-1].set_xlabel("position (nt)")
    return _svg(figure, "black")


def letters_svg(track: Track, label: int, start: int, end: int) -> str:
    """The bases of a 1-based, inclusive range, each as tall as its attribution."""
    check_range(track.record, start, end)
    if end - start >= MAX_LETTERS:
        raise InputError(f"Letters are drawn for at most {MAX_LETTERS} bases; this range has {end - start + 1:,}.")
    values = track.per_base[start - 1 : end, 0, label].astype(float)
    figure = Figure((11, 2))
    axes = figure.add_axes((0.075, 0.24, 0.91, 0.72))
    bases = track.record.sequence[start - 1 : end].replace("T", "U")
    _draw_letters(axes, zip(range(start, end + 1), bases, np.minimum(values, 0), np.maximum(values, 0), strict=True))
    axes.axhline(0, color=GREY, linewidth=0.6)
    axes.set(xlim=(start - 0.5, end + 0.5), ylim=(min(values.min(), 0) - 1e-5, max(values.max(), 0) + 1e-5))
    axes.set(xlabel="position (nt)", ylabel=track.task.unit)
    axes.ticklabel_format(useOffset=False)
    return _svg(figure, GREY)


def logo_svg(motif: Motif) -> str:
    """An information logo in RNA letters."""
    figure = Figure((4, 1.3))
    axes = figure.add_axes((0.12, 0.06, 0.87, 0.88))
    letters = []
    for position, heights in enumerate(motif.matrix * motif.bits[:, None]):
        order = np.argsort(heights)
        tops = np.cumsum(heights[order])
        letters += [
            (position, "ACGU"[base], top - heights[base], top)
            for base, top in zip(order, tops, strict=True)
            if heights[base] > 0.02
        ]
    _draw_letters(axes, letters)
    axes.set(xlim=(-0.6, max(len(motif.matrix), 10) - 0.4), ylim=(0, 2), xticks=[], yticks=[0, 1, 2], ylabel="bits")
    return _svg(figure, GREY)
