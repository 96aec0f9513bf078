"""Times every feature through the API, the command line and the app: `python -m benchmarks.speed`.

Machines differ, so the unit is the best time of a 1024 x 1024 float32 matrix product on one thread in the same run.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import torch
import typer
from threadpoolctl import threadpool_limits

import lncloc_core as lncloc
from benchmarks.app_speed import time_app
from lncloc_core.evaluation.results import write_result
from lncloc_core.evaluation.tabulation import markdown
from lncloc_core.explanation.occlusion import occlude
from lncloc_core.models.lnclsta.config import LnclstaConfig
from lncloc_core.models.lnclsta.module import LnclstaModule
from lncloc_core.sequences.edits import Edits
from lncloc_core.sequences.fasta import format_fasta
from lncloc_core.sequences.inputs import read_records
from lncloc_core.sequences.record import Record, body_codes, make_record
from lncloc_core.training.losses import task_loss
from tests.literal_lnclsta import literal_logits

Timing = tuple[str, float, str]
"""A job, its seconds, and its target or a remark."""

_PEAK_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def best(job: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs, after one to warm up."""
    job()
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def made_up(lengths: list[int]) -> list[Record]:
    """Seeded random transcripts."""
    generator, letters = np.random.default_rng(0), np.frombuffer(b"ACGT", np.uint8)
    return [
        make_record(f"t{n}", generator.choice(letters, length).tobytes().decode()) for n, length in enumerate(lengths)
    ]


def one_thread(transcript: Record, bulk: list[Record]) -> Iterator[Timing]:
    """The networks themselves, for each sequence or edit."""
    network, short = lncloc.load_model("lnclsta").network, made_up([2000] * 64)
    yield "LncLSTA, predict 2 kb", best(partial(network.score, short), 15) / 64, "0.088; goal 0.044; authors 0.44"
    yield "LncLSTA, predict 10 kb", best(partial(network.score, made_up([10_000] * 64)), 15) / 64, "authors 0.61"
    module = LnclstaModule(LnclstaConfig(), 5)
    optimizer, targets = torch.optim.AdamW(module.parameters(), fused=True), torch.eye(5)[torch.arange(32) % 5]

    def step(forward: Callable[[], torch.Tensor]) -> None:
        optimizer.zero_grad()
        task_loss("single", forward(), targets, 2).backward()
        optimizer.step()

    fast = partial(module, [body_codes(record) for record in short[:32]])
    literal = partial(literal_logits, module, [record.sequence for record in short[:32]])
    yield "LncLSTA, training step 2 kb", best(partial(step, fast), 10) / 32, "0.34; goal 0.17; authors 1.7"
    yield "Literal LncLSTA, training step 2 kb", best(partial(step, literal)) / 32, "without dropout"
    module.eval()
    with torch.inference_mode():
        yield "Literal LncLSTA, predict 2 kb", best(literal) / 32, ""
    default, positions = lncloc.load_model(), np.arange(transcript.length - 200)
    yield "lncloc, a transcript in bulk", best(partial(default.judge, bulk)) / len(bulk), "0.15 ms"
    edits = Edits.single(positions, positions + 1, 1)
    yield "lncloc, rescore one base", best(partial(default.effects, transcript, edits)) / len(edits), "0.1 ms"


