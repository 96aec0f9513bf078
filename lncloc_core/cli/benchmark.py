"""`lncloc benchmark`: repeats every figure. Finished fits are kept in the cache, so a stopped run resumes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lncloc_core.cli import common as c
from lncloc_core.tasks import DEFAULT_TASK, TASKS

if TYPE_CHECKING:
    from lncloc_core.training.crossval import Run

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Measure models against baselines, and rebuild the shipped weights.",
)

Tasks = Annotated[
    list[str] | None, typer.Option("--task", metavar="T", help="A task; may be repeated. By default all.")
]
Only = Annotated[
    list[str] | None,
    typer.Option("--only", metavar="NAME", help="Only this model, baseline or ablation; may be repeated."),
]
Test = Annotated[bool, typer.Option("--test", help="Also report the published test sets. Only for a final choice.")]
Folder = Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write into.")]


@contextmanager
def _running(seed: int, jobs: int, scheduler: str | None) -> Iterator["Run"]:
    from lncloc_core.datasets.sources import cache_dir
    from lncloc_core.parallel import Workers
    from lncloc_core.training.crossval import Run

    with c.progress_display() as progress:
        yield Run(seed, cache_dir() / "fits", Workers(jobs, scheduler), progress)


@app.command()
def run(
    tasks: Tasks = None,
    only: Only = None,
    test: Test = False,
    output: Folder = Path("results"),
    seed: c.Seed = 0,
    jobs: c.Jobs = 1,
    scheduler: c.Scheduler = None,
) -> None:
    """Cross-validate models, baselines and ablations."""
    from lncloc_core.evaluation.benchmark import run_benchmark
    from lncloc_core.evaluation.results import write_result
    from lncloc_core.evaluation.tabulation import result_markdown

    for task in tasks or TASKS:
        with _running(seed, jobs, scheduler) as running:
            result = run_benchmark(task, running, test, tuple(only or ()))
        c.note(f"Wrote {write_result(result, result['task'], output)}")
        print(result_markdown(result))


@app.command()
def weights(
    output: Folder,
    tasks: Tasks = None,
    only: Only = None,
    test: Test = False,
    seed: c.Seed = 0,
    jobs: c.Jobs = 1,
    scheduler: c.Scheduler = None,
) -> None:
    """Train the shipped models into DIR/<task>/<model>."""
    from lncloc_core.evaluation.building import ship

    with _running(seed, jobs, scheduler) as running:
        for task in tasks or TASKS:
            ship(task, output, running, test, tuple(only or ()))


@app.command()
def search(
    task: Annotated[str, typer.Option(metavar="T", help="The task to search on.")] = "five-compartments",
    trials: Annotated[int, typer.Option(min=1, help="Points to try, of the grid's 1,620.")] = 8,
    settings: c.Settings = None,
    seed: c.Seed = 0,
) -> None:
    """Search LncLSTA's grid, on inner validation rows."""
    from lncloc_core.datasets.public import load_dataset
    from lncloc_core.evaluation.benchmark import grid_search
    from lncloc_core.training.recipes import parse_settings

    with _running(seed, 1, None) as running:
        table = grid_search(load_dataset(task), trials, running, parse_settings(settings or []))
    c.write_tables([table], None)


@app.command()
def explanations(output: Folder = Path("results")) -> None:
    """Check explanations on planted motifs and real deletions."""
    from lncloc_core.evaluation.results import write_result
    from lncloc_core.evaluation.trust import run_checks

    with _running(0, 1, None) as running:
        c.note(f"Wrote {write_result(run_checks(running), 'explanations', output)}")


@app.command()
def motifs(output: Folder = Path("results")) -> None:
    """Find the shipped models' motifs, and count the paper's."""
    from lncloc_core.evaluation.motif_survey import run_survey
    from lncloc_core.evaluation.results import write_result

    with c.progress_display() as progress:
        c.note(f"Wrote {write_result(run_survey(progress), 'motifs', output)}")


@app.command()
def score(
    table: Annotated[str, typer.Argument(metavar="TABLE", help="A labelled table, as for train.")],
    task: c.TaskName = None,
    model: c.ModelName = None,
) -> None:
    """Score stored models on your own labelled sequences."""
    from lncloc_core.datasets.table import read_table
    from lncloc_core.evaluation.scoring import score_table
    from lncloc_core.evaluation.tabulation import metric_table
    from lncloc_core.models.storage import load_model, shipped_models

    rows = read_table(table)
    result, remark = score_table(
        rows, [load_model(name, task) for name in ([model] if model else shipped_models(task or DEFAULT_TASK))]
    )
    c.write_tables([metric_table(result)], None)
    c.note(remark)
