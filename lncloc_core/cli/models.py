"""Commands that train and list models."""

from pathlib import Path
from typing import Annotated

import typer

from lncloc_core.cli import common as c

app = typer.Typer()

Column = Annotated[str | None, typer.Option(metavar="NAME", help="The column's name, if it is not the usual one.")]


@app.command()
def train(
    table: Annotated[
        str, typer.Argument(metavar="TABLE", help="CSV or TSV with id, sequence and label, optionally group.")
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="A new folder for the model.")],
    model: Annotated[str, typer.Option(metavar="NAME", help="lncloc, lnclsta or deeplncrna.")] = "lncloc",
    seed: c.Seed = 0,
    settings: c.Settings = None,
    id_column: Column = None,
    sequence_column: Column = None,
    label_column: Column = None,
    group_column: Column = None,
    baselines: Annotated[bool, typer.Option(help="Also cross-validate the baselines.")] = True,
    jobs: c.Jobs = 1,
) -> None:
    """Train on your own labels, with grouped cross-validation."""
    from lncloc_core.datasets.table import Columns
    from lncloc_core.evaluation import building, results, tabulation
    from lncloc_core.training.recipes import parse_settings

    columns = Columns(id_column, sequence_column, label_column, group_column)
    with c.progress_display() as progress:
        building.train(
            table,
            model,
            output,
            seed,
            columns=columns,
            settings=parse_settings(settings or []),
            baselines=baselines,
            jobs=jobs,
            progress=progress,
        )
    c.write_tables(
        [tabulation.metric_table(results.read_result(building.RESULT_NAME, output)["sets"][0], tabulation.HEADLINE)],
        None,
    )
    c.note(f"Saved. Use it with: lncloc predict IN --model {output.resolve()}")


@app.command()
def models(task: c.TaskName = None, model: c.ModelName = None) -> None:
    """List the shipped models, or show one model's card."""
    from lncloc_core.evaluation.tabulation import card_table, shipped_table
    from lncloc_core.models.storage import load_model
    from lncloc_core.tasks import TASKS, get_task

    if model is None:
        c.write_tables([shipped_table([get_task(task).name] if task else list(TASKS))], None)
        return
    loaded = load_model(model, task)
    card = loaded.card
    print(f"{card.name} for {loaded.task.name}: {', '.join(loaded.task.labels)}\nTrained on: {card.trained_on}\n")
    print(card_table(card).to_string(index=False), "", *(f"- {limit}" for limit in card.limits), sep="\n")