def api(transcript: Record, bulk: list[Record]) -> Iterator[Timing]:
    """A warm process on all cores."""
    explain = partial(lncloc.explain, transcript)
    jobs: list[tuple[str, Callable[[], object], str]] = [
        ("predict one transcript", partial(lncloc.predict, transcript), ""),
        ("occlusion", explain, "20"),
        ("occlusion with Captum's track", lambda: occlude(lncloc.load_model(), transcript).per_base, "20"),
        ("occlusion, LncLSTA", partial(explain, model="lnclsta"), "100; authors 1,000"),
        ("occlusion, DeepLncRNA", partial(explain, model="deeplncrna"), ""),
        ("occlusion, 15 cell lines", partial(explain, task="cell-lines"), ""),
        ("SHAP, 64 segments, 2,048 samples", partial(explain, method="shap"), "125"),
        ("all substitutions", partial(explain, method="mutagenesis"), "125"),
        ("SHAP by feature", partial(lncloc.explain_features, transcript), ""),
        ("shortest deletions", partial(lncloc.shortest_deletions, transcript), ""),
        ("occlusion, 10 kb", partial(lncloc.explain, made_up([10_000])), ""),
        ("occlusion, 100 kb", partial(lncloc.explain, made_up([100_000])), "10 times the row above"),
        ("predict the bulk file, DeepLncRNA", partial(lncloc.predict, bulk, model="deeplncrna"), ""),
    ]
    for name, job, target in jobs:
        yield f"API: {name}", best(job, 2), target


def command_line(folder: Path) -> Iterator[Timing]:
    """Whole processes, with their peak memory."""
    for name, arguments, target in (
        ("--help", "--help", "0.5 s"),
        ("predict one transcript", "predict one.fa", ""),
        ("predict the bulk file", "predict bulk.fa -o out", "220; CytoLNCpred 2,200"),
        ("the same, 15 cell lines", "predict bulk.fa --task cell-lines -o out", "220"),
        ("predict ten times as much", "predict tenfold.fa -o out", "10 times the bulk file; 1 GB"),
        ("explain one transcript", "explain one.fa", ""),
        ("bedGraph of 100 kb", "explain long.fa --format bedgraph -o out", "2 GB"),
        ("motifs of the bulk file", "motifs bulk.fa", ""),
        ("report on the bulk file", "report bulk.fa -o out", ""),
    ):
        command = [sys.executable, "-c", _PEAK_MEMORY, sys.executable, "-m", "lncloc_core", *arguments.split()]
        seconds = []
        for _ in range(2):
            start = time.perf_counter()
            kilobytes = int(subprocess.check_output(command, cwd=folder))
            seconds.append(time.perf_counter() - start)
        yield f"CLI: {name} ({kilobytes / 1024:,.0f} MB)", min(seconds), target


def main(
    bulk: Annotated[Path | None, typer.Option(help="Many transcripts; by default 12,997 random ones.")] = None,
    transcript: Annotated[
        Path | None, typer.Option(help="Its first record is explained; by default 8,779 random bases.")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", help="A folder for speed.json.")] = None,
) -> None:
    """Print the timings."""
    lengths = np.random.default_rng(0).lognormal(7, 0.85, 12_997).astype(int) + 100
    many = [record for record in read_records(bulk) if not record.problem] if bulk else made_up(lengths.tolist())
    one = next(read_records(transcript)) if transcript else made_up([8779])[0]
    threads, matrix = torch.get_num_threads(), torch.rand(1024, 1024)
    torch.set_num_threads(1)
    with threadpool_limits(1):
        unit = best(lambda: matrix @ matrix, 30)
        timings = [("The unit", unit, f"{os.cpu_count()} cores"), *one_thread(one, many)]
    torch.set_num_threads(threads)
    timings += api(one, many)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        inputs = {
            "one": [one],
            "bulk": many,
            "tenfold": many * 10,
            "long": made_up([100_000]),
            "rows": made_up([300] * 200_000),
        }
        for name, records in inputs.items():
            (folder / f"{name}.fa").write_text(format_fasta(records), encoding="utf-8")
        timings += [*command_line(folder), *time_app(folder)]
    jobs = [
        {
            "Job": job,
            "Time": f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms",
            "Units": f"{seconds / unit:,.{3 if seconds < unit else 0}f}",
            "Target, in units unless stated": target,
        }
        for job, seconds, target in timings
    ]
    print(markdown(pd.DataFrame(jobs)))
    if output:
        write_result({"jobs": jobs}, "speed", output)


if __name__ == "__main__":
    typer.run(main)
