"""One entry to every attribution method."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import pandas as pd

from lncloc_core.arrays import Progress, silent
from lncloc_core.errors import InputError, require_known
from lncloc_core.explanation.mutagenesis import mutagenise
from lncloc_core.explanation.occlusion import STRIDE, WINDOW, check_window, occlude
from lncloc_core.explanation.shapley import SAMPLES, SEGMENTS, check_sampling, shap_segments
from lncloc_core.explanation.track import Track
from lncloc_core.models.model import Model
from lncloc_core.models.storage import ModelChoice, load_model
from lncloc_core.parallel import Workers
from lncloc_core.sequences.inputs import Sequences, in_chunks, read_records
from lncloc_core.sequences.record import Record

METHODS = ("occlusion", "shap", "mutagenesis")


@dataclass(frozen=True)
class Method:
    """An attribution method with its settings. The stride defaults to 5, or to a shorter window."""

    name: str = "occlusion"
    window: int = WINDOW
    stride: int | None = None
    segments: int = SEGMENTS
    samples: int = SAMPLES
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", require_known("method", self.name, METHODS))
        check_window(self.window, self._stride)
        check_sampling(self.segments, self.samples)

    @property
    def _stride(self) -> int:
        return min(STRIDE, self.window) if self.stride is None else self.stride

    def track(self, model: Model, record: Record, progress: Progress = silent) -> Track:
        """Explain one transcript, for all labels."""
        if self.name == "occlusion":
            return occlude(model, record, self.window, self._stride, progress)
        if self.name == "shap":
            return shap_segments(model, record, self.segments, self.samples, self.seed, progress)
        return mutagenise(model, record, progress=progress)


def _explain_chunk(
    model: Model, method: Method, label: int | None, records: list[Record]
) -> list[tuple[Track, int] | str]:
    results: list[tuple[Track, int] | str] = []
    for record in records:
        try:
            results.append((method.track(model, record), model.default_label(record) if label is None else label))
        except InputError as error:
            results.append(str(error))
    return results


def explain_stream(
    model: Model,
    records: Iterable[Record],
    method: Method,
    label: str | None,
    workers: Workers,
    skipped: Callable[[str], None],
) -> Iterator[tuple[Track, int]]:
    """Each transcript's track with the label to show, in input order. `skipped` is told of those that have none."""
    work = partial(_explain_chunk, model, method, model.task.label_index(label) if label else None)
    waiting: list[str] = []
    explained = False
    for results in workers.map(work, in_chunks(records, rows=16, bases=8000)):
        for result in results:
            if isinstance(result, str):
                waiting.append(result)
            else:
                explained = True
                yield result
            while explained and waiting:
                skipped(waiting.pop(0))
    if not explained:
        raise InputError(waiting[-1])


def explain(
    source: Sequences,
    task: str | None = None,
    model: ModelChoice = None,
    label: str | None = None,
    method: str = "occlusion",
    window: int = WINDOW,
    stride: int | None = None,
    *,
    segments: int = SEGMENTS,
    samples: int = SAMPLES,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Score the regions of each transcript.

    Parameters
    ----------
    label
        By default the task's first, or each transcript's call where one of several classes is chosen.
    method
        `occlusion` (with `window` and `stride`), `shap` (with `segments`, `samples` and `seed`) or `mutagenesis`.

    Returns
    -------
    The columns `id`, `start`, `end` and `score`, and `ref` and `alt` for mutagenesis. Positions are 1-based and
    inclusive, and a positive score supports the label; `attrs["labels"]` has each id's label. A record that cannot
    be explained gives a warning.
    """
    chosen = Method(method, window, stride, segments, samples, seed)
    records = read_records(source)
    loaded = load_model(model, task)
    tables, labels = [], {}
    for track, index in explain_stream(loaded, records, chosen, label, Workers(jobs, scheduler), warnings.warn):
        tables.append(track.table(index))
        labels[track.record.id] = loaded.task.labels[index]
    table = pd.concat(tables, ignore_index=True)
    table.attrs["labels"] = labels
    return table
